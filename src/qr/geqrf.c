/* QR factorization. What a kernel cannot take whole goes by panels: factor one, form its T, and apply its
 * block reflector to the columns on its right. */
#include "blas/blas.h"
#include "call/call.h"
#include "call/runs.h"
#include "qr/qr.h"

#include <math.h>

enum { NARROWEST_PANEL = 4 };

typedef struct factorization {
    view a, tau;
    view t; /* all blocks side by side if `keeps_t`, or else room for one */
    bool keeps_t;
} factorization;

/* Whether narrower panels would bring this one into the kernel's fast range. */
static bool is_too_tall(const view *panel, int32_t fast_elements)
{
    int64_t width = NARROWEST_PANEL;
    while (width < panel->cols)
        width *= 2;
    return panel->rows * width > fast_elements && panel->rows <= fast_elements / NARROWEST_PANEL;
}

/* Whether a panel outgrows the kernel's fast range, and narrower ones would not help, or leave the device
 * idle. */
static bool suits_spreading(qr_limits limits, const view *a)
{
    const view panel = view_block(*a, 0, 0, REST, SHEAF_QR_BLOCK);
    return limits.spread_rows && !view_is_ragged(a) && !a->selective && a->cols &&
           (a->rows > limits.qr_panel / NARROWEST_PANEL ||
            (is_too_tall(&panel, limits.qr_panel) && a->count < limits.enough_members));
}

static bool needs_halving(qr_limits limits, const view *panel)
{
    return is_too_tall(panel, limits.qr_panel) && !goes_by_leaves(limits, panel) &&
           (view_is_ragged(panel) || panel->rows > limits.qr_wide_panel_rows);
}

static bool is_whole(qr_limits limits, const view *a)
{
    return view_bound(a) <= limits.qr || (!view_is_ragged(a) && a->cols <= limits.qr_tall_cols &&
                                          (int64_t)a->rows * limits.qr_tall_cols <= limits.qr_panel);
}

static sheaf_status by_panels(sheaf_context *ctx, const factorization *f, int32_t width)
{
    const backend *table = ctx->backend;
    const qr_limits limits = table->qr->limits(ctx, f->a.type);
    bool whole = false;
    for (int32_t j = 0; j < min32(f->a.rows, f->a.cols) && (!whole || f->keeps_t); j += width) {
        /* The bits of a ragged batch's members must not follow from its bounds. */
        const geqrf_task rest = {view_block(f->a, j, j, REST, REST), view_block(f->tau, j, 0, REST, REST)};
        if (!whole && (!j || !view_is_ragged(&f->a)) && is_whole(limits, &rest.a)) {
            whole = true;
            TRY(table->qr->geqrf(ctx, &rest));
        }
        const factorization panel = {.a = view_block(f->a, j, j, REST, width),
                                     .tau = view_block(f->tau, j, 0, width, REST),
                                     .t = view_block(f->t, 0, f->keeps_t ? j : 0, width, width)};
        const view right = view_block(f->a, j, j + width, REST, whole ? 0 : REST);
        if (!whole && needs_halving(limits, &panel.a))
            TRY(by_panels(ctx, &panel, width / 2));
        else if (!whole)
            TRY(factor_tall(ctx, panel.a, panel.tau));
        if (right.cols || f->keeps_t)
            TRY(table->qr->larft(
                ctx, &(larft_task){.v = panel.a, .tau = panel.tau, .t = panel.t, .backward = false}));
        if (right.cols)
            TRY(table->qr->larfb(
                ctx, &(larfb_task){.v = panel.a, .t = view_adjoint(panel.t), .c = right, .lower = true}));
    }
    return SHEAF_OK;
}

static int64_t slot_elements(const void *job, int64_t rows, int64_t cols)
{
    (void)job;
    const int64_t side = min64(min64(rows, cols), SHEAF_QR_BLOCK);
    return side * side;
}

static sheaf_status factor_run(sheaf_context *ctx, const void *job, run r)
{
    const int32_t side = min32(min32(r.a.rows, r.a.cols), SHEAF_QR_BLOCK);
    const factorization f = {.a = r.a,
                             .tau = run_slice(&r, ((const factorization *)job)->tau),
                             .t = view_packed(r.a.type, r.memory, side, side, r.count)};
    return by_panels(ctx, &f, SHEAF_QR_BLOCK);
}

