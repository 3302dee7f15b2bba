/* Tables of numbers, a row a line: CSV, TSV, and the text of numpy.savetxt. */
#ifndef SHEAF_IO_TABLE_H
#define SHEAF_IO_TABLE_H

#include "io/array.h"
#include "io/text.h"

#include <stdio.h>

/* Reads a row-major matrix of double precision. The caller frees array->values, even after a failure. */
bool table_read(text_reader *text, io_array *array);

/* Writes one matrix, a vector as a column, or a stack of vectors as rows, with digits enough to restore their
 * bits in either precision. False leaves errno set. */
bool table_write(FILE *file, const io_array *array, char separator);

#endif
