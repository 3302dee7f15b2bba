/* sheaf-demo: solves every element's own system on a distorted mesh of mixed order, as one ragged batch. */
#include "../harness/reference.h"
#include "../harness/support.h"
#include "element.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESH_SIDE = 64, COUNT = MESH_SIDE * MESH_SIDE, RUNS = 5 };
enum { X_STREAM, Y_STREAM, ORDER_STREAM };

static const double MAX_BACKWARD_ERROR = 1e-14;
static const double DISTORTION = 0.45; /* under half a cell, which keeps every cell convex */

void dposv_(const char *triangle, const int *n, const int *r, double *a, const int *lda, double *b,
            const int *ldb, int *info, size_t triangle_length);
void openblas_set_num_threads(int threads);

/* The systems on the host, each directly after the last. */
typedef struct systems {
    int32_t sizes[COUNT];
    int64_t matrix_offsets[COUNT + 1], load_offsets[COUNT + 1];
    int smallest, largest;
    double *matrices, *loads;
    size_t matrix_bytes, load_bytes;
} systems;

static element mesh_element(int index)
{
    element e = {.order = 1 + (int)(random_bits(ORDER_STREAM, index) % MAX_ORDER)};
    for (int j = 0; j < 2; j++) {
        for (int i = 0; i < 2; i++) {
            const int x = index % MESH_SIDE + i, y = index / MESH_SIDE + j, vertex = x + y * (MESH_SIDE + 1);
            e.corners[j][i].x = (x + DISTORTION * random_entry(X_STREAM, vertex)) / MESH_SIDE;
            e.corners[j][i].y = (y + DISTORTION * random_entry(Y_STREAM, vertex)) / MESH_SIDE;
        }
    }
    return e;
}

static const systems *assemble(arena *host)
{
    systems *s = arena_take(host, sizeof *s);
    *s = (systems){.smallest = INT32_MAX};
    for (int i = 0; i < COUNT; i++) {
        const element e = mesh_element(i);
        const int n = s->sizes[i] = element_unknowns(&e);
        s->matrix_offsets[i + 1] = s->matrix_offsets[i] + (int64_t)n * n;
        s->load_offsets[i + 1] = s->load_offsets[i] + n;
        s->smallest = n < s->smallest ? n : s->smallest;
        s->largest = n > s->largest ? n : s->largest;
    }
    s->matrix_bytes = s->matrix_offsets[COUNT] * sizeof(double);
    s->load_bytes = s->load_offsets[COUNT] * sizeof(double);
    s->matrices = arena_take(host, s->matrix_bytes);
    s->loads = arena_take(host, s->load_bytes);
#pragma omp parallel for schedule(dynamic, MESH_SIDE)
    for (int i = 0; i < COUNT; i++) {
        const element e = mesh_element(i);
        element_assemble(&e, s->matrices + s->matrix_offsets[i], s->loads + s->load_offsets[i]);
    }
    return s;
}

static double worst_backward_error(const systems *s, arena *host, const double *solutions)
{
    inner_product *y = arena_take(host, s->largest * sizeof *y);
    double worst = 0;
    for (int k = 0; k < COUNT; k++) {
        const double *a = s->matrices + s->matrix_offsets[k], *x = solutions + s->load_offsets[k];
        const int n = s->sizes[k];
        memset(y, 0, n * sizeof *y);
        for (int j = 0; j < n; j++)
            for (int i = 0; i < n; i++)
                add_term(&y[i], a[i + j * n], x[j]);
        worst = worse(worst, backward_error(n, y, x, s->loads + s->load_offsets[k]));
    }
    return worst;
}

/* Each of the next two returns its best time, and leaves the solutions on the host. */
static double time_lapack(const systems *s, arena *host, double *solutions)
{
    double *factors = arena_take(host, s->matrix_bytes);
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        memcpy(factors, s->matrices, s->matrix_bytes);
        memcpy(solutions, s->loads, s->load_bytes);
        const double start = seconds_on(CLOCK_MONOTONIC);
        for (int i = 0; i < COUNT; i++) {
            const int n = s->sizes[i], one = 1;
            int info = 0;
            dposv_("L", &n, &one, factors + s->matrix_offsets[i], &n, solutions + s->load_offsets[i], &n,
                   &info, 1);
        }
        best = fmin(best, seconds_on(CLOCK_MONOTONIC) - start);
    }
    return best;
}

