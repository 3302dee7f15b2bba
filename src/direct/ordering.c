/* The choice of an order of elimination. */
#include "direct/analysis.h"
#include "runtime/context.h"

/* METIS takes several times as long as AMD. It seldom gains on a small graph, or where AMD's L has only a few
 * times the entries of the lower triangle. */
enum { FEWEST_TO_DISSECT = 1000, HARMLESS_GROWTH = 5 };

static sheaf_status eliminate(pool *work, const graph *g, sheaf_ordering ordering, const int32_t *given,
                              elimination *e)
{
    int32_t *order = TAKE(work, g->n, int32_t);
    if (work->failed)
        return SHEAF_NO_MEMORY;
    for (int32_t k = 0; k < g->n; k++)
        order[k] = ordering == SHEAF_ORDERING_GIVEN ? given[k] : k;
    const bool has_edges = g->starts[g->n] > 0;
    if (has_edges && ordering == SHEAF_ORDERING_AMD)
        TRY(order_by_amd(work, g, order));
    if (has_edges && ordering == SHEAF_ORDERING_METIS)
        TRY(order_by_metis(work, g, order));
    e->ordering = ordering;
    return build_tree(work, g, order, e) && count_columns(work, g, e) ? SHEAF_OK : SHEAF_NO_MEMORY;
}

sheaf_status choose_elimination(pool *work, const graph *g, sheaf_ordering ordering, const int32_t *given,
                                elimination *e)
{
    if (ordering != SHEAF_ORDERING_AUTO)
        return eliminate(work, g, ordering, given, e);
    TRY(eliminate(work, g, SHEAF_ORDERING_AMD, NULL, e));
    if (g->n < FEWEST_TO_DISSECT || e->entries <= HARMLESS_GROWTH * (g->starts[g->n] / 2 + g->n))
        return SHEAF_OK;
    elimination dissected = {0};
    const sheaf_status status = eliminate(work, g, SHEAF_ORDERING_METIS, NULL, &dissected);
    if (status == SHEAF_OK && dissected.entries < e->entries)
        *e = dissected;
    return status == SHEAF_UNSUPPORTED ? SHEAF_OK : status;
}
