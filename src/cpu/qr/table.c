/* The CPU's table for reflectors and least squares. Each entry picks its kernel and estimates the work. */
#include "cpu/instruction_sets.h"
#include "cpu/qr/kernels.h"
#include "cpu/spread.h"
#include "steps/condition.h"

static const qr_kernels *kernels(const sheaf_context *ctx, sheaf_type type)
{
    return instructions_of(ctx)->qr[type];
}

static qr_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    (void)ctx;
    const int32_t size = max32(1, element_size(type));
    return (qr_limits){.qr = WHOLE_ORDER,
                       .qr_panel = QR_COPY_BYTES / size,
                       .reflect = WHOLE_ORDER,
                       .narrow_reflect = QR_NARROW_REFLECTORS,
                       .unsplit_rows = QR_UNSPLIT_BYTES / size,
                       .least_leaf_cols = QR_LEAF_COLS,
                       .leaf_rows = WHOLE_ORDER,
                       .reduced_cols = LSTSQ_REDUCED_COLS};
}

static sheaf_status geqrf(sheaf_context *ctx, const geqrf_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->geqrf, t, &t->a, area(&t->a), shorter_side(&t->a));
}

static sheaf_status larft(sheaf_context *ctx, const larft_task *t)
{
    return spread(ctx, &kernels(ctx, t->v.type)->larft, t, &t->v, area(&t->v), shorter_side(&t->v));
}

static sheaf_status larfb(sheaf_context *ctx, const larfb_task *t)
{
    return spread(ctx, &kernels(ctx, t->v.type)->larfb, t, &t->v, area(&t->c), 2 * shorter_side(&t->v));
}

static sheaf_status reflect(sheaf_context *ctx, const reflect_task *t)
{
    const qr_kernels *qr = kernels(ctx, t->v.type);
    return spread(ctx, t->goal == FORM_Q ? &qr->form_q : &qr->apply_q, t, &t->v, area(&t->c),
                  shorter_side(&t->v));
}

static sheaf_status geqp3(sheaf_context *ctx, const geqp3_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->geqp3, t, &t->a, area(&t->a), 3 * shorter_side(&t->a));
}

static sheaf_status prove(sheaf_context *ctx, const proof_task *t)
{
    (void)ctx;
    for (int64_t i = 0; i < t->count; i++)
        prove_member(t, i);
    return SHEAF_OK;
}

static sheaf_status find_weighted(sheaf_context *ctx, const weights_task *t)
{
    return spread(ctx, &kernels(ctx, t->a.type)->find_weighted, t, &t->a, t->proof.sizes ? 1 : area(&t->a),
                  1);
}

static bool is_idle(const lstsq_task *t)
{
    if (t->choice == ALL_FITS || t->choice == PROVED_FITS)
        return false;
    for (int64_t i = 0; i < t->a.count; i++)
        if (is_open_fit(t->choice, t->ranks[i]))
            return false;
    return true;
}

/* With the kernel of `type`. */
static sheaf_status fit_in(sheaf_context *ctx, const lstsq_task *t, sheaf_type type)
{
    return spread(ctx, &kernels(ctx, type)->lstsq, t, &t->a, area(&t->a) + area(&t->b),
                  2 * shorter_side(&t->a));
}

static sheaf_status lstsq(sheaf_context *ctx, const lstsq_task *t)
{
    return is_idle(t) ? SHEAF_OK : fit_in(ctx, t, t->a.type); /* an idle one needs no scratch */
}

static sheaf_status widened_lstsq(sheaf_context *ctx, const lstsq_task *t, sheaf_type type)
{
    lstsq_task own = *t;
    own.rcond = DEFAULT_RCOND_OF_FLOATS;
    return fit_in(ctx, &own, type);
}

static bool takes_fit(const sheaf_context *ctx, const lstsq_task *t, sheaf_type type)
{
    (void)ctx;
    const view *a = &t->a;
    const double column_bytes = (double)a->rows * element_size(type);
    if (view_is_ragged(a) || view_is_ragged(&t->b) || view_is_ragged(&t->x))
        return false;
    return a->cols <= LSTSQ_NARROW_COLS
               ? column_bytes <= QR_UNSPLIT_BYTES
               : t->b.cols <= LSTSQ_SIDES && column_bytes * a->cols <= LSTSQ_WHOLE_BYTES;
}

const qr_table cpu_qr = {
    .limits = limits, .takes_fit = takes_fit, .widened_lstsq = widened_lstsq, QR_KERNELS(KERNEL_BY_NAME)};