static double time_sheaf(const systems *s, arena *device, double *solutions)
{
    sheaf_context *ctx = device->ctx;
    const int32_t *sizes = arena_copy(device, s->sizes, sizeof s->sizes);
    int32_t *info = arena_take(device, COUNT * sizeof *info);
    sheaf_batch a = sheaf_batch_ragged(SHEAF_F64, NULL, sizes, sizes, s->largest, s->largest, COUNT);
    sheaf_batch b = sheaf_batch_ragged(SHEAF_F64, NULL, sizes, NULL, s->largest, 1, COUNT);
    a.memory = b.memory = SHEAF_DEVICE;
    a.values = arena_copy(device, s->matrices, s->matrix_bytes);
    a.offsets = arena_copy(device, s->matrix_offsets, sizeof s->matrix_offsets);
    b.values = arena_take(device, s->load_bytes);
    b.offsets = arena_copy(device, s->load_offsets, sizeof s->load_offsets);

    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        require(ctx, sheaf_copy_to_device(ctx, b.values, s->loads, s->load_bytes));
        const double start = seconds_on(CLOCK_MONOTONIC);
        require(ctx, sheaf_solve_positive(ctx, SHEAF_LOWER, &a, &b, info));
        require(ctx, sheaf_synchronize(ctx));
        best = fmin(best, seconds_on(CLOCK_MONOTONIC) - start);
    }
    require(ctx, sheaf_copy_to_host(ctx, solutions, b.values, s->load_bytes));
    arena_rewind(device, NULL);
    return best;
}

/* Prints one solver's line. Returns whether it was accurate: a failed system's solution is NaN. */
static bool report(const char *solver, double seconds, double lapack_seconds, double error)
{
    printf("%-34s %9.3f %10.1fx %21.1e\n", solver, 1e3 * seconds, lapack_seconds / seconds, error);
    return error < MAX_BACKWARD_ERROR;
}

int main(int argc, char **argv)
{
    if (argc > 2 || (argc == 2 && argv[1][0] == '-'))
        quit(EXIT_USAGE, "usage: sheaf-demo [auto|cpu|cuda[:N]]");
    static arena host, device;
    host.ctx = open_device("cpu");
    sheaf_context *ctx = device.ctx = open_device(argc == 2 ? argv[1] : "auto");
    const bool on_cpu = is_cpu(ctx);
    const systems *s = assemble(&host);
    double *solutions = arena_take(&host, s->load_bytes);

    printf("Device:  %s (%s)\n", sheaf_device_name(ctx), sheaf_device_description(ctx));
    printf("Batch:   %d finite elements of orders 1 to %d: stiffness plus mass on distorted quadrilaterals\n",
           COUNT, MAX_ORDER);
    printf("Systems: %d to %d unknowns, %.0f MB in double, solved by Cholesky; best of %d runs\n\n",
           s->smallest, s->largest, 1e-6 * (double)s->matrix_bytes, RUNS);
    printf("%-34s %9s %11s %21s\n", "", "time, ms", "speed", "worst backward error");

    openblas_set_num_threads(1);
    const double lapack = time_lapack(s, &host, solutions);
    report("Loop over LAPACK's dposv, 1 thread", lapack, lapack, worst_backward_error(s, &host, solutions));

    /* On the CPU, first with as many threads as the loop has. */
    const int all_threads = sheaf_threads(ctx);
    bool is_accurate = true;
    for (int pass = 0; pass < (on_cpu && all_threads > 1 ? 2 : 1); pass++) {
        char solver[40] = "Sheaf, operands already on the GPU";
        if (on_cpu) {
            require(ctx, sheaf_set_threads(ctx, pass == 0 ? 1 : all_threads));
            snprintf(solver, sizeof solver, "Sheaf, %d thread%s", sheaf_threads(ctx), pass == 0 ? "" : "s");
        }
        const double seconds = time_sheaf(s, &device, solutions);
        is_accurate &= report(solver, seconds, lapack, worst_backward_error(s, &host, solutions));
    }
    if (!is_accurate)
        quit(EXIT_WRONG, "Sheaf's backward error is not under %g", MAX_BACKWARD_ERROR);
    arena_close(&device);
    arena_close(&host);
    return EXIT_SUCCESS;
}
