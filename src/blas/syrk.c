/* Rank-k updates: products that write one triangle. */
#include "blas/blas.h"
#include "call/call.h"

enum { A, C };

typedef struct update_options {
    sheaf_triangle triangle;
    sheaf_transpose trans;
    sheaf_transpose mirror; /* the transposition under which C is symmetric */
    sheaf_scalar alpha, beta;
} update_options;

static sheaf_status run_update(sheaf_context *ctx, const view *operands, const void *options)
{
    const update_options *o = options;
    const view a = view_op(operands[A], o->trans), c = operands[C];
    const gemm_task task = {.a = a,
                            .b = view_op(a, o->mirror),
                            .c = c,
                            .alpha = o->alpha,
                            .beta = o->beta,
                            .written = o->triangle == SHEAF_LOWER ? PART_LOWER : PART_UPPER};
    TRY(ctx->backend->blas->gemm(ctx, &task));
    if (o->mirror == SHEAF_TRANS || !is_complex(c.type))
        return SHEAF_OK;
    return ctx->backend->blas->assign(ctx, &(assign_task){.a = c, .b = c, .diagonal = MADE_REAL});
}

static sheaf_status update(sheaf_context *ctx, const char *function, const sheaf_batch *a,
                           const sheaf_batch *result, update_options o)
{
    call c;
    TRY(call_begin(&c, ctx, function, "a", a, READ));
    TRY(call_add(&c, "c", result, UPDATED));
    TRY(check_flag(&c, "triangle", o.triangle, SHEAF_UPPER, SHEAF_LOWER));
    TRY(check_transposition(&c, o.trans, o.mirror));
    TRY(check_scalar(&c, "alpha", o.alpha));
    TRY(check_scalar(&c, "beta", o.beta));
    TRY(check_equal(&c, C, ROWS, A, o.trans == SHEAF_NO_TRANS ? ROWS : COLS));
    TRY(check_equal(&c, C, COLS, A, o.trans == SHEAF_NO_TRANS ? ROWS : COLS));
    return call_run(&c, run_update, &o);
}

sheaf_status sheaf_syrk(sheaf_context *ctx, sheaf_triangle triangle, sheaf_transpose trans,
                        sheaf_scalar alpha, const sheaf_batch *a, sheaf_scalar beta, const sheaf_batch *c)
{
    return update(ctx, __func__, a, c, (update_options){triangle, trans, SHEAF_TRANS, alpha, beta});
}

sheaf_status sheaf_herk(sheaf_context *ctx, sheaf_triangle triangle, sheaf_transpose trans, double alpha,
                        const sheaf_batch *a, double beta, const sheaf_batch *c)
{
    return update(ctx, __func__, a, c,
                  (update_options){triangle, trans, SHEAF_CONJ_TRANS, sheaf_real(alpha), sheaf_real(beta)});
}
