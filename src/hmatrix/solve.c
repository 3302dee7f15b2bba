/* sheaf_hmatrix_solve: its arguments, their way into the clusters' order and back, and the columns. */
#include "blas/blas.h"
#include "call/call.h"
#include "hmatrix/system.h"
#include "runtime/sized.h"

typedef struct loading {
    linear_system *system;
    bool preconditioned;
} loading;

static sheaf_status load(sheaf_context *ctx, const view *operands, const void *options)
{
    const loading *o = options;
    linear_system *s = o->system;
    sheaf_hmatrix *h = s->h;
    const sheaf_hmatrix_info *info = &h->info;
    const int64_t size = element_size(info->type);
    TRY(buffer_reserve(ctx, &s->whole, s->collective->team ? info->rows * size : 0));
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
                ctx,
                &(reorder_task){.from = operands[k],
                                .to = to,
                                .order = (const int32_t *)ON_DEVICE_AT(h->orders[BY_ROWS]) + info->first_row,
                                .alpha = !k || s->options.has_guess ? ONE : ZERO,
                                .beta = ZERO}));
    }
    return SHEAF_OK;
}

static sheaf_status unload(sheaf_context *ctx, const view *operands, const void *options)
{
    const linear_system *s = options;
    const sheaf_hmatrix_info *info = &s->h->info;
    for (int32_t j = 0; info->rows && j < operands[1].cols; j++) {
        const void *vector = s->x.memory + (int64_t)j * info->own_rows * element_size(info->type);
        TRY(make_whole(s, s->collective, &vector));
        TRY(ctx->backend->hmatrix->reorder(
            ctx, &(reorder_task){.from = view_packed(info->type, (void *)vector, info->rows, 1, 1),
                                 .to = view_block(operands[1], 0, j, REST, 1),
                                 .order = ON_DEVICE_AT(s->h->places[BY_ROWS]),
                                 .alpha = ONE,
                                 .beta = ZERO}));
    }
    return SHEAF_OK;
}

/* If rounding keeps the residual over a default tolerance, the forward error has the last word. */
static sheaf_status solve_column(linear_system *s, column *c)
{
    enum { USUAL_LIMIT = 1000 };
    const sheaf_status status = iterate(s, c);
    const bool stuck = status == SHEAF_NO_CONVERGENCE && s->options.tolerance == 0 && c->residual < 1 &&
                       has_iterations_left(s, c) && c->iterations < USUAL_LIMIT;
    return s->h->is_judged && (status == SHEAF_OK || (stuck && s->h->oracle.points.count))
               ? judge(s, c, stuck)
               : status;
}

/* A column that does not converge keeps no other from its solution. */
static sheaf_status solve_columns(linear_system *s, int32_t count, sheaf_krylov_result *result)
{
    sheaf_context *ctx = s->collective->ctx;
    const int64_t bytes = (int64_t)s->h->info.own_rows * element_size(s->h->info.type);
    const column blank = {.has_guess = s->options.has_guess, .tolerance = s->options.tolerance};
    char miss[sizeof ctx->message] = "";
    int32_t missed = -1;
    double worst = 0;
    result->iterations = 0;
    result->residual = NAN;
    for (int32_t j = 0; j < max32(1, count); j++) {
        column c = blank;
        c.b = count ? s->b.memory + j * bytes : NULL;
        c.x = count ? s->x.memory + j * bytes : NULL;
        const sheaf_status status = count ? solve_column(s, &c) : iterate(s, &c);
        result->iterations = max32(result->iterations, c.iterations);
        TRY(status == SHEAF_NO_CONVERGENCE ? SHEAF_OK : status);
        worst = c.residual > worst || isnan(c.residual) ? c.residual : worst;
        if (status != SHEAF_OK && missed < 0) {
            missed = j;
            memcpy(miss, ctx->message, sizeof miss);
        }
    }
    result->residual = worst;
    if (missed < 0)
        return SHEAF_OK;
    return count > 1 ? fail(ctx, SHEAF_NO_CONVERGENCE, "in column %d, %s", missed, miss)
                     : fail(ctx, SHEAF_NO_CONVERGENCE, "%s", miss);
}

static sheaf_status solve(const char *function, linear_system *s, sheaf_preconditioner preconditioner,
                          const sheaf_batch *b, const sheaf_batch *x, const sheaf_krylov_options *options,
                          sheaf_krylov_result *result)
{
    call c;
    sheaf_context *ctx = s->collective->ctx;
    if (!ctx || !s->h)
        return begin_vectors(&c, s->collective, function, s->h, "b", b, "x", x, false); /* which refuses */
    if (s->h->info.rows != s->h->info.cols)
        return fail(ctx, SHEAF_BAD_ARGUMENT, "%s: the H-matrix is %d by %d, but must be square", function,
                    s->h->info.rows, s->h->info.cols);
    TRY(begin_vectors(&c, s->collective, function, s->h, "b", b, "x", x, false));
    if (device_is_capturing(ctx))
        return refuse(&c, "cannot solve during a graph capture");
    TRY(check_flag(&c, "preconditioner", preconditioner, SHEAF_BLOCK_JACOBI, SHEAF_NO_PRECONDITIONER));
    TRY(require_same(s->collective, function, preconditioner, "their preconditioners"));
    sheaf_krylov_result unwanted;
    TRY(read_sized(ctx, function, "options", options, &s->options, sizeof s->options));
    TRY(read_sized(ctx, function, "result", result, &unwanted, sizeof unwanted));
    const bool preconditioned = preconditioner == SHEAF_BLOCK_JACOBI && s->h->one_set;
    c.usages[1] = READ;
    TRY(call_run(&c, load, &(loading){s, preconditioned}));
    if (preconditioned)
        TRY(jacobi_weigh(s->h, s->collective, &s->merit));

    const sheaf_status status = solve_columns(s, c.operands[0].cols, result ? result : &unwanted);
    if (status == SHEAF_OK || status == SHEAF_NO_CONVERGENCE) {
        c.usages[1] = WRITTEN;
        TRY(call_run(&c, unload, s));
    }
    return status;
}

static void release_system(sheaf_context *ctx, linear_system *s)
{
    ENTER_TO_RELEASE(ctx);
    buffer_release(ctx, &s->b);
    buffer_release(ctx, &s->x);
    buffer_release(ctx, &s->whole);
    RELEASE(ctx, s->order);
}

sheaf_status sheaf_hmatrix_solve(sheaf_context *ctx, sheaf_hmatrix *h, sheaf_preconditioner preconditioner,
                                 const sheaf_batch *b, const sheaf_batch *x,
                                 const sheaf_krylov_options *options, sheaf_krylov_result *result)
{
    HOLD_CONTEXT(ctx);
    collective m = {ctx, h ? team_of(h) : NULL, false};
    linear_system s = {.h = h, .collective = &m};
    const sheaf_status status = solve(__func__, &s, preconditioner, b, x, options, result);
    release_system(ctx, &s);
    return team_end(&m, status);
}
