/* Single reflectors on one matrix, with vectors running down its columns. Packs start at multiples of LANES
 * rows, and the first one of a reflector is masked. */
#ifndef SHEAF_CPU_QR_COLUMNS_H
#define SHEAF_CPU_QR_COLUMNS_H

#include "cpu/qr/householder.h"
#include "cpu/simd/transfer.h"

/* A reflector is applied to this many columns at once. */
enum { COLUMN_GROUP = 4 };

typedef struct columns {
    matrix entries;
    bool padded; /* the transpose of a packed copy, with zeros after each column; else the caller's matrix */
} columns;

INLINE size_t columns_bytes(int32_t height, int32_t count)
{
    return packed_bytes(count, height);
}

INLINE columns take_columns(char **scratch, int32_t height, int32_t count)
{
    const matrix packed = take_packed(scratch, count, height);
    return (columns){transposed(&packed), true};
}

INLINE columns some_columns(const columns *c, int32_t first, int32_t count)
{
    return (columns){block(&c->entries, 0, first, REST, count), c->padded};
}

INLINE pack read_column(bool padded, const matrix *a, ptrdiff_t i, ptrdiff_t j)
{
    return padded ? load_pack(a->data + j * a->col_step + i, a->im)
                  : gather_entries(address(a, i, j), a->row_step, (int)min64(LANES, a->rows - i));
}

INLINE void write_column(bool padded, const matrix *a, ptrdiff_t i, ptrdiff_t j, pack x)
{
    if (padded)
        store_pack(a->data + j * a->col_step + i, a->im, x);
    else
        scatter_entries(address(a, i, j), a->row_step, x, (int)min64(LANES, a->rows - i));
}

/* For padded columns, with zeros from row `end` on. */
INLINE pack read_above(const matrix *a, ptrdiff_t i, int32_t j, int32_t end)
{
    return choose_pack(first_lanes((int)min64(LANES, end - i)), read_column(true, a, i, j), zeros());
}

static void clear_columns(const columns *c)
{
    const matrix packed = transposed(&c->entries);
    clear_packed(&packed);
}

/* For padded columns of m's height. */
static void load_columns(const columns *c, const matrix *m)
{
    const matrix packed = transposed(&c->entries), from = transposed(m);
    load_packed(&packed, &from, false);
    const int32_t last = m->rows & -LANES;
    for (int32_t j = 0; last < m->rows && !has_contiguous_rows(&from) && j < m->cols; j++)
        write_column(true, &c->entries, last, j, read_above(&c->entries, last, j, m->rows));
}

static void store_columns(const columns *c, const matrix *m)
{
    const matrix packed = transposed(&c->entries), to = transposed(m);
    store_packed(&packed, &to, false);
}

INLINE bool is_worth_copying(int32_t rows, int32_t cols)
{
    return (double)cols * ((double)round_up(rows, LANES) * PARTS * REAL_BYTES + 64) <= QR_COPY_BYTES;
}

/* One scratch serves all members of a ragged batch up to WHOLE_ORDER, so the largest of them must be copied.
 */
_Static_assert(WHOLE_ORDER *(WHOLE_ORDER *PARTS *REAL_BYTES + 64) <= QR_COPY_BYTES,
               "QR_COPY_BYTES is too small");

static size_t working_bytes(int32_t rows, int32_t cols)
{
    return is_worth_copying(rows, cols) ? columns_bytes(rows, cols) : 0;
}

/* A padded copy of m in the scratch, or m itself if it is too large. */
static columns working_columns(char *scratch, const matrix *m)
{
    if (!m->rows || !m->cols || !is_worth_copying(m->rows, m->cols))
        return (columns){*m, false};
    const columns copy = take_columns(&scratch, m->rows, m->cols);
    load_columns(&copy, m);
    return copy;
}

/* Adds the squares of column j from row i to `end` to `total`. */
INLINE vector plus_squares(bool padded, vector total, const matrix *a, int32_t j, ptrdiff_t i, ptrdiff_t end)
{
    vector even = splat(0), odd = splat(0);
    for (; i + LANES < end; i += 2 * LANES) {
        even = plus_square(even, read_column(padded, a, i, j));
        odd = plus_square(odd, read_column(padded, a, i + LANES, j));
    }
    if (i < end)
        total = plus_square(total, read_column(padded, a, i, j));
    return total + (even + odd);
}

