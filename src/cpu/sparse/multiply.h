/* Y = alpha·op(A)·X + beta·Y. Where the format has op(A)'s rows together, each is gathered into one sum.
 * Otherwise one thread scatters all of A into a column of Y. */
#ifndef SHEAF_CPU_SPARSE_MULTIPLY_H
#define SHEAF_CPU_SPARSE_MULTIPLY_H

#include "cpu/sparse/value.h"

/* The columns whose sums fill half of the registers. */
enum { WIDEST_GATHER = 128 / sizeof(value) };
#define UNROLLED _Pragma("GCC unroll 32")

/* One matrix, and one column of X and of Y. */
typedef struct operands {
    const value *values, *x;
    value *y;
    int64_t x_step, y_step;
    factor alpha, beta;
    bool conjugated;
} operands;

static inline operands operands_of(const sparse_multiply_task *t, int64_t k, int64_t col)
{
    const member x = view_member(&t->x, k), y = view_member(&t->y, k);
    return (operands){(const value *)t->a.values + k * t->a.stride,
                      (const value *)x.data + col * x.col_step,
                      (value *)y.data + col * y.col_step,
                      x.row_step,
                      y.row_step,
                      factor_of(t->alpha),
                      factor_of(t->beta),
                      t->conjugated};
}

static inline value term(const operands *o, int64_t slot, int64_t col)
{
    return times(conjugate_if(o->conjugated, o->values[slot]), o->x[col * o->x_step]);
}

static inline void finish_row(const operands *o, int64_t i, value sum)
{
    value *y = &o->y[i * o->y_step];
    *y = o->beta.is_zero ? scaled(o->alpha, sum) : scaled(o->alpha, sum) + scaled(o->beta, *y);
}

SPECIALIZED void gather_compressed(const sheaf_sparse *a, bool wide, const operands *o, range rows)
{
    int64_t fetched = 0;
    for (int64_t i = rows.first; i < rows.end; i++) {
        const int64_t first = index_at(a->starts, wide, i) - a->base,
                      end = index_at(a->starts, wide, i + 1) - a->base;
        value sum = {0};
        for (const int64_t goal = min64(min64(end, first + ENTRIES_AHEAD) + ENTRIES_AHEAD, a->entries);
             (fetched = max64(fetched, first)) < goal; fetched += 64 / sizeof(value)) {
            __builtin_prefetch(o->values + fetched);
            __builtin_prefetch((const char *)a->col_indices + fetched * (wide ? 8 : 4));
        }
        BY_FOURS
        for (int64_t s = first; s < end; s++)
            sum += term(o, s, index_at(a->col_indices, wide, s) - a->base);
        finish_row(o, i, sum);
    }
}

/* Row i of ELL, SELL or BCSR. It is summed, or if `transposed` scattered. */
SPECIALIZED value walk_row(const sheaf_sparse *a, const operands *o, int64_t i, bool transposed, int64_t side)
{
    const row_span span = span_of(a, i);
    const int64_t offset = array_slot(a, i % side, 0, side, side), step = array_slot(a, 0, 1, side, side);
    value sum = {0};
    for (int64_t k = 0, place = span.first; k < span.count; k++, place += span.step) {
        const int64_t first = col_of(a, place) * side, count = first < 0 ? 0 : min64(side, a->cols - first);
        for (int64_t j = 0, slot = place * side * side + offset; j < count; j++, slot += step)
            if (transposed)
                o->y[(first + j) * o->y_step] += scaled(o->alpha, term(o, slot, i));
            else
                sum += term(o, slot, first + j);
    }
    return sum;
}

static void gather_rows(const sheaf_sparse a, operands o, range rows)
{
    if (a.format == SHEAF_BCSR)
        for (int64_t i = rows.first; i < rows.end; i++)
            finish_row(&o, i, walk_row(&a, &o, i, false, a.block));
    else if (a.format != SHEAF_CSR)
        for (int64_t i = rows.first; i < rows.end; i++)
            finish_row(&o, i, walk_row(&a, &o, i, false, 1));
    else if (a.index_bits == 64)
        gather_compressed(&a, true, &o, rows);
    else if (o.x_step == 1 && !a.base)
        /* NOLINTNEXTLINE(bugprone-branch-clone): compiled for those constants, it is a fifth faster */
        gather_compressed(&a, false, &o, rows);
    else
        gather_compressed(&a, false, &o, rows);
}

