/* Matrix Market files. The parser yields entries one by one, for a dense or a sparse matrix to collect. */
#ifndef SHEAF_IO_MARKET_H
#define SHEAF_IO_MARKET_H

#include "io/array.h"
#include "io/text.h"

#include <stdio.h>

typedef enum market_layout { MARKET_COORDINATE, MARKET_ARRAY } market_layout;
typedef enum market_field { MARKET_REAL, MARKET_COMPLEX, MARKET_INTEGER, MARKET_PATTERN } market_field;
typedef enum market_symmetry {
    MARKET_GENERAL,
    MARKET_SYMMETRIC,
    MARKET_SKEW_SYMMETRIC,
    MARKET_HERMITIAN
} market_symmetry;

/* The banner's words, in the order of the enumerations. */
extern const char *const market_layout_names[], *const market_field_names[], *const market_symmetry_names[];

typedef struct market_header {
    market_layout layout;
    market_field field;
    market_symmetry symmetry;
    int64_t rows, cols;
    int64_t stored; /* the entries in the file, which leaves out those that symmetry implies */
} market_header;

typedef struct market_reader {
    text_reader text;
    market_header header;
    int64_t size_line;
} market_reader;

/* Takes one entry, whose row and column count from 0. */
typedef void market_visitor(void *user, int64_t row, int64_t col, sheaf_scalar value);

/* Reads the header, and refuses one that declares more entries than the source can hold.
 * Close the reader even if this fails. Every later failure is also left in `error`. */
bool market_open(market_reader *reader, const io_source *source, io_error *error);
void market_close(market_reader *reader);

/* Visits every entry in the file's order, each followed by the one that symmetry implies. Stored zeros and
 * repeated positions are passed on as they are; a pattern's values are 1. */
bool market_read_entries(market_reader *reader, market_visitor *visit, void *user);

/* The most elements of a coordinate file that is read as dense: 16384 × 16384. */
enum { MARKET_DENSE_MAX = 1 << 28 };

/* Collects the entries in a column-major matrix of double precision, adding those that share a position.
 * The caller frees array->values, even after a failure. */
bool market_read_dense(market_reader *reader, io_array *array);

/* Writes one matrix in the array layout, with digits enough to restore its bits. False leaves errno set. */
bool market_write_dense(FILE *file, const io_array *array);

#endif
