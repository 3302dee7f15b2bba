/* The implicit QR iteration on a symmetric tridiagonal or an upper bidiagonal matrix of a norm near 1, one
 * sweep at a time. Shared by C and CUDA. The includer defines `real`, SWEEP_INLINE, and two functions:
 *
 *   rotation make_rotation(real f, real g)   with c·f + s·g = r >= 0 and c·g = s·f, for any finite f and g
 *   real rough_reciprocal(real x)            to a few bits, for x >= 0; infinite for 0
 *
 * A sweep chases its bulge down the lowest unreduced block. It finds the negligible off-diagonal entries as
 * it passes them, so no search lengthens the chain of dependent operations that bounds the speed. The
 * bidiagonal sweeps are Demmel and Kahan's (1990), which keep small singular values to high relative
 * accuracy. */
#ifndef SHEAF_STEPS_SWEEPS_H
#define SHEAF_STEPS_SWEEPS_H

#include "runtime/view.h"
#include <math.h>

/* Columns (x, y) become (c·x + s·y, c·y - s·x). */
typedef struct turn {
    real c, s;
} __attribute__((aligned(2 * sizeof(real)))) turn;

typedef struct rotation {
    real c, s, r;
} rotation;

SWEEP_INLINE rotation make_rotation(real f, real g);
SWEEP_INLINE real rough_reciprocal(real x);

typedef struct chase {
    real *d, *e;     /* each with room for n entries */
    int32_t *starts; /* where a block ends in row j, its first row */
    int32_t rows;
    int32_t low, high;  /* the rows of the lowest block */
    int64_t steps_left; /* negative after a failure */
    /* Bidiagonal only: estimates of the extreme singular values from row `measured` on, and the last term of
     * the recurrence for the smallest. */
    int32_t measured;
    real largest, inverse_smallest, inverse_pivot;
} chase;

#define IN_PRECISION(single, wide) ((real)(sizeof(real) == 4 ? (single) : (wide)))
#ifdef __CUDACC__
/* One step's stores and tests then fill the next one's waits. */
#define TWO_AT_A_TIME _Pragma("unroll 2")
#else
#define TWO_AT_A_TIME
#endif
#define ROUNDOFF IN_PRECISION(0x1p-24, 0x1p-53)
/* Under this, a shift could not tell two values apart. */
#define SINGULAR_TOLERANCE (16 * ROUNDOFF)
/* An off-diagonal entry must also be this small within its column, or a short column would lose its
 * direction. */
#define COLUMN_TOLERANCE (16 * SINGULAR_TOLERANCE)
/* An off-diagonal entry this near to underflow is negligible beside anything. */
#define LEAST_BOND IN_PRECISION(0x1p-120, 0x1p-1010)
/* A block whose condition number is over this many times its order is swept without a shift. */
#define SHIFTED_CONDITION IN_PRECISION(10, 100)
/* A tridiagonal's bulge can be as small as the product of two bonds, and still carries the shift. It is held
 * times this, which keeps it well over its floor, and overflows nothing up to order 65,536. */
#define BULGE_SCALE IN_PRECISION(0x1p44, 1)

enum { SWEEPS_PER_VALUE = 30 };

SWEEP_INLINE real size_of(real x)
{
    return sizeof(real) == 4 ? (real)fabsf((float)x) : (real)fabs(x);
}

/* x·y + z. The GPU's code is compiled not to fuse on its own, and a CPU may have no instruction for it. */
SWEEP_INLINE real fused(real x, real y, real z)
{
#ifdef __CUDACC__
    return fma(x, y, z);
#else
    return x * y + z;
#endif
}

/* 1/√x for a normal x, without the special cases that would lengthen the chase. */
SWEEP_INLINE real quick_inverse_root(real x)
{
#ifdef __CUDACC__
    return inverse_root_of_normal(x);
#else
    return sizeof(real) == 4 ? (real)(1 / sqrtf((float)x)) : (real)(1 / sqrt(x));
#endif
}

