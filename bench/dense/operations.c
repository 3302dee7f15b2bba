#include "operations.h"

#include "residuals.h"

sheaf_status operation_call(sheaf_context *ctx, operation op, const sheaf_batch x[ROLES])
{
    const sheaf_batch *a = &x[A], *b = &x[B], *c = &x[C], *tau = &x[TAU], *pivots = &x[PIVOTS];
    const sheaf_scalar one = sheaf_real(1), zero = sheaf_real(0);
    int32_t *info = x[INFO].values;
    switch (op) {
    case GEMM:
        return sheaf_gemm(ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, one, a, b, zero, c);
    case GEMV:
    case GEMV_T:
        return sheaf_gemv(ctx, op == GEMV ? SHEAF_NO_TRANS : SHEAF_TRANS, one, a, b, 1, zero, c, 1);
    case TRSM:
        return sheaf_trsm(ctx, SHEAF_LEFT, SHEAF_LOWER, SHEAF_NO_TRANS, SHEAF_NON_UNIT, one, a, b);
    case TRMM:
        return sheaf_trmm(ctx, SHEAF_LEFT, SHEAF_LOWER, SHEAF_NO_TRANS, SHEAF_NON_UNIT, one, a, b);
    case SYRK:
        return sheaf_syrk(ctx, SHEAF_LOWER, SHEAF_NO_TRANS, one, a, zero, c);
    case GETRF:
        return sheaf_getrf(ctx, a, pivots, info);
    case GETRS:
        return sheaf_getrs(ctx, SHEAF_NO_TRANS, a, pivots, b);
    case SOLVE:
        return sheaf_solve(ctx, a, b, info);
    case INVERSE:
        return sheaf_inverse(ctx, a, c, info);
    case LOGDET:
        return sheaf_logdet(ctx, a, x[SIGN].values, x[LOG_ABS].values, info);
    case POTRF:
        return sheaf_potrf(ctx, SHEAF_LOWER, a, info);
    case POTRS:
        return sheaf_potrs(ctx, SHEAF_LOWER, a, b);
    case POSV:
        return sheaf_solve_positive(ctx, SHEAF_LOWER, a, b, info);
    case GEQRF:
        return sheaf_geqrf(ctx, a, tau);
    case GEQP3:
        return sheaf_geqp3(ctx, a, pivots, tau, 0, x[RANKS].values, info);
    case ORGQR:
        return sheaf_orgqr(ctx, a, tau, NULL, c);
    case ORMQR:
        return sheaf_ormqr(ctx, SHEAF_LEFT, SHEAF_NO_TRANS, a, tau, NULL, b);
    case LSTSQ:
        return sheaf_lstsq(ctx, a, b, c, -1, NULL, x[RANKS].values, info);
    case EIGH:
    case EIGVALSH:
        return sheaf_eigh(ctx, SHEAF_LOWER, a, &x[VALUES], op == EIGH ? c : NULL, info);
    case SVD:
        return sheaf_svd(ctx, SHEAF_THIN, a, &x[VALUES], c, &x[VH], info);
    case SVDVALS:
        return sheaf_svd(ctx, SHEAF_THIN, a, &x[VALUES], NULL, NULL, info);
    case OPERATIONS:
        break;
    }
    return SHEAF_BAD_ARGUMENT;
}

