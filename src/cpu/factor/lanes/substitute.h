/* A whole solve with given factors, for a group. Each entry of the factors is used once for a column of X, so
 * they pass through the cache a line at a time, while the next group's are fetched. No lane is declined. */
#ifndef SHEAF_CPU_FACTOR_LANES_SUBSTITUTE_H
#define SHEAF_CPU_FACTOR_LANES_SUBSTITUTE_H

#include "cpu/factor/lanes/lu.h"

static bool substitutes_in_lanes(int32_t order, int32_t cols)
{
    return order && cols && order <= LANE_SUBSTITUTION_ORDER && (int64_t)order * cols <= LANE_TRSM_ENTRIES;
}

/* One triangle of a group's factors. */
typedef struct lane_triangle {
    real *const *members;
    ptrdiff_t line_step; /* between their contiguous lines */
    real *room;          /* for one line. If they are tiny, it has all of them already. */
    bool lower, unit, conjugated;
    bool by_columns; /* the lines are the triangle's columns */
} lane_triangle;

/* The packs of line k, of which those from `first` up to `end` are there. */
INLINE const real *load_line(bool tiny, const lane_triangle *t, int32_t n, int32_t k, int32_t first,
                             int32_t end)
{
    if (tiny)
        return t->room + k * n * PACK_REALS;
    first = min32(first, max32(0, end - GRANULE_ENTRIES));
    end = min32(n, max32(end, GRANULE_ENTRIES));
    stream_across(t->members, k * t->line_step + first * PARTS, end - first, t->room + first * PACK_REALS,
                  PACK_REALS, LANES);
    return t->room;
}

INLINE pack line_entry(const lane_triangle *t, const real *line, ptrdiff_t i)
{
    const pack x = get(line + i * PACK_REALS);
    return IS_COMPLEX && t->conjugated ? conjugate(x) : x;
}

/* A tiny pivot is lifted, as in a `divisor`. */
OUT_OF_LINE vector lift_for(vector size)
{
    return choose(GREATER(size, splat(TINY)), splat(1), splat(8 / REAL_EPSILON));
}

INLINE pack over_pivot(pack x, pack pivot)
{
    if (RARELY(mask_bits(GREATER(magnitude(pivot), splat(TINY))) != ALL_LANES)) {
        const vector lift = lift_for(magnitude(pivot));
        x = scaled(x, lift);
        pivot = scaled(pivot, lift);
    }
    return product(x, reciprocal(pivot));
}

/* Finds row k of a column of X. Either way, each entry takes its terms in the order in which they are found.
 */
INLINE void take_line(bool tiny, bool lower, bool by_columns, const lane_triangle *t, const real *line,
                      int32_t n, int32_t k, real *x, lookahead *ahead)
{
    const int32_t count = lower == by_columns ? n - 1 - k : k;
    trickle fetch = tiny ? (trickle){0} : claim(ahead, count);
    pack own = get(x + k * PACK_REALS);
    UNROLLED_IF_TINY
    for (int32_t e = 0; !by_columns && e < count; e++) {
        const ptrdiff_t j = lower ? e : n - 1 - e;
        if (!tiny)
            drip(&fetch);
        own = minus_product(own, line_entry(t, line, j), get(x + j * PACK_REALS));
    }
    own = t->unit ? own : over_pivot(own, line_entry(t, line, k));
    put(x + k * PACK_REALS, own);
    UNROLLED_IF_TINY
    for (int32_t e = 0; by_columns && e < count; e++) {
        const ptrdiff_t i = lower ? k + 1 + e : k - 1 - e;
        if (!tiny)
            drip(&fetch);
        put(x + i * PACK_REALS, minus_product(get(x + i * PACK_REALS), line_entry(t, line, i), own));
    }
}

INLINE void take_lines(bool tiny, bool lower, bool by_columns, const lane_triangle *t, const matrix *x,
                       lookahead *ahead)
{
    const int32_t n = x->rows;
    UNROLLED_IF_TINY
    for (int32_t step = 0; step < n; step++) {
        const int32_t k = lower ? step : n - 1 - step;
        const real *line = lower == by_columns ? load_line(tiny, t, n, k, k + t->unit, n)
                                               : load_line(tiny, t, n, k, 0, k + !t->unit);
        for (int32_t col = 0; col < x->cols; col++)
            take_line(tiny, lower, by_columns, t, line, n, k, address(x, 0, col), ahead);
    }
}

OUT_OF_LINE void take_any_lines(const lane_triangle *given, const matrix *solution, lookahead *ahead)
{
    real *members[LANES];
    memcpy((void *)members, (const void *)given->members, sizeof members);
    lane_triangle t = *given;
    const matrix x = *solution;
    t.members = members;
    if (t.lower)
        t.by_columns ? take_lines(false, true, true, &t, &x, ahead)
                     : take_lines(false, true, false, &t, &x, ahead);
    else
        t.by_columns ? take_lines(false, false, true, &t, &x, ahead)
                     : take_lines(false, false, false, &t, &x, ahead);
}

