/* Loading MKL, and its batch calls: strided ones for equal sizes, and one group per member for mixed sizes.
 */
#include "blas.h"

#include <dlfcn.h>
#include <string.h>

enum {
    MKL_LP64 = 0,
    MKL_SEQUENTIAL = 1,
    CACHED_BYTES = 16 << 10, /* of each operand */
    WIDEST_VECTOR = 16       /* in members */
};

typedef struct routines {
    void (*gemm)(flag, flag, integer m, integer n, integer k, const void *alpha, const void *a, integer,
                 integer, const void *b, integer, integer, const void *beta, void *c, integer, integer,
                 integer count);
    void (*trsm)(flag, flag, flag, flag, integer m, integer n, const void *alpha, const void *a, integer,
                 integer, void *b, integer, integer, integer count);
    void (*getrf)(integer m, integer n, void *a, integer, integer, int *pivots, integer, integer count,
                  int *info);
    void (*getrs)(flag, integer n, integer r, const void *a, integer, integer, const int *pivots, integer,
                  void *b, integer, integer, integer count, int *info);
    void (*getri)(integer n, const void *a, integer, integer, const int *pivots, integer, void *inverse,
                  integer, integer, integer count, int *info);
    void (*gemv)(flag, integer m, integer n, const void *alpha, const void *a, integer, integer,
                 const void *x, integer, integer, const void *beta, void *y, integer, integer, integer count);
    void (*syrk)(flag, flag, integer n, integer k, const void *alpha, const void *a, integer, integer,
                 const void *beta, void *c, integer, integer, integer count);
    void (*geqrf)(integer m, integer n, void *a, integer, integer, void *tau, integer, void *work, integer,
                  integer count, int *info);
    void (*gels)(flag, integer m, integer n, integer r, void *a, integer, integer, void *b, integer, integer,
                 integer count, int *info);
    void *work;
    int work_size;
} routines;

typedef struct grouped_routines {
    void (*gemv)(flag, integer m, integer n, const void *alpha, void **a, integer, void **x, integer,
                 const void *beta, void **y, integer, integer groups, integer group_sizes);
    void (*gemm)(flag, flag, integer m, integer n, integer k, const void *alpha, void **a, integer, void **b,
                 integer, const void *beta, void **c, integer, integer groups, integer group_sizes);
    void (*trsm)(flag, flag, flag, flag, integer m, integer n, const void *alpha, void **a, integer, void **b,
                 integer, integer groups, integer group_sizes);
    void (*getrf)(integer m, integer n, void **a, integer, void **pivots, integer groups, integer group_sizes,
                  int *info);
    flag all_n, all_l, all_t;
    integer all_one;
    const void *ones, *zeros;
} grouped_routines;

static void set_layer(void *handle, const char *setter, int layer)
{
    void *address = dlsym(handle, setter);
    int (*set)(int) = NULL;
    memcpy((void *)&set, (void *)&address, sizeof set);
    if (!set || set(layer) != layer)
        quit(EXIT_USAGE, "%s is missing or failed: expected MKL's libmkl_rt", setter);
}

blas mkl_open(const char *path)
{
    /* MKL and OpenBLAS define the same names, and each must keep to its own. */
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (!handle)
        quit(EXIT_USAGE, "cannot load MKL: %s", dlerror());
    set_layer(handle, "MKL_Set_Interface_Layer", MKL_LP64);
    set_layer(handle, "MKL_Set_Threading_Layer", MKL_SEQUENTIAL);
    return (blas){"MKL", handle};
}

int cached_members(const problem *p)
{
    const operand *a = &p->operands[A];
    const int vectors = (int)(CACHED_BYTES / (member_offset(a, WIDEST_VECTOR) * a->element_bytes));
    return WIDEST_VECTOR * (vectors > 1 ? vectors : 1);
}

static void call_strided(const routines *f, const problem *p, int first, int count)
{
    const int m = p->spec.size[M], n = p->spec.size[N], k = p->spec.size[K], one = 1;
    const operation op = p->spec.op;
    const void *alpha = scalar_one(p->spec.type);
    void *x[ROLES];
    int stride[ROLES];
    for (role r = A; r < ROLES; r++) {
        x[r] = p->operands[r].values ? member(p, r, first) : NULL;
        stride[r] = (int)member_offset(&p->operands[r], 1);
    }
    if (op == GEMM)
        f->gemm("N", "N", &m, &n, &k, alpha, x[A], &m, &stride[A], x[B], &k, &stride[B], scalar_zero(), x[C],
                &m, &stride[C], &count);
    else if (is_gemv(op))
        f->gemv(op == GEMV_T ? "T" : "N", &m, &n, alpha, x[A], &m, &stride[A], x[B], &one, &stride[B],
                scalar_zero(), x[C], &one, &stride[C], &count);
    else if (op == SYRK)
        f->syrk("L", "N", &m, &n, alpha, x[A], &m, &stride[A], scalar_zero(), x[C], &m, &stride[C], &count);
    else if (op == GEQRF)
        f->geqrf(&m, &n, x[A], &m, &stride[A], x[TAU], &stride[TAU], f->work, &f->work_size, &count, x[INFO]);
    else if (op == LSTSQ)
        f->gels("N", &m, &n, &one, x[A], &m, &stride[A], x[B], &m, &stride[B], &count, x[INFO]);
    else if (op == TRSM)
        f->trsm("L", "L", "N", "N", &m, &n, alpha, x[A], &m, &stride[A], x[B], &m, &stride[B], &count);
    else if (op != GETRS)
        f->getrf(&m, &n, x[A], &m, &stride[A], x[PIVOTS], &m, &count, x[INFO]);
    if (op == GETRS || op == SOLVE)
        f->getrs("N", &m, &one, x[A], &m, &stride[A], x[PIVOTS], &m, x[B], &m, &m, &count, x[INFO]);
    if (op == INVERSE)
        f->getri(&m, x[A], &m, &stride[A], x[PIVOTS], &m, x[C], &m, &stride[C], &count, x[INFO]);
}

