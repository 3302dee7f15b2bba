/* Finding entries in each sparse format. A slot is a place in `values`. Shared by C and CUDA. */
#ifndef SHEAF_STEPS_FORMATS_H
#define SHEAF_STEPS_FORMATS_H

#include "runtime/view.h"
#include <sheaf/sparse_types.h>

/* Element i of one of a's index arrays, as it is stored. */
SHARED_INLINE int64_t stored_index(const sheaf_sparse *a, const void *array, int64_t i)
{
    return a->index_bits == 64 ? ((const int64_t *)array)[i] : ((const int32_t *)array)[i];
}

SHARED_INLINE void store_index(const sheaf_sparse *a, void *array, int64_t i, int64_t value)
{
    if (a->index_bits == 64)
        ((int64_t *)array)[i] = value;
    else
        ((int32_t *)array)[i] = (int32_t)value;
}

SHARED_INLINE int64_t start_of(const sheaf_sparse *a, int64_t line)
{
    return stored_index(a, a->starts, line) - a->base;
}

/* The lines that `starts` has, or 0. */
SHARED_INLINE int64_t line_count(const sheaf_sparse *a)
{
    if (a->format == SHEAF_SELL || a->format == SHEAF_BCSR)
        return divide_up(a->rows, a->block);
    return a->format == SHEAF_CSR ? a->rows : a->format == SHEAF_CSC ? a->cols : 0;
}

SHARED_INLINE bool has_starts(const sheaf_sparse *a)
{
    return a->format != SHEAF_COO && a->format != SHEAF_ELL && a->format != SHEAF_DENSE;
}

/* The slots for each index. */
SHARED_INLINE int64_t index_area(const sheaf_sparse *a)
{
    return a->format == SHEAF_BCSR ? (int64_t)a->block * a->block : 1;
}

/* The line that holds index number `place`. */
SHARED_INLINE int64_t line_of(const sheaf_sparse *a, int64_t place)
{
    int64_t low = 0, high = line_count(a) - 1;
    while (low < high) {
        const int64_t middle = (low + high + 1) / 2;
        if (start_of(a, middle) <= place)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Within an array of rows × cols, in a's order. */
SHARED_INLINE int64_t array_slot(const sheaf_sparse *a, int64_t i, int64_t j, int64_t rows, int64_t cols)
{
    return a->order == SHEAF_ROW_MAJOR ? i * cols + j : j * rows + i;
}

typedef struct position {
    int64_t row, col;
} position;

SHARED_INLINE position array_position(const sheaf_sparse *a, int64_t slot, int64_t rows, int64_t cols)
{
    const bool by_rows = a->order == SHEAF_ROW_MAJOR;
    const int64_t length = by_rows ? cols : rows, line = slot / length, within = slot - line * length;
    const position at = {by_rows ? line : within, by_rows ? within : line};
    return at;
}

/* Whether a slot of ELL or SELL is padding, whatever its index. */
SHARED_INLINE bool is_cut_off(const sheaf_sparse *a, int64_t slot)
{
    if (a->format == SHEAF_SELL)
        return a->rows % a->block && slot >= start_of(a, line_count(a) - 1) &&
               slot % a->block >= a->rows % a->block;
    if (a->format != SHEAF_ELL || !a->lengths)
        return false;
    const position at = array_position(a, slot, a->rows, a->width);
    return at.col >= stored_index(a, a->lengths, at.row);
}

/* Where a slot's value lies in the matrix. Padding has a negative column. */
SHARED_INLINE position position_of(const sheaf_sparse *a, int64_t slot)
{
    if (a->format == SHEAF_DENSE)
        return array_position(a, slot, a->rows, a->cols);
    const int64_t place = a->format == SHEAF_BCSR ? slot / index_area(a) : slot,
                  line = has_starts(a) ? line_of(a, place) : 0;
    position at = {line, a->format == SHEAF_CSC ? line : stored_index(a, a->col_indices, place) - a->base};
    if (a->format == SHEAF_CSC || a->format == SHEAF_COO)
        at.row = stored_index(a, a->row_indices, slot) - a->base;
    else if (a->format == SHEAF_ELL)
        at.row = array_position(a, slot, a->rows, a->width).row;
    else if (a->format == SHEAF_SELL)
        at.row = line * a->block + slot % a->block;
    else if (a->format == SHEAF_BCSR) {
        const position within = array_position(a, slot - place * index_area(a), a->block, a->block);
        at.row = at.row * a->block + within.row;
        at.col = at.col * a->block + within.col;
    }
    at.col = at.row >= a->rows || at.col >= a->cols || is_cut_off(a, slot) ? -1 : at.col;
    return at;
}

/* The indices of one row of CSR, ELL or SELL, or of its squares in BCSR. */
typedef struct row_span {
    int64_t first, count, step;
} row_span;

SHARED_INLINE row_span span_of(const sheaf_sparse *a, int64_t row)
{
    if (a->format == SHEAF_ELL) {
        const row_span padded = {array_slot(a, row, 0, a->rows, a->width),
                                 a->lengths ? stored_index(a, a->lengths, row) : a->width,
                                 array_slot(a, 0, 1, a->rows, a->width)};
        return padded;
    }
    const int64_t line = a->format == SHEAF_CSR ? row : row / a->block, first = start_of(a, line);
    const int64_t step = a->format == SHEAF_SELL ? a->block : 1, length = start_of(a, line + 1) - first;
    const row_span span = {a->format == SHEAF_SELL ? first + row % step : first,
                           a->format == SHEAF_SELL ? length / step : length, step};
    return span;
}

#endif
