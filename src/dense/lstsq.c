/* Least squares. Pivoted QR cannot be blocked well, so a large, tall A is first reduced to its plain R, which
 * has the same column norms, rank and solutions. */
#include "dense/blocked.h"
#include "dense/call.h"
#include "dense/runs.h"

#include <math.h>

/* Copies of A and B, their sizes, and tau. */
static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    return rows * (cols + ((const lstsq_task *)job)->b.cols) + cols + 2;
}

/* Copies `from` near 1, and says by what size. */
static sheaf_status copy_balanced(sheaf_context *ctx, run *r, view from, view to, const void **sizes)
{
    void *norms = take_slots(r, view_packed(from.type, NULL, 1, 1, r->count)).values;
    *sizes = norms;
    TRY(ctx->backend->norm(ctx, &(norm_task){from, SHEAF_NORM_MAX, norms}));
    return ctx->backend->assign(ctx, &(assign_task){from, to, COPIED, COPIED, COPIED, .sizes = norms});
}

static sheaf_status reduce_and_solve(sheaf_context *ctx, const void *job, run r)
{
    lstsq_task task = *(const lstsq_task *)job;
    const view b = view_block(run_slice(&r, task.b), 0, 0, r.a.rows, REST);
    const view factors = take_slots(&r, r.a);
    const view tau = take_slots(&r, view_packed(r.a.type, NULL, r.a.cols, 1, r.count));
    task.a = view_block(factors, 0, 0, r.a.cols, REST);
    task.b = take_slots(&r, view_shaped(r.a, b));
    task.x = run_slice(&r, task.x);
    task.residuals = run_slice(&r, task.residuals);
    task.ranks += r.first;
    task.info += r.first;

    TRY(copy_balanced(ctx, &r, r.a, factors, &task.a_sizes));
    TRY(copy_balanced(ctx, &r, b, task.b, &task.b_sizes));
    TRY(blocked_geqrf(ctx, factors, tau, NULL));
    TRY(blocked_reflect(ctx, (reflect_task){factors, tau, task.b, APPLY_Q_ADJOINT}, NULL));
    TRY(ctx->backend->assign(ctx, &(assign_task){.a = task.a, .b = task.a, .below = CONSTANT}));
    return ctx->backend->lstsq(ctx, &task);
}

enum { A, B, X, RANKS, INFO, RESIDUALS };

typedef struct lstsq_options {
    double rcond;
    bool has_residuals;
} lstsq_options;

static sheaf_status run_lstsq(sheaf_context *ctx, const view *operands, const void *options)
{
    const lstsq_options *o = options;
    const view a = operands[A];
    lstsq_task task = {.a = a,
                       .b = operands[B],
                       .x = operands[X],
                       .residuals = o->has_residuals ? operands[RESIDUALS]
                                                     : view_packed(real_type(a.type), NULL, 0, 0, a.count),
                       .rcond = o->rcond,
                       .ranks = (int32_t *)operands[RANKS].values,
                       .info = (int32_t *)operands[INFO].values};
    if (a.rows <= SAME_BITS_SIDE || a.rows - a.cols < a.cols / 4)
        return ctx->backend->lstsq(ctx, &task);

    if (view_is_ragged(&a)) {
        task.a = view_block(view_select(a, -1, SAME_BITS_SIDE), 0, 0, SAME_BITS_SIDE, SAME_BITS_SIDE);
        task.b = view_block(operands[B], 0, 0, SAME_BITS_SIDE, REST);
        TRY(ctx->backend->lstsq(ctx, &task));
        task.a = view_select(a, SAME_BITS_SIDE, REST);
        task.b = operands[B];
    }
    return in_runs(ctx, task.a, (run_steps){slot_elements, reduce_and_solve}, &task);
}

sheaf_status sheaf_lstsq(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *b, const sheaf_batch *x,
                         double rcond, const sheaf_batch *residuals, int32_t *ranks, int32_t *info)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, READ));
    TRY(call_add(&c, "b", b, READ));
    TRY(call_add(&c, "x", x, WRITTEN));
    TRY(call_add_array(&c, "ranks", ranks, SHEAF_I32));
    TRY(call_add_array(&c, "info", info, SHEAF_I32));
    TRY(require_equal(&c, B, ROWS, A, ROWS));
    TRY(require_equal(&c, X, ROWS, A, COLS));
    TRY(require_equal(&c, X, COLS, B, COLS));
    if (residuals) {
        TRY(call_add_typed(&c, "residuals", residuals, WRITTEN, real_type(a->type)));
        TRY(require_column(&c, RESIDUALS, B, COLS, EXACTLY));
    }
    if (!isfinite(rcond))
        return refuse(&c, "rcond is %g, but must be finite", rcond);
    return call_run_screened(&c, run_lstsq, &(lstsq_options){rcond, residuals != NULL}, info);
}
