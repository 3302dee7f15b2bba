/* Writing through gzip. */
#ifndef SHEAF_IO_GZIP_H
#define SHEAF_IO_GZIP_H

#include <stdio.h>

/* A stream that compresses into `file`, which holds nothing yet, and stays open when that stream is closed.
 * NULL leaves errno set. */
FILE *gzip_open(FILE *file);

#endif
