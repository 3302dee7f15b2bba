/* The QR factorizations as operations. LAPACK multiplies the factors, which shows that the layouts agree. */
#include "support/lapack.h"
#include "support/trial.h"

static int steps_of(shape s)
{
    return min32(s.m, s.n);
}

static matrix taus_of(const trial *t, const problem *p)
{
    return block_of(p->after[find_slot(t->operation, TAUS)], 0, 0, steps_of(p->shape), 1);
}

/* `factors` without its first `count` reflectors. */
static matrix without_reflectors(matrix factors, int count)
{
    const matrix r = copy_of(factors);
    for (int j = 0; j < count; j++)
        for (int i = j + 1; i < r.rows; i++)
            *at(r, i, j) = 0;
    return r;
}

/* LAPACK's ratio for ‖A - Q·R‖, but column by column, since a small column must not drown in a large one.
 * Each reflection may also lose a subnormal unit. */
static double residual_ratio(sheaf_type type, matrix a, matrix factors, matrix tau)
{
    const matrix r = without_reflectors(factors, tau.rows), due = copy_of(a);
    double *sizes = scratch(sizeof *sizes * a.cols), worst = 0;
    for (int j = 0; j < a.cols; j++) {
        sizes[j] = column_norm(a, j) + smallest_normal(type) * (tau.rows + 1);
        for (int i = 0; i < a.rows; i++) {
            *at(r, i, j) /= sizes[j];
            *at(due, i, j) /= sizes[j];
        }
    }
    const matrix error = difference(lapack_unmqr(SHEAF_LEFT, SHEAF_NO_TRANS, factors, tau, r), due);
    for (int j = 0; j < a.cols; j++)
        worst = worse(worst, ratio_of(type, column_norm(error, j), a.rows));
    return worst;
}

static double orthogonality_ratio(sheaf_type type, matrix factors, matrix tau)
{
    const matrix q =
        lapack_unmqr(SHEAF_LEFT, SHEAF_NO_TRANS, factors, tau, unit_columns(factors.rows, tau.rows));
    const matrix gram = product(transformed(q, SHEAF_CONJ_TRANS), q);
    return ratio_of(type, norm(difference(gram, identity(tau.rows))), factors.rows);
}

/* Whether `count` steps of QR have turned `a` into the first operand and tau. */
static bool expect_factors(const trial *t, const problem *p, matrix a, int count)
{
    const int tau_slot = find_slot(t->operation, TAUS);
    const matrix factors = p->after[0], all = p->after[tau_slot];
    const int steps = steps_of(p->shape), spare = all.rows - steps;
    if (!expect(
            same_bits(block_of(all, steps, 0, spare, 1), block_of(p->before[tau_slot], steps, 0, spare, 1)),
            "tau changed past its first %d rows", steps))
        return false;
    for (int j = 0; j < steps; j++) {
        /* With LAPACK's choice of sign, Re(tau) is 1 or more. */
        const number tau = all.values[j], diagonal = *at(factors, j, j);
        const bool sound = j < count ? cimag(diagonal) == 0 && (tau == 0 || creal(tau) > 0.99) : tau == 0;
        if (!sound)
            return expect(false, "in column %d, tau is %g%+gi and the diagonal %g%+gi", j, creal(tau),
                          cimag(tau), creal(diagonal), cimag(diagonal));
    }
    const matrix tau = block_of(all, 0, 0, count, 1);
    return expect_ratio(residual_ratio(t->type, a, factors, tau), "A - Q·R") &&
           expect_ratio(orthogonality_ratio(t->type, factors, tau), "I - Qᴴ·Q");
}

static void pose_geqrf(const trial *t, problem *p)
{
    p->before[0] = sample_rectangle(recipe_for(t, p, 0), p->shape.m, p->shape.n);
    p->before[find_slot(t->operation, TAUS)] = unwritten(p, steps_of(room_for(t, p, TAUS)), 1);
}

static sheaf_status call_geqrf(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    (void)o;
    return sheaf_geqrf(ctx, &x[0], &x[1]);
}

static bool judge_geqrf(const trial *t, const problem *p)
{
    if (!all_finite(p->before[0]))
        return expect(!all_finite(p->after[0]) || !all_finite(taus_of(t, p)), "the factors are finite");
    if (p->flavour == TRIANGULAR && !is_complex(t->type) && norm(taus_of(t, p)) != 0)
        return expect(false, "a column that was reduced already has a tau other than 0");
    return expect_factors(t, p, p->before[0], steps_of(p->shape));
}

const operation geqrf_operation = {
    "geqrf", RECTANGLE, 0, {{"a", VALUES, true}, {"tau", TAUS, true}}, pose_geqrf, call_geqrf, judge_geqrf};

/* With a cut, R has A's rows. */
static void pose_geqrt(const trial *t, problem *p)
{
    const int room = steps_of(room_for(t, p, T_FACTORS));
    pose_geqrf(t, p);
    p->before[2] = unwritten(p, t->options.cut ? p->shape.m : steps_of(p->shape), p->shape.n);
    p->before[3] = unwritten(p, min32(room, SHEAF_QR_BLOCK), room);
}

