/* Small patterns whose analysis is known, and misuse. */
#include "direct/direct.h"
#include "support/harness.h"

#include <math.h>

static const int32_t full_starts[] = {0, 2, 4}, full_columns[] = {0, 1, 0, 1};
static const double plain_values[] = {2, 1, 1, 2};

/* 2×2 matrices, by rows, with all four entries. */
static sheaf_sparse full(const double *values, int count)
{
    sheaf_sparse a = sheaf_sparse_csr(SHEAF_F64, 2, 2, 4, full_starts, full_columns, values);
    a.count = count;
    return a;
}

static void test_known_patterns(const test *self)
{
    static const int32_t ends[] = {0, 2}, up[] = {0, 1}, down[] = {1, 0};
    static const double tiny[] = {1e-20, 1, 1, 1}, skew[] = {2, -3}, zeros[4] = {0}, row[] = {0, 0, 5, 1};
    static const double batch[] = {0, 0, 0, 0, NAN, 1, 1, INFINITY, 1e-9, 1, 1, 1e-9};
    const struct {
        const char *name;
        sheaf_sparse a;
        int rank, entries;
        bool crossed; /* the pivots lie off the diagonal */
    } cases[] = {
        {"a gap in the diagonal", sheaf_sparse_coo(SHEAF_F64, 3, 3, 2, ends, ends, skew), 2, 0, false},
        {"a tiny pivot", full(tiny, 1), 2, 4, true},
        {"no diagonal", sheaf_sparse_coo(SHEAF_F64, 2, 2, 2, up, down, skew), 2, 2, true},
        {"a batch with zeros and NaN", full(batch, 3), 2, 4, true},
        {"stored zeros", full(zeros, 1), 2, 4, false},
        {"a row of stored zeros", full(row, 1), 2, 4, true},
        {"no values", full(NULL, 0), 2, 4, false},
        {"no rows", sheaf_sparse_coo(SHEAF_F64, 0, 0, 0, NULL, NULL, NULL), 0, 0, false},
        {"one entry", sheaf_sparse_coo(SHEAF_F64, 1, 1, 1, up, up, skew), 1, 1, false},
        {"no entry", sheaf_sparse_coo(SHEAF_F64, 1, 1, 0, NULL, NULL, NULL), 0, 0, false},
    };
    sheaf_sparse systems[LENGTH(cases)];
    for (int p = 0; p < LENGTH(cases); p++)
        systems[p] = cases[p].a;
    sheaf_direct *direct = NULL;
    expect_ok(self->ctx, sheaf_direct_analyse(self->ctx, systems, LENGTH(cases), NULL, &direct));
    for (int p = 0; p < LENGTH(cases) && direct; p++) {
        name_case("%s, %s", self->name, cases[p].name);
        sheaf_direct_summary s = {.size = sizeof s};
        expect_ok(self->ctx, sheaf_direct_describe(self->ctx, direct, p, &s));
        expect(s.rank == cases[p].rank && s.entries == cases[p].entries, "rank %d, and %d entries",
               (int)s.rank, (int)s.entries);
        if (s.entries)
            expect((s.row_order[0] != s.col_order[0]) == cases[p].crossed, "the wrong pivots");
    }
    sheaf_direct_destroy(direct);
}

/* Each type's moduli reach the matching, and its scaling is kept. */
static void test_scaling(const test *self)
{
    const bool is_complex = self->type == SHEAF_C64 || self->type == SHEAF_C128;
    const double moduli[] = {1e-3, 1e9, 1e-6, 1e-9};
    double doubles[8] = {0};
    float singles[8] = {0};
    for (int s = 0; s < 4; s++) {
        const int at = is_complex ? 2 * s + (s > 0) : s;
        singles[at] = (float)(doubles[at] = -moduli[s]);
    }
    sheaf_sparse a = full(doubles, 1);
    a.type = self->type;
    if (a.type == SHEAF_F32 || a.type == SHEAF_C64)
        a.values = singles;
    sheaf_direct *direct = NULL;
    if (!expect_ok(self->ctx, sheaf_direct_analyse(self->ctx, &a, 1, NULL, &direct)))
        return;
    const analysis *found = direct->patterns;
    for (int s = 0; s < 4; s++) {
        const double scaled = ldexp(moduli[s], found->row_exponents[s / 2] + found->col_exponents[s % 2]);
        expect(scaled <= 2 && (s == 0 || s == 3 || scaled >= 0.5), "entry %d is scaled to %g", s, scaled);
    }
    sheaf_direct_destroy(direct);
}

static void expect_refusal(sheaf_context *ctx, sheaf_sparse second, sheaf_direct_options options,
                           const char *words)
{
    const sheaf_sparse systems[] = {full(plain_values, 1), second, second};
    sheaf_direct *direct = scratch(1);
    options.size = options.size ? options.size : sizeof options;
    expect_error(ctx, sheaf_direct_analyse(ctx, systems, 3, &options, &direct), SHEAF_BAD_ARGUMENT, words);
    expect(!direct, "a refused call left a result");
}

