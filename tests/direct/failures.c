/* Systems that need more than their factors, those that cannot be solved, and misuse. */
#include "direct/systems.h"

#include <stdlib.h>

enum { INTERLEAVED = 19 }; /* enough systems for any back end's lanes, and some over */

static const sheaf_direct_options defaults = {0};

/* Each alone, and interleaved. */
static void known_systems(const test *self)
{
    const double none = NO_ENTRY;
    /* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the fields are in the order of reading */
    const struct {
        const char *name;
        int n;
        double a[9], b[3], x[3];
        int info, rank, positive;
    } cases[] = {
        {"a gap in the diagonal",
         3,
         {1, none, none, none, none, none, none, none, 1},
         {1, 1, 1},
         .info = SHEAF_INFO_STRUCTURALLY_SINGULAR,
         2},
        {"a tiny pivot", 2, {1e-20, 1, 1, 1}, {1, 2}, {1, 1}, .rank = 2},
        {"no diagonal", 2, {none, 2, -3, none}, {1, -4}, {4.0 / 3, 0.5}, .rank = 2},
        {"a zero right side", 2, {1, 2, 3, 4}, {0, 0}, {0, 0}, .rank = 2},
        {"equal rows, and a b that fits", 2, {1, 2, 1, 2}, {3, 3}, .info = SHEAF_INFO_SINGULAR, 2},
        {"rank 2 but for rounding",
         3,
         {.1, .2, .3, .4, .5, .6, .7, .8, .9},
         {1, 0, 0},
         .info = SHEAF_INFO_SINGULAR,
         3},
        {"a stored zero", 1, {0}, {1}, .info = SHEAF_INFO_SINGULAR, 1},
        {"infinity in A", 2, {1, INFINITY, none, 1}, {1, 1}, .info = SHEAF_INFO_NOT_FINITE, 2},
        {"NaN in b", 2, {1, none, none, 1}, {1, NAN}, .info = SHEAF_INFO_NOT_FINITE, 2},
        {"an x that overflows",
         1,
         {is_single(self->type) ? 1e-30 : 1e-300},
         {1e20},
         .info = SHEAF_INFO_NOT_FINITE,
         1},
        {"junk in the upper triangle", 2, {4, NAN, 2, 5}, {6, 7}, {1, 1}, .rank = 2, 1},
        {"indefinite", 2, {1, 2, 2, 1}, {1, 1}, .info = SHEAF_INFO_NOT_POSITIVE, 2, 1},
        {"positive, without a diagonal",
         2,
         {none, 1, 1, none},
         {1, 1},
         .info = SHEAF_INFO_NOT_POSITIVE,
         2,
         1},
    };
    random_state rng = random_state_for(self);
    for (int k = 0; k < 2 * LENGTH(cases); k++) {
        const int c = k / 2, n = cases[c].n;
        name_case("%s, %s, interleaved %d", self->name, cases[c].name, k % 2);
        const family copies = literal_family(self->type, n, cases[c].a, k % 2 ? INTERLEAVED : 1);
        factored f = factor_families(self->ctx, NULL, &copies, 1,
                                     (sheaf_direct_options){.positive = cases[c].positive});
        const matrix *b = draw_right_sides(&f, &rng, 1);
        for (int e = 0; e < n * f.count; e++)
            b[e / n].values[e % n] = cases[c].b[e % n];
        solve_for(&f, &rng, SHEAF_NO_TRANS, b);
        for (int i = 0; i < f.count; i++) {
            expect(f.outcomes[i].rank == cases[c].rank, "the rank is %d", f.outcomes[i].rank);
            if (cases[c].info)
                expect_failed(&f, i, cases[c].info);
            for (int row = 0; row < n && !cases[c].info; row++)
                expect(!f.outcomes[i].info && cabs(f.solutions[i].values[row] - cases[c].x[row]) <=
                                                  8 * unit_roundoff(self->type),
                       "system %d has info %d, and x[%d] = %g", i, f.outcomes[i].info, row,
                       creal(f.solutions[i].values[row]));
        }
        sheaf_direct_destroy(f.direct);
    }
}

static listing times(listing l, double factor)
{
    listing other = with_room(l, l.count);
    for (const entry *e = l.entries; e < l.entries + l.count; e++)
        add_entry(&other, e->row, e->col, e->value * factor);
    return other;
}

