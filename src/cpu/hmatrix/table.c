/* The CPU's table for H-matrices. Each entry picks its kernel and estimates the work. */
#include "cpu/hmatrix/kernels.h"
#include "cpu/instruction_sets.h"
#include "cpu/spread.h"

static const hmatrix_kernels *kernels(const sheaf_context *ctx, sheaf_type type)
{
    const instruction_set *set = instructions_of(ctx);
    return set->hmatrix[type];
}

/* spread() for a list of `count` items, with a kernel that needs no scratch. */
static sheaf_status spread_list(sheaf_context *ctx, const kernel *operation, const void *task, int64_t count,
                                double entries, double depth)
{
    return spread(ctx, operation, task, &(view){.count = count}, entries, depth);
}

static sheaf_status fill(sheaf_context *ctx, const fill_task *t)
{
    const instruction_set *set = instructions_of(ctx);
    return spread_list(ctx, set->fill, t, t->count, (double)t->largest, FORMULA_WORK);
}

static sheaf_status step_crosses(sheaf_context *ctx, const cross_task *t)
{
    return spread_list(ctx, &kernels(ctx, t->type)->cross, t, t->count, t->longest, USUAL_RANK);
}

static sheaf_status compare(sheaf_context *ctx, const compare_task *t)
{
    return spread_list(ctx, &kernels(ctx, t->type)->compare, t, t->count, (double)t->largest, USUAL_RANK);
}

static sheaf_status move_blocks(sheaf_context *ctx, const move_task *t)
{
    return spread_list(ctx, &kernels(ctx, t->type)->move, t, t->count, (double)t->largest, 0);
}

static sheaf_status tiles(sheaf_context *ctx, const tiles_task *t)
{
    const double entries = (double)t->bytes / element_size(t->type) / (double)t->count;
    return spread_list(ctx, &kernels(ctx, t->type)->tiles, t, t->count, entries, t->width);
}

static sheaf_status sums(sheaf_context *ctx, const sums_task *t)
{
    return spread_list(ctx, &kernels(ctx, t->type)->sums, t, t->count, TILE_ROWS * t->width, USUAL_RANK);
}

static sheaf_status reorder(sheaf_context *ctx, const reorder_task *t)
{
    return spread_list(ctx, &kernels(ctx, t->to.type)->reorder, t, 1, (double)t->to.rows * t->to.cols, 0);
}

const hmatrix_table cpu_hmatrix = {.batch_bytes_per_row = BATCH_BYTES_PER_ROW,
                                   .least_batch_bytes = LEAST_BATCH_BYTES,
                                   .most_batch_bytes = MOST_BATCH_BYTES,
                                   .fill = fill,
                                   HMATRIX_KERNELS(KERNEL_BY_NAME)};
