/* The determinant from LU factors. */
#ifndef SHEAF_CPU_FACTOR_DETERMINANT_H
#define SHEAF_CPU_FACTOR_DETERMINANT_H

#include "cpu/simd/matrix.h"
#include "steps/determinant.h"
#include "steps/doubt.h"

/* Over a ratio, which cannot overflow as a multiple could. */
#define UNEVEN_SHARE ((real)1 / uneven_ratio(IS_DOUBLE))

INLINE vector largest_of(vector so_far, const real *from, ptrdiff_t count)
{
    for (; count >= LANES; count -= LANES, from += LANES)
        so_far = maximum(so_far, absolute(load(from)));
    return count ? maximum(so_far, absolute(load_first(from, (int)count))) : so_far;
}

/* `factors` is a packed copy, or has contiguous rows or columns. */
static bool is_uneven(const matrix *factors)
{
    const bool split = factors->im != 1, by_rows = split || has_contiguous_rows(factors);
    vector largest = splat(0);
    double least = INFINITY;
    for (int32_t k = 0; k < factors->rows; k++) {
        const real *line = address(factors, by_rows ? k : 0, k);
        const ptrdiff_t length = by_rows ? factors->cols - k : k + 1;
        largest = largest_of(largest, line, split ? length : length * PARTS);
        if (IS_COMPLEX && split)
            largest = largest_of(largest, line + factors->im, length);
        const scalar pivot = entry(factors, k, k);
        const double size = larger_of(fabs(pivot.re), fabs(pivot.im));
        least = size < least ? size : least;
    }
    return largest_lane(largest)[0] * UNEVEN_SHARE > least;
}

static void write_determinant(const solve_task *t, int64_t i, const matrix *factors, bool odd)
{
    pivot_product product = {{odd ? -1 : 1, 0}, 0};
    for (int32_t j = 0; j < factors->rows; j++) {
        const scalar pivot = entry(factors, j, j);
        take_in_pivot(&product, wide_of(pivot.re, pivot.im));
    }
    store_determinant(t, i, product);
}

/* Returns member i's failure or doubt. After a failure `factors` is not read. */
static int32_t conclude_determinant(const solve_task *t, int64_t i, int32_t failure, const matrix *factors,
                                    bool odd)
{
    failure = determinant_doubt(failure, factors->rows, !failure && is_uneven(factors));
    if (failure)
        store_failed_determinant(t, i, failure);
    else
        write_determinant(t, i, factors, odd);
    return failure;
}

#endif
