/* The rank in least squares, by incremental condition estimation (Bischof, 1990). Shared by C and CUDA.
 *
 * For the leading triangle R so far, it keeps a unit vector x whose `size` = ‖xᴴ·R‖ is near R's largest or
 * smallest singular value. A new column (w, gamma) makes it (keep·x·p, add), where alpha = xᴴ·w and p is the
 * sign of alpha·conj(gamma). The best `keep` and `add` are a left singular vector of
 * [size |alpha|; 0 |gamma|]. */
#ifndef SHEAF_STEPS_CONDITION_H
#define SHEAF_STEPS_CONDITION_H

#include "runtime/view.h"
#include <math.h>

/* What counts toward the rank of A·P = Q·R. */
typedef struct rank_rule {
    double rcond;        /* a leading triangle whose condition is at most 1/rcond, */
    bool unit_columns;   /* perhaps once its columns have unit length; */
    double least_pivot;  /* whose pivots are over this share of the first, */
    double least_length; /* whose columns' lengths are too, */
    /* and whose last column is not doubtful after a clear gap. A doubtful one makes the condition exceed
     * 1/doubtful_rcond, or has a pivot under `least_rest` of its own length. */
    double doubtful_rcond, least_rest;
    /* What is left of a column becomes zero once it is under this share of its length. It is rounding error,
     * but could pass for more than a column of far smaller scale. */
    double spent;
} rank_rule;

/* The default rcond, and the same for floats that a driver has converted to doubles. */
#define DEFAULT_RCOND (-1.0)
#define DEFAULT_RCOND_OF_FLOATS (-2.0)
/* For the first pass over floats: a member that then lacks full rank is solved again. */
#define TRUSTED_RCOND (-3.0)

/* NumPy's default. A matrix whose condition is well under its inverse has full rank by any default rule. */
SHARED_INLINE double rcond_by_size(bool single, int32_t rows, int32_t cols)
{
    return max32(rows, cols) * (single ? 0x1p-23 : 0x1p-52);
}

/* Without pivoting, QR moves each entry by ε times its column's length, which can wipe out a light row. That
 * costs little more than these bits, unless both A's condition and the ratio of two rows' largest entries
 * have more. Such a matrix is weighted, and needs its rows and columns pivoted (Powell and Reid, 1969). */
SHARED_INLINE int weighted_bits(bool single)
{
    return single ? 9 : 22;
}

/* The same for floats that are solved in double precision, which has these bits more. */
enum { WIDENED_BITS = 29 };

/* There, a row keeps the diagonal if its entry has this share of the column's norm. */
#define HEAVY_ENOUGH 0x1p-4f

/* Floats that have full rank at this rcond keep two digits or more. Kernels are fast only where a bound
 * proves that rank, and it overshoots the more, the larger and squarer A is. */
SHARED_INLINE double trusted_rcond(int32_t rows, int32_t cols)
{
    const float shorter = (float)min32(rows, cols), longer = (float)max32(1, max32(rows, cols));
    const float overshoot = shorter * shorter / (3 * longer);
    const double most = 0x1p-14, lowered = overshoot < 9 ? most / (1 << (int)overshoot) : 0;
    return fmin(most, fmax(lowered, rcond_by_size(true, rows, cols)));
}

/* A condition well under the inverse of this proves full rank. */
SHARED_INLINE double rcond_to_prove(double rcond, bool single, int32_t rows, int32_t cols)
{
    return rcond >= 0               ? rcond
           : rcond == TRUSTED_RCOND ? trusted_rcond(rows, cols)
                                    : rcond_by_size(single, rows, cols);
}

/* The rule for sheaf_lstsq's `rcond`. By default a column counts whatever its unit, unless it is so small
 * that it may be nothing but rounding error. NumPy solves floats in double precision, so for them it goes by
 * that. */
