/* Least squares. Pivoted QR cannot be blocked well, so a large, tall A is first reduced to its plain R, which
 * has the same column norms, rank and solutions. The rounding errors of those blocks would blur the default
 * rank of floats, so that is found in double precision. Doubtful floats go on to lstsq_redo.c. */
#include "qr/lstsq.h"
#include "backend/transfer.h"
#include "call/call.h"
#include "qr/qr.h"
#include "steps/condition.h"

#include <math.h>

/* The largest A that a kernel solves again. */
enum { REDONE_ELEMENTS = 1 << 16 };

lstsq_task lstsq_of_run(lstsq_task task, const run *r)
{
    task.a = r->a;
    task.b = view_block(run_slice(r, task.b), 0, 0, r->a.rows, REST);
    task.x = view_block(run_slice(r, task.x), 0, 0, r->a.cols, task.b.cols);
    task.residuals = view_block(run_slice(r, task.residuals), 0, 0, task.b.cols, 1);
    task.ranks += r->first;
    task.info += r->first;
    return task;
}

sheaf_status reduce_and_solve(sheaf_context *ctx, lstsq_task task, view factors, view tau)
{
    TRY(blocked_geqrf(ctx, factors, tau, NULL));
    TRY(blocked_reflect(ctx, (reflect_task){.v = factors, .tau = tau, .c = task.b, .goal = APPLY_Q_ADJOINT},
                        NULL));
    TRY(ctx->backend->blas->assign(ctx, &(assign_task){.a = task.a, .b = task.a, .below = CONSTANT}));
    return ctx->backend->qr->lstsq(ctx, &task);
}

static sheaf_status solve_copies(sheaf_context *ctx, lstsq_task task, view tau)
{
    const view factors = task.a;
    task.a = view_block(factors, 0, 0, factors.cols, REST);
    return reduce_and_solve(ctx, task, factors, tau);
}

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
    TRY(ctx->backend->blas->norm(ctx, &(norm_task){.a = from, .kind = SHEAF_NORM_MAX, .norms = norms}));
    return ctx->backend->blas->assign(
        ctx, &(assign_task){
                 .a = from, .b = to, .below = COPIED, .diagonal = COPIED, .above = COPIED, .sizes = norms});
}

static sheaf_status solve_balanced(sheaf_context *ctx, const void *job, run r)
{
    const lstsq_task given = lstsq_of_run(*(const lstsq_task *)job, &r);
    lstsq_task task = given;
    task.a = take_slots(&r, given.a);
    task.b = take_slots(&r, view_shaped(given.a, given.b));
    TRY(copy_balanced(ctx, &r, given.a, task.a, &task.a_sizes));
    TRY(copy_balanced(ctx, &r, given.b, task.b, &task.b_sizes));
    return solve_copies(ctx, task, take_slots(&r, view_packed(r.a.type, NULL, r.a.cols, 1, r.count)));
}

/* The same as doubles, with X and the residuals. */
static int64_t double_slot_elements(const void *job, int64_t rows, int64_t cols)
{
    return 2 * (slot_elements(job, rows, cols) + (cols + 1) * ((const lstsq_task *)job)->b.cols);
}

view take_doubles(run *r, view model)
{
    model.type = widest_type(model.type);
    model.element_size = element_size(model.type);
    return take_slots(r, model);
}

/* The first rounding finds the solutions that overflow, and the second makes NaN of them. */
sheaf_status round_solutions(sheaf_context *ctx, view selection, const lstsq_task *from, const lstsq_task *to)
{
    const transfer_table *table = ctx->backend->transfer;
    TRY(table->convert(
        ctx,
        &(convert_task){
            .selection = selection, .from = from->x, .to = to->x, .info = to->info, .ranks = to->ranks}));
    TRY(table->convert(
        ctx, &(convert_task){.selection = selection, .from = from->x, .to = to->x, .info = to->info}));
    return table->convert(
        ctx, &(convert_task){
                 .selection = selection, .from = from->residuals, .to = to->residuals, .info = to->info});
}

