/* Numbers of the kernels' type. A pack is LANES of them, with the real and imaginary parts in separate
 * vectors, so that complex arithmetic needs no shuffles. For a real type `im` is zero and costs nothing. */
#ifndef SHEAF_CPU_SIMD_PACK_H
#define SHEAF_CPU_SIMD_PACK_H

#include "cpu/simd/vector.h"

enum { PARTS = IS_COMPLEX ? 2 : 1 };

typedef struct scalar {
    real re, im;
} scalar;

typedef struct pack {
    vector re, im;
} pack;

/* In these four, the imaginary part lies `im` reals after the real part. */

INLINE scalar load_scalar(const real *from, ptrdiff_t im)
{
    return (scalar){from[0], IS_COMPLEX ? from[im] : 0};
}

INLINE void store_scalar(real *to, ptrdiff_t im, scalar x)
{
    to[0] = x.re;
    if (IS_COMPLEX)
        to[im] = x.im;
}

INLINE pack load_pack(const real *from, ptrdiff_t im)
{
    return (pack){load(from), IS_COMPLEX ? load(from + im) : splat(0)};
}

INLINE void store_pack(real *to, ptrdiff_t im, pack x)
{
    store(to, x.re);
    if (IS_COMPLEX)
        store(to + im, x.im);
}

/* For a pack that is used several times. */
INLINE pack held(pack x)
{
    return (pack){in_register(x.re), IS_COMPLEX ? in_register(x.im) : x.im};
}

INLINE pack broadcast(scalar x)
{
    return (pack){splat(x.re), splat(x.im)};
}

INLINE pack zeros(void)
{
    return (pack){splat(0), splat(0)};
}

INLINE vector load_reals(const real *from, int count)
{
    return count >= LANES ? load(from) : load_first(from, count);
}

/* The first `count` of LANES consecutive entries in the caller's layout, and zeros. */
INLINE pack read_entries(const real *from, int count)
{
#define EVEN(l) (2 * (l))
#define ODD(l) (2 * (l) + 1)
    const int reals = count * PARTS;
    const vector low = load_reals(from, reals);
    if (!IS_COMPLEX)
        return (pack){low, splat(0)};
    const vector high = count == LANES  ? load(from + LANES)
                        : reals > LANES ? load_first(from + LANES, reals - LANES)
                                        : splat(0);
    return (pack){SHUFFLE(low, high, EVEN), SHUFFLE(low, high, ODD)};
}

INLINE void write_entries(real *to, pack x, int count)
{
#define MERGE_LOW(l) ((l) / 2 + (l) % 2 * LANES)
#define MERGE_HIGH(l) (MERGE_LOW(l) + LANES / 2)
    const int reals = count * PARTS;
    const vector low = IS_COMPLEX ? SHUFFLE(x.re, x.im, MERGE_LOW) : x.re;
    if (reals < LANES) {
        store_first(to, low, reals);
        return;
    }
    store(to, low);
    if (IS_COMPLEX && count == LANES)
        store(to + LANES, SHUFFLE(x.re, x.im, MERGE_HIGH));
    else if (IS_COMPLEX)
        store_first(to + LANES, SHUFFLE(x.re, x.im, MERGE_HIGH), reals - LANES);
}

/* The same two for entries that lie `step` reals apart. */

INLINE pack gather_entries(const real *from, ptrdiff_t step, int count)
{
    if (!RARELY(step != PARTS))
        return read_entries(from, count);
    real parts[PARTS * LANES] = {0};
    for (int l = 0; l < count; l++)
        store_scalar(parts + l, LANES, load_scalar(from + l * step, 1));
    return load_pack(parts, LANES);
}

INLINE void scatter_entries(real *to, ptrdiff_t step, pack x, int count)
{
    if (!RARELY(step != PARTS)) {
        write_entries(to, x, count);
        return;
    }
    real parts[PARTS * LANES];
    store_pack(parts, LANES, x);
    for (int l = 0; l < count; l++)
        store_scalar(to + l * step, 1, load_scalar(parts + l, LANES));
}

INLINE scalar first_of(pack x)
{
    return (scalar){x.re[0], IS_COMPLEX ? x.im[0] : 0};
}

INLINE pack conjugate(pack x)
{
    return (pack){x.re, IS_COMPLEX ? -x.im : x.im};
}

INLINE pack choose_pack(mask m, pack yes, pack no)
{
    return (pack){choose(m, yes.re, no.re), IS_COMPLEX ? choose(m, yes.im, no.im) : no.im};
}

INLINE pack scaled(pack x, vector factor)
{
    return (pack){x.re * factor, IS_COMPLEX ? x.im * factor : x.im};
}

INLINE pack product(pack a, pack b)
{
    if (!IS_COMPLEX)
        return scaled(a, b.re);
    return (pack){multiply_subtract(a.im, b.im, a.re * b.re), multiply_add(a.im, b.re, a.re * b.im)};
}

/* c + a·b */
INLINE pack plus_product(pack c, pack a, pack b)
{
    if (!IS_COMPLEX)
        return (pack){multiply_add(a.re, b.re, c.re), c.im};
    return (pack){multiply_subtract(a.im, b.im, multiply_add(a.re, b.re, c.re)),
                  multiply_add(a.im, b.re, multiply_add(a.re, b.im, c.im))};
}

