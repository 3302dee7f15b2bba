/* Cholesky of one matrix, as A = Uᴴ·U in the upper triangle of a packed copy, a tile's height at a time. */
#ifndef SHEAF_CPU_FACTOR_CHOLESKY_H
#define SHEAF_CPU_FACTOR_CHOLESKY_H

#include "cpu/simd/tile.h"

/* The whole packs that hold a tile's part of the diagonal. */
enum { CORNER_COLS = (int)LANES > (int)TILE_ROWS ? (int)LANES : (int)TILE_ROWS };

/* Finishes rows `first` to `end - 1` within the columns from `col` to `col_end - 1`. Returns as
 * factor_cholesky. */
static int32_t factor_corner(const matrix *a, divisor *divisors, int32_t first, int32_t end, int32_t col,
                             int32_t col_end)
{
    for (int32_t i = first; i < end; i++) {
        const real pivot = *address(a, i, i);
        if (RARELY(!(pivot > 0 && pivot <= REAL_MAX)))
            return i + 1;
        const real root = MATH(sqrt)(pivot);
        divisors[i] = (divisor){{1 / root, 0}, 1};
        for (int32_t j = col; j < col_end; j += LANES)
            store_pack(address(a, i, j), a->im, divided(load_pack(address(a, i, j), a->im), &divisors[i]));
        for (int32_t r = i + 1; r < end; r++) {
            const pack factor = broadcast(entry(a, i, r));
            for (int32_t j = col; j < col_end; j += LANES) {
                const pack x = load_pack(address(a, r, j), a->im);
                store_pack(address(a, r, j), a->im,
                           minus_conjugate_product(x, factor, load_pack(address(a, i, j), a->im)));
            }
        }
        set_entry(a, i, i, (scalar){root, 0});
    }
    return 0;
}

/* Returns the number of the first pivot that is not positive and finite, which stays on the diagonal, or 0.
 * `divisors` gets those of U's diagonal. */
static int32_t factor_cholesky(const matrix *a, divisor *divisors, lookahead *ahead)
{
    set_pace(ahead, tile_steps((float)(a->rows * a->rows * a->rows) / 6));
    const matrix turned = transposed(a);
    for (int32_t i = 0; i < a->rows; i++) /* the diagonal's imaginary parts may hold anything */
        set_entry(a, i, i, (scalar){*address(a, i, i), 0});
    for (int32_t i = 0; i < a->rows; i += TILE_ROWS) {
        const int32_t end = min32(i + TILE_ROWS, a->rows), col = i / CORNER_COLS * CORNER_COLS;
        const matrix corner = block(a, i, col, TILE_ROWS, CORNER_COLS);
        const matrix left = block(&turned, i, 0, TILE_ROWS, i), above = block(a, 0, col, i, CORNER_COLS);
        if (i)
            subtract_product(&corner, &left, &above, true, ahead);
        const int32_t failure = factor_corner(a, divisors, i, end, col, col + corner.cols);
        if (failure)
            return failure;
        if (col + CORNER_COLS < a->cols) {
            const triangle lower = {block(&turned, 0, 0, end, end), divisors, true};
            const matrix right = block(a, 0, col + CORNER_COLS, end, REST);
            substitute(&lower, &right, i, ahead);
        }
    }
    return 0;
}

#endif