// clang-format off
const operation_plan operations[OPERATIONS] = {
    [GEMM] = {"gemm", 3, .error = product_error, .flops = {.mnk = 2},
              .operands = {[A] = {READ, M, K, FULL}, [B] = {READ, K, N, FULL}, [C] = {WRITTEN, M, N, FULL}}},
    [GEMV] = {"gemv", 2, .error = product_error, .flops = {.mn = 2},
              .operands = {[A] = {READ, M, N, FULL}, [B] = {READ, N, ONE, FULL}, [C] = {WRITTEN, M, ONE, FULL}}},
    [GEMV_T] = {"gemv.t", 2, .error = transposed_product_error, .flops = {.mn = 2},
                .operands = {[A] = {READ, M, N, FULL}, [B] = {READ, M, ONE, FULL}, [C] = {WRITTEN, N, ONE, FULL}}},
    [TRSM] = {"trsm", 2, .error = solution_error, .flops = {.mnk = 1},
              .operands = {[A] = {READ, M, M, TRIANGLE}, [B] = {UPDATED, M, N, FULL}}},
    [TRMM] = {"trmm", 2, .error = triangular_product_error, .flops = {.mnk = 1},
              .operands = {[A] = {READ, M, M, TRIANGLE}, [B] = {UPDATED, M, N, FULL}}},
    [SYRK] = {"syrk", 2, .error = gram_error, .flops = {.mnk = 1},
              .operands = {[A] = {READ, M, N, FULL}, [C] = {WRITTEN, M, M, TRIANGLE}}},

    [GETRF] = {"getrf", 2, .error = lu_error, .flops = {.ssl = 1, .sss = -1.0 / 3},
               .is_square_if_ragged = true,
               .operands = {[A] = {UPDATED, M, N, FULL}, [PIVOTS] = {WRITTEN, MAX_M, ONE, FULL},
                            [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [GETRS] = {"getrs", 1, .error = solution_error, .flops = {.mn = 2},
               .prepared_by = &operations[GETRF],
               .operands = {[A] = {READ, M, M, FULL}, [B] = {UPDATED, M, ONE, FULL}, [PIVOTS] = {READ, MAX_M, ONE, FULL},
                            [INFO] = {FOR_PEERS, ONE, ONE, FULL}}},
    [SOLVE] = {"solve", 1, .error = solution_error, .flops = {.sss = 2.0 / 3, .mn = 2},
               .operands = {[A] = {READ, M, M, FULL}, [B] = {UPDATED, M, ONE, FULL}, [PIVOTS] = {FOR_PEERS, MAX_M, ONE, FULL},
                            [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [INVERSE] = {"inverse", 1, .error = inverse_error, .flops = {.sss = 2},
                 .operands = {[A] = {READ, M, M, FULL}, [C] = {WRITTEN, M, M, FULL}, [PIVOTS] = {FOR_PEERS, MAX_M, ONE, FULL},
                              [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [LOGDET] = {"logdet", 1, .error = determinant_error, .flops = {.sss = 2.0 / 3},
                .peer_error = lu_error,
                .operands = {[A] = {READ, M, M, FULL}, [PIVOTS] = {FOR_PEERS, MAX_M, ONE, FULL},
                             [INFO] = {WRITTEN, ONE, ONE, FULL}, [SIGN] = {WRITTEN, ONE, ONE, FULL},
                             [LOG_ABS] = {WRITTEN, ONE, ONE, FULL}}},

    [POTRF] = {"potrf", 1, .error = cholesky_error, .flops = {.sss = 1.0 / 3},
               .operands = {[A] = {UPDATED, M, M, TRIANGLE}, [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [POTRS] = {"potrs", 1, .error = solution_error, .flops = {.mn = 2},
               .prepared_by = &operations[POTRF],
               .operands = {[A] = {READ, M, M, TRIANGLE}, [B] = {UPDATED, M, ONE, FULL},
                            [INFO] = {FOR_PEERS, ONE, ONE, FULL}}},
    [POSV] = {"posv", 1, .error = solution_error, .flops = {.sss = 1.0 / 3, .mn = 2},
              .operands = {[A] = {READ, M, M, TRIANGLE}, [B] = {UPDATED, M, ONE, FULL},
                           [INFO] = {WRITTEN, ONE, ONE, FULL}}},

    [GEQRF] = {"geqrf", 2, .error = qr_error, .flops = {.ssl = 2, .sss = -2.0 / 3},
               .operands = {[A] = {UPDATED, M, N, FULL}, [TAU] = {WRITTEN, SHORTER, ONE, FULL},
                            [INFO] = {FOR_PEERS, ONE, ONE, FULL}}},
    [GEQP3] = {"geqp3", 2, .error = pivoted_qr_error, .flops = {.ssl = 2, .sss = -2.0 / 3},
               .operands = {[A] = {UPDATED, M, N, FULL}, [TAU] = {WRITTEN, SHORTER, ONE, FULL},
                            [PIVOTS] = {WRITTEN, N, ONE, FULL}, [INFO] = {WRITTEN, ONE, ONE, FULL},
                            [RANKS] = {WRITTEN, ONE, ONE, FULL}}},
    [ORGQR] = {"orgqr", 2, .error = formed_q_error, .flops = {.ssm = 2, .sss = -2.0 / 3},
               .prepared_by = &operations[GEQRF],
               .operands = {[A] = {READ, M, N, FULL}, [C] = {WRITTEN, M, SHORTER, FULL}, [TAU] = {READ, SHORTER, ONE, FULL}}},
    [ORMQR] = {"ormqr", 3, .error = applied_q_error, .flops = {.msk = 4, .ssk = -2},
               .prepared_by = &operations[GEQRF],
               .operands = {[A] = {READ, M, N, FULL}, [B] = {UPDATED, M, K, FULL}, [TAU] = {READ, SHORTER, ONE, FULL}}},
    [LSTSQ] = {"lstsq", 2, .error = least_squares_error, .peer_error = gels_error,
               .flops = {.ssl = 2, .sss = -2.0 / 3, .mn = 4},
               .operands = {[A] = {READ, M, N, FULL}, [B] = {READ, M, ONE, FULL}, [C] = {WRITTEN, N, ONE, FULL},
                            [INFO] = {WRITTEN, ONE, ONE, FULL}, [RANKS] = {WRITTEN, ONE, ONE, FULL}}},

    /* The flops are those of Householder reduction, with divide and conquer for the vectors. B is for a peer's V. */
    [EIGH] = {"eigh", 1, .error = eigenvector_error, .peer_error = in_place_eigenvector_error,
              .flops = {.sss = 14.0 / 3},
              .operands = {[A] = {READ, M, M, TRIANGLE}, [C] = {WRITTEN, M, M, FULL}, [VALUES] = {WRITTEN, M, ONE, FULL},
                           [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [EIGVALSH] = {"eigvalsh", 1, .error = eigenvalue_error, .flops = {.sss = 4.0 / 3},
                  .operands = {[A] = {READ, M, M, TRIANGLE}, [VALUES] = {WRITTEN, M, ONE, FULL},
                               [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [SVD] = {"svd", 2, .error = svd_error, .flops = {.ssl = 8, .sss = 4.0 / 3},
             .operands = {[A] = {READ, M, N, FULL}, [B] = {FOR_PEERS, N, SHORTER, FULL}, [C] = {WRITTEN, M, SHORTER, FULL},
                          [VH] = {WRITTEN, SHORTER, N, FULL}, [VALUES] = {WRITTEN, SHORTER, ONE, FULL},
                          [INFO] = {WRITTEN, ONE, ONE, FULL}}},
    [SVDVALS] = {"svdvals", 2, .error = singular_value_error, .flops = {.ssl = 4, .sss = -4.0 / 3},
                 .operands = {[A] = {READ, M, N, FULL}, [B] = {FOR_PEERS, N, SHORTER, FULL},
                              [C] = {FOR_PEERS, M, SHORTER, FULL}, [VALUES] = {WRITTEN, SHORTER, ONE, FULL},
                              [INFO] = {WRITTEN, ONE, ONE, FULL}}},
};
// clang-format on
