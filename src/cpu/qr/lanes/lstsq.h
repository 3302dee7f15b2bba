/* Least squares for a group, by QR without pivoting of A or, if it is wide, of its adjoint. That serves where
 * a bound on R's condition number proves that A has full rank, and A is not weighted. Other lanes are
 * declined. */
#ifndef SHEAF_CPU_QR_LANES_LSTSQ_H
#define SHEAF_CPU_QR_LANES_LSTSQ_H

#include "backend/qr.h"
#include "cpu/qr/lanes/householder.h"
#include "steps/condition.h"

/* One member at a time takes several times as long, so a group may be larger than for QR alone. */
static bool lstsq_suits_lanes(const void *task, const member *a, const member *b)
{
    const lstsq_task *t = task;
    const int64_t rows = max32(a->rows, a->cols), cols = (int64_t)min32(a->rows, a->cols) + b->cols;
    return t->choice == ALL_FITS && !t->a_sizes && !t->b_sizes && !a->skipped && a->rows == b->rows &&
           t->a.element_size == PARTS * REAL_BYTES && !is_empty(a) && b->cols > 0 && rows <= PLAIN_TERMS &&
           rows * cols * PACK_BYTES <= GROUP_BYTES;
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

#define WEIGHTED_SHARE ((real)1 / (real)(1 << weighted_bits(!IS_DOUBLE)))

/* Loads the group's A into `a`, and returns the lanes whose rows differ much in size, but for zeros. */
OUT_OF_LINE unsigned uneven_lanes(const matrix *a, const group *g)
{
    vector least = splat(INFINITY), most = splat(0);
    load_stack(false, a, g, 0, PART_ALL);
    for (int32_t i = 0; i < a->rows; i++) {
        vector size = splat(0);
        for (int32_t j = 0; j < a->cols; j++)
            size = maximum(size, magnitude(get(address(a, i, j))));
        least = choose(GREATER(size, splat(0)), minimum(size, least), least);
        most = maximum(size, most);
    }
    return mask_bits(GREATER(most * WEIGHTED_SHARE, least));
}

/* X = U⁻¹·X for an upper triangle U whose diagonal is real, and inverted. */
INLINE void back_substitute_lanes(const matrix *u, const matrix *x)
{
    for (int32_t c = 0; c < x->cols; c++) {
        for (int32_t i = x->rows - 1; i >= 0; i--) {
            pack sum = get(address(x, i, c));
            for (int32_t j = x->rows - 1; j > i; j--)
                sum = minus_product(sum, get(address(u, i, j)), get(address(x, j, c)));
            put(address(x, i, c), scaled(sum, load(address(u, i, i))));
        }
    }
}

/* The square of ‖R⁻¹‖ in the Frobenius norm, for such a triangle. `list` has room for a column. */
OUT_OF_LINE vector exact_inverse_squares(const matrix *r, real *list)
{
    vector sum = splat(0);
    for (int32_t k = 0; k < r->cols; k++) {
        for (int32_t i = 0; i <= k; i++)
            put(list + i * PACK_REALS, i == k ? broadcast((scalar){1, 0}) : zeros());
        for (int32_t j = k; j >= 0; j--) {
            const pack found = scaled(get(list + j * PACK_REALS), load(address(r, j, j)));
            sum = plus_square(sum, found);
            for (int32_t i = j - 1; i >= 0; i--)
                put(list + i * PACK_REALS,
                    minus_product(get(list + i * PACK_REALS), get(address(r, i, j)), found));
        }
    }
    return sum;
}

INLINE mask proving_lanes(vector squares, vector inverse_squares, double rcond)
{
    const real least = 4 * (real)(rcond > REAL_EPSILON ? rcond : REAL_EPSILON);
    return safe_squares(squares) & safe_squares(inverse_squares) &
           GREATER(splat(1), squares * inverse_squares * (least * least));
}

/* Inverts R's diagonal, and returns the lanes where R is not clearly better conditioned than `rcond` asks.
 * With the sizes of R's entries, negated off the diagonal, the solution for ones bounds R⁻¹'s row sums. Where
 * that is too coarse, R⁻¹ itself decides. *steep gets the lanes that are weighted if their rows are uneven.
 */
INLINE unsigned doubtful_lanes(const matrix *r, double rcond, real *bounds, unsigned *steep)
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
    const mask proved = proving_lanes(squares, sum, rcond);
    if (RARELY(mask_bits(proved) != ALL_LANES))
        sum = choose(proved, sum, exact_inverse_squares(r, bounds));
    *steep = mask_bits(GREATER(squares * sum * (WEIGHTED_SHARE * WEIGHTED_SHARE), splat(1)));
    return ALL_LANES & ~mask_bits(proving_lanes(squares, sum, rcond));
}

