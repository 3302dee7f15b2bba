/* The CPU's table. Each operation picks its kernel by type and estimates the work; spread() does the rest.
 * ctx->state points to the constant instruction_set in use. */
#define _DEFAULT_SOURCE /* madvise */
#include "core/transfer.h"
#include "cpu/blas.h"
#include "cpu/convert.h"
#include "cpu/instruction_sets.h"
#include "cpu/sparse_kernels.h"
#include "cpu/spread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static sheaf_status open_cpu(sheaf_context *ctx, int ordinal)
{
    (void)ordinal;
    const instruction_set *set = NULL;
    TRY(choose_instruction_set(ctx, &set));
    ctx->state = (void *)set;
    (void)snprintf(ctx->name, sizeof ctx->name, "cpu");
    (void)snprintf(ctx->description, sizeof ctx->description, "%s", set->description);
    return SHEAF_OK;
}

static void close_cpu(sheaf_context *ctx)
{
    ctx->state = NULL;
}

static void *allocate(sheaf_context *ctx, size_t bytes)
{
    (void)ctx;
    void *memory = NULL;
    const bool huge = bytes >= 2 * (size_t)HUGE_PAGE_BYTES;
    if (!host_has_room((double)bytes) || posix_memalign(&memory, huge ? HUGE_PAGE_BYTES : 64, bytes) != 0)
        return NULL;
    if (huge) /* spares most page faults */
        (void)madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static void release(sheaf_context *ctx, void *memory)
{
    (void)ctx;
    free(memory);
}

static sheaf_status copy_bytes(sheaf_context *ctx, void *to, const void *from, size_t bytes,
                               copy_direction direction)
{
    (void)ctx;
    (void)direction;
    if (bytes)
        memmove(to, from, bytes);
    return SHEAF_OK;
}

static sheaf_status zero_bytes(sheaf_context *ctx, void *memory, size_t bytes)
{
    (void)ctx;
    if (bytes)
        memset(memory, 0, bytes);
    return SHEAF_OK;
}

static sheaf_status copy_lines(sheaf_context *ctx, const lines_task *t)
{
    (void)ctx;
    for (size_t i = 0; i < t->count; i++)
        memmove(t->to + i * t->to_step, t->from + i * t->from_step, t->bytes);
    return SHEAF_OK;
}

static sheaf_status set_pointers(sheaf_context *ctx, const pointers_task *t)
{
    (void)ctx;
    for (int64_t i = 0; i < t->count; i++)
        set_pointer(t, i);
    return SHEAF_OK;
}

static const transfer_table transfers = {
    .copy_lines = copy_lines, .set_pointers = set_pointers, .convert = convert};

static const kernel_set *kernels(const sheaf_context *ctx, sheaf_type type)
{
    const instruction_set *set = ctx->state;
    return &set->kernels[type];
}

static kernel_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    return (kernel_limits){.lu = WHOLE_ORDER,
                           .lu_panel = kernels(ctx, type)->factor->panel_width,
                           .cholesky = WHOLE_ORDER,
                           .triangular = WHOLE_ORDER,
                           .solve = WHOLE_ORDER,
                           .qr = WHOLE_ORDER,
                           .qr_panel = QR_COPY_BYTES / max32(1, element_size(type)),
                           .reflect = WHOLE_ORDER};
}

static double area(const view *v)
{
    return (double)v->rows * v->cols;
}

static sheaf_status gemm(sheaf_context *ctx, const gemm_task *t)
{
    const bool any_large = is_for_blas(t, t->c.rows, t->c.cols, t->a.cols);
    const bool all_large = any_large && !view_is_ragged(&t->a) && !view_is_ragged(&t->b) &&
                           !view_is_ragged(&t->c) && t->a.rows == t->c.rows && t->b.cols == t->c.cols &&
                           t->a.cols == t->b.rows;
    if (!all_large)
        TRY(spread(ctx, &kernels(ctx, t->c.type)->blas->gemm, t, &t->a, area(&t->c), t->a.cols));
    return any_large ? multiply_large(ctx, t) : SHEAF_OK;
}

