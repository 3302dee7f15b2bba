/* LU factorization. */
#include "blas/blas.h"
#include "call/call.h"
#include "factor/factor.h"

#include <math.h>

/* Applies pivots first .. last - 1 to the columns from `col` on. */
static sheaf_status swap_rows(sheaf_context *ctx, const getrf_task *whole, int32_t first, int32_t last,
                              int32_t col, int32_t cols)
{
    if (!whole->pivoting)
        return SHEAF_OK;
    const swap_task task = {.a = whole->a,
                            .pivots = whole->pivots,
                            .b = view_block(whole->a, 0, col, REST, cols),
                            .first = first,
                            .last = last};
    return ctx->backend->factor->swap_rows(ctx, &task);
}

/* Factors `cols` columns from diagonal entry `start` down. Row swaps reach only those columns. */
static sheaf_status by_halves(sheaf_context *ctx, const getrf_task *whole, factor_limits limits,
                              int32_t start, int32_t cols)
{
    const view a = view_block(whole->a, start, start, REST, cols);
    if (!a.rows)
        return SHEAF_OK;
    if (view_bound(&a) <= limits.lu || cols <= limits.lu_panel) {
        getrf_task panel = *whole;
        panel.a = a;
        panel.pivots = view_block(whole->pivots, start, 0, REST, REST);
        panel.pivot_base += start;
        panel.report.base += start;
        return ctx->backend->factor->getrf(ctx, &panel);
    }

    const int32_t cut = cols > a.rows ? a.rows : halfway(cols, limits.lu_panel);
    const trsm_task upper = {.a = view_block(a, 0, 0, cut, cut),
                             .b = view_block(a, 0, cut, cut, REST),
                             .alpha = ONE,
                             .lower = true,
                             .unit = true,
                             .partial = true};
    const gemm_task update = {.a = view_block(a, cut, 0, REST, cut),
                              .b = upper.b,
                              .c = view_block(a, cut, cut, REST, REST),
                              .alpha = MINUS_ONE,
                              .beta = ONE,
                              .partial = true};
    TRY(by_halves(ctx, whole, limits, start, cut));
    TRY(swap_rows(ctx, whole, start, start + cut, start + cut, cols - cut));
    TRY(blocked_trsm(ctx, upper));               /* U12 = L11⁻¹·A12 */
    TRY(ctx->backend->blas->gemm(ctx, &update)); /* A22 -= L21·U12 */
    TRY(by_halves(ctx, whole, limits, start + cut, cols - cut));
    return swap_rows(ctx, whole, start + cut, start + cols, start, cut);
}

/* The vendor takes members one at a time, so the more there are, the larger they must be. */
static bool suits_vendor(const getrf_task *task, factor_limits limits)
{
    const view *a = &task->a;
    return limits.vendor_lu && a->rows == a->cols && a->rows >= limits.vendor_lu * (2 * a->count - 1) &&
           task->pivoting && !view_is_ragged(a) && !a->selective && !view_is_ragged(&task->pivots);
}

static sheaf_status by_vendor(sheaf_context *ctx, getrf_task task, int64_t i)
{
    const view given = task.a = view_slice(task.a, i, 1);
    task.pivots = view_slice(task.pivots, i, 1);
    task.report.info += i;
    if (is_strided(&given) && !given.row_major)
        return ctx->backend->factor->getrf_one(ctx, &task);
    const workspace_mark top = ctx->top;
    void *memory = NULL;
    TRY(workspace_take(ctx, (size_t)view_bytes(&given), &memory));
    task.a = view_packed(given.type, memory, given.rows, given.cols, 1);
    TRY(copy_whole(ctx, given, task.a));
    TRY(ctx->backend->factor->getrf_one(ctx, &task));
    ctx->top = top;
    return copy_whole(ctx, task.a, given);
}

sheaf_status blocked_getrf(sheaf_context *ctx, getrf_task task)
{
    const factor_limits limits = ctx->backend->factor->limits(ctx, task.a.type);
    if (view_bound(&task.a) <= limits.lu)
        return ctx->backend->factor->getrf(ctx, &task);
    if (suits_vendor(&task, limits)) {
        for (int64_t i = 0; i < task.a.count; i++)
            TRY(by_vendor(ctx, task, i));
        return SHEAF_OK;
    }

    if (!task.report.continued && (view_is_ragged(&task.a) || view_is_ragged(&task.pivots))) {
        getrf_task small = task;
        small.a = view_select(task.a, -1, limits.lu);
        TRY(ctx->backend->factor->getrf(ctx, &small));
        task.a = view_select(task.a, limits.lu, REST);
    } else if (!task.report.continued) {
        TRY(zero_counts(ctx, task.report.info, task.a.count));
        TRY(zero_counts(ctx, task.replaced, task.a.count));
    }
    task.report.continued = true;
    return by_halves(ctx, &task, limits, 0, task.a.cols);
}

enum { A, INFO, PIVOTS, REPLACED = PIVOTS };

/* The options are a task without its operands. A `replaced` that is not NULL stands for that operand. */
static sheaf_status run_getrf(sheaf_context *ctx, const view *operands, const void *options)
{
    getrf_task task = *(const getrf_task *)options;
    task.a = operands[A];
    task.report.info = (int32_t *)operands[INFO].values;
    if (task.pivoting)
        task.pivots = operands[PIVOTS];
    if (task.replaced)
        task.replaced = (int32_t *)operands[REPLACED].values;
    return blocked_getrf(ctx, task);
}

sheaf_status sheaf_getrf(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *pivots, int32_t *info)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, UPDATED));
    TRY(call_add_array(&c, "info", info, SHEAF_I32));
    TRY(call_add_pivots(&c, pivots, UPDATED));
    return call_run(&c, run_getrf, &(getrf_task){.pivoting = true, .report.base = c.operands[A].col});
}

sheaf_status sheaf_getrf_nopivot(sheaf_context *ctx, const sheaf_batch *a, double threshold,
                                 int32_t *replaced, int32_t *info)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, UPDATED));
    TRY(call_add_array(&c, "info", info, SHEAF_I32));
    if (replaced)
        TRY(call_add_array(&c, "replaced", replaced, SHEAF_I32));
    if (!isfinite(threshold) || threshold < 0)
        return refuse(&c, "threshold is %g, but must be finite and not negative", threshold);
    const getrf_task options = {
        .threshold = threshold, .replaced = replaced, .report.base = c.operands[A].col};
    return call_run(&c, run_getrf, &options);
}