/* Row i for `width` neighbouring columns, from `col` on, whose sums stay in registers. */
SPECIALIZED void gather_columns(const sheaf_sparse *a, const operands *o, int64_t i, int64_t col, int width)
{
    value sums[WIDEST_GATHER];
    UNROLLED for (int j = 0; j < width; j++) sums[j] = (value){0};
    for (range own = slots_of(a, i); own.first < own.end; own.first++) {
        const value entry = conjugate_if(o->conjugated, o->values[own.first]);
        const value *x = o->x + col_of(a, own.first) * o->x_step + col;
        const value *later = o->x + col_of(a, min64(own.first + X_ROWS_AHEAD, a->entries - 1)) * o->x_step + col;
        UNROLLED for (int j = 0; j < width; j += 64 / sizeof(value)) __builtin_prefetch(later + j);
        UNROLLED for (int j = 0; j < width; j++) sums[j] += times(entry, x[j]);
    }
    value *y = o->y + i * o->y_step + col;
    if (o->beta.is_zero)
        UNROLLED for (int j = 0; j < width; j++) y[j] = scaled(o->alpha, sums[j]);
    else
        UNROLLED for (int j = 0; j < width; j++) y[j] = scaled(o->alpha, sums[j]) + scaled(o->beta, y[j]);
}

/* For CSR, and X and Y by rows. */
static void gather_across(const sheaf_sparse a, const operands o, range rows, int64_t cols)
{
    for (int64_t i = rows.first; i < rows.end; i++) {
        int64_t col = 0;
        for (; col + WIDEST_GATHER <= cols; col += WIDEST_GATHER)
            gather_columns(&a, &o, i, col, WIDEST_GATHER);
        UNROLLED for (int halvings = 1; WIDEST_GATHER >> halvings > 3; halvings++)
            if (cols - col >= WIDEST_GATHER >> halvings) {
                gather_columns(&a, &o, i, col, WIDEST_GATHER >> halvings);
                col += WIDEST_GATHER >> halvings;
            }
        UNROLLED for (int width = 1; width <= 3; width++)
            if (cols - col == width)
                gather_columns(&a, &o, i, col, width);
    }
}

static bool goes_by_rows(const sparse_multiply_task *t)
{
    return t->y.cols > 1 && t->x.row_major && t->y.row_major;
}

static void run_gather(const void *task, const share *work)
{
    const sparse_multiply_task *t = task;
    const int64_t rows = t->y.rows, most = t->y.cols > 1 ? GATHERED_ROWS : rows;
    for (int64_t item = work->first; item < work->end;) {
        const int64_t first = item % rows, count = min64(most, min64(rows - first, work->end - item));
        const range own = {first, first + count};
        if (t->a.format == SHEAF_CSR && goes_by_rows(t))
            gather_across(t->a, operands_of(t, item / rows, 0), own, t->y.cols);
        else
            for (int64_t col = 0; col < t->y.cols; col++)
                gather_rows(t->a, operands_of(t, item / rows, col), own);
        item += count;
    }
}

/* An entry of CSC or COO, for `width` neighbouring columns. */
SPECIALIZED void scatter_entry(const sheaf_sparse *a, const operands *o, int64_t slot, int64_t col, int64_t width)
{
    const value entry = conjugate_if(o->conjugated, o->values[slot]), *x = o->x + col * o->x_step;
    value *y = o->y + (stored_index(a, a->row_indices, slot) - a->base) * o->y_step;
#pragma omp simd
    for (int64_t j = 0; j < width; j++)
        y[j] += scaled(o->alpha, times(entry, x[j]));
}

SPECIALIZED void scatter_entries(const sheaf_sparse a, const operands o, int64_t width)
{
    if (a.format == SHEAF_COO)
        for (int64_t s = 0; s < a.entries; s++)
            scatter_entry(&a, &o, s, col_of(&a, s), width);
    else if (a.format == SHEAF_CSC)
        for (int64_t j = 0; j < a.cols; j++)
            for (range own = slots_of(&a, j); own.first < own.end; own.first++)
                scatter_entry(&a, &o, own.first, j, width);
    else
        for (int64_t i = 0; i < a.rows; i++)
            walk_row(&a, &o, i, true, a.format == SHEAF_BCSR ? a.block : 1);
}

static void run_scatter(const void *task, const share *work)
{
    const sparse_multiply_task *t = task;
    const bool across = goes_by_rows(t) && t->a.format <= SHEAF_COO;
    for (int64_t item = work->first, width = 1; item < work->end; item += width) {
        const operands o = operands_of(t, item / t->y.cols, item % t->y.cols);
        width = across ? min64(work->end - item, t->y.cols - item % t->y.cols) : 1;
        for (int64_t i = 0; i < t->y.rows; i++)
            for (value *y = o.y + i * o.y_step, *end = y + width; y < end; y++)
                *y = o.beta.is_zero ? (value){0} : scaled(o.beta, *y);
        if (width == 1)
            scatter_entries(t->a, o, 1);
        else
            scatter_entries(t->a, o, width);
    }
}

#endif
