#include "support/tour.h"

#include "runtime/context.h"
#include <math.h>

enum { SIDE = 14, NODES = SIDE * SIDE, MOST_ENTRIES = 5 * NODES };

static sheaf_batch take(double **room, int rows, int cols, int count)
{
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, *room, rows, cols, count);
    *room += rows * cols * count;
    return b;
}

/* Ones, plus 1 on the diagonal. So a square one takes ones to n + 1 times that, which is its largest value.
 */
static sheaf_batch take_filled(double **room, int rows, int cols, int count)
{
    double *values = *room;
    for (int e = 0; e < rows * cols * count; e++)
        values[e] = 1 + (cols > 1 && e % rows == e / rows % cols);
    return take(room, rows, cols, count);
}

static sheaf_status expect_last(const char *what, sheaf_batch found, double due)
{
    const double last = ((const double *)found.values)[found.rows * found.cols * found.count - 1];
    expect(fabs(last - due) <= 1e-6 * fabs(due), "%s is %.17g, not %.17g", what, last, due);
    return SHEAF_OK;
}

static sheaf_status visit_dense(sheaf_context *ctx, double *room)
{
    enum { LARGE = 400, SMALL = 50, COUNT = 3 };
    int32_t info[COUNT], ranks[COUNT];
    const sheaf_batch a = take_filled(&room, LARGE, LARGE, 1), b = take_filled(&room, LARGE, 1, 1);
    TRY(sheaf_solve(ctx, &a, &b, info));
    expect_last("a solution", b, 1.0 / (LARGE + 1));
    const sheaf_batch few = take_filled(&room, SMALL, SMALL, COUNT),
                      ones = take_filled(&room, SMALL, 1, COUNT);
    const sheaf_batch x = take(&room, SMALL, 1, COUNT);
    TRY(sheaf_lstsq(ctx, &few, &ones, &x, -1, NULL, ranks, info));
    expect_last("a fit", x, 1.0 / (SMALL + 1));
    TRY(sheaf_svd(ctx, SHEAF_THIN, &few, &x, NULL, NULL, info));
    expect_last("a singular value", x, 1);
    TRY(sheaf_eigh_generalized(ctx, SHEAF_LOWER, &few, &few, &x, NULL, info));
    return expect_last("an eigenvalue", x, 1);
}

static sheaf_status visit_eigen(sheaf_context *ctx, double *room)
{
    enum { N = 90 };
    int32_t info = 0;
    const sheaf_batch a = take_filled(&room, N, N, 1), d = take(&room, N, 1, 1), e = take(&room, N, 1, 1);
    const sheaf_batch value = take(&room, 1, 1, 1), vector = take(&room, N, 1, 1);
    TRY(sheaf_eigh_contexts(&ctx, 1, SHEAF_LOWER, &a, N - 1, N, &value, &vector, &info));
    expect_last("the largest value", value, N + 1);
    sheaf_reflectors *q = NULL;
    sheaf_status status = sheaf_tridiagonalize(ctx, SHEAF_LOWER, &a, &d, &e, &q, &info);
    for (sheaf_transpose trans = SHEAF_NO_TRANS; trans <= SHEAF_TRANS && !status; trans++)
        status = sheaf_back_transform(ctx, q, SHEAF_LEFT, trans, &vector);
    sheaf_reflectors_destroy(q);
    return status ? status : expect_last("its vector", vector, 1 / sqrt(N));
}

/* A grid's Laplacian plus the identity, which takes ones to ones, `count` times. */
static sheaf_sparse take_grid(double **room, int count)
{
    int32_t *rows = (int32_t *)take(room, MOST_ENTRIES, 1, 1).values, *cols = rows + MOST_ENTRIES,
            entries = 0;
    double *values = take(room, MOST_ENTRIES, 1, count).values;
    for (int i = 0; i < NODES; i++) {
        const int first = entries,
                  neighbours[] = {i, i - SIDE, i + SIDE, i % SIDE ? i - 1 : -1, (i + 1) % SIDE ? i + 1 : -1};
        for (int k = 0; k < LENGTH(neighbours); k++)
            if (neighbours[k] >= 0 && neighbours[k] < NODES) {
                rows[entries] = i;
                cols[entries] = neighbours[k];
                values[entries++] = -1;
            }
        values[first] = entries - first;
    }
    for (int e = entries; e < count * entries; e++)
        values[e] = values[e - entries];
    sheaf_sparse a = sheaf_sparse_coo(SHEAF_F64, NODES, NODES, entries, rows, cols, values);
    a.count = count;
    a.stride = entries;
    return a;
}

