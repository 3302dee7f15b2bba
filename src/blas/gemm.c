/* Matrix products. */
#include "blas/blas.h"
#include "call/call.h"

enum { A, B, C };

typedef struct gemm_options {
    sheaf_transpose trans_a, trans_b;
    sheaf_scalar alpha, beta;
} gemm_options;

static bool is_column(const view *v)
{
    return v->cols == 1 && !v->sizes.cols && !(v->conjugated && is_complex(v->type));
}

static sheaf_status by_gemv(sheaf_context *ctx, const gemm_options *o, view a, view x, view y)
{
    return multiply_vectors(ctx, &(gemv_task){.a = a, .x = x, .y = y, .alpha = o->alpha, .beta = o->beta});
}

static sheaf_status run_gemm(sheaf_context *ctx, const view *operands, const void *options)
{
    const gemm_options *o = options;
    const gemm_task task = {.a = view_op(operands[A], o->trans_a),
                            .b = view_op(operands[B], o->trans_b),
                            .c = operands[C],
                            .alpha = o->alpha,
                            .beta = o->beta};
    const view row = view_transposed(task.a), result = view_transposed(task.c);
    if (is_column(&task.b) && is_column(&task.c))
        return by_gemv(ctx, o, task.a, task.b, task.c);
    if (is_column(&row) && is_column(&result))
        return by_gemv(ctx, o, view_transposed(task.b), row, result);
    return ctx->backend->blas->gemm(ctx, &task);
}

sheaf_status sheaf_gemm(sheaf_context *ctx, sheaf_transpose trans_a, sheaf_transpose trans_b,
                        sheaf_scalar alpha, const sheaf_batch *a, const sheaf_batch *b, sheaf_scalar beta,
                        const sheaf_batch *c)
{
    call gemm;
    TRY(call_begin(&gemm, ctx, __func__, "a", a, READ));
    TRY(call_add(&gemm, "b", b, READ));
    TRY(call_add(&gemm, "c", c, beta.re == 0 && beta.im == 0 ? WRITTEN : UPDATED));
    TRY(check_flag(&gemm, "trans_a", trans_a, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_flag(&gemm, "trans_b", trans_b, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_scalar(&gemm, "alpha", alpha));
    TRY(check_scalar(&gemm, "beta", beta));
    const bool plain_a = trans_a == SHEAF_NO_TRANS, plain_b = trans_b == SHEAF_NO_TRANS;
    TRY(check_equal(&gemm, B, plain_b ? ROWS : COLS, A, plain_a ? COLS : ROWS));
    TRY(check_equal(&gemm, C, ROWS, A, plain_a ? ROWS : COLS));
    TRY(check_equal(&gemm, C, COLS, B, plain_b ? COLS : ROWS));
    return call_run(&gemm, run_gemm, &(gemm_options){trans_a, trans_b, alpha, beta});
}
