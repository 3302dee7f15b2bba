/* The analysis of one pattern, and its steps.
 *
 * B is A with each row moved to the column that it is matched with. The factorization is multifrontal on the
 * pattern of B + Bᵀ, whose vertices are thus A's columns. A vertex's place in the elimination is its step.
 *
 * The functions take what they return, and their scratch, from `work`, but an analysis's arrays from its own
 * pool. Those that return a bool give false for lack of memory. */
#ifndef SHEAF_DIRECT_ANALYSIS_H
#define SHEAF_DIRECT_ANALYSIS_H

#include "core/context.h"
#include "direct/pool.h"
#include <sheaf/direct.h>

/* Undirected, without loops. Each vertex's neighbours ascend. */
typedef struct graph {
    int32_t n;
    int64_t *starts;
    int32_t *neighbours;
} graph;

/* An order of elimination that is a postorder of its tree. */
typedef struct elimination {
    sheaf_ordering ordering;
    int32_t *vertex_at, *step_of;
    int32_t *parents; /* by steps; -1 at a root */
    int32_t *counts;  /* by steps: the entries in that column of L, with the diagonal */
    int64_t entries;  /* of L */
} elimination;

/* A supernode's dense square matrix. Its rows and columns are its pivots, and then the later steps that those
 * update. What is left after the pivots, the update matrix, is added to the parent. */
typedef struct front {
    int32_t first, pivots; /* it takes the steps from `first` on */
    int32_t updates;
    int32_t parent; /* a later front, or -1 */
    int64_t start;  /* in update_steps and parent_places */
} front;

/* If positive, an entry with row < col stands for its conjugate at (col, row). */
typedef struct entry_place {
    int32_t front, row, col;
} entry_place;

typedef struct analysis {
    pool memory;
    sheaf_direct_summary summary;
    sheaf_type type;
    bool positive;
    int32_t *row_exponents, *col_exponents; /* the scaling of matching.h; NULL if positive */

    front *fronts;          /* in postorder */
    int32_t *update_steps;  /* each front's ascend */
    int32_t *parent_places; /* for each of those, its row in the parent */
    entry_place *places;    /* for each entry of A, or of its lower triangle, as sorted CSR */

    /* Level l has the fronts schedule[level_starts[l] .. level_starts[l + 1] - 1]. Their parents are in level
     * l + 1. */
    int32_t *level_starts, *schedule;
} analysis;

struct sheaf_direct {
    pool memory;
    sheaf_context *ctx;
    int64_t count;
    analysis *patterns;
};

/* Below, `a` is sorted CSR in host memory, with 64-bit indices from 0. */

/* pattern.c: all the steps. `result` starts as zeros. SHEAF_UNSUPPORTED means too large for METIS. */
sheaf_status analyse_pattern(const sheaf_sparse *a, bool positive, sheaf_ordering ordering,
                             const int32_t *given, analysis *result);

/* pivots.c: these set the rank, and the first also the scaling. `g` is the graph of a's lower triangle. */
bool match_rows(pool *work, const sheaf_sparse *a, int32_t *col_of_row, analysis *result);
bool find_symmetric_rank(pool *work, const sheaf_sparse *a, const graph *g, analysis *result);

/* graph.c */
bool build_graph(pool *work, const sheaf_sparse *a, const int32_t *col_of_row, graph *g);

/* ordering.c, amd.c and metis.c */
sheaf_status choose_elimination(pool *work, const graph *g, sheaf_ordering ordering, const int32_t *given,
                                elimination *e);
sheaf_status order_by_amd(pool *work, const graph *g, int32_t *order);
sheaf_status order_by_metis(pool *work, const graph *g, int32_t *order);

/* tree.c: sets e's vertex_at, step_of and parents, for an order with the same fill as `order`. */
bool build_tree(pool *work, const graph *g, const int32_t *order, elimination *e);

/* counts.c */
bool count_columns(pool *work, const graph *g, elimination *e);

/* supernodes.c: makes the fronts, and renumbers the steps so that each front's follow one another. Of e, only
 * vertex_at and step_of are brought up to date. */
bool find_supernodes(pool *work, int32_t n, elimination *e, analysis *result);

/* fronts.c: sets update_steps, parent_places and places. */
bool lay_out_fronts(pool *work, const sheaf_sparse *a, const int32_t *col_of_row, const graph *g,
                    const elimination *e, analysis *result);

/* schedule.c: sets the levels, and the summary's costs. */
bool schedule_fronts(pool *work, analysis *result);

/* The entries of L in the pivots' columns of a front. */
static inline int64_t trapezium(int64_t pivots, int64_t updates)
{
    return pivots * (pivots + 1) / 2 + pivots * updates;
}

#endif
