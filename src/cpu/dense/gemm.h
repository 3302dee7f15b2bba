/* The gemm kernel. Vectors run along C's contiguous lines, which are called its rows here: a column-major
 * product is computed as its transpose. A is read where it lies. So is B if it is small, real and lies as C
 * does; otherwise it passes through a sheet, a strip of columns at a time. */
#ifndef SHEAF_CPU_DENSE_GEMM_H
#define SHEAF_CPU_DENSE_GEMM_H

#include "cpu/schedule.h"
#include "cpu/tile.h"
#include "cpu/transfer.h"

static size_t gemm_scratch_bytes(int32_t rows, int32_t cols)
{
    (void)rows;
    return sheet_bytes(min32(cols, GEMM_DEPTH), TILE_COLS);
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

INLINE void update_tile(tile_shape shape, const update *u, tile *t, real *corner, ptrdiff_t step,
                        int32_t rows)
{
    UNROLLED
    for (int r = 0; r < shape.height; r++, corner += step) {
        if (r == rows)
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
        tile t;
        UNROLLED
        for (int r = 0; r < height; r++) {
            UNROLLED
            for (int p = 0; p < packs; p++)
                t.sums[r][p] = zeros();
        }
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

/* The same for rows `first` on of C, from column j on, which the diagonal crosses. */
static void multiply_across_diagonal(const multiplication *m, const matrix *strip, int32_t first, int32_t end,
                                     int32_t j, lookahead *ahead)
{
    real entries[TILE_COLS * PARTS] = {0};
    for (int32_t i = first; i < end; i++) {
        int32_t from = j, to = j + strip->cols;
        clip_to_part(m->u.written, i, &from, &to);
        const size_t bytes = (size_t)(to - from) * PARTS * REAL_BYTES;
        const matrix row = block(&m->a, i, 0, 1, REST);
        if (m->u.reads)
            memcpy(entries + (from - j) * PARTS, address(&m->c, i, from), bytes);
        multiply_one_strip(&m->u, &row, strip, entries, 0, ahead);
        memcpy(address(&m->c, i, from), entries + (from - j) * PARTS, bytes);
    }
}

/* Whether a strip of B can be used where it lies, for `rows` rows of C. */
INLINE bool is_usable_in_place(const matrix *b, int32_t rows)
{
    return !IS_COMPLEX && has_contiguous_rows(b) &&
           (rows <= TILE_ROWS || b->rows * b->row_step * REAL_BYTES <= GEMM_IN_PLACE_BYTES);
}

/* One block of C, with an A of at most GEMM_DEPTH columns. */
static void multiply_block(const multiplication *m, range rows, range cols, job *j)
{
    char *scratch = j->work->scratch;
    const matrix sheet = take_sheet(&scratch, m->b.rows, min32(cols.end - cols.first, TILE_COLS));
    const bool in_place = is_usable_in_place(&m->b, rows.end - rows.first);
    for (int32_t col = cols.first, width; col < cols.end; col += width) {
        width = min32(next_packs(cols.end - col) * LANES, cols.end - col);
        range whole = rows, crossed = {0, 0};
        if (m->u.written != PART_ALL) {
            crossed = (range){max32(rows.first, col), min32(rows.end, col + width)};
            whole = m->u.written == PART_LOWER ? (range){max32(rows.first, col + width), rows.end}
                                               : (range){rows.first, min32(rows.end, col)};
            if (whole.first >= whole.end && crossed.first >= crossed.end)
                continue;
        }
        const matrix columns = block(&m->b, 0, col, REST, width);
        const matrix strip = in_place ? columns : block(&sheet, 0, 0, REST, width);
        if (!in_place)
            load_sheet(&strip, &columns, false);
        if (IS_COMPLEX && m->conjugates_b)
            conjugate_sheet(&strip, strip.rows, width);
        if (whole.first < whole.end) {
            const matrix left = block(&m->a, whole.first, 0, whole.end - whole.first, REST);
            multiply_one_strip(&m->u, &left, &strip, address(&m->c, whole.first, col), m->c.row_step,
                               &j->ahead);
        }
        if (crossed.first < crossed.end)
            multiply_across_diagonal(m, &strip, crossed.first, crossed.end, col, &j->ahead);
    }
}

static void multiply(const multiplication *whole, job *j)
{
    const matrix *c = &whole->c;
    const int32_t depth = whole->a.cols;
    set_pace(&j->ahead, tile_steps((float)c->rows * (float)c->cols * (float)depth));
    if (j->work->pieces == 1 && depth <= GEMM_DEPTH && c->rows <= GEMM_HEIGHT) {
        multiply_block(whole, (range){0, c->rows}, (range){0, c->cols}, j);
        return;
    }
    const range rows = c->rows >= c->cols ? piece_of(j->work, c->rows) : (range){0, c->rows};
    const range cols = c->rows >= c->cols ? (range){0, c->cols} : piece_of(j->work, c->cols);
    multiplication m = *whole;
    for (int64_t k = 0; k == 0 || k < depth; k += GEMM_DEPTH) {
        m.a = block(&whole->a, 0, (int32_t)k, REST, GEMM_DEPTH);
        m.b = block(&whole->b, (int32_t)k, 0, GEMM_DEPTH, REST);
        for (int64_t row = rows.first; row < rows.end; row += GEMM_HEIGHT)
            multiply_block(&m, (range){(int32_t)row, (int32_t)min64(row + GEMM_HEIGHT, rows.end)}, cols, j);
        m.u.beta = (scalar){1, 0};
        m.u.reads = true;
    }
}

/* Returns whether there is anything left to compute for the members. */
INLINE bool prepare_multiplication(multiplication *m, const gemm_task *t, const member operands[3],
                                   const share *work)
{
    const member *a = &operands[0], *b = &operands[1], *c = &operands[2];
    if (!gemm_matches(a, b, c, t->partial)) {
        if (work->piece == 0)
            fill_with_nan(c, t->written);
        return false;
    }
    if (a->skipped || is_empty(c) || is_for_blas(t, c->rows, c->cols, a->cols))
        return false;
    const bool turn = !t->c.row_major;
    const matrix left = matrix_of(a), right = matrix_of(b), result = matrix_of(c);
    m->a = turn ? transposed(&right) : left;
    m->b = turn ? transposed(&left) : right;
    m->c = turn ? transposed(&result) : result;
    m->u.alpha = (scalar){(real)t->alpha.re, (real)t->alpha.im};
    m->u.beta = (scalar){(real)t->beta.re, (real)t->beta.im};
    m->u.reads = m->u.beta.re != 0 || m->u.beta.im != 0;
    m->u.conjugated = turn ? t->b.conjugated : t->a.conjugated;
    m->u.written = turn ? transposed_part(t->written) : t->written;
    m->conjugates_b = t->a.conjugated != t->b.conjugated;
    if (!a->cols || (m->u.alpha.re == 0 && m->u.alpha.im == 0)) {
        m->a.cols = m->b.rows = 0;
        m->u.alpha = (scalar){0, 0};
    }
    return true;
}

INLINE void find_gemm_members(member operands[3], const gemm_task *t, int64_t i)
{
    operands[0] = view_member(&t->a, i);
    operands[1] = view_member(&t->b, i);
    operands[2] = view_member(&t->c, i);
}

static void gemm_one_by_one(const gemm_task *t, job *j)
{
    member pair[2][3];
    find_gemm_members(pair[j->work->first & 1], t, j->work->first);
    for (int64_t i = j->work->first; i < j->work->end; i++) {
        clear_lookahead(&j->ahead);
        if (i + 1 < j->work->end) {
            member *next = pair[~i & 1];
            find_gemm_members(next, t, i + 1);
            for (int o = 0; o < 3; o++)
                expect(&j->ahead, next[o].data, bytes_to_fetch(&next[o], PARTS * REAL_BYTES));
        }
        multiplication m;
        if (prepare_multiplication(&m, t, pair[i & 1], j->work))
            multiply(&m, j);
    }
}

/* Small products of one shape, with B in place. Runs of them share the set-up of each strip. */
static void gemm_in_runs(const gemm_task *t, const multiplication *m, job *j)
{
    enum { LONGEST = MOST_SPANS / 3 };
    const bool turn = !t->c.row_major;
    const sequence operands[3] = {sequence_of(turn ? &t->b : &t->a), sequence_of(turn ? &t->a : &t->b),
                                  sequence_of(&t->c)};
    const int64_t bytes = (int64_t)(operands[0].bytes + operands[1].bytes + operands[2].bytes),
                  end = j->work->end;
    const int length = (int)min64(GEMM_RUN_BYTES / (bytes + 1) + 1, LONGEST);
    const int64_t tiles = divide_up(m->c.rows, TILE_ROWS) * divide_up(m->c.cols, TILE_COLS);
    for (int64_t i = j->work->first; i < end; i += length) {
        clear_lookahead(&j->ahead);
        for (int o = 0; o < 3 && i + 2 * length <= end; o++)
            fetch_members(&j->ahead, &operands[o], i + length, length);
        set_pace(&j->ahead, (float)(length * tiles * m->a.cols));
        places members[LONGEST];
        const int count = (int)min64(length, end - i);
        for (int32_t col = 0, width; col < m->c.cols; col += width) {
            width = next_packs(m->c.cols - col) * LANES;
            for (int l = 0; l < count; l++)
                members[l] =
                    (places){member_address(&operands[0], i + l), member_address(&operands[1], i + l) + col,
                             member_address(&operands[2], i + l) + col};
            const matrix strip = block(&m->b, 0, col, REST, width);
            multiply_strip(&(strip_run){&m->u, &m->a, &strip, m->c.row_step, members, count}, &j->ahead);
        }
    }
}

/* If so, `m` becomes the shape of all members. */
static bool suits_runs(multiplication *m, const gemm_task *t, const share *work)
{
    if (IS_COMPLEX || view_is_ragged(&t->a) || view_is_ragged(&t->b) || view_is_ragged(&t->c) ||
        work->end - work->first == 1 || t->written != PART_ALL)
        return false;
    member first[3];
    find_gemm_members(first, t, 0);
    return gemm_matches(&first[0], &first[1], &first[2], t->partial) &&
           prepare_multiplication(m, t, first, work) && m->a.cols &&
           max32(m->a.cols, max32(m->c.rows, m->c.cols)) <= GEMM_RUN_SIDE &&
           is_usable_in_place(&m->b, m->c.rows);
}

static void run_gemm(const void *task, const share *work)
{
    job j;
    j.task = task;
    j.work = work;
    multiplication m;
    if (suits_runs(&m, task, work))
        gemm_in_runs(task, &m, &j);
    else
        gemm_one_by_one(task, &j);
}

#endif
