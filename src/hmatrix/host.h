/* Arithmetic on a few of the matrix's numbers that have been fetched to the host. */
#ifndef SHEAF_HMATRIX_HOST_H
#define SHEAF_HMATRIX_HOST_H

#include "runtime/host_values.h"
#include <math.h>

static inline double magnitude(double complex x)
{
    return fabs(creal(x)) + fabs(cimag(x));
}

/* The 2-norm of `count` elements that lie `step` apart. */
static inline double host_norm(sheaf_type type, const void *values, int64_t count, int64_t step)
{
    double largest = 0, squares = 0;
    for (int64_t i = 0; i < count; i++) {
        const double size = magnitude(element_at(type, values, i * step));
        largest = size > largest ? size : largest;
    }
    for (int64_t i = 0; largest > 0 && i < count; i++) {
        const double complex x = element_at(type, values, i * step) / largest;
        squares += creal(x) * creal(x) + cimag(x) * cimag(x);
    }
    return largest * sqrt(squares);
}

static inline uint64_t scrambled(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

#endif