/* Each step's result is the next one's operand. */
static sheaf_status combine_grids(sheaf_context *ctx, double *room, sheaf_sparse *steps)
{
    const sheaf_sparse a = take_grid(&room, 1);
    const sheaf_batch b = take_filled(&room, NODES, 1, 1), x = take(&room, NODES, 1, 1);
    TRY(sheaf_sparse_transfer(ctx, &a, SHEAF_DEVICE, &steps[0]));
    TRY(sheaf_sparse_product(ctx, NULL, &steps[0], &steps[0], &steps[1]));
    TRY(sheaf_sparse_sum(ctx, NULL, sheaf_real(1), &steps[1], sheaf_real(3), &steps[0], &steps[2]));
    TRY(sheaf_sparse_convert(ctx, &steps[2],
                             &(sheaf_conversion){sizeof(sheaf_conversion), .format = SHEAF_BCSR}, &steps[3]));
    const sheaf_operator sum = sheaf_sparse_operator(&steps[3]);
    for (sheaf_method method = SHEAF_GMRES; method <= SHEAF_CG; method++) {
        TRY(sheaf_krylov_solve(ctx, &sum, NULL, &b, &x, NULL,
                               &(sheaf_krylov_options){sizeof(sheaf_krylov_options), .method = method},
                               NULL));
        expect_last("an iteration's solution", x, 0.25);
    }
    return SHEAF_OK;
}

static sheaf_status visit_sparse(sheaf_context *ctx, double *room)
{
    sheaf_sparse steps[4] = {0};
    const sheaf_status status = combine_grids(ctx, room, steps);
    for (int k = 0; k < LENGTH(steps); k++)
        expect(!sheaf_sparse_free(ctx, &steps[k]), "result %d cannot be freed", k);
    return status;
}

static sheaf_status solve_grids(sheaf_context *ctx, double *room, int count, sheaf_direct_options options)
{
    const sheaf_sparse a = take_grid(&room, count);
    const sheaf_batch b = take_filled(&room, NODES, 1, count), x = take(&room, NODES, 1, count);
    options.size = sizeof options;
    TRY(sheaf_sparse_solve(ctx, &a, 1, &options, &b, &x, (sheaf_direct_outcome *)room));
    return expect_last("a direct solution", x, 1);
}

static sheaf_status visit_cholesky(sheaf_context *ctx, double *room)
{
    return solve_grids(ctx, room, 1, (sheaf_direct_options){.positive = 1, SHEAF_ORDERING_METIS});
}

static sheaf_status visit_direct(sheaf_context *ctx, double *room)
{
    return solve_grids(ctx, room, 40, (sheaf_direct_options){0});
}

static sheaf_status visit_hmatrix(sheaf_context *ctx, double *room)
{
    enum { N = 300 };
    double *places = take(&room, N, 1, 1).values;
    for (int i = 0; i < N; i++)
        places[i] = (double)i / N;
    const sheaf_batch ones = take_filled(&room, N, 1, 1), b = take(&room, N, 1, 1), x = take(&room, N, 1, 1);
    const sheaf_points points = {sizeof points, N, 1, .coordinates = places};
    const sheaf_kernel kernel = {sizeof kernel, SHEAF_KERNEL_GAUSSIAN, .length = 0.2, .shift = 5};
    const sheaf_hmatrix_options options = {sizeof options, .tolerance = 1e-10};
    sheaf_hmatrix *h = NULL;
    sheaf_status status = sheaf_hmatrix_build(ctx, SHEAF_F64, &points, NULL, &kernel, &options, &h);
    status = status ? status
                    : sheaf_hmatrix_multiply(ctx, SHEAF_TRANS, sheaf_real(1), h, &ones, sheaf_real(0), &b);
    status = status ? status : sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, &b, &x, NULL, NULL);
    sheaf_hmatrix_destroy(h);
    return status ? status : expect_last("an H-matrix's solution", x, 1);
}

const stop tour[TOUR_STOPS] = {{"dense", visit_dense},       {"eigen", visit_eigen},
                               {"sparse", visit_sparse},     {"direct", visit_direct},
                               {"cholesky", visit_cholesky}, {"hmatrix", visit_hmatrix}};

void take_tour(const test *self)
{
    double *room = scratch(TOUR_ROOM * sizeof *room);
    for (const stop *at = tour; at < tour + TOUR_STOPS; at++) {
        name_case("%s, %s", self->name, at->name);
        expect_ok(self->ctx, at->visit(self->ctx, room));
    }
}
