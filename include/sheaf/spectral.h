/* Eigenvalues and singular values. The rules at the top of dense.h apply.
 *
 * `values` is a batch of real columns, of A's precision, with at least min(m, n) rows. Inputs are left as
 * they are. info is SHEAF_INFO_NOT_FINITE if the input or a value is not finite, or
 * SHEAF_INFO_NO_CONVERGENCE. After any failure the values and vectors are NaN, and the rank is 0.
 *
 * Signs: in each vector, the first entry with at least 0.9 times the largest modulus is real and positive.
 * In an SVD that holds for V if m >= n, and else for U. The vectors of repeated values, and those that
 * complete a full basis, are orthonormal but otherwise arbitrary. */
#ifndef SHEAF_SPECTRAL_H
#define SHEAF_SPECTRAL_H

#include <sheaf/dense.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sheaf_extent { SHEAF_THIN = 181, SHEAF_FULL = 182 } sheaf_extent;
typedef enum sheaf_tolerance_kind { SHEAF_ABSOLUTE = 185, SHEAF_RELATIVE = 186 } sheaf_tolerance_kind;

/* The symmetric or Hermitian eigenproblem A·x = λ·x. Only the named triangle of the n×n A is used, and not
 * the diagonal's imaginary parts. The values ascend. `vectors`, unless NULL, is n×n and gets an orthonormal
 * column for each; it may be A itself. */
SHEAF_API sheaf_status sheaf_eigh(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                  const sheaf_batch *values, const sheaf_batch *vectors, int32_t *info);

/* The same for A·x = λ·B·x, with a positive definite B given by the same triangle. The vectors have Xᴴ·B·X =
 * I. info = j means that pivot j of B's Cholesky factorization is not a positive finite number. Each value's
 * error is about epsilon times the largest value. If B is so ill-conditioned that this is over a thousandth
 * of ‖A‖/‖B‖, the small values would mean little, and info is SHEAF_INFO_ILL_CONDITIONED. */
SHEAF_API sheaf_status sheaf_eigh_generalized(sheaf_context *ctx, sheaf_triangle triangle,
                                              const sheaf_batch *a, const sheaf_batch *b,
                                              const sheaf_batch *values, const sheaf_batch *vectors,
                                              int32_t *info);

/* The singular value decomposition A = U·diag(values)·Vᴴ of an m×n A, with k = min(m, n) descending values.
 * `u` has m rows and at least k columns (thin) or m (full). `vh` has n columns and at least k rows (thin) or
 * n (full). Either may be NULL. What they and `values` have beyond that is left as it is. */
SHEAF_API sheaf_status sheaf_svd(sheaf_context *ctx, sheaf_extent extent, const sheaf_batch *a,
                                 const sheaf_batch *values, const sheaf_batch *u, const sheaf_batch *vh,
                                 int32_t *info);

/* The thin SVD, cut at a tolerance. ranks[i] counts the values over both `absolute` and `relative` times the
 * largest. A negative `relative` stands for max(m, n) times the type's epsilon, as in NumPy. From there on,
 * all rows of `values` and `vh` and all columns of `u` become zero, so their product is the nearest matrix of
 * that rank. */
SHEAF_API sheaf_status sheaf_svd_truncated(sheaf_context *ctx, const sheaf_batch *a, double absolute,
                                           double relative, const sheaf_batch *values, const sheaf_batch *u,
                                           const sheaf_batch *vh, int32_t *ranks, int32_t *info);

/* Writes the n×m pseudo-inverse of that truncated SVD to `inverse`. Where 1/value overflows, info is
 * SHEAF_INFO_NOT_FINITE.
 *
 * An `absolute` of 0 with a negative `relative` asks for the default rank instead. Columns that depend on
 * each other to working precision then count once, whatever their units, as do the rows of a wide A. Heavy
 * rows do not hide the rank of the others. Of the other values, those over 1e-15 times the largest count. For
 * that, a member with a value under 128 epsilons of its largest is inverted again, in double precision. */
SHEAF_API sheaf_status sheaf_pinv(sheaf_context *ctx, const sheaf_batch *a, double absolute, double relative,
                                  const sheaf_batch *inverse, int32_t *ranks, int32_t *info);

/* sheaf_svd_truncated without vectors, and sheaf_pinv, with one tolerance for each matrix. Those lie where A
 * does. One that is negative or not finite fails its matrix with SHEAF_INFO_NOT_FINITE. */
SHEAF_API sheaf_status sheaf_rank_each(sheaf_context *ctx, const sheaf_batch *a, sheaf_tolerance_kind kind,
                                       const double *tolerances, const sheaf_batch *values, int32_t *ranks,
                                       int32_t *info);
SHEAF_API sheaf_status sheaf_pinv_each(sheaf_context *ctx, const sheaf_batch *a, sheaf_tolerance_kind kind,
                                       const double *tolerances, const sheaf_batch *inverse, int32_t *ranks,
                                       int32_t *info);

#ifdef __cplusplus
}
#endif
#endif
