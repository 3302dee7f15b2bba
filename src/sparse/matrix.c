/* The descriptor of a sparse matrix, and its memory. */
#include "runtime/exceptions.h"
#include "runtime/sized.h"
#include "sparse/sparse.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ARRAY_ALIGNMENT = 256 };
#define MOST_ENTRIES 0x1p56

static const char *const array_names[] = {"values", "starts", "row_indices", "col_indices", "lengths"};

static sheaf_sparse wrapped(sheaf_type type, sheaf_format format, int64_t rows, int64_t cols, int64_t entries,
                            const void *starts, const void *row_indices, const void *col_indices,
                            const void *values)
{
    return (sheaf_sparse){.type = type,
                          .format = format,
                          .index_bits = 32,
                          .rows = rows,
                          .cols = cols,
                          .entries = entries,
                          .count = 1,
                          .stride = entries,
                          .values = (void *)values,
                          .starts = (void *)starts,
                          .row_indices = (void *)row_indices,
                          .col_indices = (void *)col_indices};
}

sheaf_sparse sheaf_sparse_csr(sheaf_type type, int64_t rows, int64_t cols, int64_t entries,
                              const void *starts, const void *col_indices, const void *values)
{
    return wrapped(type, SHEAF_CSR, rows, cols, entries, starts, NULL, col_indices, values);
}

sheaf_sparse sheaf_sparse_csc(sheaf_type type, int64_t rows, int64_t cols, int64_t entries,
                              const void *starts, const void *row_indices, const void *values)
{
    return wrapped(type, SHEAF_CSC, rows, cols, entries, starts, row_indices, NULL, values);
}

sheaf_sparse sheaf_sparse_coo(sheaf_type type, int64_t rows, int64_t cols, int64_t entries,
                              const void *row_indices, const void *col_indices, const void *values)
{
    return wrapped(type, SHEAF_COO, rows, cols, entries, NULL, row_indices, col_indices, values);
}

static sheaf_status check_field(const call *c, const char *name, const char *field, int64_t value,
                                int64_t least, int64_t most)
{
    if (value >= least && value <= most)
        return SHEAF_OK;
    return refuse(c, "%s.%s is %" PRId64 ", but must be %" PRId64 " to %" PRId64, name, field, value, least,
                  most);
}

static sheaf_status check_entries(const call *c, const char *name, const sheaf_sparse *a)
{
    if (a->format == SHEAF_SELL || a->format == SHEAF_BCSR)
        TRY(check_field(c, name, "block", a->block, 1, MOST_BLOCK));
    if (a->format == SHEAF_ELL)
        TRY(check_field(c, name, "width", a->width, 0, INT32_MAX));
    const int64_t due = a->rows * (a->format == SHEAF_ELL ? a->width : a->cols);
    if ((a->format == SHEAF_ELL || a->format == SHEAF_DENSE) && a->entries != due)
        return refuse(c, "%s.entries is %" PRId64 ", but its format and size call for %" PRId64, name,
                      a->entries, due);
    if (a->entries % index_area(a))
        return refuse(c, "%s.entries is %" PRId64 ", which is no multiple of the block's square", name,
                      a->entries);
    if (a->count > 1 && a->stride < a->entries)
        return refuse(c, "%s.stride is %" PRId64 ", but must be at least its %" PRId64 " entries", name,
                      a->stride, a->entries);
    if (a->count > 1 && (double)a->count * (double)a->stride > MOST_ENTRIES)
        return refuse(c, "%s is too large: its count and stride span over 2^56 values", name);
    return SHEAF_OK;
}

sheaf_status check_descriptor(const call *c, const char *name, const sheaf_sparse *a)
{
    if (!a)
        return refuse(c, "%s is NULL", name);
    TRY(check_type(c, name, a->type));
    TRY(check_field(c, name, "format", (int)a->format, SHEAF_CSR, SHEAF_DENSE));
    TRY(check_field(c, name, "memory", (int)a->memory, SHEAF_HOST, SHEAF_DEVICE));
    TRY(check_field(c, name, "order", (int)a->order, SHEAF_COLUMN_MAJOR, SHEAF_ROW_MAJOR));
    if (a->index_bits != 32 && a->index_bits != 64)
        return refuse(c, "%s.index_bits is %d, but must be 32 or 64", name, a->index_bits);
    TRY(check_field(c, name, "base", a->base, 0, 1));
    TRY(check_field(c, name, "known", a->known, 0, SHEAF_CHECKED | SHEAF_SORTED | SHEAF_EVEN));
    TRY(check_field(c, name, "rows", a->rows, 0, INT32_MAX));
    TRY(check_field(c, name, "cols", a->cols, 0, INT32_MAX));
    TRY(check_field(c, name, "entries", a->entries, 0, (int64_t)MOST_ENTRIES));
    TRY(check_field(c, name, "count", a->count, 0, INT32_MAX));
    for (size_t i = 0; i < sizeof a->reserved / sizeof *a->reserved; i++)
        if (a->reserved[i])
            return refuse(c, "%s.reserved is not zero: start from a sheaf_sparse_* constructor", name);
    return check_entries(c, name, a);
}

