/* Householder QR of a matrix that stays where it lies, in shared or global memory: of any size and scale,
 * with or without pivoting. A few lanes take each column. Their number follows from the matrix alone, so the
 * bits do not depend on the size of the group. */
#pragma once

#include "cuda/tiles/long_sum.cuh"
#include "cuda/tiles/squares.cuh"
#include "cuda/tiles/thread_group.cuh"
#include "cuda/tuning.cuh"
#include "steps/condition.h"

/* H = I - tau·v·vᴴ, with Hᴴ·(alpha, x) = (beta, 0) and v = (1, x·scale). */
template <typename T>
struct reflector {
    T tau, scale;
    real_of<T> beta;

    /* `tail` is ‖x‖². With |alpha|² it must be a safe sum, or else x and alpha zero. */
    DEVICE reflector(T alpha, real_of<T> tail)
    {
        using R = real_of<T>;
        const R sum = add_square(tail, alpha), inverse = inverse_root(sum), guess = sum * inverse;
        const R norm = fma(fma(-guess, guess, sum), inverse / 2, guess), re = real_part(alpha);
        const bool reduced = tail == 0 && is_zero(alpha - from_real<T>(re));
        const T shifted = alpha + from_real<T>(copysign(norm, re));
        beta = reduced ? re : -copysign(norm, re);
        tau = reduced ? T{} : shifted * copysign(inverse, re);
        scale = reduced ? T{} : reciprocal(shifted);
    }
};

__host__ DEVICE int column_lane_bits(int rows)
{
    return rows <= 64 ? 2 : rows <= 128 ? 3 : rows <= 256 ? 4 : 5;
}

/* Enough for half the columns at once, which is what the steps have on average. */
inline int householder_threads(int rows, int64_t cols)
{
    return WARP_SIZE * int(max64(1, min64(HOUSEHOLDER_THREADS / WARP_SIZE,
                                          divide_up(cols << column_lane_bits(rows), 64))));
}

/* A lane's long sum over rows `first`, first + step and so on, below `end`. add(sum, from, to) adds a part of
 * them to `sum`, and the first part begins with `start`. */
template <typename T, typename F>
DEVICE T sum_down(T start, int first, int end, int step, F add)
{
    long_sum<T> sum;
#pragma unroll 1
    for (;; start = T{}) {
        const int to = end - first > COLUMN_PART_TERMS * step ? first + COLUMN_PART_TERMS * step : end;
        sum.add(add(start, first, to));
        if (to == end)
            return sum.total;
        first = to;
    }
}

/* The squares of a column's rows from `first` on, which 2^bits neighbouring lanes share. */
template <typename T>
DEVICE real_of<T> column_squares(const matrix<T> &column, int first, int bits, real_of<T> scale)
{
    const int lanes = 1 << bits;
    const auto add = [&](real_of<T> sum, int from, int to) {
#pragma unroll 2
        for (int i = from; i < to; i += lanes)
            sum = add_square(sum, column(i, 0) * scale);
        return sum;
    };
    return lane_sum(sum_down(real_of<T>(0), first + (threadIdx.x & (lanes - 1)), column.rows, lanes, add),
                    lanes);
}

template <typename T>
DEVICE real_of<T> column_norm(const matrix<T> &column, int first, int bits)
{
    return scaled_squares<real_of<T>>(
               [&](real_of<T> scale) { return column_squares(column, first, bits, scale); })
        .root();
}

/* Calls act(j, bits) for columns first .. end - 1, with 2^bits lanes each. Warps stay together, so j may pass
 * the end. */
template <bool SMALL, typename F>
DEVICE void for_each_column(const thread_group<SMALL> &all, int rows, int first, int end, F act)
{
    const int bits = column_lane_bits(rows);
#pragma unroll 1
    for (int j = first + (all.rank >> bits); j - (lane_in_group() >> bits) < end; j += all.size >> bits)
        act(j, bits);
}

/* column -= factor·v·(vᴴ·column), where v is a one in row k and `stored` below it. Returns this lane's share
 * of the squares below row k. */
