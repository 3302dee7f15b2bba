/* potrf for a group. */
#ifndef SHEAF_CPU_LANES_POTRF_H
#define SHEAF_CPU_LANES_POTRF_H

#include "cpu/lanes/cholesky.h"

static bool potrf_suits_lanes(const void *task, const member *a, const member *unused)
{
    (void)task;
    (void)unused;
    return !a->skipped && is_square(a) && fits_lanes(a->rows, a->cols);
}

INLINE unsigned potrf_stack(bool tiny, int32_t n, real *scratch, job *j, const group *g)
{
    const potrf_task *t = j->task;
    const matrix a = stack_at(scratch, n, n);
    load_stack(tiny, &a, g, 0, PART_LOWER);
    const unsigned failed = factor_cholesky_lanes(tiny, &a, address(&a, 0, n), &j->ahead);
    if (RARELY(failed))
        return failed;
    store_stack(tiny, &a, g, 0, PART_LOWER);
    report_success(&t->report, g);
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
