/* The rounding error of a plain sum grows with its length, and in proportion to it where the terms are alike.
 * So a long one is formed in short parts, which are added with Kahan's compensation. */
#ifndef SHEAF_CPU_SIMD_LONG_SUM_H
#define SHEAF_CPU_SIMD_LONG_SUM_H

#include "cpu/simd/matrix.h"

enum { PART_TERMS = PLAIN_TERMS / 2 };

/* One in each lane. It starts as {0}. */
typedef struct long_sum {
    vector total;
    vector carry; /* what rounding has kept out of the total, unless that is not finite */
} long_sum;

INLINE void add_part(long_sum *sum, vector addend)
{
    const vector due = addend + sum->carry, total = sum->total + due, lost = due - (total - sum->total);
    *sum = (long_sum){total, choose(GREATER(splat(INFINITY), absolute(lost)), lost, splat(0))};
}

typedef struct long_pack_sum {
    long_sum re, im;
} long_pack_sum;

INLINE void add_pack_part(long_pack_sum *sum, pack addend)
{
    add_part(&sum->re, addend.re);
    if (IS_COMPLEX)
        add_part(&sum->im, addend.im);
}

INLINE pack totals_of(const long_pack_sum *sum)
{
    return (pack){sum->re.total, sum->im.total};
}

/* Long sums in the scratch, as three arrays of reals. */
typedef struct long_sums {
    real *parts, *totals, *carries;
    ptrdiff_t length; /* of each, in whole vectors */
} long_sums;

INLINE size_t long_sums_bytes(size_t bytes_of_totals)
{
    return 3 * (size_t)round_up((ptrdiff_t)bytes_of_totals, 64);
}

/* All start as zeros. */
static inline long_sums take_long_sums(char **scratch, ptrdiff_t reals)
{
    const ptrdiff_t length = round_up(reals, LANES);
    real *const parts = take(scratch, 3 * length * REAL_BYTES);
    memset(parts, 0, 3 * length * REAL_BYTES);
    return (long_sums){parts, parts + length, parts + 2 * length, length};
}

/* Adds the parts to the totals, and clears them. */
OUT_OF_LINE void add_parts(const long_sums *sums)
{
    const long_sums s = *sums;
    for (ptrdiff_t i = 0; i < s.length; i += LANES) {
        long_sum sum = {load(s.totals + i), load(s.carries + i)};
        add_part(&sum, load(s.parts + i));
        store(s.totals + i, sum.total);
        store(s.carries + i, sum.carry);
        store(s.parts + i, splat(0));
    }
}

#endif
