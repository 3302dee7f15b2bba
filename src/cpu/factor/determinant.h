/* The determinant from LU factors, as a product with a separate exponent, which needs only one logarithm. */
#ifndef SHEAF_CPU_FACTOR_DETERMINANT_H
#define SHEAF_CPU_FACTOR_DETERMINANT_H

#include "backend/factor.h"
#include "cpu/simd/matrix.h"
#include "steps/grid.h"

/* x, or x over a power of two that is added to *exponent, so that it can be multiplied and squared. */
static wide_scalar moderated(wide_scalar x, int64_t *exponent)
{
    const double re = fabs(x.re), im = fabs(x.im), size = re > im ? re : im;
    if (size > 0x1p-400 && size < 0x1p400)
        return x;
    int power = 0;
    (void)frexp(size, &power);
    *exponent += power;
    return (wide_scalar){ldexp(x.re, -power), ldexp(x.im, -power)};
}

static real times_power(double x, int64_t exponent)
{
    return (real)(exponent ? ldexp(x, (int)max64(INT32_MIN, min64(exponent, INT32_MAX))) : x);
}

/* Writes member i's result. After a failure `factors` is not read. */
static void write_determinant(const solve_task *t, int64_t i, int32_t failure, const matrix *factors,
                              bool odd)
{
    real *sign = (real *)t->sign + i * PARTS, *log_abs = t->log_abs;
    if (failure) {
        store_scalar(sign, 1, failure > 0 ? (scalar){0, 0} : (scalar){NAN, NAN});
        if (log_abs)
            log_abs[i] = failure > 0 ? -INFINITY : NAN;
        return;
    }
    wide_scalar total = {odd ? -1 : 1, 0};
    int64_t exponent = 0;
    for (int32_t j = 0; j < factors->rows; j++) {
        const scalar pivot = entry(factors, j, j);
        const wide_scalar x = moderated((wide_scalar){pivot.re, pivot.im}, &exponent);
        total = moderated(wide_product(total, x), &exponent);
    }
    if (!log_abs) {
        store_scalar(sign, 1, (scalar){times_power(total.re, exponent), times_power(total.im, exponent)});
        return;
    }
    const double modulus = IS_COMPLEX ? sqrt(total.re * total.re + total.im * total.im) : fabs(total.re);
    const double log_of_two = 0.693147180559945309417;
    store_scalar(sign, 1, (scalar){(real)(total.re / modulus), (real)(total.im / modulus)});
    log_abs[i] = (real)(log(modulus) + (double)exponent * log_of_two);
}

#endif
