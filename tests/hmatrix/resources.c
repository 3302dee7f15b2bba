/* What an H-matrix takes: storage, allocations and waits (promise 4); and builds that are cut short. */
#include "hmatrix/model.h"
#include "support/guarded.h"
#include "support/ledger.h"

/* Evenly spread over the unit sphere, along a spiral. */
static sheaf_points sphere(int count)
{
    double(*x)[3] = scratch(count * sizeof *x);
    for (int i = 0; i < count; i++) {
        const double height = (2.0 * i + 1) / count - 1, radius = sqrt(1 - height * height);
        x[i][0] = radius * cos(i * PI * (3 - sqrt(5)));
        x[i][1] = radius * sin(i * PI * (3 - sqrt(5)));
        x[i][2] = height;
    }
    return points_at(x[0], count, 3);
}

static double stored_elements(const sheaf_hmatrix_info *info)
{
    double count = 0;
    for (int64_t k = 0; k < info->leaf_count; k++) {
        const sheaf_leaf l = info->leaves[k];
        count += l.rank < 0 ? (double)l.rows * l.cols : (double)l.rank * (l.rows + l.cols);
    }
    return count;
}

/* The columns of a sample have about their share of the error, so they get twice the tolerance. */
static void expect_sampled_columns(const model *m, random_state *rng, double tolerance)
{
    enum { SAMPLE = 16 };
    double *sources = scratch(3 * sizeof *sources * SAMPLE);
    const matrix units = zeros(m->a.cols, SAMPLE);
    for (int j = 0; j < SAMPLE; j++) {
        const int col = draw_below(rng, m->a.cols);
        *at(units, col, j) = 1;
        for (int k = 0; k < 3; k++)
            sources[3 * j + k] = m->rows.coordinates[3 * col + k];
    }
    const sheaf_points cols = points_at(sources, SAMPLE, 3);
    const double error = relative_error(applied(m, SHEAF_NO_TRANS, units),
                                        kernel_matrix(m->type, &m->rows, &cols, &m->kernel));
    expect(error <= 2 * tolerance, "sampled columns have an error of %.3g", error);
}

/* With the default options, every type is stored in single precision. */
static void storage(const test *self)
{
    random_state rng = random_state_for(self);
    model m = unchecked(self, sphere(3001), (sheaf_kernel){.kind = SHEAF_KERNEL_EXPONENTIAL, .length = 1});
    if (!build(&m))
        return;
    const double narrow = is_complex(m.type) ? 8 : 4, values = narrow * stored_elements(&m.info);
    const double bytes = (double)m.info.bytes, padding = (double)m.info.padding;
    expect(values + padding <= bytes && bytes <= 1.15 * values, "it has %.0f bytes for values of %.0f", bytes,
           values);
    expect(padding >= 0 && padding < 0.05 * bytes, "%.1f%% is padding", 100 * padding / bytes);
    expect(values < 0.4 * narrow * 3001 * 3001, "it has %.0f bytes", bytes);
    expect_sampled_columns(&m, &rng, 1e-4);
    model_end(&m);
}

static void warm_products(const test *self)
{
    random_state rng = random_state_for(self);
    ledger book;
    const test counted = with_ledger(self, &book);
    model m = tabulated(&counted, cloud(&rng, 150, 2, 0), SAME_POINTS);
    const bool built = build(&m);
    for (int i = 0; built && i < 6; i++) {
        const sheaf_transpose trans = SHEAF_NO_TRANS + i / 2;
        name_case("%s, trans %d, %d vectors", self->name, trans, i % 2 ? 6 : 1);
        const matrix x = draw_matrix(&rng, m.type, 150, i % 2 ? 6 : 1), cold = applied(&m, trans, x);
        operand xs = on_device(&m, "x", x), ys = on_device(&m, "y", zeros(150, x.cols));
        const int requests = book.requests;
        const int64_t earlier_waits = waits(m.ctx);
        expect_ok(m.ctx, sheaf_hmatrix_multiply(m.ctx, trans, sheaf_real(1), m.h, &xs.batch, sheaf_real(0),
                                                &ys.batch));
        expect(book.requests == requests, "it allocated %d times", book.requests - requests);
        expect(waits(m.ctx) == earlier_waits, "it waited for the device");
        const matrix warm = zeros(150, x.cols);
        expect(operand_fetch(&ys, m.ctx, &warm) && same_bits(warm, cold), "the warm product differs");
        operand_free(&xs, m.ctx);
        operand_free(&ys, m.ctx);
    }
    model_end(&m);
    close_ledger(&book);
}

