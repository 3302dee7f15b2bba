/* Least squares as an operation, against LAPACK's gelsy. */
#include "support/lapack.h"
#include "support/trial.h"

enum { A, B, X, RESIDUAL, RANK };

static void pose_lstsq(const trial *t, problem *p)
{
    const shape s = p->shape;
    const recipe r = recipe_for(t, p, B);
    p->before[A] = sample_rectangle(recipe_for(t, p, A), s.m, s.n);
    p->before[B] = sample_entries(r, s.m, s.k, flavour_scale(r));
    p->before[X] = unwritten(p, s.n, s.k);
    p->before[RESIDUAL] = unwritten(p, s.k, 1);
    if (!is_finite_problem(p) && t->options.cut < 0) { /* a negative cut moves the fault to B */
        recipe sound = recipe_for(t, p, A);
        sound.flavour = ORDINARY;
        p->before[A] = sample_rectangle(sound, s.m, s.n);
        spoil(r, p->before[B]);
    }
    p->failure = all_finite(p->before[A]) && all_finite(p->before[B]) ? 0 : SHEAF_INFO_NOT_FINITE;
}

static sheaf_status call_lstsq(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_lstsq(ctx, &x[A], &x[B], &x[X], o->rcond, unless_omitted(o, x, RESIDUAL), x[RANK].values,
                       x[RANK + 1].values);
}

/* One problem, with A and B brought near 1. */
typedef struct scaled_problem {
    matrix a, b, x;
    double scale_b, size_a, rcond;
    int rank, side;   /* the longer one */
    bool is_weighted; /* so that by default its light rows count, down to pivots of ε */
} scaled_problem;

static double power_near(double size)
{
    return size ? ldexp(1, ilogb(size)) : 1;
}

static scaled_problem scale_problem(const trial *t, const problem *p)
{
    const double scale_a = power_near(frobenius_norm(p->before[A]));
    scaled_problem s = {.scale_b = power_near(frobenius_norm(p->before[B])), .rcond = t->options.rcond};
    s.a = unscaled(p->before[A], scale_a);
    s.b = unscaled(p->before[B], s.scale_b);
    s.x = unscaled(p->after[X], norm(s.b) ? s.scale_b / scale_a : 1);
    s.size_a = frobenius_norm(s.a);
    s.rank = integer_at(p->after[RANK], 0);
    s.side = max32(s.a.rows, s.a.cols);
    s.is_weighted = s.rcond < 0 && !is_single(t->type) && p->flavour == SCALED_ROWS;
    /* By default floats keep at least what their few epsilons would as rcond. Where the rank is plain, they
     * find that. */
    const bool is_plain = !is_single(t->type) || p->flavour == DEFICIENT;
    if (s.rcond < 0)
        s.rcond = 2 * unit_roundoff(t->type) *
                  (is_plain ? s.side : fmin(s.side, fmax(4, sqrt(min32(s.a.rows, s.a.cols)))));
    return s;
}

/* Where rounding, or another order of nearly tied columns, can move the condition number across its limit,
 * any rank between those for a larger and a smaller rcond is right. */
static bool expect_near_rank(sheaf_type type, const scaled_problem *s, int due)
{
    const double noise = unit_roundoff(type) * sqrt(s->side),
                 looser = s->is_weighted ? 2 * unit_roundoff(type) / 4 : s->rcond / 4 - noise;
    const int least = lapack_gelsy(s->a, s->b, 4 * s->rcond + noise).rank;
    const int most = looser > 0 ? lapack_gelsy(s->a, s->b, looser).rank : min32(s->a.rows, s->a.cols);
    return expect(s->rank >= least && s->rank <= most, "the rank is %d, but LAPACK's is %d", s->rank, due);
}

/* Each residual is orthogonal to A's columns, as in LAPACK's tests, and has the reported norm. */
static bool expect_residuals(const trial *t, const problem *p, const scaled_problem *s)
{
    const matrix residuals = difference(s->b, product(s->a, s->x));
    const matrix slopes = product(transformed(s->a, SHEAF_CONJ_TRANS), residuals);
    const double dropped = s->rank < min32(s->a.rows, s->a.cols) ? s->rcond / unit_roundoff(t->type) : 0;
    for (int j = 0; j < s->b.cols; j++) {
        const double size = s->size_a * column_norm(s->x, j) + column_norm(s->b, j);
        if (!expect_ratio(ratio_of(t->type, column_norm(slopes, j), s->size_a * size * (s->side + dropped)),
                          "Aᴴ·(b - A·x)"))
            return false;
        const double got = creal(p->after[RESIDUAL].values[j]) / s->scale_b, due = column_norm(residuals, j);
        const double grain = smallest_normal(t->type) / s->scale_b;
        if (!is_omitted(t, RESIDUAL) &&
            !(ratio_of(t->type, fabs(got - due), (size + grain) * s->side) < RATIO_LIMIT))
            return expect(false, "residual %d is %.17g, not %.17g", j, got * s->scale_b, due * s->scale_b);
    }
    return true;
}

/* Wedin's bound on how far a change of A by rounding, and by what the rank drops, moves the solution. */
static bool expect_lapack_solution(sheaf_type type, const scaled_problem *s, const least_squares *due)
{
    const matrix error = difference(s->x, due->x), residuals = difference(s->b, product(s->a, due->x));
    for (int j = 0; j < error.cols; j++) {
        const double change = 1 + due->dropped / s->size_a / unit_roundoff(type);
        const double reach = (column_norm(s->b, j) + due->condition * column_norm(residuals, j)) / s->size_a;
        const double size = change * due->condition * (column_norm(due->x, j) + reach);
        if (!expect_ratio(ratio_of(type, column_norm(error, j), size), "x against LAPACK's"))
            return false;
    }
    return true;
}

static bool judge_lstsq(const trial *t, const problem *p)
{
    if (!expect_info(t, p))
        return false;
    if (p->failure)
        return expect(all_nan(p->after[X]) && (is_omitted(t, RESIDUAL) || all_nan(p->after[RESIDUAL])),
                      "x or the residuals are not all NaN after a failure") &&
               expect(integer_at(p->after[RANK], 0) == 0, "the rank is not 0 after a failure");
    const scaled_problem s = scale_problem(t, p);
    const least_squares due = lapack_gelsy(s.a, s.b, s.rcond);
    return (s.rank == due.rank ? expect_lapack_solution(t->type, &s, &due)
                               : expect_near_rank(t->type, &s, due.rank)) &&
           expect_residuals(t, p, &s);
}

const operation lstsq_operation = {"lstsq",
                                   PRODUCT,
                                   HAS_RCOND | HAS_CUT,
                                   {{"a", VALUES, false},
                                    {"b", VALUES, false},
                                    {"x", VALUES, true},
                                    {"residuals", RESIDUALS, true},
                                    {"ranks", RANKS, true},
                                    {"info", INFO, true}},
                                   pose_lstsq,
                                   call_lstsq,
                                   judge_lstsq};
