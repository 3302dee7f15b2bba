/* Pinned memory, queued copies, arrays of pointers, and events. */
#include "backend/transfer.h"
#include "call/call.h"
#include <sheaf/transfer.h>

#include <inttypes.h>

sheaf_status reserve_pinned(sheaf_context *ctx, size_t bytes)
{
    if (ctx->pinned_bytes >= bytes)
        return SHEAF_OK;
    if (ctx->pinned)
        ctx->backend->release_pinned(ctx, ctx->pinned);
    ctx->pinned = ctx->backend->allocate_pinned(ctx, bytes);
    ctx->pinned_bytes = ctx->pinned ? bytes : 0;
    if (!ctx->pinned)
        return fail(ctx, SHEAF_NO_MEMORY, "out of memory: cannot pin %zu bytes on the host", bytes);
    return SHEAF_OK;
}

sheaf_status sheaf_malloc_pinned(sheaf_context *ctx, void **memory, size_t bytes)
{
    TRY(context_enter(ctx));
    if (!memory)
        return context_leave(ctx, fail(ctx, SHEAF_BAD_ARGUMENT, "%s: memory is NULL", __func__));
    const backend *table = ctx->backend;
    *memory = NULL;
    if (bytes && bytes <= PTRDIFF_MAX)
        *memory = (table->allocate_pinned ? table->allocate_pinned : table->allocate)(ctx, bytes);
    if (bytes && !*memory)
        return context_leave(
            ctx, fail(ctx, SHEAF_NO_MEMORY, "out of memory: cannot allocate %zu pinned bytes", bytes));
    return context_leave(ctx, SHEAF_OK);
}

sheaf_status sheaf_free_pinned(sheaf_context *ctx, void *memory)
{
    TRY(context_enter(ctx));
    const backend *table = ctx->backend;
    if (memory) {
        (void)device_wait(ctx); /* as in device_release */
        (table->release_pinned ? table->release_pinned : table->release)(ctx, memory);
    }
    return context_leave(ctx, SHEAF_OK);
}

static sheaf_status copy_lines(sheaf_context *ctx, lines_task task)
{
    if (!task.bytes || !task.count)
        return SHEAF_OK;
    if (!task.to || !task.from)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_copy_lines: %s is NULL", task.to ? "from" : "to");
    if (task.count == 1)
        task.to_step = task.from_step = task.bytes;
    const size_t steps[] = {task.to_step, task.from_step};
    for (int k = 0; k < 2; k++)
        if (steps[k] < task.bytes || steps[k] > PTRDIFF_MAX / task.count)
            return fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_copy_lines: %s_step is %zu, but must be %zu to %zu",
                        k ? "from" : "to", steps[k], task.bytes, PTRDIFF_MAX / task.count);
    if (task.to_step == task.bytes && task.from_step == task.bytes)
        return ctx->backend->copy_bytes(ctx, task.to, task.from, task.bytes * task.count, ON_DEVICE);
    return ctx->backend->transfer->copy_lines(ctx, &task);
}

sheaf_status sheaf_copy_lines(sheaf_context *ctx, void *to, size_t to_step, const void *from,
                              size_t from_step, size_t bytes, size_t count)
{
    TRY(context_enter(ctx));
    return context_leave(ctx, copy_lines(ctx, (lines_task){.to = to,
                                                           .from = from,
                                                           .to_step = to_step,
                                                           .from_step = from_step,
                                                           .bytes = bytes,
                                                           .count = count}));
}

static sheaf_status check_pointers(sheaf_context *ctx, const char *function, const char *name,
                                   const void *array, int64_t count)
{
    if (count < 0)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: count is negative (%" PRId64 ")", function, count);
    if (count && !array)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: %s is NULL", function, name);
    if (count && ctx->backend->lies_in && !ctx->backend->lies_in(ctx, array, SHEAF_DEVICE))
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: %s is not in this GPU's memory", function, name);
    return SHEAF_OK;
}

static sheaf_status set_pointers(sheaf_context *ctx, const char *function, pointers_task task, bool shifting)
{
    TRY(check_pointers(ctx, function, "pointers", task.to, task.count));
    if (shifting)
        TRY(check_pointers(ctx, function, "from", task.from, task.count));
    return task.count ? ctx->backend->transfer->set_pointers(ctx, &task) : SHEAF_OK;
}

