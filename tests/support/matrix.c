#include "support/matrix.h"

#include <cblas.h>
#include <float.h>
#include <string.h>

/* The recursive LU is LAPACK's own code in every BLAS, where getrf is often replaced. */
typedef void lapack_lu(const int *rows, const int *cols, void *a, const int *ld, int *pivots, int *info);
lapack_lu sgetrf2_, dgetrf2_, cgetrf2_, zgetrf2_;

char type_letter(sheaf_type type)
{
    return "?sdczi"[type];
}

bool is_single(sheaf_type type)
{
    return type == SHEAF_F32 || type == SHEAF_C64;
}

double unit_roundoff(sheaf_type type)
{
    return (is_single(type) ? FLT_EPSILON : DBL_EPSILON) / 2;
}

double smallest_normal(sheaf_type type)
{
    return is_single(type) ? FLT_MIN : DBL_MIN;
}

void store_numbers(sheaf_type type, void *to, size_t step, const number *from, size_t count)
{
    const size_t parts = 1 + is_complex(type);
    for (size_t part = 0; part < parts; part++)
        for (size_t i = 0; i < count; i++) {
            const double value = part ? cimag(from[i]) : creal(from[i]);
            const size_t place = i * step * parts + part;
            if (type == SHEAF_I32)
                ((int32_t *)to)[place] = (int32_t)value;
            else if (is_single(type))
                ((float *)to)[place] = (float)value;
            else
                ((double *)to)[place] = value;
        }
}

void load_numbers(sheaf_type type, number *to, const void *from, size_t step, size_t count)
{
    const float *floats = from;
    const double *doubles = from;
    for (size_t i = 0, place = 0; i < count; i++, place += step)
        to[i] = type == SHEAF_I32   ? ((const int32_t *)from)[place]
                : type == SHEAF_F32 ? floats[place]
                : type == SHEAF_F64 ? doubles[place]
                : type == SHEAF_C64 ? make_number(floats[2 * place], floats[2 * place + 1])
                                    : make_number(doubles[2 * place], doubles[2 * place + 1]);
}

/* With a spare column, since some of OpenBLAS's kernels read one element past a row. */
matrix zeros(int rows, int cols)
{
    return (matrix){rows, cols, scratch(sizeof(number) * rows * (cols + (size_t)(cols > 0)))};
}

matrix filled(int rows, int cols, number value)
{
    const matrix a = zeros(rows, cols);
    for (size_t i = 0; i < element_count(a); i++)
        a.values[i] = value;
    return a;
}

matrix unit_columns(int rows, int cols)
{
    const matrix a = zeros(rows, cols);
    for (int i = 0; i < min32(rows, cols); i++)
        *at(a, i, i) = 1;
    return a;
}

matrix identity(int order)
{
    return unit_columns(order, order);
}

matrix copy_of(matrix a)
{
    const matrix copy = zeros(a.rows, a.cols);
    memcpy(copy.values, a.values, sizeof(number) * element_count(a));
    return copy;
}

matrix scaled(matrix a, number factor)
{
    const matrix result = zeros(a.rows, a.cols);
    for (size_t i = 0; factor != 0 && i < element_count(a); i++)
        result.values[i] = factor * a.values[i];
    return result;
}

matrix unscaled(matrix a, double scale)
{
    const matrix result = copy_of(a);
    for (size_t i = 0; scale != 1 && i < element_count(a); i++)
        result.values[i] /= scale;
    return result;
}

matrix block_of(matrix a, int row, int col, int rows, int cols)
{
    const matrix result = zeros(rows, cols);
    for (int j = 0; j < cols && rows; j++)
        memcpy(at(result, 0, j), at(a, row, col + j), sizeof(number) * rows);
    return result;
}

matrix reversed(matrix a)
{
    const matrix result = zeros(a.rows, a.cols);
    for (size_t i = 0, count = element_count(a); i < count; i++)
        result.values[i] = a.values[count - 1 - i];
    return result;
}

matrix difference(matrix a, matrix b)
{
    const matrix result = zeros(a.rows, a.cols);
    for (size_t i = 0; i < element_count(a); i++)
        result.values[i] = a.values[i] - b.values[i];
    return result;
}

matrix magnitudes(matrix a)
{
    const matrix result = zeros(a.rows, a.cols);
    for (size_t i = 0; i < element_count(a); i++)
        result.values[i] = magnitude(a.values[i]);
    return result;
}

matrix transformed(matrix a, sheaf_transpose trans)
{
    if (trans == SHEAF_NO_TRANS)
        return a;
    const matrix result = zeros(a.cols, a.rows);
    for (int j = 0; j < a.cols; j++)
        for (int i = 0; i < a.rows; i++)
            *at(result, j, i) = trans == SHEAF_TRANS ? *at(a, i, j) : conj(*at(a, i, j));
    return result;
}

/* The real parts of `a`, or NULL if it has an imaginary part. */
static double *real_parts(matrix a)
{
    for (size_t i = 0; i < element_count(a); i++)
        if (cimag(a.values[i]) != 0)
            return NULL;
    double *parts = scratch(sizeof *parts * element_count(a));
    store_numbers(SHEAF_F64, parts, 1, a.values, element_count(a));
    return parts;
}

