/* MKL's compact calls, which put one matrix in each vector lane. A few members at a time are packed, computed
 * and unpacked, all within the cache. Its compact LU does not pivot, so it is no peer. */
#include "blas.h"

#include <dlfcn.h>
#include <string.h>

enum { COMPACT_MAX_SIZE = 128, COLUMN_MAJOR = 102 };

/* The flags have CBLAS's values, as Sheaf's do. A real scalar is passed by value, a complex one by address.
 */
#define GEMM_ROUTINE(name, scalar)                                                                           \
    void (*of_##name)(int order, int, int, int m, int n, int k, scalar alpha, const void *a, int,            \
                      const void *b, int, scalar beta, void *c, int, int format, int count)
#define TRSM_ROUTINE(name, scalar)                                                                           \
    void (*of_##name)(int order, int, int, int, int, int m, int n, scalar alpha, const void *a, int,         \
                      void *b, int, int format, int count)

typedef void packing(int order, int rows, int cols, void **members, int, void *packed, int, int format,
                     int count);

typedef struct routines {
    packing *pack, *unpack;
    void (*potrf)(int order, int, int n, void *a, int, int *info, int format, int count);
    void (*geqrf)(int order, int m, int n, void *a, int, void *tau, void *work, int, int *info, int format,
                  int count);
    union {
        GEMM_ROUTINE(floats, float);
        GEMM_ROUTINE(doubles, double);
        GEMM_ROUTINE(complex, const void *);
    } gemm;
    union {
        TRSM_ROUTINE(floats, float);
        TRSM_ROUTINE(doubles, double);
        TRSM_ROUTINE(complex, const void *);
    } trsm;
    int format;
    void *packed[TAU + 1];
    void *work;
    int work_size;
} routines;

static void multiply(const routines *f, const bench_case *c, int count)
{
    const int m = c->size[M], n = c->op == GEMV ? 1 : c->size[N], k = c->size[c->op == GEMV ? N : K],
              plain = SHEAF_NO_TRANS;
    void *const *x = f->packed;
    if (c->type == SHEAF_F32)
        f->gemm.of_floats(COLUMN_MAJOR, plain, plain, m, n, k, 1, x[A], m, x[B], k, 0, x[C], m, f->format,
                          count);
    else if (c->type == SHEAF_F64)
        f->gemm.of_doubles(COLUMN_MAJOR, plain, plain, m, n, k, 1, x[A], m, x[B], k, 0, x[C], m, f->format,
                           count);
    else
        f->gemm.of_complex(COLUMN_MAJOR, plain, plain, m, n, k, scalar_one(c->type), x[A], m, x[B], k,
                           scalar_zero(), x[C], m, f->format, count);
}

static void substitute(const routines *f, const bench_case *c, int trans, int count)
{
    const int m = c->size[M], n = c->op == TRSM ? c->size[N] : 1;
    const int left = SHEAF_LEFT, lower = SHEAF_LOWER, non_unit = SHEAF_NON_UNIT;
    void *const *x = f->packed;
    if (c->type == SHEAF_F32)
        f->trsm.of_floats(COLUMN_MAJOR, left, lower, trans, non_unit, m, n, 1, x[A], m, x[B], m, f->format,
                          count);
    else if (c->type == SHEAF_F64)
        f->trsm.of_doubles(COLUMN_MAJOR, left, lower, trans, non_unit, m, n, 1, x[A], m, x[B], m, f->format,
                           count);
    else
        f->trsm.of_complex(COLUMN_MAJOR, left, lower, trans, non_unit, m, n, scalar_one(c->type), x[A], m,
                           x[B], m, f->format, count);
}

static void factor_qr(const routines *f, const problem *p, int count)
{
    const int m = p->spec.size[M];
    int info = 0;
    f->geqrf(COLUMN_MAJOR, m, p->spec.size[N], f->packed[A], m, f->packed[TAU], f->work, f->work_size, &info,
             f->format, count);
}

static int query_qr(const void *state, const problem *p, int first)
{
    (void)first;
    factor_qr(state, p, cached_members(p));
    return 0;
}

/* Packs the operands that are READ, or unpacks those that are WRITTEN. Those that are UPDATED go both ways.
 */
static void transfer(const routines *f, const problem *p, use direction, int first, int count)
{
    for (role r = A; r <= TAU; r++) {
        const operand *x = &p->operands[r];
        const use used = operations[p->spec.op].operands[r].use;
        const int rows = (int)x->batch.rows, cols = (int)x->batch.cols;
        if (used == direction || used == UPDATED)
            (direction == READ ? f->pack : f->unpack)(COLUMN_MAJOR, rows, cols, x->pointers + first, rows,
                                                      f->packed[r], rows, f->format, count);
    }
}

static void call_packed(const routines *f, const problem *p, int first, int count)
{
    const operation op = p->spec.op;
    const int m = p->spec.size[M];
    transfer(f, p, READ, first, count);
    if (op == GEMM || op == GEMV)
        multiply(f, &p->spec, count);
    if (op == GEQRF)
        factor_qr(f, p, count);
    if (op == POTRF || op == POSV)
        f->potrf(COLUMN_MAJOR, SHEAF_LOWER, m, f->packed[A], m, member(p, INFO, first), f->format, count);
    if (op == TRSM || op == POTRS || op == POSV)
        substitute(f, &p->spec, SHEAF_NO_TRANS, count);
    if (op == POTRS || op == POSV)
        substitute(f, &p->spec, is_complex(p->spec.type) ? SHEAF_CONJ_TRANS : SHEAF_TRANS, count);
    transfer(f, p, WRITTEN, first, count);
}

static int compact(const contender *self)
{
    const problem *p = self->problem;
    const int step = cached_members(p);
    for (int first = 0; first < p->count; first += step)
        call_packed(self->state, p, first, step < p->count - first ? step : p->count - first);
    return 0;
}

void mkl_add_compact(contest *c, const blas *library, problem *p)
{
    const operation op = p->spec.op;
    void *address = dlsym(library->handle, "mkl_get_format_compact");
    const bool is_offered = op == GEMM || op == GEMV || op == TRSM || op == GEQRF || is_cholesky(op);
    if (!address || !is_offered || p->spec.size[M] > COMPACT_MAX_SIZE)
        return;
    int (*best_format)(void) = NULL;
    memcpy((void *)&best_format, (void *)&address, sizeof best_format);

    const sheaf_type type = p->spec.type;
    routines *f = arena_take(p->host, sizeof *f);
    f->format = best_format();
    blas_find(library, "mkl_", type, "gepack_compact", (void *)&f->pack);
    blas_find(library, "mkl_", type, "geunpack_compact", (void *)&f->unpack);
    blas_find(library, "mkl_", type, "potrf_compact", (void *)&f->potrf);
    blas_find(library, "mkl_", type, "gemm_compact", &f->gemm);
    blas_find(library, "mkl_", type, "trsm_compact", &f->trsm);
    for (role r = A; r <= TAU; r++) {
        const operand *x = &p->operands[r];
        problem_pointers(p, r);
        f->packed[r] = arena_take(p->host, member_offset(x, cached_members(p)) * x->element_bytes);
    }
    if (op == GEQRF) {
        blas_find(library, "mkl_", type, "geqrf_compact", (void *)&f->geqrf);
        f->work_size = 0;
        give_workspace(p, query_qr, f, &f->work, &f->work_size);
    }
    contest_add_peer(c, library->name, "compact", compact, p, f);
}