static sheaf_status call_geqrt(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_geqrt(ctx, &x[0], &x[1], unless_omitted(o, x, 2), unless_omitted(o, x, 3));
}

static bool expect_t_factors(const trial *t, const problem *p)
{
    const matrix factors = p->after[0], tau = taus_of(t, p);
    for (int j = 0; j < tau.rows; j += SHEAF_QR_BLOCK) {
        const int width = min32(SHEAF_QR_BLOCK, tau.rows - j);
        const matrix due =
            lapack_larft(SHEAF_FORWARD, SHEAF_BY_COLUMNS, block_of(factors, j, j, factors.rows - j, width),
                         block_of(tau, j, 0, width, 1));
        const double error = norm(difference(block_of(p->after[3], 0, j, width, width), due));
        const double ratio = ratio_of(t->type, error, norm(due) * factors.rows);
        if (!(ratio < RATIO_LIMIT))
            return expect(false, "the test ratio of the T at column %d is %.3g", j, ratio);
    }
    return true;
}

static bool judge_geqrt(const trial *t, const problem *p)
{
    const matrix r = p->after[2];
    if (!judge_geqrf(t, p))
        return false;
    if (!all_finite(p->before[0]))
        return true;
    const matrix due = triangle_of(p->after[0], r.rows, r.cols, SHEAF_UPPER, SHEAF_NON_UNIT);
    return expect(is_omitted(t, 2) || norm(difference(r, due)) == 0, "r is not the upper triangle of a") &&
           (is_omitted(t, 3) || expect_t_factors(t, p));
}

const operation geqrt_operation = {
    "geqrt",    RECTANGLE,
    HAS_CUT,    {{"a", VALUES, true}, {"tau", TAUS, true}, {"r", R_FACTORS, true}, {"t", T_FACTORS, true}},
    pose_geqrt, call_geqrt,
    judge_geqrt};

static void pose_geqp3(const trial *t, problem *p)
{
    pose_geqrf(t, p);
    p->before[1] = filled(room_for(t, p, PIVOTS).n, 1, UNWRITTEN);
    p->failure = all_finite(p->before[0]) ? 0 : SHEAF_INFO_NOT_FINITE;
}

static sheaf_status call_geqp3(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_geqp3(ctx, &x[0], &x[1], &x[2], o->tolerance, x[3].values, x[4].values);
}

/* Fills `permuted` with A·P, if the permutation is one. */
static bool expect_permutation(const problem *p, matrix permuted)
{
    const matrix a = p->before[0], permutation = p->after[1];
    bool *taken = scratch(a.cols);
    for (int j = 0; j < permutation.rows; j++) {
        const int entry = integer_at(permutation, j);
        if (j < a.cols ? entry < 1 || entry > a.cols || taken[entry - 1] : entry != UNWRITTEN)
            return expect(false, "permutation[%d] is %d", j, entry);
        if (j >= a.cols)
            continue;
        taken[entry - 1] = true;
        for (int i = 0; i < a.rows; i++)
            *at(permuted, i, j) = *at(a, i, entry - 1);
    }
    return true;
}

/* Each pivot was the longest column left, so the diagonal falls, and the steps end where the tolerance says.
 * Norms that are updated from step to step keep only half their digits. */
static bool expect_pivots(const trial *t, const problem *p, matrix permuted, int rank)
{
    const matrix r = without_reflectors(p->after[0], rank);
    const double roundoff = unit_roundoff(t->type), slack = 1 + RATIO_LIMIT * sqrt(roundoff);
    const double grain = RATIO_LIMIT * r.rows * roundoff * smallest_normal(t->type);
    double limit = 0;
    for (int j = 0; j < r.cols; j++)
        limit = fmax(limit, t->options.tolerance * column_norm(permuted, j));
    for (int col = 0; col < r.cols; col++) {
        const double noise = RATIO_LIMIT * roundoff * column_norm(permuted, col) + grain;
        double rest = frobenius_norm((matrix){r.rows - rank, 1, at(r, rank, col)});
        if (rest > limit * slack + noise)
            return expect(false, "at rank %d, column %d has a norm of %g, over %g", rank, col, rest, limit);
        for (int j = rank - 1; j >= 0; j--) {
            const double pivot = magnitude(*at(r, j, j));
            rest = hypot(rest, cabs(*at(r, j, col)));
            if (rest > pivot * slack + noise)
                return expect(false, "pivot %d is %g, but column %d had a norm of %g", j, pivot, col, rest);
        }
        if (col < rank && !(magnitude(*at(r, col, col)) * slack + noise > limit))
            return expect(false, "pivot %d is %g, under the tolerance's %g", col, creal(*at(r, col, col)),
                          limit);
    }
    return true;
}

