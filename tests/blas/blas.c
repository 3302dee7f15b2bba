/* Products and triangular solves as operations. */
#include "support/trial.h"

/* A matrix that is rows × cols once `trans` is applied. */
static matrix sample_factor(recipe r, int rows, int cols, sheaf_transpose trans, double scale)
{
    return trans == SHEAF_NO_TRANS ? sample_entries(r, rows, cols, scale)
                                   : sample_entries(r, cols, rows, scale);
}

static void pose_product(const trial *t, problem *p, shape s, sheaf_transpose trans_b)
{
    const options *o = &t->options;
    const recipe first = recipe_for(t, p, 0);
    const double scale = flavour_scale(first);
    const double read_factors = o->alpha.re ? 1 : NAN, read_sum = o->beta.re ? 1 : NAN;
    p->before[0] = sample_factor(first, s.m, s.k, o->trans, scale * read_factors);
    p->before[1] = sample_factor(recipe_for(t, p, 1), s.k, s.n, trans_b, read_factors);
    p->before[2] = sample_entries(recipe_for(t, p, 2), s.m, s.n, scale * read_sum);
    spoil(first, p->before[0]);
}

static void pose_gemm(const trial *t, problem *p)
{
    pose_product(t, p, p->shape, t->options.trans_b);
}

static sheaf_status call_gemm(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_gemm(ctx, o->trans, o->trans_b, o->alpha, &x[0], &x[1], o->beta, &x[2]);
}

/* Whether `got` is a·b + c. As in BLAS's tests, each entry's error is measured against the sum of its terms'
 * magnitudes, here times `growth`. */
static bool expect_sums(const trial *t, const problem *p, matrix got, matrix a, matrix b, matrix c,
                        double growth)
{
    const matrix sums = product(a, b), sizes = product(magnitudes(a), magnitudes(b));
    /* A term that underflows loses more than its share, but the flavour's scale bounds that loss. */
    const double floor = p->flavour == MINUTE ? flavour_scale(recipe_for(t, p, 0)) / 128 : 0;
    for (int j = 0; j < c.cols; j++)
        for (int i = 0; i < c.rows; i++) {
            const number entry = *at(got, i, j), due = *at(sums, i, j) + *at(c, i, j);
            const double size = creal(*at(sizes, i, j)) + magnitude(*at(c, i, j));
            if (!(ratio_of(t->type, magnitude(entry - due), size + floor) < RATIO_LIMIT * growth))
                return expect(false, "entry (%d, %d) is %.17g%+.17gi, not %.17g%+.17gi", i, j, creal(entry),
                              cimag(entry), creal(due), cimag(due));
        }
    return true;
}

/* Whether `got` is alpha·op(A)·b + beta·c. */
static bool expect_product(const trial *t, const problem *p, matrix got, matrix b, matrix c)
{
    const options *o = &t->options;
    return !is_finite_problem(p) ||
           expect_sums(t, p, got, scaled(transformed(p->before[0], o->trans), scalar_value(t, o->alpha)),
                       scaled(b, o->alpha.re != 0), scaled(c, scalar_value(t, o->beta)), 1);
}

static bool judge_gemm(const trial *t, const problem *p)
{
    return expect_product(t, p, p->after[2], transformed(p->before[1], t->options.trans_b), p->before[2]);
}

const operation gemm_operation = {"gemm",
                                  PRODUCT,
                                  HAS_TRANS | HAS_TRANS_B | HAS_ALPHA | HAS_BETA,
                                  {{"a", VALUES, false}, {"b", VALUES, false}, {"c", VALUES, true}},
                                  pose_gemm,
                                  call_gemm,
                                  judge_gemm};

static void pose_gemv(const trial *t, problem *p)
{
    pose_product(t, p, (shape){p->shape.m, 1, p->shape.n}, SHEAF_NO_TRANS);
}

/* Returns the distance between entries, and describes the same memory as a column-major vector, if it can. */
static int64_t take_increment(const options *o, sheaf_batch *vector)
{
    const int64_t ld = vector->ld;
    if (!o->spaced || vector->order != SHEAF_ROW_MAJOR || vector->lds || vector->has_view || !ld)
        return 1;
    vector->order = SHEAF_COLUMN_MAJOR;
    vector->ld = 0;
    return ld;
}

static sheaf_status call_gemv(sheaf_context *ctx, const options *o, const sheaf_batch *arguments)
{
    sheaf_batch x = arguments[1], y = arguments[2];
    const int64_t inc_x = o->sign_x * take_increment(o, &x), inc_y = o->sign_y * take_increment(o, &y);
    return sheaf_gemv(ctx, o->trans, o->alpha, &arguments[0], &x, inc_x, o->beta, &y, inc_y);
}

static matrix in_order(matrix vector, int sign)
{
    return sign < 0 ? reversed(vector) : vector;
}

