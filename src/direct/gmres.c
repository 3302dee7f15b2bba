/* One cycle of flexible GMRES for each busy lane, all in step, with the factors as the preconditioner.
 * Keeping the preconditioned vectors makes it backward stable even when the factors are ill-conditioned
 * (Arioli, Duff, Gratton and Pralet, 2007). The operator is −Â, which is what the residual kernel applies.
 * With units, it minimizes the 2-norm of the rows' componentwise errors. */
#include "direct/solver.h"

#include <complex.h>
#include <math.h>

enum { MOST_STEPS = 40 };

/* One lane's least-squares problem, made triangular by rotations as it grows. */
typedef struct problem {
    int64_t lane;
    int32_t steps;
    double size; /* of the first residual */
    double goal; /* for the residual, relative to that */
    double complex triangle[MOST_STEPS * (MOST_STEPS + 1) / 2], right_side[MOST_STEPS + 1], sines[MOST_STEPS];
    double cosines[MOST_STEPS];
} problem;

typedef struct cycle {
    solver *s;
    problem *problems;
    int64_t count;
    void *basis[MOST_STEPS + 1], *directions[MOST_STEPS];
} cycle;

static double complex *column_of(problem *p, int j)
{
    return p->triangle + j * (j + 1) / 2;
}

static weight_pair with_multiple(double complex of_a)
{
    return (weight_pair){{creal(of_a), cimag(of_a)}, {1, 0}};
}

static void clear_weights(const solver *s)
{
    for (int64_t l = 0; l < s->lanes; l++)
        s->weights[l] = real_weights(0, 0);
}

/* Rotates column j, whose entry under the diagonal is `below`. Returns whether the lane goes on. */
static bool add_column(problem *p, int j, double below)
{
    double complex *column = column_of(p, j);
    for (int i = 0; i < j; i++) {
        const double complex top = column[i];
        column[i] = p->cosines[i] * top + p->sines[i] * column[i + 1];
        column[i + 1] = p->cosines[i] * column[i + 1] - conj(p->sines[i]) * top;
    }
    const double modulus = cabs(column[j]), length = hypot(modulus, below);
    if (!(length > 0 && isfinite(length)))
        return false;
    const double complex sign = modulus ? column[j] / modulus : 1;
    p->cosines[j] = modulus / length;
    p->sines[j] = sign * (below / length);
    column[j] = sign * length;
    p->right_side[j + 1] = -conj(p->sines[j]) * p->right_side[j];
    p->right_side[j] *= p->cosines[j];
    p->steps = j + 1;
    return cabs(p->right_side[j + 1]) > p->goal;
}

/* Divides by the largest entry first, so that no square overflows. */
static sheaf_status start_basis(cycle *c)
{
    solver *s = c->s;
    void *first = c->basis[0] = s->residual;
    clear_weights(s);
    for (problem *p = c->problems; p < c->problems + c->count; p++) {
        p->size = s->units ? s->measures[p->lane].strict : s->measures[p->lane].scaled.residual;
        s->weights[p->lane] = real_weights(1 / p->size, 0);
    }
    TRY(add_multiples(s, first, first, first));
    TRY(find_dots(s, first, first));
    for (problem *p = c->problems; p < c->problems + c->count; p++) {
        const double length = sqrt(s->sums[p->lane].re);
        p->size *= length;
        p->right_side[0] = 1;
        s->weights[p->lane] = real_weights(1 / length, 0);
    }
    return add_multiples(s, first, first, first);
}

/* Step j of Arnoldi's process, by modified Gram-Schmidt. */
static sheaf_status extend_basis(cycle *c, int j)
{
    solver *s = c->s;
    TRY(take_vector(s, &c->directions[j]));
    TRY(take_vector(s, &c->basis[j + 1]));
    void *next = c->basis[j + 1];
    TRY(apply_inverse(s, c->basis[j], c->directions[j]));
    TRY(find_residual(s, NULL, c->directions[j], next));
    for (int i = 0; i <= j; i++) {
        TRY(find_dots(s, c->basis[i], next));
        clear_weights(s);
        for (problem *p = c->problems; p < c->problems + c->count; p++)
            if (s->busy[p->lane]) {
                column_of(p, j)[i] = s->sums[p->lane].re + I * s->sums[p->lane].im;
                s->weights[p->lane] = with_multiple(-column_of(p, j)[i]);
            }
        TRY(add_multiples(s, c->basis[i], next, next));
    }
    TRY(find_dots(s, next, next));
    for (problem *p = c->problems; p < c->problems + c->count; p++) {
        const double length = sqrt(s->sums[p->lane].re);
        s->busy[p->lane] = s->busy[p->lane] && add_column(p, j, length);
        s->weights[p->lane] = real_weights(s->busy[p->lane] ? 1 / length : 0, 0);
    }
    return add_multiples(s, next, next, next);
}

/* Leaves the solution in the place of the right side. */
static void substitute(problem *p)
{
    for (int j = p->steps - 1; j >= 0; j--) {
        const double complex *column = column_of(p, j);
        p->right_side[j] /= column[j];
        for (int i = 0; i < j; i++)
            p->right_side[i] -= column[i] * p->right_side[j];
    }
}

static sheaf_status run_cycle(cycle *c, progress *lanes)
{
    solver *s = c->s;
    TRY(start_basis(c));
    int taken = 0;
    bool any = true;
    for (; any && taken < MOST_STEPS; taken++) {
        TRY(extend_basis(c, taken));
        TRY(choose_groups(s, &any));
    }
    for (problem *p = c->problems; p < c->problems + c->count; p++) {
        s->busy[p->lane] = true;
        lanes[p->lane].iterations += p->steps;
        substitute(p);
    }
    TRY(choose_groups(s, &any));
    clear_weights(s);
    for (int j = 0; j < taken; j++) {
        for (problem *p = c->problems; p < c->problems + c->count; p++) {
            s->weights[p->lane] = with_multiple(j < p->steps ? -p->size * p->right_side[j] : 0);
            s->weights[p->lane].of_b.re = j > 0;
        }
        TRY(add_multiples(s, c->directions[j], s->trial, s->trial));
    }
    return SHEAF_OK;
}

sheaf_status correct_by_gmres(solver *s, double target, progress *lanes)
{
    cycle c = {.s = s};
    for (int64_t l = 0; l < s->lanes; l++)
        c.count += s->busy[l];
    pool work = {0};
    problem *next = c.problems = TAKE(&work, c.count, problem);
    if (!next)
        return lack_host_memory(s->c);
    for (int64_t l = 0; l < s->lanes; l++)
        if (s->busy[l]) {
            next->lane = l;
            next++->goal = target / lanes[l].error / 4;
        }
    const workspace_mark top = s->c->ctx->top;
    const sheaf_status status = run_cycle(&c, lanes);
    s->c->ctx->top = top;
    pool_drain(&work);
    return status;
}
