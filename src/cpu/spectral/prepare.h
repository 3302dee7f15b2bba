/* The balanced copy F of one member: see prepare_task. */
#ifndef SHEAF_CPU_SPECTRAL_PREPARE_H
#define SHEAF_CPU_SPECTRAL_PREPARE_H

#include "cpu/simd/scaling.h"

/* Fills F, which is no larger than A or, if that is wide, its adjoint. Returns whether it is finite. */
OUT_OF_LINE bool prepare(const matrix *target, const matrix *given, bool hermitian, bool conjugated,
                         int32_t *power)
{
    const bool wide = given->rows < given->cols;
    const matrix f = *target, a = wide ? transposed(given) : *given;
    const real sign = conjugated != wide ? -1 : 1;
    for (int32_t j = 0; j < f.cols; j++) {
        for (int32_t i = hermitian ? j : 0; i < f.rows; i++) {
            const scalar x = entry(&a, i, j);
            set_entry(&f, i, j, (scalar){x.re, sign * x.im});
            if (hermitian)
                set_entry(&f, j, i, (scalar){x.re, i == j ? 0 : -sign * x.im});
        }
    }
    const real largest = largest_part(&f);
    *power = isfinite(largest) ? -excess_exponent(largest) : 0;
    if (*power)
        divide_by_power(&f, -*power);
    return isfinite(largest);
}

#endif
