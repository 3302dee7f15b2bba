/* The QR iteration on one matrix. The sweeps leave their rotations in a list. A strip of the vectors' rows
 * then takes all of them while it stays in the cache, with the column that a sweep carries along in
 * registers. */
#ifndef SHEAF_CPU_SPECTRAL_ITERATE_H
#define SHEAF_CPU_SPECTRAL_ITERATE_H

#include "cpu/simd/scaling.h"
#include "cpu/spectral/kernels.h"

#define SWEEP_INLINE INLINE
#include "steps/sweeps.h"

/* The division does not wait for the root. */
INLINE rotation plain_rotation(real f, real g, real square)
{
    const real length = MATH(sqrt)(square), inverse = 1 / square;
    return (rotation){f * inverse * length, g * inverse * length, length};
}

OUT_OF_LINE rotation scaled_rotation(real f, real g)
{
    if (f == 0 && g == 0)
        return (rotation){1, 0, 0};
    const int exponent = excess_exponent(larger_real(size_of(f), size_of(g)));
    f = MATH(ldexp)(f, -exponent);
    g = MATH(ldexp)(g, -exponent);
    const rotation r = plain_rotation(f, g, f * f + g * g);
    return (rotation){r.c, r.s, MATH(ldexp)(r.r, exponent)};
}

INLINE rotation make_rotation(real f, real g)
{
    const real square = fused(f, f, g * g);
    return RARELY(!is_safe_square(square)) ? scaled_rotation(f, g) : plain_rotation(f, g, square);
}

INLINE real rough_reciprocal(real x)
{
    return 1 / x;
}

enum { STRIP_REALS = ROTATED_VECTORS * LANES };

/* Columns of reals. The rotations are real, so a complex column is just a longer one. */
typedef struct rotated {
    real *data;
    ptrdiff_t length, step;
} rotated;

/* The sweeps that the vectors have yet to take, and the columns that they span. */
typedef struct rotation_log {
    range *sweeps, span;
    turn *left, *right;
    real *strip;
    ptrdiff_t sweep_count, turn_count;
} rotation_log;

INLINE void list_sweep(rotation_log *log, int32_t low, int32_t high)
{
    log->sweeps[log->sweep_count++] = (range){low, high + 1};
    log->span = (range){min32(log->span.first, low), max32(log->span.end, high + 1)};
    log->turn_count += high - low;
}

INLINE ptrdiff_t most_turns(int32_t n)
{
    return (ptrdiff_t)WAITING_SWEEPS * n;
}

static size_t iteration_bytes(int32_t n)
{
    return (size_t)most_turns(n) * (sizeof(range) + 2 * sizeof(turn)) +
           (size_t)n * (STRIP_REALS * REAL_BYTES + sizeof(int32_t)) + 5 * 64;
}

INLINE void rotate_strip(int height, const rotation_log *log, const turn *turns)
{
    for (const range *sweep = log->sweeps, *end = sweep + log->sweep_count; sweep < end; sweep++) {
        real *column = log->strip + (ptrdiff_t)sweep->first * STRIP_REALS;
        vector x[ROTATED_VECTORS];
        UNROLLED
        for (int q = 0; q < height; q++)
            x[q] = load(column + q * LANES);
        for (const turn *last = turns + (sweep->end - sweep->first - 1); turns < last; turns++) {
            const vector c = splat(turns->c), s = splat(turns->s);
            UNROLLED
            for (int q = 0; q < height; q++) {
                const vector y = in_register(load(column + STRIP_REALS + q * LANES));
                store(column + q * LANES, multiply_add(c, x[q], s * y));
                x[q] = multiply_subtract(s, x[q], c * y);
            }
            column += STRIP_REALS;
        }
        UNROLLED
        for (int q = 0; q < height; q++)
            store(column + q * LANES, x[q]);
    }
}

INLINE void move_strip(bool inward, const rotation_log *log, real *top, ptrdiff_t step, size_t bytes)
{
    for (ptrdiff_t j = log->span.first; j < log->span.end; j++) {
        real *own = log->strip + j * STRIP_REALS, *given = top + j * step;
        if (inward && bytes < STRIP_REALS * REAL_BYTES)
            memset(own, 0, STRIP_REALS * REAL_BYTES);
        memcpy(inward ? own : given, inward ? given : own, bytes);
    }
}

OUT_OF_LINE void rotate_columns(const rotated *vectors, const rotation_log *waiting, const turn *turns)
{
    const rotation_log log = *waiting;
    const rotated v = *vectors;
    ptrdiff_t i = 0;
    for (; i + STRIP_REALS <= v.length; i += STRIP_REALS) {
        move_strip(true, &log, v.data + i, v.step, STRIP_REALS * REAL_BYTES);
        rotate_strip(ROTATED_VECTORS, &log, turns);
        move_strip(false, &log, v.data + i, v.step, STRIP_REALS * REAL_BYTES);
    }
    if (i == v.length)
        return;
    move_strip(true, &log, v.data + i, v.step, (size_t)(v.length - i) * REAL_BYTES);
    if (v.length - i <= STRIP_REALS / 2)
        rotate_strip(ROTATED_VECTORS / 2, &log, turns);
    else
        rotate_strip(ROTATED_VECTORS, &log, turns);
    move_strip(false, &log, v.data + i, v.step, (size_t)(v.length - i) * REAL_BYTES);
}

/* Sweeps until the list is full, and returns true, or until the end. The list starts n turns into its room,
 * since a sweep counts its turns from row 0. */
INLINE bool fill_log(chase *state, bool bidiagonal, int32_t n, rotation_log *log)
{
    chase c = *state;
    bool more = true;
    log->sweep_count = log->turn_count = 0;
    log->span = (range){n, 0};
    while (log->turn_count + 2 * (ptrdiff_t)n <= most_turns(n) && (more = find_block(&c, bidiagonal))) {
        const ptrdiff_t origin = log->turn_count - c.low;
        list_sweep(log, c.low, c.high);
        if (bidiagonal)
            bidiagonal_sweep(&c, log->right + origin, log->left + origin, 1);
        else
            tridiagonal_sweep(&c, log->right + origin, 1);
    }
    *state = c;
    return more;
}

/* Returns the failure, or 0. */
OUT_OF_LINE int32_t iterate(real *d, real *e, int32_t n, bool bidiagonal, const rotated *left,
                            const rotated *right, char *scratch)
{
    rotation_log log;
    log.strip = take(&scratch, (size_t)n * STRIP_REALS * REAL_BYTES);
    log.sweeps = take(&scratch, most_turns(n) * sizeof(range));
    log.left = (turn *)take(&scratch, most_turns(n) * sizeof(turn)) + n;
    log.right = (turn *)take(&scratch, most_turns(n) * sizeof(turn)) + n;
    chase c = start_chase(d, e, take(&scratch, n * sizeof(int32_t)), n, bidiagonal);
    for (bool more = true; more;) {
        stop_point();
        more = bidiagonal ? fill_log(&c, true, n, &log) : fill_log(&c, false, n, &log);
        rotate_columns(right, &log, log.right);
        if (bidiagonal)
            rotate_columns(left, &log, log.left);
    }
    return c.steps_left < 0 ? SHEAF_INFO_NO_CONVERGENCE : 0;
}

#endif
