/* QR and its Q for members that are too few, or too tall, for a kernel that gives each a part of the device.
 * The whole device factors each panel, and block reflectors become products. */
#include "call/runs.h"
#include "qr/qr.h"

enum { BLOCK = SHEAF_QR_BLOCK, WIDE_BLOCK = 4 * BLOCK };

/* A run's slots: V with its ones and zeros, T, and room for products with either. */
typedef struct block_room {
    view v, t, gram, terms;
} block_room;

/* Deep products repay the joining of their panels only if several follow. */
static int32_t width_for(int64_t reflectors)
{
    return reflectors >= 2 * WIDE_BLOCK ? WIDE_BLOCK : (int32_t)min64(reflectors, BLOCK);
}

static int64_t room_elements(int64_t rows, int64_t width, int64_t cols)
{
    return width * (rows + 1 + 3 * width + 2 * cols);
}

static block_room take_room(run r, int32_t width, int32_t cols)
{
    const sheaf_type type = r.a.type;
    block_room room;
    room.v = view_block(take_slots(&r, view_packed(type, NULL, r.a.rows + r.a.rows % 2, width, r.count)), 0,
                        0, r.a.rows, REST);
    room.t = take_slots(&r, view_packed(type, NULL, width, width, r.count));
    room.gram = take_slots(&r, view_packed(type, NULL, width, 2 * width, r.count));
    room.terms = take_slots(&r, view_packed(type, NULL, 2 * width, cols, r.count));
    return room;
}

/* Wide blocks gain too much from a plain product. */
static sheaf_status find_overlaps(sheaf_context *ctx, view v, view c, view sums)
{
    return v.cols <= BLOCK ? ctx->backend->qr->overlaps(ctx, &(overlaps_task){.v = v, .c = c, .sums = sums})
                           : multiply_views(ctx, view_adjoint(v), c, sums);
}

sheaf_status complete_t(sheaf_context *ctx, view v, view t, view room, bool long_sums)
{
    const view gram = view_block(room, 0, 0, t.cols, t.cols),
               scaled = view_block(room, 0, t.cols, t.cols, t.cols);
    const blas_table *table = ctx->backend->blas;
    const gemm_task plain = {.a = view_adjoint(v), .b = v, .c = gram, .alpha = ONE, .partial = true};
    TRY(table->assign(
        ctx, &(assign_task){.a = t, .b = t, .below = CONSTANT, .diagonal = KEPT, .above = CONSTANT}));
    TRY(long_sums ? find_overlaps(ctx, v, v, gram) : table->gemm(ctx, &plain));
    TRY(table->gemm(ctx, &(gemm_task){.a = t, .b = gram, .c = scaled, .alpha = ONE, .partial = true}));
    return blocked_trsm(ctx, (trsm_task){.a = scaled, .b = t, .alpha = ONE, .unit = true});
}

/* C -= V·(T·(Vᴴ·C)) */
static sheaf_status reflect(sheaf_context *ctx, const block_room *room, view v, view t, view c)
{
    const view sums = view_block(room->terms, 0, 0, v.cols, c.cols),
               weighted = view_block(room->terms, room->t.rows, 0, v.cols, c.cols);
    if (!c.cols)
        return SHEAF_OK;
    TRY(find_overlaps(ctx, v, c, sums));
    TRY(multiply_views(ctx, t, sums, weighted));
    return ctx->backend->blas->gemm(
        ctx, &(gemm_task){.a = v, .b = weighted, .c = c, .alpha = MINUS_ONE, .beta = ONE});
}

/* V, from reflectors as geqrf stores them. */
static sheaf_status complete_v(sheaf_context *ctx, view factors, view v)
{
    return ctx->backend->blas->assign(ctx, &(assign_task){.a = factors,
                                                          .b = v,
                                                          .below = COPIED,
                                                          .diagonal = CONSTANT,
                                                          .above = CONSTANT,
                                                          .on_diagonal = ONE});
}

/* V and T from such reflectors. */
static sheaf_status form_block(sheaf_context *ctx, const block_room *room, view factors, view tau, view v,
                               view t)
{
    view diagonal = view_packed(t.type, view_first(t), 1, t.cols, t.count);
    diagonal.ld = t.ld + 1;
    diagonal.stride = t.stride;
    TRY(complete_v(ctx, factors, v));
    TRY(copy_whole(ctx, view_transposed(tau), diagonal));
    return complete_t(ctx, v, t, room->gram, true);
}

