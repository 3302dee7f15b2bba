/* What the factors tell of each system.
 *
 * A backward error cannot show that a matrix is singular: a huge x, or a b that happens to fit, makes it
 * small. So a system with a small pivot is searched for a vector that Â takes to zero. Refinement with b = 0
 * finds one: x − M⁻¹·Â·x keeps the part of x in the null space, and shrinks the rest. Where pivots were
 * replaced it may diverge, so GMRES follows. Such a vector is a proof, so no
 * matrix is called singular that is not within rounding of it. */
#include "direct/solver.h"

#include <math.h>

enum { PLAIN_STEPS = 4, GMRES_STEPS = 3 };

static double null_bound(const solver *s)
{
    return 2 * epsilon_of(s->plan->wave.type);
}

/* Marks the busy lanes whose x is a null vector. */
static sheaf_status judge_vectors(solver *s, sheaf_direct *direct, bool gmres_follows, progress *lanes)
{
    TRY(find_residual(s, NULL, s->x, s->residual));
    for (int64_t l = 0; l < s->lanes; l++) {
        if (!s->busy[l])
            continue;
        verdict *v = &direct->verdicts[system_of(s, l)];
        lanes[l].norms = s->measures[l];
        lanes[l].error = s->measures[l].scaled.solution > 0 ? backward_error(s->measures[l].scaled) : NAN;
        if (lanes[l].error <= null_bound(s)) {
            v->outcome.info = SHEAF_INFO_SINGULAR;
            v->doubted = true;
        }
        s->busy[l] = lanes[l].error > null_bound(s) && (!gmres_follows || v->outcome.replaced);
    }
    return SHEAF_OK;
}

/* Adds the correction, and makes up for the shrinking so far. */
static sheaf_status correct_vectors(const solver *s, const progress *lanes)
{
    for (int64_t l = 0; l < s->lanes; l++) {
        const double scale = s->busy[l] ? ldexp(1, -ilogb(lanes[l].norms.scaled.solution)) : 0;
        s->weights[l] = real_weights(scale, scale);
    }
    return add_multiples(s, s->trial, s->x, s->x);
}

static sheaf_status search_null_vectors(solver *s, sheaf_direct *direct, const tally *tallies)
{
    sheaf_context *ctx = s->c->ctx;
    progress *lanes = TAKE(&s->memory, s->lanes, progress);
    if (!lanes)
        return lack_host_memory(s->c);
    for (int64_t l = 0; l < s->lanes; l++) {
        const int64_t i = system_of(s, l);
        s->busy[l] = i >= 0 && tallies[i].small && !tallies[i].faults;
    }
    bool any = false;
    TRY(choose_groups(s, &any));
    TRY(take_vector(s, &s->trial));
    const exchange_task probe = {s->plan->wave, PASS_PROBE, .vector = s->x, .columns = 1};
    TRY(ctx->backend->direct->exchange(ctx, &probe));
    TRY(apply_inverse(s, s->x, s->x));
    for (int round = 0;; round++) {
        const bool by_gmres = round >= PLAIN_STEPS;
        TRY(judge_vectors(s, direct, by_gmres, lanes));
        TRY(choose_groups(s, &any));
        if (!any || round == PLAIN_STEPS + GMRES_STEPS)
            return SHEAF_OK;
        TRY(by_gmres ? correct_by_gmres(s, null_bound(s), lanes) : apply_inverse(s, s->residual, s->trial));
        TRY(correct_vectors(s, lanes));
    }
}

static bool has_small_pivots(const wave_plan *plan, const tally *tallies)
{
    for (const group *g = plan->groups; g < plan->groups + plan->wave.group_count; g++)
        for (const tally *t = &tallies[g->system]; t < &tallies[g->system + g->systems]; t++)
            if (t->small && !t->faults)
                return true;
    return false;
}

typedef struct findings {
    sheaf_direct *direct;
    const tally *tallies;
} findings;

static sheaf_status examine_wave(const call *c, const wave_plan *plan, const void *state)
{
    const findings *found = state;
    if (!has_small_pivots(plan, found->tallies))
        return SHEAF_OK;
    solver s;
    sheaf_status status = open_solver(&s, c, plan, 1, false);
    if (status == SHEAF_OK)
        status = search_null_vectors(&s, found->direct, found->tallies);
    close_solver(&s);
    return status;
}

static int32_t info_of(const analysis *pattern, tally t)
{
    if (pattern->summary.rank < pattern->summary.rows)
        return SHEAF_INFO_STRUCTURALLY_SINGULAR;
    return t.faults & FAULT_BAD_SHAPE      ? SHEAF_INFO_BAD_SHAPE
           : t.faults & FAULT_NOT_FINITE   ? SHEAF_INFO_NOT_FINITE
           : t.faults & FAULT_NOT_POSITIVE ? SHEAF_INFO_NOT_POSITIVE
                                           : 0;
}

static sheaf_status judge_systems(const call *c, sheaf_direct *direct, tally *tallies)
{
    TRY(fetch_bytes(c->ctx, tallies, direct->tallies, direct->systems * (int64_t)sizeof *tallies));
    int64_t i = 0;
    for (const analysis *p = direct->patterns; p < direct->patterns + direct->count; p++)
        for (const int64_t end = i + p->summary.systems; i < end; i++)
            direct->verdicts[i] =
                (verdict){.outcome = {info_of(p, tallies[i]), (int32_t)p->summary.rank, tallies[i].replaced,
                                      .reanalysed = direct->is_rescue}};
    return for_each_wave(c, direct, examine_wave, &(findings){direct, tallies});
}

sheaf_status examine_factors(const call *c, sheaf_direct *direct)
{
    tally mark;
    TRY(fetch_bytes(c->ctx, &mark, &direct->tallies[direct->systems], sizeof mark));
    if (mark.faults)
        return SHEAF_OK;
    release_direct(direct->rescue);
    direct->rescue = NULL;

    pool work = {0};
    tally *tallies = TAKE(&work, direct->systems, tally);
    const sheaf_status status = tallies ? judge_systems(c, direct, tallies) : lack_host_memory(c);
    pool_drain(&work);
    TRY(status);
    sheaf_direct *rescue = NULL;
    TRY(rescue_systems(c, direct, &rescue));
    return send_bytes(c->ctx, &direct->tallies[direct->systems], &(tally){.faults = 1}, sizeof mark);
}
