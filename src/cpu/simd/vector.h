/* Vectors of reals. All that depends on the instruction set is here, beside a portable form. */
#ifndef SHEAF_CPU_SIMD_VECTOR_H
#define SHEAF_CPU_SIMD_VECTOR_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef __clang__
/* GCC cannot see that one unrolled step sets what the later ones read. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* INLINE is for functions whose constant arguments choose the shape of the code. Under a sanitizer all those
 * shapes would take far too long to compile, so the same source then runs as plain loops. */
#ifdef COMPACT_KERNELS
#define INLINE static inline
#define UNROLLED
#else
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif
#endif
/* A loop over first <= i < end, within a constant `most`. Clang unrolls a nest of loops, or one that has a
 * `break`, only if their own bounds are constants. */
#define UNROLLED_WITHIN(i, first, end, most)                                                                 \
    UNROLLED                                                                                                 \
    for (int(i) = 0; (i) < (most); (i)++)                                                                    \
        if ((i) >= (first) && (i) < (end))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define ALIGNED __attribute__((aligned(VECTOR_BYTES)))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#if IS_DOUBLE
typedef double real;
typedef int64_t lane_int;
#define REAL_BYTES 8
#define REAL_MIN DBL_MIN
#define REAL_MAX DBL_MAX
#define REAL_EPSILON DBL_EPSILON
#define REAL_MAX_EXP DBL_MAX_EXP
#define MATH(name) name
#define BY_PRECISION(for_single, for_double) for_double
#else
typedef float real;
typedef int32_t lane_int;
#define REAL_BYTES 4
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#define REAL_EPSILON FLT_EPSILON
#define REAL_MAX_EXP FLT_MAX_EXP
#define MATH(name) name##f
#define BY_PRECISION(for_single, for_double) for_single
#endif

#if VECTOR_BYTES == 64 && defined(__AVX512F__)
#include <immintrin.h>
#define X86_BITS 512
#define X86(name) BY_PRECISION(_mm512_##name##_ps, _mm512_##name##_pd)
#elif VECTOR_BYTES == 32 && defined(__AVX2__)
#include <immintrin.h>
#define X86_BITS 256
#define X86(name) BY_PRECISION(_mm256_##name##_ps, _mm256_##name##_pd)
#elif VECTOR_BYTES == 16 && defined(__SSE2__)
#include <emmintrin.h>
#define X86_BITS 128
#define X86(name) BY_PRECISION(_mm_##name##_ps, _mm_##name##_pd)
#else
#define X86_BITS 0
#endif

typedef real vector __attribute__((vector_size(VECTOR_BYTES)));
typedef lane_int int_vector __attribute__((vector_size(VECTOR_BYTES)));
/* 128 bits, the unit that moves between memory and any part of a vector without a shuffle. */
typedef real granule __attribute__((vector_size(16)));

enum { LANES = VECTOR_BYTES / REAL_BYTES, GRANULE = 16 / REAL_BYTES, GRANULES = VECTOR_BYTES / 16 };

/* The list f(0), f(1), ... for every lane. */
#define FOUR_LANES(f, l) f((l)), f((l) + 1), f((l) + 2), f((l) + 3)
#if VECTOR_BYTES / REAL_BYTES == 2
#define EACH_LANE(f) f(0), f(1)
#elif VECTOR_BYTES / REAL_BYTES == 4
#define EACH_LANE(f) FOUR_LANES(f, 0)
#elif VECTOR_BYTES / REAL_BYTES == 8
#define EACH_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4)
#else
#define EACH_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4), FOUR_LANES(f, 8), FOUR_LANES(f, 12)
#endif

/* Lane l of the result is lane source(l) of a followed by b. */
#ifdef __clang__
#define SHUFFLE(a, b, source) __builtin_shufflevector(a, b, EACH_LANE(source))
#else
#define SHUFFLE(a, b, source) __builtin_shuffle(a, b, (int_vector){EACH_LANE(source)})
#endif

#define LANE_NUMBERS ((int_vector){EACH_LANE()})

INLINE vector splat(real x)
{
    return x - (vector){0};
}

INLINE vector load(const real *from)
{
    typedef vector unaligned __attribute__((aligned(REAL_BYTES)));
    return *(const unaligned *)from;
}

INLINE void store(real *to, vector v)
{
    typedef vector unaligned __attribute__((aligned(REAL_BYTES)));
    *(unaligned *)to = v;
}

/* To an aligned place. Other threads see such stores only after finish_stores. */
INLINE void store_past_caches(real *to, vector v)
{
#if X86_BITS
    X86(stream)(to, v);
#else
    store(to, v);
#endif
}

INLINE void finish_stores(void)
{
#if X86_BITS
    _mm_sfence();
#endif
}

/* Keeps the compiler from loading v again for each instruction that uses it. */
INLINE vector in_register(vector v)
{
#if X86_BITS >= 256
    __asm__("" : "+v"(v));
#endif
    return v;
}

