/* A text file as numbered lines of words and numbers, whatever its line ends and the caller's locale. */
#ifndef SHEAF_IO_TEXT_H
#define SHEAF_IO_TEXT_H

#include "io/source.h"

#include <locale.h>

enum { TEXT_LINE_MAX = 1 << 20 };

typedef struct text_reader {
    const io_source *source;
    io_error *error;
    int64_t line;    /* the number of the line last read, from 1 */
    int64_t fetched; /* the bytes taken from the source */
    locale_t c_locale;
    char *buffer, *next, *end; /* the bytes from next to end are unread */
    bool exhausted;            /* the source has no more */
    bool after_return;         /* the last line ended in CR, which an LF may complete */
    bool has_bytes;            /* binary data was read, so lines have no numbers any more */
} text_reader;

/* Close the reader even if this fails. Every later failure is also left in `error`. */
bool text_open(text_reader *text, const io_source *source, io_error *error);
void text_close(text_reader *text);

/* The next line without its end, or NULL after the last. It may be changed, and lasts until the next. */
bool text_next_line(text_reader *text, char **line);

/* The same, but it passes over blank lines. */
bool text_next_filled_line(text_reader *text, char **line);

/* For parsing in place: the bytes at hand from the next line on, with a NUL behind them. If `stop` is that
 * line's end, text_pass_line counts it as read. */
const char *text_ahead(text_reader *text);
bool text_pass_line(text_reader *text, const char *stop);

/* The file's first bytes, up to 64 KiB and with a NUL behind them. Call it before anything is read. */
bool text_peek(text_reader *text, const char **start, int64_t *length);

/* Binary data between lines: reads `bytes`, fewer only at the end, and returns their number, or -1. */
int64_t text_read_bytes(text_reader *text, void *to, int64_t bytes);

/* Finds whether all bytes have been read. */
bool text_has_ended(text_reader *text, bool *ended);

/* Refuses characters that only look like blanks, signs or digits. */
bool text_check_ascii(const text_reader *text, const char *line);

/* Cuts a line into words, stores the first `capacity`, and returns how many there are. */
int text_split(char *line, char **words, int capacity);

/* A whole number without a fraction or exponent. `role` names it in a message. */
bool text_integer(const text_reader *text, const char *word, const char *role, int64_t *value);

/* A decimal number, whose exponent may begin with Fortran's D; also nan and inf. */
bool text_real(const text_reader *text, char *word, double *value);

/* Refuses a value of text_real's unless it is exactly the integer that its word spells. */
bool text_check_whole(const text_reader *text, const char *word, double value);

/* TEXT_REFUSE blames the line last read, or the byte reached in a binary file, and has the value false. */
__attribute__((format(printf, 2, 3))) void text_describe(const text_reader *text, const char *format, ...);
#define TEXT_REFUSE(text, ...) (text_describe(text, __VA_ARGS__), false)

#endif
