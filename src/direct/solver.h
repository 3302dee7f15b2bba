/* The vectors of one wave, and the iterations on them. A lane is one column of one system. Lanes are numbered
 * by column, then by group, then by their place in it. */
#ifndef SHEAF_DIRECT_SOLVER_H
#define SHEAF_DIRECT_SOLVER_H

#include "direct/direct.h"
#include "krylov/refine.h"

#include <math.h>

/* How far a lane has come. */
typedef struct progress {
    lane_error norms; /* of x */
    int32_t refinements, iterations;
    bool has_replaced_pivots;
} progress;

typedef struct solver {
    const call *c;
    const wave_plan *plan;
    int32_t columns;
    bool transposed;
    int64_t lanes;
    pool memory;

    /* On the host, for each lane. The operations may leave out lanes that are not busy. */
    bool *busy;
    system_error *errors; /* the backward errors that count */
    progress *progress;
    lane_error *measures;
    sheaf_scalar *sums;
    weight_pair *weights;
    solution_norms *norms;

    /* On the device. */
    void *b, *x, *residual;
    void *trial; /* NULL until it is needed */
    void *units; /* likewise. From then on, inner products take each row in its own unit. */
    void *work, *results, *sent_weights, *sent_norms;
    bool *sent_active;

    void *fetched;
    bool *active; /* for each group */
    bool any_busy, all_active;
} solver;

/* vectors.c */

double solving_bytes(const wave *w, int32_t columns);
/* Takes the workspace, which stays taken. Call close_solver even after a failure. */
sheaf_status open_solver(solver *s, const call *c, const wave_plan *plan, int32_t columns, bool transposed);
void close_solver(solver *s);
sheaf_status take_vector(const solver *s, void **vector);

/* The system of a lane, or -1 where the group has none. */
int64_t system_of(const solver *s, int64_t lane);
/* Call it after changing `busy`. It sets `any_busy`. */
sheaf_status choose_groups(solver *s);

/* x = M⁻¹·b, for the product M of the factors. They may be one vector. */
sheaf_status apply_inverse(const solver *s, const void *b, void *x);
/* These two set `measures` and `sums`. */
sheaf_status find_residual(const solver *s, const void *b, const void *x, void *residual);
sheaf_status find_dots(const solver *s, const void *a, const void *b);
/* Finds the residual of s->b again, with floors for the lanes whose strict error is over `bound` without
 * them. It sets the units, if there are any. */
sheaf_status add_floors(const solver *s, const void *x, double bound);
/* By `weights`. */
sheaf_status add_multiples(const solver *s, const void *a, const void *b, void *sum);

double backward_error(error_norms norms);

/* Keeps a NaN. */
static inline double larger(double a, double b)
{
    return a >= b || isnan(a) ? a : b;
}

static inline weight_pair real_weights(double of_a, double of_b)
{
    return (weight_pair){{of_a, 0}, {of_b, 0}};
}

/* refine.c: solves for s->b in the busy lanes. */
sheaf_status solve_and_refine(solver *s, const sheaf_direct_options *options);

/* singular.c: searches the wave's suspects for null vectors. */
sheaf_status search_suspects(const call *c, sheaf_direct *direct, const wave_plan *plan);

/* arnoldi.c: s->trial becomes a correction for s->residual, which has just been measured, that aims at an
 * error of `target`. */
sheaf_status correct_by_gmres(solver *s, double target);

#endif