sheaf_status sheaf_fill_pointers(sheaf_context *ctx, void **pointers, const void *first, int64_t step,
                                 int64_t count)
{
    TRY(context_enter(ctx));
    const pointers_task task = {.to = (uintptr_t *)pointers,
                                .from = NULL,
                                .offset = (uintptr_t)first,
                                .step = (uintptr_t)step,
                                .count = count};
    return context_leave(ctx, set_pointers(ctx, __func__, task, false));
}

sheaf_status sheaf_shift_pointers(sheaf_context *ctx, void **pointers, void *const *from, int64_t shift,
                                  int64_t count)
{
    TRY(context_enter(ctx));
    const pointers_task task = {.to = (uintptr_t *)pointers,
                                .from = (const uintptr_t *)from,
                                .offset = (uintptr_t)shift,
                                .step = 0,
                                .count = count};
    return context_leave(ctx, set_pointers(ctx, __func__, task, true));
}

sheaf_status sheaf_shift_indices(sheaf_context *ctx, int32_t *indices, int32_t shift, int64_t count)
{
    TRY(context_enter(ctx));
    const indices_task task = {.indices = (uint32_t *)indices, .shift = (uint32_t)shift, .count = count};
    sheaf_status status = check_pointers(ctx, __func__, "indices", indices, count);
    if (status == SHEAF_OK && count)
        status = ctx->backend->transfer->shift_indices(ctx, &task);
    return context_leave(ctx, status);
}

static sheaf_status find_failure(sheaf_context *ctx, const int32_t *info, int64_t count, int *found)
{
    if (!found)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_find_failure: found is NULL");
    TRY(check_pointers(ctx, "sheaf_find_failure", "info", info, count));
    if (device_is_capturing(ctx))
        return fail(ctx, SHEAF_BAD_ARGUMENT, "sheaf_find_failure: cannot wait during a graph capture");
    if (ctx->backend->allocate_pinned)
        TRY(reserve_pinned(ctx, sizeof *found));
    const failures_task task = {.info = info, .count = count, .found = ctx->pinned ? ctx->pinned : found};
    *task.found = 0;
    if (count)
        TRY(ctx->backend->transfer->find_failure(ctx, &task));
    TRY(device_wait(ctx));
    *found = *task.found;
    return SHEAF_OK;
}

sheaf_status sheaf_find_failure(sheaf_context *ctx, const int32_t *info, int64_t count, int *found)
{
    TRY(context_enter(ctx));
    return context_leave(ctx, find_failure(ctx, info, count, found));
}

sheaf_status sheaf_event_create(sheaf_context *ctx, void **event)
{
    TRY(context_enter(ctx));
    if (!event)
        return context_leave(ctx, fail(ctx, SHEAF_BAD_ARGUMENT, "%s: event is NULL", __func__));
    const transfer_table *table = ctx->backend->transfer;
    *event = NULL;
    return context_leave(ctx, table->create_event ? table->create_event(ctx, event) : SHEAF_OK);
}

static sheaf_status use_event(sheaf_context *ctx, const char *function, void *event, event_action action)
{
    TRY(context_enter(ctx));
    const transfer_table *table = ctx->backend->transfer;
    if (!table->use_event || (!event && action == EVENT_DESTROY))
        return context_leave(ctx, SHEAF_OK);
    return context_leave(ctx, event ? table->use_event(ctx, event, action)
                                    : fail(ctx, SHEAF_BAD_ARGUMENT, "%s: event is NULL", function));
}

sheaf_status sheaf_event_destroy(sheaf_context *ctx, void *event)
{
    return use_event(ctx, __func__, event, EVENT_DESTROY);
}

sheaf_status sheaf_event_record(sheaf_context *ctx, void *event)
{
    return use_event(ctx, __func__, event, EVENT_RECORD);
}

sheaf_status sheaf_event_wait(sheaf_context *ctx, void *event)
{
    return use_event(ctx, __func__, event, EVENT_WAIT);
}

sheaf_status sheaf_event_synchronize(sheaf_context *ctx, void *event)
{
    return use_event(ctx, __func__, event, EVENT_SYNCHRONIZE);
}

sheaf_status sheaf_use_blocking_stream(sheaf_context *ctx)
{
    TRY(context_enter(ctx));
    const transfer_table *table = ctx->backend->transfer;
    return context_leave(ctx, table->use_blocking_stream ? table->use_blocking_stream(ctx) : SHEAF_OK);
}

sheaf_status sheaf_make_current(sheaf_context *ctx)
{
    TRY(context_enter(ctx));
    const transfer_table *table = ctx->backend->transfer;
    return context_leave(ctx, table->make_current ? table->make_current(ctx) : SHEAF_OK);
}
