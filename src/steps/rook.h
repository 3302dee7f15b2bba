/* LU with rook pivoting, in double precision: each pivot is the largest in its row and in its column. So
 * entries hardly grow, and a matrix near singular shows it in a pivot. A panel's updates wait until its end,
 * and each row or column that a search needs is formed as it goes. See threads.h. */
#ifndef SHEAF_STEPS_ROOK_H
#define SHEAF_STEPS_ROOK_H

#include "steps/factored.h"

/* Columns of doubles, `pitch` apart. The imaginary parts of each follow its real parts. */
typedef struct slab {
    double *data;
    int64_t pitch;
} slab;

STEP slab slab_from(slab m, int32_t i, int32_t j)
{
    const slab rest = {m.data + i + j * m.pitch * WIDE_PARTS, m.pitch};
    return rest;
}

STEP wide_scalar slab_at(slab m, int32_t i, int32_t j)
{
    const double *place = slab_from(m, i, j).data;
    return wide_of(place[0], IS_COMPLEX ? place[m.pitch] : 0);
}

STEP void set_slab(slab m, int32_t i, int32_t j, wide_scalar x)
{
    double *place = slab_from(m, i, j).data;
    place[0] = x.re;
    if (IS_COMPLEX)
        place[m.pitch] = x.im;
}

/* A band of a panel stays in the first-level cache. */
enum { ROOK_PANEL = 16, ROOK_BAND = 512 };

/* Rows `first` to `end - 1` of C lose those of L times U, in two columns that lie `next` apart: 1, or 0 where
 * there is only one. */
STEP void subtract_from_pair(slab c, slab l, slab u, int32_t first, int32_t end, int32_t next,
                             int32_t threads)
{
    FOR_INDEPENDENT (i, first, end, threads) {
        wide_scalar one = slab_at(c, i, 0), other = slab_at(c, i, next);
        UNROLLED_PANEL
        for (int32_t p = 0; p < ROOK_PANEL; p++) {
            const wide_scalar factor = slab_at(l, i, p);
            one = wide_update(one, factor, slab_at(u, p, 0));
            other = wide_update(other, factor, slab_at(u, p, next));
        }
        set_slab(c, i, 0, one);
        set_slab(c, i, next, other);
    }
}

/* C -= L·U, where L has a panel's columns. Ends with a barrier. */
STEP void subtract_panel(slab c, slab l, slab u, int32_t rows, int32_t cols, int32_t threads)
{
    ROLLED
    for (int32_t first = 0; first < rows; first += ROOK_BAND)
        for (int32_t j = 0; j < cols; j += 2)
            subtract_from_pair(slab_from(c, 0, j), l, slab_from(u, 0, j), first,
                               min32(first + ROOK_BAND, rows), j + 1 < cols, threads);
    barrier(threads);
}

typedef struct rook {
    const factored_system *system;
    slab factors;
    int32_t start;    /* of the panel */
    int32_t *leaders; /* ROOK_GROUPS of them */
} rook;

enum { ROOK_GROUPS = 32 };

/* The first place from k on where a vector is largest. All threads find it, between two barriers. */
STEP int32_t largest_from(const rook *r, const double *values, int32_t k)
{
    const int32_t n = r->system->order, threads = r->system->threads;
    const int32_t groups = threads > 1 ? min32(ROOK_GROUPS, (n - k + 7) / 8) : 1;
    const int32_t length = (n - k + groups - 1) / groups;
    barrier(threads);
    FOR_THREADS (g, 0, groups, threads) {
        int32_t best = k;
        double largest = -1;
        for (int32_t i = k + g * length; i < min32(k + (g + 1) * length, n); i++) {
            const double size = wide_size(wide_at(values, i));
            best = size > largest ? i : best;
            largest = size > largest ? size : largest;
        }
        r->leaders[g] = best;
    }
    barrier(threads);
    int32_t best = r->leaders[0];
    for (int32_t g = 1; g < groups; g++)
        best = wide_size(wide_at(values, r->leaders[g])) > wide_size(wide_at(values, best)) ? r->leaders[g]
                                                                                            : best;
    barrier(threads);
    return best;
}

/* Forms a column of what is left after k steps in `left`, or a row in `right`. Returns the place of its
 * largest entry, and its size. */
