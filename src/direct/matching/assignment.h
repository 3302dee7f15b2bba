/*
 * The assignment problem with costs c(i, j) = −log₂|a(i, j)|, by shortest augmenting paths (Olschowka and
 * Neumaier 1996; Duff and Koster 2001). Rows and columns carry duals u and v. The slack c(i, j) − u(i) − v(j)
 * is never negative, and is zero on matched entries, so 2^u and 2^v are the scaling.
 */
#ifndef SHEAF_DIRECT_MATCHING_ASSIGNMENT_H
#define SHEAF_DIRECT_MATCHING_ASSIGNMENT_H

#include "runtime/stop.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { NONE = -1 };

typedef struct {
    double dual;
    double distance; /* from the search's root: ∞ if not reached, −∞ if closed to all searches */
    int32_t row;     /* its partner */
    int32_t from;    /* the row before it on the shortest path */
    int32_t place;   /* in the heap, or in the row before it */
    int32_t sweep;   /* the last that saw it */
} column;

typedef struct {
    double distance;
    int32_t column;
} candidate;

typedef struct {
    int32_t n;
    const int64_t *starts;
    const int32_t *indices;
    double *costs; /* ∞ for an absent entry */
    double *row_duals;
    int32_t *column_of_row;
    column *columns;
    candidate *heap;
    /* The columns that failed searches have closed, in order, then those that this search has settled. */
    int32_t *settled;
    int32_t heap_count, closed_count, settled_count;
    int64_t allowance; /* how many more entries the searches may visit */
} assignment;

static inline double slack(const assignment *s, int32_t i, int64_t entry)
{
    return s->costs[entry] - s->row_duals[i] - s->columns[s->indices[entry]].dual;
}

static inline double lesser(double x, double y)
{
    return x < y ? x : y;
}

static inline void pair(assignment *s, int32_t i, int32_t j)
{
    s->column_of_row[i] = j;
    s->columns[j].row = i;
}

/* Swaps the matched and unmatched entries on the path that ends in a free column. */
static inline void flip_path(assignment *s, int32_t j)
{
    while (j != NONE) {
        const int32_t i = s->columns[j].from, given_up = s->column_of_row[i];
        pair(s, i, j);
        j = given_up;
    }
}

/* Lowers the distance of each column in row i to the slack there. */
static inline void note_slacks(assignment *s, int32_t i)
{
    for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++) {
        column *c = &s->columns[s->indices[k]];
        c->distance = lesser(c->distance, slack(s, i, k));
    }
}

/* ties.c */

/* Extends the matching over entries without slack, the diagonal first, as far as is cheap. */
void sheaf_match_ties(assignment *s);
/* Extends it to the structural rank, whatever the costs. */
void sheaf_match_pattern(assignment *s);

/* paths.c */

/* Matches all rows that can be. Returns the rank, or NONE if the allowance runs out. */
int32_t sheaf_match_by_paths(assignment *s);
/* Gives the matched columns the largest duals that they can have, up to `limits`. */
void sheaf_raise_matched_columns(assignment *s, const double *limits);

/* auction.c */

/* Lowers the columns' duals to nearly optimal ones, in linear time. Spoils the matching. */
void sheaf_auction(assignment *s);

#endif
