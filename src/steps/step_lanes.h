/* For steps that C and CUDA share, in which one item is the work of a warp on a GPU, and of one thread on a
 * CPU or where ONE_LANE_STEPS is defined. All lanes of an item call the joining functions together, and get
 * the same result. */
#ifndef SHEAF_STEPS_STEP_LANES_H
#define SHEAF_STEPS_STEP_LANES_H

#include "runtime/view.h"
#include <math.h>

#if defined __CUDA_ARCH__ && !defined ONE_LANE_STEPS
#include "cuda/platform/warp.cuh"
#define STEP_LANES WARP_SIZE
#define STEP_LANE ((int32_t)threadIdx.x % STEP_LANES)
#define FROM_LANE(x, distance) shuffle_across(x, distance)
#define AWAIT_LANES() __syncwarp()
#else
#define STEP_LANES 1
#define STEP_LANE 0
#define FROM_LANE(x, distance) (x)
#define AWAIT_LANES() ((void)0)
#endif

/* For the innermost loops. A GPU's division branches, which would keep their turns from overlapping, so it
 * takes the includer's reciprocal of a normal number. Its code is compiled not to fuse on its own. */
#ifdef __CUDA_ARCH__
#define QUOTIENT(x, y) (reciprocal(y) * (x))
#define PLUS_PRODUCT(sum, x, y) fma(x, y, sum)
#else
#define QUOTIENT(x, y) ((x) / (y))
#define PLUS_PRODUCT(sum, x, y) ((sum) + (x) * (y))
#endif

/* Longer code would overflow a GPU's instruction cache. */
#ifdef __CUDA_ARCH__
#define FOUR_AT_A_TIME _Pragma("unroll 4")
#else
#define FOUR_AT_A_TIME
#endif

#define FOR_LANES(i, first, end)                                                                             \
    FOUR_AT_A_TIME for (int32_t i = (first) + STEP_LANE; (i) < (end); (i) += STEP_LANES)

SHARED_INLINE double lanes_sum(double x)
{
    for (int distance = 1; distance < STEP_LANES; distance *= 2)
        x += FROM_LANE(x, distance);
    return x;
}

SHARED_INLINE double lanes_product(double x)
{
    for (int distance = 1; distance < STEP_LANES; distance *= 2)
        x *= FROM_LANE(x, distance);
    return x;
}

SHARED_INLINE double lanes_max(double x)
{
    for (int distance = 1; distance < STEP_LANES; distance *= 2)
        x = fmax(x, FROM_LANE(x, distance));
    return x;
}

#endif
