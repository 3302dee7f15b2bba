/* When a solve doubts its factors, and what it then does. Shared by C and CUDA.
 *
 * 1. Every kernel probes its U, at the cost of half a substitution. It solves U·z = g for a g whose entries
 * are near 1. Were a pivot lost to cancellation, or U near singular, the terms |uᵢⱼ|·|zⱼ| would be huge. It
 * also compares each pivot with its column of A, and with its row of U, and what was eliminated from each row
 * with that row of A.
 * 2. A member that stands out is examined in O(n²), by steps/examine.h. Most are only badly scaled, and go
 * on.
 * 3. The rest keep their X as it was, and get a doubt in place of a failure. The `redo` kernel then solves
 *    them by steps/redo.h, which alone calls a matrix singular.
 *
 * A determinant has no probe, and goes to step 3 if its U is uneven: see `uneven_ratio`. */
#ifndef SHEAF_STEPS_DOUBT_H
#define SHEAF_STEPS_DOUBT_H

#include "backend/factor.h"
#include <math.h>

/* The doubts are the values of info under this. */
enum { DOUBTS = -16 };

/* `pivot` counts from 1, and is the one to report if the matrix turns out to be singular. */
SHARED_INLINE int32_t doubt_about(int32_t pivot)
{
    return DOUBTS - pivot;
}

SHARED_INLINE bool is_doubt(int32_t info)
{
    return info < DOUBTS;
}

SHARED_INLINE int32_t doubted_pivot(int32_t doubt)
{
    return DOUBTS - doubt;
}

/* What becomes of a factorization's failure in a solve. Bad scaling or growth can cause either kind in a
 * regular matrix, but not in Cholesky's method, where only more precision helps. */
SHARED_INLINE int32_t doubt_after(int32_t failure, int32_t order, bool positive, bool is_double)
{
    return !failure || (positive && is_double) ? failure : doubt_about(failure > 0 ? failure : order);
}

/* Row i passes the probe if Σⱼ |uᵢⱼ|·|zⱼ| + weight·|uᵢᵢ·zᵢ| is under `most`, with j > i. */
typedef struct probe_limit {
    float most, weight;
    /* Where g's signs are fixed, zⱼ may be small by chance. So |zⱼ| + floor/|uⱼⱼ| stands for it. Cholesky's
     * limit has little margin, and its floor catches by itself every pivot that has lost half its digits. */
    float floor;
} probe_limit;

/* Entry i of such a g. No two are in a simple ratio, which a matrix with equal rows would cancel. */
SHARED_INLINE float probe_entry(int32_t i)
{
    return 1 - (float)((uint32_t)i * 40503 % 65536) * 0x1p-17F;
}

/* Up to this order the weight is 0. */
enum { UNWEIGHTED_ORDER = 64 };

/* A singular matrix gives 1/ε, or its root with Cholesky's factor, but for what L adds to the error in a
 * pivot. That can be n-fold in a long chain such as a Laplacian, whose sums are short: hence the weight.
 * Floats have less margin, so that only one random matrix of order 32 in a thousand fails. */
SHARED_INLINE probe_limit limit_of_probe(int32_t order, bool positive, bool is_double)
{
    const float most = positive ? (is_double ? 0x1p18F : 0x1p8F) : (is_double ? 0x1p40F : 0x1p16F);
    const float length = order > UNWEIGHTED_ORDER ? (float)order / 16 : 0;
    const probe_limit limit = {most, positive ? sqrtf(length) : length,
                               !positive   ? 1.0F
                               : is_double ? 64.0F
                                           : 8.0F};
    return limit;
}

/* A pivot has grown if it is this many times all of its column of A. Random matrices stay near the root of
 * their order, and Hadamard's reach the order. */
SHARED_INLINE int32_t growth_limit(int32_t order)
{
    return 16 + 2 * order;
}

/* No pivot before this one, counted from 0, can get there. */
enum { FIRST_GROWING_PIVOT = 4 };

/* A row is swamped if elimination adds 2 to this power times its largest entry to it. The solution then loses
 * about as many bits. Partial pivoting prevents that only among rows of one scale: a small row that is passed
 * over again and again can grow by a factor in each step, while no pivot shows it. */
SHARED_INLINE int swamping_bits(bool is_double)
{
    return is_double ? 16 : 8;
}

/* A row of U is wide if it has entries of 2 to this power times its pivot. Either the columns' units are that
 * far apart, or the row swamps those below it. Pivots that rise as much stand out too, if rows were swapped:
 * a row can then grow unseen beside one entry in large units. */
SHARED_INLINE int widening_bits(bool is_double)
{
    return is_double ? 22 : 10;
}

/* A pivot has sunk if an entry of 2 to this power times its size was eliminated from its row. Unless it has
 * cancelled, its column is in small units, which lift the noise in an entry of X that should be 0. Under
 * the limit, that noise stays 8 bits below the other entries. Chemistry's sound Jacobians reach 42 bits. */
SHARED_INLINE int sinking_bits(bool is_double)
{
    return (is_double ? 53 : 24) - 8;
}

/* U is uneven if an entry is over this many times the smallest pivot, each by its larger part. Rounding that
 * entry may have cost the pivot most of its digits, whether by scaling, growth or cancellation. */
SHARED_INLINE float uneven_ratio(bool is_double)
{
    return is_double ? 0x1p32F : 0x1p13F;
}

/* What becomes of a factorization's failure in a determinant. A doubt about a pivot past the last means that
 * none was zero. */
SHARED_INLINE int32_t determinant_doubt(int32_t failure, int32_t order, bool uneven)
{
    if (failure == SHEAF_INFO_BAD_SHAPE || !(failure || uneven))
        return failure;
    return doubt_about(failure > 0 ? failure : order + 1);
}

/* The room of the two steps, in bytes. Each is a multiple of 16. */

SHARED_INLINE int64_t examining_bytes(int64_t order, bool complex_type)
{
    return (order + 3) / 4 * 4 * (complex_type ? 44 : 28);
}

/* The columns of X that are solved together. Small members have little room. */
SHARED_INLINE int32_t redo_strip(int64_t order, int64_t cols)
{
    return (int32_t)min64(cols, order > 32 ? 32 : 4);
}

/* An odd distance between columns spreads them over banks and the sets of caches. */
SHARED_INLINE int64_t redo_pitch(int64_t order)
{
    return order | 1;
}

/* `cols` are those of X. The inverse needs a copy of A, which X may overwrite. */
SHARED_INLINE int64_t redo_bytes(sheaf_type type, solve_goal goal, int64_t order, int64_t cols)
{
    const int64_t numbers = redo_pitch(order) * (order + 2 * redo_strip(order, cols));
    const int64_t copy = goal == GOAL_INVERSE ? order * order * element_size(type) : 0;
    return divide_up(numbers * (is_complex(type) ? 16 : 8) + copy + 12 * order + 256, 16) * 16 +
           examining_bytes(order, is_complex(type));
}

#endif
