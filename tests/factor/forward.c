/* The forward error of the solves and the inverse, on systems whose answers are known exactly. */
#include "support/exact_systems.h"
#include "support/ledger.h"
#include "support/literal.h"
#include "support/trial.h"

#include "steps/doubt.h"
#include <stdio.h>
#include <string.h>

/* What the next trial poses. Members under the family's least order, and those of another flavour than
 * ORDINARY, are plain. */
static struct {
    const exact_family *family;
    scaling scaled;
    const operation *model;
} posed;

static bool is_plain(const problem *p)
{
    return p->shape.m < posed.family->least_order || p->flavour != ORDINARY;
}

static bool inverts(void)
{
    return posed.model->family == SQUARE;
}

static void pose_exact(const trial *t, problem *p)
{
    if (is_plain(p)) {
        posed.model->pose(t, p);
        return;
    }
    const int n = p->shape.m;
    const exact_system s =
        sample_exact_system(posed.family, p->seed, t->type, n, inverts() ? 1 : p->shape.n, posed.scaled);
    p->given = s.x;
    p->meant = s.b;
    p->before[0] = posed.model == &positive_operation
                       ? hermitian_with_junk(recipe_for(t, p, 0), s.a, t->options.triangle)
                       : s.a;
    if (posed.model != &in_place_operation)
        p->before[1] = inverts() ? unwritten(p, n, n) : s.b;
}

static bool judge_exact(const trial *t, const problem *p)
{
    if (is_plain(p))
        return posed.model->judge(t, p);
    const int info = integer_at(p->after[find_slot(t->operation, INFO)], 0);
    const int base = t->operands[0].layout.view_col;
    const matrix result = p->after[find_slot(t->operation, VALUES)];
    if (posed.family->singular)
        return expect(info > base && info <= base + p->shape.m && all_nan(result),
                      "info is %d for a singular matrix", info);
    if (!expect(!info, "info is %d for a regular matrix", info))
        return false;
    /* An inverse is judged by its product with b, beside the sizes of that product's terms. */
    const matrix x = inverts() ? product(result, p->meant) : result;
    const matrix sizes = inverts() ? product(magnitudes(result), magnitudes(p->meant)) : p->given;
    double worst = 0;
    for (size_t i = 0; i < element_count(x); i++)
        worst = worse(worst, ratio_of(t->type, magnitude(x.values[i] - p->given.values[i]),
                                      magnitude(sizes.values[i])));
    /* A row may grow by 2^swamping_bits before it counts. An entry in small units has U's widths as well. */
    const bool is_double = !is_single(t->type);
    const bool both = posed.scaled == BY_BOTH || posed.scaled == BY_RISING_ROWS_AND_A_COLUMN;
    const int bits = both ? widening_bits(is_double) : swamping_bits(is_double);
    const double allowed = posed.scaled ? ldexp(16 + p->shape.m, bits) : 900;
    return expect(worst < allowed, "an entry of x is off by %.3g roundoffs", worst);
}

enum { SOLVERS = 4 };
static const operation *const solvers[SOLVERS] = {&solve_operation, &positive_operation, &inverse_operation,
                                                  &in_place_operation};

/* A trial of `model` on the family. It lasts until the next. */
static trial exact_trial(const test *self, random_state *rng, const operation *model, trial_style style,
                         int order, int count)
{
    static operation op;
    static char remark[64];
    posed.model = model;
    op = *model;
    op.pose = pose_exact;
    op.judge = judge_exact;
    test posing = *self;
    posing.operation = &op;
    trial t = trial_draw(&posing, rng, style, order, count);
    unshare(&t);
    (void)snprintf(remark, sizeof remark, " %s, scaling %d", posed.family->name, (int)posed.scaled);
    t.remark = remark;
    return t;
}

static void try_family(const test *self, random_state *rng, int order, int count)
{
    const operation *model = solvers[draw_below(rng, SOLVERS)];
    if (model == &positive_operation && !posed.family->hermitian)
        model = &solve_operation;
    posed.scaled = draw_below(rng, 2) ? UNSCALED : 1 + draw_below(rng, 3);
    trial t =
        exact_trial(self, rng, model, order > 100 ? draw_below(rng, 2) : draw_below(rng, 3), order, count);
    trial_finish(&t);
}

