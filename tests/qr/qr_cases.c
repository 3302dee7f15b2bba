/* QR and least squares on matrices whose answers are known. */
#include "support/lapack.h"
#include "support/literal.h"
#include "support/placed.h"
#include "support/trial.h"

static void two_by_two(const test *self)
{
    const double edge = is_single(self->type) ? 1e36 : 1e300, scales[] = {1, edge, 1 / edge};
    for (int i = 0; i < LENGTH(scales); i++) {
        const double s = scales[i];
        name_case("%s, times %g", self->name, s);
        const sheaf_batch a = literal(self, self->type, 2, 2, 1, NUMBERS(3 * s, s, 4 * s, 2 * s));
        const sheaf_batch tau = literal(self, self->type, 2, 1, 1, NULL),
                          r = literal(self, self->type, 2, 2, 1, NUMBERS(7, 7, 7, 7));
        expect_ok(self->ctx, sheaf_geqrt(self->ctx, &a, &tau, &r, NULL));
        expect_entries(self, "r", &r, NUMBERS(-5 * s, -2.2 * s, 0, 0.4 * s), RATIO_LIMIT);
        expect_entries(self, "factors", &a, NUMBERS(-5 * s, -2.2 * s, 0.5, 0.4 * s), RATIO_LIMIT);
        expect_entries(self, "tau", &tau, NUMBERS(1.6, 0), 8);
    }
}

typedef struct known_system {
    int rows, cols, rank;
    const number *a, *b, *x;
    double residual;
} known_system;

static void known_least_squares(const test *self)
{
    const known_system systems[] = {{3, 2, 1, NUMBERS(1, 1, 1, 1, 1, 1), NUMBERS(2, 2, 2), NUMBERS(1, 1), 0},
                                    {2, 1, 1, NUMBERS(1, 1), NUMBERS(1, 3), NUMBERS(2), sqrt(2)},
                                    {1, 2, 1, NUMBERS(3, 4), NUMBERS(25), NUMBERS(3, 4), 0},
                                    {2, 2, 0, NUMBERS(0, 0, 0, 0), NUMBERS(3, 4), NUMBERS(0, 0), 5},
                                    {2, 2, 1, NUMBERS(0, 2, 0, 0), NUMBERS(6, 4), NUMBERS(0, 3), 4},
                                    {2, 0, 0, NULL, NUMBERS(3, 4), NULL, 5},
                                    {0, 2, 0, NULL, NULL, NUMBERS(0, 0), 0}};
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, 3), info = literal_array(self, SHEAF_I32, 3);
    const sheaf_batch residuals = literal_array(self, real_type(self->type), 3);
    for (int i = 0; i < LENGTH(systems); i++) {
        const known_system *s = &systems[i];
        name_case("%s, system %d", self->name, i);
        const sheaf_batch a = literal(self, self->type, s->rows, s->cols, 3, s->a),
                          b = literal(self, self->type, s->rows, 1, 3, s->b);
        const sheaf_batch x = literal(self, self->type, s->cols, 1, 3, NUMBERS(NAN, NAN));
        expect_ok(self->ctx, sheaf_lstsq(self->ctx, &a, &b, &x, -1, &residuals, ranks.values, info.values));
        expect_entries(self, "x", &x, s->x, 16);
        expect_entries(self, "ranks", &ranks, NUMBERS(s->rank), 0);
        expect_entries(self, "info", &info, NUMBERS(0), 0);
        if (s->residual)
            expect_entries(self, "residuals", &residuals, NUMBERS(s->residual), 16);
    }
}

/* For one unknown and two right-hand sides. */
static void expect_overflow(const test *self, const sheaf_batch *a, const sheaf_batch *b)
{
    const sheaf_batch x = literal(self, self->type, 1, 2, 1, NULL),
                      residuals = literal(self, real_type(self->type), 2, 1, 1, NULL);
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, 1), info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_lstsq(self->ctx, a, b, &x, -1, &residuals, ranks.values, info.values));
    expect_entries(self, "info", &info, NUMBERS(SHEAF_INFO_NOT_FINITE), 0);
    expect_entries(self, "ranks", &ranks, NUMBERS(0), 0);
    expect_entries(self, "x", &x, NUMBERS(NAN, NAN), 0);
    expect_entries(self, "residuals", &residuals, NUMBERS(NAN, NAN), 0);
}

static void solution_overflows(const test *self)
{
    const double edge = is_single(self->type) ? 1e30 : 1e200;
    const sheaf_batch a = literal(self, self->type, 2, 1, 1, NUMBERS(1 / edge, 0));
    const sheaf_batch b = literal(self, self->type, 2, 2, 1, NUMBERS(1, edge, 1, 1));
    expect_overflow(self, &a, &b);
}

