/* potrf for a group. */
#ifndef SHEAF_CPU_FACTOR_LANES_POTRF_H
#define SHEAF_CPU_FACTOR_LANES_POTRF_H

#include "backend/factor.h"
#include "cpu/factor/lanes/cholesky.h"

/* The kernel's task is a cholesky_task. That of potrf has a source of no members. */
INLINE bool is_in_place(const cholesky_task *t)
{
    return !t->source.count;
}

INLINE bool potrf_matches(const member *a, const member *source)
{
    return is_square(a) && source->rows == a->rows && source->cols == a->cols;
}

static bool potrf_suits_lanes(const void *task, const member *a, const member *source)
{
    (void)task;
    return !a->skipped && potrf_matches(a, source) && fits_lanes(a->rows, a->cols);
}

INLINE unsigned potrf_stack(bool tiny, int32_t n, real *scratch, job *j, const group *g)
{
    const cholesky_task *t = j->task;
    const matrix a = stack_at(scratch, n, n);
    load_stack(tiny, &a, g, 1, PART_LOWER);
    const unsigned failed = factor_cholesky_lanes(tiny, &a, address(&a, 0, n), &j->ahead);
    if (RARELY(failed))
        return failed;
    if (is_in_place(t))
        store_stack(tiny, &a, g, 0, PART_LOWER);
    else {
        for (int32_t col = 1; col < n; col++)
            for (int32_t row = 0; row < col; row++)
                put(address(&a, row, col), broadcast((scalar){0, 0}));
        store_stack(tiny, &a, g, 0, PART_ALL);
    }
    report_success(&t->task.report, g);
    return 0;
}

INLINE unsigned potrf_tiny(int n, job *j, const group *g)
{
    real scratch[TINY_ORDER * (TINY_ORDER + 1) * PACK_REALS] ALIGNED;
    return potrf_stack(true, n, scratch, j, g);
}

static unsigned potrf_group(job *j, const group *g)
{
    RETURN_IF_TINY(g->shapes[0].rows, potrf_tiny, j, g)
    return potrf_stack(false, g->shapes[0].rows, j->work->scratch, j, g);
}

#endif
