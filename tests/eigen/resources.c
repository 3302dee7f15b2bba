/* Memory, waiting and misuse. */
#include "steps/merge_steps.h" /* first, since its local names are also the tests' */

#include "eigen/problems.h"
#include "support/capture.h"
#include "support/ledger.h"

#include <string.h>

/* A matrix with a known largest value, and room for its results, on the device. */
typedef struct posed {
    sheaf_context *ctx;
    int n;
    sheaf_batch a, values, vectors;
    int32_t *info;
} posed;

static sheaf_batch on_device(sheaf_context *ctx, sheaf_type type, const void *values, int rows, int cols)
{
    sheaf_batch b =
        sheaf_batch_strided(type, to_device(ctx, values, sheaf_type_size(type) * rows * cols), rows, cols, 1);
    b.memory = SHEAF_DEVICE;
    return b;
}

/* All ones, plus 2 on the diagonal. */
static posed pose_typed(sheaf_context *ctx, sheaf_type type, int n)
{
    const size_t size = sheaf_type_size(type);
    char *a = scratch(size * n * n);
    for (int64_t e = 0; e < (int64_t)n * n; e++)
        set_real_entry(type, a + e * size, 0, e % (n + 1) ? 1 : 3);
    return (posed){ctx,
                   n,
                   on_device(ctx, type, a, n, n),
                   on_device(ctx, real_type(type), NULL, n, 1),
                   on_device(ctx, type, NULL, n, n),
                   to_device(ctx, NULL, sizeof(int32_t))};
}

static posed pose(sheaf_context *ctx, int n)
{
    return pose_typed(ctx, SHEAF_F64, n);
}

static void expect_largest(const posed *p)
{
    const sheaf_type type = p->values.type;
    const void *values = from_device(p->ctx, p->values.values, sheaf_type_size(type) * p->n);
    const double least = real_entry(type, values, 0), most = real_entry(type, values, p->n - 1);
    const double bound = is_single(type) ? 1e-2 : 1e-9;
    expect(fabs(most - (p->n + 2)) < bound && fabs(least - 2) < bound, "the values are %g to %g", least,
           most);
}

static void drop(const posed *p)
{
    void *const memory[] = {p->a.values, p->values.values, p->vectors.values, p->info};
    for (int k = 0; k < LENGTH(memory); k++)
        expect_ok(p->ctx, sheaf_free(p->ctx, memory[k]));
}

static sheaf_status solve_whole(void *state)
{
    const posed *p = state;
    return sheaf_eigh(p->ctx, SHEAF_LOWER, &p->a, &p->values, &p->vectors, p->info);
}

static void workspace(const test *self)
{
    enum { N = 2048 };
    (void)self;
    for (int way = 0; way < 3; way++) {
        sheaf_context *ctx = NULL;
        assert_int_equal(open_context(&ctx), SHEAF_OK);
        posed own = pose(ctx, N);
        expect_ok(ctx, way == 2 ? sheaf_eigh_contexts(&ctx, 1, SHEAF_LOWER, &own.a, 0, N, &own.values,
                                                      &own.vectors, own.info)
                                : sheaf_eigh(ctx, SHEAF_LOWER, &own.a, &own.values, way ? &own.vectors : NULL,
                                             own.info));
        const double squares = (double)sheaf_workspace_size(ctx) / sizeof(double) / N / N;
        expect(squares < (way ? 4 : 1), "way %d takes %.2f·n² numbers", way, squares);
        expect_largest(&own);
        drop(&own);
        sheaf_destroy(ctx);
    }
}

static void warm_call(const test *self, int n)
{
    ledger book;
    const test own = with_ledger(self, &book);
    posed p = pose_typed(own.ctx, self->type, n);
    const size_t bytes = sheaf_type_size(p.values.type) * n;
    expect_ok(own.ctx, solve_whole(&p));
    expect_ok(own.ctx, sheaf_copy_to_device(own.ctx, p.values.values, scratch(bytes), bytes));
    const int requests = book.requests;
    const int64_t before = waits(own.ctx);
    call_captured(own.ctx, solve_whole, &p);
    expect(book.requests == requests && waits(own.ctx) == before, "a warm call allocated or waited");
    expect_largest(&p);
    drop(&p);
    close_ledger(&book);
}

/* A GPU takes another way from 256 to 512. */
static void warm_calls(const test *self)
{
    static const int orders[] = {390, 256, 511, 512, 513};
    for (int k = 0; k < (settings.device == ON_CUDA ? LENGTH(orders) : 1); k++) {
        name_case("%s, order %d", self->name, orders[k]);
        warm_call(self, orders[k]);
    }
}

