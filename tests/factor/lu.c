/* LU, with and without pivoting, and the operations that rest on it. */
#include "support/trial.h"

/* Sets p->meant and p->before[0] to a matrix that needs pivoting, and p->failure to its info. */
static void pose_general(const trial *t, problem *p, int cols, bool tame)
{
    const recipe r = recipe_for(t, p, 0);
    p->meant = p->before[0] = sample_general(r, p->shape.m, cols, tame);
    p->failure = spoil(r, p->meant);
    if (p->failure && !is_finite_problem(p))
        p->failure = SHEAF_INFO_NOT_FINITE;
    if (p->flavour == TIED || p->flavour == SUBNORMAL)
        p->failure = lapack_getrf(t->type, copy_of(p->meant), zeros(cols, 1));
}

/* P·L·U, where `pivots` may be empty. */
static matrix multiply_factors(matrix lu, matrix pivots)
{
    const int steps = min32(lu.rows, lu.cols);
    const matrix a = product(triangle_of(lu, lu.rows, steps, SHEAF_LOWER, SHEAF_UNIT),
                             triangle_of(lu, steps, lu.cols, SHEAF_UPPER, SHEAF_NON_UNIT));
    for (int j = min32(steps, pivots.rows) - 1; j >= 0; j--)
        swap_rows(a, j, integer_at(pivots, j) - 1);
    return a;
}

static bool expect_factors(const trial *t, matrix a, matrix lu, matrix pivots)
{
    const double error = norm(difference(multiply_factors(lu, pivots), a));
    return expect_ratio(ratio_of(t->type, error, norm(a)) / max32(1, a.cols), "the factors");
}

/* Whether the row that another factorization chose at step j was as good, but for rounding. */
static bool nearly_tied(sheaf_type type, matrix lu, int j)
{
    const number pivot = *at(lu, j, j);
    double rival = 0;
    for (int i = j + 1; i < lu.rows; i++)
        rival = fmax(rival, magnitude(*at(lu, i, j) * pivot));
    return fabs(rival / magnitude(pivot) - 1) < RATIO_LIMIT * j * unit_roundoff(type);
}

static bool expect_lapack_pivots(const trial *t, const problem *p)
{
    const matrix lu = copy_of(p->meant), due = zeros(min32(lu.rows, lu.cols), 1);
    lapack_getrf(t->type, lu, due);
    for (int j = 0; j < due.rows; j++)
        if (integer_at(p->after[1], j) != integer_at(due, j))
            return expect(
                p->flavour != TIED && p->flavour != SUBNORMAL && nearly_tied(t->type, p->after[0], j),
                "pivots[%d] is %d, but LAPACK's is %d", j, integer_at(p->after[1], j), integer_at(due, j));
    return true;
}

static void pose_getrf(const trial *t, problem *p)
{
    pose_general(t, p, p->shape.n, false);
    p->before[1] = filled(pivot_rows(t, p), 1, UNWRITTEN);
}

static sheaf_status call_getrf(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    (void)o;
    return sheaf_getrf(ctx, &x[0], &x[1], x[2].values);
}

static bool judge_getrf(const trial *t, const problem *p)
{
    const shape s = p->shape;
    for (int j = 0; j < p->after[1].rows; j++) {
        const int pivot = integer_at(p->after[1], j);
        if (j < min32(s.m, s.n) ? pivot <= j || pivot > s.m : pivot != UNWRITTEN)
            return expect(false, "pivots[%d] is %d", j, pivot);
    }
    if (!is_finite_problem(p)) /* in a tall matrix, a row with NaN need never be chosen */
        return s.m > s.n || expect_info(t, p);
    return expect_info(t, p) && expect_lapack_pivots(t, p) &&
           expect_factors(t, p->meant, p->after[0], p->after[1]);
}

const operation getrf_operation = {
    "getrf",    RECTANGLE,  0,          {{"a", VALUES, true}, {"pivots", PIVOTS, true}, {"info", INFO, true}},
    pose_getrf, call_getrf, judge_getrf};

static void pose_nopivot(const trial *t, problem *p)
{
    const recipe r = recipe_for(t, p, 0);
    p->before[0] = sample_dominant(r, p->shape.m, p->shape.n, flavour_scale(r));
    const int col = spoil(r, p->before[0]);
    p->meant = copy_of(p->before[0]);
    p->failure = col && !is_finite_problem(p) ? SHEAF_INFO_NOT_FINITE : col;
    if (p->failure > 0 && t->options.threshold) {
        *at(p->meant, col - 1, col - 1) = t->options.threshold;
        p->failure = 0;
    }
}

