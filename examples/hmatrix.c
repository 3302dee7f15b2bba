/* Compresses a matrix whose entries come from a callback, and solves with it. The matrix discretizes the
 * integral equation u(x) + ∫ exp(−|x − y|)·u(y) dy = 3 − exp(−x) − exp(x − 1) on 0..1, whose solution is 1.
 */
#include <math.h>
#include <sheaf/sheaf.h>
#include <stdio.h>

enum { N = 4000 };

static int fill(void *user, const sheaf_entry_block *blocks, int64_t count)
{
    const double *x = user;
    for (const sheaf_entry_block *block = blocks; block < blocks + count; block++) {
        double *value = block->values;
        for (int j = 0; j < block->col_count; j++)
            for (int i = 0; i < block->row_count; i++) {
                const int row = block->rows[i], col = block->cols[j];
                *value++ = (row == col) + exp(-fabs(x[row] - x[col])) / N;
            }
    }
    return 0;
}

int main(void)
{
    static double x[N], f[N], u[N];
    for (int i = 0; i < N; i++) {
        x[i] = (i + 0.5) / N;
        f[i] = 3 - exp(-x[i]) - exp(x[i] - 1);
    }
    const sheaf_points points = {.size = sizeof points, .count = N, .dimensions = 1, .coordinates = x};
    const sheaf_kernel kernel = {.size = sizeof kernel, .fill = fill, .user = x};
    const sheaf_hmatrix_options options = {.size = sizeof options, .tolerance = 1e-8};
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, f, N, 1, 1),
                      solution = sheaf_batch_strided(SHEAF_F64, u, N, 1, 1);

    sheaf_context *ctx = NULL;
    sheaf_hmatrix *h = NULL;
    const int failed =
        sheaf_create(&ctx, "auto") != SHEAF_OK ||
        sheaf_hmatrix_build(ctx, SHEAF_F64, &points, NULL, &kernel, &options, &h) != SHEAF_OK ||
        sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, &b, &solution, NULL, NULL) != SHEAF_OK;
    if (failed)
        fprintf(stderr, "%s\n", ctx ? sheaf_last_error(ctx) : "out of memory");
    else
        printf("u(0) = %.5f, u(0.5) = %.5f\n", u[0], u[N / 2]);
    sheaf_hmatrix_destroy(h);
    sheaf_destroy(ctx);
    return failed;
}
