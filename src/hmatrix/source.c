/* Answering requests for entries, by a built-in kernel or by the caller's function. */
#include "blas/blas.h"
#include "hmatrix/builder.h"
#include "runtime/exceptions.h"

/* The caller's indices of the picks, where its function will look for them. Scattered ones are listed from
 * *used on. */
static const int32_t *indices_of(builder *b, matrix_side side, const picks *p, bool on_device, int64_t *used)
{
    const int32_list *order = &b->h->orders[side], *own = &b->source.indices;
    if (is_consecutive(p))
        return (on_device ? (const int32_t *)ON_DEVICE_AT(*order) : order->at) + p->first;
    const int32_t *first = (on_device ? (const int32_t *)ON_DEVICE_AT(*own) : own->at) + *used;
    for (int32_t i = 0; i < p->count; i++)
        own->at[(*used)++] = order->at[picked_on_host(b, p, i)];
    return first;
}

static sheaf_status translate(builder *b, bool on_device)
{
    source *s = &b->source;
    int64_t scattered = 0, used = 0;
    for (const request *r = b->requests.at; r < b->requests.at + b->requests.count; r++)
        if (request_length(r))
            scattered += (is_consecutive(&r->rows) ? 0 : r->rows.count) +
                         (is_consecutive(&r->cols) ? 0 : r->cols.count);
    TRY(on_device ? AWAIT(b->ctx, s->indices, scattered) : RESIZE(b->ctx, s->indices, scattered));
    s->blocks.count = 0;
    for (const request *r = b->requests.at; r < b->requests.at + b->requests.count; r++) {
        if (!request_length(r))
            continue;
        const int32_t *rows = indices_of(b, BY_ROWS, &r->rows, on_device, &used),
                      *cols = indices_of(b, BY_COLS, &r->cols, on_device, &used);
        TRY(APPEND(b->ctx, s->blocks,
                   (sheaf_entry_block){rows, cols, r->values, r->rows.count, r->cols.count}));
    }
    return SHEAF_OK;
}

/* The function may call Sheaf itself. */
static sheaf_status call_back(builder *b, const sheaf_entry_block *blocks)
{
    const sheaf_kernel *k = &b->source.kernel;
    (void)context_leave(b->ctx, SHEAF_OK);
    const int code = CALL_BACK(k->fill(k->user, blocks, b->source.blocks.count));
    TRY(context_enter(b->ctx));
    return code ? fail(b->ctx, SHEAF_CALLBACK_FAILED, FUNCTION ": kernel.fill returned %d", code) : SHEAF_OK;
}

/* A host function fills one array, which a kernel deals out on the device. */
static sheaf_status call_back_staged(builder *b, int64_t largest)
{
    sheaf_context *ctx = b->ctx;
    source *s = &b->source;
    const sheaf_type type = b->h->info.type;
    const int64_t count = s->blocks.count;
    TRY(RESIZE(ctx, s->lengths, count));
    TRY(RESIZE(ctx, s->offsets, count));
    TRY(RESIZE(ctx, s->places, count));
    int64_t total = 0;
    for (int64_t i = 0; i < count; total += s->lengths.at[i++]) {
        s->lengths.at[i] = s->blocks.at[i].row_count * s->blocks.at[i].col_count;
        s->offsets.at[i] = total;
        s->places.at[i] = s->blocks.at[i].values;
    }
    TRY(RESIZE(ctx, s->staged, total * element_size(type)));
    for (int64_t i = 0; i < count; i++)
        s->blocks.at[i].values = s->staged.at + s->offsets.at[i] * element_size(type);
    TRY(call_back(b, s->blocks.at));

    TRY(SEND(ctx, s->staged));
    TRY(SEND(ctx, s->lengths));
    TRY(SEND(ctx, s->offsets));
    TRY(SEND(ctx, s->places));
    view from = view_packed(type, ON_DEVICE_AT(s->staged), (int32_t)largest, 1, count);
    from.sizes.rows = ON_DEVICE_AT(s->lengths);
    from.stride = 0;
    view to = from;
    from.offsets = ON_DEVICE_AT(s->offsets);
    to.pointers = ON_DEVICE_AT(s->places);
    return copy_whole(ctx, from, to);
}

sheaf_status answer(builder *b, int64_t largest, bool mirrored)
{
    sheaf_context *ctx = b->ctx;
    source *s = &b->source;
    if (!is_callback(b))
        return ctx->backend->hmatrix->fill(ctx, &(fill_task){.type = b->h->info.type,
                                                             .formula = &s->formula,
                                                             .requests = ON_DEVICE_AT(b->requests),
                                                             .count = b->requests.count,
                                                             .largest = largest});

    const bool apart = ctx->backend->upload, on_device = apart && s->kernel.memory == SHEAF_DEVICE;
    if (!mirrored)
        TRY(FETCH(ctx, b->requests));
    TRY(translate(b, on_device));
    if (!s->blocks.count)
        return SHEAF_OK;
    if (!on_device)
        return apart ? call_back_staged(b, largest) : call_back(b, s->blocks.at);
    TRY(SEND(ctx, s->indices));
    TRY(SEND(ctx, s->blocks));
    return call_back(b, ON_DEVICE_AT(s->blocks));
}

sheaf_status refuse_entry(const builder *b, int32_t row, int32_t col)
{
    return fail(b->ctx, SHEAF_BAD_ARGUMENT,
                FUNCTION ": entry (%d, %d) is not finite, or so large that its block overflows",
                b->h->orders[BY_ROWS].at[row], b->h->orders[BY_COLS].at[col]);
}

void source_release(sheaf_context *ctx, source *s)
{
    RELEASE(ctx, s->targets);
    RELEASE(ctx, s->sources);
    RELEASE(ctx, s->rules);
    RELEASE(ctx, s->blocks);
    RELEASE(ctx, s->indices);
    RELEASE(ctx, s->lengths);
    RELEASE(ctx, s->offsets);
    RELEASE(ctx, s->places);
    RELEASE(ctx, s->staged);
}