/* Each step of a matrix's life that allocates. Host operands need no memory of the test's. */
typedef enum step { BUILD, ADJOINT, SOLVE, IMPORT, STEPS } step;

static sheaf_status take_step(model *m, step which, sheaf_batch *b, sheaf_batch *x)
{
    if (which == BUILD)
        return try_build(m);
    if (which == ADJOINT)
        return sheaf_hmatrix_multiply(m->ctx, SHEAF_CONJ_TRANS, sheaf_real(1), m->h, b, sheaf_real(0), x);
    if (which == SOLVE)
        return sheaf_hmatrix_solve(m->ctx, m->h, SHEAF_BLOCK_JACOBI, b, x, NULL, NULL);
    const sheaf_hacapk_leaf leaves[] = {{1, 1, 1, 5, 6, 9, b->values, b->values},
                                        {2, 0, 1, 5, 1, 5, b->values, NULL}};
    sheaf_hmatrix *h = NULL;
    const sheaf_status status = sheaf_hmatrix_import(m->ctx, m->type, 14, NULL, leaves, LENGTH(leaves), &h);
    sheaf_hmatrix_destroy(h);
    return status;
}

/* Fails the first allocation, then the second, and so on. The step that it hits must succeed when repeated.
 */
static void fail_in_turn(const test *self, model m)
{
    const matrix ones = filled(m.a.rows, 1, 1), solution = zeros(m.a.rows, 1);
    const size_t bytes = sheaf_type_size(m.type) * ones.rows;
    sheaf_batch b = sheaf_batch_strided(m.type, scratch(bytes), ones.rows, 1, 1), x = b;
    x.values = scratch(bytes);
    store_numbers(m.type, b.values, 1, ones.values, ones.rows);
    bool reached = true;
    for (int turn = 1; reached && !enough_complaints(); turn++) {
        ledger book;
        m.ctx = with_ledger(self, &book).ctx;
        guarded_suspend(m.ctx, true);
        book.failing = turn;
        bool good = true;
        for (step which = BUILD; good && which < STEPS; which++) {
            name_case("%s, kind %d, allocation %d, step %d", self->name, m.kernel.kind, turn, which);
            const bool ahead = book.requests < turn;
            sheaf_status status = take_step(&m, which, &b, &x);
            if (ahead && book.requests >= turn && expect_error(m.ctx, status, SHEAF_NO_MEMORY, "memory"))
                status = take_step(&m, which, &b, &x);
            good = expect_ok(m.ctx, status);
        }
        load_numbers(m.type, solution.values, x.values, 1, solution.rows);
        expect(!good || relative_error(product(m.a, solution), ones) < 1e-3, "the solution is wrong");
        reached = book.requests >= turn;
        model_end(&m);
        close_ledger(&book);
    }
}

static void failed_allocations(const test *self)
{
    random_state rng = random_state_for(self);
    model m = tabulated(self, cloud(&rng, 60, 1, 0), SAME_POINTS);
    for (int i = 0; i < m.a.rows; i++)
        *at(m.a, i, i) += 16;
    m.options.checks_all = true;
    const sheaf_kernel kernel = {.kind = SHEAF_KERNEL_LAPLACE, .shift = 0.1};
    fail_in_turn(self, is_complex(self->type) ? m : built_in(self, tube(60), SAME_POINTS, kernel));
}

/* With small leaves there are so many blocks that a few are weighed first, which must leave no trace. */
static void memory_limit(const test *self)
{
    const sheaf_kernel kernel = {.kind = SHEAF_KERNEL_EXPONENTIAL, .length = 1};
    ledger book;
    const test counted = with_ledger(self, &book);
    for (int many = 0; many <= 1; many++) {
        model m = unchecked(&counted, sphere(many ? 1300 : 500), kernel);
        m.options.leaf_size = many ? 8 : 0;
        if (!build(&m))
            break;
        const sheaf_hmatrix_info unlimited = m.info;
        const int64_t limits[] = {1, unlimited.bytes / 2, unlimited.bytes - unlimited.bytes / 10,
                                  2 * unlimited.bytes};
        for (int i = 0; i < LENGTH(limits); i++) {
            m.options.memory_limit = limits[i];
            name_case("%s, %lld of %lld bytes", self->name, (long long)limits[i], (long long)unlimited.bytes);
            if (limits[i] < unlimited.bytes)
                expect_error(m.ctx, try_build(&m), SHEAF_NO_MEMORY, "needs");
            else if (build(&m))
                expect(m.info.bytes == unlimited.bytes && m.info.error == unlimited.error,
                       "the limit changes the matrix");
        }
        model_end(&m);
    }
    close_ledger(&book);
}

