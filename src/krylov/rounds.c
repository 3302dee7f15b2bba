/* One column's solve: rounds of a method, each from the true residual, for as long as they reduce it. */
#include "krylov/method.h"
#include "krylov/refine.h"
#include "runtime/exceptions.h"

#include "steps/balance.h"
#include <stdlib.h>

/* b and x are held multiplied by 2^power. */
typedef struct column {
    solver *s;
    int power;
    double right_side;     /* the norms of b, */
    system_error residual; /* and of the residuals */
    double aim;            /* for the recurrence's residual, relative to b */
    bool busy, has_missed;
} column;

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
static sheaf_status balance(solver *s, column *c)
{
    enum { MODERATE = 16 };
    TRY(space_norm(s->space, RIGHT_SIDE, &c->right_side));
    const int overflowing = real_type(s->space->type) == SHEAF_F32 ? -128 : -1024;
    const int power = isinf(c->right_side) ? overflowing : balancing_power(c->right_side);
    if (abs(power) <= MODERATE)
        return SHEAF_OK;
    c->power = power;
    TRY(space_shift(s->space, RIGHT_SIDE, power));
    return space_norm(s->space, RIGHT_SIDE, &c->right_side);
}

static sheaf_status find_residual(solver *s, int32_t x, double *norm)
{
    TRY(multiply(s, x, RESIDUAL));
    TRY(space_add(s->space, RESIDUAL, -1, 1, RIGHT_SIDE));
    return space_norm(s->space, RESIDUAL, norm);
}

/* Sets the first x and its residual. A guess that is too far off for that gives way to 0. */
static sheaf_status start(solver *s, column *c)
{
    if (s->options.has_guess && c->right_side) {
        TRY(space_add(s->space, CORRECTION, 0, 0x1p-32, SOLUTION)); /* of which the norm cannot overflow */
        TRY(space_norm(s->space, CORRECTION, &c->residual.of_x));
        if (!isfinite(c->residual.of_x))
            return end_with(s, BAD_GUESS);
        TRY(space_shift(s->space, SOLUTION, c->power));
        TRY(find_residual(s, SOLUTION, &c->residual.of_x));
        if (isfinite(c->residual.of_x))
            return SHEAF_OK;
    }
    c->residual.of_x = c->right_side;
    TRY(space_scale(s->space, SOLUTION, 0));
    return space_add(s->space, RESIDUAL, 0, 1, RIGHT_SIDE);
}

/* Leaves the next x in CORRECTION, as the caller would get it, and its residual. */
static sheaf_status run_round(void *user)
{
    static sheaf_status (*const rounds[])(solver *) = {
        [SHEAF_GMRES] = gmres_round, [SHEAF_BICGSTAB] = bicgstab_round, [SHEAF_CG] = cg_round};
    column *c = user;
    solver *s = c->s;
    space *v = s->space;
    const int power = balancing_power(c->residual.of_x);
    s->goal = fmax(c->aim / s->residual, s->roundoff);
    TRY(space_shift(v, RESIDUAL, power));
    TRY(space_scale(v, RESIDUAL, 1 / ldexp(c->residual.of_x, power)));
    TRY(space_scale(v, CORRECTION, 0));
    TRY(rounds[s->options.method](s));
    TRY(space_add(v, CORRECTION, c->residual.of_x, 1, SOLUTION));
    TRY(space_shift(v, CORRECTION, -c->power));
    TRY(space_shift(v, CORRECTION, c->power));
    return find_residual(s, CORRECTION, &c->residual.of_trial);
}