static bool judge_gemv(const trial *t, const problem *p)
{
    const options *o = &t->options;
    return expect_product(t, p, in_order(p->after[2], o->sign_y), in_order(p->before[1], o->sign_x),
                          in_order(p->before[2], o->sign_y));
}

const operation gemv_operation = {"gemv",
                                  RECTANGLE,
                                  HAS_TRANS | HAS_ALPHA | HAS_BETA | HAS_INCREMENTS,
                                  {{"a", VALUES, false}, {"x", VECTORS, false}, {"y", VECTORS, true}},
                                  pose_gemv,
                                  call_gemv,
                                  judge_gemv};

/* A is near `size`, unless its diagonal is a unit. */
static void pose_triangular(const trial *t, problem *p, double size)
{
    const options *o = &t->options;
    const recipe first = recipe_for(t, p, 0);
    const int order = p->shape.m;
    const double scale = flavour_scale(first);
    size = o->diagonal == SHEAF_UNIT ? 1 : size;
    const matrix a = sample_dominant(first, order, order, size);
    for (int j = 0; j < order && p->flavour == SUBNORMAL; j++)
        *at(a, j, j) = size; /* so that X is made of integers */
    if (!is_finite_problem(p))
        spoil(first, a);
    p->meant = triangle_of(a, order, order, o->triangle, o->diagonal);
    p->before[0] = with_junk(first, a, o->triangle, o->diagonal);
    p->before[1] =
        sample_factor(recipe_for(t, p, 1), order, p->shape.n,
                      o->side == SHEAF_LEFT ? SHEAF_NO_TRANS : SHEAF_TRANS, o->alpha.re ? scale : NAN);
}

static void pose_trsm(const trial *t, problem *p)
{
    pose_triangular(t, p, flavour_scale(recipe_for(t, p, 0)));
}

static sheaf_status call_trsm(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_trsm(ctx, o->side, o->triangle, o->trans, o->diagonal, o->alpha, &x[0], &x[1]);
}

static bool judge_trsm(const trial *t, const problem *p)
{
    if (!t->options.alpha.re)
        return expect(norm(p->after[1]) == 0, "x is not zero");
    if (!is_finite_problem(p))
        return true;
    const sheaf_transpose turn = t->options.side == SHEAF_LEFT ? SHEAF_NO_TRANS : SHEAF_TRANS;
    const matrix a = transformed(transformed(p->meant, t->options.trans), turn);
    const matrix b = scaled(transformed(p->before[1], turn), scalar_value(t, t->options.alpha));
    return expect_ratio(solution_ratio(t->type, a, transformed(p->after[1], turn), b), "x");
}

const operation trsm_operation = {"trsm",
                                  SYSTEM,
                                  HAS_SIDE | HAS_TRIANGLE | HAS_TRANS | HAS_DIAGONAL | HAS_ALPHA,
                                  {{"a", VALUES, false}, {"b", VALUES, true}},
                                  pose_trsm,
                                  call_trsm,
                                  judge_trsm};

/* SINGULAR puts zeros on the diagonal, from one column on. NaN and infinity go into B. */
static void pose_solve_triangular(const trial *t, problem *p)
{
    const options *o = &t->options;
    recipe first = recipe_for(t, p, 0);
    const int order = p->shape.m;
    const double scale = flavour_scale(first), size = o->diagonal == SHEAF_UNIT ? 1 : scale;
    const matrix a = sample_dominant(first, order, order, size);
    for (int j = 0; j < order && p->flavour == SUBNORMAL; j++)
        *at(a, j, j) = size;
    if (p->flavour == SINGULAR && order && o->diagonal == SHEAF_NON_UNIT)
        p->failure = 1 + draw_below(&first.seed, order);
    for (int j = p->failure - 1; j >= 0 && j < order; j += 2)
        *at(a, j, j) = 0;
    p->meant = transformed(triangle_of(a, order, order, o->triangle, o->diagonal), o->trans);
    p->before[0] = with_junk(first, a, o->triangle, o->diagonal);
    p->before[1] = sample_entries(recipe_for(t, p, 1), order, p->shape.n, scale);
    if (!is_finite_problem(p) && order && p->shape.n) {
        spoil(first, p->before[1]);
        p->failure = SHEAF_INFO_NOT_FINITE;
    }
}

static sheaf_status call_solve_triangular(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_solve_triangular(ctx, o->triangle, o->trans, o->diagonal, &x[0], &x[1], x[2].values);
}

const operation solve_triangular_operation = {
    .name = "solve_triangular",
    .family = SYSTEM,
    .options = HAS_TRIANGLE | HAS_TRANS | HAS_DIAGONAL,
    .slots = {{"a", VALUES, false}, {"b", VALUES, true}, {"info", INFO, true}},
    .pose = pose_solve_triangular,
    .call = call_solve_triangular,
    .judge = judge_solution};

