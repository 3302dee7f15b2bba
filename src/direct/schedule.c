/* The jobs of one system, their levels, and the places of its factors and updates.
 *
 * Each job is in the level just before its parent's, so only the updates of two levels are alive at once.
 * Those of even and of odd depth fill one stretch of memory from its two ends. Within a subtree they form two
 * stacks in the same way. */
#include "direct/analysis.h"

#include <math.h>

/* A subtree is one job if it has this few flops, or if there would still be this many jobs for the threads.
 */
enum { SMALL_JOB_FLOPS = 1 << 20, ENOUGH_JOBS = 64 };

typedef struct subtree {
    double area, flops;
    int32_t side;
    int32_t depth; /* of its root */
    bool inner;    /* it is only part of a job */
} subtree;

static double front_flops(const front *f, bool positive)
{
    double flops = 0;
    for (int32_t k = 0; k < f->pivots; k++) {
        const double below = f->updates + k;
        flops += positive ? (below + 1) * (below + 1) : below + 2 * below * below;
    }
    return flops;
}

static subtree costs_of(const front *f, bool positive)
{
    const int32_t side = f->pivots + f->updates;
    return (subtree){.area = (double)side * side, .flops = front_flops(f, positive), .side = side};
}

static int64_t update_cells(const front *f)
{
    return (int64_t)f->updates * f->updates;
}

static void add_up_costs(subtree *trees, analysis *result)
{
    sheaf_direct_summary *summary = &result->summary;
    for (int32_t f = 0; f < summary->supernodes; f++) {
        front *own = &result->tables.fronts[f];
        const int64_t pivots = own->pivots, updates = own->updates, lower = trapezium(pivots, updates);
        own->factor = result->factor_cells;
        result->factor_cells += pivots * (pivots + (result->positive ? updates : 2 * updates));
        trees[f] = costs_of(own, result->positive);
        summary->stored_entries += result->positive ? lower : 2 * lower - pivots;
        summary->flops += trees[f].flops;
        summary->largest_front = max64(summary->largest_front, trees[f].side);
        FOR_EACH_CHILD (child, result->tables.fronts, f) {
            trees[f].area += trees[child].area;
            trees[f].flops += trees[child].flops;
            trees[f].side = max32(trees[f].side, trees[child].side);
        }
    }
    const double bytes = (double)result->factor_cells * (double)summary->systems * element_size(result->type);
    summary->factor_bytes = bytes < 0x1p63 ? (int64_t)bytes : INT64_MAX;
}

/* From the last front to the first. */
static void cut_jobs(subtree *trees, const direct_limits *limits, analysis *result)
{
    sheaf_direct_summary *summary = &result->summary;
    const double most_flops = fmax(SMALL_JOB_FLOPS, summary->flops / ENOUGH_JOBS);
    for (int32_t f = (int32_t)summary->supernodes - 1, job_start = f + 1; f >= 0; f--) {
        const front *own = &result->tables.fronts[f];
        trees[f].depth = result->parents[f] < 0 ? 0 : trees[result->parents[f]].depth + 1;
        summary->levels = max64(summary->levels, trees[f].depth + 1);
        trees[f].inner = f >= job_start;
        if (trees[f].inner)
            continue;
        const bool whole = limits->takes_subtrees && trees[f].flops <= most_flops &&
                           (result->width > 1 || trees[f].side <= limits->factor_side);
        const subtree costs = whole ? trees[f] : costs_of(own, result->positive);
        job_start = whole ? own->eldest : f;
        result->jobs[result->job_count++] =
            (planned_job){job_start, f, trees[f].depth, costs.side, costs.area, costs.flops};
    }
}

/* `sizes` has a zero for each level, and one more. */
static void place_updates(const subtree *trees, int64_t *sizes, analysis *result)
{
    front *fronts = result->tables.fronts;
    int64_t stacks[2] = {0, 0};
    for (int32_t f = 0; f < result->summary.supernodes; f++) {
        const int32_t depth = trees[f].depth;
        int64_t *top = trees[f].inner ? &stacks[depth % 2] : &sizes[depth];
        fronts[f].update = *top;
        *top = plus_cells(*top, update_cells(&fronts[f]));
        result->scratch_cells = max64(result->scratch_cells, stacks[0] + stacks[1]);
        FOR_EACH_CHILD (child, fronts, f)
            stacks[trees[child].depth % 2] -= trees[child].inner ? update_cells(&fronts[child]) : 0;
    }
    for (int32_t depth = 0; depth < result->summary.levels; depth++)
        result->update_cells = max64(result->update_cells, sizes[depth] + sizes[depth + 1]);
    for (int32_t f = 0; f < result->summary.supernodes; f++) {
        const int64_t room = trees[f].inner ? result->scratch_cells : result->update_cells;
        if (trees[f].depth % 2)
            fronts[f].update = room - fronts[f].update - update_cells(&fronts[f]);
        if (trees[f].inner)
            fronts[f].update = ~fronts[f].update;
    }
}

bool schedule_fronts(pool *work, const direct_limits *limits, analysis *result)
{
    const sheaf_direct_summary *summary = &result->summary;
    subtree *trees = TAKE(work, summary->supernodes, subtree);
    int64_t *sizes = TAKE(work, summary->supernodes + 1, int64_t);
    result->jobs = TAKE(&result->draft, summary->supernodes, planned_job);
    if (work->failed || result->draft.failed)
        return false;
    add_up_costs(trees, result);
    const bool interleaved = summary->systems >= limits->width && summary->largest_front <= limits->lane_side;
    result->width = interleaved ? limits->width : 1;
    cut_jobs(trees, limits, result);
    place_updates(trees, sizes, result);
    return true;
}
