/* Approximate minimum degree, by SuiteSparse's AMD. It changes no global state, and prints nothing. */
#include "direct/analysis.h"
#include "runtime/context.h"
#include "runtime/dependency.h"

#include <amd.h>

static dependency amd = {.folder = AMD_FOLDER, .name = AMD_NAME};

sheaf_status order_by_amd(pool *work, const graph *g, int32_t *order)
{
    const int64_t ends = g->starts[g->n];
    int64_t *neighbours = TAKE(work, ends, int64_t), *wide_order = TAKE(work, g->n, int64_t);
    /* amd.h states its memory as 1.2 integers for each end of an edge, and 9 for each vertex. */
    if (work->failed || !host_has_room((2.2 * (double)ends + 10.0 * g->n) * sizeof(int64_t)))
        return SHEAF_NO_MEMORY;
    for (int64_t s = 0; s < ends; s++)
        neighbours[s] = g->neighbours[s];
    if (!dependency_open(&amd) ||
        OWN(&amd, amd_l_order)(g->n, g->starts, neighbours, wide_order, NULL, NULL) < AMD_OK)
        return SHEAF_NO_MEMORY;
    for (int32_t k = 0; k < g->n; k++)
        order[k] = (int32_t)wide_order[k];
    return SHEAF_OK;
}
