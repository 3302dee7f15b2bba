/* Matrix Market files, and Harwell-Boeing files, which read like their coordinate layout. The parser yields
 * entries one by one, for a dense or a sparse matrix to collect. */
#ifndef SHEAF_IO_MARKET_H
#define SHEAF_IO_MARKET_H

#include "io/fortran.h"
#include "io/positions.h"
#include "io/sparse.h"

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
    bool is_harwell;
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
    position_set positions;    /* so far, if there is symmetry */
    fortran_format formats[3]; /* of Harwell-Boeing's pointers, indices and values */
} market_reader;

/* Reads the header, and refuses one that declares more entries than the source can hold.
 * Close the reader even if this fails. Every later failure is also left in `error`. */
bool market_open(market_reader *reader, const io_source *source, io_error *error);
void market_close(market_reader *reader);

/* Whether a file of this name and start is meant to be in one of the two formats. */
bool market_claims(const char *name, const char *start);

/* The rest of market_open, for a zeroed reader whose `text` has been opened. */
bool market_read_header(market_reader *reader);

/* Visits every entry in the file's order, each followed by the one that symmetry implies. Stored zeros and
 * repeated positions are passed on as they are; a pattern's values are 1. */
bool market_read_entries(market_reader *reader, io_visitor *visit, void *user);

/* The matrix, without values. */
io_array market_shape(const market_header *header);

/* Collects the entries in a column-major matrix of double precision, adding those that share a position.
 * The caller frees array->values, even after a failure. */
bool market_read_dense(market_reader *reader, io_array *array);

/* Collects them as they come in a matrix of io_sparse_allocate. */
bool market_read_sparse(market_reader *reader, sheaf_sparse *a);

/* Writes one matrix in the array layout, with digits enough to restore its bits. False leaves errno set. */
bool market_write_dense(FILE *file, const io_array *array);

/* The same for 0-based CSR or COO in the coordinate layout. Singles too get the digits of a double, since
 * they are read as that. */
bool market_write_sparse(FILE *file, const sheaf_sparse *a);

/* What the parsers of the two formats share. */

typedef struct market_entry {
    int64_t row, col;
    sheaf_scalar value;
} market_entry;

/* The numbers in a value. */
static inline int market_numbers(const market_header *header)
{
    return (header->field != MARKET_PATTERN) + (header->field == MARKET_COMPLEX);
}

/* Sets the header's sizes from the words ROWS COLUMNS and, unless it is an array's, ENTRIES. */
bool market_parse_sizes(const text_reader *text, char *const *words, market_header *header);

/* Refuses an index that is not from 1 to `size`. */
bool market_check_index(const text_reader *text, int64_t index, const char *role, int64_t size);

/* Checks an entry against the symmetry, and visits it and the one that it implies. */
bool market_pass_on(market_reader *reader, const market_entry *stored, io_visitor *visit, void *user);

#endif
