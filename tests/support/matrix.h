/* Reference arithmetic. Matrices of every type are held in double complex, in scratch memory. */
#ifndef SHEAF_TESTS_MATRIX_H
#define SHEAF_TESTS_MATRIX_H

#include "support/harness.h"
#include <complex.h>
#include <math.h>

/* LAPACK's own threshold for a residual in units of rounding error. */
#define RATIO_LIMIT 30.0

typedef double complex number;

typedef struct matrix {
    int rows, cols;
    number *values; /* by columns */
} matrix;

static inline number *at(matrix a, int row, int col)
{
    return &a.values[row + (size_t)col * a.rows];
}

static inline size_t element_count(matrix a)
{
    return (size_t)a.rows * a.cols;
}

/* Unlike re + im·I, this keeps a NaN in one part out of the other. */
static inline number make_number(double re, double im)
{
    const union {
        double parts[2];
        number whole;
    } both = {{re, im}};
    return both.whole;
}

static inline double magnitude(number x)
{
    return fabs(creal(x)) + fabs(cimag(x));
}

char type_letter(sheaf_type type);
bool is_single(sheaf_type type);
double unit_roundoff(sheaf_type type);

double smallest_normal(sheaf_type type);

/* Convert `count` elements that lie `step` elements apart in memory. */
void store_numbers(sheaf_type type, void *to, size_t step, const number *from, size_t count);
void load_numbers(sheaf_type type, number *to, const void *from, size_t step, size_t count);

matrix zeros(int rows, int cols);
matrix filled(int rows, int cols, number value);
matrix unit_columns(int rows, int cols);
matrix identity(int order);
matrix copy_of(matrix a);
matrix scaled(matrix a, number factor);
matrix unscaled(matrix a, double scale); /* divides, so `scale` may be subnormal */
matrix block_of(matrix a, int row, int col, int rows, int cols);
matrix reversed(matrix a); /* both rows and columns */
matrix difference(matrix a, matrix b);
matrix magnitudes(matrix a);
matrix transformed(matrix a, sheaf_transpose trans);
matrix product(matrix a, matrix b);
void round_to(sheaf_type type, matrix a);
void swap_rows(matrix a, int first, int second);

/* The leading rows × cols block of one triangle, with zeros in the other. */
matrix triangle_of(matrix a, int rows, int cols, sheaf_triangle triangle, sheaf_diagonal diagonal);

/* The largest column sum; NaN if any entry is. */
double norm(matrix a);
double frobenius_norm(matrix a);       /* without overflow or underflow */
double column_norm(matrix a, int col); /* likewise */
double worse(double a, double b);      /* the larger; NaN if either is */
bool all_finite(matrix a);
bool all_nan(matrix a);
bool same_bits(matrix a, matrix b);

/* error / (size · roundoff), but 0 for no error. */
double ratio_of(sheaf_type type, double error, double size);

/* The worst of ‖b - A·x‖ / (‖A‖·‖x‖·roundoff) over the columns. */
double solution_ratio(sheaf_type type, matrix a, matrix x, matrix b);

/* Factors `a` in place with LAPACK, in the given type, and returns its info. */
int lapack_getrf(sheaf_type type, matrix a, matrix pivots);

#endif
