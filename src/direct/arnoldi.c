/* The vectors of a cycle of flexible GMRES for each busy lane, with the factors as the preconditioner.
 * Keeping the preconditioned vectors makes it backward stable even when the factors are ill-conditioned
 * (Arioli, Duff, Gratton and Pralet, 2007). The operator is −Â, which is what the residual kernel applies.
 * With units, it minimizes the 2-norm of the rows' componentwise errors. */
#include "direct/solver.h"
#include "krylov/gmres.h"

#include <string.h>

enum { MOST_STEPS = 40 };

typedef struct bases {
    solver *s;
    void *v[MOST_STEPS + 1], *z[MOST_STEPS];
} bases;

static void clear_weights(const solver *s)
{
    memset(s->weights, 0, (size_t)s->lanes * sizeof *s->weights);
}

/* Gives the busy systems' v a length of 1, and sets their `height` to what it was. */
static sheaf_status normalize(const gmres_cycle *c, const solver *s, void *v)
{
    TRY(find_dots(s, v, v));
    for (gmres_system *p = c->first; p < c->end; p++) {
        p->height = s->busy[p->lane] ? sqrt(s->sums[p->lane].re) : 0;
        s->weights[p->lane] = real_weights(p->height > 0 ? 1 / p->height : 0, 0);
    }
    return add_multiples(s, v, v, v);
}

/* Divides by the largest entry first, so that no square overflows. */
static sheaf_status start_basis(const gmres_cycle *c, const solver *s)
{
    clear_weights(s);
    for (gmres_system *p = c->first; p < c->end; p++) {
        p->norm = s->units ? s->measures[p->lane].strict : s->measures[p->lane].scaled.residual;
        s->weights[p->lane] = real_weights(1 / p->norm, 0);
    }
    TRY(add_multiples(s, s->residual, s->residual, s->residual));
    TRY(normalize(c, s, s->residual));
    for (gmres_system *p = c->first; p < c->end; p++)
        p->norm *= p->height;
    return SHEAF_OK;
}

/* By modified Gram-Schmidt. */
static sheaf_status extend_basis(const gmres_cycle *c, int32_t j)
{
    bases *b = c->user;
    solver *s = b->s;
    TRY(take_vector(s, &b->z[j]));
    TRY(take_vector(s, &b->v[j + 1]));
    void *next = b->v[j + 1];
    TRY(apply_inverse(s, b->v[j], b->z[j]));
    TRY(find_residual(s, NULL, b->z[j], next));
    for (int32_t i = 0; i <= j; i++) {
        TRY(find_dots(s, b->v[i], next));
        clear_weights(s);
        for (gmres_system *p = c->first; p < c->end; p++)
            if (p->busy) {
                const sheaf_scalar h = s->sums[p->lane];
                p->column[i] = h.re + I * h.im;
                s->weights[p->lane] = (weight_pair){.of_a = {-h.re, -h.im}, .of_b = {1, 0}};
            }
        TRY(add_multiples(s, b->v[i], next, next));
    }
    return normalize(c, s, next);
}

static sheaf_status drop_finished(const gmres_cycle *c)
{
    solver *s = ((bases *)c->user)->s;
    for (const gmres_system *p = c->first; p < c->end; p++)
        s->busy[p->lane] = p->busy;
    return choose_groups(s);
}

/* All lanes of the cycle are busy again. A lane that took no step gets 0. */
static sheaf_status form_correction(const gmres_cycle *c)
{
    const bases *b = c->user;
    solver *s = b->s;
    int32_t longest = 1;
    for (const gmres_system *p = c->first; p < c->end; p++) {
        s->busy[p->lane] = true;
        s->progress[p->lane].iterations += p->steps;
        longest = max32(longest, p->steps);
    }
    TRY(choose_groups(s));
    clear_weights(s);
    for (int32_t j = 0; j < longest; j++) {
        for (const gmres_system *p = c->first; p < c->end; p++) {
            const number factor = j < p->steps ? -p->norm * p->column[j] : 0;
            s->weights[p->lane] = (weight_pair){.of_a = {creal(factor), cimag(factor)}, .of_b = {j > 0, 0}};
        }
        TRY(add_multiples(s, b->z[j], s->trial, s->trial));
    }
    return SHEAF_OK;
}

sheaf_status correct_by_gmres(solver *s, double target)
{
    int64_t count = 0;
    for (int64_t l = 0; l < s->lanes; l++)
        count += s->busy[l];
    pool work = {0};
    gmres_system *systems = TAKE(&work, count, gmres_system);
    if (!systems)
        return lack_host_memory(s->c);
    for (int64_t l = 0, k = 0; l < s->lanes; l++)
        if (s->busy[l])
            systems[k++] = (gmres_system){.lane = l, .goal = target / s->errors[l].of_x / 4};
    const gmres_cycle c = {.ctx = s->c->ctx,
                           .first = systems,
                           .end = systems + count,
                           .most_steps = MOST_STEPS,
                           .user = &(bases){.s = s, .v = {s->residual}},
                           .extend = extend_basis,
                           .follow = drop_finished,
                           .combine = form_correction};
    const workspace_mark top = c.ctx->top;
    sheaf_status status = start_basis(&c, s);
    if (status == SHEAF_OK)
        status = run_gmres_cycle(&c);
    c.ctx->top = top;
    pool_drain(&work);
    return status;
}
