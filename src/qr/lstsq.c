/* Least squares. Pivoted QR cannot be blocked well, so a large, tall A is first reduced to its plain R, which
 * has the same column norms, rank and solutions, and as a rule proves that no pivoting is needed. Only a
 * weighted A is then pivoted as a whole. The rounding errors of those blocks would blur the default rank of
 * floats, so that is found in double precision. Doubtful floats go on to lstsq_redo.c. */
#include "qr/lstsq.h"
#include "backend/factor.h"
#include "backend/transfer.h"
#include "call/call.h"
#include "qr/qr.h"
#include "steps/condition.h"

#include <math.h>

/* A kernel solves an A again that has at most so many elements, or sides in at most this ratio, or so many
 * neighbours. The driver is a few times faster for the others. */
enum { REDONE_ELEMENTS = 1 << 19, REDONE_RATIO = 8, REDONE_COUNT = 16 };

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

/* B = Qᴴ·B, and `r` gets its zeros. */
static sheaf_status reduce(sheaf_context *ctx, view factors, view tau, view b, view r)
{
    TRY(blocked_geqrf(ctx, factors, tau, NULL));
    TRY(blocked_reflect(ctx, (reflect_task){.v = factors, .tau = tau, .c = b, .goal = APPLY_Q_ADJOINT},
                        NULL));
    return ctx->backend->blas->assign(ctx, &(assign_task){.a = r, .b = r, .below = CONSTANT});
}

static int32_t bits_of_weights(sheaf_type type, bool widened)
{
    return widened ? WIDENED_BITS : weighted_bits(real_type(type) == SHEAF_F32);
}

