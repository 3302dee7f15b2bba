/* The search for null vectors.
 *
 * A backward error cannot show that a matrix is singular: a huge x, or a b that happens to fit, makes it
 * small. So a suspect is searched for a vector that Â takes to zero. Refinement with b = 0 finds one:
 * x − M⁻¹·Â·x keeps the part of x in the null space, and shrinks the rest. Where pivots were replaced it may
 * diverge, so GMRES follows.
 *
 * Such a vector shows that rounding errors of the size of Â's norm could make it singular. That also holds
 * for a regular matrix that is still badly scaled, but then refinement shrinks the vector to almost nothing.
 * So without a small pivot, the vector must also have survived a step. */
#include "direct/solver.h"

#include <math.h>

enum {
    PLAIN_STEPS = 4,
    GMRES_STEPS = 3,
    /* In units of ε: the most that Â may leave of a null vector, and of one that refinement cannot shrink. */
    NULL_BOUND = 2,
    STALLED_BOUND = 32,
    /* A singular matrix's factors make a random vector so large that Â leaves far less than this many times
       √rows·ε of it. */
    PROBE_NOISE = 256
};

/* What a step leaves of a vector is the relative error of a solution in its direction. */
static const double SURVIVING = 0x1p-7, STALLED = 0.25;

static bool is_suspect(const verdict *v)
{
    return v->suspicion != UNSUSPECTED && v->suspicion != SEARCHED && !v->outcome.info;
}

/* What a lane's search has come to. */
typedef struct candidate {
    double size, length; /* the ∞-norm of x, and its 2-norm */
    double error;        /* the share of x that Â leaves, in units of ε */
    double kept;         /* the share of x that the last step has left, or 0 before the first */
    bool promising;      /* the error has been under STALLED_BOUND */
} candidate;

static double unit_scale(double size)
{
    return ldexp(1, -ilogb(size));
}

/* A replaced pivot gathers the rounding errors of all rows in its own, so a vector that has survived a step
 * is also measured in the 2-norm. */
static sheaf_status measure_vectors(const solver *s, bool stepped, candidate *found)
{
    const double epsilon = epsilon_of(s->plan->wave.type);
    TRY(find_residual(s, NULL, s->x, s->residual));
    if (stepped)
        TRY(find_dots(s, s->x, s->x));
    for (int64_t l = 0; l < s->lanes; l++) {
        const error_norms now = s->measures[l].scaled;
        candidate *c = &found[l];
        if (s->busy[l])
            *c = (candidate){now.solution, sqrt(s->sums[l].re),
                             now.solution > 0 ? backward_error(now) / epsilon : NAN,
                             stepped ? now.solution / (c->size * unit_scale(c->size)) : 0, c->promising};
    }
    if (stepped)
        TRY(find_dots(s, s->residual, s->residual));
    for (int64_t l = 0; l < s->lanes; l++) {
        candidate *c = &found[l];
        if (s->busy[l] && c->kept >= SURVIVING && isfinite(c->length) && c->error > 0)
            c->error =
                fmin(c->error, sqrt(s->sums[l].re) / c->length / s->measures[l].scaled.matrix / epsilon);
        c->promising |= s->busy[l] && c->error <= STALLED_BOUND;
    }
    return SHEAF_OK;
}

static bool shows_singular(const verdict *v, const candidate *c)
{
    if (c->error <= NULL_BOUND)
        return v->suspicion == SMALL_PIVOT || c->kept >= SURVIVING;
    return c->error <= STALLED_BOUND && c->kept >= STALLED && !v->outcome.replaced;
}

/* Returns whether the search goes on. */
static bool judge_vector(verdict *v, const candidate *c, int round)
{
    if (shows_singular(v, c)) {
        v->outcome.info = SHEAF_INFO_SINGULAR;
        v->doubted = true;
        return false;
    }
    if (!round && v->suspicion == ROUTINE && c->error > PROBE_NOISE * sqrt(v->outcome.rank)) {
        v->suspicion = UNSUSPECTED;
        return false;
    }
    const bool has_prospect = !round || v->suspicion == SMALL_PIVOT || c->promising || c->kept >= SURVIVING;
    return has_prospect && !isnan(c->error) && (round < PLAIN_STEPS || v->outcome.replaced);
}

/* Adds the correction, and makes up for the shrinking so far. */
static sheaf_status take_step(solver *s, bool by_gmres, const candidate *found)
{
    for (int64_t l = 0; l < s->lanes; l++)
        s->errors[l].of_x = backward_error(s->measures[l].scaled);
    TRY(by_gmres ? correct_by_gmres(s, NULL_BOUND * epsilon_of(s->plan->wave.type))
                 : apply_inverse(s, s->residual, s->trial));
    for (int64_t l = 0; l < s->lanes; l++) {
        const double scale = s->busy[l] ? unit_scale(found[l].size) : 0;
        s->weights[l] = real_weights(scale, scale);
    }
    return add_multiples(s, s->trial, s->x, s->x);
}

static sheaf_status search_null_vectors(solver *s, sheaf_direct *direct)
{
    sheaf_context *ctx = s->c->ctx;
    candidate *found = TAKE(&s->memory, s->lanes, candidate);
    if (!found)
        return lack_host_memory(s->c);
    for (int64_t l = 0; l < s->lanes; l++)
        s->busy[l] = system_of(s, l) >= 0 && is_suspect(&direct->verdicts[system_of(s, l)]);
    TRY(choose_groups(s));
    s->trial = s->b; /* there is no right side */
    const exchange_task probe = {.wave = s->plan->wave, .passage = PASS_PROBE, .vector = s->x, .columns = 1};
    TRY(ctx->backend->direct->exchange(ctx, &probe));
    TRY(apply_inverse(s, s->x, s->x));
    for (int round = 0;; round++) {
        TRY(measure_vectors(s, round > 0, found));
        for (int64_t l = 0; l < s->lanes; l++)
            s->busy[l] = s->busy[l] && judge_vector(&direct->verdicts[system_of(s, l)], &found[l], round);
        TRY(choose_groups(s));
        if (!s->any_busy || round == PLAIN_STEPS + GMRES_STEPS)
            break;
        TRY(take_step(s, round >= PLAIN_STEPS, found));
    }
    for (int64_t l = 0; l < s->lanes; l++)
        if (system_of(s, l) >= 0 && direct->verdicts[system_of(s, l)].suspicion)
            direct->verdicts[system_of(s, l)].suspicion = SEARCHED;
    return SHEAF_OK;
}

static bool has_suspects(const sheaf_direct *direct, const wave_plan *plan)
{
    for (const group *g = plan->groups; g < plan->groups + plan->wave.group_count; g++)
        for (int32_t k = 0; k < g->systems; k++)
            if (is_suspect(&direct->verdicts[g->system + k]))
                return true;
    return false;
}

sheaf_status search_suspects(const call *c, sheaf_direct *direct, const wave_plan *plan)
{
    if (!has_suspects(direct, plan))
        return SHEAF_OK;
    solver s;
    sheaf_status status = open_solver(&s, c, plan, 1, false);
    if (status == SHEAF_OK)
        status = search_null_vectors(&s, direct);
    close_solver(&s);
    return status;
}
