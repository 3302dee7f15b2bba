/* LU of one matrix, in Crout's order. The matrix is a sheet, so rows are swapped by whole vectors. Each panel
 * is turned on its side while it is factored, so that the pivot search runs along vectors too. */
#ifndef SHEAF_CPU_DENSE_LU_H
#define SHEAF_CPU_DENSE_LU_H

#include "cpu/tile.h"
#include "cpu/transfer.h"

/* Whole packs and whole tiles. */
enum { PANEL_WIDTH = LANES > 8 / PARTS ? LANES : 8 / PARTS };

typedef struct lu_state {
    bool pivoting;
    real threshold;
    int32_t *pivots; /* counted from 0 */
    int32_t failure, replaced;
} lu_state;

/* The largest magnitude that each lane has met, and the first row of the pack where it did. */
typedef struct search {
    vector best, rows;
} search;

INLINE void search_pack(search *s, vector magnitudes, int32_t row)
{
    s->rows = choose(GREATER(magnitudes, s->best), (vector)((int_vector){0} + row), s->rows);
    s->best = maximum(magnitudes, s->best);
}

/* The first row with the largest magnitude, or `diagonal` if all are NaN. */
INLINE int32_t search_result(const search *s, int32_t diagonal)
{
    const vector best = largest_lane(s->best);
    if (RARELY(best[0] < 0))
        return diagonal;
    const int_vector rows = (int_vector)s->rows;
    int32_t first = INT32_MAX;
    unsigned lanes = mask_bits(EQUAL(s->best, best));
    do {
        const int l = __builtin_ctz(lanes);
        first = min32(first, (int32_t)rows[l] + l);
        lanes &= lanes - 1;
    } while (RARELY(lanes));
    return first;
}

/* Applies the threshold to pivot j and records its failure. Returns what its column is divided by. */
static scalar examine_pivot(lu_state *state, real *place, ptrdiff_t im, int32_t j)
{
    scalar pivot = load_scalar(place, im);
    const bool zero = pivot.re == 0 && pivot.im == 0;
    if (state->threshold > 0 && MATH(hypot)(pivot.re, pivot.im) < state->threshold) {
        const real larger = MATH(fmax)(MATH(fabs)(pivot.re), MATH(fabs)(pivot.im));
        const scalar sign = zero ? (scalar){1, 0} : (scalar){pivot.re / larger, pivot.im / larger};
        const real length = state->threshold / MATH(hypot)(sign.re, sign.im);
        pivot = (scalar){sign.re * length, sign.im * length};
        store_scalar(place, im, pivot);
        state->replaced++;
        return pivot;
    }
    if (!state->failure && (zero || !is_finite(pivot)))
        state->failure = zero ? j + 1 : SHEAF_INFO_NOT_FINITE;
    return zero ? (scalar){1, 0} : pivot;
}

/* Swaps two entries of each of the panel's columns. Whole packs are stored, so that loads can follow at once.
 */
INLINE void swap_in_panel(const matrix *panel, int32_t one, int32_t other)
{
    const int one_lane = (int)((unsigned)one % LANES), other_lane = (int)((unsigned)other % LANES);
    const mask at_one = only_lane(one_lane), at_other = only_lane(other_lane);
    for (int32_t c = 0; c < panel->rows; c++) {
        real *column = panel->data + c * panel->row_step;
        const pack x = broadcast(load_scalar(column + one, panel->im));
        const pack y = broadcast(load_scalar(column + other, panel->im));
        real *place = column + one - one_lane;
        store_pack(place, panel->im, choose_pack(at_one, y, load_pack(place, panel->im)));
        place = column + other - other_lane;
        store_pack(place, panel->im, choose_pack(at_other, x, load_pack(place, panel->im)));
    }
}

/* Divides column c below the diagonal, and eliminates it from the later columns. Returns the pivot row for
 * the next column. */