/* What follows a round, unless its x is good enough. */
static ending verdict(const solver *s, const column *c)
{
    const ending round = s->ending;
    if (round == NOT_FINITE || round == INDEFINITE_MATRIX || round == INDEFINITE_PRECONDITIONER)
        return round;
    if (!isfinite(c->residual.of_trial))
        return NOT_FINITE;
    if (s->iterations >= s->options.most_iterations)
        return OUT_OF_ITERATIONS;
    return c->busy ? GOING : round == REACHED || round == RESTARTED ? STAGNANT : round;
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
static sheaf_status measure_rounding(solver *s, const column *c, double *noise)
{
    static const double factors[] = {0.7390851332151607, 0.5671432904097838, 0.9159655941772190};
    *noise = 0;
    for (size_t k = 0; k < sizeof factors / sizeof *factors; k++) {
        double norm = 0;
        TRY(space_add(s->space, CORRECTION, 0, factors[k], SOLUTION));
        TRY(multiply(s, CORRECTION, PRECONDITIONED));
        TRY(space_add(s->space, PRECONDITIONED, 1, -factors[k], RIGHT_SIDE));
        TRY(space_norm(s->space, PRECONDITIONED, &norm));
        *noise = fmax(*noise, norm / c->right_side);
    }
    return SHEAF_OK;
}

/* Judges an x whose residual meets the tolerance. If that is not enough, it lowers the aim, and leaves the
 * ending as it is. Luck is suspected of a residual of 0, and of one that the recurrence has failed to reach
 * before. */
static sheaf_status confirm(solver *s, column *c)
{
    const double limit = fmax(sqrt(s->options.tolerance), 1e-3);
    double noise = 0, error = 0;
    if (c->has_missed || !s->residual)
        TRY(measure_rounding(s, c, &noise));
    if (noise > s->residual + limit)
        return end_with(s, SINGULAR);
    TRY(estimate_error(s, &error));
    if (!isfinite(error))
        return end_with(s, NOT_FINITE);
    if (error <= fmax(limit, s->options.tolerance))
        return end_with(s, REACHED);
    c->aim = s->residual * s->options.tolerance / error;
    return end_with(s, s->ending == SINGULAR ? STAGNANT : s->ending);
}

static sheaf_status judge_round(void *user)
{
    column *c = user;
    solver *s = c->s;
    const ending round = s->ending;
    if (round == REACHED) /* should there be another round, the recurrence has drifted */
        c->aim /= 2;
    /* CG reduces the error, even while the residual grows. */
    if (s->options.method == SHEAF_CG && round == OUT_OF_ITERATIONS)
        c->residual.improved = isfinite(c->residual.of_trial);
    if (c->residual.improved) {
        TRY(space_add(s->space, SOLUTION, 0, 1, CORRECTION));
        c->residual.of_x = c->residual.of_trial;
        s->residual = c->residual.of_x / c->right_side;
    }
    s->ending = verdict(s, c);
    if (s->residual <= s->options.tolerance)
        TRY(c->residual.improved ? confirm(s, c) : end_with(s, STAGNANT));
    c->has_missed |= round != RESTARTED;
    c->busy = s->ending == GOING;
    return SHEAF_OK;
}

static sheaf_status run_rounds(solver *s, column *c)
{
    s->residual = c->right_side ? c->residual.of_x / c->right_side : 0;
    if (s->residual <= s->options.tolerance)
        TRY(c->right_side ? confirm(s, c) : end_with(s, REACHED));
    c->busy = s->ending == GOING;
    TRY(refine(&(refinement){.count = 1,
                             .busy = &c->busy,
                             .errors = &c->residual,
                             .most_rounds = INT64_MAX, /* the iterations have a limit */
                             .gain = 1 - 16 * s->roundoff,
                             .user = c,
                             .correct = run_round,
                             .accept = judge_round}));
    return space_shift(s->space, SOLUTION, -c->power);
}

sheaf_status solve_column(solver *s)
{
    column c = {.s = s, .aim = s->options.tolerance};
    s->iterations = 0;
    s->residual = NAN;
    s->ending = GOING;
    TRY(balance(s, &c));
    if (!isfinite(c.right_side)) {
        s->ending = BAD_RIGHT_SIDE;
        return space_add(s->space, SOLUTION, 0, NAN, RIGHT_SIDE);
    }
    TRY(start(s, &c));
    return s->ending == GOING ? run_rounds(s, &c) : SHEAF_OK;
}
