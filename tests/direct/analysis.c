/* The analysis of seeded patterns and of grids, and that it repeats. */
#define _XOPEN_SOURCE 700
#include "direct/oracle.h"
#include "direct/systems.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* Scattered, banded or with a full row, from empty to dense. Most have an entry in each row and column. */
static listing draw_pattern(random_state *rng, sheaf_type type, bool positive)
{
    static const int sizes[] = {0, 1, 2, 3, 5, 9, 17, 30, 60, 140}, means[] = {0, 1, 1, 2, 3, 6, 40};
    const int n = DRAW_FROM(rng, sizes), scattered = n * DRAW_FROM(rng, means), kind = draw_below(rng, 5);
    const int32_t *partners = positive ? counting(n) : shuffled(rng, n);
    listing l = with_room((listing){type, .rows = n, .cols = n}, scattered + 2 * n);
    for (int s = 0; s < scattered; s++) {
        const int i = draw_below(rng, n), reach = draw_below(rng, kind == 1 ? min32(n, 4) : n);
        add_entry(&l, i, partners[(i + reach) % n], 1 + draw_below(rng, 9));
    }
    for (int i = 0; i < n; i++) {
        if (kind || draw_below(rng, 4))
            add_entry(&l, i, partners[i], 1 + draw_below(rng, 9));
        if (kind == 2)
            add_entry(&l, n / 2, i, 1);
    }
    return tidied(l);
}

/* The order that was asked for has the same fill as the one that came of it. */
static void expect_fill_of(listing l, sheaf_direct_summary s, const int32_t *asked)
{
    int32_t *row_of = scratch(l.rows * sizeof *row_of), *rows = scratch(l.rows * sizeof *rows);
    for (int k = 0; k < l.rows; k++)
        row_of[s.col_order[k]] = s.row_order[k];
    for (int k = 0; k < l.rows; k++)
        rows[k] = row_of[asked[k]];
    expect(naive_fill(l, rows, asked) == naive_fill(l, s.row_order, s.col_order),
           "the order was not followed");
}

/* One call, with a pattern in each format before the dense one. */
static void try_patterns(const test *self, random_state *rng, sheaf_direct_options options)
{
    sheaf_context *ctx = self->ctx;
    sheaf_sparse systems[SHEAF_DENSE];
    listing entries[SHEAF_DENSE];
    placed on_device[SHEAF_DENSE] = {0};
    const int32_t *orders[SHEAF_DENSE];
    for (int p = 0; p < SHEAF_DENSE; p++) {
        const listing l = draw_pattern(rng, self->type, options.positive);
        systems[p] = encoded(l, draw_form(rng, p));
        entries[p] = tidied(p == SHEAF_BCSR ? decoded(&systems[p], false) : l);
        entries[p] = part_of(entries[p], options.positive ? SHEAF_PART_LOWER : SHEAF_PART_ALL);
        orders[p] = options.ordering == SHEAF_ORDERING_GIVEN ? shuffled(rng, l.rows) : counting(l.rows);
        if (draw_below(rng, 2)) {
            on_device[p] = place(ctx, systems[p], rng);
            systems[p] = on_device[p].matrix;
        }
    }
    options.orders = options.ordering == SHEAF_ORDERING_GIVEN ? orders : NULL;
    sheaf_direct *direct = NULL;
    expect_ok(ctx, sheaf_direct_analyse(ctx, systems, SHEAF_DENSE, &options, &direct));
    for (int p = 0; p < SHEAF_DENSE; p++)
        if (on_device[p].image)
            unplace(ctx, &on_device[p], false);
    for (int p = 0; p < SHEAF_DENSE && direct; p++) {
        name_case("%s, positive %d, ordering %d, format %d, %d rows", self->name, options.positive,
                  options.ordering, p, entries[p].rows);
        const sheaf_direct_summary s = judge_analysis(ctx, direct, p, entries[p], options.positive);
        expect(s.systems == systems[p].count, "there are %d systems", (int)s.systems);
        if (!s.row_order)
            continue;
        expect(s.ordering == (options.ordering ? options.ordering : SHEAF_ORDERING_AMD), "another ordering");
        if (options.ordering >= SHEAF_ORDERING_NATURAL)
            expect_fill_of(entries[p], s, orders[p]);
    }
    sheaf_direct_destroy(direct);
}

static void test_patterns(const test *self)
{
    random_state rng = random_state_for(self);
    for (int round = 0; round < 30 * settings.rounds && !enough_complaints(); round++) {
        scratch_block *mark = scratch_mark();
        const sheaf_direct_options options = {sizeof options, .positive = round % 2, .ordering = round % 5};
        try_patterns(self, &rng, options);
        scratch_release(mark);
    }
}

/* The Laplacian on side^dimensions points. */
static sheaf_sparse grid(int side, int dimensions)
{
    int n = 1;
    for (int d = 0; d < dimensions; d++)
        n *= side;
    listing l = with_room((listing){SHEAF_F64, .rows = n, .cols = n}, n * (2 * dimensions + 1));
    for (int i = 0; i < n; i++) {
        add_entry(&l, i, i, 2 * dimensions);
        for (int step = 1; step < n; step *= side)
            if (i / step % side) {
                add_entry(&l, i, i - step, -1);
                add_entry(&l, i - step, i, -1);
            }
    }
    return encoded(l, plain_form(SHEAF_COO));
}

