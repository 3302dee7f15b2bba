/* From batch descriptors to views. */
#include "call/call.h"
#include "backend/table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

sheaf_status refuse(const call *c, const char *format, ...)
{
    char cause[sizeof c->ctx->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return fail(c->ctx, SHEAF_BAD_ARGUMENT, "%s: %s", c->function, cause);
}

static const char *type_name(sheaf_type type)
{
    static const char *const names[] = {"SHEAF_F32", "SHEAF_F64", "SHEAF_C64", "SHEAF_C128", "SHEAF_I32"};
    return element_size(type) ? names[type - SHEAF_F32] : "unknown";
}

static sheaf_status check_fields(const call *c, const char *name, const sheaf_batch *b)
{
    if (b->order != SHEAF_COLUMN_MAJOR && b->order != SHEAF_ROW_MAJOR)
        return refuse(c, "%s.order is %d, which is no sheaf_order", name, (int)b->order);
    if (b->memory != SHEAF_HOST && b->memory != SHEAF_DEVICE)
        return refuse(c, "%s.memory is %d, which is no sheaf_memory", name, (int)b->memory);
    if (b->count < 0)
        return refuse(c, "%s.count is negative (%" PRId64 ")", name, b->count);
    if (b->rows < 0 || b->rows > INT32_MAX || b->cols < 0 || b->cols > INT32_MAX)
        return refuse(c, "%s has %" PRId64 " rows and %" PRId64 " cols, but each must be 0 to 2^31 - 1", name,
                      b->rows, b->cols);
    const int64_t least = b->order == SHEAF_ROW_MAJOR ? b->cols : b->rows;
    if (b->ld && !b->lds && (b->ld < least || b->ld > INT32_MAX))
        return refuse(c, "%s.ld is %" PRId64 ", but must be 0, or %" PRId64 " to 2^31 - 1", name, b->ld,
                      least);
    if (b->has_view && (b->view_row < 0 || b->view_col < 0 || b->view_rows < 0 || b->view_cols < 0))
        return refuse(c, "%s has a view with a negative offset or size", name);
    for (size_t i = 0; i < sizeof b->reserved / sizeof *b->reserved; i++)
        if (b->reserved[i])
            return refuse(c, "%s.reserved is not zero: start from a sheaf_batch_* constructor", name);

    const bool any_copy = b->host_row_counts || b->host_col_counts || b->host_lds;
    if (any_copy && (!b->host_row_counts != !b->row_counts || !b->host_col_counts != !b->col_counts ||
                     !b->host_lds != !b->lds))
        return refuse(c, "%s needs a host_* copy of each of its size arrays, or of none", name);

    const bool uniform = !b->row_counts && !b->col_counts;
    const double step = b->pointers || b->offsets ? 0 : (double)b->stride;
    const double elements = (double)b->count * (step < 0 ? -step : step);
    if (elements > 0x1p58 || (uniform && (double)b->rows * (double)b->cols * (double)b->count > 0x1p58))
        return refuse(c, "%s is too large: its count and sizes span over 2^58 elements", name);
    return SHEAF_OK;
}

static view view_of(const sheaf_batch *b, bool sizes_on_host)
{
    view v = view_packed(b->type, b->values, (int32_t)b->rows, (int32_t)b->cols, b->count);
    v.stride = b->pointers ? 0 : b->stride;
    v.pointers = b->pointers;
    v.offsets = b->pointers ? NULL : b->offsets;
    v.ld = b->lds ? 0 : (int32_t)b->ld;
    v.row_major = b->order == SHEAF_ROW_MAJOR;
    v.sizes = (size_arrays){b->row_counts, b->col_counts, b->lds};
    v.host_sizes =
        sizes_on_host ? v.sizes : (size_arrays){b->host_row_counts, b->host_col_counts, b->host_lds};
    if (!b->has_view)
        return v;
    return view_block(v, (int32_t)min64(b->view_row, REST), (int32_t)min64(b->view_col, REST),
                      (int32_t)min64(b->view_rows, REST), (int32_t)min64(b->view_cols, REST));
}

/* A pointer into the wrong memory would end the process, or the CUDA context. Values that may be empty can
 * lie anywhere, so they are not asked about. */
static sheaf_status check_location(const call *c, const char *name, const view *v)
{
    const backend *table = c->ctx->backend;
    const bool has_elements = v->rows && v->cols && !view_is_ragged(v) && !v->offsets;
    const void *data = v->pointers ? (const void *)v->pointers : has_elements ? v->values : NULL;
    if (!host_reads_operands(c) && !v->pointers && (uintptr_t)v->values % (uintptr_t)v->element_size)
        return refuse(c, "%s is not aligned to its %d-byte elements", name, v->element_size);
    const void *const arrays[] = {data, v->offsets, v->sizes.rows, v->sizes.cols, v->sizes.lds};
    for (size_t i = 0; table->lies_in && i < sizeof arrays / sizeof *arrays; i++)
        if (arrays[i] && !table->lies_in(c->ctx, arrays[i], c->memory))
            return refuse(c, "%s or one of its arrays is not in %s, as %s.memory says it is", name,
                          c->memory == SHEAF_HOST ? "host memory" : "this GPU's memory", c->names[0]);
    return SHEAF_OK;
}

static sheaf_status check_addresses(const call *c, const char *name, const view *v, usage use)
{
    if (!v->rows || !v->cols)
        return SHEAF_OK;
    if (!v->pointers && !v->values && (!view_has_host_shapes(v) || view_bytes(v)))
        return refuse(c, "%s has no data: it is NULL", name);
    if (use != READ && v->count > 1 && !v->pointers && !v->offsets && !v->stride)
        return refuse(c, "%s is an output, so its stride cannot be 0", name);
    for (int64_t i = 0; v->pointers && host_reads_operands(c) && i < v->count; i++) {
        if (v->pointers[i])
            continue;
        const member m = view_host_shape(v, i);
        if (!is_empty(&m))
            return refuse(c, "%s: the pointer to matrix %" PRId64 " is NULL", name, i);
    }
    return SHEAF_OK;
}

static sheaf_status add_view(call *c, const char *name, view v, usage use)
{
    if (c->operand_count == MOST_OPERANDS)
        return refuse(c, "%s is one operand more than MOST_OPERANDS allows", name);
    const int operand = c->operand_count++;
    c->operands[operand] = v;
    c->usages[operand] = use;
    c->placements[operand] = APART;
    c->names[operand] = name;
    if (!v.count)
        return SHEAF_OK;
    TRY(check_location(c, name, &v));
    TRY(check_sizes(c, operand));
    return check_addresses(c, name, &c->operands[operand], use);
}

sheaf_status call_add_typed(call *c, const char *name, const sheaf_batch *batch, usage use, sheaf_type type)
{
    if (!batch)
        return refuse(c, "%s is NULL", name);
    if (batch->type != type)
        return refuse(c, "%s.type is %s, but must be %s", name, type_name(batch->type), type_name(type));
    TRY(check_fields(c, name, batch));
    if (c->operand_count && batch->count != c->operands[0].count)
        return refuse(c, "%s.count is %" PRId64 ", but %s.count is %" PRId64, name, batch->count, c->names[0],
                      c->operands[0].count);
    if (batch->memory != c->memory && c->ctx->backend->upload)
        return refuse(c,
                      "%s.memory differs from %s.memory: all operands lie on the host, or all on the device",
                      name, c->names[0]);
    return add_view(c, name, view_of(batch, host_reads_operands(c)), use);
}

sheaf_status check_type(const call *c, const char *owner, sheaf_type type)
{
    static const bool built[] = {SHEAF_WITH_S, SHEAF_WITH_D, SHEAF_WITH_C, SHEAF_WITH_Z};
    if (type < SHEAF_F32 || type > SHEAF_C128)
        return refuse(c, "%s%stype is %s, but must be a real or complex type", owner, *owner ? "." : "",
                      type_name(type));
    if (!built[type - SHEAF_F32])
        return fail(c->ctx, SHEAF_UNSUPPORTED, "%s: this build leaves out %s", c->function, type_name(type));
    return SHEAF_OK;
}

sheaf_status call_begin(call *c, sheaf_context *ctx, const char *function, const char *name,
                        const sheaf_batch *a, usage use)
{
    if (!ctx || !ctx->backend)
        return context_enter(ctx);
    c->ctx = ctx;
    c->function = function;
    c->operand_count = c->rule_count = 0;
    c->indivisible = false;
    if (!a)
        return refuse(c, "%s is NULL", name);
    TRY(check_type(c, name, a->type));
    c->memory = a->memory;
    return call_add_typed(c, name, a, use, a->type);
}

sheaf_status call_add(call *c, const char *name, const sheaf_batch *batch, usage use)
{
    return call_add_typed(c, name, batch, use, c->operands[0].type);
}

sheaf_status call_add_placed(call *c, const char *name, const sheaf_batch *batch, usage use, placement where)
{
    TRY(call_add(c, name, batch, use));
    c->placements[c->operand_count - 1] = where;
    return SHEAF_OK;
}

sheaf_status call_add_block_factors(call *c, const sheaf_batch *t, usage use)
{
    const int operand = c->operand_count;
    TRY(call_add(c, "t", t, use));
    TRY(require(c, (shape_rule){operand, ROWS, 0, SHORTER, .at_least = true, .cap = SHEAF_QR_BLOCK}));
    return require(c, (shape_rule){operand, COLS, 0, SHORTER, .at_least = true});
}

sheaf_status call_add_pivots(call *c, const sheaf_batch *pivots, usage use)
{
    TRY(call_add_typed(c, "pivots", pivots, use, SHEAF_I32));
    return check_pivots(c, c->operand_count - 1);
}

sheaf_status call_add_array(call *c, const char *name, void *values, sheaf_type type)
{
    return add_view(c, name, view_packed(type, values, 1, 1, c->operands[0].count), WRITTEN);
}

sheaf_status call_run(const call *c, driver *run, const void *options)
{
    sheaf_context *ctx = c->ctx;
    if (!c->operands[0].count)
        return SHEAF_OK;
    TRY(check_overlaps(c));
    TRY(context_enter(ctx));
    const bool staged = c->memory == SHEAF_HOST && ctx->backend->upload;
    return context_leave(ctx, staged ? run_staged(c, run, options) : run(ctx, c->operands, options));
}

typedef struct clipped_options {
    const call *c;
    driver *run;
    const void *options;
    int32_t *info;
} clipped_options;

static sheaf_status run_and_check(sheaf_context *ctx, const view *operands, const void *options)
{
    const clipped_options *o = options;
    TRY(o->run(ctx, operands, o->options));
    shapes_task task = {
        .operand_count = o->c->operand_count, .rule_count = o->c->rule_count, .info = o->info};
    for (int k = 0; k < task.operand_count; k++) {
        task.operands[k] = operands[k];
        task.outputs[k] = o->c->usages[k] != READ;
    }
    for (int k = 0; k < task.rule_count; k++)
        task.rules[k] = o->c->rules[k];
    return ctx->backend->check_shapes(ctx, &task);
}

sheaf_status call_run_clipped(const call *c, driver *run, const void *options, int32_t *info)
{
    for (int k = 0; k < c->operand_count; k++)
        if (!view_has_host_shapes(&c->operands[k]))
            return call_run(c, run_and_check, &(clipped_options){c, run, options, info});
    return call_run(c, run, options);
}
