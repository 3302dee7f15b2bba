/* The dense routines, for any type. Each ends its call. Positions of arguments are those that MAGMA reports,
 * which are the plain _batched routine's in all of its forms. */
#ifndef SHEAF_MAGMA_DENSE_H
#define SHEAF_MAGMA_DENSE_H

#include "operand.h"

void run_gemm(call c, magma_trans_t trans_a, magma_trans_t trans_b, extent m, extent n, extent k,
              sheaf_scalar alpha, operand a, operand b, sheaf_scalar beta, operand product);
/* The increments of x and y stand in their `ld`. */
void run_gemv(call c, magma_trans_t trans, extent m, extent n, sheaf_scalar alpha, operand a, operand x,
              sheaf_scalar beta, operand y);
void run_trsm(call c, magma_side_t side, magma_uplo_t uplo, magma_trans_t trans, magma_diag_t diag, extent m,
              extent n, sheaf_scalar alpha, operand a, operand b);
void run_laset(call c, magma_uplo_t uplo, magma_int_t m, magma_int_t n, sheaf_scalar rest,
               sheaf_scalar diagonal, operand a);
void run_lacpy(call c, magma_uplo_t uplo, magma_int_t m, magma_int_t n, operand a, operand b);

magma_int_t run_getrf(call c, extent m, extent n, operand a, magma_int_t **ipiv, magma_int_t *info);
magma_int_t run_getrf_nopiv(call c, extent m, extent n, operand a, magma_int_t *info);
magma_int_t run_getrs(call c, magma_trans_t trans, magma_int_t n, magma_int_t nrhs, operand a,
                      magma_int_t **ipiv, operand b);
magma_int_t run_gesv(call c, magma_int_t n, magma_int_t nrhs, operand a, magma_int_t **ipiv, operand b,
                     magma_int_t *info);
magma_int_t run_getri(call c, magma_int_t n, operand a, magma_int_t **ipiv, operand inverse);

magma_int_t run_potrf(call c, magma_uplo_t uplo, extent n, operand a, magma_int_t *info);
magma_int_t run_potrs(call c, magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, operand a, operand b);
magma_int_t run_posv(call c, magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, operand a, operand b,
                     magma_int_t *info);

magma_int_t run_geqrf(call c, magma_int_t m, magma_int_t n, operand a, const void *tau, magma_int_t *info);
magma_int_t run_geqrf_expert(call c, magma_int_t m, magma_int_t n, magma_int_t nb, operand a, operand r,
                             operand t, const void *tau, magma_int_t provided, magma_int_t *info);
magma_int_t run_larft(call c, magma_int_t n, magma_int_t k, magma_int_t stair, operand v, const void *tau,
                      operand t, magma_int_t lwork);
magma_int_t run_larfb(call c, magma_side_t side, magma_trans_t trans, magma_direct_t direct,
                      magma_storev_t storev, magma_int_t m, magma_int_t n, magma_int_t k, operand v,
                      operand t, operand target);

#endif
