/* A call's way from its queue to its return code. */
#include "call.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

call begin(const char *name, sheaf_type type, magma_int_t count, magma_queue_t queue)
{
    call c = {.name = name, .type = type, .count = count};
    c.queue = queue ? queue : default_queue(&c);
    if (c.queue) {
        pthread_mutex_lock(&c.queue->lock);
        c.ctx = c.queue->ctx;
    }
    return c;
}

magma_int_t end(call *c)
{
    if (c->queue)
        pthread_mutex_unlock(&c->queue->lock);
    return c->result;
}

void need(call *c, bool valid, int position)
{
    if (valid || c->result)
        return;
    c->result = -position;
    fprintf(stderr, "On entry to %s, parameter %d had an illegal value (info = %d)\n", c->name, position,
            -position);
}

void give_up(call *c, magma_int_t code, const char *format, ...)
{
    if (c->result)
        return;
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    c->result = code;
    fprintf(stderr, "Error in %s: %s (info = %d)\n", c->name, cause, code);
}

void note_status(call *c, const sheaf_context *ctx, sheaf_status status)
{
    if (status == SHEAF_OK)
        return;
    const bool beside_gpu = !ctx || (c->queue && ctx == c->queue->host);
    const magma_int_t code = status == SHEAF_BAD_ARGUMENT  ? MAGMA_ERR_ILLEGAL_VALUE
                             : status == SHEAF_UNSUPPORTED ? MAGMA_ERR_NOT_SUPPORTED
                             : status != SHEAF_NO_MEMORY   ? MAGMA_ERR_UNKNOWN
                             : beside_gpu                  ? MAGMA_ERR_HOST_ALLOC
                                                           : MAGMA_ERR_DEVICE_ALLOC;
    give_up(c, code, "%s", sheaf_last_error(ctx));
}

void wait_for_queue(call *c)
{
    if (!c->result)
        note_status(c, c->ctx, sheaf_synchronize(c->ctx));
}

static void *take(call *c, buffer *b, size_t bytes, bool pinned)
{
    if (bytes > b->bytes) {
        RUN(c, (pinned ? sheaf_free_pinned : sheaf_free), b->memory);
        *b = (buffer){0};
        RUN(c, (pinned ? sheaf_malloc_pinned : sheaf_malloc), &b->memory, bytes);
        b->bytes = c->result ? 0 : bytes;
    }
    return c->result ? NULL : b->memory;
}

void *take_pinned(call *c, size_t bytes)
{
    return c->result ? NULL : take(c, &c->queue->pinned, bytes, true);
}

void *take_scratch(call *c, size_t bytes)
{
    return c->result ? NULL : take(c, &c->queue->scratch, bytes, false);
}

sheaf_scalar scalar_at(sheaf_type type, const void *value)
{
    float singles[2] = {0};
    double doubles[2] = {0};
    const bool single = type == SHEAF_F32 || type == SHEAF_C64;
    memcpy(single ? (void *)singles : (void *)doubles, value, sheaf_type_size(type));
    return single ? (sheaf_scalar){singles[0], singles[1]} : (sheaf_scalar){doubles[0], doubles[1]};
}

const char *magma_strerror(magma_int_t error)
{
    switch (error) {
    case MAGMA_SUCCESS:
        return "success";
    case MAGMA_ERR_NOT_INITIALIZED:
        return "not initialized";
    case MAGMA_ERR_NOT_SUPPORTED:
        return "not supported";
    case MAGMA_ERR_ILLEGAL_VALUE:
        return "illegal value";
    case MAGMA_ERR_NOT_FOUND:
        return "not found";
    case MAGMA_ERR_HOST_ALLOC:
        return "out of host memory";
    case MAGMA_ERR_DEVICE_ALLOC:
        return "out of device memory";
    case MAGMA_ERR_INVALID_PTR:
        return "invalid pointer";
    default:
        return error > 0 ? "numerical failure" : error > MAGMA_ERR ? "invalid argument" : "unknown error";
    }
}
