/* Residuals are formed from copies scaled by powers of two, so that nothing overflows or vanishes. A task is
 * a tile of one system's columns: it holds them all, and passes over A one row at a time. */
#include "accuracy.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TILE_COLUMNS = 32,
    PARTIAL_SUMS = 8,        /* enough to keep the adders busy */
    ASYMMETRY_EPSILONS = 64, /* allows for the rounding of products such as Q·D·Qᴴ */
    ERROR_EPSILONS = 256,    /* times the root of the side; stable methods leave under 10 */
    LINE_DOUBLES = 8,        /* a cache line, which parts the threads' scratch */
};

/* No size excuses an error in the third digit. */
static const double error_ceiling = 1e-3;

#define FOR_EACH_TYPE static inline __attribute__((always_inline))

const char *explain_failure(int32_t info)
{
    if (info == A_NOT_FINITE)
        return "not finite: the matrix holds NaN or infinity";
    if (info == SHEAF_INFO_SINGULAR)
        return "singular: it takes some vector to zero, but for rounding";
    if (info == SHEAF_INFO_NOT_POSITIVE)
        return "not positive definite: a pivot is not positive";
    return info == SHEAF_INFO_NO_CONVERGENCE ? "no convergence: the iteration reached its cap"
                                             : "not finite: the computation overflowed";
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

/* The largest real or imaginary part of `length` elements, `step` apart. */
FOR_EACH_TYPE double largest_part(sheaf_type type, const void *values, int64_t start, int64_t step,
                                  int64_t length)
{
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (int64_t i = 0; i < length; i++) {
        const sheaf_scalar value = element_load(type, values, start + i * step);
        const double size = larger(fabs(value.re), fabs(value.im));
        largest = size > largest ? size : largest;
    }
    return largest;
}

FOR_EACH_TYPE bool all_finite(sheaf_type real_type, const void *values, int64_t length)
{
    double sum = 0; /* NaN·0 and infinity·0 are NaN */
#pragma omp simd reduction(+ : sum)
    for (int64_t i = 0; i < length; i++)
        sum += 0 * element_load(real_type, values, i).re;
    return sum == 0;
}

bool matrix_is_finite(matrix a)
{
    const int64_t parts = a.rows * a.cols * (type_is_complex(a.type) ? 2 : 1);
    return type_is_single(a.type) ? all_finite(SHEAF_F32, a.values, parts)
                                  : all_finite(SHEAF_F64, a.values, parts);
}

static double smallest_normal(sheaf_type type)
{
    return type_is_single(type) ? FLT_MIN : DBL_MIN;
}

static double asymmetry_tolerance(sheaf_type type)
{
    return ASYMMETRY_EPSILONS * epsilon_of(type);
}

static double gap_between(sheaf_scalar entry, sheaf_scalar mirror)
{
    return larger(fabs(entry.re - mirror.re), fabs(entry.im + mirror.im));
}

/* Off-diagonal entries of a positive definite matrix are bounded by sqrt(a_ii·a_jj), and so is their
 * rounding. */
bool is_asymmetric(sheaf_type type, sheaf_scalar entry, sheaf_scalar mirror, double a_ii, double a_jj)
{
    const double gap = gap_between(entry, mirror);
    return gap > 0 && gap > asymmetry_tolerance(type) * sqrt(fabs(a_ii)) * sqrt(fabs(a_jj));
}

bool find_asymmetry(matrix a, int64_t *row, int64_t *col)
{
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = j; i < a.rows; i++)
            if (is_asymmetric(a.type, matrix_entry(a, i, j), matrix_entry(a, j, i), matrix_entry(a, i, i).re,
                              matrix_entry(a, j, j).re)) {
                *row = i;
                *col = j;
                return true;
            }
    return false;
}

