/* The sweeps of steps/sweeps.h with a matrix in each lane. A sweep passes down all rows that any lane has yet
 * to finish. Each lane works on its own lowest block, and outside it gets the identity for a rotation, which
 * changes nothing but the signs of zeros. So no lane depends on the others.
 *
 * A rotation reaches the vectors a step late, so that this work fills the wait for the next one's root. */
#ifndef SHEAF_CPU_SPECTRAL_LANES_SWEEPS_H
#define SHEAF_CPU_SPECTRAL_LANES_SWEEPS_H

#include "cpu/simd/stack.h"
#include "cpu/spectral/lanes/rotation_logs.h"

/* Negligible entries of e are zeros, and so is e(n - 1). The vectors have n rows, or none. */
typedef struct lane_diagonals {
    vector *d, *e;
    matrix left, right;
    lane_logs *logs; /* for vectors that lie in no stack; may be NULL */
} lane_diagonals;

typedef struct lane_rotation {
    vector c, s, r;
} lane_rotation;

INLINE lane_rotation plain_lane_rotation(vector f, vector g, vector square)
{
    const vector length = square_root(square), inverse = 1 / square;
    return (lane_rotation){f * inverse * length, g * inverse * length, length};
}

/* As make_rotation, for f and g whose squares do not overflow. */
INLINE lane_rotation make_lane_rotation(vector f, vector g)
{
    const vector square = multiply_add(f, f, g * g);
    const mask small = GREATER(splat(16 * REAL_MIN), square);
    if (!RARELY(mask_bits(small)))
        return plain_lane_rotation(f, g, square);
    const mask zero = EQUAL(absolute(f) + absolute(g), splat(0));
    const vector lift = choose(small, splat(BY_PRECISION(0x1p100F, 0x1p600)), splat(1));
    f = choose(zero, splat(1), f * lift);
    g *= lift;
    const lane_rotation r = plain_lane_rotation(f, g, multiply_add(f, f, g * g));
    return (lane_rotation){r.c, r.s, choose(zero, splat(0), r.r / lift)};
}

/* Columns i and i + 1 of the left or the right vectors. */
INLINE void rotate_lanes(const lane_diagonals *t, bool left, int32_t n, int32_t i, lane_rotation r)
{
    const matrix *v = left ? &t->left : &t->right;
    if (t->logs)
        (left ? t->logs->left_turns : t->logs->right_turns)[i] = (lane_turn){r.c, r.s};
    if (!v->rows)
        return;
    real *x = v->data + i * v->col_step, *y = x + v->col_step;
#pragma GCC unroll 4
    for (ptrdiff_t at = 0; at < (ptrdiff_t)n * PACK_REALS; at += LANES) {
        const vector first = in_register(load(x + at)), second = in_register(load(y + at));
        store(x + at, multiply_add(r.c, first, r.s * second));
        store(y + at, multiply_subtract(r.s, first, r.c * second));
    }
}

/* What the rows that have gone by tell of each lane's lowest block. Row numbers are reals here. */
typedef struct survey {
    vector low;                   /* its first row, or infinity if there is none */
    vector above, corner, bottom; /* its last 2×2 */
    vector condition;             /* bidiagonal: an estimate */
    int32_t end;                  /* the last row of any lane's block */
    /* The same for the block that is open, which may yet end after one row, as in `chase`. */
    vector open_low, largest, inverse_smallest, inverse_pivot;
} survey;

INLINE survey open_survey(bool bidiagonal, vector d)
{
    const vector inverse = bidiagonal ? 1 / absolute(d) : d;
    return (survey){splat(INFINITY), splat(1),    splat(1), splat(1), splat(0), 0,
                    splat(0),        absolute(d), inverse,  inverse};
}

/* Takes note of the final e(i - 1), d(i - 1) and d(i), and returns e(i - 1) or 0. Doing so twice changes
 * nothing.
 */
