/* trsm for few columns, where the triangle's rows are contiguous. LANES rows at a time take what is known in
 * inner products along them, so only the squares on the diagonal are transposed. The bits differ from those
 * of the other kernels. */
#ifndef SHEAF_CPU_BLAS_TRSV_ROWS_H
#define SHEAF_CPU_BLAS_TRSV_ROWS_H

#include "cpu/blas/trsv.h"

enum { DOTTED_ROWS = LANES < 4 ? LANES : 4 };

/* Replaces `count` packs by one, in which each has the sums of neighbouring lanes, in their order. */
INLINE pack fold_packs(int count, pack *sums)
{
    UNROLLED
    for (int width = count / 2; width; width /= 2) {
        UNROLLED
        for (int k = 0; k < width; k++) {
            const pack a = sums[2 * k], b = sums[2 * k + 1];
            sums[k] = plus((pack){SHUFFLE(a.re, b.re, EVEN), SHUFFLE(a.im, b.im, EVEN)},
                           (pack){SHUFFLE(a.re, b.re, ODD), SHUFFLE(a.im, b.im, ODD)});
        }
    }
    return sums[0];
}

INLINE void add_known_pack(pack sums[DOTTED_ROWS], real *const *lines, const few_columns *t, const matrix *x,
                           ptrdiff_t j, int count)
{
    const pack known = load_pack(x->data + j, x->im);
    UNROLLED
    for (int r = 0; r < DOTTED_ROWS; r++)
        sums[r] = plus_product(sums[r], triangle_entries(t, lines[r] + j * PARTS, count), known);
}

/* Lane l gets line l times the part of x that is known before the rows from `top` on. The latest comes last.
 */
INLINE pack known_terms(bool lower, real *const lines[LANES], const few_columns *t, const matrix *x,
                        int32_t top)
{
    const int32_t whole = x->cols & -LANES;
    pack groups[LANES / DOTTED_ROWS];
    UNROLLED
    for (int g = 0; g < LANES / DOTTED_ROWS; g++) {
        pack sums[DOTTED_ROWS];
        UNROLLED
        for (int r = 0; r < DOTTED_ROWS; r++)
            sums[r] = zeros();
        if (!lower && top < whole && whole < x->cols)
            add_known_pack(sums, lines + g * DOTTED_ROWS, t, x, whole, x->cols - whole);
        for (ptrdiff_t j = lower ? 0 : whole - LANES; lower ? j < top : j > top; j += lower ? LANES : -LANES)
            add_known_pack(sums, lines + g * DOTTED_ROWS, t, x, j, LANES);
        groups[g] = fold_packs(DOTTED_ROWS, sums);
    }
    return fold_packs(LANES / DOTTED_ROWS, groups);
}

/* `x` is a packed row. */
INLINE void solve_rows(bool lower, const few_columns *t, const divisor *divisors, const matrix *x,
                       int32_t top, int count)
{
    real *lines[LANES], square[LANES * LANES * PARTS] ALIGNED;
    UNROLLED
    for (int l = 0; l < LANES; l++) {
        lines[l] = address(&t->a, top + min32(l, count - 1), 0);
        fetch_entries(lines[l] + top * PARTS, t->ahead);
    }
    move_across(INWARD, lines, (ptrdiff_t)top * PARTS, count, square, LANES * PARTS, LANES);
    pack sums = minus(load_pack(x->data + top, x->im), known_terms(lower, lines, t, x, top)),
         solved = zeros();
    for (int step = 0; step < count; step++) {
        const int lane = lower ? step : count - 1 - step;
        const pack known = solved_lane(sums, lane, divisors ? &divisors[top + lane] : NULL),
                   column = load_pack(square + lane * LANES * PARTS, LANES);
        solved = choose_pack(only_lane(lane), known, solved);
        sums = minus_product(sums, IS_COMPLEX && t->conjugated ? conjugate(column) : column, known);
    }
    store_pack(x->data + top, x->im, solved);
}

OUT_OF_LINE void solve_by_rows(const few_columns *given, const matrix *b, char *scratch)
{
    const few_columns t = *given;
    const int32_t n = t.a.rows, whole = n & -LANES;
    const matrix x = take_packed(&scratch, 1, n);
    const divisor *divisors = divisors_of(&t, scratch);
    for (int32_t col = 0; col < b->cols; col++) {
        for (int32_t i = 0; i < n; i += LANES)
            store_pack(x.data + i, x.im,
                       gather_entries(address(b, i, col), b->row_step, min32(LANES, n - i)));
        for (int32_t top = 0; t.lower && top < whole; top += LANES)
            solve_rows(true, &t, divisors, &x, top, LANES);
        if (whole < n)
            solve_rows(t.lower, &t, divisors, &x, whole, n - whole);
        for (int32_t top = whole - LANES; !t.lower && top >= 0; top -= LANES)
            solve_rows(false, &t, divisors, &x, top, LANES);
        for (int32_t i = 0; i < n; i += LANES)
            scatter_entries(address(b, i, col), b->row_step, load_pack(x.data + i, x.im),
                            min32(LANES, n - i));
    }
}

/* `is_free` tells that no other kernel could have taken this matrix, so that the bits need not match. */
INLINE void solve_few_columns(const few_columns *t, const matrix *b, bool is_free, char *scratch)
{
    if (is_free && has_contiguous_rows(&t->a))
        solve_by_rows(t, b, scratch);
    else
        solve_by_columns(t, b, scratch);
}

#endif
