/* A product of pivots with a separate exponent, which needs only one logarithm. See threads.h. */
#ifndef SHEAF_STEPS_DETERMINANT_H
#define SHEAF_STEPS_DETERMINANT_H

#include "backend/factor.h"
#include "steps/grid.h"

/* fraction·2^exponent */
typedef struct pivot_product {
    wide_scalar fraction;
    int64_t exponent;
} pivot_product;

/* x, or x over a power of two that is added to *exponent, so that it can be multiplied and squared. */
STEP wide_scalar moderated(wide_scalar x, int64_t *exponent)
{
    const double size = larger_of(fabs(x.re), fabs(x.im));
    if (size > 0x1p-250 && size < 0x1p250)
        return x;
    int power = 0;
    (void)frexp(size, &power);
    *exponent += power;
    return wide_scaled(x, -power);
}

STEP void take_in_pivot(pivot_product *p, wide_scalar pivot)
{
    p->fraction = moderated(wide_product(p->fraction, moderated(pivot, &p->exponent)), &p->exponent);
}

STEP void store_sign(const solve_task *t, int64_t i, wide_scalar x)
{
    const grid own = make_grid((real *)t->sign + i * WIDE_PARTS, 0, 0, 1);
    set_grid(&own, 0, 0, x);
}

STEP void store_determinant(const solve_task *t, int64_t i, pivot_product p)
{
    const wide_scalar x = p.fraction;
    if (!t->log_abs) {
        store_sign(t, i, wide_scaled(x, (int32_t)max64(INT32_MIN, min64(p.exponent, INT32_MAX))));
        return;
    }
    const double modulus = IS_COMPLEX ? sqrt(x.re * x.re + x.im * x.im) : fabs(x.re);
    const double log_of_two = 0.693147180559945309417;
    store_sign(t, i, wide_of(x.re / modulus, x.im / modulus));
    ((real *)t->log_abs)[i] = (real)(log(modulus) + (double)p.exponent * log_of_two);
}

STEP void store_failed_determinant(const solve_task *t, int64_t i, int32_t failure)
{
    store_sign(t, i, failure > 0 ? wide_of(0, 0) : wide_of(NAN, NAN));
    if (t->log_abs)
        ((real *)t->log_abs)[i] = failure > 0 ? -INFINITY : NAN;
}

#endif