/* Of column j below row `above`, which is at least -1, in every lane. */
INLINE vector squares_below(bool padded, bool is_long, const matrix *a, int32_t above, int32_t j)
{
    const ptrdiff_t head = max32(above, 0) & -LANES;
    const pack top =
        choose_pack(first_lanes(above + 1 - (int32_t)head), zeros(), read_column(padded, a, head, j));
    long_sum sum = {.total = plus_square(splat(0), top)};
    if (!is_long)
        return lane_total(plus_squares(padded, sum.total, a, j, head + LANES, a->rows));
    for (ptrdiff_t i = head + LANES; i < a->rows; i += PLAIN_TERMS)
        add_part(&sum, plus_squares(padded, splat(0), a, j, i, min64(i + PLAIN_TERMS, a->rows)));
    return lane_total(sum.total);
}

/* The usual columns, whose code is the fastest. */
INLINE bool are_short_and_padded(const columns *c)
{
    return c->padded && c->entries.rows <= PLAIN_TERMS;
}

OUT_OF_LINE vector any_squares_below(const columns *c, int32_t above, int32_t j)
{
    if (are_short_and_padded(c))
        return squares_below(true, false, &c->entries, above, j);
    return c->padded ? squares_below(true, true, &c->entries, above, j)
                     : squares_below(false, true, &c->entries, above, j);
}

/* Of column j from row `first` on. */
static real column_norm(const columns *c, int32_t first, int32_t j)
{
    if (first >= c->entries.rows)
        return 0;
    const real squares = any_squares_below(c, first - 1, j)[0];
    if (is_safe_square(squares))
        return MATH(sqrt)(squares);
    const matrix rest = block(&c->entries, first, j, REST, 1);
    return scaled_norm(&rest);
}

INLINE void write_reflector(bool padded, const matrix *a, int32_t k, const householder *h)
{
    const int32_t head = k & -LANES;
    const pack old = read_column(padded, a, head, k);
    const pack below = choose_pack(only_lane(k - head), h->beta, product(old, h->scale));
    write_column(padded, a, head, k, choose_pack(first_lanes(k - head), old, below));
    for (ptrdiff_t i = (ptrdiff_t)head + LANES; i < a->rows; i += LANES)
        write_column(padded, a, i, k, product(read_column(padded, a, i, k), h->scale));
}

/* For a column that is reduced already, or whose squares are not safe. */
OUT_OF_LINE scalar make_scaled_reflector(const columns *c, int32_t k)
{
    const matrix *a = &c->entries, whole = block(a, k, k, REST, 1), tail = block(a, k + 1, k, REST, 1);
    if (entry(a, k, k).im == 0 && largest_part(&tail) == 0)
        return (scalar){0, 0};
    const real largest = largest_part(&whole);
    const int exponent = isfinite(largest) ? excess_exponent(largest) : 0;
    divide_by_power(&whole, exponent);
    householder h = householder_of(broadcast(entry(a, k, k)), any_squares_below(c, k, k));
    h.beta.re *= MATH(ldexp)(1, exponent);
    write_reflector(c->padded, a, k, &h);
    return first_of(h.tau);
}

/* Replaces column k, from the diagonal on, by beta and the reflector. Returns tau. */
INLINE scalar make_reflector(const columns *c, int32_t k)
{
    const matrix a = c->entries;
    const vector tail =
        are_short_and_padded(c) ? squares_below(true, false, &a, k, k) : any_squares_below(c, k, k);
    const householder h = householder_of(broadcast(entry(&a, k, k)), tail);
    if (RARELY(!mask_bits(h.safe)))
        return make_scaled_reflector(c, k);
    if (c->padded)
        write_reflector(true, &a, k, &h);
    else
        write_reflector(false, &a, k, &h);
    return first_of(h.tau);
}

/* The first pack of reflector k, with its zeros and its one. */
INLINE pack reflector_head(bool padded, const matrix *v, int32_t k)
{
    const int32_t head = k & -LANES;
    const pack below =
        choose_pack(only_lane(k - head), broadcast((scalar){1, 0}), read_column(padded, v, head, k));
    return choose_pack(first_lanes(k - head), zeros(), below);
}

/* The lanes' shares of column k of V, conjugated, times each of `width` columns of C, from row i to `end`. */
INLINE void column_products(int width, bool padded, pack sums[COLUMN_GROUP], const matrix *v, int32_t k,
                            const matrix *c, ptrdiff_t i, ptrdiff_t end)
{
    UNROLLED
    for (int q = 0; q < width; q++)
        sums[q] = zeros();
    for (; i < end; i += LANES) {
        const pack factor = held(read_column(padded, v, i, k));
        UNROLLED
        for (int q = 0; q < width; q++)
            sums[q] = plus_conjugate_product(sums[q], factor, read_column(padded, c, i, q));
    }
}

