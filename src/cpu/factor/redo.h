/* The redo kernel. */
#ifndef SHEAF_CPU_FACTOR_REDO_H
#define SHEAF_CPU_FACTOR_REDO_H

#include "cpu/simd/matrix.h"
#include "steps/redo.h"

static size_t redo_scratch_bytes(int32_t rows, int32_t cols)
{
    const sheaf_type type =
        IS_COMPLEX ? BY_PRECISION(SHEAF_C64, SHEAF_C128) : BY_PRECISION(SHEAF_F32, SHEAF_F64);
    return (size_t)redo_bytes(type, GOAL_INVERSE, min32(rows, cols), REST);
}

static __attribute__((flatten)) void run_redo(const void *task, const share *work)
{
    const redo_task *r = task;
    const solve_task *t = &r->task;
    const int64_t slot = redo_bytes(t->a.type, t->goal, min32(t->a.rows, t->a.cols), t->x.cols);
    for (int64_t i = work->first; i < work->end; i++) {
        int32_t *info = &t->report.info[i];
        if (!is_doubt(*info))
            continue;
        const member a = view_member(&t->a, i), x = view_member(&t->x, i);
        if (a.skipped)
            continue;
        const int32_t failure =
            redo_member(t, i, &a, &x, *info, r->room ? r->room + i * slot : work->scratch, 1);
        if (failure && t->goal == GOAL_DETERMINANT)
            store_failed_determinant(t, i, failure);
        else if (failure)
            fill_with_nan(&x, PART_ALL);
        *info = failure > 0 ? t->report.base + failure : failure;
    }
}

#endif
