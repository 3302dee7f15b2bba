/* Relaxed supernodes. Runs of columns with one pattern are found first. Then, from the leaves up, each joins
 * its parent if the two together store few zeros. */
#include "direct/analysis.h"

typedef struct supernode {
    int32_t pivots, updates, parent;
    int32_t front;
    int64_t entries; /* of L, without zeros */
    bool joined;     /* to its parent */
} supernode;

/* The share of zeros that a supernode may store. A small front costs more in overhead than in arithmetic. */
static double tolerated_zeros(int32_t pivots)
{
    return pivots <= 4 ? 0.3 : pivots <= 16 ? 0.15 : pivots <= 64 ? 0.05 : 0.02;
}

static int32_t find_runs(int32_t n, const elimination *e, int32_t *node_of, supernode *nodes)
{
    int32_t count = 0;
    for (int32_t j = 0; j < n; j++) {
        count += !j || e->parents[j - 1] != j || e->counts[j - 1] != e->counts[j] + 1;
        node_of[j] = count - 1;
        supernode *node = &nodes[count - 1];
        node->pivots++;
        node->entries += e->counts[j];
        node->updates = e->counts[j] - 1;
        node->parent = e->parents[j];
    }
    for (int32_t s = 0; s < count; s++)
        if (nodes[s].parent >= 0)
            nodes[s].parent = node_of[nodes[s].parent];
    return count;
}

/* A child updates only its parent's rows, so joining adds just its pivots. Returns how many are left. */
static int32_t relax(supernode *nodes, int32_t count)
{
    int32_t left = 0;
    for (supernode *node = nodes; node < nodes + count; node++) {
        if (node->parent >= 0) {
            supernode *parent = &nodes[node->parent];
            const int32_t pivots = parent->pivots + node->pivots;
            const int64_t entries = parent->entries + node->entries;
            const int64_t stored = trapezium(pivots, parent->updates);
            node->joined = (double)(stored - entries) <= tolerated_zeros(pivots) * (double)stored;
            if (node->joined) {
                parent->pivots = pivots;
                parent->entries = entries;
            }
        }
        if (!node->joined)
            node->front = left++;
    }
    return left;
}

/* Leaves each front's `first` at the end of its steps. */
static void make_fronts(supernode *nodes, int32_t count, int32_t n, analysis *result)
{
    for (int32_t s = count - 1, end = n; s >= 0; s--) {
        supernode *node = &nodes[s];
        const int32_t above = node->parent < 0 ? -1 : nodes[node->parent].front;
        if (node->joined) {
            node->front = above;
            continue;
        }
        result->tables.fronts[node->front] =
            (front){.first = end, .pivots = node->pivots, .updates = node->updates, .eldest = node->front};
        result->parents[node->front] = above;
        end -= node->pivots;
    }
}

bool find_supernodes(pool *work, int32_t n, elimination *e, analysis *result)
{
    int32_t *node_of = TAKE(work, n, int32_t);
    supernode *nodes = TAKE(work, n, supernode);
    if (work->failed)
        return false;
    const int32_t count = find_runs(n, e, node_of, nodes);
    result->summary.supernodes = relax(nodes, count);
    front *fronts = result->tables.fronts = TAKE(&result->draft, result->summary.supernodes, front);
    result->parents = TAKE(&result->draft, result->summary.supernodes, int32_t);
    if (result->draft.failed)
        return false;
    make_fronts(nodes, count, n, result);
    for (int32_t f = 0; f < result->summary.supernodes; f++)
        if (result->parents[f] >= 0)
            fronts[result->parents[f]].eldest = min32(fronts[result->parents[f]].eldest, fronts[f].eldest);
    for (int32_t j = n - 1; j >= 0; j--)
        e->step_of[e->vertex_at[j]] = --fronts[nodes[node_of[j]].front].first;
    for (int32_t v = 0; v < n; v++)
        e->vertex_at[e->step_of[v]] = v;
    return true;
}
