/* The SVD, whole and truncated, and the pseudo-inverse, as operations. */
#include "support/lapack.h"
#include "support/spectra.h"

enum { U = FIRST_VECTORS, VH, INVERSE = 1 };

static int shorter(shape s)
{
    return min32(s.m, s.n);
}

/* How many vectors the call gives of a side. */
static int basis_size(const trial *t, const problem *p, int side)
{
    return t->operation->options & HAS_EXTENT && t->options.extent == SHEAF_FULL ? side : shorter(p->shape);
}

static void pose_matrix(const trial *t, problem *p)
{
    p->before[A] = p->given.values ? p->given : sample_rectangle(recipe_for(t, p, A), p->shape.m, p->shape.n);
    p->failure = all_finite(p->before[A]) ? 0 : SHEAF_INFO_NOT_FINITE;
}

static void pose_svd(const trial *t, problem *p)
{
    const shape s = p->shape;
    pose_matrix(t, p);
    p->before[SPECTRUM] = unwritten_values(t, p);
    p->before[U] = unwritten(p, s.m, basis_size(t, p, s.m) + spare_room(t));
    p->before[VH] = unwritten(p, basis_size(t, p, s.n) + spare_room(t), s.n);
}

static sheaf_status call_svd(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_svd(ctx, o->extent, &x[A], &x[SPECTRUM], unless_omitted(o, x, U), unless_omitted(o, x, VH),
                     x[VH + 1].values);
}

static balanced with_singular_values(const trial *t, const problem *p)
{
    balanced s = balance(t->type, p->before[A]);
    s.due = lapack_singular_values(is_complex(t->type) ? SHEAF_C128 : SHEAF_F64, s.a);
    return s;
}

/* The vectors of one side, as columns. */
typedef struct basis {
    bool given, sets_signs;
    matrix vectors;
    matrix map; /* A or Aᴴ: it takes them to the other side */
    const char *orthogonality, *residual;
} basis;

/* Without the other side's vectors, the images stand in for them: they are orthogonal, have the values as
 * their norms, and follow the sign convention as far as rounding lets it show. */
static bool expect_images(const balanced *s, matrix values, matrix images, const basis *own)
{
    const matrix squares = times_diagonal(times_diagonal(identity(values.rows), values), values);
    const matrix gram = product(transformed(images, SHEAF_CONJ_TRANS), images);
    const double size = s->size * s->side;
    bool good = expect_ulps(s->type, norm(difference(gram, squares)), size * s->size, own->residual);
    for (int j = 0; good && j < values.rows; j++) {
        const double value = creal(values.values[j]);
        const double doubt = RATIO_LIMIT * unit_roundoff(s->type) * size / value;
        good = expect_ulps(s->type, fabs(column_norm(images, j) - value), size, own->residual) &&
               (own->sets_signs || !(doubt < 0.1) || expect_sign(s->type, images, j, doubt));
    }
    return good;
}

static bool expect_basis(const balanced *s, matrix values, const basis *own, const basis *other)
{
    if (!own->given)
        return true;
    const matrix q = own->vectors, images = product(own->map, block_of(q, 0, 0, q.rows, values.rows));
    bool good = expect_orthonormal(s->type, q, q, own->orthogonality);
    for (int j = 0; good && own->sets_signs && j < values.rows; j++)
        good = expect_sign(s->type, q, j, 0);
    if (!good || !other->given)
        return good && expect_images(s, values, images, own);
    const matrix due = times_diagonal(block_of(other->vectors, 0, 0, images.rows, values.rows), values);
    return expect_ulps(s->type, norm(difference(images, due)), s->size * s->side, own->residual);
}

/* The first `rank` values, and so many vectors of each side. */
static bool expect_triplets(const trial *t, const problem *p, const balanced *s, int rank, shape vectors)
{
    const int m = p->shape.m, n = p->shape.n;
    const matrix values = values_of(p, rank, s->scale);
    const basis left = {!is_omitted(t, U),
                        m < n,
                        block_of(p->after[U], 0, 0, m, vectors.m),
                        transformed(s->a, SHEAF_CONJ_TRANS),
                        "I - Uᴴ·U",
                        "Aᴴ·U - V·Σ"};
    const basis right = {!is_omitted(t, VH),
                         m >= n,
                         transformed(block_of(p->after[VH], 0, 0, vectors.n, n), SHEAF_CONJ_TRANS),
                         s->a,
                         "I - Vᴴ·V",
                         "A·V - U·Σ"};
    return expect_values(s, values, false) && expect_basis(s, values, &left, &right) &&
           expect_basis(s, values, &right, &left);
}

