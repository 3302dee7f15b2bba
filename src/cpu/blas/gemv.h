/* The gemv kernel. A is read once, in the order in which it lies. Vectors run down contiguous columns, whose
 * sums stay in registers or in a list, or along contiguous rows, a few at a time. */
#ifndef SHEAF_CPU_BLAS_GEMV_H
#define SHEAF_CPU_BLAS_GEMV_H

#include "backend/blas.h"
#include "cpu/simd/long_sum.h"
#include "cpu/simd/schedule.h"
#include "cpu/simd/transfer.h"

/* Columns of up to GEMV_PACKS packs are read straight through, with their sums in registers. */
enum { GEMV_PACKS = IS_COMPLEX ? 4 : 8, GEMV_ROWS = 4 };

typedef struct matrix_vector {
    matrix a, x, y;
    scalar alpha, beta;
    bool reads;      /* beta is not 0 */
    bool conjugated; /* conj(A)·x is formed as conj(A·conj(x)) */
    bool by_rows;
    size_t ahead; /* the bytes from an entry of A to the one that is requested with it */
} matrix_vector;

INLINE pack oriented(const matrix_vector *p, pack x)
{
    return IS_COMPLEX && p->conjugated ? conjugate(x) : x;
}

INLINE void write_sums(const matrix_vector *p, ptrdiff_t i, pack sums, int count)
{
    real *y = p->y.data + i * p->y.row_step;
    pack result = product(broadcast(p->alpha), oriented(p, sums));
    if (p->reads)
        result = plus_product(result, broadcast(p->beta), gather_entries(y, p->y.row_step, count));
    scatter_entries(y, p->y.row_step, result, count);
}

INLINE void add_short_column(int packs, pack sums[GEMV_PACKS], const matrix_vector *p, ptrdiff_t j, int count)
{
    const real *column = p->a.data + j * p->a.col_step;
    const pack factor = oriented(p, broadcast(entry(&p->x, j, 0)));
    UNROLLED
    for (int q = 0; q < packs; q++)
        sums[q] = plus_product(
            sums[q], read_entries(column + q * PARTS * LANES, q < packs - 1 ? LANES : count), factor);
}

/* The whole product, for `packs` packs of rows of which the last has `count`. The processor fetches A best by
 * itself, unless the columns are so short that the loop's own steps hold it back. */
INLINE void multiply_packs(int packs, const matrix_vector *p, int count)
{
    enum { AT_ONCE = 4 };
    pack sums[GEMV_PACKS];
    UNROLLED
    for (int q = 0; q < packs; q++)
        sums[q] = zeros();
    ptrdiff_t j = 0;
    for (; packs <= 2 && j + AT_ONCE <= p->a.cols; j += AT_ONCE) {
        UNROLLED
        for (int c = 0; c < AT_ONCE; c++) {
            if (packs == 1 && c * PARTS * VECTOR_BYTES % CACHE_LINE == 0)
                fetch_entries(address(&p->a, 0, j + c), GEMV_AHEAD_BYTES / 2);
            add_short_column(packs, sums, p, j + c, count);
        }
    }
    for (; j < p->a.cols; j++)
        add_short_column(packs, sums, p, j, count);
    UNROLLED
    for (int q = 0; q < packs; q++)
        write_sums(p, q * LANES, sums[q], q < packs - 1 ? LANES : count);
}

/* Calls function(packs, ...) with the constant, from least + 1 to least + 4, that is nearest to holding
 * `rows`. */
#define WITH_GEMV_PACKS(least, rows, function, ...)                                                          \
    ((rows) > ((least) + 3) * LANES   ? function((least) + 4, __VA_ARGS__)                                   \
     : (rows) > ((least) + 2) * LANES ? function((least) + 3, __VA_ARGS__)                                   \
     : (rows) > ((least) + 1) * LANES ? function((least) + 2, __VA_ARGS__)                                   \
                                      : function((least) + 1, __VA_ARGS__))

INLINE void add_column_terms(int width, real *sum, const real *entries, ptrdiff_t step, const pack *factors,
                             int count)
{
    pack total = load_pack(sum, LANES);
    UNROLLED
    for (int c = 0; c < width; c++)
        total = plus_product(total, read_entries(entries + c * step, count), factors[c]);
    store_pack(sum, LANES, total);
}