/* In lanes, in fused fronts and in those of the dense kernels. */
static void bad_neighbours(const test *self)
{
    static const int shapes[][3] = {{5, 6, INTERLEAVED}, {3, 4, INTERLEAVED}, {5, 6, 3}, {60, 45, 3}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < (settings.tiny ? 2 : 2 * LENGTH(shapes)); k++) {
        const int *shape = shapes[k / 2], positive = k % 2;
        name_case("%s, %d systems of %d + %d rows, positive %d", self->name, shape[2], shape[0], shape[1],
                  positive);
        const family all = bordered_blocks(&rng, self->type, positive, shape[0], shape[1], shape[2]);
        factored f = factor_families(self->ctx, NULL, &all, 1,
                                     (sheaf_direct_options){.positive = positive, SHEAF_ORDERING_NATURAL});
        const matrix *b = draw_right_sides(&f, &rng, 2);
        solve_for(&f, &rng, SHEAF_NO_TRANS, b);
        const matrix *before = f.solutions;
        const int last = f.count - 1,
                  infos[] = {positive ? SHEAF_INFO_NOT_POSITIVE : SHEAF_INFO_SINGULAR, SHEAF_INFO_NOT_FINITE};
        all.members[0] = times(all.members[0], 0);
        all.members[last].entries[all.members[last].count - 1].value = NAN;
        refactor_family(&f, &rng, all);
        expect_ok(f.ctx, sheaf_direct_check(f.ctx, f.direct, f.outcomes));
        expect(f.outcomes[0].info == infos[0] && !f.outcomes[1].info && f.outcomes[last].info == infos[1],
               "the check is wrong");
        solve_for(&f, &rng, SHEAF_NO_TRANS, b);
        expect_failed(&f, 0, infos[0]);
        expect_failed(&f, last, infos[1]);
        for (int i = 1; i < last; i++) {
            expect_success(&f, i, SHEAF_NO_TRANS, b);
            expect(same_bits(f.solutions[i], before[i]), "system %d has changed", i);
        }
        sheaf_direct_destroy(f.direct);
    }
}

/* A grid whose neighbours are joined by about −1. */
static listing grid(random_state *rng, sheaf_type type, double diagonal)
{
    enum { SIDE = 12, N = SIDE * SIDE };
    listing l = with_room((listing){type, N, N, .rough = true}, 5 * N);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            if (abs(i / SIDE - j / SIDE) + abs(i % SIDE - j % SIDE) <= 1)
                add_entry(&l, i, j, i == j ? diagonal : 1e-4 * draw_value(rng, type, true) - 1);
    return l;
}

/* Pivots just too large to be replaced leave factors that need GMRES. Then every other system gets easy
 * values again. */
static void iterating_neighbours(const test *self)
{
    random_state rng = random_state_for(self);
    const family all = {INTERLEAVED, scratch(INTERLEAVED * sizeof *all.members)};
    for (int k = 0; k < all.count; k++)
        all.members[k] = grid(&rng, self->type, 5);
    factored f = factor_families(self->ctx, NULL, &all, 1, defaults);
    const matrix *b = draw_right_sides(&f, &rng, 1);
    for (int k = 0; k < all.count; k++)
        all.members[k] = grid(&rng, self->type, 3e-12);
    refactor_family(&f, &rng, all);
    solve_for(&f, &rng, SHEAF_NO_TRANS, b);
    const matrix *before = f.solutions;
    int steps[INTERLEAVED], changes = 0;
    for (int k = 0; k < all.count; k++) {
        const double error = true_backward_error(all.members[k], SHEAF_NO_TRANS, f.solutions[k], b[k]);
        expect(!f.outcomes[k].info && error < 1e-13, "system %d has an error of %g", k, error);
        steps[k] = f.outcomes[k].iterations;
        changes += k && steps[k] && steps[k - 1] && steps[k] != steps[k - 1] && !f.outcomes[k].reanalysed;
    }
    expect(changes > 3, "only %d systems took other steps of GMRES than their neighbour", changes);
    for (int k = 1; k < all.count; k += 2)
        all.members[k] = grid(&rng, self->type, 5);
    refactor_family(&f, &rng, all);
    solve_for(&f, &rng, SHEAF_NO_TRANS, b);
    for (int k = 0; k < all.count; k++)
        if (k % 2)
            expect(!f.outcomes[k].iterations, "system %d took steps of GMRES", k);
        else
            expect(f.outcomes[k].iterations == steps[k] && same_bits(f.solutions[k], before[k]),
                   "system %d has changed", k);
    sheaf_direct_destroy(f.direct);
}

