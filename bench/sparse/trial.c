/* Timing Sheaf and its peers on one case. */
#include "trial.h"

#include "../gpu.h"

#include <math.h>

static sheaf_sparse on_device(sheaf_context *ctx, const sheaf_sparse *a)
{
    sheaf_sparse copy;
    require(ctx, sheaf_sparse_transfer(ctx, a, SHEAF_DEVICE, &copy));
    require(ctx, sheaf_sparse_check(ctx, &copy));
    return copy;
}

/* The case has a context of its own, so that the workspace is its own. */
static trial open_trial(testbed *bed, const sparse_case *wanted)
{
    sheaf_context *host = bed->host.ctx;
    trial t = {wanted->op, open_device(bed->device),
               .host_a = make_matrix(host, wanted->family, wanted->size)};
    require(t.ctx, sheaf_set_threads(t.ctx, sheaf_threads(bed->operands.ctx)));
    t.b = t.a = on_device(t.ctx, &t.host_a);
    t.host_b = t.host_a;
    if (t.op == SPADD) {
        const sheaf_conversion transpose = {sizeof transpose, .trans = SHEAF_TRANS};
        require(host, sheaf_sparse_convert(host, &t.host_a, &transpose, &t.host_b));
        t.b = on_device(t.ctx, &t.host_b);
    } else if (t.op == SPMV) {
        const size_t bytes = t.a.rows * sizeof *t.x;
        t.host_x = arena_take(&bed->host, bytes);
        for (int64_t i = 0; i < t.a.rows; i++)
            t.host_x[i] = random_entry(0, i);
        t.x = arena_copy(&bed->operands, t.host_x, bytes);
        t.y = arena_take(&bed->operands, bytes);
        require(bed->operands.ctx, sheaf_synchronize(bed->operands.ctx));
    }
    return t;
}

static void close_trial(testbed *bed, trial *t)
{
    if (t->op == SPADD) {
        require(t->ctx, sheaf_sparse_free(t->ctx, &t->b));
        require(bed->host.ctx, sheaf_sparse_free(bed->host.ctx, &t->host_b));
    }
    if (t->op != SPMV)
        require(t->ctx, sheaf_sparse_free(t->ctx, &t->c));
    require(t->ctx, sheaf_sparse_free(t->ctx, &t->a));
    require(bed->host.ctx, sheaf_sparse_free(bed->host.ctx, &t->host_a));
    sheaf_destroy(t->ctx);
    arena_rewind(&bed->operands, NULL);
    arena_rewind(&bed->host, NULL);
}

/* The device is idle when the clock starts, so the host's share of a call counts. */
static double start_clock(const testbed *bed, const trial *t)
{
    if (bed->gpu)
        gpu_start_clock(bed->gpu, sheaf_stream(t->ctx));
    return seconds_on(bed->clock);
}

static double stop_clock(const testbed *bed, const trial *t, double start)
{
    const double seconds =
        bed->gpu ? gpu_stop_clock(bed->gpu, sheaf_stream(t->ctx)) : seconds_on(bed->clock) - start;
    require(t->ctx, sheaf_synchronize(t->ctx));
    return seconds;
}

typedef struct step_times {
    double symbolic, numeric;
} step_times;

static step_times multiply(const testbed *bed, const trial *t)
{
    sheaf_batch x = sheaf_batch_strided(SHEAF_F64, t->x, t->a.cols, 1, 1),
                y = sheaf_batch_strided(SHEAF_F64, t->y, t->a.rows, 1, 1);
    x.memory = y.memory = SHEAF_DEVICE;
    const double start = start_clock(bed, t);
    require(t->ctx, sheaf_sparse_multiply(t->ctx, SHEAF_NO_TRANS, (sheaf_scalar){1, 0}, &t->a, &x,
                                          (sheaf_scalar){0, 0}, &y));
    return (step_times){0, stop_clock(bed, t, start)};
}

