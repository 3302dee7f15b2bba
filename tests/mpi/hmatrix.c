/* H-matrices whose rows the ranks share, against the entries themselves and against one rank's matrix. */
#include "tests.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef double complex number;

enum { VECTORS = 2, CHECKED_ROWS = 64 };
static const double TOLERANCE = 1e-6, SOFTENING = 0.05;

/* 1 / (distance + SOFTENING), with a phase that is not symmetric if the type is complex. */
typedef struct problem {
    sheaf_type type;
    sheaf_points rows, cols;
    bool square;
    double shift;
    int fills, failing_fill; /* from 1 */
    sheaf_hmatrix_options options;
} problem;

/* A spiral on a sphere, crowded at one pole, so that equal rows would not mean equal storage. */
static sheaf_points spiral(int32_t count, double radius)
{
    double *xyz = scratch(3 * sizeof *xyz * count);
    for (int32_t i = 0; i < count; i++) {
        const double z = 1 - 2 * pow((i + 0.5) / count, 2), ring = radius * sqrt(1 - z * z);
        memcpy(xyz + 3 * i, (double[]){ring * cos(2.39996 * i), ring * sin(2.39996 * i), radius * z},
               3 * sizeof z);
    }
    return (sheaf_points){sizeof(sheaf_points), count, 3, .coordinates = xyz};
}

static problem square_problem(const job *j, sheaf_type type, int32_t n)
{
    const sheaf_points points = spiral(n, 1);
    return (problem){type,
                     points,
                     points,
                     true,
                     .shift = 0.1 * n + 20,
                     .options = {sizeof(sheaf_hmatrix_options), TOLERANCE, .team = &j->team}};
}

static number entry(const problem *p, int32_t i, int32_t j)
{
    const double *a = p->rows.coordinates + 3 * i, *b = p->cols.coordinates + 3 * j;
    const double x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    const number phase = p->type == SHEAF_C128 ? 1 + 0.3 * I * (a[0] + 0.5 * b[1]) : 1;
    return phase / (sqrt(x * x + y * y + z * z) + SOFTENING) + (i == j ? p->shift : 0);
}

static number get(sheaf_type type, const void *values, int64_t i)
{
    return type == SHEAF_C128 ? ((const number *)values)[i] : ((const double *)values)[i];
}

static void put(sheaf_type type, void *values, int64_t i, number value)
{
    if (type == SHEAF_C128)
        ((number *)values)[i] = value;
    else
        ((double *)values)[i] = creal(value);
}

static int fill(void *user, const sheaf_entry_block *blocks, int64_t count)
{
    problem *p = user;
    for (const sheaf_entry_block *b = blocks; b < blocks + count; b++)
        for (int64_t j = 0; j < b->col_count; j++)
            for (int32_t i = 0; i < b->row_count; i++)
                put(p->type, b->values, i + j * b->row_count, entry(p, b->rows[i], b->cols[j]));
    return ++p->fills == p->failing_fill;
}

static sheaf_status build(const job *j, problem *p, sheaf_hmatrix **h)
{
    const sheaf_kernel kernel = {sizeof kernel, .fill = fill, .user = p};
    p->fills = 0;
    return sheaf_hmatrix_build(j->ctx, p->type, &p->rows, p->square ? NULL : &p->cols, &kernel, &p->options,
                               h);
}

static sheaf_batch vectors(sheaf_type type, int32_t n)
{
    void *values = scratch(sheaf_type_size(type) * n * VECTORS);
    for (int i = 0; i < n * VECTORS; i++)
        put(type, values, i, 0.5 + sin(1.7 * i) + I * cos(0.9 * i));
    return sheaf_batch_strided(type, values, n, VECTORS, 1);
}

static double distance(const sheaf_batch *x, const sheaf_batch *wanted)
{
    double error = 0, size = 0;
    for (int64_t i = 0; i < x->rows * x->cols; i++) {
        error = hypot(error, cabs(get(x->type, x->values, i) - get(x->type, wanted->values, i)));
        size = hypot(size, cabs(get(x->type, wanted->values, i)));
    }
    return error / size;
}

