/* Solves of any size. Those whose factors outgrow the fused kernel are factored in the workspace. */
#include "blas/blas.h"
#include "call/runs.h"
#include "factor/factor.h"
#include "steps/doubt.h"

/* From this many right-hand sides on, they take about as long as the factorization. */
enum { MANY_COLUMNS = 64 };

/* Whole lines of the cache, so that the factors after them start on one. */
int64_t examining_elements(const view *a, int64_t order)
{
    return divide_up(examining_bytes(order, is_complex(a->type)), 256) * 256 / a->element_size;
}

/* The room for examining, the factors, the pivots and a flag. */
static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    return examining_elements(&((const solve_task *)job)->a, rows) + rows * (cols + 1) + 1;
}

solve_task slice_task(solve_task task, const run *r)
{
    if (task.goal == GOAL_DETERMINANT)
        task.sign = (char *)task.sign + r->first * task.a.element_size;
    else
        task.x = run_slice(r, task.x);
    if (task.log_abs)
        task.log_abs = (char *)task.log_abs + r->first * element_size(real_type(task.a.type));
    task.a = r->a;
    task.report.info += r->first;
    return task;
}

sheaf_status factor_copy(sheaf_context *ctx, solve_task task, view factors, view pivots)
{
    TRY(copy_whole(ctx, task.a, factors));
    return task.positive
               ? blocked_potrf(ctx, (potrf_task){.a = factors, .report = task.report})
               : blocked_getrf(
                     ctx,
                     (getrf_task){.a = factors, .pivots = pivots, .pivoting = true, .report = task.report});
}

static sheaf_status solve_run(sheaf_context *ctx, const void *job, run r)
{
    const solve_task task = slice_task(*(const solve_task *)job, &r);
    const int32_t room_elements = (int32_t)examining_elements(&task.a, task.a.rows);
    const view room = take_slots(&r, view_packed(task.a.type, NULL, room_elements, 1, r.count));
    const view factors = take_slots(&r, task.a);
    const view pivots = take_slots(&r, view_packed(SHEAF_I32, NULL, task.a.rows, 1, r.count));
    int32_t *trusted = (int32_t *)r.memory;

    TRY(factor_copy(ctx, task, factors, pivots));
    if (task.goal != GOAL_DETERMINANT) {
        TRY(ctx->backend->factor->examine(
            ctx, &(examine_task){
                     .task = task, .factors = factors, .pivots = pivots, .room = room, .trusted = trusted}));
        const assign_task identity = {.a = factors,
                                      .b = task.x,
                                      .below = CONSTANT,
                                      .diagonal = CONSTANT,
                                      .above = CONSTANT,
                                      .on_diagonal = ONE,
                                      .only = trusted};
        if (task.goal == GOAL_INVERSE)
            TRY(ctx->backend->blas->assign(ctx, &identity));
        TRY(task.positive ? substitute_cholesky(ctx, factors, task.x)
                          : substitute_lu(ctx, SHEAF_NO_TRANS, factors, &pivots, task.x));
    }
    return ctx->backend->factor->conclude(
        ctx, &(conclude_task){.task = task, .factors = factors, .pivots = pivots});
}

/* Only where the host does the work can it look without waiting. */
static bool may_have_doubts(const sheaf_context *ctx, const solve_task *task)
{
    if (ctx->backend->upload)
        return true;
    int32_t any = 0;
    for (int64_t i = 0; i < task->a.count; i++)
        any |= is_doubt(task->report.info[i]);
    return any;
}

static sheaf_status settle_small_doubts(sheaf_context *ctx, solve_task task)
{
    return may_have_doubts(ctx, &task)
               ? ctx->backend->factor->redo(ctx, &(redo_task){.task = task, .room = NULL})
               : SHEAF_OK;
}

static sheaf_status solve_fused(sheaf_context *ctx, solve_task task)
{
    TRY(ctx->backend->factor->solve(ctx, &task));
    return settle_small_doubts(ctx, task);
}

static int64_t redo_elements(const void *job, int64_t rows, int64_t cols)
{
    const solve_task *task = job;
    return redo_bytes(task->a.type, task->goal, min64(rows, cols), task->x.cols) / task->a.element_size;
}

static sheaf_status redo_run(sheaf_context *ctx, const void *job, run r)
{
    return ctx->backend->factor->redo(
        ctx, &(redo_task){.task = slice_task(*(const solve_task *)job, &r), .room = r.memory});
}

static sheaf_status settle_doubts(sheaf_context *ctx, solve_task task)
{
    return may_have_doubts(ctx, &task) ? in_runs(ctx, task.a, (run_steps){redo_elements, redo_run}, &task)
                                       : SHEAF_OK;
}

sheaf_status blocked_solve(sheaf_context *ctx, solve_task task)
{
    const factor_limits limits = ctx->backend->factor->limits(ctx, task.a.type);
    if (is_worth_sharing(&task, limits)) {
        TRY(solve_shared(ctx, task));
        return task.a.rows > limits.solve ? settle_doubts(ctx, task) : settle_small_doubts(ctx, task);
    }
    const bool spread =
        task.a.count < limits.few_solves &&
        (task.x.cols >= MANY_COLUMNS || (task.positive && spread_cholesky_side(ctx, &task.a)));
    const int32_t limit = spread ? SAME_BITS_SIDE : limits.solve;
    if (view_bound(&task.a) <= limit)
        return solve_fused(ctx, task);

    if (view_is_ragged(&task.a) || view_is_ragged(&task.x)) {
        solve_task small = task;
        small.a = view_select(task.a, -1, limit);
        TRY(solve_fused(ctx, small));
        task.a = view_select(task.a, limit, REST);
    } else
        TRY(zero_counts(ctx, task.report.info, task.a.count));
    task.report.continued = true;
    TRY(in_runs(ctx, task.a, (run_steps){slot_elements, solve_run}, &task));
    return settle_doubts(ctx, task);
}
