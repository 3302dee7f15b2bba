/* A stream of bytes for the readers: a file, gzipped or not, or whatever else the caller can read. */
#ifndef SHEAF_IO_SOURCE_H
#define SHEAF_IO_SOURCE_H

#include "io/error.h"

#include <stdint.h>

typedef struct io_source {
    const char *name; /* for messages */
    int64_t capacity; /* it holds no more bytes than this; INT64_MAX for a pipe */
    /* Reads `bytes`, fewer only at the end, and returns their number, or -1 with an error. */
    int64_t (*read)(const struct io_source *source, void *to, int64_t bytes, io_error *error);
    void *handle;
} io_source;

typedef enum io_format { IO_MATRIX_MARKET, IO_NPY, IO_NPZ, IO_TABLE } io_format;

/* Whether the path is -, which stands for standard input or output. */
bool io_is_standard(const char *path);

/* Opens a file and tells its format by its first bytes. What is not NumPy's counts as Matrix Market, until
 * market_claims has seen more of it. `path` must outlive the source. */
bool io_file_open(io_source *source, io_format *format, const char *path, io_error *error);
void io_file_close(io_source *source);

#endif