sheaf_status blocked_geqrf(sheaf_context *ctx, view a, view tau, const view *t)
{
    const qr_limits limits = ctx->backend->qr->limits(ctx, a.type);
    const int32_t cut = max32(limits.qr, SAME_BITS_SIDE);
    if (view_is_ragged(&a) && !a.selective && view_bound(&a) > cut) {
        TRY(blocked_geqrf(ctx, view_block(view_select(a, -1, cut), 0, 0, cut, cut), tau, t));
        a = view_select(a, cut, REST);
    }
    if (suits_spreading(limits, &a) && !view_is_ragged(&tau) && !(t && view_is_ragged(t)))
        return spread_geqrf(ctx, a, tau, t);
    if (t)
        return by_panels(ctx, &(factorization){a, tau, *t, true}, SHEAF_QR_BLOCK);
    if (is_whole(limits, &a) || (a.cols <= SHEAF_QR_BLOCK && !needs_halving(limits, &a)))
        return factor_tall(ctx, a, tau);
    return in_runs(ctx, a, (run_steps){slot_elements, factor_run}, &(factorization){.tau = tau});
}

enum { A, TAU, PERMUTATION, RANKS, INFO };

/* The places of the optional operands, or 0. */
typedef struct geqrf_options {
    int r, t;
} geqrf_options;

static sheaf_status run_geqrf(sheaf_context *ctx, const view *operands, const void *options)
{
    const geqrf_options *o = options;
    TRY(blocked_geqrf(ctx, operands[A], operands[TAU], o->t ? &operands[o->t] : NULL));
    return o->r ? copy_triangle(ctx, SHEAF_UPPER, operands[A], operands[o->r]) : SHEAF_OK;
}

static sheaf_status begin(call *c, sheaf_context *ctx, const char *function, const sheaf_batch *a,
                          const sheaf_batch *tau)
{
    TRY(call_begin(c, ctx, function, "a", a, UPDATED));
    TRY(call_add(c, "tau", tau, UPDATED));
    return require_column(c, TAU, A, SHORTER, AT_LEAST);
}

sheaf_status sheaf_geqrf(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *tau)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, tau));
    return call_run_clipped(&c, run_geqrf, &(geqrf_options){0}, NULL);
}

sheaf_status sheaf_geqrt(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *tau,
                         const sheaf_batch *r, const sheaf_batch *t)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, tau));
    geqrf_options options = {0};
    if (r) {
        options.r = c.operand_count;
        TRY(call_add(&c, "r", r, WRITTEN));
        TRY(require(&c, (shape_rule){options.r, ROWS, A, SHORTER, .at_least = true}));
        TRY(require_equal(&c, options.r, COLS, A, COLS));
    }
    if (t) {
        options.t = c.operand_count;
        TRY(call_add_block_factors(&c, t, UPDATED));
    }
    return call_run_clipped(&c, run_geqrf, &options, NULL);
}

static sheaf_status run_geqp3(sheaf_context *ctx, const view *operands, const void *options)
{
    const geqp3_task task = {.a = operands[A],
                             .permutation = operands[PERMUTATION],
                             .tau = operands[TAU],
                             .tolerance = *(const double *)options,
                             .ranks = (int32_t *)operands[RANKS].values,
                             .info = (int32_t *)operands[INFO].values};
    TRY(ctx->backend->qr->geqp3(ctx, &task));
    return mark_failed(ctx, task.a, task.info);
}

sheaf_status sheaf_geqp3(sheaf_context *ctx, const sheaf_batch *a, const sheaf_batch *permutation,
                         const sheaf_batch *tau, double tolerance, int32_t *ranks, int32_t *info)
{
    call c;
    TRY(begin(&c, ctx, __func__, a, tau));
    TRY(call_add_typed(&c, "permutation", permutation, UPDATED, SHEAF_I32));
    TRY(call_add_array(&c, "ranks", ranks, SHEAF_I32));
    TRY(call_add_array(&c, "info", info, SHEAF_I32));
    TRY(require_column(&c, PERMUTATION, A, COLS, AT_LEAST));
    if (!isfinite(tolerance) || tolerance < 0)
        return refuse(&c, "tolerance is %g, but must be finite and not negative", tolerance);
    return call_run_clipped(&c, run_geqp3, &tolerance, info);
}