bool find_worst_asymmetry(matrix a, int64_t *row, int64_t *col)
{
    double worst = 0;
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = j; i < a.rows; i++) {
            const double gap = gap_between(matrix_entry(a, i, j), matrix_entry(a, j, i));
            if (gap > worst) {
                worst = gap;
                *row = i;
                *col = j;
            }
        }
    /* Subnormal numbers are rounded as the smallest normal one is. */
    return worst > 0 && matrix_is_finite(a) &&
           worst > asymmetry_tolerance(a.type) *
                       larger(smallest_normal(a.type), largest_part(a.type, a.values, 0, 1, a.rows * a.cols));
}

/* The e with value < 2^e ≤ 2·value. For zero it is so low that any other term outweighs it. */
static int exponent_of(double value)
{
    int exponent = 0;
    (void)frexp(value, &exponent);
    return value > 0 ? exponent : 4 * DBL_MIN_EXP;
}

/* A power of two as two factors, since it may lie outside the range of a double. */
typedef struct scale {
    double first, second;
} scale;

/* 2^-exponent, limited to what can bring a nonzero double near 1, or make it vanish. */
static scale scale_down(int exponent)
{
    enum { BIAS = DBL_MAX_EXP - 1, LIMIT = 2 * (BIAS - 1) };
    const int power = exponent > LIMIT ? -LIMIT : exponent < -LIMIT ? LIMIT : -exponent;
    const uint64_t bits[] = {(uint64_t)(BIAS + power / 2) << (DBL_MANT_DIG - 1),
                             (uint64_t)(BIAS + power - power / 2) << (DBL_MANT_DIG - 1)};
    scale factors;
    memcpy(&factors, bits, sizeof factors);
    return factors;
}

FOR_EACH_TYPE sheaf_scalar load_scaled(sheaf_type type, matrix a, int64_t row, int64_t col, scale by)
{
    const sheaf_scalar value = element_load(type, a.values, row * a.row_step + col * a.col_step);
    return (sheaf_scalar){value.re * by.first * by.second,
                          type_is_complex(type) ? value.im * by.first * by.second : 0};
}

FOR_EACH_TYPE double modulus(sheaf_type type, sheaf_scalar scaled)
{
    return type_is_complex(type) ? sqrt(scaled.re * scaled.re + scaled.im * scaled.im) : fabs(scaled.re);
}

/* Lines in the scratch hold n real parts, then n imaginary parts. */
FOR_EACH_TYPE void store_in_line(sheaf_type type, double *line, int64_t n, int64_t index, sheaf_scalar value)
{
    line[index] = value.re;
    if (type_is_complex(type))
        line[n + index] = value.im;
}

static inline double real_dot(const double *u, const double *v, int64_t n)
{
    double sum = 0;
    int64_t j = 0;
    if (n >= 2 * PARTIAL_SUMS) {
        double partial[PARTIAL_SUMS] = {0};
        for (; j + PARTIAL_SUMS <= n; j += PARTIAL_SUMS)
#pragma omp simd
            for (int k = 0; k < PARTIAL_SUMS; k++)
                partial[k] += u[j + k] * v[j + k];
        for (int k = 0; k < PARTIAL_SUMS; k++)
            sum += partial[k];
    }
    for (; j < n; j++)
        sum += u[j] * v[j];
    return sum;
}

FOR_EACH_TYPE sheaf_scalar dot(sheaf_type type, const double *u, const double *v, int64_t n)
{
    if (!type_is_complex(type))
        return sheaf_real(real_dot(u, v, n));
    return (sheaf_scalar){real_dot(u, v, n) - real_dot(u + n, v + n, n),
                          real_dot(u, v + n, n) + real_dot(u + n, v, n)};
}

typedef struct column {
    scale b_scale;
    double x_norm, b_norm, residual_norm;
} column;

