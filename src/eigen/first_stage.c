/* Dense to band. A panel's block reflector I - V·T·Vᴴ takes V·Wᴴ + W·Vᴴ from the rest of A. The terms of
 * several panels wait as left = [V W V W ...] and right = [W V W V ...], so that A takes them in one deep
 * product. */
#include "eigen/eigen.h"
#include "qr/qr.h"

/* Deeper products are no faster. Narrower ones keep the workspace of a small matrix under n². */
enum { WIDEST_DELAY = 256, ORDER_PER_COLUMN = 32 };

typedef struct stage {
    sheaf_context *ctx;
    const strips *a;
    view left, right; /* with A's rows */
    view small, t, tau, gram;
} stage;

int32_t delay_width(int32_t n)
{
    return max32(1, min32(WIDEST_DELAY, n / ORDER_PER_COLUMN) / BAND) * BAND;
}

static stage lay_out(carver *room, const sheaf_reflectors *q)
{
    const int32_t order = padded_order(q->n), width = q->width;
    stage s = {0};
    s.left = carve_matrix(room, q->type, order, 2 * width, padded_ld(order));
    s.right = carve_matrix(room, q->type, order, 2 * width, padded_ld(order));
    s.small = carve_matrix(room, q->type, 2 * width, BAND, 2 * width);
    s.t = carve_matrix(room, q->type, BAND, BAND, BAND);
    s.tau = carve_matrix(room, q->type, BAND, 1, BAND);
    s.gram = carve_matrix(room, q->type, width, 2 * width, width);
    return s;
}

int64_t first_stage_bytes(const sheaf_reflectors *q)
{
    carver room = {0};
    lay_out(&room, q);
    return room.used;
}

/* The first `depth` waiting terms reach `cols` columns from the diagonal entry `first` on. */
static sheaf_status catch_up(const stage *s, int32_t depth, int32_t first, int32_t cols)
{
    const view target = view_block(strip_from(s->a, first, first), 0, 0, REST, cols);
    return add_product(s->ctx, MINUS_ONE, view_block(s->left, first, 0, REST, depth),
                       view_adjoint(view_block(s->right, first, 0, target.cols, depth)), ONE, target);
}

static sheaf_status factor_panel(const stage *s, panel_task panel)
{
    sheaf_context *ctx = s->ctx;
    const qr_table *table = ctx->backend->qr;
    if (panel.a.rows <= table->limits(ctx, panel.a.type).spread_rows)
        return table->spread_panel(ctx, &panel);
    TRY(blocked_geqrf(ctx, panel.a, s->tau, &panel.t));
    return ctx->backend->blas->assign(ctx, &(assign_task){.a = panel.a,
                                                          .b = panel.v,
                                                          .below = COPIED,
                                                          .diagonal = CONSTANT,
                                                          .above = CONSTANT,
                                                          .on_diagonal = ONE});
}

/* X = A·U, for A as it lies from the diagonal entry `first` on. */
static sheaf_status multiply_strips(const stage *s, int32_t first, view u, view x)
{
    for (int32_t done = 0; done < x.rows;) {
        const view strip = strip_from(s->a, first + done, first + done);
        const view under = view_block(strip, strip.cols, 0, REST, REST);
        TRY(add_product(s->ctx, ONE, strip, view_block(u, done, 0, strip.cols, REST), done ? ONE : ZERO,
                        view_block(x, done, 0, REST, REST)));
        if (under.rows)
            TRY(add_product(s->ctx, ONE, view_adjoint(under), view_block(u, done + strip.cols, 0, REST, REST),
                            ONE, view_block(x, done, 0, strip.cols, REST)));
        done += strip.cols;
    }
    return SHEAF_OK;
}

/* With U = V·T and X = A·U, W = X - V·(Uᴴ·X)/2. */
static sheaf_status take_panel(const stage *s, int32_t col, int32_t depth, view t)
{
    sheaf_context *ctx = s->ctx;
    const int32_t top = col + BAND;
    const view v = view_block(s->left, top, depth, REST, BAND),
               w = view_block(s->left, top, depth + BAND, REST, BAND);
    const view u = view_block(s->right, top, depth, REST, BAND);
    const view missed = view_block(s->small, 0, 0, depth, REST),
               core = view_block(s->small, 0, 0, BAND, REST);
    if (depth)
        TRY(catch_up(s, depth, col, BAND));
    TRY(factor_panel(
        s, (panel_task){.a = view_block(strip_from(s->a, top, col), 0, 0, REST, BAND), .v = v, .t = t}));
    TRY(add_product(ctx, ONE, v, t, ZERO, u));
    TRY(multiply_strips(s, top, u, w));
    if (depth) {
        TRY(add_product(ctx, ONE, view_adjoint(view_block(s->right, top, 0, REST, depth)), u, ZERO, missed));
        TRY(add_product(ctx, MINUS_ONE, view_block(s->left, top, 0, REST, depth), missed, ONE, w));
    }
    TRY(add_product(ctx, ONE, view_adjoint(u), w, ZERO, core));
    TRY(add_product(ctx, (sheaf_scalar){-0.5, 0}, v, core, ONE, w));
    const int64_t apart = (int64_t)BAND * v.ld;
    return copy_whole(ctx, repeated(w, 2, -apart), repeated(u, 2, apart));
}

sheaf_status reduce_to_band(sheaf_context *ctx, const strips *a, const sheaf_reflectors *q, carver room)
{
    stage s = lay_out(&room, q);
    s.ctx = ctx;
    s.a = a;
    for (int32_t first = 0; first < a->order - BAND; first += q->width) {
        const int32_t width = min32(q->width, a->order - BAND - first);
        const block_reflector kept = q->memory ? first_stage_block(q, first) : (block_reflector){0};
        for (int32_t j = 0; j < width; j += BAND) {
            TRY(take_panel(&s, first + j, 2 * j, q->memory ? view_block(kept.t, j, j, BAND, BAND) : s.t));
            if (q->memory)
                TRY(copy_whole(ctx, view_block(s.left, first + j + BAND, 2 * j, REST, BAND),
                               view_block(kept.v, j, j, REST, BAND)));
        }
        for (int32_t col = first + width; col < a->order; col += a->width - col % a->width)
            TRY(catch_up(&s, 2 * width, col, REST));
        if (q->memory && kept.t.cols > BAND)
            TRY(complete_t(ctx, kept.v, kept.t, s.gram, false));
    }
    return SHEAF_OK;
}
