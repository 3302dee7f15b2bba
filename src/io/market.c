/* The Matrix Market parser: a banner, a line of sizes, then one entry a line. */
#include "io/market.h"

#include "io/decimal.h"
#include "io/harwell.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { BANNER_WORDS = 5, WORDS_MAX = BANNER_WORDS, INDEX_DIGITS_MAX = 18 };

const char *const market_layout_names[] = {"coordinate", "array", NULL};
const char *const market_field_names[] = {"real", "complex", "integer", "pattern", NULL};
const char *const market_symmetry_names[] = {"general", "symmetric", "skew-symmetric", "hermitian", NULL};

typedef struct record {
    char *words[WORDS_MAX];
    int count; /* 0 at the end of the file */
} record;

/* The words of the next line that has any, leaving out comments if asked to. */
static bool next_record(text_reader *text, bool skip_comments, record *next)
{
    next->count = 0;
    while (next->count == 0) {
        char *line = NULL;
        if (!text_next_line(text, &line))
            return false;
        if (!line)
            break;
        if (skip_comments)
            line[strcspn(line, "%")] = '\0';
        if ((skip_comments || line[0] == '%') && !text_check_ascii(text, line))
            return false;
        next->count = text_split(line, next->words, WORDS_MAX);
    }
    return true;
}

static int find_name(const text_reader *text, const char *word, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (strcasecmp_l(word, names[i], text->c_locale) == 0)
            return i;
    return -1;
}

static bool read_banner(text_reader *text, market_header *header)
{
    static const char *const openings[] = {"%%MatrixMarket", "%MatrixMarket", NULL};
    static const char *const objects[] = {"matrix", NULL};
    record banner;
    if (!next_record(text, false, &banner))
        return false;
    if (banner.count == 0 || find_name(text, banner.words[0], openings) < 0)
        return TEXT_REFUSE(
            text, "no %%%%MatrixMarket banner, and the file is not Harwell-Boeing, .npy or .npz either");
    if (banner.count != BANNER_WORDS || find_name(text, banner.words[1], objects) < 0)
        return TEXT_REFUSE(text, "the banner must read '%%%%MatrixMarket matrix LAYOUT FIELD SYMMETRY'");

    /* SciPy writes the first for unsigned types, and reads the second. */
    static const char *const other_names[] = {"unsigned-integer", "double", NULL};
    static const market_field other_fields[] = {MARKET_INTEGER, MARKET_REAL};
    const int other = find_name(text, banner.words[3], other_names);
    const int layout = find_name(text, banner.words[2], market_layout_names);
    const int field =
        other >= 0 ? (int)other_fields[other] : find_name(text, banner.words[3], market_field_names);
    const int symmetry = find_name(text, banner.words[4], market_symmetry_names);
    if (layout < 0)
        return TEXT_REFUSE(text, "the layout '%.40s' is not coordinate or array", banner.words[2]);
    if (field < 0)
        return TEXT_REFUSE(text, "the field '%.40s' is not real, complex, integer or pattern",
                           banner.words[3]);
    if (symmetry < 0)
        return TEXT_REFUSE(text,
                           "the symmetry '%.40s' is not general, symmetric, skew-symmetric or hermitian",
                           banner.words[4]);
    if (field == MARKET_PATTERN && (layout == MARKET_ARRAY || symmetry == MARKET_SKEW_SYMMETRIC))
        return TEXT_REFUSE(text, "a pattern has no values, so it cannot be an array or skew-symmetric");

    *header = (market_header){.layout = layout, .field = field, .symmetry = symmetry};
    return true;
}

/* The first row of a column that the array layout stores. */
static int64_t first_stored_row(const market_header *header, int64_t col)
{
    return header->symmetry == MARKET_GENERAL ? 0 : col + (header->symmetry == MARKET_SKEW_SYMMETRIC);
}

/* Programs that hold everything in reals write an index as 1.000e+00. */
static bool read_whole(const text_reader *text, const char *word, const char *role, int64_t *value)
{
    double real = 0;
    const char *end = decimal_scan(word, &real);
    if (!end || *end != '\0' || real != floor(real) || fabs(real) >= IO_WHOLE_LIMIT)
        return text_integer(text, word, role, value);
    *value = (int64_t)real;
    return true;
}

static bool read_size(const text_reader *text, const char *word, const char *role, int64_t limit,
                      int64_t *size)
{
    if (!read_whole(text, word, role, size))
        return false;
    if (*size < 0 || *size > limit)
        return TEXT_REFUSE(text, "the %s is %" PRId64 ", but must be from 0 to %" PRId64, role, *size, limit);
    return true;
}

