/* Large eigenproblems over ranks, with sizes that no count of ranks divides. */
#include "tests.h"

#include <complex.h>
#include <math.h>

enum { N = 211, FIRST = 30, COUNT = 101 };
typedef double complex number;

static number entry(int i, int j)
{
    return i < j ? conj(entry(j, i))
                 : sin(1 + i + (double)i * j) + (i == j ? 0 : cos(3 * i - (double)j * j)) * I;
}

/* Only rank 0 has it. */
static sheaf_batch matrix_of(const job *j)
{
    number *a = j->team.rank ? NULL : scratch(sizeof *a * N * N);
    for (int e = 0; a && e < N * N; e++)
        a[e] = entry(e % N, e / N);
    return sheaf_batch_strided(SHEAF_C128, a, N, N, 1);
}

static int start_of(const job *j, int rank)
{
    return COUNT * rank / j->team.count;
}

static double residual(const number *x, const number *image, number factor)
{
    double worst = 0;
    for (int i = 0; i < N; i++) {
        number sum = -factor * image[i];
        for (int k = 0; k < N; k++)
            sum += entry(i, k) * x[k];
        worst = cabs(sum) <= worst ? worst : cabs(sum);
    }
    return worst;
}

void test_eigenvectors(const job *j)
{
    const int first = start_of(j, j->team.rank), own = start_of(j, j->team.rank + 1) - first;
    double *values = scratch(sizeof *values * COUNT), error = 0;
    number *z = scratch(sizeof *z * N * COUNT);
    const sheaf_batch a = matrix_of(j), w = sheaf_batch_strided(SHEAF_F64, values, COUNT, 1, 1);
    sheaf_batch vectors = sheaf_batch_strided(SHEAF_C128, z + first * N, N, own, 1);
    int32_t info = 77;
    if (!expect_ok(j->ctx, sheaf_eigh_team(j->ctx, &j->team, SHEAF_UPPER, j->team.rank ? NULL : &a, FIRST,
                                           FIRST + COUNT, &w, &vectors, &info)))
        return;
    expect(!info && same_on_all_ranks(values, sizeof *values * COUNT), "info is %d, or the values differ",
           info);
    j->team.sum(j->team.user, (double *)z, 2 * N * COUNT);
    for (int k = first; k < first + own; k++) {
        error += residual(z + k * N, z + k * N, values[k]);
        for (int other = 0; other < COUNT; other++) {
            number dot = -(k == other);
            for (int i = 0; i < N; i++)
                dot += conj(z[i + k * N]) * z[i + other * N];
            error += cabs(dot);
        }
    }
    expect(error < 1e-11, "the residuals and overlaps add up to %g", error);

    vectors.cols -= j->team.rank == j->team.count - 1;
    expect_error(
        j->ctx, sheaf_eigh_team(j->ctx, &j->team, SHEAF_UPPER, &a, FIRST, FIRST + COUNT, &w, &vectors, &info),
        SHEAF_BAD_ARGUMENT, "have 100 columns");
    if (j->team.count > 1)
        expect_error(j->ctx,
                     sheaf_eigh_team(j->ctx, &j->team, SHEAF_UPPER, &a, 0, 1 + j->team.rank, &w, NULL, &info),
                     SHEAF_BAD_ARGUMENT, "differs from rank 0's");
}

/* From the right, a rank's rows of I become those of Qᴴ. So their conjugates are columns of Q, and A·Q = Q·T.
 */
void test_back_transformation(const job *j)
{
    const int first = start_of(j, j->team.rank), own = start_of(j, j->team.rank + 1) - first;
    double *t = scratch(sizeof *t * 2 * N), error = 0;
    const sheaf_batch a = matrix_of(j), d = sheaf_batch_strided(SHEAF_F64, t, N, 1, 1),
                      e = sheaf_batch_strided(SHEAF_F64, t + N, N - 1, 1, 1);
    sheaf_reflectors *q = NULL;
    int32_t info = 0;
    expect_ok(j->ctx,
              j->team.rank ? SHEAF_OK : sheaf_tridiagonalize(j->ctx, SHEAF_LOWER, &a, &d, &e, &q, &info));
    j->team.sum(j->team.user, t, 2 * N);
    number *rows = scratch(sizeof *rows * own * N), *columns = scratch(sizeof *columns * N * own);
    for (int k = 0, i = first; k < own; k++, i++) {
        rows[k + i * own] = 1;
        columns[i + k * N] = t[i];
        columns[i + 1 + k * N] = t[N + i];
        if (i)
            columns[i - 1 + k * N] = t[N + i - 1];
    }
    const sheaf_batch right = sheaf_batch_strided(SHEAF_C128, rows, own, N, 1),
                      left = sheaf_batch_strided(SHEAF_C128, columns, N, own, 1);
    expect_ok(j->ctx, sheaf_back_transform_team(j->ctx, &j->team, q, SHEAF_RIGHT, SHEAF_CONJ_TRANS, &right));
    expect_ok(j->ctx, sheaf_back_transform_team(j->ctx, &j->team, q, SHEAF_LEFT, SHEAF_NO_TRANS, &left));
    for (int k = 0; k < own; k++) {
        number column[N];
        double squares = 0;
        for (int i = 0; i < N; i++) {
            column[i] = conj(rows[k + i * own]);
            squares += creal(column[i] * conj(column[i]));
        }
        error += residual(column, columns + k * N, 1) + fabs(squares - 1);
    }
    expect(error < 1e-11, "the residuals add up to %g", error);
    sheaf_reflectors_destroy(q);
}
