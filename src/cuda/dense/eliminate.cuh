/* Gaussian elimination on rows held in registers, one per thread.
 *
 * Rows never move: each thread tracks its row's position. A matrix of fewer than N columns lies at the end of
 * the registers, and the steps before it are jumped over, so it costs no more than in a kernel of its own
 * size. A team is the set of threads that hold one matrix. It finds the pivot and hands that row round. */
#pragma once

#include "cuda/matrix.cuh"

constexpr int POSITION_BITS = 10, LAST_POSITION = (1 << POSITION_BITS) - 1;

/* The position of the group's largest candidate, and of equals the first. One reduction on a key of the
 * leading bits and the position nearly always decides it. With no candidate it is LAST_POSITION. */
template <int W, int BITS, typename R>
DEVICE int largest_position(R size, bool candidate, int position)
{
    constexpr unsigned MASK = (1u << BITS) - 1;
    const unsigned high = high_bits(size) | 0x80000000u;
    const unsigned key = candidate ? (high | MASK) - position : 0;
    unsigned top = group_max<W>(key);
    if (__any_sync(ALL_LANES, (key ^ top) - 1 < MASK)) {
        candidate &= group_max<W>(candidate ? high : 0) == high;
        if constexpr (sizeof(R) == 8)
            candidate &= group_max<W>(candidate ? low_bits(size) : 0) == low_bits(size);
        top = group_max<W>(candidate ? key : 0);
    }
    return ~top & MASK;
}

/* Part of a warp. The pivot row goes round by shuffles, which serve all the warp's groups at once. */
template <typename T, int N, int W>
struct lane_team {
    int source;

    DEVICE int choose(const T (&a)[N], int k, bool candidate, int position)
    {
        const int chosen = largest_position<W, 6>(magnitude(a[k]), candidate, position);
        source = 31 - __clz(group_ballot<W>(position == chosen));
        return chosen;
    }
    DEVICE T pivot(const T (&a)[N], int k) const { return shuffle<W>(a[k], source); }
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

/* The base of teams whose pivot row lies in shared memory, where a broadcast moves 16 bytes. */
template <typename T, int N>
struct shared_row {
    const T *row;

    DEVICE T pivot(const T (&)[N], int k) const { return row[k]; }
    DEVICE void subtract(T (&a)[N], int k, bool below) const
    {
        if (below)
            read_line<N>(row, k + 1, N, [&](int j, T u) { a[j] = add_product(a[j], -a[k], u); });
    }
};

/* A whole warp, with room for two rows, used in turn. */
template <typename T, int N>
struct warp_team : shared_row<T, N> {
    T *rows;

    DEVICE explicit warp_team(T *memory) : rows(memory) {}
    DEVICE int choose(const T (&a)[N], int k, bool candidate, int position)
    {
        const int chosen = largest_position<32, 6>(magnitude(a[k]), candidate, position);
        this->row = rows + k % 2 * N;
        if (position == chosen)
            write_line(rows + k % 2 * N, a, k);
        __syncwarp();
        return chosen;
    }
};

/* The first `warps` warps of a block. Each offers its best row before the barrier, so a step needs only one.
 */
template <typename T, int N>
struct block_team : shared_row<T, N> {
    struct alignas(16) offer {
        T row[N];
        real_of<T> size;
        int position;
    };
    offer *offers; /* two per warp */
    int warps;

    DEVICE block_team(offer *memory, int count) : offers(memory), warps(count) {}
    DEVICE int choose(const T (&a)[N], int k, bool candidate, int position)
    {
        const int lane = lane_in_group();
        offer *current = offers + k % 2 * warps, *own = current + threadIdx.x / 32;
        const real_of<T> size = magnitude(a[k]);
        int chosen = largest_position<32, POSITION_BITS>(size, candidate, position);
        if (position == chosen) {
            write_line(own->row, a, k);
            own->size = size;
        }
        if (lane == 0)
            own->position = chosen;
        asm volatile("bar.sync 1, %0;" ::"r"(32 * warps) : "memory");
        if (warps > 1) {
            const offer *other = current + min(lane, warps - 1);
            const int offered = other->position;
            chosen = largest_position<32, POSITION_BITS>(other->size, offered != LAST_POSITION, offered);
            current += __ffs(group_ballot<32>(offered == chosen)) - 1;
        }
        this->row = current->row;
        return chosen;
    }
};

template <typename T>
struct pivot_rule {
    bool pivoting = true;
    real_of<T> threshold = 0;
    unsigned least = exponents<T>::tiny; /* pivots with smaller high_bits need a closer look */

