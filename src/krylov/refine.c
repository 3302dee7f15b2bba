/* One column's solve: rounds of a method, each from the true residual, for as long as they reduce it. */
#include "krylov/method.h"
#include "runtime/exceptions.h"

#include "steps/balance.h"
#include <stdlib.h>

/* b and x are held multiplied by 2^power. */
typedef struct scales {
    int power;
    double right_side, residual; /* the norms of the vectors */
} scales;

sheaf_status count_iteration(solver *s, double share)
{
    const sheaf_krylov_options *o = &s->options;
    s->iterations++;
    if (!isfinite(share))
        return end_with(s, NOT_FINITE);
    const double residual = share * s->residual;
    if (o->progress && CALL_BACK(o->progress(o->user, s->iterations, residual)))
        return fail(s->space->ctx, SHEAF_CALLBACK_FAILED, "progress stopped the solve after iteration %d",
                    s->iterations);
    if (share <= s->goal)
        return end_with(s, REACHED);
    return end_with(s, s->iterations < o->most_iterations ? GOING : OUT_OF_ITERATIONS);
}

/* Brings a b of extreme size near 1. */
static sheaf_status balance(solver *s, scales *norms)
{
    enum { MODERATE = 16 };
    TRY(space_norm(s->space, RIGHT_SIDE, &norms->right_side));
    const int overflowing = real_type(s->space->type) == SHEAF_F32 ? -128 : -1024;
    const int power = isinf(norms->right_side) ? overflowing : balancing_power(norms->right_side);
    if (abs(power) <= MODERATE)
        return SHEAF_OK;
    norms->power = power;
    TRY(space_shift(s->space, RIGHT_SIDE, power));
    return space_norm(s->space, RIGHT_SIDE, &norms->right_side);
}

static sheaf_status find_residual(solver *s, int32_t x, double *norm)
{
    TRY(multiply(s, x, RESIDUAL));
    TRY(space_add(s->space, RESIDUAL, -1, 1, RIGHT_SIDE));
    return space_norm(s->space, RESIDUAL, norm);
}

/* Sets the first x and its residual. A guess that is too far off for that gives way to 0. */
static sheaf_status start(solver *s, scales *norms)
{
    if (s->options.has_guess && norms->right_side) {
        TRY(space_add(s->space, CORRECTION, 0, 0x1p-32, SOLUTION)); /* of which the norm cannot overflow */
        TRY(space_norm(s->space, CORRECTION, &norms->residual));
        if (!isfinite(norms->residual))
            return end_with(s, BAD_GUESS);
        TRY(space_shift(s->space, SOLUTION, norms->power));
        TRY(find_residual(s, SOLUTION, &norms->residual));
        if (isfinite(norms->residual))
            return SHEAF_OK;
    }
    norms->residual = norms->right_side;
    TRY(space_scale(s->space, SOLUTION, 0));
    return space_add(s->space, RESIDUAL, 0, 1, RIGHT_SIDE);
}

/* Leaves the next x in CORRECTION, as the caller would get it, and its residual. */
static sheaf_status run_round(solver *s, const scales *norms, double *residual)
{
    static sheaf_status (*const rounds[])(solver *) = {
        [SHEAF_GMRES] = gmres_round, [SHEAF_BICGSTAB] = bicgstab_round, [SHEAF_CG] = cg_round};
    space *v = s->space;
    const int power = balancing_power(norms->residual);
    TRY(space_shift(v, RESIDUAL, power));
    TRY(space_scale(v, RESIDUAL, 1 / ldexp(norms->residual, power)));
    TRY(space_scale(v, CORRECTION, 0));
    TRY(rounds[s->options.method](s));
    TRY(space_add(v, CORRECTION, norms->residual, 1, SOLUTION));
    TRY(space_shift(v, CORRECTION, -norms->power));
    TRY(space_shift(v, CORRECTION, norms->power));
    return find_residual(s, CORRECTION, residual);
}

/* What follows a round, unless its x is good enough. */
static ending verdict(const solver *s, double before, double after)
{
    const ending round = s->ending;
    if (round == NOT_FINITE || round == INDEFINITE_MATRIX || round == INDEFINITE_PRECONDITIONER)
        return round;
    if (!isfinite(after))
        return NOT_FINITE;
    if (s->iterations >= s->options.most_iterations)
        return OUT_OF_ITERATIONS;
    if (after < (1 - 16 * s->roundoff) * before)
        return GOING;
    return round == REACHED || round == RESTARTED ? STAGNANT : round;
}

