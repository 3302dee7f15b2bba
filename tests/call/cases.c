/* Small inputs that have broken other libraries, and one large system. */
#define _DEFAULT_SOURCE /* MAP_ANONYMOUS */
#include "support/literal.h"
#include "support/trial.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void inverses_past_a_grid(const test *self)
{
    for (int count = 65536; count <= 65537; count++) {
        const sheaf_batch a = literal(self, self->type, 2, 2, count, NUMBERS(4, 7, 2, 6));
        const sheaf_batch x = literal(self, self->type, 2, 2, count, NULL),
                          info = literal_array(self, SHEAF_I32, count);
        expect_ok(self->ctx, sheaf_inverse(self->ctx, &a, &x, info.values));
        expect_entries(self, "inverse", &x, NUMBERS(0.6, -0.7, -0.2, 0.4), 8);
        expect_entries(self, "info", &info, NUMBERS(0), 0);
    }
}

static void many_right_sides(const test *self)
{
    const sheaf_batch a = literal(self, self->type, 3, 3, 1, scaled(identity(3), 2).values);
    const sheaf_batch b = literal(self, self->type, 3, 1025, 1, filled(3, 1025, 1).values);
    const sheaf_batch info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_solve(self->ctx, &a, &b, info.values));
    expect_entries(self, "x", &b, filled(3, 1025, 0.5).values, 0);
}

static void very_many_columns(const test *self)
{
    const sheaf_batch a = literal(self, self->type, 2, 2, 1, NUMBERS(2, 0, 1, 1));
    const sheaf_batch columns = literal(self, self->type, 2, 1, 600000, NUMBERS(2, 3));
    sheaf_batch b = sheaf_batch_strided(self->type, columns.values, 2, columns.count, 1);
    b.memory = SHEAF_DEVICE;
    expect_ok(self->ctx, sheaf_trsm(self->ctx, SHEAF_LEFT, SHEAF_LOWER, SHEAF_NO_TRANS, SHEAF_NON_UNIT,
                                    sheaf_real(1), &a, &b));
    expect_entries(self, "x", &columns, NUMBERS(1, 2), 0);
}

/* Outer products whose results are too long for a cache, and start and end anywhere in its lines. */
static void long_results(const test *self)
{
    enum { ENTRIES = 3300000, GUARD = 8 };
    static const int sides[][2] = {{1, 1}, {5, 3}, {32, 32}, {24, 31}};
    for (int k = 0; k < LENGTH(sides); k++) {
        const int m = sides[k][0], n = sides[k][1], start = GUARD + 3 * k, count = ENTRIES / (m * n) + 1;
        const int end = start + count * m * n;
        scratch_block *mark = scratch_mark();
        double *numbers = scratch((end + GUARD) * sizeof *numbers);
        for (int i = 0; i < end + GUARD; i++)
            numbers[i] = i + 1;
        double *given = to_device(self->ctx, numbers, (size_t)(count * m + n) * sizeof *given);
        double *room = to_device(self->ctx, numbers, (end + GUARD) * sizeof *room);
        sheaf_batch a = sheaf_batch_strided(SHEAF_F64, given, m, 1, count),
                    b = sheaf_batch_strided(SHEAF_F64, given, 1, n, count),
                    c = sheaf_batch_strided(SHEAF_F64, room + start, m, n, count);
        a.memory = b.memory = c.memory = SHEAF_DEVICE;
        b.stride = 0;
        expect_ok(self->ctx, sheaf_set_threads(self->ctx, 1 + k));
        expect_ok(self->ctx, sheaf_gemm(self->ctx, SHEAF_NO_TRANS, SHEAF_NO_TRANS, sheaf_real(1), &a, &b,
                                        sheaf_real(0), &c));
        for (int i = 0, at = start; i < count; i++)
            for (int col = 0; col < n; col++)
                for (int row = 0; row < m; row++)
                    numbers[at++] = (i * m + row + 1.0) * (col + 1);
        const size_t bytes = (end + GUARD) * sizeof *room;
        expect(!memcmp(take_from_device(self->ctx, room, bytes), numbers, bytes), "%d by %d is wrong", m, n);
        expect_ok(self->ctx, sheaf_free(self->ctx, given));
        scratch_release(mark);
    }
}

static void past_two_gigabytes(const test *self)
{
    enum { COUNT = 1500000 };
    const sheaf_batch a = literal(self, self->type, 20, 20, COUNT, scaled(identity(20), 2).values);
    const sheaf_batch sign = literal_array(self, self->type, COUNT),
                      log_abs = literal_array(self, self->type, COUNT);
    const sheaf_batch info = literal_array(self, SHEAF_I32, COUNT);
    expect_ok(self->ctx, sheaf_logdet(self->ctx, &a, sign.values, log_abs.values, info.values));
    expect_entries(self, "sign", &sign, NUMBERS(1), 0);
    expect_entries(self, "log_abs", &log_abs, NUMBERS(20 * log(2)), 8);
    expect_entries(self, "info", &info, NUMBERS(0), 0);
}

/* The matrix lies before an inaccessible page of the host, and at the end of a page of the device. */
static void end_of_allocation(const test *self)
{
    const size_t page = sysconf(_SC_PAGESIZE), bytes = 4 * sheaf_type_size(self->type), start = page - bytes;
    char *pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED && !mprotect(pages, page, PROT_READ | PROT_WRITE));
    store_numbers(self->type, pages + start, 1, NUMBERS(4, 2, 2, 5), 4);
    char *device = to_device(self->ctx, pages, page);

    sheaf_batch a = sheaf_batch_strided(self->type, pages + start, 2, 2, 1);
    a.order = SHEAF_ROW_MAJOR;
    int32_t host_info = -1;
    expect_ok(self->ctx, sheaf_potrf(self->ctx, SHEAF_LOWER, &a, &host_info));
    a.values = device + start;
    a.memory = SHEAF_DEVICE;
    expect_ok(self->ctx, sheaf_potrf(self->ctx, SHEAF_LOWER, &a, literal_array(self, SHEAF_I32, 1).values));
    expect_entries(self, "factor", &a, NUMBERS(2, 2, 1, 2), 0);
    expect(!host_info && !memcmp(take_from_device(self->ctx, device, page), pages, page),
           "the host's factor differs");
    munmap(pages, 2 * page);
}

