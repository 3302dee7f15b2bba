/* Either way, a 64-bit integer is multiplied by the leading 128 bits of a power of ten. The product's error
 * is bounded, so it rounds as the true one does unless it lies within that bound of a tie. */
#include "io/decimal.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

typedef unsigned __int128 wide;

/* significand·2^exponent */
typedef struct scaled {
    wide significand;
    int exponent;
} scaled;

enum {
    POWER_MAX = 345,
    /* Each step through the table loses under 2^-124 of a power, so a product is off by under 2^13 units. */
    DOUBT = 1 << 16,
    DIGITS_MAX = 19, /* that 64 bits can hold */
    EXPONENT_MAX = 100000,
    FRACTION_BITS = DBL_MANT_DIG - 1,
    BIAS = DBL_MAX_EXP - 1,
};

static scaled powers[2 * POWER_MAX + 1];
static uint64_t whole_powers[DIGITS_MAX + 1];

static scaled normalized(wide significand, int exponent)
{
    const int shift = __builtin_clzll((uint64_t)(significand >> 64));
    return (scaled){significand << shift, exponent - shift};
}

__attribute__((constructor)) static void fill_powers(void)
{
    scaled *one = powers + POWER_MAX;
    *one = (scaled){(wide)1 << 127, -127};
    for (int k = 0; k < POWER_MAX; k++) {
        one[k + 1] = normalized(one[k].significand / 8 * 5, one[k].exponent + 4);
        one[-k - 1] = normalized(one[-k].significand / 5 * 4, one[-k].exponent - 3);
    }
    whole_powers[0] = 1;
    for (int k = 0; k < DIGITS_MAX; k++)
        whole_powers[k + 1] = 10 * whole_powers[k];
}

/* whole·10^power, with one of its two leading bits set. */
static inline scaled times_power(uint64_t whole, int power)
{
    const int shift = __builtin_clzll(whole);
    const scaled factor = powers[POWER_MAX + power];
    const wide full = whole << shift;
    return (scaled){full * (uint64_t)(factor.significand >> 64) + (full * (uint64_t)factor.significand >> 64),
                    factor.exponent + 64 - shift};
}

/* Rounds off the last `bits`, 64 to 127 of them. False near a tie. */
static inline bool round_off(wide value, int bits, uint64_t *rounded)
{
    const wide rest = value << (128 - bits);
    *rounded = (uint64_t)(value >> bits) + (uint64_t)(rest >> 127);
    const wide margin = (wide)DOUBT << (128 - bits);
    return rest - ((wide)1 << 127) + margin > 2 * margin;
}

/* The bits of the double nearest to whole·10^power, or 0 if that is in doubt or not normal. */
static inline uint64_t nearest_double(uint64_t whole, int64_t power)
{
    if (power < -POWER_MAX || power > POWER_MAX)
        return 0;
    const scaled product = times_power(whole, (int)power);
    const int dropped = 127 - DBL_MANT_DIG + (int)(product.significand >> 127);
    const int biased = product.exponent + dropped + FRACTION_BITS + BIAS;
    uint64_t rounded = 0;
    if (biased < 1 || biased >= 2 * BIAS || !round_off(product.significand, dropped, &rounded))
        return 0;
    return ((uint64_t)(biased - 1) << FRACTION_BITS) + rounded; /* the leading bit carries */
}