/* 1 on the diagonal and 0 on a ring beside it, or the reverse. */
static family rings(sheaf_type type, int n, int count, int turned)
{
    const family f = {count, scratch(count * sizeof *f.members)};
    for (int k = 0; k < count; k++) {
        f.members[k] = with_room((listing){type, n, n, .rough = true}, 2 * n);
        for (int i = 0; i < n; i++) {
            add_entry(&f.members[k], i, i, k != turned);
            add_entry(&f.members[k], i, (i + 1) % n, k == turned);
        }
    }
    return f;
}

/* Two rows are swapped within their front. Many need another matching. */
static void drifted_values(const test *self)
{
    random_state rng = random_state_for(self);
    for (int k = 0; k < 4; k++) {
        const int n = k % 2 ? 100 : 2, count = k < 2 ? 1 : INTERLEAVED, turned = count / 2;
        name_case("%s, %d systems of %d rows", self->name, count, n);
        const family straight = rings(self->type, n, count, -1);
        factored f = factor_families(self->ctx, NULL, &straight, 1, defaults);
        refactor_family(&f, &rng, rings(self->type, n, count, turned));
        for (int call = 0; call < 2; call++) {
            expect_all_solved(&f, &rng, call ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS, 2);
            for (int i = 0; i < count; i++)
                expect(f.outcomes[i].reanalysed == (n > 2 && i == turned), "system %d has reanalysed %d", i,
                       f.outcomes[i].reanalysed);
        }
        refactor_family(&f, &rng, straight);
        expect_all_solved(&f, &rng, SHEAF_NO_TRANS, 1);
        expect(!f.outcomes[turned].reanalysed, "the other analysis has lasted");
        sheaf_direct_destroy(f.direct);
    }
}

/* Its second pivot is zero, in a front that has no other row to offer. A weak coupling makes it nearly
 * singular, and then the replaced pivot matters much. */
static family zero_pivot_chain(sheaf_type type, double coupling, int count)
{
    enum { N = 12 };
    double a[N * N];
    for (int e = 0; e < N * N; e++) {
        const int i = e / N, j = e % N, low = min32(i, j), high = max32(i, j);
        a[e] = high < 2 ? 1 : low >= 2 ? (i == j ? 1 : 0) : high == 2 && low == 1 ? coupling : NO_ENTRY;
    }
    return literal_family(type, N, a, count);
}

static void replaced_pivots(const test *self)
{
    random_state rng = random_state_for(self);
    const double small = is_single(self->type) ? 0x1p-11 : 0x1p-26;
    for (int k = 0; k < 4; k++) {
        const bool stalls = k % 2;
        const family all =
            zero_pivot_chain(self->type, stalls ? sqrt(small / 16) : 0.5, k < 2 ? 1 : INTERLEAVED);
        name_case("%s, %d systems, stalling %d", self->name, all.count, stalls);
        factored f = factor_families(self->ctx, NULL, &all, 1,
                                     (sheaf_direct_options){.ordering = SHEAF_ORDERING_NATURAL});
        for (int call = 0; call < 2; call++) {
            expect_all_solved(&f, &rng, call ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS, 3);
            const sheaf_direct_outcome o = f.outcomes[f.count - 1];
            expect(o.replaced == 1 && o.refinements > 0 && (o.iterations > 0 || !stalls) && !o.reanalysed,
                   "%d pivots were replaced, with %d refinements and %d iterations", o.replaced,
                   o.refinements, o.iterations);
        }
        sheaf_direct_destroy(f.direct);
    }
}

