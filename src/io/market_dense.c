/* Dense matrices from and to Matrix Market files. */
#include "io/market.h"

#include <float.h>
#include <inttypes.h>

static void add_entry(void *user, int64_t row, int64_t col, sheaf_scalar value)
{
    const io_array *array = user;
    const int64_t index = row + col * array->rows;
    const sheaf_scalar sum = element_load(array->type, array->values, index);
    element_store(array->type, array->values, index, (sheaf_scalar){sum.re + value.re, sum.im + value.im});
}

bool market_read_dense(market_reader *reader, io_array *array)
{
    const market_header *header = &reader->header;
    *array = (io_array){.type = type_with(header->field == MARKET_COMPLEX, false),
                        .order = SHEAF_COLUMN_MAJOR,
                        .count = 1,
                        .rows = header->rows,
                        .cols = header->cols};
    if (header->layout == MARKET_COORDINATE && io_array_length(array) > MARKET_DENSE_MAX)
        return TEXT_REFUSE(&reader->text,
                           "a sparse matrix of %" PRId64 " x %" PRId64
                           " is too large to treat as dense: the limit is %d elements (16384 x 16384)",
                           header->rows, header->cols, MARKET_DENSE_MAX);
    return io_array_allocate(array, reader->text.source->name, reader->text.error) &&
           market_read_entries(reader, add_entry, array);
}

static bool print_array(FILE *file, const io_array *array)
{
    const bool is_complex = type_is_complex(array->type);
    const int digits = type_is_single(array->type) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    bool written = fprintf(file, "%%%%MatrixMarket matrix array %s general\n%" PRId64 " %" PRId64 "\n",
                           is_complex ? "complex" : "real", array->rows, array->cols) > 0;
    for (int64_t col = 0; col < array->cols; col++)
        for (int64_t row = 0; written && row < array->rows; row++) {
            const int64_t index =
                array->order == SHEAF_ROW_MAJOR ? row * array->cols + col : row + col * array->rows;
            const sheaf_scalar value = element_load(array->type, array->values, index);
            written = (is_complex ? fprintf(file, "%.*g %.*g\n", digits, value.re, digits, value.im)
                                  : fprintf(file, "%.*g\n", digits, value.re)) > 0;
        }
    return written;
}

bool market_write_dense(FILE *file, const io_array *array)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return false;
    locale_t previous = uselocale(c_locale);
    const bool written = print_array(file, array);
    (void)uselocale(previous);
    freelocale(c_locale);
    return written;
}
