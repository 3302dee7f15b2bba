/* Least squares for any rank. With its rows swapped, A·P = Q·R, and the first `rank` rows of R count. If they
 * are not square, their adjoint is factored as Z·U, and the shortest solution is P·Z·U⁻ᴴ·Qᴴ·b. A and each b
 * are first brought near 1 by powers of two. */
#ifndef SHEAF_CPU_QR_LSTSQ_H
#define SHEAF_CPU_QR_LSTSQ_H

#include "cpu/qr/geqp3.h"
#include "cpu/qr/lanes/lstsq.h"
#include "cpu/qr/weights.h"
#include "steps/condition.h"
#include "steps/level.h"

typedef struct decomposition {
    columns qr, zu;
    matrix q_tau, z_tau;
    permutation order;
    int32_t *swaps;
    int32_t steps, rank;
    int exponent; /* of A's scale */
} decomposition;

static size_t lstsq_scratch_bytes(int32_t rows, int32_t cols)
{
    const int32_t k = min32(rows, cols);
    return or_lane_scratch(columns_bytes(rows, cols) + columns_bytes(cols, k) + 2 * columns_bytes(k, 1) +
                           columns_bytes(rows, COLUMN_GROUP) + columns_bytes(cols, COLUMN_GROUP) +
                           2 * round_up(cols * (ptrdiff_t)sizeof(int32_t), 64) +
                           round_up(cols * (ptrdiff_t)REAL_BYTES, 64));
}

/* The adjoint of column j of A times column c of X, over the first `rows`. */
static scalar leading_product(const matrix *a, int32_t j, const matrix *x, int32_t c, int32_t rows)
{
    pack sum = zeros();
    for (ptrdiff_t i = 0; i < rows; i += LANES)
        sum = plus_conjugate_product(sum, read_above(a, i, j, rows), read_above(x, i, c, rows));
    return first_of(pack_total(sum));
}

/* Takes column j of A times `factor` from column c of X, likewise. */
static void subtract_leading(const matrix *a, int32_t j, scalar factor, const matrix *x, int32_t c,
                             int32_t rows)
{
    for (ptrdiff_t i = 0; i < rows; i += LANES)
        write_column(true, x, i, c,
                     minus_product(read_column(true, x, i, c), read_above(a, i, j, rows), broadcast(factor)));
}

/* Extends the estimate whose vector is column c of X by column k of R, in the given unit. */
static double extend_vector(const matrix *x, int32_t c, double size, const matrix *r, int32_t k, double unit,
                            bool largest)
{
    const scalar alpha = leading_product(x, c, r, k, k);
    const double gamma = *address(r, k, k),
                 modulus = IS_COMPLEX ? hypot((double)alpha.re, (double)alpha.im) : fabs((double)alpha.re);
    const estimate next = extend_estimate(size, modulus / unit, fabs(gamma) / unit, largest);
    const double keep = gamma < 0 ? -next.keep : next.keep;
    const scalar factor =
        modulus > 0 ? (scalar){(real)(keep * (alpha.re / modulus)), (real)(keep * (alpha.im / modulus))}
                    : (scalar){(real)keep, 0};
    for (ptrdiff_t i = 0; i < k; i += LANES)
        write_column(true, x, i, c, product(read_column(true, x, i, c), broadcast(factor)));
    set_entry(x, k, c, (scalar){(real)next.add, 0});
    return next.size;
}

/* The length of column k of R, if the rule asks for it, and else 1. */
static double unit_of(const matrix *r, int32_t k, const rank_rule *rule)
{
    if (!rule->unit_columns)
        return 1;
    const real squares = leading_product(r, k, r, k, k + 1).re;
    const matrix column = block(r, 0, k, k + 1, 1);
    return is_safe_square(squares) ? MATH(sqrt)(squares) : scaled_norm(&column);
}

