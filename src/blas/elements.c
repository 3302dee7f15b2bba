/* The calls that only move or set elements. */
#include "backend/factor.h"
#include "blas/blas.h"
#include "call/call.h"

#include <inttypes.h>

enum { A, B };

/* A task that fills the named triangle, or the whole, in one way. */
static assign_task filling_of(sheaf_triangle triangle, filling way)
{
    return (assign_task){.below = triangle == SHEAF_UPPER ? KEPT : way,
                         .diagonal = way,
                         .above = triangle == SHEAF_LOWER ? KEPT : way};
}

typedef struct assign_options {
    assign_task task;
    sheaf_transpose trans;
    int target;
} assign_options;

static sheaf_status run_assign(sheaf_context *ctx, const view *operands, const void *options)
{
    const assign_options *o = options;
    assign_task task = o->task;
    task.a = view_op(operands[0], o->trans);
    task.b = operands[o->target];
    return ctx->backend->blas->assign(ctx, &task);
}

sheaf_status sheaf_copy(sheaf_context *ctx, sheaf_triangle triangle, sheaf_transpose trans,
                        const sheaf_batch *a, const sheaf_batch *b)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, READ));
    TRY(call_add_placed(&c, "b", b, triangle == SHEAF_WHOLE ? WRITTEN : UPDATED,
                        trans == SHEAF_NO_TRANS ? IN_PLACE : APART));
    TRY(check_flag(&c, "triangle", triangle, SHEAF_UPPER, SHEAF_WHOLE));
    TRY(check_flag(&c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(require_equal(&c, B, ROWS, A, trans == SHEAF_NO_TRANS ? ROWS : COLS));
    TRY(require_equal(&c, B, COLS, A, trans == SHEAF_NO_TRANS ? COLS : ROWS));
    return call_run_clipped(&c, run_assign, &(assign_options){filling_of(triangle, COPIED), trans, B}, NULL);
}

/* With L for the lower triangle, of A or else of Aᴴ: B = L, and then Lᴴ above a diagonal that is made real.
 */
static sheaf_status run_copy_hermitian(sheaf_context *ctx, const view *operands, const void *options)
{
    const view b = operands[B];
    const view lower =
        *(const sheaf_triangle *)options == SHEAF_LOWER ? operands[A] : view_adjoint(operands[A]);
    const blas_table *table = ctx->backend->blas;
    TRY(table->assign(ctx, &(assign_task){.a = lower, .b = b, .below = COPIED, .diagonal = COPIED}));
    return table->assign(
        ctx, &(assign_task){.a = view_adjoint(lower), .b = b, .diagonal = MADE_REAL, .above = COPIED});
}

sheaf_status sheaf_copy_hermitian(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                  const sheaf_batch *b)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, READ));
    TRY(call_add(&c, "b", b, WRITTEN));
    TRY(check_flag(&c, "triangle", triangle, SHEAF_UPPER, SHEAF_LOWER));
    TRY(require_square(&c));
    TRY(require_equal(&c, B, ROWS, A, ROWS));
    TRY(require_equal(&c, B, COLS, A, COLS));
    return call_run_clipped(&c, run_copy_hermitian, &triangle, NULL);
}

sheaf_status sheaf_set(sheaf_context *ctx, sheaf_triangle triangle, sheaf_scalar rest, sheaf_scalar diagonal,
                       const sheaf_batch *a)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, triangle == SHEAF_WHOLE ? WRITTEN : UPDATED));
    TRY(check_flag(&c, "triangle", triangle, SHEAF_UPPER, SHEAF_WHOLE));
    TRY(check_scalar(&c, "rest", rest));
    TRY(check_scalar(&c, "diagonal", diagonal));
    assign_options options = {filling_of(triangle, CONSTANT), SHEAF_NO_TRANS, 0};
    options.task.off_diagonal = rest;
    options.task.on_diagonal = diagonal;
    return call_run(&c, run_assign, &options);
}

static sheaf_status run_laswp(sheaf_context *ctx, const view *operands, const void *options)
{
    swap_task task = *(const swap_task *)options;
    task.b = operands[0];
    task.pivots = operands[1];
    task.a = view_shaped(task.pivots, view_transposed(task.pivots)); /* a square with that many pivots */
    return ctx->backend->factor->swap_rows(ctx, &task);
}

sheaf_status sheaf_laswp(sheaf_context *ctx, sheaf_direction direction, const sheaf_batch *a,
                         const sheaf_batch *pivots, int64_t first, int64_t end)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, UPDATED));
    TRY(call_add_typed(&c, "pivots", pivots, READ, SHEAF_I32));
    TRY(check_flag(&c, "direction", direction, SHEAF_FORWARD, SHEAF_BACKWARD));
    TRY(require_column(&c, 1, 1, ROWS, EXACTLY));
    if (first < 0 || end < first)
        return refuse(&c, "first is %" PRId64 " and end %" PRId64 ", but 0 <= first <= end must hold", first,
                      end);
    const int32_t last = (int32_t)min64(end, c.operands[1].rows);
    const swap_task options = {
        .first = (int32_t)min64(first, last), .last = last, .reverse = direction == SHEAF_BACKWARD};
    return call_run(&c, run_laswp, &options);
}
