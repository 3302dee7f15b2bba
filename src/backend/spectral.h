/* The part of the back-end table for eigenvalues and the SVD. All its tasks are clipped: see table.h. */
#ifndef SHEAF_BACKEND_SPECTRAL_H
#define SHEAF_BACKEND_SPECTRAL_H

#include "backend/table.h"
#include <math.h>

/* A = left·diag(values)·rightᴴ, with the order, signs and failures of spectral.h. Vectors that are not wanted
 * are 0×0. a.conjugated and right.conjugated are honoured. */
typedef struct spectrum_task {
    view a, values, left, right;
    bool hermitian; /* eigh, from A's lower triangle. There is no `left`, and `right` may lie where A does. */
    bool full;
    /* If there are ranks, sheaf_svd_truncated. Then a failure makes NaN of all that the outputs have. */
    int32_t *ranks;
    double absolute, relative;
    const double *factors;      /* if given, member i has factors[i] times those tolerances */
    const int32_t *least_ranks; /* if given, member i keeps so many values in any case */
    bool inverts;               /* the columns of `right` are divided by their values */
    int32_t *info;
} spectrum_task;

/* The steps below work on column-major matrices in the workspace, whose shapes agree, unless they say
 * otherwise. */

/* F = 2^powers[i]·A, with its largest entry near 1: completed from the lower triangle if `hermitian`, and
 * else Aᴴ where A is wide. `f` has room for any member. `longer` and `shorter`, unless NULL, get F's rows and
 * columns: 0 where A is skipped, or hermitian and not square. Unless A is skipped, info becomes 0 or
 * SHEAF_INFO_NOT_FINITE, and F is then not finite either. */
typedef struct prepare_task {
    view a, f;
    bool hermitian;
    int32_t *longer, *shorter, *powers, *info;
} prepare_task;

/* Reduces the square F to a real diagonal d and off-diagonal e. d, e and the taus are columns of at least n
 * rows.
 *
 * tridiagonalize: F = P·T·Pᴴ, where `right` is F itself.
 * bidiagonalize: F = Q·B·Pᴴ with an upper bidiagonal B. Q's reflectors replace F as in geqrf, with left_tau.
 *
 * Unless `right` is empty, its first row and column become the identity's. The rest of it, with right_tau,
 * gets n - 1 reflectors as in geqrf, whose product is the rest of P. */
typedef struct reduce_task {
    view f, right, d, e, left_tau, right_tau;
} reduce_task;

/* Diagonalizes (d, e), of d.rows rows, by the sweeps of sweeps.h, and applies their rotations to the columns
 * of `left` and `right`, unless empty. d ends in no order, and with any signs. Members of 0 rows or with a
 * failure are left alone; others may get SHEAF_INFO_NO_CONVERGENCE. */
typedef struct iterate_task {
    view d, e, left, right;
    bool bidiagonal;
    int32_t *info;
} iterate_task;

/* Diagonalizes the tridiagonal (d, e) by divide and conquer. d ends in ascending order. `vectors`, unless
 * empty, gets the real eigenvectors, and may have any layout. `tree` has tree_bytes for each member then.
 * Members of 0 rows or with a failure are left alone. */
typedef struct divide_task {
    view d, e, vectors, tree;
    const int32_t *info;
} divide_task;

/* Finds the singular values of the bidiagonals (d, e) one by one, for members of one size. They replace d,
 * and e becomes 0. `left` and `right`, unless both are empty, get their vectors, which are orthonormal to
 * 1e-4 at least. A member with a failure, or with values that are 0 or too close for that, keeps d and e, and
 * gets the identity's vectors. */
typedef struct isolate_task {
    view d, e, left, right;
    const int32_t *info;
} isolate_task;

/* Copies the doubles F, which are near 1, and levels the copy's rows and columns: see steps/level.h. */
typedef struct level_task {
    view f, levelled;
    double least;
} level_task;

typedef struct side_range {
    int32_t above, up_to;
} side_range;

/* Writes the outputs of `task`, whose A gives only shapes and the selection, from 2^-powers[i]·d and the
 * vectors of F's longer and shorter side. A hermitian task has only the latter. The failure is
 * failure_before_finish, or that of a value that is not finite. If d ascends, the short vectors of a
 * hermitian task may be its `right`. */
typedef struct finish_task {
    spectrum_task task;
    view d, long_vectors, short_vectors;
    const int32_t *powers, *earlier;
    /* For a pencil, the largest entries of L and of F = L⁻¹·A·L⁻ᴴ, where A's is near 1. Else NULL. */
    const void *of_factor, *of_reduced;
} finish_task;

