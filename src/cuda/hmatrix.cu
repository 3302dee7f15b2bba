/* The table of core/hmatrix.h. */
#include "cuda/hmatrix/kernels.cuh"

#define BY_TYPE(step, type_of_task)                                                                          \
    [](sheaf_context *ctx, const auto *task) {                                                               \
        return with_type(type_of_task,                                                                       \
                         [&](auto scalar) { return hmatrix_kernels<decltype(scalar)>::step(ctx, *task); });  \
    }

extern const hmatrix_table hmatrix_steps = {
    /* A block of threads takes a block of the matrix, so a batch must hold a hundred of the largest. */
    .batch_bytes_per_row = 2048,          .least_batch_bytes = int64_t(256) << 20,
    .most_batch_bytes = int64_t(3) << 30, .fill = fill_entries,
    .cross = BY_TYPE(cross, task->type),  .compare = BY_TYPE(compare, task->type),
    .move = BY_TYPE(move, task->type),    .tiles = BY_TYPE(tiles, task->type),
    .sums = BY_TYPE(sums, task->type),    .reorder = BY_TYPE(reorder, task->to.type),
};
