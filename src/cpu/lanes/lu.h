/* LU of a stack, right-looking, a panel of BLOCK_DEPTH columns at a time. Each lane finds its own pivot by
 * comparing and blending. */
#ifndef SHEAF_CPU_LANES_LU_H
#define SHEAF_CPU_LANES_LU_H

#include "cpu/lanes/eliminate.h"

typedef struct lane_lu {
    bool pivoting;
    bool keeps_l;       /* if not, later swaps leave L's columns behind */
    real least;         /* lanes with a pivot this small are declined */
    real *inverses;     /* gets those of the pivots */
    int_vector *pivots; /* gets the rows, counted from 0 */
} lane_lu;

INLINE int_vector find_pivots(const matrix *a, int32_t k)
{
    const real *place = address(a, k, k);
    vector best = magnitude(get(place));
    int_vector row = (int_vector){0} + k;
    vector found = (vector)row;
    for (int32_t i = k + 1; i < a->rows; i++) {
        place += PACK_REALS;
        row += 1;
        const vector size = magnitude(get(place));
        found = choose(GREATER(size, best), (vector)row, found);
        best = maximum(size, best);
    }
    return (int_vector)found;
}

/* Visits each lane's pivot row. */
INLINE void swap_by_lanes(const matrix *a, int32_t k, int32_t first, const int_vector *pivots)
{
    ptrdiff_t offsets[LANES];
    UNROLLED
    for (int l = 0; l < LANES; l++)
        offsets[l] = ((const lane_int *)pivots)[l] * PACK_REALS;
    real *column = address(a, 0, first);
    for (int32_t j = first; j < a->cols; j++, column += a->col_step) {
        UNROLLED
        for (int p = 0; p < PARTS; p++) {
            real *base = column + p * LANES;
            const vector top = load(base + k * PACK_REALS);
            vector picked = top;
            UNROLLED
            for (int l = 0; l < LANES; l++) {
                const vector other = load(base + offsets[l]);
                store(base + offsets[l], with_lane(l, top, other));
                picked = with_lane(l, other, picked);
            }
            store(base + k * PACK_REALS, picked);
        }
    }
}

/* Visits every row below k, which is less work if there are few. */
INLINE void swap_by_rows(const matrix *a, int32_t k, int32_t first, int_vector pivots)
{
    UNROLLED_IF_TINY
    for (int32_t i = k + 1; i < a->rows; i++) {
        const mask chosen = equal_ints(pivots, (int_vector){0} + i);
        real *top = address(a, k, first), *other = address(a, i, first);
        for (int32_t j = first; j < a->cols; j++, top += a->col_step, other += a->col_step) {
            const pack x = get(top), y = get(other);
            put(top, choose_pack(chosen, y, x));
            put(other, choose_pack(chosen, x, y));
        }
    }
}

/* Factors `width` columns from k on, and eliminates them from the rest. Returns the declined lanes. */
INLINE unsigned factor_lane_panel(bool tiny, int width, const matrix *a, const lane_lu *lu, int32_t k,
                                  lookahead *ahead)
{
    unsigned declined = 0;
    UNROLLED
    for (int c = 0; c < width; c++) {
        const int32_t step = k + c, below = a->rows - step - 1, first = lu->keeps_l ? 0 : k;
        if (lu->pivoting) {
            const int_vector pivots = lu->pivots[step] = find_pivots(a, step);
            if (tiny || 2 * below <= LANES)
                swap_by_rows(a, step, first, pivots);
            else
                swap_by_lanes(a, step, first, &lu->pivots[step]);
        }
        real *place = address(a, step, step);
        const pack inverse = reciprocal(get(place));
        declined |= lanes_outside(magnitude(get(place)), lu->least);
        put(lu->inverses + step * PACK_REALS, inverse);
        pack upper[BLOCK_DEPTH];
        UNROLLED
        for (int q = 1; q < width - c; q++)
            upper[q] = get(place + q * a->col_step);
        for (int32_t i = 0; i < below; i++) {
            place += PACK_REALS;
            const pack multiplier = product(get(place), inverse);
            put(place, multiplier);
            UNROLLED
            for (int q = 1; q < width - c; q++)
                put(place + q * a->col_step,
                    minus_product(get(place + q * a->col_step), multiplier, upper[q]));
        }
    }
    eliminate_columns(width, a, NULL, a, k, k + width, ahead);
    return declined;
}

INLINE unsigned lu_steps(bool tiny, const matrix *a, const lane_lu *lu, lookahead *ahead)
{
    const int32_t steps = min32(a->rows, a->cols);
    unsigned declined = 0;
    int32_t k = 0;
    UNROLLED_IF_TINY
    for (; k + BLOCK_DEPTH <= steps; k += BLOCK_DEPTH)
        declined |= factor_lane_panel(tiny, BLOCK_DEPTH, a, lu, k, ahead);
    UNROLLED_IF_TINY
    for (; k < steps; k++)
        declined |= factor_lane_panel(tiny, 1, a, lu, k, NULL);
    return declined;
}

__attribute__((nonnull)) OUT_OF_LINE unsigned factor_any_lu_lanes(const matrix *stack, const lane_lu *options,
                                                                  lookahead *ahead)
{
    const matrix a = stack_at(stack->data, stack->rows, stack->cols);
    const lane_lu lu = *options;
    set_pace(ahead, lane_steps(a.rows * max32(a.rows - BLOCK_DEPTH, 0) * max32(a.cols - BLOCK_DEPTH, 0) / 3));
    return lu_steps(false, &a, &lu, ahead);
}

/* Returns the lanes with a pivot that is small or not finite. Their factors mean nothing. */
INLINE unsigned factor_lu_lanes(bool tiny, const matrix *a, const lane_lu *lu, lookahead *ahead)
{
    return tiny ? lu_steps(true, a, lu, NULL) : factor_any_lu_lanes(a, lu, ahead);
}

#endif
