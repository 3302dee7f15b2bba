/* The kernels of backend/sparse.h, and how they read CSR. */
#pragma once

#include "backend/sparse.h"
#include "cuda/kernels.cuh"
#include "cuda/tiles/group_launch.cuh"

template <typename T>
struct sparse_kernels {
    static sheaf_status multiply(sheaf_context *ctx, const sparse_multiply_task &task);
    static sheaf_status sum(sheaf_context *ctx, const pair_task &task);
    static sheaf_status product(sheaf_context *ctx, const pair_task &task);
};

sheaf_status scan_integers(sheaf_context *ctx, int64_t *values, int64_t count);
sheaf_status sort_by_keys(sheaf_context *ctx, sort_task *task);

/* A column is under 2^31, so the first half of a wide index holds it. One kernel then serves both widths. */
DEVICE const int32_t *column_address(const sheaf_sparse &a, int64_t slot)
{
    return static_cast<const int32_t *>(a.col_indices) + (slot << (a.index_bits >> 6));
}

DEVICE int column_of(const sheaf_sparse &a, int64_t slot)
{
    return __ldg(column_address(a, slot)) - a.base;
}

template <typename T>
DEVICE T *values_of(const sheaf_sparse &a)
{
    T *values = static_cast<T *>(a.values);
    __builtin_assume(__isGlobal(values));
    return values;
}

/* Consecutive slots within one sorted row. */
struct stretch {
    int64_t first;
    int length;
};

DEVICE stretch row_of(const sheaf_sparse &a, int64_t row, bool present = true)
{
    const int64_t first = start_of(&a, row);
    return {first, present ? int(start_of(&a, row + 1) - first) : 0};
}

/* How many of the stretch's columns are under `col`. */
DEVICE int count_below(const sheaf_sparse &a, stretch s, int col)
{
    int low = 0;
    for (int length = s.length; length > 0;) {
        const int step = length / 2;
        const bool below = column_of(a, s.first + low + step) < col;
        low += below ? step + 1 : 0;
        length = below ? length - step - 1 : step;
    }
    return low;
}

/* The row of a sum or a product that its plan has room for. */
template <typename T>
struct result_row {
    const sheaf_sparse &c;
    stretch room;

    DEVICE result_row(const pair_task &task, int64_t row, bool present)
        : c(task.c), room{task.starts[row], present ? int(task.starts[row + 1] - task.starts[row]) : 0}
    {
    }

    DEVICE void put(int place, int col, T value) const
    {
        if (unsigned(place) >= unsigned(room.length))
            return;
        store_index(&c, c.col_indices, room.first + place, col + c.base);
        values_of<T>(c)[room.first + place] = value;
    }

    /* The room is longer than the row only if a pattern has changed since the plan. */
    DEVICE void close(int length, int lane, int lanes) const
    {
        for (int64_t place = int64_t(length) + lane; place < room.length; place += lanes)
            put(int(place), 0, T{});
    }
};

/* The lanes that share a row, for rows of this mean length. */
inline int row_lanes(int64_t entries, int64_t rows)
{
    int lanes = 4;
    while (lanes < WARP_SIZE && lanes * rows < entries)
        lanes *= 2;
    return lanes;
}

constexpr int ROW_THREADS = 128;

/* Calls act(row, present) with `lanes` lanes for each row. The warp stays together. */
template <typename F>
DEVICE void for_each_row(int64_t rows, int lanes, F act)
{
    const int bits = bits_for(lanes);
    for (int64_t thread = int64_t(blockIdx.x) * ROW_THREADS + threadIdx.x;
         (thread - lane_in_group()) >> bits < rows; thread += int64_t(gridDim.x) * ROW_THREADS)
        act(min64(thread >> bits, rows - 1), thread >> bits < rows);
}

inline launch_shape row_shape(int64_t rows, int lanes)
{
    return {divide_up(rows * lanes, ROW_THREADS), ROW_THREADS};
}
