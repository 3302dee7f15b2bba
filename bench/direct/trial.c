/* Sheaf and its peers take turns on one case. A solve waits, so the host's clock serves for a GPU too. */
#include "trial.h"

#include <cblas.h>
#include <math.h>

static const double TOLERANCE = 1e-13;

typedef struct trial {
    systems host;
    sheaf_context *ctx;
    sheaf_direct *direct;
    sheaf_batch values, b, x;
    sheaf_direct_outcome *outcomes;
    double analysing, factoring, solving; /* the seconds of the best run */
    double error;
} trial;

static sheaf_batch columns_on_device(testbed *bed, const double *from, int64_t rows, int64_t count)
{
    sheaf_batch columns = sheaf_batch_strided(
        SHEAF_F64, arena_copy(&bed->operands, from, rows * count * sizeof *from), rows, 1, count);
    columns.memory = SHEAF_DEVICE;
    require(bed->operands.ctx, sheaf_synchronize(bed->operands.ctx));
    return columns;
}

/* The case has a context of its own, so that the workspace is its own. */
static trial open_trial(testbed *bed, const direct_case *wanted)
{
    trial t = {make_systems(&bed->host, wanted), open_device(bed->device), .factoring = INFINITY};
    const sheaf_sparse *a = &t.host.a;
    require(t.ctx, sheaf_set_threads(t.ctx, sheaf_threads(bed->operands.ctx)));
    t.values = columns_on_device(bed, a->values, a->entries, a->count);
    t.b = columns_on_device(bed, t.host.b, a->rows, a->count);
    t.x = columns_on_device(bed, t.host.b, a->rows, a->count);
    t.outcomes = arena_take(&bed->host, a->count * sizeof *t.outcomes);
    const double start = seconds_on(bed->clock);
    require(t.ctx, sheaf_direct_analyse(t.ctx, a, 1, NULL, &t.direct));
    t.analysing = seconds_on(bed->clock) - start;
    return t;
}

static void run_sheaf(testbed *bed, trial *t, int run)
{
    sheaf_context *ctx = t->ctx;
    openblas_set_num_threads(sheaf_threads(ctx));
    const double start = seconds_on(bed->clock);
    require(ctx, sheaf_direct_refactor(ctx, t->direct, &t->values));
    require(ctx, sheaf_synchronize(ctx));
    const double middle = seconds_on(bed->clock);
    require(ctx, sheaf_direct_solve(ctx, t->direct, SHEAF_NO_TRANS, &t->b, &t->x, t->outcomes));
    const double end = seconds_on(bed->clock);
    if (run && end - start < t->factoring + t->solving) {
        t->factoring = middle - start;
        t->solving = end - middle;
    }
    if (run < bed->runs)
        return;
    require(ctx, sheaf_copy_to_host(ctx, t->host.x, t->x.values, t->x.rows * t->x.count * sizeof(double)));
    t->error = take_error(&t->host, &bed->host);
}

typedef struct rival {
    peer peer;
    double seconds, error;
} rival;

static void run_rival(testbed *bed, const trial *t, rival *r, int run)
{
    openblas_set_num_threads(1);
    const double start = seconds_on(bed->clock);
    const bool done = r->peer.run(r->peer.state, &t->host);
    r->seconds = fmin(r->seconds, seconds_on(bed->clock) - start);
    if (run == bed->runs)
        r->error = done ? take_error(&t->host, &bed->host) : NAN;
}

static int open_rivals(testbed *bed, const trial *t, rival rivals[MOST_PEERS])
{
    int count = 0;
#ifdef BENCH_WITH_SUITESPARSE
    peer peers[MOST_PEERS];
    count = open_peers(&t->host, &bed->host, peers);
    for (int k = 0; k < count; k++)
        rivals[k] = (rival){peers[k], .seconds = INFINITY};
#else
    (void)bed, (void)t, (void)rivals;
#endif
    return count;
}

