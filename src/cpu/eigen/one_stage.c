/* A = Q·T·Qᴴ by one Householder reflector for each column, on the BLAS. The updates A -= v·wᴴ + w·vᴴ of a
 * panel of columns wait, and go to the rest of A at once (Dongarra, Hammarling and Sorensen, 1989). Unlike
 * LAPACK's routines, these steps can be stopped. */
#include "cpu/eigen/steps.h"
#include "cpu/vendor/blas.h"
#include "steps/eigen_steps.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/* Columns in a panel of the reduction, and at most in a block of reflectors. */
enum { PANEL = 32, WIDEST_BLOCK = 128 };

static const sheaf_scalar ZERO = {0, 0}, ONE = {1, 0}, MINUS_ONE = {-1, 0};

static sheaf_scalar scalar_of(double complex x)
{
    return (sheaf_scalar){creal(x), cimag(x)};
}

static char *entry_of(const view *v, int64_t row, int64_t col)
{
    return v->values + (row + col * v->ld) * v->element_size;
}

static blas_matrix block_of(const view *v, int64_t row, int64_t col, char op)
{
    return (blas_matrix){entry_of(v, row, col), v->ld, op};
}

static sheaf_status take_matrix(sheaf_context *ctx, sheaf_type type, int32_t rows, int32_t cols, view *v)
{
    void *memory = NULL;
    TRY(workspace_take(ctx, (size_t)rows * cols * element_size(type), &memory));
    *v = view_packed(type, memory, rows, cols, 1);
    v->ld = rows;
    return SHEAF_OK;
}

/* Sets v and beta so that (I - tau·v·vᴴ)ᴴ·x = beta·e₁, and returns tau. A's largest entry is near 1, so what
 * is under `least` counts as zero, and no square underflows. Where tau is 0, so is v. */
static double complex make_reflector(sheaf_type type, int32_t length, char *x, char *v, double *beta)
{
    const int parts = is_complex(type) ? 2 : 1;
    const double least = real_type(type) == SHEAF_F32 ? 0x1p-100 : 0x1p-400;
    const sheaf_scalar head = number_at(type, x, 0);
    const double complex alpha = head.re + head.im * I;
    double tail = 0;
#pragma omp simd reduction(+ : tail)
    for (int32_t k = parts; k < parts * length; k++)
        tail += real_entry(type, x, k) * real_entry(type, x, k);
    memset(v, 0, (size_t)length * element_size(type));
    *beta = creal(alpha);
    if (tail + cimag(alpha) * cimag(alpha) < least * least)
        return 0;
    *beta = -copysign(hypot(cabs(alpha), sqrt(tail)), creal(alpha));
    _Alignas(double) char scale[sizeof(sheaf_scalar)];
    const double complex inverse = 1 / (alpha - *beta);
    set_number(type, scale, 0, creal(inverse), cimag(inverse));
    blas_gemv(type, length, 1, ONE, (blas_matrix){x, length, 'N'}, scale, ONE, v);
    set_number(type, v, 0, 1, 0);
    return (*beta - alpha) / *beta;
}

/* The panel's columns are v₀, w₀, v₁, w₁, ..., so its update is A -= P·swapped(P)ᴴ. */
typedef struct reduction {
    const one_stage_task *task;
    view p, factors, swapped; /* the last two have a number for each column of P */
} reduction;

/* Applies the first `done` waiting updates to column j, from its diagonal down. */
static void update_column(const reduction *r, int32_t j, int32_t done)
{
    const view *a = &r->task->a;
    for (int32_t k = 0; k < 2 * done; k++) {
        const sheaf_scalar x = number_at(a->type, entry_of(&r->p, j, k), 0);
        set_number(a->type, r->swapped.values, k ^ 1, x.re, -x.im);
    }
    if (done)
        blas_gemv(a->type, a->rows - j, 2 * (int64_t)done, MINUS_ONE, block_of(&r->p, j, 0, 'N'),
                  r->swapped.values, ONE, entry_of(a, j, j));
}

/* w = y - (tau/2)·(yᴴ·v)·v, where y = tau·A·v for the A that the waiting updates would make. */
static void find_update(const reduction *r, int32_t top, int32_t done, double complex tau)
{
    const view *a = &r->task->a;
    const int64_t length = a->rows - top, width = 2 * (int64_t)done;
    char *v = entry_of(&r->p, top, width), *w = entry_of(&r->p, top, width + 1), *factors = r->factors.values;
    blas_hemv(a->type, length, scalar_of(tau), block_of(a, top, top, 'N'), v, w);
    if (done) {
        blas_gemv(a->type, length, width, ONE, block_of(&r->p, top, 0, 'C'), v, ZERO, factors);
        for (int64_t k = 0; k < width; k++)
            memcpy(entry_of(&r->swapped, k ^ 1, 0), entry_of(&r->factors, k, 0), (size_t)a->element_size);
        blas_gemv(a->type, length, width, scalar_of(-tau), block_of(&r->p, top, 0, 'N'), r->swapped.values,
                  ONE, w);
    }
    blas_gemv(a->type, length, 1, ONE, (blas_matrix){w, length, 'C'}, v, ZERO, factors);
    blas_gemv(a->type, length, 1, scalar_of(-tau / 2), (blas_matrix){v, length, 'N'}, factors, ONE, w);
}