sheaf_status reduce_and_solve(sheaf_context *ctx, lstsq_task task, view factors, view tau, bool widened)
{
    const int32_t bits = bits_of_weights(factors.type, widened);
    const qr_table *table = ctx->backend->qr;
    lstsq_task whole = task;
    whole.a = factors;
    whole.choice = WEIGHTED_FITS;
    TRY(table->find_weighted(
        ctx, &(weights_task){.a = whole.a, .bits = bits, .mark = WEIGHTED, .ranks = task.ranks}));
    TRY(table->lstsq(ctx, &whole));
    TRY(reduce(ctx, factors, tau, task.b, task.a));
    task.choice = UNSOLVED_FITS;
    return table->lstsq(ctx, &task);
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

static bool needs_doubles(const lstsq_task *task)
{
    return task->rcond == DEFAULT_RCOND && widest_type(task->a.type) != task->a.type;
}

static bool is_uniform(const lstsq_task *task)
{
    return !view_is_ragged(&task->a) && !view_is_ragged(&task->b) && !view_is_ragged(&task->x);
}

typedef struct reduction {
    lstsq_task task;
    bool widens, shares_a; /* it works in double precision; one factorization serves all members */
} reduction;

/* A's copy, tau, and the room for a proof. */
static int64_t elements_for_a(const reduction *job, int64_t rows, int64_t cols)
{
    return (rows + 1) * cols + (is_uniform(&job->task) ? proving_elements(cols, BY_WHOLE) : 0);
}

/* Then B's copy, both sizes, X and the residuals. */
static int64_t slot_elements(const void *given, int64_t rows, int64_t cols)
{
    const reduction *job = given;
    const int64_t width = job->task.b.cols, results = job->widens || job->shares_a ? (cols + 1) * width : 0;
    return ((job->shares_a ? 0 : elements_for_a(job, rows, cols)) + rows * width + 2 + results)
           << job->widens;
}

/* Where a task is solved. The slots of task.a, which has one member if A is shared, go on with `tau` and
 * `proof`. */
typedef struct copies {
    lstsq_task task;
    view tau, solutions;
    run proof;
} copies;

static sheaf_status take_copies(sheaf_context *ctx, const reduction *job, run r, copies *c)
{
    view (*const take)(run *, view) = job->widens ? take_doubles : take_slots;
    const view one_each = view_packed(r.a.type, NULL, 1, 1, r.count);
    const int64_t bytes = (elements_for_a(job, r.a.rows, r.a.cols) * r.a.element_size) << job->widens;
    c->task = lstsq_of_run(job->task, &r);
    c->proof = (run){.count = job->shares_a ? 1 : r.count, .memory = r.memory};
    if (job->shares_a)
        TRY(workspace_take(ctx, (size_t)bytes, (void **)&c->proof.memory));
    else
        r.memory += r.count * bytes;
    c->task.b = take(&r, view_shaped(r.a, c->task.b));
    c->task.a = take(&c->proof, view_slice(r.a, 0, c->proof.count));
    c->tau = take(&c->proof, view_packed(r.a.type, NULL, r.a.cols, 1, c->proof.count));
    c->task.a_sizes = take(&r, one_each).values;
    c->task.b_sizes = take(&r, one_each).values;
    c->solutions = job->widens || job->shares_a ? take(&r, c->task.x) : c->task.x;
    if (job->widens) {
        c->task.x = c->solutions;
        c->task.residuals = take(&r, c->task.residuals); /* last, for the others' alignment */
        c->task.rcond = DEFAULT_RCOND_OF_FLOATS;
    }
    return SHEAF_OK;
}

/* Copies `from` near 1, and says by what size for each of `count` members. As doubles, floats need no
 * balancing. */
static sheaf_status copy_balanced(sheaf_context *ctx, view selection, view from, view to, const void *sizes)
{
    const view listed = view_packed(real_type(to.type), (void *)sizes, 1, 1, selection.count);
    from = view_slice(from, 0, to.count);
    if (from.type != to.type) {
        TRY(ctx->backend->zero_bytes(ctx, listed.values, (size_t)view_bytes(&listed)));
        return ctx->backend->transfer->convert(
            ctx, &(convert_task){.selection = view_slice(selection, 0, to.count), .from = from, .to = to});
    }
    TRY(blocked_norm(ctx, (norm_task){.a = from, .kind = SHEAF_NORM_MAX, .norms = listed.values}));
    if (to.count < listed.count)
        TRY(copy_whole(ctx, repeated(listed, listed.count - 1, 0), view_slice(listed, 1, listed.count - 1)));
    return ctx->backend->blas->assign(
        ctx, &(assign_task){
                 .a = from, .b = to, .below = COPIED, .diagonal = COPIED, .above = COPIED, .sizes = sizes});
}

/* X = R⁻¹·Qᴴ·B, which stands for the members that prove their full rank. */
static sheaf_status solve_and_prove(sheaf_context *ctx, const copies *c, view r, bool shares_a,
                                    proof_task *proof)
{
    const lstsq_task *task = &c->task;
    const bool single = real_type(r.type) == SHEAF_F32;
    *proof = (proof_task){.count = task->x.count,
                          .rcond = rcond_of_proof(task->rcond, single, task->b.rows, r.cols),
                          .ranks = task->ranks,
                          .info = task->info};
    TRY(prove_full_rank(ctx, r, c->proof,
                        proves_by_columns(task->rcond, single) ? BY_LONGEST_COLUMN : BY_WHOLE, proof));
    TRY(copy_whole(ctx, task->b, c->solutions));
    TRY(blocked_trsm(
        ctx, (trsm_task){.a = r, .b = shares_a ? side_by_side(c->solutions) : c->solutions, .alpha = ONE}));
    return c->solutions.values == task->x.values ? SHEAF_OK : copy_whole(ctx, c->solutions, task->x);
}

static sheaf_status solve_copies(sheaf_context *ctx, const reduction *job, const copies *c, lstsq_task given)
{
    const bool shares_a = job->shares_a;
    const qr_table *table = ctx->backend->qr;
    lstsq_task task = c->task;
    const view r = view_block(task.a, 0, 0, task.a.cols, REST);
    if (!is_uniform(&job->task) || !r.cols || !task.b.cols) {
        task.a = r;
        return reduce_and_solve(ctx, task, c->task.a, c->tau, job->widens);
    }
    TRY(reduce(ctx, task.a, c->tau, shares_a ? side_by_side(task.b) : task.b, r));
    task.a = shares_a ? repeated(r, task.b.count, 0) : r;
    proof_task proof;
    TRY(solve_and_prove(ctx, c, r, shares_a, &proof));
    task.choice = PROVED_FITS;
    TRY(table->lstsq(ctx, &task));
    task.choice = given.choice = UNSOLVED_FITS;
    const weights_task weights = {.a = view_slice(given.a, 0, r.count),
                                  .bits = bits_of_weights(r.type, job->widens),
                                  .mark = job->widens ? 0 : WEIGHTED,
                                  .proof = proof,
                                  .ranks = task.ranks};
    if (job->widens) {
        TRY(table->lstsq(ctx, &task));
        return table->find_weighted(ctx, &weights);
    }
    TRY(table->find_weighted(ctx, &weights));
    if (!is_tall_fit(given.a.rows, given.a.cols) && !shares_a)
        return table->lstsq(ctx, &given);
    given.choice = WEIGHTED_FITS;
    TRY(table->lstsq(ctx, &given));
    return table->lstsq(ctx, &task);
}

static sheaf_status reduce_run(sheaf_context *ctx, const void *given_job, run r)
{
    const reduction *job = given_job;
    const workspace_mark top = ctx->top;
    const lstsq_task given = lstsq_of_run(job->task, &r);
    copies c;
    TRY(take_copies(ctx, job, r, &c));
    TRY(copy_balanced(ctx, r.a, given.a, c.task.a, c.task.a_sizes));
    TRY(copy_balanced(ctx, r.a, given.b, c.task.b, c.task.b_sizes));
    TRY(solve_copies(ctx, job, &c, given));
    ctx->top = top;
    return job->widens ? round_solutions(ctx, r.a, &c.task, &given) : SHEAF_OK;
}

static bool is_worth_sharing(const sheaf_context *ctx, const lstsq_task *task)
{
    const view *a = &task->a;
    const factor_limits limits = ctx->backend->factor->limits(ctx, a->type);
    return view_is_shared(a) && is_uniform(task) && a->count > 1 && task->b.cols && a->cols &&
           a->rows >= a->cols && (a->rows > SAME_BITS_SIDE || a->cols > limits.least_shared_order) &&
           (double)(a->count - 1) * a->rows * a->cols * a->cols >= limits.shared_work;
}

/* `rcond` is for the members that are solved in their own precision. */
static sheaf_status solve_once(sheaf_context *ctx, lstsq_task task, double rcond)
{
    const view a = task.a;
    const qr_limits limits = ctx->backend->qr->limits(ctx, a.type);
    const bool is_large =
        a.rows > SAME_BITS_SIDE && (is_uniform(&task) ? a.rows >= a.cols : is_tall_fit(a.rows, a.cols));
    reduction job = {
        .task = task, .widens = is_large && needs_doubles(&task), .shares_a = is_worth_sharing(ctx, &task)};
    job.task.rcond = task.rcond = rcond;
    const qr_table *table = ctx->backend->qr;
    const sheaf_type type = job.widens ? widest_type(a.type) : a.type;
    if (!job.shares_a && table->takes_fit && table->takes_fit(ctx, &task, type))
        return job.widens ? table->widened_lstsq(ctx, &task, type) : table->lstsq(ctx, &task);
    const bool reduces =
        (is_large && a.cols) || (is_uniform(&task) && a.rows >= a.cols && a.cols >= limits.reduced_cols);
    if (!reduces && !job.widens && !job.shares_a)
        return ctx->backend->qr->lstsq(ctx, &task);

    if (view_is_ragged(&a)) {
        task.a = view_block(view_select(a, -1, SAME_BITS_SIDE), 0, 0, SAME_BITS_SIDE, SAME_BITS_SIDE);
        task.b = view_block(task.b, 0, 0, SAME_BITS_SIDE, REST);
        TRY(ctx->backend->qr->lstsq(ctx, &task));
        job.task.a = view_select(a, SAME_BITS_SIDE, REST);
    }
    return in_runs_within(ctx, job.task.a, workspace_budget(ctx, job.shares_a ? &task.b : &a),
                          (run_steps){slot_elements, reduce_run}, &job);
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
    const bool suits_blocks = !view_is_ragged(&a) && (a.count >= REDONE_COUNT ||
                                                      view_bound(&a) / REDONE_RATIO <= min32(a.rows, a.cols));
    if (table->redo_lstsq && (suits_blocks || (int64_t)a.rows * a.cols <= REDONE_ELEMENTS))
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