template <typename T>
DEVICE real_of<T> reflect_column(const matrix<T> &column, const matrix<T> &stored, int k, T factor, int bits)
{
    constexpr int RUN = 4; /* loads cannot pass the stores, so they are bundled */
    const int lane = threadIdx.x & ((1 << bits) - 1), lanes = 1 << bits;
    const auto for_each_run = [&](int from, int to, auto act) {
#pragma unroll 1
        for (int i = from; i < to; i += RUN * lanes) {
            T values[RUN] = {}, factors[RUN] = {};
#pragma unroll
            for (int e = 0; e < RUN; e++)
                if (i + e * lanes < column.rows) {
                    values[e] = column(i + e * lanes, 0);
                    factors[e] = stored(i + e * lanes, 0);
                }
#pragma unroll
            for (int e = 0; e < RUN; e++)
                act(i + e * lanes, values[e], factors[e]);
        }
    };

    const bool leads = !lane && k < column.rows;
    const T head = leads ? column(k, 0) : T{};
    static_assert(COLUMN_PART_TERMS % RUN == 0);
    const T product = sum_down(head, k + 1 + lane, column.rows, lanes, [&](T sum, int from, int to) {
        for_each_run(from, to, [&](int, T x, T v) { sum = add_product(sum, conjugate(v), x); });
        return sum;
    });
    factor = -(factor * lane_sum(product, lanes));
    if (leads)
        column(k, 0) = head + factor;
    real_of<T> rest = 0;
    for_each_run(k + 1 + lane, column.rows, [&](int i, T x, T v) {
        x = add_product(x, v, factor);
        if (i < column.rows)
            column(i, 0) = x;
        rest = add_square(rest, x);
    });
    return rest;
}

template <typename T>
struct householder {
    using R = real_of<T>;

    matrix<T> a, tau;
    matrix<T> b; /* becomes Qᴴ·B; it has A's row_step, and may have no columns */
    /* For pivoting: room for a number per column, and when to stop. */
    R *norms;
    int *order;
    R tolerance;
    R *spent;      /* unless NULL, the norm under which each column's rest becomes zero, by its place in A */
    R spent_share; /* of its whole norm: see rank_rule */
    bool pivots_rows; /* as well, in A and B; the reflectors are of no use afterwards */

    DEVICE matrix<T> column(int j) const
    {
        return {j < a.cols ? a.address(0, j) : b.address(0, j - a.cols), j < a.cols + b.cols ? a.rows : 0, 1,
                a.row_step, 0};
    }

    /* The first column from k on with the largest norm. NaN counts as largest. */
    DEVICE int find_pivot(int k) const
    {
        R best = 0;
        int place = INT32_MAX;
#pragma unroll 1
        for (int j = k + lane_in_group(); j < a.cols; j += WARP_SIZE)
            if (place == INT32_MAX || norms[j] > best || norms[j] != norms[j]) {
                best = norms[j];
                place = j;
            }
        bool leads = high_bits(best) == group_max<WARP_SIZE>(high_bits(best));
        leads &= low_bits(best) == group_max<WARP_SIZE>(leads ? low_bits(best) : 0);
        return warp_min(leads ? place : INT32_MAX);
    }

    /* Brings the row with the largest entry of column `pivot` to the diagonal, unless the one there is heavy
     * enough. Each warp searches for itself. */
    template <bool SMALL>
    DEVICE void pivot_rows(const thread_group<SMALL> &all, int k, int pivot) const
    {
        if (magnitude(a(k, pivot)) >= HEAVY_ENOUGH * norms[pivot])
            return;
        unsigned largest = 0;
        int row = k;
#pragma unroll 4
        for (int i = k + lane_in_group(); i < a.rows; i += WARP_SIZE)
            if (const unsigned size = high_bits(a(i, pivot)); size > largest) {
                largest = size;
                row = i;
            }
        row = warp_min(largest == group_max<WARP_SIZE>(largest) ? row : INT32_MAX);
        all.sync();
#pragma unroll 1
        for (int j = k + all.rank; j < a.cols + b.cols; j += all.size) {
            const matrix<T> own = column(j);
            const T x = own(k, 0);
            own(k, 0) = own(row, 0);
            own(row, 0) = x;
        }
        all.sync();
    }

