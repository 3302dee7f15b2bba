/* Finds the weighted members among those that a driver reduces: see steps/condition.h. */
#ifndef SHEAF_CPU_QR_WEIGHTS_H
#define SHEAF_CPU_QR_WEIGHTS_H

#include "backend/qr.h"
#include "cpu/qr/fit_operands.h"

/* The largest real or imaginary part in row i. */
INLINE real row_size(const fit_operand *a, ptrdiff_t i)
{
    const matrix m = matrix_of(&a->m);
    real size = 0;
    for (ptrdiff_t j = 0, place = i * m.row_step; j < m.cols; j++, place += m.col_step)
        for (int p = 0; p < PARTS; p++) {
            const real own =
                MATH(fabs)(a->narrow ? ((const float *)a->m.data)[place + p] : m.data[place + p]);
            size = own > size ? own : size;
        }
    return size;
}

/* Rows of zeros do not count. */
static bool has_uneven_rows(const fit_operand *a, int bits)
{
    const real least_share = MATH(ldexp)(1, -bits);
    real least = INFINITY, most = 0;
    for (int32_t i = 0; i < a->m.rows && !(least < least_share * most); i++) {
        const real size = row_size(a, i);
        least = size > 0 && size < least ? size : least;
        most = larger_real(most, size);
    }
    return least < least_share * most;
}

static void run_find_weighted(const void *task, const share *work)
{
    const weights_task *t = task;
    for (int64_t i = work->first; i < work->end; i++) {
        const fit_operand a = fit_operand_of(&t->a, i);
        if (a.m.skipped || !may_be_weighted(t, i))
            continue;
        if (!a.m.cols || has_uneven_rows(&a, t->bits))
            for (int64_t served = i; served < (t->proof.is_shared ? t->proof.count : i + 1); served++)
                t->ranks[served] = t->mark;
        else if (!t->proof.sizes)
            t->ranks[i] = UNSOLVED;
    }
}

#endif
