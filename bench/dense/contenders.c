#include "contenders.h"

#include "../peers/cpu/blas.h"
#include "../peers/gpu.h"

const void *scalar_one(sheaf_type type)
{
    static _Alignas(16) const float single_one[2] = {1, 0};
    static _Alignas(16) const double double_one[2] = {1, 0};
    return is_single(type) ? (const void *)single_one : (const void *)double_one;
}

const void *scalar_zero(void)
{
    static _Alignas(16) const double zero[2] = {0, 0};
    return zero;
}

static int restore(const contender *self)
{
    problem_restore(self->problem);
    return 0;
}

static int call_sheaf(const contender *self)
{
    return (int)problem_run(self->ctx, self->problem);
}

contender *contest_add_sheaf(contest *c, const testbed *bed, const problem *p)
{
    return contest_add(c, (contender){.name = "Sheaf",
                                      .stages = {{.prepare = restore, .call = call_sheaf}},
                                      .check = check_sheaf,
                                      .problem = p,
                                      .ctx = testbed_context(bed),
                                      .members = p->count});
}

contender *contest_add_peer(contest *c, const char *library, const char *routine, contender_call *call,
                            const problem *p, void *state)
{
    contender *peer = contest_add(c, (contender){.stages = {{.prepare = restore, .call = call}},
                                                 .check = check_peer,
                                                 .problem = p,
                                                 .state = state,
                                                 .members = p->count});
    snprintf(peer->name, sizeof peer->name, "%s %s", library, routine);
    return peer;
}

/* Padding would multiply the bytes of a gemv, and make a least-squares problem singular. */
static bool gpu_has_peer(const bench_case *c)
{
    const operation op = c->op;
    if (c->kind == CALLS || op == TRMM || op == GEQP3 || op == ORGQR || op == ORMQR)
        return false;
    return !is_ragged(c) || !(is_gemv(op) || op == LSTSQ);
}

/* Peers get the same matrices column-major, and padded if they have no ragged call. On a GPU the only such
 * call is cuBLAS's grouped gemm, for real types. */
void contest_add_peers(contest *c, testbed *bed, problem *p)
{
    const bench_case *spec = &p->spec;
    if (bed->on_gpu && (!bed->gpu || !gpu_has_peer(spec)))
        return;
    if (bed->gpu && is_spectral(spec->op)) {
        gpu_add_spectral_peers(c, bed->gpu, p);
        return;
    }
    const layout how = {.padded =
                            bed->gpu && is_ragged(spec) && (spec->op != GEMM || is_complex(spec->type))};
    if (how.padded || p->layout.order != how.order)
        p = problem_create(spec, p->count, how, &bed->operands, &bed->host);
    if (bed->gpu) {
        gpu_add_peers(c, bed->gpu, p);
        return;
    }
    const blas openblas = blas_open_linked();
    blas_add_loops(c, &openblas, p);
    if (bed->mkl.handle)
        blas_add_loops(c, &bed->mkl, p);
    if (bed->mkl.handle && spec->kind != CALLS)
        mkl_add_batches(c, &bed->mkl, p);
}

/* Single calls are timed on the host alone. */
void contest_run(contest *c, const testbed *bed, const bench_case *spec)
{
    const method how = {.runs = bed->runs,
                        .warm_up = WARM_UP_COUNTS_FOR_PEERS,
                        .clock = spec->kind == CALLS ? HOST_CLOCK : DEVICE_CLOCK,
                        .drops_slow_peers = true};
    take_turns(bed, how, c->contenders, c->count);
}

void contest_close(contest *c, testbed *bed)
{
    while (c->count > 0)
        sheaf_destroy(c->contenders[--c->count].ctx);
    if (bed->gpu)
        gpu_free_workspace(bed->gpu);
    arena_rewind(&bed->operands, NULL);
    arena_rewind(&bed->host, NULL);
}
