/* The graph of B + Bᵀ. Each entry is listed at both its ends; transposing those lists sorts them. */
#include "direct/analysis.h"

#include <string.h>

/* Appends each entry's ends to one another's lists, or only counts them if there are no lists. */
static void list_ends(const sheaf_sparse *a, const int32_t *col_of_row, int64_t *ends, int32_t *lists)
{
    const int64_t *starts = a->starts, *columns = a->col_indices;
    for (int64_t i = 0; i < a->rows; i++)
        for (int64_t s = starts[i]; s < starts[i + 1]; s++) {
            const int32_t u = col_of_row[i], v = (int32_t)columns[s];
            if (u == v)
                continue;
            if (lists) {
                lists[ends[u]] = v;
                lists[ends[v]] = u;
            }
            ends[u]++;
            ends[v]++;
        }
}

bool build_graph(pool *work, const sheaf_sparse *a, const int32_t *col_of_row, graph *g)
{
    const int32_t n = (int32_t)a->rows;
    int64_t *starts = TAKE(work, (int64_t)n + 1, int64_t), *ends = TAKE(work, n, int64_t);
    int32_t *lists = TAKE(work, 2 * a->entries, int32_t), *sorted = TAKE(work, 2 * a->entries, int32_t);
    *g = (graph){n, TAKE(work, (int64_t)n + 1, int64_t), lists};
    if (work->failed)
        return false;
    list_ends(a, col_of_row, starts + 1, NULL);
    for (int32_t v = 0; v < n; v++)
        starts[v + 1] += starts[v];
    memcpy(ends, starts, (size_t)n * sizeof *ends);
    list_ends(a, col_of_row, ends, lists);

    memcpy(ends, starts, (size_t)n * sizeof *ends);
    for (int32_t v = 0; v < n; v++)
        for (int64_t s = starts[v]; s < starts[v + 1]; s++) {
            const int32_t u = lists[s];
            if (ends[u] == starts[u] || sorted[ends[u] - 1] != v)
                sorted[ends[u]++] = v;
        }
    for (int32_t v = 0; v < n; v++) {
        const int64_t degree = ends[v] - starts[v];
        memcpy(g->neighbours + g->starts[v], sorted + starts[v], (size_t)degree * sizeof *sorted);
        g->starts[v + 1] = g->starts[v] + degree;
    }
    return true;
}
