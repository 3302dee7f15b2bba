/* trsm for few columns, which would leave most lanes of a tile idle. The vectors run down the triangle's
 * columns instead, a band of rows at a time. Each entry takes its terms in the tile's order, and so gets the
 * same bits. */
#ifndef SHEAF_CPU_BLAS_TRSV_H
#define SHEAF_CPU_BLAS_TRSV_H

#include "cpu/simd/tile.h"
#include "cpu/simd/transfer.h"

enum { BAND_PACKS = IS_COMPLEX ? 2 : 4, BAND_ROWS = BAND_PACKS * LANES };

INLINE bool suits_columns(int32_t order, int32_t cols)
{
    return order >= 2 * LANES && cols <= max32(1, LANES / 4);
}

_Static_assert((int)BAND_ROWS >= (int)TILE_COLS, "a strip of B fits the same scratch");

static size_t columns_scratch_bytes(int32_t order)
{
    return packed_bytes(order, BAND_ROWS) + round_up(order * (ptrdiff_t)sizeof(divisor), 64);
}

typedef struct few_columns {
    matrix a;
    bool lower, unit, conjugated;
    uintptr_t ahead; /* the bytes from an entry to its like in the next member, which is fetched with it */
} few_columns;

/* That distance for member i of `v`, which is `m`. It is 0 where two would crowd the cache. */
INLINE uintptr_t distance_to_next(const view *v, const member *m, int64_t i, const share *work)
{
    const size_t bytes = bytes_to_fetch(m, v->element_size);
    return i + 1 < work->end && bytes && bytes <= LOOKAHEAD_BYTES / 4
               ? (uintptr_t)view_member(v, i + 1).data - (uintptr_t)m->data
               : 0;
}

INLINE const divisor *divisors_of(const few_columns *t, char *scratch)
{
    if (t->unit)
        return NULL;
    invert_diagonal((divisor *)scratch, &t->a, t->conjugated);
    return (divisor *)scratch;
}

INLINE pack triangle_entries(const few_columns *t, const real *first, int count)
{
    fetch_entries(first, t->ahead);
    const pack x = read_entries(first, count);
    return IS_COMPLEX && t->conjugated ? conjugate(x) : x;
}

/* An entry of x in every lane, from its sum. NULL stands for a diagonal of 1. */
INLINE pack solved_lane(pack sums, int lane, const divisor *diagonal)
{
    const pack sum = {lane_everywhere(sums.re, lane), IS_COMPLEX ? lane_everywhere(sums.im, lane) : splat(0)};
    return diagonal ? divided(sum, diagonal) : sum;
}

/* Pack p of a band's column j. */
INLINE pack band_entries(bool packed, const matrix *band, const few_columns *t, int32_t j, int p)
{
    if (!packed)
        return triangle_entries(t, address(band, p * LANES, j),
                                max32(0, min32(LANES, band->rows - p * LANES)));
    const pack x = load_pack(address(band, p * LANES, j), band->im);
    return IS_COMPLEX && t->conjugated ? conjugate(x) : x;
}

/* Solves the rows of x from `top` on. `band` has those rows of A, and its diagonal starts in column `corner`.
 */
INLINE void solve_band(bool packed, bool lower, const few_columns *t, matrix band, int32_t corner,
                       const divisor *divisors, matrix x, int32_t top)
{
    pack sums[BAND_PACKS];
    UNROLLED
    for (int p = 0; p < BAND_PACKS; p++)
        sums[p] = gather_entries(address(&x, top + p * LANES, 0), x.row_step,
                                 max32(0, min32(LANES, band.rows - p * LANES)));
    for (int32_t step = 0; step < band.cols - band.rows; step++) {
        const int32_t j = lower ? step : band.cols - 1 - step;
        const pack known = broadcast(entry(&x, top - corner + j, 0));
        UNROLLED
        for (int p = 0; p < BAND_PACKS; p++)
            sums[p] = minus_product(sums[p], band_entries(packed, &band, t, j, p), known);
    }
    UNROLLED
    for (int turn = 0; turn < BAND_PACKS; turn++) {
        const int own = lower ? turn : BAND_PACKS - 1 - turn, count = min32(LANES, band.rows - own * LANES);
        for (int step = 0; step < count; step++) {
            const int lane = lower ? step : count - 1 - step, row = own * LANES + lane;
            const pack known = solved_lane(sums[own], lane, divisors ? &divisors[top + row] : NULL);
            set_entry(&x, top + row, 0, first_of(known));
            UNROLLED
            for (int p = 0; p < BAND_PACKS; p++)
                if (lower ? p >= own : p <= own) /* lanes that are done get junk */
                    sums[p] = minus_product(sums[p], band_entries(packed, &band, t, corner + row, p), known);
        }
    }
}

OUT_OF_LINE void solve_by_columns(const few_columns *given, const matrix *b, char *scratch)
{
    const few_columns own = *given, *t = &own;
    const matrix *a = &t->a;
    const int32_t n = a->rows, bands = (int32_t)divide_up(n, BAND_ROWS);
    const matrix room = take_packed(&scratch, n, BAND_ROWS);
    const divisor *divisors = divisors_of(t, scratch);
    for (int32_t step = 0; step < bands; step++) {
        const int32_t top = BAND_ROWS * (t->lower ? step : bands - 1 - step), corner = t->lower ? top : 0;
        matrix band =
            t->lower ? block(a, top, 0, BAND_ROWS, top + BAND_ROWS) : block(a, top, top, BAND_ROWS, REST);
        const bool packed = a->row_step != PARTS;
        if (packed) {
            const matrix from = transposed(&band), to = block(&room, 0, 0, band.cols, band.rows);
            if (band.rows < BAND_ROWS) /* or idle lanes might hold slow numbers */
                clear_packed(&(matrix){room.data, room.row_step, 1, room.im, band.cols, BAND_ROWS});
            load_packed(&to, &from, false);
            band = transposed(&to);
        }
        for (int32_t col = 0; col < b->cols; col++) {
            const matrix x = block(b, 0, col, REST, 1);
            if (t->lower)
                packed ? solve_band(true, true, t, band, corner, divisors, x, top)
                       : solve_band(false, true, t, band, corner, divisors, x, top);
            else
                packed ? solve_band(true, false, t, band, corner, divisors, x, top)
                       : solve_band(false, false, t, band, corner, divisors, x, top);
        }
    }
}

#endif
