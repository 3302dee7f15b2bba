/* A table is any number of headings, and then rows. The first row fixes the separator and the columns. A line
 * is passed over as a heading only if it cannot be a row with a bad cell. */
#include "io/table.h"

#include "io/table_numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What a line's cells are. Empty ones at its end do not count. */
typedef struct outline {
    char separator;
    int64_t margin, width; /* the empty cells at its start; all cells */
    int64_t texts, numbers, empties;
    bool counts_up; /* after the margin it reads 0, 1, 2 and so on, as pandas names columns */
    bool opens_with_text, is_quoted, is_second_quoted; /* of the first two cells after the margin */
    sighting line, first_text;
} outline;

typedef struct table {
    text_reader *text;
    char *copy; /* of a line, for outline_of to cut */
    outline heading, first_row;
    outline doubtful; /* the first of the last headings that are alike, and have numbers */
    int64_t margin;   /* the empty cells before each row's */
    bool has_labels;  /* a cell after those names the row */
    int64_t rows, cols;
    bool may_be_one_column, has_leading_zero; /* each row is like 1,5; some row is like 1,05 */
    sighting lone_quotes; /* the first line that is only "", as pandas writes a missing value in one column */
    sighting odd_label;   /* the first row's name that is a bare number, but not the row's own from 0 */
    table_numbers numbers;
} table;

static outline outline_of(const table *t, const char *line)
{
    outline found = {.separator = cells_separator(line), .counts_up = true};
    sighting_note(&found.line, t->text, line);
    char *rest = memcpy(t->copy, line, strlen(line) + 1);
    for (int64_t place = 0; rest; place++) {
        const cell next = cells_take(&rest, found.separator);
        if (!*next.text) {
            found.margin += found.margin == place;
            found.empties++;
            continue;
        }
        const bool is_text = cell_is_text(next.text);
        char index[24];
        (void)snprintf(index, sizeof index, "%" PRId64, place - found.margin);
        found.counts_up = found.counts_up && strcmp(next.text, index) == 0;
        if (place == found.margin) {
            found.opens_with_text = is_text;
            found.is_quoted = next.is_quoted;
        }
        if (place == found.margin + 1)
            found.is_second_quoted = next.is_quoted;
        if (is_text)
            sighting_note(&found.first_text, t->text, next.text);
        found.texts += is_text;
        found.numbers += !is_text;
        found.width = place + 1;
    }
    return found;
}

/* pandas and R leave the corner above the rows' names empty, or leave it out and quote the names. */
static bool has_label(const outline *heading, const outline *row)
{
    if (heading->separator != row->separator && heading->width > 1)
        return false;
    return (heading->width == row->width && heading->margin == row->margin + 1) ||
           (heading->is_quoted && heading->width + 1 == row->width && row->is_quoted &&
            !row->is_second_quoted);
}

static bool is_heading(const table *t, const outline *line)
{
    if (has_label(&t->heading, line) && line->texts == line->opens_with_text)
        return false;
    return line->texts > 0 || (line->counts_up && line->margin > 0 && t->heading.margin != line->margin);
}

static bool are_alike(const outline *a, const outline *b)
{
    return a->width == b->width && a->separator == b->separator;
}

/* Such as "about 4" right above a single column. */
static bool may_be_a_row(const outline *heading, const outline *row)
{
    return are_alike(heading, row) ||
           (row->width == 1 && heading->separator == ' ' && heading->line.line + 1 == row->line.line);
}

static bool next_line(table *t, char **line)
{
    if (!text_next_line(t->text, line))
        return false;
    if (!*line)
        return true;
    cells_strip_comment(*line);
    if (strcmp(*line, "\"\"") == 0)
        sighting_note(&t->lone_quotes, t->text, *line);
    return true;
}

static bool find_first_row(table *t, char **line)
{
    for (;;) {
        if (!next_line(t, line))
            return false;
        const outline next = outline_of(t, *line ? *line : "");
        if (*line && next.width == 0)
            continue;
        if (!*line || !is_heading(t, &next)) {
            t->first_row = next;
            break;
        }
        if (next.numbers == 0 || next.texts == 0)
            t->doubtful = (outline){0};
        else if (!are_alike(&t->doubtful, &next))
            t->doubtful = next;
        t->heading = next;
    }
    if (t->doubtful.width > 0 && (!*line || may_be_a_row(&t->doubtful, &t->first_row)))
        return sighting_refuse(
            &t->doubtful.first_text, t->text,
            "is not a number, but its line has numbers: remove a column of names, or start a heading with #");
    return *line ||
           TEXT_REFUSE(
               t->text,
               "no row of numbers, and the file is not Matrix Market, Harwell-Boeing, .npy or .npz either");
}

