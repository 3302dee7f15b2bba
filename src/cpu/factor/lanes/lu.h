/* LU of a stack, right-looking, a panel of BLOCK_DEPTH columns at a time. Each lane finds its own pivot by
 * comparing and blending. The last rows are left to short_lu.h. */
#ifndef SHEAF_CPU_FACTOR_LANES_LU_H
#define SHEAF_CPU_FACTOR_LANES_LU_H

#include "cpu/factor/lanes/short_lu.h"
#include "cpu/simd/eliminate.h"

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

/* Swaps row k with each lane's pivot row, from column `first` on. */
INLINE void swap_lanes(const matrix *a, int32_t k, int32_t first, const int_vector *pivots)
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
                const vector other = in_register(load(base + offsets[l]));
                store(base + offsets[l], with_lane(l, top, other));
                picked = with_lane(l, other, picked);
            }
            store(base + k * PACK_REALS, picked);
        }
    }
}

/* Factors `width` columns from k on, and eliminates them from the rest. Returns the declined lanes. */
INLINE unsigned factor_lane_panel(int width, const matrix *a, const lane_lu *lu, int32_t k, lookahead *ahead)
{
    unsigned declined = 0;
    UNROLLED
    for (int c = 0; c < width; c++) {
        const int32_t step = k + c, below = a->rows - step - 1, first = lu->keeps_l ? 0 : k;
        if (lu->pivoting) {
            lu->pivots[step] = find_pivots(a, step);
            swap_lanes(a, step, first, &lu->pivots[step]);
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

/* Factors the columns before `end`. */
__attribute__((nonnull)) OUT_OF_LINE unsigned factor_lane_panels(const matrix *stack, const lane_lu *options,
                                                                 int32_t end, lookahead *ahead)
{
    const matrix a = stack_at(stack->data, stack->rows, stack->cols);
    const lane_lu lu = *options;
    unsigned declined = 0;
    int32_t k = 0;
    for (; k + BLOCK_DEPTH <= end; k += BLOCK_DEPTH)
        declined |= factor_lane_panel(BLOCK_DEPTH, &a, &lu, k, ahead);
    for (; k < end; k++)
        declined |= factor_lane_panel(1, &a, &lu, k, NULL);
    return declined;
}

/* The column where panels end, and short_lu.h goes on. */
INLINE int32_t panels_end(const matrix *a)
{
    return min32((int32_t)round_up(max32(a->rows - SHORT_ROWS, 0), BLOCK_DEPTH), a->cols);
}

/* Returns the lanes with a pivot that is small or not finite. Their factors mean nothing. */
INLINE unsigned factor_lu_lanes(bool tiny, const matrix *a, const lane_lu *lu, lookahead *ahead)
{
    if (tiny)
        return factor_short(true, a->rows, a, lu, NULL);
    const int32_t end = panels_end(a), rest = a->rows - end, wide = max32(a->cols - BLOCK_DEPTH, 0);
    set_pace(ahead, lane_steps(end * (a->rows + rest) * wide / 3) + (float)(rest * (a->cols - end)) / 2);
    const unsigned declined = end ? factor_lane_panels(a, lu, end, ahead) : 0;
    return end < a->cols ? declined | factor_any_short(rest, a, lu, ahead) : declined;
}

#endif
