/* The numbers of a Householder reflector, from its column's first entry and sum of squares. */
#ifndef SHEAF_CPU_QR_HOUSEHOLDER_H
#define SHEAF_CPU_QR_HOUSEHOLDER_H

#include "cpu/simd/scaling.h"

/* The first entry becomes `beta`, and the others are multiplied by `scale`. */
typedef struct householder {
    pack beta, tau, scale;
    mask safe; /* the lanes where the squares were, and there was something to reduce */
} householder;

/* `tail` is the sum of squares below `alpha`. */
INLINE householder householder_of(pack alpha, vector tail)
{
    const vector off = IS_COMPLEX ? multiply_add(alpha.im, alpha.im, tail) : tail;
    const vector total = multiply_add(alpha.re, alpha.re, off);
    const int_vector sign = (int_vector)alpha.re & (int_vector)splat((real)-0.0);
    const vector length = (vector)((int_vector)square_root(total) | sign);
    const pack gap = {alpha.re + length, alpha.im};
    const pack scale = IS_COMPLEX ? scaled(conjugate(gap), 1 / plus_square(splat(0), gap)) : reciprocal(gap);
    return (householder){{-length, splat(0)},
                         {gap.re / length, IS_COMPLEX ? gap.im / length : splat(0)},
                         scale,
                         GREATER(off, splat(LEAST_SQUARE)) & GREATER(splat(MOST_SQUARE), total)};
}

/* A member's tau, with no rows if it has no column. */
INLINE matrix tau_of(const view *v, int64_t i)
{
    const member m = view_member(v, i);
    const matrix all = matrix_of(&m);
    return block(&all, 0, 0, m.cols ? REST : 0, 1);
}

#endif
