/* What sparse calls take, in memory and waits, and that their results repeat. */
#include "sparse/model.h"
#include "support/capture.h"
#include "support/guarded.h"
#include "support/ledger.h"

#include <string.h>

/* A call that can be repeated: a product with vectors for each format, plain and adjoint, and then the
 * numeric steps of a sum and two products. A dense column stands for the vectors. */
enum { FIRST_NUMERIC = 2 * FORMATS, ROUTINES = FIRST_NUMERIC + 3 };

typedef struct routine {
    sheaf_context *ctx;
    int kind;
    pairing how;
    placed a, b, c;
    sheaf_sparse_plan *plan;
} routine;

static placed place_checked(sheaf_context *ctx, random_state *rng, listing l, sheaf_format format)
{
    placed p = place(ctx, encoded(l, plain_form(format)), rng);
    expect_ok(ctx, sheaf_sparse_check(ctx, &p.matrix));
    return p;
}

/* `order` is that of a sparse matrix. Its values are rough, so the order of each sum shows. */
static routine begin_routine(const test *self, random_state *rng, int kind, int order)
{
    name_case("%s, routine %d", self->name, kind);
    sheaf_context *ctx = self->ctx;
    const sheaf_format format = kind < FIRST_NUMERIC ? kind / 2 : SHEAF_CSR;
    const int side = format == SHEAF_DENSE ? 100 : format == SHEAF_BCSR ? order / 4 : order;
    const listing shape = {self->type, side, side, .rough = true};
    listing a = with_mean_length(rng, shape, 6), b = with_mean_length(rng, shape, 4);
    routine r = {ctx, kind, .how = {kind > FIRST_NUMERIC, 0.75, -1.25}};
    if (kind == ROUTINES - 1)
        draw_mixed_factors(rng, (listing){self->type, .cols = 600000, .rough = true}, &a, &b);
    r.a = place_checked(ctx, rng, a, format);
    if (kind < FIRST_NUMERIC) {
        const listing column = with_mean_length(rng, (listing){self->type, side, 1, .rough = true}, 9);
        r.b = place_checked(ctx, rng, column, SHEAF_DENSE);
        r.c = place_checked(ctx, rng, column, SHEAF_DENSE);
        return r;
    }
    r.b = place_checked(ctx, rng, b, SHEAF_CSR);
    sheaf_sparse c;
    assert_true(expect_ok(ctx, plan_pair(ctx, r.how, &r.a.matrix, &r.b.matrix, &c, &r.plan)));
    r.c = place(ctx, c, rng);
    return r;
}

static sheaf_status call_routine(void *untyped)
{
    routine *r = untyped;
    const sheaf_sparse *a = &r->a.matrix;
    if (r->plan)
        return combine(r->ctx, r->how, r->plan, a, &r->b.matrix, &r->c.matrix);
    sheaf_batch x = sheaf_batch_strided(a->type, r->b.matrix.values, a->rows, 1, 1);
    x.memory = SHEAF_DEVICE;
    sheaf_batch y = x;
    y.values = r->c.matrix.values;
    return sheaf_sparse_multiply(r->ctx, r->kind % 2 ? SHEAF_CONJ_TRANS : SHEAF_NO_TRANS, sheaf_real(0.75), a,
                                 &x, sheaf_real(0), &y);
}

/* Returns the result, and puts back what was there before. */
static sheaf_sparse take_result(routine *r)
{
    const sheaf_sparse result = fetched(r->ctx, &r->c.matrix);
    expect_ok(r->ctx, sheaf_copy_to_device(r->ctx, r->c.live, r->c.image, r->c.bytes));
    return result;
}

static sheaf_sparse result_of(routine *r)
{
    expect_ok(r->ctx, call_routine(r));
    return take_result(r);
}

static void end_routine(routine *r)
{
    sheaf_sparse_plan_destroy(r->plan);
    unplace(r->ctx, &r->a, false);
    unplace(r->ctx, &r->b, false);
    unplace(r->ctx, &r->c, true);
}

static void same_bits_again(const test *self)
{
    static const int threads[] = {1, 2, 7};
    random_state rng = random_state_for(self);
    for (int kind = 0; kind < ROUTINES; kind++) {
        scratch_block *mark = scratch_mark();
        routine r = begin_routine(self, &rng, kind, 12000);
        sheaf_sparse first;
        for (int i = 0; i < LENGTH(threads); i++) {
            expect_ok(r.ctx, sheaf_set_threads(r.ctx, threads[i]));
            const sheaf_sparse got = result_of(&r);
            first = i ? first : got;
            expect(have_same_bytes(&got, &first), "the result differs with %d threads", threads[i]);
        }
        end_routine(&r);
        scratch_release(mark);
    }
}

