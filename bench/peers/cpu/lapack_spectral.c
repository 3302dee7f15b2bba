/* Loops over LAPACK's drivers for eigenvalues and SVDs. The complex ones take one more, real, workspace. */
#include "blas.h"

#include <stdio.h>

typedef struct driver {
    union {
        void (*syev)(flag, flag, integer n, void *a, integer, void *values, void *work, integer, int *info,
                     size_t, size_t);
        void (*heev)(flag, flag, integer n, void *a, integer, void *values, void *work, integer, void *reals,
                     int *info, size_t, size_t);
        void (*syevd)(flag, flag, integer n, void *a, integer, void *values, void *work, integer,
                      int *integers, integer, int *info, size_t, size_t);
        void (*heevd)(flag, flag, integer n, void *a, integer, void *values, void *work, integer, void *reals,
                      integer, int *integers, integer, int *info, size_t, size_t);
        void (*syevr)(flag, flag, flag, integer n, void *a, integer, const void *low, const void *high,
                      integer first, integer last, const void *tolerance, int *found, void *values,
                      void *vectors, integer, int *supports, void *work, integer, int *integers, integer,
                      int *info, size_t, size_t, size_t);
        void (*heevr)(flag, flag, flag, integer n, void *a, integer, const void *low, const void *high,
                      integer first, integer last, const void *tolerance, int *found, void *values,
                      void *vectors, integer, int *supports, void *work, integer, void *reals, integer,
                      int *integers, integer, int *info, size_t, size_t, size_t);
        void (*gesvd)(flag, flag, integer m, integer n, void *a, integer, void *values, void *u, integer,
                      void *vh, integer, void *work, integer, int *info, size_t, size_t);
        void (*complex_gesvd)(flag, flag, integer m, integer n, void *a, integer, void *values, void *u,
                              integer, void *vh, integer, void *work, integer, void *reals, int *info, size_t,
                              size_t);
        void (*gesdd)(flag, integer m, integer n, void *a, integer, void *values, void *u, integer, void *vh,
                      integer, void *work, integer, int *integers, int *info, size_t);
        void (*complex_gesdd)(flag, integer m, integer n, void *a, integer, void *values, void *u, integer,
                              void *vh, integer, void *work, integer, void *reals, int *integers, int *info,
                              size_t);
    } routine;
    member_call *call;
    bool divides; /* and conquers, as in syevd and gesdd */
    flag job;
    void *work, *reals;
    int *integers, *supports;
    int work_size, real_count, integer_count;
} driver;

/* Without vectors, LAPACK looks at no array for them. */
static void *vectors_of(const problem *p, role r, int i)
{
    return member(p, has_vectors(p->spec.op) ? r : A, i);
}

static int call_syev(const void *state, const problem *p, int i)
{
    const driver *d = state;
    const int n = problem_size(p, M, i);
    void *a = member(p, A, i), *values = member(p, VALUES, i);
    int info = 0;
    if (d->divides && is_complex(p->spec.type))
        d->routine.heevd(d->job, "L", &n, a, &n, values, d->work, &d->work_size, d->reals, &d->real_count,
                         d->integers, &d->integer_count, &info, 1, 1);
    else if (d->divides)
        d->routine.syevd(d->job, "L", &n, a, &n, values, d->work, &d->work_size, d->integers,
                         &d->integer_count, &info, 1, 1);
    else if (is_complex(p->spec.type))
        d->routine.heev(d->job, "L", &n, a, &n, values, d->work, &d->work_size, d->reals, &info, 1, 1);
    else
        d->routine.syev(d->job, "L", &n, a, &n, values, d->work, &d->work_size, &info, 1, 1);
    return info;
}

