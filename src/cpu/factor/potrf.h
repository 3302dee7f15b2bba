/* The potrf kernel. The transpose of A = L·Lᴴ is Uᴴ·U with U = Lᵀ, so no entry needs conjugating. */
#ifndef SHEAF_CPU_FACTOR_POTRF_H
#define SHEAF_CPU_FACTOR_POTRF_H

#include "cpu/factor/cholesky.h"
#include "cpu/factor/lanes/potrf.h"

static size_t potrf_scratch_bytes(int32_t rows, int32_t cols)
{
    const int32_t n = min32(rows, cols);
    return or_lane_scratch(packed_bytes(n, n) + n * sizeof(divisor));
}

static void potrf_member(job *j, int64_t i)
{
    const cholesky_task *t = j->task;
    char *scratch = j->work->scratch;
    const member a = view_member(&t->task.a, i), source = is_in_place(t) ? a : view_member(&t->source, i);
    int32_t failure = potrf_matches(&a, &source) ? 0 : SHEAF_INFO_BAD_SHAPE;
    if (!failure && !a.skipped && a.rows) {
        const matrix given = matrix_of(&source), from = transposed(&given);
        const matrix lower = matrix_of(&a), upper = transposed(&lower);
        const matrix packed = take_packed(&scratch, a.rows, a.rows);
        load_packed(&packed, &from, true);
        failure = factor_cholesky(&packed, (divisor *)scratch, &j->ahead);
        if (!is_in_place(t))
            fill(&lower, failure ? PART_ALL : PART_UPPER, failure ? NAN : 0);
        if (is_in_place(t) || !failure)
            store_packed(&packed, &upper, true);
    }
    report_failure(&t->task.report, i, failure);
}

static void run_potrf(const void *task, const share *work)
{
    const cholesky_task *t = task;
    const view *a = &t->task.a;
    const operation op = {
        {a, is_in_place(t) ? a : &t->source}, potrf_suits_lanes, potrf_group, potrf_member, false};
    run_share(&op, task, work);
}

#endif