static int call_on_all(const void *state, const problem *p, int first)
{
    call_strided(state, p, first, p->count - first);
    return 0;
}

static int strided(const contender *self)
{
    const problem *p = self->problem;
    const int step = p->spec.op == SOLVE || p->spec.op == INVERSE ? cached_members(p) : p->count;
    for (int first = 0; first < p->count; first += step)
        call_strided(self->state, p, first, step < p->count - first ? step : p->count - first);
    return 0;
}

static int grouped(const contender *self)
{
    const grouped_routines *f = self->state;
    const problem *p = self->problem;
    const operand *x = p->operands;
    integer m = p->sizes[M], n = p->sizes[N], k = p->sizes[K];
    if (p->spec.op == GEMM)
        f->gemm(f->all_n, f->all_n, m, n, k, f->ones, x[A].pointers, m, x[B].pointers, k, f->zeros,
                x[C].pointers, m, &p->count, f->all_one);
    else if (is_gemv(p->spec.op))
        f->gemv(p->spec.op == GEMV_T ? f->all_t : f->all_n, m, n, f->ones, x[A].pointers, m, x[B].pointers,
                f->all_one, f->zeros, x[C].pointers, f->all_one, &p->count, f->all_one);
    else if (p->spec.op == TRSM)
        f->trsm(f->all_l, f->all_l, f->all_n, f->all_n, m, n, f->ones, x[A].pointers, m, x[B].pointers, m,
                &p->count, f->all_one);
    else
        f->getrf(m, n, x[A].pointers, m, x[PIVOTS].pointers, &p->count, f->all_one, member(p, INFO, 0));
    return 0;
}

static void add_grouped(contest *c, const blas *library, problem *p)
{
    const sheaf_type type = p->spec.type;
    grouped_routines *f = arena_take(p->host, sizeof *f);
    blas_find(library, "", type, "gemm_batch", (void *)&f->gemm);
    blas_find(library, "", type, "trsm_batch", (void *)&f->trsm);
    blas_find(library, "", type, "getrf_batch", (void *)&f->getrf);
    blas_find(library, "", type, "gemv_batch", (void *)&f->gemv);
    f->all_t = arena_repeat(p->host, "T", 1, p->count);
    f->all_n = arena_repeat(p->host, "N", 1, p->count);
    f->all_l = arena_repeat(p->host, "L", 1, p->count);
    f->all_one = arena_repeat(p->host, &(int){1}, sizeof(int), p->count);
    f->ones = arena_repeat(p->host, scalar_one(type), sheaf_type_size(type), p->count);
    f->zeros = arena_repeat(p->host, scalar_zero(), sheaf_type_size(type), p->count);
    problem_pointers(p, PIVOTS);
    contest_add_peer(c, library->name, "batch", grouped, p, f);
}

static void add_strided(contest *c, const blas *library, const problem *p)
{
    const sheaf_type type = p->spec.type;
    routines *f = arena_take(p->host, sizeof *f);
    blas_find(library, "", type, "gemm_batch_strided", (void *)&f->gemm);
    blas_find(library, "", type, "trsm_batch_strided", (void *)&f->trsm);
    blas_find(library, "", type, "getrf_batch_strided", (void *)&f->getrf);
    blas_find(library, "", type, "getrs_batch_strided", (void *)&f->getrs);
    blas_find(library, "", type, "getri_oop_batch_strided", (void *)&f->getri);
    blas_find(library, "", type, "gemv_batch_strided", (void *)&f->gemv);
    blas_find(library, "", type, "syrk_batch_strided", (void *)&f->syrk);
    if (p->spec.op == LSTSQ)
        blas_find(library, "", type, "gels_batch_strided", (void *)&f->gels);
    if (p->spec.op == GEQRF) {
        blas_find(library, "", type, "geqrf_batch_strided", (void *)&f->geqrf);
        f->work_size = 0;
        give_workspace(p, call_on_all, f, &f->work, &f->work_size);
    }
    contest_add_peer(c, library->name, "batch", strided, p, f);
}

void mkl_add_batches(contest *c, const blas *library, problem *p)
{
    const operation op = p->spec.op;
    /* The one batch call for spectra, gesvda, fails the check: its vectors are far from orthogonal. */
    if (p->count == 1 || is_spectral(op))
        return;
    if (is_ragged(&p->spec)) {
        if (op == GEMM || is_gemv(op) || op == TRSM || op == GETRF || op == LOGDET)
            add_grouped(c, library, p);
        return;
    }
    /* MKL 2026's dgeqrf_batch_strided refuses valid strides, and not the same one each time. */
    const bool has_qr = op == GEQRF && p->spec.type != SHEAF_F64;
    if (op == GEMM || is_gemv(op) || op == TRSM || op == SYRK || is_lu(op) || has_qr ||
        (op == LSTSQ && gels_operand(p, 0) == B))
        add_strided(c, library, p);
    mkl_add_compact(c, library, p);
}
