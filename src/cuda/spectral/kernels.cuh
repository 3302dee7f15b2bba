/* The GPU's kernels for backend/spectral.h. */
#pragma once

#include "backend/spectral.h"
#include "cuda/kernels.cuh"

/* Above this side Jacobi's method loses to the driver, whose launches then cost little beside the first pass.
 */
constexpr int REDONE_PINV_SIDE = 64;

/* Whether a block for each member would leave the card idle for longer than a few more launches take. */
inline bool are_few_and_large(const gpu &device, const view &a)
{
    return !view_is_ragged(&a) && !a.selective && a.count < device.multiprocessors &&
           int64_t(a.rows) * a.cols > 1 << 14;
}

template <typename T>
struct spectral_kernels {
    SPECTRAL_KERNELS(DECLARE_KERNEL)
    static sheaf_status jacobi(sheaf_context *ctx, const spectrum_task &task);
    static sheaf_status isolate(sheaf_context *ctx, const isolate_task &task);
    static sheaf_status redo_pinv(sheaf_context *ctx, const spectrum_task &task);

    /* Parts of the reductions, by size class. */
    static sheaf_status reduce_tiles(sheaf_context *ctx, const reduce_task &task, bool hermitian,
                                     const work &members, int side);
    static sheaf_status stream_columns(sheaf_context *ctx, const reduce_task &task, const work &members,
                                       int side);
    /* The blocks that would share each member in reduce_spread, or 0 if it cannot take them. */
    static int reducing_team(const gpu &device, const view &f);
    static sheaf_status reduce_spread(sheaf_context *ctx, const reduce_task &task);
};

/* Divide and conquer, for all types. */
side_range divided_sides(const sheaf_context *ctx, sheaf_type type);
int64_t tree_bytes(int64_t side);
sheaf_status divide_members(sheaf_context *ctx, const divide_task *task);
