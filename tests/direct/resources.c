/* What the direct solver takes, in memory and waits. */
#include "direct/systems.h"
#include "support/capture.h"
#include "support/guarded.h"
#include "support/ledger.h"

typedef struct refactoring {
    factored *f;
    sheaf_batch values;
} refactoring;

static sheaf_status refactor(void *state)
{
    const refactoring *r = state;
    return sheaf_direct_refactor(r->f->ctx, r->f->direct, &r->values);
}

/* The values that a graph replays are new, and one system's are bad: no verdict may outlast its factors. */
static void warm_calls(const test *self)
{
    static const int shapes[][3] = {{4, 5, 19}, {70, 60, 2}};
    random_state rng = random_state_for(self);
    ledger book;
    sheaf_context *ctx = with_ledger(self, &book).ctx;
    for (int k = 0; k < 2 * LENGTH(shapes); k++) {
        const int *shape = shapes[k / 2], count = shape[2];
        name_case("%s, %d systems, positive %d", self->name, count, k % 2);
        const family both = bordered_blocks(&rng, self->type, k % 2, shape[0], shape[1], 2 * count),
                     later = {count, both.members + count};
        factored f = factor_families(ctx, NULL, &(family){count, both.members}, 1,
                                     (sheaf_direct_options){.positive = k % 2, SHEAF_ORDERING_NATURAL});
        expect_all_solved(&f, &rng, SHEAF_NO_TRANS, 1);
        later.members[0].entries[0].value = INFINITY;
        placed a = place(ctx, descriptor_of(later, plain_form(SHEAF_COO)), &rng);
        refactoring r = {&f, sheaf_batch_strided(self->type, a.matrix.values, a.matrix.entries, 1, count)};
        r.values.memory = SHEAF_DEVICE;

        const int requests = book.requests;
        const int64_t earlier_waits = waits(ctx);
        call_captured(ctx, refactor, &r);
        expect(book.requests == requests, "it allocated %d times", book.requests - requests);
        expect(waits(ctx) == earlier_waits, "it waited for the device");
        f.members = later.members;
        const matrix *b = draw_right_sides(&f, &rng, 1);
        solve_for(&f, &rng, SHEAF_NO_TRANS, b);
        expect_failed(&f, 0, SHEAF_INFO_NOT_FINITE);
        expect_success(&f, count - 1, SHEAF_NO_TRANS, b);
        unplace(ctx, &a, false);
        sheaf_direct_destroy(f.direct);
    }
    close_ledger(&book);
}

static void refused_captures(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    const family one = draw_family(&rng, self->type, false, MESH, 9, 1);
    const sheaf_sparse a = descriptor_of(one, plain_form(SHEAF_COO));
    factored f = factor_families(ctx, NULL, &one, 1, (sheaf_direct_options){0});
    sheaf_direct *other = NULL;
    guarded_controls_of(ctx)->capturing = true;
    expect_error(ctx, sheaf_direct_analyse(ctx, &a, 1, NULL, &other), SHEAF_BAD_ARGUMENT, "capture");
    expect_error(ctx, sheaf_direct_factor(ctx, f.direct, &a), SHEAF_BAD_ARGUMENT, "capture");
    expect_error(ctx, sheaf_direct_check(ctx, f.direct, f.outcomes), SHEAF_BAD_ARGUMENT, "capture");
    guarded_controls_of(ctx)->capturing = false;
    expect_all_solved(&f, &rng, SHEAF_NO_TRANS, 1);
    sheaf_direct_destroy(f.direct);
}

/* Fails the first allocation, then the second, and so on. The step that it hits must succeed when repeated.
 * The second values, a shift along a ring, need GMRES and then a new analysis. */