sheaf_status begin_sparse(call *c, sheaf_context *ctx, const char *function, const char *name,
                          const sheaf_sparse *a)
{
    *c = (call){.ctx = ctx, .function = function};
    return !ctx || !ctx->backend ? context_enter(ctx) : check_descriptor(c, name, a);
}

static void **array_of(sheaf_sparse *a, int k)
{
    void **const arrays[] = {&a->values, &a->starts, &a->row_indices, &a->col_indices, &a->lengths};
    return arrays[k];
}

static extras extras_of(const sheaf_sparse *a)
{
    return (extras){a->format == SHEAF_CSR && a->row_indices, a->format == SHEAF_ELL && a->lengths};
}

/* -1 if the matrix has no such array. */
static int64_t array_bytes(const sheaf_sparse *a, int k, extras with)
{
    const int64_t size = a->index_bits / 8, indices = a->entries / index_area(a) * size;
    if (k == VALUES)
        return a->count && a->entries ? ((a->count - 1) * a->stride + a->entries) * element_size(a->type) : 0;
    if (k == STARTS)
        return has_starts(a) ? (line_count(a) + 1) * size : -1;
    if (k == ROW_INDICES)
        return a->format == SHEAF_CSC || a->format == SHEAF_COO || with.row_indices ? indices : -1;
    if (k == COL_INDICES)
        return a->format != SHEAF_CSC && a->format != SHEAF_DENSE ? indices : -1;
    return with.lengths ? a->rows * size : -1;
}

static bool lies_apart(const sheaf_context *ctx, const sheaf_sparse *a)
{
    return a->memory == SHEAF_HOST && ctx->backend->upload;
}

sheaf_status check_arrays(const call *c, const char *name, const sheaf_sparse *a, bool anywhere)
{
    sheaf_context *ctx = c->ctx;
    if (!anywhere && lies_apart(ctx, a))
        return refuse(
            c, "%s lies in host memory, but the context works on %s: transfer it, or use a CPU context", name,
            ctx->name);
    sheaf_sparse copy = *a;
    for (int k = 0; k < ARRAY_COUNT; k++) {
        const void *array = *array_of(&copy, k);
        const bool on_gpu = a->memory == SHEAF_DEVICE && ctx->backend->upload;
        const int size =
            k != VALUES ? a->index_bits / 8 : element_size(on_gpu ? a->type : real_type(a->type));
        if (array_bytes(a, k, extras_of(a)) <= 0)
            continue;
        if (!array)
            return refuse(c, "%s.%s is NULL", name, array_names[k]);
        if ((uintptr_t)array & (uintptr_t)(size - 1))
            return refuse(c, "%s.%s is not aligned to %d bytes", name, array_names[k], size);
        if (ctx->backend->lies_in && !ctx->backend->lies_in(ctx, array, a->memory))
            return refuse(c, "%s.%s is not in %s, as %s.memory says it is", name, array_names[k],
                          a->memory == SHEAF_HOST ? "host memory" : "this GPU's memory", name);
    }
    return SHEAF_OK;
}

/* Of values with gaps between them, the first matrix's. */
static span array_span(sheaf_sparse a, int k)
{
    a.count = a.stride > a.entries ? min64(a.count, 1) : a.count;
    return (span){*array_of(&a, k), array_bytes(&a, k, extras_of(&a))};
}

sheaf_status check_apart(const call *c, const char *output, span written, const char *name,
                         const sheaf_sparse *a)
{
    for (int k = 0; k < ARRAY_COUNT && written.bytes > 0; k++) {
        const span read = array_span(*a, k);
        const int64_t ahead = (intptr_t)read.start - (intptr_t)written.start;
        if (read.bytes > 0 && ahead < written.bytes && -ahead < read.bytes)
            return refuse(c, "%s is an output, but overlaps %s.%s", output, name, array_names[k]);
    }
    return SHEAF_OK;
}

