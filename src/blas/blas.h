/* Algorithms for any size, on views in device memory. What a kernel can take goes straight to it. The rest is
 * halved until it can, so that nearly all the work lands in gemm.
 *
 * A ragged batch with both kinds goes in two passes: its small members to the kernel, which also checks all
 * shapes and starts the report, then its large ones through the recursion. */
#ifndef SHEAF_BLAS_BLAS_H
#define SHEAF_BLAS_BLAS_H

#include "backend/blas.h"
#include "runtime/context.h"
#include <math.h>
#include <sheaf/dense.h>

sheaf_status blocked_trsm(sheaf_context *ctx, trsm_task task);
sheaf_status blocked_trmm(sheaf_context *ctx, trsm_task task);
/* gemv, which becomes one product where a long batch shares its A. */
sheaf_status multiply_vectors(sheaf_context *ctx, const gemv_task *task);
sheaf_status blocked_norm(sheaf_context *ctx, norm_task task);

static const sheaf_scalar ZERO = {0, 0}, ONE = {1, 0}, MINUS_ONE = {-1, 0};

/* The type in double precision, if this build has it, and else the type itself. */
static inline sheaf_type widest_type(sheaf_type type)
{
    const bool has_doubles[] = {SHEAF_WITH_D, SHEAF_WITH_Z};
    return !has_doubles[is_complex(type)] ? type : is_complex(type) ? SHEAF_C128 : SHEAF_F64;
}

static inline view view_op(view v, sheaf_transpose trans)
{
    if (trans == SHEAF_NO_TRANS)
        return v;
    return trans == SHEAF_TRANS ? view_transposed(v) : view_adjoint(v);
}

/* Whether all members are at work, and lie at even steps. */
static inline bool is_strided(const view *v)
{
    return !v->pointers && !v->offsets && !view_is_ragged(v) && !v->selective;
}

/* The functions from here to side_by_side are for such views. */

/* `count` blocks like `first`, each `stride` elements after the one before. */
static inline view repeated(view first, int64_t count, int64_t stride)
{
    first.count = count;
    first.stride = stride;
    return first;
}

/* The first member's first element. */
static inline char *view_first(view v)
{
    const member m = view_host_shape(&v, 0);
    return v.values + ((int64_t)v.row * m.row_step + (int64_t)v.col * m.col_step) * v.element_size;
}

/* The first member's blocks of `height` rows, from row `top` on, as a batch. */
static inline view row_blocks(view a, int32_t top, int32_t height, int64_t count)
{
    return repeated(view_block(a, top, 0, height, REST), count,
                    (int64_t)height * view_host_shape(&a, 0).row_step);
}

/* Column-major members without padding, as one matrix. */
static inline view side_by_side(view v)
{
    return view_packed(v.type, view_first(v), v.rows, (int32_t)(v.cols * v.count), 1);
}

/* Where to cut n, which is over `leaf`: near the middle, on the edge of a tile. */
static inline int32_t halfway(int32_t n, int32_t leaf)
{
    const int32_t unit = min32(leaf, n > 256 ? 128 : 32);
    return (int32_t)divide_up(n / 2, unit) * unit;
}

/* C = A·B */
static inline sheaf_status multiply_views(sheaf_context *ctx, view a, view b, view c)
{
    return ctx->backend->blas->gemm(ctx, &(gemm_task){.a = a, .b = b, .c = c, .alpha = ONE});
}

static inline sheaf_status copy_whole(sheaf_context *ctx, view from, view to)
{
    return ctx->backend->blas->assign(
        ctx, &(assign_task){.a = from, .b = to, .below = COPIED, .diagonal = COPIED, .above = COPIED});
}

/* The other triangle becomes zero. */
static inline sheaf_status copy_triangle(sheaf_context *ctx, sheaf_triangle triangle, view from, view to)
{
    const bool lower = triangle == SHEAF_LOWER;
    return ctx->backend->blas->assign(ctx, &(assign_task){.a = from,
                                                          .b = to,
                                                          .below = lower ? COPIED : CONSTANT,
                                                          .diagonal = COPIED,
                                                          .above = lower ? CONSTANT : COPIED});
}

/* A = diagonal·I, for the members that `selection` does not skip. */
static inline sheaf_status set_whole(sheaf_context *ctx, view selection, view a, sheaf_scalar diagonal)
{
    return ctx->backend->blas->assign(ctx, &(assign_task){.a = selection,
                                                          .b = a,
                                                          .below = CONSTANT,
                                                          .diagonal = CONSTANT,
                                                          .above = CONSTANT,
                                                          .on_diagonal = diagonal});
}

/* Fills the members whose `info` is not 0 with NaN. */
static inline sheaf_status mark_failed(sheaf_context *ctx, view a, const int32_t *info)
{
    const sheaf_scalar nan = {NAN, is_complex(a.type) ? NAN : 0};
    return ctx->backend->blas->assign(ctx, &(assign_task){.a = a,
                                                          .b = a,
                                                          .below = CONSTANT,
                                                          .diagonal = CONSTANT,
                                                          .above = CONSTANT,
                                                          .off_diagonal = nan,
                                                          .on_diagonal = nan,
                                                          .only = info});
}

static inline sheaf_status zero_counts(sheaf_context *ctx, int32_t *counts, int64_t count)
{
    return counts ? ctx->backend->zero_bytes(ctx, counts, (size_t)count * sizeof *counts) : SHEAF_OK;
}

#endif
