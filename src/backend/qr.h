/* The kernels for Householder reflectors and least squares. Their tasks are clipped: see table.h.
 *
 * V stands for the unit lower trapezoid of the view `v`, whose diagonal and upper part are not read. A
 * reflector is LAPACK's: beta is real with the sign opposite to Re(alpha), and tau = 0 where the column is
 * already reduced. Norms are scaled, so that columns near overflow and underflow work. */
#ifndef SHEAF_BACKEND_QR_H
#define SHEAF_BACKEND_QR_H

#include "backend/table.h"

/* A = Q·R, for an A within limits.qr, or of any height and at most SHEAF_QR_BLOCK columns. */
typedef struct geqrf_task {
    view a, tau;
} geqrf_task;

/* A = (I - V·T·Vᴴ)·R by the whole device, for members of one size with at most SHEAF_QR_BLOCK columns. A and
 * tau are as from geqrf. V and T, of min(rows, cols) columns, are written whole, with their ones and zeros.
 *
 * If `tau` has no rows, A only gets its R, and must be plain: near 1, with SHEAF_QR_BLOCK columns and a
 * multiple of so many rows. Its columns and V's are then aligned to 16 bytes. */
typedef struct panel_task {
    view a, v, t, tau;
} panel_task;

/* sums = Vᴴ·C, for operands of one size, as accurately as larfb forms them: gemm may round the sums of equal
 * terms worse. V is read whole, and `sums` lies by columns. */
typedef struct overlaps_task {
    view v, c, sums;
} overlaps_task;

/* The k×k T of H = I - V·T·Vᴴ with its zeros, for any k = min(v.rows, v.cols, tau.rows). `t` may be larger.
 * If `backward`, the rows and columns of `v` and T, and tau, all count from the other end. v.conjugated is
 * honoured. */
typedef struct larft_task {
    view v, tau, t;
    bool backward;
} larft_task;

/* C -= V·T·Vᴴ·C, with the leading k×k triangle of `t`, for k = min(v.rows, v.cols, t.rows, t.cols) up to
 * SHEAF_QR_BLOCK. v.conjugated and t.conjugated are honoured. */
typedef struct larfb_task {
    view v, t, c;
    bool lower; /* which triangle */
} larfb_task;

typedef enum reflect_goal {
    APPLY_Q,         /* C = Q·C */
    APPLY_Q_ADJOINT, /* C = Qᴴ·C */
    FORM_Q           /* C = the first columns of Q. C is not read, and may lie where `v` does. */
} reflect_goal;

/* Works with the Q of min(v.rows, v.cols, tau.rows) reflectors, for v.rows up to limits.reflect, without a T
 * from the caller. If v.conjugated, Q is conjugated as a whole, and tau with it. */
typedef struct reflect_task {
    view v, tau, c;
    reflect_goal goal;
} reflect_task;

/* sheaf_geqp3, for any size. */
typedef struct geqp3_task {
    view a, permutation, tau;
    double tolerance;
    int32_t *ranks, *info;
} geqp3_task;

/* The members that lstsq takes. After a proof, it ends those of full rank in one call: their A is an R, and X
 * has the solution that is yet to be scaled back. That gives the others the rank UNSOLVED, for a later call,
 * which also takes the WEIGHTED ones. */
typedef enum fit_choice { ALL_FITS, PROVED_FITS, UNSOLVED_FITS, WEIGHTED_FITS } fit_choice;
enum { UNSOLVED = -1, WEIGHTED = -2 };

/* For the last two choices. */
SHARED_INLINE bool is_open_fit(fit_choice choice, int32_t rank)
{
    return choice == WEIGHTED_FITS ? rank == WEIGHTED : rank < 0;
}

/* sheaf_lstsq, for any size, with pivoted rows and columns. A driver may have reduced A to its R: then B has
 * more rows than A, which count toward the residuals only. A negative rcond is a default of condition.h, and
 * takes its m from B. */
typedef struct lstsq_task {
    view a, b, x;
    view residuals; /* 0×0 if there are none */
    double rcond;
    int32_t *ranks, *info;
    /* If given, A and B have been multiplied by 2^member_power of these, which the results must undo. */
    const void *a_sizes, *b_sizes;
    fit_choice choice;
} lstsq_task;

/* Whether A is the caller's, and not its R. */
SHARED_INLINE bool has_whole_rows(const lstsq_task *t)
{
    return !t->a_sizes || t->choice != UNSOLVED_FITS;
}

/* Member i has proved its full rank if its R has sizes[i]·rcond + least under half of 1/inverse_sizes[i], and
 * neither size is extreme. Its rank becomes `order` then, and else 0. Its info becomes 0. */