sheaf_status check_matrices_apart(const call *c, const char *output, const sheaf_sparse *written,
                                  const char *name, const sheaf_sparse *a)
{
    for (int k = 0; k < ARRAY_COUNT; k++)
        TRY(check_apart(c, output, array_span(*written, k), name, a));
    return SHEAF_OK;
}

sheaf_status check_index_range(const call *c, const char *name, const sheaf_sparse *a)
{
    if (a->index_bits == 64 || !has_starts(a) || a->entries / index_area(a) + a->base <= INT32_MAX)
        return SHEAF_OK;
    return refuse(c, "%s has %" PRId64 " entries, which 32-bit indices cannot count: set index_bits to 64",
                  name, a->entries);
}

static int64_t aligned_bytes(int64_t bytes)
{
    return bytes < 0 ? 0 : bytes / ARRAY_ALIGNMENT * ARRAY_ALIGNMENT + ARRAY_ALIGNMENT;
}

int64_t storage_bytes(const sheaf_sparse *a, extras with)
{
    int64_t total = 0;
    for (int k = 0; k < ARRAY_COUNT; k++)
        total += aligned_bytes(array_bytes(a, k, with));
    return total;
}

void lay_out_sparse(sheaf_sparse *a, extras with, char *memory)
{
    for (int k = 0; k < ARRAY_COUNT; k++) {
        *array_of(a, k) = array_bytes(a, k, with) < 0 ? NULL : memory;
        memory += aligned_bytes(array_bytes(a, k, with));
    }
}

double sparse_bytes(const sheaf_sparse *a, extras with)
{
    const double values = (double)a->entries * (double)max64(1, a->count);
    if (values > MOST_ENTRIES)
        return values * element_size(a->type);
    double bytes = 0;
    for (int k = 0; k < ARRAY_COUNT; k++)
        bytes += (double)max64(0, array_bytes(a, k, with));
    return bytes;
}

static sheaf_status refuse_memory(const call *c, const char *name, const sheaf_sparse *a, double bytes)
{
    return fail(c->ctx, SHEAF_NO_MEMORY,
                "%s: out of memory: %s has %" PRId64 " entries, and needs %.0f bytes on %s", c->function,
                name, a->entries, bytes, lies_apart(c->ctx, a) ? "the host" : c->ctx->name);
}

sheaf_status check_workspace(sheaf_context *ctx, double bytes)
{
    if (device_has_room(ctx, bytes - (double)workspace_size(ctx)))
        return SHEAF_OK;
    return fail(ctx, SHEAF_NO_MEMORY, "out of memory: sorting a matrix needs %.0f bytes on %s", bytes,
                ctx->name);
}

static sheaf_status check_room(const call *c, const char *name, const sheaf_sparse *a, double needed)
{
    const bool on_host = lies_apart(c->ctx, a) || !c->ctx->backend->free_bytes;
    TRY(check_index_range(c, name, a));
    return needed > MOST_ENTRIES || (on_host && !host_has_room(needed)) ? refuse_memory(c, name, a, needed)
                                                                        : SHEAF_OK;
}

sheaf_status allocate_sparse(const call *c, const char *name, sheaf_sparse *a, extras with)
{
    sheaf_context *ctx = c->ctx;
    const double needed = sparse_bytes(a, with);
    TRY(check_room(c, name, a, needed));

    const int64_t total = storage_bytes(a, with);
    void *memory = NULL;
    if (lies_apart(ctx, a) ? !(memory = aligned_alloc(ARRAY_ALIGNMENT, (size_t)total))
                           : device_allocate(ctx, (size_t)total, &memory) != SHEAF_OK)
        return refuse_memory(c, name, a, needed);
    a->storage = memory;
    lay_out_sparse(a, with, memory);
    return SHEAF_OK;
}

sheaf_status read_provider(const call *c, const sheaf_sparse_provider *given, sheaf_sparse_provider *own)
{
    TRY(read_sized(c->ctx, c->function, "provider", given, own, sizeof *own));
    return own->provide ? SHEAF_OK : refuse(c, "provider or its function is NULL");
}

/* It may call Sheaf on this context, so the workspace that is in use is set aside. */
static sheaf_status call_provider(const call *c, const sheaf_sparse_provider *provider, sheaf_sparse *a)
{
    sheaf_context *ctx = c->ctx;
    HOLD_CONTEXT(ctx);
    workspace_block *blocks = ctx->blocks, *retired = ctx->retired;
    const workspace_mark top = ctx->top;
    ctx->blocks = ctx->retired = NULL;
    (void)context_leave(ctx, SHEAF_OK);
    const sheaf_status status = CALL_BACK(provider->provide(provider->user, a)), entered = context_enter(ctx);
    workspace_free(ctx);
    ctx->blocks = blocks;
    ctx->retired = retired;
    ctx->top = top;
    if (entered != SHEAF_OK)
        (void)context_hold(ctx); /* for the caller, who leaves */
    return status == SHEAF_OK ? entered : fail(ctx, status, "%s: the provider failed", c->function);
}

