/* What calls take: allocations and waits (promise 4), workspace, and staging buffers. */
#include "support/guarded.h"
#include "support/ledger.h"
#include "support/literal.h"
#include "support/trial.h"

#include "runtime/context.h"
#include <errno.h>
#include <unistd.h>

static void expect_quiet_call(trial *t, const ledger *book)
{
    if (!trial_upload(t))
        return;
    const int requests = book->requests;
    const int64_t earlier_waits = waits(t->ctx);
    expect_ok(t->ctx, trial_call(t));
    expect(book->requests == requests, "it allocated %d times", book->requests - requests);
    expect(waits(t->ctx) == earlier_waits, "it waited for the device");
    trial_judge(t);
}

/* On a GPU, waits show in the tests of graph capture. */
static void warm_calls(const test *self)
{
    static const int sizes[] = {4, 30, 70, 140};
    random_state rng = random_state_for(self);
    ledger book;
    const test counted = with_ledger(self, &book);
    for (int i = 0; i < LENGTH(sizes); i++) {
        trial t = trial_draw(&counted, &rng, (i + self->type) % 2 ? RAGGED : UNIFORM, sizes[i], 3);
        t.memory = SHEAF_DEVICE;
        t.remark = " when warm";
        if (trial_place(&t) && trial_upload(&t) && expect_ok(t.ctx, trial_call(&t)))
            expect_quiet_call(&t, &book);
        trial_end(&t);
    }
    close_ledger(&book);
}

static void reserved_workspace(const test *self)
{
    random_state rng = random_state_for(self), same_rng = rng;
    trial first = trial_draw(self, &rng, RAGGED, 140, 4);
    first.memory = SHEAF_DEVICE;
    trial_finish(&first);

    ledger book;
    const test counted = with_ledger(self, &book);
    trial t = trial_draw(&counted, &same_rng, RAGGED, 140, 4);
    t.memory = SHEAF_DEVICE;
    t.remark = " after sheaf_reserve";
    if (expect_ok(t.ctx, sheaf_reserve(t.ctx, sheaf_workspace_size(self->ctx))) && trial_place(&t))
        expect_quiet_call(&t, &book);
    trial_end(&t);
    close_ledger(&book);
}

/* Fails the call's first allocation, then its second, and so on. The context must stay usable. */
static void fail_in_turn(const test *self, random_state rng, sheaf_memory memory)
{
    bool reached = true;
    for (int turn = 1; reached && !enough_complaints(); turn++) {
        random_state same_rng = rng;
        ledger book;
        const test counted = with_ledger(self, &book);
        trial t = trial_draw(&counted, &same_rng, RAGGED, 133, 3);
        t.memory = memory;
        t.remark = " with a failing allocation";
        reached = trial_place(&t) && trial_upload(&t);
        book.failing = book.requests + turn;
        sheaf_status status = reached ? trial_call(&t) : SHEAF_NO_MEMORY;
        reached = book.requests >= book.failing;
        if (reached && expect_error(t.ctx, status, SHEAF_NO_MEMORY, "out of memory") && trial_upload(&t))
            status = trial_call(&t);
        if (expect_ok(t.ctx, status))
            trial_judge(&t);
        trial_end(&t);
        close_ledger(&book);
    }
}

static void failed_allocations(const test *self)
{
    fail_in_turn(self, random_state_for(self), self->type % 2 ? SHEAF_HOST : SHEAF_DEVICE);
}

static void host_chunks(const test *self)
{
    static const int sizes[] = {2, 9, 33}, chunk_bytes[] = {1, 700, 5000, 40000};
    random_state rng = random_state_for(self);
    for (int i = 0; i < 2 * LENGTH(sizes); i++) {
        trial t = trial_draw(self, &rng, i % 2 ? RAGGED : UNIFORM, sizes[i / 2], 300 / sizes[i / 2]);
        t.memory = SHEAF_HOST;
        t.remark = " in chunks";
        self->ctx->staging_bytes = DRAW_FROM(&rng, chunk_bytes);
        trial_finish(&t);
    }
}

