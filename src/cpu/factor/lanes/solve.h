/* The fused solve, inverse and determinant for a group. X lies to the right of A in one stack, so that LU's
 * swaps and updates carry out the forward substitution. */
#ifndef SHEAF_CPU_FACTOR_LANES_SOLVE_H
#define SHEAF_CPU_FACTOR_LANES_SOLVE_H

#include "cpu/factor/determinant.h"
#include "cpu/factor/lanes/cholesky.h"
#include "cpu/factor/lanes/growth.h"
#include "cpu/factor/lanes/probe.h"

static bool solve_suits_lanes(const void *task, const member *a, const member *x)
{
    const solve_task *t = task;
    if (t->goal == GOAL_DETERMINANT)
        return !a->skipped && is_square(a) && fits_lanes(a->rows, a->cols);
    return !a->skipped && solve_matches(a, x, t->goal) && x->cols > 0 &&
           fits_lanes(a->rows, (int64_t)a->cols + x->cols);
}

INLINE unsigned solve_lanes_by_cholesky(bool tiny, const matrix *a, const matrix *x, real *inverses, job *j,
                                        const group *g)
{
    const solve_task *t = j->task;
    load_stack(tiny, a, g, 0, PART_LOWER);
    const matrix turned = transposed(a);
    const unsigned failed = factor_cholesky_lanes(tiny, a, inverses, &j->ahead);
    if (t->a.conjugated)
        conjugate_stack(a, PART_LOWER);
    substitute_lanes(tiny, a, true, inverses, x, &j->ahead);
    conjugate_stack(a, PART_LOWER);
    return failed | substitute_and_probe(tiny, &turned, inverses, x, true, &j->ahead);
}

/* In the place of a lane: the unrolled kernels leave their rare steps to the general one. */
enum { NEEDS_LOOPS = 1 << 30 };

/* Solves for `cols` columns. */
INLINE unsigned solve_stack(bool tiny, int32_t n, int32_t cols, real *scratch, int_vector *pivots, job *j,
                            const group *g)
{
    const solve_task *t = j->task;
    const matrix both = stack_at(scratch, n, n + cols);
    const matrix a = block(&both, 0, 0, n, n), x = block(&both, 0, n, n, cols);
    real *inverses = address(&both, 0, n + cols);
    if (!tiny && t->goal == GOAL_INVERSE)
        set_identity_stack(&x);
    else
        load_stack(tiny, &x, g, 1, PART_ALL);

    unsigned declined = 0;
    if (t->positive) {
        declined = solve_lanes_by_cholesky(tiny, &a, &x, inverses, j, g);
    } else {
        load_stack(tiny, &a, g, 0, PART_ALL);
        vector bounds[LANE_ORDER];
        const vector least_row = bound_rows(&a, bounds);
        declined = factor_lu_lanes(tiny, &both, &(lane_lu){true, false, TINY, inverses, pivots}, &j->ahead);
        declined |= substitute_and_probe(tiny, &a, inverses, &x, false, &j->ahead);
        declined |= tiny ? 0 : lanes_with_growth(&a, g);
        if (RARELY(has_suspect_lane(&a, least_row)))
            declined |= tiny ? NEEDS_LOOPS : lanes_with_outstanding_rows(&a, pivots, bounds, g);
    }
    /* The first row takes a term from every other, so it is finite only if they all are. */
    vector marks = splat(0);
    for (int32_t c = 0; c < cols; c++)
        marks = mark_not_finite(marks, get(address(&x, 0, c)));
    declined |= marked_lanes(marks);
    if (RARELY(declined))
        return declined;
    store_stack(tiny, &x, g, 1, PART_ALL);
    report_success(&t->report, g);
    return 0;
}

OUT_OF_LINE unsigned solve_any_stack(job *j, const group *g)
{
    int_vector pivots[LANE_ORDER];
    return solve_stack(false, g->shapes[0].rows, g->shapes[1].cols, j->work->scratch, pivots, j, g);
}

INLINE unsigned solve_tiny(int n, job *j, const group *g)
{
    real scratch[TINY_ORDER * (TINY_ORDER + 4) * PACK_REALS] ALIGNED;
    int_vector pivots[TINY_ORDER];
    const unsigned declined = solve_stack(true, n, 1, scratch, pivots, j, g);
    return RARELY(declined & NEEDS_LOOPS) ? solve_any_stack(j, g) : declined;
}

INLINE vector larger_part(pack x)
{
    return IS_COMPLEX ? maximum(absolute(x.re), absolute(x.im)) : absolute(x.re);
}

/* As is_uneven. */
INLINE unsigned uneven_lanes(const matrix *factors)
{
    vector largest = splat(0), least = splat(INFINITY);
    for (int32_t j = 0; j < factors->cols; j++) {
        vector own = larger_part(get(address(factors, j, j)));
        least = minimum(least, own);
        for (int32_t i = 0; i < j; i++)
            own = maximum(own, larger_part(get(address(factors, i, j))));
        largest = maximum(largest, own);
    }
    return mask_bits(GREATER(largest * UNEVEN_SHARE, least));
}

static unsigned determinant_group(job *j, const group *g)
{
    const solve_task *t = j->task;
    const int32_t n = g->shapes[0].rows;
    matrix a = stack_at(j->work->scratch, n, n);
    int_vector pivots[LANE_ORDER];
    load_stack(false, &a, g, 0, PART_ALL);
    unsigned declined =
        factor_lu_lanes(false, &a, &(lane_lu){true, false, TINY, address(&a, 0, n), pivots}, &j->ahead);
    declined |= uneven_lanes(&a);
    if (RARELY(declined))
        return declined;
    unsigned odd = 0;
    for (int32_t k = 0; k < n; k++)
        odd ^= ~mask_bits(equal_ints(pivots[k], (int_vector){0} + k));
    for (int l = 0; l < g->count; l++, a.data++)
        write_determinant(t, g->members[l], &a, odd >> l & 1);
    report_success(&t->report, g);
    return 0;
}

static unsigned solve_group(job *j, const group *g)
{
    const int32_t n = g->shapes[0].rows, cols = g->shapes[1].cols;
    RETURN_IF_TINY(cols == 1 ? n : 0, solve_tiny, j, g)
    return solve_any_stack(j, g);
}

#endif
