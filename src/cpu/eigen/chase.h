/* Bulge chasing. A thread takes a group of sweeps through the band together, each a step behind the last, so
 * that they meet in its cache. Groups follow one another in a pipeline. */
#ifndef SHEAF_CPU_EIGEN_CHASE_H
#define SHEAF_CPU_EIGEN_CHASE_H

#include "cpu/qr/householder.h"
#include "cpu/spectral/kernels.h"

#include <sched.h>

enum { BAND_PACKS = BAND / LANES, COLUMN_STEP = BAND_STEP * PARTS };

/* A vector of BAND entries, both as packs and as numbers. */
typedef struct short_vector {
    ALIGNED real parts[PARTS * BAND];
} short_vector;

typedef struct short_reflector {
    short_vector v;
    scalar tau;
} short_reflector;

INLINE pack pack_of(const short_vector *x, int p)
{
    return load_pack(x->parts + p * LANES, BAND);
}

INLINE pack spread_of(const short_vector *x, int i)
{
    return broadcast(load_scalar(x->parts + i, BAND));
}

INLINE pack read_pack(const real *column, int p)
{
    return read_entries(column + p * LANES * PARTS, LANES);
}

INLINE void write_pack(real *column, int p, pack x)
{
    write_entries(column + p * LANES * PARTS, x, LANES);
}

/* The reflector that leaves only the column's first entry. */
INLINE void reflect_column(real *column, short_reflector *h)
{
    const pack alpha = broadcast(load_scalar(column, 1));
    pack x[BAND_PACKS];
    vector squares = splat(0);
    UNROLLED
    for (int p = 0; p < BAND_PACKS; p++) {
        x[p] = p ? read_pack(column, p) : choose_pack(only_lane(0), zeros(), read_pack(column, p));
        squares = plus_square(squares, x[p]);
        write_pack(column, p, zeros());
    }
    const householder own = householder_of(alpha, lane_total(squares));
    const pack scale = choose_pack(own.safe, own.scale, zeros()), one = {splat(1), splat(0)};
    UNROLLED
    for (int p = 0; p < BAND_PACKS; p++) {
        const pack v = product(x[p], scale);
        store_pack(h->v.parts + p * LANES, BAND, p ? v : choose_pack(only_lane(0), one, v));
    }
    h->tau = first_of(choose_pack(own.safe, own.tau, zeros()));
    column[0] = choose(own.safe, own.beta.re, alpha.re)[0];
}

/* B = Hᴴ·B·G for the last reflector G, where the new H clears B's first column. It replaces G. */
INLINE void pass_bulge(real *b, short_reflector *h)
{
    const short_reflector last = *h;
    pack y[BAND_PACKS];
    UNROLLED
    for (int p = 0; p < BAND_PACKS; p++)
        y[p] = read_pack(b, p);
    for (int j = 1; j < BAND; j++) {
        UNROLLED
        for (int p = 0; p < BAND_PACKS; p++)
            y[p] = plus_product(y[p], read_pack(b + j * COLUMN_STEP, p), spread_of(&last.v, j));
    }
    UNROLLED
    for (int p = 0; p < BAND_PACKS; p++) {
        y[p] = product(y[p], broadcast(last.tau));
        write_pack(b, p, minus(read_pack(b, p), y[p]));
    }
    reflect_column(b, h);
    const pack tau = conjugate(broadcast(h->tau));
    for (int j = 1; j < BAND; j++) {
        real *column = b + j * COLUMN_STEP;
        pack x[BAND_PACKS], dot = zeros();
        UNROLLED
        for (int p = 0; p < BAND_PACKS; p++) {
            x[p] = minus_conjugate_product(read_pack(column, p), spread_of(&last.v, j), y[p]);
            dot = plus_conjugate_product(dot, pack_of(&h->v, p), x[p]);
        }
        dot = product(tau, pack_total(dot));
        UNROLLED
        for (int p = 0; p < BAND_PACKS; p++)
            write_pack(column, p, minus_product(x[p], pack_of(&h->v, p), dot));
    }
}

