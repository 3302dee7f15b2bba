/* Forward substitution on stacks, which is also the update of LU. A small block of solved entries stays in
 * registers while the rows below it stream past, so no count of rows leaves an edge. */
#ifndef SHEAF_CPU_SIMD_ELIMINATE_H
#define SHEAF_CPU_SIMD_ELIMINATE_H

#include "cpu/simd/stack.h"

/* The block fills half the registers. */
enum { BLOCK_DEPTH = IS_COMPLEX ? 2 : 4, BLOCK_WIDTH = VECTOR_BYTES == 64 ? 4 : 2 };

/* About how many rows stream past for this many multiply-adds. */
INLINE float lane_steps(int32_t multiply_adds)
{
    return (float)multiply_adds * (1.0F / (BLOCK_DEPTH * BLOCK_WIDTH));
}

/* Solves rows k to k + depth - 1 of `width` columns of X from j on, and subtracts them from the rows below.
 * `inverses` are those of L's diagonal, one for each of X's rows and as far apart; NULL stands for ones. */
INLINE void eliminate_block(int depth, int width, const matrix *l, const real *inverses, const matrix *x,
                            int32_t k, int32_t j, lookahead *ahead)
{
    pack solved[BLOCK_DEPTH][BLOCK_WIDTH];
    const real *factors = address(l, k, k);
    real *row = address(x, k, j);
    UNROLLED
    for (int r = 0; r < depth; r++, factors += l->row_step, row += x->row_step) {
        UNROLLED
        for (int q = 0; q < width; q++)
            solved[r][q] = get(row + q * x->col_step);
        UNROLLED_WITHIN (c, 0, r, BLOCK_DEPTH) {
            const pack factor = held(get(factors + c * l->col_step));
            UNROLLED
            for (int q = 0; q < width; q++)
                solved[r][q] = minus_product(solved[r][q], factor, solved[c][q]);
        }
        UNROLLED
        for (int q = 0; q < width; q++) {
            if (inverses)
                solved[r][q] = product(solved[r][q], get(inverses + (k + r) * x->row_step));
            if (inverses || r)
                put(row + q * x->col_step, solved[r][q]);
        }
    }
    const int32_t below = x->rows - k - depth;
    trickle fetch = ahead ? claim(ahead, below) : (trickle){0};
    for (int32_t i = 0; i < below; i++, factors += l->row_step, row += x->row_step) {
        if (ahead)
            drip(&fetch);
        pack sums[BLOCK_WIDTH];
        UNROLLED
        for (int q = 0; q < width; q++)
            sums[q] = get(row + q * x->col_step);
        UNROLLED
        for (int c = 0; c < depth; c++) {
            const pack factor = held(get(factors + c * l->col_step));
            UNROLLED
            for (int q = 0; q < width; q++)
                sums[q] = minus_product(sums[q], factor, solved[c][q]);
        }
        UNROLLED
        for (int q = 0; q < width; q++)
            put(row + q * x->col_step, sums[q]);
    }
}

/* The same for all columns from `first` on. */
INLINE void eliminate_columns(int depth, const matrix *l, const real *inverses, const matrix *x, int32_t k,
                              int32_t first, lookahead *ahead)
{
    int32_t j = first;
    for (; j + BLOCK_WIDTH <= x->cols; j += BLOCK_WIDTH)
        eliminate_block(depth, BLOCK_WIDTH, l, inverses, x, k, j, ahead);
    for (; j < x->cols; j++)
        eliminate_block(depth, 1, l, inverses, x, k, j, NULL);
}

INLINE void substitute_steps(const matrix *l, const real *inverses, const matrix *x, lookahead *ahead)
{
    int32_t k = 0;
    UNROLLED_IF_TINY
    for (; k + BLOCK_DEPTH <= x->rows; k += BLOCK_DEPTH)
        eliminate_columns(BLOCK_DEPTH, l, inverses, x, k, 0, ahead);
    UNROLLED_IF_TINY
    for (; k < x->rows; k++)
        eliminate_columns(1, l, inverses, x, k, 0, NULL);
}

OUT_OF_LINE void substitute_any_lanes(const matrix *lower, const real *inverses, const matrix *solution,
                                      lookahead *ahead)
{
    const matrix l = *lower, x = *solution;
    substitute_steps(&l, inverses, &x, ahead);
}

/* X = T⁻¹·X for the lower or upper triangle T of `a`. `inverses` is a list of packs, or NULL. */
INLINE void substitute_lanes(bool tiny, const matrix *a, bool lower, const real *inverses, const matrix *x,
                             lookahead *ahead)
{
    const matrix l = lower ? *a : reversed(a), ordered = lower ? *x : upside_down(x);
    if (inverses && !lower)
        inverses += (x->rows - 1) * PACK_REALS;
    if (tiny)
        substitute_steps(&l, inverses, &ordered, NULL);
    else
        substitute_any_lanes(&l, inverses, &ordered, ahead);
}

#endif
