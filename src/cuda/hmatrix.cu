/* The table of core/hmatrix.h. */
#include "cuda/hmatrix/kernels.cuh"
#include "cuda/tables.cuh"

const hmatrix_table hmatrix_steps = {
    /* A block of threads takes a block of the matrix, so a batch must hold a hundred of the largest. */
    .batch_bytes_per_row = 2048,
    .least_batch_bytes = int64_t(256) << 20,
    .most_batch_bytes = int64_t(3) << 30,
    .fill = fill_entries,
    .cross = BY_TYPE(hmatrix_kernels, cross, task->type),
    .compare = BY_TYPE(hmatrix_kernels, compare, task->type),
    .move = BY_TYPE(hmatrix_kernels, move, task->type),
    .tiles = BY_TYPE(hmatrix_kernels, tiles, task->type),
    .sums = BY_TYPE(hmatrix_kernels, sums, task->type),
    .reorder = BY_TYPE(hmatrix_kernels, reorder, task->to.type),
};