SHARED_INLINE int32_t failure_before_finish(const finish_task *t, int64_t i)
{
    const int32_t failure = t->earlier && t->earlier[i] ? t->earlier[i] : t->task.info[i];
    if (failure || !t->of_factor)
        return failure;
    const bool single = real_type(t->task.a.type) == SHEAF_F32;
    const double l = single ? ((const float *)t->of_factor)[i] : ((const double *)t->of_factor)[i];
    const double f = single ? ((const float *)t->of_reduced)[i] : ((const double *)t->of_reduced)[i];
    return f * l * l * (single ? 0x1p-23 : 0x1p-52) > 0x1p-10 ? SHEAF_INFO_ILL_CONDITIONED : 0;
}

#define SPECTRAL_KERNELS(X)                                                                                  \
    X(whole, spectrum_task, a.type)                                                                          \
    X(level, level_task, f.type)                                                                             \
    X(prepare, prepare_task, a.type)                                                                         \
    X(tridiagonalize, reduce_task, f.type)                                                                   \
    X(bidiagonalize, reduce_task, f.type)                                                                    \
    X(iterate, iterate_task, right.type)                                                                     \
    X(finish, finish_task, task.a.type)

typedef struct spectral_table {
    /* `whole` does all steps in one kernel, for sides up to this, which may give 0 or be NULL. */
    int32_t (*whole_side)(const spectrum_task *task);
    SPECTRAL_KERNELS(KERNEL_POINTER)

    /* It takes no larger sides than these, and `iterate` is faster for smaller ones. All may be NULL. */
    side_range (*divided_sides)(const sheaf_context *ctx, sheaf_type type);
    int64_t (*tree_bytes)(int64_t side); /* a multiple of 16 */
    sheaf_status (*divide)(sheaf_context *ctx, const divide_task *task);

    /* Likewise for bidiagonals. */
    side_range (*isolated_sides)(const sheaf_context *ctx);
    sheaf_status (*isolate)(sheaf_context *ctx, const isolate_task *task);

    int32_t line_bytes; /* of the cache, if the steps gain from columns that start on its lines; else 0 */

    /* The whole task for square matrices of one size, up to `jacobi_side`. `left` too may lie where A does.
     * It may be NULL. */
    int32_t jacobi_side;
    sheaf_status (*jacobi)(sheaf_context *ctx, const spectrum_task *task);

    /* What spectral/pinv_redo.c does, in one kernel, for as many elements as a square of `redo_side`. It may
     * be NULL. */
    int32_t redo_side;
    sheaf_status (*redo_pinv)(sheaf_context *ctx, const spectrum_task *task);
} spectral_table;

/* A vector's sign is set by its first entry whose squared modulus is at least this share of the largest. */
#define LEADING_SHARE 0.81

SHARED_INLINE double epsilon_of(sheaf_type type)
{
    return real_type(type) == SHEAF_F32 ? 0x1p-23 : 0x1p-52;
}

/* The values of member i over this count toward the rank. `largest` and the result are scaled by 2^power. It
 * is negative if the member's tolerance is that, or is not finite. */
SHARED_INLINE double rank_threshold(const spectrum_task *task, int64_t i, int32_t longer, double largest,
                                    int power)
{
    const double factor = task->factors ? task->factors[i] : 1;
    if (!isfinite(factor) || factor < 0)
        return -1;
    const double relative = task->relative < 0 ? longer * epsilon_of(task->a.type) : task->relative;
    return fmax(ldexp(factor * task->absolute, power), largest * (factor * relative));
}

SHARED_INLINE int32_t kept_rank(const spectrum_task *task, int64_t i, int32_t over_threshold)
{
    return task->least_ranks ? max32(over_threshold, task->least_ranks[i]) : over_threshold;
}

/* In the default pseudo-inverse, values up to this many epsilons of the largest never count. In double
 * precision that is 1e-15, as in NumPy. */
#define LEAST_EPSILONS (1e-15 / 0x1p-52)

/* An SVD's rounding errors stay under this many epsilons of the largest value, at any size, since long sums
 * are compensated. Matrices of equal rows come nearest, with about a third of it. */
enum { NOISE_EPSILONS = 128 };

/* Levelling magnifies the errors of rows that cancellation has made light, so it counts only values that
 * exceed the noise by this factor. */
enum { LEVELLED_MARGIN = 8 };

#endif