/* x·y for a positive y, moved away from 0 by `least`. A bulge that is kept so large has a square that does
 * not underflow, so its rotation needs no scaling and the sweep no branch. `least` must be far under any true
 * bulge, or the rows after it would lose the shift. */
SWEEP_INLINE real bulge(real x, real y, real least)
{
    return fused(x, y,
                 sizeof(real) == 4 ? (real)copysignf((float)least, (float)x) : (real)copysign(least, x));
}

/* A multiple of log |x| that is less than a tenth of a bit off, from integer arithmetic: the floating-point
 * unit is what bounds a GPU's chase. */
SWEEP_INLINE int32_t rough_log(real x)
{
    union {
        real value;
        uint32_t narrow;
        uint64_t wide;
    } bits = {x};
    const uint32_t leading = sizeof(real) == 4 ? bits.narrow : (uint32_t)(bits.wide >> 32);
    return (int32_t)((leading & 0x7fffffff) >> 2) - (sizeof(real) == 4 ? 127 << 21 : 1023 << 18);
}

/* Takes note of the final e(i - 1) and d(i). `above` is d(i - 1). */
SWEEP_INLINE void pass_row(chase *c, bool bidiagonal, int32_t i, real above, real e, real d)
{
    bool splits = false;
    if (bidiagonal) {
        const real bond = size_of(e) * c->inverse_pivot;
        splits = ((bond <= SINGULAR_TOLERANCE) & (size_of(e) <= COLUMN_TOLERANCE * size_of(d))) |
                 (size_of(e) <= LEAST_BOND);
        c->inverse_pivot = (splits ? 1 : 1 + bond) * rough_reciprocal(size_of(d));
        c->inverse_smallest = c->inverse_pivot > c->inverse_smallest ? c->inverse_pivot : c->inverse_smallest;
        c->largest = size_of(d) + size_of(e) > c->largest ? size_of(d) + size_of(e) : c->largest;
    } else /* |e| <= roundoff·max(√|above·d|, roundoff) */
        splits = rough_log(e) - rough_log(ROUNDOFF) <=
                 max32((rough_log(above) + rough_log(d)) / 2, rough_log(ROUNDOFF));
    c->starts[i - 1] = c->low;
    c->low = splits ? i : c->low;
}

/* The same for the first row of a block. */
SWEEP_INLINE void open_block(chase *c, real d)
{
    c->measured = c->low;
    c->largest = size_of(d);
    c->inverse_smallest = c->inverse_pivot = rough_reciprocal(size_of(d));
}

SWEEP_INLINE void inspect_block(chase *c, bool bidiagonal)
{
    open_block(c, c->d[c->low]);
    for (int32_t i = c->low + 1; i <= c->high; i++)
        pass_row(c, bidiagonal, i, c->d[i - 1], c->e[i - 1], c->d[i]);
}

SWEEP_INLINE chase start_chase(real *d, real *e, int32_t *starts, int32_t n, bool bidiagonal)
{
    chase c = {d, e, starts, n, 0, n - 1, SWEEPS_PER_VALUE * (int64_t)n * n, 0, 0, 0, 0};
    if (n > 0)
        inspect_block(&c, bidiagonal);
    return c;
}

/* Moves on to a block of two rows or more. Returns false at the end, and after a failure. */
SWEEP_INLINE bool find_block(chase *c, bool bidiagonal)
{
    while (c->high > 0) {
        if (c->low == c->high)
            c->low = c->starts[--c->high];
        else if (bidiagonal && size_of(c->e[c->high - 1]) <= SINGULAR_TOLERANCE * size_of(c->d[c->high]))
            c->high--;
        else if (bidiagonal && c->low < c->measured)
            inspect_block(c, true);
        else
            return (c->steps_left -= c->high - c->low) >= 0;
    }
    return false;
}

/* The sweeps write the turn of columns i and i + 1 to right[i·step], and to left[i·step] for the other side.
 * Each reads its entries a step ahead. */

/* Between two steps of a sweep: the pair (f, g) that the next turn folds into one, and the entries around it.
 */
