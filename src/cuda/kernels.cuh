/* The entries of the back-end table that other files define. */
#pragma once

#include "cuda/device.cuh"

sheaf_status cuda_gemm(sheaf_context *ctx, const gemm_task *task);
sheaf_status cuda_trsm(sheaf_context *ctx, const trsm_task *task);
sheaf_status cuda_getrf(sheaf_context *ctx, const getrf_task *task);
sheaf_status cuda_potrf(sheaf_context *ctx, const potrf_task *task);
sheaf_status cuda_solve(sheaf_context *ctx, const solve_task *task);
sheaf_status cuda_swap_rows(sheaf_context *ctx, const swap_task *task);
sheaf_status cuda_conclude(sheaf_context *ctx, const conclude_task *task);
sheaf_status cuda_copy(sheaf_context *ctx, const view *a, const view *b, bool identity);

/* The parts of cuda_getrf and cuda_solve, by size class. They are files apart to compile side by side. */
struct work;
sheaf_status getrf_small(sheaf_context *ctx, const getrf_task &task, const work &members, int side);
sheaf_status getrf_resident(sheaf_context *ctx, const getrf_task &task, const work &members, int side);
sheaf_status solve_resident(sheaf_context *ctx, const solve_task &task, const work &members, int side);
sheaf_status getrf_tall(sheaf_context *ctx, const getrf_task &task);
sheaf_status solve_small(sheaf_context *ctx, const solve_task &task, const work &members, int side);

/* Whether matrices of class `side` fit into shared memory. */
bool is_resident(const gpu &device, sheaf_type type, int side);

/* The largest side that the blocked kernels take, by this GPU's shared memory. */
int getrf_limit(const gpu &device, sheaf_type type);
int solve_limit(const gpu &device, sheaf_type type);

/* cuBLAS, for a task whose C is column-major. `done` tells whether it could take the whole task, or (for a
 * ragged one) all members of at least VENDOR_VOLUME multiply-adds. */
sheaf_status gemm_by_vendor(sheaf_context *ctx, const gemm_task &task, bool *done);
void close_vendor(gpu &device);
