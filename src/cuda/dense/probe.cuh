/* Steps 1 and 2 of core/doubt.h. A thread takes a row of U. Each entry of g gets the sign that makes z
 * larger. */
#pragma once

#include "cuda/dense/steps.cuh"
#include "cuda/matrix.cuh"
#include "steps/examine.h"

/* Examining needs so many registers that it would slow a kernel's loop even where it never runs. So a kernel
 * first goes through its members in haste, and leaves this doubt for those that fail the probe. If there are
 * any, it then calls a function that factors them again, with care. */
constexpr int STANDS_OUT = INT32_MIN;
enum class pass { HASTY, CAREFUL };

template <typename T>
struct row_probe {
    using R = real_of<T>;

    T pivot, inverse;
    R push = 1; /* the modulus of g's entry */
    T rest = {};
    R terms = 0;
    float widest = 0; /* the leading bits of the largest entry, which order as floats do */

    DEVICE T unknown() const { return (rest + from_real<T>(copysign(push, real_part(rest)))) * inverse; }

    DEVICE void subtract(T entry, T z)
    {
        rest = add_product(rest, -entry, z);
        terms = fma(magnitude(entry), magnitude(z), terms);
        if constexpr (traits<T>::is_complex)
            widest = fmaxf(widest, __uint_as_float(high_bits(entry)));
        else if constexpr (exponents<T>::wide)
            widest = fmaxf(widest, fabsf(__int_as_float(__double2hiint(entry))));
        else
            widest = fmaxf(widest, fabsf(entry));
    }

    DEVICE bool passes(int order, bool positive) const
    {
        const probe_limit limit = limit_of_probe(order, positive, IS_DOUBLE);
        const R size = order > UNWEIGHTED_ORDER ? fma(R(limit.weight), magnitude(rest), terms) : terms;
        return size < limit.most * push &&
               (positive || __float_as_uint(widest) <
                                high_bits(pivot) + (swamping_bits(IS_DOUBLE) << exponents<T>::shift));
    }
};

template <typename T>
DEVICE row_probe<T> probe_for(T pivot, divisor<T> by)
{
    return {pivot, by.inverse * by.scale};
}

/* What pivot k must find in its column of A, or 0 if the first two rows of U show that it will: the first is
 * one of A's, and the second is under four times its columns' largest entries. */
template <typename T>
DEVICE real_of<T> least_entry(int k, int order, T pivot, T first, T second)
{
    using R = real_of<T>;
    const R least = magnitude(pivot) * R(reciprocal(float(growth_limit(order))));
    return k >= FIRST_GROWING_PIVOT && least > magnitude(first) && 4 * least > magnitude(second) ? least : 0;
}

template <typename T>
DEVICE bool has_grown(const matrix<T> &a, int k, real_of<T> least)
{
    const member m = {reinterpret_cast<char *>(a.data), a.rows, a.cols, a.row_step, a.col_step, false, false};
    return column_is_under(&m, k, least);
}

template <typename T>
DEVICE grid grid_of(const matrix<T> &m)
{
    return make_grid(m.data, int64_t(m.row_step) * WIDE_PARTS, int64_t(m.col_step) * WIDE_PARTS, 1);
}

/* How a kernel keeps its factors: L and U, with the rows in order or left where they are in A; or Cholesky's
 * L. */
enum class kept { LU, UNMOVED_LU, CHOLESKY };

/* Where the caller of examine_closely writes the row of A that came to each position. */
DEVICE int32_t *origins_in(void *room, int order)
{
    return reinterpret_cast<int32_t *>(static_cast<double *>(room) + order * (2 * WIDE_PARTS + 1));
}

/* Returns 0 or a doubt. `room` has examining_bytes. */
template <kept FORM, typename T>
DEVICE int examine_closely(const solve_task &task, int64_t i, matrix<T> factors, void *room, int threads)
{
    const member a = view_member(&task.a, i), x = view_member(&task.x, i);
    factored_system s = system_in(room, &a, &task, threads);
    s.lower = grid_of(factors);
    s.lower.rows = FORM == kept::UNMOVED_LU ? s.rows : nullptr;
    s.upper = FORM == kept::CHOLESKY ? grid_adjoint(s.lower) : s.lower;
    s.unit = FORM != kept::CHOLESKY;
    return examine_factors(&s, task.goal, &x);
}

