/* Triangular solves and products. */
#include "blas/blas.h"
#include "call/call.h"

static sheaf_status run_kernel(sheaf_context *ctx, const trsm_task *task, bool solving)
{
    return (solving ? ctx->backend->blas->trsm : ctx->backend->blas->trmm)(ctx, task);
}

/* One half of B depends on nothing, and the second on that first one. A solve needs the first half's result,
 * and a product its input, so they go in opposite orders. */
static sheaf_status by_halves(sheaf_context *ctx, trsm_task task, int32_t leaf, bool solving)
{
    if (task.a.rows <= leaf)
        return run_kernel(ctx, &task, solving);

    const int32_t cut = halfway(task.a.rows, leaf);
    trsm_task top = task, bottom = task;
    top.partial = bottom.partial = true;
    top.a = view_block(task.a, 0, 0, cut, cut);
    top.b = view_block(task.b, 0, 0, cut, REST);
    bottom.a = view_block(task.a, cut, cut, REST, REST);
    bottom.b = view_block(task.b, cut, 0, REST, REST);
    trsm_task *first = task.lower ? &top : &bottom, *second = task.lower ? &bottom : &top;

    const gemm_task update = {.a = task.lower ? view_block(task.a, cut, 0, REST, cut)
                                              : view_block(task.a, 0, cut, cut, REST),
                              .b = first->b,
                              .c = second->b,
                              .alpha = solving ? MINUS_ONE : task.alpha,
                              .beta = solving ? task.alpha : ONE,
                              .partial = true};
    if (solving)
        second->alpha = ONE;
    TRY(by_halves(ctx, solving ? *first : *second, leaf, solving));
    TRY(ctx->backend->blas->gemm(ctx, &update));
    return by_halves(ctx, solving ? *second : *first, leaf, solving);
}

static sheaf_status blocked(sheaf_context *ctx, trsm_task task, bool solving)
{
    if (task.alpha.re == 0 && task.alpha.im == 0)
        return ctx->backend->blas->gemm(ctx, &(gemm_task){.a = task.a, .b = task.b, .c = task.b});

    const int32_t leaf = ctx->backend->blas->triangular_side;
    const bool ragged = view_is_ragged(&task.a) || view_is_ragged(&task.b);
    if (ragged && !task.a.selective && view_bound(&task.a) > leaf) {
        trsm_task small = task;
        small.a = view_select(task.a, -1, leaf);
        TRY(run_kernel(ctx, &small, solving));
        task.a = view_select(task.a, leaf, REST);
    }
    return by_halves(ctx, task, leaf, solving);
}

sheaf_status blocked_trsm(sheaf_context *ctx, trsm_task task)
{
    return blocked(ctx, task, true);
}

sheaf_status blocked_trmm(sheaf_context *ctx, trsm_task task)
{
    return blocked(ctx, task, false);
}

enum { A, B };

typedef struct trsm_options {
    sheaf_side side;
    sheaf_triangle triangle;
    sheaf_transpose trans;
    sheaf_diagonal diagonal;
    sheaf_scalar alpha;
    bool solving;
} trsm_options;

static sheaf_status run_trsm(sheaf_context *ctx, const view *operands, const void *options)
{
    const trsm_options *o = options;
    trsm_task task = {.a = view_op(operands[A], o->trans),
                      .b = operands[B],
                      .alpha = o->alpha,
                      .lower = (o->triangle == SHEAF_LOWER) == (o->trans == SHEAF_NO_TRANS),
                      .unit = o->diagonal == SHEAF_UNIT};
    if (o->side == SHEAF_RIGHT) { /* X·A = B is Aᵀ·Xᵀ = Bᵀ */
        task.a = view_transposed(task.a);
        task.b = view_transposed(task.b);
        task.lower = !task.lower;
    }
    return blocked(ctx, task, o->solving);
}

static sheaf_status check_and_run(sheaf_context *ctx, const char *function, const sheaf_batch *a,
                                  const sheaf_batch *b, trsm_options o)
{
    call c;
    TRY(call_begin(&c, ctx, function, "a", a, READ));
    TRY(call_add(&c, "b", b, UPDATED));
    TRY(check_flag(&c, "side", o.side, SHEAF_LEFT, SHEAF_RIGHT));
    TRY(check_flag(&c, "triangle", o.triangle, SHEAF_UPPER, SHEAF_LOWER));
    TRY(check_flag(&c, "trans", o.trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_flag(&c, "diagonal", o.diagonal, SHEAF_NON_UNIT, SHEAF_UNIT));
    TRY(check_scalar(&c, "alpha", o.alpha));
    TRY(require_square(&c));

    TRY(require_equal(&c, B, o.side == SHEAF_LEFT ? ROWS : COLS, A, ROWS));
    return o.solving ? call_run(&c, run_trsm, &o) : call_run_clipped(&c, run_trsm, &o, NULL);
}

sheaf_status sheaf_trsm(sheaf_context *ctx, sheaf_side side, sheaf_triangle triangle, sheaf_transpose trans,
                        sheaf_diagonal diagonal, sheaf_scalar alpha, const sheaf_batch *a,
                        const sheaf_batch *b)
{
    return check_and_run(ctx, __func__, a, b, (trsm_options){side, triangle, trans, diagonal, alpha, true});
}

sheaf_status sheaf_trmm(sheaf_context *ctx, sheaf_side side, sheaf_triangle triangle, sheaf_transpose trans,
                        sheaf_diagonal diagonal, sheaf_scalar alpha, const sheaf_batch *a,
                        const sheaf_batch *b)
{
    return check_and_run(ctx, __func__, a, b, (trsm_options){side, triangle, trans, diagonal, alpha, false});
}
