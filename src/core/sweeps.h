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
#ifndef SHEAF_CORE_SWEEPS_H
#define SHEAF_CORE_SWEEPS_H

#include "core/view.h"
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
    real *d, *e;        /* each with room for n entries */
    int32_t *starts;    /* where a block ends in row j, its first row */
    int32_t low, high;  /* the rows of the lowest block */
    int64_t steps_left; /* negative after a failure */
    /* Bidiagonal only: estimates of the extreme singular values from row `measured` on, and the last term of
     * the recurrence for the smallest. */
    int32_t measured;
    real largest, inverse_smallest, inverse_pivot;
} chase;

#define IN_PRECISION(single, wide) ((real)(sizeof(real) == 4 ? (single) : (wide)))
#define ROUNDOFF IN_PRECISION(0x1p-24, 0x1p-53)
/* Under this, a shift could not tell two values apart. */
#define SINGULAR_TOLERANCE (16 * ROUNDOFF)
/* An off-diagonal entry this near to underflow is negligible beside anything. */
#define LEAST_BOND IN_PRECISION(0x1p-120, 0x1p-1010)
/* A block whose condition number is over this many times its order is swept without a shift. */
#define SHIFTED_CONDITION IN_PRECISION(10, 100)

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

/* Takes note of the final e(i - 1) and d(i). `above` is d(i - 1). */
SWEEP_INLINE void pass_row(chase *c, bool bidiagonal, int32_t i, real above, real e, real d)
{
    bool splits = false;
    if (bidiagonal) {
        const real bond = size_of(e) * c->inverse_pivot;
        splits = bond <= SINGULAR_TOLERANCE || size_of(e) <= LEAST_BOND;
        c->inverse_pivot = (splits ? 1 : 1 + bond) * rough_reciprocal(size_of(d));
        c->inverse_smallest = c->inverse_pivot > c->inverse_smallest ? c->inverse_pivot : c->inverse_smallest;
        c->largest = size_of(d) + size_of(e) > c->largest ? size_of(d) + size_of(e) : c->largest;
    } else
        splits = e * e <= ROUNDOFF * ROUNDOFF * (size_of(above * d) + ROUNDOFF * ROUNDOFF);
    if (splits) {
        c->starts[i - 1] = c->low;
        c->low = i;
    }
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
    chase c = {d, e, starts, 0, n - 1, SWEEPS_PER_VALUE * (int64_t)n * n, 0, 0, 0, 0};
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

SWEEP_INLINE void tridiagonal_sweep(chase *c, turn *right, int32_t step)
{
    real *d = c->d, *e = c->e;
    const int32_t low = c->low, high = c->high;
    /* Wilkinson's shift. */
    const real gap = (d[high - 1] - d[high]) / 2, corner = e[high - 1], radius = make_rotation(gap, corner).r;
    real g = d[low] - d[high] + corner * (corner / (gap < 0 ? gap - radius : gap + radius));
    real own = d[low], off = e[low], next = d[low + 1], above = 0;
    rotation r = {1, 1, 0};
    for (int32_t i = low; i < high; i++) {
        const real b = r.c * off, below = next;
        r = make_rotation(g, r.s * off);
        off = e[i + 1];
        next = d[min32(i + 2, high)];
        const real t = fused(below - own, r.s, 2 * b * r.c), moved = r.s * t;
        g = fused(r.c, t, -b);
        const turn made = {r.c, r.s};
        right[(int64_t)i * step] = made;
        d[i] = own + moved;
        if (i > low)
            pass_row(c, false, i, above, e[i - 1] = r.r, own + moved);
        above = own + moved;
        own = below - moved;
    }
    pass_row(c, false, high, above, e[high - 1] = g, d[high] = own);
}

/* Stores what step i of a bidiagonal sweep has made final. */
SWEEP_INLINE void settle_row(chase *c, int32_t low, int32_t i, real e, real d)
{
    c->d[i] = d;
    if (i > low)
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
        settle_row(c, low, i, off, down.r);
    }
    settle_row(c, low, high, own * across.c * down.s, own * across.c * down.c);
}

SWEEP_INLINE void shifted_sweep(chase *c, real shift, turn *right, turn *left, int32_t step)
{
    const int32_t low = c->low, high = c->high;
    real own = c->d[low], off = c->e[low], next = c->d[low + 1];
    real f = (size_of(own) - shift) * ((own < 0 ? -1 : 1) + shift / own), g = off;
    for (int32_t i = low; i < high; i++) {
        const real below = next, next_off = c->e[i + 1];
        next = c->d[min32(i + 2, high)];
        const rotation across = make_rotation(f, g);
        const rotation down = make_rotation(fused(across.c, own, across.s * off), across.s * below);
        off = fused(across.c, off, -(across.s * own));
        own = across.c * below;
        f = fused(down.c, off, down.s * own);
        own = fused(down.c, own, -(down.s * off));
        g = down.s * next_off;
        off = down.c * next_off;
        const turn made[] = {{across.c, across.s}, {down.c, down.s}};
        right[(int64_t)i * step] = made[0];
        left[(int64_t)i * step] = made[1];
        settle_row(c, low, i, across.r, down.r);
    }
    settle_row(c, low, high, f, own);
}

SWEEP_INLINE void bidiagonal_sweep(chase *c, turn *right, turn *left, int32_t step)
{
    /* The smaller singular value of the last 2×2, unless subtracting it would drown the block's smallest. */
    const real f = size_of(c->d[c->high - 1]), g = c->e[c->high - 1], h = size_of(c->d[c->high]);
    const real shift = f * (2 * h / (make_rotation(f + h, g).r + make_rotation(f - h, g).r));
    if (c->largest * c->inverse_smallest < SHIFTED_CONDITION * (real)(c->high + 1))
        shifted_sweep(c, shift, right, left, step);
    else
        unshifted_sweep(c, right, left, step);
}

#endif
