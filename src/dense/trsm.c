/* Triangular solves. */
#include "dense/blocked.h"
#include "dense/call.h"

/* Solves for the half that depends on nothing, takes it out of the other half, and solves for that. */
static sheaf_status by_halves(sheaf_context *ctx, trsm_task task, int32_t leaf)
{
    if (task.a.rows <= leaf)
        return ctx->backend->trsm(ctx, &task);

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
                              .alpha = MINUS_ONE,
                              .beta = task.alpha,
                              .partial = true};
    second->alpha = ONE;
    TRY(by_halves(ctx, *first, leaf));
    TRY(ctx->backend->gemm(ctx, &update));
    return by_halves(ctx, *second, leaf);
}

sheaf_status blocked_trsm(sheaf_context *ctx, trsm_task task)
{
    if (task.alpha.re == 0 && task.alpha.im == 0)
        return ctx->backend->gemm(ctx, &(gemm_task){.a = task.a, .b = task.b, .c = task.b});

    const int32_t leaf = ctx->backend->limits(ctx, task.a.type).triangular;
    const bool ragged = view_is_ragged(&task.a) || view_is_ragged(&task.b);
    if (ragged && !task.a.selective && view_bound(&task.a) > leaf) {
        trsm_task small = task;
        small.a = view_select(task.a, -1, leaf);
        TRY(ctx->backend->trsm(ctx, &small));
        task.a = view_select(task.a, leaf, REST);
    }
    return by_halves(ctx, task, leaf);
}

enum { A, B };

typedef struct trsm_options {
    sheaf_side side;
    sheaf_triangle triangle;
    sheaf_transpose trans;
    sheaf_diagonal diagonal;
    sheaf_scalar alpha;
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
    return blocked_trsm(ctx, task);
}

sheaf_status sheaf_trsm(sheaf_context *ctx, sheaf_side side, sheaf_triangle triangle, sheaf_transpose trans,
                        sheaf_diagonal diagonal, sheaf_scalar alpha, const sheaf_batch *a,
                        const sheaf_batch *b)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, READ));
    TRY(call_add(&c, "b", b, UPDATED));
    TRY(check_flag(&c, "side", side, SHEAF_LEFT, SHEAF_RIGHT));
    TRY(check_flag(&c, "triangle", triangle, SHEAF_UPPER, SHEAF_LOWER));
    TRY(check_flag(&c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_flag(&c, "diagonal", diagonal, SHEAF_NON_UNIT, SHEAF_UNIT));
    TRY(check_scalar(&c, "alpha", alpha));
    TRY(check_square(&c));
    TRY(check_equal(&c, B, side == SHEAF_LEFT ? ROWS : COLS, A, ROWS));
    return call_run(&c, run_trsm, &(trsm_options){side, triangle, trans, diagonal, alpha});
}