bool market_parse_sizes(const text_reader *text, char *const *words, market_header *header)
{
    if (!read_size(text, words[0], "number of rows", INT32_MAX, &header->rows) ||
        !read_size(text, words[1], "number of columns", INT32_MAX, &header->cols))
        return false;
    if (header->symmetry != MARKET_GENERAL && header->rows != header->cols)
        return TEXT_REFUSE(text, "a %s matrix must be square, but this one is %" PRId64 " x %" PRId64,
                           market_symmetry_names[header->symmetry], header->rows, header->cols);
    if (header->layout == MARKET_COORDINATE)
        return read_size(text, words[2], "number of entries", INT64_MAX, &header->stored);

    const int64_t longest = header->rows - first_stored_row(header, 0);
    header->stored =
        header->symmetry == MARKET_GENERAL ? longest * header->cols : longest * (longest + 1) / 2;
    return true;
}

static bool read_sizes(text_reader *text, market_header *header)
{
    const bool is_array = header->layout == MARKET_ARRAY;
    record sizes;
    if (!next_record(text, true, &sizes))
        return false;
    if (sizes.count == 0)
        return TEXT_REFUSE(text, "the file ends before its line of sizes");
    if (sizes.count != (is_array ? 2 : 3))
        return TEXT_REFUSE(text, "the line of sizes must read '%s' in the %s layout",
                           is_array ? "ROWS COLUMNS" : "ROWS COLUMNS ENTRIES",
                           market_layout_names[header->layout]);
    return market_parse_sizes(text, sizes.words, header);
}

/* Counts the rest of the file, after `held` entries, and compares the total with the header's. */
static bool check_count(market_reader *reader, int64_t held)
{
    const market_header *header = &reader->header;
    record rest;
    do {
        if (!next_record(&reader->text, true, &rest))
            return false;
        held += rest.count > 0;
    } while (rest.count > 0);
    if (held == header->stored)
        return true;

    const char *hint = "";
    if (header->layout == MARKET_ARRAY && header->symmetry != MARKET_GENERAL && held > header->stored)
        hint = header->symmetry == MARKET_SKEW_SYMMETRIC ? " (store only the part below the diagonal)"
                                                         : " (store only the lower triangle)";
    return IO_REFUSE(reader->text.error,
                     "%s: line %" PRId64 ": the header declares %" PRId64 " %s, but the file holds %" PRId64
                     "%s",
                     reader->text.source->name, reader->size_line, header->stored,
                     header->stored == 1 ? "entry" : "entries", held, hint);
}

bool market_claims(const char *name, const char *start)
{
    /* Without its banner, a coordinate file would pass for a table of three columns. */
    const char *ending = strcasestr(name, ".mtx");
    return (ending && (strcasecmp(ending, ".mtx") == 0 || strcasecmp(ending, ".mtx.gz") == 0)) ||
           strcasestr(start, "%MatrixMarket") || harwell_opening_lines(start) > 0;
}

bool market_open(market_reader *reader, const io_source *source, io_error *error)
{
    *reader = (market_reader){0};
    return text_open(&reader->text, source, error) && market_read_header(reader);
}

bool market_read_header(market_reader *reader)
{
    const char *start = NULL;
    int64_t length = 0;
    if (!text_peek(&reader->text, &start, &length))
        return false;
    const int opening_lines = harwell_opening_lines(start);
    if (opening_lines > 0)
        return harwell_read_header(reader, opening_lines);
    if (!read_banner(&reader->text, &reader->header) || !read_sizes(&reader->text, &reader->header))
        return false;
    reader->size_line = reader->text.line;
    /* An entry takes at least a digit and a line end. */
    return reader->header.stored <= reader->text.source->capacity / 2 || check_count(reader, 0);
}

void market_close(market_reader *reader)
{
    positions_free(&reader->positions);
    text_close(&reader->text);
}

bool market_check_index(const text_reader *text, int64_t index, const char *role, int64_t size)
{
    if (index < 1)
        return TEXT_REFUSE(text, "the %s is %" PRId64 ", but indices start at 1", role, index);
    if (index > size)
        return TEXT_REFUSE(text, "the %s %" PRId64 " is out of range: the matrix has %" PRId64, role, index,
                           size);
    return true;
}

static bool read_index(const text_reader *text, const char *word, const char *role, int64_t size,
                       int64_t *index)
{
    if (!read_whole(text, word, role, index) || !market_check_index(text, *index, role, size))
        return false;
    --*index;
    return true;
}