static int call_syevr(const void *state, const problem *p, int i)
{
    const driver *d = state;
    const int n = problem_size(p, M, i);
    const void *zero = scalar_zero();
    void *a = member(p, A, i), *values = member(p, VALUES, i), *vectors = vectors_of(p, C, i);
    int found = 0, info = 0;
    if (is_complex(p->spec.type))
        d->routine.heevr(d->job, "A", "L", &n, a, &n, zero, zero, &n, &n, zero, &found, values, vectors, &n,
                         d->supports, d->work, &d->work_size, d->reals, &d->real_count, d->integers,
                         &d->integer_count, &info, 1, 1, 1);
    else
        d->routine.syevr(d->job, "A", "L", &n, a, &n, zero, zero, &n, &n, zero, &found, values, vectors, &n,
                         d->supports, d->work, &d->work_size, d->integers, &d->integer_count, &info, 1, 1, 1);
    return info;
}

static int call_svd(const void *state, const problem *p, int i)
{
    const driver *d = state;
    const int m = problem_size(p, M, i), n = problem_size(p, N, i), k = problem_size(p, SHORTER, i);
    void *a = member(p, A, i), *values = member(p, VALUES, i), *u = vectors_of(p, C, i),
         *vh = vectors_of(p, VH, i);
    int info = 0;
    if (d->divides && is_complex(p->spec.type))
        d->routine.complex_gesdd(d->job, &m, &n, a, &m, values, u, &m, vh, &k, d->work, &d->work_size,
                                 d->reals, d->integers, &info, 1);
    else if (d->divides)
        d->routine.gesdd(d->job, &m, &n, a, &m, values, u, &m, vh, &k, d->work, &d->work_size, d->integers,
                         &info, 1);
    else if (is_complex(p->spec.type))
        d->routine.complex_gesvd(d->job, d->job, &m, &n, a, &m, values, u, &m, vh, &k, d->work, &d->work_size,
                                 d->reals, &info, 1, 1);
    else
        d->routine.gesvd(d->job, d->job, &m, &n, a, &m, values, u, &m, vh, &k, d->work, &d->work_size, &info,
                         1, 1);
    return info;
}

static int loop(const contender *self)
{
    const driver *d = self->state;
    const problem *p = self->problem;
    int info = 0;
    for (int i = 0; i < p->count && info == 0; i++)
        info = d->call(d, p, i);
    return info;
}

static contender *add_loop(contest *c, const blas *library, const problem *p, const char *name,
                           member_call *call, bool divides)
{
    driver *d = arena_take(p->host, sizeof *d);
    *d = (driver){.call = call,
                  .divides = divides,
                  .job = p->spec.op == EIGH  ? "V"
                         : p->spec.op == SVD ? "S"
                                             : "N"};
    char symbol[16];
    snprintf(symbol, sizeof symbol, "%s_", name);
    blas_find(library, "", p->spec.type, symbol, &d->routine);

    /* The lesser workspaces are enough for every driver. */
    const int shorter = case_bound(&p->spec, SHORTER), longer = p->spec.size[M] + p->spec.size[N] - shorter;
    d->real_count = 5 * shorter * longer + 24 * longer;
    d->integer_count = 10 * longer;
    d->reals = arena_take(p->host, d->real_count * sizeof(double));
    d->integers = arena_take(p->host, d->integer_count * sizeof(int));
    d->supports = arena_take(p->host, 2 * sizeof(int) * longer);
    give_workspace(p, call, d, &d->work, &d->work_size);
    return contest_add_peer(c, library->name, name, loop, p, d);
}

void lapack_add_spectral_loops(contest *c, const blas *library, const problem *p)
{
    if (!is_eigenproblem(p->spec.op)) {
        add_loop(c, library, p, "gesvd", call_svd, false);
        add_loop(c, library, p, "gesdd", call_svd, true);
        return;
    }
    const bool is_real = !is_complex(p->spec.type);
    if (p->spec.size[M] <= LARGE_ORDER)
        add_loop(c, library, p, is_real ? "syev" : "heev", call_syev, false);
    add_loop(c, library, p, is_real ? "syevd" : "heevd", call_syev, true);
    add_loop(c, library, p, is_real ? "syevr" : "heevr", call_syevr, false)->check = check_like_sheaf;
}
