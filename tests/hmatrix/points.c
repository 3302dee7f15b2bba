/* Points that repeat, line up or clump, of which a random sample misses the rare ones; and rows and columns
 * of small scale. */
#include "hmatrix/model.h"

typedef enum family { ROUNDED, LINES, SITES, RARE_SITES, CLUMPS, STRAYS, MOSTLY_ROUNDED, FAMILIES } family;

enum { SITE_COUNT = 100 };

static const char *const family_names[FAMILIES] = {"rounded",       "parallel lines", "repeated sites",
                                                   "rare sites",    "clumps",         "a line with strays",
                                                   "mostly rounded"};

static double coordinate(family kind, random_state *rng, int axis, const double *site, bool rare)
{
    const double x = draw_unit(rng);
    switch (kind) {
    case ROUNDED:
        return round(10 * x) / 10;
    case LINES:
        return axis ? floor(8 * x) / 8 : x;
    case CLUMPS:
        return site[axis] + x * pow(10, -2 - 4 * site[0]);
    case STRAYS:
        return axis ? rare * 2e-3 * x : x;
    case MOSTLY_ROUNDED:
        return rare ? x : round(5 * x) / 5;
    default:
        return site[axis];
    }
}

/* Half of the time they are turned off the axes. */
static sheaf_points draw_points(family kind, random_state *rng, int count, int dimensions)
{
    double sites[SITE_COUNT][3], *x = scratch(sizeof *x * count * dimensions);
    for (int i = 0; i < 3 * SITE_COUNT; i++)
        sites[i / 3][i % 3] = draw_unit(rng);
    const double angle = draw_below(rng, 2) ? 0.6 : 0;
    for (double *p = x; p < x + count * dimensions; p += dimensions) {
        const double *site = sites[(int)(SITE_COUNT * pow(draw_unit(rng), kind == RARE_SITES ? 6 : 1))];
        const bool rare = !draw_below(rng, 50);
        for (int k = 0; k < dimensions; k++)
            p[k] = coordinate(kind, rng, k, site, rare);
        const number turned = make_number(p[0], p[1]) * cexp(I * angle);
        p[0] = creal(turned);
        p[1] = cimag(turned);
    }
    return points_at(x, count, dimensions);
}

/* Double precision takes each family three times, and the other types a few. */
static void point_families(const test *self)
{
    enum { COUNT = 640 };
    random_state rng = random_state_for(self);
    const int turns = self->type == SHEAF_F64 ? 3 * FAMILIES : FAMILIES / 2;
    for (int turn = 0; turn < turns * settings.rounds; turn++) {
        scratch_block *mark = scratch_mark();
        const family kind = self->type == SHEAF_F64 ? turn % FAMILIES : draw_below(&rng, FAMILIES);
        const int dimensions = 2 + !draw_below(&rng, 3);
        const sheaf_kernel kernel = {.kind = turn % 2 ? SHEAF_KERNEL_GAUSSIAN : SHEAF_KERNEL_EXPONENTIAL,
                                     .length = 0.1 * pow(3, draw_below(&rng, 3))};
        const sheaf_points rows = draw_points(kind, &rng, COUNT, dimensions);
        model m = built_in(
            self, rows, turn % 5 == 4 ? draw_points(kind, &rng, COUNT / 2, dimensions) : SAME_POINTS, kernel);
        m.options.leaf_size = 20;
        m.options.tolerance = is_single(m.type) ? 1e-5 : pow(100, -3 - draw_below(&rng, 3));
        name_case("%s, turn %d, %s in %d dimensions, length %g", self->name, turn, family_names[kind],
                  dimensions, kernel.length);
        expect_compressed(&m);
        model_end(&m);
        scratch_release(mark);
    }
}

/* The worst error of a row, beside its own norm. */
static double row_error(matrix found, matrix wanted)
{
    const matrix errors = transformed(difference(found, wanted), SHEAF_TRANS),
                 rows = transformed(wanted, SHEAF_TRANS);
    double worst = 0;
    for (int i = 0; i < rows.cols; i++)
        worst = worse(worst, column_norm(errors, i) / column_norm(rows, i));
    return worst;
}

/* Rows, or columns, are scaled down: those of a region, every 70th, or each by its own factor. */
static void small_scales(const test *self)
{
    enum { COUNT = 400 };
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 6; turn++) {
        name_case("%s, turn %d", self->name, turn);
        scratch_block *mark = scratch_mark();
        const sheaf_transpose trans = turn % 2 ? SHEAF_TRANS : SHEAF_NO_TRANS;
        model m = tabulated(self, cloud(&rng, COUNT, 2, 0), SAME_POINTS);
        const matrix a = m.a;
        for (int i = 0; i < COUNT; i++) {
            const double factors[] = {m.rows.coordinates[2 * i] < 0.3 ? 1e-9 : 1, i % 70 ? 1 : 1e-5,
                                      pow(1e-7, draw_unit(&rng))};
            for (int j = 0; j < COUNT; j++)
                *at(a, i, j) *= factors[turn / 2];
        }
        round_to(m.type, a);
        m.a = transformed(a, trans);
        const matrix h = expect_compressed(&m);
        const double error = h.values ? row_error(transformed(h, trans), a) : 0;
        expect(error <= 10 * 1e-4, "a line is off by %.3g of its norm", error);
        model_end(&m);
        scratch_release(mark);
    }
}

/* Half of the points lie so far from the triangles that their rows are 1e-6 of the others. */
static void far_field(const test *self)
{
    enum { COUNT = 120 };
    random_state rng = random_state_for(self);
    double *x = scratch(3 * sizeof *x * COUNT);
    for (int i = 0; i < 3 * COUNT; i++)
        x[i] = (i < 3 * COUNT / 2 ? 1 : 1e6) * (i % 3 ? 0.2 : 1) * draw_unit(&rng);
    model m = built_in(self, points_at(x, COUNT, 3), tube(60), (sheaf_kernel){.kind = SHEAF_KERNEL_LAPLACE});
    const matrix h = expect_compressed(&m);
    const double error = h.values ? row_error(h, m.a) : 0;
    expect(error <= 10 * 1e-4, "a row is off by %.3g of its norm", error);
    model_end(&m);
}

void add_hmatrix_point_tests(void)
{
    add_slow_test("point-families", point_families);
    add_slow_test("small-scales", small_scales);
    add_slow_test("far-field", far_field);
}
