/* Plans for products with vectors: their lives and their misuse. multiply.c judges their results. */
#include "sparse/model.h"
#include "support/capture.h"
#include "support/guarded.h"
#include "support/ledger.h"

enum { ROWS = 60, COLS = 45 };

/* y = op(A)·x, where dense columns stand for the vectors. */
typedef struct application {
    sheaf_context *ctx;
    sheaf_transpose trans;
    placed a, x, y;
    sheaf_sparse_plan *plan;
} application;

static placed place_column(const test *self, random_state *rng, int rows)
{
    const listing column = with_mean_length(rng, (listing){self->type, rows, 1, .rough = true}, 9);
    return place(self->ctx, encoded(column, plain_form(SHEAF_DENSE)), rng);
}

static application pose_product(const test *self, random_state *rng, sheaf_format format,
                                sheaf_transpose trans)
{
    name_case("%s, format %d, trans %d", self->name, format, trans);
    const listing l = with_mean_length(rng, (listing){self->type, ROWS, COLS, .rough = true}, 4);
    application p = {.ctx = self->ctx, .trans = trans};
    p.a = place(self->ctx, encoded(disordered(rng, l), plain_form(format)), rng);
    p.x = place_column(self, rng, trans == SHEAF_NO_TRANS ? COLS : ROWS);
    p.y = place_column(self, rng, trans == SHEAF_NO_TRANS ? ROWS : COLS);
    return p;
}

static void end_product(application *p, bool has_changed_a)
{
    sheaf_sparse_plan_destroy(p->plan);
    unplace(p->ctx, &p->a, has_changed_a);
    unplace(p->ctx, &p->x, false);
    unplace(p->ctx, &p->y, true);
}

static sheaf_batch vector_of(const placed *column)
{
    const sheaf_sparse *v = &column->matrix;
    sheaf_batch batch = sheaf_batch_strided(v->type, v->values, v->rows, 1, 1);
    batch.memory = SHEAF_DEVICE;
    return batch;
}

static sheaf_status plan_product(application *p, void *storage)
{
    return sheaf_sparse_plan_multiply(p->ctx, p->trans, &p->a.matrix, storage, &p->plan);
}

static sheaf_status follow_plan(void *untyped)
{
    const application *p = untyped;
    const sheaf_batch x = vector_of(&p->x), y = vector_of(&p->y);
    return sheaf_sparse_multiply_planned(p->ctx, p->plan, p->trans, sheaf_real(1), &p->a.matrix, &x,
                                         sheaf_real(0), &y);
}

/* Returns y, and puts back what was there before. */
static sheaf_sparse take_result(const application *p)
{
    const sheaf_sparse result = fetched(p->ctx, &p->y.matrix);
    expect_ok(p->ctx, sheaf_copy_to_device(p->ctx, p->y.live, p->y.image, p->y.bytes));
    return result;
}

static sheaf_sparse unplanned_result(const application *p)
{
    const sheaf_batch x = vector_of(&p->x), y = vector_of(&p->y);
    expect_ok(p->ctx,
              sheaf_sparse_multiply(p->ctx, p->trans, sheaf_real(1), &p->a.matrix, &x, sheaf_real(0), &y));
    return take_result(p);
}

static void expect_result(const application *p, sheaf_sparse due)
{
    const sheaf_sparse got = take_result(p);
    expect(have_same_bytes(&got, &due), "the result differs with a plan");
}

/* The values change after the plan is made, and the indices are spoilt. */
static void warm_plans(const test *self)
{
    random_state rng = random_state_for(self);
    ledger book;
    const test counted = with_ledger(self, &book);
    sheaf_context *ctx = counted.ctx;
    for (int kind = 0; kind < 2 * FORMATS; kind++) {
        application p = pose_product(&counted, &rng, kind / 2, kind % 2 ? SHEAF_TRANS : SHEAF_NO_TRANS);
        sheaf_sparse *a = &p.a.matrix;
        assert_true(expect_ok(ctx, plan_product(&p, NULL)));
        expect_ok(ctx, follow_plan(&p));
        double *values = fetched(ctx, a).values;
        for (int64_t s = 0; s < a->entries; s++)
            values[s] += (double)s;
        expect_ok(ctx, sheaf_copy_to_device(ctx, a->values, values, bytes_of(a, 0)));
        const sheaf_sparse due = unplanned_result(&p);
        for (int k = 1; k < ARRAYS; k++)
            if (bytes_of(a, k))
                expect_ok(
                    ctx, sheaf_copy_to_device(ctx, *array_at(a, k), scratch(bytes_of(a, k)), bytes_of(a, k)));
        const int requests = book.requests;
        const int64_t earlier_waits = waits(ctx);
        call_captured(ctx, follow_plan, &p);
        expect(book.requests == requests, "it allocated %d times", book.requests - requests);
        expect(waits(ctx) == earlier_waits, "it waited for the device");
        expect_result(&p, due);
        end_product(&p, true);
    }
    close_ledger(&book);
}

