#include "operations.h"

#include <string.h>

/* Those of eigenvalues and the SVD. A name that ends in _values has no operands for vectors. */
static sheaf_status run_spectral(sheaf_context *ctx, const char *name, const double *options,
                                 const sheaf_batch *x)
{
    if (!strcmp(name, "pinv"))
        return sheaf_pinv(ctx, &x[0], options[0], options[1], &x[1], x[2].values, x[3].values);
    if (!strcmp(name, "svd_truncated_values"))
        return sheaf_svd_truncated(ctx, &x[0], options[0], options[1], &x[1], NULL, NULL, x[2].values,
                                   x[3].values);

    const int flag = (int)options[0];
    if (!strcmp(name, "eigh"))
        return sheaf_eigh(ctx, flag, &x[0], &x[1], &x[2], x[3].values);
    if (!strcmp(name, "eigh_values"))
        return sheaf_eigh(ctx, flag, &x[0], &x[1], NULL, x[2].values);
    if (!strcmp(name, "eigh_range"))
        return sheaf_eigh_range(ctx, flag, &x[0], (int64_t)options[1], (int64_t)options[2], &x[1], &x[2],
                                x[3].values);
    if (!strcmp(name, "eigh_range_values"))
        return sheaf_eigh_range(ctx, flag, &x[0], (int64_t)options[1], (int64_t)options[2], &x[1], NULL,
                                x[2].values);
    if (!strcmp(name, "eigh_generalized"))
        return sheaf_eigh_generalized(ctx, flag, &x[0], &x[1], &x[2], &x[3], x[4].values);
    if (!strcmp(name, "eigh_generalized_values"))
        return sheaf_eigh_generalized(ctx, flag, &x[0], &x[1], &x[2], NULL, x[3].values);
    if (!strcmp(name, "svd"))
        return sheaf_svd(ctx, flag, &x[0], &x[1], &x[2], &x[3], x[4].values);
    if (!strcmp(name, "svd_values"))
        return sheaf_svd(ctx, SHEAF_THIN, &x[0], &x[1], NULL, NULL, x[2].values);
    return SHEAF_UNSUPPORTED;
}

sheaf_status operation_run(sheaf_context *ctx, const char *name, const double *options, const sheaf_batch *x)
{
    if (strstr(name, "eigh") || strstr(name, "svd") || !strcmp(name, "pinv"))
        return run_spectral(ctx, name, options, x);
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
    if (!strcmp(name, "largest"))
        return sheaf_norm(ctx, SHEAF_NORM_MAX, &x[0], x[1].values);
    if (!strcmp(name, "copy"))
        return sheaf_copy(ctx, SHEAF_WHOLE, flags[0], &x[0], &x[1]);
    if (!strcmp(name, "copy_block")) { /* from this row and column on */
        const sheaf_batch block = sheaf_batch_view(x[0], flags[0], flags[1], x[1].rows, x[1].cols);
        return sheaf_copy(ctx, SHEAF_WHOLE, SHEAF_NO_TRANS, &block, &x[1]);
    }
    if (!strcmp(name, "copy_lower"))
        return sheaf_copy(ctx, SHEAF_LOWER, SHEAF_NO_TRANS, &x[0], &x[1]);
    if (!strcmp(name, "clear_imaginary_diagonal")) /* of x[1]; x[0] is any other batch of its shape */
        return sheaf_herk(ctx, SHEAF_LOWER, SHEAF_NO_TRANS, 0, &x[0], 1, &x[1]);
    if (!strcmp(name, "geqrf"))
        return sheaf_geqrf(ctx, &x[0], &x[1]);
    if (!strcmp(name, "geqrt"))
        return sheaf_geqrt(ctx, &x[0], &x[1], &x[2], NULL);
    if (!strcmp(name, "orgqr"))
        return sheaf_orgqr(ctx, &x[0], &x[1], NULL, &x[2]);
    return SHEAF_UNSUPPORTED;
}
