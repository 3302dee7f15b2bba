#include "output.h"

#include "io/gzip.h"
#include "io/market.h"
#include "io/npy.h"
#include "io/table.h"
#include "npz.h"
#include "npz_sparse.h"
#include "process/progress.h"
#include "whole_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What an output's name asks for. */
typedef struct file_kind {
    const char *ending;
    io_format format;
    char separator; /* of a table */
    bool is_gzipped;
} file_kind;

static bool find_kind(const char *path, file_kind *kind, io_error *error)
{
    static const file_kind kinds[] = {{".mtx", IO_MATRIX_MARKET, 0, false}, {".npy", IO_NPY, 0, false},
                                      {".npz", IO_NPZ, 0, false},           {".csv", IO_TABLE, ',', false},
                                      {".tsv", IO_TABLE, '\t', false},      {".txt", IO_TABLE, ' ', false}};
    *kind = (file_kind){.format = IO_TABLE, .separator = ' '};
    if (io_is_standard(path))
        return true;
    const char *dot = strrchr(path, '.');
    const bool is_gzipped = dot && strcasecmp(dot, ".gz") == 0;
    const char *end = is_gzipped ? dot : strchr(path, '\0');
    for (const file_kind *each = kinds; each < kinds + sizeof kinds / sizeof kinds[0]; each++) {
        const size_t length = strlen(each->ending);
        if ((size_t)(end - path) >= length && strncasecmp(end - length, each->ending, length) == 0 &&
            !(is_gzipped && each->format == IO_NPZ)) {
            *kind = *each;
            kind->is_gzipped = is_gzipped;
            return true;
        }
    }
    return IO_REFUSE(error,
                     "%s: the output's name must end in .npy, .npz or .mtx, or for a table in .csv, .tsv or "
                     ".txt; .gz may follow all but .npz",
                     path);
}

static file_kind kind_of(const char *path)
{
    file_kind kind;
    io_error unused;
    (void)find_kind(path, &kind, &unused);
    return kind;
}

io_format output_format(const char *path)
{
    return kind_of(path).format;
}

bool output_holds_sparse(const char *path)
{
    return io_is_standard(path) || output_format(path) == IO_MATRIX_MARKET || output_format(path) == IO_NPZ;
}

bool output_check_paths(const char *const *paths, int count, io_error *error)
{
    file_kind kind;
    bool usable = true;
    for (int i = 0; usable && i < count; i++)
        usable = !paths[i] || (find_kind(paths[i], &kind, error) && whole_file_open(paths[i], error));
    whole_files_discard();
    return usable;
}

static bool has_stack(const operand *input)
{
    for (int64_t p = 0; p < input->part_count; p++)
        if (input->parts[p].array.stacked)
            return true;
    return false;
}

/* The whole result as one array, with the batch axes of an input. False if its members differ in size. */
static bool single_array(const result *made, io_array *array)
{
    if (!result_array(made, 0, made->batch.count, array))
        return false;
    array->stacked = array->stacked || has_stack(made->a) || has_stack(made->b);
    const operand *inputs[] = {made->a, made->b};
    for (int i = 0; i < 2; i++)
        if (inputs[i]->part_count == 1 && inputs[i]->count == array->count &&
            inputs[i]->parts->array.outer.count > array->outer.count)
            array->outer = inputs[i]->parts->array.outer;
    return true;
}

/* Finds the format and, unless it is .npz, the array to write. Standard output gets the plainest format that
 * holds the result. */
static bool fit_result(const char *path, const result *made, io_format *format, io_array *array,
                       io_error *error)
{
    *format = output_format(path);
    if (*format == IO_NPZ)
        return true;
    const bool is_even = single_array(made, array), is_flat = is_even && (array->count == 1 || array->vector);
    if (io_is_standard(path)) {
        *format = is_flat ? IO_TABLE : is_even ? IO_NPY : IO_NPZ;
        return is_flat || !isatty(STDOUT_FILENO) ||
               IO_REFUSE(error, "standard output: these results need a binary format, but it is a terminal; "
                                "name a .npz file");
    }
    if (*format == IO_MATRIX_MARKET && made->batch.count != 1)
        return IO_REFUSE(error, "%s: a .mtx file holds one matrix, but there are %" PRId64 "; use .npz", path,
                         made->batch.count);
    if (*format == IO_TABLE && !is_flat)
        return IO_REFUSE(error,
                         "%s: a table holds one matrix, or vectors of one length, but these %" PRId64
                         " results are neither; use .npz",
                         path, made->batch.count);
    return is_even ||
           IO_REFUSE(error, "%s: a .npy file holds results of one size, but these differ; use .npz", path);
}

