/* Block reflectors in all of LAPACK's forms. */
#include "backend/qr.h"
#include "blas/blas.h"
#include "call/call.h"
#include "call/runs.h"

typedef struct block_reflector {
    larfb_task task;
    bool backward;
} block_reflector;

static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    return cols * (rows + ((const block_reflector *)job)->task.c.cols);
}

/* C -= V·(T·(Vᴴ·C)), on a copy of V with its ones and zeros. */
static sheaf_status by_products(sheaf_context *ctx, const void *job, run r)
{
    const block_reflector *h = job;
    const view c = run_slice(&r, h->task.c),
               t = view_block(run_slice(&r, h->task.t), 0, 0, r.a.cols, r.a.cols);
    const view v = take_slots(&r, r.a), w = take_slots(&r, view_shaped(t, c));
    const assign_task complete = {.a = r.a,
                                  .b = v,
                                  .below = h->backward ? CONSTANT : COPIED,
                                  .diagonal = CONSTANT,
                                  .above = h->backward ? COPIED : CONSTANT,
                                  .on_diagonal = ONE,
                                  .backward = h->backward};
    TRY(ctx->backend->blas->assign(ctx, &complete));
    TRY(ctx->backend->blas->gemm(ctx, &(gemm_task){.a = view_adjoint(v), .b = c, .c = w, .alpha = ONE}));
    TRY(blocked_trmm(ctx, (trsm_task){.a = t, .b = w, .alpha = ONE, .lower = h->task.lower}));
    return ctx->backend->blas->gemm(ctx,
                                    &(gemm_task){.a = v, .b = w, .c = c, .alpha = MINUS_ONE, .beta = ONE});
}

enum { V, T, C, TAU = C };

typedef struct larfb_options {
    bool backward, by_rows, right, adjoint;
} larfb_options;

static view columns_of(const view *operands, const larfb_options *o)
{
    return o->by_rows ? view_adjoint(operands[V]) : operands[V];
}

static sheaf_status run_larfb(sheaf_context *ctx, const view *operands, const void *options)
{
    const larfb_options *o = options;
    larfb_task task = {.v = columns_of(operands, o),
                       .t = o->adjoint ? view_adjoint(operands[T]) : operands[T],
                       .c = operands[C],
                       .lower = o->backward != o->adjoint};
    if (o->right) /* C·H is (Hᵀ·Cᵀ)ᵀ */
        task = (larfb_task){.v = view_conjugated(task.v),
                            .t = view_transposed(task.t),
                            .c = view_transposed(task.c),
                            .lower = !task.lower};
    /* In a ragged batch, this choice would make a member's bits depend on its neighbours. */
    if (!o->backward && task.v.cols <= SHEAF_QR_BLOCK && !view_is_ragged(&task.v))
        return ctx->backend->qr->larfb(ctx, &task);
    return in_runs(ctx, task.v, (run_steps){slot_elements, by_products},
                   &(block_reflector){task, o->backward});
}

static sheaf_status run_larft(sheaf_context *ctx, const view *operands, const void *options)
{
    const larfb_options *o = options;
    return ctx->backend->qr->larft(ctx, &(larft_task){.v = columns_of(operands, o),
                                                      .tau = operands[TAU],
                                                      .t = operands[T],
                                                      .backward = o->backward});
}

static sheaf_status check_form(call *c, sheaf_direction direction, sheaf_storage storage, larfb_options *o)
{
    TRY(check_flag(c, "direction", direction, SHEAF_FORWARD, SHEAF_BACKWARD));
    TRY(check_flag(c, "storage", storage, SHEAF_BY_COLUMNS, SHEAF_BY_ROWS));
    o->backward = direction == SHEAF_BACKWARD;
    o->by_rows = storage == SHEAF_BY_ROWS;
    const axis length = o->by_rows ? COLS : ROWS, count = o->by_rows ? ROWS : COLS;
    TRY(require(c, (shape_rule){V, length, V, count, .at_least = true}));
    TRY(require_equal(c, T, ROWS, V, count));
    return require_equal(c, T, COLS, V, count);
}

sheaf_status sheaf_larft(sheaf_context *ctx, sheaf_direction direction, sheaf_storage storage,
                         const sheaf_batch *v, const sheaf_batch *tau, const sheaf_batch *t)
{
    call c;
    larfb_options options = {0};
    TRY(call_begin(&c, ctx, __func__, "v", v, READ));
    TRY(call_add(&c, "t", t, WRITTEN));
    TRY(call_add(&c, "tau", tau, READ));
    TRY(check_form(&c, direction, storage, &options));
    TRY(require_column(&c, TAU, V, SHORTER, AT_LEAST));
    return call_run_clipped(&c, run_larft, &options, NULL);
}

sheaf_status sheaf_larfb(sheaf_context *ctx, sheaf_side side, sheaf_transpose trans,
                         sheaf_direction direction, sheaf_storage storage, const sheaf_batch *v,
                         const sheaf_batch *t, const sheaf_batch *c)
{
    call larfb;
    larfb_options options = {.right = side == SHEAF_RIGHT, .adjoint = trans != SHEAF_NO_TRANS};
    TRY(call_begin(&larfb, ctx, __func__, "v", v, READ));
    TRY(call_add(&larfb, "t", t, READ));
    TRY(call_add(&larfb, "c", c, UPDATED));
    TRY(check_flag(&larfb, "side", side, SHEAF_LEFT, SHEAF_RIGHT));
    TRY(check_transposition(&larfb, trans, SHEAF_CONJ_TRANS));
    TRY(check_form(&larfb, direction, storage, &options));
    TRY(require_equal(&larfb, C, options.right ? COLS : ROWS, V, options.by_rows ? COLS : ROWS));
    return call_run_clipped(&larfb, run_larfb, &options, NULL);
}
