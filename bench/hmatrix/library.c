/* The cases that call the library, on vectors in device memory. */
#include "trial.h"

#include "../harness/bandwidth.h"
#include "../harness/report.h"
#include "io/mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct surface {
    int32_t count; /* of triangles */
    double *corners, tolerance;
    sheaf_hmatrix *h;
    sheaf_batch x, y;
    sheaf_krylov_result result;
} surface;

static surface load_surface(const mesh_cases *mesh)
{
    static io_error error;
    io_mesh read = {0};
    surface s = {.tolerance = mesh->tolerance, .result = {.size = sizeof s.result}};
    if (mesh->level < 0 ? mesh_read(&read, mesh->source, &error) : mesh_sphere(&read, mesh->level, &error))
        s.corners = mesh_corners(&read, &error);
    if (!s.corners)
        quit(error.fault == IO_BAD_INPUT ? EXIT_USAGE : EXIT_RESOURCES, "%s", error.text);
    s.count = read.count;
    mesh_free(&read);
    return s;
}

static int destroy(const contender *self)
{
    surface *s = self->state;
    sheaf_hmatrix_destroy(s->h);
    s->h = NULL;
    return 0;
}

static int build(const contender *self)
{
    surface *s = self->state;
    const sheaf_points points = {
        .size = sizeof points, .count = s->count, .dimensions = 3, .triangles = s->corners};
    const sheaf_kernel kernel = {.size = sizeof kernel, .kind = SHEAF_KERNEL_LAPLACE};
    const sheaf_hmatrix_options how = {.size = sizeof how, .tolerance = s->tolerance};
    return then_wait(self->ctx,
                     sheaf_hmatrix_build(self->ctx, SHEAF_F64, &points, NULL, &kernel, &how, &s->h));
}

/* y = A·x */
static int multiply(const contender *self)
{
    const surface *s = self->state;
    return (int)sheaf_hmatrix_multiply(self->ctx, SHEAF_NO_TRANS, sheaf_real(1), s->h, &s->x, sheaf_real(0),
                                       &s->y);
}

/* x = A⁻¹·y, by GMRES to the matrix's tolerance. */
static int solve(const contender *self)
{
    surface *s = self->state;
    const sheaf_krylov_options how = {.size = sizeof how, .tolerance = s->tolerance};
    return then_wait(
        self->ctx, sheaf_hmatrix_solve(self->ctx, s->h, SHEAF_BLOCK_JACOBI, &s->y, &s->x, &how, &s->result));
}

static contender time_alone(const testbed *bed, method how, stage step, surface *s)
{
    contender sheaf = {.name = "Sheaf", .stages = {step}, .state = s, .ctx = bed->ctx};
    take_turns(bed, how, &sheaf, 1);
    return sheaf;
}

/* Checks y = A·x on exact rows, and the library's own estimate of its error. */
static void check_rows(testbed *bed, contender *sheaf, double estimate)
{
    if (sheaf->fault[0])
        return;
    const surface *s = sheaf->state;
    const double *x = arena_fetch(&bed->host, bed->ctx, s->x.values, s->count * sizeof *x);
    const double *y = arena_fetch(&bed->host, bed->ctx, s->y.values, s->count * sizeof *y);
    const double error = error_on_rows(s->corners, s->count, x, y);
    append(sheaf->remark, "error %.1e as estimated, %.1e on exact rows", estimate, error);
    if (!(error <= MAX_ERROR_RATIO * s->tolerance && estimate <= s->tolerance))
        append(sheaf->fault, "wrong result: %s", sheaf->remark);
}

/* For a potential of 1. */
static void run_solve(testbed *bed, const char *name, surface *s)
{
    const double *ones = arena_repeat(&bed->host, &(double){1}, sizeof *ones, s->count);
    s->y = testbed_columns(bed, ones, s->count, 1);
    contender sheaf = time_alone(bed, (method){.runs = bed->options.builds}, (stage){.call = solve}, s);
    check_rows(bed, &sheaf, s->result.residual);
    append(sheaf.remark, "; %d iterations", s->result.iterations);
    report_time(bed, name, &sheaf, NULL);
}

void run_library(testbed *bed, const mesh_cases *mesh)
{
    const char *const *names = mesh->names;
    const double read_rate = names[H_MULTIPLY] && !bed->options.no_peer ? read_bandwidth(bed) : 0;
    surface s = load_surface(mesh);
    s.y = s.x = testbed_columns(bed, random_vector(&bed->host, s.count), s.count, 1);
    s.y.values = arena_repeat(&bed->operands, &(double){NAN}, sizeof(double), s.count);
    require(bed->operands.ctx, sheaf_synchronize(bed->operands.ctx));

    contender built = time_alone(bed, (method){.runs = names[H_BUILD] ? bed->options.builds : 1},
                                 (stage){.prepare = destroy, .call = build}, &s);
    if (built.fault[0])
        quit(EXIT_RESOURCES, "%s: %s", mesh->source, built.fault);
    sheaf_hmatrix_info info = {.size = sizeof info};
    require(bed->ctx, sheaf_hmatrix_describe(s.h, &info));
    const double bytes = (double)info.bytes;

    /* The product checks the matrix, so it runs once even if it is not timed. */
    const method products = {
        .runs = names[H_MULTIPLY] ? bed->runs : 0, .warm_up = WARM_UP, .clock = DEVICE_CLOCK};
    contender product = time_alone(bed, products, (stage){.call = multiply}, &s);
    check_rows(bed, &product, info.error);
    memcpy(built.fault, product.fault, FAULT_SIZE);
    printf("%d triangles at %g; %s\n    ranks: mean %.1f, largest %d; %.1f MB, with %.1f%% of padding\n",
           s.count, s.tolerance, product.remark, info.mean_rank, info.largest_rank, 1e-6 * bytes,
           100 * (double)info.padding / bytes);

    if (names[H_BUILD])
        report_time(bed, names[H_BUILD], &built, NULL);
    if (names[H_BYTES])
        report_value(bed, names[H_BYTES], &built, bytes / s.count);
    if (names[H_MULTIPLY]) {
        const contender memory = {.name = "memory", .seconds = bytes / read_rate};
        snprintf(product.remark, FAULT_SIZE, "%.1f GB/s", bytes / nanoseconds(&product));
        report_time(bed, names[H_MULTIPLY], &product, read_rate > 0 ? &memory : NULL);
    }
    if (names[H_SOLVE])
        run_solve(bed, names[H_SOLVE], &s);
    sheaf_hmatrix_destroy(s.h);
    free(s.corners);
}
