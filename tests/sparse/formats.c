/* Each format, written and read as sheaf/sparse.h describes it. */
#include "sparse/model.h"

#include <stdio.h>
#include <string.h>

enum { NAN_BYTE = 0xff, JUNK_INDEX = 2000000000 };

double member_factor(int64_t k)
{
    return (k % 2 ? -1 : 1) * (double)(1 << k % 3);
}

form plain_form(sheaf_format format)
{
    return (form){{sizeof(sheaf_conversion), format, .index_bits = 32, .alignment = 1,
                   .block = format == SHEAF_SELL ? 32 : 4},
                  .members = 1};
}

form draw_form(random_state *rng, sheaf_format format)
{
    static const int heights[] = {1, 3, 8, 32, 32, 100}, sides[] = {1, 2, 3, 4, 5, 8}, steps[] = {1, 1, 3, 8};
    form f = plain_form(format);
    sheaf_conversion *o = &f.options;
    o->order = draw_below(rng, 2);
    o->index_bits = 32 << draw_below(rng, 2);
    o->base = draw_below(rng, 2);
    o->block = format == SHEAF_SELL ? DRAW_FROM(rng, heights) : DRAW_FROM(rng, sides);
    o->alignment = DRAW_FROM(rng, steps);
    o->diagonal_first = !draw_below(rng, 3);
    o->with_row_indices = !draw_below(rng, 3);
    o->with_lengths = draw_below(rng, 2);
    return f;
}

const char *form_name(form f)
{
    enum { SIZE = 160 };
    static const char *const names[] = {"CSR", "CSC", "COO", "ELL", "SELL", "BCSR", "dense"};
    const sheaf_conversion *o = &f.options;
    char *text = scratch(SIZE);
    snprintf(text, SIZE, "%s (%d bits from %d, order %d, block %d, alignment %d, %d members%s%s%s%s)",
             names[o->format], o->index_bits, o->base, o->order, o->block, o->alignment, f.members,
             o->diagonal_first ? ", diagonal first" : "", o->with_row_indices ? ", row indices" : "",
             o->with_lengths ? ", lengths" : "", f.untidy ? ", untidy" : "");
    return text;
}

int64_t index_at(const sheaf_sparse *a, const void *array, int64_t i)
{
    return a->index_bits == 32 ? ((const int32_t *)array)[i] : ((const int64_t *)array)[i];
}

void set_index(const sheaf_sparse *a, void *array, int64_t i, int64_t value)
{
    if (a->index_bits == 32)
        ((int32_t *)array)[i] = (int32_t)value;
    else
        ((int64_t *)array)[i] = value;
}

number value_at(const sheaf_sparse *a, int64_t i)
{
    number value;
    load_numbers(a->type, &value, (const char *)a->values + i * sheaf_type_size(a->type), 1, 1);
    return value;
}

static void set_value(const sheaf_sparse *a, int64_t slot, number value)
{
    for (int64_t k = 0; k < a->count; k++) {
        const number own = k ? member_factor(k) * value : value;
        store_numbers(a->type, (char *)a->values + (k * a->stride + slot) * sheaf_type_size(a->type), 1, &own,
                      1);
    }
}

void **array_at(sheaf_sparse *a, int k)
{
    return (void **[]){&a->values, &a->starts, &a->row_indices, &a->col_indices, &a->lengths}[k];
}

size_t bytes_of(const sheaf_sparse *a, int k)
{
    const int64_t slices = a->block ? (a->rows + a->block - 1) / a->block : 0, n = a->entries;
    const int64_t lengths[FORMATS][ARRAYS - 1] = {
        [SHEAF_CSR] = {a->rows + 1, a->row_indices ? n : 0, n},
        [SHEAF_CSC] = {a->cols + 1, n},
        [SHEAF_COO] = {0, n, n},
        [SHEAF_ELL] = {0, 0, n, a->lengths ? a->rows : 0},
        [SHEAF_SELL] = {slices + 1, 0, n},
        [SHEAF_BCSR] = {slices + 1, 0, n / max32(1, a->block * a->block)}};
    if (k)
        return lengths[a->format][k - 1] * a->index_bits / 8;
    return n && a->count ? ((a->count - 1) * a->stride + n) * sheaf_type_size(a->type) : 0;
}

static void *new_indices(const sheaf_sparse *a, int64_t count)
{
    return scratch(count * a->index_bits / 8);
}

static void make_values(sheaf_sparse *a, form f, int64_t entries)
{
    a->entries = entries;
    a->stride = entries + f.gap;
    a->values = memset(scratch(bytes_of(a, 0)), f.untidy ? NAN_BYTE : 0, bytes_of(a, 0));
}

static int64_t in_order(const sheaf_sparse *a, int64_t i, int64_t j, int64_t rows, int64_t cols)
{
    return a->order == SHEAF_COLUMN_MAJOR ? i + j * rows : j + i * cols;
}

