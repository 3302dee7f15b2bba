/* The CPU's table for large eigenproblems. */
#include "cpu/eigen/steps.h"
#include "cpu/instruction_sets.h"
#include "cpu/spectral/kernels.h"
#include "runtime/workers.h"
#include "steps/eigen_steps.h"

/* Up to this order one stage finds all vectors sooner, since the second stage's reflectors cost more to apply
 * than they save. */
enum { ONE_STAGE_ORDER = 4096 };

static eigen_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    (void)ctx, (void)type;
    return (eigen_limits){WHOLE_ORDER + 1, .most_strips = MOST_STRIPS, .narrowest_strip = NARROWEST_STRIP};
}

typedef struct chasing {
    const sheaf_context *ctx;
    const chase_task *task;
    atomic_int *rounds_done;
} chasing;

/* Groups start in order, so the one that a thread waits for is always under way. */
static void chase_group(void *state, int64_t g, int thread)
{
    (void)thread;
    const chasing *all = state;
    instructions_of(all->ctx)->spectral[all->task->type]->chase_group(all->task, (int32_t)g,
                                                                      all->rounds_done);
}

static sheaf_status chase(sheaf_context *ctx, const chase_task *task)
{
    const int32_t groups = (int32_t)divide_up(task->n - 1, CHASED_SWEEPS);
    const workspace_mark top = ctx->top;
    void *memory = NULL;
    TRY(workspace_take(ctx, (size_t)groups * sizeof(atomic_int), &memory));
    chasing all = {ctx, task, .rounds_done = memory};
    for (int32_t g = 0; g < groups; g++)
        atomic_init(&all.rounds_done[g], 0);
    const int threads = min32(ctx->threads, task->n / BAND / CHASED_SWEEPS);
    const sheaf_status status = run_stoppable_shares(ctx, threads, groups, chase_group, &all);
    ctx->top = top;
    return status;
}

typedef struct stepping {
    eigen_step step;
    const eigen_job *job;
    int32_t count;
} stepping;

static void take_steps(void *state, int64_t s, int thread)
{
    (void)thread;
    const stepping *all = state;
    const int32_t first = (int32_t)s * SHARE_GRAIN, end = min32(first + SHARE_GRAIN, all->count);
    for (int32_t i = first; i < end; i++)
        take_eigen_step(all->step, all->job, i);
}

static sheaf_status for_each(sheaf_context *ctx, int step, const eigen_job *job, int32_t count)
{
    const bool repays = step >= LOAD_BAND && (double)count * job->n > THREAD_WORK;
    stepping all = {.step = (eigen_step)step, .job = job, .count = count};
    return run_stoppable_shares(ctx, repays ? ctx->threads : 1, divide_up(count, SHARE_GRAIN), take_steps,
                                &all);
}

const eigen_table cpu_eigen = {.limits = limits,
                               .chase = chase,
                               .values = find_tridiagonal_values,
                               .for_each = for_each,
                               .reduce_in_one_stage = reduce_in_one_stage,
                               .transform_in_one_stage = transform_in_one_stage,
                               .one_stage_order = ONE_STAGE_ORDER};