/* The orders reach every kernel. */
static void families(const test *self)
{
    static const int orders[] = {2, 3, 4, 7, 12, 22, 32, 41, 60, 90, 120, 170};
    random_state rng = random_state_for(self);
    for (int round = 0; round < settings.rounds; round++)
        for (int f = 0; f < exact_family_count; f++) {
            posed.family = &exact_families[f];
            for (int k = 0; k < LENGTH(orders); k++)
                if (!settings.small || (k + f) % (settings.tiny ? 12 : 4) == 0)
                    try_family(self, &rng, orders[k], settings.small ? 3 : 2 + 200 / orders[k]);
        }
}

static const exact_family *family_named(const char *name)
{
    const exact_family *family = exact_families;
    while (strcmp(family->name, name) != 0)
        family++;
    return family;
}

/* No pivot and no row of U shows that the small row grows. */
static void passed_over_rows(const test *self)
{
    static const int orders[] = {3, 4, 7, 12, 22, 32, 41, 60, 120, 170, 270, 0};
    random_state rng = random_state_for(self);
    posed.family = family_named("dominant-band");
    for (int k = 0; k < LENGTH(orders); k += settings.small ? 3 : 1)
        for (posed.scaled = BY_ONE_ROW; posed.scaled <= BY_RISING_ROWS_AND_A_COLUMN; posed.scaled++) {
            const int order = orders[k] ? orders[k] : past_limits(self) + 3;
            const operation *model = draw_below(&rng, 3) ? &solve_operation : &inverse_operation;
            trial t = exact_trial(self, &rng, model, PACKED, order, settings.small ? 3 : 2 + 400 / order);
            trial_finish(&t);
        }
}

/* Scaled columns hide a steep null vector from the pivots, and from a probe by the rows' sizes. */
static void scaled_chains(const test *self)
{
    random_state rng = random_state_for(self);
    posed.family = family_named("drifting-chain");
    for (posed.scaled = BY_COLUMNS; posed.scaled <= BY_BOTH; posed.scaled++) {
        trial t = exact_trial(self, &rng, &solve_operation, PACKED, 120, settings.small ? 2 : 30);
        set_shapes(&t, (shape){120, 1, 0});
        trial_finish(&t);
    }
}

static void past_the_kernels(const test *self)
{
    random_state rng = random_state_for(self);
    for (int f = 0; f < exact_family_count; f++) {
        posed.family = &exact_families[f];
        if (!settings.small || f % 5 == 0)
            try_family(self, &rng, past_limits(self) + draw_below(&rng, 20), 1);
    }
}

/* Doubted and plain members of every size side by side, with no wait in a warm call. Each keeps its bits. */
static void doubted_neighbours(const test *self)
{
    random_state rng = random_state_for(self);
    for (int f = 0; f < exact_family_count; f += settings.small ? 6 : 1) {
        posed.family = &exact_families[f];
        posed.scaled = draw_below(&rng, 4);
        const operation *model = posed.family->hermitian ? &positive_operation : solvers[f % 2 ? 0 : 3];
        const int largest = f % 5 == 1 ? past_limits(self) : 128;
        trial t = exact_trial(self, &rng, model, RAGGED, largest, 24);
        t.memory = SHEAF_DEVICE;
        for (int s = 0; s < MOST_SLOTS; s++) {
            t.operands[s].layout.terse = false;
            t.operands[s].layout.own_lds = t.operands[s].layout.ragged;
        }
        for (int i = 0; i < t.count; i++) {
            problem *p = &t.problems[i];
            p->shape.m = !i ? largest : draw_below(&rng, i % 4 ? 33 : 129);
            p->shape.n = inverts() ? p->shape.m : min32(p->shape.n, 40);
            p->flavour = i % 3 == 2 ? TIED : ORDINARY;
        }

        if (trial_run(&t) && trial_upload(&t)) {
            const int64_t earlier_waits = waits(t.ctx);
            expect_ok(t.ctx, trial_call(&t));
            expect(waits(t.ctx) == earlier_waits, "it waited for the device");
        }
        for (int i = 1; i < t.count; i += 3) {
            trial copies = trial_like(&t, 1 + draw_below(&rng, t.problems[i].shape.m > 32 ? 2 : 20));
            for (int k = 0; k < copies.count; k++)
                copies.problems[k] = t.problems[i];
            if (trial_run(&copies))
                expect_same_bits(&copies, copies.count - 1, &t.problems[i]);
            trial_end(&copies);
        }
        trial_end(&t);
    }
}

