/* The operations that take reflectors. Those come from LAPACK, and so does the answer. */
#include "support/lapack.h"
#include "support/trial.h"

#include <stdlib.h>

/* Sets p->meant to the V of an m×cols matrix, with its ones and zeros, and returns its T factors. */
static matrix pose_reflectors(const trial *t, problem *p, int cols)
{
    recipe r = recipe_for(t, p, 0);
    const bool finite = is_finite_problem(p);
    r.flavour = finite && flavour_scale(r) == 1 ? r.flavour : ORDINARY;
    const matrix a = sample_rectangle(r, p->shape.m, cols), factors = lapack_geqrt(a);
    if (!finite)
        spoil(recipe_for(t, p, 0), a);
    round_to(t->type, a);
    round_to(t->type, factors);
    p->meant = triangle_of(a, a.rows, a.cols, SHEAF_LOWER, SHEAF_UNIT);
    return factors;
}

/* The diagonals of the T factors, and NaN in any rows after them. */
static matrix taus_from(matrix factors, int rows)
{
    const matrix tau = filled(rows, 1, NAN);
    for (int j = 0; j < min32(rows, factors.cols); j++)
        tau.values[j] = *at(factors, j % SHEAF_QR_BLOCK, j);
    return tau;
}

/* Sets a, tau and t, with `missing` entries of tau left out. */
static void pose_q(const trial *t, problem *p, int cols, int missing)
{
    const matrix factors = pose_reflectors(t, p, cols);
    const shape for_tau = room_for(t, p, TAUS), for_t = room_for(t, p, T_FACTORS);
    const int room = min32(for_t.m, for_t.n);
    p->before[0] = with_junk(recipe_for(t, p, 0), p->meant, SHEAF_LOWER, SHEAF_UNIT);
    p->before[1] = taus_from(factors, max32(0, min32(for_tau.m, for_tau.n) - missing));
    p->before[2] = filled(min32(room, SHEAF_QR_BLOCK), room, NAN);
    for (int j = 0; j < factors.cols; j++)
        for (int i = 0; i <= j % SHEAF_QR_BLOCK; i++)
            *at(p->before[2], i, j) = *at(factors, i, j);
}

/* A cut shortens each tau that has its own length, unless T is given. */
static int missing_taus(const trial *t)
{
    return t->operands[1].layout.ragged && is_omitted(t, 2) ? abs(t->options.cut) : 0;
}

/* The entries of tau that count, if A has `cols` columns. */
static matrix counted_taus(const problem *p, int cols)
{
    return block_of(p->before[1], 0, 0, min32(p->before[1].rows, min32(p->shape.m, cols)), 1);
}

static void pose_target(const trial *t, problem *p, int slot_index)
{
    const recipe r = recipe_for(t, p, slot_index);
    const matrix c = sample_entries(r, p->shape.m, p->shape.k, flavour_scale(r));
    p->before[slot_index] = t->options.side == SHEAF_LEFT ? c : transformed(c, SHEAF_TRANS);
}

/* `due` comes from C at scale 1. */
static bool expect_reflected(const trial *t, const problem *p, int slot_index, matrix due)
{
    const double scale = flavour_scale(recipe_for(t, p, 0));
    const double error = norm(difference(unscaled(p->after[slot_index], scale), due));
    const double grain = smallest_normal(t->type) / scale * due.rows;
    const double size = fmax(norm(p->before[slot_index]) / scale, norm(due)) + grain;
    return expect_ratio(ratio_of(t->type, error, size * p->shape.m), "c");
}

static matrix target_at_scale_1(const trial *t, const problem *p, int slot_index)
{
    return unscaled(p->before[slot_index], flavour_scale(recipe_for(t, p, 0)));
}

static void pose_ormqr(const trial *t, problem *p)
{
    pose_q(t, p, p->shape.n, missing_taus(t));
    pose_target(t, p, 3);
}

static sheaf_status call_ormqr(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_ormqr(ctx, o->side, only_as(o, x[0].type, SHEAF_CONJ_TRANS), &x[0], &x[1],
                       unless_omitted(o, x, 2), &x[3]);
}

static bool judge_ormqr(const trial *t, const problem *p)
{
    const options *o = &t->options;
    return !is_finite_problem(p) ||
           expect_reflected(t, p, 3,
                            lapack_unmqr(o->side, o->trans, p->meant, counted_taus(p, p->shape.n),
                                         target_at_scale_1(t, p, 3)));
}

const operation ormqr_operation = {
    "ormqr",
    PRODUCT,
    HAS_SIDE | HAS_TRANS | HAS_CUT,
    {{"a", VALUES, false}, {"tau", TAUS, false}, {"t", T_FACTORS, false}, {"c", VALUES, true}},
    pose_ormqr,
    call_ormqr,
    judge_ormqr};

static void pose_orgqr(const trial *t, problem *p)
{
    pose_q(t, p, p->shape.n, missing_taus(t));
    p->before[3] = unwritten(p, p->shape.m, min32(p->shape.m, p->shape.k));
}

static sheaf_status call_orgqr(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_orgqr(ctx, &x[0], &x[1], unless_omitted(o, x, 2), &x[3]);
}

static bool expect_q(const trial *t, const problem *p, matrix q, int cols_of_a)
{
    if (!is_finite_problem(p))
        return true;
    const matrix columns = unit_columns(q.rows, q.cols);
    const matrix due =
        lapack_unmqr(SHEAF_LEFT, SHEAF_NO_TRANS, p->meant, counted_taus(p, cols_of_a), columns);
    return expect_ratio(ratio_of(t->type, norm(difference(q, due)), q.rows), "q");
}

static bool judge_orgqr(const trial *t, const problem *p)
{
    return expect_q(t, p, p->after[3], p->shape.n);
}

