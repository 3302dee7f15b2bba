#include "bandwidth.h"

#include "../peers/gpu.h"
#include "contest.h"

#include <math.h>

enum {
    GPU_COPY_BYTES = 1 << 30, /* far past the caches */
    CPU_UPDATE_BYTES = 128 << 20,
    CPU_READ_BYTES = 512 << 20,
    CPU_READ_PIECES = 8,
    MAX_STREAMS = 8,
    STREAM_SKEW = 72, /* words, which keep the streams out of each other's cache sets */
    RUNS = 5
};

typedef struct buffer {
    const testbed *bed;
    uint64_t *words, *result;
    size_t count;
    int threads;
    size_t bytes_moved; /* by one run */
} buffer;

/* The first half, to the second. */
static int gpu_copy(const contender *self)
{
    buffer *b = self->state;
    b->bytes_moved = b->count * sizeof *b->words;
    return (int)sheaf_copy_on_device(b->bed->operands.ctx, b->words + b->count / 2, b->words,
                                     b->bytes_moved / 2);
}

static int gpu_dot_product(const contender *self)
{
    buffer *b = self->state;
    b->bytes_moved = b->count * sizeof *b->words;
    gpu_read(b->bed->gpu, b->words, b->bytes_moved, b->result);
    return 0;
}

static int cpu_update(const contender *self)
{
    buffer *b = self->state;
    uint64_t *words = b->words;
    const size_t count = b->count;
#pragma omp parallel for simd num_threads(b->threads)
    for (size_t i = 0; i < count; i++)
        words[i] += 1;
    b->bytes_moved = 2 * count * sizeof *words;
    return 0;
}

/* Sums `streams` parts of the words side by side, and as many words whatever their number. It is inlined, so
 * that their loop unrolls. */
static inline __attribute__((always_inline)) uint64_t read_streams(const uint64_t *words, size_t count,
                                                                   int streams)
{
    const size_t spacing = count / streams - STREAM_SKEW;
    const size_t length = (count / MAX_STREAMS - STREAM_SKEW) * (MAX_STREAMS / streams);
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++)
        for (int s = 0; s < streams; s++)
            sum += words[s * spacing + i];
    return sum;
}

/* One core reads several streams faster than one, and the best number depends on the processor. Each
 * run takes the next piece of the buffer: out of the caches, and short enough to go undisturbed. */
static int cpu_read(const contender *self)
{
    buffer *b = self->state;
    const int run = self->runs_done;
    const size_t piece = b->count / CPU_READ_PIECES, share = piece / b->threads;
    const uint64_t *words = b->words + run % CPU_READ_PIECES * piece;
    uint64_t ones = 0;
#pragma omp parallel for num_threads(b->threads) reduction(+ : ones)
    for (int t = 0; t < b->threads; t++)
        ones += run % 3 == 0   ? read_streams(words + t * share, share, 2)
                : run % 3 == 1 ? read_streams(words + t * share, share, 4)
                               : read_streams(words + t * share, share, MAX_STREAMS);
    b->bytes_moved = ones * sizeof *words;
    return 0;
}

/* The best rate of the call on a buffer of ones: doubles on a GPU, and integers on the CPU. */
static double best_rate(testbed *bed, contender_call *call, size_t bytes, int runs)
{
    const double real_one = 1;
    const uint64_t integer_one = 1;
    const void *one = bed->gpu ? (const void *)&real_one : (const void *)&integer_one;
    buffer b = {.bed = bed, .count = bytes / sizeof *b.words, .threads = sheaf_threads(bed->ctx)};
    b.words = arena_repeat(&bed->operands, one, sizeof *b.words, b.count);
    b.result = arena_take(&bed->operands, sizeof *b.result);
    contender who = {.name = "memory", .stages = {{.call = call}}, .state = &b};
    take_turns(bed, (method){.runs = runs, .clock = DEVICE_CLOCK}, &who, 1);
    if (who.fault[0])
        quit(EXIT_RESOURCES, "cannot measure the bandwidth: %s", sheaf_last_error(bed->operands.ctx));
    arena_rewind(&bed->operands, NULL);
    return (double)b.bytes_moved / who.seconds;
}

double measure_bandwidth(testbed *bed)
{
    return bed->gpu ? best_rate(bed, gpu_copy, 2 * (size_t)GPU_COPY_BYTES, RUNS)
                    : best_rate(bed, cpu_update, CPU_UPDATE_BYTES, RUNS);
}

double read_bandwidth(testbed *bed)
{
    double *rate = &bed->hardware.read_bandwidth;
    if (*rate > 0)
        return *rate;
    if (bed->gpu) {
        *rate = best_rate(bed, gpu_dot_product, 2 * (size_t)GPU_COPY_BYTES, RUNS + 1);
        *rate = fmax(*rate, measure_bandwidth(bed)); /* lest a slow dot product should flatter Sheaf */
    } else {
        *rate = best_rate(bed, cpu_read, CPU_READ_BYTES, RUNS * CPU_READ_PIECES);
    }
    printf("memory is read at %.1f GB/s\n", 1e-9 * *rate);
    return *rate;
}
