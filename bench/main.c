/* sheaf-bench: times Sheaf beside its peers. */
#include "blas.h"
#include "gpu.h"
#include "run.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* OPENBLAS_CORETYPE can slow the peer, and OpenBLAS has read it before main starts. */
static void restart_without_coretype(char **argv)
{
    if (!getenv("OPENBLAS_CORETYPE"))
        return;
    unsetenv("OPENBLAS_CORETYPE");
    execvp(argv[0], argv);
    quit(EXIT_RESOURCES, "cannot restart without OPENBLAS_CORETYPE: %s", strerror(errno));
}

static void print_heading(bench *b, sheaf_context *ctx)
{
    const testbed *bed = &b->bed;
    require(ctx, sheaf_set_threads(ctx, b->options.threads));
    printf("%s (%s)", bed->device, sheaf_device_description(ctx));
    if (!bed->on_gpu)
        printf(", threads: %d, %s MKL", sheaf_threads(ctx), bed->mkl.handle ? "with" : "without");
    if (!b->options.no_limit && (bed->gpu || !bed->on_gpu)) {
        b->hardware = limits_measure(&b->bed, sheaf_threads(ctx));
        printf(": %.0f GB/s, %.0f GFlop/s in double, %.0f in single", 1e-9 * b->hardware.bandwidth,
               1e-9 * b->hardware.double_peak, 1e-9 * b->hardware.single_peak);
    }
    putchar('\n');
}

/* Returns the number of cases that failed. */
static int run_all(bench *b, sheaf_context *ctx, const bench_case *cases, int count)
{
    const options *o = &b->options;
    testbed *bed = &b->bed;
    if (o->cpu_time && (bed->on_gpu || o->threads != 1 || o->gain))
        quit(EXIT_USAGE, "--cpu-time is for one thread on the CPU");
    bed->runs = o->runs;
    bed->clock = o->cpu_time ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
    bed->openblas = blas_open_linked();
    if (!bed->on_gpu && o->mkl && o->mkl[0])
        bed->mkl = mkl_open(o->mkl);
    b->results = csv_open(o->csv, ctx);
    bed->host.ctx = open_device("cpu");
    bed->operands.ctx = open_device(o->on_host ? "cpu" : bed->device);
    if (bed->on_gpu && !o->on_host)
        bed->gpu = gpu_open(bed->operands.ctx);
    print_heading(b, ctx);

    int failures = 0;
    for (int i = 0; i < count; i++)
        failures += o->cliffs ? !run_cliffs(b, &cases[i]) : isnan(run_case(b, &cases[i])) != 0;

    csv_close(&b->results);
    if (bed->gpu)
        gpu_close(bed->gpu);
    arena_close(&bed->operands);
    arena_close(&bed->host);
    return failures;
}

int main(int argc, char **argv)
{
    restart_without_coretype(argv);
    static bench b;
    b.options = options_parse(argc, argv);
    sheaf_context *ctx = open_device(b.options.device);
    b.bed.device = sheaf_device_name(ctx);
    b.bed.on_gpu = strcmp(b.bed.device, "cpu") != 0;

    int count = 0;
    bench_case *cases = options_cases(&b.options, b.bed.on_gpu, &count);
    for (int i = 0; b.options.list && i < count; i++) {
        char name[CASE_NAME_SIZE];
        case_name(&cases[i], name);
        puts(name);
    }
    const int failures = b.options.list ? 0 : run_all(&b, ctx, cases, count);
    if (failures > 0)
        printf("%d of %d cases FAILED\n", failures, count);
    free(cases);
    sheaf_destroy(ctx);
    return failures > 0 ? EXIT_WRONG : EXIT_SUCCESS;
}
