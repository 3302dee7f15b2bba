/* The context's life, settings and memory calls. */
#include "runtime/context.h"

#include "runtime/exceptions.h"
#include "runtime/process.h"
#include "runtime/workers.h"
#include <sheaf/context.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Long enough to hide a chunk's launches, and two fit the promised workspace. */
enum { STAGING_BYTES = 16 << 20 };

/* The outermost call that this thread is in. */
static _Thread_local outermost_call outermost;

static bool is_on_parents_gpu(const sheaf_context *ctx)
{
    return gpu_is_the_parents() && ctx->backend != &cpu_backend;
}

sheaf_context *context_allocate(void)
{
    sheaf_context *ctx = calloc(1, sizeof *ctx);
    if (ctx) {
        ctx->threads = threads_within_limits(0);
        ctx->staging_bytes = STAGING_BYTES;
    }
    return ctx;
}

sheaf_status context_open(sheaf_context *ctx, const backend *table, int ordinal)
{
    ctx->backend = table;
    const sheaf_status status = table->open(ctx, ordinal);
    if (status != SHEAF_OK) {
        table->close(ctx);
        ctx->backend = NULL;
    }
    return status;
}

sheaf_status context_create(sheaf_context **ctx, const backend *table, int ordinal)
{
    *ctx = context_allocate();
    return *ctx ? context_open(*ctx, table, ordinal) : SHEAF_NO_MEMORY;
}

sheaf_status context_hold(sheaf_context *ctx)
{
    static const char IN_USE[] = "another thread is using this context: give each thread its own";
    if (!ctx)
        return SHEAF_BAD_ARGUMENT;
    const void *user = NULL;
    if (!__atomic_compare_exchange_n(&ctx->user, &user, &outermost, false, __ATOMIC_ACQUIRE,
                                     __ATOMIC_RELAXED) &&
        user != &outermost) {
        memcpy(ctx->message, IN_USE,
               sizeof IN_USE); /* unlike fail, this never cuts short what another reads */
        return SHEAF_BAD_ARGUMENT;
    }
    ctx->holds++;
    if (!outermost.ctx) {
        outermost.ctx = ctx;
        outermost.holds = ctx->holds;
        hold_exceptions(&outermost.exceptions);
    }
    return SHEAF_OK;
}

void context_release(sheaf_context *const *ctx)
{
    if (outermost.ctx == *ctx && outermost.holds == (*ctx)->holds) {
        outermost.ctx = NULL;
        release_exceptions(&outermost.exceptions);
    }
    if (--(*ctx)->holds == 0)
        __atomic_store_n(&(*ctx)->user, NULL, __ATOMIC_RELEASE);
}

outermost_call begin_callback(void)
{
    const outermost_call suspended = outermost;
    if (suspended.ctx)
        release_exceptions(&suspended.exceptions);
    outermost.ctx = NULL;
    return suspended;
}

void end_callback(const outermost_call *suspended)
{
    outermost = *suspended;
    if (outermost.ctx)
        hold_exceptions(&outermost.exceptions);
}

static sheaf_status enter_device(sheaf_context *ctx)
{
    if (!ctx->backend)
        return SHEAF_NO_DEVICE; /* the message still says why it did not open */
    if (!ctx->backend->enter)
        return SHEAF_OK;
    return is_on_parents_gpu(ctx) ? fail(ctx, SHEAF_NO_DEVICE, PARENTS_GPU) : ctx->backend->enter(ctx);
}

sheaf_status context_enter(sheaf_context *ctx)
{
    TRY(context_hold(ctx));
    const sheaf_status status = enter_device(ctx);
    if (status != SHEAF_OK)
        context_release(&ctx);
    return status;
}

sheaf_status context_leave(sheaf_context *ctx, sheaf_status status)
{
    ctx->top = (workspace_mark){0};
    if (ctx->backend->leave)
        ctx->backend->leave(ctx);
    context_release(&ctx);
    return status;
}

void leave_if_entered(sheaf_context *const *ctx)
{
    if (*ctx)
        (void)context_leave(*ctx, SHEAF_OK);
}

void sheaf_destroy(sheaf_context *ctx)
{
    if (context_hold(ctx) != SHEAF_OK)
        return;
    if (ctx->backend && !is_on_parents_gpu(ctx)) {
        const bool entered = context_enter(ctx) == SHEAF_OK;
        (void)device_wait(ctx);
        workspace_free(ctx);
        if (ctx->pinned)
            ctx->backend->release_pinned(ctx, ctx->pinned);
        if (entered)
            (void)context_leave(ctx, SHEAF_OK);
        ctx->backend->close(ctx);
    }
    context_release(&ctx);
    free(ctx);
}