static void cholesky_failures(const test *self)
{
    const sheaf_batch info = literal_array(self, SHEAF_I32, 1);
    for (sheaf_triangle triangle = SHEAF_UPPER; triangle <= SHEAF_LOWER; triangle++)
        for (int failure = 1; failure <= 2; failure++) {
            const sheaf_batch a =
                literal(self, self->type, 2, 2, 1, filled(2, 2, failure == 1 ? NAN : 1).values);
            expect_ok(self->ctx, sheaf_potrf(self->ctx, triangle, &a, info.values));
            expect_entries(self, "info", &info, NUMBERS(failure), 0);
        }
}

static void lu_of_ones(const test *self)
{
    const sheaf_batch a = literal(self, self->type, 3, 3, 1, filled(3, 3, 1).values);
    const sheaf_batch pivots = literal(self, SHEAF_I32, 3, 1, 1, NULL),
                      info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_getrf(self->ctx, &a, &pivots, info.values));
    expect_entries(self, "info", &info, NUMBERS(2), 0);
    expect_entries(self, "factors", &a, NUMBERS(1, 1, 1, 1, 0, 0, 1, 0, 0), 0);
    expect_entries(self, "pivots", &pivots, NUMBERS(1, 2, 3), 0);
}

static void subnormal_singular(const test *self)
{
    const sheaf_batch a = literal(self, SHEAF_F32, 2, 2, 1, NUMBERS(1e-40, 1e-40, 0, 0));
    const sheaf_batch sign = literal_array(self, SHEAF_F32, 1), log_abs = literal_array(self, SHEAF_F32, 1);
    const sheaf_batch info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_logdet(self->ctx, &a, sign.values, log_abs.values, info.values));
    expect_entries(self, "sign", &sign, NUMBERS(0), 0);
    expect_entries(self, "log_abs", &log_abs, NUMBERS(-INFINITY), 0);
    expect_entries(self, "info", &info, NUMBERS(2), 0);
}

static void three_ragged_systems(const test *self)
{
    double one[] = {2}, two[] = {0, 1, 1, 0}, x[] = {4}, y[] = {3, 5};
    void *const matrices[] = {one, two, NULL}, *const sides[] = {x, y, NULL};
    const int32_t orders[] = {1, 2, 0};
    int32_t info[] = {-1, -1, -1};
    const sheaf_batch a = sheaf_batch_ragged(SHEAF_F64, matrices, orders, orders, 2, 2, 3);
    const sheaf_batch b = sheaf_batch_ragged(SHEAF_F64, sides, orders, NULL, 2, 1, 3);
    expect_ok(self->ctx, sheaf_solve(self->ctx, &a, &b, info));
    expect(x[0] == 2 && y[0] == 5 && y[1] == 3, "the solutions are %g and (%g, %g)", x[0], y[0], y[1]);
    expect(!info[0] && !info[1] && !info[2], "info is %d, %d, %d", info[0], info[1], info[2]);
}

static void places_in_a_thousand(const test *self)
{
    static const int places[] = {0, 30, 999};
    random_state rng = random_state_for(self);
    trial alone = trial_draw(self, &rng, PACKED, 5, 1);
    trial t = trial_like(&alone, 1000);
    for (int i = 0; i < t.count; i++)
        t.problems[i].seed = draw(&rng);
    for (int i = 0; i < LENGTH(places); i++)
        t.problems[places[i]] = alone.problems[0];
    if (trial_run(&alone) && trial_run(&t))
        for (int i = 0; i < LENGTH(places); i++)
            expect_same_bits(&t, places[i], alone.problems);
    trial_end(&t);
    trial_end(&alone);
}

static void order_4096(const test *self)
{
    test solving = *self;
    solving.operation = &solve_operation;
    random_state rng = random_state_for(self);
    trial t = trial_draw(&solving, &rng, PACKED, 4096, 1);
    t.problems[0].shape.n = 1;
    trial_finish(&t);
    const size_t bytes = sizeof(double) * 4096 * 4096;
    expect(sheaf_workspace_size(self->ctx) < bytes / 4 + bytes + 64000000, "the workspace is over its bound");
}

void add_case_tests(void)
{
    add_for_types("cases", "inverses-past-a-grid", inverses_past_a_grid);
    add_for_types("cases", "many-right-sides", many_right_sides);
    add_for_types("cases", "very-many-columns", very_many_columns);
    add_for_types("cases", "end-of-allocation", end_of_allocation);
    add_for_types("cases", "cholesky-failures", cholesky_failures);
    add_for_types("cases", "lu-of-ones", lu_of_ones);
    add_test("cases/s", "subnormal-singular", SHEAF_F32, subnormal_singular);
    add_test("cases/d", "three-ragged-systems", SHEAF_F64, three_ragged_systems);
    add_test("cases/d", "long-results", SHEAF_F64, long_results);
    add_for_operation(&solve_operation, "places-in-a-thousand", places_in_a_thousand);
    add_test("huge/s", "past-two-gigabytes", SHEAF_F32, past_two_gigabytes);
    add_test("huge/d", "order-4096", SHEAF_F64, order_4096);
}
