/* One value of a sparse matrix. A complex one is a vector of its two parts, so + adds either kind. */
#ifndef SHEAF_CPU_SPARSE_VALUE_H
#define SHEAF_CPU_SPARSE_VALUE_H

#include "cpu/simd/vector.h"
#include "cpu/sparse/kernels.h"

#if IS_COMPLEX
typedef real value __attribute__((vector_size(2 * sizeof(real)), aligned(sizeof(real))));

static inline value value_of(sheaf_scalar s)
{
    return (value){(real)s.re, (real)s.im};
}

static inline value times(value a, value b)
{
    const value straight = (value){a[0], a[0]} * b, crossed = (value){a[1], a[1]} * (value){b[1], b[0]};
    return (value){(straight - crossed)[0], (straight + crossed)[1]};
}

static inline value conjugate_if(bool conjugated, value a)
{
    return conjugated ? (value){a[0], -a[1]} : a;
}
#else
typedef real value;

static inline value value_of(sheaf_scalar s)
{
    return (real)s.re;
}

static inline value times(value a, value b)
{
    return a * b;
}

static inline value conjugate_if(bool conjugated, value a)
{
    (void)conjugated;
    return a;
}
#endif

enum { VECTOR_VALUES = VECTOR_BYTES / sizeof(value) };

/* `times`, for a vector of values. */
INLINE vector times_each(value a, vector x)
{
#if IS_COMPLEX
#define OTHER_PART(l) ((l) ^ 1)
#define SIGN_OF_PART(l) ((l) % 2 ? 1 : -1)
    return splat(a[0]) * x + splat(a[1]) * (vector){EACH_LANE(SIGN_OF_PART)} * SHUFFLE(x, x, OTHER_PART);
#else
    return splat(a) * x;
#endif
}

/* A factor of 1 changes nothing, whereas a complex product would turn an infinity into NaN. */
typedef struct factor {
    value by;
    bool is_zero, is_one;
} factor;

static inline factor factor_of(sheaf_scalar s)
{
    return (factor){value_of(s), s.re == 0 && s.im == 0, s.re == 1 && s.im == 0};
}

static inline value scaled(factor f, value a)
{
    return IS_COMPLEX && f.is_one ? a : times(f.by, a);
}

#endif
