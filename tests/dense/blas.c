/* gemm and trsm as operations. */
#include "support/trial.h"

/* A matrix that is rows × cols once `trans` is applied. */
static matrix sample_factor(recipe r, int rows, int cols, sheaf_transpose trans, double scale)
{
    return trans == SHEAF_NO_TRANS ? sample_entries(r, rows, cols, scale)
                                   : sample_entries(r, cols, rows, scale);
}

static void pose_gemm(const trial *t, problem *p)
{
    const options *o = &t->options;
    const recipe first = recipe_for(t, p, 0);
    const double scale = flavour_scale(first);
    const double read_factors = o->alpha.re ? 1 : NAN, read_sum = o->beta.re ? 1 : NAN;
    p->before[0] = sample_factor(first, p->shape.m, p->shape.k, o->trans, scale * read_factors);
    p->before[1] = sample_factor(recipe_for(t, p, 1), p->shape.k, p->shape.n, o->trans_b, read_factors);
    p->before[2] = sample_entries(recipe_for(t, p, 2), p->shape.m, p->shape.n, scale * read_sum);
    spoil(first, p->before[0]);
}

static sheaf_status call_gemm(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_gemm(ctx, o->trans, o->trans_b, o->alpha, &x[0], &x[1], o->beta, &x[2]);
}

/* As in BLAS's tests, each entry's error is measured against the sum of its terms' magnitudes. */
static bool judge_gemm(const trial *t, const problem *p)
{
    if (!is_finite_problem(p))
        return true;
    const matrix a = scaled(transformed(p->before[0], t->options.trans), scalar_value(t, t->options.alpha));
    const matrix b = scaled(transformed(p->before[1], t->options.trans_b), t->options.alpha.re != 0);
    const matrix c = scaled(p->before[2], scalar_value(t, t->options.beta));
    const matrix sums = product(a, b), sizes = product(magnitudes(a), magnitudes(b));
    for (int j = 0; j < c.cols; j++)
        for (int i = 0; i < c.rows; i++) {
            const number got = *at(p->after[2], i, j), due = *at(sums, i, j) + *at(c, i, j);
            const double size = creal(*at(sizes, i, j)) + magnitude(*at(c, i, j));
            /* A term that underflows loses more than its share, but the flavour's scale bounds that loss. */
            const double floor = p->flavour == MINUTE ? flavour_scale(recipe_for(t, p, 0)) / 128 : 0;
            if (!(ratio_of(t->type, magnitude(got - due), size + floor) < RATIO_LIMIT))
                return expect(false, "c(%d, %d) is %.17g%+.17gi, not %.17g%+.17gi", i, j, creal(got),
                              cimag(got), creal(due), cimag(due));
        }
    return true;
}

const operation gemm_operation = {"gemm",
                                  PRODUCT,
                                  HAS_TRANS | HAS_TRANS_B | HAS_ALPHA | HAS_BETA,
                                  {{"a", VALUES, false}, {"b", VALUES, false}, {"c", VALUES, true}},
                                  pose_gemm,
                                  call_gemm,
                                  judge_gemm};

static void pose_trsm(const trial *t, problem *p)
{
    const options *o = &t->options;
    const recipe first = recipe_for(t, p, 0);
    const int order = p->shape.m;
    const double scale = flavour_scale(first), size = o->diagonal == SHEAF_UNIT ? 1 : scale;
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
