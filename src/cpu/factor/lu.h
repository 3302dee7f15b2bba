/* LU of one matrix, in Crout's order. The matrix is a packed copy, so rows are swapped by whole vectors. Each
 * panel is turned on its side while it is factored, so that the pivot search runs along vectors too. */
#ifndef SHEAF_CPU_FACTOR_LU_H
#define SHEAF_CPU_FACTOR_LU_H

#include "cpu/simd/tile.h"
#include "cpu/simd/transfer.h"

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

/* A step of the elimination within a panel. */
typedef struct panel_step {
    real *column;
    pack inverse;            /* of the pivot */
    pack upper[PANEL_WIDTH]; /* the pivot row's entries in the later columns */
    search next;
} panel_step;

/* The pack of rows from i on. If `masked`, the lanes `above` stay as they are. */
INLINE void eliminate_pack(int later, bool masked, mask above, const matrix *panel, int32_t i, panel_step *s)
{
    real *place = s->column + i;
    const pack old = load_pack(place, panel->im), multipliers = product(old, s->inverse);
    store_pack(place, panel->im, masked ? choose_pack(above, old, multipliers) : multipliers);
    UNROLLED
    for (int q = 0; q < later; q++) {
        place += panel->row_step;
        const pack x = load_pack(place, panel->im), y = minus_product(x, multipliers, s->upper[q]);
        store_pack(place, panel->im, masked ? choose_pack(above, x, y) : y);
        if (q == 0)
            search_pack(&s->next, masked ? choose(above, splat(-1), magnitude(y)) : magnitude(y), i);
    }
}

/* Multiplies column c below the diagonal by `inverse`, and eliminates it from the `later` columns after it.
 * Returns the pivot row for the next column. */
INLINE int32_t eliminate_in_panel(int later, const matrix *panel, int32_t c, scalar inverse)
{
    panel_step s;
    s.column = panel->data + c * panel->row_step;
    s.inverse = broadcast(inverse);
    s.next = (search){splat(-1), splat(0)};
    UNROLLED
    for (int q = 0; q < later; q++)
        s.upper[q] = broadcast(load_scalar(s.column + (q + 1) * panel->row_step + c, panel->im));
    const int32_t first = c & -LANES;
    const mask above = first_lanes(c + 1 - first);
    eliminate_pack(later, true, above, panel, first, &s);
    for (int64_t i = first + LANES; i < panel->cols; i += LANES)
        eliminate_pack(later, false, above, panel, (int32_t)i, &s);
    return later ? search_result(&s.next, c + 1) : 0;
}

/* Returns the inverse to multiply column c by, for a pivot that may need care. */
OUT_OF_LINE scalar invert_with_care(const matrix *panel, int32_t c, int32_t start, lu_state *state)
{
    const divisor d = make_divisor(examine_pivot(state, address(panel, c, c), panel->im, start + c));
    for (int32_t i = c + 1; d.lift != 1 && i < panel->cols; i++) {
        const scalar x = entry(panel, c, i);
        set_entry(panel, c, i, (scalar){x.re * d.lift, x.im * d.lift});
    }
    return d.inverse;
}

/* Factors a panel, given as a packed copy of its transpose, that starts at row and column `start`. */
OUT_OF_LINE void factor_panel(const matrix *packed, int32_t start, lu_state *state)
{
    const matrix panel = *packed;
    const int32_t steps = min32(panel.rows, panel.cols), tail = panel.cols % LANES;
    for (int32_t c = 0; tail && c < panel.rows; c++) { /* zeros never win a search */
        real *last = address(&panel, c, panel.cols - tail);
        store_pack(last, panel.im, choose_pack(first_lanes(tail), load_pack(last, panel.im), zeros()));
    }
    search s = {splat(-1), splat(0)};
    for (int64_t i = 0; i < panel.cols; i += LANES)
        search_pack(&s, magnitude(load_pack(panel.data + i, panel.im)), (int32_t)i);
    int32_t row = search_result(&s, 0);
    const real least = least_plain_pivot(state->threshold);

    for (int32_t c = 0; c < steps; c++) {
        const real *column = panel.data + c * panel.row_step;
        const scalar diagonal = load_scalar(column + c, panel.im);
        if (RARELY(!state->pivoting || isnan(diagonal.re) || isnan(diagonal.im)))
            row = c;
        state->pivots[start + c] = start + row;
        const scalar pivot = load_scalar(column + row, panel.im);
        scalar inverse = scalar_reciprocal(pivot);
        if (row != c)
            swap_in_panel(&panel, c, row);
        if (RARELY(!(scalar_magnitude(pivot) > least && scalar_magnitude(pivot) <= REAL_MAX)))
            inverse = invert_with_care(packed, c, start, state);
        UNROLLED
        for (int later = 0; later < PANEL_WIDTH; later++)
            if (later == panel.rows - c - 1)
                row = eliminate_in_panel(later, &panel, c, inverse);
    }
}

/* A packed copy with room for whole packs of rows, which the panels' transpositions move. */
INLINE matrix take_packed_lu(char **scratch, int32_t rows, int32_t cols)
{
    matrix packed = take_packed(scratch, (int32_t)round_up(rows, LANES), cols);
    for (ptrdiff_t at = rows * packed.row_step; at < packed.rows * packed.row_step; at += LANES)
        store(packed.data + at, splat(0));
    packed.rows = rows;
    return packed;
}

/* For take_packed_lu and factor_lu together. */
static size_t lu_scratch_bytes(int32_t rows, int32_t cols)
{
    return packed_bytes(round_up(rows, LANES), cols) + packed_bytes(PANEL_WIDTH, rows);
}

static void factor_lu(const matrix *a, lu_state *state, char *scratch, lookahead *ahead)
{
    set_pace(ahead, tile_steps((float)a->rows * (float)a->cols * (float)min32(a->rows, a->cols) / 3));
    const matrix side = take_packed(&scratch, PANEL_WIDTH, a->rows);
    for (int32_t j = 0; j < min32(a->rows, a->cols); j += PANEL_WIDTH) {
        const matrix columns = block(a, j, j, REST, PANEL_WIDTH);
        const matrix left = block(a, j, 0, REST, j), above = block(a, 0, j, j, PANEL_WIDTH);
        if (j)
            subtract_product(&columns, &left, &above, false, ahead);

        const matrix panel = block(&side, 0, 0, columns.cols, columns.rows);
        transpose_packed(&panel, &columns);
        factor_panel(&panel, j, state);
        const int32_t end = j + min32(columns.rows, columns.cols);
        for (int32_t i = j; i < end; i++)
            swap_packed_rows(a, i, state->pivots[i]);
        transpose_packed(&columns, &panel);

        if (j + PANEL_WIDTH < a->cols) {
            const triangle lower = {block(a, 0, 0, end, end), NULL, false};
            const matrix right = block(a, 0, j + PANEL_WIDTH, end, REST);
            substitute(&lower, &right, j, ahead);
        }
    }
}

#endif
