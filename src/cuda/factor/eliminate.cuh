/* Gaussian elimination on rows held in registers, one per thread.
 *
 * Rows never move: each thread tracks its row's position. A matrix of fewer than N columns lies at the end of
 * the registers, and the steps before it are jumped over, so it costs no more than in a kernel of its own
 * size. A group is the set of threads that hold one matrix. It finds the pivot and hands that row round. */
#pragma once

#include "backend/factor.h"
#include "cuda/tiles/matrix.cuh"

constexpr int POSITION_BITS = 10, LAST_POSITION = (1 << POSITION_BITS) - 1;
constexpr int NOWHERE = -2 * LAST_POSITION; /* the position of a thread without a row */

template <typename T>
DEVICE unsigned leading_bits(T x)
{
    if constexpr (traits<T>::is_complex)
        return high_bits(magnitude(x)) | 0x80000000u;
    else
        return high_bits(x) | 0x80000000u;
}

/* The largest key among the group's candidates of exactly the largest magnitude. */
template <int W, typename T>
__device__ __noinline__ unsigned break_tie(T x, bool candidate, unsigned key)
{
    const unsigned high = leading_bits(x), low = low_bits(magnitude(x));
    candidate &= group_max<W>(candidate ? high : 0) == high;
    if constexpr (exponents<T>::wide)
        candidate &= group_max<W>(candidate ? low : 0) == low;
    return group_max<W>(candidate ? key : 0);
}

/* Whether some key differs from the largest in its last BITS only. */
template <int BITS>
DEVICE bool is_close(unsigned key, unsigned top)
{
    return __builtin_expect(any_lane((key ^ top) - 1 < (1u << BITS) - 1), false);
}

/* The position of the group's largest candidate, and of equals the first; 2^BITS - 1 if there is none. One
 * reduction on a key of the leading bits and the position nearly always decides it. */
template <int W, int BITS, typename T>
DEVICE int largest_position(T x, bool candidate, int position)
{
    constexpr unsigned MASK = (1u << BITS) - 1;
    const unsigned key = candidate ? (leading_bits(x) | MASK) - position : 0;
    unsigned top = group_max<W>(key);
    if (is_close<BITS>(key, top))
        top = break_tie<W>(x, candidate, key);
    return ~top & MASK;
}

/* Part of a warp. The pivot row goes round by shuffles, which serve all the warp's groups at once. */
template <typename T, int N, int W>
struct lane_pivoting {
    static constexpr bool OWNS_WARP = W == WARP_SIZE;
    int source;

    DEVICE int choose(const T (&a)[N], int k, bool candidate, int position, bool)
    {
        const int chosen = largest_position<W, 6>(a[k], candidate, position);
        source = 31 - __clz(group_ballot<W>(position == chosen));
        return chosen;
    }
    DEVICE T pivot(const T (&a)[N], int k) const { return shuffle<W>(a[k], source); }
    DEVICE T inverse(T pivot) const { return reciprocal(pivot); }
    DEVICE void subtract(T (&a)[N], int k, bool below) const
    {
#pragma unroll
        for (int j = k + 1; j < N; j++) {
            const T u = shuffle<W>(a[j], source);
            if (below)
                a[j] = add_product(a[j], -a[k], u);
        }
    }
};

/* The base of groups whose pivot row lies in shared memory, where a broadcast moves 16 bytes. Every thread of
 * such a group inverts its own candidate during the search, so the pivot's inverse arrives with the row. */
template <typename T, int N>
struct shared_row {
    static constexpr bool OWNS_WARP = true;
    struct alignas(16) offer {
        T row[N];
        T inverse;
        unsigned key;
        int position;
    };
    const offer *best;

    DEVICE T pivot(const T (&)[N], int k) const { return best->row[k]; }
    DEVICE T inverse(T) const { return best->inverse; }
    DEVICE void subtract(T (&a)[N], int k, bool below) const
    {
        /* The compiler predicates a real multiply-add, but would branch around each complex one. */
        if (below || !traits<T>::is_complex)
            read_line<N>(best->row, k + 1, N, [&](int j, T u) {
                if (below)
                    a[j] = add_product(a[j], -a[k], u);
            });
    }
};

