/* Device memory, from the caller's allocator or the back end's. */
#include "runtime/context.h"
#include "runtime/limits.h"

#include <unistd.h>

int64_t host_free_bytes(void)
{
    const int64_t all_kb = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 1024;
    const int64_t available = 1024 * reported_number("/proc/meminfo", "MemAvailable:", all_kb);
    return min64(available, min64(cgroup_free_bytes(""), free_address_space()));
}

bool host_has_room(double bytes)
{
    enum { UNCHECKED_BYTES = 16 << 20 }; /* below this, asking costs more than the work on the memory */
    return bytes < UNCHECKED_BYTES || bytes < (double)host_free_bytes();
}

bool device_has_room(const sheaf_context *ctx, double bytes)
{
    return ctx->backend->free_bytes || host_has_room(bytes);
}

sheaf_status device_free_bytes(sheaf_context *ctx, int64_t *bytes)
{
    if (ctx->backend->free_bytes)
        return ctx->backend->free_bytes(ctx, bytes);
    *bytes = host_free_bytes();
    return SHEAF_OK;
}

sheaf_status device_allocate(sheaf_context *ctx, size_t bytes, void **memory)
{
    const sheaf_allocator *own = &ctx->allocator;
    if (bytes > PTRDIFF_MAX)
        *memory = NULL;
    else
        *memory = own->allocate ? own->allocate(own->user, bytes) : ctx->backend->allocate(ctx, bytes);
    if (!*memory)
        return fail(ctx, SHEAF_NO_MEMORY, "out of memory: cannot allocate %zu bytes on %s", bytes, ctx->name);
    __atomic_fetch_add(&ctx->allocations, 1, __ATOMIC_RELAXED);
    return SHEAF_OK;
}

sheaf_status send_bytes(sheaf_context *ctx, void *to, const void *from, int64_t bytes)
{
    return bytes ? ctx->backend->copy_bytes(ctx, to, from, (size_t)bytes, TO_DEVICE) : SHEAF_OK;
}

sheaf_status fetch_bytes(sheaf_context *ctx, void *to, const void *from, int64_t bytes)
{
    return bytes ? ctx->backend->copy_bytes(ctx, to, from, (size_t)bytes, TO_HOST) : SHEAF_OK;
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
    /* An object may be destroyed while another thread has the context. */
    __atomic_fetch_sub(&ctx->allocations, 1, __ATOMIC_RELAXED);
}
