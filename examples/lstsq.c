/* Fits a line c + s·t to three points, twice in one call. */
#include <sheaf/sheaf.h>
#include <stdio.h>

int main(void)
{
    /* Each matrix has a column of ones and a column of t. The second has every point at t = 1, so its
     * rank is 1, and it gets the shortest of the many best fits. */
    const double matrices[2][6] = {{1, 1, 1, 0, 1, 2}, {1, 1, 1, 1, 1, 1}};
    const double heights[2][3] = {{1, 2, 6}, {1, 2, 3}};
    double lines[2][2] = {{0}}, misfits[2] = {0};
    int32_t ranks[2], info[2];

    const sheaf_batch a = sheaf_batch_strided(SHEAF_F64, matrices, 3, 2, 2); /* rows, columns, count */
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, heights, 3, 1, 2);
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, lines, 2, 1, 2);
    const sheaf_batch residuals = sheaf_batch_strided(SHEAF_F64, misfits, 1, 1, 2);
    const double rcond = 1e-10; /* a condition number over 1e10 lowers the rank */

    sheaf_context *ctx = NULL;
    sheaf_status status = sheaf_create(&ctx, "auto");
    if (status == SHEAF_OK)
        status = sheaf_lstsq(ctx, &a, &b, &x, rcond, &residuals, ranks, info);
    if (status != SHEAF_OK)
        fprintf(stderr, "%s\n", ctx ? sheaf_last_error(ctx) : "out of memory");
    for (int i = 0; status == SHEAF_OK && i < 2; i++) /* info is 0, unless something is not finite */
        printf("fit %d: c = %g, s = %g, rank %d, residual %.3f, info = %d\n", i, lines[i][0], lines[i][1],
               ranks[i], misfits[i], info[i]);
    sheaf_destroy(ctx);
    return status != SHEAF_OK;
}
