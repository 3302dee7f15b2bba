/* NumPy's .npy files: a header in Python's notation, then the elements. */
#ifndef SHEAF_IO_NPY_H
#define SHEAF_IO_NPY_H

#include "io/array.h"
#include "io/source.h"

#include <stdio.h>

enum { NPY_AXES_MAX = IO_AXES_MAX, NPY_HEADER_BYTES = 128, NPY_WORD_MAX = 16 };

typedef struct npy_header {
    char kind;     /* NumPy's letter: b(ool), i(nteger), u(nsigned), f(loat) or c(omplex) */
    int item_size; /* in bytes */
    bool swapped;  /* the byte order is not this machine's */
    bool fortran_order;
    int axes;
    int64_t shape[NPY_AXES_MAX];
    int64_t bytes; /* of the header itself */
} npy_header;

/* Reads a header of format 1.0, 2.0 or 3.0, and refuses what is not 1 to NPY_AXES_MAX axes of numbers. */
bool npy_read_header(const io_source *source, npy_header *header, io_error *error);

/* Reads an array without axes that holds one word of ASCII, as bytes or as a string. */
bool npy_read_word(const io_source *source, char word[NPY_WORD_MAX], io_error *error);

/* The header, of format 1.0, that describes `array`. A stack of matrices must be row-major. */
void npy_format_header(const io_array *array, char header[NPY_HEADER_BYTES]);

/* The same for elements of another type, such as i4, in this machine's byte order. */
void npy_format_header_as(const char *type, bool fortran_order, const char *shape,
                          char header[NPY_HEADER_BYTES]);

/* Reads a vector, a matrix or a stack of matrices, up to the source's end. Integers and booleans become
 * double, and an integer that this would round is refused. The caller frees array->values, even after a
 * failure. */
bool npy_read(const io_source *source, io_array *array, io_error *error);

/* False leaves errno set. */
bool npy_write(FILE *file, const io_array *array);

#endif
