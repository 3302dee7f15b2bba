/* Loops over LAPACK's QR routines. Least squares go to gels, which does not pivot and is the fastest. */
#include "blas.h"

#include <string.h>

enum { UNBLOCKED_MAX_SIZE = 64 /* up to which geqr2 can win, since it skips the choice of a block size */ };

typedef struct routines {
    void (*geqrf)(integer m, integer n, void *a, integer, void *tau, void *work, integer, int *info);
    void (*geqr2)(integer m, integer n, void *a, integer, void *tau, void *work, int *info);
    union {
        void (*of_real)(integer m, integer n, void *a, integer, int *permutation, void *tau, void *work,
                        integer, int *info);
        void (*of_complex)(integer m, integer n, void *a, integer, int *permutation, void *tau, void *work,
                           integer, void *norms, int *info);
    } geqp3;
    void (*orgqr)(integer m, integer n, integer k, void *a, integer, const void *tau, void *work, integer,
                  int *info);
    void (*ormqr)(flag, flag, integer m, integer n, integer k, void *a, integer, const void *tau, void *c,
                  integer, void *work, integer, int *info, size_t, size_t);
    void (*gels)(flag, integer m, integer n, integer r, void *a, integer, void *b, integer, void *work,
                 integer, int *info, size_t);
    void *work, *norms;
    int work_size;
} routines;

static void call_geqp3(const routines *f, const problem *p, int i, int m, int n, int *info)
{
    int *permutation = memset(member(p, PIVOTS, i), 0, n * sizeof(int)); /* every column is free */
    void *a = member(p, A, i), *tau = member(p, TAU, i);
    if (is_complex(p->spec.type))
        f->geqp3.of_complex(&m, &n, a, &m, permutation, tau, f->work, &f->work_size, f->norms, info);
    else
        f->geqp3.of_real(&m, &n, a, &m, permutation, tau, f->work, &f->work_size, info);
}

static int call_member(const void *state, const problem *p, int i)
{
    const routines *f = state;
    const int m = problem_size(p, M, i), n = problem_size(p, N, i), k = problem_size(p, K, i), one = 1;
    const int shorter = m < n ? m : n, longer = m + n - shorter;
    const size_t column_bytes = m * p->operands[A].element_bytes;
    void *a = member(p, A, i);
    int info = 0;
    switch (p->spec.op) {
    case GEQRF:
        f->geqrf(&m, &n, a, &m, member(p, TAU, i), f->work, &f->work_size, &info);
        break;
    case GEQP3:
        call_geqp3(f, p, i, m, n, &info);
        break;
    case ORGQR:
        a = memcpy(member(p, C, i), a, column_bytes * shorter);
        f->orgqr(&m, &shorter, &shorter, a, &m, member(p, TAU, i), f->work, &f->work_size, &info);
        break;
    case ORMQR:
        f->ormqr("L", "N", &m, &k, &shorter, a, &m, member(p, TAU, i), member(p, B, i), &m, f->work,
                 &f->work_size, &info, 1, 1);
        break;
    default:
        if (gels_operand(p, i) == C)
            memcpy(member(p, C, i), member(p, B, i), column_bytes);
        f->gels("N", &m, &n, &one, a, &m, member(p, gels_operand(p, i), i), &longer, f->work, &f->work_size,
                &info, 1);
    }
    return info;
}

static int loop(const contender *self)
{
    const problem *p = self->problem;
    int info = 0;
    for (int i = 0; i < p->count && info == 0; i++)
        info = call_member(self->state, p, i);
    return info;
}

static int unblocked_loop(const contender *self)
{
    const routines *f = self->state;
    const problem *p = self->problem;
    int info = 0;
    for (int i = 0; i < p->count && info == 0; i++) {
        const int m = problem_size(p, M, i), n = problem_size(p, N, i);
        f->geqr2(&m, &n, member(p, A, i), &m, member(p, TAU, i), f->work, &info);
    }
    return info;
}

void lapack_add_qr_loops(contest *c, const blas *library, const problem *p)
{
    const sheaf_type type = p->spec.type;
    routines *f = arena_take(p->host, sizeof *f);
    blas_find(library, "", type, "geqrf_", (void *)&f->geqrf);
    blas_find(library, "", type, "geqr2_", (void *)&f->geqr2);
    blas_find(library, "", type, "geqp3_", &f->geqp3);
    blas_find(library, "", type, is_complex(type) ? "ungqr_" : "orgqr_", (void *)&f->orgqr);
    blas_find(library, "", type, is_complex(type) ? "unmqr_" : "ormqr_", (void *)&f->ormqr);
    blas_find(library, "", type, "gels_", (void *)&f->gels);
    f->norms = arena_take(p->host, 2 * sizeof(double) * p->spec.size[N]);
    f->work_size = p->spec.size[N]; /* for geqr2 */
    give_workspace(p, call_member, f, &f->work, &f->work_size);

    contest_add_peer(c, library->name, "loop", loop, p, f);
    if (p->spec.op == GEQRF && case_bound(&p->spec, SHORTER) <= UNBLOCKED_MAX_SIZE)
        contest_add_peer(c, library->name, "geqr2", unblocked_loop, p, f);
}