/* Appends digits to `whole` while it has room, and counts those left over. */
static inline const char *scan_digits(const char *at, uint64_t *whole, int64_t *left_over)
{
    uint64_t sum = *whole;
    for (; decimal_is_digit(*at) && sum < UINT64_C(1000000000000000000); at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    for (; decimal_is_digit(*at); at++)
        ++*left_over;
    *whole = sum;
    return at;
}

static const char *scan_exponent(const char *at, int64_t *power)
{
    const bool negative = *at == '-';
    at += negative || *at == '+';
    if (!decimal_is_digit(*at))
        return NULL;
    int64_t exponent = 0;
    for (; decimal_is_digit(*at) && exponent < EXPONENT_MAX; at++)
        exponent = 10 * exponent + (*at - '0');
    *power += negative ? -exponent : exponent;
    return exponent < EXPONENT_MAX ? at : NULL;
}

const char *decimal_scan(const char *text, double *value)
{
    const uint64_t negative = *text == '-';
    const char *start = text + (negative | (*text == '+'));
    uint64_t whole = 0;
    int64_t left_over = 0, decimals = 0;
    const char *at = scan_digits(start, &whole, &left_over);
    const bool has_integer = at > start;
    if (*at == '.') {
        start = at + 1;
        at = scan_digits(start, &whole, &left_over);
        decimals = at - start;
    }
    if (!has_integer && decimals == 0)
        return NULL;
    int64_t power = left_over - decimals;
    if (*at == 'e' || *at == 'E' || *at == 'd' || *at == 'D')
        at = scan_exponent(at + 1, &power);

    uint64_t bits = whole ? nearest_double(whole, power) : 0;
    if ((whole && !bits) || (left_over && bits != nearest_double(whole + 1, power)))
        return NULL;
    bits |= negative << 63;
    memcpy(value, &bits, sizeof bits);
    return at;
}

/* Exactly `count` digits. */
static inline void print_digits(char *to, uint64_t value, int count)
{
    static const char pairs[] = "0001020304050607080910111213141516171819202122232425262728293031323334353637"
                                "3839404142434445464748495051525354555657585960616263646566676869707172737475"
                                "767778798081828384858687888990919293949596979899";
    for (; count >= 4; count -= 4, value /= 10000) {
        const uint32_t four = (uint32_t)(value % 10000);
        memcpy(to + count - 4, pairs + 2 * (four / 100), 2);
        memcpy(to + count - 2, pairs + 2 * (four % 100), 2);
    }
    for (; count > 0; count--, value /= 10)
        to[count - 1] = (char)('0' + value % 10);
}

char *decimal_print_whole(char *to, uint64_t value)
{
    const int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12; /* 1233/4096 is log10(2) */
    const int count = guess + ((value | 1) >= whole_powers[guess]);
    print_digits(to, value, count);
    return to + count;
}

/* Rounds a positive, finite value to whole·10^(exponent + 1 - digits), where `whole` has that many digits. */
static bool round_to_digits(double value, int digits, uint64_t *whole, int *exponent)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const int biased = (int)(bits >> FRACTION_BITS);
    const uint64_t leading = UINT64_C(1) << FRACTION_BITS;
    const uint64_t significand = bits % leading + (biased ? leading : 0);
    const int binary = (biased ? biased : 1) - BIAS - FRACTION_BITS;
    /* 78913/2^18 is log10(2). This is the exponent, or one less. */
    *exponent = (binary + 63 - __builtin_clzll(significand)) * 78913 >> 18;
    for (;; ++*exponent) {
        const scaled product = times_power(significand, digits - 1 - *exponent);
        const int dropped = -(product.exponent + binary);
        if (dropped > 127 || !round_off(product.significand, dropped, whole))
            return false;
        if (*whole < whole_powers[digits])
            return true;
    }
}

char *decimal_print(char *to, double value, int digits)
{
    uint64_t whole = 0;
    int exponent = 0;
    if (!isfinite(value) || (value != 0 && !round_to_digits(fabs(value), digits, &whole, &exponent)))
        return to + snprintf(to, DECIMAL_BYTES, "%.*g", digits, value);
    *to = '-';
    to += signbit(value) != 0;

    const bool is_plain = exponent >= -4 && exponent < digits;
    char *end = NULL;
    if (is_plain && exponent < 0) {
        memset(to, '0', 5);
        to[1] = '.';
        end = to + 1 - exponent + digits;
        print_digits(end - digits, whole, digits);
    } else {
        const int before_point = is_plain ? exponent + 1 : 1;
        print_digits(to + 1, whole, digits);
        to[0] = to[1];
        if (before_point > 1)
            memmove(to + 1, to + 2, (size_t)before_point - 1);
        to[before_point] = '.';
        end = to + 1 + digits;
    }
    while (end[-1] == '0')
        end--;
    end -= end[-1] == '.';
    if (is_plain)
        return end;

    const int size = exponent < 0 ? -exponent : exponent, count = size < 100 ? 2 : 3;
    *end++ = 'e';
    *end++ = exponent < 0 ? '-' : '+';
    print_digits(end, (uint64_t)size, count);
    return end + count;
}