/* A whole warp, with two offers that it uses in turn. */
template <typename T, int N>
struct warp_pivoting : shared_row<T, N> {
    using typename shared_row<T, N>::offer;
    offer *offers;

    DEVICE explicit warp_pivoting(void *memory) : offers(static_cast<offer *>(memory)) {}
    DEVICE int choose(const T (&a)[N], int k, bool candidate, int position, bool)
    {
        const T inverse = reciprocal(a[k]);
        const int chosen = largest_position<WARP_SIZE, 6>(a[k], candidate, position);
        this->best = offers + k % 2;
        if (position == chosen) {
            write_line(offers[k % 2].row, a, k);
            offers[k % 2].inverse = inverse;
        }
        __syncwarp();
        return chosen;
    }
};

/* The first `warps` warps of a block. Each offers its best row before the barrier, so a step needs only one.
 */
template <typename T, int N>
struct block_pivoting : shared_row<T, N> {
    using typename shared_row<T, N>::offer;
    static constexpr int WARP_BITS = 5, LAST_WARP = (1 << WARP_BITS) - 1;
    offer *offers, *own,
        *watched; /* two per warp: the first warp's, this warp's, and those that this lane judges */
    int warps;

    static __host__ DEVICE size_t shared_bytes(int rows)
    {
        return 2 * divide_up(rows, WARP_SIZE) * sizeof(offer);
    }

    /* The block's other warps come here too, from sit_out. A barrier for the group alone would do, but
     * compute-sanitizer loses track of a block after one. */
    static DEVICE void barrier() { second_barrier(); }
    static DEVICE void sit_out(int steps)
    {
#pragma unroll 1
        for (int step = 0; step < steps; step++)
            barrier();
    }

    DEVICE block_pivoting(void *memory, int count)
        : offers(static_cast<offer *>(memory)), own(offers + threadIdx.x / WARP_SIZE * 2),
          watched(offers + 2 * min(lane_in_group(), count - 1)), warps(count)
    {
    }

    DEVICE int choose(const T (&a)[N], int k, bool candidate, int position, bool searching)
    {
        const T inverse = computed_now(reciprocal(a[k]));
        const int chosen =
            searching ? largest_position<WARP_SIZE, POSITION_BITS>(a[k], candidate, position) : k;
        offer &mine = own[k % 2];
        if (position == chosen) {
            write_line(mine.row, a, k);
            mine.inverse = inverse;
            mine.key = (leading_bits(a[k]) | LAST_WARP) - threadIdx.x / WARP_SIZE;
            mine.position = position;
        }
        if (chosen == LAST_POSITION && lane_in_group() == 0)
            mine.key = 0;
        barrier();
        this->best = offers + k % 2;
        if (warps == 1 || !searching)
            return chosen;

        const offer &other = watched[k % 2];
        const unsigned key = other.key;
        unsigned top = group_max<WARP_SIZE>(key);
        if (is_close<WARP_BITS>(key, top))
            top = break_tie<WARP_SIZE>(other.row[k], key,
                                       (LAST_POSITION - other.position) << WARP_BITS | (key & LAST_WARP));
        this->best += 2 * (~top & LAST_WARP);
        return this->best->position;
    }
};

template <typename T>
struct pivot_rule {
    bool pivoting = true;
    real_of<T> threshold = 0;
    unsigned least = exponents<T>::tiny; /* pivots with smaller high_bits need a closer look */

    DEVICE explicit pivot_rule(bool with_pivoting) : pivoting(with_pivoting) {}
    DEVICE explicit pivot_rule(const getrf_task &task)
        : pivoting(task.pivoting), threshold(task.threshold),
          least(max(exponents<T>::tiny, high_bits(threshold) + 1))
    {
    }
    DEVICE bool is_ordinary(T pivot) const
    {
        return high_bits(pivot) >= least && high_bits(pivot) < exponents<T>::huge;
    }
};

/* What every thread of a group knows about the pivots so far. */
struct pivot_record {
    int failure = 0, replaced = 0;
};

template <typename T>
struct mended_pivot {
    T value; /* what U gets */
    divisor<T> divide;
    pivot_record record;
};

