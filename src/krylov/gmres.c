/* One cycle of GMRES (Saad and Schultz), preconditioned from the right. Arnoldi's basis V is made orthogonal
 * by classical Gram-Schmidt, twice, which takes two waits a step whatever its size. Rotations keep the
 * Hessenberg matrix triangular, on the host. Both grow as the steps are taken. */
#include "krylov/method.h"

#include <math.h>
#include <stdlib.h>

enum { BASIS = RESIDUAL };

/* The unitary [conj(c), s; −s, c], and the entry of the right-hand side that it has settled. */
typedef struct rotation {
    number c, settled;
    double s;
} rotation;

typedef struct cycle {
    int32_t steps, room;
    number *triangle; /* packed by columns */
    number *factors;
    rotation *rotations;
    double left; /* the right-hand side's last entry, whose size is the residual's */
} cycle;

static number *column_of(const cycle *c, int64_t j)
{
    return c->triangle + j * (j + 1) / 2;
}

/* Makes room for one more step. */
static sheaf_status grow(solver *s, cycle *c)
{
    const int32_t most = (int32_t)min64(BASIS + INT64_C(1) + s->options.restart, INT32_MAX);
    TRY(space_grow(s->space, BASIS + c->steps + 2, most));
    if (c->steps < c->room)
        return SHEAF_OK;
    c->room = s->space->capacity;
    const size_t room = (size_t)c->room;
    number *triangle = realloc(c->triangle, room * (room + 1) / 2 * sizeof *triangle);
    c->triangle = triangle ? triangle : c->triangle;
    rotation *rotations = realloc(c->rotations, room * sizeof *rotations);
    c->rotations = rotations ? rotations : c->rotations;
    free(c->factors);
    c->factors = malloc(room * sizeof *c->factors);
    if (triangle && rotations && c->factors)
        return SHEAF_OK;
    (void)fail(s->space->ctx, SHEAF_NO_MEMORY, "out of host memory");
    return SHEAF_NO_MEMORY;
}

/* The vector w after the basis has `h` = Vᴴ·w. Refines h, and turns w into the next vector of the basis, by
 * which its rest has *height. That is 0 if w lies in the basis, as far as rounding can tell. */
static sheaf_status orthogonalize(solver *s, const cycle *c, number *h, double size, double *height)
{
    const int32_t count = c->steps + 1, w = BASIS + count;
    for (int32_t i = 0; i < count; i++)
        c->factors[i] = -h[i];
    TRY(space_combine(s->space, w, 1, c->factors, BASIS, count));

    double rest = 0, within = 0;
    TRY(space_measure(s->space, w, &rest, c->factors, BASIS, count));
    for (int32_t i = 0; i < count; i++) {
        h[i] += c->factors[i];
        within = hypot(within, cabs(c->factors[i]));
    }
    /* Pythagoras gives the last norm safely, unless the second pass too takes most of w away. */
    const double share = within / rest;
    *height = rest > s->roundoff * size && share < 0.7 ? rest * sqrt(1 - share * share) : 0;
    if (!*height)
        return SHEAF_OK;
    for (int32_t i = 0; i < count; i++)
        c->factors[i] /= -*height;
    return space_combine(s->space, w, 1 / *height, c->factors, BASIS, count);
}

static sheaf_status take_step(solver *s, cycle *c)
{
    TRY(grow(s, c));
    const int32_t j = c->steps;
    number *h = column_of(c, j);
    int32_t z = BASIS;
    double size = 0, height = 0;
    TRY(precondition(s, BASIS + j, &z));
    TRY(multiply(s, z, BASIS + j + 1));
    TRY(space_measure(s->space, BASIS + j + 1, &size, h, BASIS, j + 1));
    if (!isfinite(size))
        return end_with(s, NOT_FINITE);
    TRY(orthogonalize(s, c, h, size, &height));

    for (int32_t i = 0; i < j; i++) {
        const rotation *r = &c->rotations[i];
        const number upper = conj(r->c) * h[i] + r->s * h[i + 1];
        h[i + 1] = r->c * h[i + 1] - r->s * h[i];
        h[i] = upper;
    }
    const double diagonal = hypot(cabs(h[j]), height);
    if (diagonal <= s->roundoff * size)
        return end_with(s, SINGULAR);
    c->rotations[j] = (rotation){h[j] / diagonal, conj(h[j]) / diagonal * c->left, height / diagonal};
    c->left *= -height / diagonal;
    h[j] = diagonal;
    c->steps++;
    return count_iteration(s, fabs(c->left));
}

/* d = M·V·y, where y solves the triangular system. */
static sheaf_status form_correction(solver *s, const cycle *c)
{
    number *y = c->factors;
    for (int32_t j = 0; j < c->steps; j++)
        y[j] = c->rotations[j].settled;
    for (int32_t j = c->steps - 1; j >= 0; j--) {
        const number *h = column_of(c, j);
        y[j] /= creal(h[j]);
        for (int32_t i = 0; i < j; i++)
            y[i] -= h[i] * y[j];
    }
    int32_t z = CORRECTION;
    TRY(space_combine(s->space, CORRECTION, 0, y, BASIS, c->steps));
    TRY(precondition(s, CORRECTION, &z));
    return z == CORRECTION ? SHEAF_OK : space_add(s->space, CORRECTION, 0, 1, z);
}

static sheaf_status run_cycle(solver *s, cycle *c)
{
    while (s->ending == GOING && c->steps < s->options.restart)
        TRY(take_step(s, c));
    if (s->ending == GOING)
        s->ending = RESTARTED;
    return c->steps ? form_correction(s, c) : SHEAF_OK;
}

sheaf_status gmres_round(solver *s)
{
    cycle c = {.left = 1};
    const sheaf_status status = run_cycle(s, &c);
    free(c.triangle);
    free(c.factors);
    free(c.rotations);
    return status;
}
