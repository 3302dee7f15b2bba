/* The kernels of the direct solver are compiled twice, on the types here.
 *
 * If INTERLEAVED, a pack is one cell: a number of each of LANES systems. Otherwise a cell is one number,
 * which fills a pack by itself, and a run of up to LANES neighbouring cells shares one. */
#ifndef SHEAF_CPU_DIRECT_CELL_H
#define SHEAF_CPU_DIRECT_CELL_H

#include "cpu/direct/kernels.h"
#include "cpu/simd/pack.h"

enum { WIDTH = INTERLEAVED ? LANES : 1, RUN = LANES / WIDTH, CELL_LANES = (1 << WIDTH) - 1 };

typedef struct cell {
    real parts[PARTS * WIDTH];
} cell;

typedef struct real_cell {
    real lanes[WIDTH];
} real_cell;

/* How far below each pivot's place its row was. */
typedef struct swap_cell {
    int32_t lanes[WIDTH];
} swap_cell;

INLINE scalar lane_of(const cell *c, int lane)
{
    return load_scalar(c->parts + lane, WIDTH);
}

INLINE void set_lane(cell *c, int lane, scalar x)
{
    store_scalar(c->parts + lane, WIDTH, x);
}

INLINE void swap_lanes(cell *one, cell *other, int lane)
{
    const scalar x = lane_of(one, lane);
    set_lane(one, lane, lane_of(other, lane));
    set_lane(other, lane, x);
}

INLINE pack get(const cell *c)
{
    return INTERLEAVED ? load_pack(c->parts, LANES) : broadcast(lane_of(c, 0));
}

INLINE void put(cell *c, pack x)
{
    if (INTERLEAVED)
        store_pack(c->parts, LANES, x);
    else
        set_lane(c, 0, first_of(x));
}

INLINE void add_to(cell *sum, const cell *term)
{
    if (INTERLEAVED)
        put(sum, plus(get(sum), get(term)));
    for (int k = 0; k < PARTS && !INTERLEAVED; k++)
        sum->parts[k] += term->parts[k];
}

INLINE vector get_real(const real_cell *c)
{
    return INTERLEAVED ? load(c->lanes) : splat(c->lanes[0]);
}

INLINE void put_real(real_cell *c, vector x)
{
    if (INTERLEAVED)
        store(c->lanes, x);
    else
        c->lanes[0] = x[0];
}

/* A run from c on, of which `left` cells are wanted: at least one, and maybe more than it holds. */

INLINE pack get_run(const cell *c, int32_t left)
{
    return INTERLEAVED ? get(c) : read_entries((const real *)c, min32(left, RUN));
}

INLINE void put_run(cell *c, pack x, int32_t left)
{
    if (INTERLEAVED)
        put(c, x);
    else
        write_entries((real *)c, x, min32(left, RUN));
}

INLINE pack with_sign(pack x, vector of_imaginary)
{
    return (pack){x.re, IS_COMPLEX ? x.im * of_imaginary : x.im};
}

INLINE vector conjugating(bool wanted)
{
    return splat(wanted ? -1 : 1);
}

/* y −= x·factor */
INLINE void subtract_multiple(cell *y, const cell *x, pack factor, int32_t count)
{
    for (int32_t i = 0; i < count; i += RUN)
        put_run(y + i, minus_product(get_run(y + i, count - i), get_run(x + i, count - i), factor),
                count - i);
}

INLINE void scale_cells(cell *x, pack factor, int32_t count)
{
    for (int32_t i = 0; i < count; i += RUN)
        put_run(x + i, product(get_run(x + i, count - i), factor), count - i);
}

/* The sum of a·x, or of conj(a)·x. */
INLINE pack sum_of_products(const cell *a, const cell *x, int32_t count, bool conjugated)
{
    const vector sign = conjugating(conjugated);
    pack even = zeros(), odd = zeros();
    int32_t i = 0;
    for (; i + 2 * RUN <= count; i += 2 * RUN) {
        even = plus_product(even, with_sign(get_run(a + i, RUN), sign), get_run(x + i, RUN));
        odd = plus_product(odd, with_sign(get_run(a + i + RUN, RUN), sign), get_run(x + i + RUN, RUN));
    }
    for (; i < count; i += RUN)
        even = plus_product(even, with_sign(get_run(a + i, count - i), sign), get_run(x + i, count - i));
    return INTERLEAVED ? plus(even, odd) : pack_total(plus(even, odd));
}

INLINE pivot_bounds bounds_here(void)
{
    return pivot_bounds_for(BY_PRECISION(SHEAF_F32, SHEAF_F64));
}

INLINE unsigned lanes_under(vector sizes, double bound)
{
    return mask_bits(GREATER(splat((real)bound), sizes)) & CELL_LANES;
}

/* Where the largest of the other candidates should take the pivot's place. */
INLINE unsigned outdone_lanes(vector largest, pack pivot)
{
    return mask_bits(GREATER(largest, 2 * magnitude(pivot)));
}

/* Adds to a count of the systems in these lanes. */
static void count_lanes(const wave *w, const group *g, unsigned lanes, bool replaced)
{
    for (int l = 0; l < g->systems; l++)
        if (lanes >> l & 1) {
            tally *t = &w->tallies[g->system + l];
            __atomic_fetch_add(replaced ? &t->replaced : &t->small, 1, __ATOMIC_RELAXED);
        }
}

static void report_fault(const wave *w, const group *g, unsigned lanes, int32_t fault)
{
    for (int l = 0; l < g->systems; l++)
        if (lanes >> l & 1)
            __atomic_fetch_or(&w->tallies[g->system + l].faults, fault, __ATOMIC_RELAXED);
}

#endif
