/* Householder QR, block reflectors and least squares. The rules at the top of dense.h apply.
 *
 * Reflectors have LAPACK's layout: Q = H(1)·H(2)···H(k) with H(j) = I - tau(j)·v·vᴴ, where v has zeros above
 * row j and a one in it, which are not stored, and the rest in column j of the factored matrix. `tau` is a
 * batch of columns.
 *
 * Where these calls take a real matrix's adjoint, SHEAF_TRANS means the same as SHEAF_CONJ_TRANS. */
#ifndef SHEAF_QR_H
#define SHEAF_QR_H

#include <sheaf/blas.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum sheaf_storage { SHEAF_BY_COLUMNS = 161, SHEAF_BY_ROWS = 162 } sheaf_storage;

/* A = Q·R for an m×n A, which stays as it is. `r` has n columns and at least min(m, n) rows, and gets zeros
 * below R. `q`, unless NULL, has m rows and at most as many columns, and gets Q's first. R's diagonal is
 * real, with the signs of sheaf_geqrf. NaN or infinity in A reaches its factors. With a `permutation`, it is
 * A·P = Q·R, as in sheaf_geqp3. */
SHEAF_API sheaf_status sheaf_qr(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *q,
                                const sheaf_batch *r, const sheaf_batch *permutation);

/* QR in place: overwrites the m×n A with the R of A = Q·R, whose diagonal is real, and below it the k =
 * min(m, n) reflectors of Q. `tau` has at least k rows. NaN or infinity in A reaches its factors. */
SHEAF_API sheaf_status sheaf_geqrf(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *tau);

/* The same, with two more results, each unless NULL:
 * `r`, of n columns and at least k rows, gets R with zeros below it.
 * `t`, of at least min(k, SHEAF_QR_BLOCK) rows and k columns, gets the T factors (see sheaf_larft) of each
 * SHEAF_QR_BLOCK reflectors side by side, as from LAPACK's geqrt. */
SHEAF_API sheaf_status sheaf_geqrt(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *tau,
                                   const sheaf_batch *r, const sheaf_batch *t);

/* QR with column pivoting: A·P = Q·R, stored as by sheaf_geqrf. Column j of A·P is column permutation[j] of
 * A, both counted from 1; `permutation` is a batch of SHEAF_I32 columns of at least n rows.
 *
 * It stops after ranks[i] steps, once no remaining column has a norm over `tolerance` times that of A's
 * largest column. The later tau are then 0, and the block from row and column ranks[i] on, counted from 0,
 * holds the remainder, which is not triangular. info is SHEAF_INFO_NOT_FINITE if A or the norm of a column
 * is not finite; the rank is then 0, A becomes NaN, and the other results mean nothing. */
SHEAF_API sheaf_status sheaf_geqp3(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *permutation,
                                   const sheaf_batch *tau, double tolerance, int32_t *ranks, int32_t *info);

/* Applies Q, real (ormqr) or complex (unmqr): C = op(Q)·C (left) or C = C·op(Q) (right). Q has as many rows
 * as the factored A, and as many reflectors as both A and `tau` hold. `t` is sheaf_geqrt's, which saves
 * forming it again, or NULL; with it, `tau` must hold all of A's reflectors. */
SHEAF_API sheaf_status sheaf_ormqr(sheaf_context *ctx, sheaf_side side, sheaf_transpose trans,
                                   const sheaf_batch *a, const sheaf_batch *tau, const sheaf_batch *t,
                                   const sheaf_batch *c);

/* Forms Q, real (orgqr) or complex (ungqr): writes its first columns to `q`, which has A's rows and at most
 * as many columns as rows. `q` may start where A does, with A's order and leading dimension. The other
 * arguments are as for sheaf_ormqr. */
SHEAF_API sheaf_status sheaf_orgqr(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *tau,
                                   const sheaf_batch *t, const sheaf_batch *q);

/* The k×k T of a block reflector H = I - V·T·Vᴴ, where V is n×k with k <= n.
 *
 * Forward, H = H(1)···H(k), T is upper triangular, and V's first k rows are a unit lower triangle.
 * Backward, H = H(k)···H(1), T is lower triangular, and V's last k rows are a unit upper triangle.
 * V's ones and zeros are not read, and T's zeros are written. By rows, `v` is k×n and holds Vᴴ. */
SHEAF_API sheaf_status sheaf_larft(sheaf_context *ctx, sheaf_direction direction, sheaf_storage storage,
                                   const sheaf_batch *v, const sheaf_batch *tau, const sheaf_batch *t);

/* Applies that H: C = op(H)·C (left) or C = C·op(H) (right). T's zeros are not read. */
SHEAF_API sheaf_status sheaf_larfb(sheaf_context *ctx, sheaf_side side, sheaf_transpose trans,
                                   sheaf_direction direction, sheaf_storage storage, const sheaf_batch *v,
                                   const sheaf_batch *t, const sheaf_batch *c);

/* Least squares: each column x of X (n×r) is the shortest that minimizes ‖A·x - b‖, for its column b of B
 * (m×r) and an m×n A of any shape and rank. A and B are left as they are.
 *
 * As in LAPACK's gelsy, ranks[i] is the order of the largest leading triangle of A's pivoted R whose
 * estimated condition number is at most 1/rcond, and the rest of R counts as zero. Rows are pivoted too where
 * their weights would cost accuracy.
 *
 * A negative `rcond` asks for the default, for which the columns' units hardly matter. In double precision a
 * column is dropped if its length, or its distance from the others as a share of that, is under max(m, n)
 * epsilons, also with the rows scaled alike, or if its pivot is under one epsilon of the first. In single
 * precision it is dropped only if NumPy, which works in double precision, would drop it, or if it depends on
 * the others to within one epsilon, as in SciPy, or after a clear gap to within about max(4, min(m, n)/2). An
 * A of over 128 rows that is not wide (if ragged, a quarter taller than wide) is then solved in double
 * precision. So is an ill-conditioned one, whose rank then ignores the rows' units too.
 *
 * `residuals`, unless NULL, is a batch of real columns of r rows, and gets each ‖A·x - b‖. info is
 * SHEAF_INFO_NOT_FINITE if A, B or X is not finite; X and the residuals are then NaN, and the rank is 0. */
SHEAF_API sheaf_status sheaf_lstsq(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *b,
                                   const sheaf_batch *x, double rcond, const sheaf_batch *residuals,
                                   int32_t *ranks, int32_t *info);

#ifdef __cplusplus
}
#endif
#endif
