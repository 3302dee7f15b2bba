/* Solves three sparse systems of one pattern, and then again with new values. */
#include <sheaf/sheaf.h>
#include <stdio.h>

enum { N = 2, ENTRIES = 3, COUNT = 3 };

static sheaf_status solve(sheaf_context *ctx, sheaf_direct *direct)
{
    double right_sides[COUNT][N] = {{2, 5}, {2, 5}, {2, 5}}, solutions[COUNT][N] = {{0}};
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, right_sides, N, 1, COUNT);
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, solutions, N, 1, COUNT);
    sheaf_direct_outcome outcomes[COUNT];
    const sheaf_status status = sheaf_direct_solve(ctx, direct, SHEAF_NO_TRANS, &b, &x, outcomes);
    for (int i = 0; i < COUNT && status == SHEAF_OK; i++)
        if (outcomes[i].info)
            printf("system %d: info = %d\n", i, outcomes[i].info);
        else
            printf("system %d: x = (%g, %g)\n", i, solutions[i][0], solutions[i][1]);
    return status;
}

int main(void)
{
    /* [0 a; b c], by rows. The last system is singular at first. */
    const int32_t starts[] = {0, 1, 3}, cols[] = {1, 0, 1};
    double values[COUNT][ENTRIES] = {{2, 4, 1}, {1, 1, 1}, {0, 1, 1}};
    sheaf_sparse a = sheaf_sparse_csr(SHEAF_F64, N, N, ENTRIES, starts, cols, values);
    a.count = COUNT;

    sheaf_context *ctx = NULL;
    sheaf_direct *direct = NULL;
    int failed = sheaf_create(&ctx, "auto") || sheaf_direct_analyse(ctx, &a, 1, NULL, &direct) ||
                 sheaf_direct_factor(ctx, direct, &a) || solve(ctx, direct);
    values[2][0] = 4;
    failed = failed || sheaf_direct_factor(ctx, direct, &a) || solve(ctx, direct);
    if (failed)
        fprintf(stderr, "%s\n", ctx ? sheaf_last_error(ctx) : "out of memory");
    sheaf_direct_destroy(direct);
    sheaf_destroy(ctx);
    return failed;
}
