#include "limit.h"

#include "gpu.h"

#include <math.h>

enum {
    GPU_PROBE_BYTES = 1 << 30, /* far past the caches */
    CPU_PROBE_BYTES = 128 << 20,
    GPU_PEAK_SIZE = 1024, /* with the count, enough for gemm's full rate */
    GPU_PEAK_COUNT = 66,
    CPU_PEAK_SIZE = 512,
    PROBE_RUNS = 5
};

static double time_copy(testbed *bed, char *memory, size_t bytes)
{
    sheaf_context *ctx = bed->operands.ctx;
    gpu_start_clock(bed->gpu, sheaf_stream(ctx));
    require(ctx, sheaf_copy_on_device(ctx, memory + bytes, memory, bytes));
    return gpu_stop_clock(bed->gpu, sheaf_stream(ctx));
}

static double time_update(const testbed *bed, uint64_t *words, size_t bytes, int threads)
{
    const double start = seconds_on(bed->clock);
#pragma omp parallel for simd num_threads(threads)
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        words[i] += 1;
    return seconds_on(bed->clock) - start;
}

/* A GPU copies a buffer, and a CPU updates one in place. */
static double measure_bandwidth(testbed *bed, int threads)
{
    const size_t bytes = bed->gpu ? GPU_PROBE_BYTES : CPU_PROBE_BYTES;
    void *memory = arena_repeat(&bed->operands, &(uint64_t){1}, sizeof(uint64_t),
                                (bed->gpu ? 2 : 1) * bytes / sizeof(uint64_t));
    double best = INFINITY;
    for (int run = 0; run < PROBE_RUNS; run++)
        best =
            fmin(best, bed->gpu ? time_copy(bed, memory, bytes) : time_update(bed, memory, bytes, threads));
    arena_rewind(&bed->operands, NULL);
    return 2 * (double)bytes / best;
}

/* The best peer's rate on large products. */
static double measure_peak(testbed *bed, sheaf_type type)
{
    const int n = bed->gpu ? GPU_PEAK_SIZE : CPU_PEAK_SIZE, count = bed->gpu ? GPU_PEAK_COUNT : 1;
    const bench_case product = {.type = type, .op = GEMM, .size = {n, n, n}};
    contest c = {.skips_checks = true};
    contest_add_peers(&c, bed, problem_create(&product, count, (layout){0}, &bed->operands, &bed->host));
    contest_run(&c, bed);
    const contender *best = contest_best_peer(&c);
    const double peak = best ? 2.0 * n * n * n * count / best->seconds : NAN;
    contest_close(&c, bed);
    return peak;
}

limits limits_measure(testbed *bed, int threads)
{
    const int cores = bed->gpu ? 1 : threads;
    limits hardware = {.bandwidth = measure_bandwidth(bed, threads)};
    hardware.single_peak = cores * measure_peak(bed, SHEAF_F32);
    hardware.double_peak = cores * measure_peak(bed, SHEAF_F64);
    return hardware;
}

/* The elements that must be read or written, and the flops in real arithmetic. */
typedef struct work {
    double elements, pivots, flops;
} work;

static work member_work(operation op, double m, double n, double k)
{
    const double square = m * m, triangle = m * (m + 1) / 2, cube = m * m * m, side = fmin(m, n);
    switch (op) {
    case GEMM:
        return (work){m * k + k * n + m * n, 0, 2 * m * n * k};
    case TRSM:
        return (work){triangle + 2 * m * n, 0, square * n};
    case GETRF:
        return (work){2 * m * n, side, side * side * (fmax(m, n) - side / 3)};
    case GETRS:
        return (work){square + 2 * m, m, 2 * square};
    case SOLVE:
        return (work){square + 2 * m, 0, 2 * cube / 3 + 2 * square};
    case INVERSE:
        return (work){2 * square, 0, 2 * cube};
    case LOGDET:
        return (work){square + 2, 0, 2 * cube / 3};
    case POTRF:
        return (work){2 * triangle, 0, cube / 3};
    case POTRS:
        return (work){triangle + 2 * m, 0, 2 * square};
    default:
        return (work){triangle + 2 * m, 0, cube / 3 + 2 * square};
    }
}

double limit_seconds(const limits *hardware, const problem *p)
{
    const sheaf_type type = p->spec.type;
    const int distinct = p->spec.kind == RAGGED ? p->count : 1;
    double bytes = 0, flops = 0;
    for (int i = 0; i < distinct; i++) {
        const work w =
            member_work(p->spec.op, problem_size(p, M, i), problem_size(p, N, i), problem_size(p, K, i));
        bytes += w.elements * (double)sheaf_type_size(type) + w.pivots * sizeof(int32_t);
        flops += w.flops * (is_complex(type) ? 4 : 1);
    }
    const double peak = is_single(type) ? hardware->single_peak : hardware->double_peak;
    return fmax(bytes / hardware->bandwidth, flops / peak) * p->count / distinct;
}
