/* Cholesky factorization. */
#include "blas/blas.h"
#include "call/call.h"
#include "factor/factor.h"

/* The kernel for the blocks of up to `side` rows. */
typedef struct leaves {
    int32_t side;
    sheaf_status (*factor)(sheaf_context *ctx, const potrf_task *task);
} leaves;

int32_t spread_cholesky_side(const sheaf_context *ctx, const view *a)
{
    const factor_table *table = ctx->backend->factor;
    const bool suits = table->potrf_spread && !view_is_ragged(a) && !a->selective && a->rows > SAME_BITS_SIDE;
    return suits ? table->spread_cholesky_side(ctx, a) : 0;
}

static sheaf_status by_halves(sheaf_context *ctx, potrf_task task, leaves leaf)
{
    if (view_bound(&task.a) <= leaf.side)
        return leaf.factor(ctx, &task);

    const int32_t cut = halfway(view_bound(&task.a), leaf.side);
    potrf_task top = task, bottom = task;
    top.a = view_block(task.a, 0, 0, cut, cut);
    bottom.a = view_block(task.a, cut, cut, REST, REST);
    bottom.report.base += cut;
    const view below = view_block(task.a, cut, 0, REST, cut);

    /* L21 = A21·L11⁻ᴴ, transposed: conj(L11)·L21ᵀ = A21ᵀ */
    const trsm_task solve = {.a = view_transposed(view_adjoint(top.a)),
                             .b = view_transposed(below),
                             .alpha = ONE,
                             .lower = true,
                             .partial = true};
    /* A22 -= L21·L21ᴴ */
    const gemm_task update = {.a = below,
                              .b = view_adjoint(below),
                              .c = bottom.a,
                              .alpha = MINUS_ONE,
                              .beta = ONE,
                              .written = PART_LOWER,
                              .partial = true};
    TRY(by_halves(ctx, top, leaf));
    TRY(blocked_trsm(ctx, solve));
    TRY(ctx->backend->blas->gemm(ctx, &update));
    return by_halves(ctx, bottom, leaf);
}

sheaf_status blocked_potrf(sheaf_context *ctx, potrf_task task)
{
    const factor_table *table = ctx->backend->factor;
    const int32_t spread = spread_cholesky_side(ctx, &task.a);
    const leaves leaf = spread ? (leaves){spread, table->potrf_spread}
                               : (leaves){table->limits(ctx, task.a.type).cholesky, table->potrf};
    if ((spread || view_bound(&task.a) > leaf.side) && !task.report.continued) {
        if (view_is_ragged(&task.a)) {
            TRY(table->potrf(ctx,
                             &(potrf_task){.a = view_select(task.a, -1, leaf.side), .report = task.report}));
            task.a = view_select(task.a, leaf.side, REST);
        } else
            TRY(zero_counts(ctx, task.report.info, task.a.count));
        task.report.continued = true;
    }
    return by_halves(ctx, task, leaf);
}

enum { A, INFO, FACTOR };

typedef struct potrf_options {
    sheaf_triangle triangle;
    int32_t base;
} potrf_options;

/* A = Uᴴ·U is Aᵀ = Uᵀ·(Uᵀ)ᴴ. */
static view as_lower(view a, const potrf_options *o)
{
    return o->triangle == SHEAF_LOWER ? a : view_transposed(a);
}

static potrf_task task_for(const view *operands, int factor, const potrf_options *o)
{
    return (potrf_task){.a = as_lower(operands[factor], o),
                        .report = {.info = (int32_t *)operands[INFO].values, .base = o->base}};
}

static sheaf_status run_potrf(sheaf_context *ctx, const view *operands, const void *options)
{
    return blocked_potrf(ctx, task_for(operands, A, options));
}

static sheaf_status run_cholesky(sheaf_context *ctx, const view *operands, const void *options)
{
    const potrf_task task = task_for(operands, FACTOR, options);
    const view source = as_lower(operands[A], options);
    if (view_bound(&task.a) <= ctx->backend->factor->limits(ctx, source.type).cholesky &&
        !spread_cholesky_side(ctx, &task.a))
        return ctx->backend->factor->cholesky(ctx, &(cholesky_task){.task = task, .source = source});

    TRY(copy_triangle(ctx, SHEAF_LOWER, source, task.a));
    TRY(blocked_potrf(ctx, task));
    return mark_failed(ctx, task.a, task.report.info);
}

static sheaf_status begin(call *c, sheaf_context *ctx, const char *function, sheaf_triangle triangle,
                          const sheaf_batch *a, usage use, int32_t *info)
{
    TRY(call_begin(c, ctx, function, "a", a, use));
    TRY(call_add_array(c, "info", info, SHEAF_I32));
    TRY(check_flag(c, "triangle", triangle, SHEAF_UPPER, SHEAF_LOWER));
    return check_square(c);
}

sheaf_status sheaf_potrf(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a, int32_t *info)
{
    call c;
    TRY(begin(&c, ctx, __func__, triangle, a, UPDATED, info));
    return call_run(&c, run_potrf, &(potrf_options){triangle, c.operands[A].col});
}

sheaf_status sheaf_cholesky(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                            const sheaf_batch *factor, int32_t *info)
{
    call c;
    TRY(begin(&c, ctx, __func__, triangle, a, READ, info));
    TRY(call_add_placed(&c, "factor", factor, WRITTEN, IN_PLACE));
    TRY(require_equal(&c, FACTOR, ROWS, A, ROWS));
    TRY(require_equal(&c, FACTOR, COLS, A, COLS));
    return call_run_clipped(&c, run_cholesky, &(potrf_options){triangle, c.operands[A].col}, info);
}
