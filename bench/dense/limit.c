#include "limit.h"

#include "../harness/bandwidth.h"
#include "contenders.h"

#include <math.h>

/* Products that reach gemm's full rate. */
enum { GPU_PEAK_SIZE = 1024, GPU_PEAK_COUNT = 66, CPU_PEAK_SIZE = 512 };

/* The best peer's rate on large products. */
static double measure_peak(testbed *bed, sheaf_type type)
{
    const int n = bed->gpu ? GPU_PEAK_SIZE : CPU_PEAK_SIZE, count = bed->gpu ? GPU_PEAK_COUNT : 1;
    const bench_case product = {.type = type, .op = GEMM, .size = {n, n, n}};
    contest c = {0};
    contest_add_peers(&c, bed, problem_create(&product, count, (layout){0}, &bed->operands, &bed->host));
    for (int i = 0; i < c.count; i++)
        c.contenders[i].check = NULL;
    contest_run(&c, bed, &product);
    const contender *best = best_peer(c.contenders, c.count);
    const double peak = best ? 2.0 * n * n * n * count / best->seconds : NAN;
    contest_close(&c, bed);
    return peak;
}

void limits_measure(testbed *bed)
{
    const int cores = bed->gpu ? 1 : sheaf_threads(bed->ctx);
    limits *hardware = &bed->hardware;
    hardware->bandwidth = measure_bandwidth(bed);
    hardware->single_peak = cores * measure_peak(bed, SHEAF_F32);
    hardware->double_peak = cores * measure_peak(bed, SHEAF_F64);
    printf("limits: %.0f GB/s, %.0f GFlop/s in double, %.0f in single\n", 1e-9 * hardware->bandwidth,
           1e-9 * hardware->double_peak, 1e-9 * hardware->single_peak);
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
