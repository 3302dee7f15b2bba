/* A square matrix beside its triangular factors, wherever a kernel keeps them. See threads.h. */
#ifndef SHEAF_STEPS_FACTORED_H
#define SHEAF_STEPS_FACTORED_H

#include "steps/doubt.h"
#include "steps/grid.h"

/* L·U is meant to be S, whose entry (i, j) is A's entry (p, q) = (rows[i], cols[j]), times 2 to the power
 * row_powers[p] + col_powers[q]. Without `cols` there are no powers, and the columns are in order. */
typedef struct factored_system {
    int32_t order, threads;
    grid a, lower, upper;
    bool hermitian; /* only A's lower triangle is given */
    bool unit;      /* L's diagonal is ones, and is not stored */
    int32_t *rows, *cols, *row_powers, *col_powers;
    double *right, *left; /* vectors: see examine.h */
    double *sizes;        /* a real for each row */
} factored_system;

/* `room` has examining_bytes. The caller sets the factors and fills in `rows`. */
STEP factored_system system_in(void *room, const member *a, const solve_task *task, int32_t threads)
{
    const int64_t n = a->rows;
    double *right = (double *)room, *left = right + n * WIDE_PARTS, *sizes = left + n * WIDE_PARTS;
    grid entries = grid_of(a);
    entries.conjugated = task->positive && task->a.conjugated;
    const factored_system s = {
        a->rows, threads, entries, entries, entries, task->positive, !task->positive, (int32_t *)(sizes + n),
        0,       0,       0,       right,   left,    sizes};
    return s;
}

STEP void swap_numbers(int32_t *list, int32_t i, int32_t j)
{
    const int32_t x = list[i];
    list[i] = list[j];
    list[j] = x;
}

STEP wide_scalar entry_of_a(const factored_system *s, int32_t p, int32_t q)
{
    const bool mirrored = s->hermitian && q > p;
    const wide_scalar x = grid_at(&s->a, mirrored ? q : p, mirrored ? p : q);
    return wide_of(x.re, mirrored ? -x.im : s->hermitian && p == q ? 0 : x.im);
}

STEP wide_scalar entry_of_s(const factored_system *s, int32_t i, int32_t j)
{
    const int32_t p = s->rows[i], q = s->cols ? s->cols[j] : j;
    const wide_scalar x = entry_of_a(s, p, q);
    return s->cols ? wide_scaled(x, s->row_powers[p] + s->col_powers[q]) : x;
}

/* lₖₖ·uₖₖ */
STEP wide_scalar pivot_at(const factored_system *s, int32_t k)
{
    const wide_scalar u = grid_at(&s->upper, k, k);
    return s->unit ? u : wide_product(u, grid_at(&s->lower, k, k));
}

/* The place of the largest of s->sizes, or of a NaN. All threads find it, between two barriers. */
STEP int32_t largest_size(const factored_system *s, double *size)
{
    barrier(s->threads);
    int32_t place = 0;
    *size = s->sizes[0];
    for (int32_t i = 1; i < s->order; i++)
        if (s->sizes[i] > *size || isnan(s->sizes[i])) {
            *size = s->sizes[i];
            place = i;
        }
    barrier(s->threads);
    return place;
}

STEP bool any_size(const factored_system *s)
{
    double largest = 0;
    (void)largest_size(s, &largest);
    return largest > 0;
}

/* The sums of a vector and of s->sizes, likewise. */
STEP wide_scalar vector_total(const factored_system *s, const double *values, double *sizes)
{
    barrier(s->threads);
    wide_scalar total = wide_of(0, 0);
    *sizes = 0;
    for (int32_t i = 0; i < s->order; i++) {
        total = wide_sum(total, wide_at(values, i));
        *sizes += s->sizes[i];
    }
    barrier(s->threads);
    return total;
}

typedef enum factor_form { LOWER_PLAIN, UPPER_PLAIN, UPPER_TRANSPOSED, LOWER_TRANSPOSED } factor_form;

/* The index of step p of a substitution, which starts at the triangle's tip. */
STEP int32_t index_at_step(const factored_system *s, factor_form form, int32_t p)
{
    return form == LOWER_PLAIN || form == UPPER_TRANSPOSED ? p : s->order - 1 - p;
}

STEP bool is_lower(factor_form form)
{
    return form == LOWER_PLAIN || form == LOWER_TRANSPOSED;
}

STEP wide_scalar triangle_at(const factored_system *s, factor_form form, int32_t i, int32_t j)
{
    const bool plain = form == LOWER_PLAIN || form == UPPER_PLAIN;
    return grid_at(is_lower(form) ? &s->lower : &s->upper, plain ? i : j, plain ? j : i);
}

enum { SUBSTITUTED_BLOCK = 16 };

/* Steps `first` to `end - 1` among themselves, by the lanes of one warp. */
STEP void substitute_block(const factored_system *s, factor_form form, double *x, const double *pushes,
                           int32_t first, int32_t end)
{
    const int32_t lanes = min32(s->threads, 32);
    ROLLED
    for (int32_t p = first; p < end && thread_rank(s->threads) < lanes; p++) {
        const int32_t j = index_at_step(s, form, p);
        wide_scalar known = wide_at(x, j);
        if (pushes)
            known.re += copysign(pushes[j], known.re);
        if (!is_lower(form) || !s->unit)
            known = wide_quotient(known, triangle_at(s, form, j, j));
        barrier(lanes);
        FOR_THREADS (q, p, end, lanes) {
            const int32_t i = index_at_step(s, form, q);
            set_wide(x, i, q == p ? known : wide_update(wide_at(x, i), triangle_at(s, form, i, j), known));
        }
        barrier(lanes);
    }
}

/* x = T⁻¹·(x + g), between two barriers. Without `pushes` g is 0. With them gᵢ = ±pushes[i], and has the sign
 * that makes the solution larger. */
STEP void substitute_vector(const factored_system *s, factor_form form, double *x, const double *pushes)
{
    barrier(s->threads);
    ROLLED
    for (int32_t first = 0; first < s->order; first += SUBSTITUTED_BLOCK) {
        const int32_t end = min32(first + SUBSTITUTED_BLOCK, s->order);
        substitute_block(s, form, x, pushes, first, end);
        barrier(s->threads);
        FOR_THREADS (q, end, s->order, s->threads) {
            const int32_t i = index_at_step(s, form, q);
            wide_scalar sum = wide_at(x, i);
            for (int32_t p = 0; p < SUBSTITUTED_BLOCK; p++) {
                const int32_t j = index_at_step(s, form, first + p);
                sum = wide_update(sum, triangle_at(s, form, i, j), wide_at(x, j));
            }
            set_wide(x, i, sum);
        }
        barrier(s->threads);
    }
}

#endif
