/* The register tile under every operation on one matrix: a few rows by a few packs of the result stay in
 * registers while scalars of the left factor, in any layout, multiply rows of a packed copy.
 *
 * Every entry takes its terms one at a time, in the order of the textbook algorithm. So its bits do not
 * depend on the tiling, and are the ones that the kernels with a matrix in each lane give. */
#ifndef SHEAF_CPU_SIMD_TILE_H
#define SHEAF_CPU_SIMD_TILE_H

#include "cpu/simd/lookahead.h"

/* The sums, one row of the packed copy and one scalar fill the 32 registers of AVX-512 or the 16 of the
 * others. */
enum {
    MANY_REGISTERS = VECTOR_BYTES == 64,
    TILE_ROWS = MANY_REGISTERS && !IS_COMPLEX ? 8 : 4,
    TILE_PACKS = !IS_COMPLEX      ? 3
                 : MANY_REGISTERS ? 2
                                  : 1,
    TILE_COLS = TILE_PACKS * LANES
};

typedef struct register_tile {
    pack sums[TILE_ROWS][TILE_PACKS];
} register_tile;

/* Calls function(packs, ...) with a constant for `packs`. */
#define WITH_PACKS(packs, function, ...)                                                                     \
    (TILE_PACKS >= 3 && (packs) == 3   ? function(TILE_PACKS, __VA_ARGS__)                                   \
     : TILE_PACKS >= 2 && (packs) == 2 ? function(TILE_PACKS >= 2 ? 2 : 1, __VA_ARGS__)                      \
                                       : function(1, __VA_ARGS__))

/* The packs of the next tile, with `cols` columns to go. A last tile of one pack would be slow. */
INLINE int next_packs(int32_t cols)
{
    const int32_t packs = (int32_t)(((uint32_t)cols + LANES - 1) / LANES);
    return TILE_PACKS == 3 && packs == 4 ? 2 : min32(packs, TILE_PACKS);
}

/* A tile's rows past the first `rows` repeat the last of those. */
INLINE void tile_offsets(ptrdiff_t offsets[TILE_ROWS], int32_t rows, ptrdiff_t step)
{
    UNROLLED
    for (int r = 0; r < TILE_ROWS; r++)
        offsets[r] = min32(r, rows - 1) * step;
}

INLINE void load_tile(int packs, register_tile *t, const real *corner, const matrix *packed, int32_t rows)
{
    UNROLLED
    for (int r = 0; r < TILE_ROWS; r++) {
        UNROLLED
        for (int p = 0; p < packs; p++)
            t->sums[r][p] = load_pack(corner + p * LANES, packed->im);
        corner += r + 1 < rows ? packed->row_step : 0;
    }
}

INLINE void clear_tile(int height, int packs, register_tile *t)
{
    UNROLLED
    for (int r = 0; r < height; r++) {
        UNROLLED
        for (int p = 0; p < packs; p++)
            t->sums[r][p] = zeros();
    }
}

typedef enum term { ADD, ADD_CONJUGATE, SUBTRACT, SUBTRACT_CONJUGATE } term;

INLINE pack with_term(term kind, pack sum, pack a, pack b)
{
    return kind == ADD             ? plus_product(sum, a, b)
           : kind == ADD_CONJUGATE ? plus_conjugate_product(sum, a, b)
           : kind == SUBTRACT      ? minus_product(sum, a, b)
                                   : minus_conjugate_product(sum, a, b);
}

/* The last pack starts at column `last` of the tile, and if `masked` only `count` of its lanes are read. */
typedef struct tile_shape {
    int height, packs;
    ptrdiff_t last;
    bool masked;
    int count;
} tile_shape;

INLINE ptrdiff_t pack_start(tile_shape shape, int p)
{
    return p < shape.packs - 1 ? p * LANES : shape.last;
}

INLINE tile_shape whole_packs(int packs)
{
    return (tile_shape){TILE_ROWS, packs, (packs - 1) * LANES, false, LANES};
}

/* About how many terms the tiles take in for this many multiply-adds. */
INLINE float tile_steps(float multiply_adds)
{
    return multiply_adds * (1.0F / (TILE_ROWS * TILE_COLS));
}

/* Takes in the first `depth` terms of row `i` on of a, times column `j` on of the packed copy b. */
INLINE void accumulate(tile_shape shape, term kind, register_tile *t, const matrix *a, int32_t i,
                       const matrix *b, int32_t j, int32_t depth, lookahead *ahead)
{
    ptrdiff_t offsets[TILE_ROWS];
    tile_offsets(offsets, a->rows - i, a->row_step);
    const real *left = address(a, i, 0), *right = b->data + j;
    trickle fetch = claim(ahead, depth);
    for (int32_t k = depth; k > 0; k--, left += a->col_step, right += b->row_step) {
        drip(&fetch);
        pack row[TILE_PACKS];
        UNROLLED
        for (int p = 0; p < shape.packs - 1; p++)
            row[p] = held(load_pack(right + p * LANES, b->im));
        row[shape.packs - 1] = !shape.masked ? held(load_pack(right + shape.last, b->im))
                                             : (pack){load_first(right + shape.last, shape.count), splat(0)};
        UNROLLED
        for (int r = 0; r < shape.height; r++) {
            const pack factor = broadcast(load_scalar(left + offsets[r], a->im));
            UNROLLED
            for (int p = 0; p < shape.packs; p++)
                t->sums[r][p] = with_term(kind, t->sums[r][p], factor, row[p]);
        }
    }
}

