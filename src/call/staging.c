/* Host operands on a device with memory of its own. The batch is cut into chunks. While the device works on
 * one, the host unpacks the results of the one before and packs the next, through pinned buffers.
 *
 * A chunk lies in its slot as: size arrays, READ operands, UPDATED operands, WRITTEN operands. So one copy
 * takes all that goes up, and one all that comes down. */
#include "backend/table.h"
#include "call/call.h"
#include "runtime/workers.h"

#include <string.h>

enum {
    PART_ALIGNMENT = 256,
    SIZE_BYTES = 2 * sizeof(int32_t) + sizeof(int64_t), /* a ragged member's rows, columns and offset */
    SLACK = 4 * MOST_OPERANDS * PART_ALIGNMENT,         /* the most that alignment adds to a chunk */
    PIECE = 1 << 18                                     /* the bytes that are worth a thread */
};

typedef struct chunk {
    int64_t first, count;
    view packed[MOST_OPERANDS]; /* in the pinned buffer */
    size_t upload_end, download_start, end;
} chunk;

static int64_t member_bytes(const call *c, int64_t i, bool shared)
{
    int64_t bytes = 0;
    for (int k = 0; k < c->operand_count; k++) {
        const view *v = &c->operands[k];
        const member m = view_host_shape(v, i);
        if (view_is_shared(v) == shared)
            bytes += (int64_t)m.rows * m.cols * v->element_size + (view_is_ragged(v) ? SIZE_BYTES : 0);
    }
    return bytes;
}

/* The number of members from `first` on that fill a chunk, at least 1, and a bound on that chunk's bytes. */
static int64_t chunk_length(const call *c, int64_t first, int64_t *bytes)
{
    const int64_t room = c->indivisible ? INT64_MAX : (int64_t)c->ctx->staging_bytes;
    const int64_t left = c->operands[0].count - first;
    bool ragged = false;
    for (int k = 0; k < c->operand_count; k++)
        ragged = ragged || view_is_ragged(&c->operands[k]);

    int64_t count = 1, used = member_bytes(c, first, false);
    if (!ragged) {
        count = max64(1, min64(left, room / max64(used, 1)));
        used *= count;
    }
    for (; ragged && count < left; count++) {
        const int64_t more = member_bytes(c, first + count, false);
        if (used + more > room)
            break;
        used += more;
    }
    *bytes = divide_up(used + member_bytes(c, first, true), PART_ALIGNMENT) * PART_ALIGNMENT + SLACK;
    return count;
}

static void *place(char *slot, size_t *end, int64_t bytes)
{
    void *start = slot + *end;
    *end += (size_t)(divide_up(bytes, PART_ALIGNMENT) * PART_ALIGNMENT);
    return start;
}

/* The view of v's members packed, as yet without values. A ragged v gets its size arrays in the slot. */
static view packed_like(const view *v, char *slot, size_t *end)
{
    view packed = view_packed(v->type, NULL, v->rows, v->cols, v->count);
    if (view_is_shared(v))
        packed.stride = 0;
    if (view_is_ragged(v)) {
        int32_t *rows = place(slot, end, v->count * (int64_t)sizeof *rows);
        int32_t *cols = place(slot, end, v->count * (int64_t)sizeof *cols);
        int64_t *offsets = place(slot, end, v->count * (int64_t)sizeof *offsets);
        int64_t elements = 0;
        int32_t most_rows = 0, most_cols = 0;
        for (int64_t i = 0; i < v->count; i++) {
            const member m = view_host_shape(v, i);
            rows[i] = m.rows;
            cols[i] = m.cols;
            offsets[i] = elements;
            elements += (int64_t)m.rows * m.cols;
            most_rows = max32(most_rows, m.rows);
            most_cols = max32(most_cols, m.cols);
        }
        packed = view_packed(v->type, NULL, most_rows, most_cols, v->count);
        packed.offsets = offsets;
        packed.sizes = packed.host_sizes = (size_arrays){rows, cols, NULL};
    }
    packed.row_major = v->row_major;
    return packed;
}

static void lay_out(const call *c, chunk *current, char *slot)
{
    current->end = 0;
    for (int k = 0; k < c->operand_count; k++) {
        const view slice = view_slice(c->operands[k], current->first, current->count);
        current->packed[k] = packed_like(&slice, slot, &current->end);
    }
    for (usage use = READ; use <= WRITTEN; use++) {
        if (use == UPDATED)
            current->download_start = current->end;
        if (use == WRITTEN)
            current->upload_end = current->end;
        for (int k = 0; k < c->operand_count; k++)
            if (c->usages[k] == use)
                current->packed[k].values = place(slot, &current->end, view_bytes(&current->packed[k]));
    }
}

static void copy_member(const view *to, const view *from, int64_t i)
{
    const member target = view_member(to, i), source = view_member(from, i);
    if (is_empty(&source))
        return;
    const int64_t size = from->element_size;
    const int64_t lines = from->row_major ? source.rows : source.cols;
    const int64_t length = from->row_major ? source.cols : source.rows;
    const int64_t to_ld = from->row_major ? target.row_step : target.col_step;
    const int64_t from_ld = from->row_major ? source.row_step : source.col_step;
    if (to_ld == length && from_ld == length)
        memcpy(target.data, source.data, (size_t)(lines * length * size));
    else
        for (int64_t line = 0; line < lines; line++)
            memcpy(target.data + line * to_ld * size, source.data + line * from_ld * size,
                   (size_t)(length * size));
}

