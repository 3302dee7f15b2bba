/* The fast decimal conversions, against strtod and printf. SHEAF_TEST_ROUNDS multiplies the numbers drawn. */
#include "io/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { DRAWS = 100000, TEXT_BYTES = 96 };

static int64_t draws(void)
{
    const char *rounds = getenv("SHEAF_TEST_ROUNDS");
    return DRAWS * (rounds && *rounds ? strtol(rounds, NULL, 10) : 1);
}

static uint64_t draw(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return *seed ^ *seed >> 32;
}

static double draw_double(uint64_t *seed)
{
    const uint64_t bits = draw(seed);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Whether the fast way took the text. */
static bool check_scan(const char *text)
{
    char *expected_end = NULL;
    double value = 0;
    const double expected = strtod(text, &expected_end);
    const char *end = decimal_scan(text, &value);
    if (end && (end != expected_end || value != expected || !signbit(value) != !signbit(expected)))
        fail_msg("%s was read as %a, not %a", text, value, expected);
    return end != NULL;
}

static bool check_print(double value, int digits)
{
    char text[DECIMAL_BYTES], expected[TEXT_BYTES];
    *decimal_print(text, value, digits) = '\0';
    (void)snprintf(expected, sizeof expected, "%.*g", digits, value);
    assert_string_equal(text, expected);
    return check_scan(text);
}

static void any_bits(void **state)
{
    (void)state;
    uint64_t seed = 1;
    int64_t taken = 0;
    for (int64_t i = draws(); i > 0; i--) {
        taken += check_print(draw_double(&seed), DBL_DECIMAL_DIG);
        const double short_fraction = ldexp((double)(draw(&seed) >> (i % 64)), (int)(i % 71) - 60);
        (void)check_print(short_fraction, (int)(1 + i % DBL_DECIMAL_DIG));
    }
    assert_true(taken > draws() / 100 * 99);
}

static void around_powers_of_two_and_ten(void **state)
{
    (void)state;
    for (int k = -1075; k <= 1024; k++) {
        const double centres[] = {ldexp(1, k), -pow(10, k % 325)};
        for (int i = 0; i < 4; i++) {
            const int digits = i < 2 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG;
            (void)check_print(centres[i % 2], digits);
            (void)check_print(nextafter(centres[i % 2], 0), digits);
            (void)check_print(nextafter(centres[i % 2], 2 * centres[i % 2]), digits);
        }
    }
}

static void near_the_middle_between_doubles(void **state)
{
    (void)state;
    char text[TEXT_BYTES];
    uint64_t seed = 2;
    for (int64_t i = draws(); i > 0; i--) {
        const double low = i % 2 ? draw_double(&seed) : ldexp((double)draw(&seed), (int)(i % 20) - 16);
        (void)snprintf(text, sizeof text, "%.*Le", (int)(15 + i % 15),
                       ((long double)low + nextafter(low, INFINITY)) / 2);
        (void)check_scan(text);
    }
}

static void spellings(void **state)
{
    (void)state;
    static const char *const taken[] = {"-0",
                                        "+.5",
                                        "12.",
                                        "0e999",
                                        "0000000000000000000000001.50E+02",
                                        "0.00000000000000000000000012345678901234567890123"};
    static const char *const left[] = {"",
                                       ".",
                                       "-",
                                       "e5",
                                       "1e",
                                       "1e+",
                                       "nan",
                                       "1e309",
                                       "5e-324",
                                       "9007199254740993",
                                       "1e99999999999999999999"};
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        assert_true(check_scan(taken[i]));
    for (size_t i = 0; i < sizeof left / sizeof *left; i++)
        assert_false(check_scan(left[i]));
}

static void whole_numbers(void **state)
{
    (void)state;
    for (uint64_t power = 1, k = 0; k < 20; k++, power *= 10)
        for (uint64_t value = power - 1; value <= power + 1; value++) {
            char text[DECIMAL_BYTES], expected[TEXT_BYTES];
            *decimal_print_whole(text, value) = '\0';
            (void)snprintf(expected, sizeof expected, "%" PRIu64, value);
            assert_string_equal(text, expected);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_bits),
                                       cmocka_unit_test(around_powers_of_two_and_ten),
                                       cmocka_unit_test(near_the_middle_between_doubles),
                                       cmocka_unit_test(spellings), cmocka_unit_test(whole_numbers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
