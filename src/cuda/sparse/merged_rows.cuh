/* The shortest rows of a product. A thread merges the few rows of B that its row of A names, with a cursor
 * into each. That needs neither a table nor a sort. Every other row gets the bound by which it is sent to its
 * kernel. */
#pragma once

#include "cuda/sparse/kernels.cuh"

constexpr int MERGED_WAYS = 8, MERGED_LENGTH = 128;

/* The steps are bound by their instructions. So a cursor is the end of its row and what is left of it, and
 * columns keep their base. */
struct merge {
    static constexpr unsigned ENDED = ~0u;

    const sheaf_sparse &b;
    const char *ends[MERGED_WAYS];
    int left[MERGED_WAYS];
    unsigned heads[MERGED_WAYS];

    DEVICE const char *cursor(int k) const { return ends[k] + int64_t(left[k]) * (b.index_bits / -8); }
    DEVICE unsigned head(int k) const
    {
        return left[k] ? __ldg(reinterpret_cast<const unsigned *>(cursor(k))) : ENDED;
    }
    DEVICE int64_t slot(int k) const
    {
        return (cursor(k) - static_cast<const char *>(b.col_indices)) >> (2 + (b.index_bits >> 6));
    }

    /* `a` has at most MERGED_WAYS entries. */
    DEVICE merge(const pair_task &task, stretch a) : b(task.b)
    {
#pragma unroll
        for (int k = 0; k < MERGED_WAYS; k++)
            heads[k] = k < a.length ? column_of(task.a, a.first + k) : 0;
#pragma unroll
        for (int k = 0; k < MERGED_WAYS; k++) {
            const stretch row = k < a.length ? row_of(b, heads[k]) : stretch{};
            ends[k] = reinterpret_cast<const char *>(column_address(b, row.first + row.length));
            left[k] = row.length;
        }
#pragma unroll
        for (int k = 0; k < MERGED_WAYS; k++)
            heads[k] = head(k);
    }

    DEVICE unsigned least() const
    {
        unsigned col = ENDED;
#pragma unroll
        for (const unsigned own : heads)
            col = min(col, own);
        return col;
    }

    /* Moves past a column, which is not ENDED. */
    DEVICE void pass(unsigned col)
    {
#pragma unroll
        for (int k = 0; k < MERGED_WAYS; k++)
            if (heads[k] == col) {
                left[k]--;
                heads[k] = head(k);
            }
    }
};

/* The multiplications of each lane's row of A, which its neighbours help to count. */
DEVICE int64_t count_products(const pair_task &task, stretch own)
{
    constexpr int LANES = 8;
    int64_t result = 0;
    for (int turn = 0; turn < LANES; turn++) {
        const stretch a = {shuffle<LANES>(own.first, turn), shuffle<LANES>(own.length, turn)};
        int64_t products = 0;
#pragma unroll 4
        for (int64_t e = lane_in_group<LANES>(); e < a.length; e += LANES)
            products += row_of(task.b, column_of(task.a, a.first + e)).length;
        products = lane_sum(products, LANES);
        result = lane_in_group<LANES>() == turn ? products : result;
    }
    return result;
}

/* A row of one entry is as long as its row of B. */
DEVICE void count_merged_row(const pair_task &task, int64_t row, bool present, int32_t *bounds)
{
    const stretch a = row_of(task.a, row, present);
    const bool few = a.length <= MERGED_WAYS;
    int64_t length = all_lanes(few) ? 0 : count_products(task, {a.first, few ? 0 : a.length});
    merge m(task, {a.first, few ? a.length : 0});
#pragma unroll
    for (const int products : m.left)
        length += products;
    const bool merged = few && length <= MERGED_LENGTH;
    if (merged && a.length > 1)
        for (length = 0; m.least() != merge::ENDED; length++)
            m.pass(m.least());
    if (!present)
        return;
    task.starts[row] = length;
    bounds[row] = merged || a.length == 1 ? 0 : int32_t(min64(length, task.b.cols));
}

/* The lanes' entries pass through shared memory a few at a time, so that each row's are stored together. */
template <typename T>
struct merged_output {
    static constexpr int RUN = 16; /* more would take the cache from B */

    T values[WARP_SIZE][RUN + 1];
    int cols[WARP_SIZE][RUN + 1];
};

template <typename T>
DEVICE void write_merged_row(const pair_task &task, int64_t row, bool present, int32_t *bounds,
                             merged_output<T> &near)
{
    constexpr int RUN = merged_output<T>::RUN;
    stretch a = row_of(task.a, row, present), room = result_row<T>(task, row, present).room;
    const bool merged = a.length <= MERGED_WAYS && room.length <= MERGED_LENGTH;
    if (present)
        bounds[row] = merged ? 0 : room.length;
    room.length = merged ? room.length : 0;
    a.length = room.length ? a.length : 0;
    const int lane = lane_in_group(), longest = warp_max(room.length);
    if (!longest)
        return;
    T factors[MERGED_WAYS];
#pragma unroll
    for (int k = 0; k < MERGED_WAYS; k++)
        factors[k] = k < a.length ? values_of<T>(task.a)[a.first + k] : T{};
    merge m(task, a);

    for (int first = 0; first < longest; first += RUN) {
#pragma unroll 1
        for (int e = 0; e < min(RUN, longest - first); e++) {
            const unsigned least = m.least(), col = least == merge::ENDED ? merge::ENDED - 1 : least;
            T terms[MERGED_WAYS], sum = {};
            bool taken[MERGED_WAYS];
#pragma unroll
            for (int k = 0; k < MERGED_WAYS; k++) {
                taken[k] = m.heads[k] == col;
                terms[k] = taken[k] ? values_of<T>(task.b)[m.slot(k)] : T{};
            }
            m.pass(col);
#pragma unroll
            for (int k = 0; k < MERGED_WAYS; k++)
                sum = taken[k] ? add_product(sum, factors[k], terms[k]) : sum;
            near.cols[lane][e] = least == merge::ENDED ? 0 : int(col - task.b.base);
            near.values[lane][e] = sum;
        }
        __syncwarp();
#pragma unroll 4
        for (int owner = lane / RUN, e = lane % RUN; owner < WARP_SIZE; owner += WARP_SIZE / RUN) {
            const int64_t slot = shuffle(room.first, owner) + first + e;
            if (first + e < shuffle(room.length, owner)) {
                store_index(&task.c, task.c.col_indices, slot, near.cols[owner][e] + task.c.base);
                values_of<T>(task.c)[slot] = near.values[owner][e];
            }
        }
        __syncwarp();
    }
}
