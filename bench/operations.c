/* Sheaf's calls take the left side, the lower triangle, no transposition, alpha = 1 and beta = 0. */
#include "operations.h"

#include "residuals.h"
#include "spectra.h"

static sheaf_status gemm(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, sheaf_real(1), &x->a, &x->b, sheaf_real(0), &x->c);
}

static sheaf_status gemv(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_gemv(ctx, SHEAF_NO_TRANS, sheaf_real(1), &x->a, &x->b, 1, sheaf_real(0), &x->c, 1);
}

static sheaf_status gemv_transposed(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_gemv(ctx, SHEAF_TRANS, sheaf_real(1), &x->a, &x->b, 1, sheaf_real(0), &x->c, 1);
}

static sheaf_status trsm(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_trsm(ctx, SHEAF_LEFT, SHEAF_LOWER, SHEAF_NO_TRANS, SHEAF_NON_UNIT, sheaf_real(1), &x->a,
                      &x->b);
}

static sheaf_status trmm(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_trmm(ctx, SHEAF_LEFT, SHEAF_LOWER, SHEAF_NO_TRANS, SHEAF_NON_UNIT, sheaf_real(1), &x->a,
                      &x->b);
}

static sheaf_status syrk(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_syrk(ctx, SHEAF_LOWER, SHEAF_NO_TRANS, sheaf_real(1), &x->a, sheaf_real(0), &x->c);
}

static sheaf_status getrf(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_getrf(ctx, &x->a, &x->pivots, x->info);
}

static sheaf_status getrs(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_getrs(ctx, SHEAF_NO_TRANS, &x->a, &x->pivots, &x->b);
}

static sheaf_status solve(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_solve(ctx, &x->a, &x->b, x->info);
}

static sheaf_status inverse(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_inverse(ctx, &x->a, &x->c, x->info);
}

static sheaf_status logdet(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_logdet(ctx, &x->a, x->sign, x->log_abs, x->info);
}

static sheaf_status potrf(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_potrf(ctx, SHEAF_LOWER, &x->a, x->info);
}

static sheaf_status potrs(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_potrs(ctx, SHEAF_LOWER, &x->a, &x->b);
}

static sheaf_status posv(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_solve_positive(ctx, SHEAF_LOWER, &x->a, &x->b, x->info);
}

static sheaf_status geqrf(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_geqrf(ctx, &x->a, &x->tau);
}

static sheaf_status geqp3(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_geqp3(ctx, &x->a, &x->pivots, &x->tau, 0, x->ranks, x->info);
}

static sheaf_status orgqr(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_orgqr(ctx, &x->a, &x->tau, NULL, &x->c);
}

static sheaf_status ormqr(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_ormqr(ctx, SHEAF_LEFT, SHEAF_NO_TRANS, &x->a, &x->tau, NULL, &x->b);
}

static sheaf_status lstsq(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_lstsq(ctx, &x->a, &x->b, &x->c, -1, NULL, x->ranks, x->info);
}

static sheaf_status eigh(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_eigh(ctx, SHEAF_LOWER, &x->a, &x->values, &x->c, x->info);
}

static sheaf_status eigvalsh(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_eigh(ctx, SHEAF_LOWER, &x->a, &x->values, NULL, x->info);
}

static sheaf_status svd(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_svd(ctx, SHEAF_THIN, &x->a, &x->values, &x->c, &x->vh, x->info);
}

static sheaf_status svdvals(sheaf_context *ctx, const call_arguments *x)
{
    return sheaf_svd(ctx, SHEAF_THIN, &x->a, &x->values, NULL, NULL, x->info);
}