/* The relative error of y = op(A)·x, on some of its rows. */
static double product_error(const problem *p, bool adjoint, const sheaf_batch *x, const sheaf_batch *y)
{
    double error = 0, size = 0;
    for (int32_t i = 0; i < y->rows; i += 1 + (int32_t)y->rows / CHECKED_ROWS) {
        const int k = i % VECTORS;
        number sum = 0;
        for (int32_t j = 0; j < x->rows; j++)
            sum +=
                (adjoint ? conj(entry(p, j, i)) : entry(p, i, j)) * get(p->type, x->values, j + k * x->rows);
        error = hypot(error, cabs(get(p->type, y->values, i + k * y->rows) - sum));
        size = hypot(size, cabs(sum));
    }
    return error / size;
}

static void expect_agreement(const char *what, const sheaf_batch *shared, const sheaf_batch *alone)
{
    expect(distance(shared, alone) < 10 * TOLERANCE, "%s is %g from one rank's", what,
           distance(shared, alone));
    expect(same_on_all_ranks(shared->values, sheaf_type_size(shared->type) * shared->rows * shared->cols),
           "the ranks differ in %s", what);
}

static void check_product(const job *j, const problem *p, sheaf_hmatrix *const h[2], bool adjoint)
{
    const int32_t m = adjoint ? p->cols.count : p->rows.count, n = adjoint ? p->rows.count : p->cols.count;
    const sheaf_transpose trans = adjoint ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS;
    const char *what = adjoint ? "the adjoint product" : "the product";
    const sheaf_batch x = vectors(p->type, n), y[2] = {vectors(p->type, m), vectors(p->type, m)};
    for (int beta = 0; beta < 2; beta++) {
        for (int k = 0; k < 2; k++)
            expect_ok(j->ctx, sheaf_hmatrix_multiply(j->ctx, trans, sheaf_real(1 + beta), h[k], &x,
                                                     sheaf_real(-beta), &y[k]));
        const double error = product_error(p, adjoint, &x, &y[0]);
        expect(error < 10 * TOLERANCE, "%s is off by %g, with beta = %d", what, error, -beta);
        expect_agreement(what, &y[0], &y[1]);
    }
}

static void check_solve(const job *j, const problem *p, sheaf_hmatrix *const h[2], sheaf_method method)
{
    const int32_t n = p->rows.count;
    const sheaf_batch b = vectors(p->type, n), x[2] = {vectors(p->type, n), vectors(p->type, n)};
    const sheaf_krylov_options options = {sizeof options, method, .has_guess = method == SHEAF_BICGSTAB};
    sheaf_krylov_result results[2] = {{.size = sizeof *results}, {.size = sizeof *results}};
    for (int k = 0; k < 2; k++)
        expect_ok(j->ctx,
                  sheaf_hmatrix_solve(j->ctx, h[k], SHEAF_BLOCK_JACOBI, &b, &x[k], &options, &results[k]));
    const double error = product_error(p, false, &x[0], &b);
    expect(error < 10 * TOLERANCE, "method %d leaves a residual of %g", method, error);
    expect(results[0].iterations <= results[1].iterations + 3,
           "method %d takes %d iterations, but %d on one rank", method, results[0].iterations,
           results[1].iterations);
    expect_agreement("the solution", &x[0], &x[1]);
}

static void check_shares(const job *j, const problem *p, sheaf_hmatrix *const h[2], bool divisible)
{
    sheaf_hmatrix_info own = {.size = sizeof own}, whole = {.size = sizeof whole};
    expect_ok(j->ctx, sheaf_hmatrix_describe(h[0], &own));
    expect_ok(j->ctx, sheaf_hmatrix_describe(h[1], &whole));
    double sums[3] = {(double)own.own_bytes, own.own_rows, 0};
    bool inside = true;
    for (const sheaf_leaf *leaf = own.leaves; leaf < own.leaves + own.leaf_count; leaf++) {
        sums[2] += (double)leaf->rows * leaf->cols;
        inside =
            inside && leaf->row >= own.first_row && leaf->row + leaf->rows <= own.first_row + own.own_rows;
    }
    expect(inside, "a leaf has rows of another rank");
    j->team.sum(j->team.user, sums, 3);
    expect(sums[0] == (double)own.bytes && sums[1] == p->rows.count &&
               sums[2] == (double)p->rows.count * p->cols.count,
           "the shares add up to %g bytes, %g rows and %g entries", sums[0], sums[1], sums[2]);
    expect(own.error <= TOLERANCE && fabs(own.norm / whole.norm - 1) < 2 * TOLERANCE,
           "the error is %g, and the norm %g for %g", own.error, own.norm, whole.norm);
    const double fair = (double)whole.bytes / j->team.count;
    expect(!divisible || fabs((double)own.own_bytes / fair - 1) < 0.2, "it holds %.0f bytes, for a fair %.0f",
           (double)own.own_bytes, fair);
}

