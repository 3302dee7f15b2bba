/* Device memory, from the caller's allocator or the back end's. */
#include "core/context.h"

sheaf_status device_allocate(sheaf_context *ctx, size_t bytes, void **memory)
{
    const sheaf_allocator *own = &ctx->allocator;
    if (bytes > PTRDIFF_MAX)
        *memory = NULL;
    else
        *memory = own->allocate ? own->allocate(own->user, bytes) : ctx->backend->allocate(ctx, bytes);
    if (!*memory)
        return fail(ctx, SHEAF_NO_MEMORY, "out of memory: cannot allocate %zu bytes on %s", bytes, ctx->name);
    ctx->allocations++;
    return SHEAF_OK;
}

sheaf_status device_wait(sheaf_context *ctx)
{
    return ctx->backend->wait ? ctx->backend->wait(ctx) : SHEAF_OK;
}

bool device_is_capturing(sheaf_context *ctx)
{
    return ctx->backend->capturing && ctx->backend->capturing(ctx);
}

void device_release(sheaf_context *ctx, void *memory)
{
    if (!memory)
        return;
    (void)device_wait(ctx); /* a failed device runs nothing more, and fails the next call too */
    if (ctx->allocator.release)
        ctx->allocator.release(ctx->allocator.user, memory);
    else
        ctx->backend->release(ctx, memory);
    ctx->allocations--;
}
