/* Applying and forming Q. What a kernel cannot take whole goes by blocks of reflectors. */
#include "blas/blas.h"
#include "call/call.h"
#include "call/runs.h"
#include "qr/qr.h"

enum { BLOCK = SHEAF_QR_BLOCK };

typedef struct product {
    reflect_task task;
    const view *t;
} product;

/* A block's T and, since forming Q may overwrite them, its reflectors. */
static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    const product *p = job;
    const int64_t width = min64(min64(rows, cols), BLOCK);
    return width * ((p->t ? 0 : width) + (p->task.goal == FORM_Q ? rows : 0));
}

sheaf_status start_columns(sheaf_context *ctx, view selection, view q, int32_t j, int32_t cols)
{
    if (j)
        TRY(set_whole(ctx, selection, view_block(q, 0, j, j, cols), ZERO));
    return set_whole(ctx, selection, view_block(q, j, j, REST, cols), ONE);
}

/* Applies the reflectors from j on, `width` of them. */
static sheaf_status apply_block(sheaf_context *ctx, const product *p, run r, int32_t j, int32_t width,
                                bool last)
{
    const view c = run_slice(&r, p->task.c), tau = view_block(run_slice(&r, p->task.tau), j, 0, width, REST);
    const bool conjugated = r.a.conjugated, forming = p->task.goal == FORM_Q;
    view v = view_block(r.a, j, j, REST, width);
    v.conjugated = false;
    if (forming) {
        const view copy = take_slots(&r, v);
        TRY(copy_whole(ctx, v, copy));
        TRY(start_columns(ctx, v, c, j, last ? REST : width));
        v = copy;
    }
    /* With tau's length for its columns, T tells larfb how many reflectors each member has. */
    const view square = view_packed(v.type, NULL, width, width, r.count);
    view t = p->t ? view_block(run_slice(&r, *p->t), 0, j, width, width)
                  : take_slots(&r, view_shaped(square, view_transposed(tau)));
    if (!p->t)
        TRY(ctx->backend->qr->larft(ctx, &(larft_task){.v = v, .tau = tau, .t = t, .backward = false}));
    v.conjugated = t.conjugated = conjugated;
    const bool adjoint = p->task.goal == APPLY_Q_ADJOINT;
    const view rest = view_block(c, j, forming ? j : 0, REST, REST);
    return ctx->backend->qr->larfb(
        ctx, &(larfb_task){.v = v, .t = adjoint ? view_adjoint(t) : t, .c = rest, .lower = adjoint});
}

static sheaf_status by_blocks(sheaf_context *ctx, const void *job, run r)
{
    const product *p = job;
    const reflect_goal goal = p->task.goal;
    const int32_t count = min32(reflector_count(&p->task), min32(r.a.rows, r.a.cols));
    const int32_t blocks = (int32_t)divide_up(count, BLOCK);
    if (!blocks && goal == FORM_Q)
        return start_columns(ctx, r.a, run_slice(&r, p->task.c), 0, REST);
    for (int32_t step = 0; step < blocks; step++) {
        const int32_t j = BLOCK * (goal == APPLY_Q_ADJOINT ? step : blocks - 1 - step);
        TRY(apply_block(ctx, p, r, j, min32(BLOCK, count - j), step == 0));
    }
    return SHEAF_OK;
}

/* The kernel for block reflectors gives a strip of C to one warp, however long. */
static bool suits_spreading(qr_limits limits, const reflect_task *task)
{
    return limits.spread_rows && task->v.rows > limits.leaf_rows && reflector_count(task) && task->c.cols &&
           task->c.count * divide_up(task->c.cols, 16) < limits.enough_strips;
}

