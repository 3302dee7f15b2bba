/* UMFPACK for one system and KLU for many, each at its fastest: neither refines, and KLU does not scale. */
#include "../../direct/trial.h"

#include <klu.h>
#include <math.h>
#include <string.h>
#include <umfpack.h>

/* A peer's solution may be inexact, since it is not refined. */
static void check_solution(contender *self)
{
    const double error = take_error(self->problem);
    append(self->remark, "; error %.1e", error);
    if (isnan(error))
        append(self->fault, "no solution");
}

static void add(contest *c, const char *name, const char *variant, contender who)
{
    who.check = check_solution;
    snprintf(who.name, sizeof who.name, "%s", name);
    append(who.remark, "%s", variant);
    contest_add(c, who);
}

typedef struct umfpack {
    void *symbolic;
    double control[UMFPACK_CONTROL];
} umfpack;

static int run_umfpack(const contender *self)
{
    const umfpack *u = self->state;
    const systems *s = self->problem;
    const sheaf_sparse *a = &s->a;
    void *numeric = NULL;
    int status =
        umfpack_di_numeric(a->starts, a->row_indices, a->values, u->symbolic, &numeric, u->control, NULL);
    if (status == UMFPACK_OK)
        status = umfpack_di_solve(UMFPACK_A, a->starts, a->row_indices, a->values, s->x, s->b, numeric,
                                  u->control, NULL);
    umfpack_di_free_numeric(&numeric);
    return status;
}

static void close_umfpack(contender *self)
{
    umfpack_di_free_symbolic(&((umfpack *)self->state)->symbolic);
}

static void add_umfpack(contest *c, const systems *s, int ordering, const char *variant)
{
    const sheaf_sparse *a = &s->a;
    umfpack *u = arena_take(s->host, sizeof *u);
    umfpack_di_defaults(u->control);
    u->control[UMFPACK_IRSTEP] = 0;
    u->control[UMFPACK_ORDERING] = ordering;
    (void)umfpack_di_symbolic((int)a->rows, (int)a->cols, a->starts, a->row_indices, a->values, &u->symbolic,
                              u->control, NULL);
    add(c, "UMFPACK", variant,
        (contender){.stages = {{.call = run_umfpack}}, .close = close_umfpack, .problem = s, .state = u});
}

/* One set of factors serves each system in turn, with the first one's pivots. */
typedef struct klu {
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric;
} klu;

static int run_klu(const contender *self)
{
    klu *k = self->state;
    const systems *s = self->problem;
    const sheaf_sparse *a = &s->a;
    for (int64_t i = 0; i < a->count; i++) {
        double *x = memcpy(s->x + i * a->rows, s->b + i * a->rows, a->rows * sizeof *x);
        if (!klu_refactor(a->starts, a->row_indices, (double *)a->values + i * a->stride, k->symbolic,
                          k->numeric, &k->common) ||
            !klu_solve(k->symbolic, k->numeric, (int)a->rows, 1, x, &k->common))
            return 1;
    }
    return 0;
}

static void close_klu(contender *self)
{
    klu *k = self->state;
    klu_free_numeric(&k->numeric, &k->common);
    klu_free_symbolic(&k->symbolic, &k->common);
}

static void add_klu(contest *c, const systems *s)
{
    klu *k = arena_take(s->host, sizeof *k);
    klu_defaults(&k->common);
    k->common.scale = -1;
    k->symbolic = klu_analyze((int)s->a.rows, s->a.starts, s->a.row_indices, &k->common);
    k->numeric = klu_factor(s->a.starts, s->a.row_indices, s->a.values, k->symbolic, &k->common);
    add(c, "KLU", "refactor",
        (contender){.stages = {{.call = run_klu}}, .close = close_klu, .problem = s, .state = k});
}

void suitesparse_add_peers(contest *c, const systems *s)
{
    if (s->a.count > 1) {
        add_klu(c, s);
    } else {
        add_umfpack(c, s, UMFPACK_ORDERING_AMD, "AMD");
        add_umfpack(c, s, UMFPACK_ORDERING_METIS, "METIS");
    }
}