static void reduce_column(const reduction *r, int32_t j, int32_t done)
{
    const one_stage_task *t = r->task;
    const int32_t length = t->a.rows - j - 1;
    update_column(r, j, done);
    t->d[j] = real_entry(t->a.type, entry_of(&t->a, j, j), 0);
    t->e[j] = 0;
    if (!length)
        return;
    char *column = entry_of(&t->a, j + 1, j), *v = entry_of(&r->p, j + 1, 2 * (int64_t)done);
    const double complex tau = make_reflector(t->a.type, length, column, v, &t->e[j]);
    t->tau[j] = scalar_of(tau);
    memset(entry_of(&t->a, 0, j), 0, (size_t)(j + 1) * t->a.element_size);
    memcpy(column, v, (size_t)length * t->a.element_size);
    find_update(r, j + 1, done, tau);
}

static sheaf_status reduce(sheaf_context *ctx, const one_stage_task *task)
{
    const view *a = &task->a;
    const int32_t n = a->rows;
    reduction r = {.task = task};
    TRY(take_matrix(ctx, a->type, a->ld, 2 * PANEL + 1, &r.p)); /* some BLAS read a little past the end */
    TRY(take_matrix(ctx, a->type, 4 * PANEL, 1, &r.factors));
    TRY(take_matrix(ctx, a->type, 4 * PANEL, 1, &r.swapped));
    /* Some BLAS multiply an output by a beta of 0, which would keep a NaN. */
    memset(r.p.values, 0, (size_t)view_bytes(&r.p));
    memset(r.factors.values, 0, (size_t)view_bytes(&r.factors));
    for (int32_t first = 0, end; first < n; first = end) {
        TRY(check_stop(ctx));
        end = min32(first + PANEL, n);
        for (int32_t j = first; j < end; j++)
            reduce_column(&r, j, j - first);
        const int64_t step = 2 * (int64_t)r.p.ld;
        if (end < n)
            blas_her2k(a->type, n - end, PANEL, (blas_matrix){entry_of(&r.p, end, 0), step, 'N'},
                       (blas_matrix){entry_of(&r.p, end, 1), step, 'N'}, block_of(a, end, end, 'N'));
    }
    return SHEAF_OK;
}

/* Z -= V·U⁻¹·Vᴴ·Z applies the reflectors in V, where U is Vᴴ·V above its diagonal and 1/tau on it. */
static sheaf_status apply_block(sheaf_context *ctx, const one_stage_task *t, int32_t first, int32_t count,
                                const view *u, const view *w)
{
    const sheaf_type type = t->a.type;
    const int32_t length = t->a.rows - first - 1, cols = t->z.cols;
    const blas_matrix v = block_of(&t->a, first + 1, first, 'N'), adjoint = {v.data, v.ld, 'C'};
    const blas_matrix z = block_of(&t->z, first + 1, 0, 'N');
    const blas_matrix triangle = block_of(u, 0, 0, 'N'), weights = block_of(w, 0, 0, 'N');
    TRY(blas_gemm(ctx, (blas_product){type, count, count, length, ONE, ZERO, adjoint, v, triangle}));
    for (int32_t k = 0; k < count; k++) {
        const double complex tau = t->tau[first + k].re + t->tau[first + k].im * I;
        const double complex pivot = tau != 0 ? 1 / tau : 1;
        set_number(type, entry_of(u, k, k), 0, creal(pivot), cimag(pivot));
    }
    TRY(blas_gemm(ctx, (blas_product){type, count, cols, length, ONE, ZERO, adjoint, z, weights}));
    blas_trsm(type, count, cols, triangle, weights);
    return blas_gemm(ctx, (blas_product){type, length, cols, count, MINUS_ONE, ONE, v, weights, z});
}

/* Wider blocks make faster products, but U costs width/n of them. */
static sheaf_status transform(sheaf_context *ctx, const one_stage_task *task)
{
    const int32_t reflectors = task->a.rows - 1, width = min32(WIDEST_BLOCK, (reflectors / 512 + 1) * PANEL);
    view u, w;
    TRY(take_matrix(ctx, task->a.type, width, width + 1, &u));
    TRY(take_matrix(ctx, task->a.type, width, task->z.cols + 1, &w));
    for (int32_t end = reflectors; end > 0; end -= width) {
        const int32_t first = max32(0, end - width);
        TRY(apply_block(ctx, task, first, end - first, &u, &w));
    }
    return SHEAF_OK;
}

static sheaf_status with_blas(sheaf_context *ctx,
                              sheaf_status (*step)(sheaf_context *, const one_stage_task *),
                              const one_stage_task *task)
{
    const workspace_mark top = ctx->top;
    TRY(blas_enter(ctx));
    const sheaf_status status = step(ctx, task);
    blas_leave();
    ctx->top = top;
    return status;
}

sheaf_status reduce_in_one_stage(sheaf_context *ctx, const one_stage_task *task)
{
    return with_blas(ctx, reduce, task);
}

sheaf_status transform_in_one_stage(sheaf_context *ctx, const one_stage_task *task)
{
    return with_blas(ctx, transform, task);
}
