/* The schedule by levels, and what it costs. Each front is in the level just before its parent's, so only the
 * update matrices of two levels are alive at once. */
#include "direct/analysis.h"

#include <math.h>

static int64_t bytes_for_all_systems(const analysis *result, double elements)
{
    const double bytes = elements * (double)result->summary.systems * (double)element_size(result->type);
    return bytes < 0x1p63 ? (int64_t)bytes : INT64_MAX;
}

static double front_flops(const front *f, bool positive)
{
    double flops = 0;
    for (int32_t k = 0; k < f->pivots; k++) {
        const double below = f->updates + k;
        flops += positive ? (below + 1) * (below + 1) : below + 2 * below * below;
    }
    return flops;
}

/* A front keeps its pivots' columns as a rectangle, and unless positive, the rest of their rows as another.
 */
static void add_up_costs(analysis *result)
{
    sheaf_direct_summary *summary = &result->summary;
    double kept = 0, most_alive = 0, handed_up = 0;
    for (int64_t level = 0; level < summary->levels; level++) {
        double made = 0;
        for (int32_t k = result->level_starts[level]; k < result->level_starts[level + 1]; k++) {
            const front *f = &result->fronts[result->schedule[k]];
            const int64_t pivots = f->pivots, updates = f->updates, lower = trapezium(pivots, updates);
            summary->stored_entries += result->positive ? lower : 2 * lower - pivots;
            summary->flops += front_flops(f, result->positive);
            summary->largest_front = max64(summary->largest_front, pivots + updates);
            kept += (double)(pivots * (pivots + (result->positive ? updates : 2 * updates)));
            made += (double)(updates * updates);
        }
        most_alive = fmax(most_alive, handed_up + made);
        handed_up = made;
    }
    summary->factor_bytes = bytes_for_all_systems(result, kept);
    summary->update_bytes = bytes_for_all_systems(result, most_alive);
}

bool schedule_fronts(pool *work, analysis *result)
{
    const int32_t count = (int32_t)result->summary.supernodes;
    int32_t *depths = TAKE(work, count, int32_t), levels = 0;
    if (work->failed)
        return false;
    for (int32_t f = count - 1; f >= 0; f--) {
        const int32_t parent = result->fronts[f].parent;
        depths[f] = parent < 0 ? 1 : depths[parent] + 1;
        levels = max32(levels, depths[f]);
    }
    int32_t *starts = result->level_starts = TAKE(&result->memory, (int64_t)levels + 1, int32_t);
    result->schedule = TAKE(&result->memory, count, int32_t);
    if (result->memory.failed)
        return false;
    for (int32_t f = 0; f < count; f++)
        starts[levels - depths[f]]++;
    for (int32_t level = 0; level < levels; level++)
        starts[level + 1] += starts[level];
    for (int32_t f = count - 1; f >= 0; f--)
        result->schedule[--starts[levels - depths[f]]] = f;
    result->summary.levels = levels;
    add_up_costs(result);
    return true;
}
