/* The table of backend/hmatrix.h. */
#include "cuda/hmatrix/kernels.cuh"
#include "cuda/platform/tables.cuh"

template <typename T>
using family = hmatrix_kernels<T>;

const hmatrix_table gpu_hmatrix = {
    /* A block of threads takes a block of the matrix, so a batch must hold a hundred of the largest. */
    .batch_bytes_per_row = 2048,
    .least_batch_bytes = int64_t(256) << 20,
    .most_batch_bytes = int64_t(3) << 30,
    .fill = fill_entries,
    HMATRIX_KERNELS(KERNEL_BY_TYPE)};
