#include "contest.h"

#include "blas.h"
#include "gpu.h"

#include <math.h>
#include <stdio.h>

/* After this many timed rounds, a peer that takes HOPELESS times as long as another leaves the contest. */
enum { TRIAL_ROUNDS = 2, HOPELESS = 2 };

/* So does one that takes this many seconds a run. It has had three, since a peer's warm-up is timed too. */
static const double SLOW_RUN = 0.05;

/* A hopeless peer that takes this long leaves after its second run. The first may have loaded its kernels. */
static const double VERY_SLOW_RUN = 0.1;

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

static int call_sheaf(const contender *self)
{
    return problem_run(self->ctx, self->problem);
}

const contender *contest_add_sheaf(contest *c, const testbed *bed, const problem *p, int threads)
{
    sheaf_context *ctx = open_device(bed->device);
    require(ctx, sheaf_set_threads(ctx, threads));
    c->contenders[c->count] =
        (contender){.name = "Sheaf", .call = call_sheaf, .problem = p, .ctx = ctx, .seconds = INFINITY};
    return &c->contenders[c->count++];
}

contender *contest_add_peer(contest *c, const char *library, const char *routine, contender_call *call,
                            const problem *p, const void *state)
{
    contender *peer = &c->contenders[c->count++];
    *peer = (contender){.call = call, .problem = p, .state = state, .seconds = INFINITY};
    const operation_plan *plan = &operations[p->spec.op];
    peer->error = plan->peer_error ? plan->peer_error : plan->error;
    snprintf(peer->name, sizeof peer->name, "%s %s", library, routine);
    return peer;
}

/* Peers get the same matrices column-major, and padded if they have no ragged call. */
void contest_add_peers(contest *c, testbed *bed, problem *p)
{
    if (bed->on_gpu && (!bed->gpu || !gpu_has_peer(&p->spec)))
        return;
    if (bed->gpu && is_spectral(p->spec.op)) {
        gpu_add_spectral_peers(c, bed->gpu, p);
        return;
    }
    const layout how = {.padded = bed->gpu && is_ragged(&p->spec) && !gpu_has_ragged_peer(&p->spec)};
    if (how.padded || p->layout.order != how.order)
        p = problem_create(&p->spec, p->count, how, &bed->operands, &bed->host);
    if (bed->gpu) {
        gpu_add_peers(c, bed->gpu, p);
        return;
    }
    blas_add_loops(c, &bed->openblas, p);
    if (bed->mkl.handle)
        blas_add_loops(c, &bed->mkl, p);
    if (bed->mkl.handle && p->spec.kind != CALLS)
        mkl_add_batches(c, &bed->mkl, p);
}

/* The device is idle when the clock starts, so the host's share of a call counts. Single calls are timed on
 * the host alone. */
static void take_turn(contender *who, const testbed *bed, bool is_timed)
{
    const problem *p = who->problem;
    const bool by_events = bed->gpu && p->spec.kind != CALLS;
    sheaf_context *ctx = who->ctx ? who->ctx : bed->operands.ctx;
    openblas_set_num_threads(who->ctx ? sheaf_threads(ctx) : 1);
    problem_restore(p);

    if (by_events)
        gpu_start_clock(bed->gpu, sheaf_stream(ctx));
    const double start = seconds_on(bed->clock);
    const int code = who->call(who);
    const double seconds =
        by_events ? gpu_stop_clock(bed->gpu, sheaf_stream(ctx)) : seconds_on(bed->clock) - start;

    if (code != 0 && who->ctx)
        snprintf(who->fault, FAULT_SIZE, "%s", sheaf_last_error(ctx));
    else if (code != 0)
        snprintf(who->fault, FAULT_SIZE, "failed with status %d", code);
    if (sheaf_synchronize(ctx) != SHEAF_OK || isnan(seconds)) {
        char name[CASE_NAME_SIZE];
        case_name(&p->spec, name);
        quit(EXIT_RESOURCES, "%s: the device failed in the call of %s: %s", name, who->name,
             sheaf_last_error(ctx));
    }
    if (is_timed)
        who->seconds = fmin(who->seconds, seconds);
}

static bool is_settled(const contest *c, const contender *peer, int round)
{
    const contender *best = contest_best_peer(c);
    const bool is_hopeless = best && seconds_per_member(peer) > HOPELESS * seconds_per_member(best);
    if (round < TRIAL_ROUNDS)
        return round > 0 && is_hopeless && peer->seconds > VERY_SLOW_RUN;
    return is_hopeless || peer->seconds > SLOW_RUN;
}

void contest_run(contest *c, const testbed *bed)
{
    bool has_left[MAX_CONTENDERS] = {false};
    for (int round = 0; round <= bed->runs; round++) {
        for (int i = 0; i < c->count; i++) {
            contender *who = &c->contenders[i];
            if (has_left[i] || who->fault[0])
                continue;
            const bool is_peer = !who->ctx;
            take_turn(who, bed, round > 0 || is_peer);
            has_left[i] = round == bed->runs || (is_peer && is_settled(c, who, round));
            if (has_left[i] && !who->fault[0] && !c->skips_checks)
                check_result(who->problem, who->error, who->fault);
        }
    }
}

const contender *contest_best_peer(const contest *c)
{
    const contender *best = NULL;
    for (const contender *who = c->contenders; who < c->contenders + c->count; who++)
        if (!who->ctx && !who->fault[0] && (!best || seconds_per_member(who) < seconds_per_member(best)))
            best = who;
    return best;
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
