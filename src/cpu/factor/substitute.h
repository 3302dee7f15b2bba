/* The substitute kernel. Small members go one to a lane. A larger one with few columns, or one of a short
 * group, takes its swaps and both triangles in turn, while it is in the cache. */
#ifndef SHEAF_CPU_FACTOR_SUBSTITUTE_H
#define SHEAF_CPU_FACTOR_SUBSTITUTE_H

#include "cpu/blas/trsv_rows.h"
#include "cpu/factor/lanes/substitute.h"
#include "cpu/factor/swap_rows.h"

static size_t substitute_scratch_bytes(int32_t rows, int32_t cols)
{
    return or_lane_scratch(columns_scratch_bytes(min32(rows, cols)));
}

static bool takes_substitution(int32_t order, int32_t cols)
{
    return substitutes_in_lanes(order, cols) || (cols && order <= WHOLE_ORDER && suits_columns(order, cols));
}

static bool substitution_suits_lanes(const void *task, const member *a, const member *b)
{
    (void)task;
    return substitutes_in_lanes(a->rows, b->cols);
}

static void permute_member(const substitute_task *t, int64_t i, const matrix *b)
{
    const member pivots = view_member(&t->pivots, i);
    const swap_list swaps = {(const int32_t *)pivots.data, pivots.row_step, t->transposed ? b->rows - 1 : 0,
                             b->rows, t->transposed ? -1 : 1};
    swap_or_spoil(&swaps, b, true);
}

static void substitute_member(job *j, int64_t i)
{
    const substitute_task *t = j->task;
    const member a = view_member(&t->a, i), given = view_member(&t->b, i);
    const matrix b = matrix_of(&given);
    const bool is_free = !substitutes_in_lanes(b.rows, b.cols);
    few_columns half = {.a = matrix_of(&a),
                        .lower = true,
                        .unit = !t->positive && !t->transposed,
                        .conjugated = t->a.conjugated,
                        .ahead = distance_to_next(&t->a, &a, i, j->work)};
    if (t->pivots.rows && !t->transposed)
        permute_member(t, i, &b);
    solve_few_columns(&half, &b, is_free, j->work->scratch);
    half.lower = false;
    half.unit = t->transposed;
    if (t->positive) {
        half.a = transposed(&half.a);
        half.conjugated = !half.conjugated;
    }
    solve_few_columns(&half, &b, is_free, j->work->scratch);
    if (t->pivots.rows && t->transposed)
        permute_member(t, i, &b);
}

static void run_substitute(const void *task, const share *work)
{
    const substitute_task *t = task;
    const operation op = {
        {&t->a, &t->b}, substitution_suits_lanes, substitute_group, substitute_member, false};
    run_share(&op, task, work);
}

#endif
