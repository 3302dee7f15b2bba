/* The operations of the back-end table. Each file in dense/ defines some of them, and is compiled once per
 * type. */
#pragma once

#include "cuda/device.cuh"

struct work;

template <typename T>
struct kernels {
    using scalar = T;

    static sheaf_status gemm(sheaf_context *ctx, const gemm_task &task);
    static sheaf_status trsm(sheaf_context *ctx, const trsm_task &task);
    static sheaf_status getrf(sheaf_context *ctx, const getrf_task &task);
    static sheaf_status potrf(sheaf_context *ctx, const potrf_task &task);
    static sheaf_status cholesky(sheaf_context *ctx, const cholesky_task &task);
    static sheaf_status solve(sheaf_context *ctx, const solve_task &task);
    static sheaf_status swap_rows(sheaf_context *ctx, const swap_task &task);
    static sheaf_status conclude(sheaf_context *ctx, const conclude_task &task);
    static sheaf_status examine(sheaf_context *ctx, const examine_task &task);
    static sheaf_status redo(sheaf_context *ctx, const redo_task &task);
    static sheaf_status gemv(sheaf_context *ctx, const gemv_task &task);
    static sheaf_status trmm(sheaf_context *ctx, const trsm_task &task);
    static sheaf_status assign(sheaf_context *ctx, const assign_task &task);
    static sheaf_status norm(sheaf_context *ctx, const norm_task &task);
    static sheaf_status geqrf(sheaf_context *ctx, const geqrf_task &task);
    static sheaf_status larft(sheaf_context *ctx, const larft_task &task);
    static sheaf_status larfb(sheaf_context *ctx, const larfb_task &task);
    static sheaf_status reflect(sheaf_context *ctx, const reflect_task &task);
    static sheaf_status geqp3(sheaf_context *ctx, const geqp3_task &task);
    static sheaf_status lstsq(sheaf_context *ctx, const lstsq_task &task);

    /* The largest sides that getrf and solve take, by this GPU's shared memory. */
    static int getrf_limit(const gpu &device);
    static int solve_limit(const gpu &device);

    /* Their parts, by size class. */
    static sheaf_status getrf_small(sheaf_context *ctx, const getrf_task &task, const work &members,
                                    int side);
    static sheaf_status getrf_resident(sheaf_context *ctx, const getrf_task &task, const work &members,
                                       int side);
    static sheaf_status getrf_tall(sheaf_context *ctx, const getrf_task &task);
    static sheaf_status solve_small(sheaf_context *ctx, const solve_task &task, const work &members,
                                    int side);
    static sheaf_status solve_resident(sheaf_context *ctx, const solve_task &task, const work &members,
                                       int side);
    static sheaf_status trsm_blocked(sheaf_context *ctx, const trsm_task &task, const work &members,
                                     int side);
    static sheaf_status geqrf_small(sheaf_context *ctx, const geqrf_task &task, const work &members,
                                    int side);
    static sheaf_status reflect_tall(sheaf_context *ctx, const reflect_task &task, const work &members,
                                     int side);
    static sheaf_status lstsq_panel(sheaf_context *ctx, const lstsq_task &task, const work &members,
                                    int side);
    /* Whether matrices of class `side` fit into shared memory. */
    static bool is_resident(const gpu &device, int side);
};

/* The type of this compilation. */
#ifdef SHEAF_TYPE
namespace letters
{
using s = float;
using d = double;
using c = complex<float>;
using z = complex<double>;
} // namespace letters
using compiled_type = letters::SHEAF_TYPE;
#endif

sheaf_status screen_members(sheaf_context *ctx, const screen_task *task);

/* cuBLAS, for a task whose C is column-major. `done` tells whether it could take the whole task, or (for a
 * ragged one) all members of at least VENDOR_VOLUME multiply-adds. */
sheaf_status gemm_by_vendor(sheaf_context *ctx, const gemm_task &task, bool *done);
void close_vendor(gpu &device);