typedef struct front {
    real f, g, own, off, next, above;
} front;

SWEEP_INLINE front tridiagonal_step(chase *c, front at, int32_t i, bool first, turn *made)
{
    const real off = c->e[i + 1], next = c->d[min32(i + 2, c->high)];
    const real sum = fused(at.f, at.f, at.g * at.g), inverse = quick_inverse_root(sum);
    const real folded = fused(at.next - at.own, at.g, 2 * at.off * at.f), t = folded * inverse;
    const turn by = {at.f * inverse, at.g * inverse};
    const real d = fused(by.s, t, at.own);
    *made = by;
    c->d[i] = d;
    if (!first)
        pass_row(c, false, i, at.above, c->e[i - 1] = sum * inverse / BULGE_SCALE, d);
    const front after = {fused(by.c, folded * BULGE_SCALE * inverse, -at.off * BULGE_SCALE),
                         bulge(at.g * (off * BULGE_SCALE), inverse, IN_PRECISION(0x1p-62, 0x1p-400)),
                         fused(-by.s, t, at.next),
                         by.c * off,
                         next,
                         d};
    return after;
}

/* What a step of Newton's method on the last pivot of the trailing rows takes off `shift`, or 0 if that is
 * not small. It saves a sixth of the sweeps. */
enum { NEWTON_ROWS = 8, NEWTON_BLOCK = 32 };

SWEEP_INLINE real newton_offset(const chase *c, real shift)
{
    real minor = 1, slope = 0, last_minor = 0, last_slope = 0;
    for (int32_t row = 1 - NEWTON_ROWS; row <= 0; row++) {
        const real d = c->d[c->high + row] - shift, e = c->e[c->high + row - 1];
        const real next = fused(d, minor, -(e * e * last_minor)),
                   next_slope = fused(d, slope, -fused(e * e, last_slope, minor));
        last_minor = minor;
        last_slope = slope;
        minor = next;
        slope = next_slope;
    }
    const real offset = minor * last_minor / fused(slope, last_minor, -(minor * last_slope));
    return size_of(offset) < size_of(c->e[c->high - 1]) ? offset : 0;
}

SWEEP_INLINE void tridiagonal_sweep(chase *c, turn *right, int32_t step)
{
    real *d = c->d, *e = c->e;
    const int32_t low = c->low, high = c->high;
    /* Wilkinson's shift is d(high) - offset. */
    const real gap = (d[high - 1] - d[high]) / 2, corner = e[high - 1],
               sum = fused(gap, gap, corner * corner);
    const real reach = fused(sum, quick_inverse_root(sum), size_of(gap));
    real offset = corner * corner * quick_inverse_root(reach * reach) * (gap < 0 ? -1 : 1);
    /* Only that shift is sure to converge, so it is refined only until the chase has taken unusually long. */
    if (high - low >= NEWTON_BLOCK && c->steps_left > (SWEEPS_PER_VALUE - 2) * (int64_t)c->rows * c->rows)
        offset += newton_offset(c, d[high] - offset);
    front at = {
        (d[low] - d[high] + offset) * BULGE_SCALE, e[low] * BULGE_SCALE, d[low], e[low], d[low + 1], 0};
    right += (int64_t)low * step;
    at = tridiagonal_step(c, at, low, true, right);
    TWO_AT_A_TIME
    for (int32_t i = low + 1; i < high; i++)
        at = tridiagonal_step(c, at, i, false, right += step);
    pass_row(c, false, high, at.above, e[high - 1] = at.f / BULGE_SCALE, d[high] = at.own);
}

/* Stores what step i of a bidiagonal sweep has made final. */
SWEEP_INLINE void settle_row(chase *c, bool first, int32_t i, real e, real d)
{
    c->d[i] = d;
    if (!first)
        pass_row(c, true, i, 0, c->e[i - 1] = e, d);
    else
        open_block(c, d);
}

