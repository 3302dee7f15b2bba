/* Step 1 of steps/doubt.h, for a stack. It declines all that factor/probe.h would fail, so a member's result
 * does not depend on its way. For that g is fixed, with no choice of sign that rounding could turn. */
#ifndef SHEAF_CPU_FACTOR_LANES_PROBE_H
#define SHEAF_CPU_FACTOR_LANES_PROBE_H

#include "cpu/simd/eliminate.h"
#include "steps/doubt.h"

_Static_assert((int)LANE_ORDER <= (int)UNWEIGHTED_ORDER, "the probe of lanes has no weight");

enum { PROBED_ROWS = IS_COMPLEX ? 2 : VECTOR_BYTES == 64 ? 4 : 3 };

typedef struct lane_probe {
    vector most;
    vector shrink;         /* a row's sum times this must be under its pivot */
    real *solved, *bounds; /* lists of packs */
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
        rests[r] = broadcast((scalar){probe_entry(top + r), 0});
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
        const vector bound = magnitude(z) + magnitude(inverse) * limit_of_probe(1, positive, IS_DOUBLE).floor;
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
    lane_probe p = {.most = splat(most),
                    .shrink = splat(margin / (1 << widening_bits(IS_DOUBLE))),
                    .solved = inverses + n * PACK_REALS,
                    .bounds = inverses + 2 * n * PACK_REALS,
                    .passed = first_lanes(LANES)};
    const int32_t whole = n - n % PROBED_ROWS;
    UNROLLED
    for (int count = 1; count < PROBED_ROWS; count++)
        if (n - whole == count)
            probe_lane_rows(count, positive, u, inverses, x, whole, &p);
    for (int32_t top = whole - PROBED_ROWS; top >= 0; top -= PROBED_ROWS)
        probe_lane_rows(PROBED_ROWS, positive, u, inverses, x, top, &p);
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

/* Whether all lanes of a tiny U are sure to pass, by the worst that its largest entry and smallest pivots
 * allow. */
INLINE bool is_sure_to_pass(const matrix *u, const real *inverses, bool positive)
{
    const int n = u->rows;
    vector widest = magnitude(get(address(u, 0, 1))), inner = magnitude(get(inverses));
    UNROLLED
    for (int j = 2; j < n; j++) {
        UNROLLED
        for (int i = 0; i < j; i++)
            widest = maximum(magnitude(get(address(u, i, j))), widest);
        inner = maximum(magnitude(get(inverses + (j - 1) * PACK_REALS)), inner);
    }
    const vector step = multiply_add(widest, inner, splat(1));
    vector terms = multiply_add(widest, magnitude(get(inverses + (n - 1) * PACK_REALS)), splat(1));
    UNROLLED
    for (int j = 2; j < n; j++)
        terms *= step;
    const probe_limit limit = limit_of_probe(1, positive, IS_DOUBLE);
    const real most = limit.most / (2 + 2 * limit.floor),
               widest_step = (real)(1 << widening_bits(IS_DOUBLE)) / 4;
    return mask_bits(GREATER(splat(most), terms) & GREATER(splat(widest_step), step)) == ALL_LANES;
}

/* X = U⁻¹·X, whose first column goes with the probe. Returns the lanes that stand out. The list of the
 * pivots' inverses has room for two more after it. */
INLINE unsigned substitute_and_probe(bool tiny, const matrix *u, real *inverses, const matrix *x,
                                     bool positive, lookahead *ahead)
{
    if (tiny && RARELY(!is_sure_to_pass(u, inverses, positive)))
        return probe_stack(u, inverses, x->data, positive);
    const matrix others = block(x, 0, !tiny, REST, REST);
    if (others.cols)
        substitute_lanes(tiny, u, false, inverses, &others, ahead);
    if (tiny)
        return 0;
    return positive ? probe_cholesky_lanes(u, inverses, x->data) : probe_lu_lanes(u, inverses, x->data);
}

#endif