/* The entries, with each `height` rows together. */
static const entry *grouped(listing l, const int *starts, int height, bool diagonal_first)
{
    entry *sorted = scratch(l.count * sizeof *sorted);
    int *taken = scratch(l.rows * sizeof *taken);
    for (int leading = diagonal_first; leading >= 0; leading--)
        for (int s = 0; s < l.count; s++) {
            const entry e = l.entries[s];
            const int top = e.row / height * height;
            if ((diagonal_first && e.row == e.col) == leading)
                sorted[starts[top] + taken[top]++] = e;
        }
    return sorted;
}

static void encode_coordinates(sheaf_sparse *a, form f, const entry *entries, int count)
{
    make_values(a, f, count);
    a->row_indices = new_indices(a, count);
    a->col_indices = new_indices(a, count);
    for (int s = 0; s < count; s++) {
        set_index(a, a->row_indices, s, (int64_t)entries[s].row + a->base);
        set_index(a, a->col_indices, s, (int64_t)entries[s].col + a->base);
        set_value(a, s, entries[s].value);
    }
}

static void encode_lines(sheaf_sparse *a, form f, listing l)
{
    const bool by_rows = a->format == SHEAF_CSR;
    l = flipped(l, by_rows ? SHEAF_NO_TRANS : SHEAF_TRANS);
    const int *starts = row_starts(l);
    encode_coordinates(a, f, grouped(l, starts, 1, by_rows && f.options.diagonal_first), l.count);
    a->starts = new_indices(a, l.rows + 1);
    for (int i = 0; i <= l.rows; i++)
        set_index(a, a->starts, i, starts[i] + a->base);
    a->row_indices = !by_rows ? a->col_indices : f.options.with_row_indices ? a->row_indices : NULL;
    a->col_indices = by_rows ? a->col_indices : NULL;
}

static int leading_padding(form f, int row)
{
    return f.untidy && row % 3 == 1;
}

static int64_t width_of(form f, const int *starts, int first, int end)
{
    int width = 0;
    for (int i = first; i < end; i++)
        width = max32(width, starts[i + 1] - starts[i] + leading_padding(f, i));
    return (width + f.options.alignment - 1) / f.options.alignment * (int64_t)f.options.alignment;
}

/* ELL is one slice, of all rows. */
static void encode_padded(sheaf_sparse *a, form f, listing l)
{
    const bool sliced = a->format == SHEAF_SELL;
    const int *starts = row_starts(l), height = sliced ? f.options.block : max32(1, l.rows);
    const int slices = (l.rows + height - 1) / height;
    const entry *entries = grouped(l, starts, 1, f.options.diagonal_first);
    int64_t *firsts = scratch((slices + 1) * sizeof *firsts);
    for (int s = 0; s < slices; s++)
        firsts[s + 1] = firsts[s] + height * width_of(f, starts, s * height, min32(l.rows, (s + 1) * height));
    make_values(a, f, firsts[slices]);
    a->block = sliced ? height : 0;
    a->width = sliced ? 0 : a->entries / height;
    a->col_indices = new_indices(a, a->entries);
    a->starts = sliced ? new_indices(a, slices + 1) : NULL;
    a->lengths = !sliced && f.options.with_lengths ? new_indices(a, l.rows) : NULL;
    for (int s = 0; sliced && s <= slices; s++)
        set_index(a, a->starts, s, firsts[s] + a->base);

    for (int i = 0; i < slices * height; i++) {
        const int skipped = leading_padding(f, i), end = i < l.rows ? skipped + starts[i + 1] - starts[i] : 0;
        const int64_t first = firsts[i / height], width = (firsts[i / height + 1] - first) / height;
        if (a->lengths)
            set_index(a, a->lengths, i, end);
        for (int k = 0; k < width; k++) {
            const int64_t slot = sliced ? first + i % height + k * height : in_order(a, i, k, height, width);
            const entry *e = k >= skipped && k < end ? &entries[starts[i] + k - skipped] : NULL;
            const bool ignored = f.untidy && k >= end && (a->lengths || i >= l.rows);
            set_index(a, a->col_indices, slot, (int64_t)(e ? e->col : ignored ? JUNK_INDEX : -1) + a->base);
            if (e)
                set_value(a, slot, e->value);
        }
    }
}

/* Whether entry s lies in another square than the one before it. */
static bool opens_square(const entry *entries, int s, int side)
{
    return !s || entries[s].row / side != entries[s - 1].row / side ||
           entries[s].col / side != entries[s - 1].col / side;
}

