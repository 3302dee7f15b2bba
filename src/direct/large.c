/* Large fronts, as ragged batches for the dense kernels. */
#include "blas/blas.h"
#include "direct/direct.h"
#include "factor/factor.h"

typedef struct batch {
    const wave_plan *plan;
    const level_step *fronts;
} batch;

/* In the place of a front_size: one size for all members. */
enum { FIXED = FRONT_SIZES };

typedef struct extent {
    int size;
    int32_t fixed;
} extent;

static int32_t bound_of(batch b, extent e)
{
    return e.size == FIXED ? e.fixed : b.fronts->bounds[e.size];
}

static const int32_t *sizes_of(batch b, const dense_fronts *dense, extent e)
{
    return e.size == FIXED ? NULL : dense->sizes[e.size] + b.fronts->first_dense;
}

/* A single front is no ragged batch, which spares the kernels their lists. */
static view part_view(batch b, sheaf_type type, const void *base, front_part which, extent rows, extent cols,
                      extent ld)
{
    const dense_fronts *device = &b.plan->dense, *host = &b.plan->host_dense;
    view v = view_packed(type, (void *)base, bound_of(b, rows), bound_of(b, cols), b.fronts->stage.count);
    v.ld = bound_of(b, ld);
    if (v.count == 1) {
        v.values += host->offsets[which][b.fronts->first_dense] * v.element_size;
        return v;
    }
    v.offsets = device->offsets[which] + b.fronts->first_dense;
    v.sizes = (size_arrays){sizes_of(b, device, rows), sizes_of(b, device, cols), sizes_of(b, device, ld)};
    v.host_sizes = (size_arrays){sizes_of(b, host, rows), sizes_of(b, host, cols), sizes_of(b, host, ld)};
    v.ld = v.sizes.lds ? 0 : v.ld;
    return v;
}

static const extent BY_PIVOTS = {PIVOTS, 0}, BY_UPDATES = {UPDATES, 0}, BY_SIDE = {SIDE, 0};
static const extent UNPADDED = {FIXED, 0}, ONE_COLUMN = {FIXED, 1};

/* A front is [block upper; below update]. */
typedef struct factors {
    view block, below, upper;
} factors;

static factors factors_of(batch b)
{
    const wave *w = &b.plan->wave;
    const view below = part_view(b, w->type, w->factors, BELOW, BY_UPDATES, BY_PIVOTS, BY_SIDE);
    return (factors){part_view(b, w->type, w->factors, LOWER, BY_PIVOTS, BY_PIVOTS, BY_SIDE), below,
                     w->positive ? view_adjoint(below)
                                 : part_view(b, w->type, w->factors, UPPER, BY_PIVOTS, BY_UPDATES, UNPADDED)};
}

static sheaf_status substitute(sheaf_context *ctx, view triangle, bool lower, bool unit, view b)
{
    return blocked_trsm(
        ctx, (trsm_task){.a = triangle, .b = b, .alpha = ONE, .lower = lower, .unit = unit, .partial = true});
}

/* C -= A·B */
static sheaf_status subtract(sheaf_context *ctx, view a, view b, view c, part written)
{
    if (!a.rows || !a.cols)
        return SHEAF_OK;
    if (c.cols == 1 && !c.sizes.cols && !b.conjugated)
        return ctx->backend->blas->gemv(
            ctx, &(gemv_task){.a = a, .x = b, .y = c, .alpha = MINUS_ONE, .beta = ONE});
    return ctx->backend->blas->gemm(
        ctx,
        &(gemm_task){
            .a = a, .b = b, .c = c, .alpha = MINUS_ONE, .beta = ONE, .written = written, .partial = true});
}

static sheaf_status eliminate_by_dense_kernels(sheaf_context *ctx, batch b, const fronts_task *task)
{
    const bool positive = task->wave.positive;
    const factors f = factors_of(b);
    const view pivots = part_view(b, SHEAF_I32, task->pivots, SWAPS, BY_PIVOTS, ONE_COLUMN, UNPADDED);
    const report failures = {.info = task->info};
    TRY(positive
            ? blocked_potrf(ctx, (potrf_task){.a = f.block, .report = failures})
            : blocked_getrf(
                  ctx, (getrf_task){.a = f.block, .pivots = pivots, .pivoting = true, .report = failures}));
    TRY(ctx->backend->direct->settle(ctx, task));
    if (!f.below.rows)
        return SHEAF_OK;
    if (!positive) {
        TRY(ctx->backend->factor->swap_rows(
            ctx, &(swap_task){.a = f.block, .pivots = pivots, .b = f.upper, .last = f.block.rows}));
        TRY(substitute(ctx, f.block, true, true, f.upper)); /* U12 = L11⁻¹·A12 */
    }
    /* L21 = A21·U11⁻¹, or A21·L11⁻ᴴ, transposed */
    return substitute(ctx, positive ? view_conjugated(f.block) : view_transposed(f.block), true, false,
                      view_transposed(f.below));
}

sheaf_status factor_large(sheaf_context *ctx, const wave_plan *plan, const level_step *fronts,
                          fronts_task task)
{
    const direct_table *table = ctx->backend->direct;
    const batch b = {plan, fronts};
    const wave *w = &plan->wave;
    const factors f = factors_of(b);
    const view update = part_view(b, w->type, task.updates, UPDATE, BY_UPDATES, BY_UPDATES, UNPADDED);
    TRY(table->assemble(ctx, &task));
    TRY(table->eliminate ? table->eliminate(ctx, &task) : eliminate_by_dense_kernels(ctx, b, &task));
    return subtract(ctx, f.below, f.upper, update, w->positive ? PART_LOWER : PART_ALL);
}

sheaf_status sweep_large(sheaf_context *ctx, const wave_plan *plan, const level_step *fronts, sweep_task task)
{
    const batch b = {plan, fronts};
    const wave *w = &plan->wave;
    const extent columns = {FIXED, task.columns}, ld = {FIXED, (int32_t)w->front_rows};
    const view head = part_view(b, w->type, task.work, HEAD, BY_PIVOTS, columns, ld);
    const view tail = part_view(b, w->type, task.work, TAIL, BY_UPDATES, columns, ld);
    factors f = factors_of(b);
    if (task.transposed)
        f = (factors){view_transposed(f.block), view_transposed(f.upper), view_transposed(f.below)};
    const bool unit = !w->positive && task.backward == task.transposed;

    task.part = SWEEP_BEFORE;
    TRY(ctx->backend->direct->sweep(ctx, &task));
    if (!task.backward) {
        TRY(substitute(ctx, f.block, true, unit, head));
        return subtract(ctx, f.below, head, tail, PART_ALL);
    }
    TRY(subtract(ctx, f.upper, tail, head, PART_ALL));
    TRY(substitute(ctx, w->positive ? view_adjoint(f.block) : f.block, false, unit, head));
    task.part = SWEEP_AFTER;
    return ctx->backend->direct->sweep(ctx, &task);
}