/* Adds `width` columns from j on to the list of sums of `height` rows from `top` on. */
INLINE void add_columns(int width, real *list, const matrix_vector *p, ptrdiff_t top, int32_t height,
                        ptrdiff_t j)
{
    pack factors[GEMV_STREAMS];
    UNROLLED
    for (int c = 0; c < width; c++)
        factors[c] = oriented(p, broadcast(entry(&p->x, j + c, 0)));
    const real *column = address(&p->a, top, j);
    /* Requests keep to the order of the addresses where the columns follow each other. */
    const bool joined = p->a.col_step <= (height + LANES) * PARTS;
    const size_t between = joined ? PARTS * VECTOR_BYTES : p->a.col_step * REAL_BYTES;
    size_t ahead = p->ahead;
    for (; height >= LANES; height -= LANES, column += PARTS * LANES, list += PARTS * LANES) {
        UNROLLED
        for (int c = 0; c < width; c++)
            fetch_entries(column, ahead + c * between);
        ahead += joined ? (width - 1) * PARTS * VECTOR_BYTES : 0;
        add_column_terms(width, list, column, p->a.col_step, factors, LANES);
    }
    if (height)
        add_column_terms(width, list, column, p->a.col_step, factors, height);
}

OUT_OF_LINE void multiply_by_columns(matrix_vector p)
{
    real list[GEMV_HEIGHT * PARTS] ALIGNED;
    for (ptrdiff_t top = 0; top < p.a.rows; top += GEMV_HEIGHT) {
        const int32_t height = (int32_t)min64(GEMV_HEIGHT, p.a.rows - top);
        memset(list, 0, round_up(height, LANES) * PARTS * REAL_BYTES);
        ptrdiff_t j = 0;
        for (; j + GEMV_STREAMS <= p.a.cols; j += GEMV_STREAMS)
            add_columns(GEMV_STREAMS, list, &p, top, height, j);
        for (; j < p.a.cols; j++)
            add_columns(1, list, &p, top, height, j);
        for (int32_t i = 0; i < height; i += LANES)
            write_sums(&p, top + i, load_pack(list + i * PARTS, LANES), min32(LANES, height - i));
    }
}

/* Stores the totals of GEMV_ROWS vectors. */
INLINE void store_totals(real *totals, vector sums[GEMV_ROWS])
{
    UNROLLED
    for (int r = 0; r < GEMV_ROWS; r += GRANULE) {
        transpose_granules(sums + r);
        const vector parts = GRANULE == 2 ? sums[r] + sums[r + 1] : (sums[0] + sums[1]) + (sums[2] + sums[3]);
        granule total = extract_granule(parts, 0);
        UNROLLED
        for (int g = 1; g < GRANULES; g++)
            total += extract_granule(parts, g);
        store_granule(totals + r, total);
    }
}

/* A load wider than the stores before it would wait for them. */
INLINE vector load_totals(const real *totals)
{
    granule parts[GRANULES];
    UNROLLED
    for (int g = 0; g < GRANULES; g++)
        parts[g] = load_granule(totals + g * GRANULE);
    return join_granules(parts);
}

/* What `count` reals of a row, from real j on, are multiplied by for each part of the sum. A's parts can then
 * stay interleaved. */
INLINE pack row_factors(const matrix_vector *p, ptrdiff_t j, int count)
{
#define OTHER_PART(l) ((l) ^ 1)
#define PART_SIGN(l) ((l) % 2 ? -1 : 1)
    real gathered[LANES];
    const bool is_spaced = RARELY(p->x.row_step != PARTS);
    for (int l = 0; is_spaced && l < count; l += PARTS)
        store_scalar(gathered + l, 1, entry(&p->x, (j + l) / PARTS, 0));
    const vector x = load_reals(is_spaced ? gathered : p->x.data + j, count);
    if (!IS_COMPLEX)
        return (pack){x, splat(0)};
    const vector conjugates = x * (vector){EACH_LANE(PART_SIGN)}, own = p->conjugated ? conjugates : x;
    return (pack){p->conjugated ? x : conjugates, SHUFFLE(own, own, OTHER_PART)};
}

INLINE void add_row_terms(pack sums[GEMV_ROWS], const matrix_vector *p, const real *const rows[GEMV_ROWS],
                          ptrdiff_t j, int count, bool fetches)
{
    const pack factors = row_factors(p, j, count);
    UNROLLED
    for (int r = 0; r < GEMV_ROWS; r++) {
        if (fetches)
            prefetch_nearest((uintptr_t)(rows[r] + j) + p->ahead);
        const vector entries = load_reals(rows[r] + j, count);
        sums[r].re = multiply_add(entries, factors.re, sums[r].re);
        if (IS_COMPLEX)
            sums[r].im = multiply_add(entries, factors.im, sums[r].im);
    }
}

