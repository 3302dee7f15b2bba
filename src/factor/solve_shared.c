/* Solves whose members all have one A. It is factored and probed once, and the right-hand sides become the
 * columns of one matrix. What follows still goes by member, so that a bad one harms no other. */
#include "blas/blas.h"
#include "call/runs.h"
#include "factor/factor.h"
#include "steps/doubt.h"

typedef struct shared_job {
    solve_task task;
    view factors, pivots; /* of one member */
    int32_t *verdict;
} shared_job;

bool is_worth_sharing(const solve_task *task, factor_limits limits)
{
    const double order = task->a.rows;
    return task->goal == GOAL_SOLUTION && view_is_shared(&task->a) && !view_is_ragged(&task->x) &&
           task->x.cols && task->a.rows > max32(task->x.cols, limits.least_shared_order) &&
           (double)(task->a.count - 1) * order * order * order >= limits.shared_work;
}

/* The room for examining, a copy of B, and a flag. */
static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    const solve_task *task = &((const shared_job *)job)->task;
    return examining_elements(&task->a, min64(rows, cols)) + rows * task->x.cols + 1;
}

static examine_task examination(const shared_job *job, run *r, examined what)
{
    const int32_t elements = (int32_t)examining_elements(&r->a, r->a.rows);
    return (examine_task){.task = slice_task(job->task, r),
                          .factors = repeated(job->factors, r->count, 0),
                          .pivots = repeated(job->pivots, r->count, 0),
                          .room = take_slots(r, view_packed(r->a.type, NULL, elements, 1, r->count)),
                          .what = what,
                          .verdict = job->verdict};
}

static sheaf_status solve_run(sheaf_context *ctx, const void *job, run r)
{
    const shared_job *own = job;
    const factor_table *table = ctx->backend->factor;
    examine_task look = examination(own, &r, SHARED_FACTORS_FOR_EACH);
    const solve_task task = look.task;
    const view copies = take_slots(&r, task.x), columns = side_by_side(copies);
    look.trusted = (int32_t *)r.memory;
    TRY(table->examine(ctx, &look));
    TRY(copy_whole(ctx, task.x, copies));
    TRY(task.positive ? substitute_cholesky(ctx, own->factors, columns)
                      : substitute_lu(ctx, SHEAF_NO_TRANS, own->factors, &own->pivots, columns));
    TRY(ctx->backend->blas->assign(ctx, &(assign_task){.a = copies,
                                                       .b = task.x,
                                                       .below = COPIED,
                                                       .diagonal = COPIED,
                                                       .above = COPIED,
                                                       .only = look.trusted}));
    return table->conclude(ctx,
                           &(conclude_task){.task = task, .factors = look.factors, .pivots = look.pivots});
}

sheaf_status solve_shared(sheaf_context *ctx, solve_task task)
{
    const workspace_mark top = ctx->top;
    const view a = view_slice(task.a, 0, 1);
    const int64_t elements = examining_elements(&a, a.rows) + (int64_t)a.rows * (a.rows + 1) + 1;
    run first = {.count = 1, .a = a};
    TRY(workspace_take(ctx, (size_t)elements * a.element_size, (void **)&first.memory));
    shared_job job = {.task = task};
    examine_task probe = examination(&job, &first, SHARED_FACTORS);
    probe.factors = job.factors = take_slots(&first, a);
    probe.pivots = job.pivots = take_slots(&first, view_packed(SHEAF_I32, NULL, a.rows, 1, 1));
    probe.verdict = job.verdict = (int32_t *)first.memory;
    TRY(factor_copy(ctx, (solve_task){.a = a, .positive = task.positive, .report.info = job.verdict},
                    job.factors, job.pivots));
    TRY(ctx->backend->factor->examine(ctx, &probe));
    TRY(in_runs_within(ctx, task.a, workspace_budget(ctx, &task.x), (run_steps){slot_elements, solve_run},
                       &job));
    ctx->top = top;
    return SHEAF_OK;
}
