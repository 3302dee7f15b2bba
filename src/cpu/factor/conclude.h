/* The conclude kernel, which ends a solve that a driver carried out in steps. */
#ifndef SHEAF_CPU_FACTOR_CONCLUDE_H
#define SHEAF_CPU_FACTOR_CONCLUDE_H

#include "cpu/factor/determinant.h"
#include "steps/doubt.h"

static bool matrix_is_finite(const matrix *m)
{
    const matrix lines = has_contiguous_rows(m) ? *m : transposed(m);
    vector marks = splat(0);
    for (int32_t i = 0; i < lines.rows; i++)
        for (ptrdiff_t j = 0; j < lines.cols; j += LANES)
            marks = mark_not_finite(marks,
                                    read_entries(address(&lines, i, j), (int)min64(LANES, lines.cols - j)));
    return !marked_lanes(marks);
}

static bool has_odd_swaps(const member *pivots, int32_t n)
{
    bool odd = false;
    for (ptrdiff_t j = 0; j < n; j++)
        odd ^= ((const int32_t *)pivots->data)[j * pivots->row_step] != j + 1;
    return odd;
}

static void conclude_member(const conclude_task *c, int64_t i)
{
    const solve_task *t = &c->task;
    const bool has_x = t->goal != GOAL_DETERMINANT;
    const member a = view_member(&t->a, i), x = has_x ? view_member(&t->x, i) : a;
    const member factored = view_member(&c->factors, i);
    const matrix factors = matrix_of(&factored), solution = matrix_of(&x);
    int32_t *info = &t->report.info[i];
    if (c->starts_report)
        *info = 0;
    if (!(has_x ? solve_matches(&a, &x, t->goal) : is_square(&a)))
        *info = SHEAF_INFO_BAD_SHAPE;
    else if (a.skipped)
        return;

    if (!has_x) {
        const member pivots = view_member(&c->pivots, i);
        const int32_t failure = *info > 0 ? *info - t->report.base : *info;
        *info = conclude_determinant(t, i, failure, &factors, !*info && has_odd_swaps(&pivots, a.rows));
        return;
    }
    for (int32_t j = 0; c->finds_zero_pivots && !*info && j < a.rows; j++)
        if (is_zero(entry(&factors, j, j)))
            *info = t->report.base + j + 1;
    if (!*info && !matrix_is_finite(&solution))
        *info = SHEAF_INFO_NOT_FINITE;
    if (*info && !is_doubt(*info))
        fill_with_nan(&x, PART_ALL);
}

static void run_conclude(const void *task, const share *work)
{
    for (int64_t i = work->first; i < work->end; i++)
        conclude_member(task, i);
}

#endif
