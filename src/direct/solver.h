/* The vectors of one wave, and the iterations on them. A lane is one column of one system. Lanes are numbered
 * by column, then by group, then by their place in it. */
#ifndef SHEAF_DIRECT_SOLVER_H
#define SHEAF_DIRECT_SOLVER_H

#include "direct/direct.h"

typedef struct solver {
    const call *c;
    const wave_plan *plan;
    int32_t columns;
    bool transposed;
    int64_t lanes;
    pool memory;

    /* On the host, for each lane. The operations may leave out lanes that are not busy. */
    bool *busy;
    lane_error *measures;
    sheaf_scalar *sums;
    weight_pair *weights;

    /* On the device. */
    void *b, *x, *residual;
    void *trial; /* NULL until it is needed */
    void *work, *results, *sent_weights;
    bool *sent_active;

    void *fetched;
    bool *active, all_active; /* for each group */
} solver;

/* vectors.c */

double solving_bytes(const wave *w, int32_t columns);
/* Takes the workspace, which stays taken. Call close_solver even after a failure. */
sheaf_status open_solver(solver *s, const call *c, const wave_plan *plan, int32_t columns, bool transposed);
void close_solver(solver *s);
sheaf_status take_vector(const solver *s, void **vector);

/* The system of a lane, or -1 where the group has none. */
int64_t system_of(const solver *s, int64_t lane);
/* Call it after changing `busy`. */
sheaf_status choose_groups(solver *s, bool *any);

/* x = M⁻¹·b, for the product M of the factors. They may be one vector. */
sheaf_status apply_inverse(const solver *s, const void *b, void *x);
/* These two set `measures` and `sums`. */
sheaf_status find_residual(const solver *s, const void *b, const void *x, void *residual);
sheaf_status find_dots(const solver *s, const void *a, const void *b);
/* By `weights`. */
sheaf_status add_multiples(const solver *s, const void *a, const void *b, void *sum);

double backward_error(error_norms norms);

static inline weight_pair real_weights(double of_a, double of_b)
{
    return (weight_pair){{of_a, 0}, {of_b, 0}};
}

/* How far a lane has come. */
typedef struct progress {
    double error; /* the larger of the scaled and the plain backward error */
    lane_error norms;
    int32_t refinements, iterations;
} progress;

/* refine.c: solves for s->b in the busy lanes. */
sheaf_status solve_and_refine(solver *s, const sheaf_direct_options *options, progress *lanes);

/* gmres.c: s->trial becomes a correction for s->residual, which has just been measured, that aims at an error
 * of `target`. */
sheaf_status correct_by_gmres(solver *s, double target, progress *lanes);

#endif