/* Reads a line's value, and its position if it has one. */
static bool parse_entry(const market_reader *reader, const record *line, market_entry *parsed)
{
    static const char *const forms[] = {"ROW COLUMN", "ROW COLUMN VALUE", "ROW COLUMN REAL IMAGINARY"};
    const text_reader *text = &reader->text;
    const market_header *header = &reader->header;
    const int indices = header->layout == MARKET_COORDINATE ? 2 : 0;
    const int numbers = market_numbers(header);

    if (line->count != indices + numbers && indices == 0)
        return TEXT_REFUSE(text, "found %d item%s, but the array format is one value a line%s, by columns",
                           line->count, line->count == 1 ? "" : "s",
                           numbers == 2 ? " (its real and imaginary part)" : "");
    if (line->count != indices + numbers)
        return TEXT_REFUSE(text, "found %d item%s, but an entry of this %s matrix must read '%s'",
                           line->count, line->count == 1 ? "" : "s", market_field_names[header->field],
                           forms[numbers]);
    if (indices > 0 && (!read_index(text, line->words[0], "row", header->rows, &parsed->row) ||
                        !read_index(text, line->words[1], "column", header->cols, &parsed->col)))
        return false;

    parsed->value = sheaf_real(1);
    if ((numbers > 0 && !text_real(text, line->words[indices], &parsed->value.re)) ||
        (numbers > 1 && !text_real(text, line->words[indices + 1], &parsed->value.im)))
        return false;
    return header->field != MARKET_INTEGER || text_check_whole(text, line->words[indices], parsed->value.re);
}

/* Each of these three takes the end of the last item, or NULL, and returns the same for the next. */
static const char *skip_blanks(const char *at)
{
    while (at && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

static const char *scan_index(const char *at, int64_t size, int64_t *index)
{
    const char *start = at = skip_blanks(at);
    int64_t number = 0;
    for (; at && decimal_is_digit(*at) && at - start < INDEX_DIGITS_MAX; at++)
        number = 10 * number + (*at - '0');
    *index = number - 1;
    return number >= 1 && number <= size && *at <= ' ' ? at : NULL;
}

static const char *scan_real(const char *at, double *value)
{
    at = at ? decimal_scan(skip_blanks(at), value) : NULL;
    return at && *at <= ' ' ? at : NULL;
}

/* Reads the next line in one pass, if it is nothing but a valid entry. parse_entry judges all others. */
static bool scan_entry(market_reader *reader, market_entry *parsed)
{
    const market_header *header = &reader->header;
    const char *at = text_ahead(&reader->text);
    parsed->value = (sheaf_scalar){1, 0};
    if (header->layout == MARKET_COORDINATE)
        at = scan_index(scan_index(at, header->rows, &parsed->row), header->cols, &parsed->col);
    if (header->field != MARKET_PATTERN)
        at = scan_real(at, &parsed->value.re);
    if (header->field == MARKET_COMPLEX)
        at = scan_real(at, &parsed->value.im);
    const double value = parsed->value.re;
    return at &&
           (header->field != MARKET_INTEGER || (value == floor(value) && fabs(value) < IO_WHOLE_LIMIT)) &&
           text_pass_line(&reader->text, skip_blanks(at));
}

static bool check_symmetry(market_reader *reader, const market_entry *stored)
{
    const market_header *header = &reader->header;
    if (stored->row != stored->col)
        return header->layout == MARKET_ARRAY ||
               positions_add(&reader->positions, stored->row, stored->col, header->stored, &reader->text);
    if (header->symmetry == MARKET_SKEW_SYMMETRIC && (stored->value.re != 0 || stored->value.im != 0))
        return TEXT_REFUSE(&reader->text, "the diagonal of a skew-symmetric matrix must be zero");
    return true;
}

static sheaf_scalar mirrored(market_symmetry symmetry, sheaf_scalar value)
{
    if (symmetry == MARKET_SKEW_SYMMETRIC)
        return (sheaf_scalar){-value.re, -value.im};
    return symmetry == MARKET_HERMITIAN ? (sheaf_scalar){value.re, -value.im} : value;
}

bool market_pass_on(market_reader *reader, const market_entry *stored, io_visitor *visit, void *user)
{
    const market_symmetry symmetry = reader->header.symmetry;
    if (symmetry != MARKET_GENERAL && !check_symmetry(reader, stored))
        return false;
    visit(user, stored->row, stored->col, stored->value);
    if (symmetry != MARKET_GENERAL && stored->row != stored->col)
        visit(user, stored->col, stored->row, mirrored(symmetry, stored->value));
    return true;
}

bool market_read_entries(market_reader *reader, io_visitor *visit, void *user)
{
    const market_header *header = &reader->header;
    if (header->is_harwell)
        return harwell_read_entries(reader, visit, user);
    market_entry next = {.row = first_stored_row(header, 0)};
    int64_t held = 0;
    for (; held < header->stored; held++) {
        if (!scan_entry(reader, &next)) {
            record line;
            if (!next_record(&reader->text, true, &line))
                return false;
            if (line.count == 0)
                break;
            if (!parse_entry(reader, &line, &next))
                return false;
        }
        if (!market_pass_on(reader, &next, visit, user))
            return false;
        if (header->layout == MARKET_ARRAY && ++next.row == header->rows)
            next.row = first_stored_row(header, ++next.col);
    }
    return check_count(reader, held);
}
