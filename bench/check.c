/* Each identity is tested on a random vector, in double complex, so a check costs only O(n²). Residuals are
 * scaled as in LAPACK's tests, and have the same bound. */
#include "check.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 8, MAX_RATIO = 30, PROBE_STREAM = 100, SAMPLE_STREAM };

typedef double complex number;

void zgetrf_(const int *m, const int *n, number *a, const int *lda, int *pivots, int *info);
void zgecon_(const char *norm, const int *n, const number *a, const int *lda, const double *a_norm,
             double *reciprocal, number *work, double *real_work, int *info, size_t norm_length);

typedef struct matrix {
    int64_t rows, cols;
    number *at; /* column-major */
} matrix;

/* One member under test. */
typedef struct sample {
    const problem *p;
    int index;
    arena *memory;
} sample;

static matrix zeros(const sample *s, int64_t rows, int64_t cols)
{
    const size_t bytes = rows * cols * sizeof(number);
    return (matrix){rows, cols, memset(arena_take(s->memory, bytes), 0, bytes)};
}

static number widen(sheaf_type type, const void *values, int64_t i)
{
    switch (type) {
    case SHEAF_F32:
        return ((const float *)values)[i];
    case SHEAF_F64:
        return ((const double *)values)[i];
    case SHEAF_C64:
        return ((const float complex *)values)[i];
    case SHEAF_C128:
        return ((const double complex *)values)[i];
    default:
        return ((const int32_t *)values)[i];
    }
}

typedef enum moment { BEFORE, AFTER } moment;

static matrix load(const sample *s, role r, moment when)
{
    const operand *x = &s->p->operands[r];
    sheaf_context *ctx = s->p->device->ctx;
    const size_t bytes = (member_offset(x, s->index + 1) - member_offset(x, s->index)) * x->element_bytes;
    char *raw = arena_take(s->memory, bytes);
    if (when == BEFORE)
        problem_generate(s->p, r, s->index, raw);
    else
        require(ctx, sheaf_copy_to_host(ctx, raw, member(s->p, r, s->index), bytes));

    const member_shape shape = shape_of(x, s->index);
    const matrix a = zeros(s, shape.rows, shape.cols);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            a.at[i + j * a.rows] = widen(x->batch.type, raw, i * shape.row_step + j * shape.col_step);
    return a;
}

/* A column of entries of modulus 0.5 to 1. */
static matrix probe(const sample *s, int64_t rows)
{
    const matrix x = zeros(s, rows, 1);
    for (int64_t i = 0; i < rows; i++) {
        const double entry = random_entry(PROBE_STREAM, i);
        x.at[i] = entry + copysign(0.5, entry);
    }
    return x;
}

static matrix times(const sample *s, matrix a, matrix x)
{
    const matrix y = zeros(s, a.rows, 1);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            y.at[i] += a.at[i + j * a.rows] * x.at[j];
    return y;
}

/* The largest row sum, or NaN. */
static double norm(const sample *s, matrix a)
{
    const matrix sums = zeros(s, a.rows, 1);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            sums.at[i] += fabs(creal(a.at[i + j * a.rows])) + fabs(cimag(a.at[i + j * a.rows]));
    double largest = 0;
    for (int64_t i = 0; i < a.rows; i++)
        if (creal(sums.at[i]) > largest || isnan(creal(sums.at[i])))
            largest = creal(sums.at[i]);
    return largest;
}

static double distance(const sample *s, matrix x, matrix y)
{
    const matrix difference = zeros(s, x.rows, 1);
    for (int64_t i = 0; i < x.rows; i++)
        difference.at[i] = x.at[i] - y.at[i];
    return norm(s, difference);
}

typedef enum part { LOWER, UNIT_LOWER, UPPER, LOWER_ADJOINT, HERMITIAN } part;

static number entry_of(matrix a, part which, int64_t i, int64_t j)
{
    if (i < j && (which == LOWER_ADJOINT || which == HERMITIAN))
        return conj(a.at[j + i * a.rows]);
    if (i == j && which == UNIT_LOWER)
        return 1;
    const bool is_upper = which == UPPER || which == LOWER_ADJOINT;
    return (is_upper ? i <= j : i >= j) ? a.at[i + j * a.rows] : 0;
}

/* The matrix that one triangle of `a` stands for. */
static matrix expand(const sample *s, matrix a, part which)
{
    const int64_t side = a.rows < a.cols ? a.rows : a.cols;
    const matrix full = zeros(s, which == UPPER ? side : a.rows, which == UPPER ? a.cols : side);
    for (int64_t j = 0; j < full.cols; j++)
        for (int64_t i = 0; i < full.rows; i++)
            full.at[i + j * full.rows] = entry_of(a, which, i, j);
    return full;
}

