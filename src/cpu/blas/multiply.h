/* One matrix product. Vectors run along C's rows, which are contiguous. B passes through packed copies, a
 * strip of columns at a time, unless it is small, real and lies as C does. A is read where it lies unless it
 * is large.
 */
#ifndef SHEAF_CPU_BLAS_MULTIPLY_H
#define SHEAF_CPU_BLAS_MULTIPLY_H

#include "cpu/simd/schedule.h"
#include "cpu/simd/tile.h"
#include "cpu/simd/transfer.h"

/* The strips of B that are copied at a time. */
INLINE int32_t band_strips(void)
{
    return (int32_t)(GEMM_BAND_BYTES / (GEMM_DEPTH * packed_row_step(TILE_COLS) * REAL_BYTES));
}

/* A band of B, and a block of A. */
static size_t multiplication_bytes(int32_t terms)
{
    const int32_t depth = min32(terms, GEMM_DEPTH);
    return band_strips() * round_up(depth * packed_row_step(TILE_COLS) * REAL_BYTES, 64) +
           packed_bytes(GEMM_HEIGHT, depth);
}

/* How a sum enters C. */
typedef struct update {
    scalar alpha, beta;
    bool reads;      /* beta is not 0 */
    bool conjugated; /* conj(A)·B is formed as conj(A·conj(B)) */
    part written;
} update;

/* C = alpha·A·B + beta·C */
typedef struct multiplication {
    matrix a, b, c;
    update u;
    bool conjugates_b;
} multiplication;

INLINE pack updated(const update *u, const real *place, pack sum, int count)
{
    const pack x = product(broadcast(u->alpha), IS_COMPLEX && u->conjugated ? conjugate(sum) : sum);
    if (!u->reads)
        return x;
    /* A real beta keeps the parts apart, for Cholesky's diagonal has anything in its imaginary ones. */
    const pack old = read_entries(place, count), beta = broadcast(u->beta);
    if (IS_COMPLEX && u->beta.im != 0)
        return plus_product(x, beta, old);
    return (pack){multiply_add(beta.re, old.re, x.re), multiply_add(beta.re, old.im, x.im)};
}

/* Where A, a strip of B and that strip of C begin, for one member. */
typedef struct places {
    real *a, *b, *c;
} places;

/* C's strip = A·B's strip, for `count` members of one shape. */
typedef struct strip_run {
    const update *u;
    const matrix *a, *b; /* but for their addresses */
    ptrdiff_t c_step;
    const places *members;
    int count;
} strip_run;

INLINE void fetch_tile(tile_shape shape, const real *corner, ptrdiff_t step)
{
    uintptr_t row = (uintptr_t)corner;
    for (int r = 0; r < shape.height; r++, row += step * REAL_BYTES)
        fetch_span(row, row + shape.packs * PARTS * VECTOR_BYTES);
}

INLINE void update_tile(tile_shape shape, const update *u, register_tile *t, real *corner, ptrdiff_t step,
                        int32_t rows)
{
    UNROLLED
    for (int r = 0; r < TILE_ROWS; r++, corner += step) {
        if (r == shape.height || r == rows)
            break;
        UNROLLED
        for (int p = 0; p < shape.packs; p++)
            t->sums[r][p] = updated(u, corner + pack_start(shape, p) * PARTS, t->sums[r][p], shape.count);
        UNROLLED
        for (int p = 0; p < shape.packs; p++)
            write_entries(corner + pack_start(shape, p) * PARTS, t->sums[r][p], shape.count);
    }
}

/* The tiles at row i. The last of several packs ends with the strip, overlapping the one before it if need
 * be, so only a lone pack is ever partly used. */
INLINE void multiply_tiles(int packs, int height, const strip_run *run, int32_t i, lookahead *ahead)
{
    const update u = *run->u;
    matrix a = *run->a, b = *run->b;
    const tile_shape shape = {height, packs, packs == 1 ? 0 : b.cols - LANES, !IS_COMPLEX && packs == 1,
                              packs == 1 ? b.cols : LANES};
    const ptrdiff_t step = run->c_step;
    for (const places *at = run->members, *end = at + run->count; at < end; at++) {
        register_tile t;
        clear_tile(height, packs, &t);
        if (a.cols >= GEMM_FETCH_DEPTH)
            fetch_tile(shape, at->c + i * step, step);
        a.data = at->a;
        b.data = at->b;
        accumulate(shape, ADD, &t, &a, i, &b, 0, a.cols, ahead);
        update_tile(shape, &u, &t, at->c + i * step, step, a.rows - i);
    }
}