/* The rare part of a step: replaces a pivot under the threshold, and records a zero one as `index`. */
template <typename T>
__device__ __noinline__ mended_pivot<T> mend_pivot(T pivot, real_of<T> threshold, pivot_record record,
                                                   int index)
{
    if (modulus(pivot) < threshold) {
        pivot = is_zero(pivot) ? from_real<T>(threshold) : sign_of(pivot) * threshold;
        record.replaced++;
    }
    const bool zero = is_zero(pivot);
    if (!record.failure)
        record.failure = zero ? index : is_finite(pivot) ? 0 : SHEAF_INFO_NOT_FINITE;
    return {pivot, make_divisor(zero ? from_real<T>(1) : pivot), record};
}

/* One thread's row. Positions count from 0 at the first row of the matrix or panel. */
struct row_place {
    int position;     /* where the row belongs; negative if there is none */
    int swapped_with; /* for the thread that started at position j: pivot j */
    float eliminated; /* if measured, the largest entry that it lost: see widen */
};

/* Eliminates `steps` columns of a matrix that starts in register `first`. This thread holds row `row`, or
 * none from `rows` on. Failures count from `offset`. Inside, positions count from `first` too, so that step k
 * pivots on k. */
template <bool MEASURES = false, typename T, int N, typename Pivoting>
DEVICE row_place eliminate(T (&a)[N], Pivoting pivoting, int row, int rows, int first, int steps,
                           const pivot_rule<T> &rule, pivot_record &record, int offset)
{
    const unsigned own_steps = bit_range(first, steps);
    const unsigned warp_steps = warp_or(own_steps), reach = rule.pivoting ? LAST_POSITION : 0;
    const int start = row + first;
    int position = row < rows ? start : NOWHERE, swapped_with = start;
    float eliminated = 0;
#pragma unroll
    for (int k = 0; k < N; k++) {
        if (!(warp_steps >> k & 1))
            continue;
        const bool active = Pivoting::OWNS_WARP || own_steps >> k & 1;
        const int chosen =
            pivoting.choose(a, k, active && unsigned(position - k) <= reach, position, rule.pivoting);
        position = position == chosen ? k : active && position == k ? chosen : position;
        swapped_with = active && start == k ? chosen : swapped_with;

        const bool below = active && position > k;
        if constexpr (MEASURES) /* now, or each entry would be kept until the end */
            eliminated = computed_now(below ? widen(eliminated, a[k]) : eliminated);
        const T pivot = pivoting.pivot(a, k);
        T inverse = pivoting.inverse(pivot);
        if (__builtin_expect(active && !rule.is_ordinary(pivot), false)) {
            const mended_pivot<T> mended = mend_pivot(pivot, rule.threshold, record, offset + k - first + 1);
            a[k] = position == k ? mended.value : below ? a[k] * mended.divide.scale : a[k];
            inverse = mended.divide.inverse;
            record = mended.record;
        }
        if (below)
            a[k] = a[k] * inverse;
        pivoting.subtract(a, k, below);
    }
    return {position - first, swapped_with - first, eliminated};
}

/* The group of a small matrix; `memory` has room for two offers. */
template <int W, int N, typename T>
DEVICE auto small_pivoting(T *memory)
{

    if constexpr (W == WARP_SIZE)
        return warp_pivoting<T, N>(memory);
    else

        return lane_pivoting<T, N, W>{};
}

/* Reports member i of a getrf_task. One thread calls it. */
DEVICE void report_pivots(const getrf_task &task, int64_t i, pivot_record record)
{
    report_failure(&task.report, i, record.failure);
    if (task.replaced)
        task.replaced[i] = record.replaced + (task.report.continued ? task.replaced[i] : 0);
}

/* Member i of a getrf_task, empty if there is nothing to factor. */
template <typename T>
struct getrf_operands {
    matrix<T> a;
    matrix<int32_t> pivots;
    pivot_record record;

    DEVICE getrf_operands(const getrf_task &task, int64_t i, bool present = true)
    {
        const members_at<2> at(i, task.a, task.pivots);
        const member &m = at.of[0], &p = at.of[1];
        const bool matches = task.pivoting ? pivots_match(&m, &p) : !m.invalid;
        a = matrix_of<T>(m, present && matches && !m.skipped && !is_empty(&m));
        pivots = matrix_of<int32_t>(p);
        record.failure = matches ? 0 : SHEAF_INFO_BAD_SHAPE;
    }
};