static sheaf_status trsm(sheaf_context *ctx, const trsm_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->factor->trsm, t, &t->a, area(&t->b) + area(&t->a) / 8,
                  t->a.rows / 2.0);
}

static sheaf_status getrf(sheaf_context *ctx, const getrf_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->factor->getrf, t, &t->a, area(&t->a), t->a.cols / 3.0);
}

static sheaf_status cholesky(sheaf_context *ctx, const cholesky_task *t)
{
    const view *a = &t->task.a;
    return spread(ctx, &kernels(ctx, a->type)->factor->potrf, t, a, area(a) / 2, a->cols / 3.0);
}

static sheaf_status potrf(sheaf_context *ctx, const potrf_task *t)
{
    return cholesky(ctx, &(cholesky_task){.task = *t});
}

static sheaf_status solve(sheaf_context *ctx, const solve_task *t)
{
    const double entries = area(&t->a) + (t->goal == GOAL_DETERMINANT ? 0 : 3 * area(&t->x));
    return spread(ctx, &kernels(ctx, t->a.type)->factor->solve, t, &t->a, entries, t->a.cols / 3.0);
}

static sheaf_status swap_rows(sheaf_context *ctx, const swap_task *t)
{
    const double swaps = max32(0, min32(t->last, t->b.rows) - t->first);
    return spread(ctx, &kernels(ctx, t->b.type)->factor->swap_rows, t, &t->b, 2 * swaps * t->b.cols, 0);
}

static sheaf_status conclude(sheaf_context *ctx, const conclude_task *t)
{
    const view *a = &t->task.a;
    const double entries = t->task.goal == GOAL_DETERMINANT ? a->rows : area(&t->task.x);
    return spread(ctx, &kernels(ctx, a->type)->factor->conclude, t, a, entries, 0);
}

static sheaf_status examine(sheaf_context *ctx, const examine_task *t)
{
    const view *a = &t->task.a;
    return spread(ctx, &kernels(ctx, a->type)->factor->examine, t, a, area(a) / 2, 1);
}

static sheaf_status redo(sheaf_context *ctx, const redo_task *t)
{
    const view *a = &t->task.a;
    kernel chosen = kernels(ctx, a->type)->factor->redo;
    if (t->room)
        chosen.scratch_bytes = NULL;
    return spread(ctx, &chosen, t, a, area(a), a->cols);
}

static sheaf_status gemv(sheaf_context *ctx, const gemv_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->blas->gemv, t, &t->a, area(&t->a) / 2, 1);
}

static sheaf_status trmm(sheaf_context *ctx, const trsm_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->blas->trmm, t, &t->a, area(&t->b), t->a.rows / 2.0);
}

static sheaf_status norm(sheaf_context *ctx, const norm_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->blas->norm, t, &t->a, area(&t->a), 0);
}

static sheaf_status assign(sheaf_context *ctx, const assign_task *t)
{
    return spread(ctx, &kernels(ctx, t->b.type)->blas->assign, t, &t->a, area(&t->b), 0);
}

static sheaf_status screen(sheaf_context *ctx, const screen_task *t)
{
    (void)ctx;
    for (int64_t i = 0; i < t->operands[0].count; i++)
        screen_member(t, i);
    return SHEAF_OK;
}

static double reflectors_in(const view *v)
{
    return min32(v->rows, v->cols);
}

static sheaf_status geqrf(sheaf_context *ctx, const geqrf_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->qr->geqrf, t, &t->a, area(&t->a), reflectors_in(&t->a));
}

static sheaf_status larft(sheaf_context *ctx, const larft_task *t)
{
    return spread(ctx, &kernels(ctx, t->v.type)->qr->larft, t, &t->v, area(&t->v), reflectors_in(&t->v));
}

static sheaf_status larfb(sheaf_context *ctx, const larfb_task *t)
{
    return spread(ctx, &kernels(ctx, t->v.type)->qr->larfb, t, &t->v, area(&t->c), 2 * reflectors_in(&t->v));
}