/* ‖(left·right − product)·x‖ for the probe x. */
static double residual(const sample *s, matrix left, matrix right, matrix product)
{
    const matrix x = probe(s, right.cols);
    return distance(s, times(s, left, times(s, right, x)), times(s, product, x));
}

static double product_error(const sample *s, matrix left, matrix right, matrix product)
{
    return residual(s, left, right, product) / (norm(s, left) * norm(s, right));
}

static double lu_error(const sample *s, matrix a)
{
    const matrix factors = load(s, A, AFTER), pivots = load(s, PIVOTS, AFTER);
    const matrix x = probe(s, a.cols), y = times(s, a, x), upper = expand(s, factors, UPPER);
    for (int64_t j = 0; j < upper.rows; j++) {
        const int64_t row = (int64_t)creal(pivots.at[j]) - 1;
        if (row < j || row >= a.rows)
            return INFINITY;
        const number held = y.at[j];
        y.at[j] = y.at[row];
        y.at[row] = held;
    }
    const matrix product = times(s, expand(s, factors, UNIT_LOWER), times(s, upper, x));
    return distance(s, product, y) / ((double)a.cols * norm(s, a));
}

static double cholesky_error(const sample *s, matrix a)
{
    const matrix factor = load(s, A, AFTER);
    return residual(s, expand(s, factor, LOWER), expand(s, factor, LOWER_ADJOINT), a) /
           ((double)a.rows * norm(s, a));
}

/* A stable method makes A·X − I or X·A − I small, not both. */
static double inverse_error(const sample *s, matrix a)
{
    const matrix inverse = load(s, C, AFTER), x = probe(s, a.rows);
    const double right = distance(s, times(s, a, times(s, inverse, x)), x);
    const double left = distance(s, times(s, inverse, times(s, a, x)), x);
    return fmin(left, right) / ((double)a.rows * norm(s, a) * norm(s, inverse));
}

/* A determinant has no residual. This is its distance from LAPACK's, over its sensitivity. */
static double determinant_error(const sample *s, matrix a)
{
    const int n = (int)a.rows;
    const double a_norm = norm(s, a);
    int *pivots = arena_take(s->memory, n * sizeof *pivots);
    int info = 0;
    double reciprocal_condition = 0;
    zgetrf_(&n, &n, a.at, &n, pivots, &info);
    zgecon_("I", &n, a.at, &n, &a_norm, &reciprocal_condition, zeros(s, n, 2).at, (double *)zeros(s, n, 1).at,
            &info, 1);

    number sign = 1;
    double log_abs = 0;
    for (int64_t j = 0; j < n; j++) {
        const number pivot = a.at[j + j * n];
        sign *= (pivots[j] == j + 1 ? pivot : -pivot) / cabs(pivot);
        log_abs += log(cabs(pivot));
    }
    const double error =
        cabs(load(s, SIGN, AFTER).at[0] - sign) + cabs(load(s, LOG_ABS, AFTER).at[0] - log_abs);
    return error / (1 / reciprocal_condition + fabs(log_abs) + n);
}

static double scaled_error(const sample *s, operation op)
{
    matrix a = load(s, A, BEFORE);
    if (op == TRSM || is_cholesky(op))
        a = expand(s, a, op == TRSM ? LOWER : HERMITIAN);
    switch (op) {
    case GEMM:
        return product_error(s, a, load(s, B, BEFORE), load(s, C, AFTER));
    case GETRF:
        return lu_error(s, a);
    case POTRF:
        return cholesky_error(s, a);
    case INVERSE:
        return inverse_error(s, a);
    case LOGDET:
        return determinant_error(s, a);
    default:
        return product_error(s, a, load(s, B, AFTER), load(s, B, BEFORE)) / (double)a.rows;
    }
}

bool check_result(const problem *p, operation op, bool has_info, char fault[FAULT_SIZE])
{
    const double epsilon = is_single(p->spec.type) ? FLT_EPSILON / 2 : DBL_EPSILON / 2;
    const arena before = *p->host;
    for (int k = 0; k < SAMPLES && k < p->count; k++) {
        const int index = k == 0   ? 0
                          : k == 1 ? p->count - 1
                                   : (int)(random_bits(SAMPLE_STREAM, k) % p->count);
        const sample s = {p, index, p->host};
        const int info = has_info && p->operands[INFO].values ? (int)creal(load(&s, INFO, AFTER).at[0]) : 0;
        const double ratio = scaled_error(&s, op) / epsilon;
        arena_rewind(p->host, &before);
        if (info != 0 || !(ratio < MAX_RATIO)) {
            snprintf(fault, FAULT_SIZE,
                     "wrong result: member %d of %d, with %d rows, has test ratio %.3g and info %d", index,
                     p->count, problem_size(p, M, index), ratio, info);
            return false;
        }
    }
    return true;
}