static void pose_trmm(const trial *t, problem *p)
{
    pose_triangular(t, p, 1);
}

static sheaf_status call_trmm(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_trmm(ctx, o->side, o->triangle, o->trans, o->diagonal, o->alpha, &x[0], &x[1]);
}

static bool judge_trmm(const trial *t, const problem *p)
{
    const options *o = &t->options;
    if (!o->alpha.re)
        return expect(norm(p->after[1]) == 0, "b is not zero");
    const matrix a = transformed(p->meant, o->trans), b = scaled(p->before[1], scalar_value(t, o->alpha));
    const bool left = o->side == SHEAF_LEFT;
    return !is_finite_problem(p) ||
           expect_sums(t, p, p->after[1], left ? a : b, left ? b : a, zeros(b.rows, b.cols), 1);
}

const operation trmm_operation = {"trmm",
                                  SYSTEM,
                                  HAS_SIDE | HAS_TRIANGLE | HAS_TRANS | HAS_DIAGONAL | HAS_ALPHA,
                                  {{"a", VALUES, false}, {"b", VALUES, true}},
                                  pose_trmm,
                                  call_trmm,
                                  judge_trmm};

/* op(A) is m×n. */
static void pose_update(const trial *t, problem *p)
{
    const options *o = &t->options;
    const recipe first = recipe_for(t, p, 0), second = recipe_for(t, p, 1);
    const double scale = flavour_scale(first);
    const int order = p->shape.m;
    p->before[0] = sample_factor(first, order, p->shape.n, o->trans, o->alpha.re ? sqrt(scale) : NAN);
    spoil(first, p->before[0]);
    p->meant = sample_entries(second, order, order, o->beta.re ? scale : NAN);
    p->before[1] = with_junk(second, p->meant, o->triangle, SHEAF_NON_UNIT);
    for (int j = 0; j < order && t->operation == &herk_operation && is_complex(t->type); j++) {
        *at(p->meant, j, j) = creal(*at(p->meant, j, j));
        *at(p->before[1], j, j) = make_number(creal(*at(p->meant, j, j)), second.seed % 2 ? NAN : 3);
    }
}

static sheaf_status call_syrk(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_syrk(ctx, o->triangle, only_as(o, x[0].type, SHEAF_TRANS), o->alpha, &x[0], o->beta, &x[1]);
}

static sheaf_status call_herk(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_herk(ctx, o->triangle, only_as(o, x[0].type, SHEAF_CONJ_TRANS), o->alpha.re, &x[0],
                      o->beta.re, &x[1]);
}

static bool judge_update(const trial *t, const problem *p)
{
    const options *o = &t->options;
    if (!expect_other_triangle_kept(t, p, 1))
        return false;
    if (!is_finite_problem(p))
        return true;
    const bool hermitian = t->operation == &herk_operation;
    const sheaf_transpose mirror = hermitian ? SHEAF_CONJ_TRANS : SHEAF_TRANS;
    const number alpha = hermitian ? o->alpha.re : scalar_value(t, o->alpha),
                 beta = hermitian ? o->beta.re : scalar_value(t, o->beta);
    const matrix a =
        scaled(transformed(p->before[0], o->trans == SHEAF_NO_TRANS ? o->trans : mirror), alpha != 0);
    const matrix got = copy_of(p->after[1]), c = scaled(p->meant, beta);
    for (int j = 0; j < c.cols; j++) {
        if (hermitian && cimag(*at(got, j, j)) != 0)
            return expect(false, "diagonal entry %d is not real", j);
        for (int i = 0; i < c.rows; i++)
            if (i != j && (i < j) == (o->triangle == SHEAF_LOWER)) {
                *at(got, i, j) = hermitian ? conj(*at(got, j, i)) : *at(got, j, i);
                *at(c, i, j) = hermitian ? conj(*at(c, j, i)) : *at(c, j, i);
            }
    }
    /* The terms of a diagonal entry have one sign, so its errors grow with the root of their number. */
    return expect_sums(t, p, got, scaled(a, alpha), transformed(a, mirror), c, fmax(1, sqrt(a.cols) / 8));
}

const operation syrk_operation = {"syrk",
                                  SYSTEM,
                                  HAS_TRIANGLE | HAS_TRANS | HAS_ALPHA | HAS_BETA,
                                  {{"a", VALUES, false}, {"c", VALUES, true}},
                                  pose_update,
                                  call_syrk,
                                  judge_update};

const operation herk_operation = {"herk",
                                  SYSTEM,
                                  HAS_TRIANGLE | HAS_TRANS | HAS_REAL_FACTORS,
                                  {{"a", VALUES, false}, {"c", VALUES, true}},
                                  pose_update,
                                  call_herk,
                                  judge_update};
