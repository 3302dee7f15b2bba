#include "operations.h"

#include <string.h>

sheaf_status operation_run(sheaf_context *ctx, const char *name, const double *options, const sheaf_batch *x)
{
    if (!strcmp(name, "lstsq"))
        return sheaf_lstsq(ctx, &x[0], &x[1], &x[2], options[0], &x[3], x[4].values, x[5].values);

    const int flags[MOST_OPTIONS] = {(int)options[0], (int)options[1], (int)options[2]};
    const sheaf_scalar one = sheaf_real(1), zero = sheaf_real(0);
    if (!strcmp(name, "solve"))
        return sheaf_solve(ctx, &x[0], &x[1], x[2].values);
    if (!strcmp(name, "solve_positive"))
        return sheaf_solve_positive(ctx, flags[0], &x[0], &x[1], x[2].values);
    if (!strcmp(name, "inverse"))
        return sheaf_inverse(ctx, &x[0], &x[1], x[2].values);
    if (!strcmp(name, "det"))
        return sheaf_det(ctx, &x[0], x[1].values, x[2].values);
    if (!strcmp(name, "logdet"))
        return sheaf_logdet(ctx, &x[0], x[1].values, x[2].values, x[3].values);
    if (!strcmp(name, "getrf"))
        return sheaf_getrf(ctx, &x[0], &x[1], x[2].values);
    if (!strcmp(name, "getrs"))
        return sheaf_getrs(ctx, flags[0], &x[0], &x[1], &x[2]);
    if (!strcmp(name, "cholesky"))
        return sheaf_cholesky(ctx, flags[0], &x[0], &x[1], x[2].values);
    if (!strcmp(name, "potrs"))
        return sheaf_potrs(ctx, flags[0], &x[0], &x[1]);
    if (!strcmp(name, "trsm"))
        return sheaf_trsm(ctx, SHEAF_LEFT, flags[0], flags[1], flags[2], one, &x[0], &x[1]);
    if (!strcmp(name, "gemm"))
        return sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, one, &x[0], &x[1], zero, &x[2]);
    if (!strcmp(name, "gemv"))
        return sheaf_gemv(ctx, SHEAF_NO_TRANS, one, &x[0], &x[1], 1, zero, &x[2], 1);
    if (!strcmp(name, "copy"))
        return sheaf_copy(ctx, SHEAF_WHOLE, flags[0], &x[0], &x[1]);
    if (!strcmp(name, "geqrf"))
        return sheaf_geqrf(ctx, &x[0], &x[1]);
    if (!strcmp(name, "geqrt"))
        return sheaf_geqrt(ctx, &x[0], &x[1], &x[2], NULL);
    if (!strcmp(name, "orgqr"))
        return sheaf_orgqr(ctx, &x[0], &x[1], NULL, &x[2]);
    return SHEAF_UNSUPPORTED;
}
