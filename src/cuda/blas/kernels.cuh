/* The GPU's kernels for backend/blas.h. */
#pragma once

#include "backend/blas.h"
#include "cuda/kernels.cuh"

template <typename T>
struct blas_kernels {
    BLAS_KERNELS(DECLARE_KERNEL)

    /* Their parts, by size class. */
    static sheaf_status trsm_blocked(sheaf_context *ctx, const trsm_task &task, const work &members,
                                     int side);
    /* For a column-major C. `part_terms` divides GEMM_PART_TERMS. */
    static sheaf_status gemm_long(sheaf_context *ctx, const gemm_task &task, int part_terms);
};

/* cuBLAS, for a task whose C is column-major. `done` tells whether it could take the whole task, or (for a
 * ragged one) all members of at least VENDOR_VOLUME multiply-adds. */
sheaf_status gemm_by_vendor(sheaf_context *ctx, const gemm_task &task, bool *done);
void close_vendor(gpu &device);