static sheaf_status factor_panel(sheaf_context *ctx, const block_room *room, panel_task panel, bool needs_t)
{
    const qr_table *table = ctx->backend->qr;
    if (panel.a.rows <= table->limits(ctx, panel.a.type).spread_rows)
        return table->spread_panel(ctx, &panel);
    TRY(factor_tall(ctx, panel.a, panel.tau));
    return needs_t ? form_block(ctx, room, panel.a, panel.tau, panel.v, panel.t) : SHEAF_OK;
}

typedef struct spread_job {
    view tau;
    const view *t;
} spread_job;

/* Factors the columns of a block whose first diagonal entry is number `first`. `later` are the columns after
 * it. */
static sheaf_status factor_block(sheaf_context *ctx, const spread_job *job, const run *r,
                                 const block_room *room, int32_t first)
{
    const view a = view_block(r->a, first, first, REST, room->t.cols),
               later = view_block(r->a, first, first + a.cols, REST, REST);
    const int32_t count = min32(a.rows, a.cols);
    const view v = view_block(room->v, 0, 0, a.rows, count), t = view_block(room->t, 0, 0, count, count);
    for (int32_t j = 0; j < count; j += BLOCK) {
        const panel_task panel = {.a = view_block(a, j, j, REST, BLOCK),
                                  .v = view_block(v, j, j, REST, BLOCK),
                                  .t = view_block(t, j, j, BLOCK, BLOCK),
                                  .tau = view_block(run_slice(r, job->tau), first + j, 0, BLOCK, REST)};
        const view right = view_block(a, j, j + BLOCK, REST, REST);
        TRY(factor_panel(ctx, room, panel, right.cols || later.cols || job->t));
        TRY(reflect(ctx, room, panel.v, view_adjoint(panel.t), right));
        if (job->t)
            TRY(copy_whole(ctx, panel.t,
                           view_block(run_slice(r, *job->t), 0, first + j, panel.t.rows, panel.t.cols)));
    }
    if (count > BLOCK && later.cols) {
        TRY(ctx->backend->blas->assign(
            ctx, &(assign_task){.a = v, .b = view_block(v, 0, 0, count, REST), .above = CONSTANT}));
        TRY(complete_t(ctx, v, t, room->gram, true));
    }
    return reflect(ctx, room, v, view_adjoint(t), later);
}

static int64_t factoring_elements(const void *job, int64_t rows, int64_t cols)
{
    (void)job;
    return room_elements(rows, width_for(min64(rows, cols)), cols);
}

static sheaf_status factor_run(sheaf_context *ctx, const void *job, run r)
{
    const int32_t count = min32(r.a.rows, r.a.cols);
    const block_room room = take_room(r, width_for(count), r.a.cols);
    for (int32_t first = 0; first < count; first += room.t.cols)
        TRY(factor_block(ctx, job, &r, &room, first));
    return SHEAF_OK;
}

sheaf_status spread_geqrf(sheaf_context *ctx, view a, view tau, const view *t)
{
    return in_runs(ctx, a, (run_steps){factoring_elements, factor_run}, &(spread_job){tau, t});
}

static int64_t reflecting_elements(const void *job, int64_t rows, int64_t cols)
{
    (void)cols;
    const reflect_task *task = job;
    return room_elements(rows, width_for(reflector_count(task)), task->c.cols);
}

static sheaf_status reflect_run(sheaf_context *ctx, const void *job, run r)
{
    const reflect_task *task = job;
    const view c = run_slice(&r, task->c);
    const int32_t count = reflector_count(task), width = width_for(count),
                  blocks = (int32_t)divide_up(count, width);
    const block_room room = take_room(r, width, c.cols);
    const bool adjoint = task->goal == APPLY_Q_ADJOINT, forming = task->goal == FORM_Q;
    r.a.conjugated = false;
    for (int32_t step = 0; step < blocks; step++) {
        const int32_t j = width * (adjoint ? step : blocks - 1 - step), own = min32(width, count - j);
        view v = view_block(room.v, 0, 0, r.a.rows - j, own), t = view_block(room.t, 0, 0, own, own);
        TRY(form_block(ctx, &room, view_block(r.a, j, j, REST, own),
                       view_block(run_slice(&r, task->tau), j, 0, own, REST), v, t));
        if (forming)
            TRY(start_columns(ctx, v, c, j, step ? own : REST));
        v.conjugated = t.conjugated = task->v.conjugated;
        TRY(reflect(ctx, &room, v, adjoint ? view_adjoint(t) : t,
                    view_block(c, j, forming ? j : 0, REST, REST)));
    }
    return SHEAF_OK;
}

sheaf_status spread_reflect(sheaf_context *ctx, reflect_task task)
{
    return in_runs(ctx, task.v, (run_steps){reflecting_elements, reflect_run}, &task);
}