INLINE granule load_granule(const real *from)
{
    typedef granule unaligned __attribute__((aligned(REAL_BYTES)));
    return *(const unaligned *)from;
}

INLINE void store_granule(real *to, granule g)
{
    typedef granule unaligned __attribute__((aligned(4), may_alias)); /* pivots are stored this way too */
    *(unaligned *)to = g;
}

/* a·b + c. The compiler fuses nothing by itself, so every path through the kernels rounds alike. */
INLINE vector multiply_add(vector a, vector b, vector c)
{
#if X86_BITS >= 256
    return X86(fmadd)(a, b, c);
#elif defined(__aarch64__)
    UNROLLED
    for (int l = 0; l < LANES; l++)
        c[l] = MATH(fma)(a[l], b[l], c[l]);
    return c;
#else
    return a * b + c;
#endif
}

/* c - a·b */
INLINE vector multiply_subtract(vector a, vector b, vector c)
{
#if X86_BITS >= 256
    return X86(fnmadd)(a, b, c);
#else
    return multiply_add(-a, b, c);
#endif
}

INLINE vector absolute(vector v)
{
    return (vector)((int_vector)v & ~(int_vector)splat((real)-0.0));
}

INLINE vector square_root(vector v)
{
#if X86_BITS
    return X86(sqrt)(v);
#else
    UNROLLED
    for (int l = 0; l < LANES; l++)
        v[l] = MATH(sqrt)(v[l]);
    return v;
#endif
}

/* A condition for each lane. The comparisons are false for NaN. */
#if X86_BITS == 512
typedef BY_PRECISION(__mmask16, __mmask8) mask;
#define GREATER(a, b) BY_PRECISION(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)(a, b, _CMP_GT_OQ)
#define EQUAL(a, b) BY_PRECISION(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)(a, b, _CMP_EQ_OQ)
#else
typedef int_vector mask;
#define GREATER(a, b) ((mask)((a) > (b)))
#define EQUAL(a, b) ((mask)((a) == (b)))
#endif

/* Bit l tells whether lane l holds. */
INLINE unsigned mask_bits(mask m)
{
#if X86_BITS == 512
    return m;
#elif X86_BITS
    return (unsigned)X86(movemask)((vector)m);
#else
    unsigned bits = 0;
    UNROLLED
    for (int l = 0; l < LANES; l++)
        bits |= (unsigned)m[l] & 1U << l;
    return bits;
#endif
}

enum { ALL_LANES = (1 << LANES) - 1 };

/* Lanes 0 to count - 1, for a count from 0 to LANES. */
INLINE mask first_lanes(int count)
{
#if X86_BITS == 512
    return (mask)((1U << count) - 1);
#else
#define ALL_ONES(l) (-1)
    static const lane_int edge[2 * LANES] = {EACH_LANE(ALL_ONES)};
    mask m;
    memcpy(&m, edge + LANES - count, sizeof m);
    return m;
#endif
}

INLINE mask only_lane(int l)
{
#if X86_BITS == 512
    return (mask)(1U << l);
#else
    static const lane_int spike[2 * LANES] = {[LANES] = -1};
    mask m;
    memcpy(&m, spike + LANES - l, sizeof m);
    return m;
#endif
}

INLINE vector choose(mask m, vector yes, vector no)
{
#if X86_BITS == 512
    return X86(mask_blend)(m, no, yes);
#elif X86_BITS == 256
    /* GCC puts a needless comparison before the intrinsic. */
    __asm__(BY_PRECISION("vblendvps", "vblendvpd") " %3, %2, %1, %0" : "=x"(no) : "x"(no), "x"(yes), "x"(m));
    return no;
#else
    return (vector)((m & (mask)yes) | (~m & (mask)no));
#endif
}

INLINE mask equal_ints(int_vector a, int_vector b)
{
#if X86_BITS == 512
    return BY_PRECISION(_mm512_cmpeq_epi32_mask, _mm512_cmpeq_epi64_mask)((__m512i)a, (__m512i)b);
#else
    return a == b;
#endif
}

/* Lane l of `one` and the other lanes of `rest`, for a constant l. */
INLINE vector with_lane(int l, vector one, vector rest)
{
#if X86_BITS == 512 || defined(__clang__)
    return choose(only_lane(l), one, rest);
#else
    return __builtin_shuffle(rest, one, LANE_NUMBERS + ((LANE_NUMBERS == l) & LANES));
#endif
}

/* Lane l is real number places[l] of two or three vectors in a row. The places are constants. */
INLINE vector picked_from(int count, const vector from[3], int_vector places)
{
#ifdef __clang__
    (void)count;
#define PICKED(l) from[places[l] / LANES][places[l] % LANES]
    return (vector){EACH_LANE(PICKED)};
#else
    const int_vector late = places >= 2 * LANES;
    const vector early = __builtin_shuffle(from[0], from[1], places & ~late);
    return count == 2 ? early
                      : __builtin_shuffle(early, from[2], (LANE_NUMBERS & ~late) | ((places - LANES) & late));
#endif
}