static sheaf_status call_nopivot(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_getrf_nopivot(ctx, &x[0], o->threshold, x[1].values, x[2].values);
}

static bool judge_nopivot(const trial *t, const problem *p)
{
    if (p->failure)
        return expect_info(t, p);
    const int replaced = integer_at(p->after[1], 0), due = !same_bits(p->meant, p->before[0]);
    return expect_info(t, p) && expect(replaced == due, "replaced is %d, not %d", replaced, due) &&
           expect_factors(t, p->meant, p->after[0], zeros(0, 1));
}

const operation nopivot_operation = {
    "nopivot",     RECTANGLE,
    HAS_THRESHOLD, {{"a", VALUES, true}, {"replaced", COUNTS, true}, {"info", INFO, true}},
    pose_nopivot,  call_nopivot,
    judge_nopivot};

matrix sample_right_sides(const trial *t, const problem *p, int slot_index)
{
    const recipe r = recipe_for(t, p, slot_index);
    return sample_entries(r, p->shape.m, p->shape.n, flavour_scale(r));
}

/* The factors are LAPACK's, which shows that the layouts agree. */
static void pose_getrs(const trial *t, problem *p)
{
    recipe r = recipe_for(t, p, 0);
    r.flavour = r.flavour == TIED ? ORDINARY : r.flavour;
    const int order = p->shape.m;
    const matrix pivots = p->before[1] = filled(pivot_rows(t, p), 1, UNWRITTEN);
    p->meant = sample_general(r, order, order, false);
    /* LAPACK factors the matrix at scale 1, since it may overflow on the reciprocal of a pivot. */
    const double scale = flavour_scale(r);
    const matrix lu = p->before[0] = unscaled(p->meant, scale);
    lapack_getrf(t->type, lu, pivots);
    for (int j = 0; j < order; j++) {
        for (int i = 0; i <= j; i++)
            *at(lu, i, j) *= scale;
        if (!t->options.pivoting)
            swap_rows(p->meant, j, integer_at(pivots, j) - 1);
    }
    round_to(t->type, lu);
    if (!is_finite_problem(p))
        spoil(r, lu);
    p->before[2] = sample_right_sides(t, p, 2);
}

static sheaf_status call_getrs(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_getrs(ctx, o->trans, &x[0], o->pivoting ? &x[1] : NULL, &x[2]);
}

static bool judge_getrs(const trial *t, const problem *p)
{
    const matrix a = transformed(p->meant, t->options.trans);
    return !is_finite_problem(p) || expect_ratio(solution_ratio(t->type, a, p->after[2], p->before[2]), "x");
}

const operation getrs_operation = {"getrs",
                                   SYSTEM,
                                   HAS_TRANS | HAS_PIVOTING,
                                   {{"lu", VALUES, false}, {"pivots", PIVOTS, false}, {"b", VALUES, true}},
                                   pose_getrs,
                                   call_getrs,
                                   judge_getrs};

static void pose_solve(const trial *t, problem *p)
{
    pose_general(t, p, p->shape.m, false);
    p->before[1] = sample_right_sides(t, p, 1);
}

static sheaf_status call_solve(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    (void)o;
    return sheaf_solve(ctx, &x[0], &x[1], x[2].values);
}

bool judge_solution(const trial *t, const problem *p)
{
    if (!expect_info(t, p))
        return false;
    if (p->failure)
        return expect(all_nan(p->after[1]), "x is not all NaN after a failure");
    return expect_ratio(solution_ratio(t->type, p->meant, p->after[1], p->before[1]), "x");
}

const operation solve_operation = {"solve",
                                   SYSTEM,
                                   0,
                                   {{"a", VALUES, false}, {"b", VALUES, true}, {"info", INFO, true}},
                                   pose_solve,
                                   call_solve,
                                   judge_solution};

static void pose_inverse(const trial *t, problem *p)
{
    pose_general(t, p, p->shape.m, false);
    if (p->flavour == SUBNORMAL && p->shape.m) /* the inverse overflows */
        p->failure = SHEAF_INFO_NOT_FINITE;
    if (find_slot(t->operation, VALUES) == 1)
        p->before[1] = unwritten(p, p->shape.m, p->shape.m);
}

static sheaf_status call_inverse(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    (void)o;
    return sheaf_inverse(ctx, &x[0], &x[1], x[2].values);
}

static sheaf_status call_in_place(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    (void)o;
    return sheaf_inverse(ctx, &x[0], &x[0], x[1].values);
}