static void look_for_decimal_comma(table *t, const char *line)
{
    static const char digits[] = "0123456789";
    line += strspn(line, " \t-");
    const char *comma = line + strspn(line, digits);
    const size_t decimals = *comma == ',' ? strspn(comma + 1, digits) : 0;
    t->may_be_one_column = decimals > 0 && strchr(" \teE", comma[1 + decimals]);
    t->has_leading_zero = t->has_leading_zero || (decimals > 1 && comma[1] == '0');
}

static void look_at_label(table *t, cell label)
{
    char *end = NULL;
    const bool counts = strtoll(label.text, &end, 10) == t->rows && !*end;
    const bool is_date = *end == '-' || *end == '/' || *end == ':';
    if (*label.text && !label.is_quoted && !cell_is_text(label.text) && !counts && !is_date)
        sighting_note(&t->odd_label, t->text, label.text);
}

static bool read_row(table *t, char *line)
{
    if (t->may_be_one_column && line[strspn(line, " \t")])
        look_for_decimal_comma(t, line);
    const int64_t before = t->numbers.count;
    int64_t hole = 0; /* the first empty column after the margin, from 1 */
    bool is_blank = true;
    for (int64_t place = 0; line; place++) {
        const cell next = cells_take(&line, t->numbers.separator);
        is_blank = is_blank && !*next.text;
        if (t->has_labels && place == t->margin) {
            look_at_label(t, next);
            continue;
        }
        if (!*next.text) {
            hole = hole || place < t->margin ? hole : place + 1;
            continue;
        }
        if (hole || place < t->margin)
            return TEXT_REFUSE(t->text, "column %" PRId64 " is empty%s: every cell needs a number",
                               hole ? hole : place + 1, hole ? "" : " in the first row, but not here");
        if (!table_numbers_add(&t->numbers, next))
            return false;
    }
    if (is_blank)
        return true;
    const int64_t count = t->numbers.count - before;
    t->cols = t->rows++ == 0 ? count : t->cols;
    return count == t->cols ||
           TEXT_REFUSE(t->text, "the row has %" PRId64 " number%s, but the first has %" PRId64 "%s", count,
                       count == 1 ? "" : "s", t->cols,
                       t->numbers.separator == ',' ? ": a cell is empty, or a number holds a comma" : "");
}

/* Refuses the tables that are valid in two ways. */
static bool check_reading(const table *t)
{
    if (t->may_be_one_column && (t->has_leading_zero || t->heading.width == 1))
        return sighting_refuse(&t->first_row.line, t->text,
                               "is ambiguous: it may be two numbers, or one with a decimal comma; write "
                               "decimal points, or name both columns");
    if (t->cols == 1 && t->lone_quotes.line)
        return sighting_refuse(&t->lone_quotes, t->text, "is an empty cell: every cell needs a number");
    if (t->cols == 1 && t->odd_label.line && t->heading.texts > 0)
        return sighting_refuse(&t->odd_label, t->text,
                               "is ambiguous: it may name its row, or be a number under a title; name both "
                               "columns, or save with index=False");
    const outline *row = &t->first_row;
    if (row->separator != ' ' && row->separator == t->heading.separator && t->heading.width > row->width &&
        t->heading.width <= row->texts + row->numbers + row->empties)
        return sighting_refuse(
            &row->line, t->text,
            "ends in an empty cell, but the header names that column: every cell needs a number");
    const bool lost_row = t->heading.width > 0 && t->heading.texts == 0 && !t->has_labels;
    if (lost_row || (t->first_row.counts_up && t->heading.width != t->first_row.width && t->rows > 1 &&
                     t->cols > 1 && t->numbers.integers == t->cols))
        return sighting_refuse(lost_row ? &t->heading.line : &t->first_row.line, t->text,
                               "is ambiguous: it may be a row, or pandas's names of the columns; save with "
                               "header=False, or write 0.0 for a row");
    return table_numbers_check(&t->numbers);
}

static bool read_rows(table *t)
{
    char *line = NULL;
    if (!find_first_row(t, &line))
        return false;
    t->margin = t->first_row.margin;
    t->has_labels = has_label(&t->heading, &t->first_row);
    t->numbers.separator = t->first_row.separator;
    t->may_be_one_column = true;
    while (line)
        if (!read_row(t, line) || !next_line(t, &line))
            return false;
    if (t->rows > INT32_MAX)
        return TEXT_REFUSE(t->text, "the table is past the limit of %d rows", INT32_MAX);
    return check_reading(t);
}

bool table_read(text_reader *text, io_array *array)
{
    table t = {.text = text,
               .copy = io_allocate(TEXT_LINE_MAX + 1, 1, text->source->name, text->error),
               .numbers.text = text};
    const bool done = t.copy && read_rows(&t);
    free(t.copy);
    *array = (io_array){.type = type_with(t.numbers.is_complex, false),
                        .order = SHEAF_ROW_MAJOR,
                        .count = 1,
                        .rows = t.rows,
                        .cols = t.cols,
                        .whole = !t.numbers.is_complex && t.numbers.integers == t.numbers.count,
                        .values = t.numbers.values};
    return done;
}
