#include "io/table_numbers.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

void sighting_note(sighting *first, const text_reader *text, const char *cell_text)
{
    if (first->line)
        return;
    first->line = text->line;
    (void)snprintf(first->text, sizeof first->text, "%s", cell_text);
}

bool sighting_refuse(const sighting *seen, text_reader *text, const char *cause)
{
    text->line = seen->line;
    return TEXT_REFUSE(text, "'%s' %s", seen->text, cause);
}

/* As in 12,345 but not in 0,125 or 1,5. */
static bool may_part_thousands(const char *magnitude, const char *comma)
{
    return *magnitude != '0' && comma > magnitude && comma - magnitude <= 3 &&
           strspn(comma + 1, digits) == 3 && comma[4] == '\0';
}

static bool parse_real(table_numbers *numbers, char *word, bool allows_comma, double *value)
{
    const text_reader *text = numbers->text;
    if (!*word)
        return TEXT_REFUSE(text, "a complex number lacks a part");
    char *magnitude = word + (*word == '-' || *word == '+'), *mark = magnitude + strspn(magnitude, digits);
    if (*mark == '.')
        sighting_note(&numbers->point, text, word);
    if (*mark == ',' && allows_comma && !strpbrk(mark + 1, ",.")) {
        sighting_note(&numbers->comma, text, word);
        numbers->has_decimal_comma = numbers->has_decimal_comma || !may_part_thousands(magnitude, mark);
        *mark = '.';
    }
    if (!text_real(text, word, value)) {
        for (const char *at = word; *at; at++)
            if ((unsigned char)*at > 127)
                return TEXT_REFUSE(text,
                                   "'%.40s' is not a number: it is not ASCII, and may hold a no-break space "
                                   "or a typeset minus",
                                   word);
        return strpbrk(word, " \t") && TEXT_REFUSE(text,
                                                   "'%.40s' is not a number: write no blank in one, and part "
                                                   "all cells alike; decimal commas need semicolons or tabs",
                                                   word);
    }
    if (*mark == '\0') {
        numbers->integers++;
        if (fabs(*value) >= IO_WHOLE_LIMIT && !text_check_whole(text, word, *value))
            sighting_note(&numbers->rounded, text, word);
    }
    return true;
}

static bool append(table_numbers *numbers, sheaf_scalar value, bool is_complex)
{
    const bool widens = is_complex && !numbers->is_complex;
    numbers->is_complex = numbers->is_complex || is_complex;
    const int64_t needed = (numbers->count + 1) * (1 + numbers->is_complex);
    if (needed > numbers->room) {
        numbers->room = needed + needed / 2 + 1024;
        double *values = realloc(numbers->values, (size_t)numbers->room * sizeof(double));
        if (!values)
            return IO_ERRNO(numbers->text->error, numbers->text->source->name, "read", ENOMEM);
        numbers->values = values;
    }
    for (int64_t i = widens ? numbers->count - 1 : -1; i >= 0; i--)
        element_store(SHEAF_C128, numbers->values, i, sheaf_real(numbers->values[i]));
    element_store(type_with(numbers->is_complex, false), numbers->values, numbers->count++, value);
    return true;
}

bool table_numbers_add(table_numbers *numbers, cell number)
{
    const bool allows_comma = number.is_quoted || numbers->separator != ' ';
    char *real = number.text, *imaginary = NULL;
    double sign = 1;
    sheaf_scalar value = {0, 0};
    const bool is_complex = cell_split_complex(number.text, &real, &imaginary, &sign);
    if ((real && !parse_real(numbers, real, allows_comma, &value.re)) ||
        (is_complex && !parse_real(numbers, imaginary, allows_comma, &value.im)))
        return false;
    value.im *= sign;
    return append(numbers, value, is_complex);
}

bool table_numbers_check(const table_numbers *numbers)
{
    if (numbers->comma.line && numbers->point.line) {
        char cause[160];
        (void)snprintf(cause, sizeof cause,
                       "has a comma, but '%s' has a point: use one decimal mark, and none between thousands",
                       numbers->point.text);
        return sighting_refuse(&numbers->comma, numbers->text, cause);
    }
    if (numbers->comma.line && !numbers->has_decimal_comma && numbers->separator != ';')
        return sighting_refuse(
            &numbers->comma, numbers->text,
            "is ambiguous: its comma may mark decimals or thousands; write a decimal point, and no commas");
    return !numbers->rounded.line || numbers->is_complex || numbers->integers < numbers->count ||
           sighting_refuse(
               &numbers->rounded, numbers->text,
               "is an integer that double precision would round; give it a decimal point to accept that");
}
