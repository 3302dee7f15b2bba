/* Solves two systems in one call, on the GPU if there is one and else on the CPU. */
#include <sheaf/sheaf.h>
#include <stdio.h>

int main(void)
{
    /* [4 7; 2 6]·x = (18, 14) and [0 1; 1 0]·x = (3, 5). Matrices go by columns. */
    const double matrices[2][4] = {{4, 2, 7, 6}, {0, 1, 1, 0}};
    double x[2][2] = {{18, 14}, {3, 5}}; /* the right-hand sides, which become the solutions */
    int32_t info[2];

    const sheaf_batch a = sheaf_batch_strided(SHEAF_F64, matrices, 2, 2, 2); /* rows, columns, count */
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, x, 2, 1, 2);

    sheaf_context *ctx = NULL;
    if (sheaf_create(&ctx, "auto") != SHEAF_OK || sheaf_solve(ctx, &a, &b, info) != SHEAF_OK) {
        fprintf(stderr, "%s\n", ctx ? sheaf_last_error(ctx) : "out of memory");
        sheaf_destroy(ctx);
        return 1;
    }
    printf("solved on %s\n", sheaf_device_name(ctx));
    for (int i = 0; i < 2; i++) /* info is 0, unless the system is singular or not finite */
        printf("system %d: x = (%g, %g), info = %d\n", i, x[i][0], x[i][1], info[i]);
    sheaf_destroy(ctx);
    return 0;
}
