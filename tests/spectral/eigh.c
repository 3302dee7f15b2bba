/* The Hermitian eigenproblem, plain and generalized, as operations. */
#include "support/lapack.h"
#include "support/spectra.h"

enum { B = FIRST_VECTORS + 1 };

static void pose_in_place(const trial *t, problem *p)
{
    const recipe r = recipe_for(t, p, A);
    p->meant = p->given.values ? p->given : sample_hermitian(r, p->shape.m);
    p->before[A] = hermitian_with_junk(r, p->meant, t->options.triangle);
    p->before[SPECTRUM] = unwritten_values(t, p);
    p->failure = all_finite(p->meant) ? 0 : SHEAF_INFO_NOT_FINITE;
}

static void pose_eigh(const trial *t, problem *p)
{
    pose_in_place(t, p);
    p->before[FIRST_VECTORS] = unwritten(p, p->shape.m, p->shape.m);
}

static sheaf_status call_eigh(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_eigh(ctx, o->triangle, &x[A], &x[SPECTRUM], unless_omitted(o, x, FIRST_VECTORS),
                      x[3].values);
}

static sheaf_status call_in_place(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_eigh(ctx, o->triangle, &x[A], &x[SPECTRUM], &x[A], x[2].values);
}

/* `image` is B·X. */
static bool expect_vectors(const balanced *s, matrix values, matrix x, matrix image)
{
    const double error = norm(difference(product(s->a, x), times_diagonal(image, values)));
    bool good = expect_orthonormal(s->type, x, image, "the vectors' orthogonality") &&
                expect_ulps(s->type, error, s->size * s->side, "the residual");
    for (int j = 0; good && j < x.cols; j++)
        good = expect_sign(s->type, x, j, 0);
    return good;
}

/* Without `b`, the problem is the plain one. */
static bool judge_pencil(const trial *t, const problem *p, const matrix *b)
{
    const int order = p->shape.m, place = t->operation->slots[A].output ? A : FIRST_VECTORS;
    if (!expect_info(t, p) || !expect_block(t, p, SPECTRUM, order, 1) ||
        !expect_block(t, p, place, order, order))
        return false;
    if (p->failure)
        return true;
    const double scale_b = b ? power_of_four_near(norm(*b)) : 1;
    const matrix weights = b ? unscaled(*b, scale_b) : zeros(0, 0);
    balanced s = balance(t->type, p->meant);
    s.due = lapack_eigenvalues(t->type, s.a, b ? &weights : NULL);
    s.scale /= scale_b;
    const matrix values = values_of(p, order, s.scale), x = unscaled(p->after[place], 1 / sqrt(scale_b));
    return expect_values(&s, values, true) &&
           (is_omitted(t, place) || expect_vectors(&s, values, x, b ? product(weights, x) : x));
}

static bool judge_eigh(const trial *t, const problem *p)
{
    return judge_pencil(t, p, NULL);
}

const operation eigh_operation = {
    "eigh",
    SQUARE,
    HAS_TRIANGLE | HAS_CUT | HAS_VECTORS | ITERATES,
    {{"a", VALUES, false}, {"values", SPECTRA, true}, {"vectors", BASES, true}, {"info", INFO, true}},
    pose_eigh,
    call_eigh,
    judge_eigh};

const operation eigh_in_place_operation = {
    "eigh-in-place",
    SQUARE,
    HAS_TRIANGLE | HAS_CUT | ITERATES,
    {{"a", VALUES, true}, {"values", SPECTRA, true}, {"info", INFO, true}},
    pose_in_place,
    call_in_place,
    judge_eigh};

/* B is well conditioned, but indefinite in a SINGULAR problem. Without a cut it takes over A's NaN or Inf, or
 * shares its extreme scale. */
static matrix sample_b(const trial *t, const problem *p, int *failure)
{
    recipe r = recipe_for(t, p, B);
    const bool follows = !t->options.cut && r.flavour >= WITH_NAN && r.flavour <= MINUTE;
    if (r.flavour != SINGULAR && !follows)
        r.flavour = ORDINARY;
    return sample_definite(r, p->shape.m, failure);
}

static void pose_generalized(const trial *t, problem *p)
{
    int pivot;
    const matrix b = sample_b(t, p, &pivot);
    const flavour drawn = p->flavour;
    if (pivot)
        p->flavour = ORDINARY;
    pose_eigh(t, p);
    p->flavour = drawn;
    p->before[B] = hermitian_with_junk(recipe_for(t, p, B), b, t->options.triangle);
    if (pivot)
        p->failure = pivot;
}

static sheaf_status call_generalized(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_eigh_generalized(ctx, o->triangle, &x[A], &x[B], &x[SPECTRUM],
                                  unless_omitted(o, x, FIRST_VECTORS), x[B + 1].values);
}

static bool judge_generalized(const trial *t, const problem *p)
{
    int pivot;
    const matrix b = sample_b(t, p, &pivot);
    return judge_pencil(t, p, &b);
}

const operation generalized_operation = {"eigh-generalized",
                                         SQUARE,
                                         HAS_TRIANGLE | HAS_CUT | HAS_VECTORS | ITERATES,
                                         {{"a", VALUES, false},
                                          {"values", SPECTRA, true},
                                          {"vectors", BASES, true},
                                          {"b", VALUES, false},
                                          {"info", INFO, true}},
                                         pose_generalized,
                                         call_generalized,
                                         judge_generalized};