static sheaf_status reduce_and_spread(const posed *p, sheaf_context **contexts, const sheaf_batch *parts)
{
    sheaf_reflectors *q = NULL;
    const sheaf_batch e = sheaf_batch_view(p->vectors, 0, 0, p->n, 1);
    sheaf_status status = sheaf_tridiagonalize(p->ctx, SHEAF_LOWER, &p->a, &p->values, &e, &q, p->info);
    expect(!q == (status != SHEAF_OK), "there are reflectors after a failure, or none without");
    if (status == SHEAF_OK)
        status = sheaf_back_transform_contexts(contexts, 2, q, SHEAF_LEFT, SHEAF_NO_TRANS, parts);
    sheaf_reflectors_destroy(q);
    return status != SHEAF_OK
               ? status
               : sheaf_eigh_contexts(contexts, 2, SHEAF_LOWER, &p->a, 0, p->n, &p->values, parts, p->info);
}

/* On either rank. */
static void failing_allocations(const test *self)
{
    for (int rank = 0; rank < 2; rank++)
        for (int failing = 1, failed = 1; failed; failing++) {
            name_case("%s, request %d of rank %d", self->name, failing, rank);
            ledger books[2];
            sheaf_context *contexts[] = {with_ledger(self, &books[0]).ctx, with_ledger(self, &books[1]).ctx};
            const posed p = pose(contexts[0], 100), other = pose(contexts[1], 100);
            const sheaf_batch parts[] = {sheaf_batch_view(p.vectors, 0, 0, 100, 37),
                                         sheaf_batch_view(other.vectors, 0, 0, 100, 63)};
            books[rank].failing = books[rank].requests + failing;
            const sheaf_status status = reduce_and_spread(&p, contexts, parts);
            failed = books[rank].requests >= books[rank].failing;
            if (failed) {
                expect_error(p.ctx, status, SHEAF_NO_MEMORY, "out of memory");
                expect_ok(p.ctx, reduce_and_spread(&p, contexts, parts));
            }
            expect_largest(&p);
            drop(&p);
            drop(&other);
            close_ledger(&books[0]);
            close_ledger(&books[1]);
        }
}

/* The vectors of a long band would fit no machine. Nothing is touched before that is known. */
static void too_little_memory(const test *self)
{
    enum { N = 1 << 22 };
    sheaf_context *ctx = self->ctx;
    const sheaf_batch band = on_device(ctx, SHEAF_F64, NULL, 1, N),
                      values = on_device(ctx, SHEAF_F64, NULL, N, 1);
    const sheaf_batch vector = on_device(ctx, SHEAF_F64, NULL, N, 1);
    int32_t *info = to_device(ctx, NULL, sizeof *info);
    sheaf_reflectors *q = NULL;
    expect_error(ctx, sheaf_eigh_band(ctx, SHEAF_LOWER, &band, 0, 1, &values, &vector, info), SHEAF_NO_MEMORY,
                 "order 4194304 needs");
    expect_error(ctx, sheaf_tridiagonalize_band(ctx, SHEAF_LOWER, &band, &values, &vector, &q, info),
                 SHEAF_NO_MEMORY, "reflectors of order 4194304 need");
    drop(&(posed){ctx, N, band, values, vector, info});
}