/* GEMV_ROWS sums from row i on, of which those past A's end repeat the last. */
INLINE void multiply_some_rows(const matrix_vector *p, ptrdiff_t i, real *re, real *im)
{
    const real *rows[GEMV_ROWS];
    pack sums[GEMV_ROWS];
    UNROLLED
    for (int r = 0; r < GEMV_ROWS; r++) {
        rows[r] = p->a.data + min64(i + r, p->a.rows - 1) * p->a.row_step;
        sums[r] = zeros();
    }
    const ptrdiff_t reals = (ptrdiff_t)p->a.cols * PARTS;
    ptrdiff_t j = 0;
    for (; VECTOR_BYTES < CACHE_LINE && j + 2 * LANES <= reals; j += 2 * LANES) {
        add_row_terms(sums, p, rows, j, LANES, true);
        add_row_terms(sums, p, rows, j + LANES, LANES, false);
    }
    for (; j + LANES <= reals; j += LANES)
        add_row_terms(sums, p, rows, j, LANES, true);
    if (j < reals)
        add_row_terms(sums, p, rows, j, (int)(reals - j) & (LANES - 1), true);
    store_totals(re, (vector[]){sums[0].re, sums[1].re, sums[2].re, sums[3].re});
    if (IS_COMPLEX)
        store_totals(im, (vector[]){sums[0].im, sums[1].im, sums[2].im, sums[3].im});
}

INLINE void multiply_by_rows(const matrix_vector *p)
{
    enum { HEIGHT = LANES > (int)GEMV_ROWS ? (int)LANES : (int)GEMV_ROWS };
    for (ptrdiff_t top = 0; top < p->a.rows; top += HEIGHT) {
        const int height = (int)min64(HEIGHT, p->a.rows - top);
        real totals[2 * HEIGHT] = {0};
        UNROLLED
        for (int r = 0; r < HEIGHT; r += GEMV_ROWS)
            if (r < height)
                multiply_some_rows(p, top + r, totals + r, totals + HEIGHT + r);
        UNROLLED
        for (int r = 0; r < HEIGHT; r += LANES)
            if (r < height)
                write_sums(p, top + r, (pack){load_totals(totals + r), load_totals(totals + HEIGHT + r)},
                           min32(LANES, height - r));
    }
}

/* Members whose shape is `shape`, and whose operands lie `strides` reals after the last one's. */
typedef struct gemv_run {
    matrix_vector shape;
    ptrdiff_t strides[3];
    int64_t count,
        leap; /* they are taken from the two halves in turn, since two streams arrive faster than one */
} gemv_run;

INLINE void advance(gemv_run *run)
{
    run->shape.a.data += run->strides[0] * run->leap;
    run->shape.x.data += run->strides[1] * run->leap;
    run->shape.y.data += run->strides[2] * run->leap;
    run->leap = 1 - run->leap;
    run->count--;
}

INLINE void multiply_short_run(int packs, gemv_run *run)
{
    const int count = (run->shape.a.rows - 1) % LANES + 1;
    for (; count == LANES && run->count > 0; advance(run))
        multiply_packs(packs, &run->shape, LANES);
    for (; count < LANES && run->count > 0; advance(run))
        multiply_packs(packs, &run->shape, count);
}

/* Rows of a few entries would spend more time on adding up a vector's lanes than on their products. */
INLINE void multiply_narrow_run(int cols, gemv_run *run)
{
    const real sign = run->shape.conjugated ? -1 : 1;
    for (; run->count > 0; advance(run)) {
        const matrix_vector *p = &run->shape;
        scalar x[4];
        UNROLLED
        for (int j = 0; j < cols; j++) {
            x[j] = entry(&p->x, j, 0);
            x[j].im *= sign;
        }
        for (ptrdiff_t i = 0; i < p->a.rows; i++) {
            const real *row = p->a.data + i * p->a.row_step;
            scalar sum = scalar_product(load_scalar(row, 1), x[0]);
            UNROLLED
            for (int j = 1; j < cols; j++)
                sum = plus_scalar_product(sum, load_scalar(row + j * PARTS, 1), x[j]);
            sum = scalar_product(p->alpha, (scalar){sum.re, sum.im * sign});
            set_entry(&p->y, i, 0, p->reads ? plus_scalar_product(sum, p->beta, entry(&p->y, i, 0)) : sum);
        }
    }
}

static void multiply_run(const gemv_run *run)
{
    gemv_run rest = *run;
    rest.leap = divide_up(rest.count, 2);
    const int32_t cols = rest.shape.a.cols;
    if (rest.shape.by_rows && cols >= 2 && cols <= (IS_COMPLEX ? 3 : 4))
        cols == 2   ? multiply_narrow_run(2, &rest)
        : cols == 3 ? multiply_narrow_run(3, &rest)
                    : multiply_narrow_run(4, &rest);
    else if (rest.shape.by_rows)
        for (; rest.count > 0; advance(&rest))
            multiply_by_rows(&rest.shape);
    else if (rest.shape.a.rows <= 4 * LANES)
        WITH_GEMV_PACKS(0, rest.shape.a.rows, multiply_short_run, &rest);
    else if (GEMV_PACKS > 4 && rest.shape.a.rows <= GEMV_PACKS * LANES)
        WITH_GEMV_PACKS(GEMV_PACKS - 4, rest.shape.a.rows, multiply_short_run, &rest);
    else
        for (; rest.count > 0; advance(&rest))
            multiply_by_columns(rest.shape);
}

