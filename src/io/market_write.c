/* Writing Matrix Market files. */
#include "io/market.h"
#include "io/printer.h"

#include <float.h>
#include <inttypes.h>

typedef struct writer {
    bool has_indices, is_complex;
    int digits;
    printer text;
} writer;

static bool begin(writer *out, FILE *file, market_layout layout, sheaf_type type, int64_t rows, int64_t cols)
{
    if (!printer_begin(&out->text, file))
        return false;
    out->has_indices = layout == MARKET_COORDINATE;
    out->is_complex = type_is_complex(type);
    out->text.end +=
        snprintf(out->text.end, PRINTER_ITEM, "%%%%MatrixMarket matrix %s %s general\n%" PRId64 " %" PRId64,
                 market_layout_names[layout], out->is_complex ? "complex" : "real", rows, cols);
    return true;
}

static void print_entry(void *user, int64_t row, int64_t col, sheaf_scalar value)
{
    writer *out = user;
    if (out->text.failure)
        return;
    char *at = out->text.end;
    if (out->has_indices) {
        at = decimal_print_whole(at, (uint64_t)row + 1);
        *at++ = ' ';
        at = decimal_print_whole(at, (uint64_t)col + 1);
        *at++ = ' ';
    }
    at = decimal_print(at, value.re, out->digits);
    if (out->is_complex) {
        *at++ = ' ';
        at = decimal_print(at, value.im, out->digits);
    }
    *at++ = '\n';
    printer_advance(&out->text, at);
}

bool market_write_dense(FILE *file, const io_array *array)
{
    writer out = {.digits = type_is_single(array->type) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG};
    if (!begin(&out, file, MARKET_ARRAY, array->type, array->rows, array->cols))
        return false;
    *out.text.end++ = '\n';
    for (int64_t col = 0; col < array->cols; col++)
        for (int64_t row = 0; !out.text.failure && row < array->rows; row++)
            print_entry(&out, row, col,
                        element_load(array->type, array->values, io_array_index(array, row, col)));
    return printer_finish(&out.text);
}

bool market_write_sparse(FILE *file, const sheaf_sparse *a)
{
    writer out = {.digits = DBL_DECIMAL_DIG};
    if (!begin(&out, file, MARKET_COORDINATE, a->type, a->rows, a->cols))
        return false;
    out.text.end += snprintf(out.text.end, PRINTER_ITEM, " %" PRId64 "\n", a->entries);
    io_sparse_visit(a, print_entry, &out);
    return printer_finish(&out.text);
}
