/* The default rank of the pseudo-inverse, and its forward error, on matrices whose answers are known. */
#include "support/ledger.h"
#include "support/literal.h"
#include "support/spectra.h"

enum { INVERSE = 1 };

typedef struct known_inverse {
    matrix a;
    int rank;
    /* A⁺·A·units is `projected`, which has the sizes of the units. */
    matrix units, projected;
} known_inverse;

static number draw_number(random_state *rng, bool complex_type)
{
    const double re = (300 + draw_below(rng, 700)) / 999.0;
    return make_number(re, complex_type ? draw_below(rng, 1000) / 999.0 : 0);
}

/* u·vᴴ, where either may be constant. Rounding leaves its rank 1 only nearly. */
static known_inverse outer_product(random_state *rng, shape s, bool complex_type)
{
    const matrix u = filled(s.m, 1, draw_number(rng, complex_type)), v = filled(s.n, 1, 1);
    const int varied = draw_below(rng, 3);
    for (int i = 0; varied > 1 && i < s.m; i++)
        u.values[i] = draw_number(rng, complex_type);
    for (int j = 0; varied && j < s.n; j++)
        v.values[j] = draw_number(rng, complex_type);
    return (known_inverse){product(u, transformed(v, SHEAF_CONJ_TRANS)), 1, v, v};
}

/* An intercept, and a column for each group. */
static known_inverse one_hot(random_state *rng, shape s, bool complex_type)
{
    const matrix a = zeros(s.m, s.n), projected = filled(s.n, 1, 2.0 / s.n);
    const number entry = draw_number(rng, complex_type);
    for (int i = 0; i < s.m; i++)
        *at(a, i, 0) = *at(a, i, 1 + i % (s.n - 1)) = entry;
    projected.values[0] = 2 - 2.0 / s.n;
    return (known_inverse){a, s.n - 1, filled(s.n, 1, 1), projected};
}

/* Powers of t up to 5,000, and the last one again if there are four columns. Floats are then near a
 * condition of 1e8. Doubles of full rank get to 1e14, by their units. */
static known_inverse powers(shape s, sheaf_type type)
{
    const int rank = min32(s.n, 3), cols = rank + (s.n == 4);
    const matrix a = zeros(s.m, cols), units = zeros(cols, 1);
    for (int j = 0; j < cols; j++) {
        const int power = min32(j, 2);
        const double unit = j || is_single(type) || cols > rank ? 1 : 0x1p-20;
        for (int i = 0; i < s.m; i++)
            *at(a, i, j) = unit * pow(5000.0 * i / s.m, power);
        units.values[j] = pow(5000, -power) / unit;
    }
    return (known_inverse){a, rank, units, units};
}

/* One equation outweighs the others by about all the digits of its type. A is one_hot's, or has full rank. */
static known_inverse heavy_row(random_state *rng, shape s, sheaf_type type)
{
    known_inverse k = one_hot(rng, s, is_complex(type));
    if (draw_below(rng, 2)) {
        for (int j = 0; j < s.n; j++)
            for (int i = 0; i < s.m; i++)
                *at(k.a, i, j) = draw_number(rng, is_complex(type)) + (i % s.n == j ? s.n : 0);
        k = (known_inverse){k.a, s.n, k.units, k.units};
    }
    for (int j = 0; j < s.n; j++)
        *at(k.a, s.m / 2, j) *= is_single(type) ? 0x1p26 : 0x1p46;
    if (!is_single(type)) /* no wider type keeps the digits, so only the rank is known */
        k.units = zeros(s.n, 0);
    return k;
}

/* A row of rounding errors beside an outer product adds nothing to its rank. */
static known_inverse cancelled_row(random_state *rng, shape s, sheaf_type type)
{
    const known_inverse k = outer_product(rng, s, is_complex(type));
    for (int j = 0; s.m > 2 * s.n && j < s.n; j++)
        *at(k.a, s.m / 2, j) = draw_number(rng, is_complex(type)) * unit_roundoff(type);
    return k;
}

static known_inverse draw_known(random_state *rng, int kind, shape s, sheaf_type type)
{
    if (kind == 2)
        return powers(s, type);
    return (kind ? one_hot : outer_product)(rng, s, is_complex(type));
}

static void expect_known(const trial *t, const problem *p, const known_inverse *k)
{
    const bool wide = p->shape.m < p->shape.n;
    const int rank = integer_at(p->after[find_slot(t->operation, RANKS)], 0);
    expect(rank == k->rank, "the rank of a %dx%d matrix is %d, not %d", p->shape.m, p->shape.n, rank,
           k->rank);
    const matrix x = transformed(p->after[INVERSE], wide ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS);
    const matrix found = product(x, product(k->a, k->units));
    double worst = 0;
    for (int j = 0; j < found.rows * found.cols; j++)
        worst =
            worse(worst, magnitude(found.values[j] - k->projected.values[j]) / magnitude(k->units.values[j]));
    expect(worst < sqrt(unit_roundoff(t->type)), "a fit to a %dx%d matrix is off by %g", p->shape.m,
           p->shape.n, worst);
}

static known_inverse draw_uneven(random_state *rng, int kind, shape s, sheaf_type type)
{
    return (kind == 1 ? cancelled_row : heavy_row)(rng, s, type);
}

