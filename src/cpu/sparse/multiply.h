/* Y = alpha·op(A)·X + beta·Y. Where the format has op(A)'s rows together, each is gathered into one sum.
 * Otherwise one thread scatters all of A into a column of Y. */
#ifndef SHEAF_CPU_SPARSE_MULTIPLY_H
#define SHEAF_CPU_SPARSE_MULTIPLY_H

#include "cpu/sparse/value.h"
#include "cpu/sparse/varied_rows.h"

/* The vectors of sums that a row of Y keeps in registers. */
enum { GATHERED_VECTORS = 8 };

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

static inline value finished(const operands *o, value sum, const value *y)
{
    return o->beta.is_zero ? scaled(o->alpha, sum) : scaled(o->alpha, sum) + scaled(o->beta, *y);
}

static inline void finish_row(const operands *o, int64_t i, value sum)
{
    o->y[i * o->y_step] = finished(o, sum, &o->y[i * o->y_step]);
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

/* The usual product: 32-bit indices from 0, and vectors without gaps, and no factor. */
static bool is_plain_product(const sheaf_sparse *a, const operands *o)
{
    return is_plain(a) && o->x_step == 1 && o->y_step == 1 && o->alpha.is_one &&
           !(IS_COMPLEX && o->conjugated);
}

static __attribute__((noinline)) void gather_plain(const int32_t *starts, const int32_t *cols,
                                                   const value *values, const value *x, value *y, range rows)
{
    for (int64_t i = rows.first, slot = starts[i]; i < rows.end; i++) {
        const int64_t end = starts[i + 1];
        value sum = {0};
        BY_FOURS
        for (; slot < end; slot++)
            sum += times(values[slot], x[cols[slot]]);
        y[i] = sum;
    }
}

static __attribute__((noinline)) void scatter_plain(const int32_t *starts, const int32_t *rows,
                                                    const value *values, const value *x, value *y,
                                                    int64_t cols)
{
    for (int64_t j = 0, slot = 0; j < cols; j++) {
        const value own = x[j];
        for (const int64_t end = starts[j + 1]; slot < end; slot++)
            y[rows[slot]] += times(values[slot], own);
    }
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
    else if (is_plain_product(&a, &o) && o.beta.is_zero && has_varied_rows(&a))
        gather_varied(&a, (const real *)o.values, (const real *)o.x, (real *)o.y, rows);
    else if (is_plain_product(&a, &o) && o.beta.is_zero && a.entries < CACHED_ENTRIES)
        gather_plain(a.starts, a.col_indices, o.values, o.x, o.y, rows);
    else if (o.x_step == 1 && !a.base)
        /* NOLINTNEXTLINE(bugprone-branch-clone): compiled for those constants, it is a fifth faster */
        gather_compressed(&a, false, &o, rows);
    else
        gather_compressed(&a, false, &o, rows);
}

INLINE vector scaled_each(factor f, vector x)
{
    return f.is_one ? x : times_each(f.by, x);
}

/* Some rows of Y, for `vectors` of columns, of which the last has `last` reals. */
INLINE void gather_columns(const sheaf_sparse *a, const operands *o, range rows, int vectors, int last)
{
    for (int64_t i = rows.first; i < rows.end; i++) {
        vector sums[GATHERED_VECTORS];
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[v] = splat(0);
        for (range own = slots_of(a, i); own.first < own.end; own.first++) {
            const value entry = conjugate_if(o->conjugated, o->values[own.first]);
            const real *x = (const real *)(o->x + col_of(a, own.first) * o->x_step);
            const real *later =
                (const real *)(o->x + col_of(a, min64(own.first + X_ROWS_AHEAD, a->entries - 1)) * o->x_step);
            UNROLLED
            for (int v = 0; v < vectors; v++) {
                if (v * VECTOR_BYTES % 64 == 0)
                    __builtin_prefetch(later + v * LANES);
                sums[v] += times_each(entry, v < vectors - 1 ? load(x + v * LANES)
                                                             : load_first(x + v * LANES, last));
            }
        }
        real *y = (real *)(o->y + i * o->y_step);
        UNROLLED
        for (int v = 0; v < vectors; v++) {
            const int count = v < vectors - 1 ? LANES : last;
            const vector own = scaled_each(o->alpha, sums[v]);
            store_first(y + v * LANES,
                        o->beta.is_zero ? own : own + scaled_each(o->beta, load_first(y + v * LANES, count)),
                        count);
        }
    }
}

/* For CSR, and X and Y by rows. */
static void gather_across(const sheaf_sparse a, operands o, range rows, int64_t cols)
{
    for (int64_t width; cols > 0; cols -= width, o.x += width, o.y += width) {
        width = min64(cols, GATHERED_VECTORS * VECTOR_VALUES);
        const int reals = (int)(width * sizeof(value) / sizeof(real));
        UNROLLED
        for (int vectors = 1; vectors <= GATHERED_VECTORS; vectors++)
            if (divide_up(reals, LANES) == vectors)
                gather_columns(&a, &o, rows, vectors, (reals - 1) % LANES + 1);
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
SPECIALIZED void scatter_entry(const sheaf_sparse *a, const operands *o, int64_t slot, int64_t col,
                               int64_t width)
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
        if (o.beta.is_zero && o.y_step == width)
            memset(o.y, 0, (size_t)(t->y.rows * width) * sizeof(value));
        else
            for (int64_t i = 0; i < t->y.rows; i++)
                for (value *y = o.y + i * o.y_step, *end = y + width; y < end; y++)
                    *y = o.beta.is_zero ? (value){0} : scaled(o.beta, *y);
        if (width == 1 && t->a.format == SHEAF_CSC && is_plain_product(&t->a, &o))
            scatter_plain(t->a.starts, t->a.row_indices, o.values, o.x, o.y, t->a.cols);
        else if (width == 1)
            scatter_entries(t->a, o, 1);
        else
            scatter_entries(t->a, o, width);
    }
}

#endif
