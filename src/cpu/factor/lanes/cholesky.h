/* Cholesky of a stack's lower triangle, right-looking, a panel of BLOCK_DEPTH columns at a time. */
#ifndef SHEAF_CPU_FACTOR_LANES_CHOLESKY_H
#define SHEAF_CPU_FACTOR_LANES_CHOLESKY_H

#include "cpu/simd/eliminate.h"

/* Subtracts one row of the panel, times the block's adjoint, from `count` entries of that row. */
INLINE void update_row(int depth, int count, const real *panel, pack block_rows[BLOCK_DEPTH][BLOCK_WIDTH],
                       real *row, ptrdiff_t col_step)
{
    pack sums[BLOCK_WIDTH];
    UNROLLED
    for (int q = 0; q < count; q++)
        sums[q] = get(row + q * col_step);
    UNROLLED
    for (int c = 0; c < depth; c++) {
        const pack factor = held(get(panel + c * col_step));
        UNROLLED
        for (int q = 0; q < count; q++)
            sums[q] = minus_conjugate_product(sums[q], block_rows[c][q], factor);
    }
    UNROLLED
    for (int q = 0; q < count; q++)
        put(row + q * col_step, sums[q]);
}

/* Updates `width` columns from j on by the `depth` columns from k on. */
INLINE void update_columns(int depth, int width, const matrix *a, int32_t k, int32_t j, lookahead *ahead)
{
    pack block_rows[BLOCK_DEPTH][BLOCK_WIDTH];
    const real *panel = address(a, j, k);
    real *row = address(a, j, j);
    UNROLLED
    for (int q = 0; q < width; q++, panel += PACK_REALS, row += PACK_REALS) {
        UNROLLED
        for (int c = 0; c < depth; c++)
            block_rows[c][q] = get(panel + c * a->col_step);
        update_row(depth, q + 1, panel, block_rows, row, a->col_step);
    }
    const int32_t below = a->rows - j - width;
    trickle fetch = ahead ? claim(ahead, below) : (trickle){0};
    for (int32_t i = 0; i < below; i++, panel += PACK_REALS, row += PACK_REALS) {
        if (ahead)
            drip(&fetch);
        update_row(depth, width, panel, block_rows, row, a->col_step);
    }
}

/* Factors `width` columns from k on, and updates the rest. Returns the lanes that fail. */
INLINE unsigned factor_cholesky_panel(int width, const matrix *a, real *inverses, int32_t k, lookahead *ahead)
{
    pack corner[BLOCK_DEPTH][BLOCK_DEPTH], inverse[BLOCK_DEPTH];
    unsigned failed = 0;
    real *row = address(a, k, k);
    UNROLLED
    for (int r = 0; r < width; r++, row += PACK_REALS) {
        UNROLLED
        for (int c = 0; c <= r; c++) {
            pack sum = get(row + c * a->col_step);
            UNROLLED
            for (int p = 0; p < c; p++)
                sum = minus_conjugate_product(sum, corner[c][p], corner[r][p]);
            if (c == r) {
                failed |= lanes_outside(sum.re, 0);
                corner[r][r] = (pack){square_root(sum.re), splat(0)};
                inverse[r] = (pack){1 / corner[r][r].re, splat(0)};
                put(inverses + (k + r) * PACK_REALS, inverse[r]);
            } else {
                corner[r][c] = product(sum, inverse[c]);
            }
            put(row + c * a->col_step, corner[r][c]);
        }
    }
    const int32_t below = a->rows - k - width;
    trickle fetch = ahead ? claim(ahead, below) : (trickle){0};
    for (int32_t i = 0; i < below; i++, row += PACK_REALS) {
        if (ahead)
            drip(&fetch);
        pack solved[BLOCK_DEPTH];
        UNROLLED
        for (int c = 0; c < width; c++) {
            pack sum = get(row + c * a->col_step);
            UNROLLED
            for (int p = 0; p < c; p++)
                sum = minus_conjugate_product(sum, corner[c][p], solved[p]);
            solved[c] = product(sum, inverse[c]);
            put(row + c * a->col_step, solved[c]);
        }
    }
    int32_t j = k + width;
    for (; width > 1 && j + BLOCK_WIDTH <= a->cols; j += BLOCK_WIDTH)
        update_columns(width, BLOCK_WIDTH, a, k, j, ahead);
    for (; j < a->cols; j++)
        update_columns(width, 1, a, k, j, NULL);
    return failed;
}

INLINE unsigned cholesky_steps(const matrix *a, real *inverses, lookahead *ahead)
{
    unsigned failed = 0;
    int32_t k = 0;
    UNROLLED_IF_TINY
    for (; k + BLOCK_DEPTH <= a->cols; k += BLOCK_DEPTH)
        failed |= factor_cholesky_panel(BLOCK_DEPTH, a, inverses, k, ahead);
    UNROLLED_IF_TINY
    for (; k < a->cols; k++)
        failed |= factor_cholesky_panel(1, a, inverses, k, NULL);
    return failed;
}

__attribute__((nonnull)) OUT_OF_LINE unsigned factor_any_cholesky_lanes(const matrix *stack, real *inverses,
                                                                        lookahead *ahead)
{
    const int32_t n = stack->rows, rest = max32(n - BLOCK_DEPTH, 0);
    const matrix a = stack_at(stack->data, n, n);
    set_pace(ahead, lane_steps(n * rest * rest / 6) + (float)(n * rest) * (0.25F / BLOCK_DEPTH));
    return cholesky_steps(&a, inverses, ahead);
}

/* Returns the lanes with a pivot that is not positive and finite. `inverses` gets those of L's diagonal. */
INLINE unsigned factor_cholesky_lanes(bool tiny, const matrix *a, real *inverses, lookahead *ahead)
{
    return tiny ? cholesky_steps(a, inverses, NULL) : factor_any_cholesky_lanes(a, inverses, ahead);
}

#endif
