/* Public structs that begin with their size, so that they can grow. */
#ifndef SHEAF_RUNTIME_SIZED_H
#define SHEAF_RUNTIME_SIZED_H

#include "runtime/context.h"
#include <string.h>

/* Copies the caller's struct, of which a later version may be longer. NULL gives zeros. */
static inline sheaf_status read_sized(sheaf_context *ctx, const char *function, const char *name,
                                      const void *given, void *own, size_t size)
{
    memset(own, 0, size);
    if (given && *(const size_t *)given < size)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: %s.size is %zu, but must be the struct's size, %zu",
                    function, name, *(const size_t *)given, size);
    if (given)
        memcpy(own, given, size);
    return SHEAF_OK;
}

#endif
