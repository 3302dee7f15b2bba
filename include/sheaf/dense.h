/* Dense operations. Each applies one formula to every matrix of its batches.
 *
 * Operands of one call have one type, one count and one kind of memory. Their orders and their kinds of
 * batch may differ. Outputs must not overlap each other, an input or themselves, unless a call says so;
 * "A itself" means A's start, order and leading dimension. Blocks that only interleave do not overlap. An
 * overlap that shows in the descriptors, or in the first or last matrix, is SHEAF_BAD_ARGUMENT.
 *
 * Scalars are passed by value. `info` and the other plain arrays hold one entry per matrix, and lie in the
 * same memory as the operands. On device memory a call only queues its work; on host memory it returns
 * with the results in place.
 *
 * info[i] is matrix i's first failure: 0 for none, a column counted from 1 in the whole matrix (even
 * through a view), or one of the SHEAF_INFO codes of types.h. */
#ifndef SHEAF_DENSE_H
#define SHEAF_DENSE_H

#include <sheaf/batch.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The values are CBLAS's, so one kind of flag passed for another is caught. */
typedef enum sheaf_transpose {
    SHEAF_NO_TRANS = 111,
    SHEAF_TRANS = 112,
    SHEAF_CONJ_TRANS = 113
} sheaf_transpose;
typedef enum sheaf_triangle {
    SHEAF_UPPER = 121,
    SHEAF_LOWER = 122,
    SHEAF_WHOLE = 123 /* both, for sheaf_copy and sheaf_set only */
} sheaf_triangle;
typedef enum sheaf_diagonal { SHEAF_NON_UNIT = 131, SHEAF_UNIT = 132 } sheaf_diagonal;
typedef enum sheaf_side { SHEAF_LEFT = 141, SHEAF_RIGHT = 142 } sheaf_side;

static inline sheaf_scalar sheaf_real(double value)
{
    const sheaf_scalar scalar = {value, 0};
    return scalar;
}

/* Matrix product: C = alpha·op(A)·op(B) + beta·C, with op(A) m×k, op(B) k×n and C m×n.
 * With beta = 0, C is not read. With alpha = 0, A and B are not read. */
SHEAF_API sheaf_status sheaf_gemm(sheaf_context *ctx, sheaf_transpose trans_a, sheaf_transpose trans_b,
                                  sheaf_scalar alpha, const sheaf_batch *a, const sheaf_batch *b,
                                  sheaf_scalar beta, const sheaf_batch *c);

/* Triangular solve: overwrites B with the X of op(A)·X = alpha·B (left) or X·op(A) = alpha·B (right).
 * Only the named triangle of the square A is used, and with SHEAF_UNIT not its diagonal. As in BLAS, a zero
 * on the diagonal gives infinities or NaN, and alpha = 0 gives zeros. */
SHEAF_API sheaf_status sheaf_trsm(sheaf_context *ctx, sheaf_side side, sheaf_triangle triangle,
                                  sheaf_transpose trans, sheaf_diagonal diagonal, sheaf_scalar alpha,
                                  const sheaf_batch *a, const sheaf_batch *b);

/* LU with partial pivoting: overwrites the m×n A with the L (unit diagonal, not stored) and U of A = P·L·U.
 * `pivots` is a batch of SHEAF_I32 columns of at least min(m, n) rows: row j was swapped with row
 * pivots[j], both counted from 1 within the view. info = j means that U(j, j) is exactly zero; the
 * factorization is still completed. As in LAPACK, a singular A may pass: sheaf_solve tells. */
SHEAF_API sheaf_status sheaf_getrf(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *pivots,
                                   int32_t *info);

/* LU without pivoting: overwrites the m×n A with the L and U of A = L·U. A pivot of modulus under
 * `threshold` becomes `threshold` times its sign (1 for zero), and replaced[i], unless NULL, counts those.
 * info = j means that pivot j is zero, which needs threshold = 0; the later columns then mean nothing. */
