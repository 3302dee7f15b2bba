/* The Matrix Market parser: a banner, a line of sizes, then one entry a line. */
#include "io/market.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { BANNER_WORDS = 5, WORDS_MAX = BANNER_WORDS };

const char *const market_layout_names[] = {"coordinate", "array", NULL};
const char *const market_field_names[] = {"real", "complex", "integer", "pattern", NULL};
const char *const market_symmetry_names[] = {"general", "symmetric", "skew-symmetric", "hermitian", NULL};

typedef struct record {
    char *words[WORDS_MAX];
    int count; /* 0 at the end of the file */
} record;

typedef struct entry {
    int64_t row, col;
    sheaf_scalar value;
} entry;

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
        return TEXT_REFUSE(text, "no %%%%MatrixMarket banner, and the file is not .npy or .npz either");
    if (banner.count != BANNER_WORDS || find_name(text, banner.words[1], objects) < 0)
        return TEXT_REFUSE(text, "the banner must read '%%%%MatrixMarket matrix LAYOUT FIELD SYMMETRY'");

    /* SciPy writes this field for unsigned types. */
    const bool is_unsigned = strcmp(banner.words[3], "unsigned-integer") == 0;
    const int layout = find_name(text, banner.words[2], market_layout_names);
    const int field = is_unsigned ? MARKET_INTEGER : find_name(text, banner.words[3], market_field_names);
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

static bool read_size(const text_reader *text, const char *word, const char *role, int64_t limit,
                      int64_t *size)
{
    if (!text_integer(text, word, role, size))
        return false;
    if (*size < 0 || *size > limit)
        return TEXT_REFUSE(text, "the %s is %" PRId64 ", but must be from 0 to %" PRId64, role, *size, limit);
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
    if (!read_size(text, sizes.words[0], "number of rows", INT32_MAX, &header->rows) ||
        !read_size(text, sizes.words[1], "number of columns", INT32_MAX, &header->cols))
        return false;
    if (header->symmetry != MARKET_GENERAL && header->rows != header->cols)
        return TEXT_REFUSE(text, "a %s matrix must be square, but this one is %" PRId64 " x %" PRId64,
                           market_symmetry_names[header->symmetry], header->rows, header->cols);
    if (!is_array)
        return read_size(text, sizes.words[2], "number of entries", INT64_MAX, &header->stored);

    const int64_t longest = header->rows - first_stored_row(header, 0);
    header->stored =
        header->symmetry == MARKET_GENERAL ? longest * header->cols : longest * (longest + 1) / 2;
    return true;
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

bool market_open(market_reader *reader, const io_source *source, io_error *error)
{
    if (!text_open(&reader->text, source, error) || !read_banner(&reader->text, &reader->header) ||
        !read_sizes(&reader->text, &reader->header))
        return false;
    reader->size_line = reader->text.line;
    /* An entry takes at least a digit and a line end. */
    return reader->header.stored <= source->capacity / 2 || check_count(reader, 0);
}

void market_close(market_reader *reader)
{
    text_close(&reader->text);
}

static bool read_index(const text_reader *text, const char *word, const char *role, int64_t size,
                       int64_t *index)
{
    if (!text_integer(text, word, role, index))
        return false;
    if (*index < 1)
        return TEXT_REFUSE(text, "the %s is %" PRId64 ", but indices start at 1", role, *index);
    if (*index > size)
        return TEXT_REFUSE(text, "the %s %" PRId64 " is out of range: the matrix has %" PRId64, role, *index,
                           size);
    --*index;
    return true;
}

/* Reads a line's value, and its position if it has one. */
static bool parse_entry(const market_reader *reader, const record *line, entry *parsed)
{
    static const char *const forms[] = {"ROW COLUMN", "ROW COLUMN VALUE", "ROW COLUMN REAL IMAGINARY"};
    const text_reader *text = &reader->text;
    const market_header *header = &reader->header;
    const int indices = header->layout == MARKET_COORDINATE ? 2 : 0;
    const int numbers = (header->field != MARKET_PATTERN) + (header->field == MARKET_COMPLEX);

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
    if (header->field == MARKET_INTEGER && parsed->value.re != floor(parsed->value.re))
        return TEXT_REFUSE(text, "'%.40s' is not an integer, as the banner says it is", line->words[indices]);
    return true;
}

/* A file with symmetry may store either triangle. With both, it is open whether (i, j) repeats (j, i) or
 * adds to it. `side` is the sign of row - col in the entries so far. */
static bool check_symmetry(const market_reader *reader, const entry *stored, int *side)
{
    const market_symmetry symmetry = reader->header.symmetry;
    const int this_side = (stored->row > stored->col) - (stored->row < stored->col);
    if (this_side * *side < 0)
        return TEXT_REFUSE(&reader->text,
                           "entries lie on both sides of the diagonal: store one triangle of a %s matrix, "
                           "or call it general",
                           market_symmetry_names[symmetry]);
    if (this_side != 0)
        *side = this_side;
    else if (symmetry == MARKET_SKEW_SYMMETRIC && (stored->value.re != 0 || stored->value.im != 0))
        return TEXT_REFUSE(&reader->text, "the diagonal of a skew-symmetric matrix must be zero");
    return true;
}

static sheaf_scalar mirrored(market_symmetry symmetry, sheaf_scalar value)
{
    if (symmetry == MARKET_SKEW_SYMMETRIC)
        return (sheaf_scalar){-value.re, -value.im};
    return symmetry == MARKET_HERMITIAN ? (sheaf_scalar){value.re, -value.im} : value;
}

bool market_read_entries(market_reader *reader, market_visitor *visit, void *user)
{
    const market_header *header = &reader->header;
    const bool has_symmetry = header->symmetry != MARKET_GENERAL;
    entry next = {.row = first_stored_row(header, 0)};
    int side = 0;
    int64_t held = 0;
    for (; held < header->stored; held++) {
        record line;
        if (!next_record(&reader->text, true, &line))
            return false;
        if (line.count == 0)
            break;
        if (!parse_entry(reader, &line, &next) || (has_symmetry && !check_symmetry(reader, &next, &side)))
            return false;

        visit(user, next.row, next.col, next.value);
        if (has_symmetry && next.row != next.col)
            visit(user, next.col, next.row, mirrored(header->symmetry, next.value));
        if (header->layout == MARKET_ARRAY && ++next.row == header->rows)
            next.row = first_stored_row(header, ++next.col);
    }
    return check_count(reader, held);
}
