/* Least squares for a group, by QR without pivoting of A, with B to its right in one stack. That serves where
 * a bound on R's condition number proves that A has full column rank. Other lanes are declined. */
#ifndef SHEAF_CPU_LANES_LSTSQ_H
#define SHEAF_CPU_LANES_LSTSQ_H

#include "cpu/lanes/householder.h"

INLINE double rcond_of(const lstsq_task *t, const member *a, const member *b)
{
    return t->rcond < 0 ? (double)max32(b->rows, a->cols) * REAL_EPSILON : t->rcond;
}

static bool lstsq_suits_lanes(const void *task, const member *a, const member *b)
{
    (void)task;
    return !a->skipped && a->rows == b->rows && a->rows >= a->cols && a->cols > 0 && b->cols > 0 &&
           fits_reflector_lanes(a->rows, (int64_t)a->cols + b->cols);
}

/* Sets *squares, and returns the lanes where they are neither safe nor those of zeros. */
INLINE unsigned checked_lane_squares(vector *squares, const real *column, int32_t count)
{
    *squares = lane_squares(column, count);
    const mask safe = safe_squares(*squares);
    return mask_bits(safe) == ALL_LANES
               ? 0
               : ALL_LANES & ~mask_bits(safe | EQUAL(lane_magnitudes(column, count), splat(0)));
}

/* Inverts R's diagonal, and returns the lanes where R is not clearly better conditioned than `rcond` asks.
 * With the sizes of R's entries, negated off the diagonal, the solution for ones bounds R⁻¹'s row sums. */
INLINE unsigned doubtful_lanes(const matrix *r, double rcond, real *bounds)
{
    const int32_t n = r->cols;
    vector squares = splat(0), sum = splat(0);
    for (int32_t i = n - 1; i >= 0; i--) {
        const vector diagonal = load(address(r, i, i)), inverse = 1 / diagonal;
        vector bound = splat(1), row = diagonal * diagonal;
        for (int32_t j = n - 1; j > i; j--) {
            bound = multiply_add(magnitude(get(address(r, i, j))), load(bounds + j * LANES), bound);
            row = plus_square(row, get(address(r, i, j)));
        }
        bound *= absolute(inverse);
        store(bounds + i * LANES, bound);
        store(address(r, i, i), inverse);
        squares += row;
        sum = multiply_add(bound, bound, sum);
    }
    const real least = 4 * (real)(rcond > REAL_EPSILON ? rcond : REAL_EPSILON);
    return ALL_LANES & ~mask_bits(safe_squares(squares) & safe_squares(sum) &
                                  GREATER(splat(1), squares * sum * (least * least)));
}

/* Replaces the top of a column by R⁻¹ times it, given R's inverted diagonal. Returns marks. */
INLINE vector back_substitute_lanes(const matrix *r, real *column)
{
    vector marks = splat(0);
    for (int32_t i = r->cols - 1; i >= 0; i--) {
        pack sum = get(column + i * PACK_REALS);
        for (int32_t j = r->cols - 1; j > i; j--)
            sum = minus_product(sum, get(address(r, i, j)), get(column + j * PACK_REALS));
        sum = scaled(sum, load(address(r, i, i)));
        put(column + i * PACK_REALS, sum);
        marks = mark_not_finite(marks, sum);
    }
    return marks;
}

static unsigned lstsq_group(job *j, const group *g)
{
    const lstsq_task *t = j->task;
    const int32_t m = g->shapes[0].rows, n = g->shapes[0].cols, cols = g->shapes[1].cols;
    group others; /* X and the residuals */
    const bool has_residuals = t->residuals.rows && t->residuals.cols;
    unsigned declined =
        find_operand(&others, 0, &t->x, g) | (has_residuals ? find_operand(&others, 1, &t->residuals, g) : 0);
    if (declined || others.shapes[0].rows != n || others.shapes[0].cols != cols ||
        (has_residuals && (others.shapes[1].rows < cols || !others.shapes[1].cols)))
        return declined ? declined : ALL_LANES;

    const matrix both = stack_at(j->work->scratch, m, n + cols);
    const matrix a = block(&both, 0, 0, m, n), b = block(&both, 0, n, m, cols), x = block(&b, 0, 0, n, cols);
    real *list = address(&both, 0, n + cols), *residuals = list + n * PACK_REALS;
    load_stack(false, &a, g, 0, PART_ALL);
    load_stack(false, &b, g, 1, PART_ALL);
    vector squares;
    for (int32_t c = 0; c < cols; c++)
        declined |= checked_lane_squares(&squares, address(&b, 0, c), m);
    declined |= factor_qr_lanes(false, &both, n, list, &j->ahead);
    declined |= doubtful_lanes(&a, rcond_of(t, &g->shapes[0], &g->shapes[1]), list);
    for (int32_t c = 0; c < cols; c++) {
        declined |= checked_lane_squares(&squares, address(&b, n, c), m - n);
        declined |= marked_lanes(back_substitute_lanes(&a, address(&b, 0, c)));
        store(residuals + c * LANES, square_root(squares));
    }
    if (RARELY(declined))
        return declined;

    store_stack(false, &x, &others, 0, PART_ALL);
    for (int l = 0; l < g->count; l++) {
        for (ptrdiff_t c = 0; has_residuals && c < cols; c++)
            others.data[1][l][c * others.shapes[1].row_step] = residuals[c * LANES + l];
        t->ranks[g->members[l]] = n;
        t->info[g->members[l]] = 0;
    }
    return 0;
}

#endif
