/* The arithmetic of cross approximation, and the comparison of factors with entries. Both subtract
 * combinations of a factor's columns. */
#ifndef SHEAF_CPU_HMATRIX_CROSS_H
#define SHEAF_CPU_HMATRIX_CROSS_H

#include "cpu/hmatrix/measure.h"

enum { COMBINED_PACKS = 4, GATHERED_ROWS = 64, GATHERED_COLS = 32 };

/* Σ weights[k·weight_step]·columns[k·column_step + i], over k < count. The steps count reals. */
typedef struct combination {
    const real *columns, *weights;
    ptrdiff_t column_step, weight_step;
    int32_t count;
} combination;

/* From element `first` on, for `packs` packs with `lanes` elements each. */
INLINE void subtract_packs(real *x, const combination *c, ptrdiff_t first, int packs, int lanes)
{
    pack rest[COMBINED_PACKS];
    UNROLLED
    for (int p = 0; p < packs; p++)
        rest[p] = read_entries(x + (first + p * LANES) * PARTS, lanes);
    for (int32_t k = 0; k < c->count; k++) {
        const pack weight = broadcast(load_scalar(c->weights + k * c->weight_step, 1));
        const real *column = c->columns + k * c->column_step + first * PARTS;
        UNROLLED
        for (int p = 0; p < packs; p++)
            rest[p] = minus_product(rest[p], read_entries(column + p * LANES * PARTS, lanes), weight);
    }
    UNROLLED
    for (int p = 0; p < packs; p++)
        write_entries(x + (first + p * LANES) * PARTS, rest[p], lanes);
}

static void subtract_combination(real *x, int32_t length, const combination *c)
{
    int32_t i = 0;
    for (; length - i >= COMBINED_PACKS * LANES; i += COMBINED_PACKS * LANES)
        subtract_packs(x, c, i, COMBINED_PACKS, LANES);
    for (; length - i >= LANES; i += LANES)
        subtract_packs(x, c, i, 1, LANES);
    if (i < length)
        subtract_packs(x, c, i, 1, length - i);
}

/* Element (i, k) of one of the comparison's factors, as it will be stored. */
INLINE scalar stored_element(const comparison *c, const char *factor, int32_t rows, int32_t i, int32_t k)
{
    const scalar x = load_scalar((const real *)factor + (i + (ptrdiff_t)k * rows) * PARTS, 1);
    return k < c->wide ? x : (scalar){(float)x.re, (float)x.im};
}

/* subtract_factors for `height` rows of the entries from `top` on, and `depth` crosses from `first` on. */
static void subtract_part(const comparison *c, int32_t top, int32_t height, int32_t first, int32_t depth)
{
    const picks *rows = &c->entries.rows, *cols = &c->entries.cols;
    real columns[GATHERED_COLS][GATHERED_ROWS * PARTS] ALIGNED, weights[GATHERED_COLS * PARTS];
    for (int32_t i = 0, row = picked(rows, top); i < height; row = next_pick(rows, top + ++i, row))
        for (int32_t k = 0; k < depth; k++)
            store_scalar(&columns[k][i * PARTS], 1,
                         stored_element(c, c->u, c->rows, row - c->row, first + k));
    const combination sum = {columns[0], weights, GATHERED_ROWS * PARTS, PARTS, depth};
    for (int32_t j = 0, col = picked(cols, 0); j < cols->count; col = next_pick(cols, ++j, col)) {
        for (int32_t k = 0; k < depth; k++)
            store_scalar(weights + k * PARTS, 1, stored_element(c, c->v, c->cols, col - c->col, first + k));
        subtract_combination((real *)c->entries.values + (top + (ptrdiff_t)j * rows->count) * PARTS, height,
                             &sum);
    }
}

