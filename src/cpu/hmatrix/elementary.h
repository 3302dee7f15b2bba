/* The exponential, the cosine and the sine on vectors of doubles, to a few units in the last place. Each
 * takes a whole number of periods from its argument, and sums Taylor's series for the rest. */
#ifndef SHEAF_CPU_HMATRIX_ELEMENTARY_H
#define SHEAF_CPU_HMATRIX_ELEMENTARY_H

#include "cpu/hmatrix/vectors.h"

typedef uint64_t bit_vector __attribute__((vector_size(VECTOR_BYTES)));

/* Adding this rounds to a whole number, and leaves that in the lowest bits. */
#define ROUNDER 0x1.8p52

static const double inverse_factorials[] = {1,
                                            1,
                                            1.0 / 2,
                                            1.0 / 6,
                                            1.0 / 24,
                                            1.0 / 120,
                                            1.0 / 720,
                                            1.0 / 5040,
                                            1.0 / 40320,
                                            1.0 / 362880,
                                            1.0 / 3628800,
                                            1.0 / 39916800,
                                            1.0 / 479001600,
                                            1.0 / 6227020800,
                                            1.0 / 87178291200,
                                            1.0 / 1307674368000,
                                            1.0 / 20922789888000};

/* Σ xᵏ / (first + 2k)!, over k < terms. */
INLINE vector alternate_terms(vector x, int first, int terms)
{
    vector sum = splat(inverse_factorials[first + 2 * (terms - 1)]);
    UNROLLED
    for (int k = terms - 2; k >= 0; k--)
        sum = multiply_add(sum, x, splat(inverse_factorials[first + 2 * k]));
    return sum;
}

/* exp(x) for x under 709. What would be subnormal is 0. */
INLINE vector exponential(vector x)
{
    const mask vanishes = GREATER(splat(-708), x);
    x = maximum(splat(-708), x);
    const vector rounded = multiply_add(x, splat(0x1.71547652b82fep0), splat(ROUNDER)), n = rounded - ROUNDER;
    /* log 2 comes in two parts, of which the first has exact multiples. */
    const vector r =
        multiply_subtract(n, splat(0x1.a39ef35793c76p-33), multiply_subtract(n, splat(0x1.62e42feep-1), x));
    const vector near_one = multiply_add(r, alternate_terms(r * r, 1, 7), alternate_terms(r * r, 0, 7));
    return choose(vanishes, splat(0), (vector)((bit_vector)near_one + ((bit_vector)rounded << 52)));
}

OUT_OF_LINE pack phasor_by_lanes(vector x, pack near, unsigned far)
{
    for (int l = 0; l < LANES; l++)
        if (far >> l & 1) {
            near.re[l] = cos(x[l]);
            near.im[l] = sin(x[l]);
        }
    return near;
}

/* exp(i·x) for x ≥ 0. */
INLINE pack phasor(vector x)
{
    const vector rounded = multiply_add(x, splat(0x1.45f306dc9c883p-1), splat(ROUNDER)),
                 n = rounded - ROUNDER;
    /* So does π/2, for n up to 2^20. */
    const vector r =
        multiply_subtract(n, splat(0x1.0b4611a626331p-34), multiply_subtract(n, splat(0x1.921fb544p0), x));
    const vector cosine = alternate_terms(-r * r, 0, 9), sine = r * alternate_terms(-r * r, 1, 8);
    const mask even = equal_ints((int_vector)rounded & 1, (int_vector){0});
    const bit_vector sign = (bit_vector)rounded >> 1 << 63;
    const pack turned = {(vector)((bit_vector)choose(even, cosine, -sine) ^ sign),
                         (vector)((bit_vector)choose(even, sine, cosine) ^ sign)};
    const unsigned far = mask_bits(GREATER(n, splat(0x1p20)));
    return RARELY(far) ? phasor_by_lanes(x, turned, far) : turned;
}

#endif
