/* The product's tiles and sums. A tile is read once, in the order of memory, a few columns at a time.
 *
 * Every tile counts as a real matrix, with two rows for each complex one. It meets a `line` of reals for each
 * real of a slot. All lines get the same arithmetic, so the width changes no bits. */
#ifndef SHEAF_CPU_HMATRIX_TILES_H
#define SHEAF_CPU_HMATRIX_TILES_H

#include "cpu/hmatrix/vectors.h"

/* Lines times columns, each of which takes a register. */
enum { HELD_TERMS = 8, TILE_REALS = TILE_ROWS * PARTS, MOST_LINES = WIDE_PRODUCT * PARTS };

INLINE int stored_bytes(bool narrow)
{
    return narrow ? REAL_BYTES / 2 : REAL_BYTES;
}

/* A tile's reals from `offset` on, of which `left` remain in the column. */
INLINE vector load_values(const char *values, ptrdiff_t offset, int left, bool narrow)
{
    const bool whole = LANES <= TILE_ALIGNMENT * PARTS || left >= LANES;
    if (narrow)
        return load_narrow((const float *)values + offset, whole);
    return whole ? load((const real *)values + offset) : load_first((const real *)values + offset, left);
}

/* While one aligned window of memory is read, the next is fetched, in parts side by side. A wide product has
 * time enough for a single stream. */
typedef struct streams {
    uintptr_t first;
    int count;
} streams;

INLINE streams streams_after(const char *values, int lines)
{
    const uintptr_t at = (uintptr_t)values, offset = at % TILE_WINDOW_BYTES;
    const int count = lines == PARTS ? TILE_STREAMS : 1;
    return (streams){at - offset + TILE_WINDOW_BYTES + offset / count, count};
}

INLINE void fetch(uintptr_t address)
{
    __builtin_prefetch((const void *)address, 0, 2); // NOLINT(performance-no-int-to-ptr)
}

/* Asks for as many bytes as a vector from each of `columns` columns holds. */
INLINE void fetch_ahead(streams *s, int columns, bool narrow)
{
    const int count = s->count, bytes = columns * LANES * stored_bytes(narrow) / count;
    UNROLLED
    for (int b = 0; b < bytes; b += 64) {
        UNROLLED
        for (int k = 0; k < count; k++)
            fetch(s->first + b + k * TILE_WINDOW_BYTES / TILE_STREAMS);
    }
    s->first += bytes;
}

/* Asks for this tile's inputs, which mostly come in runs, and for the list of the next. */
INLINE void fetch_inputs(const panel_tile *t, const real *z, int lines)
{
    for (int j = 0; j < t->cols; j += 16)
        fetch((uintptr_t)(t->inputs + t->cols) + j * sizeof *t->inputs);
    for (int j = 0; j < t->cols; j += 4)
        __builtin_prefetch(z + (ptrdiff_t)t->inputs[j] * lines);
}

/* Adds columns j to j + columns − 1, times their inputs, to the sums. */
INLINE void add_columns(const panel_tile *t, const real *z, int j, int columns, int lines, bool narrow,
                        real sums[][TILE_REALS])
{
    const int height = aligned_rows(t->rows) * PARTS;
    const char *values = t->values + (ptrdiff_t)j * height * stored_bytes(narrow);
    streams ahead = streams_after(values, lines);
    vector inputs[HELD_TERMS];
    UNROLLED
    for (int c = 0; c < columns; c++) {
        const ptrdiff_t slot = t->inputs ? t->inputs[j + c] : t->input + j + c;
        UNROLLED
        for (int l = 0; l < lines; l++)
            inputs[c * lines + l] = splat(z[slot * lines + l]);
    }
    for (int i = 0; i < height; i += LANES) {
        fetch_ahead(&ahead, columns, narrow);
        vector a[HELD_TERMS];
        UNROLLED
        for (int c = 0; c < columns; c++)
            a[c] = load_values(values, c * height + i, height - i, narrow);
        UNROLLED
        for (int l = 0; l < lines; l++) {
            vector sum = load(sums[l] + i);
            UNROLLED
            for (int c = 0; c < columns; c++)
                sum = multiply_add(a[c], inputs[c * lines + l], sum);
            store(sums[l] + i, sum);
        }
    }
}

