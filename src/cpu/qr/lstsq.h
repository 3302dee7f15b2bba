/* Least squares for any rank. With the factors of decompose.h, the shortest solution is P·Z·U⁻ᴴ·Qᴴ·b. Each b
 * is first brought near 1 by a power of two. */
#ifndef SHEAF_CPU_QR_LSTSQ_H
#define SHEAF_CPU_QR_LSTSQ_H

#include "cpu/qr/decompose.h"
#include "cpu/qr/lanes/lstsq.h"
#include "steps/balance.h"

static size_t lstsq_scratch_bytes(int32_t rows, int32_t cols)
{
    return or_lane_scratch(decomposition_bytes(rows, cols) + columns_bytes(rows, COLUMN_GROUP) +
                           columns_bytes(cols, COLUMN_GROUP));
}

/* Takes column j of A times `factor` from column c of X, in the first `rows`. */
static void subtract_leading(const matrix *a, int32_t j, scalar factor, const matrix *x, int32_t c,
                             int32_t rows)
{
    for (ptrdiff_t i = 0; i < rows; i += LANES)
        write_column(true, x, i, c,
                     minus_product(read_column(true, x, i, c), read_above(a, i, j, rows), broadcast(factor)));
}

INLINE scalar over_diagonal(scalar x, const matrix *triangular, int32_t k)
{
    const real diagonal = *address(triangular, k, k);
    return (scalar){x.re / diagonal, IS_COMPLEX ? x.im / diagonal : 0};
}

/* Y = Pᵀ·X, from C = Qᴴ·B. Then the rows of C from `rank` on are those of Qᴴ·(B - A·X). */
static void solve_reduced(const decomposition *d, const columns *given, const columns *wanted)
{
    const matrix *r = &d->qr.entries, *u = &d->zu.entries, *c = &given->entries, *y = &wanted->entries;
    clear_columns(wanted);
    if (d->rank == r->cols) {
        for (int32_t k = d->rank - 1; k >= 0; k--) {
            for (int32_t col = 0; col < y->cols; col++) {
                set_entry(y, k, col, over_diagonal(entry(c, k, col), r, k));
                subtract_leading(r, k, entry(y, k, col), c, col, k);
            }
        }
        return;
    }
    for (int32_t k = 0; k < d->rank; k++) {
        for (int32_t col = 0; col < y->cols; col++) {
            const scalar own = entry(c, k, col), known = leading_product(u, k, y, col, k);
            set_entry(y, k, col, over_diagonal((scalar){own.re - known.re, own.im - known.im}, u, k));
        }
    }
    for (int32_t k = d->rank - 1; k >= 0; k--)
        reflect_columns(&d->zu, k, entry(&d->z_tau, k, 0), wanted);
    for (int32_t k = d->rank; d->rank < d->steps && k < r->cols; k++)
        for (int32_t col = 0; col < y->cols; col++)
            subtract_leading(r, k, entry(y, k, col), c, col, min32(k + 1, d->steps));
}

INLINE real times_power_of_two(real x, int exponent)
{
    return exponent ? MATH(ldexp)(x, exponent) : x;
}

/* For up to COLUMN_GROUP columns, which come multiplied by 2^b_power. Returns whether B and X are finite. */
static bool solve_columns(const decomposition *d, const fit_operand *b, int32_t m, const fit_operand *x,
                          int b_power, real *residuals, char *scratch)
{
    const int32_t cols = b->m.cols;
    const columns c = take_columns(&scratch, m, cols), y = take_columns(&scratch, x->m.rows, cols),
                  top = {block(&c.entries, 0, 0, d->qr.entries.rows, REST), true};
    const fit_operand used = some_of(*b, m, 0, cols);
    int exponents[COLUMN_GROUP];
    bool finite = true;
    load_operand(&c, &used);
    for (int32_t col = 0; col < cols; col++) {
        const matrix column = block(&c.entries, 0, col, REST, 1);
        finite &= normalize(&column, &exponents[col]);
    }
    apply_adjoint(&d->plain, &d->plain_tau, d->plain.entries.cols, &c);
    for (int32_t k = 0; k < d->steps; k++)
        swap_rows_of(&c.entries, k, d->swaps[k]);
    apply_adjoint(&d->qr, &d->q_tau, d->steps, &top);
    solve_reduced(d, &top, &y);
    for (int32_t col = 0; col < cols; col++) {
        const int exponent = exponents[col] - b_power - d->exponent;
        for (int32_t k = 0; k < x->m.rows; k++) {
            const scalar near_one = entry(&y.entries, k, col);
            const scalar value = {times_power_of_two(near_one.re, exponent),
                                  IS_COMPLEX ? times_power_of_two(near_one.im, exponent) : 0};
            finite &= store_entry(x, d->order.places[k] - 1, col, value);
        }
        residuals[col] = times_power_of_two(column_norm(&c, d->rank, col), exponents[col]);
        if (b->m.rows > m) { /* a driver has reduced A, so B is not narrow */
            const matrix all = matrix_of(&b->m), further = block(&all, m, col, REST, 1);
            const real norm = frobenius_norm(&further);
            finite &= isfinite(norm) || isfinite(largest_part(&further));
            residuals[col] = MATH(hypot)(residuals[col], norm);
        }
        residuals[col] = times_power_of_two(residuals[col], -b_power);
    }
    return finite;
}

