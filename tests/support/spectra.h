/* What the judges of eigenvalues and of the SVD share. */
#ifndef SHEAF_TESTS_SPECTRA_H
#define SHEAF_TESTS_SPECTRA_H

#include "support/trial.h"

/* The slots that these operations begin with. */
enum { A, SPECTRUM, FIRST_VECTORS };

/* A problem's matrix divided by `scale`, so that it is near 1, and LAPACK's values for that. */
typedef struct balanced {
    sheaf_type type;
    matrix a, due;
    double scale;
    double size; /* the norm, and what rounding to a subnormal value may cost */
    int side;    /* the longer one */
} balanced;

double power_of_four_near(double size);
balanced balance(sheaf_type type, matrix a); /* leaves `due` to the caller */

/* LAPACK's ratios for these problems count in units of the last place, which are two roundoffs. */
bool expect_ulps(sheaf_type type, double error, double size, const char *what);

int spare_room(const trial *t); /* lines that an output has beyond what it needs */
matrix unwritten_values(const trial *t, const problem *p);

/* The leading `count` values, divided by `scale`. */
matrix values_of(const problem *p, int count, double scale);
matrix times_diagonal(matrix a, matrix diagonal);

/* Whether the slot is as it was outside its leading block and, if the problem has failed, NaN inside. */
bool expect_block(const trial *t, const problem *p, int slot_index, int rows, int cols);

/* The values are in order, and near the first of LAPACK's. */
bool expect_values(const balanced *b, matrix values, bool ascending);

/* Qᴴ·image = I, where `image` is Q or B·Q. */
bool expect_orthonormal(sheaf_type type, matrix q, matrix image, const char *what);

/* The sign convention, in a column that is known to within `doubt` of its largest entry. */
bool expect_sign(sheaf_type type, matrix vectors, int col, double doubt);

/* The workspace is under twice the input's size plus 64 MB. */
void expect_spectral_workspace(const sheaf_context *ctx, size_t input_bytes);

#endif