sheaf_status blocked_reflect(sheaf_context *ctx, reflect_task task, const view *t)
{
    const qr_limits limits = ctx->backend->qr->limits(ctx, task.v.type);
    const int32_t limit = limits.reflect;
    if (!view_is_ragged(&task.v))
        task.v = view_block(task.v, 0, 0, REST, task.v.rows);
    const bool is_uniform = !view_is_ragged(&task.v) && !view_is_ragged(&task.tau) &&
                            !view_is_ragged(&task.c) && !task.v.selective;
    const bool is_narrow = is_uniform && reflector_count(&task) && task.v.cols <= limits.narrow_reflect &&
                           (int64_t)task.v.rows * SHEAF_QR_BLOCK <= limits.qr_panel &&
                           task.c.cols <= limits.narrow_reflect;
    if (view_bound(&task.v) <= limit || is_narrow)
        return ctx->backend->qr->reflect(ctx, &task);
    if (is_uniform && suits_spreading(limits, &task))
        return spread_reflect(ctx, task);

    if (view_is_ragged(&task.v) && !task.v.selective) {
        reflect_task small = task;
        small.v = view_block(view_select(task.v, -1, limit), 0, 0, limit, limit);
        TRY(ctx->backend->qr->reflect(ctx, &small));
        task.v = view_select(task.v, limit, REST);
    }
    return in_runs(ctx, task.v, (run_steps){slot_elements, by_blocks}, &(product){task, t});
}

enum { A, TAU, C, T };

typedef struct ormqr_options {
    reflect_goal goal;
    bool right, has_t;
} ormqr_options;

static sheaf_status run_ormqr(sheaf_context *ctx, const view *operands, const void *options)
{
    const ormqr_options *o = options;
    reflect_task task = {.v = operands[A], .tau = operands[TAU], .c = operands[C], .goal = o->goal};
    if (o->right) { /* C·Q is (conj(Q)ᴴ·Cᵀ)ᵀ */
        task.v = view_conjugated(task.v);
        task.c = view_transposed(task.c);
        task.goal = o->goal == APPLY_Q ? APPLY_Q_ADJOINT : APPLY_Q;
    }
    return blocked_reflect(ctx, task, o->has_t ? &operands[T] : NULL);
}

static sheaf_status begin(call *c, sheaf_context *ctx, const char *function, const sheaf_batch *a,
                          const sheaf_batch *tau)
{
    TRY(call_begin(c, ctx, function, "a", a, READ));
    return call_add(c, "tau", tau, READ);
}

static sheaf_status finish(call *c, const sheaf_batch *t, ormqr_options options)
{
    TRY(require_equal(c, C, options.right ? COLS : ROWS, A, ROWS));
    TRY(t ? require_column(c, TAU, A, SHORTER, AT_LEAST) : require_column(c, TAU, TAU, ROWS, EXACTLY));
    if (t)
        TRY(call_add_block_factors(c, t, READ));
    options.has_t = t;
    return call_run_clipped(c, run_ormqr, &options, NULL);
}

sheaf_status sheaf_ormqr(sheaf_context *ctx, sheaf_side side, sheaf_transpose trans, const sheaf_batch *a,
                         const sheaf_batch *tau, const sheaf_batch *t, const sheaf_batch *c)
{
    call ormqr;
    TRY(begin(&ormqr, ctx, __func__, a, tau));
    TRY(call_add(&ormqr, "c", c, UPDATED));
    TRY(check_flag(&ormqr, "side", side, SHEAF_LEFT, SHEAF_RIGHT));
    TRY(check_transposition(&ormqr, trans, SHEAF_CONJ_TRANS));
    const reflect_goal goal = trans == SHEAF_NO_TRANS ? APPLY_Q : APPLY_Q_ADJOINT;
    return finish(&ormqr, t, (ormqr_options){.goal = goal, .right = side == SHEAF_RIGHT});
}

sheaf_status sheaf_orgqr(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *tau,
                         const sheaf_batch *t, const sheaf_batch *q)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, tau));
    TRY(call_add_placed(&c, "q", q, WRITTEN, IN_PLACE));
    TRY(require(&c, (shape_rule){C, ROWS, C, COLS, .at_least = true}));
    return finish(&c, t, (ormqr_options){.goal = FORM_Q});
}