static sheaf_status solve_in_double(sheaf_context *ctx, const void *job, run r)
{
    const transfer_table *table = ctx->backend->transfer;
    const lstsq_task given = lstsq_of_run(*(const lstsq_task *)job, &r);
    lstsq_task task = given;
    task.rcond = DEFAULT_RCOND_OF_FLOATS;
    task.a = take_doubles(&r, given.a);
    task.b = take_doubles(&r, view_shaped(given.a, given.b));
    task.x = take_doubles(&r, given.x);
    const view tau = take_doubles(&r, view_packed(r.a.type, NULL, r.a.cols, 1, r.count));
    const view sizes = take_doubles(&r, view_packed(r.a.type, NULL, 1, 1, r.count));
    task.residuals = take_doubles(&r, given.residuals); /* last, for the others' alignment */
    task.a_sizes = task.b_sizes = sizes.values;         /* zeros: as doubles, floats need no balancing */

    TRY(ctx->backend->zero_bytes(ctx, sizes.values, (size_t)view_bytes(&sizes)));
    TRY(table->convert(ctx, &(convert_task){.selection = r.a, .from = given.a, .to = task.a}));
    TRY(table->convert(ctx, &(convert_task){.selection = r.a, .from = given.b, .to = task.b}));
    TRY(solve_copies(ctx, task, tau));
    return round_solutions(ctx, r.a, &task, &given);
}

static bool needs_doubles(const lstsq_task *task)
{
    return task->rcond < 0 && widest_type(task->a.type) != task->a.type;
}

/* `rcond` is for the members that are solved in their own precision. */
static sheaf_status solve_once(sheaf_context *ctx, lstsq_task task, double rcond)
{
    const view a = task.a;
    lstsq_task direct = task;
    direct.rcond = rcond;
    if (a.rows <= SAME_BITS_SIDE || a.rows - a.cols < a.cols / 4)
        return ctx->backend->qr->lstsq(ctx, &direct);

    if (view_is_ragged(&a)) {
        direct.a = view_block(view_select(a, -1, SAME_BITS_SIDE), 0, 0, SAME_BITS_SIDE, SAME_BITS_SIDE);
        direct.b = view_block(task.b, 0, 0, SAME_BITS_SIDE, REST);
        TRY(ctx->backend->qr->lstsq(ctx, &direct));
        task.a = view_select(a, SAME_BITS_SIDE, REST);
    }
    if (needs_doubles(&task))
        return in_runs(ctx, task.a, (run_steps){double_slot_elements, solve_in_double}, &task);
    return in_runs(ctx, task.a, (run_steps){slot_elements, solve_balanced}, &task);
}

static sheaf_status redo_stretch(sheaf_context *ctx, const void *job, run r)
{
    const lstsq_task task = lstsq_of_run(*(const lstsq_task *)job, &r);
    const bool ragged = view_is_ragged(&r.a), wide = r.a.rows < r.a.cols;
    if (ragged || wide)
        TRY(redo_lstsq(ctx, task, DEFICIENT_WIDE));
    return ragged || !wide ? redo_lstsq(ctx, task, DEFICIENT_OTHERS) : SHEAF_OK;
}

/* Solves the floats again that lack full rank, on a device that must not be waited for. The driver's launches
 * cost a multiple of a small member's first pass, even if they find nothing to do. So a kernel takes all that
 * one block can do as fast. */
static sheaf_status redo_unseen(sheaf_context *ctx, lstsq_task task)
{
    const qr_table *table = ctx->backend->qr;
    const view a = task.a;
    if (table->redo_lstsq && (int64_t)a.rows * a.cols <= REDONE_ELEMENTS)
        return table->redo_lstsq(ctx, &task);
    if (table->redo_lstsq && view_is_ragged(&a)) {
        task.a = view_block(view_select(a, -1, SAME_BITS_SIDE), 0, 0, SAME_BITS_SIDE, SAME_BITS_SIDE);
        TRY(table->redo_lstsq(ctx, &task));
        task.a = view_select(a, SAME_BITS_SIDE, REST);
    }
    return redo_stretch(ctx, &task, (run){.count = a.count, .a = task.a});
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
                       .rcond = o->rcond < 0 ? DEFAULT_RCOND : o->rcond,
                       .ranks = (int32_t *)operands[RANKS].values,
                       .info = (int32_t *)operands[INFO].values};
    if (!needs_doubles(&task))
        return solve_once(ctx, task, task.rcond);
    TRY(solve_once(ctx, task, TRUSTED_RCOND));
    if (host_sees_ranks(ctx, &a))
        return in_deficient_stretches(ctx, a, task.ranks, redo_stretch, &task);
    return redo_unseen(ctx, task);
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
    return call_run_clipped(&c, run_lstsq, &(lstsq_options){rcond, residuals != NULL}, info);
}