typedef struct proof_task {
    sheaf_type type;
    int64_t count;
    int32_t order;
    bool is_shared;                    /* the first sizes serve all members */
    const void *sizes, *inverse_sizes; /* real */
    /* Unless NULL, the norms of R⁻¹·R - I, which must then be under ε times both sizes as well. */
    const void *misfits;
    double rcond, least;
    int32_t *ranks, *info;
} proof_task;

SHARED_INLINE double proof_size(const proof_task *t, const void *sizes, int64_t i)
{
    const int64_t own = t->is_shared ? 0 : i;
    return real_type(t->type) == SHEAF_F32 ? ((const float *)sizes)[own] : ((const double *)sizes)[own];
}

SHARED_INLINE void prove_member(const proof_task *t, int64_t i)
{
    const bool single = real_type(t->type) == SHEAF_F32;
    const double size = proof_size(t, t->sizes, i), inverse = proof_size(t, t->inverse_sizes, i);
    const double most = single ? 0x1p90 : 0x1p900;
    const bool fits =
        !t->misfits || proof_size(t, t->misfits, i) <= (single ? 0x1p-23 : 0x1p-52) * size * inverse;
    t->ranks[i] =
        fits && size < most && inverse < most && (size * t->rcond + t->least) * inverse < 0.5 ? t->order : 0;
    t->info[i] = 0;
}

/* Marks the members that QR without pivoting may not serve: see steps/condition.h. If
 * the proof has no sizes, A's rows decide alone, and the others get UNSOLVED. An A without columns has no R
 * to wait for, and counts as weighted. */
typedef struct weights_task {
    view a;             /* only its first member if the proof is shared */
    int32_t bits, mark; /* the rank to give: WEIGHTED, or 0 for floats that are to be redone */
    proof_task proof;
    int32_t *ranks;
} weights_task;

SHARED_INLINE bool may_be_weighted(const weights_task *t, int64_t i)
{
    const proof_task *p = &t->proof;
    return !p->sizes || !(proof_size(p, p->sizes, i) * proof_size(p, p->inverse_sizes, i) < 1 << t->bits);
}

typedef struct qr_limits {
    int32_t qr;                 /* geqrf with at most this many rows and columns: at least SHEAF_QR_BLOCK */
    int32_t qr_tall_cols;       /* or, in a batch of one size, this many columns of a panel within qr_panel */
    int32_t qr_panel;           /* the elements of the largest panel that geqrf is fast on */
    int32_t qr_wide_panel_rows; /* in a batch of one size, it is also fast on any panel of up to so many */
    int32_t reflect;            /* rows */
    int32_t narrow_reflect;     /* it takes any height with up to so many reflectors, within qr_panel */
    /* The most that spread_panel takes, or 0. With this many members, or strips of 16 columns, the other
     * kernels fill the device too. */
    int32_t spread_rows, enough_members, enough_strips;
    /* A taller panel of at least so many columns is factored as a batch of leaves. */
    int32_t unsplit_rows, least_leaf_cols, leaf_rows;
    int32_t
        reduced_cols; /* least squares goes through a plain R from this many columns on, or for a large A */
} qr_limits;

#define QR_KERNELS(X)                                                                                        \
    X(geqrf, geqrf_task, a.type)                                                                             \
    X(larft, larft_task, v.type)                                                                             \
    X(larfb, larfb_task, v.type)                                                                             \
    X(reflect, reflect_task, v.type)                                                                         \
    X(geqp3, geqp3_task, a.type)                                                                             \
    X(prove, proof_task, type)                                                                               \
    X(find_weighted, weights_task, a.type)                                                                   \
    X(lstsq, lstsq_task, a.type)

typedef struct qr_table {
    qr_limits (*limits)(const sheaf_context *ctx, sheaf_type type);
    QR_KERNELS(KERNEL_POINTER)
    /* Both are NULL where spread_rows is 0. */
    sheaf_status (*spread_panel)(sheaf_context *ctx, const panel_task *task);
    sheaf_status (*overlaps)(sheaf_context *ctx, const overlaps_task *task);
    /* What qr/lstsq_redo.c does, in one kernel, for the floats whose entry of `ranks` is under their shorter
     * side. It may be NULL. */
    sheaf_status (*redo_lstsq)(sheaf_context *ctx, const lstsq_task *task);
    /* Whether a kernel takes these operands as they are, and fast, when it works in that type. In their own
     * it is lstsq. For floats in double precision it is widened_lstsq, which gives the members a rank under
     * their columns unless it has solved them with a full default rank. Both may be NULL. */
    bool (*takes_fit)(const sheaf_context *ctx, const lstsq_task *task, sheaf_type type);
    sheaf_status (*widened_lstsq)(sheaf_context *ctx, const lstsq_task *task, sheaf_type type);
} qr_table;

#endif
