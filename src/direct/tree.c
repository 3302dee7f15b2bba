/* The elimination tree, in which a column's parent is the first row below the diagonal that it has in L, and
 * its postorder. */
#include "direct/analysis.h"

/* Liu's method: step k becomes the parent of each tree so far that holds a neighbour. `shortcuts` lead
 * towards those trees' roots. */
static void find_parents(const graph *g, const int32_t *order, const int32_t *step_of, int32_t *shortcuts,
                         int32_t *parents)
{
    for (int32_t k = 0; k < g->n; k++)
        for (int64_t s = g->starts[order[k]]; s < g->starts[order[k] + 1]; s++)
            for (int32_t j = step_of[g->neighbours[s]]; j < k;) {
                if (shortcuts[j] < 0)
                    parents[j] = shortcuts[j] = k;
                const int32_t next = shortcuts[j];
                shortcuts[j] = k;
                j = next;
            }
}

/* Parents come after their children, so one pass up finds the subtrees' sizes, and one pass down deals out
 * their ranges from the end. Siblings keep their order. `room` starts as zeros. */
static void number_in_postorder(int32_t n, const int32_t *parents, int32_t *room, int32_t *numbers)
{
    for (int32_t k = 0; k < n; k++) {
        room[k]++;
        if (parents[k] >= 0)
            room[parents[k]] += room[k];
    }
    int32_t room_for_roots = n;
    for (int32_t k = n - 1; k >= 0; k--) {
        int32_t *end = parents[k] < 0 ? &room_for_roots : &room[parents[k]];
        numbers[k] = *end - 1;
        *end -= room[k];
        room[k] = numbers[k]; /* no longer a size, but the end of its children's range */
    }
}

bool build_tree(pool *work, const graph *g, const int32_t *order, elimination *e)
{
    const int32_t n = g->n;
    int32_t *parents = take_unset(work, n), *shortcuts = take_unset(work, n);
    int32_t *room = TAKE(work, n, int32_t), *numbers = TAKE(work, n, int32_t);
    e->vertex_at = TAKE(work, n, int32_t);
    e->step_of = TAKE(work, n, int32_t);
    e->parents = TAKE(work, n, int32_t);
    if (work->failed)
        return false;
    for (int32_t k = 0; k < n; k++)
        e->step_of[order[k]] = k;
    find_parents(g, order, e->step_of, shortcuts, parents);
    number_in_postorder(n, parents, room, numbers);
    for (int32_t k = 0; k < n; k++) {
        e->vertex_at[numbers[k]] = order[k];
        e->step_of[order[k]] = numbers[k];
        e->parents[numbers[k]] = parents[k] < 0 ? -1 : numbers[parents[k]];
    }
    return true;
}