static void failed_allocations(const test *self)
{
    enum { N = 100, STEPS = 4 };
    int32_t rows[2 * N], cols[2 * N];
    double first[2 * N], second[2 * N], b[N], x[N];
    for (int s = 0; s < 2 * N; s++) {
        rows[s] = s / 2;
        cols[s] = (s + 1) / 2 % N;
        second[s] = s % 2;
        first[s] = 1 - second[s];
        b[s / 2] = s;
    }
    const sheaf_sparse a = sheaf_sparse_coo(SHEAF_F64, N, N, 2L * N, rows, cols, first);
    const sheaf_batch values = sheaf_batch_strided(SHEAF_F64, second, 2L * N, 1, 1);
    const sheaf_batch bs = sheaf_batch_strided(SHEAF_F64, b, N, 1, 1),
                      xs = sheaf_batch_strided(SHEAF_F64, x, N, 1, 1);
    bool reached = true;
    for (int turn = 1; reached && !enough_complaints(); turn++) {
        ledger book;
        sheaf_context *ctx = with_ledger(self, &book).ctx;
        sheaf_direct *d = NULL;
        sheaf_direct_outcome o = {0};
        book.failing = turn;
        x[1] = NAN;
        for (int step = 0; step < STEPS; step++) {
            name_case("%s, allocation %d, step %d", self->name, turn, step);
            const bool ahead = book.requests < turn;
            const sheaf_status status = step == 0   ? sheaf_direct_analyse(ctx, &a, 1, NULL, &d)
                                        : step == 1 ? sheaf_direct_factor(ctx, d, &a)
                                        : step == 2
                                            ? sheaf_direct_refactor(ctx, d, &values)
                                            : sheaf_direct_solve(ctx, d, SHEAF_NO_TRANS, &bs, &xs, &o);
            if (ahead && book.requests >= turn)
                step -= expect_error(ctx, status, SHEAF_NO_MEMORY, "memory");
            else
                expect_ok(ctx, status);
        }
        expect(!o.info && o.reanalysed && x[1] == b[0], "info is %d, and x[1] is %g", o.info, x[1]);
        reached = book.requests >= turn;
        sheaf_direct_destroy(d);
        close_ledger(&book);
    }
}

/* Threads that take whole waves get their workspace from the caller's allocator too. */
static void failed_workers(const test *self)
{
    random_state rng = random_state_for(self);
    const family many = draw_family(&rng, self->type, false, MESH, 100, 400);
    ledger book;
    sheaf_context *ctx = with_ledger(self, &book).ctx;
    factored f = factor_families(ctx, NULL, &many, 1, (sheaf_direct_options){0});
    const sheaf_sparse a = descriptor_of(many, plain_form(SHEAF_COO));
    expect_ok(ctx, sheaf_set_threads(ctx, sheaf_threads(ctx) == 3 ? 2 : 3));
    book.failing = book.requests + 1;
    expect_error(ctx, sheaf_direct_factor(ctx, f.direct, &a), SHEAF_NO_MEMORY, "memory");
    expect_error(ctx, sheaf_direct_check(ctx, f.direct, f.outcomes), SHEAF_BAD_ARGUMENT, "no factors");
    expect_ok(ctx, sheaf_direct_factor(ctx, f.direct, &a));
    expect_all_solved(&f, &rng, SHEAF_NO_TRANS, 1);
    sheaf_direct_destroy(f.direct);
    close_ledger(&book);
}

/* OpenMP's unnamed lock is one for the whole process, so the caller may hold it. */
static void callers_lock(const test *self)
{
    random_state rng = random_state_for(self);
    const family many = draw_family(&rng, self->type, false, MESH, 100, 400);
    const sheaf_sparse a = descriptor_of(many, plain_form(SHEAF_COO));
    int32_t outside = 1;
    double value = 1;
    const sheaf_sparse bad = sheaf_sparse_coo(SHEAF_F64, 1, 1, 1, &outside, &outside, &value);
    sheaf_context *ctx = NULL;
    sheaf_direct *direct = NULL, *none = NULL;
    assert_int_equal(open_context(&ctx), SHEAF_OK);
    expect_ok(ctx, sheaf_set_threads(ctx, 2));
    expect_ok(ctx, sheaf_direct_analyse(ctx, &a, 1, NULL, &direct));
    sheaf_status factoring = SHEAF_OK, refusal = SHEAF_OK;
#pragma omp critical
    {
        factoring = sheaf_direct_factor(ctx, direct, &a);
        sheaf_direct_destroy(direct);
        refusal = sheaf_direct_analyse(ctx, &bad, 1, NULL, &none);
    }
    sheaf_destroy(ctx);
    assert_int_equal(factoring, SHEAF_OK);
    assert_int_equal(refusal, SHEAF_BAD_ARGUMENT);
}

