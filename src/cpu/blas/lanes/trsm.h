/* trsm for a group. */
#ifndef SHEAF_CPU_BLAS_LANES_TRSM_H
#define SHEAF_CPU_BLAS_LANES_TRSM_H

#include "backend/blas.h"
#include "cpu/simd/eliminate.h"

static bool trsm_suits_lanes(const void *task, const member *a, const member *b)
{
    const trsm_task *t = task;
    const bool zero = (real)t->alpha.re == 0 && (real)t->alpha.im == 0;
    return !a->skipped && !zero && trsm_matches(a, b, t->partial) && b->cols > 0 &&
           (int64_t)b->rows * b->cols <= LANE_TRSM_ENTRIES && fits_lanes(a->rows, (int64_t)a->rows + b->cols);
}

INLINE unsigned trsm_stack(bool tiny, int32_t n, bool lower, real *scratch, real *columns, job *j,
                           const group *g)
{
    const trsm_task *t = j->task;
    const matrix a = stack_at(scratch, n, n), x = stack_at(columns, n, g->shapes[1].cols);
    real *inverses = address(&a, 0, n);
    const part used = lower ? PART_LOWER : PART_UPPER;
    load_stack(tiny, &a, g, 0, used);
    if (t->a.conjugated)
        conjugate_stack(&a, used);
    unsigned declined = 0;
    for (int32_t i = 0; !t->unit && i < n; i++) {
        const pack diagonal = get(address(&a, i, i));
        declined |= lanes_outside(magnitude(diagonal), TINY);
        put(inverses + i * PACK_REALS, reciprocal(diagonal));
    }
    if (RARELY(declined))
        return declined;

    load_stack(false, &x, g, 1, PART_ALL);
    scale_stack(&x, scalar_of(t->alpha));
    if (!tiny)
        set_pace(&j->ahead, lane_steps(n * max32(n - BLOCK_DEPTH, 0) * x.cols / 2));
    substitute_lanes(tiny, &a, lower, t->unit ? NULL : inverses, &x, &j->ahead);
    store_stack(false, &x, g, 1, PART_ALL);
    return 0;
}

INLINE unsigned trsm_tiny(int n, job *j, const group *g)
{
    const trsm_task *t = j->task;
    real scratch[TINY_ORDER * (TINY_ORDER + 1) * PACK_REALS] ALIGNED;
    return t->lower ? trsm_stack(true, n, true, scratch, j->work->scratch, j, g)
                    : trsm_stack(true, n, false, scratch, j->work->scratch, j, g);
}

static unsigned trsm_group(job *j, const group *g)
{
    const trsm_task *t = j->task;
    const int32_t n = g->shapes[0].rows;
    RETURN_IF_TINY(n, trsm_tiny, j, g)
    char *scratch = j->work->scratch;
    real *triangles = take(&scratch, stack_bytes(n, n + 1));
    return trsm_stack(false, n, t->lower, triangles, (real *)scratch, j, g);
}

#endif
