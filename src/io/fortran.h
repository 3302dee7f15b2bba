/* Lists of numbers that Fortran wrote in fields of one width. */
#ifndef SHEAF_IO_FORTRAN_H
#define SHEAF_IO_FORTRAN_H

#include "io/text.h"

enum { FORTRAN_WIDTH_MAX = 128 };

/* Such as (16I5) or (1P,3D24.15). */
typedef struct fortran_format {
    char letter; /* I, E, D, F or G */
    int per_line, width, decimals;
    int scale;  /* of P */
    int indent; /* the columns that X skips before a line's first field */
} fortran_format;

/* Reads the next format in parentheses from a line, and moves past it. `role` names its list. */
bool fortran_take_format(const text_reader *text, const char **line, const char *role,
                         fortran_format *format);

/* A list begins on a new line. Set the first five fields, and leave the others 0. */
typedef struct fortran_list {
    text_reader *text;
    fortran_format format;
    const char *role;
    int64_t length;
    bool whole; /* its reals must be integers that a double holds */
    int64_t taken;
    const char *next;
    int left_in_line;
    int width; /* of this line's fields, or 0 if blanks part them */
} fortran_list;

bool fortran_next_integer(fortran_list *list, int64_t *value);
bool fortran_next_real(fortran_list *list, double *value);

#endif
