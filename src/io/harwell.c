/* A title, counts of lines, the type and sizes, and formats; then the column pointers, row indices and values
 * of CSC. Only Harwell-Boeing files have right-hand sides, with a fifth line of header for them. */
#include "io/harwell.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TYPE_LETTERS = 3, WORDS_MAX = 5, POINTERS = 0, INDICES, VALUES };

static const char *const roles[] = {"column pointers", "row indices", "values"};

/* The letter's place in a list of upper- and lower-case pairs, or -1. */
static int find_letter(const char *pairs, char letter)
{
    const char *found = letter ? strchr(pairs, letter) : NULL;
    return found ? (int)(found - pairs) / 2 : -1;
}

/* The next line that is not blank, from its first character that is not. */
static const char *line_after(const char *at)
{
    at += strcspn(at, "\r\n");
    return at + strspn(at, " \t\r\n");
}

/* A line of three letters and the sizes, then one of formats. */
static bool is_type_line(const char *at)
{
    for (int i = 0; i < TYPE_LETTERS; i++)
        if ((at[i] | ' ') < 'a' || (at[i] | ' ') > 'z')
            return false;
    return (at[TYPE_LETTERS] == ' ' || at[TYPE_LETTERS] == '\t') && *line_after(at) == '(';
}

int harwell_opening_lines(const char *start)
{
    const char *second = line_after(start + strspn(start, " \t\r\n"));
    return is_type_line(line_after(second)) ? 2 : is_type_line(second);
}

static bool next_header_line(text_reader *text, char **line)
{
    return text_next_filled_line(text, line) && (*line || TEXT_REFUSE(text, "the file ends in its header"));
}

static bool read_line_counts(text_reader *text, int64_t *right_side_lines)
{
    char *line = NULL, *words[WORDS_MAX];
    if (!next_header_line(text, &line))
        return false;
    const int count = text_split(line, words, WORDS_MAX);
    if (count < WORDS_MAX - 1)
        return TEXT_REFUSE(text, "a Harwell-Boeing file has 4 or 5 counts of lines here, but this has %d",
                           count);
    return count < WORDS_MAX || text_integer(text, words[WORDS_MAX - 1], "count of lines", right_side_lines);
}

static bool parse_type(const text_reader *text, const char *type, market_header *header)
{
    static const market_field fields[] = {MARKET_REAL, MARKET_COMPLEX, MARKET_INTEGER, MARKET_PATTERN,
                                          MARKET_PATTERN};
    static const market_symmetry symmetries[] = {MARKET_GENERAL, MARKET_GENERAL, MARKET_SYMMETRIC,
                                                 MARKET_SKEW_SYMMETRIC, MARKET_HERMITIAN};
    const int field = find_letter("RrCcIiPpQq", type[0]), symmetry = find_letter("UuRrSsZzHh", type[1]);
    const int assembly = symmetry < 0 ? -1 : find_letter("AaEe", type[2]);
    if (field < 0 || assembly < 0)
        return TEXT_REFUSE(
            text, "the type '%.8s' is not one of R, C, I, P or Q, then U, R, S, Z or H, then A", type);
    if (assembly == 1)
        return TEXT_REFUSE(text, "the type '%.8s' is elemental, but only assembled matrices are read", type);
    *header = (market_header){.is_harwell = true, .field = fields[field], .symmetry = symmetries[symmetry]};
    if (header->field == MARKET_PATTERN && header->symmetry == MARKET_SKEW_SYMMETRIC)
        return TEXT_REFUSE(text, "a pattern has no values, so it cannot be skew-symmetric");
    return true;
}

static bool read_type_and_sizes(market_reader *reader)
{
    text_reader *text = &reader->text;
    market_header *header = &reader->header;
    char *line = NULL, *words[WORDS_MAX];
    if (!next_header_line(text, &line))
        return false;
    reader->size_line = text->line;
    if (text_split(line, words, WORDS_MAX) < 4)
        return TEXT_REFUSE(text, "the line must read 'TYPE ROWS COLUMNS ENTRIES'");
    if (!parse_type(text, words[0], header) || !market_parse_sizes(text, words + 1, header))
        return false;
    /* A pointer or an index takes at least a digit. */
    if (header->stored > text->source->capacity - header->cols)
        return TEXT_REFUSE(text,
                           "the header declares %" PRId64 " columns and %" PRId64
                           " entries, but the file is too short for them",
                           header->cols, header->stored);
    return true;
}

