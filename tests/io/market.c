/* What the command line's tests cannot reach: the parser's entries, and a caller with another locale. */
#include "io/market.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { LISTING_BYTES = 128 };

static int64_t read_stream(const io_source *source, void *to, int64_t bytes, io_error *error)
{
    (void)error;
    return (int64_t)fread(to, 1, (size_t)bytes, source->handle);
}

static io_source open_text(char *text)
{
    return (io_source){"text", (int64_t)strlen(text), read_stream, fmemopen(text, strlen(text), "r")};
}

static void list_entry(void *user, int64_t row, int64_t col, sheaf_scalar value)
{
    char *listing = user;
    const size_t used = strlen(listing);
    snprintf(listing + used, LISTING_BYTES - used, "(%d %d %g)", (int)row, (int)col, value.re);
}

static void entries_keep_zeros_and_repeats(void **state)
{
    (void)state;
    const io_source source = open_text("%%MatrixMarket matrix coordinate real symmetric\n"
                                       "90000 90000 3\n1 1 4\n90000 1 0\n1 1 3\n");
    market_reader reader;
    io_error error;
    char listing[LISTING_BYTES] = "";
    assert_true(market_open(&reader, &source, &error) && market_read_entries(&reader, list_entry, listing));
    assert_string_equal(listing, "(0 0 4)(89999 0 0)(0 89999 0)(0 0 3)");
    market_close(&reader);
    fclose(source.handle);
}

static void numbers_ignore_a_locale_with_decimal_commas(void **state)
{
    (void)state;
    if (!setlocale(LC_NUMERIC, "de_DE"))
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");

    const io_source source =
        open_text("%%MatrixMarket matrix array real general\n4 1\n12.\n+.5\n-2.8E2\n1.5D-3\n");
    market_reader reader;
    io_error error;
    io_array array = {0};
    assert_true(market_open(&reader, &source, &error) && market_read_dense(&reader, &array));
    assert_memory_equal(array.values, ((const double[]){12, 0.5, -280, 0.0015}), 4 * sizeof(double));
    market_close(&reader);
    fclose(source.handle);

    char written[LISTING_BYTES] = "";
    FILE *file = fmemopen(written, sizeof written, "w");
    assert_true(market_write_dense(file, &array));
    fclose(file);
    assert_string_equal(written, "%%MatrixMarket matrix array real general\n4 1\n12\n0.5\n-280\n0.0015\n");
    free(array.values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(entries_keep_zeros_and_repeats),
                                       cmocka_unit_test(numbers_ignore_a_locale_with_decimal_commas)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