    DEVICE pivot_rule() {}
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

/* What every thread of a team knows about the pivots so far. */
struct pivot_record {
    int failure = 0, replaced = 0;
};

template <typename T>
__device__ __noinline__ T raised_to(real_of<T> threshold, T pivot)
{
    return is_zero(pivot) ? from_real<T>(threshold) : sign_of(pivot) * threshold;
}

/* The rare part of a step: replaces the pivot if the rule says so, and records a failure as `index`. Returns
 * what to divide by, once the column is multiplied by `scale`. */
template <typename T>
DEVICE T mend_pivot(T &pivot, real_of<T> &scale, const pivot_rule<T> &rule, pivot_record &record, int index)
{
    if (!rule.pivoting && modulus(pivot) < rule.threshold) {
        pivot = raised_to(rule.threshold, pivot);
        record.replaced++;
    }
    const bool zero = is_zero(pivot);
    if (!record.failure)
        record.failure = zero ? index : is_finite(pivot) ? 0 : SHEAF_INFO_NOT_FINITE;
    scale = zero ? 1 : scale_for_reciprocal(pivot);
    return zero ? from_real<T>(1) : pivot * scale;
}

/* One thread's row. Positions count from 0 at the first row of the matrix or panel. */
struct row_place {
    int position;     /* where the row belongs */
    int swapped_with; /* for the thread that started at position j: pivot j */
};

/* Eliminates `steps` columns of a matrix that starts in register `first`. `position` is this thread's row;
 * threads from `rows` on hold none. Failures count from `offset`. */
template <typename T, int N, typename Team>
DEVICE row_place eliminate(T (&a)[N], Team team, int position, int rows, int first, int steps,
                           const pivot_rule<T> &rule, pivot_record &record, int offset)
{
    const int start = position, warp_first = warp_min(steps ? first : N),
              warp_end = warp_max(steps ? first + steps : 0);
    int swapped_with = start;
    bool live = position < rows;
#pragma unroll
    for (int k = 0; k < N; k++) {
        if (k < warp_first || k >= warp_end)
            continue;
        const int j = k - first;
        const bool active = unsigned(j) < unsigned(steps);
        const int chosen = team.choose(a, k, active && live && (rule.pivoting || position == j), position);
        const bool is_pivot = position == chosen;
        live &= !is_pivot;
        if (active && (is_pivot || position == j))
            position = is_pivot ? j : chosen;
        if (start == j)
            swapped_with = chosen;

        const bool below = active && live;
        T pivot = team.pivot(a, k);
        if (active && !rule.is_ordinary(pivot)) {
            real_of<T> scale;
            T stored = pivot;
            pivot = mend_pivot(stored, scale, rule, record, offset + j + 1);
            a[k] = is_pivot ? stored : below ? a[k] * scale : a[k];
        }
        const T multiplier = a[k] * reciprocal(pivot);
        a[k] = below ? multiplier : a[k];
        team.subtract(a, k, below);
    }
    return {position, swapped_with};
}

/* The team of a small matrix; `memory` has room for two rows. */
template <int W, int N, typename T>
DEVICE auto small_team(T *memory)
{
#ifndef K_SHUFFLE // TUNE
    if constexpr (W == 32)
        return warp_team<T, N>(memory);
    else
#endif
        return lane_team<T, N, W>{};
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
        const member m = view_member(&task.a, i), p = view_member(&task.pivots, i);
        const bool matches = task.pivoting ? pivots_match(&m, &p) : !m.invalid;
        a = matrix_of<T>(m, present && matches && !m.skipped && !is_empty(&m));
        pivots = matrix_of<int32_t>(p);
        record.failure = matches ? 0 : SHEAF_INFO_BAD_SHAPE;
    }
};
