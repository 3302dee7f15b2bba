/* The rows of each front, and their places in its parent. */
#include "direct/analysis.h"

/* Step i is a row of the fronts on the paths from its earlier neighbours up to its own. The steps are taken
 * in order, so each front's ascend. `lengths` starts as zeros. */
static void list_updates(const graph *g, const elimination *e, const int32_t *front_of, int32_t *lengths,
                         analysis *result)
{
    for (int32_t i = 0; i < g->n; i++) {
        const int32_t v = e->vertex_at[i];
        for (int64_t s = g->starts[v]; s < g->starts[v + 1]; s++)
            for (int32_t f = front_of[e->step_of[g->neighbours[s]]]; f < front_of[i];
                 f = result->parents[f]) {
                int32_t *steps = result->tables.update_steps + result->tables.fronts[f].start;
                if (lengths[f] && steps[lengths[f] - 1] == i)
                    break;
                steps[lengths[f]++] = i;
            }
    }
}

int32_t place_in(const pattern_tables *tables, int32_t f, int32_t step)
{
    const front *own = &tables->fronts[f];
    if (step < own->first + own->pivots)
        return step - own->first;
    return own->pivots + first_from(tables->update_steps + own->start, 1, own->updates, step);
}

bool lay_out_fronts(pool *work, const graph *g, const elimination *e, int32_t *front_of, analysis *result)
{
    const int32_t count = (int32_t)result->summary.supernodes;
    pattern_tables *tables = &result->tables;
    front *fronts = tables->fronts;
    for (int32_t f = 0; f < count; f++) {
        fronts[f].start = result->update_rows;
        result->update_rows += fronts[f].updates;
    }
    int32_t *lengths = TAKE(work, count, int32_t);
    tables->update_steps = take_unset(&result->draft, result->update_rows);
    tables->parent_places = take_unset(&result->draft, result->update_rows);
    if (work->failed || result->draft.failed)
        return false;
    for (int32_t f = 0; f < count; f++)
        for (int32_t k = 0; k < fronts[f].pivots; k++)
            front_of[fronts[f].first + k] = f;
    list_updates(g, e, front_of, lengths, result);
    for (int32_t f = 0; f < count; f++)
        for (int64_t s = fronts[f].start; s < fronts[f].start + fronts[f].updates; s++)
            tables->parent_places[s] = place_in(tables, result->parents[f], tables->update_steps[s]);
    return true;
}
