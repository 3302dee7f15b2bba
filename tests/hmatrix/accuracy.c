/* ‖A − H‖ ≤ tolerance·‖A‖, for each source of entries, and the error that the build reports. */
#include "hmatrix/model.h"

#include <stdio.h>

/* From the loosest tolerance to the tightest. Small runs take 1e-4, where doubles are stored narrow. */
static void expect_tolerances(const test *self, model m, const char *what)
{
    const double tolerances[] = {1e-4, tightest(m.type), 1e-2, 3e-8};
    const int count = settings.tiny ? 1 : settings.small ? 2 : LENGTH(tolerances) - is_single(m.type);
    for (int i = 0; i < count; i++) {
        name_case("%s, %s, %dx%d, tolerance %g", self->name, what, m.a.rows, m.a.cols, tolerances[i]);
        scratch_block *mark = scratch_mark();
        m.options.tolerance = tolerances[i];
        if (expect_compressed(&m).values && tolerances[i] >= 1e-4)
            expect(m.info.low_rank_leaves > 0, "nothing is compressed");
        scratch_release(mark);
    }
    model_end(&m);
}

static void gaussian(const test *self)
{
    random_state rng = random_state_for(self);
    const sheaf_kernel wide = {.kind = SHEAF_KERNEL_GAUSSIAN, .length = 0.3, .shift = 0.25};
    const sheaf_kernel short_range = {.kind = SHEAF_KERNEL_GAUSSIAN, .length = 0.01};
    expect_tolerances(self, built_in(self, cloud(&rng, sized(170, 60), 2, 0), SAME_POINTS, wide), "shifted");
    if (!settings.small)
        expect_tolerances(self, built_in(self, cloud(&rng, 150, 1, 0), SAME_POINTS, short_range),
                          "underflowing");
}

static void exponential(const test *self)
{
    random_state rng = random_state_for(self);
    const sheaf_kernel kernel = {.kind = SHEAF_KERNEL_EXPONENTIAL, .length = 0.4};
    const sheaf_points rows = cloud(&rng, sized(210, 70), 3, 0), cols = cloud(&rng, sized(133, 45), 3, 0.4);
    expect_tolerances(self, built_in(self, rows, cols, kernel), "two sets");
}

static void materns(const test *self)
{
    /* K₁(1) and K₂(2), from Abramowitz and Stegun's table 9.8, vouch for the oracle. */
    expect(fabs(matern(1, 1) - 0.6019072302) < 1e-10 && fabs(matern(2, 2) - 2 * 0.2537597546) < 1e-9,
           "the oracle is wrong");
    static const double smoothnesses[] = {2.5, 0.8, 0.5, 1.5, 0.05, 3.5, 7, 99.5};
    random_state rng = random_state_for(self);
    for (int i = 0; i < sized(LENGTH(smoothnesses), 2); i++) {
        name_case("%s, smoothness %g", self->name, smoothnesses[i]);
        const sheaf_kernel kernel = {
            .kind = SHEAF_KERNEL_MATERN, .length = 0.2, .smoothness = smoothnesses[i], .shift = i % 2};
        model m = built_in(self, cloud(&rng, 50, 1 + i % 3, 0), SAME_POINTS, kernel);
        m.options.tolerance = tightest(m.type);
        expect_compressed(&m);
        model_end(&m);
    }
}

static void laplace(const test *self)
{
    const sheaf_kernel kernel = {.kind = SHEAF_KERNEL_LAPLACE, .wavenumber = 9 /* is ignored */};
    expect_tolerances(self, built_in(self, tube(sized(150, 72)), SAME_POINTS, kernel), "a tube");
}

static void helmholtz(const test *self)
{
    random_state rng = random_state_for(self);
    sheaf_kernel kernel = {.kind = SHEAF_KERNEL_HELMHOLTZ, .wavenumber = 7, .shift = 0.01};
    expect_tolerances(self, built_in(self, tube(sized(90, 72)), SAME_POINTS, kernel), "a tube");
    kernel = (sheaf_kernel){.kind = SHEAF_KERNEL_HELMHOLTZ, .wavenumber = 40};
    if (!settings.small)
        expect_tolerances(self, built_in(self, cloud(&rng, 50, 3, 0.5), tube(72), kernel), "field points");
}

/* Points at `offset` from the corners, the edges' middles and the centroid; one of each in the triangle's
 * plane.
 */