static int32_t estimate_rank(const decomposition *d, const rank_rule *rule, char *scratch)
{
    if (d->steps <= 0)
        return 0;
    const columns vectors = take_columns(&scratch, d->steps, 2);
    const matrix *x = &vectors.entries, *r = &d->qr.entries;
    double smallest = fabs((double)*r->data) / unit_of(r, 0, rule), largest = smallest;
    clear_columns(&vectors);
    *address(x, 0, 0) = *address(x, 0, 1) = 1;
    int32_t rank = 1;
    for (; rank < d->steps; rank++) {
        const double unit = unit_of(r, rank, rule), before = smallest;
        smallest = extend_vector(x, 0, smallest, r, rank, unit, false);
        largest = extend_vector(x, 1, largest, r, rank, unit, true);
        if (!keeps_column(rule, before, smallest, largest, fabs((double)*address(r, rank, rank)) / unit,
                          unit / fabs((double)*r->data)))
            break;
    }
    return rank;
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

/* Factors a copy of A, perhaps with its rows levelled, and returns its rank. That is -1 if A is not finite.
 */
static int32_t factor_to_rank(decomposition *d, const matrix *a, rank_rule rule, bool levels, char *scratch)
{
    const matrix *m = &d->qr.entries;
    if (a->rows && a->cols)
        load_columns(&d->qr, a);
    if (!normalize(m, &d->exponent))
        return -1;
    if (IS_DOUBLE && levels)
        level_rows(&(double_matrix){(void *)m->data, m->row_step, m->col_step, IS_COMPLEX ? m->im : 0,
                                    m->rows, m->cols});
    const pivot_limits limits = {rule.least_pivot, (real)rule.spent,
                                 rule.spent > 0 ? take(&scratch, a->cols * sizeof(real)) : NULL};
    d->steps = factor_with_pivoting(&d->qr, &d->q_tau, &d->order, d->swaps, &limits);
    return estimate_rank(d, &rule, scratch);
}

/* Returns whether A is finite. */
static bool decompose(decomposition *d, const matrix *a, rank_rule rule, bool may_level, char **scratch)
{
    const int32_t n = a->cols, k = min32(a->rows, n);
    d->qr = take_columns(scratch, a->rows, n);
    d->q_tau = take_columns(scratch, k, 1).entries;
    d->z_tau = take_columns(scratch, k, 1).entries;
    d->order = (permutation){take(scratch, n * sizeof(int32_t)), 1};
    d->swaps = take(scratch, k * sizeof(int32_t));
    d->rank = factor_to_rank(d, a, rule, false, *scratch);
    if (d->rank < 0)
        return false;
    if (d->rank < k && may_level && has_uneven_rows(a, weighted_bits(false))) {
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
static bool solve_columns(const decomposition *d, const matrix *b, const matrix *x, int b_power,
                          real *residuals, char *scratch)
{
    const int32_t m = d->qr.entries.rows;
    const columns c = take_columns(&scratch, m, b->cols), y = take_columns(&scratch, x->rows, b->cols);
    const matrix used = block(b, 0, 0, m, REST);
    int exponents[COLUMN_GROUP];
    bool finite = true;
    if (m)
        load_columns(&c, &used);
    for (int32_t col = 0; col < b->cols; col++) {
        const matrix column = block(&c.entries, 0, col, REST, 1);
        finite &= normalize(&column, &exponents[col]);
    }
    for (int32_t k = 0; k < d->steps; k++)
        swap_rows_of(&c.entries, k, d->swaps[k]);
    apply_adjoint(&d->qr, &d->q_tau, d->steps, &c);
    solve_reduced(d, &c, &y);
    for (int32_t col = 0; col < b->cols; col++) {
        const int exponent = exponents[col] - b_power - d->exponent;
        for (int32_t k = 0; k < x->rows; k++) {
            const scalar near_one = entry(&y.entries, k, col);
            const scalar value = {times_power_of_two(near_one.re, exponent),
                                  IS_COMPLEX ? times_power_of_two(near_one.im, exponent) : 0};
            set_entry(x, d->order.places[k] - 1, col, value);
            finite &= is_finite(value);
        }
        residuals[col] = times_power_of_two(column_norm(&c, d->rank, col), exponents[col]);
        if (b->rows > m) {
            const matrix further = block(b, m, col, REST, 1);
            const real norm = frobenius_norm(&further);
            finite &= isfinite(norm) || isfinite(largest_part(&further));
            residuals[col] = MATH(hypot)(residuals[col], norm);
        }
        residuals[col] = times_power_of_two(residuals[col], -b_power);
    }
    return finite;
}

INLINE void set_residual(const member *residuals, int32_t col, real value)
{
    if (residuals->cols && col < residuals->rows)
        ((real *)residuals->data)[(ptrdiff_t)col * residuals->row_step] = value;
}

/* For a member with a proof. Returns whether B and X are finite. */
static bool scale_back(const lstsq_task *t, int64_t i, const matrix *b, const matrix *x,
                       const member *residuals)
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

static void lstsq_member(job *j, int64_t i)
{
    const lstsq_task *t = j->task;
    const member a = view_member(&t->a, i), b = view_member(&t->b, i), x = view_member(&t->x, i);
    const bool is_proved = t->choice == PROVED_FITS;
    if (a.skipped || (t->choice != ALL_FITS && !is_proved && !is_open_fit(t->choice, t->ranks[i])))
        return;
    if (is_proved && !t->ranks[i]) {
        t->ranks[i] = UNSOLVED;
        return;
    }
    t->ranks[i] = t->info[i] = 0;
    if (b.rows < a.rows || x.rows != a.cols || x.cols != b.cols)
        return;
    const member residuals = t->residuals.rows ? view_member(&t->residuals, i) : (member){0};
    const matrix system = matrix_of(&a), given = matrix_of(&b), wanted = matrix_of(&x);
    char *scratch = j->work->scratch;
    decomposition d = {.rank = a.cols};
    const bool may_level = IS_DOUBLE && t->rcond == DEFAULT_RCOND && has_whole_rows(t);
    bool finite = is_proved ? scale_back(t, i, &given, &wanted, &residuals)
                            : decompose(&d, &system, rank_rule_for(t->rcond, !IS_DOUBLE, b.rows, a.cols),
                                        may_level, &scratch);
    d.exponent -= member_power(t->a_sizes, t->a.type, i);
    for (int32_t col = 0, width; !is_proved && finite && col < b.cols; col += width) {
        width = min32(COLUMN_GROUP, b.cols - col);
        const matrix some_b = block(&given, 0, col, REST, width),
                     some_x = block(&wanted, 0, col, REST, width);
        real norms[COLUMN_GROUP];
        finite = solve_columns(&d, &some_b, &some_x, member_power(t->b_sizes, t->b.type, i), norms, scratch);
        for (int32_t c = 0; c < width; c++)
            set_residual(&residuals, col + c, norms[c]);
    }
    if (finite) {
        t->ranks[i] = d.rank;
        return;
    }
    t->info[i] = SHEAF_INFO_NOT_FINITE;
    fill_with_nan(&x, PART_ALL);
    for (int32_t col = 0; col < b.cols; col++)
        set_residual(&residuals, col, NAN);
}

static void run_lstsq(const void *task, const share *work)
{
    const lstsq_task *t = task;
    const operation op = {{&t->a, &t->b}, lstsq_suits_lanes, lstsq_group, lstsq_member, true};
    run_share(&op, task, work);
}

#endif
