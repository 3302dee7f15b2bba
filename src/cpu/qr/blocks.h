/* Reflectors in blocks of TILE_ROWS, applied to a strip that stays in the cache. The tile holds Vᴴ·C while
 * the rows go by once to form it, and once more to take V times it. In between, substitution with the block's
 * inner products does the work of T. */
#ifndef SHEAF_CPU_QR_BLOCKS_H
#define SHEAF_CPU_QR_BLOCKS_H

#include "cpu/qr/columns.h"
#include "cpu/simd/stack.h"
#include "cpu/simd/tile.h"

enum { STRIP_COLS = (TILE_COLS + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS };

/* v(r)ᴴ·v(c) at [r][c] below the diagonal, and tau on it. */
typedef struct coupling {
    real entries[TILE_ROWS][TILE_ROWS][PARTS];
} coupling;

typedef struct blocks {
    columns v; /* whole blocks, with their ones and zeros */
    coupling *couplings;
    matrix strip; /* whole packs of rows */
} blocks;

static size_t blocked_scratch_bytes(int32_t rows, int32_t cols)
{
    const int32_t count = (int32_t)round_up(min32(rows, cols), STRIP_COLS);
    return or_lane_scratch(columns_bytes(rows, count) +
                           round_up(count / TILE_ROWS * (ptrdiff_t)sizeof(coupling), 64) +
                           packed_bytes(round_up(rows, LANES), STRIP_COLS));
}

INLINE blocks take_blocks(char *scratch, int32_t rows, int32_t reflectors)
{
    const int32_t count = (int32_t)round_up(reflectors, STRIP_COLS);
    blocks b;
    b.v = take_columns(&scratch, rows, count);
    b.couplings = take(&scratch, count / TILE_ROWS * sizeof(coupling));
    b.strip = take_packed(&scratch, (int32_t)round_up(rows, LANES), STRIP_COLS);
    return b;
}

/* The lanes' shares of the products in the block from reflector `first` on, from row i to `end`. */
INLINE void inner_products(pack sums[TILE_ROWS][TILE_ROWS], const matrix *v, int32_t first, int32_t i,
                           int32_t end)
{
    UNROLLED
    for (int r = 1; r < TILE_ROWS; r++) {
        UNROLLED
        for (int c = 0; c < r; c++)
            sums[r][c] = zeros();
    }
    for (; i < end; i += LANES) {
        UNROLLED
        for (int r = 1; r < TILE_ROWS; r++) {
            UNROLLED
            for (int c = 0; c < r; c++)
                sums[r][c] = plus_conjugate_product(sums[r][c], read_column(true, v, i, first + r),
                                                    read_column(true, v, i, first + c));
        }
    }
}

INLINE void store_inner_products(coupling *result, pack sums[TILE_ROWS][TILE_ROWS])
{
    UNROLLED
    for (int r = 1; r < TILE_ROWS; r++) {
        UNROLLED
        for (int c = 0; c < r; c++)
            store_scalar(result->entries[r][c], 1, first_of(pack_total(sums[r][c])));
    }
}

OUT_OF_LINE void couple_long_block(coupling *result, const matrix *v, int32_t first)
{
    long_pack_sum totals[TILE_ROWS][TILE_ROWS] = {0};
    pack sums[TILE_ROWS][TILE_ROWS];
    for (int32_t i = first & -LANES; i < v->rows; i += PLAIN_TERMS) {
        inner_products(sums, v, first, i, min32(i + PLAIN_TERMS, v->rows));
        for (int r = 1; r < TILE_ROWS; r++)
            for (int c = 0; c < r; c++)
                add_pack_part(&totals[r][c], sums[r][c]);
    }
    for (int r = 1; r < TILE_ROWS; r++)
        for (int c = 0; c < r; c++)
            sums[r][c] = totals_of(&totals[r][c]);
    store_inner_products(result, sums);
}

/* Readies the block from reflector `first` on, of which those from `count` on do not exist. */
OUT_OF_LINE void couple_block(const blocks *b, int32_t first, int32_t count, const matrix *tau,
                              bool conjugated)
{
    const matrix v = b->v.entries;
    const int32_t top = first & -LANES;
    coupling *result = &b->couplings[first / TILE_ROWS];
    for (int32_t k = first; k < first + TILE_ROWS; k++) {
        const int32_t head = k < count ? k & -LANES : v.rows;
        for (int32_t i = top; i < head; i += LANES)
            write_column(true, &v, i, k, zeros());
        if (k < count)
            write_column(true, &v, head, k, reflector_head(true, &v, k));
        const scalar factor = k < count ? entry(tau, k, 0) : (scalar){0, 0};
        store_scalar(result->entries[k - first][k - first], 1,
                     conjugated ? scalar_conjugate(factor) : factor);
    }
    if (v.rows > PLAIN_TERMS) {
        couple_long_block(result, &v, first);
        return;
    }
    pack sums[TILE_ROWS][TILE_ROWS];
    inner_products(sums, &v, first, top, v.rows);
    store_inner_products(result, sums);
}

/* Turns Vᴴ·C into Tᴴ·Vᴴ·C if `adjoint`, and else into T·Vᴴ·C. */
INLINE void weigh_tile(int packs, bool adjoint, register_tile *t, const coupling *g)
{
    UNROLLED
    for (int step = 0; step < TILE_ROWS; step++) {
        const int r = adjoint ? step : TILE_ROWS - 1 - step;
        UNROLLED
        for (int earlier = 0; earlier < step; earlier++) {
            const int c = adjoint ? earlier : TILE_ROWS - 1 - earlier;
            const pack factor = broadcast(load_scalar(adjoint ? g->entries[r][c] : g->entries[c][r], 1));
            UNROLLED
            for (int p = 0; p < packs; p++)
                t->sums[r][p] =
                    with_term(adjoint ? SUBTRACT : SUBTRACT_CONJUGATE, t->sums[r][p], factor, t->sums[c][p]);
        }
        const pack tau = broadcast(load_scalar(g->entries[r][r], 1));
        UNROLLED
        for (int p = 0; p < packs; p++)
            t->sums[r][p] = product(adjoint ? conjugate(tau) : tau, t->sums[r][p]);
    }
}

/* The tile becomes conj(A)·B, by long sums. */
INLINE void gather_long_tile(int packs, register_tile *t, const matrix *a, const matrix *b, lookahead *ahead)
{
    long_pack_sum totals[TILE_ROWS][TILE_PACKS];
    for (int32_t k = 0; k == 0 || k < a->cols; k += PART_TERMS) {
        const matrix left = block(a, 0, k, REST, PART_TERMS), right = block(b, k, 0, REST, REST);
        clear_tile(TILE_ROWS, packs, t);
        accumulate(whole_packs(packs), ADD_CONJUGATE, t, &left, 0, &right, 0, left.cols, ahead);
        UNROLLED
        for (int r = 0; r < TILE_ROWS; r++) {
            UNROLLED
            for (int p = 0; p < packs; p++) {
                if (k)
                    add_pack_part(&totals[r][p], t->sums[r][p]);
                else
                    totals[r][p] = (long_pack_sum){{.total = t->sums[r][p].re}, {.total = t->sums[r][p].im}};
                t->sums[r][p] = totals_of(&totals[r][p]);
            }
        }
    }
}

INLINE void reflect_tile(int packs, bool is_long, bool adjoint, const blocks *b, int32_t first,
                         const matrix *c, lookahead *ahead)
{
    const matrix *all = &b->v.entries;
    const matrix v = {address(all, first, first), all->col_step, 1, all->im, TILE_ROWS, c->rows - first};
    const matrix rows = block(c, first, 0, REST, REST);
    register_tile t;
    if (is_long) {
        gather_long_tile(packs, &t, &v, &rows, ahead);
    } else {
        clear_tile(TILE_ROWS, packs, &t);
        accumulate(whole_packs(packs), ADD_CONJUGATE, &t, &v, 0, &rows, 0, v.cols, ahead);
    }
    if (adjoint)
        weigh_tile(packs, true, &t, &b->couplings[first / TILE_ROWS]);
    else
        weigh_tile(packs, false, &t, &b->couplings[first / TILE_ROWS]);
    real *row = rows.data;
    for (const real *factors = v.data, *end = factors + v.cols; factors < end;
         factors++, row += rows.row_step) {
        pack sums[TILE_PACKS];
        UNROLLED
        for (int p = 0; p < packs; p++)
            sums[p] = load_pack(row + p * LANES, rows.im);
        UNROLLED
        for (int r = 0; r < TILE_ROWS; r++) {
            const pack factor = broadcast(load_scalar(factors + r * v.row_step, v.im));
            UNROLLED
            for (int p = 0; p < packs; p++)
                sums[p] = minus_product(sums[p], factor, t.sums[r][p]);
        }
        UNROLLED
        for (int p = 0; p < packs; p++)
            store_pack(row + p * LANES, rows.im, sums[p]);
    }
}

OUT_OF_LINE void reflect_long_tile(int packs, bool adjoint, const blocks *b, int32_t first, const matrix *c,
                                   lookahead *ahead)
{
    WITH_PACKS(packs, reflect_tile, true, adjoint, b, first, c, ahead);
}

/* C = Q·C or Qᴴ·C for a packed copy C, and the Q of the blocks that start within `used`. */
OUT_OF_LINE void apply_blocks(const blocks *b, range used, bool adjoint, const matrix *packed,
                              lookahead *ahead)
{
    const int32_t count = (int32_t)divide_up(used.end - used.first, TILE_ROWS);
    for (int32_t j = 0, packs; j < packed->cols; j += packs * LANES) {
        packs = next_packs(packed->cols - j);
        const matrix c = block(packed, 0, j, REST, REST);
        for (int32_t step = 0; step < count; step++) {
            const int32_t first = used.first + (adjoint ? step : count - 1 - step) * TILE_ROWS;
            if (c.rows > PLAIN_TERMS)
                reflect_long_tile(packs, adjoint, b, first, &c, ahead);
            else
                WITH_PACKS(packs, reflect_tile, false, adjoint, b, first, &c, ahead);
        }
    }
}

#endif