static sheaf_points around(random_state *rng, const double *corners, double offset)
{
    static const double shares[][3] = {{1, 0, 0},     {0, 1, 0},     {0, 0, 1},      {0.5, 0.5, 0},
                                       {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.3, 0.3, 0.4}};
    const int count = 2 * LENGTH(shares);
    double *coordinates = scratch(sizeof *coordinates * 3 * count);
    for (int i = 0; i < count; i++) {
        const double turn = 2 * PI * draw_unit(rng), rise = i % 2 ? PI * (draw_unit(rng) - 0.5) : 0;
        const double direction[] = {cos(turn) * cos(rise), sin(turn) * cos(rise), sin(rise)},
                     *w = shares[i / 2];
        for (int k = 0; k < 3; k++)
            coordinates[3 * i + k] =
                w[0] * corners[k] + w[1] * corners[3 + k] + w[2] * corners[6 + k] + offset * direction[k];
    }
    return points_at(coordinates, count, 3);
}

/* In a whole mesh the large entries hide the errors of the small. Here all of a matrix's are alike. */
static void expect_single_triangles(const test *self, sheaf_kernel kernel)
{
    static const double shapes[][9] = {{0, 0, 0, 1, 0, 0, 0.4, 0.9, 0},
                                       {0, 0, 0, 1, 0, 0, 1, 0.002, 0},    /* a needle */
                                       {0, 0, 0, 0.4, 0.002, 0, 1, 0, 0}}; /* a cap, turned the other way */
    static const double offsets[] = {0, 1e-7, 0.03, 0.7, 2, 5, 15, 60, 400};
    const double tolerances[] = {1e-2, 1e-4, is_single(self->type) ? 1e-6 : 1e-8, 1e-12};
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(shapes) * LENGTH(offsets); i++) {
        const sheaf_points triangle = {sizeof triangle, 1, 3, .triangles = shapes[i % LENGTH(shapes)]};
        const double offset = offsets[i / LENGTH(shapes)];
        model m = built_in(self, around(&rng, triangle.triangles, offset), triangle, kernel);
        for (int t = 0; t < LENGTH(tolerances) - is_single(m.type); t++) {
            name_case("%s, shape %d at %g, wavenumber %g", self->name, i % LENGTH(shapes), offset,
                      kernel.wavenumber);
            m.options.tolerance = tolerances[t];
            expect_compressed(&m);
        }
        model_end(&m);
    }
}

static void triangles(const test *self)
{
    /* At a right angle with legs of 1, the integral of 1/r is √2·log(1 + √2). */
    const double right[] = {0, 0, 0, 1, 0, 0, 0, 1, 0}, exact = sqrt(2) * log(1 + sqrt(2)) / (4 * PI);
    expect(cabs(triangle_integral(SHEAF_F64, (point){0}, right, 0) - exact) < 1e-15, "the oracle is wrong");
    static const double wavenumbers[] = {0, 0.05, 1, 8};
    if (!is_complex(self->type))
        expect_single_triangles(self, (sheaf_kernel){.kind = SHEAF_KERNEL_LAPLACE});
    for (int i = 0; is_complex(self->type) && i < LENGTH(wavenumbers); i++)
        expect_single_triangles(self,
                                (sheaf_kernel){.kind = SHEAF_KERNEL_HELMHOLTZ, .wavenumber = wavenumbers[i]});
}

static void host_callback(const test *self)
{
    random_state rng = random_state_for(self);
    for (int dimensions = sized(1, 3); dimensions <= 3; dimensions++) {
        const sheaf_points rows = cloud(&rng, sized(161, 70), dimensions, 0);
        const sheaf_points cols = dimensions == 2 ? cloud(&rng, 230, dimensions, -0.3) : SAME_POINTS;
        char what[32];
        snprintf(what, sizeof what, "%d dimensions", dimensions);
        expect_tolerances(self, tabulated(self, rows, cols), what);
    }
}

static void device_callback(const test *self)
{
    random_state rng = random_state_for(self);
    const sheaf_points rows = cloud(&rng, 70, 1, 0), cols = cloud(&rng, 53, 1, 0.2);
    model m = tabulated(self, rows, cols);
    const matrix from_host = expect_compressed(&m);
    m.kernel.memory = SHEAF_DEVICE;
    const matrix h = expect_compressed(&m);
    expect(h.values && from_host.values && same_bits(h, from_host),
           "the callback's memory changes the matrix");
    model_end(&m);
}

static void tree_options(const test *self)
{
    static const int leaf_sizes[] = {8, 0, 33, 1024};
    static const double admissibilities[] = {100, 0, 0.3, 1};
    random_state rng = random_state_for(self);
    model m = tabulated(self, cloud(&rng, 301, 2, 0), SAME_POINTS);
    for (int i = 0; i < LENGTH(leaf_sizes); i++) {
        name_case("%s, leaf_size %d, admissibility %g", self->name, leaf_sizes[i], admissibilities[i]);
        m.options.leaf_size = leaf_sizes[i];
        m.options.admissibility = admissibilities[i];
        if (expect_compressed(&m).values)
            expect((m.info.leaf_count == 1) == (leaf_sizes[i] == 1024), "it has %lld leaves",
                   (long long)m.info.leaf_count);
    }
    model_end(&m);
}

