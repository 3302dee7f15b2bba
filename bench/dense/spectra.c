/* The errors of eigenvalues and SVDs. */
#include "residuals.h"

#include "../harness/reference.h"
#include "sample.h"

#include <math.h>

enum { WORK_PER_LINE = 64 /* enough for LAPACK's blocked reductions */ };

void zheev_(const char *job, const char *triangle, const int *n, number *a, const int *lda, double *values,
            number *work, const int *work_size, double *real_work, int *info, size_t, size_t);
void zgesvd_(const char *job_u, const char *job_vh, const int *m, const int *n, number *a, const int *lda,
             double *values, number *u, const int *ldu, number *vh, const int *ldvh, number *work,
             const int *work_size, double *real_work, int *info, size_t, size_t);

/* A method answers for the padded matrix, if that is what it was given. */
static double longer_side(const sample *s, matrix a)
{
    return s->p->layout.padded ? s->p->spec.size[M] : fmax((double)a.rows, (double)a.cols);
}

static double scale_of(const sample *s, matrix a)
{
    return longer_side(s, a) * fmax(norm(s, a), s->p->layout.padded ? padding_diagonal(s->p) : 0);
}

static double orthogonality_error(const sample *s, matrix q)
{
    const matrix x = random_column(s, q.cols);
    return distance(s, times(s, transposed(s, q, SHEAF_CONJ_TRANS), times(s, q, x)), x) / longer_side(s, q);
}

/* Of A·V = U·diag(values), or of its adjoint. */
static double decomposition_error(const sample *s, matrix a, matrix u, matrix v)
{
    const matrix values = load(s, VALUES, AFTER), x = random_column(s, values.rows),
                 scaled = zeros(s, values.rows, 1);
    const double direction = is_eigenproblem(s->p->spec.op) ? 1 : -1;
    for (int64_t j = 0; j < values.rows; j++) {
        if (j > 0 && direction * creal(values.at[j] - values.at[j - 1]) < 0)
            return INFINITY;
        scaled.at[j] = values.at[j] * x.at[j];
    }
    u.cols = v.cols = values.rows;
    const double residual = distance(s, times(s, a, times(s, v, x)), times(s, u, scaled)) / scale_of(s, a);
    return worse(residual, worse(orthogonality_error(s, u), orthogonality_error(s, v)));
}

static double hermitian_error(const sample *s, role holder)
{
    const matrix vectors = load(s, holder, AFTER);
    return decomposition_error(s, expand(s, load(s, A, BEFORE), HERMITIAN), vectors, vectors);
}

double eigenvector_error(const sample *s)
{
    return hermitian_error(s, C);
}

double in_place_eigenvector_error(const sample *s)
{
    return hermitian_error(s, A);
}

/* The identity determines A only if the vectors that A multiplies are a whole basis. */
static double general_error(const sample *s, matrix v)
{
    const matrix a = load(s, A, BEFORE), u = load(s, C, AFTER);
    if (a.rows >= a.cols)
        return decomposition_error(s, a, u, v);
    return decomposition_error(s, transposed(s, a, SHEAF_CONJ_TRANS), v, u);
}

double svd_error(const sample *s)
{
    return general_error(s, transposed(s, load(s, VH, AFTER), SHEAF_CONJ_TRANS));
}

double svd_with_v_error(const sample *s)
{
    return general_error(s, load(s, B, AFTER));
}

static double distance_from_lapack(const sample *s, matrix a)
{
    const matrix values = load(s, VALUES, AFTER);
    const int m = (int)a.rows, n = (int)a.cols, work_size = WORK_PER_LINE * (m + n), one = 1;
    const double scale = scale_of(s, a);
    double *expected = arena_take(s->memory, values.rows * sizeof *expected);
    double *real_work = arena_take(s->memory, 5 * values.rows * sizeof *real_work);
    number *work = zeros(s, work_size, 1).at;
    int info = 0;
    if (is_eigenproblem(s->p->spec.op))
        zheev_("N", "L", &n, a.at, &n, expected, work, &work_size, real_work, &info, 1, 1);
    else
        zgesvd_("N", "N", &m, &n, a.at, &m, expected, NULL, &one, NULL, &one, work, &work_size, real_work,
                &info, 1, 1);

    double error = info == 0 ? 0 : INFINITY;
    for (int64_t j = 0; j < values.rows; j++)
        error = worse(error, fabs(creal(values.at[j]) - expected[j]));
    return error / scale;
}

/* The values ascend, and they and their squares have the right sums. */
static double distance_from_traces(const sample *s, matrix a)
{
    const matrix values = load(s, VALUES, AFTER);
    long double trace = 0, squares = 0;
    for (int64_t j = 0; j < a.cols; j++) {
        const double value = creal(values.at[j]);
        if (j > 0 && value < creal(values.at[j - 1]))
            return INFINITY;
        trace += creal(a.at[j + j * a.rows]) - value;
        squares -= (long double)value * value;
        for (const number *x = a.at + j * a.rows; x < a.at + (j + 1) * a.rows; x++)
            squares += creal(*x) * creal(*x) + cimag(*x) * cimag(*x);
    }
    const double largest = fmax(cabs(values.at[0]), cabs(values.at[a.cols - 1]));
    return worse(fabs((double)trace), fabs((double)squares) / (2 * largest)) / ((double)a.cols * largest);
}

double eigenvalue_error(const sample *s)
{
    const matrix a = expand(s, load(s, A, BEFORE), HERMITIAN);
    return a.rows > LARGE_ORDER ? distance_from_traces(s, a) : distance_from_lapack(s, a);
}

double singular_value_error(const sample *s)
{
    return distance_from_lapack(s, load(s, A, BEFORE));
}