static void outer_products_of_digits(const test *self)
{
    enum { COUNT = 9 * 9 * 9 * 9 };
    number *entries = scratch(4 * COUNT * sizeof *entries);
    for (int i = 0; i < COUNT; i++) {
        const int digits[] = {1 + i % 9, 1 + i / 9 % 9, 1 + i / 81 % 9, 1 + i / 729};
        for (int e = 0; e < 4; e++)
            entries[4 * i + e] = digits[e >> 1] * digits[2 + e % 2] * (is_complex(self->type) ? 3 + I : 1);
    }
    sheaf_batch a = literal(self, self->type, 2 * COUNT, 2, 1, entries);
    a = sheaf_batch_strided(self->type, a.values, 2, 2, COUNT);
    a.memory = SHEAF_DEVICE;
    const sheaf_batch b = literal(self, self->type, 2, 1, COUNT, NUMBERS(1, 2));
    const sheaf_batch info = literal_array(self, SHEAF_I32, COUNT);
    expect_ok(self->ctx, sheaf_solve(self->ctx, &a, &b, info.values));
    expect_entries(self, "info", &info, NUMBERS(2), 0);
    expect_entries(self, "x", &b, NUMBERS(NAN, NAN), 0);
    expect_ok(self->ctx, sheaf_inverse(self->ctx, &a, &a, info.values));
    expect_entries(self, "info", &info, NUMBERS(2), 0);
}

/* Exactly singular, with a third pivot that has lost only some of its own digits. */
static void inherited_noise(const test *self)
{
    const number *entries =
        is_single(self->type)
            ? NUMBERS(6600, 6630, 140, 120, 6630, 6662, 153, 115, 140, 153, 85, -34, 120, 115, -34, 26)
            : NUMBERS(49999000005, 49998700008, 1199988, 999990, 49998700008, 49998400014, 1199982, 999979,
                      1199988, 1199982, 30, 19, 999990, 999979, 19, 49);
    const sheaf_batch a = literal(self, self->type, 4, 4, 17, entries),
                      info = literal_array(self, SHEAF_I32, 17);
    for (int positive = 0; positive < 2; positive++) {
        const sheaf_batch b = literal(self, self->type, 4, 1, 17, NUMBERS(1, 1, 1, 1));
        expect_ok(self->ctx, positive ? sheaf_solve_positive(self->ctx, SHEAF_UPPER, &a, &b, info.values)
                                      : sheaf_solve(self->ctx, &a, &b, info.values));
        expect_entries(self, "x", &b, NUMBERS(NAN, NAN, NAN, NAN), 0);
    }
}

/* Solves A·x = A·1, where that product is exact, by both methods if A is Hermitian. */
static void expect_ones(const test *self, matrix a, bool hermitian, double error)
{
    const matrix ones = filled(a.rows, 1, 1), sums = product(a, ones);
    const sheaf_batch system =
        literal(self, self->type, a.rows, a.rows, 1, transformed(a, SHEAF_TRANS).values);
    const sheaf_batch info = literal_array(self, SHEAF_I32, 1);
    for (int positive = 0; positive <= hermitian; positive++) {
        const sheaf_batch b = literal(self, self->type, a.rows, 1, 1, sums.values);
        expect_ok(self->ctx, positive ? sheaf_solve_positive(self->ctx, SHEAF_LOWER, &system, &b, info.values)
                                      : sheaf_solve(self->ctx, &system, &b, info.values));
        expect_entries(self, "info", &info, NUMBERS(0), 0);
        expect_entries(self, "x", &b, ones.values, error / unit_roundoff(self->type));
    }
}