static bool judge_svd(const trial *t, const problem *p)
{
    const shape whole = p->shape, vectors = {basis_size(t, p, whole.m), basis_size(t, p, whole.n), 0};
    if (!expect_info(t, p) || !expect_block(t, p, SPECTRUM, shorter(whole), 1) ||
        !expect_block(t, p, U, whole.m, vectors.m) || !expect_block(t, p, VH, vectors.n, whole.n))
        return false;
    if (p->failure)
        return true;
    const balanced s = with_singular_values(t, p);
    return expect_triplets(t, p, &s, shorter(whole), vectors);
}

const operation svd_operation = {"svd",
                                 RECTANGLE,
                                 HAS_EXTENT | HAS_CUT | HAS_VECTORS | HAS_SECOND_VECTORS | ITERATES,
                                 {{"a", VALUES, false},
                                  {"values", SPECTRA, true},
                                  {"u", BASES, true},
                                  {"vh", BASES, true},
                                  {"info", INFO, true}},
                                 pose_svd,
                                 call_svd,
                                 judge_svd};

static sheaf_status call_truncated(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_svd_truncated(ctx, &x[A], o->absolute, o->relative, &x[SPECTRUM], unless_omitted(o, x, U),
                               unless_omitted(o, x, VH), x[VH + 1].values, x[VH + 2].values);
}

/* How many of LAPACK's values are over the tolerance, if that moves up (1) or down (-1) by their error. */
static int rank_by_lapack(const balanced *s, const options *o, int direction)
{
    const double ulp = 2 * unit_roundoff(s->type), largest = s->due.rows ? creal(s->due.values[0]) : 0;
    const double limit =
        fmax(o->absolute / s->scale, largest * (o->relative < 0 ? s->side * ulp : o->relative));
    const double noise = (RATIO_LIMIT + sqrt(s->side)) * ulp * largest;
    int rank = 0;
    while (rank < s->due.rows && creal(s->due.values[rank]) > limit + direction * noise)
        rank++;
    return rank;
}

static int rank_of(const trial *t, const problem *p)
{
    return integer_at(p->after[find_slot(t->operation, RANKS)], 0);
}

static bool expect_rank(const trial *t, const balanced *s, int rank)
{
    const int least = rank_by_lapack(s, &t->options, 1), most = rank_by_lapack(s, &t->options, -1);
    return expect(rank >= least && rank <= most, "the rank is %d, not from %d to %d", rank, least, most);
}

/* For a problem that has failed. */
static bool expect_nothing(const trial *t, const problem *p)
{
    bool good = expect(rank_of(t, p) == 0, "the rank is %d after a failure", rank_of(t, p));
    for (int s = 1; good && t->operation->slots[s].kind < INFO; s++)
        good = expect_block(t, p, s, p->after[s].rows, p->after[s].cols);
    return good;
}

static bool judge_truncated(const trial *t, const problem *p)
{
    if (!expect_info(t, p))
        return false;
    if (p->failure)
        return expect_nothing(t, p);
    const balanced s = with_singular_values(t, p);
    const int rank = rank_of(t, p);
    bool good = expect_rank(t, &s, rank);
    for (int k = SPECTRUM; good && k <= VH; k++) {
        const matrix x = k == U ? transformed(p->after[k], SHEAF_TRANS) : p->after[k];
        good = expect(is_omitted(t, k) || norm(block_of(x, rank, 0, x.rows - rank, x.cols)) == 0,
                      "%s is not zero past the rank, %d", t->operation->slots[k].name, rank);
    }
    return good && expect_triplets(t, p, &s, rank, (shape){rank, rank, 0});
}

const operation truncated_operation = {"svd-truncated",
                                       RECTANGLE,
                                       HAS_TRUNCATION | HAS_CUT | HAS_VECTORS | HAS_SECOND_VECTORS | ITERATES,
                                       {{"a", VALUES, false},
                                        {"values", SPECTRA, true},
                                        {"u", BASES, true},
                                        {"vh", BASES, true},
                                        {"ranks", RANKS, true},
                                        {"info", INFO, true}},
                                       pose_svd,
                                       call_truncated,
                                       judge_truncated};

static void pose_pinv(const trial *t, problem *p)
{
    pose_matrix(t, p);
    p->before[INVERSE] = unwritten(p, p->shape.n, p->shape.m);
}

