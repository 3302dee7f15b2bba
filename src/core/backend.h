/* The back-end table: all that a driver may ask of a device.
 *
 * Kernels get checked views in device memory, with a count above 0, and may return before their work ends.
 * They give back the workspace that they take.
 * Each treats member i in this order:
 *   1. If an operand is `invalid`, or the shapes do not match as stated below, the valid outputs become NaN
 *      (factorizations leave A as it is) and the failure is SHEAF_INFO_BAD_SHAPE.
 *   2. If `a` is `skipped`, no output changes and there is no failure.
 *   3. Otherwise the formula applies.
 * A task that is called `clipped` has no step 1, since `screen` follows it where sizes may be wrong. With
 * such sizes its results mean nothing, but it stays within its operands. Its first operand may be `skipped`.
 */
#ifndef SHEAF_CORE_BACKEND_H
#define SHEAF_CORE_BACKEND_H

#include "core/qr_tasks.h"
#include "core/shapes.h"

/* Where failures go. A failed pivot j, counted from 0 in the view, is reported as base + j + 1. */
typedef struct report {
    int32_t *info;
    int32_t base;
    bool continued; /* a later step of a blocked algorithm: keep a failure that is there, and add to counts */
} report;

SHARED_INLINE void report_failure(const report *r, int64_t i, int32_t failure)
{
    if (!r->continued || (failure && !r->info[i]))
        r->info[i] = failure > 0 ? r->base + failure : failure;
}

typedef enum part { PART_ALL, PART_LOWER, PART_UPPER } part;

/* C = alpha·A·B + beta·C, on `written` of C only. An empty C matches any A and B if `partial`. */
typedef struct gemm_task {
    view a, b, c;
    sheaf_scalar alpha, beta;
    part written;
    bool partial; /* the operands are blocks, cut by a driver */
} gemm_task;

/* y = alpha·A·x + beta·y. A vector that is `backward` counts from its last row. */
typedef struct gemv_task {
    view a, x, y;
    sheaf_scalar alpha, beta;
    bool x_backward, y_backward;
} gemv_task;

/* B = alpha·A⁻¹·B for trsm, or B = alpha·A·B for trmm, with a triangular A of order b.rows. If `partial`, an
 * empty B matches any A, and A may have more columns than rows. */
typedef struct trsm_task {
    view a, b;
    sheaf_scalar alpha;
    bool lower, unit, partial;
} trsm_task;

/* A = P·L·U. The failure is the first pivot that is zero (its index) or not finite (SHEAF_INFO_NOT_FINITE).
 * The pivot is the first entry of largest |re| + |im|, as in LAPACK. A zero pivot scales nothing. */
typedef struct getrf_task {
    view a;
    view pivots;        /* if pivoting: at least min(m, n) rows */
    int32_t pivot_base; /* added to each pivot, which counts from 1 within the view */
    bool pivoting;
    double threshold;  /* if not pivoting: see sheaf_getrf_nopivot */
    int32_t *replaced; /* likewise; may be NULL */
    report report;
} getrf_task;

/* A = L·Lᴴ in the lower triangle of the square A. The failure is the first pivot that is not positive and
 * finite, always as an index. */
typedef struct potrf_task {
    view a;
    report report;
} potrf_task;

/* The same, clipped, but from the lower triangle of `source`. A gets zeros above L, or NaN after a failure.
 */
typedef struct cholesky_task {
    potrf_task task;
    view source;
} cholesky_task;

typedef enum solve_goal {
    GOAL_SOLUTION,   /* X = A⁻¹·X */
    GOAL_INVERSE,    /* X = A⁻¹, where X may be A itself */
    GOAL_DETERMINANT /* sign and log_abs, or without log_abs the determinant in `sign`; there is no X */
} solve_goal;

/* Factors the square A without changing it, and uses the factors at once. The failure is getrf's, or potrf's
 * with SHEAF_INFO_NOT_FINITE for a pivot that is not finite; failing those, SHEAF_INFO_NOT_FINITE if X is not
 * finite. After a failure X is NaN. A goal that has an X may end in a doubt instead, and X is then as it was:
 * see doubt.h. */
typedef struct solve_task {
    view a, x;
    solve_goal goal;
    bool positive; /* Cholesky, from the lower triangle of A (conjugated if a.conjugated); GOAL_SOLUTION only
                    */
    void *sign, *log_abs;
    report report;
} solve_task;

/* For j = first .. last - 1 (backward if `reverse`), swaps rows j and pivots[j] - 1 of B. `a` is the factored
 * matrix: `last` is clipped to its shorter side, and it may be `skipped`. A pivot outside B's rows, or too
 * few pivots, make B NaN. An empty B matches anything. */
