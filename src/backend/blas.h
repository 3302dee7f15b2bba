/* The kernels for products, triangles, copies and norms. The rules of table.h apply. */
#ifndef SHEAF_BACKEND_BLAS_H
#define SHEAF_BACKEND_BLAS_H

#include "backend/table.h"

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

#define BLAS_KERNELS(X)                                                                                      \
    X(gemm, gemm_task, a.type)                                                                               \
    X(gemv, gemv_task, a.type)                                                                               \
    X(trsm, trsm_task, a.type)                                                                               \
    X(trmm, trsm_task, a.type)                                                                               \
    X(assign, assign_task, b.type)                                                                           \
    X(norm, norm_task, a.type)

typedef struct blas_table {
    /* The largest order for trsm and trmm, of which the latter is clipped. At least SAME_BITS_SIDE. */
    int32_t triangular_side;
    BLAS_KERNELS(KERNEL_POINTER)
} blas_table;

/* The shape rules of step 1. */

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

#endif