/* Its solution would fit a double. */
static void tall_solution_overflows(const test *self)
{
    const sheaf_batch a = placed(self, self->type, filled(200, 1, 1e-30), SHEAF_COLUMN_MAJOR);
    const matrix sides = filled(200, 2, 1);
    *at(sides, 0, 1) = 1e30;
    const sheaf_batch b = placed(self, self->type, sides, SHEAF_COLUMN_MAJOR);
    expect_overflow(self, &a, &b);
}

/* Pivoting leaves Kahan's matrix as it is, and its diagonal stays far above its smallest singular value. So
 * only an estimate of the condition finds gelsy's rank. */
static void kahan(const test *self)
{
    static const int shapes[][2] = {{30, 30}, {60, 60}, {170, 60}};
    const double rcond = 2e-3, cosine = 0.3, sine = sqrt(1 - cosine * cosine);
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, 1), info = literal_array(self, SHEAF_I32, 1);
    for (int k = 0; k < LENGTH(shapes); k++) {
        const int rows = shapes[k][0], cols = shapes[k][1];
        name_case("%s, %dx%d", self->name, rows, cols);
        const matrix values = zeros(rows, cols), ones = filled(rows, 1, 1);
        for (int j = 0; j < cols; j++)
            for (int i = 0; i <= j; i++) /* the columns shrink a little, so that none tie */
                *at(values, i, j) = pow(sine, i) * (i == j ? 1 : -cosine) * pow(0.998, j);
        round_to(self->type, values);
        const least_squares due = lapack_gelsy(values, ones, rcond);
        expect(due.rank < cols && creal(*at(values, cols - 1, cols - 1)) > rcond,
               "the diagonal reveals the rank");
        const sheaf_batch a =
            literal(self, self->type, rows, cols, 1, transformed(values, SHEAF_TRANS).values);
        const sheaf_batch b = literal(self, self->type, rows, 1, 1, ones.values),
                          x = literal(self, self->type, cols, 1, 1, NULL);
        expect_ok(self->ctx, sheaf_lstsq(self->ctx, &a, &b, &x, rcond, NULL, ranks.values, info.values));
        expect_entries(self, "ranks", &ranks, NUMBERS(due.rank), 0);
        const matrix got = zeros(cols, 1);
        load_numbers(self->type, got.values,
                     from_device(self->ctx, x.values, cols * sheaf_type_size(self->type)), 1, cols);
        expect_ratio(ratio_of(self->type, norm(difference(got, due.x)), norm(due.x) / rcond),
                     "x against LAPACK's");
    }
}

/* The columns' norms are 1, 1/8, 4 and 1/2, and none changes another. */
static void ranks_by_tolerance(const test *self)
{
    static const double tolerances[] = {1, 0.25, 0.2, 0.1, 0};

    const sheaf_batch ranks = literal_array(self, SHEAF_I32, 2), info = literal_array(self, SHEAF_I32, 2);
    const sheaf_batch permutation = literal(self, SHEAF_I32, 4, 1, 2, NULL),
                      tau = literal(self, self->type, 4, 1, 2, NULL);
    for (int i = 0; i < LENGTH(tolerances); i++) {
        name_case("%s, tolerance %g", self->name, tolerances[i]);
        const sheaf_batch a =
            literal(self, self->type, 4, 4, 2, NUMBERS(1, 0, 0, 0, 0, 0.125, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0.5));
        expect_ok(self->ctx,
                  sheaf_geqp3(self->ctx, &a, &permutation, &tau, tolerances[i], ranks.values, info.values));
        expect_entries(self, "ranks", &ranks, NUMBERS(i), 0);
    }
    expect_entries(self, "permutation", &permutation, NUMBERS(3, 1, 4, 2), 0);
}

/* Every entry is finite, but a column's norm is not. */
static void norm_overflows(const test *self)
{
    const double large = 3 / smallest_normal(self->type);
    const sheaf_batch a = literal(self, self->type, 2, 2, 1, NUMBERS(1, large, 2, large));
    const sheaf_batch norms = literal_array(self, real_type(self->type), 1);
    expect_ok(self->ctx, sheaf_norm(self->ctx, SHEAF_NORM_MAX, &a, norms.values));
    expect_entries(self, "largest", &norms, NUMBERS(large), 0);
    expect_ok(self->ctx, sheaf_norm(self->ctx, SHEAF_NORM_FROBENIUS, &a, norms.values));
    expect_entries(self, "Frobenius norm", &norms, NUMBERS(INFINITY), 0);
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, 1), info = literal_array(self, SHEAF_I32, 1);
    const sheaf_batch permutation = literal(self, SHEAF_I32, 2, 1, 1, NULL),
                      tau = literal(self, self->type, 2, 1, 1, NULL);
    expect_ok(self->ctx, sheaf_geqp3(self->ctx, &a, &permutation, &tau, 0, ranks.values, info.values));
    expect_entries(self, "info", &info, NUMBERS(SHEAF_INFO_NOT_FINITE), 0);
    expect_entries(self, "ranks", &ranks, NUMBERS(0), 0);
}

