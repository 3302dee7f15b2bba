/* Numbers as text, written in blocks and in the C locale. */
#ifndef SHEAF_IO_PRINTER_H
#define SHEAF_IO_PRINTER_H

#include "io/decimal.h"

#include <locale.h>
#include <stdio.h>

enum { PRINTER_BLOCK = 1 << 16, PRINTER_ITEM = 4 * DECIMAL_BYTES };

typedef struct printer {
    FILE *file;
    locale_t c_locale, previous;
    int failure; /* the errno of the write that failed */
    char *end;   /* with room for PRINTER_ITEM bytes */
    char block[PRINTER_BLOCK + PRINTER_ITEM];
} printer;

/* False leaves errno set. */
bool printer_begin(printer *out, FILE *file);
bool printer_finish(printer *out);

/* Takes the text from out->end up to `end`. */
void printer_advance(printer *out, char *end);

#endif