INLINE int32_t eliminate_in_panel(const matrix *panel, int32_t c, divisor d)
{
    const ptrdiff_t im = panel->im, step = panel->row_step;
    const int32_t first = (c + 1) / LANES * LANES;
    real *column = panel->data + c * step;
    mask above = first_lanes(c + 1 - first);
    search s = {splat(-1), splat(0)};
    for (int32_t i = first; i < panel->cols; i += LANES, above = first_lanes(0)) {
        const pack old = load_pack(column + i, im), multipliers = divided(old, &d);
        store_pack(column + i, im, choose_pack(above, old, multipliers));
        real *later = column + step;
        for (int32_t q = c + 1; q < panel->rows; q++, later += step) {
            const pack x = load_pack(later + i, im);
            const pack y = minus_product(x, multipliers, broadcast(load_scalar(later + c, im)));
            store_pack(later + i, im, choose_pack(above, x, y));
            if (q == c + 1)
                search_pack(&s, choose(above, splat(-1), magnitude(y)), i);
        }
    }
    return search_result(&s, c + 1);
}

/* Factors a panel, given as a sheet of its transpose, that starts at row and column `start`. */
OUT_OF_LINE void factor_panel(const matrix *sheet, int32_t start, lu_state *state)
{
    const matrix panel = *sheet;
    const int32_t steps = min32(panel.rows, panel.cols), tail = panel.cols % LANES;
    for (int32_t c = 0; tail && c < panel.rows; c++) { /* zeros never win a search */
        real *last = address(&panel, c, panel.cols - tail);
        store_pack(last, panel.im, choose_pack(first_lanes(tail), load_pack(last, panel.im), zeros()));
    }
    search s = {splat(-1), splat(0)};
    for (int32_t i = 0; i < panel.cols; i += LANES)
        search_pack(&s, magnitude(load_pack(panel.data + i, panel.im)), i);
    int32_t row = search_result(&s, 0);

    for (int32_t c = 0; c < steps; c++) {
        real *diagonal = address(&panel, c, c);
        const scalar there = load_scalar(diagonal, panel.im);
        if (!state->pivoting || RARELY(isnan(there.re) || isnan(there.im)))
            row = c;
        state->pivots[start + c] = start + row;
        if (row != c)
            swap_in_panel(&panel, c, row);
        scalar pivot = load_scalar(diagonal, panel.im);
        const real size = MATH(fabs)(pivot.re) + MATH(fabs)(pivot.im);
        if (RARELY(!(size > 2 * state->threshold && size <= REAL_MAX)))
            pivot = examine_pivot(state, diagonal, panel.im, start + c);
        row = eliminate_in_panel(&panel, c, make_divisor(pivot));
    }
}

/* A sheet with room for whole packs of rows, which the panels' transpositions move. */
INLINE matrix take_lu_sheet(char **scratch, int32_t rows, int32_t cols)
{
    matrix sheet = take_sheet(scratch, (int32_t)round_up(rows, LANES), cols);
    for (ptrdiff_t at = rows * sheet.row_step; at < sheet.rows * sheet.row_step; at += LANES)
        store(sheet.data + at, splat(0));
    sheet.rows = rows;
    return sheet;
}

/* For take_lu_sheet and factor_lu together. */
static size_t lu_scratch_bytes(int32_t rows, int32_t cols)
{
    return sheet_bytes(round_up(rows, LANES), cols) + sheet_bytes(PANEL_WIDTH, rows);
}

static void factor_lu(const matrix *a, lu_state *state, char *scratch, lookahead *ahead)
{
    set_pace(ahead, tile_steps((float)a->rows * (float)a->cols * (float)min32(a->rows, a->cols) / 3));
    const matrix side = take_sheet(&scratch, PANEL_WIDTH, a->rows);
    for (int32_t j = 0; j < min32(a->rows, a->cols); j += PANEL_WIDTH) {
        const matrix columns = block(a, j, j, REST, PANEL_WIDTH);
        const matrix left = block(a, j, 0, REST, j), above = block(a, 0, j, j, PANEL_WIDTH);
        if (j)
            subtract_product(&columns, &left, &above, false, ahead);

        const matrix panel = block(&side, 0, 0, columns.cols, columns.rows);
        transpose_sheet(&panel, &columns);
        factor_panel(&panel, j, state);
        const int32_t end = j + min32(columns.rows, columns.cols);
        for (int32_t i = j; i < end; i++)
            swap_sheet_rows(a, i, state->pivots[i]);
        transpose_sheet(&columns, &panel);

        if (j + PANEL_WIDTH < a->cols) {
            const triangle lower = {block(a, 0, 0, end, end), NULL, false};
            const matrix right = block(a, 0, j + PANEL_WIDTH, end, REST);
            substitute(&lower, &right, j, ahead);
        }
    }
}

#endif