const char *sheaf_version(void)
{
    return SHEAF_VERSION;
}

const char *sheaf_last_error(const sheaf_context *ctx)
{
    return ctx ? ctx->message : "there is no context: ctx is NULL";
}

sheaf_status sheaf_fail(sheaf_context *ctx, sheaf_status status, const char *message)
{
    char copy[sizeof ctx->message]; /* the message may be a part of the last */
    (void)snprintf(copy, sizeof copy, "%s", message ? message : "");
    return ctx ? fail(ctx, status, "%s", copy) : status;
}

const char *sheaf_device_name(const sheaf_context *ctx)
{
    return ctx ? ctx->name : "";
}

const char *sheaf_device_description(const sheaf_context *ctx)
{
    return ctx ? ctx->description : "";
}

sheaf_status sheaf_set_threads(sheaf_context *ctx, int threads)
{
    HOLD_CONTEXT(ctx);
    if (threads < 0 || threads > MOST_THREADS)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "threads is %d, but must be 0 to %d", threads, MOST_THREADS);
    ctx->threads = threads_within_limits(threads);
    return SHEAF_OK;
}

int sheaf_threads(const sheaf_context *ctx)
{
    return ctx ? ctx->threads : 0;
}

sheaf_status sheaf_set_stop_flag(sheaf_context *ctx, const int *flag)
{
    HOLD_CONTEXT(ctx);
    ctx->stop_flag = flag;
    return SHEAF_OK;
}

sheaf_status sheaf_set_stream(sheaf_context *ctx, void *stream)
{
    TRY(context_enter(ctx));
    return context_leave(ctx, ctx->backend->set_stream ? ctx->backend->set_stream(ctx, stream) : SHEAF_OK);
}

void *sheaf_stream(const sheaf_context *ctx)
{
    return ctx ? ctx->stream : NULL;
}

sheaf_status sheaf_synchronize(sheaf_context *ctx)
{
    TRY(context_enter(ctx));
    return context_leave(ctx, device_wait(ctx));
}

sheaf_status sheaf_set_allocator(sheaf_context *ctx, const sheaf_allocator *allocator)
{
    HOLD_CONTEXT(ctx);
    if (ctx->allocations)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "the allocator cannot change while the context holds memory");
    if (allocator && (allocator->size < sizeof *allocator || !allocator->allocate || !allocator->release))
        return fail(ctx, SHEAF_BAD_ARGUMENT, "allocator needs its size, allocate and release set");
    ctx->allocator = allocator ? *allocator : (sheaf_allocator){0};
    return SHEAF_OK;
}

sheaf_status sheaf_reserve(sheaf_context *ctx, size_t bytes)
{
    TRY(context_enter(ctx));
    return context_leave(ctx, workspace_reserve(ctx, bytes));
}

size_t sheaf_workspace_size(const sheaf_context *ctx)
{
    return ctx ? workspace_size(ctx) : 0;
}

sheaf_status sheaf_malloc(sheaf_context *ctx, void **memory, size_t bytes)
{
    TRY(context_enter(ctx));
    if (!memory)
        return context_leave(ctx, fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_malloc: memory is NULL"));
    *memory = NULL;
    return context_leave(ctx, bytes ? device_allocate(ctx, bytes, memory) : SHEAF_OK);
}

sheaf_status sheaf_free(sheaf_context *ctx, void *memory)
{
    TRY(context_enter(ctx));
    device_release(ctx, memory);
    return context_leave(ctx, SHEAF_OK);
}

static sheaf_status copy(sheaf_context *ctx, void *to, const void *from, size_t bytes,
                         copy_direction direction)
{
    TRY(context_enter(ctx));
    sheaf_status status = SHEAF_OK;
    if (bytes && (!to || !from))
        status =
            fail(ctx, SHEAF_BAD_ARGUMENT, "cannot copy %zu bytes: %s is NULL", bytes, to ? "from" : "to");
    else if (bytes)
        status = ctx->backend->copy_bytes(ctx, to, from, bytes, direction);
    return context_leave(ctx, status);
}

sheaf_status sheaf_copy_to_device(sheaf_context *ctx, void *to, const void *from, size_t bytes)
{
    return copy(ctx, to, from, bytes, TO_DEVICE);
}

sheaf_status sheaf_copy_to_host(sheaf_context *ctx, void *to, const void *from, size_t bytes)
{
    return copy(ctx, to, from, bytes, TO_HOST);
}

sheaf_status sheaf_copy_on_device(sheaf_context *ctx, void *to, const void *from, size_t bytes)
{
    return copy(ctx, to, from, bytes, ON_DEVICE);
}
