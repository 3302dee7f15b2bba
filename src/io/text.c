#include "io/text.h"

#include "io/array.h"
#include "io/decimal.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REFILL_BYTES = 1 << 16 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

void text_describe(const text_reader *text, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    io_describe(text->error, IO_BAD_INPUT, "%s: %s %" PRId64 ": %s", text->source->name,
                text->has_bytes ? "byte" : "line",
                text->has_bytes ? text->fetched - (text->end - text->next) : text->line, cause);
}

bool text_open(text_reader *text, const io_source *source, io_error *error)
{
    *text = (text_reader){.source = source, .error = error};
    text->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    text->buffer = text->next = text->end = malloc(TEXT_LINE_MAX + REFILL_BYTES + 1);
    if (!text->c_locale || !text->buffer)
        return IO_ERRNO(error, source->name, "read", ENOMEM);
    *text->end = '\0';
    return true;
}

void text_close(text_reader *text)
{
    if (text->c_locale)
        freelocale(text->c_locale);
    free(text->buffer);
    *text = (text_reader){0};
}

/* Moves the unread bytes to the front and reads more behind them, with a NUL to end any search. */
static bool refill(text_reader *text)
{
    const size_t kept = (size_t)(text->end - text->next);
    memmove(text->buffer, text->next, kept);
    const int64_t got = text->source->read(text->source, text->buffer + kept, REFILL_BYTES, text->error);
    if (got < 0)
        return false;
    text->fetched += got;
    text->exhausted = got < REFILL_BYTES;
    text->next = text->buffer;
    text->end = text->buffer + kept + got;
    *text->end = '\0';
    return true;
}

static void complete_line_end(text_reader *text)
{
    if (text->after_return && text->next < text->end) {
        text->next += *text->next == '\n';
        text->after_return = false;
    }
}

bool text_peek(text_reader *text, const char **start, int64_t *length)
{
    if (text->fetched == 0 && !refill(text))
        return false;
    *start = text->next;
    *length = text->end - text->next;
    return true;
}

int64_t text_read_bytes(text_reader *text, void *to, int64_t bytes)
{
    text->has_bytes = true;
    for (int64_t done = 0;;) {
        complete_line_end(text);
        const int64_t held = text->end - text->next, taken = held < bytes - done ? held : bytes - done;
        memcpy((char *)to + done, text->next, (size_t)taken);
        text->next += taken;
        done += taken;
        if (done == bytes || text->exhausted)
            return done;
        if (!refill(text))
            return -1;
    }
}

bool text_has_ended(text_reader *text, bool *ended)
{
    if (text->next == text->end && !text->exhausted && !refill(text))
        return false;
    *ended = text->next == text->end;
    return true;
}

bool text_next_line(text_reader *text, char **line)
{
    text->line++;
    char *stop = NULL;
    for (;;) {
        complete_line_end(text);
        stop = text->next + strcspn(text->next, "\r\n");
        if (stop - text->next > TEXT_LINE_MAX)
            return TEXT_REFUSE(text, "the line is longer than the limit of %d bytes", TEXT_LINE_MAX);
        if (stop < text->end || text->exhausted)
            break;
        if (!refill(text))
            return false;
    }
    if (text->next == text->end) {
        text->line--;
        *line = NULL;
        return true;
    }
    if (stop < text->end && *stop == '\0')
        return TEXT_REFUSE(text, "a NUL byte: the file is binary or UTF-16, but text must be ASCII or UTF-8");

    *line = text->next;
    text->after_return = *stop == '\r';
    text->next = stop + (stop < text->end);
    *stop = '\0';
    if (text->line == 1 && strncmp(*line, byte_order_mark, strlen(byte_order_mark)) == 0)
        *line += strlen(byte_order_mark);
    return true;
}

bool text_next_filled_line(text_reader *text, char **line)
{
    do {
        if (!text_next_line(text, line))
            return false;
    } while (*line && (*line)[strspn(*line, " \t")] == '\0');
    return true;
}

const char *text_ahead(text_reader *text)
{
    complete_line_end(text);
    return text->next;
}

bool text_pass_line(text_reader *text, const char *stop)
{
    if (*stop != '\n' && *stop != '\r')
        return false;
    text->line++;
    text->after_return = *stop == '\r';
    text->next += stop + 1 - text->next;
    return true;
}

bool text_check_ascii(const text_reader *text, const char *line)
{
    for (const char *at = line; *at; at++)
        if ((unsigned char)*at > 127)
            return TEXT_REFUSE(text,
                               "character %d is not ASCII; it may be a no-break space or a typeset minus",
                               (int)(at - line) + 1);
    return true;
}

int text_split(char *line, char **words, int capacity)
{
    static const char blanks[] = " \t\v\f";
    int count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(line, blanks, &rest); word; word = strtok_r(NULL, blanks, &rest)) {
        if (count < capacity)
            words[count] = word;
        count++;
    }
    return count;
}

bool text_integer(const text_reader *text, const char *word, const char *role, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll_l(word, &end, 10, text->c_locale);
    if (*end != '\0')
        return TEXT_REFUSE(text, "the %s '%.40s' is not a whole number", role, word);
    if (errno == ERANGE)
        return TEXT_REFUSE(text, "the %s '%.40s' is out of range", role, word);
    return true;
}

bool text_real(const text_reader *text, char *word, double *value)
{
    const char *stop = decimal_scan(word, value);
    if (stop && *stop == '\0')
        return true;

    char *end = NULL;
    errno = 0;
    *value = strtod_l(word, &end, text->c_locale);
    if (*end == 'D' || *end == 'd') {
        char *exponent = end;
        const char letter = *exponent;
        *exponent = 'e';
        *value = strtod_l(word, &end, text->c_locale);
        *exponent = letter;
    }
    if (*end != '\0')
        return TEXT_REFUSE(text, "'%.40s' is not a number%s", word,
                           *end == ',' ? ": write a decimal point, and no commas" : "");
    if (errno == ERANGE && isinf(*value))
        return TEXT_REFUSE(text, "'%.40s' is too large for double precision", word);
    return true;
}

/* Steps to a number's next digit, over its point. Past the last one come zeros. */
static char next_digit(const char **at)
{
    *at += **at == '.';
    return decimal_is_digit(**at) ? *(*at)++ : '0';
}

/* Whether two numbers that are nearly equal have the same digits. */
static bool have_same_digits(const char *a, const char *b)
{
    a += strspn(a, "+-0.");
    b += strspn(b, "+-0.");
    while (decimal_is_digit(*a) || *a == '.' || decimal_is_digit(*b))
        if (next_digit(&a) != next_digit(&b))
            return false;
    return true;
}

bool text_check_whole(const text_reader *text, const char *word, double value)
{
    if (value != floor(value))
        return TEXT_REFUSE(text, "'%.40s' is not an integer, as the banner says it is", word);
    if (fabs(value) < IO_WHOLE_LIMIT)
        return true;
    char digits[DBL_MAX_10_EXP + 3];
    (void)snprintf(digits, sizeof digits, "%.0f", value);
    return have_same_digits(word, digits) ||
           TEXT_REFUSE(
               text, "double precision would round the integer '%.40s'; call the matrix real to accept that",
               word);
}