typedef struct swap_task {
    view a, pivots, b;
    int32_t first, last;
    bool reverse;
} swap_task;

/* Ends a solve_task that a driver carried out in steps, given the `factors` of task.a and the failures so
 * far. X is checked and filled with NaN, unless it is in doubt; or the determinant is formed from `factors`
 * and `pivots`. */
typedef struct conclude_task {
    solve_task task;
    view factors, pivots;
} conclude_task;

/* Comes between that driver's factorization and its substitution, and leaves the failures and doubts of a
 * solve_task. If positive, an index whose diagonal entry in `factors` is not finite counts as
 * SHEAF_INFO_NOT_FINITE (so potrf leaves its first failed pivot on the diagonal). The factors and pivots of a
 * member in doubt become the identity's, so that substitution keeps its X, and its entry of `trusted` 0. The
 * other entries become 1. Each member of `room` has examining_bytes. */
typedef struct examine_task {
    solve_task task;
    view factors, pivots, room;
    int32_t *trusted;
} examine_task;

/* Settles the members that are in doubt and not skipped. `room` has redo_bytes for each member, by the bounds
 * of A and X. Without it, the kernel takes its own. */
typedef struct redo_task {
    solve_task task;
    char *room;
} redo_task;

typedef enum filling {
    KEPT,
    COPIED, /* from A, conjugated if a.conjugated; 0 where A has no such element. A is not read elsewhere. */
    CONSTANT,
    MADE_REAL /* B's own real part */
} filling;

/* Sets the three parts of B, clipped. A may have any shape, and may be B itself. */
typedef struct assign_task {
    view a, b;
    filling below, diagonal, above;
    sheaf_scalar off_diagonal, on_diagonal; /* the constants */
    bool backward;       /* B's diagonal is the one through its last element; only for an A of B's shape */
    const int32_t *only; /* if given, members whose entry is 0 are left alone */
    const void *sizes;   /* if given, what is COPIED is multiplied by 2^member_power: see balance.h */
} assign_task;

/* sheaf_norm, but for SHEAF_NORM_INFINITY, which is the other's of the transpose. Clipped. */
typedef struct norm_task {
    view a;
    sheaf_norm_kind kind;
    void *norms;
} norm_task;

/* The largest sides that the kernels take; drivers cut up what is larger. Those up to `solve` are at least
 * SAME_BITS_SIDE, lu_panel aside. */
typedef struct kernel_limits {
    int32_t lu;       /* getrf with at most this many rows and columns */
    int32_t lu_panel; /* getrf with at most this many columns and any number of rows */
    int32_t cholesky, triangular, solve;
    int32_t qr;       /* geqrf with at most this many rows and columns: at least SHEAF_QR_BLOCK */
    int32_t qr_panel; /* the elements of the largest panel that geqrf is fast on */
    int32_t reflect;  /* rows */
    /* Fewer members than this leave so much of the device idle in `solve`, that a driver solves their many
     * right-hand sides sooner. */
    int32_t few_solves;
} kernel_limits;

/* Up to this side a matrix's bits must not depend on its batch, so its own shape must choose its algorithm.
 */
enum { SAME_BITS_SIDE = 128 };

typedef enum copy_direction { TO_DEVICE, TO_HOST, ON_DEVICE } copy_direction;

/* Host operands pass through this many pairs of buffers: one is filled while the other is worked on. */
enum { STAGING_SLOTS = 2 };

