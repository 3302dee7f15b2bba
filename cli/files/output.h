/* Saving a result, in the format that the file's name asks for. Without a path, each of these does nothing.
 */
#ifndef SHEAF_CLI_OUTPUT_H
#define SHEAF_CLI_OUTPUT_H

#include "result.h"

/* Checks that the names have known endings, and that a different file can be created at each. */
bool output_check_paths(const char *const *paths, int count, io_error *error);

/* The format of a name that has passed that check, and whether it can be sparse. */
io_format output_format(const char *path);
bool output_holds_sparse(const char *path);

/* Checks that the format can hold the result's shapes. */
bool output_check_shapes(const char *path, const result *made, io_error *error);

bool output_write(const char *path, const result *made, io_error *error);

/* Writes 0-based CSR as .npz or Matrix Market, or COO as the latter. */
bool output_write_sparse(const char *path, const sheaf_sparse *a, io_error *error);

typedef struct output {
    const char *path;
    const result *made;
} output;

/* Writes all the files, or changes none. */
bool output_write_all(const output *outputs, int count, io_error *error);

#endif
