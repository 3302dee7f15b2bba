/* Givens rotations keep each system's H triangular as it grows. */
#include "krylov/gmres.h"

#include <math.h>
#include <stdlib.h>

/* The unitary [conj(c), s; −s, c], and the entry of the right-hand side that it has settled. */
typedef struct rotation {
    number c, settled;
    double s;
} rotation;

static number *column_of(const gmres_system *p, int64_t j)
{
    return p->triangle + j * (j + 1) / 2;
}

/* For one more step, and for y after that. */
static sheaf_status make_room(const gmres_cycle *c, gmres_system *p)
{
    enum { FIRST_ROOM = 8 };
    if (p->steps < p->room)
        return SHEAF_OK;
    p->room = (int32_t)min64(max64(FIRST_ROOM, 2 * (int64_t)p->room), c->most_steps);
    const size_t room = (size_t)p->room;
    number *triangle = realloc(p->triangle, room * (room + 3) / 2 * sizeof *triangle);
    p->triangle = triangle ? triangle : p->triangle;
    rotation *rotations = realloc(p->rotations, room * sizeof *rotations);
    p->rotations = rotations ? rotations : p->rotations;
    if (triangle && rotations)
        return SHEAF_OK;
    (void)fail(c->ctx, SHEAF_NO_MEMORY, "out of host memory");
    return SHEAF_NO_MEMORY;
}

/* Applies the earlier rotations to the new column, and finds the one that clears its height. */
static void add_column(gmres_system *p)
{
    const int32_t j = p->steps;
    number *h = p->column;
    for (int32_t i = 0; i < j; i++) {
        const rotation *r = &p->rotations[i];
        const number upper = conj(r->c) * h[i] + r->s * h[i + 1];
        h[i + 1] = r->c * h[i + 1] - r->s * h[i];
        h[i] = upper;
    }
    const double diagonal = hypot(cabs(h[j]), p->height);
    p->singular = !(diagonal > p->noise && isfinite(diagonal));
    if (!p->singular) {
        const double last = j % 2 ? -p->share : p->share; /* of the right-hand side */
        const number c = h[j] / diagonal;
        p->rotations[j] = (rotation){.c = c, .s = p->height / diagonal, .settled = conj(c) * last};
        p->share *= p->rotations[j].s;
        h[j] = diagonal;
        p->steps++;
    }
    p->busy = !p->singular && p->share > p->goal;
}

/* R·y = the settled entries. */
static void substitute(gmres_system *p)
{
    number *y = p->column = column_of(p, p->steps);
    for (int32_t j = 0; j < p->steps; j++)
        y[j] = p->rotations[j].settled;
    for (int32_t j = p->steps - 1; j >= 0; j--) {
        const number *h = column_of(p, j);
        y[j] /= creal(h[j]);
        for (int32_t i = 0; i < j; i++)
            y[i] -= h[i] * y[j];
    }
}

static sheaf_status take_steps(const gmres_cycle *c)
{
    for (int32_t j = 0; j < c->most_steps; j++) {
        bool any = false;
        for (gmres_system *p = c->first; p < c->end; p++)
            if (p->busy) {
                TRY(make_room(c, p));
                p->column = column_of(p, j);
                any = true;
            }
        if (!any)
            break;
        TRY(c->extend(c, j));
        for (gmres_system *p = c->first; p < c->end; p++)
            if (p->busy)
                add_column(p);
        TRY(c->follow(c));
    }
    for (gmres_system *p = c->first; p < c->end; p++)
        substitute(p);
    return c->combine(c);
}

sheaf_status run_gmres_cycle(const gmres_cycle *c)
{
    for (gmres_system *p = c->first; p < c->end; p++) {
        p->busy = true;
        p->share = 1;
    }
    const sheaf_status status = take_steps(c);
    for (gmres_system *p = c->first; p < c->end; p++) {
        free(p->triangle);
        free(p->rotations);
    }
    return status;
}
