/* Host arrays that are freed together, and whose allocation is checked once for several. */
#ifndef SHEAF_DIRECT_POOL_H
#define SHEAF_DIRECT_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct pool {
    union pool_block *last;
    bool failed; /* a request was refused, and so are all later ones */
} pool;

/* Zeroed elements, or NULL. */
void *pool_take(pool *p, int64_t count, size_t size);
#define TAKE(p, count, type) ((type *)pool_take(p, count, sizeof(type)))

/* Integers that are all -1, or NULL. */
int32_t *take_unset(pool *p, int64_t count);

/* Frees the arrays. The pool can be used again. */
void pool_drain(pool *p);
/* Frees those that were taken since the pool was `earlier`. */
void pool_return_to(pool *p, pool earlier);

#endif
