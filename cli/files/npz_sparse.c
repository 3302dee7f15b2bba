#include "npz_sparse.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHAPE, DATA, INDICES, INDPTR, ROW, COL, COORDS, OFFSETS, MEMBER_COUNT };

static const char *const member_names[] = {"shape", "data", "indices", "indptr",
                                           "row",   "col",  "coords",  "offsets"};

/* Integers are held as doubles, like those of any .npy file. */
typedef struct archive {
    const char *path;
    io_error *error;
    char *format;
    io_array members[MEMBER_COUNT];
    sheaf_sparse *a;
} archive;

static bool read_member(void *user, const io_source *source, const char *name, io_error *error)
{
    archive *in = user;
    if (strcmp(name, "format") == 0)
        return npy_read_word(source, in->format, error);
    for (int k = 0; k < MEMBER_COUNT; k++)
        if (strcmp(name, member_names[k]) == 0 && !in->members[k].values)
            return npy_read(source, &in->members[k], error) &&
                   io_array_convert(&in->members[k], in->members[k].type, SHEAF_ROW_MAJOR, source->name,
                                    error);
    return true;
}

static bool check_length(const archive *in, int k, int64_t length)
{
    const io_array *member = &in->members[k];
    if (!member->values)
        return IO_REFUSE(in->error, "%s: the array '%s' of the %s format is missing", in->path,
                         member_names[k], in->format);
    if (io_array_length(member) != length)
        return IO_REFUSE(in->error, "%s[%s]: the shape is %s, but the matrix calls for %" PRId64 " elements",
                         in->path, member_names[k], io_array_shape(member).text, length);
    return true;
}

static bool read_integer(const archive *in, int k, int64_t i, int64_t least, int64_t most, int64_t *integer)
{
    const double value = element_load(in->members[k].type, in->members[k].values, i).re;
    if (!(value >= (double)least && value <= (double)most && value == floor(value)))
        return IO_REFUSE(in->error,
                         "%s[%s]: element %" PRId64 " is %.17g, but must be an integer from %" PRId64
                         " to %" PRId64,
                         in->path, member_names[k], i, value, least, most);
    *integer = (int64_t)value;
    return true;
}

static sheaf_scalar value_at(const archive *in, int64_t i)
{
    return element_load(in->members[DATA].type, in->members[DATA].values, i);
}

static bool read_coordinates(const archive *in)
{
    const int64_t entries = io_array_length(&in->members[DATA]);
    const bool joint = in->members[COORDS].values != NULL;
    if (joint ? !check_length(in, COORDS, 2 * entries)
              : !check_length(in, ROW, entries) || !check_length(in, COL, entries))
        return false;
    for (int64_t slot = 0, row = 0, col = 0; slot < entries; slot++) {
        if (!read_integer(in, joint ? COORDS : ROW, slot, 0, in->a->rows - 1, &row) ||
            !read_integer(in, joint ? COORDS : COL, joint ? entries + slot : slot, 0, in->a->cols - 1, &col))
            return false;
        io_sparse_append(in->a, row, col, value_at(in, slot));
    }
    return true;
}

/* CSR and CSC are the case of 1 × 1 blocks. As in SciPy, slots past the last line's end do not count. */
static bool read_compressed(const archive *in, bool by_columns, int64_t height, int64_t width)
{
    sheaf_sparse *a = in->a;
    if (height == 0 || width == 0 || a->rows % height != 0 || a->cols % width != 0)
        return IO_REFUSE(in->error, "%s[data]: blocks of %" PRId64 " x %" PRId64 " do not tile the matrix",
                         in->path, height, width);
    const int64_t area = height * width, slots = io_array_length(&in->members[DATA]) / area;
    const int64_t lines = by_columns ? a->cols : a->rows / height,
                  places = by_columns ? a->rows : a->cols / width;
    int64_t slot = 0, end = 0, place = 0;
    if (!check_length(in, INDPTR, lines + 1) || !check_length(in, INDICES, slots) ||
        !read_integer(in, INDPTR, 0, 0, 0, &end))
        return false;
    for (int64_t line = 0; line < lines; line++) {
        if (!read_integer(in, INDPTR, line + 1, slot, slots, &end))
            return false;
        for (; slot < end; slot++) {
            if (!read_integer(in, INDICES, slot, 0, places - 1, &place))
                return false;
            const int64_t row = (by_columns ? place : line) * height,
                          col = (by_columns ? line : place) * width;
            for (int64_t i = 0; i < height; i++)
                for (int64_t j = 0; j < width; j++)
                    io_sparse_append(a, row + i, col + j, value_at(in, slot * area + i * width + j));
        }
    }
    return true;
}