static void misuse(const test *self)
{
    sheaf_context *contexts[2], *ctx = self->ctx;
    open_contexts(self, contexts, 2);
    const posed p = pose(ctx, 6), other = pose(contexts[1], 6);
    const sheaf_batch short_values = sheaf_batch_view(p.values, 0, 0, 2, 1),
                      wide = sheaf_batch_view(p.a, 0, 0, 5, 6);
    const sheaf_batch parts[] = {p.vectors, sheaf_batch_view(other.vectors, 0, 0, 5, 2)},
                      twice[] = {p.vectors, other.vectors};
    const sheaf_batch no_rows = sheaf_batch_view(p.a, 0, 0, 0, 6);
    sheaf_batch single = p.vectors, none = p.vectors;
    single.type = SHEAF_C128;
    single.cols = 3;
    none.count = 0;
    sheaf_reflectors *q = NULL;
#define REFUSED(call, words) expect_error(ctx, call, SHEAF_BAD_ARGUMENT, words)
    REFUSED(sheaf_eigh_range(ctx, SHEAF_LOWER, &p.a, 2, 7, &p.values, NULL, p.info), "end <= 6");
    REFUSED(sheaf_eigh_range(ctx, SHEAF_LOWER, &p.a, -1, 2, &p.values, NULL, p.info), "0 <= first");
    REFUSED(sheaf_eigh_range(ctx, SHEAF_LOWER, &p.a, 3, 2, &p.values, NULL, p.info), "first <= end");
    REFUSED(sheaf_eigh_range(ctx, SHEAF_LOWER, &p.a, 0, 3, &short_values, NULL, p.info), "at least 3");
    REFUSED(sheaf_eigh_range(ctx, SHEAF_LOWER, &p.a, 0, 3, &p.values, &p.vectors, p.info), "has 6 columns");
    REFUSED(sheaf_eigh_range(ctx, SHEAF_LOWER, &wide, 0, 3, &p.values, NULL, p.info), "square");
    REFUSED(sheaf_eigh_range(ctx, 0, &p.a, 0, 3, &p.values, NULL, p.info), "triangle");
    REFUSED(sheaf_eigh_band(ctx, SHEAF_LOWER, &no_rows, 0, 3, &p.values, NULL, p.info), "no rows");
    REFUSED(sheaf_eigh_team(ctx, NULL, SHEAF_LOWER, &p.a, 0, 3, &p.values, NULL, p.info), "team is NULL");
    REFUSED(sheaf_eigh_contexts(contexts, 2, SHEAF_LOWER, &p.a, 0, 6, &p.values, parts, p.info), "rank 1: ");
    REFUSED(sheaf_eigh_contexts(contexts, 2, SHEAF_LOWER, &p.a, 0, 6, &p.values, twice, p.info),
            "have 12 columns");
    REFUSED(sheaf_eigh_contexts(contexts, 2, SHEAF_LOWER, NULL, 0, 6, &p.values, NULL, p.info), "a is NULL");
    REFUSED(sheaf_eigh_contexts(contexts, 0, SHEAF_LOWER, &p.a, 0, 6, &p.values, NULL, p.info), "count is 0");
    REFUSED(sheaf_eigh_contexts((sheaf_context *[]){ctx, ctx}, 2, SHEAF_LOWER, &p.a, 0, 6, &p.values, NULL,
                                p.info),
            "again");
    REFUSED(sheaf_tridiagonalize(ctx, SHEAF_LOWER, &p.a, &p.values, &short_values, &q, p.info),
            "e: matrix 0");
    REFUSED(sheaf_back_transform(ctx, NULL, SHEAF_LEFT, SHEAF_NO_TRANS, &p.vectors), "q is NULL");
    REFUSED(sheaf_tridiagonalize(ctx, SHEAF_LOWER, &p.a, &p.values, &p.values, &q, p.info), "overlaps d");
    const sheaf_batch e = sheaf_batch_view(p.vectors, 0, 0, 6, 1);
    expect_ok(ctx, sheaf_tridiagonalize(ctx, SHEAF_LOWER, &p.a, &p.values, &e, &q, p.info));
    REFUSED(sheaf_back_transform(ctx, q, SHEAF_LEFT, SHEAF_NO_TRANS, &wide), "c has 5 rows");
    REFUSED(sheaf_back_transform(ctx, q, SHEAF_LEFT, SHEAF_NO_TRANS, &none), "must be 1");
    if (type_is_built(SHEAF_C128))
        REFUSED(sheaf_back_transform(ctx, q, SHEAF_LEFT, SHEAF_NO_TRANS, &single), "c.type");
    REFUSED(sheaf_back_transform_contexts(contexts, 2, q, SHEAF_LEFT, SHEAF_NO_TRANS, parts), "rank 1: ");
    expect_error(contexts[1],
                 sheaf_back_transform(contexts[1], q, SHEAF_LEFT, SHEAF_NO_TRANS, &other.vectors),
                 SHEAF_BAD_ARGUMENT, "another context");
    sheaf_reflectors_destroy(q);
    sheaf_reflectors_destroy(NULL);
    drop(&p);
    drop(&other);
    close_contexts(contexts, 2);
}

void add_eigen_resource_tests(void)
{
    add_test("eigen-cases", "misuse", SHEAF_F64, misuse);
    if (settings.small)
        return;
    add_for_types("eigen", "warm-calls", warm_calls);
    add_test("eigen-cases", "failing-allocations", SHEAF_F64, failing_allocations);
    add_test("eigen-cases", "too-little-memory", SHEAF_F64, too_little_memory);
    add_test("huge", "eigen-workspace", SHEAF_F64, workspace);
}
