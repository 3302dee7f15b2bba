/* Misuse is refused, with a message that names the argument. */
#include "hmatrix/model.h"

#include <string.h>

/* Builds `good` with one change. */
#define EXPECT_REFUSED(good, change, words)                                                                  \
    do {                                                                                                     \
        model m = (good);                                                                                    \
        (change);                                                                                            \
        expect_refused(&m, #change, words);                                                                  \
    } while (0)

static void expect_refused(model *m, const char *change, const char *words)
{
    name_case("hmatrix-cases, %s", change);
    expect_error(m->ctx, try_build(m), SHEAF_BAD_ARGUMENT, words);
    model_end(m);
}

static const double *spoiled(const double *values, int count, int place, double value)
{
    double *copy = memcpy(scratch(count * sizeof *copy), values, count * sizeof *copy);
    copy[place] = value;
    return copy;
}

static void bad_points(const test *self)
{
    random_state rng = random_state_for(self);
    const sheaf_points rows = cloud(&rng, 30, 2, 0);
    const model good = tabulated(self, rows, cloud(&rng, 20, 2, 0));
    EXPECT_REFUSED(good, m.rows.size = 8, "rows.size");
    EXPECT_REFUSED(good, m.rows.count = -1, "count");
    EXPECT_REFUSED(good, m.rows.dimensions = 0, "dimensions");
    EXPECT_REFUSED(good, m.cols.dimensions = 4, "dimensions");
    EXPECT_REFUSED(good, m.cols.dimensions = 1, "dimensions");
    EXPECT_REFUSED(good, m.cols.coordinates = NULL, "coordinates");

    const double values[] = {NAN, INFINITY, -2e60}, *boxes = scratch(30 * 4 * sizeof *boxes);
    const model mesh = built_in(self, tube(12), SAME_POINTS, (sheaf_kernel){.kind = SHEAF_KERNEL_LAPLACE});
    for (int i = 0; i < LENGTH(values); i++) {
        EXPECT_REFUSED(good, m.rows.coordinates = spoiled(rows.coordinates, 60, 59, values[i]), "29");
        EXPECT_REFUSED(good, m.cols.coordinates = spoiled(rows.coordinates, 60, 34, values[i]), "17");
        EXPECT_REFUSED(good, m.rows.boxes = spoiled(boxes, 120, 119, values[i]), "29");
        EXPECT_REFUSED(mesh, m.rows.triangles = spoiled(mesh.rows.triangles, 108, 107, values[i]), "11");
    }
    EXPECT_REFUSED(mesh, m.rows.dimensions = 2, "dimensions");
    EXPECT_REFUSED(mesh, m.rows = cloud(&rng, 12, 3, 0), "triangles");
}

static void bad_kernels(const test *self)
{
    random_state rng = random_state_for(self);
    const sheaf_kernel kernel = {.kind = SHEAF_KERNEL_MATERN, .length = 1, .smoothness = 1, .shift = 1};
    const model points = built_in(self, cloud(&rng, 9, 1, 0), SAME_POINTS, kernel);
    EXPECT_REFUSED(points, m.type = SHEAF_I32, "type");
    EXPECT_REFUSED(points, m.type = 0, "type");
    EXPECT_REFUSED(points, m.kernel.size = 0, "kernel.size");
    EXPECT_REFUSED(points, m.kernel.kind = 6, "kind");
    EXPECT_REFUSED(points, m.kernel.kind = SHEAF_KERNEL_CALLBACK, "fill");
    EXPECT_REFUSED(points, m.kernel.length = 0, "length");
    EXPECT_REFUSED(points, m.kernel.length = NAN, "length");
    EXPECT_REFUSED(points, m.kernel.length = 1e101, "length");
    EXPECT_REFUSED(points, m.kernel.smoothness = 0, "smoothness");
    EXPECT_REFUSED(points, m.kernel.smoothness = 101, "smoothness");
    EXPECT_REFUSED(points, m.kernel.smoothness = NAN, "smoothness");
    EXPECT_REFUSED(points, m.kernel.shift = INFINITY, "shift");
    EXPECT_REFUSED(points, m.cols = cloud(&rng, 9, 1, 0), "shift");
    EXPECT_REFUSED(tabulated(self, points.rows, SAME_POINTS), m.kernel.memory = 2, "memory");

    const model waves = built_in(self, tube(6), SAME_POINTS, (sheaf_kernel){.kind = SHEAF_KERNEL_HELMHOLTZ});
    EXPECT_REFUSED(waves, m.kernel.wavenumber = -1, "wavenumber");
    EXPECT_REFUSED(waves, m.kernel.wavenumber = NAN, "wavenumber");
    EXPECT_REFUSED(waves, m.kernel.wavenumber = 1e300, "wavenumber"); /* its quadrature would never end */
    if (type_is_built(SHEAF_F64))
        EXPECT_REFUSED(waves, m.type = SHEAF_F64, "complex");
}

static void bad_options(const test *self)
{
    random_state rng = random_state_for(self);
    const model good = tabulated(self, cloud(&rng, 9, 1, 0), SAME_POINTS);
    EXPECT_REFUSED(good, m.options.size = 16, "options.size");
    EXPECT_REFUSED(good, m.options.tolerance = 0.9 * tightest(m.type), "tolerance");
    EXPECT_REFUSED(good, m.options.tolerance = 1, "tolerance");
    EXPECT_REFUSED(good, m.options.tolerance = -1e-4, "tolerance");
    EXPECT_REFUSED(good, m.options.tolerance = NAN, "tolerance");
    EXPECT_REFUSED(good, m.options.admissibility = -1, "admissibility");
    EXPECT_REFUSED(good, m.options.admissibility = NAN, "admissibility");
    EXPECT_REFUSED(good, m.options.leaf_size = 7, "leaf_size");
    EXPECT_REFUSED(good, m.options.leaf_size = 1025, "leaf_size");
    EXPECT_REFUSED(good, m.options.memory_limit = -1, "memory_limit");
}

static void null_arguments(const test *self)
{
    random_state rng = random_state_for(self);
    sheaf_context *ctx = self->ctx;
    const sheaf_points rows = cloud(&rng, 9, 1, 0);
    const sheaf_kernel kernel = {.size = sizeof kernel, .kind = SHEAF_KERNEL_GAUSSIAN, .length = 1};
    sheaf_hmatrix *h = NULL;
    expect(sheaf_hmatrix_build(NULL, self->type, &rows, NULL, &kernel, NULL, &h) == SHEAF_BAD_ARGUMENT,
           "no context");
    expect_error(ctx, sheaf_hmatrix_build(ctx, self->type, NULL, NULL, &kernel, NULL, &h), SHEAF_BAD_ARGUMENT,
                 "rows");
    expect_error(ctx, sheaf_hmatrix_build(ctx, self->type, &rows, NULL, NULL, NULL, &h), SHEAF_BAD_ARGUMENT,
                 "kernel");
    expect_error(ctx, sheaf_hmatrix_build(ctx, self->type, &rows, NULL, &kernel, NULL, NULL),
                 SHEAF_BAD_ARGUMENT, "NULL");
    expect_error(ctx, sheaf_hmatrix_import(ctx, self->type, 0, NULL, NULL, 0, NULL), SHEAF_BAD_ARGUMENT,
                 "NULL");
    expect_ok(ctx, sheaf_hmatrix_build(ctx, self->type, &rows, NULL, &kernel, NULL, &h));

    sheaf_hmatrix_info info = {.size = sizeof info}, short_info = {.size = 8};
    expect(sheaf_hmatrix_describe(NULL, &info) == SHEAF_BAD_ARGUMENT &&
               sheaf_hmatrix_describe(h, NULL) == SHEAF_BAD_ARGUMENT &&
               sheaf_hmatrix_describe(h, &short_info) == SHEAF_BAD_ARGUMENT && !short_info.rows,
           "sheaf_hmatrix_describe takes a bad argument");
    sheaf_hmatrix_info first_info = {.size = offsetof(sheaf_hmatrix_info, tolerance)};
    expect(sheaf_hmatrix_describe(h, &first_info) == SHEAF_OK && first_info.rows == 9 &&
               !first_info.tolerance,
           "sheaf_hmatrix_describe does not keep to the size that it is given");
    sheaf_hmatrix_destroy(h);
    sheaf_hmatrix_destroy(NULL);
}

/* The product and the solve must both refuse these, and leave y as it is. */
static void expect_operands_refused(sheaf_context *ctx, sheaf_hmatrix *h, const sheaf_batch *x,
                                    const sheaf_batch *y, const char *words)
{
    name_case("hmatrix-cases, operands with \"%s\"", words);
    expect_error(ctx, sheaf_hmatrix_multiply(ctx, SHEAF_NO_TRANS, sheaf_real(1), h, x, sheaf_real(0), y),
                 SHEAF_BAD_ARGUMENT, words);
    expect_error(ctx, sheaf_hmatrix_solve(ctx, h, SHEAF_BLOCK_JACOBI, x, y, NULL, NULL), SHEAF_BAD_ARGUMENT,
                 words);
    expect(!y || *(const double *)y->values == 7, "the output has changed");
}

static void bad_operands(const test *self)
{
    random_state rng = random_state_for(self);
    model m = tabulated(self, cloud(&rng, 9, 1, 0), SAME_POINTS);
    model oblong = tabulated(self, m.rows, cloud(&rng, 8, 1, 0));
    sheaf_context *ctx = self->ctx, *other = NULL;
    const double in[18] = {1};
    double out[18] = {7};
    const sheaf_batch x = sheaf_batch_strided(SHEAF_F64, in, 9, 1, 1),
                      y = sheaf_batch_strided(SHEAF_F64, out, 9, 1, 1);
    const sheaf_batch short_x = sheaf_batch_strided(SHEAF_F64, in, 8, 1, 1),
                      short_y = sheaf_batch_strided(SHEAF_F64, out, 8, 1, 1);
    const sheaf_batch wide = sheaf_batch_strided(SHEAF_F64, in, 9, 2, 1);
    const sheaf_batch two_x = sheaf_batch_strided(SHEAF_F64, in, 9, 1, 2),
                      two_y = sheaf_batch_strided(SHEAF_F64, out, 9, 1, 2);
    const sheaf_batch single_x = sheaf_batch_strided(SHEAF_F32, in, 9, 1, 1),
                      single_y = sheaf_batch_strided(SHEAF_F32, out, 9, 1, 1);
    if (build(&m) && build(&oblong) && expect_ok(other, open_context(&other))) {
        expect_operands_refused(ctx, NULL, &x, &y, "NULL");
        expect_operands_refused(ctx, m.h, NULL, &y, "NULL");
        expect_operands_refused(ctx, m.h, &x, NULL, "NULL");
        expect_operands_refused(ctx, m.h, &short_x, &y, "8");
        expect_operands_refused(ctx, m.h, &x, &short_y, "8");
        expect_operands_refused(ctx, m.h, &short_x, &short_y, "8");
        expect_operands_refused(ctx, m.h, &wide, &y, "2");
        expect_operands_refused(ctx, m.h, &two_x, &two_y, "one matrix");
        expect_operands_refused(ctx, m.h, &single_x, &single_y, type_is_built(SHEAF_F32) ? "type" : "");
        expect_operands_refused(other, m.h, &x, &y, "context");
        const sheaf_scalar one = sheaf_real(1), imaginary = {0, 1};
        expect_error(ctx, sheaf_hmatrix_multiply(ctx, 0, one, m.h, &x, one, &y), SHEAF_BAD_ARGUMENT, "trans");
        expect_error(ctx, sheaf_hmatrix_multiply(ctx, SHEAF_TRANS, imaginary, m.h, &x, one, &y),
                     SHEAF_BAD_ARGUMENT, "alpha");
        expect_error(ctx, sheaf_hmatrix_multiply(ctx, SHEAF_TRANS, one, m.h, &x, imaginary, &y),
                     SHEAF_BAD_ARGUMENT, "beta");
        expect_error(ctx, sheaf_hmatrix_multiply(ctx, SHEAF_TRANS, one, oblong.h, &short_x, one, &y),
                     SHEAF_BAD_ARGUMENT, "8");
        expect_error(ctx, sheaf_hmatrix_solve(ctx, m.h, 2, &x, &y, NULL, NULL), SHEAF_BAD_ARGUMENT,
                     "preconditioner");
        expect_error(ctx,
                     sheaf_hmatrix_solve(ctx, oblong.h, SHEAF_NO_PRECONDITIONER, &x, &short_y, NULL, NULL),
                     SHEAF_BAD_ARGUMENT, "square");
    }
    sheaf_destroy(other);
    model_end(&oblong);
    model_end(&m);
}

void add_hmatrix_argument_tests(void)
{
    add_typed(NULL, "hmatrix-cases", "bad-points", SHEAF_F64, bad_points);
    add_typed(NULL, "hmatrix-cases", "bad-kernels", SHEAF_C128, bad_kernels);
    add_for_types("hmatrix-cases", "bad-options", bad_options);
    add_typed(NULL, "hmatrix-cases", "null-arguments", SHEAF_F64, null_arguments);
    add_typed(NULL, "hmatrix-cases", "bad-operands", SHEAF_F64, bad_operands);
}