// clang-format off
const operation_plan operations[OPERATIONS] = {
    [GEMM] = {"gemm", 3, .call = gemm, .error = product_error, .flops = {.mnk = 2},
              .operands = {[A] = {READ, M, K, FULL}, [B] = {READ, K, N, FULL}, [C] = {WRITTEN, M, N, FULL}}},
    [GEMV] = {"gemv", 2, .call = gemv, .error = product_error, .flops = {.mn = 2},
              .operands = {[A] = {READ, M, N, FULL}, [B] = {READ, N, ONE, FULL}, [C] = {WRITTEN, M, ONE, FULL}}},
    [GEMV_T] = {"gemv.t", 2, .call = gemv_transposed, .error = transposed_product_error, .flops = {.mn = 2},
                .operands = {[A] = {READ, M, N, FULL}, [B] = {READ, M, ONE, FULL}, [C] = {WRITTEN, N, ONE, FULL}}},
    [TRSM] = {"trsm", 2, .call = trsm, .error = solution_error, .flops = {.mnk = 1},
              .operands = {[A] = {READ, M, M, TRIANGLE}, [B] = {UPDATED, M, N, FULL}}},
    [TRMM] = {"trmm", 2, .call = trmm, .error = triangular_product_error, .flops = {.mnk = 1},
              .operands = {[A] = {READ, M, M, TRIANGLE}, [B] = {UPDATED, M, N, FULL}}},
    [SYRK] = {"syrk", 2, .call = syrk, .error = gram_error, .flops = {.mnk = 1},
              .operands = {[A] = {READ, M, N, FULL}, [C] = {WRITTEN, M, M, TRIANGLE}}},

    [GETRF] = {"getrf", 2, .call = getrf, .error = lu_error, .flops = {.ssl = 1, .sss = -1.0 / 3},
               .is_square_if_ragged = true,
               .operands = {[A] = {UPDATED, M, N, FULL}, [PIVOTS] = {WRITTEN, MAX_M, ONE, FULL},
                            [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [GETRS] = {"getrs", 1, .call = getrs, .error = solution_error, .flops = {.mn = 2},
               .prepared_by = &operations[GETRF],
               .operands = {[A] = {READ, M, M, FULL}, [B] = {UPDATED, M, ONE, FULL}, [PIVOTS] = {READ, MAX_M, ONE, FULL},
                            [INFO] = {FOR_PEERS, ONE, ONE, FULL}}},
    [SOLVE] = {"solve", 1, .call = solve, .error = solution_error, .flops = {.sss = 2.0 / 3, .mn = 2},
               .operands = {[A] = {READ, M, M, FULL}, [B] = {UPDATED, M, ONE, FULL}, [PIVOTS] = {FOR_PEERS, MAX_M, ONE, FULL},
                            [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [INVERSE] = {"inverse", 1, .call = inverse, .error = inverse_error, .flops = {.sss = 2},
                 .operands = {[A] = {READ, M, M, FULL}, [C] = {WRITTEN, M, M, FULL}, [PIVOTS] = {FOR_PEERS, MAX_M, ONE, FULL},
                              [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [LOGDET] = {"logdet", 1, .call = logdet, .error = determinant_error, .flops = {.sss = 2.0 / 3},
                .peer_error = lu_error,
                .operands = {[A] = {READ, M, M, FULL}, [PIVOTS] = {FOR_PEERS, MAX_M, ONE, FULL},
                             [INFO] = {WRITTEN, ONE, ONE, FULL}, [SIGN] = {WRITTEN, ONE, ONE, FULL},
                             [LOG_ABS] = {WRITTEN, ONE, ONE, FULL}}},

    [POTRF] = {"potrf", 1, .call = potrf, .error = cholesky_error, .flops = {.sss = 1.0 / 3},
               .operands = {[A] = {UPDATED, M, M, TRIANGLE}, [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [POTRS] = {"potrs", 1, .call = potrs, .error = solution_error, .flops = {.mn = 2},
               .prepared_by = &operations[POTRF],
               .operands = {[A] = {READ, M, M, TRIANGLE}, [B] = {UPDATED, M, ONE, FULL},
                            [INFO] = {FOR_PEERS, ONE, ONE, FULL}}},
    [POSV] = {"posv", 1, .call = posv, .error = solution_error, .flops = {.sss = 1.0 / 3, .mn = 2},
              .operands = {[A] = {READ, M, M, TRIANGLE}, [B] = {UPDATED, M, ONE, FULL},
                           [INFO] = {WRITTEN, ONE, ONE, FULL}}},

    [GEQRF] = {"geqrf", 2, .call = geqrf, .error = qr_error, .flops = {.ssl = 2, .sss = -2.0 / 3},
               .operands = {[A] = {UPDATED, M, N, FULL}, [TAU] = {WRITTEN, SHORTER, ONE, FULL},
                            [INFO] = {FOR_PEERS, ONE, ONE, FULL}}},
    [GEQP3] = {"geqp3", 2, .call = geqp3, .error = pivoted_qr_error, .flops = {.ssl = 2, .sss = -2.0 / 3},
               .operands = {[A] = {UPDATED, M, N, FULL}, [TAU] = {WRITTEN, SHORTER, ONE, FULL},
                            [PIVOTS] = {WRITTEN, N, ONE, FULL}, [INFO] = {WRITTEN, ONE, ONE, FULL},
                            [RANKS] = {WRITTEN, ONE, ONE, FULL}}},
    [ORGQR] = {"orgqr", 2, .call = orgqr, .error = formed_q_error, .flops = {.ssm = 2, .sss = -2.0 / 3},
               .prepared_by = &operations[GEQRF],
               .operands = {[A] = {READ, M, N, FULL}, [C] = {WRITTEN, M, SHORTER, FULL}, [TAU] = {READ, SHORTER, ONE, FULL}}},
    [ORMQR] = {"ormqr", 3, .call = ormqr, .error = applied_q_error, .flops = {.msk = 4, .ssk = -2},
               .prepared_by = &operations[GEQRF],
               .operands = {[A] = {READ, M, N, FULL}, [B] = {UPDATED, M, K, FULL}, [TAU] = {READ, SHORTER, ONE, FULL}}},
    [LSTSQ] = {"lstsq", 2, .call = lstsq, .error = least_squares_error, .peer_error = gels_error,
               .flops = {.ssl = 2, .sss = -2.0 / 3, .mn = 4},
               .operands = {[A] = {READ, M, N, FULL}, [B] = {READ, M, ONE, FULL}, [C] = {WRITTEN, N, ONE, FULL},
                            [INFO] = {WRITTEN, ONE, ONE, FULL}, [RANKS] = {WRITTEN, ONE, ONE, FULL}}},

    /* The flops are those of Householder reduction, with divide and conquer for the vectors. B is for a peer's V. */
    [EIGH] = {"eigh", 1, .call = eigh, .error = eigenvector_error, .peer_error = in_place_eigenvector_error,
              .flops = {.sss = 14.0 / 3},
              .operands = {[A] = {READ, M, M, TRIANGLE}, [C] = {WRITTEN, M, M, FULL}, [VALUES] = {WRITTEN, M, ONE, FULL},
                           [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [EIGVALSH] = {"eigvalsh", 1, .call = eigvalsh, .error = eigenvalue_error, .flops = {.sss = 4.0 / 3},
                  .operands = {[A] = {READ, M, M, TRIANGLE}, [VALUES] = {WRITTEN, M, ONE, FULL},
                               [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [SVD] = {"svd", 2, .call = svd, .error = svd_error, .flops = {.ssl = 8, .sss = 4.0 / 3},
             .operands = {[A] = {READ, M, N, FULL}, [B] = {FOR_PEERS, N, SHORTER, FULL}, [C] = {WRITTEN, M, SHORTER, FULL},
                          [VH] = {WRITTEN, SHORTER, N, FULL}, [VALUES] = {WRITTEN, SHORTER, ONE, FULL},
                          [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [SVDVALS] = {"svdvals", 2, .call = svdvals, .error = singular_value_error, .flops = {.ssl = 4, .sss = -4.0 / 3},
                 .operands = {[A] = {READ, M, N, FULL}, [B] = {FOR_PEERS, N, SHORTER, FULL},
                              [C] = {FOR_PEERS, M, SHORTER, FULL}, [VALUES] = {WRITTEN, SHORTER, ONE, FULL},
                              [INFO] = {WRITTEN, ONE, ONE, FULL}}},
};
// clang-format on