typedef struct watcher {
    int calls, stopping_call;
    double done;
} watcher;

static int watch(void *user, double done)
{
    watcher *w = user;
    expect(done >= w->done && done <= 1, "the progress goes from %g to %g", w->done, done);
    w->done = done;
    return ++w->calls == w->stopping_call;
}

static void stopped_builds(const test *self)
{
    random_state rng = random_state_for(self);
    ledger book;
    const test counted = with_ledger(self, &book);
    model m = tabulated(&counted, cloud(&rng, 100, 1, 0), SAME_POINTS);
    watcher w = {0};
    m.options.progress = watch;
    m.options.user = &w;
    const int64_t fills = build(&m) ? m.calls : 0, reports = w.calls;
    expect(reports > 0, "no progress is reported");
    for (int i = 1; i <= fills + reports; i++) {
        name_case("%s, at call %d of %lld fills and then the reports", self->name, i, (long long)fills);
        m.failing_call = i <= fills ? i : 0;
        w = (watcher){.stopping_call = i - (int)fills};
        expect_error(m.ctx, try_build(&m), SHEAF_CALLBACK_FAILED, "");
        expect(i <= fills ? m.calls == i : w.calls == w.stopping_call, "it went on calling");
    }
    w = (watcher){0};
    expect_compressed(&m);
    model_end(&m);
    close_ledger(&book);
}

/* What must wait is refused during a capture, and harms no later call. */
static void pretended_capture(const test *self)
{
    random_state rng = random_state_for(self);
    model m = tabulated(self, cloud(&rng, 80, 1, 0), SAME_POINTS), other = m;
    const matrix h = expect_compressed(&m);
    if (!h.values)
        return;
    operand x = on_device(&m, "x", zeros(80, 1)), y = on_device(&m, "y", zeros(80, 1));
    const sheaf_scalar one = sheaf_real(1);
    expect_ok(m.ctx, sheaf_hmatrix_multiply(m.ctx, SHEAF_NO_TRANS, one, m.h, &x.batch, one, &y.batch));
    guarded_controls_of(m.ctx)->capturing = true;
    expect_ok(m.ctx, sheaf_hmatrix_multiply(m.ctx, SHEAF_NO_TRANS, one, m.h, &x.batch, one, &y.batch));
    expect_error(m.ctx, sheaf_hmatrix_multiply(m.ctx, SHEAF_TRANS, one, m.h, &x.batch, one, &y.batch),
                 SHEAF_BAD_ARGUMENT, "capture");
    expect_error(m.ctx, sheaf_hmatrix_solve(m.ctx, m.h, SHEAF_BLOCK_JACOBI, &x.batch, &y.batch, NULL, NULL),
                 SHEAF_BAD_ARGUMENT, "capture");
    expect_error(m.ctx, try_build(&other), SHEAF_BAD_ARGUMENT, "capture");
    guarded_controls_of(m.ctx)->capturing = false;
    expect_product(&m, h, &rng, SHEAF_TRANS, 1);
    operand_free(&x, m.ctx);
    operand_free(&y, m.ctx);
    model_end(&other);
    model_end(&m);
}

void add_hmatrix_resource_tests(void)
{
    add_slow_test("storage", storage);
    add_for_types("hmatrix", "warm-products", warm_products);
    add_typed(NULL, "hmatrix", "failed-allocations", SHEAF_F64, failed_allocations);
    add_typed(NULL, "hmatrix", "failed-allocations", SHEAF_C64, failed_allocations);
    add_typed(NULL, "hmatrix-cases", "memory-limit", SHEAF_F64, memory_limit);
    add_typed(NULL, "hmatrix-cases", "stopped-builds", SHEAF_F64, stopped_builds);
    if (settings.device == ON_GUARDED)
        add_typed(NULL, "hmatrix-cases", "pretended-capture", SHEAF_F64, pretended_capture);
}
