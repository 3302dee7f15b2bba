/* Large Hermitian eigenproblems: ranges of values, band matrices, the reduction to tridiagonal form, and its
 * back-transformation over several devices. sheaf_eigh takes large matrices this way by itself.
 *
 * Triangles, signs and failures are those of spectral.h. Values are numbered from 0 in ascending order, and a
 * range is `first` to `end` - 1. Ragged operands need their sizes on the host too. */
#ifndef SHEAF_EIGEN_H
#define SHEAF_EIGEN_H

#include <sheaf/spectral.h>
#include <sheaf/team.h>

#ifdef __cplusplus
extern "C" {
#endif

/* sheaf_eigh for a range, which each matrix must have. `values` has at least end - first rows. `vectors`,
 * unless NULL, is n × (end - first), and may be a block of A. */
SHEAF_API sheaf_status sheaf_eigh_range(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                        int64_t first, int64_t end, const sheaf_batch *values,
                                        const sheaf_batch *vectors, int32_t *info);

/* The same for matrices with k diagonals on each side of the main one, in LAPACK's (k + 1) × n storage: A(i,
 * j) is band(i - j, j) if lower, and band(k + i - j, j) if upper. A tridiagonal matrix has k = 1. */
SHEAF_API sheaf_status sheaf_eigh_band(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *band,
                                       int64_t first, int64_t end, const sheaf_batch *values,
                                       const sheaf_batch *vectors, int32_t *info);

/* The unitary Q of a reduction: about n² numbers in the device's memory. */
typedef struct sheaf_reflectors sheaf_reflectors;

/* A = Q·T·Qᴴ for a batch of one matrix. The real columns `d` and `e` get T's diagonal and off-diagonal, and
 * have at least n and n - 1 rows. Unless `q` is NULL, *q is Q, or NULL if the call fails. If A is not finite,
 * info tells so, and T is NaN. */
SHEAF_API sheaf_status sheaf_tridiagonalize(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *a,
                                            const sheaf_batch *d, const sheaf_batch *e, sheaf_reflectors **q,
                                            int32_t *info);
SHEAF_API sheaf_status sheaf_tridiagonalize_band(sheaf_context *ctx, sheaf_triangle triangle,
                                                 const sheaf_batch *band, const sheaf_batch *d,
                                                 const sheaf_batch *e, sheaf_reflectors **q, int32_t *info);

/* Call it before destroying the context. NULL is allowed. */
SHEAF_API void sheaf_reflectors_destroy(sheaf_reflectors *q);

/* C = op(Q)·C or C·op(Q), for a batch of one matrix, on the context that made Q. Complex types take no
 * SHEAF_TRANS. */
SHEAF_API sheaf_status sheaf_back_transform(sheaf_context *ctx, const sheaf_reflectors *q, sheaf_side side,
                                            sheaf_transpose trans, const sheaf_batch *c);

/* The same, where each rank passes its own columns of C (rows, from the right), of which it may have none.
 * Only rank 0 needs `q`. The ranks work on the reflectors as they arrive, and exchange nothing else. It waits
 * for the team. */
SHEAF_API sheaf_status sheaf_back_transform_team(sheaf_context *ctx, const sheaf_team *team,
                                                 const sheaf_reflectors *q, sheaf_side side,
                                                 sheaf_transpose trans, const sheaf_batch *c);

/* sheaf_eigh_range for one matrix, which rank 0 has: the others' `a` is not read, and their `values` and
 * `info` may be NULL. The ranks' `vectors` take the range's columns in turn, and must have end - first
 * together. For values alone they are all NULL. */
SHEAF_API sheaf_status sheaf_eigh_team(sheaf_context *ctx, const sheaf_team *team, sheaf_triangle triangle,
                                       const sheaf_batch *a, int64_t first, int64_t end,
                                       const sheaf_batch *values, const sheaf_batch *vectors, int32_t *info);

/* Those two within one process, whose `count` different contexts are the ranks, each on a thread of its own.
 * c[i] and vectors[i] belong to contexts[i], and all else to contexts[0], which also gets the message of a
 * failure. */
SHEAF_API sheaf_status sheaf_back_transform_contexts(sheaf_context *const *contexts, int32_t count,
                                                     const sheaf_reflectors *q, sheaf_side side,
                                                     sheaf_transpose trans, const sheaf_batch *c);
SHEAF_API sheaf_status sheaf_eigh_contexts(sheaf_context *const *contexts, int32_t count,
                                           sheaf_triangle triangle, const sheaf_batch *a, int64_t first,
                                           int64_t end, const sheaf_batch *values, const sheaf_batch *vectors,
                                           int32_t *info);

#ifdef __cplusplus
}
#endif
#endif