INLINE vector survey_row(survey *s, bool bidiagonal, int32_t i, vector above, vector e, vector d)
{
    mask joined;
    if (bidiagonal) {
        const vector bond = absolute(e) * s->inverse_pivot;
        joined = (GREATER(bond, splat(SINGULAR_TOLERANCE)) |
                  GREATER(absolute(e), absolute(d) * COLUMN_TOLERANCE)) &
                 GREATER(absolute(e), splat(LEAST_BOND));
        s->inverse_pivot = (1 + choose(joined, bond, splat(0))) * (1 / absolute(d));
        s->inverse_smallest = maximum(s->inverse_pivot, choose(joined, s->inverse_smallest, splat(0)));
        s->largest = maximum(absolute(d), choose(joined, maximum(s->largest, absolute(e)), splat(0)));
        s->condition = choose(joined, s->largest * s->inverse_smallest, s->condition);
    } else {
        joined = GREATER(absolute(e), multiply_add(absolute(above) + absolute(d), splat(2 * ROUNDOFF),
                                                   splat(ROUNDOFF * ROUNDOFF)));
    }
    s->low = choose(joined, s->open_low, s->low);
    s->open_low = choose(joined, s->open_low, splat((real)i));
    s->above = choose(joined, above, s->above);
    s->corner = choose(joined, e, s->corner);
    s->bottom = choose(joined, d, s->bottom);
    s->end = mask_bits(joined) ? i : s->end;
    return choose(joined, e, splat(0));
}

/* The lanes whose block, from row `low` on, holds rows i and i + 1, which `e` joins. */
INLINE mask lanes_at_work(vector low, int32_t i, vector e)
{
    return GREATER(splat((real)(i + 1)), low) & GREATER(absolute(e), splat(0));
}

INLINE void tridiagonal_lane_sweep(const lane_diagonals *t, int32_t n, survey *s)
{
    vector *d = t->d, *e = t->e;
    const vector gap = (s->above - s->bottom) * (real)0.5, square = s->corner * s->corner, low = s->low;
    const vector radius = square_root(multiply_add(gap, gap, square));
    const vector shift = s->bottom - square / (gap + choose(GREATER(splat(0), gap), -radius, radius));
    const int32_t end = s->end;
    vector own = d[0], g = own, above = own;
    mask was_working = first_lanes(0);
    lane_rotation last = {own, own, own};
    for (int32_t i = 0; i < end; i++) {
        const mask working = lanes_at_work(low, i, e[i]);
        const vector off = choose(working, e[i], splat(0)), below = d[i + 1];
        const vector b = choose(was_working, last.c * off, off);
        const lane_rotation r =
            make_lane_rotation(choose(working & was_working, g, choose(working, own - shift, splat(1))),
                               choose(was_working, last.s * off, off));
        const vector sum = multiply_add(below - own, r.s, (b + b) * r.c), moved = r.s * sum;
        const vector ended = g;
        g = -multiply_subtract(r.c, sum, b);
        d[i] = own + moved;
        if (i) {
            rotate_lanes(t, false, n, i - 1, last);
            const vector final = choose(was_working, choose(working, r.r, ended), e[i - 1]);
            e[i - 1] = survey_row(s, false, i, above, final, own + moved);
        } else {
            *s = open_survey(false, own + moved);
        }
        above = own + moved;
        own = below - moved;
        was_working = working;
        last = r;
    }
    d[end] = own;
    e[end - 1] = survey_row(s, false, end, above, choose(was_working, g, e[end - 1]), own);
    rotate_lanes(t, false, n, end - 1, last);
}

INLINE void survey_lanes(const lane_diagonals *t, bool bidiagonal, int32_t end, survey *s)
{
    *s = open_survey(bidiagonal, t->d[0]);
    for (int32_t i = 1; i <= end; i++)
        t->e[i - 1] = survey_row(s, bidiagonal, i, t->d[i - 1], t->e[i - 1], t->d[i]);
}

