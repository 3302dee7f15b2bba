/* The table of backend/blas.h. */
#include "cuda/blas/kernels.cuh"
#include "cuda/platform/tables.cuh"
#include "cuda/tuning.cuh"

template <typename T>
using family = blas_kernels<T>;

const blas_table gpu_blas = {.triangular_side = TRIANGULAR_LIMIT, BLAS_KERNELS(KERNEL_BY_TYPE)};