matrix product(matrix a, matrix b)
{
    const matrix c = zeros(a.rows, b.cols);
    if (!element_count(c) || !a.cols)
        return c;
    scratch_block *mark = scratch_mark();
    const double *real_a = b.cols > 16 ? real_parts(a) : NULL, *real_b = real_a ? real_parts(b) : NULL;
    if (real_b) { /* a quarter of the work */
        double *real_c = scratch(sizeof *real_c * element_count(c));
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, c.rows, c.cols, a.cols, 1, real_a, a.rows,
                    real_b, b.rows, 0, real_c, c.rows);
        load_numbers(SHEAF_F64, c.values, real_c, 1, element_count(c));
    } else {
        const number one = 1, zero = 0;
        cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, c.rows, c.cols, a.cols, &one, a.values, a.rows,
                    b.values, b.rows, &zero, c.values, c.rows);
    }
    scratch_release(mark);
    return c;
}

void round_to(sheaf_type type, matrix a)
{
    scratch_block *mark = scratch_mark();
    void *typed = scratch(sheaf_type_size(type) * element_count(a));
    store_numbers(type, typed, 1, a.values, element_count(a));
    load_numbers(type, a.values, typed, 1, element_count(a));
    scratch_release(mark);
}

void swap_rows(matrix a, int first, int second)
{
    for (int j = 0; j < a.cols; j++) {
        const number kept = *at(a, first, j);
        *at(a, first, j) = *at(a, second, j);
        *at(a, second, j) = kept;
    }
}

matrix triangle_of(matrix a, int rows, int cols, sheaf_triangle triangle, sheaf_diagonal diagonal)
{
    const matrix result = zeros(rows, cols);
    for (int j = 0; j < cols; j++)
        for (int i = 0; i < rows; i++)
            if (triangle == SHEAF_LOWER ? i >= j : i <= j)
                *at(result, i, j) = i == j && diagonal == SHEAF_UNIT ? 1 : *at(a, i, j);
    return result;
}

double worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

static double column_sum(matrix a, int col)
{
    double sum = 0;
    for (int i = 0; i < a.rows; i++)
        sum += magnitude(*at(a, i, col));
    return sum;
}

double norm(matrix a)
{
    double largest = 0;
    for (int j = 0; j < a.cols; j++)
        largest = worse(largest, column_sum(a, j));
    return largest;
}

double frobenius_norm(matrix a)
{
    double largest = 0, sum = 0;
    for (size_t i = 0; i < element_count(a); i++)
        largest = worse(largest, magnitude(a.values[i]));
    if (!largest || !isfinite(largest))
        return largest;
    for (size_t i = 0; i < element_count(a); i++) {
        const number x = a.values[i] / largest;
        sum += creal(x) * creal(x) + cimag(x) * cimag(x);
    }
    return largest * sqrt(sum);
}

double column_norm(matrix a, int col)
{
    return frobenius_norm((matrix){a.rows, 1, at(a, 0, col)});
}

bool all_finite(matrix a)
{
    for (size_t i = 0; i < element_count(a); i++)
        if (!isfinite(creal(a.values[i])) || !isfinite(cimag(a.values[i])))
            return false;
    return true;
}

bool all_nan(matrix a)
{
    for (size_t i = 0; i < element_count(a); i++)
        if (!isnan(creal(a.values[i])))
            return false;
    return true;
}

bool same_bits(matrix a, matrix b)
{
    return a.rows == b.rows && a.cols == b.cols &&
           !memcmp((const void *)a.values, (const void *)b.values, sizeof(number) * element_count(a));
}

double ratio_of(sheaf_type type, double error, double size)
{
    return error == 0 ? 0 : error / size / unit_roundoff(type);
}

double solution_ratio(sheaf_type type, matrix a, matrix x, matrix b)
{
    const matrix residual = difference(b, product(a, x));
    const double size = norm(a);
    double worst = 0;
    for (int j = 0; j < x.cols && x.rows; j++)
        worst = worse(worst, ratio_of(type, column_sum(residual, j) / size, column_sum(x, j)));
    return worst;
}

int lapack_getrf(sheaf_type type, matrix a, matrix pivots)
{
    lapack_lu *const real_lu = is_single(type) ? sgetrf2_ : dgetrf2_;
    lapack_lu *const complex_lu = is_single(type) ? cgetrf2_ : zgetrf2_;
    const int steps = min32(a.rows, a.cols), ld = max32(1, a.rows);
    void *typed = scratch(sheaf_type_size(type) * element_count(a));
    int *swaps = scratch(sizeof *swaps * steps), info = 0;
    store_numbers(type, typed, 1, a.values, element_count(a));
    (is_complex(type) ? complex_lu : real_lu)(&a.rows, &a.cols, typed, &ld, swaps, &info);
    load_numbers(type, a.values, typed, 1, element_count(a));
    load_numbers(SHEAF_I32, pivots.values, swaps, 1, steps);
    return info;
}