/* It is known before the factors are allocated. */
static void announced_memory(const test *self)
{
    random_state rng = random_state_for(self);
    ledger book;
    sheaf_context *ctx = with_ledger(self, &book).ctx;
    guarded_suspend(ctx, true);
    const sheaf_sparse a =
        descriptor_of(draw_family(&rng, self->type, false, SCATTERED, 2500, 1), plain_form(SHEAF_CSR));
    sheaf_direct *d = NULL;
    int64_t held = 0, workspace = 0;
    sheaf_direct_summary s = {.size = sizeof s};
    expect_ok(ctx, sheaf_direct_analyse(ctx, &a, 1, NULL, &d));
    expect_ok(ctx, sheaf_direct_memory(ctx, d, &held, &workspace));
    expect_ok(ctx, sheaf_direct_describe(ctx, d, 0, &s));
    expect((int64_t)book.bytes < s.factor_bytes / 4, "the analysis took %zu bytes", book.bytes);
    expect_ok(ctx, sheaf_reserve(ctx, (size_t)workspace + (16 << 20)));
    const size_t reserved = sheaf_workspace_size(ctx), before = book.bytes;
    expect_ok(ctx, sheaf_direct_factor(ctx, d, &a));
    const int64_t taken = (int64_t)(book.bytes - before);
    expect(sheaf_workspace_size(ctx) == reserved && taken >= s.factor_bytes && taken <= held,
           "it took %lld bytes, not %lld", (long long)taken, (long long)held);
    sheaf_direct_destroy(d);
    close_ledger(&book);
}

/* Threads that take whole waves each have a workspace. */
static void announced_workers(const test *self)
{
    enum { THREADS = 4, KERNEL_SCRATCH = 256 << 10 };
    random_state rng = random_state_for(self);
    ledger book;
    sheaf_context *ctx = with_ledger(self, &book).ctx;
    const sheaf_sparse a =
        descriptor_of(draw_family(&rng, self->type, false, MESH, 900, 128), plain_form(SHEAF_CSR));
    sheaf_direct *d = NULL;
    int64_t held = 0, of_one = 0, of_all = 0;
    expect_ok(ctx, sheaf_set_threads(ctx, 1));
    expect_ok(ctx, sheaf_direct_analyse(ctx, &a, 1, NULL, &d));
    expect_ok(ctx, sheaf_direct_memory(ctx, d, &held, &of_one));
    expect_ok(ctx, sheaf_set_threads(ctx, THREADS));
    expect_ok(ctx, sheaf_direct_memory(ctx, d, &held, &of_all));
    expect(of_all == THREADS * of_one, "one thread is to take %lld bytes, and all %lld", (long long)of_one,
           (long long)of_all);
    const size_t before = book.bytes;
    expect_ok(ctx, sheaf_direct_factor(ctx, d, &a));
    const int64_t taken = (int64_t)(book.bytes - before), announced = held + of_all;
    expect(taken <= announced + (int64_t)THREADS * KERNEL_SCRATCH, "it took %lld bytes, not %lld",
           (long long)taken, (long long)announced);
    sheaf_direct_destroy(d);
    close_ledger(&book);
}

void add_direct_resource_tests(void)
{
    add_for_types("direct", "warm-calls", warm_calls);
    add_test("direct", "failed-allocations", SHEAF_F64, failed_allocations);
    add_test("direct", "announced-memory", SHEAF_F64, announced_memory);
    if (settings.device == ON_CPU) {
        add_test("direct", "failed-workers", SHEAF_F64, failed_workers);
        add_test("direct", "announced-workers", SHEAF_F64, announced_workers);
        add_test("direct", "callers-lock", SHEAF_F64, callers_lock);
    }
    if (settings.device == ON_GUARDED)
        add_test("direct", "refused-captures", SHEAF_F64, refused_captures);
}
