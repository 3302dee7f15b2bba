/* Iterative refinement, and GMRES where that stalls. A step is kept only if it lowers the error, and each
 * lane stops by itself.
 *
 * The error is the larger of the backward errors of A and of Â. A's alone would overlook rows that are much
 * smaller than the rest. */
#include "direct/solver.h"

#include <math.h>

enum {
    MOST_REFINEMENTS = 10,
    MOST_CYCLES = 5,
    /* The aim lies this far under the tolerance: by default at 10 times the machine's epsilon. */
    MARGIN = 45,
    /* An error that stalls this far under the tolerance is not worth GMRES. */
    SAFE_MARGIN = 8
};

static double error_of(const lane_error *m)
{
    const double scaled = backward_error(m->scaled), plain = backward_error(m->plain);
    return scaled >= plain || isnan(scaled) ? scaled : plain;
}

/* Adds the correction in s->trial to x where that helps. A lane stays busy while it gains a factor of 2. */
static sheaf_status try_correction(solver *s, double target, progress *lanes)
{
    for (int64_t l = 0; l < s->lanes; l++)
        s->weights[l] = real_weights(s->busy[l], 1);
    TRY(add_multiples(s, s->trial, s->x, s->trial));
    TRY(find_residual(s, s->b, s->trial, s->residual));
    for (int64_t l = 0; l < s->lanes; l++) {
        const double error = s->busy[l] ? error_of(&s->measures[l]) : NAN;
        const bool better = error < lanes[l].error;
        s->busy[l] = error < lanes[l].error / 2 && error > target;
        s->weights[l] = real_weights(better, !better);
        if (better) {
            lanes[l].error = error;
            lanes[l].norms = s->measures[l];
        }
    }
    return add_multiples(s, s->trial, s->x, s->x);
}

static sheaf_status refine(solver *s, double target, progress *lanes)
{
    for (int64_t l = 0; l < s->lanes; l++)
        s->busy[l] = lanes[l].error > target;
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
        TRY(try_correction(s, target, lanes));
    }
    return SHEAF_OK;
}

static sheaf_status go_on_by_gmres(solver *s, double target, double safe, progress *lanes)
{
    for (int64_t l = 0; l < s->lanes; l++)
        s->busy[l] = lanes[l].error > safe;
    for (int cycle = 0; cycle < MOST_CYCLES; cycle++) {
        bool any = false;
        TRY(choose_groups(s, &any));
        if (!any)
            break;
        TRY(find_residual(s, s->b, s->x, s->residual));
        TRY(correct_by_gmres(s, target, lanes));
        TRY(try_correction(s, safe, lanes));
    }
    return SHEAF_OK;
}

sheaf_status solve_and_refine(solver *s, const sheaf_direct_options *options, progress *lanes)
{
    TRY(apply_inverse(s, s->b, s->x));
    TRY(find_residual(s, s->b, s->x, s->residual));
    for (int64_t l = 0; l < s->lanes; l++)
        lanes[l] =
            s->busy[l] ? (progress){error_of(&s->measures[l]), .norms = s->measures[l]} : (progress){0};
    if (options->unrefined)
        return SHEAF_OK;
    const double target = options->tolerance / MARGIN;
    TRY(refine(s, target, lanes));
    return go_on_by_gmres(s, target, options->tolerance / SAFE_MARGIN, lanes);
}