/* b if either is NaN. */
INLINE vector maximum(vector a, vector b)
{
#if X86_BITS
    return X86(max)(a, b);
#else
    return choose(GREATER(a, b), a, b);
#endif
}

/* Likewise. */
INLINE vector minimum(vector a, vector b)
{
#if X86_BITS
    return X86(min)(a, b);
#else
    return choose(GREATER(b, a), a, b);
#endif
}

/* Lane l, in every lane. */
INLINE vector lane_everywhere(vector v, int l)
{
#if X86_BITS == 512
    return X86(permutexvar)((__m512i)((int_vector){0} + l), v);
#else
    return splat(v[l]);
#endif
}

/* The largest lane, in every lane. None may be NaN. */
INLINE vector largest_lane(vector v)
{
#define ACROSS_1(l) ((l) ^ 1)
#define ACROSS_2(l) (((l) ^ 2) % LANES)
#define ACROSS_4(l) (((l) ^ 4) % LANES)
#define ACROSS_8(l) (((l) ^ 8) % LANES)
    v = maximum(v, SHUFFLE(v, v, ACROSS_1));
    v = LANES > 2 ? maximum(v, SHUFFLE(v, v, ACROSS_2)) : v;
    v = LANES > 4 ? maximum(v, SHUFFLE(v, v, ACROSS_4)) : v;
    return LANES > 8 ? maximum(v, SHUFFLE(v, v, ACROSS_8)) : v;
}

/* The sum of the lanes, in every lane. */
INLINE vector lane_total(vector v)
{
    v += SHUFFLE(v, v, ACROSS_1);
    v = LANES > 2 ? v + SHUFFLE(v, v, ACROSS_2) : v;
    v = LANES > 4 ? v + SHUFFLE(v, v, ACROSS_4) : v;
    return LANES > 8 ? v + SHUFFLE(v, v, ACROSS_8) : v;
}

/* The first `count` lanes, from 0 to LANES of them, and zeros. No other memory is touched. */
INLINE vector load_first(const real *from, int count)
{
#if X86_BITS == 512
    return X86(maskz_loadu)(first_lanes(count), from);
#elif X86_BITS == 256
    return X86(maskload)(from, (__m256i)first_lanes(count));
#else
    vector v = {0};
    UNROLLED
    for (int l = 0; l < LANES; l++)
        if (l < count)
            v[l] = from[l];
    return v;
#endif
}

/* Granule g of v. */
INLINE granule extract_granule(vector v, int g)
{
#if X86_BITS == 512
    const __m512 all = (__m512)v;
    return (granule)(g == 0   ? _mm512_castps512_ps128(all)
                     : g == 1 ? _mm512_extractf32x4_ps(all, 1)
                     : g == 2 ? _mm512_extractf32x4_ps(all, 2)
                              : _mm512_extractf32x4_ps(all, 3));
#elif X86_BITS == 256
    return (granule)(g == 0 ? _mm256_castps256_ps128((__m256)v) : _mm256_extractf128_ps((__m256)v, 1));
#else
    granule one;
    memcpy(&one, (const char *)&v + g * sizeof one, sizeof one);
    return one;
#endif
}

INLINE vector join_granules(const granule parts[GRANULES])
{
#if X86_BITS == 512
    __m512 all = _mm512_castps128_ps512((__m128)parts[0]);
    all = _mm512_insertf32x4(all, (__m128)parts[1], 1);
    all = _mm512_insertf32x4(all, (__m128)parts[2], 2);
    return (vector)_mm512_insertf32x4(all, (__m128)parts[3], 3);
#elif X86_BITS == 256
    return (vector)_mm256_insertf128_ps(_mm256_castps128_ps256((__m128)parts[0]), (__m128)parts[1], 1);
#else
    vector v;
    memcpy(&v, parts, sizeof v);
    return v;
#endif
}

#if X86_BITS == 512
INLINE vector load_halves(const real *low, const real *high)
{
    return (vector)_mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps((const float *)low)),
                                      _mm256_loadu_ps((const float *)high), 1);
}
#endif

/* Stores the first `count` lanes, from 0 to LANES of them. AVX2's masked store is slow on AMD's cores. */
INLINE void store_first(real *to, vector v, int count)
{
#if X86_BITS == 512
    X86(mask_storeu)(to, first_lanes(count), v);
#else
    UNROLLED
    for (int g = 0; g < GRANULES; g++, to += GRANULE, count -= GRANULE) {
        const granule one = extract_granule(v, g);
        if (count < GRANULE) {
            UNROLLED
            for (int l = 0; l < GRANULE - 1; l++)
                if (l < count)
                    to[l] = one[l];
            return;
        }
        store_granule(to, one);
    }
#endif
}

#endif
