/* Solves with factors, or a triangle, that are already there. */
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

static bool is_one_kernels(const sheaf_context *ctx, const substitute_task *t)
{
    const factor_table *table = ctx->backend->factor;
    return table->substitute && !view_is_ragged(&t->a) && !view_is_ragged(&t->b) &&
           !view_is_ragged(&t->pivots) && !t->a.selective && table->takes_substitution(ctx, t);
}

sheaf_status substitute_lu(sheaf_context *ctx, sheaf_transpose trans, view lu, const view *pivots, view b)
{
    /* Transposing P·L·U reverses the order, so the lower triangle comes first either way. */
    const bool plain = trans == SHEAF_NO_TRANS;
    const view a = view_op(lu, trans);
    const substitute_task whole = {
        .a = a, .pivots = pivots ? *pivots : (view){0}, .b = b, .transposed = !plain};
    if (is_one_kernels(ctx, &whole))
        return ctx->backend->factor->substitute(ctx, &whole);
    TRY(permute(ctx, lu, plain ? pivots : NULL, b, false));
    TRY(blocked_trsm(ctx, (trsm_task){.a = a, .b = b, .alpha = ONE, .lower = true, .unit = plain}));
    TRY(blocked_trsm(ctx, (trsm_task){.a = a, .b = b, .alpha = ONE, .lower = false, .unit = !plain}));
    return permute(ctx, lu, plain ? NULL : pivots, b, true);
}

sheaf_status substitute_cholesky(sheaf_context *ctx, view lower, view b)
{
    const substitute_task whole = {.a = lower, .b = b, .positive = true};
    if (is_one_kernels(ctx, &whole))
        return ctx->backend->factor->substitute(ctx, &whole);
    TRY(blocked_trsm(ctx, (trsm_task){.a = lower, .b = b, .alpha = ONE, .lower = true}));
    return blocked_trsm(ctx, (trsm_task){.a = view_adjoint(lower), .b = b, .alpha = ONE, .lower = false});
}

enum { FACTORS, B, PIVOTS, INFO = PIVOTS };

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

typedef struct triangular_options {
    sheaf_transpose trans;
    bool lower, unit; /* of op(A) */
    int32_t base;
} triangular_options;

static sheaf_status run_triangular(sheaf_context *ctx, const view *operands, const void *options)
{
    const triangular_options *o = options;
    const view a = operands[FACTORS], b = operands[B];
    int32_t *info = (int32_t *)operands[INFO].values;
    TRY(blocked_trsm(
        ctx,
        (trsm_task){.a = view_op(a, o->trans), .b = b, .alpha = ONE, .lower = o->lower, .unit = o->unit}));
    const solve_task solved = {
        .a = a, .x = b, .goal = GOAL_SOLUTION, .report = {.info = info, .base = o->base}};
    return ctx->backend->factor->conclude(
        ctx,
        &(conclude_task){.task = solved, .factors = a, .starts_report = true, .finds_zero_pivots = !o->unit});
}

sheaf_status sheaf_solve_triangular(sheaf_context *ctx, sheaf_triangle triangle, sheaf_transpose trans,
                                    sheaf_diagonal diagonal, const sheaf_batch *a, const sheaf_batch *b,
                                    int32_t *info)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, READ));
    TRY(call_add(&c, "b", b, UPDATED));
    TRY(call_add_array(&c, "info", info, SHEAF_I32));
    TRY(check_flag(&c, "triangle", triangle, SHEAF_UPPER, SHEAF_LOWER));
    TRY(check_flag(&c, "trans", trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_flag(&c, "diagonal", diagonal, SHEAF_NON_UNIT, SHEAF_UNIT));
    TRY(check_square(&c));
    TRY(check_equal(&c, B, ROWS, FACTORS, ROWS));
    const triangular_options options = {.trans = trans,
                                        .lower = (triangle == SHEAF_LOWER) == (trans == SHEAF_NO_TRANS),
                                        .unit = diagonal == SHEAF_UNIT,
                                        .base = c.operands[FACTORS].col};
    return call_run(&c, run_triangular, &options);
}