/* For long sums. Each band of y is the long sum of products with a few of A's columns. */
OUT_OF_LINE void multiply_long_rows(const matrix_vector *p)
{
    const int32_t height = p->by_rows ? GEMV_ROWS : GEMV_HEIGHT,
                  terms = PLAIN_TERMS * (p->by_rows ? LANES / 2 : 1);
    real memory[3 * GEMV_HEIGHT * PARTS] ALIGNED;
    matrix_vector whole = *p;
    whole.conjugated = false; /* the parts have seen to that */
    for (int64_t top = 0; top < p->a.rows; top += height) {
        const int32_t rows = (int32_t)min64(height, p->a.rows - top);
        const long_sums sums = take_long_sums(&(char *){(char *)memory}, rows * PARTS);
        gemv_run slice = {.shape = *p, .count = 1};
        slice.shape.y = (matrix){sums.parts, PARTS, 0, 1, rows, 1};
        slice.shape.alpha = (scalar){1, 0};
        slice.shape.reads = false;
        for (int64_t j = 0; j < p->a.cols; j += terms) {
            slice.shape.a = block(&p->a, (int32_t)top, (int32_t)j, rows, terms);
            slice.shape.x = block(&p->x, (int32_t)j, 0, terms, 1);
            multiply_run(&slice);
            add_parts(&sums);
        }
        for (int32_t i = 0; i < rows; i += LANES) {
            const int count = min32(LANES, rows - i);
            write_sums(&whole, top + i, read_entries(sums.totals + i * PARTS, count), count);
        }
    }
}

/* To the same place in a later band of lines, or further along a long row. */
INLINE size_t distance_ahead(const matrix *a, bool by_rows)
{
    const size_t band = (size_t)(by_rows ? a->row_step * GEMV_ROWS : a->col_step * GEMV_STREAMS) * REAL_BYTES;
    return band < GEMV_AHEAD_BYTES || (by_rows && band > 8 * GEMV_AHEAD_BYTES) ? GEMV_AHEAD_BYTES : band;
}

/* Returns whether member i has anything to compute. */
static bool prepare_gemv(matrix_vector *p, const gemv_task *t, int64_t i, const share *work)
{
    const member a = view_member(&t->a, i), x = view_member(&t->x, i), y = view_member(&t->y, i);
    if (!gemv_matches(&a, &x, &y)) {
        if (work->piece == 0)
            fill_with_nan(&y, PART_ALL);
        return false;
    }
    const range rows = piece_of(work, y.rows);
    if (a.skipped || !y.cols || rows.first == rows.end)
        return false;
    const matrix whole = matrix_of(&a), given = matrix_of(&x), wanted = matrix_of(&y);
    const matrix ordered = t->y_backward ? upside_down(&wanted) : wanted;
    p->alpha = scalar_of(t->alpha);
    p->beta = scalar_of(t->beta);
    p->reads = !is_zero(p->beta);
    p->conjugated = t->a.conjugated;
    p->by_rows = a.row_step != 1 || (a.rows == 1 && a.col_step == 1);
    p->a = block(&whole, rows.first, 0, rows.end - rows.first, is_zero(p->alpha) || !x.cols ? 0 : x.rows);
    p->x = t->x_backward && p->a.cols ? upside_down(&given) : given;
    p->y = block(&ordered, rows.first, 0, REST, 1);
    p->ahead = distance_ahead(&whole, p->by_rows);
    if (!p->a.cols)
        p->alpha = (scalar){0, 0};
    return true;
}

INLINE bool is_strided(const view *v)
{
    return !v->pointers && !v->offsets && !view_is_ragged(v);
}

static void run_gemv(const void *task, const share *work)
{
    const gemv_task *t = task;
    const member a = view_member(&t->a, 0), x = view_member(&t->x, 0), y = view_member(&t->y, 0);
    const int32_t plain_terms = GEMV_PLAIN_PARTS * PLAIN_TERMS;
    const bool strided = a.cols <= plain_terms && is_strided(&t->a) && is_strided(&t->x) &&
                         is_strided(&t->y) && gemv_matches(&a, &x, &y);
    gemv_run run = {.strides = {t->a.stride * PARTS, t->x.stride * PARTS, t->y.stride * PARTS},
                    .count = strided ? work->end - work->first : 1};
    for (int64_t i = work->first; i < work->end; i += run.count) {
        if (!prepare_gemv(&run.shape, t, i, work))
            continue;
        if (RARELY(run.shape.a.cols > plain_terms))
            multiply_long_rows(&run.shape);
        else
            multiply_run(&run);
    }
}

#endif
