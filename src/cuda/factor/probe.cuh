/* Steps 1 and 2 of steps/doubt.h. A thread takes a row of U. Where lanes solve for z by themselves, each
 * entry of g gets the sign that makes z larger. Where z is one more column of a block's back substitution, g
 * is fixed. */
#pragma once

#include "cuda/factor/steps.cuh"
#include "cuda/tiles/matrix.cuh"
#include "steps/examine.h"
#include "steps/growth.h"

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
    float widest = 0; /* see widen */

    DEVICE T unknown() const { return (rest + from_real<T>(copysign(push, real_part(rest)))) * inverse; }

    DEVICE void subtract(T entry, T z)
    {
        rest = add_product(rest, -entry, z);
        add_term(entry, magnitude(z));
    }

    /* For a z that is known: the bound for the other rows' terms. */
    DEVICE R take(T z, bool positive)
    {
        rest = z * pivot;
        return fma(push * limit_of_probe(1, positive, IS_DOUBLE).floor, magnitude(inverse), magnitude(z));
    }

    DEVICE void add_term(T entry, R bound)
    {
        terms = fma(magnitude(entry), bound, terms);
        widest = widen(widest, entry);
    }

    DEVICE bool passes(int order, bool positive) const
    {
        const probe_limit limit = limit_of_probe(order, positive, IS_DOUBLE);
        const R size = order > UNWEIGHTED_ORDER ? fma(R(limit.weight), magnitude(rest), terms) : terms;
        return size < limit.most * push &&
               (positive || __float_as_uint(widest) <
                                high_bits(pivot) + (widening_bits(IS_DOUBLE) << exponents<T>::shift));
    }
};

template <typename T>
DEVICE row_probe<T> probe_for(T pivot, divisor<T> by)
{
    return {pivot, by.inverse * by.scale};
}

/* The leading half of a double is enough for z, and takes one shuffle. */
template <int W, typename T>
DEVICE T shuffle_roughly(T x, int lane)
{
    if constexpr (traits<T>::is_complex)
        return {shuffle_roughly<W>(x.re, lane), shuffle_roughly<W>(x.im, lane)};
    else if constexpr (exponents<T>::wide)
        return __hiloint2double(shuffle<W>(__double2hiint(x), lane), 0);
    else
        return shuffle<W>(x, lane);
}

/* The first two rows of U mostly spare a look at A: the first is one of A's, and the second is under four
 * times its columns' largest entries. */
template <typename T>
DEVICE bool may_have_grown(int k, int order, T pivot, T first, T second)
{
    constexpr int SHIFT = exponents<T>::shift;
    const int least = high_bits(pivot) - ((31 - __clz(growth_limit(order)) - traits<T>::is_complex) << SHIFT);
    return k >= FIRST_GROWING_PIVOT && least >= int(high_bits(first)) &&
           least + (2 << SHIFT) >= int(high_bits(second));
}

template <typename T>
DEVICE bool has_grown(const solve_task &task, int64_t i, int k, T pivot)
{
    i = computed_now(i); /* so that A's address is found anew, and keeps no registers until here */
    const member a = view_member(&task.a, i);
    return column_is_under(&a, k, double(magnitude(pivot)) * reciprocal(float(growth_limit(a.rows))));
}

/* Whether a row has grown, unless A has a larger entry in it than `seen`. Both sizes come from widen. */
template <typename T>
DEVICE bool has_outgrown(float eliminated, float seen)
{
    return __float_as_uint(eliminated) >
           __float_as_uint(seen) + (swamping_bits(IS_DOUBLE) << exponents<T>::shift);
}

template <typename T>
DEVICE bool has_sunk(T pivot, float eliminated)
{
    return __float_as_uint(eliminated) > high_bits(pivot) + (sinking_bits(IS_DOUBLE) << exponents<T>::shift);
}

DEVICE bool row_has_grown(const solve_task &task, int64_t i, int row, float eliminated)
{
    i = computed_now(i);
    const member a = view_member(&task.a, i);
    return row_has_grown(&a, row, IS_DOUBLE ? __hiloint2double(__float_as_int(eliminated), 0) : eliminated);
}

/* Whether a later pivot is far above pivot k. The lanes of a group have consecutive k, and all must come. */
template <int W, typename T, typename F>
DEVICE bool is_below_later_pivot(int k, int order, F pivot_at)
{
    const unsigned own = k < order ? high_bits(pivot_at(k)) : 0;
    unsigned later = own;
#pragma unroll
    for (int distance = 1; distance < W; distance *= 2)
        later = max(later, shuffle<W>(later, min(lane_in_group<W>() + distance, W - 1)));
    if constexpr (W == WARP_SIZE) {
        unsigned beyond = 0;
#pragma unroll 1
        for (int j = k + W; j < order; j += W)
            beyond = max(beyond, high_bits(pivot_at(j)));
        later = max(later, group_max<W>(beyond));
    }
    return k < order && later > own + (widening_bits(IS_DOUBLE) << exponents<T>::shift);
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

/* `room` has examining_bytes. */
template <kept FORM, typename T>
DEVICE factored_system system_of(const solve_task &task, const member &a, matrix<T> factors, void *room,
                                 int threads)
{
    factored_system s = system_in(room, &a, &task, threads);
    s.lower = grid_of(factors);
    s.lower.rows = FORM == kept::UNMOVED_LU ? s.rows : nullptr;
    s.upper = FORM == kept::CHOLESKY ? grid_adjoint(s.lower) : s.lower;
    s.unit = FORM != kept::CHOLESKY;
    return s;
}

/* Returns 0 or a doubt. */
template <kept FORM, typename T>
DEVICE int examine_closely(const solve_task &task, int64_t i, matrix<T> factors, void *room, int threads)
{
    const member a = view_member(&task.a, i), x = view_member(&task.x, i);
    const factored_system s = system_of<FORM>(task, a, factors, room, threads);
    return examine_factors(&s, task.goal, &x);
}

/* Whether a pivot of a U in global memory has grown, in this thread's share. */
template <typename T>
DEVICE bool has_growth(const solve_task &task, int64_t i, const matrix<T> &u)
{
    bool grown = false;
#pragma unroll 1
    for (int k = FIRST_GROWING_PIVOT + threadIdx.x; k < u.rows; k += blockDim.x)
        if (may_have_grown(k, u.rows, u(k, k), u(0, k), u(1, k)))
            grown |= has_grown(task, i, k, u(k, k));
    return grown;
}
