/* One cycle of GMRES (Saad and Schultz) for a batch of systems A·d = r. They go in step, and each stops by
 * itself.
 *
 * The caller holds the vectors. From v₀ = r/‖r‖ it builds an orthonormal V with A·Z = V·H, where H is
 * Hessenberg and zⱼ is the preconditioned vⱼ. The cycle finds the y that minimizes ‖e₀ − H·y‖, on the host.
 * Then d = ‖r‖·Z·y. A caller that keeps Z may precondition each step differently: that is flexible GMRES. */
#ifndef SHEAF_KRYLOV_GMRES_H
#define SHEAF_KRYLOV_GMRES_H

#include "runtime/context.h"
#include <complex.h>

typedef double complex number;

typedef struct gmres_system {
    int64_t lane; /* the caller's number for it */
    double norm;  /* ‖r‖ */
    double goal;  /* it stops at this share of ‖r‖ */

    /* H's latest column, down to the diagonal. In the end it is y, with an entry for each step. */
    number *column;
    double height; /* H's entry under that */
    double noise;  /* a column that adds no more than this to H's range is singular, and takes no step */

    bool busy, singular;
    int32_t steps;
    double share; /* of ‖r‖ that they leave */

    int32_t room;
    number *triangle; /* H's R, packed by columns */
    struct rotation *rotations;
} gmres_system;

typedef struct gmres_cycle {
    sheaf_context *ctx;
    gmres_system *first, *end; /* zeros, but for `lane`, `norm` and `goal` */
    int32_t most_steps;
    void *user;
    /* Step j of Arnoldi's process: sets `column`, `height` and `noise` of the busy systems. */
    sheaf_status (*extend)(const struct gmres_cycle *c, int32_t j);
    /* Follows each step. Like `extend`, it may clear `busy`. */
    sheaf_status (*follow)(const struct gmres_cycle *c);
    /* Forms each d. */
    sheaf_status (*combine)(const struct gmres_cycle *c);
} gmres_cycle;

sheaf_status run_gmres_cycle(const gmres_cycle *c);

#endif