/* Tall and wide members of each kind lie between ordinary ones, and a warm call does not wait. */
static void check_kinds(const test *self, known_inverse (*draw_kind)(random_state *, int, shape, sheaf_type))
{
    enum { KINDS = 3, COUNT = 2 * KINDS };
    static const shape shapes[] = {{5, 3, 0},   {12, 12, 0},   {128, 4, 0},
                                   {64, 50, 0}, {1000, 40, 0}, {5000, 2, 0}};
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < (settings.small ? 3 : LENGTH(shapes)); turn++) {
        trial t = trial_draw(self, &rng, RAGGED, 3, COUNT);
        t.memory = SHEAF_DEVICE;
        t.options.absolute = 0;
        t.options.relative = -1;
        known_inverse known[KINDS];
        for (int kind = 0; kind < KINDS; kind++) {
            known[kind] = draw_kind(&rng, kind, shapes[turn], self->type);
            round_to(self->type, known[kind].a);
            const bool wide = (turn + kind) % 2 && known[kind].a.rows > known[kind].a.cols && turn < 3;
            problem *p = &t.problems[2 * (size_t)kind];
            p->given = transformed(known[kind].a, wide ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS);
            p->shape = (shape){p->given.rows, p->given.cols, 0};
        }
        if (trial_run(&t) && trial_upload(&t)) {
            const int64_t earlier_waits = waits(t.ctx);
            expect_ok(t.ctx, trial_call(&t));
            expect(waits(t.ctx) == earlier_waits, "it waited for the device");
            for (int kind = 0; kind < KINDS; kind++)
                expect_known(&t, &t.problems[2 * (size_t)kind], &known[kind]);
        }
        trial_end(&t);
    }
}

static void default_ranks(const test *self)
{
    check_kinds(self, draw_known);
}

static void uneven_rows(const test *self)
{
    check_kinds(self, draw_uneven);
}

/* Every member is inverted twice. */
static void workspace_bound(const test *self)
{
    enum { ROWS_EACH = 200, COLS_EACH = 2, COUNT = 12000 };
    const sheaf_batch a =
        literal(self, self->type, ROWS_EACH, COLS_EACH, COUNT, filled(ROWS_EACH, COLS_EACH, 1).values);
    const sheaf_batch x = literal(self, self->type, COLS_EACH, ROWS_EACH, COUNT, NULL);
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, COUNT),
                      info = literal_array(self, SHEAF_I32, COUNT);
    expect_ok(self->ctx, sheaf_pinv(self->ctx, &a, 0, -1, &x, ranks.values, info.values));
    expect_spectral_workspace(self->ctx, sheaf_type_size(self->type) * ROWS_EACH * COLS_EACH * COUNT);
    expect_entries(self, "ranks", &ranks, NUMBERS(1), 0);
}

/* diag(4, 2, 1, 1, …) at five tolerances, of which two are invalid. The orders reach each way to an SVD. */
static void tolerance_for_each(const test *self)
{
    static const int orders[] = {3, 9, 70};
    const sheaf_type real = is_single(self->type) ? SHEAF_F32 : SHEAF_F64;
    for (int turn = 0; turn < 2 * LENGTH(orders); turn++) {
        const int n = orders[turn / 2];
        const sheaf_tolerance_kind kind = turn % 2 ? SHEAF_RELATIVE : SHEAF_ABSOLUTE;
        const double unit = kind == SHEAF_RELATIVE ? 0.25 : 1;
        const matrix d = identity(n), first = zeros(n, n);
        *at(d, 0, 0) = 4;
        *at(d, 1, 1) = 2;
        *at(first, 0, 0) = 0.25;
        const sheaf_batch a = literal(self, self->type, n, n, 5, d.values),
                          values = literal(self, real, n, 1, 5, NULL);
        const sheaf_batch each = literal(self, SHEAF_F64, 5, 1, 1, NUMBERS(3 * unit, 0, NAN, 1.5 * unit, -1));
        const sheaf_batch ranks = literal(self, SHEAF_I32, 5, 1, 1, NULL),
                          info = literal(self, SHEAF_I32, 5, 1, 1, NULL);
        sheaf_batch x = literal(self, self->type, n, n, 5, NULL);
        for (int inverts = 0; inverts < 2; inverts++) {
            expect_ok(self->ctx, (inverts ? sheaf_pinv_each : sheaf_rank_each)(
                                     self->ctx, &a, kind, each.values, inverts ? &x : &values, ranks.values,
                                     info.values));
            expect_entries(self, "ranks", &ranks, NUMBERS(1, n, 0, 2, 0), 0);
            expect_entries(self, "info", &info,
                           NUMBERS(0, 0, SHEAF_INFO_NOT_FINITE, 0, SHEAF_INFO_NOT_FINITE), 0);
        }
        x.count = 1;
        expect_entries(self, "the first inverse", &x, first.values, 2);
    }
}

void add_pinv_tests(void)
{
    add_for_types("pinv", "tolerance-for-each", tolerance_for_each);
    add_for_operation(&pinv_operation, "default-ranks", default_ranks);
    add_for_operation(&pinv_operation, "uneven-rows", uneven_rows);
    if (!settings.small)
        add_test("resources", "pinv-workspace-bound", SHEAF_F32, workspace_bound);
}
