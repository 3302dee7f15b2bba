/* The conclude kernel, which ends a solve that a driver carried out in steps. */
#ifndef SHEAF_CPU_FACTOR_CONCLUDE_H
#define SHEAF_CPU_FACTOR_CONCLUDE_H

#include "cpu/factor/determinant.h"
#include "cpu/simd/schedule.h"
#include "steps/doubt.h"

INLINE bool lines_are_finite(const matrix *lines)
{
    vector marks = splat(0);
    for (int32_t i = 0; i < lines->rows; i++)
        for (ptrdiff_t j = 0; j < lines->cols; j += LANES)
            marks = mark_not_finite(marks, gather_entries(address(lines, i, j), lines->col_step,
                                                          (int)min64(LANES, lines->cols - j)));
    return !marked_lanes(marks);
}

/* Counted from 1, or 0 if there is none. */
INLINE int32_t first_zero_pivot(const matrix *factors)
{
    for (int32_t j = 0; j < factors->rows; j++)
        if (RARELY(is_zero(entry(factors, j, j))))
            return j + 1;
    return 0;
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
    const int32_t zero = c->finds_zero_pivots && !*info ? first_zero_pivot(&factors) : 0;
    const matrix lines = in_fewest_lines(&solution);
    if (zero)
        *info = t->report.base + zero;
    if (!*info && !lines_are_finite(&lines))
        *info = SHEAF_INFO_NOT_FINITE;
    if (*info && !is_doubt(*info))
        fill_with_nan(&x, PART_ALL);
}

/* Members of one shape share the set-up, unless they fail. Returns whether they are such. */
static bool conclude_alike(const conclude_task *c, const share *work)
{
    const solve_task *t = &c->task;
    if (!c->starts_report || t->goal != GOAL_SOLUTION || t->a.selective || view_is_ragged(&t->a) ||
        view_is_ragged(&t->x) || view_is_ragged(&c->factors))
        return false;
    const sequence xs = sequence_of(&t->x), all_factors = sequence_of(&c->factors);
    const member a = view_member(&t->a, 0);
    if (!solve_matches(&a, &xs.first, t->goal) || is_empty(&xs.first))
        return false;
    const matrix solution = matrix_of(&xs.first);
    matrix lines = in_fewest_lines(&solution), factors = matrix_of(&all_factors.first);
    for (int64_t i = work->first; i < work->end; i++) {
        lines.data = member_address(&xs, i);
        factors.data = member_address(&all_factors, i);
        t->report.info[i] = 0;
        if (RARELY((c->finds_zero_pivots && first_zero_pivot(&factors)) || !lines_are_finite(&lines)))
            conclude_member(c, i);
    }
    return true;
}

static void run_conclude(const void *task, const share *work)
{
    if (conclude_alike(task, work))
        return;
    for (int64_t i = work->first; i < work->end; i++)
        conclude_member(task, i);
}

#endif
