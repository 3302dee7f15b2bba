/* BiCGStab (van der Vorst), preconditioned from the right. Where the shadow residual has become orthogonal to
 * a vector that it must see, the recurrence starts afresh. Only if that does not help has it broken down. */
#include "krylov/method.h"

#include <math.h>

enum { SHADOW = RESIDUAL + 1, DIRECTION, IMAGE, SECOND_IMAGE, VECTORS };

typedef struct recurrence {
    double norm, shadow_norm;
    number rho, alpha, omega; /* shadowᴴ·r, and the lengths of the two steps */
    bool fresh;
} recurrence;

static sheaf_status start_afresh(solver *s, recurrence *r)
{
    *r = (recurrence){.norm = r->norm, .shadow_norm = r->norm, .rho = r->norm * r->norm, .fresh = true};
    TRY(space_add(s->space, SHADOW, 0, 1, RESIDUAL));
    return space_add(s->space, DIRECTION, 0, 1, RESIDUAL);
}

/* Moves the correction along z, of which A·z is `image`. */
static sheaf_status advance(solver *s, number length, int32_t z, int32_t image)
{
    TRY(space_add(s->space, CORRECTION, 1, length, z));
    return space_add(s->space, RESIDUAL, 1, -length, image);
}

/* The step along M·r that leaves the least residual, and the next direction. */
static sheaf_status stabilize(solver *s, recurrence *r)
{
    int32_t z = RESIDUAL;
    number product = 0, rho = 0;
    double size = 0;
    TRY(precondition(s, RESIDUAL, &z));
    TRY(multiply(s, z, SECOND_IMAGE));
    TRY(space_measure(s->space, SECOND_IMAGE, &size, &product, RESIDUAL, 1));
    if (!isfinite(size))
        return end_with(s, NOT_FINITE);
    r->omega = size ? conj(product) / size / size : 0;
    TRY(advance(s, r->omega, z, SECOND_IMAGE));
    TRY(space_measure(s->space, RESIDUAL, &r->norm, &rho, SHADOW, 1));
    if (r->omega == 0 || cabs(rho) <= s->roundoff * r->shadow_norm * r->norm)
        return start_afresh(s, r);

    const number beta = rho / r->rho * (r->alpha / r->omega);
    r->rho = rho;
    r->fresh = false;
    TRY(space_add(s->space, DIRECTION, 1, -r->omega, IMAGE));
    return space_add(s->space, DIRECTION, beta, 1, RESIDUAL);
}

static sheaf_status iterate(solver *s, recurrence *r)
{
    int32_t z = DIRECTION;
    number product = 0;
    double size = 0;
    TRY(precondition(s, DIRECTION, &z));
    TRY(multiply(s, z, IMAGE));
    TRY(space_measure(s->space, IMAGE, &size, &product, SHADOW, 1));
    if (!isfinite(size))
        return end_with(s, NOT_FINITE);
    if (cabs(product) <= s->roundoff * r->shadow_norm * size)
        return r->fresh ? end_with(s, BROKEN_DOWN) : start_afresh(s, r);

    r->alpha = r->rho / product;
    TRY(advance(s, r->alpha, z, IMAGE));
    TRY(space_norm(s->space, RESIDUAL, &r->norm));
    if (r->norm > s->goal)
        TRY(stabilize(s, r));
    return s->ending == GOING ? count_iteration(s, r->norm) : SHEAF_OK;
}

sheaf_status bicgstab_round(solver *s)
{
    recurrence r = {.norm = 1};
    TRY(space_grow(s->space, VECTORS, VECTORS));
    TRY(start_afresh(s, &r));
    while (s->ending == GOING)
        TRY(iterate(s, &r));
    return SHEAF_OK;
}
