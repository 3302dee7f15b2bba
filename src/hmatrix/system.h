/* What the steps of sheaf_hmatrix_solve share. Their vectors are this rank's rows, in the order of the
 * clusters, in device memory. They run outside the context, since a solve calls the user back. */
#ifndef SHEAF_HMATRIX_SYSTEM_H
#define SHEAF_HMATRIX_SYSTEM_H

#include "hmatrix/matrix.h"

typedef struct linear_system {
    sheaf_hmatrix *h;
    collective *collective;
    sheaf_krylov_options options; /* as they were given */
    jacobi_merit merit;
    buffer b, x, whole;
    int32_list order; /* with two sets of points: the row position of each column position's index */
} linear_system;

/* The solve for one vector. */
typedef struct column {
    char *b, *x; /* NULL if there is no vector, to have the options checked */
    bool has_guess;
    double tolerance; /* 0 for the default */
    int32_t iterations;
    double residual;
} column;

/* iterate.c */

/* In a team, copies this rank's rows of a vector among the others'. It runs within the context. */
sheaf_status make_whole(const linear_system *s, collective *m, const void **vector);
/* y = H·x, for a linear_system. */
sheaf_status apply_matrix(void *system, sheaf_context *ctx, const void *x, void *y);
bool has_iterations_left(const linear_system *s, const column *c);
/* Improves x until its residual is within the tolerance, and adds to the iterations. */
sheaf_status iterate(linear_system *s, column *c);

/* judge.c */

/* For a matrix that is judged: iterates on until x is within FORWARD_TOLERANCE, or fails. A column is
 * `stuck` if its residual will not fall further. */
sheaf_status judge(linear_system *s, column *c, bool stuck);

#endif
