/* Numbers of any type that lie in host memory. */
#ifndef SHEAF_RUNTIME_HOST_VALUES_H
#define SHEAF_RUNTIME_HOST_VALUES_H

#include "runtime/view.h"
#include <complex.h>

static inline double real_at(sheaf_type type, const void *values, int64_t i)
{
    return real_type(type) == SHEAF_F32 ? ((const float *)values)[i] : ((const double *)values)[i];
}

static inline double complex element_at(sheaf_type type, const void *values, int64_t i)
{
    return is_complex(type) ? real_at(type, values, 2 * i) + I * real_at(type, values, 2 * i + 1)
                            : real_at(type, values, i);
}

#endif