static bool judge_geqp3(const trial *t, const problem *p)
{
    const int rank = integer_at(p->after[3], 0);
    const bool no_steps = p->failure || p->flavour == ALL_ZERO || t->options.tolerance >= 1;
    if (!expect_info(t, p) ||
        !expect(rank >= 0 && rank <= (no_steps ? 0 : steps_of(p->shape)), "the rank is %d", rank))
        return false;
    const matrix permuted = zeros(p->shape.m, p->shape.n);
    if (p->failure)
        return expect(all_nan(p->after[0]), "a is not all NaN after a failure");
    return expect_permutation(p, permuted) && expect_factors(t, p, permuted, rank) &&
           expect_pivots(t, p, permuted, rank);
}

const operation geqp3_operation = {"geqp3",
                                   RECTANGLE,
                                   HAS_TOLERANCE,
                                   {{"a", VALUES, true},
                                    {"permutation", PIVOTS, true},
                                    {"tau", TAUS, true},
                                    {"ranks", RANKS, true},
                                    {"info", INFO, true}},
                                   pose_geqp3,
                                   call_geqp3,
                                   judge_geqp3};

/* With a cut, Q is square, unless that would take long to judge. */
static void pose_qr(const trial *t, problem *p)
{
    const int inner = t->options.cut && p->shape.m <= 200 ? p->shape.m : steps_of(p->shape);
    p->before[0] = sample_rectangle(recipe_for(t, p, 0), p->shape.m, p->shape.n);
    p->before[1] = unwritten(p, inner, p->shape.n);
    p->before[2] = unwritten(p, p->shape.m, inner);
}

static sheaf_status call_qr(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_qr(ctx, &x[0], unless_omitted(o, x, 2), &x[1], NULL);
}

/* Without Q, the columns of R must be as long as A's. */
static bool expect_product(const trial *t, const problem *p, matrix a, int r_slot)
{
    const matrix r = p->after[r_slot], q = p->after[r_slot + 1];
    if (!all_finite(a))
        return expect(!all_finite(r) || is_omitted(t, r_slot + 1) || !all_finite(q),
                      "the factors are finite");
    if (!expect(norm(difference(r, triangle_of(r, r.rows, r.cols, SHEAF_UPPER, SHEAF_NON_UNIT))) == 0,
                "r is not triangular"))
        return false;
    const matrix unit_a = copy_of(a), unit_r = copy_of(r);
    double worst = 0;
    for (int j = 0; j < a.cols; j++) {
        const double size = column_norm(a, j) + smallest_normal(t->type) * (steps_of(p->shape) + 1);
        for (int i = 0; i < a.rows; i++)
            *at(unit_a, i, j) /= size;
        for (int i = 0; i < r.rows; i++)
            *at(unit_r, i, j) /= size;
        worst =
            worse(worst, ratio_of(t->type, fabs(column_norm(unit_a, j) - column_norm(unit_r, j)), a.rows));
    }
    if (is_omitted(t, r_slot + 1))
        return expect_ratio(worst, "the lengths of r's columns");
    const matrix error = difference(product(q, unit_r), unit_a),
                 gram = product(transformed(q, SHEAF_CONJ_TRANS), q);
    for (int j = 0; j < a.cols; j++)
        worst = worse(worst, ratio_of(t->type, column_norm(error, j), a.rows));
    return expect_ratio(worst, "A - Q·R") &&
           expect_ratio(ratio_of(t->type, norm(difference(gram, identity(q.cols))), a.rows), "I - Qᴴ·Q");
}

static bool judge_qr(const trial *t, const problem *p)
{
    return expect_product(t, p, p->before[0], 1);
}

const operation qr_operation = {.name = "qr",
                                .family = RECTANGLE,
                                .options = HAS_CUT,
                                .slots = {{"a", VALUES, false}, {"r", VALUES, true}, {"q", BASES, true}},
                                .pose = pose_qr,
                                .call = call_qr,
                                .judge = judge_qr};

static void pose_pivoted_qr(const trial *t, problem *p)
{
    pose_qr(t, p);
    p->before[3] = p->before[2];
    p->before[2] = p->before[1];
    p->before[1] = filled(room_for(t, p, PIVOTS).n, 1, UNWRITTEN);
}

static sheaf_status call_pivoted_qr(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_qr(ctx, &x[0], unless_omitted(o, x, 3), &x[2], &x[1]);
}

static bool judge_pivoted_qr(const trial *t, const problem *p)
{
    const matrix permuted = zeros(p->shape.m, p->shape.n);
    if (!all_finite(p->before[0]))
        return expect(!all_finite(p->after[2]), "r is finite");
    return expect_permutation(p, permuted) && expect_product(t, p, permuted, 2);
}

const operation pivoted_qr_operation = {
    .name = "pivoted_qr",
    .family = RECTANGLE,
    .options = HAS_CUT,
    .slots = {{"a", VALUES, false}, {"permutation", PIVOTS, true}, {"r", VALUES, true}, {"q", BASES, true}},
    .pose = pose_pivoted_qr,
    .call = call_pivoted_qr,
    .judge = judge_pivoted_qr};