INLINE void subtract_tile(int packs, term kind, const matrix *c, const matrix *a, const matrix *b, int32_t i,
                          int32_t j, lookahead *ahead)
{
    register_tile t;
    real *corner = c->data + i * c->row_step + j;
    load_tile(packs, &t, corner, c, a->rows - i);
    accumulate(whole_packs(packs), kind, &t, a, i, b, j, a->cols, ahead);
    UNROLLED
    for (int r = 0; r < TILE_ROWS; r++, corner += c->row_step) {
        if (i + r == a->rows)
            break;
        UNROLLED
        for (int p = 0; p < packs; p++)
            store_pack(corner + p * LANES, c->im, t.sums[r][p]);
    }
}

/* C -= A·B, or conj(A)·B, for packed copies B and C. */
OUT_OF_LINE void subtract_product(const matrix *c, const matrix *a, const matrix *b, bool conjugated,
                                  lookahead *ahead)
{
    for (int32_t j = 0, packs; j < c->cols; j += packs * LANES) {
        packs = next_packs(c->cols - j);
        for (int32_t i = 0; i < a->rows; i += TILE_ROWS) {
            if (IS_COMPLEX && conjugated)
                WITH_PACKS(packs, subtract_tile, SUBTRACT_CONJUGATE, c, a, b, i, j, ahead);
            else
                WITH_PACKS(packs, subtract_tile, SUBTRACT, c, a, b, i, j, ahead);
        }
    }
}

/* A lower triangle. Its diagonal is never read: `divisors` stand for it, or it is 1 if they are NULL. */
typedef struct triangle {
    matrix entries;
    const divisor *divisors;
    bool conjugated;
} triangle;

INLINE void substitute_tile(int packs, term kind, const triangle *lower, const matrix *x, int32_t i,
                            int32_t j, lookahead *ahead)
{
    const matrix *a = &lower->entries;
    register_tile t;
    real *corner = x->data + i * x->row_step + j;
    load_tile(packs, &t, corner, x, a->rows - i);
    accumulate(whole_packs(packs), kind, &t, a, i, x, j, i, ahead);
    const real *factors = address(a, i, i);
    UNROLLED
    for (int r = 0; r < TILE_ROWS; r++, corner += x->row_step, factors += a->row_step) {
        if (i + r == a->rows)
            break;
        UNROLLED
        for (int k = 0; k < r; k++) {
            const pack factor = broadcast(load_scalar(factors + k * a->col_step, a->im));
            UNROLLED
            for (int p = 0; p < packs; p++)
                t.sums[r][p] = with_term(kind, t.sums[r][p], factor, t.sums[k][p]);
        }
        if (lower->divisors) {
            const divisor d = lower->divisors[i + r];
            UNROLLED
            for (int p = 0; p < packs; p++)
                t.sums[r][p] = divided(t.sums[r][p], &d);
        }
        UNROLLED
        for (int p = 0; p < packs; p++)
            store_pack(corner + p * LANES, x->im, t.sums[r][p]);
    }
}

/* X = L⁻¹·X for a packed copy X whose rows above `first` are solved already. */
OUT_OF_LINE void substitute(const triangle *lower, const matrix *x, int32_t first, lookahead *ahead)
{
    for (int32_t j = 0, packs; j < x->cols; j += packs * LANES) {
        packs = next_packs(x->cols - j);
        for (int32_t i = first; i < lower->entries.rows; i += TILE_ROWS) {
            if (IS_COMPLEX && lower->conjugated)
                WITH_PACKS(packs, substitute_tile, SUBTRACT_CONJUGATE, lower, x, i, j, ahead);
            else
                WITH_PACKS(packs, substitute_tile, SUBTRACT, lower, x, i, j, ahead);
        }
    }
}

/* The divisors for the diagonal of a square matrix. */
static inline void invert_diagonal(divisor *divisors, const matrix *a, bool conjugated)
{
    for (int32_t i = 0; i < a->rows; i++) {
        const scalar x = entry(a, i, i);
        divisors[i] = make_divisor((scalar){x.re, conjugated ? -x.im : x.im});
    }
}

INLINE void swap_packed_rows(const matrix *packed, int32_t one, int32_t other)
{
    real *first = packed->data + one * packed->row_step, *second = packed->data + other * packed->row_step;
    const ptrdiff_t cols = packed->cols, im = packed->im;
    for (ptrdiff_t j = 0; j < cols; j += LANES) {
        const pack x = load_pack(first + j, im), y = load_pack(second + j, im);
        store_pack(first + j, im, y);
        store_pack(second + j, im, x);
    }
}

#endif
