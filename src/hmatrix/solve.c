/* Solving with an H-matrix. The Krylov solver sees this rank's rows, in the order of the clusters. */
#include "dense/blocked.h"
#include "dense/call.h"
#include "hmatrix/matrix.h"

typedef struct linear_system {
    sheaf_hmatrix *h;
    meeting *meeting;
    buffer b, x, whole;
    int32_list order; /* with two sets of points: the row position of each column position's index */
} linear_system;

/* In a team, copies this rank's rows of a vector among the others'. */
static sheaf_status make_whole(const linear_system *s, meeting *m, const void **vector)
{
    const sheaf_hmatrix_info *info = &s->h->info;
    const int64_t size = element_size(info->type);
    if (!m->team)
        return SHEAF_OK;
    if (info->own_rows)
        TRY(m->ctx->backend->copy_bytes(m->ctx, s->whole.memory + info->first_row * size, *vector,
                                        (size_t)(info->own_rows * size), ON_DEVICE));
    *vector = s->whole.memory;
    return share_rows(s->h, m, s->whole.memory, size);
}

static sheaf_status apply_matrix(void *user, sheaf_context *ctx, const void *x, void *y)
{
    const linear_system *s = user;
    meeting m = {ctx, team_of(s->h), false};
    sheaf_status status = context_enter(ctx);
    if (status == SHEAF_OK) {
        status = make_whole(s, &m, &x);
        status = context_leave(ctx, status == SHEAF_OK ? multiply_own_rows(s->h, x, ON_DEVICE_AT(s->order), y)
                                                       : status);
    }
    return team_end(&m, status);
}

static sheaf_status apply_jacobi(void *user, sheaf_context *ctx, const void *x, void *y)
{
    TRY(context_enter(ctx));
    return context_leave(ctx, jacobi_apply(((const linear_system *)user)->h, x, y));
}

typedef struct loading {
    linear_system *system;
    bool has_guess, preconditioned;
} loading;

static sheaf_status load(sheaf_context *ctx, const view *operands, const void *options)
{
    const loading *o = options;
    linear_system *s = o->system;
    sheaf_hmatrix *h = s->h;
    const sheaf_hmatrix_info *info = &h->info;
    const int64_t size = element_size(info->type);
    TRY(buffer_reserve(ctx, &s->whole, s->meeting->team ? info->rows * size : 0));
    TRY(RESIZE(ctx, s->order, h->one_set ? 0 : info->cols));
    for (int64_t j = 0; j < s->order.count; j++)
        s->order.at[j] = h->places[BY_ROWS].at[info->col_order[j]];
    TRY(SEND(ctx, s->order));
    if (o->preconditioned)
        TRY(jacobi_prepare(h));

    for (int k = 0; k < 2; k++) {
        buffer *own = k ? &s->x : &s->b;
        TRY(buffer_reserve(ctx, own, max64(1, (int64_t)info->own_rows * operands[k].cols) * size));
        const view to = view_packed(info->type, own->memory, info->own_rows, operands[k].cols, 1);
        if (to.rows && to.cols)
            TRY(ctx->backend->hmatrix->reorder(
                ctx, &(reorder_task){operands[k], to,
                                     (const int32_t *)ON_DEVICE_AT(h->orders[BY_ROWS]) + info->first_row,
                                     !k || o->has_guess ? ONE : ZERO, ZERO}));
    }
    return SHEAF_OK;
}

static sheaf_status unload(sheaf_context *ctx, const view *operands, const void *options)
{
    const linear_system *s = options;
    const sheaf_hmatrix_info *info = &s->h->info;
    for (int32_t j = 0; info->rows && j < operands[1].cols; j++) {
        const void *column = s->x.memory + (int64_t)j * info->own_rows * element_size(info->type);
        TRY(make_whole(s, s->meeting, &column));
        TRY(ctx->backend->hmatrix->reorder(
            ctx, &(reorder_task){view_packed(info->type, (void *)column, info->rows, 1, 1),
                                 view_block(operands[1], 0, j, REST, 1), ON_DEVICE_AT(s->h->places[BY_ROWS]),
                                 ONE, ZERO}));
    }
    return SHEAF_OK;
}

static sheaf_batch own_rows_of(const sheaf_hmatrix *h, const buffer *values, int32_t cols)
{
    sheaf_batch batch = sheaf_batch_strided(h->info.type, values->memory, h->info.own_rows, cols, 1);
    batch.memory = SHEAF_DEVICE;
    return batch;
}

static sheaf_status solve(const char *function, linear_system *s, sheaf_preconditioner preconditioner,
                          const sheaf_batch *b, const sheaf_batch *x, const sheaf_krylov_options *options,
                          sheaf_krylov_result *result)
{
    call c;
    sheaf_context *ctx = s->meeting->ctx;
    if (!ctx || !s->h)
        return begin_vectors(&c, s->meeting, function, s->h, "b", b, "x", x, false); /* which refuses */
    if (s->h->info.rows != s->h->info.cols)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: the H-matrix is %d by %d, but must be square", function,
                    s->h->info.rows, s->h->info.cols);
    TRY(begin_vectors(&c, s->meeting, function, s->h, "b", b, "x", x, false));
    if (device_is_capturing(ctx))
        return refuse(&c, "cannot solve during a graph capture");
    TRY(check_flag(&c, "preconditioner", preconditioner, SHEAF_BLOCK_JACOBI, SHEAF_NO_PRECONDITIONER));
    TRY(require_same(s->meeting, function, preconditioner, "their preconditioners"));
    const bool preconditioned = preconditioner == SHEAF_BLOCK_JACOBI && s->h->one_set;
    c.usages[1] = READ;
    TRY(call_run(
        &c, load,
        &(loading){s, options && options->size >= sizeof *options && options->has_guess, preconditioned}));

    const sheaf_operator matrix = {sizeof matrix, apply_matrix, s},
                         inverse = {sizeof inverse, apply_jacobi, s};
    const sheaf_batch own_b = own_rows_of(s->h, &s->b, c.operands[0].cols),
                      own_x = own_rows_of(s->h, &s->x, c.operands[0].cols);
    TRY(team_agree(s->meeting));
    const sheaf_status status = sheaf_krylov_solve(ctx, &matrix, preconditioned ? &inverse : NULL, &own_b,
                                                   &own_x, s->meeting->team, options, result);
    if (status == SHEAF_OK || status == SHEAF_NO_CONVERGENCE) {
        c.usages[1] = WRITTEN;
        TRY(call_run(&c, unload, s));
    }
    return status;
}

sheaf_status sheaf_hmatrix_solve(sheaf_context *ctx, sheaf_hmatrix *h, sheaf_preconditioner preconditioner,
                                 const sheaf_batch *b, const sheaf_batch *x,
                                 const sheaf_krylov_options *options, sheaf_krylov_result *result)
{
    meeting m = {ctx, ctx && h ? team_of(h) : NULL, false};
    linear_system s = {.h = h, .meeting = &m};
    const sheaf_status status = solve(__func__, &s, preconditioner, b, x, options, result);
    const bool entered = context_enter(ctx) == SHEAF_OK;
    buffer_release(ctx, &s.b);
    buffer_release(ctx, &s.x);
    buffer_release(ctx, &s.whole);
    RELEASE(ctx, s.order);
    return team_end(&m, entered ? context_leave(ctx, status) : status);
}