/* The same as long sums, to the end of C. */
INLINE void long_column_products(int width, bool padded, pack sums[COLUMN_GROUP], const matrix *v, int32_t k,
                                 const matrix *c, ptrdiff_t i)
{
    long_pack_sum totals[COLUMN_GROUP] = {0};
    for (; i < c->rows; i += PLAIN_TERMS) {
        column_products(width, padded, sums, v, k, c, i, min64(i + PLAIN_TERMS, c->rows));
        UNROLLED
        for (int q = 0; q < width; q++)
            add_pack_part(&totals[q], sums[q]);
    }
    UNROLLED
    for (int q = 0; q < width; q++)
        sums[q] = totals_of(&totals[q]);
}

/* C -= v·tau·vᴴ·C for reflector k of `v`, in the first `width` columns of C. */
INLINE void reflect_group(int width, bool padded, bool is_long, const matrix *v, int32_t k, scalar tau,
                          const matrix *c)
{
    const ptrdiff_t head = k & -LANES, rows = c->rows;
    const pack top = reflector_head(padded, v, k);
    const mask above = first_lanes(k % LANES);
    pack totals[COLUMN_GROUP];
    if (is_long)
        long_column_products(width, padded, totals, v, k, c, head + LANES);
    else
        column_products(width, padded, totals, v, k, c, head + LANES, rows);
    UNROLLED
    for (int q = 0; q < width; q++) {
        const pack old = read_column(padded, c, head, q);
        const pack first = plus_conjugate_product(zeros(), top, choose_pack(above, zeros(), old));
        totals[q] = product(pack_total(plus(first, totals[q])), broadcast(tau));
        write_column(padded, c, head, q, choose_pack(above, old, minus_product(old, top, totals[q])));
    }
    for (ptrdiff_t i = head + LANES; i < rows; i += LANES) {
        const pack factor = held(read_column(padded, v, i, k));
        UNROLLED
        for (int q = 0; q < width; q++)
            write_column(padded, c, i, q, minus_product(read_column(padded, c, i, q), factor, totals[q]));
    }
}

/* The same for all columns of C, which is padded if `v` is. */
INLINE void reflect_groups(bool padded, bool is_long, matrix v, int32_t k, scalar tau, matrix c)
{
    for (int32_t width; c.cols > 0 && !is_zero(tau); c.cols -= width, c.data += width * c.col_step) {
        width = padded || c.cols >= COLUMN_GROUP ? min32(c.cols, COLUMN_GROUP) : 1;
        if (width == COLUMN_GROUP)
            reflect_group(COLUMN_GROUP, padded, is_long, &v, k, tau, &c);
        else if (padded && width == 3)
            reflect_group(3, padded, is_long, &v, k, tau, &c);
        else if (padded && width == 2)
            reflect_group(2, padded, is_long, &v, k, tau, &c);
        else
            reflect_group(1, padded, is_long, &v, k, tau, &c);
    }
}

OUT_OF_LINE void reflect_long_columns(const columns *v, int32_t k, scalar tau, const columns *c)
{
    stop_point();
    if (c->padded)
        reflect_groups(true, true, v->entries, k, tau, c->entries);
    else
        reflect_groups(false, true, v->entries, k, tau, c->entries);
}

OUT_OF_LINE void reflect_columns(const columns *v, int32_t k, scalar tau, const columns *c)
{
    if (are_short_and_padded(c))
        reflect_groups(true, false, v->entries, k, tau, c->entries);
    else
        reflect_long_columns(v, k, tau, c);
}

/* C = Qᴴ·C for the first `count` reflectors. */
static void apply_adjoint(const columns *v, const matrix *tau, int32_t count, const columns *c)
{
    for (int32_t k = 0; k < count; k++)
        reflect_columns(v, k, scalar_conjugate(entry(tau, k, 0)), c);
}

/* Reduces columns `first` to `end` - 1, to which the earlier reflectors have been applied. */
OUT_OF_LINE void factor_panel(const columns *a, const matrix *tau, int32_t first, int32_t end)
{
    for (int32_t k = first; k < min32(end, a->entries.rows); k++) {
        const scalar factor = make_reflector(a, k);
        set_entry(tau, k, 0, factor);
        const columns rest = some_columns(a, k + 1, end - k - 1);
        if (k + 1 < end)
            reflect_columns(a, k, scalar_conjugate(factor), &rest);
    }
}

/* A = Q·R, a group of columns at a time, which is all that need stay in the cache. */
static void factor_columns(const columns *a, const matrix *tau)
{
    for (int32_t first = 0, width; first < a->entries.cols; first += width) {
        const columns next = some_columns(a, first, COLUMN_GROUP);
        width = next.entries.cols;
        apply_adjoint(a, tau, min32(first, a->entries.rows), &next);
        factor_panel(a, tau, first, first + width);
    }
}

#endif
