/* Norms. The kernel gives a member to one thread or block, so a large one goes as a batch of its parts. */
#include "blas/blas.h"
#include "call/call.h"

enum { PARTED_ENTRIES = 1 << 18, MOST_PARTED_MEMBERS = 32, PARTS = 256 };

/* The norm of the parts' norms. A part is some of A's contiguous lines, or of its rows if those are few. */
static sheaf_status norm_by_parts(sheaf_context *ctx, norm_task task, char *found)
{
    const sheaf_type real = real_type(task.a.type);
    const view lines = task.a.row_major ? task.a : view_transposed(task.a);
    const view a = lines.rows >= min32(PARTS, lines.cols) ? lines : view_transposed(lines);
    const int32_t height = (int32_t)divide_up(a.rows, PARTS), count = a.rows / height;
    const blas_table *table = ctx->backend->blas;
    TRY(table->norm(ctx,
                    &(norm_task){.a = row_blocks(a, 0, height, count), .kind = task.kind, .norms = found}));
    TRY(table->norm(ctx, &(norm_task){.a = view_block(a, count * height, 0, REST, REST),
                                      .kind = task.kind,
                                      .norms = found + (int64_t)count * element_size(real)}));
    task.a = view_packed(real, found, count + 1, 1, 1);
    return table->norm(ctx, &task);
}

sheaf_status blocked_norm(sheaf_context *ctx, norm_task task)
{
    const view a = task.a;
    if (task.kind == SHEAF_NORM_ONE || !is_strided(&a) || a.count > MOST_PARTED_MEMBERS ||
        (int64_t)a.rows * a.cols < PARTED_ENTRIES * a.count)
        return ctx->backend->blas->norm(ctx, &task);
    const workspace_mark top = ctx->top;
    void *found = NULL;
    TRY(workspace_take(ctx, (PARTS + 1) * sizeof(double), &found));
    for (int64_t i = 0; i < a.count; i++) {
        task.a = view_slice(a, i, 1);
        TRY(norm_by_parts(ctx, task, found));
        task.norms = (char *)task.norms + element_size(real_type(a.type));
    }
    ctx->top = top;
    return SHEAF_OK;
}

static sheaf_status run_norm(sheaf_context *ctx, const view *operands, const void *options)
{
    norm_task task = {
        .a = operands[0], .kind = *(const sheaf_norm_kind *)options, .norms = operands[1].values};
    if (task.kind == SHEAF_NORM_INFINITY) {
        task.a = view_transposed(task.a);
        task.kind = SHEAF_NORM_ONE;
    }
    return blocked_norm(ctx, task);
}

sheaf_status sheaf_norm(sheaf_context *ctx, sheaf_norm_kind kind, const sheaf_batch *a, void *norms)
{
    call c;
    TRY(call_begin(&c, ctx, __func__, "a", a, READ));
    TRY(call_add_array(&c, "norms", norms, real_type(a->type)));
    TRY(check_flag(&c, "kind", kind, SHEAF_NORM_MAX, SHEAF_NORM_FROBENIUS));
    return call_run_clipped(&c, run_norm, &kind, NULL);
}