static sheaf_status call_pinv(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_pinv(ctx, &x[A], o->absolute, o->relative, &x[INVERSE], x[2].values, x[3].values);
}

/* How far `first`·`second` is from Hermitian. Of a long side, only the leading block is formed. */
static double skewness(matrix first, matrix second)
{
    const int order = min32(first.rows, first.cols + 200);
    const matrix both =
        product(block_of(first, 0, 0, order, first.cols), block_of(second, 0, 0, second.rows, order));
    return frobenius_norm(difference(both, transformed(both, SHEAF_CONJ_TRANS)));
}

/* Penrose's four conditions for a tall A, where A·X·A misses A by just the values that were dropped. */
static bool expect_penrose(const balanced *s, matrix a, matrix x, int rank)
{
    if (!rank)
        return expect(norm(x) == 0, "the inverse of rank 0 is not zero");
    const double largest = creal(s->due.values[0]), smallest = creal(s->due.values[rank - 1]);
    const double size = largest / smallest * s->side;
    const double dropped = frobenius_norm(block_of(s->due, rank, 0, s->due.rows - rank, 1));
    const matrix projector = product(x, a);
    const double missed = frobenius_norm(difference(product(a, projector), a));
    return expect_ulps(s->type, fabs(missed - dropped), size * largest, "A·X·A - A") &&
           expect_ulps(s->type, frobenius_norm(difference(product(projector, x), x)), size / smallest,
                       "X·A·X - X") &&
           expect_ulps(s->type, skewness(a, x), size, "the longer projector's symmetry") &&
           expect_ulps(s->type, skewness(x, a), size, "the shorter projector's symmetry");
}

static bool inverse_overflows(const balanced *s, int rank)
{
    return rank && creal(s->due.values[rank - 1]) < smallest_normal(s->type) / s->scale / 4;
}

static matrix with_unit_columns(matrix a)
{
    const matrix scaled = copy_of(a);
    for (int j = 0; j < a.cols; j++) {
        const double length = column_norm(a, j);
        for (int i = 0; length > 0 && i < a.rows; i++)
            *at(scaled, i, j) /= length;
    }
    return scaled;
}

static bool shows_rank(sheaf_type type, matrix a, int rank)
{
    const matrix values = lapack_singular_values(SHEAF_C128, with_unit_columns(a));
    return rank <= values.rows && creal(values.values[rank - 1]) > 2 * unit_roundoff(type);
}

/* By default a value of any size may count, if it belongs to a column or a row of that scale. pinv.c has
 * those ranks. */
static bool expect_inverted_rank(const trial *t, const balanced *s, int rank)
{
    if (t->options.absolute > 0 || t->options.relative >= 0 || rank <= rank_by_lapack(s, &t->options, -1))
        return expect_rank(t, s, rank);
    const matrix tall = s->a.rows < s->a.cols ? transformed(s->a, SHEAF_TRANS) : s->a,
                 level = transformed(with_unit_columns(transformed(tall, SHEAF_TRANS)), SHEAF_TRANS);
    return expect(shows_rank(s->type, tall, rank) || shows_rank(s->type, level, rank),
                  "the rank is %d, which counts rounding errors", rank);
}

static bool judge_pinv(const trial *t, const problem *p)
{
    if (p->failure)
        return expect_info(t, p) && expect_nothing(t, p);
    const balanced s = with_singular_values(t, p);
    const bool reported = integer_at(p->after[find_slot(t->operation, INFO)], 0);
    problem settled = *p;
    if (inverse_overflows(&s, rank_by_lapack(&s, &t->options, reported ? -1 : 1)))
        settled.failure = SHEAF_INFO_NOT_FINITE;
    if (!expect_info(t, &settled))
        return false;
    if (settled.failure)
        return expect_nothing(t, &settled);
    const sheaf_transpose upright = p->shape.m < p->shape.n ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS;
    return expect_inverted_rank(t, &s, rank_of(t, p)) &&
           expect_penrose(&s, transformed(s.a, upright),
                          transformed(scaled(p->after[INVERSE], s.scale), upright), rank_of(t, p));
}

const operation pinv_operation = {
    "pinv",
    RECTANGLE,
    HAS_TRUNCATION | ITERATES,
    {{"a", VALUES, false}, {"inverse", VALUES, true}, {"ranks", RANKS, true}, {"info", INFO, true}},
    pose_pinv,
    call_pinv,
    judge_pinv};