static sheaf_status reflect(sheaf_context *ctx, const reflect_task *t)
{
    const qr_kernels *qr = kernels(ctx, t->v.type)->qr;
    return spread(ctx, t->goal == FORM_Q ? &qr->form_q : &qr->apply_q, t, &t->v, area(&t->c),
                  reflectors_in(&t->v));
}

static sheaf_status geqp3(sheaf_context *ctx, const geqp3_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->qr->geqp3, t, &t->a, area(&t->a), 3 * reflectors_in(&t->a));
}

static sheaf_status lstsq(sheaf_context *ctx, const lstsq_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->qr->lstsq, t, &t->a, area(&t->a) + area(&t->b),
                  3 * reflectors_in(&t->a));
}

static const spectral_kernels *spectral_for(const sheaf_context *ctx, sheaf_type type)
{
    const instruction_set *set = ctx->state;
    return set->spectral[type];
}

static sheaf_status whole_spectrum(sheaf_context *ctx, const spectrum_task *t)
{
    const double shorter = reflectors_in(&t->a);
    return spread(ctx, &spectral_for(ctx, t->a.type)->whole, t, &t->a, area(&t->a),
                  8 * shorter + ROTATION_WORK / 2.0);
}

static sheaf_status prepare(sheaf_context *ctx, const prepare_task *t)
{
    return spread(ctx, &spectral_for(ctx, t->a.type)->prepare, t, &t->a, 3 * area(&t->a), 0);
}

static sheaf_status tridiagonalize(sheaf_context *ctx, const reduce_task *t)
{
    return spread(ctx, &spectral_for(ctx, t->f.type)->tridiagonalize, t, &t->f, area(&t->f), t->f.cols);
}

static sheaf_status bidiagonalize(sheaf_context *ctx, const reduce_task *t)
{
    return spread(ctx, &spectral_for(ctx, t->f.type)->bidiagonalize, t, &t->f, area(&t->f), 2.0 * t->f.cols);
}

static sheaf_status iterate(sheaf_context *ctx, const iterate_task *t)
{
    return spread(ctx, &spectral_for(ctx, t->right.type)->iterate, t, &t->d, (double)t->d.rows * t->d.rows,
                  ROTATION_WORK + 4.0 * t->left.rows + 4.0 * t->right.rows);
}

static sheaf_status finish(sheaf_context *ctx, const finish_task *t)
{
    const view *a = &t->task.a;
    return spread(ctx, &spectral_for(ctx, a->type)->finish, t, a,
                  a->rows + area(&t->long_vectors) + 2 * area(&t->short_vectors), 0);
}

static int32_t whole_side(const spectrum_task *task)
{
    (void)task;
    return WHOLE_ORDER;
}

static const spectral_table spectral = {.whole_side = whole_side,
                                        .whole = whole_spectrum,
                                        .prepare = prepare,
                                        .tridiagonalize = tridiagonalize,
                                        .bidiagonalize = bidiagonalize,
                                        .iterate = iterate,
                                        .finish = finish};

const backend cpu_backend = {
    .open = open_cpu,
    .close = close_cpu,
    .allocate = allocate,
    .release = release,
    .copy_bytes = copy_bytes,
    .zero_bytes = zero_bytes,
    .limits = limits,
    .gemm = gemm,
    .trsm = trsm,
    .getrf = getrf,
    .potrf = potrf,
    .cholesky = cholesky,
    .solve = solve,
    .swap_rows = swap_rows,
    .conclude = conclude,
    .examine = examine,
    .redo = redo,
    .gemv = gemv,
    .trmm = trmm,
    .assign = assign,
    .norm = norm,
    .screen = screen,
    .geqrf = geqrf,
    .larft = larft,
    .larfb = larfb,
    .reflect = reflect,
    .geqp3 = geqp3,
    .lstsq = lstsq,
    .spectral = &spectral,
    .hmatrix = &cpu_hmatrix,
    .sparse = &cpu_sparse,
    .direct = &cpu_direct,
    .eigen = &cpu_eigen,
    .transfer = &transfers,
};