/* Copies a column of x, scaled so that with A below 1 the larger of A·x and b is near 1. */
FOR_EACH_TYPE void prepare_column(sheaf_type type, matrix x, matrix b, int64_t col, int a_exponent,
                                  double *line, column *state)
{
    const double x_size = largest_part(type, x.values, col * x.col_step, x.row_step, x.rows);
    const double b_size = largest_part(type, b.values, col * b.col_step, b.row_step, b.rows);
    const int product_exponent = a_exponent + exponent_of(x_size), b_exponent = exponent_of(b_size);
    const int exponent = product_exponent > b_exponent ? product_exponent : b_exponent;

    *state = (column){.b_scale = scale_down(exponent)};
    const scale x_scale = scale_down(exponent - a_exponent);
    for (int64_t i = 0; i < x.rows; i++) {
        const sheaf_scalar value = load_scaled(type, x, i, col, x_scale);
        store_in_line(type, line, x.rows, i, value);
        state->x_norm = larger(state->x_norm, modulus(type, value));
    }
}

/* line += factor·conj(row) */
FOR_EACH_TYPE void add_conjugate(sheaf_type type, double *line, sheaf_scalar factor, const double *row,
                                 int64_t n)
{
#pragma omp simd
    for (int64_t j = 0; j < n; j++) {
        line[j] += factor.re * row[j];
        if (type_is_complex(type)) {
            line[j] += factor.im * row[n + j];
            line[n + j] += factor.im * row[j] - factor.re * row[n + j];
        }
    }
}

/* ‖Aᴴ·r‖ / ‖Aᴴ‖, from the line of Aᴴ·r and the sums of the moduli in A's columns. */
FOR_EACH_TYPE double gradient_ratio(sheaf_type type, const double *line, const double *column_sums, int64_t n)
{
    double gradient_norm = 0, adjoint_norm = 0;
    for (int64_t j = 0; j < n; j++) {
        gradient_norm = larger(gradient_norm, modulus(type, (sheaf_scalar){line[j], line[n + j]}));
        adjoint_norm = larger(adjoint_norm, column_sums[j]);
    }
    return gradient_norm > 0 ? gradient_norm / adjoint_norm : 0;
}

/* The lines that a tile needs: a row of A and the columns of x; for optimality, also the sums and each Aᴴ·r.
 */
static int64_t scratch_lines(error_measure measure, int64_t width)
{
    return (measure == OPTIMALITY ? 2 : 1) * (1 + width);
}

/* The worst error in the tile of columns from `first`. */
FOR_EACH_TYPE double tile_error(sheaf_type type, error_measure measure, matrix a, matrix x, matrix b,
                                int64_t first, double *scratch)
{
    const int64_t n = a.cols, width = x.cols - first < TILE_COLUMNS ? x.cols - first : TILE_COLUMNS;
    const int a_exponent = exponent_of(largest_part(type, a.values, 0, 1, a.rows * n));
    const scale a_scale = scale_down(a_exponent);

    double *row = scratch, *lines = scratch + 2 * n;
    double *column_sums = lines + 2 * n * width;
    if (measure == OPTIMALITY)
        memset(column_sums, 0, (size_t)(2 * n * (1 + width)) * sizeof(double));
    column columns[TILE_COLUMNS];
    for (int64_t c = 0; c < width; c++)
        prepare_column(type, x, b, first + c, a_exponent, lines + 2 * n * c, &columns[c]);

    double a_norm = 0, worst = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        double row_sum = 0;
        for (int64_t j = 0; j < n; j++) {
            const sheaf_scalar value = load_scaled(type, a, i, j, a_scale);
            store_in_line(type, row, n, j, value);
            row_sum += modulus(type, value);
            if (measure == OPTIMALITY)
                column_sums[j] += modulus(type, value);
        }
        a_norm = larger(a_norm, row_sum);
        for (int64_t c = 0; c < width; c++) {
            const sheaf_scalar wanted = load_scaled(type, b, i, first + c, columns[c].b_scale);
            const sheaf_scalar got = dot(type, row, lines + 2 * n * c, n);
            const sheaf_scalar residual = {wanted.re - got.re, wanted.im - got.im};
            columns[c].b_norm = larger(columns[c].b_norm, modulus(type, wanted));
            columns[c].residual_norm = larger(columns[c].residual_norm, modulus(type, residual));
            if (measure == OPTIMALITY)
                add_conjugate(type, column_sums + 2 * n * (1 + c), residual, row, n);
        }
    }
    for (int64_t c = 0; c < width; c++) {
        const double size = measure == OPTIMALITY
                                ? gradient_ratio(type, column_sums + 2 * n * (1 + c), column_sums, n)
                                : columns[c].residual_norm;
        if (size > 0)
            worst = larger(worst, size / (a_norm * columns[c].x_norm + columns[c].b_norm));
    }
    return worst;
}

