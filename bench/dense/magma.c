/* The family of calls through the MAGMA layer, whose peer is Sheaf's own call on the same input. */
#include "../harness/report.h"
#include "contenders.h"

#include <magma_v2.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

typedef struct magma_call {
    magma_queue_t queue;
    double **a, **b, **c;
    magma_int_t **pivots, *m, *n, *k, *ones;
    bool checked;
} magma_call;

static int call_magma(const contender *self)
{
    const magma_call *x = self->state;
    const problem *p = self->problem;
    const int *size = p->spec.size;
    const double **a = (const double **)x->a, **b = (const double **)x->b;
    if (p->spec.op == GETRF)
        return magma_dgetrf_batched(size[M], size[N], x->a, size[M], x->pivots,
                                    (magma_int_t *)p->operands[INFO].values, p->count, x->queue);
    if (p->spec.op == GEMM && x->checked)
        magmablas_dgemm_vbatched(MagmaNoTrans, MagmaNoTrans, x->m, x->n, x->k, 1, a, x->m, b, x->k, 0, x->c,
                                 x->m, p->count, x->queue);
    else if (p->spec.op == GEMM)
        magmablas_dgemm_vbatched_max_nocheck(MagmaNoTrans, MagmaNoTrans, x->m, x->n, x->k, 1, a, x->m, b,
                                             x->k, 0, x->c, x->m, size[M], size[N], size[K], p->count,
                                             x->queue);
    else if (x->checked)
        magmablas_dgemv_vbatched(MagmaNoTrans, x->m, x->n, 1, x->a, x->m, x->b, x->ones, 0, x->c, x->ones,
                                 p->count, x->queue);
    else
        magmablas_dgemv_vbatched_max_nocheck(MagmaNoTrans, x->m, x->n, 1, x->a, x->m, x->b, x->ones, 0, x->c,
                                             x->ones, p->count, size[M], size[N], x->queue);
    return 0;
}

/* Its queue borrows the stream of a contender like Sheaf, so that the two are timed and checked alike. */
static contender *add_magma(contest *c, const testbed *bed, problem *p, magma_call *x)
{
    contender *who = contest_add_sheaf(c, bed, p);
    snprintf(who->name, sizeof who->name, "MAGMA layer");
    who->stages[0].call = call_magma;
    who->state = x;
    const char *name = sheaf_device_name(bed->ctx);
    const magma_device_t device = bed->on_gpu ? (int)strtol(name + strlen("cuda:"), NULL, 10) : 0;
    magma_queue_create_from_cuda(device, sheaf_stream(who->ctx), NULL, NULL, &x->queue);
    if (!x->queue)
        quit(EXIT_RESOURCES, "there is no queue on %s", name);
    x->a = (double **)problem_pointers(p, A);
    x->b = (double **)problem_pointers(p, B);
    x->c = (double **)problem_pointers(p, C);
    x->pivots = (magma_int_t **)problem_pointers(p, PIVOTS);
    x->m = (magma_int_t *)p->device_sizes[M];
    x->n = (magma_int_t *)p->device_sizes[N];
    x->k = (magma_int_t *)p->device_sizes[K];
    x->ones = arena_repeat(p->device, &(magma_int_t){1}, sizeof(magma_int_t), p->count);
    return who;
}

static bench_case parse_case(const char *word)
{
    bench_case c;
    if (case_parse(word + strlen("magma."), &c) || c.type != SHEAF_F64 ||
        !(is_ragged(&c) ? c.op == GEMM || c.op == GEMV : c.op == GETRF && c.kind == UNIFORM))
        quit(EXIT_USAGE, "'%s' is no case: expected dgetrf on equal sizes, or a ragged dgemm or dgemv", word);
    return c;
}

static void select_magma(testbed *bed, const char *word)
{
    parse_case(word);
    add_name(&bed->cases, "%s", word);
}

/* A ragged call gets the bounds that Sheaf's gets. The plain form, which reads and checks the sizes, is timed
 * too. */
static void run_magma(testbed *bed, const char *name)
{
    /* MAGMA's interface has no other way to choose the CPU, or its threads. */
    const int all_threads = omp_get_max_threads();
    if (!bed->on_gpu)
        setenv("CUDA_VISIBLE_DEVICES", "", 1);
    omp_set_num_threads(sheaf_threads(bed->ctx));
    magma_init();

    const bench_case spec = parse_case(name);
    problem *p =
        problem_create(&spec, case_count(&spec, bed->on_gpu), (layout){0}, &bed->operands, &bed->host);
    contest c = {0};
    magma_call bounded = {0}, checked = {.checked = true};
    contender *layer = add_magma(&c, bed, p, &bounded);
    const contender *native = bed->options.no_peer ? NULL : contest_add_sheaf(&c, bed, p);
    const contender *plain = is_ragged(&spec) ? add_magma(&c, bed, p, &checked) : NULL;
    contest_run(&c, bed, &spec);

    if (plain)
        append(layer->remark, "plain _vbatched %.3f ns", nanoseconds(plain));
    for (const contender *who = layer + 1; who < c.contenders + c.count; who++)
        if (who->fault[0] && !layer->fault[0])
            append(layer->fault, "in %s: %s", who == plain ? "the plain form" : "Sheaf's own call",
                   who->fault);
    report_time(bed, name, layer, native);
    magma_queue_destroy(bounded.queue);
    magma_queue_destroy(checked.queue);
    contest_close(&c, bed);
    magma_finalize();
    omp_set_num_threads(all_threads);
}

const family magma_family = {.prefixes = {"magma."}, .select = select_magma, .run = run_magma, .runs = 5};
