/* Matrix times vector. */
#include "blas/blas.h"
#include "call/call.h"

#include <inttypes.h>

enum { A, X, Y };

/* With fewer members, or fewer multiply-adds in all, a shared A stays in the caches anyway. */
enum { SHARING_COUNT = 8, SHARING_SIDE = 16, SHARING_WORK = 1 << 22 };

/* Whether the vectors are the columns of one matrix. */
static bool lie_side_by_side(const view *v)
{
    return is_strided(v) && v->cols && view_host_shape(v, 0).row_step == 1 && v->stride >= v->rows &&
           v->stride <= INT32_MAX;
}

static view as_columns(view v)
{
    view columns = view_packed(v.type, view_first(v), v.rows, (int32_t)v.count, 1);
    columns.ld = (int32_t)v.stride;
    return columns;
}

sheaf_status multiply_vectors(sheaf_context *ctx, const gemv_task *t)
{
    const view *a = &t->a;
    const bool shares =
        view_is_shared(a) && !a->selective && a->count >= SHARING_COUNT && a->count <= INT32_MAX && a->cols &&
        a->rows > 1 &&
        (view_bound(a) > SAME_BITS_SIDE ||
         (view_bound(a) > SHARING_SIDE && (double)a->count * a->rows * a->cols >= SHARING_WORK));
    if (!shares || t->x_backward || t->y_backward || !lie_side_by_side(&t->x) || !lie_side_by_side(&t->y) ||
        t->x.rows != a->cols || t->y.rows != a->rows)
        return ctx->backend->blas->gemv(ctx, t);
    return ctx->backend->blas->gemm(ctx, &(gemm_task){.a = view_slice(*a, 0, 1),
                                                      .b = as_columns(t->x),
                                                      .c = as_columns(t->y),
                                                      .alpha = t->alpha,
                                                      .beta = t->beta});
}

typedef struct gemv_options {
    sheaf_transpose trans;
    sheaf_scalar alpha, beta;
    bool x_backward, y_backward;
} gemv_options;

static sheaf_status run_gemv(sheaf_context *ctx, const view *operands, const void *options)
{
    const gemv_options *o = options;
    const gemv_task task = {.a = view_op(operands[A], o->trans),
                            .x = operands[X],
                            .y = operands[Y],
                            .alpha = o->alpha,
                            .beta = o->beta,
                            .x_backward = o->x_backward,
                            .y_backward = o->y_backward};
    return multiply_vectors(ctx, &task);
}

/* A column whose entries lie apart is a row-major one with that leading dimension. */
static sheaf_status add_vector(call *c, const char *name, const sheaf_batch *vector, int64_t inc, usage use)
{
    if (!vector || inc == 1 || inc == -1)
        return call_add(c, name, vector, use);
    if (!inc || inc < -INT32_MAX || inc > INT32_MAX)
        return refuse(c, "inc_%s is %" PRId64 ", but its size must be 1 to 2^31 - 1", name, inc);
    if (vector->cols > 1 || (vector->order == SHEAF_ROW_MAJOR && (vector->ld > 1 || vector->lds)))
        return refuse(c, "inc_%s is %" PRId64 ", but must be 1 or -1: %s is part of a wider matrix", name,
                      inc, name);
    sheaf_batch spaced = *vector;
    spaced.order = vector->order == SHEAF_COLUMN_MAJOR ? SHEAF_ROW_MAJOR : vector->order;
    spaced.ld = inc < 0 ? -inc : inc;
    spaced.lds = spaced.host_lds = NULL;
    return call_add(c, name, &spaced, use);
}

sheaf_status sheaf_gemv(sheaf_context *ctx, sheaf_transpose trans, sheaf_scalar alpha, const sheaf_batch *a,
                        const sheaf_batch *x, int64_t inc_x, sheaf_scalar beta, const sheaf_batch *y,
                        int64_t inc_y)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, READ));
    TRY(add_vector(&c, "x", x, inc_x, READ));
    TRY(add_vector(&c, "y", y, inc_y, beta.re == 0 && beta.im == 0 ? WRITTEN : UPDATED));
    TRY(check_flag(&c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_scalar(&c, "alpha", alpha));
    TRY(check_scalar(&c, "beta", beta));
    TRY(require_column(&c, X, A, trans == SHEAF_NO_TRANS ? COLS : ROWS, EXACTLY));
    TRY(require_column(&c, Y, A, trans == SHEAF_NO_TRANS ? ROWS : COLS, EXACTLY));
    return call_run(&c, run_gemv, &(gemv_options){trans, alpha, beta, inc_x < 0, inc_y < 0});
}
