#include "hmatrix/list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

sheaf_status buffer_reserve(sheaf_context *ctx, buffer *b, int64_t bytes)
{
    if (bytes <= b->size)
        return SHEAF_OK;
    const int64_t size = max64(bytes, b->size + b->size / 4);
    buffer_release(ctx, b);
    void *memory = NULL;
    TRY(device_allocate(ctx, (size_t)size, &memory));
    *b = (buffer){memory, size};
    return SHEAF_OK;
}

void buffer_release(sheaf_context *ctx, buffer *b)
{
    device_release(ctx, b->memory);
    *b = (buffer){0};
}

static void *items_of(const void *at)
{
    void *items = NULL;
    memcpy(&items, at, sizeof items);
    return items;
}

sheaf_status resize_list(sheaf_context *ctx, void *at, int64_t *count, list_state *state, int64_t length,
                         size_t size)
{
    if (length > state->room || !state->room) {
        const int64_t room = max64(max64(length, 16), 2 * state->room);
        void *items = realloc(items_of(at), (size_t)room * size);
        if (!items)
            return fail(ctx, SHEAF_NO_MEMORY, "out of host memory: cannot allocate %" PRId64 " bytes",
                        room * (int64_t)size);
        memcpy(at, &items, sizeof items);
        state->room = room;
    }
    *count = length;
    return SHEAF_OK;
}

sheaf_status send_list(sheaf_context *ctx, const void *items, int64_t bytes, list_state *state)
{
    TRY(buffer_reserve(ctx, &state->copy, bytes));
    return send_bytes(ctx, state->copy.memory, items, bytes);
}

void release_list(sheaf_context *ctx, void *at, int64_t *count, list_state *state)
{
    free(items_of(at));
    memset(at, 0, sizeof(void *));
    buffer_release(ctx, &state->copy);
    *count = state->room = 0;
}
