#include "cpu/blas.h"
#include "cpu/kernels.h"

#include <cblas.h>

static CBLAS_TRANSPOSE transposition(const view *input, const view *c)
{
    const bool conjugated = input->conjugated && (c->type == SHEAF_C64 || c->type == SHEAF_C128);
    if (input->row_major == c->row_major)
        return conjugated ? CblasConjNoTrans : CblasNoTrans;
    return conjugated ? CblasConjTrans : CblasTrans;
}

/* The first member of each view, which has a uniform shape. */
static void call_blas(const gemm_task *t)
{
    const member a = view_member(&t->a, 0), b = view_member(&t->b, 0), c = view_member(&t->c, 0);
    const void *left = a.data, *right = b.data;
    void *product = c.data;
    const int lda = t->a.ld, ldb = t->b.ld, ldc = t->c.ld, m = c.rows, n = c.cols, k = a.cols;
    const CBLAS_ORDER order = t->c.row_major ? CblasRowMajor : CblasColMajor;
    const CBLAS_TRANSPOSE op_a = transposition(&t->a, &t->c), op_b = transposition(&t->b, &t->c);
    const float alpha[] = {(float)t->alpha.re, (float)t->alpha.im},
                beta[] = {(float)t->beta.re, (float)t->beta.im};

    if (t->c.type == SHEAF_F32)
        cblas_sgemm(order, op_a, op_b, m, n, k, *alpha, left, lda, right, ldb, *beta, product, ldc);
    else if (t->c.type == SHEAF_F64)
        cblas_dgemm(order, op_a, op_b, m, n, k, t->alpha.re, left, lda, right, ldb, t->beta.re, product, ldc);
    else if (t->c.type == SHEAF_C64)
        cblas_cgemm(order, op_a, op_b, m, n, k, alpha, left, lda, right, ldb, beta, product, ldc);
    else
        cblas_zgemm(order, op_a, op_b, m, n, k, &t->alpha, left, lda, right, ldb, &t->beta, product, ldc);
}

/* The task of one block of C. */
static gemm_task block_task(gemm_task t, int32_t row, int32_t col, int32_t rows, int32_t cols, part written)
{
    t.a = view_block(t.a, row, 0, rows, REST);
    t.b = view_block(t.b, 0, col, REST, cols);
    t.c = view_block(t.c, row, col, rows, cols);
    t.written = written;
    return t;
}

/* A triangle of C is two smaller triangles and a full block. */
static sheaf_status multiply_part(sheaf_context *ctx, gemm_task t,
                                  sheaf_status (*small)(sheaf_context *, const gemm_task *))
{
    if (!is_for_blas(&t, t.c.rows, t.c.cols, t.a.cols))
        return small(ctx, &t);
    if (t.written == PART_ALL) {
        call_blas(&t);
        return SHEAF_OK;
    }
    const int32_t half = min32(t.c.rows, t.c.cols) / 2;
    TRY(multiply_part(ctx, block_task(t, 0, 0, half, half, t.written), small));
    TRY(multiply_part(ctx, block_task(t, half, half, REST, REST, t.written), small));
    if (t.written == PART_LOWER)
        return multiply_part(ctx, block_task(t, half, 0, REST, half, PART_ALL), small);
    return multiply_part(ctx, block_task(t, 0, half, half, REST, PART_ALL), small);
}

/* A member of `v` as a batch of its own. */
static view alone(const view *v, const member *m)
{
    view one = view_packed(v->type, m->data, m->rows, m->cols, 1);
    one.row_major = v->row_major;
    one.conjugated = v->conjugated;
    one.ld = v->row_major ? m->row_step : m->col_step;
    return one;
}

sheaf_status multiply_large(sheaf_context *ctx, const gemm_task *task,
                            sheaf_status (*small)(sheaf_context *, const gemm_task *))
{
    for (int64_t i = 0; i < task->c.count; i++) {
        const member a = view_member(&task->a, i), b = view_member(&task->b, i), c = view_member(&task->c, i);
        if (a.skipped || !gemm_matches(&a, &b, &c, task->partial) ||
            !is_for_blas(task, c.rows, c.cols, a.cols))
            continue;
        const gemm_task one = {alone(&task->a, &a),
                               alone(&task->b, &b),
                               alone(&task->c, &c),
                               task->alpha,
                               task->beta,
                               task->written,
                               true};
        TRY(multiply_part(ctx, one, small));
    }
    return SHEAF_OK;
}
