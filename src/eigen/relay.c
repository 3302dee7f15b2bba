/* A pipeline from rank 0's device to the others', through two buffers on each host. While the ranks use one
 * parcel, the next is broadcast, and the one after that leaves rank 0's device. */
#include "eigen/eigen.h"

#include <stdlib.h>

typedef struct station {
    collective *m;
    const delivery *d;
    int64_t room; /* of a buffer */
    char *host, *device;
} station;

static char *buffer(const station *s, char *both, int32_t k)
{
    return both + k % STAGING_SLOTS * s->room;
}

static sheaf_status start_fetching(const station *s, int32_t k)
{
    sheaf_context *ctx = s->m->ctx;
    if (!is_root(s->m) || k >= s->d->count)
        return SHEAF_OK;
    const parcel p = s->d->describe(s->d->state, k);
    char *to = buffer(s, s->host, k), *from = s->d->source + p.start;
    return ctx->backend->download ? ctx->backend->download(ctx, k % STAGING_SLOTS, to, from, (size_t)p.bytes)
                                  : fetch_bytes(ctx, to, from, p.bytes);
}

static sheaf_status start_passing(const station *s, int32_t k)
{
    sheaf_context *ctx = s->m->ctx;
    if (is_root(s->m) && ctx->backend->await_slot)
        TRY(ctx->backend->await_slot(ctx, k % STAGING_SLOTS));
    return team_start_broadcast(s->m, buffer(s, s->host, k), s->d->describe(s->d->state, k).bytes);
}

/* The wait frees the host's buffer, and the device's other one. */
static sheaf_status receive(const station *s, int32_t k, char **data)
{
    sheaf_context *ctx = s->m->ctx;
    const parcel p = s->d->describe(s->d->state, k);
    *data = is_root(s->m) ? s->d->source + p.start : buffer(s, s->device ? s->device : s->host, k);
    if (!s->device)
        return SHEAF_OK;
    TRY(ctx->backend->upload(ctx, *data, buffer(s, s->host, k), (size_t)p.bytes));
    return device_wait(ctx);
}

static sheaf_status pass_all(const station *s)
{
    const delivery *d = s->d;
    TRY(start_fetching(s, 0));
    for (int32_t k = -1; k < d->count; k++) {
        const bool more = k + 1 < d->count;
        char *data = NULL;
        if (k >= 0)
            TRY(receive(s, k, &data));
        if (more)
            TRY(start_passing(s, k + 1));
        sheaf_status status = start_fetching(s, k + 2);
        if (status == SHEAF_OK && k >= 0)
            status = d->use(s->m->ctx, d->state, k, data);
        if (more)
            TRY(team_end_broadcast(s->m));
        TRY(status);
    }
    return SHEAF_OK;
}

static sheaf_status relay_in_team(collective *m, const delivery *d)
{
    sheaf_context *ctx = m->ctx;
    const backend *table = ctx->backend;
    station s = {m, d, .room = 1};
    for (int32_t k = 0; k < d->count; k++)
        s.room = max64(s.room, d->describe(d->state, k).bytes);
    const size_t bytes = (size_t)(STAGING_SLOTS * s.room);
    if (!is_root(m) && table->upload) {
        void *memory = NULL;
        TRY(device_wait(ctx)); /* uploads do not wait for earlier users of the workspace */
        TRY(workspace_take(ctx, bytes, &memory));
        s.device = memory;
    }
    s.host = table->allocate_pinned ? table->allocate_pinned(ctx, bytes) : malloc(bytes);
    if (!s.host)
        return fail(ctx, SHEAF_NO_MEMORY, "out of memory: cannot have %zu bytes on the host for a broadcast",
                    bytes);
    const sheaf_status status = pass_all(&s);
    for (int slot = 0; table->await_slot && slot < STAGING_SLOTS; slot++)
        (void)table->await_slot(ctx, slot); /* no copy may outlive its buffer */
    if (table->release_pinned)
        table->release_pinned(ctx, s.host);
    else
        free(s.host);
    return status;
}

sheaf_status relay(collective *m, const delivery *d)
{
    if (m->team && m->team->count > 1) {
        const workspace_mark top = m->ctx->top;
        TRY(relay_in_team(m, d));
        m->ctx->top = top;
        return SHEAF_OK;
    }
    for (int32_t k = 0; k < d->count; k++)
        TRY(d->use(m->ctx, d->state, k, d->source + d->describe(d->state, k).start));
    return SHEAF_OK;
}
