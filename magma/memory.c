/* Allocations, copies and arrays of pointers. */
#include "memory.h"

#include <stdlib.h>

/* As in MAGMA, an empty array gets an address too. Lack of memory prints nothing: programs probe for it. */
enum { LEAST_BYTES = 16, HOST_ALIGNMENT = 64 };

static magma_int_t allocate(const char *name, void **memory, size_t bytes, bool pinned)
{
    call c = begin(name, SHEAF_I32, 0, NULL);
    need(&c, memory, 1);
    if (memory)
        *memory = NULL;
    if (!c.result &&
        (pinned ? sheaf_malloc_pinned : sheaf_malloc)(c.ctx, memory, bytes ? bytes : LEAST_BYTES))
        c.result = pinned ? MAGMA_ERR_HOST_ALLOC : MAGMA_ERR_DEVICE_ALLOC;
    return end(&c);
}

static magma_int_t release(const char *name, void *memory, bool pinned)
{
    if (!memory)
        return MAGMA_SUCCESS;
    call c = begin(name, SHEAF_I32, 0, NULL);
    RUN(&c, (pinned ? sheaf_free_pinned : sheaf_free), memory);
    return end(&c);
}

magma_int_t magma_malloc(magma_ptr *memory, size_t bytes)
{
    return allocate(__func__, memory, bytes, false);
}

magma_int_t magma_malloc_pinned(void **memory, size_t bytes)
{
    return allocate(__func__, memory, bytes, true);
}

magma_int_t magma_malloc_cpu(void **memory, size_t bytes)
{
    call c = {.name = __func__};
    need(&c, memory, 1);
    if (!memory)
        return c.result;
    if (bytes <= PTRDIFF_MAX && !posix_memalign(memory, HOST_ALIGNMENT, bytes ? bytes : LEAST_BYTES))
        return MAGMA_SUCCESS;
    *memory = NULL;
    return MAGMA_ERR_HOST_ALLOC;
}

magma_int_t magma_free(magma_ptr memory)
{
    return release(__func__, memory, false);
}

magma_int_t magma_free_pinned(void *memory)
{
    return release(__func__, memory, true);
}

magma_int_t magma_free_cpu(void *memory)
{
    free(memory);
    return MAGMA_SUCCESS;
}

/* `counts` is the number of arguments that give the shape. */
static void run_copy(const char *name, copy what, int counts, magma_queue_t queue)
{
    call c = begin(name, SHEAF_I32, 0, queue);
    const int before = counts + what.has_size;
    const bool empty = !what.rows || !what.cols;
    need(&c, what.rows >= 0, 1);
    need(&c, what.cols >= 0, counts);
    need(&c, what.size > 0, before);
    need(&c, empty || what.from, before + 1);
    need(&c, empty || what.from_ld >= what.rows, before + 2);
    need(&c, empty || what.to, before + 3);
    need(&c, empty || what.to_ld >= what.rows, before + 4);
    const size_t size = (size_t)what.size;
    RUN(&c, sheaf_copy_lines, what.to, size * (size_t)what.to_ld, what.from, size * (size_t)what.from_ld,
        size * (size_t)what.rows, (size_t)what.cols);
    if (what.waits)
        wait_for_queue(&c);
    end(&c);
}

void copy_vector(const char *name, copy what, magma_queue_t queue)
{
    run_copy(name, what, 1, queue);
}

void copy_matrix(const char *name, copy what, magma_queue_t queue)
{
    run_copy(name, what, 2, queue);
}

#define COPIES(vector, matrix, waits)                                                                        \
    void vector(magma_int_t n, magma_int_t element_size, const void *from, magma_int_t from_inc, void *to,   \
                magma_int_t to_inc, magma_queue_t queue)                                                     \
    {                                                                                                        \
        copy_vector(__func__, (copy){1, n, element_size, from, from_inc, to, to_inc, waits, true}, queue);   \
    }                                                                                                        \
    void matrix(magma_int_t m, magma_int_t n, magma_int_t element_size, const void *from,                    \
                magma_int_t from_ld, void *to, magma_int_t to_ld, magma_queue_t queue)                       \
    {                                                                                                        \
        copy_matrix(__func__, (copy){m, n, element_size, from, from_ld, to, to_ld, waits, true}, queue);     \
    }

COPIES(magma_setvector, magma_setmatrix, true)
COPIES(magma_getvector, magma_getmatrix, true)
COPIES(magma_copyvector, magma_copymatrix, true)
COPIES(magma_setvector_async, magma_setmatrix_async, false)
COPIES(magma_getvector_async, magma_getmatrix_async, false)
COPIES(magma_copyvector_async, magma_copymatrix_async, false)

void set_pointers(const char *name, void **out, const void *base, int64_t offset, int64_t stride,
                  magma_int_t count, magma_queue_t queue)
{
    call c = begin(name, SHEAF_I32, count, queue);
    need(&c, out || count <= 0, 1);
    need(&c, count >= 0, 7);
    RUN(&c, sheaf_fill_pointers, out, base ? (const char *)base + offset : NULL, stride, count);
    end(&c);
}

void displace_pointers(const char *name, void **out, void **in, int64_t offset, magma_int_t count,
                       magma_queue_t queue)
{
    call c = begin(name, SHEAF_I32, count, queue);
    need(&c, out || count <= 0, 1);
    need(&c, in || count <= 0, 2);
    need(&c, count >= 0, 6);
    RUN(&c, sheaf_shift_pointers, out, in, offset, count);
    end(&c);
}
