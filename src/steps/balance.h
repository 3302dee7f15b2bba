/* Bringing a matrix near 1, where nothing overflows and no bits are lost to underflow. Shared by C and CUDA.
 */
#ifndef SHEAF_STEPS_BALANCE_H
#define SHEAF_STEPS_BALANCE_H

#include "runtime/view.h"
#include <math.h>

/* The power of 2 for a matrix whose largest entry has this size. It is 0 for a size of 0, or one that is not
 * finite. */
SHARED_INLINE int balancing_power(double size)
{
    return size > 0 && size < INFINITY ? -ilogb(size) : 0;
}

/* The same for member i of an array of sizes, which are real, of the precision of `type`. NULL gives 0. */
SHARED_INLINE int member_power(const void *sizes, sheaf_type type, int64_t i)
{
    if (!sizes)
        return 0;
    return balancing_power(real_type(type) == SHEAF_F32 ? ((const float *)sizes)[i]
                                                        : ((const double *)sizes)[i]);
}

#endif
