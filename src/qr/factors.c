/* Q and R as matrices, from an A that stays as it is. */
#include "call/call.h"
#include "call/runs.h"
#include "qr/qr.h"

enum { A, R };

/* The places of the optional operands, or 0. */
typedef struct qr_options {
    int q, permutation;
} qr_options;

typedef struct request {
    const view *operands;
    qr_options has;
    bool factors_in_q;
} request;

/* The reflectors, tau, and for pivoting a rank and an info. */
static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    return (((const request *)job)->factors_in_q ? 0 : rows * cols) + min64(rows, cols) + 2;
}

static sheaf_status factor_pivoting(sheaf_context *ctx, view factors, view tau, view permutation,
                                    int32_t *counts)
{
    const geqp3_task task = {.a = factors,
                             .permutation = permutation,
                             .tau = tau,
                             .ranks = counts,
                             .info = counts + factors.count};
    TRY(ctx->backend->qr->geqp3(ctx, &task));
    return mark_failed(ctx, factors, task.info);
}

static sheaf_status factor_run(sheaf_context *ctx, const void *job, run r)
{
    const request *asked = job;
    const view q = run_slice(&r, asked->operands[asked->has.q]);
    const view factors = asked->factors_in_q ? view_block(q, 0, 0, REST, r.a.cols) : take_slots(&r, r.a);
    const view tau = take_slots(&r, view_packed(r.a.type, NULL, min32(r.a.rows, r.a.cols), 1, r.count));
    TRY(copy_whole(ctx, r.a, factors));
    TRY(asked->has.permutation
            ? factor_pivoting(ctx, factors, tau, run_slice(&r, asked->operands[asked->has.permutation]),
                              (int32_t *)r.memory)
            : blocked_geqrf(ctx, factors, tau, NULL));
    TRY(copy_triangle(ctx, SHEAF_UPPER, factors, run_slice(&r, asked->operands[R])));
    return asked->has.q
               ? blocked_reflect(ctx, (reflect_task){.v = factors, .tau = tau, .c = q, .goal = FORM_Q}, NULL)
               : SHEAF_OK;
}

static sheaf_status run_qr(sheaf_context *ctx, const view *operands, const void *options)
{
    request asked = {.operands = operands, .has = *(const qr_options *)options};
    const view *a = &operands[A], *q = &operands[asked.has.q];
    asked.factors_in_q = asked.has.q && !view_is_ragged(a) && !view_is_ragged(q) && q->cols >= a->cols;
    return in_runs(ctx, *a, (run_steps){slot_elements, factor_run}, &asked);
}

sheaf_status sheaf_qr(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *q, const sheaf_batch *r,
                      const sheaf_batch *permutation)
{
    call c;
    qr_options has = {0};
    TRY(call_begin(&c, ctx, __func__, "a", a, READ));
    TRY(call_add(&c, "r", r, WRITTEN));
    TRY(require(
        &c, (shape_rule){.operand = R, .side = ROWS, .other = A, .other_side = SHORTER, .at_least = true}));
    TRY(require_equal(&c, R, COLS, A, COLS));
    if (q) {
        has.q = c.operand_count;
        TRY(call_add(&c, "q", q, WRITTEN));
        TRY(require_equal(&c, has.q, ROWS, A, ROWS));
        TRY(require(
            &c, (shape_rule){
                    .operand = has.q, .side = ROWS, .other = has.q, .other_side = COLS, .at_least = true}));
    }
    if (permutation) {
        has.permutation = c.operand_count;
        TRY(call_add_typed(&c, "permutation", permutation, UPDATED, SHEAF_I32));
        TRY(require_column(&c, has.permutation, A, COLS, AT_LEAST));
    }
    return call_run_clipped(&c, run_qr, &has, NULL);
}