static void test_bad_systems(const test *self)
{
    sheaf_context *ctx = self->ctx;
    const sheaf_direct_options defaults = {0};
    const sheaf_sparse good = full(plain_values, 1);
    sheaf_sparse bad[] = {good, good, good, good};
    bad[0].cols = 3;
    bad[1].index_bits = 16;
    bad[2].values = NULL;
    bad[3].col_indices = (int32_t[]){0, 1, 0, 2};
    const char *const words[] = {"systems[1] has 2 rows and 3 columns", "systems[1].index_bits",
                                 "systems[1].values", "systems[1].col_indices[3]"};
    for (int k = 0; k < LENGTH(bad); k++)
        expect_refusal(ctx, bad[k], defaults, words[k]);
    sheaf_direct *direct = NULL;
    expect_error(ctx, sheaf_direct_analyse(ctx, NULL, 1, NULL, &direct), SHEAF_BAD_ARGUMENT,
                 "systems is NULL");
    expect_error(ctx, sheaf_direct_analyse(ctx, &good, -1, NULL, &direct), SHEAF_BAD_ARGUMENT, "count is -1");
    expect_error(ctx, sheaf_direct_analyse(ctx, &good, 1, NULL, NULL), SHEAF_BAD_ARGUMENT, "direct is NULL");
    expect(sheaf_direct_analyse(NULL, &good, 1, NULL, &direct) == SHEAF_BAD_ARGUMENT, "no context");
    expect_ok(ctx, sheaf_direct_analyse(ctx, NULL, 0, NULL, &direct));
    sheaf_direct_destroy(direct);
    if (host_has_room(256.0 * INT32_MAX))
        return;
    const sheaf_sparse vast = sheaf_sparse_coo(SHEAF_F64, INT32_MAX, INT32_MAX, 0, NULL, NULL, NULL);
    expect_error(ctx, sheaf_direct_analyse(ctx, &vast, 1, NULL, &direct), SHEAF_NO_MEMORY, "systems[0]");
}

static void test_bad_options(const test *self)
{
    sheaf_context *ctx = self->ctx;
    const sheaf_sparse good = full(plain_values, 1);
    expect_refusal(ctx, good, (sheaf_direct_options){.size = 8}, "options.size");
    expect_refusal(ctx, good, (sheaf_direct_options){.positive = 3}, "options.positive");
    expect_refusal(ctx, good, (sheaf_direct_options){.ordering = 5}, "options.ordering");
    expect_refusal(ctx, good, (sheaf_direct_options){.ordering = SHEAF_ORDERING_GIVEN}, "options.orders");
    static const int32_t fine[] = {1, 0}, twice[] = {1, 1}, from_one[] = {1, 2}, negative[] = {-1, 0};
    const int32_t *orders[] = {fine, fine, fine}, *const bad[] = {twice, from_one, negative, NULL};
    const char *const words[] = {"orders[1][1] is 1", "orders[1][1] is 2", "orders[1][0] is -1",
                                 "orders[1] is NULL"};
    expect_refusal(ctx, good, (sheaf_direct_options){.orders = orders}, "SHEAF_ORDERING_GIVEN");
    for (int k = 0; k < LENGTH(bad); k++) {
        orders[1] = bad[k];
        expect_refusal(ctx, good, (sheaf_direct_options){.ordering = SHEAF_ORDERING_GIVEN, .orders = orders},
                       words[k]);
    }
}

static void test_bad_descriptions(const test *self)
{
    sheaf_context *ctx = self->ctx, *other = NULL;
    const sheaf_sparse a = full(plain_values, 1);
    sheaf_direct *direct = NULL;
    sheaf_direct_summary s = {.size = sizeof s}, unsized = {0};
    expect_ok(ctx, sheaf_direct_analyse(ctx, &a, 1, NULL, &direct));
    expect_error(ctx, sheaf_direct_describe(ctx, direct, 1, &s), SHEAF_BAD_ARGUMENT, "pattern is 1");
    expect_error(ctx, sheaf_direct_describe(ctx, direct, -1, &s), SHEAF_BAD_ARGUMENT, "pattern is -1");
    expect_error(ctx, sheaf_direct_describe(ctx, NULL, 0, &s), SHEAF_BAD_ARGUMENT, "direct is NULL");
    expect_error(ctx, sheaf_direct_describe(ctx, direct, 0, NULL), SHEAF_BAD_ARGUMENT, "summary is NULL");
    expect_error(ctx, sheaf_direct_describe(ctx, direct, 0, &unsized), SHEAF_BAD_ARGUMENT, "summary.size");
    expect(sheaf_create(&other, "cpu") == SHEAF_OK, "no second context");
    expect_error(other, sheaf_direct_describe(other, direct, 0, &s), SHEAF_BAD_ARGUMENT, "another context");
    sheaf_destroy(other);
    sheaf_direct_destroy(direct);
    sheaf_direct_destroy(NULL);
}

void add_direct_case_tests(void)
{
    add_test("direct", "known-patterns", SHEAF_F64, test_known_patterns);
    add_for_types("direct", "scaling", test_scaling);
    add_test("direct", "bad-systems", SHEAF_F64, test_bad_systems);
    add_test("direct", "bad-options", SHEAF_F64, test_bad_options);
    add_test("direct", "bad-descriptions", SHEAF_F64, test_bad_descriptions);
}
