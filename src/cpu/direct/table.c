/* The CPU's table for the direct solver. Each entry picks its kernel and estimates the
 * work. */
#include "cpu/direct/kernels.h"
#include "cpu/instruction_sets.h"
#include "cpu/spread.h"

static const direct_kernels *kernels(const sheaf_context *ctx, const wave *w)
{
    const instruction_set *set = instructions_of(ctx);
    return (w->width > 1 ? set->interleaved : set->direct)[w->type];
}

static direct_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    const instruction_set *set = instructions_of(ctx);
    return (direct_limits){.width = set->interleaved[type]->width,
                           .lane_side = INTERLEAVED_SIDE,
                           .factor_side = FUSED_SIDE,
                           .sweep_side = FUSED_SWEEP_SIDE,
                           .strip_cells = STRIP_CELLS,
                           .stage_jobs = INT64_MAX,
                           .wave_groups = 1,
                           .wave_bytes = WAVE_BYTES,
                           .shares_waves = true,
                           .takes_subtrees = true,
                           .parts_complex = true};
}

/* For a kernel that touches `cells` of the wave. */
static sheaf_status spread_strips(sheaf_context *ctx, const kernel *operation, const void *task,
                                  const wave *w, double cells)
{
    return spread(ctx, operation, task, &(view){.count = w->strip_count},
                  cells * w->width / (double)w->strip_count, 0);
}

static sheaf_status spread_jobs(sheaf_context *ctx, const kernel *operation, const void *task,
                                const stage *jobs, double cells, double depth)
{
    const view scratch = {.count = jobs->count, .rows = (int32_t)jobs->scratch};
    return spread(ctx, operation, task, &scratch, cells / (double)jobs->count, depth);
}

static sheaf_status load(sheaf_context *ctx, const load_task *t)
{
    const wave *w = &t->wave;
    TRY(spread_strips(ctx, &kernels(ctx, w)->load_rows, t, w, (double)w->entry_count));
    TRY(spread_strips(ctx, &kernels(ctx, w)->load_columns, t, w, (double)w->entry_count));
    return w->compares_mirrors
               ? spread_strips(ctx, &kernels(ctx, w)->compare_mirrors, t, w, (double)w->entry_count)
               : SHEAF_OK;
}

static sheaf_status factor(sheaf_context *ctx, const fronts_task *t)
{
    const stage *jobs = &t->stage;
    return spread_jobs(ctx, &kernels(ctx, &t->wave)->factor, t, jobs, jobs->area * t->wave.width,
                       jobs->flops / 2 / jobs->area);
}

static sheaf_status assemble(sheaf_context *ctx, const fronts_task *t)
{
    return spread_jobs(ctx, &kernels(ctx, &t->wave)->assemble, t, &t->stage, t->stage.area, 0);
}

static sheaf_status settle(sheaf_context *ctx, const fronts_task *t)
{
    return spread_jobs(ctx, &kernels(ctx, &t->wave)->settle, t, &t->stage,
                       (double)t->stage.count * t->stage.side, 0);
}

static sheaf_status sweep(sheaf_context *ctx, const sweep_task *t)
{
    const double cells = t->part == SWEEP_WHOLE ? t->stage.area / 4 : (double)t->stage.count * t->stage.side;
    return spread_jobs(ctx, &kernels(ctx, &t->wave)->sweep, t, &t->stage, cells * t->wave.width * t->columns,
                       0);
}

static sheaf_status exchange(sheaf_context *ctx, const exchange_task *t)
{
    return spread_strips(ctx, &kernels(ctx, &t->wave)->exchange, t, &t->wave,
                         (double)t->wave.rows * t->columns);
}

static sheaf_status residual(sheaf_context *ctx, const residual_task *t)
{
    return spread_strips(ctx, &kernels(ctx, &t->wave)->residual, t, &t->wave,
                         (double)t->wave.entry_count * t->columns);
}

static sheaf_status dot(sheaf_context *ctx, const dot_task *t)
{
    return spread_strips(ctx, &kernels(ctx, &t->wave)->dot, t, &t->wave,
                         (double)t->wave.rows * t->columns / 2);
}

static sheaf_status combine(sheaf_context *ctx, const combine_task *t)
{
    return spread_strips(ctx, &kernels(ctx, &t->wave)->combine, t, &t->wave,
                         (double)t->wave.rows * t->columns / 2);
}

const direct_table cpu_direct = {.limits = limits, .settle = settle, DIRECT_KERNELS(KERNEL_BY_NAME)};
