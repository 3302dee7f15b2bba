/* The operations that only move, set or measure elements. */
#include "support/trial.h"

static sheaf_triangle named_part(const options *o)
{
    return o->whole ? SHEAF_WHOLE : o->triangle;
}

static bool is_named(const options *o, int row, int col)
{
    return o->whole || row == col || (row > col) == (o->triangle == SHEAF_LOWER);
}

static matrix sample_spoiled(const trial *t, const problem *p)
{
    const recipe r = recipe_for(t, p, 0);
    const matrix a = sample_entries(r, p->shape.m, p->shape.n, flavour_scale(r));
    spoil(r, a);
    return a;
}

static bool same_part(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool expect_equal(matrix got, matrix due)
{
    for (int j = 0; j < due.cols; j++)
        for (int i = 0; i < due.rows; i++) {
            const number a = *at(got, i, j), b = *at(due, i, j);
            if (!same_part(creal(a), creal(b)) || !same_part(cimag(a), cimag(b)))
                return expect(false, "entry (%d, %d) is %g%+gi, not %g%+gi", i, j, creal(a), cimag(a),
                              creal(b), cimag(b));
        }
    return true;
}

static void pose_copy(const trial *t, problem *p)
{
    p->meant = sample_spoiled(t, p);
    p->before[0] = transformed(p->meant, t->options.trans);
    p->before[1] = unwritten(p, p->shape.m, p->shape.n);
}

static sheaf_status call_copy(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_copy(ctx, named_part(o), o->trans, &x[0], &x[1]);
}

static bool judge_copy(const trial *t, const problem *p)
{
    const matrix due = copy_of(p->before[1]);
    for (int j = 0; j < due.cols; j++)
        for (int i = 0; i < due.rows; i++)
            if (is_named(&t->options, i, j))
                *at(due, i, j) = *at(p->meant, i, j);
    return expect_equal(p->after[1], due);
}

const operation copy_operation = {"copy",
                                  RECTANGLE,
                                  HAS_TRIANGLE | HAS_WHOLE | HAS_TRANS,
                                  {{"a", VALUES, false}, {"b", VALUES, true}},
                                  pose_copy,
                                  call_copy,
                                  judge_copy};

static bool judge_meant(const trial *t, const problem *p)
{
    (void)t;
    return expect_equal(p->after[1], p->meant);
}

static void pose_copy_hermitian(const trial *t, problem *p)
{
    const matrix a = p->meant = sample_spoiled(t, p);
    for (int j = 0; j < a.cols; j++) {
        *at(a, j, j) = creal(*at(a, j, j));
        for (int i = 0; i < j; i++)
            *at(a, i, j) = conj(*at(a, j, i));
    }
    p->before[0] = hermitian_with_junk(recipe_for(t, p, 0), a, t->options.triangle);
    p->before[1] = unwritten(p, a.rows, a.cols);
}

static sheaf_status call_copy_hermitian(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_copy_hermitian(ctx, o->triangle, &x[0], &x[1]);
}

const operation copy_hermitian_operation = {.name = "copy_hermitian",
                                            .family = SQUARE,
                                            .options = HAS_TRIANGLE,
                                            .slots = {{"a", VALUES, false}, {"b", VALUES, true}},
                                            .pose = pose_copy_hermitian,
                                            .call = call_copy_hermitian,
                                            .judge = judge_meant};

static void pose_one(const trial *t, problem *p)
{
    p->before[0] = sample_spoiled(t, p);
}

static sheaf_status call_set(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_set(ctx, named_part(o), o->alpha, o->beta, &x[0]);
}

static bool judge_set(const trial *t, const problem *p)
{
    const number rest = scalar_value(t, t->options.alpha), diagonal = scalar_value(t, t->options.beta);
    const matrix due = copy_of(p->before[0]);
    for (int j = 0; j < due.cols; j++)
        for (int i = 0; i < due.rows; i++)
            if (is_named(&t->options, i, j))
                *at(due, i, j) = i == j ? diagonal : rest;
    return expect_equal(p->after[0], due);
}

const operation set_operation = {
    "set",    RECTANGLE, HAS_TRIANGLE | HAS_WHOLE | HAS_ALPHA | HAS_BETA, {{"a", VALUES, true}}, pose_one,
    call_set, judge_set};

/* A cut leaves out pivots or, if negative, adds some for rows that A lacks. SINGULAR puts one out of range.
 */
static void pose_laswp(const trial *t, problem *p)
{
    const int rows = p->shape.m, cut = t->options.cut;
    const matrix pivots = p->before[1] = zeros(max32(0, rows - max32(cut, -1)), 1);
    random_state rng = recipe_for(t, p, 1).seed;
    for (int j = 0; j < pivots.rows; j++)
        pivots.values[j] = 1 + draw_below(&rng, rows);
    if (p->flavour == SINGULAR && pivots.rows)
        pivots.values[draw_below(&rng, pivots.rows)] = draw_below(&rng, 2) ? 0 : rows + 1;
    pose_one(t, p);
}

static sheaf_status call_laswp(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_laswp(ctx, o->direction, &x[0], &x[1], o->first, o->end);
}

static bool judge_laswp(const trial *t, const problem *p)
{
    const matrix due = copy_of(p->before[0]), pivots = p->before[1];
    const int first = (int)t->options.first, end = (int)min64(t->options.end, pivots.rows);
    for (int step = 0; step < end - first; step++) {
        const int j = t->options.direction == SHEAF_FORWARD ? first + step : end - 1 - step;
        const int other = integer_at(pivots, j) - 1;
        if (j >= due.rows || other < 0 || other >= due.rows)
            return expect(all_nan(p->after[0]), "a is not NaN after a swap with a row that it lacks");
        swap_rows(due, j, other);
    }
    return expect_equal(p->after[0], due);
}

const operation laswp_operation = {"laswp",
                                   RECTANGLE,
                                   HAS_DIRECTION | HAS_RANGE | HAS_CUT,
                                   {{"a", VALUES, true}, {"pivots", SWAPS, false}},
                                   pose_laswp,
                                   call_laswp,
                                   judge_laswp};

static sheaf_status call_norm(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_norm(ctx, o->norm, &x[0], x[1].values);
}

static bool judge_norm(const trial *t, const problem *p)
{
    const sheaf_norm_kind kind = t->options.norm;
    const double scale = flavour_scale(recipe_for(t, p, 0)), got = creal(p->after[1].values[0]) / scale;
    matrix moduli = unscaled(
        transformed(p->before[0], kind == SHEAF_NORM_INFINITY ? SHEAF_TRANS : SHEAF_NO_TRANS), scale);
    for (size_t i = 0; i < element_count(moduli); i++)
        moduli.values[i] = cabs(moduli.values[i]);
    if (kind == SHEAF_NORM_MAX)
        moduli = (matrix){1, moduli.rows * moduli.cols, moduli.values};
    const double due = kind == SHEAF_NORM_FROBENIUS ? frobenius_norm(moduli) : norm(moduli);
    /* The terms have one sign, so errors grow with the root of their number. Each may lose a subnormal unit.
     */
    const double terms = kind == SHEAF_NORM_FROBENIUS ? (double)element_count(moduli) : moduli.rows;
    const double size = due * fmax(1, sqrt(terms) / 8) + smallest_normal(t->type) / scale * moduli.rows;
    return expect(same_part(got, due) || ratio_of(t->type, fabs(got - due), size) < RATIO_LIMIT,
                  "the norm is %.17g, not %.17g", got * scale, due * scale);
}

const operation norm_operation = {.name = "norm",
                                  .family = RECTANGLE,
                                  .options = HAS_NORM,
                                  .slots = {{"a", VALUES, false}, {"norms", REALS, true}},
                                  .pose = pose_one,
                                  .call = call_norm,
                                  .judge = judge_norm};