SHEAF_API sheaf_status sheaf_getrf_nopivot(sheaf_context *ctx, const sheaf_batch *a, double threshold,
                                           int32_t *replaced, int32_t *info);

/* Solve with LU factors: overwrites B (n×r) with the X of op(A)·X = B. `pivots` is NULL for the factors of
 * sheaf_getrf_nopivot. A pivot outside 1..n makes that system's X NaN. */
SHEAF_API sheaf_status sheaf_getrs(sheaf_context *ctx, sheaf_transpose trans, const sheaf_batch *lu,
                                   const sheaf_batch *pivots, const sheaf_batch *b);

/* Cholesky: overwrites the named triangle of the Hermitian A with the L of A = L·Lᴴ or the U of A = Uᴴ·U.
 * The other triangle and the diagonal's imaginary parts are not used. info = j means that pivot j is not a
 * positive finite number, so A is not positive definite; the triangle then means nothing. */
SHEAF_API sheaf_status sheaf_potrf(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                   int32_t *info);

/* The same into `factor`, which gets zeros in the other triangle, and may be A itself. A failed factor is
 * NaN. */
SHEAF_API sheaf_status sheaf_cholesky(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                      const sheaf_batch *factor, int32_t *info);

/* Solve with a Cholesky factor: overwrites B (n×r) with the X of A·X = B. */
SHEAF_API sheaf_status sheaf_potrs(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *factor,
                                   const sheaf_batch *b);

/* Solves A·X = B. X overwrites B (n×r), and A (n×n) is left as it is. The method is LU with partial pivoting;
 * where that proves unstable or runs out of digits, it is rook pivoting in double precision. info = j means
 * that A is singular to working precision, and that pivot j was zero or lost to cancellation. A failed
 * system's X is NaN. */
SHEAF_API sheaf_status sheaf_solve(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *b,
                                   int32_t *info);

/* The same by Cholesky, for a Hermitian positive definite A given by one triangle.
 * info = j means that A is not positive definite to working precision, as pivot j shows. */
SHEAF_API sheaf_status sheaf_solve_positive(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                            const sheaf_batch *b, int32_t *info);

/* Solves op(A)·X = B as sheaf_trsm does, but looks for failures, like LAPACK's trtrs. info = j means that
 * A(j, j) is exactly zero, and SHEAF_INFO_NOT_FINITE that X is not finite. A failed system's X is NaN. */
SHEAF_API sheaf_status sheaf_solve_triangular(sheaf_context *ctx, sheaf_triangle triangle,
                                              sheaf_transpose trans, sheaf_diagonal diagonal,
                                              const sheaf_batch *a, const sheaf_batch *b, int32_t *info);

/* Writes A⁻¹ to `inverse`, which may be A itself. info is as for sheaf_solve; a failed inverse is NaN. */
SHEAF_API sheaf_status sheaf_inverse(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *inverse,
                                     int32_t *info);

/* The determinant, as det A = sign·exp(log_abs), leaving A as it is. `sign` has A's type and modulus 1;
 * `log_abs` is real, of A's precision. A pivot that is exactly zero gives 0 and -infinity, with info as for
 * sheaf_getrf; a negative info gives NaN. A 0×0 matrix has determinant 1. Where bad scaling, growth or
 * cancellation leaves a pivot that is far smaller than U's largest entry, the matrix is scaled and factored
 * again in double precision. If that shows it to be regular, a zero pivot does not count. */
SHEAF_API sheaf_status sheaf_logdet(sheaf_context *ctx, const sheaf_batch *a, void *sign, void *log_abs,
                                    int32_t *info);

/* The determinant itself, of A's type, which may overflow or underflow. The rest is as above. */
SHEAF_API sheaf_status sheaf_det(sheaf_context *ctx, const sheaf_batch *a, void *det, int32_t *info);

#ifdef __cplusplus
}
#endif
#endif
