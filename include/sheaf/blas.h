/* The rest of the batched BLAS, and the helpers that go with it. The rules at the top of dense.h apply. */
#ifndef SHEAF_BLAS_H
#define SHEAF_BLAS_H

#include <sheaf/dense.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sheaf_direction { SHEAF_FORWARD = 151, SHEAF_BACKWARD = 152 } sheaf_direction;

/* Matrix times vector: y = alpha·op(A)·x + beta·y, with op(A) m×n, x n×1 and y m×1.
 * With beta = 0, y is not read. With alpha = 0, A and x are not read. With n = 0, y becomes beta·y.
 *
 * As in BLAS, a vector's entries lie |inc| elements apart, and a negative `inc` takes them from last to
 * first. A row-major column has its entries `ld` (or lds[i]) apart already, so increments may also differ by
 * member; its `inc` must then be 1 or -1. `inc` does not change where a member starts: set the stride. */
SHEAF_API sheaf_status sheaf_gemv(sheaf_context *ctx, sheaf_transpose trans, sheaf_scalar alpha,
                                  const sheaf_batch *a, const sheaf_batch *x, int64_t inc_x,
                                  sheaf_scalar beta, const sheaf_batch *y, int64_t inc_y);

/* Triangular product: B = alpha·op(A)·B (left) or B = alpha·B·op(A) (right). Only the named triangle of the
 * square A is used, and with SHEAF_UNIT not its diagonal. alpha = 0 gives zeros. */
SHEAF_API sheaf_status sheaf_trmm(sheaf_context *ctx, sheaf_side side, sheaf_triangle triangle,
                                  sheaf_transpose trans, sheaf_diagonal diagonal, sheaf_scalar alpha,
                                  const sheaf_batch *a, const sheaf_batch *b);

/* Symmetric rank-k update of the named triangle of the n×n C: C = alpha·A·Aᵀ + beta·C with A n×k
 * (SHEAF_NO_TRANS), or C = alpha·Aᵀ·A + beta·C with A k×n (SHEAF_TRANS). Zero factors are as for gemm. */
SHEAF_API sheaf_status sheaf_syrk(sheaf_context *ctx, sheaf_triangle triangle, sheaf_transpose trans,
                                  sheaf_scalar alpha, const sheaf_batch *a, sheaf_scalar beta,
                                  const sheaf_batch *c);

/* Hermitian rank-k update: the same with Aᴴ (SHEAF_CONJ_TRANS). The diagonal's imaginary parts are not used,
 * and become 0. For real types the two calls are one, and take either transposition. */
SHEAF_API sheaf_status sheaf_herk(sheaf_context *ctx, sheaf_triangle triangle, sheaf_transpose trans,
                                  double alpha, const sheaf_batch *a, double beta, const sheaf_batch *c);

/* Copy or transpose: B = op(A), on the named triangle of B with its diagonal, or on SHEAF_WHOLE. Without
 * transposition, B may be A itself. */
SHEAF_API sheaf_status sheaf_copy(sheaf_context *ctx, sheaf_triangle triangle, sheaf_transpose trans,
                                  const sheaf_batch *a, const sheaf_batch *b);

/* B = the Hermitian matrix that the named triangle of the square A stands for. The diagonal's imaginary parts
 * are not used. */
SHEAF_API sheaf_status sheaf_copy_hermitian(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                            const sheaf_batch *b);

/* Sets the diagonal of A to `diagonal`, and the rest of the named triangle, or of SHEAF_WHOLE, to `rest`. */
SHEAF_API sheaf_status sheaf_set(sheaf_context *ctx, sheaf_triangle triangle, sheaf_scalar rest,
                                 sheaf_scalar diagonal, const sheaf_batch *a);

/* Row swaps: for j = first .. end - 1, counted from 0 and clipped to the rows of `pivots`, swaps row j of A
 * with row pivots[j], counted from 1 as sheaf_getrf gives it. SHEAF_BACKWARD undoes SHEAF_FORWARD. A swap
 * with a row that A does not have makes that matrix NaN. */
SHEAF_API sheaf_status sheaf_laswp(sheaf_context *ctx, sheaf_direction direction, const sheaf_batch *a,
                                   const sheaf_batch *pivots, int64_t first, int64_t end);

/* A norm of each matrix. `norms` is real, of A's precision. It overflows only if the norm itself does.
 * A matrix with a NaN gives NaN, and an empty one 0. */
SHEAF_API sheaf_status sheaf_norm(sheaf_context *ctx, sheaf_norm_kind kind, const sheaf_batch *a,
                                  void *norms);

#ifdef __cplusplus
}
#endif
#endif