static void check_problem(const job *j, problem p, bool divisible)
{
    problem alone = p;
    alone.options.team = NULL;
    sheaf_hmatrix *h[2] = {NULL, NULL};
    if (expect_ok(j->ctx, build(j, &p, &h[0])) && expect_ok(j->ctx, build(j, &alone, &h[1]))) {
        check_shares(j, &p, h, divisible);
        check_product(j, &p, h, false);
        check_product(j, &p, h, true);
        const sheaf_method last = p.type == SHEAF_F64 ? SHEAF_CG : SHEAF_BICGSTAB;
        for (sheaf_method method = SHEAF_GMRES; p.square && method <= last; method++)
            check_solve(j, &p, h, method);
    }
    sheaf_hmatrix_destroy(h[0]);
    sheaf_hmatrix_destroy(h[1]);
}

void test_real_matrix(const job *j)
{
    check_problem(j, square_problem(j, SHEAF_F64, 3000), true);
}

void test_complex_matrix(const job *j)
{
    check_problem(j, square_problem(j, SHEAF_C128, 700), false);
}

void test_rectangular_matrix(const job *j)
{
    problem p = square_problem(j, SHEAF_F64, 900);
    p.cols = spiral(400, 1.5);
    p.square = false;
    p.shift = 0;
    check_problem(j, p, false);
}

void test_few_leaves(const job *j)
{
    check_problem(j, square_problem(j, SHEAF_F64, 1), false);
    check_problem(j, square_problem(j, SHEAF_C128, 30), false);
    check_problem(j, square_problem(j, SHEAF_F64, 60), false);
}

/* The ranks choose the tolerance, the preconditioner and the verdict together. The shifts take the bound, the
 * measurements and a refusal. */
void test_covariance(const job *j)
{
    enum { N = 600 };
    static const double shifts[] = {1e-2, 1e-11, 0};
    const sheaf_points points = spiral(N, 1);
    const sheaf_batch b = vectors(SHEAF_F64, N), x[2] = {vectors(SHEAF_F64, N), vectors(SHEAF_F64, N)};
    for (int turn = 0; turn < 3; turn++) {
        const sheaf_kernel kernel = {sizeof kernel, SHEAF_KERNEL_EXPONENTIAL, .length = 3,
                                     .shift = shifts[turn]};
        for (int k = 0; k < 2; k++) {
            const sheaf_hmatrix_options options = {sizeof options, k ? 1e-12 : 0,
                                                   .team = k ? NULL : &j->team};
            sheaf_hmatrix *h = NULL;
            if (!expect_ok(j->ctx,
                           sheaf_hmatrix_build(j->ctx, SHEAF_F64, &points, NULL, &kernel, &options, &h)))
                return;
            const sheaf_status status =
                sheaf_hmatrix_solve(j->ctx, h, SHEAF_BLOCK_JACOBI, &b, &x[k], NULL, NULL);
            if (k || kernel.shift > 0)
                expect_ok(j->ctx, status);
            else
                expect_error(j->ctx, status, SHEAF_NO_CONVERGENCE, "without a shift");
            sheaf_hmatrix_destroy(h);
        }
        expect(kernel.shift == 0 || distance(&x[0], &x[1]) <= 1e-3, "x is off by %g", distance(&x[0], &x[1]));
    }
}

static int stop_build(void *user, double done)
{
    (void)user;
    (void)done;
    return 1;
}

/* Only the culprit builds the bad problem. All must tell its message. */
static void expect_no_matrix(const job *j, int culprit, problem good, problem *bad, sheaf_status status,
                             const char *words)
{
    sheaf_hmatrix *h = NULL;
    expect_error(j->ctx, build(j, j->team.rank == culprit ? bad : &good, &h), status, words);
    char message[256] = "", name[32] = "";
    snprintf(message, sizeof message, "%s", sheaf_last_error(j->ctx));
    if (j->team.count > 1)
        snprintf(name, sizeof name, "rank %d: ", culprit);
    expect(same_on_all_ranks(message, sizeof message) && strstr(message, name), "the message is \"%s\"",
           message);
    expect(!h, "a failed build gave a matrix");
    sheaf_hmatrix_destroy(h);
    *bad = good;
}

