/* Squares a sparse matrix, on the GPU if there is one and else on the CPU. */
#include <sheaf/sheaf.h>
#include <stdio.h>

int main(void)
{
    /* [2 -1 0; -1 2 -1; 0 -1 2], by rows. */
    const int32_t starts[] = {0, 2, 5, 7}, cols[] = {0, 1, 0, 1, 2, 1, 2};
    const double values[] = {2, -1, -1, 2, -1, -1, 2};
    const sheaf_sparse given = sheaf_sparse_csr(SHEAF_F64, 3, 3, 7, starts, cols, values);

    sheaf_context *ctx = NULL;
    sheaf_sparse a = {0}, square = {0}, result = {0};
    const int failed = sheaf_create(&ctx, "auto") != SHEAF_OK ||
                       sheaf_sparse_transfer(ctx, &given, SHEAF_DEVICE, &a) != SHEAF_OK ||
                       sheaf_sparse_product(ctx, NULL, &a, &a, &square) != SHEAF_OK ||
                       sheaf_sparse_transfer(ctx, &square, SHEAF_HOST, &result) != SHEAF_OK;
    if (failed)
        fprintf(stderr, "%s\n", ctx ? sheaf_last_error(ctx) : "out of memory");

    const int32_t *row_starts = result.starts, *row_cols = result.col_indices;
    const double *row_values = result.values;
    for (int i = 0; i < result.rows; i++) {
        printf("row %d has", i);
        for (int s = row_starts[i]; s < row_starts[i + 1]; s++)
            printf(" %d:%g", row_cols[s], row_values[s]);
        printf("\n");
    }
    sheaf_sparse_free(ctx, &a);
    sheaf_sparse_free(ctx, &square);
    sheaf_sparse_free(ctx, &result);
    sheaf_destroy(ctx);
    return failed;
}
