/* Doubles from and to decimal text, correctly rounded and several times faster than strtod and printf. */
#ifndef SHEAF_IO_DECIMAL_H
#define SHEAF_IO_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

/* The room that a print function needs. It may write past the end that it returns, and adds no NUL. */
enum { DECIMAL_BYTES = 48 };

static inline bool decimal_is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Reads a number such as -1.5e3 or 1.5D3, and returns its end. NULL leaves the text to strtod: it is
 * something else, is no normal double, or lies too near the middle between two. */
const char *decimal_scan(const char *text, double *value);

/* The text of "%.*g", for 1 to 17 digits. Rare values go to snprintf, so use the C locale. */
char *decimal_print(char *to, double value, int digits);

char *decimal_print_whole(char *to, uint64_t value);

#endif
