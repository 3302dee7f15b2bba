/* The substitute kernel: a whole solve with given factors, for a group. No lane is declined. */
#ifndef SHEAF_CPU_FACTOR_LANES_SUBSTITUTE_H
#define SHEAF_CPU_FACTOR_LANES_SUBSTITUTE_H

#include "cpu/factor/lanes/lu.h"

static size_t substitute_scratch_bytes(int32_t rows, int32_t cols)
{
    (void)rows, (void)cols;
    return or_lane_scratch(0);
}

static bool takes_substitution(int32_t order, int32_t cols)
{
    return order && cols && order <= 3 * LANES && (int64_t)order * cols <= LANE_TRSM_ENTRIES &&
           fits_lanes(order, (int64_t)order + cols);
}

static bool always_suits(const void *task, const member *a, const member *b)
{
    (void)task, (void)a, (void)b;
    return true;
}

/* For a group with a pivot so small that it needs the lift of a `divisor`. */
OUT_OF_LINE void substitute_lifted(const matrix *a, bool lower, const matrix *solution)
{
    const matrix l = lower ? *a : reversed(a), x = lower ? *solution : upside_down(solution);
    for (int32_t i = 0; i < x.rows; i++) {
        const pack pivot = get(address(&l, i, i));
        const vector lift = choose(GREATER(magnitude(pivot), splat(TINY)), splat(1), splat(8 / REAL_EPSILON));
        for (int32_t col = 0; col < x.cols; col++) {
            pack sum = get(address(&x, i, col));
            for (int32_t j = 0; j < i; j++)
                sum = minus_product(sum, get(address(&l, i, j)), get(address(&x, j, col)));
            put(address(&x, i, col), product(scaled(sum, lift), reciprocal(scaled(pivot, lift))));
        }
    }
}

/* Returns whether a pivot needs a lift. */
INLINE bool invert_pivots(const matrix *a, real *inverses)
{
    unsigned small = 0;
    UNROLLED_IF_TINY
    for (int32_t i = 0; i < a->rows; i++) {
        const pack pivot = get(address(a, i, i));
        small |= ~mask_bits(GREATER(magnitude(pivot), splat(TINY))) & ALL_LANES;
        put(inverses + i * PACK_REALS, reciprocal(pivot));
    }
    return small;
}

INLINE void solve_with_triangle(bool tiny, const matrix *a, bool lower, const real *inverses, bool lifted,
                                const matrix *x, job *j)
{
    if (RARELY(lifted && inverses))
        substitute_lifted(a, lower, x);
    else
        substitute_lanes(tiny, a, lower, inverses, x, &j->ahead);
}

/* A pivot outside the rows makes its member NaN. */
INLINE void permute_lanes(bool tiny, const substitute_task *t, const matrix *x, const group *g)
{
    const int32_t n = x->rows;
    const sequence given = sequence_of(&t->pivots);
    const int32_t *lists[LANES];
    UNROLLED
    for (int l = 0; l < LANES; l++)
        lists[l] = (const int32_t *)member_address(&given, g->members[l]);
    int_vector spoiled = {0};
    UNROLLED_IF_TINY
    for (int32_t step = 0; step < n; step++) {
        const int32_t k = t->transposed ? n - 1 - step : step;
#define PIVOT_OF(l) (lists[l][(ptrdiff_t)k * given.first.row_step])
        const int_vector found = {EACH_LANE(PIVOT_OF)}, outside = (found < 1) | (found > n);
        const int_vector rows = (found & ~outside) - 1 - outside;
        spoiled |= outside;
        for (int32_t col = 0; tiny && col < x->cols; col++) {
            const pack top = get(address(x, k, col));
            pack picked = top;
            UNROLLED_IF_TINY
            for (int32_t i = 0; i < n; i++) {
                const mask here = equal_ints(rows, (int_vector){0} + i);
                const pack other = get(address(x, i, col));
                picked = choose_pack(here, other, picked);
                put(address(x, i, col), choose_pack(here, top, other));
            }
            put(address(x, k, col), picked);
        }
        if (!tiny)
            swap_lanes(x, k, 0, &rows);
    }
    const mask sound = equal_ints(spoiled, (int_vector){0});
    for (int32_t e = 0; RARELY(mask_bits(sound) != ALL_LANES) && e < n * x->cols; e++)
        put(address(x, e % n, e / n),
            choose_pack(sound, get(address(x, e % n, e / n)), broadcast((scalar){NAN, NAN})));
}

INLINE unsigned substitute_stack(bool tiny, int32_t n, int32_t cols, real *scratch, job *j, const group *g)
{
    const substitute_task *t = j->task;
    const matrix both = stack_at(scratch, n, n + cols);
    const matrix a = block(&both, 0, 0, n, n), x = block(&both, 0, n, n, cols), turned = transposed(&a);
    real *inverses = address(&both, 0, n + cols);
    t->positive ? load_stack(tiny, &a, g, 0, PART_LOWER) : load_stack(tiny, &a, g, 0, PART_ALL);
    load_stack(tiny, &x, g, 1, PART_ALL);
    if (t->a.conjugated)
        conjugate_stack(&a, t->positive ? PART_LOWER : PART_ALL);
    bool lifted = invert_pivots(&a, inverses);
    if (t->pivots.rows && !t->transposed)
        permute_lanes(tiny, t, &x, g);
    if (t->positive || t->transposed)
        solve_with_triangle(tiny, &a, true, inverses, lifted, &x, j);
    else
        substitute_lanes(tiny, &a, true, NULL, &x, &j->ahead);
    if (t->positive) {
        conjugate_stack(&a, PART_LOWER);
        lifted = IS_COMPLEX ? invert_pivots(&a, inverses) : lifted;
        solve_with_triangle(tiny, &turned, false, inverses, lifted, &x, j);
    } else if (t->transposed)
        substitute_lanes(tiny, &a, false, NULL, &x, &j->ahead);
    else
        solve_with_triangle(tiny, &a, false, inverses, lifted, &x, j);
    if (t->pivots.rows && t->transposed)
        permute_lanes(false, t, &x, g);
    store_stack(tiny, &x, g, 1, PART_ALL);
    return 0;
}

INLINE unsigned substitute_tiny(int n, job *j, const group *g)
{
    real scratch[TINY_ORDER * (TINY_ORDER + 2) * PACK_REALS] ALIGNED;
    return substitute_stack(true, n, 1, scratch, j, g);
}

static unsigned substitute_group(job *j, const group *g)
{
    const int32_t n = g->shapes[0].rows, cols = g->shapes[1].cols;
    RETURN_IF_TINY(cols == 1 ? n : 0, substitute_tiny, j, g)
    return substitute_stack(false, n, cols, j->work->scratch, j, g);
}

static void run_substitute(const void *task, const share *work)
{
    const substitute_task *t = task;
    const operation op = {.operands = {&t->a, &t->b},
                          .suits_lanes = always_suits,
                          .run_group = substitute_group,
                          .bound_to_lanes = true};
    run_share(&op, task, work);
}

#endif