/* c - a·b */
INLINE pack minus_product(pack c, pack a, pack b)
{
    if (!IS_COMPLEX)
        return (pack){multiply_subtract(a.re, b.re, c.re), c.im};
    return (pack){multiply_add(a.im, b.im, multiply_subtract(a.re, b.re, c.re)),
                  multiply_subtract(a.im, b.re, multiply_subtract(a.re, b.im, c.im))};
}

/* c - conj(a)·b, with the bits that minus_product gives for conjugate(a). */
INLINE pack minus_conjugate_product(pack c, pack a, pack b)
{
    if (!IS_COMPLEX)
        return minus_product(c, a, b);
    return (pack){multiply_subtract(a.im, b.im, multiply_subtract(a.re, b.re, c.re)),
                  multiply_add(a.im, b.re, multiply_subtract(a.re, b.im, c.im))};
}

/* c + conj(a)·b, likewise. */
INLINE pack plus_conjugate_product(pack c, pack a, pack b)
{
    if (!IS_COMPLEX)
        return plus_product(c, a, b);
    return (pack){multiply_add(a.im, b.im, multiply_add(a.re, b.re, c.re)),
                  multiply_subtract(a.im, b.re, multiply_add(a.re, b.im, c.im))};
}

INLINE pack plus(pack a, pack b)
{
    return (pack){a.re + b.re, IS_COMPLEX ? a.im + b.im : a.im};
}

INLINE pack minus(pack a, pack b)
{
    return (pack){a.re - b.re, IS_COMPLEX ? a.im - b.im : a.im};
}

/* sum + |x|² */
INLINE vector plus_square(vector sum, pack x)
{
    return multiply_add(x.re, x.re, IS_COMPLEX ? multiply_add(x.im, x.im, sum) : sum);
}

INLINE pack pack_total(pack x)
{
    return (pack){lane_total(x.re), IS_COMPLEX ? lane_total(x.im) : x.im};
}

/* |re| + |im|, by which pivots are chosen. */
INLINE vector magnitude(pack x)
{
    return IS_COMPLEX ? absolute(x.re) + absolute(x.im) : absolute(x.re);
}

/* Adds a mark to `marks`, which start as zero, in the lanes where x is not finite. */
INLINE vector mark_not_finite(vector marks, pack x)
{
    const vector zero = IS_COMPLEX ? (x.re - x.re) + (x.im - x.im) : x.re - x.re;
    return (vector)((int_vector)marks | (int_vector)zero);
}

INLINE unsigned marked_lanes(vector marks)
{
    return ALL_LANES & ~mask_bits(EQUAL(marks, splat(0)));
}

INLINE bool is_finite(scalar x)
{
    return isfinite(x.re) && isfinite(x.im);
}

INLINE bool is_zero(scalar x)
{
    return x.re == 0 && x.im == 0;
}

INLINE scalar scalar_conjugate(scalar x)
{
    return (scalar){x.re, IS_COMPLEX ? -x.im : 0};
}

INLINE scalar scalar_product(scalar a, scalar b)
{
    return IS_COMPLEX ? (scalar){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}
                      : (scalar){a.re * b.re, 0};
}

INLINE scalar plus_scalar_product(scalar sum, scalar a, scalar b)
{
    const scalar own = scalar_product(a, b);
    return (scalar){sum.re + own.re, IS_COMPLEX ? sum.im + own.im : 0};
}

/* A number whose magnitude is at most this is lifted before it is inverted. */
#define TINY (4 * REAL_MIN)

/* 1/x, for a magnitude above TINY. A complex x is first brought near 1 by a power of two. */
INLINE pack reciprocal(pack x)
{
    if (!IS_COMPLEX)
        return (pack){1 / x.re, x.im};
    const int_vector exponent_bits = (int_vector)splat(INFINITY);
    const int_vector exponent = (int_vector)maximum(absolute(x.re), absolute(x.im)) & exponent_bits;
    const vector power = (vector)(exponent_bits - exponent);
    const pack near_one = scaled(x, power);
    return scaled(conjugate(near_one),
                  power / multiply_add(near_one.re, near_one.re, near_one.im * near_one.im));
}

/* magnitude and reciprocal for one number, with the same bits. */

INLINE real scalar_magnitude(scalar x)
{
    return IS_COMPLEX ? MATH(fabs)(x.re) + MATH(fabs)(x.im) : MATH(fabs)(x.re);
}

INLINE scalar scalar_reciprocal(scalar x)
{
    if (!IS_COMPLEX)
        return (scalar){1 / x.re, 0};
    const pack inverse = reciprocal(broadcast(x));
    return (scalar){inverse.re[0], inverse.im[0]};
}

/* A pivot whose magnitude is above this is neither lifted nor, by its modulus, under `threshold`. */
INLINE real least_plain_pivot(real threshold)
{
    return 2 * threshold > TINY ? 2 * threshold : TINY;
}

/* Division by p is multiplication by `lift` and then by 1/(lift·p), which is finite for a subnormal p too. */
typedef struct divisor {
    scalar inverse;
    real lift;
} divisor;

INLINE divisor make_divisor(scalar p)
{
    if (RARELY(scalar_magnitude(p) <= TINY)) {
        const real lift = 8 / REAL_EPSILON;
        return (divisor){scalar_reciprocal((scalar){p.re * lift, p.im * lift}), lift};
    }
    return (divisor){scalar_reciprocal(p), 1};
}

INLINE pack divided(pack x, const divisor *d)
{
    return product(RARELY(d->lift != 1) ? scaled(x, splat(d->lift)) : x, broadcast(d->inverse));
}

#endif
