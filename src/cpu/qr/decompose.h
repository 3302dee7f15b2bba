/* The factors for least squares, of a copy of A that a power of two has brought near 1. Unless A is wide, QR
 * without pivoting comes first, whose R as a rule proves the rank full. Otherwise that R, or A itself, is
 * pivoted: with its rows swapped, A·P = Q·R, and the first `rank` rows of R count. If they are not square,
 * their adjoint is factored as Z·U. */
#ifndef SHEAF_CPU_QR_DECOMPOSE_H
#define SHEAF_CPU_QR_DECOMPOSE_H

#include "cpu/qr/fit_operands.h"
#include "cpu/qr/geqp3.h"
#include "cpu/qr/plain.h"
#include "cpu/qr/rank.h"
#include "cpu/qr/weights.h"
#include "steps/level.h"

typedef struct decomposition {
    columns plain; /* if it has columns, `qr` has the factors of its R */
    columns qr, zu;
    matrix plain_tau, q_tau, z_tau;
    permutation order;
    int32_t *swaps;
    int32_t steps, rank;
    int exponent; /* of A's scale */
} decomposition;

/* The most columns of an R that is copied for pivoting. The driver reduces most larger matrices. */
enum { COPIED_ORDER = 512 };

/* It grows with either size. */
static size_t decomposition_bytes(int32_t rows, int32_t cols)
{
    const int32_t k = min32(rows, cols), copied = min32(k, COPIED_ORDER),
                  spare = k > TILE_ROWS ? COUPLED_ROWS : 0;
    return columns_bytes(rows, cols) + columns_bytes(min32(rows, QR_STRIP_ROWS), spare) +
           columns_bytes(copied, copied) + columns_bytes(cols, k) + 5 * columns_bytes(k, 1) +
           plain_scratch_bytes(rows, cols) + 2 * round_up(cols * (ptrdiff_t)sizeof(int32_t), 64) +
           round_up(cols * (ptrdiff_t)REAL_BYTES, 64);
}

/* Divides m by 2^*exponent, unless it is near enough to 1. Returns whether it is finite. */
static bool normalize(const matrix *m, int *exponent)
{
    const real largest = largest_part(m);
    *exponent = (largest > 0x1p-8 && largest < 0x1p8) || !isfinite(largest) ? 0 : excess_exponent(largest);
    if (*exponent)
        divide_by_power(m, *exponent);
    return isfinite(largest);
}

/* Gives d->qr what is to be factored. Returns whether it is finite. */
static bool load_matrix(decomposition *d, const fit_operand *a)
{
    const matrix *to = &d->qr.entries;
    if (!d->plain.entries.cols) {
        load_operand(&d->qr, a);
        return normalize(to, &d->exponent);
    }
    for (int32_t j = 0; j < to->cols; j++)
        for (int32_t i = 0; i < to->rows; i += LANES)
            write_column(true, to, i, j, i <= j ? read_above(&d->plain.entries, i, j, j + 1) : zeros());
    return true;
}

/* Factors that, perhaps with its rows levelled, and returns its rank. That is -1 if A is not finite. */
static int32_t factor_to_rank(decomposition *d, const fit_operand *a, rank_rule rule, bool levels,
                              char *scratch)
{
    const matrix *m = &d->qr.entries;
    if (!load_matrix(d, a))
        return -1;
    if (IS_DOUBLE && levels)
        level_rows(&(double_matrix){(void *)m->data, m->row_step, m->col_step, IS_COMPLEX ? m->im : 0,
                                    m->rows, m->cols});
    const pivot_limits limits = {rule.least_pivot, (real)rule.spent,
                                 rule.spent > 0 ? take(&scratch, m->cols * sizeof(real)) : NULL};
    d->steps = factor_with_pivoting(&d->qr, &d->q_tau, &d->order, d->swaps, &limits);
    return estimate_rank(m, d->steps, &rule, scratch);
}

/* Factors the A in d->qr without pivoting. Returns whether that is all there is to do. If not, d->plain takes
 * those factors where their R will serve. */
static bool try_plainly(decomposition *d, const fit_operand *a, double rcond, char **scratch,
                        lookahead *ahead)
{
    const matrix r = d->qr.entries;
    const int32_t n = r.cols,
                  bits = rcond == DEFAULT_RCOND_OF_FLOATS ? WIDENED_BITS : weighted_bits(!IS_DOUBLE);
    factor_plainly(&d->qr, &d->q_tau, *scratch, ahead);
    const double condition = sqrt(triangle_squares(&r, proves_by_columns(rcond, !IS_DOUBLE)) *
                                  inverse_squares(&r, *scratch, ahead));
    if (!(condition < 1 << bits) && has_uneven_rows(a, bits))
        return false;
    if (condition * rcond_of_proof(rcond, !IS_DOUBLE, r.rows, n) < 0.5) {
        for (int32_t k = 0; k < n; k++) {
            d->order.places[k] = k + 1;
            d->swaps[k] = k;
        }
        d->rank = d->steps = n;
        return true;
    }
    if (is_tall_fit(r.rows, n) && n <= COPIED_ORDER) {
        d->plain = d->qr;
        d->plain_tau = d->q_tau;
        d->qr = take_columns(scratch, n, n);
        d->q_tau = take_columns(scratch, n, 1).entries;
    }
    return false;
}

/* For member A of the task, whose B has `rows`. Returns whether A is finite. */
static bool decompose(decomposition *d, const lstsq_task *t, const fit_operand *a, int32_t rows,
                      char **scratch, lookahead *ahead)
{
    const int32_t m = a->m.rows, n = a->m.cols, k = min32(m, n);
    const columns room = take_columns(scratch, m, plain_width(m, n));
    d->qr = some_columns(&room, 0, n);
    d->q_tau = take_columns(scratch, k, 1).entries;
    d->z_tau = take_columns(scratch, k, 1).entries;
    d->order = (permutation){take(scratch, n * sizeof(int32_t)), 1};
    d->swaps = take(scratch, k * sizeof(int32_t));
    if (t->choice == ALL_FITS && !t->a_sizes && n && m >= n) {
        if (!load_matrix(d, a))
            return false;
        if (try_plainly(d, a, t->rcond, scratch, ahead))
            return true;
    }
    const rank_rule rule = rank_rule_for(t->rcond, !IS_DOUBLE, rows, n);
    d->rank = factor_to_rank(d, a, rule, false, *scratch);
    if (d->rank < 0)
        return false;
    if (IS_DOUBLE && d->rank < k && t->rcond == DEFAULT_RCOND && has_whole_rows(t) &&
        !d->plain.entries.cols && has_uneven_rows(a, weighted_bits(false))) {
        const int32_t most = max32(d->rank, factor_to_rank(d, a, rule, true, *scratch));
        d->rank = min32(
            most, factor_to_rank(d, a, most > d->rank ? least_pivot_alone(rule) : rule, false, *scratch));
    }
    if (d->rank == n)
        return true;
    d->zu = take_columns(scratch, n, d->rank);
    clear_columns(&d->zu);
    for (int32_t j = 0; j < n; j++)
        for (int32_t i = 0; i < min32(j + 1, d->rank); i++)
            set_entry(&d->zu.entries, j, i, scalar_conjugate(entry(&d->qr.entries, i, j)));
    factor_columns(&d->zu, &d->z_tau);
    return true;
}

#endif
