#include "direct/pool.h"
#include "runtime/context.h"
#include "runtime/stop.h"

#include <stdlib.h>
#include <string.h>

typedef union pool_block {
    union pool_block *previous;
    max_align_t alignment;
} pool_block;

void *pool_take(pool *p, int64_t count, size_t size)
{
    stop_point();
    pool_block *block = NULL;
    if (!p->failed && host_has_room((double)count * (double)size))
        block = calloc(1, sizeof *block + (size_t)count * size);
    p->failed = !block;
    if (!block)
        return NULL;
    block->previous = p->last;
    p->last = block;
    return block + 1;
}

int32_t *take_unset(pool *p, int64_t count)
{
    int32_t *integers = TAKE(p, count, int32_t);
    return integers ? memset(integers, -1, (size_t)count * sizeof *integers) : NULL;
}

void pool_return_to(pool *p, pool earlier)
{
    while (p->last != earlier.last) {
        pool_block *block = p->last;
        p->last = block->previous;
        free(block);
    }
}

void pool_drain(pool *p)
{
    pool_return_to(p, (pool){0});
    p->failed = false;
}