bool output_check_shapes(const char *path, const result *made, io_error *error)
{
    io_format format = IO_NPZ;
    io_array array;
    return !path || fit_result(path, made, &format, &array, error);
}

/* Gives the result the names and stacks of an input. False if the results of one stack differ in size. */
static bool name_members(const result *made, const operand *input, npz_member *members)
{
    for (int64_t p = 0; p < input->part_count; p++) {
        const part *each = &input->parts[p];
        if (!result_array(made, each->first, each->first + each->array.count, &members[p].array))
            return false;
        members[p].array.stacked = each->array.stacked;
        members[p].array.outer = each->array.outer;
        members[p].name = each->name;
    }
    return true;
}

/* The first input that has names for all of the result, or NULL. */
static bool find_names(const result *made, const operand **found, io_error *error)
{
    const operand *inputs[] = {made->a, made->b};
    *found = NULL;
    for (int i = 0; i < 2 && !*found; i++) {
        bool named = false;
        if (!operand_is_named(inputs[i], &named, error))
            return false;
        if (named && inputs[i]->count == made->batch.count)
            *found = inputs[i];
    }
    return true;
}

static bool write_npz(FILE *file, const char *path, const result *made, io_error *error)
{
    const operand *names = NULL;
    if (!find_names(made, &names, error))
        return false;
    int64_t count = names ? names->part_count : 0;
    npz_member *members = io_allocate(count + made->batch.count, sizeof(npz_member), path, error);
    if (!members)
        return false;
    if (!names || !name_members(made, names, members))
        for (count = 0; count < made->batch.count; count++) {
            members[count].name = NULL;
            (void)result_array(made, count, count + 1, &members[count].array);
        }
    const bool done = npz_write(file, path, members, count, error);
    free(members);
    return done;
}

static bool write_dense(FILE *file, const char *path, const result *made, io_error *error)
{
    io_format format = IO_NPZ;
    io_array array;
    if (!fit_result(path, made, &format, &array, error))
        return false;
    if (format == IO_NPZ)
        return write_npz(file, path, made, error);
    const bool written = format == IO_NPY     ? npy_write(file, &array)
                         : format == IO_TABLE ? table_write(file, &array, kind_of(path).separator)
                                              : market_write_dense(file, &array);
    return written || IO_ERRNO(error, path, "write", errno);
}

static bool write_sparse(FILE *file, const char *path, const sheaf_sparse *a, io_error *error)
{
    if (output_format(path) == IO_NPZ)
        return npz_write_sparse(file, path, a, error);
    return market_write_sparse(file, a) || IO_ERRNO(error, path, "write", errno);
}

/* Adds a file with `made`, or else with `a`, to the set of whole files, which a failure discards. */
static bool write_file(const char *path, const result *made, const sheaf_sparse *a, io_error *error)
{
    progress_stage("writing");
    FILE *file = whole_file_open(path, error);
    FILE *stream = file && kind_of(path).is_gzipped ? gzip_open(file) : file;
    if (file && !stream)
        io_describe_errno(error, path, "write", errno);
    bool done =
        stream && (made ? write_dense(stream, path, made, error) : write_sparse(stream, path, a, error));
    if (stream && stream != file && fclose(stream) != 0 && done)
        done = IO_ERRNO(error, path, "write", errno);
    if (!done)
        whole_files_discard();
    return done;
}

bool output_write_all(const output *outputs, int count, io_error *error)
{
    /* Standard output cannot be taken back, so it comes last. */
    const output *last = NULL;
    for (const output *each = outputs; each < outputs + count; each++)
        if (io_is_standard(each->path))
            last = each;
        else if (each->path && !write_file(each->path, each->made, NULL, error))
            return false;
    return (!last || write_file(last->path, last->made, NULL, error)) && whole_files_commit(error);
}

bool output_write_sparse(const char *path, const sheaf_sparse *a, io_error *error)
{
    return write_file(path, NULL, a, error) && whole_files_commit(error);
}

bool output_write(const char *path, const result *made, io_error *error)
{
    return output_write_all(&(output){path, made}, 1, error);
}
