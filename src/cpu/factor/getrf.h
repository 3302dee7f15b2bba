/* The getrf kernel. */
#ifndef SHEAF_CPU_FACTOR_GETRF_H
#define SHEAF_CPU_FACTOR_GETRF_H

#include "cpu/factor/lanes/getrf.h"
#include "cpu/factor/lu.h"

static size_t getrf_scratch_bytes(int32_t rows, int32_t cols)
{
    const size_t pivots = round_up(min32(rows, cols) * (ptrdiff_t)sizeof(int32_t), 64);
    const size_t panel = packed_bytes(min32(cols, PANEL_WIDTH), rows);
    return or_lane_scratch(pivots + panel +
                           lu_scratch_bytes(min32(rows, WHOLE_ORDER), min32(cols, WHOLE_ORDER)));
}

static void factor_in_place(const matrix *a, lu_state *state, char *scratch, lookahead *ahead)
{
    if (a->cols <= PANEL_WIDTH) {
        const matrix turned = transposed(a), panel = take_packed(&scratch, a->cols, a->rows);
        load_packed(&panel, &turned, false);
        factor_panel(&panel, 0, state);
        store_packed(&panel, &turned, false);
    } else {
        const matrix packed = take_packed_lu(&scratch, a->rows, a->cols);
        load_packed(&packed, a, false);
        factor_lu(&packed, state, scratch, ahead);
        store_packed(&packed, a, false);
    }
}

static void report_getrf(const getrf_task *t, int64_t i, int32_t failure, int32_t replaced)
{
    report_failure(&t->report, i, failure);
    if (!t->pivoting && t->replaced)
        t->replaced[i] = replaced + (t->report.continued ? t->replaced[i] : 0);
}

static void getrf_member(job *j, int64_t i)
{
    const getrf_task *t = j->task;
    char *scratch = j->work->scratch;
    const member a = view_member(&t->a, i), pivots = t->pivoting ? view_member(&t->pivots, i) : a;
    const bool matches = t->pivoting ? pivots_match(&a, &pivots) : !a.invalid;
    if (!matches || a.skipped || is_empty(&a)) {
        report_getrf(t, i, matches ? 0 : SHEAF_INFO_BAD_SHAPE, 0);
        return;
    }
    const int32_t steps = min32(a.rows, a.cols);
    lu_state state = {t->pivoting, t->pivoting ? 0 : (real)t->threshold,
                      take(&scratch, steps * sizeof(int32_t)), 0, 0};
    const matrix entries = matrix_of(&a);
    factor_in_place(&entries, &state, scratch, &j->ahead);
    for (ptrdiff_t k = 0; t->pivoting && k < steps; k++)
        ((int32_t *)pivots.data)[k * pivots.row_step] = state.pivots[k] + 1 + t->pivot_base;
    report_getrf(t, i, state.failure, state.replaced);
}

static void run_getrf(const void *task, const share *work)
{
    const getrf_task *t = task;
    const operation op = {
        {&t->a, t->pivoting ? &t->pivots : &t->a}, getrf_suits_lanes, getrf_group, getrf_member, false};
    run_share(&op, task, work);
}

#endif
