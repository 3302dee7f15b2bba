/* Iterative refinement, and GMRES where that stalls. A step is kept only if it lowers the error, and each
 * lane stops by itself.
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
    SAFE_MARGIN = 8
};

typedef struct phase {
    bool componentwise;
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

static sheaf_status measure(const solver *s, const phase *p, const void *x)
{
    TRY(find_residual(s, s->b, x, s->residual));
    return p->componentwise ? add_floors(s, x, p->target) : SHEAF_OK;
}

/* Adds the correction in s->trial to x where that helps. A lane stays busy while it gains a factor of 2. */
static sheaf_status try_correction(solver *s, const phase *p, double enough, progress *lanes)
{
    for (int64_t l = 0; l < s->lanes; l++)
        s->weights[l] = real_weights(s->busy[l], 1);
    TRY(add_multiples(s, s->trial, s->x, s->trial));
    TRY(measure(s, p, s->trial));
    for (int64_t l = 0; l < s->lanes; l++) {
        const double error = s->busy[l] ? error_in(p, &s->measures[l]) : NAN;
        const bool better = error < lanes[l].error;
        s->busy[l] = error < lanes[l].error / 2 && error > enough;
        s->weights[l] = real_weights(better, !better);
        if (better) {
            lanes[l].error = error;
            lanes[l].norms = s->measures[l];
        }
    }
    return add_multiples(s, s->trial, s->x, s->x);
}

static sheaf_status refine(solver *s, const phase *p, progress *lanes)
{
    for (int round = 0; round < MOST_REFINEMENTS; round++) {
        bool any = false;
        TRY(choose_groups(s, &any));
        if (!any)
            break;
        if (!s->trial)
            TRY(take_vector(s, &s->trial));
        for (int64_t l = 0; l < s->lanes; l++)
            lanes[l].refinements += s->busy[l];
        TRY(apply_inverse(s, s->residual, s->trial));
        TRY(try_correction(s, p, p->target, lanes));
    }
    return SHEAF_OK;
}

static sheaf_status go_on_by_gmres(solver *s, const phase *p, progress *lanes)
{
    for (int cycle = 0; cycle < MOST_CYCLES; cycle++) {
        bool any = false;
        TRY(choose_groups(s, &any));
        if (!any)
            break;
        if (p->componentwise && !s->units)
            TRY(take_vector(s, &s->units));
        TRY(measure(s, p, s->x));
        TRY(correct_by_gmres(s, p->target, lanes));
        TRY(try_correction(s, p, p->safe, lanes));
    }
    return SHEAF_OK;
}

/* For the lanes whose error is over `bound`. Their residual must be in s->residual. */
static sheaf_status improve(solver *s, const phase *p, double bound, progress *lanes)
{
    bool any = false;
    for (int64_t l = 0; l < s->lanes; l++)
        any |= s->busy[l] = lanes[l].error > bound;
    if (!any)
        return SHEAF_OK;
    TRY(refine(s, p, lanes));
    for (int64_t l = 0; l < s->lanes; l++)
        s->busy[l] = lanes[l].error > p->safe;
    return go_on_by_gmres(s, p, lanes);
}

/* Takes the lanes on from their normwise error. Those whose componentwise one looks large are measured again,
 * with floors. In the end the lenient error counts. */
static sheaf_status go_on_componentwise(solver *s, phase p, bool unrefined, progress *lanes)
{
    bool any = false;
    p.componentwise = true;
    for (int64_t l = 0; l < s->lanes; l++) {
        lanes[l].error = larger(lanes[l].error, lanes[l].norms.strict);
        any |= s->busy[l] = lanes[l].error > p.safe;
    }
    if (!any)
        return SHEAF_OK;
    for (int64_t l = 0; l < s->lanes; l++)
        s->measures[l] = lanes[l].norms;
    TRY(choose_groups(s, &any));
    TRY(add_floors(s, s->x, p.target));
    for (int64_t l = 0; l < s->lanes; l++) {
        lanes[l].norms = s->measures[l];
        lanes[l].error = error_in(&p, &s->measures[l]);
    }
    if (!unrefined)
        TRY(improve(s, &p, p.safe, lanes));
    for (int64_t l = 0; l < s->lanes; l++)
        lanes[l].error = larger(normwise_error(&lanes[l].norms), lanes[l].norms.lenient);
    return SHEAF_OK;
}

sheaf_status solve_and_refine(solver *s, const sheaf_direct_options *options, progress *lanes)
{
    const phase p = {.target = options->tolerance / MARGIN, .safe = options->tolerance / SAFE_MARGIN};
    TRY(apply_inverse(s, s->b, s->x));
    TRY(measure(s, &p, s->x));
    for (int64_t l = 0; l < s->lanes; l++)
        lanes[l] =
            s->busy[l] ? (progress){error_in(&p, &s->measures[l]), .norms = s->measures[l]} : (progress){0};
    if (!options->unrefined)
        TRY(improve(s, &p, p.target, lanes));
    return go_on_componentwise(s, p, options->unrefined, lanes);
}