const operation orgqr_operation = {
    "orgqr",    PRODUCT,
    HAS_CUT,    {{"a", VALUES, false}, {"tau", TAUS, false}, {"t", T_FACTORS, false}, {"q", VALUES, true}},
    pose_orgqr, call_orgqr,
    judge_orgqr};

/* A positive cut makes A the first columns of Q, and a negative one makes Q the first columns of A. */
static void pose_in_place(const trial *t, problem *p)
{
    pose_q(t, p, min32(p->shape.m, p->shape.n), 0);
}

static sheaf_status call_in_place(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    const sheaf_batch first = sheaf_batch_view(x[0], 0, 0, INT32_MAX, abs(o->cut));
    return sheaf_orgqr(ctx, o->cut > 0 ? &first : &x[0], &x[1], unless_omitted(o, x, 2),
                       o->cut < 0 ? &first : &x[0]);
}

static bool judge_in_place(const trial *t, const problem *p)
{
    const matrix whole = p->after[0];
    const int cut = t->options.cut, cols = cut < 0 ? min32(-cut, whole.cols) : whole.cols;
    return expect(same_bits(block_of(whole, 0, cols, whole.rows, whole.cols - cols),
                            block_of(p->before[0], 0, cols, whole.rows, whole.cols - cols)),
                  "a changed to the right of q") &&
           expect_q(t, p, block_of(whole, 0, 0, whole.rows, cols),
                    cut > 0 ? min32(cut, whole.cols) : whole.cols);
}

const operation orgqr_in_place_operation = {
    "orgqr-in-place", RECTANGLE,
    HAS_CUT,          {{"a", VALUES, true}, {"tau", TAUS, false}, {"t", T_FACTORS, false}},
    pose_in_place,    call_in_place,
    judge_in_place};

/* A forward V by columns, in the form that the options name. */
static matrix stored_form(const options *o, matrix v)
{
    const matrix directed = o->direction == SHEAF_FORWARD ? v : reversed(v);
    return o->storage == SHEAF_BY_COLUMNS ? directed : transformed(directed, SHEAF_CONJ_TRANS);
}

/* Sets p->meant and v to a block reflector as it is stored, and returns its tau. */
static matrix pose_block(const trial *t, problem *p)
{
    const int count = min32(p->shape.m, p->shape.n);
    const matrix tau = taus_from(pose_reflectors(t, p, count), count);
    p->before[0] =
        stored_form(&t->options, with_junk(recipe_for(t, p, 0), p->meant, SHEAF_LOWER, SHEAF_UNIT));
    p->meant = stored_form(&t->options, p->meant);
    return t->options.direction == SHEAF_FORWARD ? tau : reversed(tau);
}

static void pose_larft(const trial *t, problem *p)
{
    const matrix tau = pose_block(t, p);
    const shape room = room_for(t, p, TAUS);
    p->before[1] = filled(min32(room.m, room.n), 1, NAN);
    for (int j = 0; j < tau.rows; j++)
        p->before[1].values[j] = tau.values[j];
    p->before[2] = unwritten(p, tau.rows, tau.rows);
}

static sheaf_status call_larft(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_larft(ctx, o->direction, o->storage, &x[0], &x[1], &x[2]);
}

static bool judge_larft(const trial *t, const problem *p)
{
    if (!is_finite_problem(p))
        return true;
    const matrix due =
        lapack_larft(t->options.direction, t->options.storage, p->meant, counted_taus(p, p->shape.n));
    return expect_ratio(ratio_of(t->type, norm(difference(p->after[2], due)), norm(due) * p->shape.m), "t");
}

const operation larft_operation = {"larft",
                                   RECTANGLE,
                                   HAS_DIRECTION | HAS_STORAGE,
                                   {{"v", VALUES, false}, {"tau", TAUS, false}, {"t", VALUES, true}},
                                   pose_larft,
                                   call_larft,
                                   judge_larft};

static sheaf_triangle triangle_of_t(const options *o)
{
    return o->direction == SHEAF_FORWARD ? SHEAF_UPPER : SHEAF_LOWER;
}

/* T is any triangle, so that nothing can be taken from V in its place. */
static void pose_larfb(const trial *t, problem *p)
{
    const int count = pose_block(t, p).rows;
    recipe r = recipe_for(t, p, 1);
    r.flavour = ORDINARY;
    const matrix entries = sample_entries(r, count, count, 2 / sqrt(count + 1));
    p->before[1] = with_junk(r, entries, triangle_of_t(&t->options), SHEAF_NON_UNIT);
    pose_target(t, p, 2);
}

static sheaf_status call_larfb(sheaf_context *ctx, const options *o, const sheaf_batch *x)
{
    return sheaf_larfb(ctx, o->side, only_as(o, x[0].type, SHEAF_CONJ_TRANS), o->direction, o->storage, &x[0],
                       &x[1], &x[2]);
}

static bool judge_larfb(const trial *t, const problem *p)
{
    const options *o = &t->options;
    const int count = p->before[1].rows;
    const matrix factor = triangle_of(p->before[1], count, count, triangle_of_t(o), SHEAF_NON_UNIT);
    return !is_finite_problem(p) ||
           expect_reflected(t, p, 2,
                            lapack_larfb(o->side, o->trans, o->direction, o->storage, p->meant, factor,
                                         target_at_scale_1(t, p, 2)));
}

const operation larfb_operation = {"larfb",
                                   PRODUCT,
                                   HAS_SIDE | HAS_TRANS | HAS_DIRECTION | HAS_STORAGE,
                                   {{"v", VALUES, false}, {"t", VALUES, false}, {"c", VALUES, true}},
                                   pose_larfb,
                                   call_larfb,
                                   judge_larfb};
