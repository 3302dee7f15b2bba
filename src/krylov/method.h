/* A solve goes in rounds. In each, a method finds a correction from its own recurrences; rounds.c then takes
 * the true residual, and starts the next round from that. */
#ifndef SHEAF_KRYLOV_METHOD_H
#define SHEAF_KRYLOV_METHOD_H

#include "krylov/space.h"

/* The vectors that all methods have. Their own follow the residual. */
enum { RIGHT_SIDE, SOLUTION, CORRECTION, PRECONDITIONED, RESIDUAL };

/* Why a round, or a column's solve, ended. */
typedef enum ending {
    GOING,
    REACHED,
    RESTARTED,
    STAGNANT,
    OUT_OF_ITERATIONS,
    BROKEN_DOWN,
    SINGULAR,
    INDEFINITE_MATRIX,
    INDEFINITE_PRECONDITIONER,
    NOT_FINITE,
    BAD_RIGHT_SIDE,
    BAD_GUESS
} ending;

typedef struct solver {
    space *space;
    const sheaf_operator *a, *preconditioner;
    sheaf_krylov_options options; /* with the defaults filled in */
    double roundoff;

    /* Of the column at hand. */
    int32_t iterations;
    double residual; /* the true one of SOLUTION, relative to b */
    double goal;     /* the round may end at this share of it */
    ending ending;
} solver;

/* Each takes RESIDUAL, of norm 1, and a CORRECTION of 0. It improves the latter, as the d of A·d = r, until
 * it has set s->ending. */
sheaf_status gmres_round(solver *s);
sheaf_status bicgstab_round(solver *s);
sheaf_status cg_round(solver *s);

/* Solves for RIGHT_SIDE, from the guess in SOLUTION if there is one. */
sheaf_status solve_column(solver *s);

/* Counts an iteration that has left this share of the round's residual, and may end the round. */
sheaf_status count_iteration(solver *s, double share);

static inline sheaf_status end_with(solver *s, ending cause)
{
    s->ending = cause;
    return SHEAF_OK;
}

static inline sheaf_status multiply(solver *s, int32_t from, int32_t to)
{
    return space_apply(s->space, s->a, "operator", from, to);
}

/* Sets *result to the vector that holds M·v: without a preconditioner, v itself. */
static inline sheaf_status precondition(solver *s, int32_t v, int32_t *result)
{
    *result = s->preconditioner ? PRECONDITIONED : v;
    return s->preconditioner ? space_apply(s->space, s->preconditioner, "preconditioner", v, PRECONDITIONED)
                             : SHEAF_OK;
}

#endif