static sheaf_status preconditioned_norm(solver *s, int32_t v, double *norm)
{
    int32_t z = v;
    TRY(precondition(s, v, &z));
    return space_norm(s->space, z, norm);
}

/* Rows of a large scale hide the others' residual. A preconditioner undoes such scales, so ‖M·r‖ / ‖M·b‖
 * estimates the error of x. */
static sheaf_status estimate_error(solver *s, double *error)
{
    double of_residual = 0, of_right_side = 0;
    if (s->preconditioner && s->residual) {
        TRY(preconditioned_norm(s, RESIDUAL, &of_residual));
        TRY(preconditioned_norm(s, RIGHT_SIDE, &of_right_side));
    }
    *error = of_residual ? of_residual / of_right_side : 0;
    return SHEAF_OK;
}

/* The terms of A·x are rounded so coarsely for a huge x that they may add up to b by luck. Then those of
 * A·(γ·x) do not add up to γ·b. */
static sheaf_status measure_rounding(solver *s, const scales *norms, double *noise)
{
    static const double factors[] = {0.7390851332151607, 0.5671432904097838, 0.9159655941772190};
    *noise = 0;
    for (size_t k = 0; k < sizeof factors / sizeof *factors; k++) {
        double norm = 0;
        TRY(space_add(s->space, CORRECTION, 0, factors[k], SOLUTION));
        TRY(multiply(s, CORRECTION, PRECONDITIONED));
        TRY(space_add(s->space, PRECONDITIONED, 1, -factors[k], RIGHT_SIDE));
        TRY(space_norm(s->space, PRECONDITIONED, &norm));
        *noise = fmax(*noise, norm / norms->right_side);
    }
    return SHEAF_OK;
}

/* Judges an x whose residual meets the tolerance. If that is not enough, it lowers the aim, and leaves the
 * ending as it is. Luck is suspected of a residual of 0, and of one that the recurrence has failed to reach
 * before. */
static sheaf_status confirm(solver *s, const scales *norms, bool has_missed, double *aim)
{
    const double limit = fmax(sqrt(s->options.tolerance), 1e-3);
    double noise = 0, error = 0;
    if (has_missed || !s->residual)
        TRY(measure_rounding(s, norms, &noise));
    if (noise > s->residual + limit)
        return end_with(s, SINGULAR);
    TRY(estimate_error(s, &error));
    if (!isfinite(error))
        return end_with(s, NOT_FINITE);
    if (error <= fmax(limit, s->options.tolerance))
        return end_with(s, REACHED);
    *aim = s->residual * s->options.tolerance / error;
    return end_with(s, s->ending == SINGULAR ? STAGNANT : s->ending);
}

static sheaf_status run_rounds(solver *s, scales *norms)
{
    const double tolerance = s->options.tolerance;
    double aim = tolerance;
    s->residual = norms->right_side ? norms->residual / norms->right_side : 0;
    if (!norms->right_side)
        s->ending = REACHED;
    else if (s->residual <= tolerance)
        TRY(confirm(s, norms, false, &aim));
    for (bool has_missed = false; s->ending == GOING;) {
        const double before = norms->residual;
        double after = 0;
        s->goal = fmax(aim / s->residual, s->roundoff);
        TRY(run_round(s, norms, &after));
        const ending round = s->ending;
        if (round == REACHED) /* should there be another round, the recurrence has drifted */
            aim /= 2;
        /* CG reduces the error, even while the residual grows. */
        const bool improving = s->options.method == SHEAF_CG && round == OUT_OF_ITERATIONS;
        const bool taken = after < before || (improving && isfinite(after));
        if (taken) {
            TRY(space_add(s->space, SOLUTION, 0, 1, CORRECTION));
            norms->residual = after;
            s->residual = after / norms->right_side;
        }
        s->ending = verdict(s, before, after);
        if (s->residual <= tolerance && taken)
            TRY(confirm(s, norms, has_missed, &aim));
        else if (s->residual <= tolerance)
            s->ending = STAGNANT;
        has_missed |= round != RESTARTED;
    }
    return space_shift(s->space, SOLUTION, -norms->power);
}

sheaf_status refine(solver *s)
{
    scales norms = {0};
    s->iterations = 0;
    s->residual = NAN;
    s->ending = GOING;
    TRY(balance(s, &norms));
    if (!isfinite(norms.right_side)) {
        s->ending = BAD_RIGHT_SIDE;
        return space_add(s->space, SOLUTION, 0, NAN, RIGHT_SIDE);
    }
    TRY(start(s, &norms));
    return s->ending == GOING ? run_rounds(s, &norms) : SHEAF_OK;
}
