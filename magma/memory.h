/* Copies and arrays of pointers, for elements of any size. */
#ifndef SHEAF_MAGMA_MEMORY_H
#define SHEAF_MAGMA_MEMORY_H

#include "call.h"

/* A vector is one row, with its increments for leading dimensions. */
typedef struct copy {
    magma_int_t rows, cols, size;
    const void *from;
    magma_int_t from_ld;
    void *to;
    magma_int_t to_ld;
    bool waits;
    bool has_size; /* the size is an argument, which moves the later ones */
} copy;

void copy_vector(const char *name, copy what, magma_queue_t queue);
void copy_matrix(const char *name, copy what, magma_queue_t queue);

/* Offsets and strides are in bytes. */
void set_pointers(const char *name, void **out, const void *base, int64_t offset, int64_t stride,
                  magma_int_t count, magma_queue_t queue);
void displace_pointers(const char *name, void **out, void **in, int64_t offset, magma_int_t count,
                       magma_queue_t queue);

static inline int64_t offset_of(int64_t row, int64_t column, int64_t ld, size_t size)
{
    return (int64_t)((uint64_t)(row + column * ld) * size);
}

#endif