static double system_error(error_measure measure, matrix a, matrix x, matrix b, double *scratch,
                           int64_t first)
{
    switch (a.type) {
    case SHEAF_F32:
        return tile_error(SHEAF_F32, measure, a, x, b, first, scratch);
    case SHEAF_F64:
        return tile_error(SHEAF_F64, measure, a, x, b, first, scratch);
    case SHEAF_C64:
        return tile_error(SHEAF_C64, measure, a, x, b, first, scratch);
    default:
        return tile_error(SHEAF_C128, measure, a, x, b, first, scratch);
    }
}

double *measure_errors(error_measure measure, const sheaf_batch *a, const sheaf_batch *x,
                       const sheaf_batch *b, int threads, const int32_t *info, io_error *error)
{
    const int64_t tiles = x->cols > 0 ? (x->cols + TILE_COLUMNS - 1) / TILE_COLUMNS : 1;
    const int64_t share =
        2 * a->cols * scratch_lines(measure, tiles > 1 ? TILE_COLUMNS : x->cols) + LINE_DOUBLES;
    static const char name[] = "the check of the solutions";
    double *scratch = io_allocate(share * threads, sizeof(double), name, error);
    double *errors = scratch ? io_allocate(a->count, sizeof(double), name, error) : NULL;
    const int64_t count = errors ? a->count : 0;
    for (int64_t i = 0; i < count; i++)
        errors[i] = -1;

#pragma omp parallel for num_threads(threads) schedule(guided) collapse(2)
    for (int64_t i = 0; i < count; i++)
        for (int64_t tile = 0; tile < tiles; tile++) {
            const matrix solution = batch_member(x, i);
            if (info[i] != 0 || tile * TILE_COLUMNS >= solution.cols)
                continue;
            const double value = system_error(measure, batch_member(a, i), solution, batch_member(b, i),
                                              scratch + share * omp_get_thread_num(), tile * TILE_COLUMNS);
            if (tiles == 1)
                errors[i] = value;
            else {
#pragma omp critical
                errors[i] = larger(errors[i], value);
            }
        }
    free(scratch);
    return errors;
}

double error_limit(matrix a)
{
    const double side = (double)(a.rows > a.cols ? a.rows : a.cols);
    return fmin(ERROR_EPSILONS * sqrt(side) * epsilon_of(a.type), error_ceiling);
}

double coarseness(matrix a)
{
    const double largest = largest_part(a.type, a.values, 0, 1, a.rows * a.cols);
    return largest > 0 ? larger(1, smallest_normal(a.type) / largest) : 1;
}

static bool has_underflowed(matrix x)
{
    for (int64_t col = 0; col < x.cols; col++)
        if (largest_part(x.type, x.values, col * x.col_step, x.row_step, x.rows) < smallest_normal(x.type))
            return true;
    return false;
}

const char *explain_inaccuracy(const char *measure, double error, double limit, matrix x,
                               char reason[REASON_BYTES])
{
    (void)snprintf(reason, REASON_BYTES, "inaccurate: the %s is %.1e, over the limit of %.1e%s", measure,
                   error, limit, has_underflowed(x) ? "; the result underflowed" : "");
    return reason;
}
