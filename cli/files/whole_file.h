/* Files that all appear whole, or none at all. Each is written under a temporary name in its own folder, and
 * takes the real one when all of them are on the disk. A program has one such set at a time. */
#ifndef SHEAF_CLI_WHOLE_FILE_H
#define SHEAF_CLI_WHOLE_FILE_H

#include "io/error.h"

#include <stdio.h>

enum { WHOLE_FILES_MAX = 3 };

/* Adds a temporary file to the set. Signals that end the program remove it. `path` must outlive the set.
 * NULL after a failure, and the set must then be discarded. For - it is standard output, which is written at
 * once. */
FILE *whole_file_open(const char *path, io_error *error);

/* Each closes the files and empties the set. Only a successful commit changes what lies at their paths. */
bool whole_files_commit(io_error *error);
void whole_files_discard(void);

#endif
