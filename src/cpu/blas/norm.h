/* The norm kernel. */
#ifndef SHEAF_CPU_BLAS_NORM_H
#define SHEAF_CPU_BLAS_NORM_H

#include "backend/blas.h"
#include "cpu/simd/scaling.h"

/* Of `count` entries, with zeros after them. */
INLINE vector moduli(const real *from, ptrdiff_t step, int count)
{
    const pack x = gather_entries(from, step, count);
    if (!IS_COMPLEX)
        return absolute(x.re);
    const vector squares = plus_square(splat(0), x);
    const unsigned plain = mask_bits(safe_squares(squares) | EQUAL(magnitude(x), splat(0)));
    vector sizes = square_root(squares);
    for (int l = 0; RARELY(plain != ALL_LANES) && l < count; l++)
        if (!(plain >> l & 1) && !isnan(squares[l]))
            sizes[l] = MATH(hypot)(x.re[l], x.im[l]);
    return sizes;
}

static real largest_modulus(const matrix *a)
{
    const matrix lines = in_fewest_lines(a);
    vector largest = splat(0);
    for (int32_t i = 0; i < lines.rows; i++)
        for (ptrdiff_t j = 0; j < lines.cols; j += LANES)
            largest = larger_sizes(
                largest, moduli(address(&lines, i, j), lines.col_step, (int)min64(LANES, lines.cols - j)));
    return largest_size(largest);
}

static real largest_sum_along_columns(const matrix *a)
{
    real largest = 0;
    for (int32_t j = 0; j < a->cols; j++) {
        long_sum total = {0};
        for (ptrdiff_t i = 0; i < a->rows;) {
            vector sum = splat(0);
            for (const ptrdiff_t end = min64(i + PLAIN_TERMS, a->rows); i < end; i += LANES)
                sum += moduli(address(a, i, j), a->row_step, (int)min64(LANES, end - i));
            add_part(&total, sum);
        }
        largest = larger_real(largest, lane_total(total.total)[0]);
    }
    return largest;
}

/* For contiguous rows. A pack of columns gathers a few rows at a time, within a band of several packs. */
static real largest_sum_across_columns(const matrix *a)
{
    enum { PACKS = 64, DEPTH = 32 };
    vector largest = splat(0);
    long_sum totals[PACKS];
    for (int64_t first = 0; first < a->cols; first += PACKS * LANES) {
        const matrix band = block(a, 0, (int32_t)first, REST, PACKS * LANES);
        for (ptrdiff_t top = 0; top < band.rows; top += DEPTH) {
            for (int32_t j = 0; j < band.cols; j += LANES) {
                vector sum = splat(0);
                for (ptrdiff_t i = top; i < min64(top + DEPTH, band.rows); i++)
                    sum += moduli(address(&band, i, j), PARTS, min32(LANES, band.cols - j));
                if (top)
                    add_part(&totals[j / LANES], sum);
                else
                    totals[j / LANES] = (long_sum){.total = sum};
                if (top + DEPTH >= band.rows)
                    largest = larger_sizes(largest, totals[j / LANES].total);
            }
        }
    }
    return largest_size(largest);
}

static real norm_of(sheaf_norm_kind kind, const matrix *a)
{
    if (kind == SHEAF_NORM_MAX)
        return largest_modulus(a);
    if (kind == SHEAF_NORM_FROBENIUS)
        return frobenius_norm(a);
    return a->row_step == PARTS ? largest_sum_along_columns(a) : largest_sum_across_columns(a);
}

static void run_norm(const void *task, const share *work)
{
    const norm_task *t = task;
    for (int64_t i = work->first; i < work->end; i++) {
        const member a = view_member(&t->a, i);
        const matrix entries = matrix_of(&a);
        if (!a.skipped)
            ((real *)t->norms)[i] = a.invalid ? NAN : is_empty(&a) ? 0 : norm_of(t->kind, &entries);
    }
}

#endif