OUT_OF_LINE void multiply_strip(const strip_run *run, lookahead *ahead)
{
    const int packs = next_packs(run->b->cols);
    for (int32_t i = 0; i < run->a->rows; i += TILE_ROWS) {
        if (TILE_ROWS > 4 && run->a->rows - i <= 4)
            WITH_PACKS(packs, multiply_tiles, 4, run, i, ahead);
        else
            WITH_PACKS(packs, multiply_tiles, TILE_ROWS, run, i, ahead);
    }
}

/* All rows of `a` times a strip of B, into the rows at `c`, `step` apart. */
INLINE void multiply_one_strip(const update *u, const matrix *a, const matrix *strip, real *c, ptrdiff_t step,
                               lookahead *ahead)
{
    multiply_strip(&(strip_run){u, a, strip, step, &(places){a->data, strip->data, c}, 1}, ahead);
}

/* The same for row i of C, where the diagonal crosses the strip at column `col`. `row` is that row of A. */
static void multiply_across_diagonal(const multiplication *m, const matrix *row, const matrix *strip,
                                     int32_t i, int32_t col, lookahead *ahead)
{
    real entries[TILE_COLS * PARTS] = {0};
    int32_t first = col, end = col + strip->cols;
    clip_to_part(m->u.written, i, &first, &end);
    const size_t bytes = (size_t)(end - first) * PARTS * REAL_BYTES;
    if (m->u.reads)
        memcpy(entries + (first - col) * PARTS, address(&m->c, i, first), bytes);
    multiply_one_strip(&m->u, row, strip, entries, 0, ahead);
    memcpy(address(&m->c, i, first), entries + (first - col) * PARTS, bytes);
}

/* Whether a strip of B can be used where it lies, for `rows` rows of C. */
INLINE bool is_usable_in_place(const matrix *b, int32_t rows)
{
    return !IS_COMPLEX && has_contiguous_rows(b) &&
           (rows <= TILE_ROWS || b->rows * b->row_step * REAL_BYTES <= GEMM_IN_PLACE_BYTES);
}

/* Rows `rows` of C's strip at column `col`. `a` is just those rows of A. */
static void multiply_rows(const multiplication *m, const matrix *a, const matrix *strip, range rows,
                          int32_t col, lookahead *ahead)
{
    range whole = rows;
    if (m->u.written != PART_ALL) {
        const int32_t end = col + strip->cols;
        whole = m->u.written == PART_LOWER ? (range){max32(rows.first, end), rows.end}
                                           : (range){rows.first, min32(rows.end, col)};
        for (int32_t i = max32(rows.first, col); i < min32(rows.end, end); i++) {
            const matrix row = block(a, i - rows.first, 0, 1, REST);
            multiply_across_diagonal(m, &row, strip, i, col, ahead);
        }
    }
    if (whole.first < whole.end) {
        const matrix left = block(a, whole.first - rows.first, 0, whole.end - whole.first, REST);
        multiply_one_strip(&m->u, &left, strip, address(&m->c, whole.first, col), m->c.row_step, ahead);
    }
}

/* The columns of B from `col` on that make its next strip: where they lie, or else their room in the scratch.
 */
INLINE matrix next_strip(const multiplication *m, int32_t col, int32_t end, bool in_place, char **scratch)
{
    const matrix columns = block(&m->b, 0, col, REST, min32(next_packs(end - col) * LANES, end - col));
    return in_place ? columns : take_packed(scratch, columns.rows, columns.cols);
}

/* Fills a packed copy with B's entries from (row, col) on. */
INLINE void load_strip(const multiplication *m, matrix packed, int32_t row, int32_t col)
{
    const matrix source = block(&m->b, row, col, packed.rows, packed.cols);
    load_packed(&packed, &source, false);
    if (IS_COMPLEX && m->conjugates_b)
        conjugate_packed(&packed, packed.rows, packed.cols);
}

/* A product of at most GEMM_DEPTH terms whose A stays in the second-level cache as it lies. */
static void multiply_directly(const multiplication *m, job *j)
{
    const bool in_place = is_usable_in_place(&m->b, m->c.rows);
    for (int32_t col = 0; col < m->c.cols;) {
        char *scratch = j->work->scratch;
        const matrix strip = next_strip(m, col, m->c.cols, in_place, &scratch);
        if (!in_place)
            load_strip(m, strip, 0, col);
        multiply_rows(m, &m->a, &strip, (range){0, m->c.rows}, col, &j->ahead);
        col += strip.cols;
    }
}

