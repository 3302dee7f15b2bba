/* NumPy's .npz files: zip archives of .npy arrays. */
#ifndef SHEAF_CLI_NPZ_H
#define SHEAF_CLI_NPZ_H

#include "io/array.h"
#include "io/source.h"

#include <stdio.h>

/* Takes one member, whose name is in UTF-8 and without its ".npy". */
typedef bool npz_visitor(void *user, const io_source *member, const char *name, io_error *error);

/* Visits the members in the archive's order. */
bool npz_read(const char *path, npz_visitor *visit, void *user, io_error *error);

typedef struct npz_member {
    io_array array;
    const char *name; /* NULL for arr_N, as numpy.savez numbers them */
} npz_member;

/* Writes the members without compression. `path` is for messages. */
bool npz_write(FILE *file, const char *path, const npz_member *members, int64_t count, io_error *error);

#endif