/* The probe by a block, which goes up U by NB columns at a time. The last warp has the first 32 rows from
 * `top`, so that the first is free for other work when their turn comes. */
template <int NB, typename T>
struct block_probe {
    row_probe<T> own;
    int first, row; /* the warp's first row, which the compiler knows to be the same in all its lanes, and the
                       thread's */

    DEVICE explicit block_probe(int top)
        : first(top + blockDim.x - 32 - warp_min(threadIdx.x)), row(first + lane_in_group())
    {
    }

    /* load(line) reads the thread's row of the columns from `corner` on. between() holds a barrier. If EARLY,
     * all threads load before it. */
    template <bool EARLY, typename Load, typename Between>
    DEVICE void step(int corner, T *z, Load load, Between between)
    {

        const bool leads = unsigned(corner - first) < 32, follows = first + 32 <= corner;
        T line[NB];
        if (leads || (EARLY && follows))
            load(line);
        if (leads) {
#pragma unroll
            for (int j = NB - 1; j >= 0; j--) {
                const T known = shuffle(own.unknown(), corner - first + j);
                if (row < corner + j)
                    own.subtract(line[j], known);
            }
            if (unsigned(row - corner) < NB)
                z[row] = own.unknown();
        }
        between();
        if (!follows)
            return;
        if (!EARLY)
            load(line);
#pragma unroll
        for (int j = NB - 1; j >= 0; j--)
            own.subtract(line[j], z[corner + j]);
    }
};

/* The columns of U that a thread loads at once from global memory. */
template <typename T>
constexpr int PROBED_PANEL = sizeof(T) == 4   ? 32
                             : sizeof(T) == 8 ? 16
                                              : 8;

/* Whether a U in global memory passes, in all threads. z has room for its order, rounded up to 32. */
template <typename T>
DEVICE bool passes_probe(const matrix<T> &u, bool positive, T *z)
{
    constexpr int NB = PROBED_PANEL<T>;
    const int n = u.rows;
    bool passed = true;
#pragma unroll 1
    for (int top = (n - 1) / blockDim.x * blockDim.x; top >= 0; top -= blockDim.x) {
        block_probe<NB, T> probe(top);
        const int row = probe.row;
        const T pivot = row < n ? u(row, row) : from_real<T>(1);
        probe.own = probe_for(pivot, make_divisor(pivot));
#pragma unroll 1
        for (int corner = (n - 1) / NB * NB; corner >= top; corner -= NB)
            probe.template step<true>(
                corner, z, [&](T(&line)[NB]) { read_row(line, u.block(0, corner, n, NB), row, 0, false); },
                [] { __syncthreads(); });
        passed &= probe.own.passes(n, positive);
    }
    return __syncthreads_and(passed);
}

/* Whether a pivot of a U in global memory has grown, in all threads. */
template <typename T>
DEVICE bool has_growth(const matrix<T> &a, const matrix<T> &u)
{
    bool grown = false;
#pragma unroll 1
    for (int k = FIRST_GROWING_PIVOT + threadIdx.x; k < u.rows; k += blockDim.x)
        if (const real_of<T> least = least_entry(k, u.rows, u(k, k), u(0, k), u(1, k)))
            grown |= has_grown(a, k, least);
    return __syncthreads_or(grown);
}

/* Step 1 for factors in global memory. Returns 0, a doubt or STANDS_OUT, in all threads. It is a function
 * apart, to keep out of its caller's registers. */
template <typename T>
__device__ __noinline__ int probe_factors(const solve_task &task, int64_t i, matrix<T> factors, T *z)
{
    if (!task.positive && has_growth(matrix_of<T>(view_member(&task.a, i)), factors))
        return doubt_about(factors.rows);
    return passes_probe(task.positive ? factors.transposed() : factors, task.positive, z) ? 0 : STANDS_OUT;
}
