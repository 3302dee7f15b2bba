/* The vectors of a round of GMRES, preconditioned from the right. M does not vary, so Z = M·V is not kept.
 * V is made orthogonal by classical Gram-Schmidt, twice, which takes two sums a step whatever its size. */
#include "krylov/method.h"

#include <math.h>

enum { BASIS = RESIDUAL };

/* The vector w after the `count` of the basis has `h` = Vᴴ·w. Refines h, and turns w into the next vector of
 * the basis, by which its rest has *height. That is 0 if w lies in the basis, as far as rounding can tell. */
static sheaf_status orthogonalize(solver *s, int32_t count, number *h, double noise, double *height)
{
    const int32_t w = BASIS + count;
    number *factors = s->space->factors;
    for (int32_t i = 0; i < count; i++)
        factors[i] = -h[i];
    TRY(space_combine(s->space, w, 1, factors, BASIS, count));

    double rest = 0, within = 0;
    TRY(space_measure(s->space, w, &rest, factors, BASIS, count));
    for (int32_t i = 0; i < count; i++) {
        h[i] += factors[i];
        within = hypot(within, cabs(factors[i]));
    }
    /* Pythagoras gives the last norm safely, unless the second pass too takes most of w away. */
    const double share = within / rest;
    *height = rest > noise && share < 0.7 ? rest * sqrt(1 - share * share) : 0;
    if (!*height)
        return SHEAF_OK;
    for (int32_t i = 0; i < count; i++)
        factors[i] /= -*height;
    return space_combine(s->space, w, 1 / *height, factors, BASIS, count);
}

static sheaf_status extend_basis(const gmres_cycle *c, int32_t j)
{
    solver *s = c->user;
    gmres_system *p = c->first;
    TRY(space_grow(s->space, BASIS + j + 2, (int32_t)min64(BASIS + INT64_C(1) + c->most_steps, INT32_MAX)));
    int32_t z = BASIS;
    double size = 0;
    TRY(precondition(s, BASIS + j, &z));
    TRY(multiply(s, z, BASIS + j + 1));
    TRY(space_measure(s->space, BASIS + j + 1, &size, p->column, BASIS, j + 1));
    p->busy = isfinite(size);
    p->noise = s->roundoff * size;
    return p->busy ? orthogonalize(s, j + 1, p->column, p->noise, &p->height) : end_with(s, NOT_FINITE);
}

static sheaf_status count_step(const gmres_cycle *c)
{
    solver *s = c->user;
    if (s->ending == GOING)
        TRY(c->first->singular ? end_with(s, SINGULAR) : count_iteration(s, c->first->share));
    c->first->busy = s->ending == GOING;
    return SHEAF_OK;
}

/* d = M·V·y */
static sheaf_status form_correction(const gmres_cycle *c)
{
    solver *s = c->user;
    if (!c->first->steps)
        return SHEAF_OK;
    int32_t z = CORRECTION;
    TRY(space_combine(s->space, CORRECTION, 0, c->first->column, BASIS, c->first->steps));
    TRY(precondition(s, CORRECTION, &z));
    return z == CORRECTION ? SHEAF_OK : space_add(s->space, CORRECTION, 0, 1, z);
}

sheaf_status gmres_round(solver *s)
{
    gmres_system only = {.norm = 1, .goal = s->goal};
    TRY(run_gmres_cycle(&(gmres_cycle){.ctx = s->space->ctx,
                                       .first = &only,
                                       .end = &only + 1,
                                       .most_steps = s->options.restart,
                                       .user = s,
                                       .extend = extend_basis,
                                       .follow = count_step,
                                       .combine = form_correction}));
    return end_with(s, s->ending == GOING ? RESTARTED : s->ending);
}