void test_failing_builds(const job *j)
{
    problem good = square_problem(j, SHEAF_F64, 800), p = good;
    sheaf_hmatrix *h = NULL;
    if (!expect_ok(j->ctx, build(j, &good, &h)))
        return;
    sheaf_hmatrix_destroy(h);
    const int fills = good.fills, culprits[] = {0, j->team.count - 1};
    for (int k = 0; k < 1 + (j->team.count > 1); k++) {
#define FAILS(change, status, words) ((change), expect_no_matrix(j, culprits[k], good, &p, status, words))
        FAILS(p.failing_fill = 1, SHEAF_CALLBACK_FAILED, "");
        FAILS(p.failing_fill = (fills + 1) / 2, SHEAF_CALLBACK_FAILED, "");
        FAILS(p.failing_fill = fills, SHEAF_CALLBACK_FAILED, "");
        FAILS(p.options.progress = stop_build, SHEAF_CALLBACK_FAILED, "");
        FAILS(p.shift = NAN, SHEAF_BAD_ARGUMENT, "finite");
        FAILS(p.options.tolerance = 2, SHEAF_BAD_ARGUMENT, "tolerance");
        FAILS(p.rows.dimensions = 4, SHEAF_BAD_ARGUMENT, "dimensions");
        FAILS(p.options.memory_limit = 10000, SHEAF_NO_MEMORY, "");
    }
    if (j->team.count > 1) { /* the ranks pass different points */
        p = square_problem(j, SHEAF_F64, j->team.rank ? 800 : 700);
        expect_error(j->ctx, build(j, &p, &h), SHEAF_BAD_ARGUMENT, "");
        sheaf_hmatrix_destroy(h);
    }
}

static int stop_solve(void *user, int32_t iteration, double residual)
{
    (void)residual;
    return *(const bool *)user && iteration == 2;
}

void test_failing_calls(const job *j)
{
    enum { N = 500 };
    sheaf_context *ctx = j->ctx;
    problem p = square_problem(j, SHEAF_F64, N);
    sheaf_hmatrix *h = NULL;
    if (!expect_ok(ctx, build(j, &p, &h)))
        return;
    bool culprit = j->team.rank == j->team.count - 1;
    const sheaf_batch b = vectors(p.type, N), x = vectors(p.type, N), misfit = vectors(p.type, N - culprit);
    for (sheaf_transpose trans = SHEAF_NO_TRANS; trans <= SHEAF_TRANS; trans++)
        expect_error(ctx, sheaf_hmatrix_multiply(ctx, trans, sheaf_real(1), h, &b, sheaf_real(0), &misfit),
                     SHEAF_BAD_ARGUMENT, "rows");
    expect_error(ctx, sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, &b, &misfit, NULL, NULL),
                 SHEAF_BAD_ARGUMENT, "rows");
    const sheaf_krylov_options bad = {sizeof bad, .restart = -culprit},
                               short_of_time = {sizeof bad, .most_iterations = 1},
                               stopped = {sizeof bad, .progress = stop_solve, .user = &culprit};
    expect_error(ctx, sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, &b, &x, &bad, NULL), SHEAF_BAD_ARGUMENT,
                 "restart");
    expect_error(ctx, sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, &b, &x, &stopped, NULL),
                 SHEAF_CALLBACK_FAILED, "progress");
    expect_error(ctx, sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, &b, &x, &short_of_time, NULL),
                 SHEAF_NO_CONVERGENCE, "limit");
    expect(same_on_all_ranks(x.values, sizeof(double) * N * VECTORS), "the ranks differ in what was reached");
    expect_ok(ctx, sheaf_hmatrix_solve(ctx, h, SHEAF_NO_PRECONDITIONER, &b, &x, NULL, NULL));
    expect(product_error(&p, false, &x, &b) < 10 * TOLERANCE, "the team does not work after its failures");
    sheaf_hmatrix_destroy(h);
}
