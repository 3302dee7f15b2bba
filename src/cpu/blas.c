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

static int leading_dimension(const view *v, const member *m)
{
    return v->row_major ? m->row_step : m->col_step;
}

static void call_blas(const gemm_task *t, const member *a, const member *b, const member *c)
{
    const void *left = a->data, *right = b->data;
    void *product = c->data;
    const int m = c->rows, n = c->cols, k = a->cols;
    const int lda = leading_dimension(&t->a, a), ldb = leading_dimension(&t->b, b),
              ldc = leading_dimension(&t->c, c);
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

void multiply_large(const gemm_task *task)
{
    for (int64_t i = 0; i < task->c.count; i++) {
        const member a = view_member(&task->a, i), b = view_member(&task->b, i), c = view_member(&task->c, i);
        if (!a.skipped && gemm_matches(&a, &b, &c, task->partial) &&
            is_for_blas(task, c.rows, c.cols, a.cols))
            call_blas(task, &a, &b, &c);
    }
}
