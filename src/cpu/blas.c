#include "cpu/blas.h"
#include "core/limits.h"
#include "core/process.h"
#include "cpu/kernels.h"

#include <cblas.h>
#include <errno.h>
#include <string.h>

dependency blas_library = {.folder = BLAS_FOLDER, .name = BLAS_NAME};

/* OpenBLAS has one number of threads for the process. While calls overlap, the least of their bounds holds,
 * and the last to leave restores the program's number. */
static int calls_inside, programs_threads; /* the second is 0 until it is changed */

static void bound_threads(int threads)
{
    const int current = OWN(&blas_library, openblas_get_num_threads)();
    if (current <= threads)
        return;
    programs_threads = programs_threads ? programs_threads : current;
    OWN(&blas_library, openblas_set_num_threads)(threads);
}

sheaf_status blas_enter(sheaf_context *ctx)
{
    if (!dependency_open(&blas_library))
        return fail(ctx, SHEAF_NO_MEMORY,
                    "the process has another BLAS, and a copy of " BLAS_NAME
                    " cannot be loaded into memory: %s",
                    strerror(errno));
    lock_process(LOCK_BLAS_THREADS);
    calls_inside++;
    bound_threads(usable_threads(ctx->threads));
    unlock_process(LOCK_BLAS_THREADS);
    return SHEAF_OK;
}

void blas_leave(void)
{
    lock_process(LOCK_BLAS_THREADS);
    if (--calls_inside == 0 && programs_threads) {
        OWN(&blas_library, openblas_set_num_threads)(programs_threads);
        programs_threads = 0;
    }
    unlock_process(LOCK_BLAS_THREADS);
}

/* OpenBLAS maps a buffer for its products, and tries forever if it cannot. */
sheaf_status blas_check_room(sheaf_context *ctx)
{
    enum { BUFFER_MB = 130 };
    if (free_address_space() >= (int64_t)BUFFER_MB << 20)
        return SHEAF_OK;
    return fail(ctx, SHEAF_NO_MEMORY, "out of memory: the BLAS needs %d MB of address space", BUFFER_MB);
}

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
        OWN(&blas_library, cblas_sgemm)
    (order, op_a, op_b, m, n, k, *alpha, left, lda, right, ldb, *beta, product, ldc);
    else if (t->c.type == SHEAF_F64) OWN(&blas_library, cblas_dgemm)(
        order, op_a, op_b, m, n, k, t->alpha.re, left, lda, right, ldb, t->beta.re, product, ldc);
    else if (t->c.type == SHEAF_C64) OWN(&blas_library, cblas_cgemm)(order, op_a, op_b, m, n, k, alpha, left,
                                                                     lda, right, ldb, beta, product, ldc);
    else OWN(&blas_library, cblas_zgemm)(order, op_a, op_b, m, n, k, &t->alpha, left, lda, right, ldb,
                                         &t->beta, product, ldc);
}

sheaf_status multiply_large(sheaf_context *ctx, const gemm_task *task)
{
    TRY(blas_check_room(ctx));
    TRY(blas_enter(ctx));
    for (int64_t i = 0; i < task->c.count; i++) {
        const member a = view_member(&task->a, i), b = view_member(&task->b, i), c = view_member(&task->c, i);
        if (!a.skipped && gemm_matches(&a, &b, &c, task->partial) &&
            is_for_blas(task, c.rows, c.cols, a.cols))
            call_blas(task, &a, &b, &c);
    }
    blas_leave();
    return SHEAF_OK;
}
