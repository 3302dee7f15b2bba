/* Conjugate gradients (Hestenes and Stiefel), with a preconditioner M. */
#include "krylov/method.h"

#include <math.h>

enum { DIRECTION = RESIDUAL + 1, IMAGE, VECTORS };

/* z = M·r, with its weight zᴴ·r and ‖r‖. */
static sheaf_status weigh_residual(solver *s, int32_t *z, double *weight, double *norm)
{
    number product = 0;
    TRY(precondition(s, RESIDUAL, z));
    TRY(space_measure(s->space, RESIDUAL, norm, &product, *z, 1));
    *weight = creal(product);
    return SHEAF_OK;
}

sheaf_status cg_round(solver *s)
{
    space *v = s->space;
    TRY(space_grow(v, VECTORS, VECTORS));
    int32_t z = RESIDUAL;
    double weight = 0, last_weight = 0, norm = 0;
    TRY(weigh_residual(s, &z, &weight, &norm));
    while (s->ending == GOING) {
        if (!isfinite(weight) || weight <= 0)
            return end_with(s, isfinite(weight) ? INDEFINITE_PRECONDITIONER : NOT_FINITE);
        TRY(space_add(v, DIRECTION, last_weight ? weight / last_weight : 0, 1, z));
        TRY(multiply(s, DIRECTION, IMAGE));
        number product = 0;
        TRY(space_measure(v, IMAGE, &norm, &product, DIRECTION, 1));
        const double curvature = creal(product);
        if (!isfinite(curvature) || curvature <= 0)
            return end_with(s, isfinite(curvature) ? INDEFINITE_MATRIX : NOT_FINITE);

        TRY(space_add(v, CORRECTION, 1, weight / curvature, DIRECTION));
        TRY(space_add(v, RESIDUAL, 1, -weight / curvature, IMAGE));
        last_weight = weight;
        TRY(weigh_residual(s, &z, &weight, &norm));
        TRY(count_iteration(s, norm));
    }
    return SHEAF_OK;
}
