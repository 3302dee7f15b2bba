/* getrf for a group, whose second operand is the pivots. */
#ifndef SHEAF_CPU_FACTOR_LANES_GETRF_H
#define SHEAF_CPU_FACTOR_LANES_GETRF_H

#include "backend/factor.h"
#include "cpu/factor/lanes/lu.h"

static bool getrf_suits_lanes(const void *task, const member *a, const member *pivots)
{
    const getrf_task *t = task;
    return !a->skipped && (!t->pivoting || pivots_match(a, pivots)) && fits_lanes(a->rows, a->cols);
}

/* Adds `base` to each. Four pivots fill a granule. */
INLINE void store_pivots(const int_vector *pivots, int32_t count, int32_t base, const group *g)
{
    const ptrdiff_t step = g->shapes[1].row_step;
    int32_t k = 0;
    for (; __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && step == 1 && k + 4 <= count; k += 4) {
        vector words[GRANULE];
        UNROLLED
        for (int t = 0; t < GRANULE; t++)
            words[t] = (vector)(BY_PRECISION(pivots[k + t] + base, (pivots[k + 2 * t] + base) |
                                                                       (pivots[k + 2 * t + 1] + base) << 32));
        scatter_granule(g->data[1], k / 4 * GRANULE, words);
    }
    for (; k < count; k++) {
        UNROLLED
        for (int l = 0; l < LANES; l++)
            ((int32_t *)g->data[1][l])[k * step] = (int32_t)pivots[k][l] + base;
    }
}

INLINE unsigned getrf_stack(bool tiny, const matrix *a, real *inverses, int_vector *pivots, job *j,
                            const group *g)
{
    const getrf_task *t = j->task;
    const real least = least_plain_pivot(t->pivoting ? 0 : (real)t->threshold);
    const lane_lu lu = {t->pivoting, true, least, inverses, pivots};
    load_stack(tiny, a, g, 0, PART_ALL);
    const unsigned declined = factor_lu_lanes(tiny, a, &lu, &j->ahead);
    if (RARELY(declined))
        return declined;
    store_stack(tiny, a, g, 0, PART_ALL);
    report_success(&t->report, g);

    if (lu.pivoting) {
        store_pivots(pivots, min32(a->rows, a->cols), t->pivot_base + 1, g);
    } else if (t->replaced && !t->report.continued) {
        for (int l = 0; l < g->count; l++)
            t->replaced[g->members[l]] = 0;
    }
    return 0;
}

INLINE unsigned getrf_tiny(int n, job *j, const group *g)
{
    real entries[TINY_ORDER * TINY_ORDER * PACK_REALS] ALIGNED, inverses[TINY_ORDER * PACK_REALS] ALIGNED;
    int_vector pivots[TINY_ORDER];
    const matrix a = stack_at(entries, n, n);
    return getrf_stack(true, &a, inverses, pivots, j, g);
}

static unsigned getrf_group(job *j, const group *g)
{
    const int32_t rows = g->shapes[0].rows, cols = g->shapes[0].cols;
    RETURN_IF_TINY(rows == cols ? rows : 0, getrf_tiny, j, g)
    int_vector pivots[LANE_ORDER];
    const matrix a = stack_at(j->work->scratch, rows, cols);
    return getrf_stack(false, &a, address(&a, 0, cols), pivots, j, g);
}

#endif
