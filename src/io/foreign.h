/* Formats that users have their matrices in, but that are not read. */
#ifndef SHEAF_IO_FOREIGN_H
#define SHEAF_IO_FOREIGN_H

#include "io/error.h"

#include <stdint.h>

/* Refuses a file that starts like one of them, and tells how to convert it. `start` has a NUL behind it. */
bool foreign_check(const char *name, const char *start, int64_t length, io_error *error);

#endif
