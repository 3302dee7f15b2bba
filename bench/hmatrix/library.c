/* The cases that call the library, on vectors in device memory. */
#include "../gpu.h"
#include "study.h"

#include <math.h>
#include <stdlib.h>

typedef struct subject {
    sheaf_context *ctx;
    clockid_t clock;
    const study *mesh;
    int32_t count;
    double *corners;
    sheaf_hmatrix *h;
    sheaf_hmatrix_info info;
    double *x, *y; /* on the host */
    sheaf_batch device_x, device_y;
} subject;

static sheaf_batch place_vector(bench *s, const double *values, int32_t count)
{
    const void *copy = arena_copy(&s->bed.operands, values, count * sizeof *values);
    sheaf_batch batch = sheaf_batch_strided(SHEAF_F64, copy, count, 1, 1);
    batch.memory = SHEAF_DEVICE;
    return batch;
}

/* x is random, and y is NaN. */
static subject load(bench *s, const study *mesh)
{
    static io_error error;
    io_mesh surface = {0};
    subject u = {
        .ctx = s->bed.operands.ctx, .clock = s->bed.clock, .mesh = mesh, .info = {.size = sizeof u.info}};
    if (mesh->level < 0 ? mesh_read(&surface, mesh->source, &error)
                        : mesh_sphere(&surface, mesh->level, &error))
        u.corners = mesh_corners(&surface, &error);
    if (!u.corners)
        quit(error.fault == IO_BAD_INPUT ? EXIT_USAGE : EXIT_RESOURCES, "%s", error.text);
    u.count = surface.count;
    mesh_free(&surface);

    u.x = arena_take(&s->bed.host, u.count * sizeof *u.x);
    u.y = arena_repeat(&s->bed.host, &(double){NAN}, sizeof *u.y, u.count);
    for (int32_t i = 0; i < u.count; i++)
        u.x[i] = random_entry(0, i);
    u.device_x = place_vector(s, u.x, u.count);
    u.device_y = place_vector(s, u.y, u.count);
    return u;
}

static double time_builds(subject *u, int runs)
{
    const sheaf_points points = {sizeof points, u->count, 3, .triangles = u->corners};
    const sheaf_kernel kernel = {sizeof kernel, .kind = SHEAF_KERNEL_LAPLACE};
    const sheaf_hmatrix_options options = {sizeof options, .tolerance = u->mesh->tolerance};
    double best = INFINITY;
    for (int run = 0; run < runs; run++) {
        sheaf_hmatrix_destroy(u->h);
        const double start = seconds_on(u->clock);
        require(u->ctx, sheaf_hmatrix_build(u->ctx, SHEAF_F64, &points, NULL, &kernel, &options, &u->h));
        require(u->ctx, sheaf_synchronize(u->ctx));
        best = fmin(best, seconds_on(u->clock) - start);
    }
    require(u->ctx, sheaf_hmatrix_describe(u->h, &u->info));
    return best;
}

/* The first run warms up. The device is idle when the clock starts, so the host's share of a call counts. */
static double time_products(const subject *u, gpu *g, int runs)
{
    double best = INFINITY;
    for (int run = 0; run <= runs; run++) {
        if (g)
            gpu_start_clock(g, sheaf_stream(u->ctx));
        const double start = seconds_on(u->clock);
        require(u->ctx, sheaf_hmatrix_multiply(u->ctx, SHEAF_NO_TRANS, sheaf_real(1), u->h, &u->device_x,
                                               sheaf_real(0), &u->device_y));
        const double seconds = g ? gpu_stop_clock(g, sheaf_stream(u->ctx)) : seconds_on(u->clock) - start;
        require(u->ctx, sheaf_synchronize(u->ctx));
        best = run ? fmin(best, seconds) : best;
    }
    require(u->ctx, sheaf_copy_to_host(u->ctx, u->y, u->device_y.values, u->count * sizeof *u->y));
    return best;
}

/* GMRES to the matrix's tolerance, for a potential of 1. */
static void study_solve(bench *s, const subject *u)
{
    const double *ones = arena_repeat(&s->bed.host, &(double){1}, sizeof *ones, u->count);
    const sheaf_batch b = place_vector(s, ones, u->count);
    const sheaf_krylov_options options = {sizeof options, .tolerance = u->mesh->tolerance};
    sheaf_krylov_result result = {.size = sizeof result};
    double best = INFINITY;
    for (int run = 0; run < s->builds; run++) {
        const double start = seconds_on(u->clock);
        const sheaf_status status =
            sheaf_hmatrix_solve(u->ctx, u->h, SHEAF_BLOCK_JACOBI, &b, &u->device_x, &options, &result);
        if (status != SHEAF_NO_CONVERGENCE)
            require(u->ctx, status);
        require(u->ctx, sheaf_synchronize(u->ctx));
        best = fmin(best, seconds_on(u->clock) - start);
    }
    require(u->ctx, sheaf_copy_to_host(u->ctx, u->x, u->device_x.values, u->count * sizeof *u->x));
    const double error = error_on_rows(u->corners, u->count, u->x, ones);
    report(s, u->mesh, H_SOLVE, result.residual <= options.tolerance && error <= LEEWAY * options.tolerance,
           1e9 * best, 0, "%d iterations, residual %.1e, on exact rows %.1e", result.iterations,
           result.residual, error);
}

void study_library(bench *s, const study *mesh)
{
    const bool *wanted = mesh->wanted;
    if (wanted[H_MULTIPLY] && !s->without_peer && s->read_bandwidth == 0) {
        s->read_bandwidth = limits_measure_reading(&s->bed, sheaf_threads(s->bed.operands.ctx));
        printf("memory is read at %.1f GB/s\n", 1e-9 * s->read_bandwidth);
    }
    subject u = load(s, mesh);
    const sheaf_hmatrix_info *info = &u.info;
    const double build = time_builds(&u, wanted[H_BUILD] ? s->builds : 1), bytes = (double)info->bytes;
    const double product = time_products(&u, s->bed.gpu, wanted[H_MULTIPLY] ? s->bed.runs : 0);
    const double error = error_on_rows(u.corners, u.count, u.x, u.y);
    const bool right = error <= LEEWAY * mesh->tolerance && info->error <= mesh->tolerance;
    printf("%s: %d triangles at %g; error %.1e as estimated, %.1e in a product\n", mesh->name, u.count,
           mesh->tolerance, info->error, error);

    report(s, mesh, H_BUILD, right, 1e9 * build, 0, "ranks: mean %.1f, largest %d", info->mean_rank,
           info->largest_rank);
    report(s, mesh, H_BYTES, right, bytes / u.count, 0, "%.1f MB, with %.1f%% of padding", 1e-6 * bytes,
           100 * (double)info->padding / bytes);
    if (s->without_peer)
        report(s, mesh, H_MULTIPLY, right, 1e9 * product, 0, "%.1f GB/s", 1e-9 * bytes / product);
    else if (wanted[H_MULTIPLY])
        report(s, mesh, H_MULTIPLY, right, 1e9 * product, 1e9 * bytes / s->read_bandwidth,
               "%.1f GB/s, %.0f%% of memory", 1e-9 * bytes / product,
               100 * bytes / product / s->read_bandwidth);
    if (wanted[H_SOLVE])
        study_solve(s, &u);
    sheaf_hmatrix_destroy(u.h);
    free(u.corners);
    arena_rewind(&s->bed.operands, NULL);
    arena_rewind(&s->bed.host, NULL);
}
