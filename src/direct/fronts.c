/* The rows of each front, their places in its parent, and the places of A's entries. */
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
                 f = result->fronts[f].parent) {
                int32_t *steps = result->update_steps + result->fronts[f].start;
                if (lengths[f] && steps[lengths[f] - 1] == i)
                    break;
                steps[lengths[f]++] = i;
            }
    }
}

/* The row of front f that belongs to `step`. */
static int32_t place_in(const analysis *result, int32_t f, int32_t step)
{
    const front *own = &result->fronts[f];
    if (step < own->first + own->pivots)
        return step - own->first;
    const int32_t *steps = result->update_steps + own->start;
    int32_t low = 0;
    for (int32_t length = own->updates; length > 1; length -= length / 2)
        low += steps[low + length / 2] <= step ? length / 2 : 0;
    return own->pivots + low;
}

/* An entry goes to the front that eliminates its row or its column, whichever is first. */
static void place_entries(const sheaf_sparse *a, const int32_t *col_of_row, const int32_t *step_of,
                          const int32_t *front_of, analysis *result)
{
    const int64_t *starts = a->starts, *columns = a->col_indices;
    for (int64_t i = 0; i < a->rows; i++)
        for (int64_t s = starts[i]; s < starts[i + 1]; s++) {
            const int32_t row = step_of[col_of_row[i]], col = step_of[columns[s]];
            const int32_t f = front_of[min32(row, col)];
            result->places[s] = (entry_place){f, place_in(result, f, row), place_in(result, f, col)};
        }
}

bool lay_out_fronts(pool *work, const sheaf_sparse *a, const int32_t *col_of_row, const graph *g,
                    const elimination *e, analysis *result)
{
    const int32_t count = (int32_t)result->summary.supernodes;
    front *fronts = result->fronts;
    int64_t total = 0;
    for (int32_t f = 0; f < count; f++) {
        fronts[f].start = total;
        total += fronts[f].updates;
    }
    int32_t *front_of = TAKE(work, g->n, int32_t), *lengths = TAKE(work, count, int32_t);
    result->update_steps = take_unset(&result->memory, total);
    result->parent_places = take_unset(&result->memory, total);
    result->places = TAKE(&result->memory, a->entries, entry_place);
    if (work->failed || result->memory.failed)
        return false;
    for (int32_t f = 0; f < count; f++)
        for (int32_t k = 0; k < fronts[f].pivots; k++)
            front_of[fronts[f].first + k] = f;
    list_updates(g, e, front_of, lengths, result);
    for (int32_t f = 0; f < count; f++)
        for (int64_t s = fronts[f].start; s < fronts[f].start + fronts[f].updates; s++)
            result->parent_places[s] = place_in(result, fronts[f].parent, result->update_steps[s]);
    place_entries(a, col_of_row, e->step_of, front_of, result);
    return true;
}
