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

/* sheaf_lstsq, for any size. A driver may have reduced A to its R: then B has more rows than A, which count
 * toward the residuals only. A negative rcond is a default of condition.h, and takes its m from B. */
typedef struct lstsq_task {
    view a, b, x;
    view residuals; /* 0×0 if there are none */
    double rcond;
    int32_t *ranks, *info;
    /* If given, A and B have been multiplied by 2^member_power of these, which the results must undo. */
    const void *a_sizes, *b_sizes;
} lstsq_task;

typedef struct qr_limits {
    int32_t qr;       /* geqrf with at most this many rows and columns: at least SHEAF_QR_BLOCK */
    int32_t qr_panel; /* the elements of the largest panel that geqrf is fast on */
    int32_t reflect;  /* rows */
} qr_limits;

#define QR_KERNELS(X)                                                                                        \
    X(geqrf, geqrf_task, a.type)                                                                             \
    X(larft, larft_task, v.type)                                                                             \
    X(larfb, larfb_task, v.type)                                                                             \
    X(reflect, reflect_task, v.type)                                                                         \
    X(geqp3, geqp3_task, a.type)                                                                             \
    X(lstsq, lstsq_task, a.type)

typedef struct qr_table {
    qr_limits (*limits)(const sheaf_context *ctx, sheaf_type type);
    QR_KERNELS(KERNEL_POINTER)
    /* What qr/lstsq_redo.c does, in one kernel, for the floats whose entry of `ranks` is under their shorter
     * side. It may be NULL. */
    sheaf_status (*redo_lstsq)(sheaf_context *ctx, const lstsq_task *task);
} qr_table;

#endif
