/* The family of the sparse direct solver. A solve waits, so the host's clock serves for a GPU too. */
#include "trial.h"

#include "../harness/report.h"

#include <math.h>

enum { REPEATED_COUNT = 1000, MAX_ROWS = 1 << 28, MAX_COUNT = 1 << 24 };

static const double TOLERANCE = 1e-13;

static direct_case parse_case(const char *word)
{
    static const char *const folders[] = {"isooctane", "gri30", "dodecane_lu", "ACTIVSg200", NULL};
    const char *rest = word;
    skip(&rest, "direct/");
    direct_case c = {.name = rest, .count = 1};
    bool is_case = true;
    if (read_one_of(&rest, folders) >= 0)
        c.count = REPEATED_COUNT;
    else
        is_case = read_number(&rest, 1, MAX_ROWS, &c.side) && skip(&rest, "^") &&
                  read_number(&rest, 2, 3, &c.axes) && pow(c.side, c.axes) <= MAX_ROWS &&
                  (!skip(&rest, "x") || read_number(&rest, 1, MAX_COUNT, &c.count));
    if (!is_case || *rest)
        quit(EXIT_USAGE,
             "'%s' is no case: expected a grid such as 300^2 or 12^3x1000, of up to 2^28 rows, or a folder "
             "that --help lists",
             word);
    return c;
}

static void select_direct(testbed *bed, const char *word)
{
    parse_case(word);
    add_name(&bed->cases, "%s", word);
}

/* Sheaf's state, with its operands on the device. */
typedef struct solver {
    sheaf_direct *direct;
    sheaf_batch values, b, x;
    sheaf_direct_outcome *outcomes;
} solver;

static int analyse(const contender *self)
{
    const systems *s = self->problem;
    solver *own = self->state;
    return (int)sheaf_direct_analyse(self->ctx, &s->a, 1, NULL, &own->direct);
}

static int refactor(const contender *self)
{
    const solver *own = self->state;
    return then_wait(self->ctx, sheaf_direct_refactor(self->ctx, own->direct, &own->values));
}

static int solve(const contender *self)
{
    const solver *own = self->state;
    return (int)sheaf_direct_solve(self->ctx, own->direct, SHEAF_NO_TRANS, &own->b, &own->x, own->outcomes);
}

static void check_solution(contender *self)
{
    const systems *s = self->problem;
    const sheaf_batch *x = &((const solver *)self->state)->x;
    require(self->ctx, sheaf_copy_to_host(self->ctx, s->x, x->values, x->rows * x->count * sizeof *s->x));
    const double error = take_error(s);
    append(self->remark, "error %.1e", error);
    if (!(error < TOLERANCE))
        append(self->fault, "wrong result, with a backward error of %.1e", error);
}

/* Returns the entries of L + U. */
static int64_t describe(contender *sheaf, const sheaf_direct *direct, double analysis_seconds)
{
    sheaf_direct_summary s = {.size = sizeof s};
    int64_t held = 0, workspace = 0;
    require(sheaf->ctx, sheaf_direct_describe(sheaf->ctx, direct, 0, &s));
    require(sheaf->ctx, sheaf_direct_memory(sheaf->ctx, direct, &held, &workspace));
    const double peak = (double)held + (double)sheaf_workspace_size(sheaf->ctx);
    const double *seconds = sheaf->stage_seconds;
    append(sheaf->remark, "\n    factor %.3f ms (%.1f GFlop/s), solve %.3f ms, analyse %.1f ms",
           1e3 * seconds[0], 1e-9 * s.flops * (double)s.systems / seconds[0], 1e3 * seconds[1],
           1e3 * analysis_seconds);
    append(sheaf->remark,
           "\n    %lld rows, fill %lld, %lld fronts in %lld levels, up to %lld rows; factors %.1f MB, all "
           "%.2f times that",
           (long long)s.rows, (long long)s.entries, (long long)s.supernodes, (long long)s.levels,
           (long long)s.largest_front, 1e-6 * (double)s.factor_bytes, peak / (double)s.factor_bytes);
    return s.entries;
}

static void run_direct(testbed *bed, const char *name)
{
    const direct_case spec = parse_case(name);
    const systems s = make_systems(&bed->host, &spec);
    solver own = {.outcomes = arena_take(&bed->host, spec.count * sizeof *own.outcomes)};
    own.values = testbed_columns(bed, s.a.values, s.a.entries, spec.count);
    own.b = testbed_columns(bed, s.b, s.a.rows, spec.count);
    own.x = testbed_columns(bed, s.b, s.a.rows, spec.count);
    contender analysis = {.name = "Sheaf",
                          .stages = {{.call = analyse}},
                          .problem = &s,
                          .state = &own,
                          .ctx = testbed_context(bed)};
    take_turns(bed, (method){.runs = 1}, &analysis, 1);

    contest c = {0};
    contender *sheaf = contest_add(&c, analysis); /* with its fault, if it has one */
    sheaf->stages[0].call = refactor;
    sheaf->stages[1].call = solve;
    sheaf->check = check_solution;
#ifdef BENCH_WITH_SUITESPARSE
    if (!bed->on_gpu && !bed->options.no_peer)
        suitesparse_add_peers(&c, &s);
#endif
    take_turns(bed, (method){.runs = bed->runs, .warm_up = WARM_UP_COUNTS_FOR_PEERS}, c.contenders, c.count);

    const int64_t fill = sheaf->fault[0] ? 0 : describe(sheaf, own.direct, analysis.seconds);
    report_time(bed, name, sheaf, best_peer(c.contenders, c.count));
    report_peers(bed, &c);
    if (spec.count == 1 && !sheaf->fault[0]) {
        char row[FAULT_SIZE];
        snprintf(row, sizeof row, "direct.analyse/%s", spec.name);
        report_time(bed, row, &analysis, NULL);
        snprintf(row, sizeof row, "direct.fill/%s", spec.name);
        report_value(bed, row, &analysis, (double)fill);
    }
    sheaf_direct_destroy(own.direct);
    sheaf_destroy(analysis.ctx);
}

const family direct_family = {.prefixes = {"direct/"}, .select = select_direct, .run = run_direct, .runs = 5};
