/* Solves whose factors outgrow the fused kernel. They are factored in the workspace. */
#include "dense/blocked.h"
#include "dense/runs.h"

/* From this many right-hand sides on, they take about as long as the factorization. */
enum { MANY_COLUMNS = 64 };

/* The factors and the pivots. */
static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    (void)job;
    return rows * (cols + 1);
}

static solve_task slice_task(solve_task task, const run *r)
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

static sheaf_status solve_run(sheaf_context *ctx, const void *job, run r)
{
    const solve_task task = slice_task(*(const solve_task *)job, &r);
    const view factors = take_slots(&r, task.a);
    const view pivots = take_slots(&r, view_packed(SHEAF_I32, NULL, task.a.rows, 1, r.count));

    TRY(copy_whole(ctx, task.a, factors));
    if (task.positive) {
        TRY(blocked_potrf(ctx, (potrf_task){factors, task.report}));
        TRY(substitute_cholesky(ctx, factors, task.x));
    } else {
        TRY(blocked_getrf(
            ctx, (getrf_task){.a = factors, .pivots = pivots, .pivoting = true, .report = task.report}));
        if (task.goal == GOAL_INVERSE)
            TRY(set_whole(ctx, factors, task.x, ONE));
        if (task.goal != GOAL_DETERMINANT)
            TRY(substitute_lu(ctx, SHEAF_NO_TRANS, factors, &pivots, task.x));
    }
    return ctx->backend->conclude(ctx, &(conclude_task){task, factors, pivots});
}

sheaf_status blocked_solve(sheaf_context *ctx, solve_task task)
{
    const kernel_limits limits = ctx->backend->limits(ctx, task.a.type);
    const bool spread = task.a.count < limits.few_solves && task.x.cols >= MANY_COLUMNS;
    const int32_t limit = spread ? SAME_BITS_SIDE : limits.solve;
    if (view_bound(&task.a) <= limit)
        return ctx->backend->solve(ctx, &task);

    if (view_is_ragged(&task.a) || view_is_ragged(&task.x)) {
        solve_task small = task;
        small.a = view_select(task.a, -1, limit);
        TRY(ctx->backend->solve(ctx, &small));
        task.a = view_select(task.a, limit, REST);
    } else
        TRY(zero_counts(ctx, task.report.info, task.a.count));
    task.report.continued = true;
    return in_runs(ctx, task.a, (run_steps){slot_elements, solve_run}, &task);
}