/* data[d, j] lies at (j - offsets[d], j). Its zeros only fill the diagonals, and SciPy's tocsr drops them
 * too.
 */
static bool read_diagonals(const archive *in)
{
    const io_array *data = &in->members[DATA];
    if (!check_length(in, OFFSETS, data->rows))
        return false;
    for (int64_t d = 0, offset = 0; d < data->rows; d++) {
        if (!read_integer(in, OFFSETS, d, INT32_MIN, INT32_MAX, &offset))
            return false;
        for (int64_t col = offset > 0 ? offset : 0;
             col < data->cols && col < in->a->cols && col - offset < in->a->rows; col++) {
            const sheaf_scalar value = value_at(in, d * data->cols + col);
            if (value.re != 0 || value.im != 0)
                io_sparse_append(in->a, col - offset, col, value);
        }
    }
    return true;
}

static bool read_entries(const archive *in)
{
    const io_array *data = &in->members[DATA];
    const int axes = 2 + data->stacked + data->outer.count - data->vector;
    const bool by_columns = strcmp(in->format, "csc") == 0;
    if ((by_columns || strcmp(in->format, "csr") == 0) && axes == 1)
        return read_compressed(in, by_columns, 1, 1);
    if (strcmp(in->format, "coo") == 0 && axes == 1)
        return read_coordinates(in);
    if (strcmp(in->format, "dia") == 0 && axes == 2)
        return read_diagonals(in);
    if (strcmp(in->format, "bsr") == 0 && axes == 3)
        return read_compressed(in, false, data->rows, data->cols);
    return IO_REFUSE(in->error,
                     "%s: the format is '%s' with data of shape %s, but must be csr, csc or coo with one "
                     "axis, dia with two, or bsr with three",
                     in->path, in->format, io_array_shape(data).text);
}

static bool allocate_matrix(const archive *in)
{
    const io_array *data = &in->members[DATA];
    const int64_t axes = io_array_length(&in->members[SHAPE]);
    if (axes != 2)
        return IO_REFUSE(in->error,
                         "%s: the sparse array's number of axes is %" PRId64 ", but a matrix has 2", in->path,
                         axes);
    io_array shape = {.type = data->type};
    return read_integer(in, SHAPE, 0, 0, INT32_MAX, &shape.rows) &&
           read_integer(in, SHAPE, 1, 0, INT32_MAX, &shape.cols) &&
           io_sparse_allocate(in->a, &shape, io_array_length(data), in->path, in->error);
}

bool npz_read_sparse(const npz_file *file, sheaf_sparse *a, bool *whole, char format[NPY_WORD_MAX],
                     io_error *error)
{
    archive in = {.path = file->name, .error = error, .format = format, .a = a};
    format[0] = '\0';
    const bool done = npz_read(file, read_member, &in, error) && allocate_matrix(&in) && read_entries(&in);
    *whole = in.members[DATA].whole;
    for (int k = 0; k < MEMBER_COUNT; k++)
        free(in.members[k].values);
    return done && (!*whole || io_sparse_check_repeats(a, file->name, error));
}

static npz_member vector_member(const char *name, const char *type, int item_size, int64_t length,
                                const void *values)
{
    return (npz_member){
        .array = {.count = 1, .rows = length, .cols = 1, .vector = true, .values = (void *)values},
        .name = name,
        .type = type,
        .item_size = item_size};
}

bool npz_write_sparse(FILE *file, const char *path, const sheaf_sparse *a, io_error *error)
{
    const int64_t shape[] = {a->rows, a->cols};
    const char *index_type = a->index_bits == 64 ? "i8" : "i4";
    npz_member members[] = {
        vector_member("data", NULL, 0, a->entries, a->values), vector_member("format", "S3", 3, 1, "csr"),
        vector_member("shape", "i8", sizeof *shape, 2, shape),
        vector_member("indptr", index_type, a->index_bits / 8, a->rows + 1, a->starts),
        vector_member("indices", index_type, a->index_bits / 8, a->entries, a->col_indices)};
    members[0].array.type = a->type;
    members[1].is_scalar = true;
    return npz_write(file, path, members, sizeof members / sizeof *members, error);
}
