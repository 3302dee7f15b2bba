/* Loads and stores at the end of an array, and of elements in single precision. */
#ifndef SHEAF_CPU_HMATRIX_VECTORS_H
#define SHEAF_CPU_HMATRIX_VECTORS_H

#include "cpu/hmatrix/kernels.h"
#include "cpu/simd/pack.h"

/* The next vector of the `left` reals that remain. */
INLINE vector load_up_to(const real *from, ptrdiff_t left)
{
    return left >= LANES ? load(from) : load_first(from, (int)left);
}

INLINE void store_up_to(real *to, vector v, ptrdiff_t left)
{
    if (left >= LANES)
        store(to, v);
    else
        store_first(to, v, (int)left);
}

/* LANES floats or, where a vector has eight doubles and is not `whole`, four and zeros. */
INLINE vector load_narrow(const float *from, bool whole)
{
#if IS_DOUBLE && X86_BITS == 512
    return _mm512_cvtps_pd(_mm256_maskz_loadu_ps(whole ? 0xff : 0x0f, from));
#elif IS_DOUBLE && X86_BITS == 256
    (void)whole;
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
#else
#define NARROW_LANE(l) (whole || (l) < 4 ? from[l] : 0)
    return (vector){EACH_LANE(NARROW_LANE)};
#endif
}

INLINE void store_narrow(float *to, vector v)
{
    typedef float floats __attribute__((vector_size(4 * LANES), aligned(4)));
    *(floats *)to = __builtin_convertvector(v, floats);
}

#endif
