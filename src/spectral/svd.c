/* The singular value decomposition, and the pseudo-inverse. */
#include "call/call.h"
#include "spectral/pinv.h"

enum { A, RESULT, INFO, RANKS, TOLERANCES };

/* A task without its operands, and the places of the optional ones, or 0. Where task.ranks and task.factors
 * are not NULL, they stand for RANKS and TOLERANCES. */
typedef struct svd_options {
    spectrum_task task;
    int u, vh;
} svd_options;

static spectrum_task task_of(const view *operands, const svd_options *o)
{
    spectrum_task task = o->task;
    task.a = operands[A];
    task.values = operands[RESULT];
    task.left = o->u ? operands[o->u] : no_vectors(&task.a);
    task.right = o->vh ? view_adjoint(operands[o->vh]) : no_vectors(&task.a);
    task.info = (int32_t *)operands[INFO].values;
    task.ranks = task.ranks ? (int32_t *)operands[RANKS].values : NULL;
    task.factors = task.factors ? (const double *)operands[TOLERANCES].values : NULL;
    return task;
}

static sheaf_status run_svd(sheaf_context *ctx, const view *operands, const void *options)
{
    return find_spectrum(ctx, task_of(operands, options));
}

static sheaf_status begin(call *c, sheaf_context *ctx, const char *function, const sheaf_batch *a,
                          const sheaf_batch *values, int32_t *info)
{
    TRY(call_begin(c, ctx, function, "a", a, READ));
    TRY(call_add_typed(c, "values", values, UPDATED, real_type(a->type)));
    TRY(call_add_array(c, "info", info, SHEAF_I32));
    return require_column(c, RESULT, A, SHORTER, AT_LEAST);
}

/* Adds the vectors, if any, of A's `side`, and gives their place. */
static sheaf_status add_vectors(call *c, const char *name, const sheaf_batch *vectors, axis side, bool full,
                                int *place)
{
    if (!vectors)
        return SHEAF_OK;
    *place = c->operand_count;
    TRY(call_add(c, name, vectors, UPDATED));
    TRY(require_equal(c, *place, side, A, side));
    return require(
        c, (shape_rule){*place, side == ROWS ? COLS : ROWS, A, full ? side : SHORTER, .at_least = true});
}

static sheaf_status finish(call *c, const sheaf_batch *u, const sheaf_batch *vh, int32_t *info, svd_options o)
{
    TRY(add_vectors(c, "u", u, ROWS, o.task.full, &o.u));
    TRY(add_vectors(c, "vh", vh, COLS, o.task.full, &o.vh));
    return call_run_clipped(c, run_svd, &o, info);
}

sheaf_status sheaf_svd(sheaf_context *ctx, sheaf_extent extent, const sheaf_batch *a,
                       const sheaf_batch *values, const sheaf_batch *u, const sheaf_batch *vh, int32_t *info)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, values, info));
    TRY(check_flag(&c, "extent", extent, SHEAF_THIN, SHEAF_FULL));
    return finish(&c, u, vh, info, (svd_options){.task.full = extent == SHEAF_FULL});
}

static sheaf_status add_tolerances(call *c, double absolute, double relative, int32_t *ranks, svd_options *o)
{
    TRY(call_add_array(c, "ranks", ranks, SHEAF_I32));
    if (!isfinite(absolute) || absolute < 0)
        return refuse(c, "absolute is %g, but must be finite and not negative", absolute);
    if (!isfinite(relative))
        return refuse(c, "relative is %g, but must be finite", relative);
    *o = (svd_options){.task = {.ranks = ranks, .absolute = absolute, .relative = relative}};
    return SHEAF_OK;
}

static sheaf_status add_each_tolerance(call *c, sheaf_tolerance_kind kind, const double *tolerances,
                                       int32_t *ranks, svd_options *o)
{
    TRY(check_flag(c, "kind", kind, SHEAF_ABSOLUTE, SHEAF_RELATIVE));
    TRY(add_tolerances(c, kind == SHEAF_ABSOLUTE, kind == SHEAF_RELATIVE, ranks, o));
    sheaf_batch each = sheaf_batch_strided(SHEAF_F64, (void *)tolerances, 1, 1, c->operands[A].count);
    each.memory = c->memory;
    o->task.factors = tolerances;
    return call_add_typed(c, "tolerances", &each, READ, SHEAF_F64);
}

sheaf_status sheaf_rank_each(sheaf_context *ctx, const sheaf_batch *a, sheaf_tolerance_kind kind,
                             const double *tolerances, const sheaf_batch *values, int32_t *ranks,
                             int32_t *info)
{
    call c;
    svd_options options = {0};
    TRY(begin(&c, ctx, __func__, a, values, info));
    TRY(add_each_tolerance(&c, kind, tolerances, ranks, &options));
    return finish(&c, NULL, NULL, info, options);
}

sheaf_status sheaf_svd_truncated(sheaf_context *ctx, const sheaf_batch *a, double absolute, double relative,
                                 const sheaf_batch *values, const sheaf_batch *u, const sheaf_batch *vh,
                                 int32_t *ranks, int32_t *info)
{
    call c;
    svd_options options = {0};
    TRY(begin(&c, ctx, __func__, a, values, info));
    TRY(add_tolerances(&c, absolute, relative, ranks, &options));
    return finish(&c, u, vh, info, options);
}

static sheaf_status run_pinv(sheaf_context *ctx, const view *operands, const void *options)
{
    return find_pseudo_inverse(ctx, task_of(operands, options));
}

static sheaf_status begin_pinv(call *c, sheaf_context *ctx, const char *function, const sheaf_batch *a,
                               const sheaf_batch *inverse, int32_t *info)
{
    TRY(call_begin(c, ctx, function, "a", a, READ));
    TRY(call_add(c, "inverse", inverse, WRITTEN));
    TRY(call_add_array(c, "info", info, SHEAF_I32));
    TRY(require_equal(c, RESULT, ROWS, A, COLS));
    return require_equal(c, RESULT, COLS, A, ROWS);
}

sheaf_status sheaf_pinv(sheaf_context *ctx, const sheaf_batch *a, double absolute, double relative,
                        const sheaf_batch *inverse, int32_t *ranks, int32_t *info)
{
    call c;
    svd_options options = {0};
    TRY(begin_pinv(&c, ctx, __func__, a, inverse, info));
    TRY(add_tolerances(&c, absolute, relative, ranks, &options));
    return call_run_clipped(&c, run_pinv, &options, info);
}

sheaf_status sheaf_pinv_each(sheaf_context *ctx, const sheaf_batch *a, sheaf_tolerance_kind kind,
                             const double *tolerances, const sheaf_batch *inverse, int32_t *ranks,
                             int32_t *info)
{
    call c;
    svd_options options = {0};
    TRY(begin_pinv(&c, ctx, __func__, a, inverse, info));
    TRY(add_each_tolerance(&c, kind, tolerances, ranks, &options));
    return call_run_clipped(&c, run_pinv, &options, info);
}
