/* Writing Matrix Market files. */
#include "io/decimal.h"
#include "io/market.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>

enum { BLOCK_BYTES = 1 << 16, LINE_BYTES = 4 * DECIMAL_BYTES };

typedef struct writer {
    FILE *file;
    locale_t c_locale, previous;
    bool has_indices, is_complex;
    int digits;
    int failure; /* the errno of the write that failed */
    char *end;
    char block[BLOCK_BYTES + LINE_BYTES];
} writer;

static bool begin(writer *out, market_layout layout, sheaf_type type, int64_t rows, int64_t cols)
{
    out->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!out->c_locale)
        return false;
    out->previous = uselocale(out->c_locale);
    out->has_indices = layout == MARKET_COORDINATE;
    out->is_complex = type_is_complex(type);
    out->end = out->block +
               snprintf(out->block, LINE_BYTES, "%%%%MatrixMarket matrix %s %s general\n%" PRId64 " %" PRId64,
                        market_layout_names[layout], out->is_complex ? "complex" : "real", rows, cols);
    return true;
}

static void flush(writer *out)
{
    const size_t bytes = (size_t)(out->end - out->block);
    if (!out->failure && fwrite(out->block, 1, bytes, out->file) != bytes)
        out->failure = errno ? errno : EIO;
    out->end = out->block;
}

static bool finish(writer *out)
{
    flush(out);
    (void)uselocale(out->previous);
    freelocale(out->c_locale);
    errno = out->failure;
    return !out->failure;
}

static void print_entry(void *user, int64_t row, int64_t col, sheaf_scalar value)
{
    writer *out = user;
    if (out->failure)
        return;
    char *at = out->end;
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
    out->end = at;
    if (at - out->block >= BLOCK_BYTES)
        flush(out);
}

bool market_write_dense(FILE *file, const io_array *array)
{
    writer out = {.file = file, .digits = type_is_single(array->type) ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG};
    if (!begin(&out, MARKET_ARRAY, array->type, array->rows, array->cols))
        return false;
    *out.end++ = '\n';
    for (int64_t col = 0; col < array->cols; col++)
        for (int64_t row = 0; !out.failure && row < array->rows; row++)
            print_entry(&out, row, col,
                        element_load(array->type, array->values, io_array_index(array, row, col)));
    return finish(&out);
}

bool market_write_sparse(FILE *file, const sheaf_sparse *a)
{
    writer out = {.file = file, .digits = DBL_DECIMAL_DIG};
    if (!begin(&out, MARKET_COORDINATE, a->type, a->rows, a->cols))
        return false;
    out.end += snprintf(out.end, LINE_BYTES, " %" PRId64 "\n", a->entries);
    io_sparse_visit(a, print_entry, &out);
    return finish(&out);
}