/* Times the least multiple that makes it whole. Its condition is 5e14 at order 11, and 1e10 at order 8. */
static void hilbert(const test *self)
{
    const int n = is_single(self->type) ? 8 : 11, multiple = n == 8 ? 360360 : 232792560;
    const matrix a = zeros(n, n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            *at(a, i, j) = multiple / (i + j + 1.0);
    expect_ones(self, a, true, is_single(self->type) ? 1e-5 : 0.05);
}

static void wilkinson_and_wright(const test *self)
{
    const matrix doubling = identity(60), shooting = identity(402);
    for (int j = 0; j < doubling.rows; j++) {
        for (int i = j + 1; i < doubling.rows; i++)
            *at(doubling, i, j) = -1;
        *at(doubling, j, doubling.rows - 1) = 1;
    }
    for (int i = 0; i < shooting.rows; i++) {
        *at(shooting, i, (i + 400) % 402) = i < 2 ? 1 : -1;
        *at(shooting, i, (i + 400) % 402 ^ 1) = i < 2 ? 0 : -0.25;
    }
    expect_ones(self, doubling, false, is_single(self->type) ? 1e-6 : 1e-13);
    if (!settings.small)
        expect_ones(self, shooting, false, is_single(self->type) ? 1e-6 : 1e-13);
}

/* A constraint that is enforced by a penalty takes the first pivot, and would wipe out the other rows. */
static void penalty_row(const test *self)
{
    const double penalty = 0x1p70;
    const sheaf_batch a = literal(self, self->type, 3, 3, 1, NUMBERS(4, penalty, -penalty, 1, 1, 2, 1, 3, 1));
    const sheaf_batch b = literal(self, self->type, 3, 1, 1, NUMBERS(4, 4, 5));
    const sheaf_batch info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_solve(self->ctx, &a, &b, info.values));
    expect_entries(self, "info", &info, NUMBERS(0), 0);
    expect_entries(self, "x", &b, NUMBERS(1, 1, 1), 8);
}

/* The large last row takes the first pivot, and fills the others' zeros. Its last column is in small units,
 * which would lift the noise in the last unknown to thousands. */
static void zero_in_small_units(const test *self)
{
    const double unit = 0x1p-70;
    const sheaf_batch a =
        literal(self, self->type, 4, 4, 17,
                NUMBERS(3, 0, 0, 0, 7, 41, 0, 0, 700, 1, 1300, 0, 3100, 9700, 0, 19000 * unit));
    const sheaf_batch b = literal(self, self->type, 4, 1, 17, NUMBERS(0, 0, 975, 0));
    const sheaf_batch info = literal_array(self, SHEAF_I32, 17);
    expect_ok(self->ctx, sheaf_solve(self->ctx, &a, &b, info.values));
    expect_entries(self, "info", &info, NUMBERS(0), 0);
    expect_entries(self, "x", &b, NUMBERS(0, 0, 0.75, 0), 8);
}

/* The factorizations keep LAPACK's rule, for inverse iteration. */
static void factors_stay_lenient(const test *self)
{
    const sheaf_batch a =
        literal(self, self->type, 2, 2, 1, NUMBERS(1, 1, 1, 1 + 2 * unit_roundoff(self->type)));
    const sheaf_batch pivots = literal(self, SHEAF_I32, 2, 1, 1, NULL),
                      info = literal_array(self, SHEAF_I32, 1);
    const sheaf_batch b = literal(self, self->type, 2, 1, 1, NUMBERS(2, 2));
    expect_ok(self->ctx, sheaf_solve(self->ctx, &a, &b, info.values));
    expect_entries(self, "info", &info, NUMBERS(is_single(self->type) ? 0 : 2), 0);
    expect_ok(self->ctx, sheaf_getrf(self->ctx, &a, &pivots, info.values));
    expect_entries(self, "info", &info, NUMBERS(0), 0);
}

void add_forward_tests(void)
{
    add_for_types("forward", "families", families);
    if (!settings.tiny) {
        add_for_types("forward", "past-the-kernels", past_the_kernels);
        add_for_types("forward", "passed-over-rows", passed_over_rows);
        add_for_types("forward", "scaled-chains", scaled_chains);
        add_for_types("forward", "doubted-neighbours", doubted_neighbours);
        add_for_types("forward", "outer-products-of-digits", outer_products_of_digits);
    }
    add_for_types("forward", "inherited-noise", inherited_noise);
    add_for_types("forward", "hilbert", hilbert);
    add_for_types("forward", "wilkinson-and-wright", wilkinson_and_wright);
    add_for_types("forward", "penalty-row", penalty_row);
    add_for_types("forward", "zero-in-small-units", zero_in_small_units);
    add_for_types("forward", "factors-stay-lenient", factors_stay_lenient);
}
