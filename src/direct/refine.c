/* Iterative refinement, and GMRES where that stalls.
 *
 * A solution is first brought to a small normwise backward error, both of A and of Â. That overlooks
 * equations whose terms are small, so then it goes on to a small componentwise one. The latter cannot lead
 * the way from the start, since it never exceeds 1. */
#include "direct/solver.h"

#include <math.h>

enum {
    MOST_REFINEMENTS = 10,
    MOST_CYCLES = 5,
    /* The aim lies this far under the tolerance: by default at 10 times the machine's epsilon. */
    MARGIN = 45,
    /* An error this far under the tolerance is not worth GMRES, nor the second phase. */
    SAFE_MARGIN = 8,
    /* Polishing aims this far under the machine's epsilon. */
    POLISHED_MARGIN = 16
};

typedef struct phase {
    solver *s;
    bool componentwise, by_gmres;
    double target, safe;
} phase;

static double normwise_error(const lane_error *m)
{
    return larger(backward_error(m->scaled), backward_error(m->plain));
}

static double error_in(const phase *p, const lane_error *m)
{
    return p->componentwise ? larger(normwise_error(m), m->strict) : normwise_error(m);
}

static sheaf_status measure(const phase *p, const void *x)
{
    TRY(find_residual(p->s, p->s->b, x, p->s->residual));
    return p->componentwise ? add_floors(p->s, x, p->target) : SHEAF_OK;
}

static sheaf_status find_correction(const phase *p)
{
    solver *s = p->s;
    if (!p->by_gmres) {
        for (int64_t l = 0; l < s->lanes; l++)
            s->progress[l].refinements += s->busy[l];
        return apply_inverse(s, s->residual, s->trial);
    }
    if (p->componentwise && !s->units)
        TRY(take_vector(s, &s->units));
    TRY(measure(p, s->x));
    return correct_by_gmres(s, p->target);
}

static sheaf_status try_correction(void *user)
{
    const phase *p = user;
    solver *s = p->s;
    TRY(choose_groups(s));
    if (!s->trial)
        TRY(take_vector(s, &s->trial));
    TRY(find_correction(p));
    for (int64_t l = 0; l < s->lanes; l++)
        s->weights[l] = real_weights(s->busy[l], 1);
    TRY(add_multiples(s, s->trial, s->x, s->trial));
    TRY(measure(p, s->trial));
    for (int64_t l = 0; l < s->lanes; l++)
        if (s->busy[l])
            s->errors[l].of_trial = error_in(p, &s->measures[l]);
    return SHEAF_OK;
}

static void keep_measures(const solver *s, int64_t lane, double error)
{
    s->progress[lane].norms = s->measures[lane];
    s->errors[lane].of_x = error;
}

static sheaf_status accept_correction(void *user)
{
    const solver *s = ((const phase *)user)->s;
    for (int64_t l = 0; l < s->lanes; l++) {
        const system_error e = s->errors[l];
        s->weights[l] = real_weights(e.improved, !e.improved);
        if (e.improved)
            keep_measures(s, l, e.of_trial);
    }
    return add_multiples(s, s->trial, s->x, s->x);
}

/* For as long as they gain a factor of 2. Without GMRES, their residual must be in s->residual. */
static sheaf_status refine_busy(phase p)
{
    solver *s = p.s;
    return refine(&(refinement){.count = s->lanes,
                                .busy = s->busy,
                                .errors = s->errors,
                                .most_rounds = p.by_gmres ? MOST_CYCLES : MOST_REFINEMENTS,
                                .gain = 0.5,
                                .enough = p.by_gmres ? p.safe : p.target,
                                .user = &p,
                                .correct = try_correction,
                                .accept = accept_correction});
}

static sheaf_status refine_lanes(phase p, bool by_gmres, double bound)
{
    p.by_gmres = by_gmres;
    for (int64_t l = 0; l < p.s->lanes; l++)
        p.s->busy[l] = p.s->errors[l].of_x > bound;
    return refine_busy(p);
}

static sheaf_status improve(phase p, double bound)
{
    TRY(refine_lanes(p, false, bound));
    return refine_lanes(p, true, p.safe);
}

/* Along a replaced pivot's vector, refinement hardly moves x, however small the residual. GMRES does, so
 * those lanes go on for as long as they gain. */
static sheaf_status polish(phase p)
{
    solver *s = p.s;
    p.by_gmres = true;
    p.target = p.safe = epsilon_of(s->plan->wave.type) / POLISHED_MARGIN;
    for (int64_t l = 0; l < s->lanes; l++)
        s->busy[l] = s->progress[l].has_replaced_pivots && s->errors[l].of_x > p.safe;
    return refine_busy(p);
}

/* Takes the lanes on from their normwise error. Those whose componentwise one looks large are measured again,
 * with floors. In the end the lenient error counts. */
static sheaf_status go_on_componentwise(phase p, bool unrefined)
{
    solver *s = p.s;
    bool any = false;
    p.componentwise = true;
    for (int64_t l = 0; l < s->lanes; l++) {
        s->errors[l].of_x = larger(s->errors[l].of_x, s->progress[l].norms.strict);
        any |= s->busy[l] = s->errors[l].of_x > p.safe;
    }
    if (!any)
        return SHEAF_OK;
    for (int64_t l = 0; l < s->lanes; l++)
        s->measures[l] = s->progress[l].norms;
    TRY(choose_groups(s));
    TRY(add_floors(s, s->x, p.target));
    for (int64_t l = 0; l < s->lanes; l++)
        keep_measures(s, l, error_in(&p, &s->measures[l]));
    if (!unrefined)
        TRY(improve(p, p.safe));
    for (int64_t l = 0; l < s->lanes; l++)
        s->errors[l].of_x = larger(normwise_error(&s->progress[l].norms), s->progress[l].norms.lenient);
    return SHEAF_OK;
}

sheaf_status solve_and_refine(solver *s, const sheaf_direct_options *options)
{
    const phase p = {.s = s, .target = options->tolerance / MARGIN, .safe = options->tolerance / SAFE_MARGIN};
    TRY(apply_inverse(s, s->b, s->x));
    TRY(measure(&p, s->x));
    for (int64_t l = 0; l < s->lanes; l++)
        if (s->busy[l])
            keep_measures(s, l, error_in(&p, &s->measures[l]));
    if (!options->unrefined) {
        TRY(improve(p, p.target));
        TRY(polish(p));
    }
    return go_on_componentwise(p, options->unrefined);
}
