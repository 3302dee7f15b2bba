#include "io/fortran.h"

#include "io/decimal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_MAX = 100000, /* in a format or an exponent */
    CARD_COLUMNS = 72,   /* a punched card may have a serial number after these */
};

static const char blanks[] = " \t";

/* Whatever the locale. */
static char upper(char letter)
{
    return letter >= 'a' && letter <= 'z' ? (char)(letter - 'a' + 'A') : letter;
}

static bool take(const char **at, char letter)
{
    *at += strspn(*at, blanks);
    const bool found = upper(**at) == letter;
    *at += found;
    return found;
}

static int take_number(const char **at, int if_absent)
{
    *at += strspn(*at, blanks);
    int number = decimal_is_digit(**at) ? 0 : if_absent;
    for (; decimal_is_digit(**at); ++*at)
        number = number < NUMBER_MAX ? 10 * number + (**at - '0') : number;
    return number;
}

/* Takes a number only if `letter` follows it, as in 1P or 2X. */
static void take_prefix(const char **at, char letter, int *number)
{
    const char *rest = *at;
    const int sign = letter == 'P' && take(&rest, '-') ? -1 : 1, size = take_number(&rest, 1);
    if (!take(&rest, letter))
        return;
    (void)take(&rest, ',');
    *number = sign * size;
    *at = rest;
}

/* (nX, kP, rEw.d), or the same with a group: (nX, kP, r(nX, kP, Ew.d)). */
static bool parse_format(const char **at, fortran_format *format)
{
    int gap = 0;
    *format = (fortran_format){0};
    if (!take(at, '('))
        return false;
    take_prefix(at, 'P', &format->scale);
    take_prefix(at, 'X', &format->indent);
    take_prefix(at, 'P', &format->scale);
    format->per_line = take_number(at, 1);
    const bool has_group = take(at, '(');
    if (has_group) {
        take_prefix(at, 'X', &gap);
        take_prefix(at, 'P', &format->scale);
    }
    for (const char *letter = "IEDFG"; *letter && !format->letter; letter++)
        if (take(at, *letter))
            format->letter = *letter;
    if (format->letter == 'E' && !take(at, 'S'))
        (void)take(at, 'N');
    format->width = gap + take_number(at, 0);
    if (take(at, '.'))
        format->decimals = take_number(at, 0);
    if (take(at, 'E'))
        (void)take_number(at, 0);
    return format->letter && (!has_group || take(at, ')')) && take(at, ')') && format->per_line > 0 &&
           format->width > gap && format->width <= FORTRAN_WIDTH_MAX;
}

bool fortran_take_format(const text_reader *text, const char **line, const char *role, fortran_format *format)
{
    const char *start = *line + strspn(*line, blanks);
    return parse_format(line, format) ||
           TEXT_REFUSE(text, "the %s need a Fortran format such as (16I5) or (1P,3D24.15), not '%.20s'", role,
                       start);
}

/* Many programs keep to a format's count but not to its width, so columns decide only where blanks do not. */
static bool blanks_part_fields(const char *line, int fields, int width)
{
    for (line += strspn(line, blanks); *line; line += strspn(line, blanks), fields--) {
        const size_t length = strcspn(line, blanks);
        line += length;
        if (length > (size_t)width || strchr("EeDd", line[-1]))
            return false;
    }
    return fields == 0;
}

/* SciPy makes its reals one column narrower than it declares, so the longest ones touch. */
static bool has_narrow_fields(const char *line, int fields, int width)
{
    const size_t length = (size_t)fields * (size_t)(width - 1);
    if (width < 2 || strlen(line) < length || line[length + strspn(line + length, blanks)] != '\0')
        return false;
    for (; fields > 0; fields--, line += width - 1)
        if (!strchr(" -", *line) || !memchr(line, 'E', (size_t)width - 1) ||
            !decimal_is_digit(line[width - 2]))
            return false;
    return true;
}

static bool refuse_line(const fortran_list *list, int fields)
{
    return TEXT_REFUSE(list->text,
                       "the header calls for %d %s on this line, in fields of %d characters, but it has "
                       "others, or they are out of place",
                       fields, list->role, list->format.width);
}

static int fields_due(const fortran_list *list)
{
    const int64_t left = list->length - list->taken / list->format.per_line * list->format.per_line;
    return left < list->format.per_line ? (int)left : list->format.per_line;
}

