#include "io/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, TRANSPOSE_TILE = 32 };

bool io_axes_equal(const io_axes *a, const io_axes *b)
{
    return a->count == b->count && memcmp(a->sizes, b->sizes, (size_t)a->count * sizeof *a->sizes) == 0;
}

io_axes io_array_batch_axes(const io_array *array)
{
    io_axes axes = array->outer;
    int64_t last = array->count;
    for (int k = 0; k < axes.count; k++)
        last /= axes.sizes[k];
    if (array->stacked)
        axes.sizes[axes.count++] = last;
    return axes;
}

io_shape_text io_array_shape(const io_array *array)
{
    const io_axes batch = io_array_batch_axes(array);
    io_shape_text shape = {"("};
    size_t used = 1;
    for (int k = 0; k < batch.count; k++)
        used +=
            (size_t)snprintf(shape.text + used, sizeof shape.text - used, "%" PRId64 ", ", batch.sizes[k]);
    if (array->vector)
        (void)snprintf(shape.text + used, sizeof shape.text - used, "%" PRId64 "%s)", array->rows,
                       array->stacked ? "" : ",");
    else
        (void)snprintf(shape.text + used, sizeof shape.text - used, "%" PRId64 ", %" PRId64 ")", array->rows,
                       array->cols);
    return shape;
}

int64_t io_product(int64_t a, int64_t b)
{
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

int64_t io_array_length(const io_array *array)
{
    return io_product(io_product(array->rows, array->cols), array->count);
}

void *io_allocate(int64_t count, int64_t size, const char *name, io_error *error)
{
    /* The system may grant more than it has, and kill the process that uses it. */
    const int64_t bytes = io_product(count, size);
    const int64_t installed = io_product(sysconf(_SC_PHYS_PAGES), sysconf(_SC_PAGESIZE));
    char *memory = bytes < installed ? calloc(bytes > 0 ? (size_t)bytes : 1, 1) : NULL;
    if (!memory) {
        io_describe(error, IO_NO_RESOURCE, "%s: out of memory: it needs %.3g GB", name,
                    1e-9 * (double)count * (double)size);
        return NULL;
    }
    /* With small pages, the faults cost more than reading a file into them. */
    const int64_t skipped = (int64_t)(-(uintptr_t)memory % HUGE_PAGE);
    if (bytes - skipped >= HUGE_PAGE)
        (void)madvise(memory + skipped, (size_t)((bytes - skipped) / HUGE_PAGE * HUGE_PAGE), MADV_HUGEPAGE);
    return memory;
}

static int64_t at_least_one(int64_t size)
{
    return size > 0 ? size : 1;
}

bool io_array_allocate(io_array *array, const char *name, io_error *error)
{
    if (array->rows > INT32_MAX || array->cols > INT32_MAX)
        return IO_REFUSE(error, "%s: shape %s is past the limit of %d rows or columns", name,
                         io_array_shape(array).text, INT32_MAX);

    const int64_t length = io_array_length(array);
    const int64_t extent = io_product(io_product(at_least_one(array->rows), at_least_one(array->cols)),
                                      at_least_one(array->count));
    if (length == 0 && extent > IO_EMPTY_EXTENT_MAX)
        return IO_REFUSE(error, "%s: shape %s has no elements, and its other axes are past the limit of %d",
                         name, io_array_shape(array).text, IO_EMPTY_EXTENT_MAX);

    array->values = io_allocate(length, element_size(array->type), name, error);
    return array->values != NULL;
}

/* Copies the matrix that starts at element `start` into the other order. */
static void reorder(const io_array *from, const io_array *to, int64_t start)
{
    const int64_t lines = from->order == SHEAF_ROW_MAJOR ? from->rows : from->cols;
    const int64_t length = from->order == SHEAF_ROW_MAJOR ? from->cols : from->rows;
    for (int64_t tile = 0; tile < lines; tile += TRANSPOSE_TILE)
        for (int64_t i = 0; i < length; i++)
            for (int64_t line = tile; line < lines && line < tile + TRANSPOSE_TILE; line++)
                element_store(to->type, to->values, start + i * lines + line,
                              element_load(from->type, from->values, start + line * length + i));
}

bool io_array_convert(io_array *array, sheaf_type type, sheaf_order order, const char *name, io_error *error)
{
    if (array->rows <= 1 || array->cols <= 1)
        array->order = order;
    if (array->type == type && array->order == order)
        return true;

    io_array converted = *array;
    converted.type = type;
    converted.order = order;
    if (!io_array_allocate(&converted, name, error))
        return false;

    const int64_t length = io_array_length(array);
    if (array->order == order)
        for (int64_t i = 0; i < length; i++)
            element_store(type, converted.values, i, element_load(array->type, array->values, i));
    else
        for (int64_t start = 0; start < length; start += array->rows * array->cols)
            reorder(array, &converted, start);
    free(array->values);
    *array = converted;
    return true;
}
