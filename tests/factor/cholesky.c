/* Cholesky, and the operations that rest on it. */
#include "support/trial.h"

static void pose_potrf(const trial *t, problem *p)
{
    const recipe r = recipe_for(t, p, 0);
    p->meant = sample_definite(r, p->shape.m, &p->failure);
    p->before[0] = hermitian_with_junk(r, p->meant, t->options.triangle);
}

static sheaf_status call_potrf(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_potrf(ctx, o->triangle, &x[0], x[1].values);
}

/* L·Lᴴ or Uᴴ·U. */
static matrix multiply_factor(matrix stored, sheaf_triangle triangle)
{
    const matrix factor = triangle_of(stored, stored.rows, stored.cols, triangle, SHEAF_NON_UNIT);
    const matrix adjoint = transformed(factor, SHEAF_CONJ_TRANS);
    return triangle == SHEAF_LOWER ? product(factor, adjoint) : product(adjoint, factor);
}

static bool expect_factor(const trial *t, const problem *p, matrix factor)
{
    const int order = p->shape.m;
    for (int j = 0; j < order; j++) {
        const number pivot = *at(factor, j, j);
        if (!(creal(pivot) > 0 && cimag(pivot) == 0))
            return expect(false, "diagonal entry %d is %g%+gi", j, creal(pivot), cimag(pivot));
    }
    const double error = norm(difference(multiply_factor(factor, t->options.triangle), p->meant));
    return expect_ratio(ratio_of(t->type, error, norm(p->meant) * order), "the factor");
}

static bool judge_potrf(const trial *t, const problem *p)
{
    return expect_other_triangle_kept(t, p, 0) && expect_info(t, p) &&
           (p->failure || expect_factor(t, p, p->after[0]));
}

const operation potrf_operation = {
    "potrf",    SQUARE,     HAS_TRIANGLE, {{"a", VALUES, true}, {"info", INFO, true}},
    pose_potrf, call_potrf, judge_potrf};

static void pose_cholesky(const trial *t, problem *p)
{
    pose_potrf(t, p);
    p->before[1] = unwritten(p, p->shape.m, p->shape.m);
}

static sheaf_status call_cholesky(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_cholesky(ctx, o->triangle, &x[0], &x[1], x[2].values);
}

static sheaf_status call_in_place(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_cholesky(ctx, o->triangle, &x[0], &x[0], x[1].values);
}

static bool judge_cholesky(const trial *t, const problem *p)
{
    const matrix factor = p->after[find_slot(t->operation, VALUES)];
    if (!expect_info(t, p))
        return false;
    if (p->failure)
        return expect(all_nan(factor), "the factor is not all NaN after a failure");
    const matrix triangle =
        triangle_of(factor, factor.rows, factor.cols, t->options.triangle, SHEAF_NON_UNIT);
    return expect_factor(t, p, factor) &&
           expect(norm(difference(factor, triangle)) == 0, "the other triangle is not zero");
}

const operation cholesky_operation = {
    "cholesky",    SQUARE,
    HAS_TRIANGLE,  {{"a", VALUES, false}, {"factor", VALUES, true}, {"info", INFO, true}},
    pose_cholesky, call_cholesky,
    judge_cholesky};

const operation cholesky_in_place_operation = {
    "cholesky-in-place", SQUARE,        HAS_TRIANGLE,  {{"a", VALUES, true}, {"info", INFO, true}},
    pose_potrf,          call_in_place, judge_cholesky};

static void pose_potrs(const trial *t, problem *p)
{
    const recipe r = recipe_for(t, p, 0);
    const int order = p->shape.m;
    const double root = sqrt(flavour_scale(r));
    const matrix factor = sample_dominant(r, order, order, root);
    for (int j = 0; j < order; j++)
        *at(factor, j, j) = p->flavour == SUBNORMAL ? root : magnitude(*at(factor, j, j));
    round_to(t->type, factor);
    p->meant = multiply_factor(factor, t->options.triangle);
    if (!is_finite_problem(p))
        spoil(r, factor);
    p->before[0] = with_junk(r, factor, t->options.triangle, SHEAF_NON_UNIT);
    p->before[1] = sample_right_sides(t, p, 1);
}

static sheaf_status call_potrs(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_potrs(ctx, o->triangle, &x[0], &x[1]);
}

static bool judge_potrs(const trial *t, const problem *p)
{
    return !is_finite_problem(p) ||
           expect_ratio(solution_ratio(t->type, p->meant, p->after[1], p->before[1]), "x");
}

const operation potrs_operation = {
    "potrs",    SYSTEM,     HAS_TRIANGLE, {{"factor", VALUES, false}, {"b", VALUES, true}},
    pose_potrs, call_potrs, judge_potrs};

static void pose_positive(const trial *t, problem *p)
{
    pose_potrf(t, p);
    if (p->failure && !is_finite_problem(p))
        p->failure = SHEAF_INFO_NOT_FINITE;
    p->before[1] = sample_right_sides(t, p, 1);
}

static sheaf_status call_positive(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_solve_positive(ctx, o->triangle, &x[0], &x[1], x[2].values);
}

const operation positive_operation = {
    "positive",    SYSTEM,
    HAS_TRIANGLE,  {{"a", VALUES, false}, {"b", VALUES, true}, {"info", INFO, true}},
    pose_positive, call_positive,
    judge_solution};
