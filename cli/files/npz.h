/* NumPy's .npz files: zip archives of .npy arrays. */
#ifndef SHEAF_CLI_NPZ_H
#define SHEAF_CLI_NPZ_H

#include "io/array.h"
#include "io/source.h"

#include <stdio.h>
#include <zip.h>

/* Takes one member, whose name is in UTF-8 and without its ".npy". */
typedef bool npz_visitor(void *user, const io_source *member, const char *name, io_error *error);

typedef struct npz_file {
    const char *name;
    zip_t *archive;
    char *bytes; /* of a pipe */
} npz_file;

/* Close the file even if this fails. */
bool npz_open(npz_file *file, const io_source *source, io_error *error);
void npz_close(npz_file *file);

/* Whether it has the members that all of SciPy's sparse archives have. */
bool npz_is_sparse(const npz_file *file);

/* Visits the members in the archive's order. */
bool npz_read(const npz_file *file, npz_visitor *visit, void *user, io_error *error);

typedef struct npz_member {
    io_array array;
    const char *name; /* NULL for arr_N, as numpy.savez numbers them */
    /* For elements that are none of Sheaf's: NumPy's name for them, such as i4, and their size. */
    const char *type;
    int item_size;
    bool is_scalar; /* one such element, without axes */
} npz_member;

/* Writes the members without compression. `path` is for messages. */
bool npz_write(FILE *file, const char *path, const npz_member *members, int64_t count, io_error *error);

#endif
