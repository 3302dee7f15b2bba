/* The whole task in one kernel. Small members go one to a lane, larger ones share only their iteration, and
 * the largest go one by one. */
#ifndef SHEAF_CPU_SPECTRAL_WHOLE_H
#define SHEAF_CPU_SPECTRAL_WHOLE_H

#include "cpu/spectral/together.h"

static size_t whole_scratch_bytes(int32_t rows, int32_t cols)
{
    const int32_t m = max32(rows, cols), n = min32(rows, cols);
    return (size_t)max64((int64_t)(n >= TOGETHER_ORDER ? together_bytes(m, n) : member_bytes(m, n)),
                         (int64_t)lane_spectrum_bytes(m, n));
}

/* A lone member is slower that way, and rectangles of mixed sizes seldom have company. */
static bool shares_iteration(const spectrum_job *own, const member *a)
{
    const view *all = &own->task->a;
    const bool ragged = view_is_ragged(all);
    return min32(a->rows, a->cols) >= TOGETHER_ORDER && (own->task->hermitian || !ragged) &&
           (max32(a->rows, a->cols) <= INDEPENDENT_SIDE || (!ragged && all->count >= LONG_BATCH)) &&
           most_together(own, a) >= min32(LANES, LEAST_TOGETHER);
}

static bool suits_group(const void *task, const member *a, const member *unused)
{
    (void)unused;
    const spectrum_job *own = task;
    return !a->skipped && (!own->task->hermitian || a->rows == a->cols) &&
           (spectrum_fits_lanes(own->task, a) || shares_iteration(own, a));
}

static unsigned whole_group(job *j, const group *g)
{
    const spectrum_job *own = j->task;
    if (spectrum_fits_lanes(own->task, &g->shapes[0]))
        return own->task->hermitian ? eigh_group(j, g) : svd_group(j, g);
    solve_in_parts(j, g);
    return 0;
}

static void run_whole(const void *task, const share *work)
{
    const spectrum_task *t = task;
    const spectrum_job own = spectrum_job_of(t);
    const operation op = {{&t->a, &t->a}, suits_group, whole_group, whole_member, true};
    run_share(&op, &own, work);
}

#endif
