#include "run.h"

#include <math.h>
#include <string.h>

enum { FULL_NAME_SIZE = 2 * CASE_NAME_SIZE };

static const double MAX_CLIFF = 1.15;

static void append(char name[FULL_NAME_SIZE], const char *format, int value)
{
    const size_t length = strlen(name);
    snprintf(name + length, FULL_NAME_SIZE - length, format, value);
}

/* The case's name, and every way in which this run departs from the standard method. */
static void full_name(const bench *b, const contender *sheaf, char name[FULL_NAME_SIZE])
{
    const problem *p = sheaf->problem;
    case_name(&p->spec, name);
    if (p->layout.order == SHEAF_ROW_MAJOR)
        append(name, ":row-major", 0);
    if (b->bed.on_gpu && !b->bed.gpu)
        append(name, ":host", 0);
    if (b->bed.gpu && is_ragged(&p->spec) && p->layout.has_host_sizes)
        append(name, ":host-sizes", 0);
    if (p->count != case_count(&p->spec, b->bed.on_gpu))
        append(name, ":count=%d", p->count);
    if (!b->bed.on_gpu && sheaf_threads(sheaf->ctx) != 1)
        append(name, ":threads=%d", sheaf_threads(sheaf->ctx));
}

static double nanoseconds(const contender *who)
{
    return 1e9 * seconds_per_member(who);
}

static void print_time(const contender *who)
{
    const double time = nanoseconds(who);
    printf(" %9.*f ns", time < 10 ? 3 : time < 1000 ? 1 : 0, time);
}

/* Prints the start of Sheaf's line. Returns whether it has a time. */
static bool report(const bench *b, const contender *sheaf, const contender *peer)
{
    char name[FULL_NAME_SIZE];
    full_name(b, sheaf, name);
    printf("%-16s", name);
    if (sheaf->fault[0]) {
        printf(" FAILED: %s\n", sheaf->fault);
        return false;
    }
    csv_write(&b->results, name, nanoseconds(sheaf), peer ? peer->name : NULL, peer ? nanoseconds(peer) : 0);
    print_time(sheaf);
    if (peer) {
        printf("  %-20s", peer->name);
        print_time(peer);
        printf(" %6.2fx", nanoseconds(peer) / nanoseconds(sheaf));
    }
    return true;
}

static void report_peers(const bench *b, const contest *c)
{
    for (const contender *who = c->contenders; who < c->contenders + c->count; who++) {
        if (!who->ctx && who->fault[0]) {
            printf("    %s is left out: %s\n", who->name, who->fault);
        } else if (!who->ctx && b->options.verbose) {
            printf("    %-20s", who->name);
            print_time(who);
            putchar('\n');
        }
    }
}

double run_case(bench *b, const bench_case *spec)
{
    const options *o = &b->options;
    testbed *bed = &b->bed;
    const int count = o->count && spec->kind != SINGLE ? o->count : case_count(spec, bed->on_gpu);
    const bool has_peers = !o->no_peer && !o->cliffs;
    const bool races_memory = has_peers && bed->gpu && is_gemv(spec->op) && is_ragged(spec);
    if (races_memory && b->read_bandwidth == 0) {
        b->read_bandwidth = limits_measure_reading(bed, 1);
        printf("memory is read at %.0f GB/s\n", 1e-9 * b->read_bandwidth);
    }
    problem *p = problem_create(spec, count, o->layout, &bed->operands, &bed->host);

    contest c = {0};
    const contender *sheaf = contest_add_sheaf(&c, bed, p, bed->on_gpu ? 0 : o->threads);
    if (has_peers)
        contest_add_peers(&c, bed, p);
    const contender *all_cores = o->gain && !bed->on_gpu ? contest_add_sheaf(&c, bed, p, 0) : NULL;
    contest_run(&c, bed);

    const contender memory = {
        .name = "memory", .problem = p, .seconds = races_memory ? limit_bytes(p) / b->read_bandwidth : 0};
    double time = NAN;
    if (report(b, sheaf, races_memory ? &memory : contest_best_peer(&c))) {
        time = nanoseconds(sheaf);
        if (b->hardware.bandwidth > 0 && spec->kind != CALLS)
            printf(" %4.0f%% of limit", 100 * limit_seconds(&b->hardware, p) / sheaf->seconds);
        printf("  workspace %.1f MB\n", 1e-6 * (double)sheaf_workspace_size(sheaf->ctx));
    }
    if (all_cores && report(b, all_cores, NULL))
        printf("  gain %.2f\n", sheaf->seconds / all_cores->seconds);
    else if (all_cores)
        time = NAN;
    report_peers(b, &c);
    fflush(stdout);
    contest_close(&c, bed);
    return time;
}

static bool is_square(const bench_case *c)
{
    return c->kind == UNIFORM && c->size[N] == c->size[M] && c->size[K] == c->size[M];
}

/* The largest listed size under the case's, or 0. */
static int listed_below(const bench *b, const bench_case *spec)
{
    bench_case listed[MAX_LISTED_CASES];
    const int count = case_list(b->bed.on_gpu, listed);
    int below = 0;
    for (const bench_case *c = listed; c < listed + count; c++)
        if (c->type == spec->type && c->op == spec->op && is_square(c) && c->size[M] < spec->size[M] &&
            c->size[M] > below)
            below = c->size[M];
    return below;
}

bool run_cliffs(bench *b, const bench_case *spec)
{
    const int above = spec->size[M];
    if (!is_square(spec)) {
        char name[CASE_NAME_SIZE];
        case_name(spec, name);
        printf("%-16s skipped: only strided batches of square matrices are searched for cliffs\n", name);
        return true;
    }
    const int below = listed_below(b, spec);
    const double reference = run_case(b, spec);
    bool is_well = !isnan(reference);
    for (int n = below + 1; n < above; n++) {
        /* The size near the middle is odd, since those tend to be the slow ones. */
        if (b->options.cliffs == EDGE_SIZES && n != below + 1 && n != ((below + above) / 2 | 1) &&
            n != above - 1)
            continue;
        const bench_case between = case_resized(*spec, n);
        const double ratio = run_case(b, &between) / reference;
        if (ratio > MAX_CLIFF)
            printf("    CLIFF: size %d takes %.2f times as long as size %d\n", n, ratio, above);
        is_well = is_well && ratio <= MAX_CLIFF;
    }
    return is_well;
}