/* Solves `count` copies of 2·I, with one right-hand side each, and checks the bound on the workspace. */
static void expect_bounded_workspace(const test *self, int order, int count, sheaf_memory memory)
{
    name_case("%s, %d systems of order %d on the %s", self->name, count, order, memory ? "device" : "host");
    scratch_block *mark = scratch_mark();
    const size_t one = sizeof(double) * order * order, sides = sizeof(double) * order * count;
    double *a = scratch(one * count), *b = scratch(sides);
    int32_t *info = scratch(count * sizeof *info);
    for (size_t i = 0; i < (size_t)order * count; i++)
        a[i * order + i % order] = b[i] = 2;

    sheaf_context *ctx = NULL;
    assert_int_equal(open_context(&ctx), SHEAF_OK);
    sheaf_batch as =
        sheaf_batch_strided(SHEAF_F64, memory ? to_device(ctx, a, one * count) : a, order, order, count);
    sheaf_batch bs = sheaf_batch_strided(SHEAF_F64, memory ? to_device(ctx, b, sides) : b, order, 1, count);
    as.memory = bs.memory = memory;
    info = memory ? to_device(ctx, info, count * sizeof *info) : info;
    expect_ok(ctx, sheaf_solve(ctx, &as, &bs, info));
    const size_t bound = (one * count + sides) / 4 + one + 64000000, used = sheaf_workspace_size(ctx);
    expect(used < bound, "the workspace has %zu bytes, over the bound of %zu", used, bound);
    if (memory) {
        b = take_from_device(ctx, bs.values, sides);
        expect_ok(ctx, sheaf_free(ctx, as.values));
        expect_ok(ctx, sheaf_free(ctx, info));
    }
    for (size_t i = 0; i < (size_t)order * count; i++)
        if (b[i] != 1 && !expect(false, "entry %zu of x is %g, not 1", i, b[i]))
            break;
    sheaf_destroy(ctx);
    scratch_release(mark);
}

/* Each batch has over 100 MB, so that a whole copy would break the bound. */
static void workspace_bound(const test *self)
{
    expect_bounded_workspace(self, 160, 500, SHEAF_DEVICE);
    expect_bounded_workspace(self, 16, 50000, SHEAF_HOST);
}

static test for_solve(const test *self)
{
    test solving = *self;
    solving.operation = &solve_operation;
    return solving;
}

static void chunks_are_many(const test *self)
{
    const test solving = for_solve(self);
    random_state rng = random_state_for(self);
    guarded_controls *controls = guarded_controls_of(self->ctx);
    trial t = trial_draw(&solving, &rng, PACKED, 8, 100);
    t.memory = SHEAF_HOST;
    self->ctx->staging_bytes = 4096;
    controls->refuse_pinned = true;
    if (trial_place(&t) && trial_upload(&t))
        expect_error(t.ctx, trial_call(&t), SHEAF_NO_MEMORY, "cannot pin");
    controls->refuse_pinned = false;
    if (expect_ok(t.ctx, trial_call(&t)) && trial_judge(&t))
        expect(controls->uploads >= 100 * 8 * 8 * 8 / 4096, "there were only %d chunks",
               (int)controls->uploads);
    trial_end(&t);
}

static void pretended_capture(const test *self)
{
    const test solving = for_solve(self);
    random_state rng = random_state_for(self);
    trial t = trial_draw(&solving, &rng, PACKED, 140, 2);
    guarded_controls *controls = guarded_controls_of(self->ctx);
    if (trial_place(&t) && trial_upload(&t)) {
        controls->capturing = true;
        expect_error(t.ctx, trial_call(&t), SHEAF_BAD_ARGUMENT, "during a graph capture");
        controls->capturing = false;
        expect_ok(t.ctx, trial_call(&t));
        controls->capturing = true;
        expect_ok(t.ctx, trial_call(&t));
        controls->capturing = false;
        const size_t captured = sheaf_workspace_size(t.ctx), more = 4 * captured;
        expect_ok(t.ctx, sheaf_reserve(t.ctx, more));
        expect(sheaf_workspace_size(t.ctx) == captured + more, "the captured workspace was released");
    }
    trial_end(&t);
}

/* The guard itself. A system call reports an inaccessible address without a crash. */
static void memory_is_guarded(const test *self)
{
#ifdef __SANITIZE_ADDRESS__
    skip_because("its memory stays accessible under a sanitizer");
#endif
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const sheaf_batch a = literal(self, SHEAF_F64, 1, 1, 1, NUMBERS(4));
    expect_ok(self->ctx, sheaf_potrf(self->ctx, SHEAF_LOWER, &a, literal_array(self, SHEAF_I32, 1).values));
    expect(write(ends[1], a.values, 1) < 0 && errno == EFAULT, "the host can read device memory");
    expect_entries(self, "factor", &a, NUMBERS(2), 0);
    close(ends[0]);
    close(ends[1]);
}

void add_resource_tests(void)
{
    add_for_operations("warm-calls", warm_calls);
    add_for_operations("reserved-workspace", reserved_workspace);
    add_for_operations("failed-allocations", failed_allocations);
    if (settings.device != ON_CPU) /* which stages nothing */
        add_for_operations("host-chunks", host_chunks);
    add_test("resources", "workspace-bound", SHEAF_F64, workspace_bound);
    if (settings.device == ON_GUARDED) {
        add_test("resources", "memory-is-guarded", SHEAF_F64, memory_is_guarded);
        add_test("resources", "chunks-are-many", SHEAF_F64, chunks_are_many);
        add_test("resources", "pretended-capture", SHEAF_F64, pretended_capture);
    }
}