sheaf_status provide_sparse(const call *c, const sheaf_sparse_provider *provider, sheaf_sparse *a,
                            extras with)
{
    if (!provider)
        return allocate_sparse(c, "the result", a, with);
    if (has_starts(a) && a->entries / index_area(a) + a->base > INT32_MAX)
        a->index_bits = 64;
    TRY(check_room(c, "the result", a, sparse_bytes(a, with)));
    sheaf_sparse filled = *a;
    TRY(call_provider(c, provider, &filled));
    for (int k = 0; k < ARRAY_COUNT; k++) {
        const int64_t bytes = array_bytes(a, k, with);
        *array_of(a, k) = bytes < 0 ? NULL : *array_of(&filled, k);
        if (bytes > 0 && !*array_of(a, k))
            return refuse(c, "the provider left %s NULL", array_names[k]);
    }
    return check_arrays(c, "the result", a, false);
}

void release_sparse(sheaf_context *ctx, sheaf_sparse *a)
{
    if (lies_apart(ctx, a))
        free(a->storage);
    else if (a->storage)
        device_release(ctx, a->storage);
    *a = (sheaf_sparse){0};
}

sheaf_status deliver_sparse(sheaf_context *ctx, sheaf_status status, sheaf_sparse *made, sheaf_sparse *result)
{
    if (status != SHEAF_OK)
        release_sparse(ctx, made);
    else
        *result = *made;
    return context_leave(ctx, status);
}

sheaf_status sheaf_sparse_allocate(sheaf_context *ctx, sheaf_sparse *a)
{
    call c;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    if (a->storage)
        return refuse(&c, "a already has storage of its own");
    TRY(refuse_capture(&c, "allocate"));
    TRY(context_enter(ctx));
    sheaf_sparse made = *a;
    made.known = 0;
    return deliver_sparse(ctx, allocate_sparse(&c, "a", &made, (extras){0}), &made, a);
}

sheaf_status sheaf_sparse_free(sheaf_context *ctx, sheaf_sparse *a)
{
    TRY(context_enter(ctx));
    sheaf_status status = SHEAF_OK;
    if (a && a->storage)
        status = refuse_capture(&(call){.ctx = ctx, .function = __func__}, "free a matrix");
    if (a && status == SHEAF_OK)
        release_sparse(ctx, a);
    return context_leave(ctx, status);
}

sheaf_status copy_arrays(sheaf_context *ctx, sheaf_sparse from, sheaf_sparse to)
{
    const bool from_host = from.memory == SHEAF_HOST, to_host = to.memory == SHEAF_HOST;
    for (int k = 0; k < ARRAY_COUNT; k++) {
        const int64_t bytes = array_bytes(&to, k, extras_of(&to));
        if (bytes > 0 && from_host && to_host)
            memcpy(*array_of(&to, k), *array_of(&from, k), (size_t)bytes);
        else if (bytes > 0)
            TRY(ctx->backend->copy_bytes(ctx, *array_of(&to, k), *array_of(&from, k), (size_t)bytes,
                                         from_host ? TO_DEVICE
                                         : to_host ? TO_HOST
                                                   : ON_DEVICE));
    }
    return SHEAF_OK;
}

static sheaf_status transfer(const call *c, sheaf_sparse a, sheaf_sparse *copy)
{
    TRY(allocate_sparse(c, "the copy", copy, extras_of(&a)));
    return copy_arrays(c->ctx, a, *copy);
}

sheaf_status sheaf_sparse_transfer(sheaf_context *ctx, const sheaf_sparse *a, sheaf_memory memory,
                                   sheaf_sparse *copy)
{
    call c;
    TRY(begin_sparse(&c, ctx, __func__, "a", a));
    TRY(check_flag(&c, "memory", memory, SHEAF_HOST, SHEAF_DEVICE));
    TRY(copy ? check_arrays(&c, "a", a, true) : refuse(&c, "copy is NULL"));
    TRY(refuse_capture(&c, "allocate"));
    sheaf_sparse made = *a;
    made.memory = memory;
    made.storage = NULL;
    TRY(context_enter(ctx));
    return deliver_sparse(ctx, transfer(&c, *a, &made), &made, copy);
}