static void factors_past_a_grid(const test *self)
{
    enum { COUNT = 65537 };
    const sheaf_batch a = literal(self, self->type, 2, 2, COUNT, NUMBERS(3, 1, 4, 2));
    const sheaf_batch b = literal(self, self->type, 2, 1, COUNT, NUMBERS(5, 8)),
                      x = literal(self, self->type, 2, 1, COUNT, NULL);
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, COUNT),
                      info = literal_array(self, SHEAF_I32, COUNT);
    expect_ok(self->ctx, sheaf_lstsq(self->ctx, &a, &b, &x, -1, NULL, ranks.values, info.values));
    expect_entries(self, "x", &x, NUMBERS(1, 2), 15 * RATIO_LIMIT); /* the condition number is 15 */
    expect_ok(self->ctx,
              sheaf_gemv(self->ctx, SHEAF_NO_TRANS, sheaf_real(1), &a, &b, 1, sheaf_real(0), &x, 1));
    expect_entries(self, "product", &x, NUMBERS(23, 36), 0);
    expect_ok(self->ctx, sheaf_geqrf(self->ctx, &a, &x));
    expect_ok(self->ctx, sheaf_orgqr(self->ctx, &a, &x, NULL, &a));
    expect_entries(self, "q", &a, NUMBERS(-0.6, -0.8, -0.8, 0.6), 16);
}

static void expect_workspace(const test *self, const char *function, sheaf_status status, double elements)
{
    const size_t used = sheaf_workspace_size(self->ctx),
                 bound = (size_t)elements * sheaf_type_size(self->type) / 2 + 64000000;
    expect_ok(self->ctx, status);
    expect(used < bound, "after %s the workspace has %zu bytes, over the bound of %zu", function, used,
           bound);
}

/* A has over 128 MB, so that a whole copy would break the bound.  */
static void workspace_bound(const test *self)
{
    enum { ROWS = 400, COLS = 36, COUNT = 1300 };
    sheaf_context *ctx = self->ctx;
    const matrix columns = transformed(unit_columns(ROWS, COLS), SHEAF_TRANS);
    const sheaf_batch a = literal(self, self->type, ROWS, COLS, COUNT, columns.values);
    const sheaf_batch b = literal(self, self->type, ROWS, 1, COUNT, filled(ROWS, 1, 2).values);
    const sheaf_batch x = literal(self, self->type, COLS, 1, COUNT, NULL),
                      tau = literal(self, self->type, COLS, 1, COUNT, NULL);
    const sheaf_batch t = literal(self, self->type, COLS, COLS, COUNT, NULL),
                      permutation = literal(self, SHEAF_I32, COLS, 1, COUNT, NULL);
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, COUNT),
                      info = literal_array(self, SHEAF_I32, COUNT);
    const double elements = (double)ROWS * COLS * COUNT;
    expect_workspace(self, "lstsq", sheaf_lstsq(ctx, &a, &b, &x, -1, NULL, ranks.values, info.values),
                     elements);
    expect_workspace(self, "geqp3", sheaf_geqp3(ctx, &a, &permutation, &tau, 0, ranks.values, info.values),
                     elements);
    expect_workspace(self, "geqrf", sheaf_geqrf(ctx, &a, &tau), elements);
    expect_workspace(self, "ormqr", sheaf_ormqr(ctx, SHEAF_LEFT, SHEAF_NO_TRANS, &a, &tau, NULL, &b),
                     elements);
    expect_workspace(
        self, "larfb",
        sheaf_larfb(ctx, SHEAF_LEFT, SHEAF_NO_TRANS, SHEAF_BACKWARD, SHEAF_BY_COLUMNS, &a, &t, &b), elements);
    expect_workspace(self, "orgqr", sheaf_orgqr(ctx, &a, &tau, NULL, &a), elements);
    expect_entries(self, "x", &x, filled(COLS, 1, 2).values, 0);
    expect_entries(self, "b", &b, filled(ROWS, 1, 2).values, 0);
    expect_entries(self, "q", &a, columns.values, 0);
}

void add_qr_case_tests(void)
{
    add_for_types("qr-cases", "two-by-two", two_by_two);
    add_for_types("qr-cases", "known-least-squares", known_least_squares);
    add_for_types("qr-cases", "solution-overflows", solution_overflows);
    add_typed(NULL, "qr-cases", "tall-solution-overflows", SHEAF_F32, tall_solution_overflows);
    add_typed(NULL, "qr-cases", "tall-solution-overflows", SHEAF_C64, tall_solution_overflows);
    add_for_types("qr-cases", "kahan", kahan);
    add_for_types("qr-cases", "ranks-by-tolerance", ranks_by_tolerance);
    add_for_types("qr-cases", "norm-overflows", norm_overflows);
    add_for_types("qr-cases", "factors-past-a-grid", factors_past_a_grid);
    add_test("resources", "qr-workspace-bound", SHEAF_F64, workspace_bound);
}
