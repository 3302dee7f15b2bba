/* The elements of a .npy file. Those of Sheaf's own types are read straight into their final place. */
#include "io/npy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static io_array describe_array(const npy_header *header)
{
    const bool is_complex = header->kind == 'c';
    const bool is_single = header->item_size == (is_complex ? 8 : 4) && (is_complex || header->kind == 'f');
    io_array array = {.type = type_with(is_complex, is_single),
                      .order = header->fortran_order ? SHEAF_COLUMN_MAJOR : SHEAF_ROW_MAJOR,
                      .stacked = header->axes >= 3,
                      .vector = header->axes == 1,
                      .whole = header->kind != 'f' && !is_complex};
    const int batch_axes = array.stacked ? header->axes - 2 : 0;
    array.count = 1;
    for (int k = 0; k < batch_axes; k++)
        array.count = io_product(array.count, header->shape[k]);
    for (; array.outer.count < batch_axes - 1; array.outer.count++)
        array.outer.sizes[array.outer.count] = header->shape[array.outer.count];
    array.rows = header->shape[batch_axes];
    array.cols = array.vector ? 1 : header->shape[batch_axes + 1];
    return array;
}

static void swap_bytes(unsigned char *values, int64_t bytes, int word)
{
    for (int64_t start = 0; start < bytes; start += word)
        for (int64_t low = start, high = start + word - 1; low < high; low++, high--) {
            const unsigned char kept = values[low];
            values[low] = values[high];
            values[high] = kept;
        }
}

static double integer_value(const npy_header *header, const char *item)
{
    union {
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } as = {0};
    memcpy(&as, item, (size_t)header->item_size);
    if (header->kind == 'b')
        return as.u8 != 0;
    const bool is_signed = header->kind == 'i';
    switch (header->item_size) {
    case 1:
        return is_signed ? (double)as.i8 : (double)as.u8;
    case 2:
        return is_signed ? (double)as.i16 : (double)as.u16;
    case 4:
        return is_signed ? (double)as.i32 : (double)as.u32;
    default:
        return is_signed ? (double)as.i64 : (double)as.u64;
    }
}

/* A double holds an integer if it holds the part before the trailing zero bits. */
static bool check_exact(const npy_header *header, const io_array *array, const char *name, io_error *error)
{
    const int64_t length = header->item_size == sizeof(uint64_t) ? io_array_length(array) : 0;
    for (int64_t i = 0; i < length; i++) {
        const uint64_t bits = ((const uint64_t *)array->values)[i];
        const bool negative = header->kind == 'i' && bits > INT64_MAX;
        const uint64_t size = negative ? -bits : bits;
        if (size && size >> __builtin_ctzll(size) > (uint64_t)IO_WHOLE_LIMIT)
            return IO_REFUSE(error,
                             "%s: element %" PRId64 " is the integer %s%" PRIu64
                             ", which double precision would round; save it as float64 to accept that",
                             name, i, negative ? "-" : "", size);
    }
    return true;
}

/* From the last to the first, so that no double overwrites an integer that is still to be read. */
static void widen_integers(const npy_header *header, void *values, int64_t length)
{
    for (int64_t i = length - 1; i >= 0; i--)
        ((double *)values)[i] = integer_value(header, (const char *)values + i * header->item_size);
}

/* In Fortran's order a stack is a column-major matrix with one row for each index of its first axis, and each
 * row is such a stack of the other axes. */
static bool separate_members(io_array *array, const char *name, io_error *error)
{
    const io_axes batch = io_array_batch_axes(array);
    io_array tables = {.type = array->type, .count = 1, .rows = 1, .cols = io_array_length(array)};
    for (int k = 0; tables.cols > 0 && k < batch.count; k++) {
        tables.count *= tables.rows;
        tables.rows = batch.sizes[k];
        tables.cols /= tables.rows;
        tables.order = SHEAF_COLUMN_MAJOR;
        tables.values = array->values;
        if (!io_array_convert(&tables, tables.type, SHEAF_ROW_MAJOR, name, error))
            return false;
        array->values = tables.values;
    }
    return true;
}

bool npy_read(const io_source *source, io_array *array, io_error *error)
{
    npy_header header;
    *array = (io_array){0};
    if (!npy_read_header(source, &header, error))
        return false;
    *array = describe_array(&header);

    const int64_t length = io_array_length(array), bytes = io_product(length, header.item_size);
    if (bytes > source->capacity - header.bytes)
        return IO_REFUSE(error,
                         "%s: header: shape %s needs %.0f bytes, but at most %" PRId64
                         " follow; the file is cut off or the header is wrong",
                         source->name, io_array_shape(array).text,
                         (double)array->count * (double)array->rows * (double)array->cols * header.item_size,
                         source->capacity - header.bytes);
    if (!io_array_allocate(array, source->name, error))
        return false;

    /* Reading on to the end also makes a compressed source verify its checksum. */
    char beyond = 0;
    const int64_t got = source->read(source, array->values, bytes, error);
    const int64_t extra = got < 0 ? got : source->read(source, &beyond, 1, error);
    if (extra < 0)
        return false;
    if (got + extra != bytes)
        return IO_REFUSE(error, "%s: byte %" PRId64 ": the file %s the end of its array of shape %s",
                         source->name, header.bytes + got, extra ? "goes on after" : "is cut off before",
                         io_array_shape(array).text);

    if (header.swapped)
        swap_bytes(array->values, bytes, header.kind == 'c' ? header.item_size / 2 : header.item_size);
    if (array->whole && !check_exact(&header, array, source->name, error))
        return false;
    if (array->whole)
        widen_integers(&header, array->values, length);
    return !(array->stacked && header.fortran_order) || separate_members(array, source->name, error);
}

bool npy_write(FILE *file, const io_array *array)
{
    char header[NPY_HEADER_BYTES];
    npy_format_header(array, header);
    const size_t bytes = (size_t)(io_array_length(array) * element_size(array->type));
    return fwrite(header, 1, sizeof header, file) == sizeof header &&
           fwrite(array->values, 1, bytes, file) == bytes;
}
