/* The family of dense batches: choosing its cases, running them, and the search for cliffs. */
#include "../harness/bandwidth.h"
#include "../harness/report.h"
#include "contenders.h"
#include "limit.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

static const double MAX_CLIFF = 1.15;

static bool matches(const char *name, const char *filter)
{
    char ended[CASE_NAME_SIZE + 1], pattern[2 * CASE_NAME_SIZE];
    snprintf(ended, sizeof ended, "%s$", name);
    return snprintf(pattern, sizeof pattern, "*%s*", filter) < (int)sizeof pattern &&
           fnmatch(pattern, ended, 0) == 0;
}

static void select_dense(testbed *bed, const char *word)
{
    const char *objection = case_parse(word, &(bench_case){0});
    if (!objection) {
        add_name(&bed->cases, "%s", word);
        return;
    }
    const name_list listed = case_list(bed->on_gpu);
    const int before = bed->cases.count;
    for (int i = 0; i < listed.count; i++)
        if (matches(listed.names[i], word))
            add_name(&bed->cases, "%s", listed.names[i]);
    free(listed.names);
    if (bed->cases.count == before)
        quit(EXIT_USAGE, "'%s' matches no listed case, and is no case itself: %s", word, objection);
}

/* The case's name, and every way in which this run departs from the standard method. */
static void full_name(const testbed *bed, const problem *p, char name[FAULT_SIZE])
{
    case_name(&p->spec, name);
    if (p->layout.order == SHEAF_ROW_MAJOR)
        append(name, ":row-major");
    if (bed->on_gpu && !bed->gpu)
        append(name, ":host");
    if (bed->gpu && is_ragged(&p->spec) && p->layout.has_host_sizes)
        append(name, ":host-sizes");
    if (p->count != case_count(&p->spec, bed->on_gpu))
        append(name, ":count=%d", p->count);
}

/* Returns Sheaf's nanoseconds per matrix, or NaN if it failed. */
static double run_case(testbed *bed, const bench_case *spec)
{
    const options *o = &bed->options;
    const int count = o->count && spec->kind != SINGLE ? o->count : case_count(spec, bed->on_gpu);
    const layout how = {.order = o->row_major ? SHEAF_ROW_MAJOR : SHEAF_COLUMN_MAJOR,
                        .has_host_sizes = o->host_sizes};
    const bool has_peers = !o->no_peer && !o->cliffs;
    /* The peer of a ragged gemv on a GPU is reading its operands once. */
    const double read_rate =
        has_peers && bed->gpu && is_gemv(spec->op) && is_ragged(spec) ? read_bandwidth(bed) : 0;
    problem *p = problem_create(spec, count, how, &bed->operands, &bed->host);

    contest c = {0};
    contender *sheaf = contest_add_sheaf(&c, bed, p);
    if (has_peers)
        contest_add_peers(&c, bed, p);
    contender *all_cores = o->gain && !bed->on_gpu ? contest_add_sheaf(&c, bed, p) : NULL;
    if (all_cores)
        require(all_cores->ctx, sheaf_set_threads(all_cores->ctx, 0));
    contest_run(&c, bed, spec);
    if (read_rate > 0)
        contest_add(&c,
                    (contender){.name = "memory", .members = count, .seconds = limit_bytes(p) / read_rate});

    char name[FAULT_SIZE];
    full_name(bed, p, name);
    if (bed->hardware.bandwidth > 0 && spec->kind != CALLS)
        append(sheaf->remark, "%3.0f%% of limit  ", 100 * limit_seconds(&bed->hardware, p) / sheaf->seconds);
    append(sheaf->remark, "workspace %.1f MB", 1e-6 * (double)sheaf_workspace_size(sheaf->ctx));
    report_time(bed, name, sheaf, best_peer(c.contenders, c.count));
    if (all_cores) {
        append(all_cores->remark, "gain %.2f", sheaf->seconds / all_cores->seconds);
        report_time(bed, name, all_cores, NULL);
    }
    report_peers(bed, &c);
    const double time = sheaf->fault[0] ? NAN : nanoseconds(sheaf);
    contest_close(&c, bed);
    return time;
}

static bool is_square(const bench_case *c)
{
    return c->kind == UNIFORM && c->size[N] == c->size[M] && c->size[K] == c->size[M];
}

/* The largest listed size under the case's, or 0. */
static int listed_below(const testbed *bed, const bench_case *spec)
{
    const name_list listed = case_list(bed->on_gpu);
    int below = 0;
    for (int i = 0; i < listed.count; i++) {
        bench_case c;
        case_parse(listed.names[i], &c);
        if (c.type == spec->type && c.op == spec->op && is_square(&c) && c.size[M] < spec->size[M] &&
            c.size[M] > below)
            below = c.size[M];
    }
    free(listed.names);
    return below;
}

/* Runs the case, and the sizes between it and the listed one below. */
static void search_cliffs(testbed *bed, const bench_case *spec)
{
    const int above = spec->size[M], below = listed_below(bed, spec);
    const int middle = (below + above) / 2 | 1; /* odd, since those tend to be the slow ones */
    const bool tries_all = bed->options.cliffs[0];
    const double reference = run_case(bed, spec);
    for (int n = below + 1; n < above; n++) {
        if (!tries_all && n != below + 1 && n != middle && n != above - 1)
            continue;
        const bench_case between = case_resized(*spec, n);
        const double ratio = run_case(bed, &between) / reference;
        if (ratio > MAX_CLIFF) {
            printf("    CLIFF: size %d takes %.2f times as long as size %d\n", n, ratio, above);
            bed->failures++;
        }
    }
}

static void run_dense(testbed *bed, const char *name)
{
    if (!bed->options.no_limit && (bed->gpu || !bed->on_gpu) && bed->hardware.bandwidth == 0)
        limits_measure(bed);
    bench_case spec;
    case_parse(name, &spec);
    if (!bed->options.cliffs)
        run_case(bed, &spec);
    else if (is_square(&spec))
        search_cliffs(bed, &spec);
    else
        printf("%-22s skipped: only strided batches of square matrices are searched for cliffs\n", name);
}

const family dense_family = {.select = select_dense, .run = run_dense, .runs = 5, .all_threads_on_gpu = true};
