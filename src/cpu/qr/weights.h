/* Finds the weighted members among those that a driver reduces: see steps/condition.h. */
#ifndef SHEAF_CPU_QR_WEIGHTS_H
#define SHEAF_CPU_QR_WEIGHTS_H

#include "backend/qr.h"
#include "cpu/simd/scaling.h"

/* Rows of zeros do not count. */
static bool has_uneven_rows(const matrix *a, int bits)
{
    const real least_share = MATH(ldexp)(1, -bits);
    real least = INFINITY, most = 0;
    for (int32_t i = 0; i < a->rows && !(least < least_share * most); i++) {
        const matrix row = block(a, i, 0, 1, REST);
        const real size = largest_part(&row);
        least = size > 0 && size < least ? size : least;
        most = larger_real(most, size);
    }
    return least < least_share * most;
}

static void run_find_weighted(const void *task, const share *work)
{
    const weights_task *t = task;
    for (int64_t i = work->first; i < work->end; i++) {
        const member shape = view_member(&t->a, i);
        const matrix a = matrix_of(&shape);
        if (shape.skipped || !may_be_weighted(t, i))
            continue;
        if (!a.cols || has_uneven_rows(&a, t->bits))
            for (int64_t served = i; served < (t->proof.is_shared ? t->proof.count : i + 1); served++)
                t->ranks[served] = t->mark;
        else if (!t->proof.sizes)
            t->ranks[i] = UNSOLVED;
    }
}

#endif
