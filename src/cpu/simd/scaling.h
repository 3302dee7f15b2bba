/* Sums of squares are first formed as they are. What is here tells when that was safe, and scales by powers
 * of two when it was not. */
#ifndef SHEAF_CPU_SIMD_SCALING_H
#define SHEAF_CPU_SIMD_SCALING_H

#include "cpu/simd/long_sum.h"

/* Between these, the terms that underflowed do not matter, and a small multiple of the sum is finite. */
#define LEAST_SQUARE (REAL_MIN / (REAL_EPSILON * REAL_EPSILON))
#define MOST_SQUARE (REAL_MAX / 16)

INLINE bool is_safe_square(real sum)
{
    return sum > LEAST_SQUARE && sum < MOST_SQUARE;
}

INLINE mask safe_squares(vector sum)
{
    return GREATER(sum, splat(LEAST_SQUARE)) & GREATER(splat(MOST_SQUARE), sum);
}

/* NaN if either is. */
INLINE real larger_real(real a, real b)
{
    return a > b || isnan(a) ? a : b;
}

/* NaN in the lanes where either is. */
INLINE vector larger_sizes(vector a, vector b)
{
    return choose(GREATER(a, splat(-1)), maximum(a, b), a);
}

INLINE real largest_size(vector sizes)
{
    return mask_bits(GREATER(sizes, splat(-1))) == ALL_LANES ? largest_lane(sizes)[0] : NAN;
}

/* The largest real or imaginary part by size, or NaN if there is one. */
OUT_OF_LINE real largest_part(const matrix *m)
{
    const matrix lines = in_fewest_lines(m);
    vector largest = splat(0);
    real others = 0;
    for (int32_t i = 0; i < lines.rows; i++) {
        int32_t j = 0;
        if (lines.col_step == PARTS && (!IS_COMPLEX || lines.im == 1))
            for (; j <= lines.cols - LANES / PARTS; j += LANES / PARTS)
                largest = larger_sizes(largest, absolute(load(address(&lines, i, j))));
        for (; j < lines.cols; j++)
            for (int p = 0; p < PARTS; p++)
                others = larger_real(others, MATH(fabs)(address(&lines, i, j)[p * lines.im]));
    }
    return larger_real(largest_size(largest), others);
}

/* The nearest exponent whose power of two, and its inverse, are normal. */
INLINE int normal_exponent(int exponent)
{
    return max32(2 - REAL_MAX_EXP, min32(exponent, REAL_MAX_EXP - 2));
}

/* The power of two to divide by, so that a finite `size` comes near 1. */
static inline int excess_exponent(real size)
{
    int exponent = 0;
    (void)MATH(frexp)(size, &exponent);
    return normal_exponent(exponent);
}

OUT_OF_LINE void divide_by_power(const matrix *m, int exponent)
{
    const matrix lines = in_lines(m);
    const real factor = MATH(ldexp)(1, -exponent);
    for (int32_t i = 0; i < lines.rows; i++)
        for (int32_t j = 0; j < lines.cols; j++)
            for (int p = 0; p < PARTS; p++)
                address(&lines, i, j)[p * lines.im] *= factor;
}

/* The Frobenius norm, for any entries. */
OUT_OF_LINE real scaled_norm(const matrix *m)
{
    const real largest = largest_part(m);
    if (largest == 0 || !isfinite(largest))
        return largest;
    const matrix lines = in_lines(m);
    const int exponent = excess_exponent(largest);
    const vector factor = splat(MATH(ldexp)(1, -exponent));
    long_sum sum = {0};
    for (int32_t i = 0; i < lines.rows; i++)
        for (int32_t j = 0; j < lines.cols; j++)
            add_part(&sum, plus_square(splat(0), scaled(broadcast(entry(&lines, i, j)), factor)));
    return MATH(ldexp)(MATH(sqrt)(sum.total[0]), exponent);
}

/* The same for one of the caller's matrices. */
OUT_OF_LINE real frobenius_norm(const matrix *m)
{
    const matrix lines = in_lines(m);
    long_sum total = {0};
    vector sum = splat(0);
    for (int32_t i = 0, terms = 0; i < lines.rows; i++) {
        for (ptrdiff_t j = 0; j < lines.cols; j += LANES) {
            const int count = (int)min64(LANES, lines.cols - j);
            sum = plus_square(sum, gather_entries(address(&lines, i, j), lines.col_step, count));
            if (RARELY(++terms == PART_TERMS / 2)) {
                add_part(&total, sum);
                sum = splat(0);
                terms = 0;
            }
        }
    }
    add_part(&total, sum);
    const real squares = lane_total(total.total)[0];
    return is_safe_square(squares) ? MATH(sqrt)(squares) : scaled_norm(m);
}

#endif
