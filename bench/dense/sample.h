/* One member under test, and plain arithmetic on its operands in double complex. */
#ifndef BENCH_SAMPLE_H
#define BENCH_SAMPLE_H

#include "problem.h"

#include <complex.h>

typedef double complex number;

typedef struct matrix {
    int64_t rows, cols;
    number *at; /* column-major */
} matrix;

struct sample {
    const problem *p;
    int index;
    arena *memory; /* holds every matrix that is returned here */
};

typedef enum moment { BEFORE, AFTER } moment;

/* An operand as it was generated, or as it is now. */
matrix load(const sample *s, role r, moment when);

matrix zeros(const sample *s, int64_t rows, int64_t cols);
/* A column of entries of modulus 0.5 to 1. */
matrix random_column(const sample *s, int64_t rows);

typedef enum part { LOWER, UNIT_LOWER, UPPER, LOWER_ADJOINT, HERMITIAN, SYMMETRIC } part;

/* The matrix that one triangle of `a` stands for. */
matrix expand(const sample *s, matrix a, part which);
matrix transposed(const sample *s, matrix a, sheaf_transpose how);

/* A·x for a column x. */
matrix times(const sample *s, matrix a, matrix x);

/* The largest row sum, or NaN. */
double norm(const sample *s, matrix a);
/* ‖x − y‖ for two columns. */
double distance(const sample *s, matrix x, matrix y);

#endif