/* Copies B's strips in `cols` to the scratch. Its rows, which are contiguous, go a few at a time across all
 * strips, so that memory is read in long runs. */
static void load_band(const multiplication *m, range cols, char *scratch)
{
    for (int32_t k = 0; k < m->b.rows; k += GEMM_LOADED_ROWS) {
        char *next = scratch;
        for (int32_t col = cols.first; col < cols.end;) {
            const matrix strip = next_strip(m, col, cols.end, false, &next);
            load_strip(m, block(&strip, k, 0, GEMM_LOADED_ROWS, REST), k, col);
            col += strip.cols;
        }
    }
}

/* At most GEMM_DEPTH terms for a band of strips, which are copied once. A follows in
 * blocks, which are copied too if enough strips use them. */
static void multiply_band(const multiplication *m, range rows, range cols, job *j)
{
    const bool in_place = is_usable_in_place(&m->b, rows.end - rows.first);
    const bool copies_a = cols.end - cols.first > GEMM_COPY_STRIPS * TILE_COLS;
    for (int64_t i = rows.first; i < rows.end; i += GEMM_HEIGHT) {
        stop_point();
        const range these = {(int32_t)i, (int32_t)min64(i + GEMM_HEIGHT, rows.end)};
        char *scratch = j->work->scratch;
        const matrix source = block(&m->a, these.first, 0, these.end - these.first, REST);
        const matrix packed = take_packed(&scratch, GEMM_HEIGHT, source.cols);
        const matrix a = copies_a ? block(&packed, 0, 0, source.rows, REST) : source;
        if (copies_a)
            load_packed(&a, &source, false);
        const bool copies_b = !in_place && i == rows.first;
        if (copies_b && has_contiguous_rows(&m->b))
            load_band(m, cols, scratch);
        for (int32_t col = cols.first; col < cols.end;) {
            const matrix strip = next_strip(m, col, cols.end, in_place, &scratch);
            if (copies_b && !has_contiguous_rows(&m->b))
                load_strip(m, strip, 0, col);
            multiply_rows(m, &a, &strip, these, col, &j->ahead);
            col += strip.cols;
        }
    }
}

/* The threads' pieces of C are as near to square as their number allows. */
static void find_piece(const matrix *c, const share *work, range *rows, range *cols)
{
    int32_t down = 1;
    for (int32_t d = 2; d <= work->pieces; d++)
        if (work->pieces % d == 0 && (double)d * down * c->cols <= (double)work->pieces * c->rows)
            down = d;
    *rows = part_of(c->rows, work->piece % down, down);
    *cols = part_of(c->cols, work->piece / down, work->pieces / down);
}

static void multiply_in_blocks(const multiplication *whole, job *j)
{
    const int32_t band = band_strips() * TILE_COLS;
    range all_rows, all_cols;
    find_piece(&whole->c, j->work, &all_rows, &all_cols);
    for (int64_t col = all_cols.first; col < all_cols.end; col += band) {
        const range cols = {(int32_t)col, (int32_t)min64(col + band, all_cols.end)};
        const range rows = {whole->u.written == PART_LOWER ? max32(all_rows.first, cols.first)
                                                           : all_rows.first,
                            whole->u.written == PART_UPPER ? min32(all_rows.end, cols.end) : all_rows.end};
        multiplication m = *whole;
        for (int64_t k = 0; k == 0 || k < whole->a.cols; k += GEMM_DEPTH) {
            m.a = block(&whole->a, 0, (int32_t)k, REST, GEMM_DEPTH);
            m.b = block(&whole->b, (int32_t)k, 0, GEMM_DEPTH, REST);
            multiply_band(&m, rows, cols, j);
            m.u.beta = (scalar){1, 0};
            m.u.reads = true;
        }
    }
}

INLINE float multiplication_steps(const multiplication *m)
{
    return (float)(divide_up(m->c.rows, TILE_ROWS) * divide_up(m->c.cols, TILE_COLS)) * (float)m->a.cols;
}

static void multiply(const multiplication *m, job *j)
{
    const ptrdiff_t extent = m->a.rows * m->a.row_step + m->a.cols * m->a.col_step;
    if (j->work->pieces == 1 && m->a.cols <= GEMM_DEPTH && m->a.rows <= GEMM_DEPTH &&
        extent <= GEMM_DIRECT_BYTES / REAL_BYTES)
        multiply_directly(m, j);
    else
        multiply_in_blocks(m, j);
}

#endif