/* For a member with a proof. Returns whether B and X are finite. */
static bool scale_back(const lstsq_task *t, int64_t i, const matrix *b, const matrix *x,
                       const fit_operand *residuals)
{
    const int b_power = member_power(t->b_sizes, t->b.type, i),
              power = member_power(t->a_sizes, t->a.type, i) - b_power;
    if (power)
        divide_by_power(x, -power);
    bool finite = !x->cols || isfinite(largest_part(x));
    for (int32_t col = 0; col < b->cols; col++) {
        const matrix rest = block(b, x->rows, col, REST, 1);
        const real norm = rest.rows ? frobenius_norm(&rest) : 0;
        finite &= isfinite(norm);
        set_residual(residuals, col, times_power_of_two(norm, -b_power));
    }
    return finite;
}

/* Returns the rank, or -1 if an operand or X is not finite. */
static int32_t solve_member(job *j, int64_t i, const fit_operand operands[3], const fit_operand *residuals)
{
    const lstsq_task *t = j->task;
    const fit_operand *a = &operands[0], *b = &operands[1], *x = &operands[2];
    if (t->choice == PROVED_FITS) {
        const matrix given = matrix_of(&b->m), wanted = matrix_of(&x->m);
        return scale_back(t, i, &given, &wanted, residuals) ? a->m.cols : -1;
    }
    char *scratch = j->work->scratch;
    decomposition d = {0};
    bool finite = decompose(&d, t, a, b->m.rows, &scratch, &j->ahead);
    d.exponent -= member_power(t->a_sizes, t->a.type, i);
    for (int32_t col = 0, width; finite && col < b->m.cols; col += width) {
        width = min32(COLUMN_GROUP, b->m.cols - col);
        const fit_operand some_b = some_of(*b, b->m.rows, col, width),
                          some_x = some_of(*x, x->m.rows, col, width);
        real norms[COLUMN_GROUP];
        finite = solve_columns(&d, &some_b, a->m.rows, &some_x, member_power(t->b_sizes, t->b.type, i), norms,
                               scratch);
        for (int32_t c = 0; c < width; c++)
            set_residual(residuals, col + c, norms[c]);
    }
    return finite ? d.rank : -1;
}

static void lstsq_member(job *j, int64_t i)
{
    const lstsq_task *t = j->task;
    const fit_operand operands[] = {fit_operand_of(&t->a, i), fit_operand_of(&t->b, i),
                                    fit_operand_of(&t->x, i)};
    const member *a = &operands[0].m, *b = &operands[1].m, *x = &operands[2].m;
    const bool is_proved = t->choice == PROVED_FITS;
    if (a->skipped || (t->choice != ALL_FITS && !is_proved && !is_open_fit(t->choice, t->ranks[i])))
        return;
    if (is_proved && !t->ranks[i]) {
        t->ranks[i] = UNSOLVED;
        return;
    }
    t->ranks[i] = t->info[i] = 0;
    if (b->rows < a->rows || x->rows != a->cols || x->cols != b->cols)
        return;
    const fit_operand residuals = t->residuals.rows ? fit_operand_of(&t->residuals, i) : (fit_operand){0};
    const int32_t rank = solve_member(j, i, operands, &residuals);
    if (rank >= 0) {
        t->ranks[i] = rank;
        return;
    }
    t->info[i] = SHEAF_INFO_NOT_FINITE;
    for (int32_t col = 0; col < x->cols; col++) {
        for (int32_t k = 0; k < x->rows; k++)
            store_entry(&operands[2], k, col, (scalar){NAN, NAN});
        set_residual(&residuals, col, NAN);
    }
}

static void run_lstsq(const void *task, const share *work)
{
    const lstsq_task *t = task;
    const operation op = {{&t->a, &t->b}, lstsq_suits_lanes, lstsq_group, lstsq_member, true};
    run_share(&op, task, work);
}

#endif