static void print_sheaf(const trial *t, const char *name, const sheaf_direct_summary *s)
{
    int64_t held = 0, workspace = 0;
    require(t->ctx, sheaf_direct_memory(t->ctx, t->direct, &held, &workspace));
    const double peak = (double)held + (double)sheaf_workspace_size(t->ctx);
    printf("%-20s %10.3f ms  %sfactor %.3f ms (%.1f GFlop/s), solve %.3f ms, analyse %.1f ms; error %.1e\n",
           name, 1e3 * (t->factoring + t->solving), t->error < TOLERANCE ? "" : "FAILED: wrong result; ",
           1e3 * t->factoring, 1e-9 * s->flops * (double)s->systems / t->factoring, 1e3 * t->solving,
           1e3 * t->analysing, t->error);
    printf("  %lld rows, fill %lld, %lld fronts in %lld levels, up to %lld rows; factors %.1f MB, all %.2f "
           "times that\n",
           (long long)s->rows, (long long)s->entries, (long long)s->supernodes, (long long)s->levels,
           (long long)s->largest_front, 1e-6 * (double)s->factor_bytes, peak / (double)s->factor_bytes);
}

/* Returns the fastest that gave a solution, however inexact, or NULL. */
static const rival *print_rivals(const rival *rivals, int count, double sheaf_seconds)
{
    const rival *best = NULL;
    for (const rival *r = rivals; r < rivals + count; r++) {
        printf("  %-7s %-10s %10.3f ms  %.2f times Sheaf's; error %.1e\n", r->peer.name, r->peer.variant,
               1e3 * r->seconds, r->seconds / sheaf_seconds, r->error);
        if (!isnan(r->error) && (!best || r->seconds < best->seconds))
            best = r;
    }
    return best;
}

static void report(const testbed *bed, const trial *t, const direct_case *wanted, const rival *rivals,
                   int count, const csv *results)
{
    char threads[CASE_NAME_SIZE] = "", name[3 * CASE_NAME_SIZE];
    if (!bed->on_gpu && sheaf_threads(t->ctx) != 1)
        snprintf(threads, sizeof threads, ":threads=%d", sheaf_threads(t->ctx));
    sheaf_direct_summary summary = {.size = sizeof summary};
    require(t->ctx, sheaf_direct_describe(t->ctx, t->direct, 0, &summary));
    snprintf(name, sizeof name, "direct/%s%s", wanted->name, threads);
    print_sheaf(t, name, &summary);
    const double seconds = t->factoring + t->solving;
    const rival *best = print_rivals(rivals, count, seconds);
    if (!(t->error < TOLERANCE))
        return;
    csv_write(results, name, 1e9 * seconds, best ? best->peer.name : NULL, best ? 1e9 * best->seconds : 0);
    if (wanted->count > 1)
        return;
    snprintf(name, sizeof name, "direct.analyse/%s%s", wanted->name, threads);
    csv_write(results, name, 1e9 * t->analysing, NULL, 0);
    snprintf(name, sizeof name, "direct.fill/%s%s", wanted->name, threads);
    csv_write(results, name, (double)summary.entries, NULL, 0);
}

bool run_trial(testbed *bed, const direct_case *wanted, bool with_peers, const csv *results)
{
    trial t = open_trial(bed, wanted);
    rival rivals[MOST_PEERS];
    const int count = with_peers && !bed->on_gpu ? open_rivals(bed, &t, rivals) : 0;
    for (int run = 0; run <= bed->runs; run++) {
        run_sheaf(bed, &t, run);
        for (int k = 0; k < count; k++)
            run_rival(bed, &t, &rivals[k], run);
    }
    report(bed, &t, wanted, rivals, count, results);
    for (int k = 0; k < count; k++)
        rivals[k].peer.close(rivals[k].peer.state);
    sheaf_direct_destroy(t.direct);
    sheaf_destroy(t.ctx);
    arena_rewind(&bed->operands, NULL);
    arena_rewind(&bed->host, NULL);
    return t.error < TOLERANCE;
}
