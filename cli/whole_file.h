/* A file that appears whole or not at all. It is written under a temporary name in its own folder, and takes
 * the real one when all of it is on the disk. A program has one at a time. */
#ifndef SHEAF_CLI_WHOLE_FILE_H
#define SHEAF_CLI_WHOLE_FILE_H

#include "io/error.h"

#include <stdio.h>

/* Creates the temporary file, which signals that end the program remove. NULL after a failure. */
FILE *whole_file_open(const char *path, io_error *error);

/* Each closes the file. Only a successful commit changes what lies at `path`. */
bool whole_file_commit(FILE *file, const char *path, io_error *error);
void whole_file_discard(FILE *file);

#endif
