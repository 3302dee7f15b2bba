/* Both steps of a product merge its shortest rows, sort the others by a bound on their length, and give each
 * class its kernel. */
#pragma once

#include "cuda/sparse/hashed_rows.cuh"
#include "cuda/sparse/long_rows.cuh"
#include "cuda/sparse/merged_rows.cuh"

/* The bounds up to which rows are hashed, by 8 lanes and then by a warp. The symbolic step's are the
 * multiplications, and its tables hold only keys. A table of the last class leaves room for few warps, so it
 * is only for a matrix whose long rows would need several windows. */
template <bool NUMERIC>
constexpr int HASHED_CLASSES[] = {NUMERIC ? 32 : 64, NUMERIC ? 128 : 256, NUMERIC ? 512 : 1024,
                                  NUMERIC ? 2048 : 4096};

template <typename T, bool NUMERIC>
sheaf_status launch_row_classes(sheaf_context *ctx, const pair_task &task, const int32_t *bounds)
{
    constexpr int WAVES = 8; /* of blocks, to even out the end without making an empty class slow */
    view key = view_packed(SHEAF_I32, nullptr, INT32_MAX, 0, task.a.rows);
    key.sizes.rows = bounds;
    sorted_members sorted;
    TRY(sort_members(ctx, key, 0, key.count, &sorted));
    const int hashed = task.b.cols > 2 * WINDOW ? 4 : 3;
    bool overlapping = false;
    for (int c = hashed; c >= 0; c--) {
        const int above = c ? HASHED_CLASSES<NUMERIC>[c - 1] : 0;
        if (above >= task.b.cols)
            continue;
        const int slots = c < hashed ? 2 * HASHED_CLASSES<NUMERIC>[c] : 0, lanes = c == hashed
                                                                                       ? LONG_ROW_THREADS
                                                                                   : c ? WARP_SIZE
                                                                                       : 8;
        const int threads = c == hashed ? LONG_ROW_THREADS : c < 2 ? 64 : WARP_SIZE;
        const size_t bytes = c == hashed ? sizeof(typename long_row<T, NUMERIC>::memory)
                                         : threads / lanes * slots * hash_table<T, NUMERIC>::SLOT_BYTES;
        const int64_t resident =
            gpu_of(ctx).multiprocessors * max64(1, min64(32, gpu_of(ctx).shared_limit / bytes));
        const launch_shape shape = {
            min64(divide_up(key.count, threads / lanes), (c == hashed ? 2 : 1) * WAVES * resident), threads,
            bytes, overlapping};
        const work rows = sorted.between(above, c < hashed ? slots / 2 : int64_t(1) << 31);
        if (c == hashed)
            TRY(launch(ctx, long_rows_kernel<T, NUMERIC>, shape, task, rows));
        else
            TRY(launch(ctx, c ? hashed_rows_kernel<T, WARP_SIZE, NUMERIC> : hashed_rows_kernel<T, 8, NUMERIC>,
                       shape, task, rows, bounds, slots));
        overlapping = true;
    }
    return SHEAF_OK;
}

inline sheaf_status take_bounds(sheaf_context *ctx, int64_t rows, int32_t **bounds)
{
    return workspace_take(ctx, rows * sizeof **bounds, reinterpret_cast<void **>(bounds));
}
