/* steps/growth.h for a stack. Entries that are at hand mostly spare a look at A. */
#ifndef SHEAF_CPU_FACTOR_LANES_GROWTH_H
#define SHEAF_CPU_FACTOR_LANES_GROWTH_H

#include "cpu/factor/lanes/lu.h"
#include "steps/growth.h"

INLINE member lane_member(const group *g, int l)
{
    member a = g->shapes[0];
    a.data = (char *)g->data[0][l];
    return a;
}

/* U's first row is one of A's, and its second is under four times its columns' largest entries. */
INLINE mask may_have_grown(const matrix *u, int32_t k, real shrink)
{
    const vector seen =
        maximum(magnitude(get(address(u, 0, k))), magnitude(get(address(u, 1, k))) * (real)0.25);
    return GREATER(magnitude(get(address(u, k, k))) * shrink, seen);
}

/* The lanes with a pivot that has grown. */
INLINE unsigned lanes_with_growth(const matrix *u, const group *g)
{
    const real shrink = (real)1 / (real)growth_limit(u->rows);
    mask any = first_lanes(0);
    for (int32_t k = FIRST_GROWING_PIVOT; k < u->rows; k++)
        any |= may_have_grown(u, k, shrink);
    unsigned grown = 0;
    for (int32_t k = FIRST_GROWING_PIVOT; RARELY(mask_bits(any)) && k < u->rows; k++)
        for (unsigned open = mask_bits(may_have_grown(u, k, shrink)); open; open &= open - 1) {
            const int l = __builtin_ctz(open);
            const member a = lane_member(g, l);
            grown |= (unsigned)column_is_under(&a, k, magnitude(get(address(u, k, k)))[l] * shrink) << l;
        }
    return grown;
}

/* Sets lower bounds on the rows of A, and returns the least. Floats leave less room for a diagonal entry that
 * is small by chance, so they take its neighbours too. */
INLINE vector bound_rows(const matrix *a, vector *bounds)
{
    const int32_t n = a->rows;
    vector least = splat(INFINITY);
    UNROLLED_IF_TINY
    for (int32_t i = 0; i < n; i++) {
        bounds[i] = magnitude(get(address(a, i, i)));
        if (!IS_DOUBLE)
            bounds[i] = maximum(maximum(magnitude(get(address(a, i, i ? i - 1 : n - 1))),
                                        magnitude(get(address(a, i, i + 1 < n ? i + 1 : 0)))),
                                bounds[i]);
        least = minimum(bounds[i], least);
    }
    return least;
}

/* Lanes decline a little more than a single member would, for rounding. */
#define GROWTH_MARGIN ((real)1.125)
#define GROWTH_SHARE (GROWTH_MARGIN / (1 << swamping_bits(IS_DOUBLE)))
#define SINKING_SHARE (GROWTH_MARGIN / (real)((int64_t)1 << sinking_bits(IS_DOUBLE)))
#define RISE_SHARE (GROWTH_MARGIN / (1 << widening_bits(IS_DOUBLE)))

/* Those that have swapped rows as well. */
INLINE unsigned lanes_with_rising_pivots(const matrix *lu, const int_vector *pivots)
{
    vector later = splat(0);
    unsigned rising = 0, swapped = 0;
    for (int32_t k = lu->rows - 1; k >= 0; k--) {
        const vector size = magnitude(get(address(lu, k, k)));
        rising |= mask_bits(GREATER(later * RISE_SHARE, size));
        swapped |= ~mask_bits(equal_ints(pivots[k], (int_vector){0} + k));
        later = maximum(size, later);
    }
    return rising & swapped;
}

/* Undoes swap k in a list with an entry for each row. */
INLINE void swap_back(vector *list, int32_t length, int32_t k, int_vector pivots)
{
    const vector top = list[k];
    vector picked = top;
    for (int32_t i = k + 1; i < length; i++) {
        const mask swapped = equal_ints(pivots, (int_vector){0} + i);
        picked = choose(swapped, list[i], picked);
        list[i] = choose(swapped, top, list[i]);
    }
    list[k] = picked;
}

/* For each row of A, its pivot and the largest entry that was eliminated from it. Each column of L has its
 * rows in the order that its panel left, so this goes back through the panels. */
INLINE void trace_rows(const matrix *lu, const int_vector *pivots, vector *own, vector *largest)
{
    const int32_t n = lu->rows;
    for (int32_t i = 0; i < n; i++)
        own[i] = largest[i] = magnitude(get(address(lu, i, i)));
    for (int32_t end = n - 1, first = 0; end > 0; end = first) {
        first = end > panels_end(lu) ? end - 1 : end - BLOCK_DEPTH;
        for (int32_t k = first; k < end; k++)
            for (int32_t i = k + 1; i < n; i++)
                largest[i] = maximum(magnitude(get(address(lu, i, k))) * own[k], largest[i]);
        for (int32_t k = end - 1; k >= first; k--) {
            swap_back(own, n, k, pivots[k]);
            swap_back(largest, n, k, pivots[k]);
        }
    }
}

/* As has_outstanding_row, for a factorization that does not keep L. */
OUT_OF_LINE unsigned lanes_with_outstanding_rows(const matrix *stack, const int_vector *pivots,
                                                 const vector *bounds, const group *g)
{
    const matrix square = stack_at(stack->data, stack->rows, stack->rows), *lu = &square;
    vector own[LANE_ORDER], largest[LANE_ORDER];
    trace_rows(lu, pivots, own, largest);
    unsigned found = lanes_with_rising_pivots(lu, pivots);
    for (int32_t p = 0; p < lu->rows; p++) {
        found |= mask_bits(GREATER(largest[p] * SINKING_SHARE, own[p]));
        unsigned open = mask_bits(GREATER(largest[p] * GROWTH_SHARE, bounds[p])) & ~found;
        for (; RARELY(open); open &= open - 1) {
            const int l = __builtin_ctz(open);
            const member a = lane_member(g, l);
            found |= (unsigned)row_has_grown(&a, p, largest[p][l] * GROWTH_MARGIN) << l;
        }
    }
    return found;
}

/* As has_suspect_row, for any lane. */
INLINE bool has_suspect_lane(const matrix *u, vector least_row)
{
    const int32_t n = u->rows;
    const vector last = magnitude(get(address(u, n - 1, n - 1)));
    vector most = last, least = splat(INFINITY);
    UNROLLED_IF_TINY
    for (int32_t k = 0; k < n - 1; k++) {
        const vector size = magnitude(get(address(u, k, k)));
        most = maximum(size, most);
        least = minimum(size, least);
    }
    return mask_bits(GREATER(most * (PARTS * GROWTH_SHARE), least_row) | GREATER(most * RISE_SHARE, least) |
                     GREATER(most * (PARTS * SINKING_SHARE), last));
}

#endif