STEP int32_t form_line(const rook *r, int32_t k, bool is_row, int32_t line, double *size)
{
    const factored_system *s = r->system;
    double *values = is_row ? s->right : s->left;
    barrier(s->threads);
    FOR_THREADS (e, k, s->order, s->threads) {
        const int32_t i = is_row ? line : e, j = is_row ? e : line;
        wide_scalar sum = slab_at(r->factors, i, j);
        for (int32_t p = r->start; p < k; p++)
            sum = wide_update(sum, slab_at(r->factors, i, p), slab_at(r->factors, p, j));
        set_wide(values, e, sum);
    }
    const int32_t place = largest_from(r, values, k);
    *size = wide_size(wide_at(values, place));
    return place;
}

STEP void swap_entries(slab m, int32_t i, int32_t j, int32_t other_i, int32_t other_j)
{
    const wide_scalar x = slab_at(m, i, j);
    set_slab(m, i, j, slab_at(m, other_i, other_j));
    set_slab(m, other_i, other_j, x);
}

/* Makes entry (row, col) pivot k, from its formed row and column. */
STEP void take_pivot(const rook *r, int32_t k, int32_t row, int32_t col)
{
    const factored_system *s = r->system;
    FOR_THREADS (j, 0, row == k ? 0 : s->order, s->threads)
        swap_entries(r->factors, k, j, row, j);
    barrier(s->threads);
    FOR_THREADS (i, 0, col == k ? 0 : s->order, s->threads)
        swap_entries(r->factors, i, k, i, col);
    barrier(s->threads);
    const wide_scalar pivot = wide_at(s->left, row);
    FOR_THREADS (e, k, s->order, s->threads) {
        set_slab(r->factors, k, e, wide_at(s->right, e == k ? col : e == col ? k : e));
        if (e > k) {
            set_slab(r->factors, e, k, wide_quotient(wide_at(s->left, e == row ? k : e), pivot));
        } else {
            swap_numbers(s->rows, k, row);
            swap_numbers(s->cols, k, col);
        }
    }
    barrier(s->threads);
}

/* Factors in place, and reorders the system's rows and cols. Returns the first pivot, from 1, that is zero,
 * or else 0. If `definite` it takes the diagonal as it comes, and stops where that is not positive. */
STEP int32_t factor_by_rook(rook *r, bool definite)
{
    const factored_system *s = r->system;
    r->start = 0;
    ROLLED
    for (int32_t k = 0; k < s->order; k++) {
        if (k == r->start + ROOK_PANEL) {
            subtract_panel(slab_from(r->factors, k, k), slab_from(r->factors, k, r->start),
                           slab_from(r->factors, r->start, k), s->order - k, s->order - k, s->threads);
            r->start = k;
        }
        int32_t row = k, col = k;
        double best = -1, size = 0;
        ROLLED
        for (bool is_row = false;; is_row = !is_row) {
            const int32_t place = form_line(r, k, is_row, is_row ? row : col, &size);
            if (definite ? is_row : !(size > best))
                break;
            best = size;
            row = definite || is_row ? row : place;
            col = is_row ? place : col;
        }
        const wide_scalar pivot = wide_at(s->left, row);
        if (!((definite ? pivot.re : wide_size(pivot)) > 0))
            return k + 1;
        take_pivot(r, k, row, col);
    }
    return 0;
}

/* X = (L·U)⁻¹·X, between two barriers. */
STEP void substitute_slab(const rook *r, slab x, int32_t cols)
{
    const int32_t n = r->system->order, threads = r->system->threads,
                  blocks = (n + ROOK_PANEL - 1) / ROOK_PANEL;
    const slab f = r->factors;
    barrier(threads);
    ROLLED
    for (int32_t step = 0; step < 2 * blocks; step++) {
        const bool back = step >= blocks;
        const int32_t done = (back ? step - blocks : step) * ROOK_PANEL, count = min32(ROOK_PANEL, n - done);
        const int32_t first = back ? n - done - count : done, last = first + count - 1;
        FOR_THREADS (j, 0, cols, threads)
            ROLLED
        for (int32_t e = 0; e < count; e++) {
            const int32_t i = back ? last - e : first + e;
            wide_scalar sum = slab_at(x, i, j);
            for (int32_t p = back ? i + 1 : first; p <= (back ? last : i - 1); p++)
                sum = wide_update(sum, slab_at(f, i, p), slab_at(x, p, j));
            set_slab(x, i, j, back ? wide_quotient(sum, slab_at(f, i, i)) : sum);
        }
        barrier(threads);
        const int32_t top = back ? 0 : last + 1;
        subtract_panel(slab_from(x, top, 0), slab_from(f, top, first), slab_from(x, first, 0),
                       n - done - count, cols, threads);
    }
}

#endif
