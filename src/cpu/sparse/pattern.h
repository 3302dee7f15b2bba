/* The columns in a row of a sum or a product, whatever the values' type. */
#ifndef SHEAF_CPU_SPARSE_PATTERN_H
#define SHEAF_CPU_SPARSE_PATTERN_H

#include "backend/sparse.h"

#include <string.h>

/* For functions that are compiled once for each value of a constant argument. */
#define SPECIALIZED static inline __attribute__((always_inline))
#define BY_FOURS _Pragma("GCC unroll 4")

SPECIALIZED int64_t index_at(const void *indices, bool wide, int64_t i)
{
    return wide ? ((const int64_t *)indices)[i] : ((const int32_t *)indices)[i];
}

static inline int64_t col_of(const sheaf_sparse *a, int64_t slot)
{
    return stored_index(a, a->col_indices, slot) - a->base;
}

static inline bool is_plain(const sheaf_sparse *a)
{
    return a->index_bits == 32 && !a->base;
}

SPECIALIZED int64_t col_at(const sheaf_sparse *a, bool plain, int64_t slot)
{
    return plain ? index_at(a->col_indices, false, slot) : col_of(a, slot);
}

SPECIALIZED void set_col(const sheaf_sparse *a, bool plain, int64_t slot, int64_t col)
{
    if (plain)
        ((int32_t *)a->col_indices)[slot] = (int32_t)col;
    else
        store_index(a, a->col_indices, slot, col + a->base);
}

/* From `first` up to `end`. */
typedef struct range {
    int64_t first, end;
} range;

static inline range slots_of(const sheaf_sparse *a, int64_t line)
{
    return (range){start_of(a, line), start_of(a, line + 1)};
}

/* The next column of a row that is being merged, or one beyond all. */
static inline int64_t next_col(const sheaf_sparse *a, range left)
{
    return left.first < left.end ? col_of(a, left.first) : INT64_MAX;
}

/* The first of a sorted row's slots whose column is at least `col`, or their end. */
static inline int64_t first_slot_from(const sheaf_sparse *a, range slots, int64_t col)
{
    while (slots.first < slots.end) {
        const int64_t middle = (slots.first + slots.end) / 2;
        if (col_of(a, middle) < col)
            slots.first = middle + 1;
        else
            slots.end = middle;
    }
    return slots.first;
}

/* The columns that row i of A·B spans. If it has none, `first` is above `end`. */
static inline range product_span(const sheaf_sparse *a, const sheaf_sparse *b, int64_t i)
{
    range span = {b->cols + 1, 0};
    for (range own = slots_of(a, i); own.first < own.end; own.first++) {
        const range met = slots_of(b, col_of(a, own.first));
        if (met.first < met.end)
            span =
                (range){min64(span.first, col_of(b, met.first)), max64(span.end, col_of(b, met.end - 1) + 1)};
    }
    return span;
}

enum { MARK_LEVELS = 4 };

/* One thread's scratch for rows of a product. Columns count from the first that a row spans. Between rows,
 * all sums and marks are zero. */
typedef struct accumulator {
    int64_t width;
    int32_t *visitors; /* for each of `width` columns, the last row that had it */
    int32_t *found;    /* the row's columns, as they came */
    void *sums;
    int32_t *shifted; /* rows of B that were seen to be shifted, each at its number modulo REMEMBERED_ROWS */
    /* A bit for each column of a window, then one for each word of those that is not zero, and so on. */
    uint64_t *marks[MARK_LEVELS];
} accumulator;

/* For a product with `cols` columns. In the symbolic step, value_size is 0. */
int64_t accumulator_bytes(int64_t cols, int32_t value_size);
accumulator empty_accumulator(char *memory, int64_t cols, int32_t value_size);

/* Whether row i of A·B has the pattern of the row above, one column further right, because the rows that it
 * comes from do. So it is in bands, and within regular grids. */
bool is_shifted_product(const pair_task *task, const accumulator *own, int64_t i);

/* Sorts the first `count` of own->found, which differ, and lie under `span`. */
void sort_found(const accumulator *own, int64_t count, int64_t span);

/* The length of row i of a product, however wide its span. Its columns go into C's `slots`, as far as those
 * reach. */
int64_t list_wide_row(const pair_task *task, const accumulator *own, int64_t i, range span, range slots);

/* Gives C's `slots` a valid column. There are some left only if a pattern has changed since the plan. */
static inline void fill_unused(const sheaf_sparse *c, range slots)
{
    for (; slots.first < slots.end; slots.first++)
        store_index(c, c->col_indices, slots.first, c->base);
}

void count_sum_rows(const pair_task *task, const accumulator *own, int64_t first, int64_t end);
void count_product_rows(const pair_task *task, const accumulator *own, int64_t first, int64_t end);

#endif