    /* Makes reflector k of column `pivot`, which trades places with column k. Returns its tau. */
    template <bool SMALL>
    DEVICE T make_reflector(const thread_group<SMALL> &all, int k, int pivot) const
    {
        const T alpha = a(k, pivot);
        R tail = 0;
        const squares<R> size = scaled_squares<R>([&](R scale) {
            tail = column_squares(a.block(0, pivot, a.rows, 1), k + 1, 5, scale);
            return add_square(tail, alpha * scale);
        });
        const reflector<T> h(alpha * size.scale, tail);
        all.sync();
#pragma unroll 1
        for (int i = (pivot == k ? k : 0) + all.rank; i < a.rows; i += all.size) {
            const T x = a(i, pivot);
            a(i, pivot) = a(i, k);
            a(i, k) = i < k ? x : i > k ? x * size.scale * h.scale : from_real<T>(size.unscaled(h.beta));
        }
        if (!all.rank) {
            tau(k, 0) = h.tau;
            if (norms) {
                const int moved = order[k];
                order[k] = order[pivot];
                order[pivot] = moved;
            }
        }
        all.sync();
        return h.tau;
    }

    /* Records the norm of column j from row k on, which 2^bits lanes have just written. */
    DEVICE void set_norm(int j, int k, int bits, R norm) const
    {
        const int lane = threadIdx.x & ((1 << bits) - 1);
        const bool is_spent = spent && norm < spent[order[j]];
#pragma unroll 1
        for (int i = k + lane; is_spent && i < a.rows; i += 1 << bits)
            a(i, j) = T{};
        if (!lane)
            norms[j] = is_spent ? 0 : norm;
    }

    /* Returns the number of steps taken, or -1 if pivoting met a norm that is not finite. The group must have
     * synchronized, and does so again at the end. */
    template <bool SMALL>
    DEVICE int factor(const thread_group<SMALL> &all) const
    {
        if (norms) {
            for_each_column(all, a.rows, 0, a.cols, [&](int j, int bits) {
                const R norm = column_norm(column(min(j, a.cols - 1)), 0, bits);
                if (j < a.cols && !(all.rank & ((1 << bits) - 1))) {
                    norms[j] = norm;
                    order[j] = j;
                    if (spent)
                        spent[j] = spent_share * norm;
                }
            });
            all.sync();
        }
        R threshold = 0;
        int k = 0;
#pragma unroll 1
        for (; k < min(a.rows, a.cols); k++) {
            const int pivot = norms ? find_pivot(k) : k;
            if (norms) {
                threshold = k ? threshold : tolerance * norms[pivot];
                if (!is_finite(norms[pivot]))
                    return -1;
                if (norms[pivot] <= threshold)
                    break;
                if (pivots_rows)
                    pivot_rows(all, k, pivot);
            }
            const T adjoint_tau = conjugate(make_reflector(all, k, pivot));
            for_each_column(all, a.rows, k + 1, a.cols + b.cols, [&](int j, int bits) {
                R rest = reflect_column(column(j), a.block(0, k, a.rows, 1), k, adjoint_tau, bits);
                if (!norms)
                    return;
                rest = j < a.cols ? rest : 1;
                rest = lane_sum(rest, 1 << bits);
                const bool safe = squares<R>::is_safe(rest);
                const R scaled = all_lanes(safe) ? 0 : column_norm(column(j), k + 1, bits);
                if (j < a.cols)
                    set_norm(j, k + 1, bits, safe ? sqrt(rest) : scaled);
            });
            all.sync();
        }
        return k;
    }
};

/* For the callers that need it rarely, or in global memory. */
template <typename T, bool SMALL>
__device__ __noinline__ int factor_anywhere(const householder<T> job, const thread_group<SMALL> all)
{
    return job.factor(all);
}

/* This lane's entry of a vector, of which each warp has left a part. */
template <typename T, int WARPS>
DEVICE T sum_of_warps(const T (&parts)[WARPS][WARP_SIZE])
{
    T sums[] = {parts[0][lane_in_group()], parts[1][lane_in_group()]};
#pragma unroll
    for (int w = 2; w < WARPS; w++)
        sums[w % 2] = sums[w % 2] + parts[w][lane_in_group()];
    return sums[0] + sums[1];
}

/* Beside a matrix near 1, a column's tail counts as zero if it is so small that its squares are not safe. */
template <typename T>
DEVICE reflector<T> balanced_reflector(T alpha, real_of<T> tail)
{
    const real_of<T> least = exponents<T>::wide ? 0x1p-918 : 0x1p-80;
    const T re = from_real<T>(real_part(alpha));
    const bool negligible = add_square(tail, alpha - re) < least;
    return reflector<T>(negligible ? re : alpha, negligible ? 0 : tail);
}
