/* What the factors tell of each system. */
#include "direct/solver.h"

/* A singular matrix's last pivot is up to about this many times rows·ε. */
enum { PIVOT_NOISE = 16 };

static sheaf_status examine_wave(const call *c, const wave_plan *plan, const void *direct)
{
    return search_suspects(c, *(sheaf_direct *const *)direct, plan);
}

/* Not every singular matrix has a small pivot, but to probe each factorization would cost a solve. So that is
 * done where the analysis has cost more, after a singular system, and for so many rows that their rounding
 * errors can add up to a large pivot. A system with an analysis of its own may have failed as singular. */
static suspicion suspicion_of(const sheaf_direct *direct, const analysis *pattern, tally t)
{
    if (t.small || direct->is_rescue)
        return t.small ? SMALL_PIVOT : HUGE_SOLUTION;
    const double noise = PIVOT_NOISE * (double)pattern->summary.rows * epsilon_of(direct->type);
    return !direct->trusted || noise > pivot_bounds_for(direct->type).small ? ROUTINE : UNSUSPECTED;
}

static int32_t info_of(const analysis *pattern, tally t)
{
    if (pattern->summary.rank < pattern->summary.rows)
        return SHEAF_INFO_STRUCTURALLY_SINGULAR;
    return t.faults & FAULT_BAD_SHAPE       ? SHEAF_INFO_BAD_SHAPE
           : t.faults & FAULT_NOT_FINITE    ? SHEAF_INFO_NOT_FINITE
           : t.faults & FAULT_NOT_HERMITIAN ? SHEAF_INFO_NOT_HERMITIAN
           : t.faults & FAULT_NOT_POSITIVE  ? SHEAF_INFO_NOT_POSITIVE
                                            : 0;
}

static sheaf_status judge_systems(const call *c, sheaf_direct *direct, tally *tallies)
{
    TRY(fetch_bytes(c->ctx, tallies, direct->tallies, direct->systems * (int64_t)sizeof *tallies));
    int64_t i = 0;
    for (const analysis *p = direct->patterns; p < direct->patterns + direct->count; p++)
        for (const int64_t end = i + p->summary.systems; i < end; i++)
            direct->verdicts[i] = (verdict){.outcome = {info_of(p, tallies[i]), (int32_t)p->summary.rank,
                                                        tallies[i].replaced, .reanalysed = direct->is_rescue},
                                            suspicion_of(direct, p, tallies[i])};
    TRY(for_each_wave(c, direct, examine_wave, &direct));
    direct->trusted = true;
    for (i = 0; i < direct->systems; i++)
        direct->trusted &= direct->verdicts[i].outcome.info != SHEAF_INFO_SINGULAR;
    return SHEAF_OK;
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