/* Without refinement the replaced pivot shows, in an error that is far above rounding. */
static void reported_errors(const test *self)
{
    random_state rng = random_state_for(self);
    const family one = zero_pivot_chain(self->type, 0.5, 1);
    sheaf_direct_options options = {.ordering = SHEAF_ORDERING_NATURAL,
                                    .tolerance = RATIO_LIMIT * unit_roundoff(self->type),
                                    .unrefined = 1};
    factored strict = factor_families(self->ctx, NULL, &one, 1, options);
    options.tolerance = 0.5;
    factored lax = factor_families(self->ctx, NULL, &one, 1, options);
    const matrix *b = draw_right_sides(&lax, &rng, 4);
    solve_for(&strict, &rng, SHEAF_NO_TRANS, b);
    solve_for(&lax, &rng, SHEAF_NO_TRANS, b);
    expect_failed(&strict, 0, SHEAF_INFO_NO_CONVERGENCE);
    const double ratio = lax.outcomes->backward_error /
                         true_backward_error(one.members[0], SHEAF_NO_TRANS, lax.solutions[0], b[0]);
    expect(!lax.outcomes->info && !lax.outcomes->refinements && ratio > 0.95 &&
               ratio < (is_complex(self->type) ? 3 : 1.05),
           "info is %d, and the error is reported %g times as large", lax.outcomes->info, ratio);
    sheaf_direct_destroy(strict.direct);
    sheaf_direct_destroy(lax.direct);
}

/* Patterns of ones are often singular, and in ways that hide behind several zero pivots. */
static void patterns_of_ones(const test *self)
{
    random_state rng = random_state_for(self);
    for (int round = 0; round < 150 * settings.rounds; round++) {
        name_case("%s, round %d", self->name, round);
        const int n = 3 + draw_below(&rng, 12);
        double *ones = scratch((size_t)n * n * sizeof *ones);
        const matrix dense = zeros(n, n);
        for (int e = 0; e < n * n; e++) {
            const bool is_set = e / n == e % n || draw_below(&rng, n) < 2;
            ones[e] = is_set ? 1 : NO_ENTRY;
            *at(dense, e / n, e % n) = is_set;
        }
        lapack_getrf(SHEAF_F64, dense, zeros(n, 1));
        double determinant = 1; /* a whole number */
        for (int i = 0; i < n; i++)
            determinant *= cabs(*at(dense, i, i));
        const family one = literal_family(self->type, n, ones, 1);
        factored f = factor_families(self->ctx, NULL, &one, 1, defaults);
        const matrix *b = draw_right_sides(&f, &rng, 1);
        solve_for(&f, &rng, SHEAF_NO_TRANS, b);
        if (determinant < 0.5)
            expect_failed(&f, 0, SHEAF_INFO_SINGULAR);
        else
            expect(!f.outcomes->info &&
                       true_backward_error(one.members[0], SHEAF_NO_TRANS, f.solutions[0], b[0]) < 1e-13,
                   "info is %d", f.outcomes->info);
        sheaf_direct_destroy(f.direct);
    }
}