/* The first run allocates the result, between the steps. */
static step_times combine(const testbed *bed, trial *t)
{
    const sheaf_scalar one = {1, 0};
    sheaf_context *ctx = t->ctx;
    sheaf_sparse_plan *plan = NULL;
    sheaf_sparse shape;
    double start = start_clock(bed, t);
    require(ctx, (t->op == SPADD ? sheaf_sparse_plan_sum : sheaf_sparse_plan_product)(ctx, &t->a, &t->b,
                                                                                      &shape, &plan));
    step_times times = {stop_clock(bed, t, start), 0};
    if (!t->c.starts) {
        t->c = shape;
        require(ctx, sheaf_sparse_allocate(ctx, &t->c));
    }
    start = start_clock(bed, t);
    require(ctx, t->op == SPADD ? sheaf_sparse_sum(ctx, plan, one, &t->a, one, &t->b, &t->c)
                                : sheaf_sparse_product(ctx, plan, &t->a, &t->b, &t->c));
    times.numeric = stop_clock(bed, t, start);
    sheaf_sparse_plan_destroy(plan);
    return times;
}

static step_times time_sheaf(const testbed *bed, trial *t)
{
    step_times best = {0, INFINITY};
    for (int run = 0; run <= bed->runs; run++) {
        if (run == 1)
            spoil_result(t);
        const step_times own = t->op == SPMV ? multiply(bed, t) : combine(bed, t);
        if (run && own.symbolic + own.numeric < best.symbolic + best.numeric)
            best = own;
    }
    return best;
}

static void print_times(const trial *t, const char *name, step_times times, bool right)
{
    printf("%-22s %10.3f ms  %s%lld entries", name, 1e3 * (times.symbolic + times.numeric),
           right ? "" : "FAILED: wrong result; ", (long long)t->a.entries);
    if (t->op == SPMV)
        printf(", %.0f GB/s\n", 1e-9 * (double)(12 * t->a.entries + 20 * t->a.rows) / times.numeric);
    else
        printf("; symbolic %.3f ms, numeric %.3f ms; result %lld entries, %.1f MB; workspace %.1f MB\n",
               1e3 * times.symbolic, 1e3 * times.numeric, (long long)t->c.entries,
               1e-6 * (double)(12 * t->c.entries + 4 * t->c.rows),
               1e-6 * (double)sheaf_workspace_size(t->ctx));
}

/* The seconds of the fastest algorithm whose result is right, or infinity. */
static double time_peers(testbed *bed, const trial *t, double sheaf_seconds)
{
    double best = INFINITY;
    for (int algorithm = 0; sheaf_synchronize(t->ctx) == SHEAF_OK; algorithm++) {
        spoil_result(t);
        const peer_time peer = gpu_time_sparse(bed->gpu, t, algorithm, bed->runs);
        if (!peer.algorithm)
            break;
        printf("  cuSPARSE %-11s ", peer.algorithm);
        if (peer.fault[0] || !is_right(t, &bed->host)) {
            printf("failed: %s\n", peer.fault[0] ? peer.fault : "wrong result");
            continue;
        }
        printf("%10.3f ms  %.2f times Sheaf's; buffers %.1f MB\n", 1e3 * peer.seconds,
               peer.seconds / sheaf_seconds, 1e-6 * (double)peer.bytes);
        best = fmin(best, peer.seconds);
    }
    return best;
}

bool run_trial(testbed *bed, const sparse_case *wanted, bool with_peers, const csv *results)
{
    trial t = open_trial(bed, wanted);
    char name[2 * CASE_NAME_SIZE];
    const int length = snprintf(name, sizeof name, "%s", wanted->name);
    if (!bed->on_gpu && sheaf_threads(t.ctx) != 1)
        snprintf(name + length, sizeof name - length, ":threads=%d", sheaf_threads(t.ctx));

    const step_times times = time_sheaf(bed, &t);
    const bool right = is_right(&t, &bed->host);
    print_times(&t, name, times, right);
    const double seconds = times.symbolic + times.numeric,
                 peer = with_peers && bed->gpu ? time_peers(bed, &t, seconds) : INFINITY;
    if (right)
        csv_write(results, name, 1e9 * seconds, isfinite(peer) ? "cuSPARSE" : NULL, 1e9 * peer);
    close_trial(bed, &t);
    return right;
}