/* In these two, `both` has room for A, or its adjoint, and B at its right. X replaces B. */

static unsigned solve_tall_lanes(const matrix *both, int32_t n, double rcond, job *j, const group *g)
{
    const matrix a = block(both, 0, 0, REST, n), x = block(both, 0, n, n, REST);
    real *list = address(both, 0, both->cols);
    load_stack(false, &a, g, 0, PART_ALL);
    unsigned declined = factor_qr_lanes(false, both, n, list, &j->ahead), steep = 0;
    declined |= doubtful_lanes(&a, rcond, list, &steep);
    back_substitute_lanes(&a, &x);
    return RARELY(steep) ? declined | (steep & uneven_lanes(&a, g)) : declined;
}

/* X = Q·R⁻ᴴ·B. The pivoted triangle that defines the rank may be worse conditioned than A, hence the margin.
 */
static unsigned solve_wide_lanes(const matrix *both, int32_t m, double rcond, job *j, const group *g)
{
    const matrix a = block(both, 0, 0, REST, m), x = block(both, 0, m, REST, REST);
    real *taus = address(both, 0, both->cols);
    group turned = *g;
    turned.shapes[0].row_step = g->shapes[0].col_step;
    turned.shapes[0].col_step = g->shapes[0].row_step;
    load_stack(false, &a, &turned, 0, PART_ALL);
    conjugate_stack(&a, PART_ALL);
    unsigned declined = factor_qr_lanes(false, &a, m, taus, &j->ahead), steep = 0;
    declined |= doubtful_lanes(&a, rcond * a.rows, taus + m * PACK_REALS, &steep);

    const matrix r = block(&a, 0, 0, m, m), lower = transposed(&r), upper = reversed(&lower);
    const matrix b = block(&x, 0, 0, m, REST), ordered = upside_down(&b);
    conjugate_stack(&r, PART_UPPER);
    back_substitute_lanes(&upper, &ordered);
    for (int32_t c = 0; c < x.cols; c++)
        for (int32_t i = m; i < x.rows; i++)
            put(address(&x, i, c), zeros());
    for (int32_t k = m - 1; k >= 0; k--) {
        const lane_reflectors h = one_lane_reflector(&a, taus, k, false);
        reflect_lanes(1, &h, &x, k, 0, NULL);
    }
    return RARELY(steep) ? declined | (steep & uneven_lanes(&a, &turned)) : declined;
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

    const int32_t rank = min32(m, n);
    const matrix both = stack_at(j->work->scratch, max32(m, n), rank + cols);
    const matrix b = block(&both, 0, rank, m, cols), x = block(&both, 0, rank, n, cols);
    real *residuals = address(&both, 0, both.cols);
    load_stack(false, &b, g, 1, PART_ALL);
    vector squares, marks = splat(0);
    for (int32_t c = 0; c < cols; c++)
        declined |= checked_lane_squares(&squares, address(&b, 0, c), m);
    const double rcond = rcond_to_prove(t->rcond, !IS_DOUBLE, g->shapes[1].rows, g->shapes[0].cols);
    declined |= m < n ? solve_wide_lanes(&both, m, rcond, j, g) : solve_tall_lanes(&both, n, rcond, j, g);
    for (int32_t c = 0; c < cols; c++) {
        declined |= checked_lane_squares(&squares, address(&b, rank, c), m - rank);
        store(residuals + c * LANES, square_root(squares));
        for (int32_t i = 0; i < n; i++)
            marks = mark_not_finite(marks, get(address(&x, i, c)));
    }
    declined |= marked_lanes(marks);
    if (RARELY(declined))
        return declined;

    store_stack(false, &x, &others, 0, PART_ALL);
    for (int l = 0; l < g->count; l++) {
        for (ptrdiff_t c = 0; has_residuals && c < cols; c++)
            others.data[1][l][c * others.shapes[1].row_step] = residuals[c * LANES + l];
        t->ranks[g->members[l]] = rank;
        t->info[g->members[l]] = 0;
    }
    return 0;
}

#endif
