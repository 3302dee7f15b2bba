/* Solves with factors that are already there. */
#include "blas/blas.h"
#include "call/call.h"
#include "factor/factor.h"

static sheaf_status permute(sheaf_context *ctx, view lu, const view *pivots, view b, bool reverse)
{
    if (!pivots)
        return SHEAF_OK;
    const swap_task task = {.a = lu, .pivots = *pivots, .b = b, .last = lu.rows, .reverse = reverse};
    return ctx->backend->factor->swap_rows(ctx, &task);
}

sheaf_status substitute_lu(sheaf_context *ctx, sheaf_transpose trans, view lu, const view *pivots, view b)
{
    /* Transposing P·L·U reverses the order, so the lower triangle comes first either way. */
    const bool plain = trans == SHEAF_NO_TRANS;
    const view a = view_op(lu, trans);
    TRY(permute(ctx, lu, plain ? pivots : NULL, b, false));
    TRY(blocked_trsm(ctx, (trsm_task){.a = a, .b = b, .alpha = ONE, .lower = true, .unit = plain}));
    TRY(blocked_trsm(ctx, (trsm_task){.a = a, .b = b, .alpha = ONE, .lower = false, .unit = !plain}));
    return permute(ctx, lu, plain ? NULL : pivots, b, true);
}

sheaf_status substitute_cholesky(sheaf_context *ctx, view lower, view b)
{
    TRY(blocked_trsm(ctx, (trsm_task){.a = lower, .b = b, .alpha = ONE, .lower = true}));
    return blocked_trsm(ctx, (trsm_task){.a = view_adjoint(lower), .b = b, .alpha = ONE, .lower = false});
}

enum { FACTORS, B, PIVOTS };

typedef struct getrs_options {
    sheaf_transpose trans;
    bool pivoted;
} getrs_options;

static sheaf_status run_getrs(sheaf_context *ctx, const view *operands, const void *options)
{
    const getrs_options *o = options;
    return substitute_lu(ctx, o->trans, operands[FACTORS], o->pivoted ? &operands[PIVOTS] : NULL,
                         operands[B]);
}

sheaf_status sheaf_getrs(sheaf_context *ctx, sheaf_transpose trans, const sheaf_batch *lu,
                         const sheaf_batch *pivots, const sheaf_batch *b)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "lu", lu, READ));
    TRY(call_add(&c, "b", b, UPDATED));
    TRY(check_flag(&c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_square(&c));
    TRY(check_equal(&c, B, ROWS, FACTORS, ROWS));
    if (pivots)
        TRY(call_add_pivots(&c, pivots, READ));
    return call_run(&c, run_getrs, &(getrs_options){trans, pivots != NULL});
}

static sheaf_status run_potrs(sheaf_context *ctx, const view *operands, const void *options)
{
    const bool lower = *(const sheaf_triangle *)options == SHEAF_LOWER;
    return substitute_cholesky(ctx, lower ? operands[FACTORS] : view_adjoint(operands[FACTORS]), operands[B]);
}

sheaf_status sheaf_potrs(sheaf_context *ctx, sheaf_triangle triangle, const sheaf_batch *factor,
                         const sheaf_batch *b)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "factor", factor, READ));
    TRY(call_add(&c, "b", b, UPDATED));
    TRY(check_flag(&c, "triangle", triangle, SHEAF_UPPER, SHEAF_LOWER));
    TRY(check_square(&c));
    TRY(check_equal(&c, B, ROWS, FACTORS, ROWS));
    return call_run(&c, run_potrs, &triangle);
}
