/* The entries in each column of L, in time nearly linear in the graph, after Gilbert, Ng and Peyton.
 *
 * Row i of L is the union of the tree's paths from i's earlier neighbours up to i. Put +1 on each neighbour,
 * -1 where the paths from two successive ones meet, and -1 on i's parent. The sum over the subtree of j is
 * then 1 if row i has column j, and 0 if not. All rows add their weights to one array. */
#include "direct/analysis.h"

/* The first ancestor that is not finished. In a postorder, that is where j's path meets the current step's.
 */
static int32_t open_ancestor(int32_t *links, int32_t j)
{
    while (links[j] >= 0) {
        if (links[links[j]] >= 0)
            links[j] = links[links[j]];
        j = links[j];
    }
    return j;
}

bool count_columns(pool *work, const graph *g, elimination *e)
{
    int32_t *links = take_unset(work, g->n), *last_neighbour = take_unset(work, g->n);
    int64_t *weights = TAKE(work, g->n, int64_t);
    e->counts = TAKE(work, g->n, int32_t);
    if (work->failed)
        return false;
    e->entries = 0;
    for (int32_t j = 0; j < g->n; j++) {
        const int32_t v = e->vertex_at[j];
        weights[j] += last_neighbour[j] < 0; /* a row with only its diagonal */
        for (int64_t s = g->starts[v]; s < g->starts[v + 1]; s++) {
            const int32_t i = e->step_of[g->neighbours[s]];
            if (i < j)
                continue;
            weights[j]++;
            if (last_neighbour[i] >= 0)
                weights[open_ancestor(links, last_neighbour[i])]--;
            last_neighbour[i] = j;
        }
        e->counts[j] = (int32_t)weights[j];
        e->entries += weights[j];
        links[j] = e->parents[j];
        if (e->parents[j] >= 0)
            weights[e->parents[j]] += weights[j] - 1;
    }
    return true;
}