static void encode_squares(sheaf_sparse *a, form f, listing l)
{
    const int side = a->block = f.options.block, lines = (l.rows + side - 1) / side;
    if (!f.untidy) /* by columns, which grouping keeps */
        l = flipped(tidied(flipped(l, SHEAF_TRANS)), SHEAF_TRANS);
    const int *starts = row_starts(l);
    const entry *entries = grouped(l, starts, side, false);
    int64_t squares = 0;
    for (int s = 0; s < l.count; s++)
        squares += opens_square(entries, s, side);
    make_values(a, f, squares * side * side);
    a->starts = new_indices(a, lines + 1);
    a->col_indices = new_indices(a, squares);
    set_index(a, a->starts, 0, a->base);
    for (int line = 0, s = 0, square = -1; line < lines; line++) {
        for (; s < starts[min32(l.rows, (line + 1) * side)]; s++) {
            const entry e = entries[s];
            const int left = e.col / side * side, height = min32(side, l.rows - line * side);
            const bool opens = opens_square(entries, s, side);
            square += opens;
            const int64_t first = (int64_t)square * side * side;
            for (int k = 0; opens && k < height * min32(side, l.cols - left); k++)
                set_value(a, first + in_order(a, k % height, k / height, side, side), 0);
            set_index(a, a->col_indices, square, (int64_t)e.col / side + a->base);
            const int64_t slot = first + in_order(a, e.row % side, e.col % side, side, side);
            set_value(a, slot, value_at(a, slot) + e.value);
        }
        set_index(a, a->starts, line + 1, square + 1 + a->base);
    }
}

static void encode_dense(sheaf_sparse *a, form f, listing l)
{
    make_values(a, (form){.gap = f.gap}, a->rows * a->cols);
    l = tidied(l);
    for (int s = 0; s < l.count; s++)
        set_value(a, in_order(a, l.entries[s].row, l.entries[s].col, l.rows, l.cols), l.entries[s].value);
}

sheaf_sparse encoded(listing l, form f)
{
    sheaf_sparse a = sheaf_sparse_coo(l.type, l.rows, l.cols, 0, NULL, NULL, NULL);
    a.format = f.options.format;
    a.order = f.options.order;
    a.index_bits = f.options.index_bits;
    a.base = f.options.base;
    a.count = f.members;
    if (a.format == SHEAF_COO)
        encode_coordinates(&a, f, l.entries, l.count);
    else if (a.format == SHEAF_CSR || a.format == SHEAF_CSC)
        encode_lines(&a, f, l);
    else if (a.format == SHEAF_ELL || a.format == SHEAF_SELL)
        encode_padded(&a, f, l);
    else if (a.format == SHEAF_BCSR)
        encode_squares(&a, f, l);
    else
        encode_dense(&a, f, l);
    return a;
}

static int64_t counted_from_zero(const sheaf_sparse *a, const void *array, int64_t i)
{
    return index_at(a, array, i) - a->base;
}

/* Leaves out padding, and what lies beyond the matrix. */
static void take(listing *l, const sheaf_sparse *a, int64_t row, int64_t col, int64_t slot)
{
    if (row < a->rows && col >= 0 && col < a->cols)
        add_entry(l, (int)row, (int)col, value_at(a, slot));
}

static void decode_line(listing *l, const sheaf_sparse *a, int64_t line)
{
    const int64_t first = counted_from_zero(a, a->starts, line), side = a->block;
    for (int64_t s = first; s < counted_from_zero(a, a->starts, line + 1); s++) {
        const int64_t index =
            counted_from_zero(a, a->format == SHEAF_CSC ? a->row_indices : a->col_indices, s);
        if (a->format == SHEAF_CSR)
            take(l, a, line, index, s);
        else if (a->format == SHEAF_CSC)
            take(l, a, index, line, s);
        else if (a->format == SHEAF_SELL)
            take(l, a, line * side + (s - first) % side, index, s);
        else
            for (int64_t k = 0; k < side * side; k++)
                take(l, a, line * side + k / side, index * side + k % side,
                     s * side * side + in_order(a, k / side, k % side, side, side));
    }
}

listing decoded(const sheaf_sparse *a, bool rough)
{
    listing l = with_room((listing){a->type, (int)a->rows, (int)a->cols, .rough = rough}, (int)a->entries);
    for (int64_t line = 0; line + 1 < (int64_t)bytes_of(a, 1) * 8 / a->index_bits; line++)
        decode_line(&l, a, line);
    for (int64_t s = 0; a->format == SHEAF_COO && s < a->entries; s++)
        take(&l, a, counted_from_zero(a, a->row_indices, s), counted_from_zero(a, a->col_indices, s), s);
    for (int64_t i = 0; a->format == SHEAF_ELL && i < a->rows; i++)
        for (int64_t k = 0; k < (a->lengths ? index_at(a, a->lengths, i) : a->width); k++) {
            const int64_t slot = in_order(a, i, k, a->rows, a->width);
            take(&l, a, i, counted_from_zero(a, a->col_indices, slot), slot);
        }
    for (int64_t i = 0; a->format == SHEAF_DENSE && i < a->rows; i++)
        for (int64_t j = 0; j < a->cols; j++)
            if (value_at(a, in_order(a, i, j, a->rows, a->cols)) != 0)
                take(&l, a, i, j, in_order(a, i, j, a->rows, a->cols));
    return l;
}
