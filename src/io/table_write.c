/* Writing tables, as numpy.loadtxt reads them. */
#include "io/printer.h"
#include "io/table.h"

#include <float.h>
#include <math.h>
#include <string.h>

static char *print_number(char *at, sheaf_scalar value, bool is_complex)
{
    at = decimal_print(at, value.re, DBL_DECIMAL_DIG);
    if (!is_complex)
        return at;
    if (!signbit(value.im))
        *at++ = '+';
    at = decimal_print(at, value.im, DBL_DECIMAL_DIG);
    *at++ = 'j';
    return at;
}

/* A first row of 0, 1, 2 could be pandas's names of the columns, so it starts with 0.0. */
static bool opens_like_names(const io_array *table)
{
    return table->cols > 1 && !type_is_complex(table->type) &&
           element_load(table->type, table->values, 0).re == 0 &&
           element_load(table->type, table->values, io_array_index(table, 0, 1)).re == 1;
}

bool table_write(FILE *file, const io_array *array, char separator)
{
    io_array table = *array;
    if (array->stacked && array->vector)
        table = (io_array){.type = array->type,
                           .order = SHEAF_ROW_MAJOR,
                           .rows = array->count,
                           .cols = array->rows,
                           .values = array->values};
    printer out;
    if (!printer_begin(&out, file))
        return false;
    for (int64_t row = 0; row < table.rows; row++)
        for (int64_t col = 0; !out.failure && col < table.cols; col++) {
            char *at = print_number(out.end,
                                    element_load(table.type, table.values, io_array_index(&table, row, col)),
                                    type_is_complex(table.type));
            if (row == 0 && col == 0 && opens_like_names(&table))
                at = stpcpy(at, ".0");
            *at++ = col + 1 < table.cols ? separator : '\n';
            printer_advance(&out, at);
        }
    return printer_finish(&out);
}
