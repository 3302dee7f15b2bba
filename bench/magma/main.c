/* sheaf-bench-magma: times calls through the MAGMA layer beside the native ones. */
#include "../csv.h"
#include "../settings.h"

#include <magma_v2.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

static const char prefix[] = "magma.";
static const char description[] =
    "Times a MAGMA call beside Sheaf's own on the same input, in nanoseconds per matrix, and checks each "
    "result.\v"
    "A case is one of sheaf-bench's in double, after \"magma.\":\n"
    "  magma.dgetrf/32     magma_dgetrf_batched\n"
    "  magma.dgemm/1..64   magmablas_dgemm_vbatched_max_nocheck\n"
    "  magma.dgemv/leaves  magmablas_dgemv_vbatched_max_nocheck, also for a range\n"
    "The ragged forms get the bounds that the native call gets. The plain _vbatched form, which first reads "
    "and checks the sizes, is timed too.\n\n"
    "Exit status: 0 all well; 1 a wrong result; 2 bad usage; 3 no memory, or no working device.";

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
static const contender *add_magma(contest *c, const testbed *bed, problem *p, int threads, magma_call *x)
{
    contest_add_sheaf(c, bed, p, threads);
    contender *who = &c->contenders[c->count - 1];
    snprintf(who->name, sizeof who->name, "MAGMA layer");
    who->call = call_magma;
    who->state = x;
    const magma_device_t device = bed->on_gpu ? (int)strtol(bed->device + strlen("cuda:"), NULL, 10) : 0;
    magma_queue_create_from_cuda(device, sheaf_stream(who->ctx), NULL, NULL, &x->queue);
    if (!x->queue)
        quit(EXIT_RESOURCES, "there is no queue on %s", bed->device);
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

static bool find_case(const char *word, bench_case *found)
{
    if (strncmp(word, prefix, strlen(prefix)) != 0 || case_parse(word + strlen(prefix), found))
        return false;
    return found->type == SHEAF_F64 && (is_ragged(found) ? found->op == GEMM || found->op == GEMV
                                                         : found->op == GETRF && found->kind == UNIFORM);
}

static bool is_case(const char *word)
{
    return find_case(word, &(bench_case){0});
}

static bool report(const char *name, const contender *who, const contender *native)
{
    if (who->fault[0]) {
        printf("%-20s FAILED in %s: %s\n", name, who->name, who->fault);
        return false;
    }
    printf("%-20s %10.3f ns", name, 1e9 * seconds_per_member(who));
    if (native)
        printf("  Sheaf %10.3f ns %6.2fx", 1e9 * seconds_per_member(native), native->seconds / who->seconds);
    putchar('\n');
    return true;
}

static bool run_case(testbed *bed, const settings *given, const char *word, const csv *results)
{
    bench_case spec;
    if (!find_case(word, &spec))
        return false;
    problem *p =
        problem_create(&spec, case_count(&spec, bed->on_gpu), (layout){0}, &bed->operands, &bed->host);
    contest c = {0};
    magma_call bounded = {0}, checked = {.checked = true};
    const contender *layer = add_magma(&c, bed, p, given->threads, &bounded);
    const contender *native = given->no_peer ? NULL : contest_add_sheaf(&c, bed, p, given->threads);
    const contender *plain = is_ragged(&spec) ? add_magma(&c, bed, p, given->threads, &checked) : NULL;
    contest_run(&c, bed);

    char name[2 * CASE_NAME_SIZE];
    const int threads = sheaf_threads(layer->ctx);
    snprintf(name, sizeof name, bed->on_gpu || threads == 1 ? "%.64s" : "%.64s:threads=%d", word, threads);
    const bool is_right = (!native || !native->fault[0] || report(name, native, NULL)) &&
                          report(name, layer, native) &&
                          (!plain || report("    plain _vbatched", plain, native));
    if (is_right)
        csv_write(results, name, 1e9 * seconds_per_member(layer), native ? native->name : NULL,
                  native ? 1e9 * seconds_per_member(native) : 0);
    magma_queue_destroy(bounded.queue);
    magma_queue_destroy(checked.queue);
    contest_close(&c, bed);
    return is_right;
}

int main(int argc, char **argv)
{
    const settings given = read_settings(argc, argv, description, is_case);
    /* MAGMA's interface has no other way to choose the CPU, or its threads. */
    if (!strcmp(given.device, "cpu"))
        setenv("CUDA_VISIBLE_DEVICES", "", 1);
    if (given.threads)
        omp_set_num_threads(given.threads);
    static testbed bed;
    open_testbed(&bed, &given);
    const csv results = csv_open(given.csv, bed.operands.ctx);
    magma_init();
    int failures = 0;
    for (int k = 0; k < given.case_count; k++)
        failures += !run_case(&bed, &given, given.cases[k], &results);
    magma_finalize();
    csv_close(&results);
    close_testbed(&bed);
    return failures ? EXIT_WRONG : EXIT_SUCCESS;
}
