/* A queue, and one call on it. A call keeps its first failure, and skips the steps that follow. */
#ifndef SHEAF_MAGMA_CALL_H
#define SHEAF_MAGMA_CALL_H

#include <magmasparse.h>
#include <pthread.h>
#include <sheaf/sheaf.h>
#include <stdbool.h>

/* Memory that grows, and is reused from call to call. */
typedef struct buffer {
    void *memory;
    size_t bytes;
} buffer;

struct magma_queue {
    pthread_mutex_t lock; /* threads may share a queue, but not a context */
    sheaf_context *ctx;
    sheaf_context *host; /* beside a GPU, for sparse matrices in host memory; made on first use */
    bool on_gpu;
    buffer pinned, scratch;
};

typedef struct call {
    const char *name;
    sheaf_type type;
    magma_int_t count;
    magma_int_t result;
    magma_queue_t queue; /* NULL if the device did not open */
    sheaf_context *ctx;
} call;

/* Holds the queue until `end`, which returns the result. */
call begin(const char *name, sheaf_type type, magma_int_t count, magma_queue_t queue);
magma_int_t end(call *c);

/* Each records a failure and prints it, unless there is one already. */
void need(call *c, bool valid, int position);
__attribute__((format(printf, 3, 4))) void give_up(call *c, magma_int_t code, const char *format, ...);
void note_status(call *c, const sheaf_context *ctx, sheaf_status status);

/* A step: a function of Sheaf's, and its arguments after the context. */
#define RUN_ON(c, ctx, function, ...)                                                                        \
    ((c)->result ? (void)0 : note_status(c, ctx, function(ctx, __VA_ARGS__)))
#define RUN(c, function, ...) RUN_ON(c, (c)->ctx, function, __VA_ARGS__)

void wait_for_queue(call *c);

/* The queue's pinned or device memory, with room for `bytes`. NULL after a failure. */
void *take_pinned(call *c, size_t bytes);
void *take_scratch(call *c, size_t bytes);

/* The queue that NULL stands for, or else NULL and a failure of the call. */
magma_queue_t default_queue(call *c);

sheaf_scalar scalar_at(sheaf_type type, const void *value);

/* SIZE_MAX, which no allocation gets, if the product is larger. */
static inline size_t bytes_of(size_t count, size_t size)
{
    return size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
}

static inline magma_int_t smaller(magma_int_t a, magma_int_t b)
{
    return a < b ? a : b;
}

static inline magma_int_t larger(magma_int_t a, magma_int_t b)
{
    return a > b ? a : b;
}

#endif