static bool begin_line(fortran_list *list)
{
    char *line = NULL;
    if (!text_next_filled_line(list->text, &line))
        return false;
    if (!line)
        return TEXT_REFUSE(list->text, "the file ends after %" PRId64 " of its %" PRId64 " %s", list->taken,
                           list->length, list->role);
    if (!text_check_ascii(list->text, line))
        return false;
    list->next = line;
    list->left_in_line = fields_due(list);
    list->width = 0;
    if (blanks_part_fields(line, list->left_in_line, list->format.width))
        return true;
    list->width = list->format.width - has_narrow_fields(line, list->left_in_line, list->format.width);

    /* A line that is cut or shifted would give other numbers. G alone leaves blanks at a field's end. */
    const size_t indent = (size_t)list->format.indent;
    const size_t end = indent + (size_t)list->left_in_line * (size_t)list->width;
    if (strlen(line) + (list->format.letter == 'G' ? 4 : 0) < end || strchr(line, '\t') ||
        strspn(line, blanks) < indent)
        return refuse_line(list, list->left_in_line);
    list->next += indent;
    const size_t rest = strlen(line) > end ? end + strspn(line + end, blanks) : strlen(line);
    return line[rest] == '\0' || (end <= CARD_COLUMNS && rest >= CARD_COLUMNS) ||
           refuse_line(list, list->left_in_line);
}

/* The next field, without blanks around it. */
static bool next_field(fortran_list *list, char field[FORTRAN_WIDTH_MAX + 1])
{
    if (list->left_in_line == 0 && !begin_line(list))
        return false;
    const char *start = list->next + strspn(list->next, blanks);
    const char *end =
        list->width ? list->next + strnlen(list->next, (size_t)list->width) : start + strcspn(start, blanks);
    list->next = end;
    if (start >= end || (end[-1] == ' ' && list->format.letter == 'I'))
        return refuse_line(list, fields_due(list));
    while (end[-1] == ' ')
        end--;
    memcpy(field, start, (size_t)(end - start));
    field[end - start] = '\0';
    list->left_in_line--;
    list->taken++;
    return true;
}

bool fortran_next_integer(fortran_list *list, int64_t *value)
{
    char field[FORTRAN_WIDTH_MAX + 1];
    return next_field(list, field) && text_integer(list->text, field, "field", value);
}

/* The exponent may lack its letter, as in 0.1-100, or have a blank for its plus. */
static bool parse_exponent(const char *at, int *exponent)
{
    const bool has_letter = take(&at, 'E') || take(&at, 'D') || take(&at, 'Q');
    const bool negative = take(&at, '-'), has_sign = negative || take(&at, '+');
    const int size = take_number(&at, -1);
    *exponent = negative ? -size : size;
    return (has_letter || has_sign) && size >= 0 && *at == '\0';
}

bool fortran_next_real(fortran_list *list, double *value)
{
    const fortran_format *format = &list->format;
    char field[FORTRAN_WIDTH_MAX + 1], number[FORTRAN_WIDTH_MAX + 16];
    if (!next_field(list, field))
        return false;
    const size_t sign = field[0] == '-' || field[0] == '+';
    const size_t length = sign + strspn(field + sign, "0123456789.");
    int exponent = format->letter == 'I' ? 0 : -format->scale; /* P counts only without an exponent */
    if (length == sign)                                        /* NaN, Infinity, or no number */
        return text_real(list->text, field, value);
    if (field[length] == ' ' || (field[length] != '\0' && !parse_exponent(field + length, &exponent)))
        return TEXT_REFUSE(list->text, "'%.40s' is not a number", field);

    if (format->letter != 'I' && format->decimals > 0 && !strchr(field, '.')) {
        if (format->letter != 'F' && sign + strspn(field + sign, "0") < length)
            return TEXT_REFUSE(list->text,
                               "'%.40s' has no decimal point, so Fortran would take its last %d digits for "
                               "decimals: write the point",
                               field, format->decimals);
        exponent -= format->decimals;
    }
    (void)snprintf(number, sizeof number, "%.*se%d", (int)length, field, exponent);
    return text_real(list->text, number, value) &&
           (!list->whole || text_check_whole(list->text, field, *value));
}