SHARED_INLINE rank_rule rank_rule_for(double rcond, bool single, int32_t rows, int32_t cols)
{
    if (rcond == TRUSTED_RCOND)
        rcond = trusted_rcond(rows, cols);
    const double in_double = rcond_by_size(false, rows, cols), steps = min32(rows, cols), epsilon = 0x1p-23;
    rank_rule rule = {rcond, rcond < 0, 0, 0, 0, 0, 0};
    if (rcond >= 0)
        return rule;
    /* SciPy keeps a condition of up to 1/ε. */
    if (single || rcond == DEFAULT_RCOND_OF_FLOATS) {
        /* The errors of a column that was computed from others grow as the root of their number, and what is
         * left of it also has theirs. */
        rule.rcond = epsilon;
        rule.least_pivot = in_double;
        rule.doubtful_rcond = fmin((double)max32(rows, cols), fmax(4.0, sqrt(steps))) * epsilon;
        rule.least_rest = fmax(rule.doubtful_rcond, steps / 2 * epsilon);
    } else {
        rule.rcond = rule.least_length = in_double;
        rule.least_pivot = 0x1p-52;
    }
    /* A wide A's rows of small scale may lie in what is left. */
    rule.spent = rows >= cols ? fmax(rule.rcond, rule.doubtful_rcond) : 0;
    return rule;
}

/* For a weighted matrix whose rank is known to be higher than its rule says: see level.h. */
SHARED_INLINE rank_rule least_pivot_alone(rank_rule rule)
{
    rule.rcond = rule.least_length = rule.spent = 0;
    return rule;
}

/* Floats have full rank by default if R, with columns of unit length, has an inverse well under the inverse
 * of this. Such an R has a norm of up to the root of its order. */
SHARED_INLINE double unit_rcond_to_prove(int32_t rows, int32_t cols)
{
    const rank_rule rule = rank_rule_for(DEFAULT_RCOND_OF_FLOATS, false, rows, cols);
    return fmax(rule.doubtful_rcond * sqrt((double)cols), rule.least_rest);
}

/* A proof of full rank takes the norm of R⁻¹ times that of R, or in this case times R's longest column. */
SHARED_INLINE bool proves_by_columns(double rcond, bool single)
{
    return rcond == DEFAULT_RCOND_OF_FLOATS || (single && rcond == DEFAULT_RCOND);
}

/* It holds if that product is well under the inverse of this. */
SHARED_INLINE double rcond_of_proof(double rcond, bool single, int32_t rows, int32_t cols)
{
    return fmax(proves_by_columns(rcond, single) ? unit_rcond_to_prove(rows, cols)
                                                 : rcond_to_prove(rcond, single, rows, cols),
                single ? 0x1p-23 : 0x1p-52);
}

/* Without a proof, such an A is pivoted as its R. That of a nearly square one would spare no time, and only
 * add its rounding errors. */
SHARED_INLINE bool is_tall_fit(int32_t rows, int32_t cols)
{
    return rows - cols >= cols / 4;
}

/* Whether a column counts, whose pivot is `rest` in its unit, and that `length` times the first's. It lowers
 * the estimate of the smallest singular value from `before`. Rounding errors lie far under the last sound
 * value, while a beam's values fall slowly.
 */
SHARED_INLINE bool keeps_column(const rank_rule *rule, double before, double smallest, double largest,
                                double rest, double length)
{
    const double clear_gap = 128;
    const bool is_doubtful = smallest < largest * rule->doubtful_rcond || rest < rule->least_rest;
    return smallest > 0 && length >= rule->least_length && smallest / largest >= rule->rcond &&
           !(is_doubtful && before > clear_gap * smallest);
}

typedef struct estimate {
    double size, keep, add;
} estimate;

/* `size` is positive. `alpha` and `gamma` are moduli. */
SHARED_INLINE estimate extend_estimate(double size, double alpha, double gamma, bool largest)
{
    const double unit = fmax(size, fmax(alpha, gamma)), f = size / unit, g = alpha / unit, h = gamma / unit;
    /* The matrix times its transpose is [top off; off bottom]. */
    const double top = f * f + g * g, off = g * h, bottom = h * h, half_gap = (top - bottom) / 2;
    const double radius = sqrt(half_gap * half_gap + off * off), most = sqrt((top + bottom) / 2 + radius);
    double c = half_gap >= 0 ? half_gap + radius : off, s = half_gap >= 0 ? off : radius - half_gap;
    const double length = sqrt(c * c + s * s);
    c = length > 0 ? c / length : 1;
    s = length > 0 ? s / length : 0;
    /* The product of the two singular values is the determinant. */
    const estimate large = {most * unit, c, s}, small = {fmin(size, gamma) * (fmax(f, h) / most), -s, c};
    return largest ? large : small;
}

#endif
