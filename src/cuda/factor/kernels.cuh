/* The GPU's kernels for backend/factor.h. */
#pragma once

#include "backend/factor.h"
#include "cuda/kernels.cuh"

template <typename T>
struct factor_kernels {
    FACTOR_KERNELS(DECLARE_KERNEL)
    static sheaf_status substitute(sheaf_context *ctx, const substitute_task &task);
    static sheaf_status potrf_spread(sheaf_context *ctx, const potrf_task &task);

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
    /* The hasty pass for members of one size, with up to POSITIVE_COLUMNS. */
    static sheaf_status solve_positive(sheaf_context *ctx, const solve_task &task, const work &members);
    /* Whether matrices of class `side` fit into shared memory. */
    static bool is_resident(const gpu &device, int side);
};
