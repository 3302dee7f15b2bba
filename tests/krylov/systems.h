/* Linear systems for the Krylov solvers, and the judgement of a solve. */
#ifndef SHEAF_TESTS_KRYLOV_SYSTEMS_H
#define SHEAF_TESTS_KRYLOV_SYSTEMS_H

#include "support/operand.h"

enum { METHODS = 3 };
extern const char *const method_names[METHODS];

/* A matrix as an operator that calls Sheaf. */
typedef struct map {
    matrix entries;  /* square, or one column for a diagonal matrix; without values there is no operator */
    int faulty_call; /* from 1: this call returns `fault`, or if that is SHEAF_OK, is off by `excess` */
    sheaf_status fault;
    double excess;
    int calls;
} map;

/* With a team, every rank holds all of this, and works on its rows. */
typedef struct linear_system {
    map a, preconditioner;
    matrix b, x; /* x is the guess, or without values NaN; and then the result */
    layout b_layout, x_layout;
    sheaf_memory memory;
    sheaf_krylov_options options;
    const sheaf_team *team;
    const int32_t *starts; /* of the ranks' rows */
    sheaf_krylov_result result;
} linear_system;

/* A well-conditioned system that suits the method. */
linear_system sample_system(const test *self, random_state *rng, sheaf_method method, int n, int columns);
/* A diagonal one, with entries from 1 to `condition`. */
linear_system diagonal_system(const test *self, random_state *rng, sheaf_method method, int n,
                              double condition);
/* The inverse of a square matrix's diagonal. */
matrix jacobi(sheaf_type type, matrix a);

/* A function for options.progress. */
int stop_at_two(void *user, int32_t iteration, double residual);

sheaf_status solve_system(const test *self, linear_system *s);

/* The largest relative residual of s->x, in double precision. */
double true_residual(const linear_system *s);
/* The result must tell that residual, to within the rounding of one product. */
void expect_honest(const test *self, const linear_system *s);
void expect_solved(const test *self, linear_system *s);
void expect_unsolved(const test *self, linear_system *s, const char *cause);

#endif
