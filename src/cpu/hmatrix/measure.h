/* The measure of an array, as steps/cross.h defines it. */
#ifndef SHEAF_CPU_HMATRIX_MEASURE_H
#define SHEAF_CPU_HMATRIX_MEASURE_H

#include "cpu/hmatrix/vectors.h"

typedef struct extent {
    double squares; /* as they come, so they may overflow or underflow */
    real largest;
} extent;

static extent extent_of(const real *x, ptrdiff_t count)
{
    double squares = 0;
    vector largest = splat(0);
    for (ptrdiff_t start = 0; start < count; start += SUM_LENGTH) {
        const ptrdiff_t end = min64(count, start + SUM_LENGTH);
        vector even = splat(0), odd = splat(0);
        ptrdiff_t i = start;
        for (; i + 2 * LANES <= end; i += 2 * LANES) {
            const vector a = load(x + i), b = load(x + i + LANES);
            even = multiply_add(a, a, even);
            odd = multiply_add(b, b, odd);
            largest = maximum(maximum(absolute(a), absolute(b)), largest);
        }
        for (; i < end; i += LANES) {
            const vector a = load_up_to(x + i, end - i);
            even = multiply_add(a, a, even);
            largest = maximum(absolute(a), largest);
        }
        squares += lane_total(even + odd)[0];
    }
    return (extent){squares, largest_lane(largest)[0]};
}

/* The first real of that size. There must be one. */
static ptrdiff_t place_of(const real *x, ptrdiff_t count, real size)
{
    for (ptrdiff_t i = 0;; i += LANES) {
        const unsigned found = mask_bits(EQUAL(absolute(load_up_to(x + i, count - i)), splat(size)));
        if (found)
            return i + __builtin_ctz(found);
    }
}

/* For the arrays whose sum of squares is not to be trusted. */
OUT_OF_LINE measure measure_with_care(const real *x, ptrdiff_t count, real largest)
{
    int exponent = 0;
    (void)frexp(largest, &exponent);
    exponent = max32(DBL_MIN_EXP, min32(exponent, -DBL_MIN_EXP));
    const double factor = ldexp(1, -exponent);
    double squares = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        if (!isfinite(x[i]))
            return (measure){fabs(x[i]), (int32_t)(i / PARTS)};
        squares += (x[i] * factor) * (x[i] * factor);
    }
    return (measure){ldexp(sqrt(squares), exponent), (int32_t)(place_of(x, count, largest) / PARTS)};
}

static measure measure_of(const real *x, int32_t length)
{
    const ptrdiff_t count = (ptrdiff_t)length * PARTS;
    const extent e = extent_of(x, count);
    if (e.squares == 0 && e.largest == 0)
        return (measure){0, 0};
    if (RARELY(!(e.squares > REAL_MIN / (REAL_EPSILON * REAL_EPSILON) && e.squares <= DBL_MAX)))
        return measure_with_care(x, count, e.largest);
    return (measure){sqrt(e.squares), (int32_t)(place_of(x, count, e.largest) / PARTS)};
}

#endif
