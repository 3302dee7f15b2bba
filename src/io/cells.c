#include "io/cells.h"

#include "io/decimal.h"

#include <string.h>
#include <strings.h>

static const char blanks[] = " \t";

/* Spreadsheets write these for a formula without a value. */
static bool is_formula_error(const char *text)
{
    static const char *const errors[] = {"#N/A",   "#NV",   "#DIV/0!", "#VALUE!", "#WERT!", "#REF!",
                                         "#NAME?", "#NUM!", "#NULL!",  "#SPILL!", "#CALC!"};
    for (size_t i = 0; i < sizeof errors / sizeof errors[0]; i++)
        if (strncmp(text, errors[i], strlen(errors[i])) == 0)
            return true;
    return false;
}

/* The first of some characters outside quotes, or the line's end. */
static const char *find_unquoted(const char *line, const char *wanted)
{
    for (;;) {
        const char *found = line + strcspn(line, wanted), *quote = memchr(line, '"', (size_t)(found - line));
        const char *closing = quote ? strchr(quote + 1, '"') : NULL;
        if (!closing)
            return found;
        line = closing + 1;
    }
}

/* And this for a number that is too wide for its column. */
static bool is_hidden_number(const char *text)
{
    const size_t marks = strspn(text, "#");
    return marks > 1 && text[marks] &&
           (strchr(",;|", text[marks]) || (text[marks] == '\t' && decimal_is_digit(text[marks + 1])));
}

void cells_strip_comment(char *line)
{
    char *mark = line + strspn(line, blanks);
    if (*mark != '%')
        mark += find_unquoted(mark, "#") - mark;
    if ((mark == line || strchr(blanks, mark[-1])) && !is_formula_error(mark) && !is_hidden_number(mark))
        *mark = '\0';
}

char cells_separator(const char *line)
{
    line += strspn(line, blanks);
    const char *strong = find_unquoted(line, ";|"), *tab = find_unquoted(line, "\t");
    if (*strong)
        return *strong;
    const char after_tab = tab[strspn(tab, blanks)];
    if (after_tab && after_tab != ',' && tab[-1] != ',')
        return '\t';
    return *find_unquoted(line, ",") ? ',' : ' ';
}

static char *trim(char *start, char *end)
{
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return start;
}

static bool unwrap(char **text, char opening, char closing)
{
    char *last = **text == opening ? strchr(*text, '\0') - 1 : *text;
    if (last == *text || *last != closing)
        return false;
    *text = trim(*text + 1, last);
    return true;
}

cell cells_take(char **line, char separator)
{
    const char only[] = {separator, '\0'};
    char *start = *line + (separator == ' ' ? strspn(*line, blanks) : 0);
    char *end = start + (find_unquoted(start, separator == ' ' ? blanks : only) - start);
    *line = *end ? end + 1 : NULL;
    cell taken = {.text = trim(start, end)};
    taken.is_quoted = unwrap(&taken.text, '"', '"') || unwrap(&taken.text, '\'', '\'');
    return taken;
}

/* The typeset minus, the signs of the euro and the pound, and the wide digits of East Asian text. */
static bool opens_like_a_number(const char *text)
{
    static const char *const signs[] = {"\u2212", "\u20ac", "\u00a3"};
    for (size_t i = 0; i < sizeof signs / sizeof signs[0]; i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return true;
    return strcmp(text, "\uff10") >= 0 && strcmp(text, "\uff1a") < 0;
}

bool cell_is_text(const char *text)
{
    static const char *const values[] = {"",     "nan",  "inf",  "infinity", "na", "n/a",
                                         "null", "none", "true", "false",    "?"};
    text += strspn(text, "([$<>~");
    if (opens_like_a_number(text) || is_formula_error(text))
        return false;
    text += *text == '-' || *text == '+';
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++) {
        const size_t length = strlen(values[i]);
        if (strncasecmp(text, values[i], length) == 0 &&
            (length ? strchr("+-j", text[length]) != NULL : !*text))
            return false;
    }
    return !decimal_is_digit(text[*text == '.' || *text == ',']);
}

bool cell_split_complex(char *text, char **real, char **imaginary, double *sign)
{
    const size_t length = strlen(text);
    const size_t wrapped = text[0] == '(' && text[length - 1] == ')';
    if (length < 2 + 2 * wrapped || !strchr("ijIJ", text[length - 1 - wrapped]) || cell_is_text(text))
        return false;
    text = trim(text + wrapped, text + length - 1 - wrapped);
    char *middle = text + (*text != '\0');
    while (*middle && (!strchr("+-", *middle) || strchr("eEdD", middle[-1])))
        middle++;
    *sign = *middle == '-' ? -1 : 1;
    *imaginary = *middle ? middle + 1 + strspn(middle + 1, blanks) : text;
    *real = *middle ? trim(text, middle) : NULL;
    return true;
}