/* Repeated entries add up in one order. */
static void same_conversion(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    const listing l = with_mean_length(&rng, (listing){self->type, 9000, 500, .rough = true}, 5);
    placed a = place(ctx, encoded(disordered(&rng, disordered(&rng, l)), plain_form(SHEAF_COO)), &rng);
    sheaf_sparse results[2] = {0};
    for (int i = 0; i < 2; i++) {
        sheaf_sparse c = {0};
        expect_ok(ctx, sheaf_set_threads(ctx, i ? 5 : 1));
        assert_true(expect_ok(ctx, sheaf_sparse_convert(ctx, &a.matrix, NULL, &c)));
        results[i] = fetched(ctx, &c);
        expect_ok(ctx, sheaf_sparse_free(ctx, &c));
    }
    expect(have_same_bytes(&results[0], &results[1]), "the results differ");
    unplace(ctx, &a, false);
}

static void warm_calls(const test *self)
{
    random_state rng = random_state_for(self);
    ledger book;
    const test counted = with_ledger(self, &book);
    for (int kind = 0; kind < ROUTINES; kind++) {
        routine r = begin_routine(&counted, &rng, kind, 500);
        const sheaf_sparse cold = result_of(&r);
        const int requests = book.requests;
        const int64_t earlier_waits = waits(r.ctx);
        call_captured(r.ctx, call_routine, &r);
        expect(book.requests == requests, "it allocated %d times", book.requests - requests);
        expect(waits(r.ctx) == earlier_waits, "it waited for the device");
        const sheaf_sparse warm = take_result(&r);
        expect(have_same_bytes(&warm, &cold), "the warm result differs");
        end_routine(&r);
    }
    close_ledger(&book);
}

static void refused_captures(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    routine r = begin_routine(self, &rng, FIRST_NUMERIC, 20);
    const sheaf_sparse before = result_of(&r), *a = &r.a.matrix;
    sheaf_sparse c = *a;
    sheaf_sparse_plan *plan = NULL;
    guarded_controls_of(ctx)->capturing = true;
    expect_error(ctx, sheaf_sparse_check(ctx, &c), SHEAF_BAD_ARGUMENT, "capture");
    expect_error(ctx, sheaf_sparse_allocate(ctx, &c), SHEAF_BAD_ARGUMENT, "capture");
    expect_error(ctx, sheaf_sparse_convert(ctx, a, NULL, &c), SHEAF_BAD_ARGUMENT, "capture");
    expect_error(ctx, sheaf_sparse_transfer(ctx, a, SHEAF_DEVICE, &c), SHEAF_BAD_ARGUMENT, "capture");
    expect_error(ctx, sheaf_sparse_plan_product(ctx, a, a, &c, &plan), SHEAF_BAD_ARGUMENT, "capture");
    expect_error(ctx, sheaf_sparse_product(ctx, NULL, a, a, &c), SHEAF_BAD_ARGUMENT, "capture");
    guarded_controls_of(ctx)->capturing = false;
    const sheaf_sparse after = result_of(&r);
    expect(have_same_bytes(&after, &before), "a later call differs");
    end_routine(&r);
}

/* A chain of the calls that allocate. With A in COO, it ends in (A·A + A)·A. */
typedef enum step { UPLOAD, CONVERT, PRODUCT, PLAN, ALLOCATE, NUMERIC, LAST_PRODUCT, STEPS } step;

static sheaf_status take_step(sheaf_context *ctx, step which, const sheaf_sparse *host, sheaf_sparse *made,
                              sheaf_sparse_plan **plan)
{
    const sheaf_conversion sliced = {sizeof sliced, .format = SHEAF_SELL};
    const sheaf_sparse *a = &made[UPLOAD];
    if (which == UPLOAD)
        return sheaf_sparse_transfer(ctx, host, SHEAF_DEVICE, &made[UPLOAD]);
    if (which == CONVERT)
        return sheaf_sparse_convert(ctx, a, &sliced, &made[CONVERT]);
    if (which == PLAN)
        return sheaf_sparse_plan_sum(ctx, &made[PRODUCT], a, &made[PLAN], plan);
    if (which == ALLOCATE)
        return sheaf_sparse_allocate(ctx, &made[PLAN]);
    if (which == NUMERIC)
        return combine(ctx, (pairing){false, 1, 1}, *plan, &made[PRODUCT], a, &made[PLAN]);
    return sheaf_sparse_product(ctx, NULL, &made[which == PRODUCT ? CONVERT : PLAN], a, &made[which]);
}

/* Fails the first allocation, then the second, and so on. The step that it hits must succeed when repeated.
 */
