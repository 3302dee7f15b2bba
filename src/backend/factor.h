/* The kernels for LU, Cholesky and their solves. The rules of table.h apply. */
#ifndef SHEAF_BACKEND_FACTOR_H
#define SHEAF_BACKEND_FACTOR_H

#include "backend/table.h"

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
 * finite. After a failure X is NaN. A member may end in a doubt instead, and X is then as it was:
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
 * and `pivots`, or doubted. With `starts_report` there are no failures so far, unless `finds_zero_pivots`
 * finds one on the diagonal of `factors`. */
typedef struct conclude_task {
    solve_task task;
    view factors, pivots;
    bool starts_report, finds_zero_pivots;
} conclude_task;

/* Whose factors an examine_task has. All members may share one A. Its factors are then examined once, for the
 * first member, which turns the factorization's failure in *verdict into a failure, a doubt, 0 or UNCLEARED.
 * Then each member gets that, or for UNCLEARED its own verdict. Shared factors never change. */
typedef enum examined { OWN_FACTORS, SHARED_FACTORS, SHARED_FACTORS_FOR_EACH } examined;
enum { UNCLEARED = INT32_MAX };

/* Comes between that driver's factorization and its substitution, and leaves the failures and doubts of a
 * solve_task. If positive, an index whose diagonal entry in `factors` is not finite counts as
 * SHEAF_INFO_NOT_FINITE (so potrf leaves its first failed pivot on the diagonal). The factors and pivots of a
 * member in doubt become the identity's, so that substitution keeps its X, and its entry of `trusted` 0. The
 * other entries become 1. Each member of `room` has examining_bytes. */
typedef struct examine_task {
    solve_task task;
    view factors, pivots, room;
    int32_t *trusted;
    examined what;
    int32_t *verdict;
} examine_task;

/* All of getrs or, if `positive`, of potrs from A's lower triangle, for operands of one size. With
 * `transposed`, A is the transpose of LU's factors. a.conjugated is honoured. `pivots` has no rows if there
 * are none. */
typedef struct substitute_task {
    view a, pivots, b;
    bool positive, transposed;
} substitute_task;

/* Settles the members that are in doubt and not skipped. `room` has redo_bytes for each member, by the bounds
 * of A and X. Without it, the kernel takes its own. */
typedef struct redo_task {
    solve_task task;
    char *room;
} redo_task;

/* The largest sides that the kernels take; drivers cut up what is larger. But for lu_panel, they are at least
 * SAME_BITS_SIDE. */
typedef struct factor_limits {
    int32_t lu;       /* getrf with at most this many rows and columns */
    int32_t lu_panel; /* getrf with at most this many columns and any number of rows */
    int32_t cholesky, solve;
    int32_t vendor_lu; /* the least side for getrf_one, or 0 if there is none */
    /* Fewer members than this leave so much of the device idle in `solve`, that a driver solves their many
     * right-hand sides sooner. */
    int32_t few_solves;
    /* An A that all members share is factored once if it has more rows, and that saves this many times n³. */
    int32_t least_shared_order;
    float shared_work;
} factor_limits;

#define FACTOR_KERNELS(X)                                                                                    \
    X(getrf, getrf_task, a.type)                                                                             \
    X(potrf, potrf_task, a.type)                                                                             \
    X(cholesky, cholesky_task, source.type)                                                                  \
    X(solve, solve_task, a.type)                                                                             \
    X(swap_rows, swap_task, b.type)                                                                          \
    X(conclude, conclude_task, factors.type)                                                                 \
    X(examine, examine_task, factors.type)                                                                   \
    X(redo, redo_task, task.a.type)

typedef struct factor_table {
    factor_limits (*limits)(const sheaf_context *ctx, sheaf_type type);
    FACTOR_KERNELS(KERNEL_POINTER)
    /* For the shapes that the first approves. Both may be NULL. */
    bool (*takes_substitution)(const sheaf_context *ctx, const substitute_task *task);
    sheaf_status (*substitute)(sheaf_context *ctx, const substitute_task *task);
    /* potrf for members of one size, with the whole device, and a continued report. It takes sides up to what
     * the first gives for this batch, which is 0 where it would be slower. Both may be NULL. */
    int32_t (*spread_cholesky_side)(const sheaf_context *ctx, const view *a);
    sheaf_status (*potrf_spread)(sheaf_context *ctx, const potrf_task *task);
    /* The vendor's getrf, with pivoting, for one square, strided, column-major matrix. */
    sheaf_status (*getrf_one)(sheaf_context *ctx, const getrf_task *task);
} factor_table;

/* The shape rules of step 1. */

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

#endif
