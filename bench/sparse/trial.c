/* The family of sparse products and sums. */
#include "trial.h"

#include "../harness/report.h"
#include "../peers/gpu.h"

typedef struct sparse_case {
    int op, pattern, size;
} sparse_case;

static sparse_case parse_case(const char *word)
{
    static const char *const patterns[] = {"stencil7:", "stencil27:", "rmat:", NULL};
    static const int max_sizes[] = {670, 430, 27}; /* up to which 32 bits count the entries */
    const char *rest = word;
    sparse_case c = {.op = read_one_of(&rest, sparse_family.prefixes)};
    c.pattern = read_one_of(&rest, patterns);
    if (c.pattern < 0 || !read_number(&rest, 1, max_sizes[c.pattern], &c.size) || *rest)
        quit(EXIT_USAGE,
             "'%s' is no case: expected stencil7:N, stencil27:N or rmat:N, for N up to %d, %d or %d", word,
             max_sizes[STENCIL7], max_sizes[STENCIL27], max_sizes[RMAT]);
    return c;
}

static void select_sparse(testbed *bed, const char *word)
{
    parse_case(word);
    add_name(&bed->cases, "%s", word);
}

static sheaf_sparse on_device(sheaf_context *ctx, const sheaf_sparse *a)
{
    sheaf_sparse copy;
    require(ctx, sheaf_sparse_transfer(ctx, a, SHEAF_DEVICE, &copy));
    require(ctx, sheaf_sparse_check(ctx, &copy));
    return copy;
}

static sparse_problem open_problem(testbed *bed, sparse_case spec)
{
    sheaf_context *host = bed->host.ctx;
    sparse_problem t = {.op = spec.op, .ctx = testbed_context(bed), .host = &bed->host};
    t.host_b = t.host_a = make_matrix(host, spec.pattern, spec.size);
    t.b = t.a = on_device(t.ctx, &t.host_a);
    if (t.op == SPADD) {
        const sheaf_conversion transpose = {.size = sizeof transpose, .trans = SHEAF_TRANS};
        require(host, sheaf_sparse_convert(host, &t.host_a, &transpose, &t.host_b));
        t.b = on_device(t.ctx, &t.host_b);
    } else if (t.op == SPMV) {
        t.host_x = random_vector(&bed->host, t.a.rows);
        t.x = testbed_columns(bed, t.host_x, t.a.rows, 1);
        t.y = testbed_columns(bed, t.host_x, t.a.rows, 1);
    }
    return t;
}

static void close_problem(sparse_problem *t)
{
    sheaf_context *host = t->host->ctx;
    if (t->op == SPADD) {
        require(t->ctx, sheaf_sparse_free(t->ctx, &t->b));
        require(host, sheaf_sparse_free(host, &t->host_b));
    }
    require(t->ctx, sheaf_sparse_free(t->ctx, &t->c));
    require(t->ctx, sheaf_sparse_free(t->ctx, &t->a));
    require(host, sheaf_sparse_free(host, &t->host_a));
    sheaf_destroy(t->ctx);
}

/* What the symbolic step hands to the numeric one. */
typedef struct analysis {
    sparse_problem *t;
    sheaf_sparse_plan *plan;
    sheaf_sparse shape;
} analysis;

/* The timed runs must not inherit the warm-up's result. */
static int start_run(const contender *self)
{
    analysis *s = self->state;
    sheaf_sparse_plan_destroy(s->plan);
    s->plan = NULL;
    if (self->runs_done == 1)
        invalidate_result(s->t);
    return 0;
}

static int multiply_vector(const contender *self)
{
    const sparse_problem *t = self->problem;
    return (int)sheaf_sparse_multiply(t->ctx, SHEAF_NO_TRANS, sheaf_real(1), &t->a, &t->x, sheaf_real(0),
                                      &t->y);
}

static int symbolic_step(const contender *self)
{
    const sparse_problem *t = self->problem;
    analysis *s = self->state;
    return (int)(t->op == SPADD ? sheaf_sparse_plan_sum : sheaf_sparse_plan_product)(t->ctx, &t->a, &t->b,
                                                                                     &s->shape, &s->plan);
}

static int allocate_result(const contender *self)
{
    analysis *s = self->state;
    if (self->runs_done > 0)
        return 0;
    s->t->c = s->shape;
    return (int)sheaf_sparse_allocate(self->ctx, &s->t->c);
}

static int numeric_step(const contender *self)
{
    const analysis *s = self->state;
    sparse_problem *t = s->t;
    if (t->op == SPADD)
        return (int)sheaf_sparse_sum(t->ctx, s->plan, sheaf_real(1), &t->a, sheaf_real(1), &t->b, &t->c);
    return (int)sheaf_sparse_product(t->ctx, s->plan, &t->a, &t->b, &t->c);
}

static void describe(const sparse_problem *t, contender *sheaf)
{
    append(sheaf->remark, "%lld entries", (long long)t->a.entries);
    if (t->op == SPMV)
        append(sheaf->remark, ", %.0f GB/s",
               (double)(12 * t->a.entries + 20 * t->a.rows) / nanoseconds(sheaf));
    else
        append(sheaf->remark,
               "; symbolic %.3f ms, numeric %.3f ms; result %lld entries, %.1f MB; workspace %.1f MB",
               1e3 * sheaf->stage_seconds[0], 1e3 * sheaf->stage_seconds[1], (long long)t->c.entries,
               1e-6 * (double)(12 * t->c.entries + 4 * t->c.rows),
               1e-6 * (double)sheaf_workspace_size(t->ctx));
}

/* Each contender has all its runs in a row, since one of cuSPARSE's can fill the device with its buffers. */
static void run_sparse(testbed *bed, const char *name)
{
    const method how = {
        .runs = bed->runs, .warm_up = WARM_UP, .clock = DEVICE_CLOCK, .drops_slow_peers = true};
    sparse_problem t = open_problem(bed, parse_case(name));
    analysis state = {.t = &t};
    contest c = {0};
    contender *sheaf = contest_add(
        &c,
        (contender){.name = "Sheaf", .check = check_sparse, .problem = &t, .state = &state, .ctx = t.ctx});
    sheaf->stages[0] = (stage){.prepare = start_run, .call = t.op == SPMV ? multiply_vector : symbolic_step};
    if (t.op != SPMV)
        sheaf->stages[1] = (stage){.prepare = allocate_result, .call = numeric_step};
    take_turns(bed, how, sheaf, 1);
    sheaf_sparse_plan_destroy(state.plan);
    describe(&t, sheaf);

    if (bed->gpu && !bed->options.no_peer && !sheaf->fault[0])
        gpu_add_sparse_peers(&c, bed->gpu, &t);
    for (contender *peer = sheaf + 1; peer < c.contenders + c.count; peer++) {
        invalidate_result(&t);
        take_turns(bed, how, peer, 1);
    }
    report_time(bed, name, sheaf, best_peer(c.contenders, c.count));
    report_peers(bed, &c);
    close_problem(&t);
}

const family sparse_family = {.prefixes = {[SPMV] = "spmv/", [SPADD] = "spadd/", [SPGEMM] = "spgemm/"},
                              .select = select_sparse,
                              .run = run_sparse,
                              .runs = 5};
