/* QR with column pivoting. The remaining norms are computed anew after each step, while their columns are in
 * the cache, so no cancellation can mislead the choice. */
#ifndef SHEAF_CPU_QR_GEQP3_H
#define SHEAF_CPU_QR_GEQP3_H

#include "backend/qr.h"
#include "cpu/qr/columns.h"
#include "steps/condition.h"

/* The columns' places in A, counted from 1. */
typedef struct permutation {
    int32_t *places;
    ptrdiff_t step;
} permutation;

static void swap_columns(const columns *a, const permutation *order, int32_t one, int32_t other)
{
    const int32_t place = order->places[one * order->step];
    order->places[one * order->step] = order->places[other * order->step];
    order->places[other * order->step] = place;
    for (ptrdiff_t i = 0; i < a->entries.rows; i += LANES) {
        const pack x = read_column(a->padded, &a->entries, i, one);
        write_column(a->padded, &a->entries, i, one, read_column(a->padded, &a->entries, i, other));
        write_column(a->padded, &a->entries, i, other, x);
    }
}

typedef struct pivot {
    int32_t col;
    real norm; /* not finite if any column's is not */
} pivot;

/* The sums of squares of a group of short, padded columns from row k on, which must exist. */
INLINE void measure_group(real squares[COLUMN_GROUP], const matrix *a, int32_t k)
{
    vector sums[COLUMN_GROUP];
    UNROLLED
    for (int q = 0; q < COLUMN_GROUP; q++)
        sums[q] = plus_square(splat(0), choose_pack(first_lanes(k % LANES), zeros(),
                                                    read_column(true, a, k & -LANES, min32(q, a->cols - 1))));
    for (int32_t i = (k & -LANES) + LANES; i < a->rows; i += LANES) {
        UNROLLED
        for (int q = 0; q < COLUMN_GROUP; q++)
            sums[q] = plus_square(sums[q], read_column(true, a, i, min32(q, a->cols - 1)));
    }
    UNROLLED
    for (int q = 0; q < COLUMN_GROUP; q++)
        squares[q] = lane_total(sums[q])[0];
}

/* What ends the factorization, and what ends a column's part in it. */
typedef struct pivot_limits {
    double tolerance; /* sheaf_geqp3's */
    real spent;       /* see rank_rule */
    real *lengths;    /* room for each column's, by its place in A; NULL if none is ever spent */
} pivot_limits;

/* The norm of column j from row k on, or 0 after making it so. */
static real unless_spent(real norm, const columns *a, int32_t k, int32_t j, real *length, real spent)
{
    if (!k)
        *length = norm;
    if (!(norm > 0 && norm < spent * *length))
        return norm;
    const matrix rest = block(&a->entries, k, j, REST, 1);
    fill(&rest, PART_ALL, 0);
    return 0;
}

/* Applies the adjoint of reflector k - 1, unless its `tau` is 0, and finds the pivot of step k. */
static pivot update_and_search(const columns *a, int32_t k, scalar tau, const permutation *order,
                               const pivot_limits *limits)
{
    pivot best = {k, 0};
    for (int32_t first = k, width; first < a->entries.cols; first += width) {
        const columns next = some_columns(a, first, COLUMN_GROUP);
        width = next.entries.cols;
        reflect_columns(a, k - 1, scalar_conjugate(tau), &next);
        real squares[COLUMN_GROUP] = {0};
        if (a->padded && k < a->entries.rows && a->entries.rows <= SUM_LENGTH)
            measure_group(squares, &next.entries, k);
        for (int q = 0; q < width; q++) {
            real norm = is_safe_square(squares[q]) ? MATH(sqrt)(squares[q]) : column_norm(a, k, first + q);
            if (limits->lengths)
                norm = unless_spent(norm, a, k, first + q,
                                    &limits->lengths[order->places[(first + q) * order->step] - 1],
                                    limits->spent);
            if (norm > best.norm || isnan(norm))
                best = (pivot){first + q, norm};
        }
    }
    return best;
}

static void swap_rows_of(const matrix *a, int32_t one, int32_t other)
{
    for (int32_t j = 0; one != other && j < a->cols; j++) {
        const scalar x = entry(a, one, j);
        set_entry(a, one, j, entry(a, other, j));
        set_entry(a, other, j, x);
    }
}

/* Brings the largest entry of column k, which has this norm, to the diagonal, unless the one there is heavy
 * enough. Returns the row that it came from. */
static int32_t pivot_rows(const matrix *a, int32_t k, real norm)
{
    real largest = scalar_magnitude(entry(a, k, k));
    int32_t row = k;
    if (largest >= HEAVY_ENOUGH * norm)
        return k;
    for (int32_t i = k + 1; i < a->rows; i++) {
        const real size = scalar_magnitude(entry(a, i, k));
        row = size > largest ? i : row;
        largest = size > largest ? size : largest;
    }
    swap_rows_of(a, k, row);
    return row;
}

/* Returns the number of steps, or -1 if a norm is not finite. Rows are pivoted too if `swaps` is given, which
 * gets the row that each step took. */
static int32_t factor_with_pivoting(const columns *a, const matrix *tau, const permutation *order,
                                    int32_t *swaps, const pivot_limits *limits)
{
    const int32_t count = min32(a->entries.rows, a->entries.cols);
    for (int32_t j = 0; j < a->entries.cols; j++)
        order->places[j * order->step] = j + 1;
    for (int32_t k = 0; k < count; k++)
        set_entry(tau, k, 0, (scalar){0, 0});
    pivot best = update_and_search(a, 0, (scalar){0, 0}, order, limits);
    const double bound = limits->tolerance * best.norm;
    int32_t k = 0;
    for (; k < count && isfinite(best.norm) && best.norm > bound; k++) {
        if (best.col != k)
            swap_columns(a, order, k, best.col);
        if (swaps)
            swaps[k] = pivot_rows(&a->entries, k, best.norm);
        factor_panel(a, tau, k, k + 1);
        best = update_and_search(a, k + 1, entry(tau, k, 0), order, limits);
    }
    return isfinite(best.norm) ? k : -1;
}

static void run_geqp3(const void *task, const share *work)
{
    const geqp3_task *t = task;
    for (int64_t i = work->first; i < work->end; i++) {
        const member shape = view_member(&t->a, i), places = view_member(&t->permutation, i);
        const matrix a = matrix_of(&shape), tau = tau_of(&t->tau, i);
        if (shape.skipped)
            continue;
        int32_t steps = 0;
        if (places.cols && places.rows >= a.cols && tau.rows >= min32(a.rows, a.cols)) {
            const columns factors = working_columns(work->scratch, &a);
            steps =
                factor_with_pivoting(&factors, &tau, &(permutation){(int32_t *)places.data, places.row_step},
                                     NULL, &(pivot_limits){.tolerance = t->tolerance});
            if (factors.padded)
                store_columns(&factors, &a);
        }
        t->ranks[i] = max32(steps, 0);
        t->info[i] = steps < 0 ? SHEAF_INFO_NOT_FINITE : 0;
    }
}

#endif
