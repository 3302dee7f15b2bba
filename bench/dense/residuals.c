#include "residuals.h"

#include "sample.h"

#include <math.h>

/* Pivots are chosen by updated norms, which are a little off. */
static const double MAX_PIVOT_GROWTH = 1.1;

void zgetrf_(const int *m, const int *n, number *a, const int *lda, int *pivots, int *info);
void zgecon_(const char *norm, const int *n, const number *a, const int *lda, const double *a_norm,
             double *reciprocal, number *work, double *real_work, int *info, size_t norm_length);

/* ‖(left·right − product)·x‖ for a random column x. */
static double residual(const sample *s, matrix left, matrix right, matrix product)
{
    const matrix x = random_column(s, right.cols);
    return distance(s, times(s, left, times(s, right, x)), times(s, product, x));
}

static double relative_residual(const sample *s, matrix left, matrix right, matrix product)
{
    return residual(s, left, right, product) / (norm(s, left) * norm(s, right));
}

double product_error(const sample *s)
{
    return relative_residual(s, load(s, A, BEFORE), load(s, B, BEFORE), load(s, C, AFTER));
}

double transposed_product_error(const sample *s)
{
    return relative_residual(s, transposed(s, load(s, A, BEFORE), SHEAF_TRANS), load(s, B, BEFORE),
                             load(s, C, AFTER));
}

double triangular_product_error(const sample *s)
{
    return relative_residual(s, expand(s, load(s, A, BEFORE), LOWER), load(s, B, BEFORE), load(s, B, AFTER));
}

double gram_error(const sample *s)
{
    const matrix a = load(s, A, BEFORE);
    return relative_residual(s, a, transposed(s, a, SHEAF_TRANS), expand(s, load(s, C, AFTER), SYMMETRIC));
}

double solution_error(const sample *s)
{
    const operation op = s->p->spec.op;
    matrix a = load(s, A, BEFORE);
    if (operations[op].operands[A].extent == TRIANGLE)
        a = expand(s, a, is_cholesky(op) ? HERMITIAN : LOWER);
    return relative_residual(s, a, load(s, B, AFTER), load(s, B, BEFORE)) / (double)a.rows;
}

/* ‖(L·U − P·A)·x‖ / (n·‖A‖) */
double lu_error(const sample *s)
{
    const matrix a = load(s, A, BEFORE);
    const matrix factors = load(s, A, AFTER), pivots = load(s, PIVOTS, AFTER);
    const matrix x = random_column(s, a.cols), y = times(s, a, x), upper = expand(s, factors, UPPER);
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

/* ‖(L·Lᴴ − A)·x‖ / (n·‖A‖) */
double cholesky_error(const sample *s)
{
    const matrix a = expand(s, load(s, A, BEFORE), HERMITIAN), factor = load(s, A, AFTER);
    return residual(s, expand(s, factor, LOWER), expand(s, factor, LOWER_ADJOINT), a) /
           ((double)a.rows * norm(s, a));
}

/* A stable method makes A·X − I or X·A − I small, not both. */
double inverse_error(const sample *s)
{
    const matrix a = load(s, A, BEFORE);
    const matrix inverse = load(s, C, AFTER), x = random_column(s, a.rows);
    const double right = distance(s, times(s, a, times(s, inverse, x)), x);
    const double left = distance(s, times(s, inverse, times(s, a, x)), x);
    return fmin(left, right) / ((double)a.rows * norm(s, a) * norm(s, inverse));
}

/* A determinant has no residual. This is its distance from LAPACK's, over its sensitivity. */
double determinant_error(const sample *s)
{
    const matrix a = load(s, A, BEFORE);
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

/* Q·x, for the reflectors that A and tau hold now. A short x is continued by zeros. */
static matrix reflected(const sample *s, matrix x)
{
    const matrix v = expand(s, load(s, A, AFTER), UNIT_LOWER), tau = load(s, TAU, AFTER);
    const matrix y = zeros(s, v.rows, 1);
    for (int64_t i = 0; i < x.rows; i++)
        y.at[i] = x.at[i];
    for (int64_t j = v.cols - 1; j >= 0; j--) {
        const number *column = v.at + j * v.rows;
        number product = 0;
        for (int64_t i = j; i < v.rows; i++)
            product += conj(column[i]) * y.at[i];
        for (int64_t i = j; i < v.rows; i++)
            y.at[i] -= tau.at[j] * product * column[i];
    }
    return y;
}

/* ‖Q·R·x − A·y‖, scaled. */
static double qr_distance(const sample *s, matrix r, matrix x, matrix y)
{
    const matrix a = load(s, A, BEFORE);
    return distance(s, reflected(s, times(s, r, x)), times(s, a, y)) / ((double)a.rows * norm(s, a));
}

double qr_error(const sample *s)
{
    const matrix r = expand(s, load(s, A, AFTER), UPPER), x = random_column(s, r.cols);
    return qr_distance(s, r, x, x);
}

/* A·P = Q·R, and the diagonal of R does not grow. */
double pivoted_qr_error(const sample *s)
{
    const matrix r = expand(s, load(s, A, AFTER), UPPER), permutation = load(s, PIVOTS, AFTER);
    const matrix x = random_column(s, r.cols), permuted = zeros(s, r.cols, 1);
    for (int64_t j = 0; j < r.cols; j++) {
        const int64_t column = (int64_t)creal(permutation.at[j]) - 1;
        if (column < 0 || column >= r.cols)
            return INFINITY;
        permuted.at[column] = x.at[j];
    }
    for (int64_t j = 1; j < r.rows; j++)
        if (cabs(r.at[j * (r.rows + 1)]) > MAX_PIVOT_GROWTH * cabs(r.at[(j - 1) * (r.rows + 1)]))
            return INFINITY;
    return qr_distance(s, r, x, permuted);
}

double formed_q_error(const sample *s)
{
    const matrix q = load(s, C, AFTER), x = random_column(s, q.cols);
    return distance(s, times(s, q, x), reflected(s, x)) / (double)q.rows;
}

double applied_q_error(const sample *s)
{
    const matrix b = load(s, B, BEFORE), x = random_column(s, b.cols);
    return distance(s, times(s, load(s, B, AFTER), x), reflected(s, times(s, b, x))) /
           ((double)b.rows * norm(s, b));
}

/* The residual is small if A is square or wide, and orthogonal to A's columns if it is tall. */
static double fit_error(const sample *s, matrix x)
{
    const matrix a = load(s, A, BEFORE), b = load(s, B, BEFORE), fitted = times(s, a, x);
    x.rows = a.cols;
    const double scale = (norm(s, a) * norm(s, x) + norm(s, b)) * fmax((double)a.rows, (double)a.cols);
    if (a.rows <= a.cols)
        return distance(s, fitted, b) / scale;
    const matrix adjoint = transposed(s, a, SHEAF_CONJ_TRANS);
    return distance(s, times(s, adjoint, fitted), times(s, adjoint, b)) / (norm(s, adjoint) * scale);
}

double least_squares_error(const sample *s)
{
    return fit_error(s, load(s, C, AFTER));
}

double gels_error(const sample *s)
{
    return fit_error(s, load(s, gels_operand(s->p, s->index), AFTER));
}
