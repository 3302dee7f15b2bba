/* The CPU's table for products, triangles, copies and norms. Each entry picks its kernel and estimates the
 * work. */
#include "cpu/blas/kernels.h"
#include "cpu/instruction_sets.h"
#include "cpu/spread.h"
#include "cpu/vendor/blas.h"

static const blas_kernels *kernels(const sheaf_context *ctx, sheaf_type type)
{
    return instructions_of(ctx)->blas[type];
}

static sheaf_status gemm(sheaf_context *ctx, const gemm_task *t)
{
    const bool any_large = is_for_blas(t, t->c.rows, t->c.cols, t->a.cols);
    const bool all_large = any_large && !view_is_ragged(&t->a) && !view_is_ragged(&t->b) &&
                           !view_is_ragged(&t->c) && t->a.rows == t->c.rows && t->b.cols == t->c.cols &&
                           t->a.cols == t->b.rows;
    if (!all_large)
        TRY(spread(ctx, &kernels(ctx, t->c.type)->gemm, t, &t->a, area(&t->c), t->a.cols));
    return any_large ? multiply_large(ctx, t) : SHEAF_OK;
}

static sheaf_status gemv(sheaf_context *ctx, const gemv_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->gemv, t, &t->a, area(&t->a) / 2, 1);
}

static sheaf_status trsm(sheaf_context *ctx, const trsm_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->trsm, t, &t->a, area(&t->b) + area(&t->a) / 8,
                  t->a.rows / 2.0);
}

static sheaf_status trmm(sheaf_context *ctx, const trsm_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->trmm, t, &t->a, area(&t->b), t->a.rows / 2.0);
}

static sheaf_status assign(sheaf_context *ctx, const assign_task *t)
{
    return spread(ctx, &kernels(ctx, t->b.type)->assign, t, &t->a, area(&t->b), 0);
}

static sheaf_status norm(sheaf_context *ctx, const norm_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->norm, t, &t->a, area(&t->a), 0);
}

const blas_table cpu_blas = {.triangular_side = WHOLE_ORDER, BLAS_KERNELS(KERNEL_BY_NAME)};
