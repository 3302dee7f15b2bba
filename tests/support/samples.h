/* Seeded test matrices, rounded to their type. */
#ifndef SHEAF_TESTS_SAMPLES_H
#define SHEAF_TESTS_SAMPLES_H

#include "support/matrix.h"

typedef enum flavour {
    ORDINARY,
    TIED,      /* small integers, on which elimination is exact and most pivots tie; may be singular */
    SINGULAR,  /* one zero column; one negative diagonal entry, where a definite matrix is due */
    WITH_NAN,  /* in one entry */
    WITH_INF,  /* likewise */
    ENORMOUS,  /* well conditioned, near 1e300 (1e36 in single) */
    MINUTE,    /* likewise near 1e-300 (1e-36) */
    SUBNORMAL, /* small integers times a subnormal power of two, on which elimination is exact */
    /* The rest are for sample_rectangle and sample_hermitian only. The first four come from LAPACK's
       generator. */
    GRADED,        /* singular values that fall geometrically, to a few roundoffs */
    DEFICIENT,     /* of half the rank, but for rounding */
    NEAR_OVERFLOW, /* condition 2, at the scale of LAPACK's tests */
    NEAR_UNDERFLOW,
    TRIANGULAR,   /* upper, so that there is nothing to reduce */
    ZERO_COLUMNS, /* about half of them */
    ALL_ZERO,
    SCALED_COLUMNS, /* each by its own power of two, from nearly the whole range */
    SCALED_ROWS,
    /* These are hard for an iteration, but nothing special to QR. */
    CLUSTERED, /* values a few roundoffs apart, and one far from them */
    REPEATED,  /* three values */
    WILKINSON, /* tridiagonal, with pairs of values that nearly agree */
    GLUED,     /* such matrices of order 21, joined by entries of the root of the roundoff */
    HOLLOW,    /* tridiagonal with a zero diagonal, so that shifts tie */
    HOLED,     /* bidiagonal, with zeros here and there */
    ONES,      /* of rank 1: a reduction leaves rounding errors of rounding errors */
    DUST,      /* subnormal entries of no structure */
    FLAVOURS
} flavour;

extern const char *const flavour_names[];

typedef struct recipe {
    sheaf_type type;
    flavour flavour;
    random_state seed;
} recipe;

double flavour_scale(recipe r);

/* Entries of no structure, times `scale`. They are always finite. */
matrix sample_entries(recipe r, int rows, int cols, double scale);

/* A matrix that needs pivoting. It is well conditioned if `tame`. */
matrix sample_general(recipe r, int rows, int cols, bool tame);

/* A matrix of any flavour, for QR. It is spoiled already. */
matrix sample_rectangle(recipe r, int rows, int cols);

/* The same, but Hermitian. Its eigenvalues have both signs. */
matrix sample_hermitian(recipe r, int order);

/* A matrix whose triangles and leading blocks are well conditioned. */
matrix sample_dominant(recipe r, int rows, int cols, double scale);

/* A Hermitian positive definite matrix. *failure is the pivot, from 1, that its flavour spoils, or 0. */
matrix sample_definite(recipe r, int order, int *failure);

/* Applies SINGULAR, WITH_NAN or WITH_INF. Returns the column, from 1, or 0 if nothing changed. */
int spoil(recipe r, matrix a);

/* A copy with junk, which is NaN for most seeds, outside the triangle, and on the diagonal if it is a unit.
 */
matrix with_junk(recipe r, matrix a, sheaf_triangle triangle, sheaf_diagonal diagonal);

/* The same for a Hermitian matrix, which also gets junk in its diagonal's imaginary parts. */
matrix hermitian_with_junk(recipe r, matrix a, sheaf_triangle triangle);

#endif