/* D = Hᴴ·D·H in the lower triangle. Above the diagonal lie the ends of other columns, which must not change.
 */
INLINE void reflect_square(real *d, const short_reflector *h)
{
    short_vector w;
    pack y[BAND_PACKS], dot = zeros();
    UNROLLED
    for (int p = 0; p < BAND_PACKS; p++)
        y[p] = zeros();
    UNROLLED
    for (int top = 0; top < BAND_PACKS; top++)
        for (int l = 0, j = top * LANES; l < LANES; l++, j++) {
            const real *column = d + j * COLUMN_STEP;
            pack across = zeros(), head = choose_pack(first_lanes(l), zeros(), read_pack(column, top));
            head.im = choose(only_lane(l), splat(0), head.im);
            UNROLLED
            for (int p = top; p < BAND_PACKS; p++) {
                const pack x = p == top ? head : read_pack(column, p);
                y[p] = plus_product(y[p], x, spread_of(&h->v, j));
                across = plus_conjugate_product(across, p == top ? choose_pack(only_lane(l), zeros(), x) : x,
                                                pack_of(&h->v, p));
            }
            store_scalar(w.parts + j, BAND, first_of(pack_total(across)));
        }
    UNROLLED
    for (int p = 0; p < BAND_PACKS; p++) {
        y[p] = product(plus(y[p], pack_of(&w, p)), broadcast(h->tau));
        dot = plus_conjugate_product(dot, pack_of(&h->v, p), y[p]);
    }
    const vector half = product(conjugate(broadcast(h->tau)), pack_total(dot)).re / 2;
    UNROLLED
    for (int p = 0; p < BAND_PACKS; p++)
        store_pack(w.parts + p * LANES, BAND, minus(y[p], scaled(pack_of(&h->v, p), half)));
    UNROLLED
    for (int top = 0; top < BAND_PACKS; top++)
        for (int l = 0, j = top * LANES; l < LANES; l++, j++) {
            real *column = d + j * COLUMN_STEP;
            UNROLLED
            for (int p = top; p < BAND_PACKS; p++) {
                const pack old = read_pack(column, p);
                const pack x =
                    minus_conjugate_product(minus_conjugate_product(old, spread_of(&w, j), pack_of(&h->v, p)),
                                            spread_of(&h->v, j), pack_of(&w, p));
                write_pack(column, p, p == top ? choose_pack(first_lanes(l), old, x) : x);
            }
        }
}

static void take_chase_step(const chase_task *task, int32_t sweep, int32_t step, short_reflector *h)
{
    const ptrdiff_t row = sweep + 1 + (ptrdiff_t)step * BAND;
    real *d = (real *)task->band + row * (COLUMN_STEP + PARTS);
    if (step)
        pass_bulge(d - BAND * COLUMN_STEP, h);
    else
        reflect_column(d - COLUMN_STEP, h);
    reflect_square(d, h);
    if (!task->reflectors)
        return;
    real *kept = (real *)task->reflectors + reflector_place(task->n, sweep, step) * PARTS;
    UNROLLED
    for (int p = 0; p < BAND_PACKS; p++)
        write_pack(kept, p, pack_of(&h->v, p));
    store_scalar(kept, 1, h->tau);
}

static void chase_group(const chase_task *task, int32_t g, atomic_int *rounds_done)
{
    short_reflector last[CHASED_SWEEPS];
    const int32_t first = g * CHASED_SWEEPS,
                  rounds = (int32_t)divide_up(task->n - 1 - first, BAND) + CHASED_SWEEPS;
    for (int32_t round = 0; round < rounds; round++) {
        while (g &&
               atomic_load_explicit(&rounds_done[g - 1], memory_order_acquire) < round + CHASED_SWEEPS + 1)
            sched_yield();
        for (int32_t k = 0; k < CHASED_SWEEPS && k <= round; k++)
            if (first + k + 1 + (round - k) * BAND < task->n)
                take_chase_step(task, first + k, round - k, &last[k]);
        atomic_store_explicit(&rounds_done[g], round + 1 < rounds ? round + 1 : REST, memory_order_release);
    }
}

#endif