/* Swaps row k with each lane's row, which counts from 1. Those before `first` are left out. Blends with all
 * those rows take less time than stores to places that depend on the pivots. */
INLINE void blend_rows(const matrix *x, int32_t k, int32_t first, vector rows)
{
    for (int32_t col = 0; col < x->cols; col++) {
        const pack top = get(address(x, k, col));
        pack picked = top;
        vector row = splat((real)first + 1);
        UNROLLED_IF_TINY
        for (int32_t i = first; i < x->rows; i++, row += 1) {
            const mask here = EQUAL(rows, row);
            const pack other = get(address(x, i, col));
            picked = choose_pack(here, other, picked);
            put(address(x, i, col), choose_pack(here, top, other));
        }
        put(address(x, k, col), picked);
    }
}

/* A pivot outside the rows makes its member NaN. */
INLINE void permute_lanes(const substitute_task *t, const matrix *x, const group *g)
{
    typedef int32_t lane_pivots __attribute__((vector_size(LANES * sizeof(int32_t))));
    const int32_t n = x->rows;
    const sequence given = sequence_of(&t->pivots);
    const int32_t *lists[LANES];
    UNROLLED
    for (int l = 0; l < LANES; l++)
        lists[l] = (const int32_t *)member_address(&given, g->members[l]);
    mask sound = first_lanes(LANES);
    UNROLLED_IF_TINY
    for (int32_t step = 0; step < n; step++) {
        const int32_t k = t->transposed ? n - 1 - step : step;
#define PIVOT_OF(l) (lists[l][(ptrdiff_t)k * given.first.row_step])
        const vector rows = __builtin_convertvector((lane_pivots){EACH_LANE(PIVOT_OF)}, vector);
        const mask within = GREATER(splat((real)n + 1), rows);
        if (RARELY(mask_bits(within & GREATER(rows, splat((real)k))) != ALL_LANES)) {
            sound &= within & GREATER(rows, splat(0));
            blend_rows(x, k, 0, rows);
        } else
            blend_rows(x, k, k + 1, rows);
    }
    for (int32_t e = 0; RARELY(mask_bits(sound) != ALL_LANES) && e < n * x->cols; e++)
        put(address(x, e % n, e / n),
            choose_pack(sound, get(address(x, e % n, e / n)), broadcast((scalar){NAN, NAN})));
}

/* The scratch gets X, and then the room. */
INLINE unsigned substitute_stack(bool tiny, bool positive, int32_t n, int32_t cols, real *scratch, job *j,
                                 const group *g)
{
    const substitute_task *t = j->task;
    const member *a = &g->shapes[0];
    const matrix x = stack_at(scratch, n, cols), whole = stack_at(address(&x, 0, cols), n, n);
    const bool by_columns = tiny || a->row_step == 1;
    lane_triangle half = {.members = g->data[0],
                          .line_step = (ptrdiff_t)(by_columns ? a->col_step : a->row_step) * PARTS,
                          .room = whole.data,
                          .lower = true,
                          .unit = !positive && !t->transposed,
                          .conjugated = t->a.conjugated,
                          .by_columns = by_columns};
    if (tiny)
        load_stack(true, &whole, g, 0, positive ? PART_LOWER : PART_ALL);
    else
        set_pace(&j->ahead, (float)(n * (n - 1) * cols - 1));
    load_stack(tiny, &x, g, 1, PART_ALL);
    if (!positive && t->pivots.rows && !t->transposed)
        permute_lanes(t, &x, g);
    tiny ? take_lines(true, true, true, &half, &x, NULL) : take_any_lines(&half, &x, &j->ahead);
    half.lower = false;
    half.unit = t->transposed;
    half.conjugated ^= positive;
    half.by_columns ^= positive;
    tiny ? take_lines(true, false, !positive, &half, &x, NULL) : take_any_lines(&half, &x, &j->ahead);
    if (!positive && t->pivots.rows && t->transposed)
        permute_lanes(t, &x, g);
    store_stack(tiny, &x, g, 1, PART_ALL);
    return 0;
}

INLINE unsigned substitute_tiny(int n, job *j, const group *g)
{
    real scratch[TINY_ORDER * (TINY_ORDER + 1) * PACK_REALS] ALIGNED;
    return ((const substitute_task *)j->task)->positive ? substitute_stack(true, true, n, 1, scratch, j, g)
                                                        : substitute_stack(true, false, n, 1, scratch, j, g);
}

static unsigned substitute_group(job *j, const group *g)
{
    const int32_t n = g->shapes[0].rows, cols = g->shapes[1].cols;
    RETURN_IF_TINY(cols == 1 ? n : 0, substitute_tiny, j, g)
    return substitute_stack(false, ((const substitute_task *)j->task)->positive, n, cols, j->work->scratch, j,
                            g);
}

#endif
