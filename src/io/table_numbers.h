/* The numbers of a table. Whether a comma is a decimal mark, and whether they are integers, shows only in all
 * of them. */
#ifndef SHEAF_IO_TABLE_NUMBERS_H
#define SHEAF_IO_TABLE_NUMBERS_H

#include "io/array.h"
#include "io/cells.h"

/* The first cell of some kind. */
typedef struct sighting {
    int64_t line; /* 0 if there is none */
    char text[41];
} sighting;

void sighting_note(sighting *first, const text_reader *text, const char *cell_text);

/* Blames the sighting's line with "'TEXT' " and the cause, and returns false. */
bool sighting_refuse(const sighting *seen, text_reader *text, const char *cause);

/* Set `text` and `separator`, and leave the others 0. */
typedef struct table_numbers {
    text_reader *text;
    char separator;
    double *values;      /* in pairs if complex; released with free */
    int64_t count, room; /* of numbers; of doubles */
    int64_t integers;    /* the numbers that are only digits */
    bool is_complex, has_decimal_comma;
    sighting point, comma, rounded;
} table_numbers;

bool table_numbers_add(table_numbers *numbers, cell number);

/* Refuses numbers that could be read in another way, or integers that were rounded. */
bool table_numbers_check(const table_numbers *numbers);

#endif