/* Without the orders. */
static sheaf_direct_summary summary_of(sheaf_context *ctx, sheaf_sparse a, sheaf_ordering ordering)
{
    const sheaf_direct_options options = {sizeof options, .ordering = ordering};
    sheaf_direct_summary s = {.size = sizeof s};
    sheaf_direct *direct = NULL;
    if (expect_ok(ctx, sheaf_direct_analyse(ctx, &a, 1, &options, &direct)))
        expect_ok(ctx, sheaf_direct_describe(ctx, direct, 0, &s));
    sheaf_direct_destroy(direct);
    return s;
}

static void test_automatic_choice(const test *self)
{
    const sheaf_direct_summary path = summary_of(self->ctx, grid(50000, 1), SHEAF_ORDERING_AUTO);
    expect(path.ordering == SHEAF_ORDERING_AMD && path.entries == 3 * 50000 - 2, "a path fills in");
    const sheaf_sparse cube = grid(16, 3);
    const sheaf_direct_summary chosen = summary_of(self->ctx, cube, SHEAF_ORDERING_AUTO);
    expect(chosen.ordering == SHEAF_ORDERING_METIS, "a cube is not dissected");
    expect(chosen.entries < summary_of(self->ctx, cube, SHEAF_ORDERING_AMD).entries, "AMD was better");
    expect(chosen.stored_entries < 1.1 * (double)chosen.entries, "the supernodes store too many zeros");
    expect(chosen.supernodes < 0.6 * (double)chosen.rows, "there are too many supernodes");
}

/* An arrow that points the wrong way fills in completely. */
static void test_wide_counts(const test *self)
{
    const int64_t n = 70000;
    listing l = with_room((listing){SHEAF_F64, .rows = n, .cols = n}, 2 * n);
    for (int i = 0; i < n; i++) {
        add_entry(&l, i, 0, 1);
        add_entry(&l, i, i, 2);
    }
    const sheaf_sparse a = encoded(l, plain_form(SHEAF_COO));
    const sheaf_direct_summary s = summary_of(self->ctx, a, SHEAF_ORDERING_NATURAL);
    expect(s.entries == n * n && s.stored_entries == n * n && s.factor_bytes == 8 * n * n, "wrong counts");
    expect(s.supernodes == 1 && s.levels == 1 && s.largest_front == n, "wrong fronts");
    expect(summary_of(self->ctx, a, SHEAF_ORDERING_AUTO).entries == 3 * n - 2, "the arrow was not turned");
}

static void test_any_threads(const test *self)
{
    sheaf_context *ctx = self->ctx;
    const sheaf_sparse systems[] = {grid(30, 2), grid(9, 3),  grid(31, 2),
                                    grid(10, 3), grid(30, 2), grid(2, 2)};
    const sheaf_direct_options options = {sizeof options, .ordering = SHEAF_ORDERING_METIS};
    sheaf_direct *directs[2] = {0};
    for (int k = 0; k < 2; k++) {
        srandom(k + 5);
        expect_ok(ctx, sheaf_set_threads(ctx, k ? 4 : 1));
        expect_ok(ctx, sheaf_direct_analyse(ctx, systems, LENGTH(systems), &options, &directs[k]));
    }
    for (int p = 0; p < LENGTH(systems); p++) {
        sheaf_direct_summary one = {.size = sizeof one}, four = one;
        if (expect_ok(ctx, sheaf_direct_describe(ctx, directs[0], p, &one)) &&
            expect_ok(ctx, sheaf_direct_describe(ctx, directs[1], p, &four)))
            expect(one.stored_entries == four.stored_entries &&
                       !memcmp(one.col_order, four.col_order, one.rows * sizeof(int32_t)),
                   "pattern %d depends on the threads", p);
    }
    sheaf_direct_destroy(directs[0]);
    sheaf_direct_destroy(directs[1]);
}

static void test_process_untouched(const test *self)
{
    srandom(7);
    const long due = random();
    srandom(7);
    struct sigaction before, after;
    sigaction(SIGTERM, NULL, &before);
    summary_of(self->ctx, grid(20, 2), SHEAF_ORDERING_METIS);
    sigaction(SIGTERM, NULL, &after);
    expect(random() == due, "the caller's random numbers have changed");
    expect(before.sa_handler == after.sa_handler && before.sa_flags == after.sa_flags,
           "the caller's signal handler has changed");
}

void add_direct_tests(void)
{
    add_for_types("direct", "patterns", test_patterns);
    add_test("direct", "automatic-choice", SHEAF_F64, test_automatic_choice);
    add_test("direct", "wide-counts", SHEAF_F64, test_wide_counts);
    add_test("direct", "any-threads", SHEAF_F64, test_any_threads);
    add_test("direct", "process-untouched", SHEAF_F64, test_process_untouched);
}