/* Subtracts u·vᵀ from the entries, and measures what is left. */
static measure subtract_factors(const comparison *c)
{
    const int32_t rows = c->entries.rows.count, length = request_length(&c->entries);
    for (int32_t top = 0; length && top < rows; top += GATHERED_ROWS)
        for (int32_t first = 0; first < c->rank; first += GATHERED_COLS)
            subtract_part(c, top, min32(GATHERED_ROWS, rows - top), first,
                          min32(GATHERED_COLS, c->rank - first));
    return measure_of((const real *)c->entries.values, length);
}

static void run_compare(const void *task, const share *work)
{
    const compare_task *t = task;
    for (int64_t i = work->first; i < work->end; i++)
        t->results[i] = subtract_factors(&t->comparisons[i]);
}

/* Column `rank` of one factor, less its earlier columns, as row `pivot` of the other factor weighs them. */
static real *residual_line(char *factor, int32_t length, const char *other, int32_t other_length,
                           int32_t pivot, int32_t rank)
{
    const combination earlier = {(const real *)factor, (const real *)other + (ptrdiff_t)pivot * PARTS,
                                 (ptrdiff_t)length * PARTS, (ptrdiff_t)other_length * PARTS, rank};
    real *line = (real *)factor + rank * earlier.column_step;
    if (rank)
        subtract_combination(line, length, &earlier);
    return line;
}

static void take_row(cross *c)
{
    const int32_t rows = c->sample.rows.size, cols = c->sample.cols.size;
    real *row = residual_line(c->v, cols, c->u, rows, c->pivot_row, c->rank);
    if (!after_row(c, measure_of(row, cols)))
        return;
    const divisor pivot = make_divisor(load_scalar(row + (ptrdiff_t)c->pivot_col * PARTS, 1));
    for (ptrdiff_t j = 0; j < cols; j += LANES) {
        const int lanes = (int)min64(LANES, cols - j);
        write_entries(row + j * PARTS, divided(read_entries(row + j * PARTS, lanes), &pivot), lanes);
    }
}

static void take_column(cross *c)
{
    const int32_t rows = c->sample.rows.size, cols = c->sample.cols.size;
    real *column = residual_line(c->u, rows, c->v, cols, c->pivot_col, c->rank);
    real *crossing = column + (ptrdiff_t)c->pivot_row * PARTS;
    const scalar pivot = load_scalar(crossing, 1);
    const double modulus = IS_COMPLEX ? hypot(pivot.re, pivot.im) : fabs(pivot.re);

    store_scalar(crossing, 1, (scalar){0, 0});
    measure size = measure_of(column, rows);
    store_scalar(crossing, 1, pivot);
    size.norm = hypot(size.norm, modulus);
    if (!is_finite(pivot))
        size.place = c->pivot_row;
    else if (size.place == c->pivot_row && rows > 1) /* all the others are zero */
        size.place = 1;

    const comparison sample = {.entries = c->sample,
                               .u = (const char *)column,
                               .v = c->v + (ptrdiff_t)c->rank * cols * PARTS * REAL_BYTES,
                               .row = c->sample.rows.first,
                               .col = c->sample.cols.first,
                               .rank = 1,
                               .wide = 1};
    after_column(c, size, modulus, subtract_factors(&sample));
}

static void take_step(cross *c, cross_step step)
{
    if (step == SAMPLE_STEP)
        note_sample(c, measure_of((const real *)c->sample.values, request_length(&c->sample)));
    else if (step == ROW_STEP)
        take_row(c);
    else
        take_column(c);
}

static void run_cross(const void *task, const share *work)
{
    const cross_task *t = task;
    bool active = false;
    for (int64_t i = work->first; i < work->end; i++) {
        cross *c = &t->blocks[i];
        if (c->state != CROSSING)
            continue;
        if (request_length(&t->requests[i]))
            take_step(c, t->step);
        t->requests[i] = next_request(c, t->step == ROW_STEP, PARTS * REAL_BYTES);
        active |= c->state == CROSSING;
    }
    if (active)
        __atomic_store_n(t->active, 1, __ATOMIC_RELAXED);
}

#endif