static bool judge_inverse(const trial *t, const problem *p)
{
    const matrix inverse = p->after[find_slot(t->operation, VALUES)];
    if (!expect_info(t, p))
        return false;
    if (p->failure)
        return expect(all_nan(inverse), "the inverse is not all NaN after a failure");
    const double error = norm(difference(product(p->meant, inverse), identity(inverse.rows)));
    return expect_ratio(ratio_of(t->type, error, norm(p->meant) * norm(inverse) * inverse.rows),
                        "the inverse");
}

const operation inverse_operation = {"inverse",
                                     SQUARE,
                                     0,
                                     {{"a", VALUES, false}, {"inverse", VALUES, true}, {"info", INFO, true}},
                                     pose_inverse,
                                     call_inverse,
                                     judge_inverse};

const operation in_place_operation = {
    "inverse-in-place", SQUARE,       0, {{"a", VALUES, true}, {"info", INFO, true}}, pose_inverse,
    call_in_place,      judge_inverse};

/* A determinant has no residual, so its matrix is well conditioned. */
static void pose_logdet(const trial *t, problem *p)
{
    pose_general(t, p, p->shape.m, true);
}

static sheaf_status call_logdet(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    (void)o;
    return sheaf_logdet(ctx, &x[0], x[1].values, x[2].values, x[3].values);
}

typedef struct determinant {
    number sign;
    long double fraction;
    int exponent; /* of 2 */
} determinant;

static determinant lapack_determinant(const trial *t, const problem *p)
{
    const int order = p->shape.m;
    const double scale = flavour_scale(recipe_for(t, p, 0));
    const matrix lu = unscaled(p->meant, scale), pivots = zeros(order, 1);
    lapack_getrf(is_complex(t->type) ? SHEAF_C128 : SHEAF_F64, lu, pivots);
    determinant d = {1, 1, order * ilogb(scale)};
    for (int j = 0; j < order; j++) {
        const number pivot = *at(lu, j, j);
        int exponent;
        d.sign *= (integer_at(pivots, j) == j + 1 ? pivot : -pivot) / cabs(pivot);
        d.fraction = frexpl(d.fraction * cabs(pivot), &exponent);
        d.exponent += exponent;
    }
    return d;
}

static bool judge_logdet(const trial *t, const problem *p)
{
    const number sign = p->after[1].values[0];
    const double logarithm = creal(p->after[2].values[0]);
    if (!expect_info(t, p))
        return false;
    if (p->failure)
        return expect(p->failure > 0 ? sign == 0 && logarithm == -INFINITY
                                     : isnan(creal(sign)) && isnan(logarithm),
                      "sign is %g and log_abs %g after a failure", creal(sign), logarithm);

    const int order = p->shape.m;
    const determinant exact = lapack_determinant(t, p);
    const number due_sign = exact.sign;
    const double due = (double)(logl(exact.fraction) + exact.exponent * logl(2));
    return expect(ratio_of(t->type, cabs(sign - due_sign), order) < RATIO_LIMIT &&
                      ratio_of(t->type, fabs(logarithm - due), order + fabs(due)) < RATIO_LIMIT,
                  "sign is %.9g%+.9gi and log_abs %.17g, not %.9g%+.9gi and %.17g", creal(sign), cimag(sign),
                  logarithm, creal(due_sign), cimag(due_sign), due);
}

const operation logdet_operation = {
    "logdet",
    SQUARE,
    0,
    {{"a", VALUES, false}, {"sign", SCALARS, true}, {"log_abs", REALS, true}, {"info", INFO, true}},
    pose_logdet,
    call_logdet,
    judge_logdet};

static sheaf_status call_det(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    (void)o;
    return sheaf_det(ctx, &x[0], x[1].values, x[2].values);
}

static bool judge_det(const trial *t, const problem *p)
{
    const number got = p->after[1].values[0];
    if (!expect_info(t, p))
        return false;
    if (p->failure)
        return expect(p->failure > 0 ? got == 0 : isnan(creal(got)), "det is %g after a failure", creal(got));
    const determinant exact = lapack_determinant(t, p);
    const double size = (double)ldexpl(exact.fraction, exact.exponent), smallest = smallest_normal(t->type);
    const bool may_overflow = size > 2 / smallest;
    const double ratio = ratio_of(t->type, cabs(got - size * exact.sign) / (size + smallest), p->shape.m);
    return expect(ratio < RATIO_LIMIT || (may_overflow && isinf(magnitude(got))),
                  "det is %.17g%+.17gi, not %.17g times %g%+gi", creal(got), cimag(got), size,
                  creal(exact.sign), cimag(exact.sign));
}

const operation det_operation = {
    "det",       SQUARE,   0,        {{"a", VALUES, false}, {"det", SCALARS, true}, {"info", INFO, true}},
    pose_logdet, call_det, judge_det};