static void failed_allocations(const test *self)
{
    random_state rng = random_state_for(self);
    const listing l = disordered(&rng, with_mean_length(&rng, (listing){self->type, 30, .cols = 30}, 2));
    const listing due = product_of(sum_of(1, product_of(l, l), 1, l), l);
    const sheaf_sparse host = encoded(l, plain_form(SHEAF_COO));
    bool reached = true;
    for (int turn = 1; reached && !enough_complaints(); turn++) {
        ledger book;
        sheaf_context *ctx = with_ledger(self, &book).ctx;
        sheaf_sparse made[STEPS] = {0}, before[STEPS];
        sheaf_sparse_plan *plan = NULL;
        book.failing = turn;
        bool good = true;
        for (step which = UPLOAD; good && which < STEPS; which++) {
            name_case("%s, allocation %d, step %d", self->name, turn, which);
            const bool ahead = book.requests < turn;
            memcpy(before, made, sizeof made);
            sheaf_status status = take_step(ctx, which, &host, made, &plan);
            if (ahead && book.requests >= turn && expect_error(ctx, status, SHEAF_NO_MEMORY, "memory")) {
                expect(!memcmp((char *)before, (char *)made, sizeof made), "a descriptor has changed");
                status = take_step(ctx, which, &host, made, &plan);
            }
            good = expect_ok(ctx, status);
        }
        if (good)
            expect_listed(ctx, &made[LAST_PRODUCT], due);
        reached = book.requests >= turn;
        sheaf_sparse_plan_destroy(plan);
        for (step which = UPLOAD; which < STEPS; which++)
            expect_ok(ctx, sheaf_sparse_free(ctx, &made[which]));
        close_ledger(&book);
    }
}

/* A band of 101 squared has 50 multiplications for each entry: 40 million, which would take 480 MB. */
static void product_workspace(const test *self)
{
    enum { ORDER = 4000, REACH = 50 };
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    listing l = with_room((listing){self->type, ORDER, .cols = ORDER}, ORDER * (2 * REACH + 1));
    for (int i = 0; i < ORDER; i++)
        for (int j = max32(0, i - REACH); j < min32(ORDER, i + REACH + 1); j++)
            add_entry(&l, i, j, 1);
    placed a = place(ctx, encoded(l, plain_form(SHEAF_CSR)), &rng);
    sheaf_sparse c = {0};
    expect_ok(ctx, sheaf_sparse_product(ctx, NULL, &a.matrix, &a.matrix, &c));
    expect(c.entries == ORDER * (4 * REACH + 1) - 2 * REACH * (2 * REACH + 1), "the band is wrong");
    expect(sheaf_workspace_size(ctx) <= bytes_of(&c, 0) + bytes_of(&c, 1) + bytes_of(&c, 3) + 64000000,
           "the workspace has %zu bytes", sheaf_workspace_size(ctx));
    expect_ok(ctx, sheaf_sparse_free(ctx, &c));
    unplace(ctx, &a, false);
}

/* Nor does it grow with the columns, or the threads. */
static void wide_workspace(const test *self)
{
    static const int widths[] = {1 << 17, 1 << 20, 1 << 23, INT32_MAX};
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    expect_ok(ctx, sheaf_set_threads(ctx, 64));
    for (int i = 0; i < LENGTH(widths); i++) {
        const listing first = with_mean_length(&rng, (listing){self->type, 2000, .cols = 300}, 6),
                      second = with_mean_length(&rng, (listing){self->type, 300, .cols = widths[i]}, 20);
        placed a = place_checked(ctx, &rng, first, SHEAF_CSR),
               b = place_checked(ctx, &rng, second, SHEAF_CSR);
        sheaf_sparse c = {0};
        expect_ok(ctx, sheaf_sparse_product(ctx, NULL, &a.matrix, &b.matrix, &c));
        expect(sheaf_workspace_size(ctx) <= bytes_of(&c, 0) + bytes_of(&c, 1) + bytes_of(&c, 3) + 64000000,
               "with %d columns, the workspace has %zu bytes", widths[i], sheaf_workspace_size(ctx));
        expect_ok(ctx, sheaf_sparse_free(ctx, &c));
        unplace(ctx, &a, false);
        unplace(ctx, &b, false);
    }
}

void add_sparse_resource_tests(void)
{
    add_for_types("sparse", "warm-calls", warm_calls);
    add_typed(NULL, "sparse", "same-bits", SHEAF_F64, same_bits_again);
    add_typed(NULL, "sparse", "same-bits", SHEAF_C64, same_bits_again);
    add_sparse_case("same-conversion", same_conversion);
    add_sparse_case("failed-allocations", failed_allocations);
    add_sparse_case("product-workspace", product_workspace);
    add_sparse_case("wide-workspace", wide_workspace);
    if (settings.device == ON_GUARDED)
        add_sparse_case("refused-captures", refused_captures);
}