typedef struct backend {
    /* Sets ctx->state, name and description. After a failure, close is still called. */
    sheaf_status (*open)(sheaf_context *ctx, int ordinal);
    void (*close)(sheaf_context *ctx);
    /* Bracket every call that uses the members below, to select the device. May be NULL. */
    sheaf_status (*enter)(sheaf_context *ctx);
    void (*leave)(sheaf_context *ctx);

    void *(*allocate)(sheaf_context *ctx,
                      size_t bytes); /* aligned to 64 bytes or more; NULL if there is none */
    void (*release)(sheaf_context *ctx, void *memory);
    sheaf_status (*free_bytes)(sheaf_context *ctx, int64_t *bytes); /* NULL: the host's */
    sheaf_status (*copy_bytes)(sheaf_context *ctx, void *to, const void *from, size_t bytes,
                               copy_direction direction); /* waits, unless ON_DEVICE */
    sheaf_status (*zero_bytes)(sheaf_context *ctx, void *memory, size_t bytes);

    /* Whether `memory` can be used as `claimed`. May be NULL if the back end cannot tell. */
    bool (*lies_in)(sheaf_context *ctx, const void *memory, sheaf_memory claimed);

    /* Streams. Each may be NULL, on a device that ends its work before it returns. */
    sheaf_status (*wait)(sheaf_context *ctx);
    sheaf_status (*set_stream)(sheaf_context *ctx, void *stream); /* also sets ctx->stream */
    bool (*capturing)(sheaf_context *ctx);

    /* Staging. All NULL if kernels can work on host memory. */
    void *(*allocate_pinned)(sheaf_context *ctx, size_t bytes);
    void (*release_pinned)(sheaf_context *ctx, void *memory);
    /* Queues a copy that later kernels wait for. It need not wait for earlier kernels. */
    sheaf_status (*upload)(sheaf_context *ctx, void *to, const void *from, size_t bytes);
    /* Queues a copy after the earlier kernels; await_slot waits for it. Later kernels need not wait. */
    sheaf_status (*download)(sheaf_context *ctx, int slot, void *to, const void *from, size_t bytes);
    sheaf_status (*await_slot)(sheaf_context *ctx, int slot);

    kernel_limits (*limits)(const sheaf_context *ctx, sheaf_type type);
    sheaf_status (*gemm)(sheaf_context *ctx, const gemm_task *task);
    sheaf_status (*trsm)(sheaf_context *ctx, const trsm_task *task);
    sheaf_status (*getrf)(sheaf_context *ctx, const getrf_task *task);
    sheaf_status (*potrf)(sheaf_context *ctx, const potrf_task *task);
    sheaf_status (*cholesky)(sheaf_context *ctx, const cholesky_task *task); /* may be NULL */
    sheaf_status (*solve)(sheaf_context *ctx, const solve_task *task);
    sheaf_status (*swap_rows)(sheaf_context *ctx, const swap_task *task);
    sheaf_status (*conclude)(sheaf_context *ctx, const conclude_task *task);
    sheaf_status (*examine)(sheaf_context *ctx, const examine_task *task);
    sheaf_status (*redo)(sheaf_context *ctx, const redo_task *task);
    sheaf_status (*gemv)(sheaf_context *ctx, const gemv_task *task);
    sheaf_status (*trmm)(sheaf_context *ctx, const trsm_task *task); /* within limits.triangular; clipped */
    sheaf_status (*assign)(sheaf_context *ctx, const assign_task *task);
    sheaf_status (*norm)(sheaf_context *ctx, const norm_task *task);
    sheaf_status (*screen)(sheaf_context *ctx, const screen_task *task);
    sheaf_status (*geqrf)(sheaf_context *ctx, const geqrf_task *task);
    sheaf_status (*larft)(sheaf_context *ctx, const larft_task *task);
    sheaf_status (*larfb)(sheaf_context *ctx, const larfb_task *task);
    sheaf_status (*reflect)(sheaf_context *ctx, const reflect_task *task);
    sheaf_status (*geqp3)(sheaf_context *ctx, const geqp3_task *task);
    sheaf_status (*lstsq)(sheaf_context *ctx, const lstsq_task *task);
    const struct spectral_table *spectral;
    const struct hmatrix_table *hmatrix;
    const struct sparse_table *sparse;
    const struct direct_table *direct;
    const struct eigen_table *eigen;
    const struct transfer_table *transfer;
} backend;

/* The shape rules of step 1. */

SHARED_INLINE bool is_empty(const member *m)
{
    return !m->rows || !m->cols;
}

SHARED_INLINE bool gemm_matches(const member *a, const member *b, const member *c, bool partial)
{
    return (partial && is_empty(c)) || (!a->invalid && !b->invalid && !c->invalid && a->rows == c->rows &&
                                        b->cols == c->cols && a->cols == b->rows);
}

SHARED_INLINE bool gemv_matches(const member *a, const member *x, const member *y)
{
    return !a->invalid && !x->invalid && !y->invalid && x->rows == a->cols && y->rows == a->rows &&
           (x->cols || !x->rows) && (y->cols || !y->rows);
}

SHARED_INLINE bool trsm_matches(const member *a, const member *b, bool partial)
{
    return (partial && is_empty(b)) || (!a->invalid && !b->invalid && a->rows == b->rows &&
                                        (partial ? a->cols >= a->rows : a->cols == a->rows));
}

SHARED_INLINE bool is_square(const member *a)
{
    return !a->invalid && a->rows == a->cols;
}

SHARED_INLINE bool pivots_match(const member *a, const member *pivots)
{
    return !a->invalid && !pivots->invalid &&
           (is_empty(a) || (pivots->cols && pivots->rows >= min32(a->rows, a->cols)));
}

/* For a goal that has an X. */
SHARED_INLINE bool solve_matches(const member *a, const member *x, solve_goal goal)
{
    return is_square(a) && !x->invalid && x->rows == a->rows && (goal != GOAL_INVERSE || x->cols == a->rows);
}

#ifndef __cplusplus
extern const backend cpu_backend;
#endif

#endif
