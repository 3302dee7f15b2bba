#include "output.h"

#include "io/market.h"
#include "io/npy.h"
#include "npz.h"
#include "npz_sparse.h"
#include "progress.h"
#include "whole_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool find_format(const char *path, io_format *format, io_error *error)
{
    static const char *const endings[] = {[IO_MATRIX_MARKET] = ".mtx", [IO_NPY] = ".npy", [IO_NPZ] = ".npz"};
    const char *ending = strrchr(path, '.');
    for (*format = IO_MATRIX_MARKET; ending && *format <= IO_NPZ; ++*format)
        if (strcasecmp(ending, endings[*format]) == 0)
            return true;
    return IO_REFUSE(error, "%s: the output's name must end in .npy, .npz or .mtx", path);
}

io_format output_format(const char *path)
{
    io_format format = IO_NPY;
    io_error unused;
    (void)find_format(path, &format, &unused);
    return format;
}

bool output_check_paths(const char *const *paths, int count, io_error *error)
{
    io_format format = IO_NPY;
    bool usable = true;
    for (int i = 0; usable && i < count; i++)
        usable = !paths[i] || (find_format(paths[i], &format, error) && whole_file_open(paths[i], error));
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

/* The whole result as the one array of a .npy or .mtx file. */
static bool single_array(const char *path, io_format format, const result *made, io_array *array,
                         io_error *error)
{
    if (format == IO_MATRIX_MARKET && made->batch.count != 1)
        return IO_REFUSE(error, "%s: a .mtx file holds one matrix, but there are %" PRId64 "; use .npz", path,
                         made->batch.count);
    if (!result_array(made, 0, made->batch.count, array))
        return IO_REFUSE(error, "%s: a .npy file holds results of one size, but these differ; use .npz",
                         path);
    array->stacked = array->stacked || has_stack(made->a) || has_stack(made->b);
    return true;
}

bool output_check_shapes(const char *path, const result *made, io_error *error)
{
    io_format format = IO_NPZ;
    io_array array;
    if (path && !find_format(path, &format, error))
        return false;
    return format == IO_NPZ || single_array(path, format, made, &array, error);
}

/* Gives the result the names and stacks of an input. False if the results of one stack differ in size. */
static bool name_members(const result *made, const operand *input, npz_member *members)
{
    for (int64_t p = 0; p < input->part_count; p++) {
        const part *each = &input->parts[p];
        if (!result_array(made, each->first, each->first + each->array.count, &members[p].array))
            return false;
        members[p].array.stacked = each->array.stacked;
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

static bool write_format(FILE *file, const char *path, const result *made, io_error *error)
{
    io_format format = IO_NPZ;
    io_array array;
    if (!find_format(path, &format, error))
        return false;
    if (format == IO_NPZ)
        return write_npz(file, path, made, error);
    if (!single_array(path, format, made, &array, error))
        return false;
    const bool written = format == IO_NPY ? npy_write(file, &array) : market_write_dense(file, &array);
    return written || IO_ERRNO(error, path, "write", errno);
}

bool output_write_all(const output *outputs, int count, io_error *error)
{
    for (const output *each = outputs; each < outputs + count; each++) {
        if (!each->path)
            continue;
        progress_stage("writing");
        FILE *file = whole_file_open(each->path, error);
        if (!file || !write_format(file, each->path, each->made, error)) {
            whole_files_discard();
            return false;
        }
    }
    return whole_files_commit(error);
}

bool output_write_sparse(const char *path, const sheaf_sparse *a, io_error *error)
{
    progress_stage("writing");
    FILE *file = whole_file_open(path, error);
    if (file && (output_format(path) == IO_NPZ
                     ? npz_write_sparse(file, path, a, error)
                     : market_write_sparse(file, a) || IO_ERRNO(error, path, "write", errno)))
        return whole_files_commit(error);
    whole_files_discard();
    return false;
}

bool output_write(const char *path, const result *made, io_error *error)
{
    return output_write_all(&(output){path, made}, 1, error);
}
