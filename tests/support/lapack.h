/* LAPACK's routines as oracles, in double precision, and its generator of test matrices. */
#ifndef SHEAF_TESTS_LAPACK_H
#define SHEAF_TESTS_LAPACK_H

#include "support/matrix.h"

/* A real or complex matrix with the given singular values or eigenvalues, not rounded to `type`. */
matrix lapack_latms(sheaf_type type, int rows, int cols, bool hermitian, double *values, random_state seed);

/* Factors `a` in place. Returns the T factors, in blocks of SHEAF_QR_BLOCK; tau is on their diagonals. */
matrix lapack_geqrt(matrix a);

/* op(Q)·c or c·op(Q), for the Q of as many reflectors as `tau` has rows. Any transposition is the adjoint. */
matrix lapack_unmqr(sheaf_side side, sheaf_transpose trans, matrix a, matrix tau, matrix c);

/* T, with its zeros. */
matrix lapack_larft(sheaf_direction direction, sheaf_storage storage, matrix v, matrix tau);

matrix lapack_larfb(sheaf_side side, sheaf_transpose trans, sheaf_direction direction, sheaf_storage storage,
                    matrix v, matrix t, matrix c);

typedef struct least_squares {
    matrix x;
    int rank;
    double condition; /* of the part of A that counts, estimated in the 1-norm */
    double dropped;   /* the Frobenius norm of the rest */
} least_squares;

least_squares lapack_gelsy(matrix a, matrix b, double rcond);

/* The ascending eigenvalues of A, or of the pencil with `b`, as a column. `type` says if they are complex. */
matrix lapack_eigenvalues(sheaf_type type, matrix a, const matrix *b);

/* The descending singular values, as gesvd finds them in `type`. */
matrix lapack_singular_values(sheaf_type type, matrix a);

#endif
