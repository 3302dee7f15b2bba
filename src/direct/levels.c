/* A wave's work, level by level: the jobs of all its groups, sorted by depth and then by size, and cut into
 * steps. */
#include "direct/direct.h"

static const int32_t class_sides[] = {SIDE_CLASSES};
enum { CLASSES = sizeof class_sides / sizeof *class_sides };

typedef struct listed_job {
    const planned_job *plan;
    int32_t group;
} listed_job;

static int class_of(const planned_job *j)
{
    int size = 0;
    while (j->side > class_sides[size])
        size++;
    return size;
}

static const analysis *pattern_of(const sheaf_direct *direct, const wave_plan *plan, int32_t g)
{
    return &direct->patterns[plan->groups[g].pattern];
}

static int64_t bucket_of(const planned_job *j, int32_t deepest)
{
    return (int64_t)(deepest - j->depth) * CLASSES + class_of(j);
}

/* Jobs of one depth and class keep the order of their memory. */
static listed_job *sort_jobs(pool *work, const sheaf_direct *direct, const wave_plan *plan)
{
    int32_t deepest = 0;
    for (int32_t g = 0; g < plan->wave.group_count; g++)
        deepest = max32(deepest, (int32_t)pattern_of(direct, plan, g)->summary.levels - 1);
    const int64_t buckets = ((int64_t)deepest + 1) * CLASSES;
    int32_t *ends = TAKE(work, buckets + 1, int32_t);
    listed_job *sorted = TAKE(work, plan->job_count, listed_job);
    if (work->failed)
        return NULL;
    for (int32_t g = 0; g < plan->wave.group_count; g++) {
        const analysis *pattern = pattern_of(direct, plan, g);
        for (int32_t j = 0; j < pattern->job_count; j++)
            ends[bucket_of(&pattern->jobs[j], deepest)]++;
    }
    for (int64_t b = 0; b < buckets; b++)
        ends[b + 1] += ends[b];
    for (int32_t g = plan->wave.group_count - 1; g >= 0; g--) {
        const analysis *pattern = pattern_of(direct, plan, g);
        for (const planned_job *j = pattern->jobs; j < pattern->jobs + pattern->job_count; j++)
            sorted[--ends[bucket_of(j, deepest)]] = (listed_job){j, g};
    }
    return sorted;
}

static bool is_over(const wave_plan *plan, const listed_job *j, int32_t side)
{
    return plan->wave.width == 1 && j->plan->side > side;
}

/* Returns how many steps there are, and fills `list` unless it is NULL. */
static int64_t cut_steps(const sheaf_direct *direct, const wave_plan *plan, const listed_job *sorted,
                         int32_t fused_side, level_step *list)
{
    int64_t count = 0, dense = 0;
    level_step current = {0};
    for (const listed_job *j = sorted; j < sorted + plan->job_count; j++) {
        const bool large = is_over(plan, j, fused_side);
        if (j == sorted || j->plan->depth != j[-1].plan->depth || large != (current.first_dense >= 0) ||
            (!large && current.stage.count >= direct->limits.stage_jobs &&
             class_of(j->plan) != class_of(j[-1].plan))) {
            current = (level_step){.first_job = j - sorted, .first_dense = large ? dense : -1};
            count++;
        }
        const analysis *pattern = pattern_of(direct, plan, j->group);
        const front *root = &pattern->tables.fronts[j->plan->last];
        current.stage.count++;
        current.stage.area += j->plan->area;
        current.stage.flops += j->plan->flops;
        current.stage.scratch = max64(current.stage.scratch, pattern->scratch_cells);
        current.stage.side = current.bounds[SIDE] = max32(current.stage.side, j->plan->side);
        current.stage.pivots = current.bounds[PIVOTS] = max32(current.bounds[PIVOTS], root->pivots);
        current.bounds[UPDATES] = max32(current.bounds[UPDATES], root->updates);
        dense += is_over(plan, j, direct->limits.factor_side);
        if (list)
            list[count - 1] = current;
    }
    return count;
}

static bool list_steps(sheaf_direct *direct, const wave_plan *plan, const listed_job *sorted,
                       int32_t fused_side, step_list *list)
{
    list->count = cut_steps(direct, plan, sorted, fused_side, NULL);
    list->at = TAKE(&direct->memory, list->count, level_step);
    return list->at && cut_steps(direct, plan, sorted, fused_side, list->at);
}

static void describe_front(const group *g, const front *f, int64_t k, const dense_fronts *dense)
{
    const int64_t pivots = f->pivots, side = pivots + f->updates, lower = g->factor + f->factor;
    const int64_t head = g->front_row + front_row(f);
    const int64_t sizes[] = {[PIVOTS] = pivots, [UPDATES] = f->updates, [SIDE] = side};
    const int64_t offsets[] = {[LOWER] = lower,
                               [BELOW] = lower + pivots,
                               [UPPER] = lower + side * pivots,
                               [UPDATE] = g->update + f->update,
                               [SWAPS] = g->row + f->first,
                               [HEAD] = head,
                               [TAIL] = head + pivots};
    for (int s = 0; s < FRONT_SIZES; s++)
        dense->sizes[s][k] = (int32_t)sizes[s];
    for (int p = 0; p < FRONT_PARTS; p++)
        dense->offsets[p][k] = offsets[p];
}

static bool list_jobs(pool *draft, sheaf_direct *direct, const listed_job *sorted, wave_plan *plan)
{
    for (int64_t j = 0; j < plan->job_count; j++)
        plan->dense_count += is_over(plan, &sorted[j], direct->limits.factor_side);
    for (int s = 0; s < FRONT_SIZES; s++)
        plan->host_dense.sizes[s] = TAKE(&direct->memory, plan->dense_count, int32_t);
    for (int p = 0; p < FRONT_PARTS; p++)
        plan->host_dense.offsets[p] = TAKE(&direct->memory, plan->dense_count, int64_t);
    plan->jobs = TAKE(draft, plan->job_count, front_job);
    if (draft->failed || direct->memory.failed)
        return false;
    for (int64_t j = 0, k = 0; j < plan->job_count; j++) {
        const int32_t g = sorted[j].group, last = sorted[j].plan->last;
        plan->jobs[j] = (front_job){g, sorted[j].plan->first, last};
        if (is_over(plan, &sorted[j], direct->limits.factor_side))
            describe_front(&plan->groups[g], &pattern_of(direct, plan, g)->tables.fronts[last], k++,
                           &plan->host_dense);
    }
    return true;
}

bool plan_levels(pool *draft, sheaf_direct *direct, wave_plan *plan)
{
    pool work = {0};
    const listed_job *sorted = sort_jobs(&work, direct, plan);
    const bool done = sorted && list_jobs(draft, direct, sorted, plan) &&
                      list_steps(direct, plan, sorted, direct->limits.factor_side, &plan->factor_steps) &&
                      list_steps(direct, plan, sorted, direct->limits.sweep_side, &plan->sweep_steps);
    pool_drain(&work);
    return done;
}