/* Each point stands for an interval, within which the entries are rough. Only the boxes tell. */
static void boxes(const test *self)
{
    enum { COUNT = 200 };
    random_state rng = random_state_for(self);
    model m = tabulated(self, cloud(&rng, COUNT, 1, 0), SAME_POINTS);
    double(*intervals)[2] = scratch(COUNT * sizeof *intervals);
    const double *x = m.rows.coordinates;
    for (int j = 0; j < COUNT; j++) {
        const double reach = j % 67 ? 0.001 : 0.3;
        intervals[j][0] = x[j] - reach;
        intervals[j][1] = x[j] + reach;
        for (int i = 0; i < COUNT; i++)
            *at(m.a, i, j) += fabs(x[i] - x[j]) < reach && !draw_below(&rng, 20);
    }
    round_to(m.type, m.a);
    m.rows.boxes = intervals[0];
    expect_compressed(&m);
    model_end(&m);
}

/* One block that is many tiles long. Beside the comparison with all, it needs under half of its entries. */
static void far_sets(const test *self)
{
    random_state rng = random_state_for(self);
    const sheaf_points rows = cloud(&rng, sized(700, 270), 3, 0), cols = cloud(&rng, sized(290, 70), 3, 1.4);
    model m = tabulated(self, rows, cols);
    for (int tight = 0; tight <= 1; tight++) {
        m.options.tolerance = tight ? tightest(m.type) : 1e-4;
        if (expect_compressed(&m).values && !tight && !settings.small)
            expect(m.entries < (int64_t)element_count(m.a) * 3 / 2 && m.calls < 200,
                   "it took %lld entries in %lld calls", (long long)m.entries, (long long)m.calls);
    }
    model_end(&m);
}

/* The estimate is held to a factor of 2, and the count of all entries to a tenth; both beyond rounding. A
 * callback has all compared unasked. */
static void reported_error(const test *self)
{
    const double tolerances[] = {1e-2, 1e-4, is_single(self->type) ? 1e-5 : 1e-9};
    random_state rng = random_state_for(self);
    const sheaf_points points = cloud(&rng, sized(260, 70), 2, 0);
    const model models[] = {
        built_in(self, points, SAME_POINTS, (sheaf_kernel){.kind = SHEAF_KERNEL_EXPONENTIAL, .length = 1}),
        tabulated(self, points, SAME_POINTS)};
    for (int i = 0; i < sized(3 * LENGTH(tolerances), 3); i++) {
        model m = models[i % 3 / 2];
        m.options.tolerance = tolerances[i / 3];
        m.options.checks_all = i % 3 == 1;
        name_case("%s, tolerance %g, checks_all %d", self->name, m.options.tolerance, m.options.checks_all);
        const matrix h = expect_compressed(&m);
        if (!h.values)
            continue;
        const double error = relative_error(m.a, h), factor = i % 3 ? 1.1 : 2,
                     noise = 4 * unit_roundoff(m.type);
        expect(m.info.error <= factor * error + noise && error <= factor * m.info.error + noise,
               "it reports an error of %.3g for %.3g", m.info.error, error);
        expect(m.info.error_is_estimate == (i % 3 == 0) && m.info.tolerance == m.options.tolerance,
               "error_is_estimate is %d, and the tolerance %g", m.info.error_is_estimate, m.info.tolerance);
        model_end(&m);
    }
}

void add_hmatrix_accuracy_tests(void)
{
    add_for_types("hmatrix", "gaussian", gaussian);
    add_for_types("hmatrix", "laplace", laplace);
    if (settings.tiny)
        return;
    add_typed(NULL, "hmatrix", "helmholtz", SHEAF_C64, helmholtz);
    add_typed(NULL, "hmatrix", "helmholtz", SHEAF_C128, helmholtz);
    add_for_types("hmatrix", "exponential", exponential);
    add_for_types("hmatrix", "matern", materns);
    add_for_types("hmatrix", "host-callback", host_callback);
    add_for_types("hmatrix", "device-callback", device_callback);
    add_for_types("hmatrix", "far-sets", far_sets);
    add_slow_test("reported-error", reported_error);
    if (settings.small)
        return;
    add_slow_test("triangles", triangles);
    add_slow_test("tree-options", tree_options);
    add_for_types("hmatrix", "boxes", boxes);
}
