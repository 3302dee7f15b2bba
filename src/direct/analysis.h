/* The analysis of one pattern, and its steps.
 *
 * B is A with each row moved to the column that it is matched with. The factorization is multifrontal on the
 * pattern of B + Bᵀ, whose vertices are thus A's columns. A vertex's place in the elimination is its step.
 *
 * The functions take what they return, and their scratch, from `work`, but an analysis's arrays from its own
 * pool. Those that return a bool give false for lack of memory. */
#ifndef SHEAF_DIRECT_ANALYSIS_H
#define SHEAF_DIRECT_ANALYSIS_H

#include "backend/direct.h"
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

/* A job of one system. Its parent is in the level above, whose depth is one less. */
typedef struct planned_job {
    int32_t first, last, depth;
    int32_t side; /* of its largest front */
    double area, flops;
} planned_job;

/* What is kept on the host lies in `memory`. What is needed only until the tables are on the device lies in
 * `draft`. */
typedef struct analysis {
    pool memory, draft;
    sheaf_direct_summary summary;
    sheaf_type type;
    bool positive;
    int32_t *row_exponents, *col_exponents; /* the scaling of matching.h; NULL if positive */

    int32_t *parents; /* of the fronts: a later one, or -1 */
    pattern_tables tables;
    int32_t entry_count;
    int64_t update_rows; /* the length of update_steps */

    int32_t width;
    planned_job *jobs;
    int32_t job_count;
    int64_t factor_cells, update_cells, scratch_cells; /* for each group */
} analysis;

typedef struct analysis_task {
    sheaf_sparse original; /* checked, in host memory */
    sheaf_sparse sorted; /* that as CSR with 64-bit indices from 0; for SHEAF_POSITIVE_LOWER, that triangle */
    int32_t positive;    /* as in the options */
    sheaf_ordering ordering;
    const int32_t *given;
    direct_limits limits;
    /* If given, and the matching agrees with this one's, the result has no systems and nothing else. */
    const analysis *earlier;
} analysis_task;

/* pattern.c: all the steps. `result` starts as zeros. SHEAF_UNSUPPORTED means too large for METIS. The steps
 * hold no memory but the pools', so they can be stopped wherever they take some. */
sheaf_status analyse_pattern(const analysis_task *task, const int *stop_flag, analysis *result);

/* Below, `a` is the task's sorted matrix. */

/* pivots.c: these set the rank, and the first also the scaling. `g` is the graph of `a`. */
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

/* fronts.c: sets update_steps and parent_places. `front_of` has each step's front. */
bool lay_out_fronts(pool *work, const graph *g, const elimination *e, int32_t *front_of, analysis *result);
/* The row of front f that belongs to `step`. */
int32_t place_in(const pattern_tables *tables, int32_t f, int32_t step);

/* entries.c: sets the tables of the entries, and their scaling. */
bool list_entries(pool *work, const analysis_task *task, const int32_t *front_of, analysis *result);

/* schedule.c: sets the jobs, the places of factors and updates, and the summary's costs. */
bool schedule_fronts(pool *work, const direct_limits *limits, analysis *result);

/* Stops far beyond any memory. */
static inline int64_t plus_cells(int64_t sum, int64_t more)
{
    return min64(sum + more, (int64_t)1 << 61);
}

/* The entries of L in the pivots' columns of a front. */
static inline int64_t trapezium(int64_t pivots, int64_t updates)
{
    return pivots * (pivots + 1) / 2 + pivots * updates;
}

#endif
