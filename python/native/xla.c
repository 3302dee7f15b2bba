/* XLA has checked the shapes when it traced the call, and owns all buffers, which are in C order. */
#include "xla.h"

#include "description.h"
#include "pool.h"
#include "xla_interface.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

typedef struct custom_call {
    const xla_frame *frame;
    sheaf_memory memory;
    const operation *operation;
    option options[MOST_OPTIONS];
    int64_t count;
    const int32_t *table, *host_table; /* of the next ragged operand; NULL for stacks */
    int64_t inputs_taken, results_taken;
} custom_call;

static bool spells(const xla_text *text, const char *name)
{
    return text->length == strlen(name) && !memcmp(text->letters, name, text->length);
}

static const void *attribute(const xla_frame *frame, const char *name, int kind)
{
    const xla_attributes *all = &frame->attributes;
    for (int64_t k = 0; k < all->count; k++)
        if (all->kinds[k] == kind && spells(all->names[k], name))
            return all->items[k];
    return NULL;
}

static int64_t element_count(const xla_buffer *b, int64_t axes)
{
    int64_t count = 1;
    for (int64_t k = 0; k < axes; k++)
        count *= b->shape[k];
    return count;
}

static bool read_attributes(custom_call *c)
{
    const xla_frame *frame = c->frame;
    const xla_text *name = attribute(frame, "operation", XLA_STRING_ATTRIBUTE);
    const xla_array *numbers = attribute(frame, "numbers", XLA_ARRAY_ATTRIBUTE),
                    *tables = attribute(frame, "tables", XLA_ARRAY_ATTRIBUTE);
    const operation *op = name ? operation_named(name->letters, name->length) : NULL;
    if (!op || !numbers || numbers->length != (size_t)op->option_count + 1) /* no array may be empty */
        return false;
    c->operation = op;
    const double *given = numbers->data;
    for (int k = 0; k < op->option_count; k++)
        if (op->keywords[k].kind == OPTION_SCALAR)
            c->options[k].scalar = (sheaf_scalar){.re = given[k]};
        else if (op->keywords[k].kind == OPTION_REAL)
            c->options[k].real = given[k];
        else
            c->options[k].integer = (int64_t)given[k];
    if (tables) {
        c->host_table = tables->data;
        c->table = frame->inputs.items[c->inputs_taken++]->data;
        c->count = (int64_t)given[op->option_count];
    } else {
        const xla_buffer *first = frame->results.items[0];
        c->count = element_count(first, first->axes - (int64_t)given[op->option_count]);
    }
    return true;
}

static sheaf_type type_of(const xla_buffer *b)
{
    static const int codes[] = {XLA_F32, XLA_F64, XLA_C64, XLA_C128, XLA_S32};
    for (int k = 0; k < 5; k++)
        if (b->type == codes[k])
            return SHEAF_F32 + k;
    return 0;
}

/* An input with fewer members than the call has only copies of one, which all share. */
static sheaf_batch describe(const custom_call *c, const role *r, const xla_buffer *b)
{
    if (!r->axes)
        return (sheaf_batch){.values = b->data};
    array a = {.data = b->data, .type = type_of(b), .memory = c->memory, .aligned = true, .axes = 3};
    if (c->table)
        return ragged_batch(&a, c->table, c->host_table, c->count, PACKED);
    const int64_t first = b->axes - r->axes, rows = b->shape[first],
                  cols = r->axes == 2 ? b->shape[first + 1] : 1;
    memcpy(a.shape, (int64_t[]){c->count, rows, cols}, 3 * sizeof *a.shape);
    memcpy(a.strides, (int64_t[]){element_count(b, first) != c->count ? 0 : rows * cols, cols, 1},
           3 * sizeof *a.strides);
    sheaf_batch batch = {0};
    (void)array_as_batch(&a, &batch); /* the library refuses what this does */
    return batch;
}

/* The next buffer for operand r. An updated one that has an input gets a copy of that, unless they are one.
 */
