/* UMFPACK for one system and KLU for many, each at its fastest: neither refines, and KLU does not scale. */
#include "trial.h"

#include <klu.h>
#include <string.h>
#include <umfpack.h>

typedef struct umfpack {
    void *symbolic;
    double control[UMFPACK_CONTROL];
} umfpack;

static bool run_umfpack(void *state, const systems *s)
{
    const umfpack *u = state;
    const sheaf_sparse *a = &s->a;
    void *numeric = NULL;
    const bool done = umfpack_di_numeric(a->starts, a->row_indices, a->values, u->symbolic, &numeric,
                                         u->control, NULL) == UMFPACK_OK &&
                      umfpack_di_solve(UMFPACK_A, a->starts, a->row_indices, a->values, s->x, s->b, numeric,
                                       u->control, NULL) == UMFPACK_OK;
    umfpack_di_free_numeric(&numeric);
    return done;
}

static void close_umfpack(void *state)
{
    umfpack_di_free_symbolic(&((umfpack *)state)->symbolic);
}

static peer open_umfpack(const systems *s, arena *host, int ordering, const char *variant)
{
    const sheaf_sparse *a = &s->a;
    umfpack *u = arena_take(host, sizeof *u);
    umfpack_di_defaults(u->control);
    u->control[UMFPACK_IRSTEP] = 0;
    u->control[UMFPACK_ORDERING] = ordering;
    (void)umfpack_di_symbolic((int)a->rows, (int)a->cols, a->starts, a->row_indices, a->values, &u->symbolic,
                              u->control, NULL);
    return (peer){"UMFPACK", variant, u, run_umfpack, close_umfpack};
}

/* One set of factors serves each system in turn, with the first one's pivots. */
typedef struct klu {
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric;
} klu;

static bool run_klu(void *state, const systems *s)
{
    klu *k = state;
    const sheaf_sparse *a = &s->a;
    for (int64_t i = 0; i < a->count; i++) {
        double *x = memcpy(s->x + i * a->rows, s->b + i * a->rows, a->rows * sizeof *x);
        if (!klu_refactor(a->starts, a->row_indices, (double *)a->values + i * a->stride, k->symbolic,
                          k->numeric, &k->common) ||
            !klu_solve(k->symbolic, k->numeric, (int)a->rows, 1, x, &k->common))
            return false;
    }
    return true;
}

static void close_klu(void *state)
{
    klu *k = state;
    klu_free_numeric(&k->numeric, &k->common);
    klu_free_symbolic(&k->symbolic, &k->common);
}

static peer open_klu(const systems *s, arena *host)
{
    klu *k = arena_take(host, sizeof *k);
    klu_defaults(&k->common);
    k->common.scale = -1;
    k->symbolic = klu_analyze((int)s->a.rows, s->a.starts, s->a.row_indices, &k->common);
    k->numeric = klu_factor(s->a.starts, s->a.row_indices, s->a.values, k->symbolic, &k->common);
    return (peer){"KLU", "refactor", k, run_klu, close_klu};
}

int open_peers(const systems *s, arena *host, peer peers[MOST_PEERS])
{
    if (s->a.count > 1) {
        peers[0] = open_klu(s, host);
        return 1;
    }
    peers[0] = open_umfpack(s, host, UMFPACK_ORDERING_AMD, "AMD");
    peers[1] = open_umfpack(s, host, UMFPACK_ORDERING_METIS, "METIS");
    return 2;
}