static bool is_contiguous(const view *v)
{
    const int32_t length = v->row_major ? v->cols : v->rows;
    return !view_is_ragged(v) && !v->pointers && !v->offsets && v->rows == v->whole_rows &&
           v->cols == v->whole_cols && (!v->ld || v->ld == length) &&
           (v->count == 1 || v->stride == (int64_t)v->rows * v->cols);
}

/* Between two views of one shape and order. A share is `length` of the `count` bytes or members. */
typedef struct copying {
    const view *to, *from;
    int64_t count, length;
} copying;

static void copy_bytes_share(void *state, int64_t s, int thread)
{
    (void)thread;
    const copying *c = state;
    const int64_t first = s * c->length;
    memcpy(c->to->values + first, c->from->values + first, (size_t)min64(c->length, c->count - first));
}

static void copy_members_share(void *state, int64_t s, int thread)
{
    (void)thread;
    const copying *c = state;
    for (int64_t i = s * c->length, end = min64(i + c->length, c->count); i < end; i++)
        copy_member(c->to, c->from, i);
}

static void copy_members(const sheaf_context *ctx, const view *to, const view *from, int64_t bytes)
{
    const bool flat = is_contiguous(to) && is_contiguous(from);
    const int64_t count = flat ? bytes : view_is_shared(from) ? 1 : from->count;
    const int64_t length = flat ? PIECE : max64(1, divide_up(count, max64(1, bytes / PIECE)));
    run_shares(ctx->threads, divide_up(count, length), flat ? copy_bytes_share : copy_members_share,
               &(copying){to, from, count, length});
}

static void transfer(const call *c, const chunk *current, bool packing)
{
    for (int k = 0; k < c->operand_count; k++) {
        if (c->usages[k] == (packing ? WRITTEN : READ))
            continue;
        const view slice = view_slice(c->operands[k], current->first, current->count),
                   *packed = &current->packed[k];
        copy_members(c->ctx, packing ? packed : &slice, packing ? &slice : packed, view_bytes(packed));
    }
}

static void *moved(const void *pointer, const char *from, char *to)
{
    return pointer ? to + ((const char *)pointer - from) : NULL;
}

static sheaf_status start_chunk(const call *c, chunk *current, int slot, char *pinned, char *device,
                                driver *run, const void *options)
{
    sheaf_context *ctx = c->ctx;
    lay_out(c, current, pinned);
    transfer(c, current, true);
    TRY(ctx->backend->upload(ctx, device, pinned, current->upload_end));

    view operands[MOST_OPERANDS];
    for (int k = 0; k < c->operand_count; k++) {
        view *v = &operands[k];
        *v = current->packed[k];
        v->values = moved(v->values, pinned, device);
        v->offsets = moved(v->offsets, pinned, device);
        v->sizes.rows = moved(v->sizes.rows, pinned, device);
        v->sizes.cols = moved(v->sizes.cols, pinned, device);
    }
    const workspace_mark top = ctx->top;
    TRY(run(ctx, operands, options));
    ctx->top = top;
    return ctx->backend->download(ctx, slot, pinned + current->download_start,
                                  device + current->download_start, current->end - current->download_start);
}

static sheaf_status end_chunk(const call *c, chunk *current, int slot)
{
    if (!current->count)
        return SHEAF_OK;
    TRY(c->ctx->backend->await_slot(c->ctx, slot));
    transfer(c, current, false);
    current->count = 0;
    return SHEAF_OK;
}

static sheaf_status run_chunks(const call *c, int slots, int64_t slot_bytes, char *device, driver *run,
                               const void *options)
{
    chunk held[STAGING_SLOTS] = {0};
    int slot = 0;
    for (int64_t first = 0, bytes = 0; first < c->operands[0].count; slot = (slot + 1) % slots) {
        chunk *current = &held[slot];
        TRY(end_chunk(c, current, slot));
        current->first = first;
        current->count = chunk_length(c, first, &bytes);
        first += current->count;
        TRY(start_chunk(c, current, slot, (char *)c->ctx->pinned + slot * slot_bytes,
                        device + slot * slot_bytes, run, options));
    }
    for (int i = 0; i < slots; i++, slot = (slot + 1) % slots)
        TRY(end_chunk(c, &held[slot], slot));
    return SHEAF_OK;
}

sheaf_status run_staged(const call *c, driver *run, const void *options)
{
    sheaf_context *ctx = c->ctx;
    if (device_is_capturing(ctx))
        return refuse(c, "operands in host memory cannot be captured in a graph");
    int64_t chunks = 0, slot_bytes = 0;
    for (int64_t first = 0, bytes = 0; first < c->operands[0].count; chunks++) {
        first += chunk_length(c, first, &bytes);
        slot_bytes = max64(slot_bytes, bytes);
    }
    /* A member that outgrows a chunk gets no second slot, which would double the workspace. */
    const bool oversized = slot_bytes > (int64_t)ctx->staging_bytes + PART_ALIGNMENT + SLACK;
    const int slots = chunks == 1 || oversized ? 1 : STAGING_SLOTS;

    TRY(device_wait(ctx)); /* uploads do not wait for earlier users of the workspace */
    void *device = NULL;
    TRY(workspace_take(ctx, (size_t)(slots * slot_bytes), &device));
    TRY(reserve_pinned(ctx, (size_t)(slots * slot_bytes)));
    const sheaf_status status = run_chunks(c, slots, slot_bytes, device, run, options);
    for (int slot = 0; status != SHEAF_OK && slot < slots; slot++)
        (void)ctx->backend->await_slot(ctx, slot); /* no copy may outlive the call */
    return status;
}