static void misuse(const test *self)
{
    sheaf_context *ctx = self->ctx;
    const sheaf_sparse a =
        descriptor_of(literal_family(SHEAF_F64, 2, (double[]){2, 0, 0, 4}, 1), plain_form(SHEAF_CSR));
    double numbers[8] = {2, 4}, answer[8] = {0};
    const sheaf_batch b = sheaf_batch_strided(SHEAF_F64, numbers, 2, 1, 1),
                      x = sheaf_batch_strided(SHEAF_F64, answer, 2, 1, 1);
    const sheaf_batch tall = sheaf_batch_strided(SHEAF_F64, numbers, 3, 1, 1),
                      wide = sheaf_batch_strided(SHEAF_F64, answer, 2, 2, 1);
    const sheaf_batch two = sheaf_batch_strided(SHEAF_F64, numbers, 2, 1, 2),
                      real = sheaf_batch_strided(SHEAF_I32, numbers, 2, 1, 1);
    sheaf_direct_outcome o;
    sheaf_direct *d = NULL;
    sheaf_sparse other = a;
    other.entries = 3;
    const sheaf_status bad = SHEAF_BAD_ARGUMENT;
    expect_error(
        ctx, sheaf_direct_analyse(ctx, &a, 1, &(sheaf_direct_options){sizeof defaults, .tolerance = NAN}, &d),
        bad, "tolerance");
    expect_ok(ctx, sheaf_direct_analyse(ctx, &a, 1, NULL, &d));
    expect_error(ctx, sheaf_direct_solve(ctx, d, SHEAF_NO_TRANS, &b, &x, &o), bad, "no factors");
    expect_ok(ctx, sheaf_direct_factor(ctx, d, &a));
    expect_error(ctx, sheaf_direct_factor(ctx, d, &other), bad, "systems[0]");
    expect_error(ctx, sheaf_direct_factor(ctx, d, NULL), bad, "systems is NULL");
    expect_error(ctx, sheaf_direct_refactor(ctx, d, &tall), bad, "a column of 4");
    expect_error(ctx, sheaf_direct_refactor(ctx, d, NULL), bad, "values is NULL");
    expect_error(ctx, sheaf_direct_solve(ctx, d, 0, &b, &x, &o), bad, "trans");
    expect_error(ctx, sheaf_direct_solve(ctx, d, SHEAF_NO_TRANS, &tall, &x, &o), bad,
                 "has 3 rows, but its system has 2");
    expect_error(ctx, sheaf_direct_solve(ctx, d, SHEAF_NO_TRANS, &b, &wide, &o), bad, "x: matrix 0");
    expect_error(ctx, sheaf_direct_solve(ctx, d, SHEAF_NO_TRANS, &two, &x, &o), bad, "b.count is 2");
    expect_error(ctx, sheaf_direct_solve(ctx, d, SHEAF_NO_TRANS, &real, &x, &o), bad, "b");
    expect_error(ctx, sheaf_direct_solve(ctx, d, SHEAF_NO_TRANS, &b, &b, &o), bad, "x is b");
    expect_error(ctx, sheaf_direct_solve(ctx, d, SHEAF_NO_TRANS, &b, &x, NULL), bad, "outcomes is NULL");
    expect_error(ctx, sheaf_direct_check(ctx, NULL, &o), bad, "direct is NULL");
    expect_ok(ctx, sheaf_direct_solve(ctx, d, SHEAF_NO_TRANS, &b, &x, &o));
    expect(!o.info && answer[0] == 1 && answer[1] == 1, "a refused call has harmed the factors");
    sheaf_direct_destroy(d);
}

/* Lengths that lie on the device only cannot be refused. */
static void wrong_lengths(const test *self)
{
    random_state rng = random_state_for(self);
    const family all = literal_family(self->type, 2, (double[]){2, 1, 1, 4}, INTERLEAVED);
    factored f = factor_families(self->ctx, NULL, &all, 1, defaults);
    number numbers[] = {2, 1, 1, 4};
    matrix columns[INTERLEAVED];
    for (int i = 0; i < INTERLEAVED; i++)
        columns[i] = (matrix){i == 3 ? 3 : 4, 1, numbers};
    operand values = {"values", .layout = {POINTERS, .ragged = true}};
    assert_true(operand_build(&values, f.ctx, f.type, SHEAF_DEVICE, columns, f.count) &&
                operand_upload(&values, f.ctx));
    const sheaf_status status = sheaf_direct_refactor(f.ctx, f.direct, &values.batch);
    if (settings.device == ON_CPU)
        expect_error(f.ctx, status, SHEAF_BAD_ARGUMENT, "member 3");
    else if (expect_ok(f.ctx, status)) {
        const matrix *b = draw_right_sides(&f, &rng, 1);
        solve_for(&f, &rng, SHEAF_NO_TRANS, b);
        expect_failed(&f, 3, SHEAF_INFO_BAD_SHAPE);
        expect_success(&f, 2, SHEAF_NO_TRANS, b);
    }
    operand_free(&values, f.ctx);
    sheaf_direct_destroy(f.direct);
}

void add_direct_failure_tests(void)
{
    add_for_types("direct", "bad-neighbours", bad_neighbours);
    add_for_types("direct", "replaced-pivots", replaced_pivots);
    if (settings.small)
        return;
    add_for_types("direct", "known-systems", known_systems);
    add_for_types("direct", "drifted-values", drifted_values);
    add_for_types("direct", "reported-errors", reported_errors);
    add_typed(NULL, "direct", "iterating-neighbours", SHEAF_F64, iterating_neighbours);
    add_typed(NULL, "direct", "iterating-neighbours", SHEAF_C128, iterating_neighbours);
    add_test("direct", "patterns-of-ones", SHEAF_F64, patterns_of_ones);
    add_test("direct", "wrong-lengths", SHEAF_F64, wrong_lengths);
    add_test("direct", "misuse", SHEAF_F64, misuse);
}
