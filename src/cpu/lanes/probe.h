/* Step 1 of core/doubt.h, for a stack. It declines all that dense/probe.h would fail, so a member's result
 * does not depend on its way. For that g is all ones, with no choice of sign that rounding could turn. The
 * terms take
 * |zᵢ| + 1/|uᵢᵢ| for |zᵢ|, so no cancellation hides a small pivot. */
#ifndef SHEAF_CPU_LANES_PROBE_H
#define SHEAF_CPU_LANES_PROBE_H

#include "cpu/lanes/eliminate.h"
#include "steps/examine.h"

_Static_assert((int)LANE_ORDER <= (int)UNWEIGHTED_ORDER, "the probe of lanes has no weight");

enum { PROBED_ROWS = (VECTOR_BYTES == 64 ? 4 : 2) / PARTS };

typedef struct lane_probe {
    real *solved, *bounds; /* lists of packs */
    vector most;
    vector shrink; /* a row's sum times this must be under its pivot */
    mask passed;
} lane_probe;

/* `count` rows from `top` on. The column x is solved too, with substitute_lanes' bits. */
INLINE void probe_lane_rows(int count, bool positive, const matrix *u, const real *inverses, real *x,
                            int32_t top, lane_probe *p)
{
    pack rests[PROBED_ROWS], sums[PROBED_ROWS];
    vector terms[PROBED_ROWS], widths[PROBED_ROWS];
    UNROLLED
    for (int r = 0; r < count; r++) {
        rests[r] = broadcast((scalar){1, 0});
        sums[r] = get(x + (top + r) * PACK_REALS);
        terms[r] = widths[r] = splat(0);
    }
    for (int32_t j = u->cols - 1; j >= top + count; j--) {
        const pack z = get(p->solved + j * PACK_REALS), known = get(x + j * PACK_REALS);
        const vector bound = load(p->bounds + j * PACK_REALS);
        UNROLLED
        for (int r = 0; r < count; r++) {
            const pack factor = held(get(address(u, top + r, j)));
            sums[r] = minus_product(sums[r], factor, known);
            rests[r] = minus_product(rests[r], factor, z);
            terms[r] = multiply_add(magnitude(factor), bound, terms[r]);
            widths[r] += magnitude(factor);
        }
    }
    UNROLLED
    for (int c = count - 1; c >= 0; c--) {
        const pack inverse = get(inverses + (top + c) * PACK_REALS), z = product(rests[c], inverse);
        const pack known = product(sums[c], inverse);
        const vector bound = magnitude(z) + magnitude(inverse);
        put(x + (top + c) * PACK_REALS, known);
        put(p->solved + (top + c) * PACK_REALS, z);
        store(p->bounds + (top + c) * PACK_REALS, bound);
        p->passed &= GREATER(p->most, terms[c]);
        if (!positive)
            p->passed &= GREATER(magnitude(get(address(u, top + c, top + c))), widths[c] * p->shrink);
        UNROLLED
        for (int r = 0; r < c; r++) {
            const pack factor = get(address(u, top + r, top + c));
            sums[r] = minus_product(sums[r], factor, known);
            rests[r] = minus_product(rests[r], factor, z);
            terms[r] = multiply_add(magnitude(factor), bound, terms[r]);
            widths[r] += magnitude(factor);
        }
    }
}

INLINE unsigned probe_stack(const matrix *u, real *inverses, real *x, bool positive)
{
    const int32_t n = u->rows;
    const real margin = 1.125F; /* for rounding */
    const real most = limit_of_probe(1, positive, IS_DOUBLE).most / margin;
    lane_probe p = {inverses + n * PACK_REALS, inverses + 2 * n * PACK_REALS, splat(most),
                    splat(margin / (1 << swamping_bits(IS_DOUBLE))), first_lanes(LANES)};
    int32_t top = n;
    UNROLLED
    for (int count = 1; count < PROBED_ROWS; count++)
        if (n % PROBED_ROWS == count)
            probe_lane_rows(count, positive, u, inverses, x, top -= count, &p);
    while (top > 0)
        probe_lane_rows(PROBED_ROWS, positive, u, inverses, x, top -= PROBED_ROWS, &p);
    return ALL_LANES & ~mask_bits(p.passed);
}

OUT_OF_LINE unsigned probe_lu_lanes(const matrix *stack, real *inverses, real *x)
{
    const matrix u = stack_at(stack->data, stack->rows, stack->rows);
    return probe_stack(&u, inverses, x, false);
}

OUT_OF_LINE unsigned probe_cholesky_lanes(const matrix *turned, real *inverses, real *x)
{
    const matrix l = stack_at(turned->data, turned->rows, turned->rows), u = transposed(&l);
    return probe_stack(&u, inverses, x, true);
}

/* X = U⁻¹·X, whose first column goes with the probe. Returns the lanes that stand out. The list of the
 * pivots' inverses has room for two more after it. */
INLINE unsigned substitute_and_probe(bool tiny, const matrix *u, real *inverses, const matrix *x,
                                     bool positive, lookahead *ahead)
{
    const matrix others = block(x, 0, 1, REST, REST);
    if (others.cols)
        substitute_lanes(tiny, u, false, inverses, &others, ahead);
    return tiny       ? probe_stack(u, inverses, x->data, positive)
           : positive ? probe_cholesky_lanes(u, inverses, x->data)
                      : probe_lu_lanes(u, inverses, x->data);
}

/* The lanes with a pivot that has grown. The first two rows of U mostly spare a look at A: the first is one
 * of A's, and the second is under four times its columns' largest entries. */
INLINE unsigned lanes_with_growth(const matrix *u, const group *g)
{
    const real shrink = (real)1 / (real)growth_limit(u->rows);
    unsigned grown = 0;
    for (int32_t k = FIRST_GROWING_PIVOT; k < u->rows; k++) {
        const vector least = magnitude(get(address(u, k, k))) * shrink;
        const vector seen =
            maximum(magnitude(get(address(u, 0, k))), magnitude(get(address(u, 1, k))) * (real)0.25);
        for (unsigned open = mask_bits(GREATER(least, seen)); RARELY(open); open &= open - 1) {
            const int l = __builtin_ctz(open);
            member a = g->shapes[0];
            a.data = (char *)g->data[0][l];
            grown |= (unsigned)column_is_under(&a, k, least[l]) << l;
        }
    }
    return grown;
}

#endif