/* Without a shift nothing is subtracted, so every entry keeps its relative accuracy. */
SWEEP_INLINE void unshifted_sweep(chase *c, turn *right, turn *left, int32_t step)
{
    const int32_t low = c->low, high = c->high;
    rotation across = {1, 0, 0}, down = {1, 0, 0};
    real own = c->d[low];
    for (int32_t i = low; i < high; i++) {
        across = make_rotation(own * across.c, c->e[i]);
        own = c->d[i + 1];
        const real off = down.s * across.r;
        down = make_rotation(down.c * across.r, own * across.s);
        const turn made[] = {{across.c, across.s}, {down.c, down.s}};
        right[(int64_t)i * step] = made[0];
        left[(int64_t)i * step] = made[1];
        settle_row(c, i == low, i, off, down.r);
    }
    settle_row(c, false, high, own * across.c * down.s, own * across.c * down.c);
}

/* Unless the block is `minute`, both turns are found at once: the second needs the first only up to a factor.
 */
SWEEP_INLINE front shifted_step(chase *c, front at, int32_t i, bool first, bool minute, turn *right,
                                turn *left)
{
    const real next_off = c->e[i + 1], next = c->d[min32(i + 2, c->high)];
    rotation across, down;
    if (minute) {
        across = make_rotation(at.f, at.g);
        down = make_rotation(fused(across.c, at.own, across.s * at.off), across.s * at.next);
    } else {
        const real f = fused(at.f, at.own, at.g * at.off), g = at.g * at.next;
        const real sums[] = {fused(at.f, at.f, at.g * at.g), fused(f, f, g * g)};
        const real inverses[] = {quick_inverse_root(sums[0]), quick_inverse_root(sums[1])};
        const rotation both[] = {{at.f * inverses[0], at.g * inverses[0], sums[0] * inverses[0]},
                                 {f * inverses[1], g * inverses[1], sums[1] * inverses[1] * inverses[0]}};
        across = both[0];
        down = both[1];
    }
    const turn made[] = {{across.c, across.s}, {down.c, down.s}};
    *right = made[0];
    *left = made[1];
    settle_row(c, first, i, across.r, down.r);
    const real off = fused(across.c, at.off, -(across.s * at.own)), own = across.c * at.next;
    const front after = {fused(down.c, off, down.s * own),
                         bulge(down.s * next_off, 1, minute ? 0 : IN_PRECISION(0x1p-53, 0x1p-400)),
                         fused(down.c, own, -(down.s * off)),
                         down.c * next_off,
                         next,
                         0};
    return after;
}

SWEEP_INLINE void shifted_sweep(chase *c, real shift, bool minute, turn *right, turn *left, int32_t step)
{
    const int32_t low = c->low, high = c->high;
    const real own = c->d[low];
    front at = {(size_of(own) - shift) * ((own < 0 ? -1 : 1) + shift / own),
                c->e[low],
                own,
                c->e[low],
                c->d[low + 1],
                0};
    right += (int64_t)low * step;
    left += (int64_t)low * step;
    at = shifted_step(c, at, low, true, minute, right, left);
    TWO_AT_A_TIME
    for (int32_t i = low + 1; i < high; i++)
        at = shifted_step(c, at, i, false, minute, right += step, left += step);
    settle_row(c, false, high, at.f, at.own);
}

SWEEP_INLINE void bidiagonal_sweep(chase *c, turn *right, turn *left, int32_t step)
{
    /* The smaller singular value of the last 2×2, unless subtracting it would drown the block's smallest. */
    const real f = size_of(c->d[c->high - 1]), g = c->e[c->high - 1], h = size_of(c->d[c->high]);
    const real shift = f * (2 * h / (make_rotation(f + h, g).r + make_rotation(f - h, g).r));
    if (!(c->largest * c->inverse_smallest < SHIFTED_CONDITION * (real)(c->high + 1)))
        unshifted_sweep(c, right, left, step);
    else if (c->inverse_smallest < IN_PRECISION(0x1p9, 0x1p100))
        shifted_sweep(c, shift, false, right, left, step);
    else
        shifted_sweep(c, shift, true, right, left, step);
}

#endif
