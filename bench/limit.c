#include "limit.h"

#include "gpu.h"

#include <math.h>

enum {
    GPU_PROBE_BYTES = 1 << 30, /* far past the caches */
    CPU_PROBE_BYTES = 128 << 20,
    CPU_READ_BYTES = 512 << 20,
    CPU_READ_PIECES = 8,
    STREAM_SKEW = 72,     /* words, which keep the streams out of each other's cache sets */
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

/* A copy sets the floor, lest a slow dot product should flatter Sheaf. */
static double measure_gpu_reading(testbed *bed)
{
    const size_t bytes = 2 * (size_t)GPU_PROBE_BYTES;
    const void *memory = arena_repeat(&bed->operands, &(double){1}, sizeof(double), bytes / sizeof(double));
    void *result = arena_take(&bed->operands, sizeof(double));
    void *stream = sheaf_stream(bed->operands.ctx);
    double best = INFINITY;
    for (int run = 0; run <= PROBE_RUNS; run++) {
        gpu_start_clock(bed->gpu, stream);
        gpu_read(bed->gpu, memory, bytes, result);
        best = fmin(best, gpu_stop_clock(bed->gpu, stream));
    }
    arena_rewind(&bed->operands, NULL);
    return fmax((double)bytes / best, measure_bandwidth(bed, 1));
}

/* Reads `streams` parts of the words side by side. It is inlined, so that their loop unrolls. */
static inline __attribute__((always_inline)) uint64_t read_streams(const uint64_t *words, size_t count,
                                                                   int streams)
{
    const size_t length = count / streams - STREAM_SKEW;
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++)
        for (int s = 0; s < streams; s++)
            sum += words[s * length + i];
    return sum;
}

/* One core reads several streams faster than one, and the best number depends on the processor. Each
 * run takes the next piece of the buffer: out of the caches, and short enough to go undisturbed. */
static double measure_cpu_reading(testbed *bed, int threads)
{
    const size_t count = CPU_READ_BYTES / sizeof(uint64_t), piece = count / CPU_READ_PIECES,
                 share = piece / threads;
    const uint64_t *buffer = arena_repeat(&bed->operands, &(uint64_t){1}, sizeof *buffer, count);
    double best = 0;
    for (int run = 0; run < PROBE_RUNS * CPU_READ_PIECES; run++) {
        const uint64_t *words = buffer + run % CPU_READ_PIECES * piece;
        uint64_t read = 0;
        const double start = seconds_on(bed->clock);
#pragma omp parallel for num_threads(threads) reduction(+ : read)
        for (int t = 0; t < threads; t++)
            read += run % 3 == 0   ? read_streams(words + t * share, share, 2)
                    : run % 3 == 1 ? read_streams(words + t * share, share, 4)
                                   : read_streams(words + t * share, share, 8);
        best = fmax(best, (double)(read * sizeof *words) / (seconds_on(bed->clock) - start));
    }
    arena_rewind(&bed->operands, NULL);
    return best;
}

double limits_measure_reading(testbed *bed, int threads)
{
    return bed->gpu ? measure_gpu_reading(bed) : measure_cpu_reading(bed, threads);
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

static double member_bytes(const problem *p, int i)
{
    double bytes = 0;
    for (role r = A; r <= PIVOTS; r++) {
        const operand_plan *x = &operations[p->spec.op].operands[r];
        if (x->use == UNUSED || x->use == FOR_PEERS)
            continue;
        const double rows = problem_size(p, x->rows == MAX_M ? SHORTER : x->rows, i);
        const double elements = rows * (x->extent == TRIANGLE ? (rows + 1) / 2 : problem_size(p, x->cols, i));
        bytes += (x->use == UPDATED ? 2 : 1) * elements * (double)p->operands[r].element_bytes;
    }
    return bytes;
}

static double member_flops(const problem *p, int i)
{
    const flop_count *f = &operations[p->spec.op].flops;
    const double m = problem_size(p, M, i), n = problem_size(p, N, i), k = problem_size(p, K, i);
    const double s = fmin(m, n), l = fmax(m, n);
    const double real = m * n * (f->mn + f->mnk * k) + f->msk * m * s * k +
                        s * s * (f->ssk * k + f->ssl * l + f->ssm * m + f->sss * s);
    return is_complex(p->spec.type) ? 4 * real : real;
}

static double total(const problem *p, double (*of_member)(const problem *p, int i))
{
    if (!is_ragged(&p->spec))
        return p->count * of_member(p, 0);
    double sum = 0;
    for (int i = 0; i < p->count; i++)
        sum += of_member(p, i);
    return sum;
}

double limit_bytes(const problem *p)
{
    return total(p, member_bytes);
}

double limit_seconds(const limits *hardware, const problem *p)
{
    const double peak = is_single(p->spec.type) ? hardware->single_peak : hardware->double_peak;
    return fmax(limit_bytes(p) / hardware->bandwidth, total(p, member_flops) / peak);
}
