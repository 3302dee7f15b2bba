/* The register tile for blocks of cells: a few runs by a few columns. */
#ifndef SHEAF_CPU_DIRECT_PRODUCT_H
#define SHEAF_CPU_DIRECT_PRODUCT_H

#include "cpu/direct/cell.h"

/* The sums, a column of A and one number of B fill the 32 registers of AVX-512 or the 16 of the others. */
enum {
    TILE_RUNS = VECTOR_BYTES == 64 ? 4
                : IS_COMPLEX       ? 2
                                   : 3,
    TILE_COLUMNS = VECTOR_BYTES == 64 && !IS_COMPLEX ? 4
                   : IS_COMPLEX                      ? 2
                                                     : 3
};

/* C −= A·B, where A and C are column-major. If `hermitian`, B is the adjoint of a column-major matrix, and
 * what lies above C's diagonal may be left out. */
typedef struct block_product {
    cell *c;
    const cell *a, *b;
    ptrdiff_t c_step, a_step, b_step; /* the leading dimensions */
    int32_t rows, cols, depth;
    bool hermitian;
} block_product;

INLINE void subtract_tile(int runs, int cols, const block_product *p, int32_t i, int32_t j)
{
    const int32_t last = p->rows - i - (runs - 1) * RUN;
    const ptrdiff_t down = p->hermitian ? p->b_step : 1, across = p->hermitian ? 1 : p->b_step;
    const ptrdiff_t a_step = p->a_step, c_step = p->c_step;
    const vector sign = conjugating(p->hermitian);
    const cell *a = p->a + i, *b = p->b + j * across;
    cell *c = p->c + i + j * c_step;
    pack sums[TILE_COLUMNS][TILE_RUNS];
    UNROLLED
    for (int e = 0; e < cols * runs; e++)
        sums[e / runs][e % runs] =
            get_run(c + e / runs * c_step + e % runs * RUN, e % runs < runs - 1 ? RUN : last);
    for (int32_t k = p->depth; k > 0; k--, a += a_step, b += down) {
        pack column[TILE_RUNS];
        UNROLLED
        for (int r = 0; r < runs; r++)
            column[r] = held(get_run(a + r * RUN, r < runs - 1 ? RUN : last));
        UNROLLED
        for (int q = 0; q < cols; q++) {
            const pack factor = held(with_sign(get(b + q * across), sign));
            UNROLLED
            for (int r = 0; r < runs; r++)
                sums[q][r] = minus_product(sums[q][r], column[r], factor);
        }
    }
    UNROLLED
    for (int e = 0; e < cols * runs; e++)
        put_run(c + e / runs * c_step + e % runs * RUN, sums[e / runs][e % runs],
                e % runs < runs - 1 ? RUN : last);
}

INLINE void subtract_columns(int cols, const block_product *p, int32_t j)
{
    for (int32_t i = p->hermitian ? j : 0; i < p->rows; i += TILE_RUNS * RUN) {
        const int32_t runs = min32((p->rows - i + RUN - 1) / RUN, TILE_RUNS);
        UNROLLED
        for (int r = TILE_RUNS; r > 0; r--)
            if (r == runs)
                subtract_tile(r, cols, p, i, j);
    }
}

OUT_OF_LINE void subtract_block(const block_product *p)
{
    int32_t j = 0;
    for (; j + TILE_COLUMNS <= p->cols; j += TILE_COLUMNS)
        subtract_columns(TILE_COLUMNS, p, j);
    for (; TILE_COLUMNS > 2 && j + 2 <= p->cols; j += 2)
        subtract_columns(2, p, j);
    if (j < p->cols)
        subtract_columns(1, p, j);
}

#endif