static sheaf_status take_operand(custom_call *c, sheaf_context *ctx, const role *r, sheaf_batch *batch)
{
    const xla_buffers *inputs = &c->frame->inputs, *results = &c->frame->results;
    const bool has_input = r->use != USE_WRITTEN && c->inputs_taken < inputs->count;
    if (r->use == USE_READ ? !has_input : c->results_taken == results->count)
        return sheaf_fail(ctx, SHEAF_BAD_ARGUMENT, "a custom call of Sheaf's has too few operands");
    const sheaf_batch source =
        has_input ? describe(c, r, inputs->items[c->inputs_taken++]) : (sheaf_batch){0};
    *batch = r->use == USE_READ ? source : describe(c, r, results->items[c->results_taken++]);
    if (c->table && r->axes) {
        c->table += PACKED_WORDS * c->count;
        c->host_table += PACKED_WORDS * c->count;
    }
    return has_input && source.values != batch->values
               ? sheaf_copy(ctx, SHEAF_WHOLE, SHEAF_NO_TRANS, &source, batch)
               : SHEAF_OK;
}

static sheaf_status run(custom_call *c, sheaf_context *ctx)
{
    const operation *op = c->operation;
    sheaf_batch batches[MOST_OPERANDS];
    const sheaf_batch *operands[MOST_OPERANDS] = {0};
    sheaf_status status = SHEAF_OK;
    for (int k = 0; k < op->operand_count && status == SHEAF_OK; k++) {
        const role *r = &op->roles[k];
        if (r->use == USE_WRITTEN && r->optional && !c->options[r->wanted_by].integer)
            continue;
        status = take_operand(c, ctx, r, &batches[k]);
        operands[k] = &batches[k];
    }
    return status == SHEAF_OK ? op->run(ctx, c->options, operands) : status;
}

static xla_error *new_error(const xla_frame *frame, int code, const char *message)
{
    return frame->functions->create_error(
        &(xla_error_request){{sizeof(xla_error_request), NULL}, message, code});
}

/* XLA's threads flush subnormal numbers to zero, which would change results. */
static xla_error *execute(const xla_frame *frame, const char *device, sheaf_memory memory, void *stream)
{
    custom_call c = {.frame = frame, .memory = memory};
    if (!read_attributes(&c))
        return new_error(frame, XLA_INVALID_ARGUMENT, "this custom call is not for this version of Sheaf");
    fenv_t environment;
    (void)fegetenv(&environment);
    (void)fesetenv(FE_DFL_ENV);
    loan l;
    sheaf_status status = pool_borrow(&l, device);
    status = status == SHEAF_OK ? sheaf_set_stream(l.ctx, stream) : status;
    status = status == SHEAF_OK ? run(&c, l.ctx) : status;
    const int code = status == SHEAF_BAD_ARGUMENT ? XLA_INVALID_ARGUMENT
                     : status == SHEAF_NO_MEMORY  ? XLA_RESOURCE_EXHAUSTED
                                                  : XLA_INTERNAL;
    xla_error *error = status == SHEAF_OK ? NULL : new_error(frame, code, sheaf_last_error(l.ctx));
    pool_give_back(l);
    (void)fesetenv(&environment);
    return error;
}

/* XLA first calls a handler to learn its version. Without traits it is never captured in a graph. */
static bool answers_query(const xla_frame *frame)
{
    const xla_extension *query = frame->head.extensions;
    if (!query || query->kind != XLA_METADATA_EXTENSION)
        return false;
    query->metadata->version = (xla_version){{sizeof(xla_version), NULL}, XLA_MAJOR, XLA_MINOR};
    query->metadata->traits = 0;
    return true;
}

static xla_error *on_host(const xla_frame *frame)
{
    return answers_query(frame) ? NULL : execute(frame, "cpu", SHEAF_HOST, NULL);
}

static xla_error *on_gpu(const xla_frame *frame)
{
    if (answers_query(frame))
        return NULL;
    xla_stream_request stream = {.head.size = sizeof stream, .execution = frame->execution};
    xla_device_request device = {.head.size = sizeof device, .execution = frame->execution};
    xla_error *error = frame->functions->get_stream(&stream);
    error = error ? error : frame->functions->get_device(&device);
    char name[24];
    (void)snprintf(name, sizeof name, "cuda:%d", (int)device.number);
    return error ? error : execute(frame, name, SHEAF_DEVICE, stream.stream);
}

PyObject *xla_handlers(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    return Py_BuildValue("{sNsN}", "cpu", PyCapsule_New((__extension__(void *) on_host), NULL, NULL), "CUDA",
                         PyCapsule_New((__extension__(void *) on_gpu), NULL, NULL));
}