INLINE void multiply_plain(const panel_tile *t, real *z, int lines, bool narrow)
{
    const int columns = HELD_TERMS / lines, reals = t->rows * PARTS;
    if (t->inputs)
        fetch_inputs(t, z, lines);
    real sums[MOST_LINES][TILE_REALS] ALIGNED;
    UNROLLED
    for (int l = 0; l < lines; l++) {
        UNROLLED
        for (int i = 0; i < TILE_REALS; i += LANES)
            store(sums[l] + i, splat(0));
    }
    int j = 0;
    for (; j + columns <= t->cols; j += columns)
        add_columns(t, z, j, columns, lines, narrow, sums);
    for (; columns > 1 && j < t->cols; j++)
        add_columns(t, z, j, 1, lines, narrow, sums);

    real *output = z + t->output * lines;
    if (lines == 1) {
        for (int i = 0; i < reals; i += LANES)
            store_up_to(output + i, load(sums[0] + i), reals - i);
        return;
    }
    for (int i = 0; i < reals; i += PARTS, output += lines) {
        UNROLLED
        for (int l = 0; l < lines; l += PARTS) {
            const real *by_re = sums[l] + i, *by_im = sums[l + IS_COMPLEX] + i;
            store_scalar(output + l, 1,
                         IS_COMPLEX ? (scalar){by_re[0] - by_im[1], by_re[1] + by_im[0]}
                                    : (scalar){*by_re, 0});
        }
    }
}

/* Stores the dot products of columns j to j + columns − 1 with the inputs. */
INLINE void dot_columns(const panel_tile *t, real *z, int j, int columns, int lines, bool narrow,
                        real inputs[][TILE_REALS])
{
    const int height = aligned_rows(t->rows) * PARTS;
    const char *values = t->values + (ptrdiff_t)j * height * stored_bytes(narrow);
    streams ahead = streams_after(values, lines);
    vector sums[HELD_TERMS];
    UNROLLED
    for (int s = 0; s < columns * lines; s++)
        sums[s] = splat(0);
    for (int i = 0; i < height; i += LANES) {
        fetch_ahead(&ahead, columns, narrow);
        UNROLLED
        for (int c = 0; c < columns; c++) {
            const vector a = load_values(values, c * height + i, height - i, narrow);
            UNROLLED
            for (int l = 0; l < lines; l++)
                sums[c * lines + l] = multiply_add(a, load(inputs[l] + i), sums[c * lines + l]);
        }
    }
    real *output = z + (t->output + j) * lines;
    UNROLLED
    for (int s = 0; s < columns * lines; s++)
        output[s] = lane_total(sums[s])[0];
}

/* The lines of a complex input x are x and −i·x. */
INLINE void multiply_adjoint(const panel_tile *t, real *z, int lines, bool narrow)
{
    const int columns = HELD_TERMS / lines, reals = t->rows * PARTS;
    const real *input = z + (ptrdiff_t)t->input * lines;
    real inputs[MOST_LINES][TILE_REALS] ALIGNED;
    UNROLLED
    for (int l = 0; l < lines; l++)
        for (int i = reals / LANES * LANES; i < aligned_rows(t->rows) * PARTS; i += LANES)
            store(inputs[l] + i, splat(0));
    for (int i = 0; i < reals; i += PARTS, input += lines) {
        UNROLLED
        for (int l = 0; l < lines; l += PARTS) {
            const scalar x = load_scalar(input + l, 1);
            store_scalar(inputs[l] + i, 1, x);
            if (IS_COMPLEX)
                store_scalar(inputs[l + 1] + i, 1, (scalar){x.im, -x.re});
        }
    }
    int j = 0;
    for (; j + columns <= t->cols; j += columns)
        dot_columns(t, z, j, columns, lines, narrow, inputs);
    for (; columns > 1 && j < t->cols; j++)
        dot_columns(t, z, j, 1, lines, narrow, inputs);
}

INLINE void multiply_tiles(const tiles_task *task, const share *work, int lines)
{
    real *z = (real *)task->z;
    for (int64_t i = work->first; i < work->end; i++) {
        const panel_tile t = task->tiles[i];
        const bool narrow = IS_DOUBLE && t.narrow;
        if (task->adjoint && narrow)
            multiply_adjoint(&t, z, lines, true);
        else if (task->adjoint)
            multiply_adjoint(&t, z, lines, false);
        else if (narrow)
            multiply_plain(&t, z, lines, true);
        else
            multiply_plain(&t, z, lines, false);
    }
}

static void run_tiles(const void *task, const share *work)
{
    const tiles_task *t = task;
    if (t->width == 1)
        multiply_tiles(t, work, PARTS);
    else
        multiply_tiles(t, work, MOST_LINES);
}

static void run_sums(const void *task, const share *work)
{
    const sums_task *t = task;
    const ptrdiff_t lines = t->width * PARTS;
    real *z = (real *)t->z;
    for (int64_t k = work->first; k < work->end; k++) {
        const slot_sum sum = t->sums[k];
        const ptrdiff_t reals = sum.length * lines;
        for (ptrdiff_t i = 0; i < reals; i += LANES) {
            vector total = splat(0);
            for (int32_t s = 0; s < sum.count; s++)
                total += load_up_to(z + t->sources[sum.first + s] * lines + i, reals - i);
            store_up_to(z + sum.output * lines + i, total, reals - i);
        }
    }
}

#endif