/* The guarded back end's contexts cannot reach each other's memory. */
static void outlasting_plan(const test *self)
{
    random_state rng = random_state_for(self);
    application p = pose_product(self, &rng, SHEAF_COO, SHEAF_TRANS);
    int64_t bytes = 0;
    expect_ok(p.ctx, sheaf_sparse_plan_bytes(p.ctx, p.trans, &p.a.matrix, &bytes));
    void *storage = to_device(p.ctx, NULL, bytes);
    ledger book;
    p.ctx = with_ledger(self, &book).ctx;
    assert_true(expect_ok(p.ctx, plan_product(&p, storage)));
    close_ledger(&book);
    p.ctx = self->ctx;
    const sheaf_sparse due = unplanned_result(&p);
    expect_ok(p.ctx, follow_plan(&p));
    expect_result(&p, due);
    end_product(&p, false);
    expect_ok(p.ctx, sheaf_free(p.ctx, storage));
}

static void failed_plans(const test *self)
{
    random_state rng = random_state_for(self);
    bool reached = true;
    for (int turn = 1; reached && !enough_complaints(); turn++) {
        ledger book;
        const test counted = with_ledger(self, &book);
        application p = pose_product(&counted, &rng, SHEAF_CSC, SHEAF_NO_TRANS);
        book.failing = book.requests + turn;
        const sheaf_status status = plan_product(&p, NULL);
        reached = book.requests >= book.failing;
        book.failing = 0;
        expect(reached || turn > 1, "the plan took no memory");
        if (reached && expect_error(p.ctx, status, SHEAF_NO_MEMORY, "memory") &&
            expect(!p.plan, "it made one"))
            expect_ok(p.ctx, plan_product(&p, NULL));
        const sheaf_sparse due = unplanned_result(&p);
        expect_ok(p.ctx, follow_plan(&p));
        expect_result(&p, due);
        end_product(&p, false);
        close_ledger(&book);
    }
}

static void refused(application p, const char *words)
{
    expect_error(p.ctx, follow_plan(&p), SHEAF_BAD_ARGUMENT, words);
}

static void bad_plans(const test *self)
{
    sheaf_context *ctx = self->ctx;
    random_state rng = random_state_for(self);
    application p = pose_product(self, &rng, SHEAF_COO, SHEAF_NO_TRANS);
    const sheaf_sparse *a = &p.a.matrix;
    expect_error(ctx, sheaf_sparse_plan_bytes(ctx, p.trans, a, NULL), SHEAF_BAD_ARGUMENT, "bytes is NULL");
    expect_error(ctx, sheaf_sparse_plan_multiply(ctx, p.trans, a, NULL, NULL), SHEAF_BAD_ARGUMENT,
                 "plan is NULL");
    expect_error(ctx, sheaf_sparse_plan_multiply(ctx, 0, a, NULL, &p.plan), SHEAF_BAD_ARGUMENT, "trans");
    expect_error(ctx, plan_product(&p, p.y.live + 4), SHEAF_BAD_ARGUMENT, "not aligned");
    if (settings.device == ON_GUARDED) {
        guarded_controls_of(ctx)->capturing = true;
        expect_error(ctx, plan_product(&p, NULL), SHEAF_BAD_ARGUMENT, "capture");
        guarded_controls_of(ctx)->capturing = false;
    }
    refused(p, "plan is NULL");
    assert_true(expect_ok(ctx, plan_product(&p, NULL)));

    application other = p;
    other.a.matrix.entries--;
    refused(other, "differ from those that the plan was made for");
    other = p;
    other.a.matrix.format = SHEAF_CSR;
    refused(other, "differ from those that the plan was made for");
    other = p;
    other.a.matrix.values = NULL;
    refused(other, "a.values is NULL");
    other = p;
    other.y.matrix.values = a->values;
    refused(other, "overlaps a.values");
    other = (application){.ctx = ctx, .trans = SHEAF_TRANS, .a = p.a, .x = p.y, .y = p.x, .plan = p.plan};
    refused(other, "without transposition");

    sheaf_sparse c;
    other = p;
    assert_true(expect_ok(ctx, sheaf_sparse_plan_sum(ctx, a, a, &c, &other.plan)));
    refused(other, "the plan is for a sum");
    expect_error(ctx, combine(ctx, (pairing){false, 1, 1}, p.plan, a, a, &c), SHEAF_BAD_ARGUMENT,
                 "the plan is for products with vectors");
    sheaf_sparse_plan_destroy(other.plan);
    end_product(&p, false);
}

void add_sparse_plan_tests(void)
{
    add_sparse_case("warm-plans", warm_plans);
    add_sparse_case("failed-plans", failed_plans);
    add_sparse_case("bad-plans", bad_plans);
    if (settings.device != ON_GUARDED)
        add_sparse_case("outlasting-plan", outlasting_plan);
}
