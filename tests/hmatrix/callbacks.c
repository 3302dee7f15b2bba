/* Callbacks with parts that no pivot leads to: small ones, and ones with too many entries to compare all. */
#include "hmatrix/model.h"

enum { SMALL_COUNT = 1000, LARGE_COUNT = 9000, CHECKED_COLS = 8 };

/* The entries are computed as they are asked for. */
typedef struct rule {
    double (*entry)(const struct rule *r, int i, int j);
    int count, period;
    double coupling;
    const double *x;
    int64_t asked;
} rule;

static int fill_by_rule(void *user, const sheaf_entry_block *blocks, int64_t count)
{
    rule *r = user;
    for (const sheaf_entry_block *b = blocks; b < blocks + count; b++) {
        double *next = b->values;
        for (int j = 0; j < b->col_count; j++)
            for (int i = 0; i < b->row_count; i++)
                *next++ = r->entry(r, b->rows[i], b->cols[j]);
        r->asked += (int64_t)b->row_count * b->col_count;
    }
    return 0;
}

/* Compares every `step`th column, from `first` on. */
static void expect_columns(const test *self, rule *r, sheaf_points rows, sheaf_points cols, int first,
                           int step)
{
    const sheaf_kernel kernel = {sizeof kernel, .fill = fill_by_rule, .user = r};
    model m = unchecked(self, rows, kernel);
    if (!expect_ok(m.ctx, sheaf_hmatrix_build(m.ctx, m.type, &rows, cols.size ? &cols : NULL, &kernel,
                                              &m.options, &m.h)))
        return;
    if (describe(&m))
        expect(m.info.error_is_estimate == (r->count == LARGE_COUNT), "error_is_estimate is %d",
               m.info.error_is_estimate);
    const matrix units = zeros(r->count, CHECKED_COLS), wanted = zeros(r->count, CHECKED_COLS);
    for (int k = 0; k < CHECKED_COLS; k++) {
        const int j = (first + k * step) % r->count;
        *at(units, j, k) = 1;
        for (int i = 0; i < r->count; i++)
            *at(wanted, i, k) = r->entry(r, i, j);
    }
    const double error = relative_error(applied(&m, SHEAF_NO_TRANS, units), wanted);
    expect(error <= 10 * 1e-4, "the columns are off by %.3g", error);
    model_end(&m);
}

static double on_a_ring(const rule *r, int i, int j)
{
    const int apart = i > j ? i - j : j - i, d = min32(apart, r->count - apart);
    return d > 30 ? 0 : exp(-d * d / 2.0);
}

static void ring(const test *self)
{
    for (int count = SMALL_COUNT; count <= LARGE_COUNT; count += LARGE_COUNT - SMALL_COUNT) {
        name_case("%s, %d points", self->name, count);
        double *x = scratch(count * sizeof *x);
        for (int i = 0; i < count; i++)
            x[i] = i;
        expect_columns(self, &(rule){on_a_ring, .count = count}, points_at(x, count, 1), SAME_POINTS,
                       count - CHECKED_COLS / 2, 1);
    }
}

/* One point in each period belongs to a second task. */
static double in_tasks(const rule *r, int i, int j)
{
    const double d = r->x[i] - r->x[j];
    return ((i % r->period == 7) == (j % r->period == 7) ? 1 : r->coupling) / (1 + d * d);
}

static void rare_rows(const test *self)
{
    const rule rules[] = {{in_tasks, SMALL_COUNT, 100, .coupling = 0},
                          {in_tasks, LARGE_COUNT, 1000, .coupling = 0},
                          {in_tasks, LARGE_COUNT, 300, .coupling = 0.5}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < LENGTH(rules); k++) {
        rule r = rules[k];
        name_case("%s, one in %d of %d", self->name, r.period, r.count);
        const sheaf_points points = cloud(&rng, r.count, 1, 0);
        r.x = points.coordinates;
        expect_columns(self, &r, points, SAME_POINTS, 7, r.period);
    }
}

static double between_plates(const rule *r, int i, int j)
{
    const double *p = r->x + 3 * i, *q = r->x + 3 * (r->count + j);
    return 1 / (900 + (p[1] - q[1]) * (p[1] - q[1]) + (p[2] - q[2]) * (p[2] - q[2]));
}

/* All leaves of two far plates are about equally near, which must not make the build look at them all. */
static void facing_plates(const test *self)
{
    enum { COUNT = LARGE_COUNT };
    random_state rng = random_state_for(self);
    double(*x)[3] = scratch(2 * sizeof *x * COUNT);
    for (int i = 0; i < 2 * COUNT; i++)
        for (int k = 0; k < 3; k++)
            x[i][k] = k ? draw_unit(&rng) : i < COUNT ? 0 : 30;
    rule r = {between_plates, COUNT, .x = x[0]};
    expect_columns(self, &r, points_at(x[0], COUNT, 3), points_at(x[COUNT], COUNT, 3), 0, 1001);
    expect(r.asked < COUNT * COUNT / 4, "it took %lld entries", (long long)r.asked);
}

void add_hmatrix_callback_tests(void)
{
    add_typed(NULL, "hmatrix-cases", "ring", SHEAF_F64, ring);
    add_typed(NULL, "hmatrix-cases", "rare-rows", SHEAF_F64, rare_rows);
    add_typed(NULL, "hmatrix-cases", "facing-plates", SHEAF_F64, facing_plates);
}
