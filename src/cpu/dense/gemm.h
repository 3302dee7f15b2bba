/* The gemm kernel. Vectors run along C's contiguous lines, which are called its rows here: a column-major
 * product is computed as its transpose. A is read where it lies, and B passes through a strip. */
#ifndef SHEAF_CPU_DENSE_GEMM_H
#define SHEAF_CPU_DENSE_GEMM_H

#include "cpu/tile.h"
#include "cpu/transfer.h"

static size_t gemm_scratch_bytes(int32_t rows, int32_t cols)
{
    (void)rows;
    return sheet_bytes(min32(cols, GEMM_DEPTH), TILE_COLS);
}

/* How a sum s enters C. */
typedef struct update {
    scalar alpha, beta;
    bool reads;      /* beta is not 0 */
    bool conjugated; /* conj(A)·B is formed as conj(A·conj(B)) */
    part written;
} update;

INLINE void update_entries(const update *u, real *place, pack sum, int count)
{
    pack x = product(broadcast(u->alpha), IS_COMPLEX && u->conjugated ? conjugate(sum) : sum);
    if (u->reads) {
        /* A real beta keeps the parts apart, for Cholesky's diagonal has anything in its imaginary ones. */
        const pack old = read_entries(place, count), beta = broadcast(u->beta);
        x = IS_COMPLEX && u->beta.im != 0
                ? plus_product(x, beta, old)
                : (pack){multiply_add(beta.re, old.re, x.re), multiply_add(beta.re, old.im, x.im)};
    }
    write_entries(place, x, count);
}

/* For a tile that the diagonal or C's edge cuts. `sums` is a sheet of it. */
OUT_OF_LINE void update_cut_tile(const update *u, const matrix *c, int32_t i, int32_t j, const matrix *sums)
{
    for (int32_t r = 0; r < min32(TILE_ROWS, c->rows - i); r++) {
        int32_t first = j, end = j + min32(sums->cols, c->cols - j);
        clip_to_part(u->written, i + r, &first, &end);
        for (ptrdiff_t col = first; col < end; col += LANES)
            update_entries(u, address(c, i + r, col), load_pack(address(sums, r, col - j), sums->im),
                           (int)min64(LANES, end - col));
    }
}

INLINE void multiply_tile(int packs, const update *u, const matrix *a, const matrix *strip, const matrix *c,
                          int32_t i, int32_t j)
{
    tile t;
    UNROLLED
    for (int r = 0; r < TILE_ROWS; r++) {
        UNROLLED
        for (int p = 0; p < packs; p++)
            t.sums[r][p] = zeros();
    }
    accumulate(packs, ADD, &t, a, i, strip, 0, a->cols);
    real spilled[(TILE_ROWS * PARTS * TILE_PACKS + 1) * LANES];
    const matrix sums = {spilled, PARTS * TILE_COLS, 1, TILE_COLS, TILE_ROWS, packs * LANES};
    UNROLLED
    for (int r = 0; r < TILE_ROWS; r++) {
        UNROLLED
        for (int p = 0; p < packs; p++)
            store_pack(address(&sums, r, p * LANES), sums.im, t.sums[r][p]);
    }
    update_cut_tile(u, c, i, j, &sums);
}

static void multiply_block(const update *u, const matrix *a, const matrix *b, bool conjugate_b,
                           const matrix *c, range rows, range cols, char *scratch)
{
    const matrix strip = take_sheet(&scratch, a->cols, min32(cols.end - cols.first, TILE_COLS));
    for (int32_t j = cols.first, width; j < cols.end; j += width) {
        const int packs = next_packs(cols.end - j);
        width = min32(packs * LANES, cols.end - j);
        const int32_t first = u->written == PART_LOWER ? max32(rows.first, j) : rows.first;
        const int32_t end = u->written == PART_UPPER ? min32(rows.end, j + width) : rows.end;
        if (first >= end)
            continue;
        const matrix columns = block(b, 0, j, a->cols, width);
        const matrix left = block(a, 0, 0, end, REST), target = block(c, 0, 0, end, j + width);
        load_sheet(&strip, &columns, false);
        if (conjugate_b)
            conjugate_sheet(&strip, columns.rows, width);
        for (int64_t i = first; i < end; i += TILE_ROWS)
            WITH_PACKS(packs, multiply_tile, u, &left, &strip, &target, (int32_t)i, j);
    }
}

static void gemm_member(const gemm_task *t, int64_t i, const share *work)
{
    const member ma = view_member(&t->a, i), mb = view_member(&t->b, i), mc = view_member(&t->c, i);
    if (!gemm_matches(&ma, &mb, &mc, t->partial)) {
        if (work->piece == 0)
            fill_with_nan(&mc, t->written);
        return;
    }
    if (ma.skipped || is_empty(&mc) || is_for_blas(t, mc.rows, mc.cols, ma.cols))
        return;
    const bool turn = !t->c.row_major;
    const matrix left = matrix_of(&ma), right = matrix_of(&mb), result = matrix_of(&mc);
    const matrix a = turn ? transposed(&right) : left, b = turn ? transposed(&left) : right;
    const matrix c = turn ? transposed(&result) : result;
    update u = {{(real)t->alpha.re, (real)t->alpha.im},
                {(real)t->beta.re, (real)t->beta.im},
                false,
                turn ? t->b.conjugated : t->a.conjugated,
                turn ? transposed_part(t->written) : t->written};
    u.reads = u.beta.re != 0 || u.beta.im != 0;
    const int32_t depth = u.alpha.re == 0 && u.alpha.im == 0 ? 0 : a.cols;
    if (!depth)
        u.alpha = (scalar){0, 0};
    const range rows = c.rows >= c.cols ? piece_of(work, c.rows) : (range){0, c.rows};
    const range cols = c.rows >= c.cols ? (range){0, c.cols} : piece_of(work, c.cols);

    for (int64_t k = 0; k == 0 || k < depth; k += GEMM_DEPTH) {
        const matrix a_part = block(&a, 0, (int32_t)k, REST, min32(depth, GEMM_DEPTH));
        const matrix b_part = block(&b, (int32_t)k, 0, a_part.cols, REST);
        for (int64_t row = rows.first; row < rows.end; row += GEMM_HEIGHT)
            multiply_block(&u, &a_part, &b_part, t->a.conjugated != t->b.conjugated, &c,
                           (range){(int32_t)row, (int32_t)min64(row + GEMM_HEIGHT, rows.end)}, cols,
                           work->scratch);
        u.beta = (scalar){1, 0};
        u.reads = true;
    }
}

static void run_gemm(const void *task, const share *work)
{
    for (int64_t i = work->first; i < work->end; i++)
        gemm_member(task, i, work);
}

#endif