/* For the lanes whose `low` is finite. */
OUT_OF_LINE void unshifted_lane_sweep(const lane_diagonals *t, int32_t n, const vector *low, int32_t end)
{
    vector *d = t->d, *e = t->e;
    const lane_rotation identity = {splat(1), splat(0), splat(1)};
    lane_rotation across = identity, down = identity;
    mask was_working = first_lanes(0);
    for (int32_t i = 0; i <= end; i++) {
        const mask working = lanes_at_work(*low, i, e[i]);
        const vector own = d[i] * across.c, below = d[min32(i + 1, end)];
        across = make_lane_rotation(choose(working, own, splat(1)), choose(working, e[i], splat(0)));
        const vector length = choose(working, across.r, own), kept = down.c * length;
        if (i)
            e[i - 1] = choose(was_working, down.s * length, e[i - 1]);
        down = make_lane_rotation(choose(working, kept, splat(1)), below * across.s);
        d[i] = choose(working, down.r, kept);
        was_working = working;
        if (i < end) {
            rotate_lanes(t, false, n, i, across);
            rotate_lanes(t, true, n, i, down);
        }
    }
}

INLINE void shifted_lane_sweep(const lane_diagonals *t, int32_t n, survey *s)
{
    vector *d = t->d, *e = t->e;
    const vector x = absolute(s->above), y = absolute(s->bottom), low = s->low;
    const vector shift =
        x * ((y + y) / (make_lane_rotation(x + y, s->corner).r + make_lane_rotation(x - y, s->corner).r));
    const int32_t end = s->end;
    vector own = d[0], f = own, above = own;
    mask was_working = first_lanes(0);
    lane_rotation last = {own, own, own};
    for (int32_t i = 0; i < end; i++) {
        const mask working = lanes_at_work(low, i, e[i]);
        const vector given = choose(working, e[i], splat(0)), below = d[i + 1], ended = f;
        const vector first = (d[i] - shift) * multiply_add(shift, 1 / d[i], splat(1));
        const vector off = choose(was_working, last.c * given, given);
        const lane_rotation across =
            make_lane_rotation(choose(working & was_working, f, choose(working, first, splat(1))),
                               choose(was_working, last.s * given, given));
        if (i)
            rotate_lanes(t, true, n, i - 1, last);
        last = make_lane_rotation(multiply_add(across.c, choose(working, own, splat(1)), across.s * off),
                                  across.s * below);
        rotate_lanes(t, false, n, i, across);
        const vector beside = multiply_subtract(across.s, own, across.c * off), under = across.c * below;
        const vector settled = choose(working, last.r, own);
        f = multiply_add(last.c, beside, last.s * under);
        own = multiply_subtract(last.s, beside, last.c * under);
        d[i] = settled;
        if (i) {
            const vector final = choose(was_working, choose(working, across.r, ended), e[i - 1]);
            e[i - 1] = survey_row(s, true, i, above, final, settled);
        } else {
            *s = open_survey(true, settled);
        }
        above = settled;
        was_working = working;
    }
    d[end] = own;
    e[end - 1] = survey_row(s, true, end, above, choose(was_working, f, e[end - 1]), own);
    rotate_lanes(t, true, n, end - 1, last);
}

/* Returns the lanes that reach the cap, if any. Lanes that must go without a shift do so while the others
 * wait. */
INLINE unsigned iterate_lanes(const lane_diagonals *t, int32_t n, bool bidiagonal)
{
    survey s;
    survey_lanes(t, bidiagonal, n - 1, &s);
    vector sweeps = splat(0);
    while (s.end) {
        const mask unshifted = GREATER(s.condition, splat(SHIFTED_CONDITION * (real)n));
        const bool waits = bidiagonal && mask_bits(unshifted);
        const vector low = waits ? choose(unshifted, s.low, splat(INFINITY)) : s.low;
        sweeps += choose(GREATER(splat(INFINITY), low), splat(1), splat(0));
        const unsigned capped = mask_bits(GREATER(sweeps, splat((real)(SWEEPS_PER_VALUE * n))));
        if (RARELY(capped))
            return capped;
        const int32_t end = s.end;
        if (RARELY(waits)) {
            const lane_diagonals copy = *t;
            unshifted_lane_sweep(&copy, n, &low, end);
            survey_lanes(t, true, end, &s);
        } else if (bidiagonal) {
            shifted_lane_sweep(t, n, &s);
        } else {
            tridiagonal_lane_sweep(t, n, &s);
        }
        if (t->logs)
            hand_out_turns(t->logs, end);
    }
    return 0;
}

#endif
