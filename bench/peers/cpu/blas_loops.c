/* Loops over BLAS and LAPACK, through the Fortran entry points, which have the least overhead. */
#include "blas.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { GETRI_BLOCK = 64 };

/* Each flag's length follows the other arguments. */
typedef struct routines {
    void (*gemm)(flag, flag, integer m, integer n, integer k, const void *alpha, const void *a, integer,
                 const void *b, integer, const void *beta, void *c, integer, size_t, size_t);
    void (*gemv)(flag, integer m, integer n, const void *alpha, const void *a, integer, const void *x,
                 integer, const void *beta, void *y, integer, size_t);
    void (*triangular)(flag, flag, flag, flag, integer m, integer n, const void *alpha, const void *a,
                       integer, void *b, integer, size_t, size_t, size_t, size_t); /* trsm or trmm */
    void (*syrk)(flag, flag, integer n, integer k, const void *alpha, const void *a, integer,
                 const void *beta, void *c, integer, size_t, size_t);
    void (*getrf)(integer m, integer n, void *a, integer, int *pivots, int *info);
    void (*getrs)(flag, integer n, integer r, const void *a, integer, const int *pivots, void *b, integer,
                  int *info, size_t);
    void (*gesv)(integer n, integer r, void *a, integer, int *pivots, void *b, integer, int *info);
    void (*getri)(integer n, void *a, integer, const int *pivots, void *work, integer, int *info);
    void (*potrf)(flag, integer n, void *a, integer, int *info, size_t);
    void (*potrs)(flag, integer n, integer r, const void *a, integer, void *b, integer, int *info, size_t);
    void *work;
    int work_size;
} routines;

blas blas_open_linked(void)
{
    return (blas){"OpenBLAS", dlopen(NULL, RTLD_NOW)};
}

void blas_find(const blas *library, const char *prefix, sheaf_type type, const char *name, void *routine)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%c%s", prefix, type_letter(type), name);
    void *address = dlsym(library->handle, symbol);
    if (!address)
        quit(EXIT_RESOURCES, "%s has no %s", library->name, symbol);
    memcpy(routine, (void *)&address, sizeof address);
}

void give_workspace(const problem *p, member_call *call, const void *state, void **work, int *size)
{
    int most = *size;
    *work = arena_repeat(p->host, scalar_zero(), sheaf_type_size(p->spec.type), 1);
    *size = -1; /* asks for it, in the first element */
    for (int i = 0; i < (is_ragged(&p->spec) ? p->count : 1); i++) {
        call(state, p, i);
        const int asked = 1 + (int)(is_single(p->spec.type) ? *(float *)*work : *(double *)*work);
        most = asked > most ? asked : most;
    }
    *size = most;
    *work = arena_take(p->host, most * sheaf_type_size(p->spec.type));
}

static void call_member(const routines *f, const problem *p, int i)
{
    const int m = problem_size(p, M, i), n = problem_size(p, N, i), k = problem_size(p, K, i), one = 1;
    const operation op = p->spec.op;
    void *a = member(p, A, i);
    int info = 0;
    if (op == GEMM)
        f->gemm("N", "N", &m, &n, &k, scalar_one(p->spec.type), a, &m, member(p, B, i), &k, scalar_zero(),
                member(p, C, i), &m, 1, 1);
    if (op == SYRK)
        f->syrk("L", "N", &m, &n, scalar_one(p->spec.type), a, &m, scalar_zero(), member(p, C, i), &m, 1, 1);
    if (op == TRSM || op == TRMM)
        f->triangular("L", "L", "N", "N", &m, &n, scalar_one(p->spec.type), a, &m, member(p, B, i), &m, 1, 1,
                      1, 1);
    if (op == INVERSE)
        a = memcpy(member(p, C, i), a, p->operands[A].element_bytes * m * m);
    if (op == GETRF || op == SOLVE || op == INVERSE || op == LOGDET)
        f->getrf(&m, &n, a, &m, member(p, PIVOTS, i), &info);
    if (op == GETRS || op == SOLVE)
        f->getrs("N", &m, &one, a, &m, member(p, PIVOTS, i), member(p, B, i), &m, &info, 1);
    if (op == INVERSE)
        f->getri(&m, a, &m, member(p, PIVOTS, i), f->work, &f->work_size, &info);
    if (op == POTRF || op == POSV)
        f->potrf("L", &m, a, &m, &info, 1);
    if (op == POTRS || op == POSV)
        f->potrs("L", &m, &one, a, &m, member(p, B, i), &m, &info, 1);
}

static int loop(const contender *self)
{
    const problem *p = self->problem;
    for (int i = 0; i < p->count; i++)
        call_member(self->state, p, i);
    return 0;
}

/* A loop of its own, since a small call takes only a few nanoseconds. */
static int gemv_loop(const contender *self)
{
    const routines *f = self->state;
    const problem *p = self->problem;
    const void *alpha = scalar_one(p->spec.type), *beta = scalar_zero();
    flag trans = p->spec.op == GEMV_T ? "T" : "N";
    for (int i = 0; i < p->count; i++) {
        const int m = problem_size(p, M, i), n = problem_size(p, N, i), one = 1;
        f->gemv(trans, &m, &n, alpha, member(p, A, i), &m, member(p, B, i), &one, beta, member(p, C, i), &one,
                1);
    }
    return 0;
}

static int gesv_loop(const contender *self)
{
    const routines *f = self->state;
    const problem *p = self->problem;
    for (int i = 0; i < p->count; i++) {
        const int n = problem_size(p, M, i), one = 1;
        int info = 0;
        f->gesv(&n, &one, member(p, A, i), &n, member(p, PIVOTS, i), member(p, B, i), &n, &info);
    }
    return 0;
}

void blas_add_loops(contest *c, const blas *library, const problem *p)
{
    if (is_qr(p->spec.op)) {
        lapack_add_qr_loops(c, library, p);
        return;
    }
    if (is_spectral(p->spec.op)) {
        lapack_add_spectral_loops(c, library, p);
        return;
    }
    const sheaf_type type = p->spec.type;
    routines *f = arena_take(p->host, sizeof *f);
    blas_find(library, "", type, "gemm_", (void *)&f->gemm);
    blas_find(library, "", type, "gemv_", (void *)&f->gemv);
    blas_find(library, "", type, p->spec.op == TRMM ? "trmm_" : "trsm_", (void *)&f->triangular);
    blas_find(library, "", type, "syrk_", (void *)&f->syrk);
    blas_find(library, "", type, "getrf_", (void *)&f->getrf);
    blas_find(library, "", type, "getrs_", (void *)&f->getrs);
    blas_find(library, "", type, "gesv_", (void *)&f->gesv);
    blas_find(library, "", type, "getri_", (void *)&f->getri);
    blas_find(library, "", type, "potrf_", (void *)&f->potrf);
    blas_find(library, "", type, "potrs_", (void *)&f->potrs);
    f->work_size = GETRI_BLOCK * p->spec.size[M];
    f->work = arena_take(p->host, f->work_size * sheaf_type_size(type));

    contest_add_peer(c, library->name, "loop", is_gemv(p->spec.op) ? gemv_loop : loop, p, f);
    if (p->spec.op == SOLVE)
        contest_add_peer(c, library->name, "gesv loop", gesv_loop, p, f);
}
