/* Saving a result, in the format that the file's name asks for. Without a path, each of these does nothing.
 */
#ifndef SHEAF_CLI_OUTPUT_H
#define SHEAF_CLI_OUTPUT_H

#include "result.h"

/* Checks that the name has a known ending, and that a file can be created there. */
bool output_check_path(const char *path, io_error *error);

/* Checks that the format can hold the result's shapes. */
bool output_check_shapes(const char *path, const result *made, io_error *error);

bool output_write(const char *path, const result *made, io_error *error);

#endif