static bool read_formats(market_reader *reader)
{
    char *line = NULL;
    if (!next_header_line(&reader->text, &line))
        return false;
    const char *at = line;
    for (int k = POINTERS; k <= (reader->header.field == MARKET_PATTERN ? INDICES : VALUES); k++) {
        if (!fortran_take_format(&reader->text, &at, roles[k], &reader->formats[k]))
            return false;
        if (k != VALUES && reader->formats[k].letter != 'I')
            return TEXT_REFUSE(&reader->text, "the %s need a format of integers, such as (16I5)", roles[k]);
    }
    return true;
}

bool harwell_read_header(market_reader *reader, int opening_lines)
{
    text_reader *text = &reader->text;
    char *skipped = NULL;
    int64_t right_side_lines = 0;
    return (opening_lines < 2 || text_next_filled_line(text, &skipped)) &&
           read_line_counts(text, &right_side_lines) && read_type_and_sizes(reader) && read_formats(reader) &&
           (right_side_lines <= 0 || next_header_line(text, &skipped));
}

static fortran_list open_list(market_reader *reader, int k, int64_t length)
{
    return (fortran_list){
        .text = &reader->text, .format = reader->formats[k], .role = roles[k], .length = length};
}

static bool read_pointers(market_reader *reader, int64_t *pointers)
{
    const int64_t cols = reader->header.cols, end = reader->header.stored + 1;
    fortran_list list = open_list(reader, POINTERS, cols + 1);
    for (int64_t col = 0; col <= cols; col++) {
        if (!fortran_next_integer(&list, &pointers[col]))
            return false;
        if ((col == 0 ? pointers[0] != 1 : pointers[col] < pointers[col - 1]) || pointers[col] > end ||
            (col == cols && pointers[col] != end))
            return TEXT_REFUSE(&reader->text,
                               "column pointer %" PRId64 " is %" PRId64
                               ", but they must rise from 1 to %" PRId64 ", one past the header's entries",
                               col + 1, pointers[col], end);
    }
    return true;
}

static bool read_rows(market_reader *reader, int32_t *rows)
{
    fortran_list list = open_list(reader, INDICES, reader->header.stored);
    for (int64_t slot = 0, row = 0; slot < list.length; slot++) {
        if (!fortran_next_integer(&list, &row) ||
            !market_check_index(&reader->text, row, "row", reader->header.rows))
            return false;
        rows[slot] = (int32_t)(row - 1);
    }
    return true;
}

static bool read_values(market_reader *reader, const int64_t *pointers, const int32_t *rows,
                        io_visitor *visit, void *user)
{
    const market_header *header = &reader->header;
    const int numbers = market_numbers(header);
    fortran_list list = open_list(reader, VALUES, numbers * header->stored);
    list.whole = header->field == MARKET_INTEGER;
    for (int64_t col = 0; col < header->cols; col++)
        for (int64_t slot = pointers[col] - 1; slot < pointers[col + 1] - 1; slot++) {
            market_entry next = {rows[slot], col, {1, 0}};
            if ((numbers > 0 && !fortran_next_real(&list, &next.value.re)) ||
                (numbers > 1 && !fortran_next_real(&list, &next.value.im)) ||
                !market_pass_on(reader, &next, visit, user))
                return false;
        }
    return true;
}

/* Reading on to the end makes a compressed source verify its checksum. */
static bool skip_rest(text_reader *text)
{
    char *line = NULL;
    do {
        if (!text_next_line(text, &line))
            return false;
    } while (line);
    return true;
}

bool harwell_read_entries(market_reader *reader, io_visitor *visit, void *user)
{
    const char *name = reader->text.source->name;
    io_error *error = reader->text.error;
    int64_t *pointers = io_allocate(reader->header.cols + 1, sizeof *pointers, name, error);
    int32_t *rows = pointers ? io_allocate(reader->header.stored, sizeof *rows, name, error) : NULL;
    const bool done = rows && read_pointers(reader, pointers) && read_rows(reader, rows) &&
                      read_values(reader, pointers, rows, visit, user) && skip_rest(&reader->text);
    free(rows);
    free(pointers);
    return done;
}
