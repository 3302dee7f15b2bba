/* The product of an H-matrix and vectors. */
#include "blas/blas.h"
#include "call/call.h"
#include "hmatrix/matrix.h"

/* A product's slots, in the workspace. */
typedef struct slots {
    sheaf_hmatrix *h;
    char *z;
    int32_t width;
} slots;

static int64_t slot_bytes(const slots *s)
{
    return (int64_t)s->width * element_size(s->h->info.type);
}

static view slots_of(const slots *s, matrix_side side)
{
    const sheaf_hmatrix_info *info = &s->h->info;
    return view_transposed(view_packed(info->type, s->z + first_slot(s->h, side) * slot_bytes(s), s->width,
                                       side == BY_ROWS ? info->rows : info->cols, 1));
}

static sheaf_status reorder(sheaf_context *ctx, reorder_task task)
{
    return task.to.rows ? ctx->backend->hmatrix->reorder(ctx, &task) : SHEAF_OK;
}

static sheaf_status run_passes(const slots *s, bool adjoint)
{
    sheaf_context *ctx = s->h->ctx;
    const hmatrix_table *table = ctx->backend->hmatrix;
    const sheaf_type type = s->h->info.type;
    for (int which = 0; which < 2; which++) {
        const pass *p = &(adjoint ? &s->h->adjoint : &s->h->plain)->passes[which];
        if (p->tiles.count)
            TRY(table->tiles(ctx, &(tiles_task){.type = type,
                                                .tiles = ON_DEVICE_AT(p->tiles),
                                                .count = p->tiles.count,
                                                .bytes = p->bytes,
                                                .adjoint = adjoint,
                                                .z = s->z,
                                                .width = s->width}));
        if (p->sums.count)
            TRY(table->sums(ctx, &(sums_task){.type = type,
                                              .sums = ON_DEVICE_AT(p->sums),
                                              .sources = ON_DEVICE_AT(p->sources),
                                              .count = p->sums.count,
                                              .z = s->z,
                                              .width = s->width}));
    }
    return SHEAF_OK;
}

static sheaf_status take_room(slots *s, const product_plan *plan)
{
    void *memory = NULL;
    TRY(workspace_take(s->h->ctx, (size_t)(plan->slots * slot_bytes(s)), &memory));
    s->z = memory;
    return SHEAF_OK;
}

sheaf_status multiply_own_rows(sheaf_hmatrix *h, const void *x, const int32_t *order, void *y)
{
    const sheaf_hmatrix_info *info = &h->info;
    slots s = {h, NULL, 1};
    TRY(take_room(&s, &h->plain));
    TRY(reorder(h->ctx, (reorder_task){.from = view_packed(info->type, (void *)x, info->cols, 1, 1),
                                       .to = slots_of(&s, BY_COLS),
                                       .order = order,
                                       .alpha = ONE,
                                       .beta = ZERO}));
    TRY(run_passes(&s, false));
    return reorder(h->ctx,
                   (reorder_task){.from = view_block(slots_of(&s, BY_ROWS), info->first_row, 0, REST, REST),
                                  .to = view_packed(info->type, y, info->own_rows, 1, 1),
                                  .order = NULL,
                                  .alpha = ONE,
                                  .beta = ZERO});
}

sheaf_status share_rows(sheaf_hmatrix *h, collective *m, char *rows, int64_t row_bytes)
{
    if (!m->team || !h->info.rows)
        return SHEAF_OK;
    const int64_t start = h->info.first_row * row_bytes;
    TRY(RESIZE(h->ctx, h->exchange, h->info.rows * row_bytes));
    TRY(fetch_bytes(h->ctx, h->exchange.at + start, rows + start, h->info.own_rows * row_bytes));
    TRY(team_gather(m, h->exchange.at, h->starts.at, (size_t)row_bytes));
    return send_bytes(h->ctx, rows, h->exchange.at, h->exchange.count);
}

/* Replaces an array on the device by its sum over the ranks. */
static sheaf_status share_sums(sheaf_hmatrix *h, collective *m, char *values, int64_t bytes)
{
    if (!m->team)
        return SHEAF_OK;
    const bool single = real_type(h->info.type) == SHEAF_F32;
    const int64_t count = bytes / (single ? 4 : 8);
    TRY(RESIZE(h->ctx, h->exchange, count * 8 + (single ? bytes : 0)));
    double *sums = (double *)h->exchange.at;
    float *singles = (float *)(sums + count);
    TRY(fetch_bytes(h->ctx, single ? (void *)singles : sums, values, bytes));
    for (int64_t i = 0; single && i < count; i++)
        sums[i] = singles[i];
    TRY(team_sum(m, sums, count));
    for (int64_t i = 0; single && i < count; i++)
        singles[i] = (float)sums[i];
    return send_bytes(h->ctx, values, single ? (void *)singles : sums, bytes);
}

typedef struct product {
    sheaf_hmatrix *h;
    collective *collective;
    sheaf_transpose trans;
    sheaf_scalar alpha, beta;
} product;

/* Hᵀ·x is the conjugate of Hᴴ times that of x. */
static sheaf_status multiply_columns(const product *p, const slots *s, view x, view y)
{
    sheaf_hmatrix *h = p->h;
    const bool adjoint = p->trans != SHEAF_NO_TRANS;
    const matrix_side in = adjoint ? BY_ROWS : BY_COLS, out = adjoint ? BY_COLS : BY_ROWS;
    view result = slots_of(s, out);
    x.conjugated = result.conjugated = p->trans == SHEAF_TRANS;
    if (p->alpha.re != 0 || p->alpha.im != 0) {
        TRY(reorder(h->ctx, (reorder_task){.from = x,
                                           .to = slots_of(s, in),
                                           .order = ON_DEVICE_AT(h->orders[in]),
                                           .alpha = ONE,
                                           .beta = ZERO}));
        TRY(run_passes(s, adjoint));
        TRY(adjoint ? share_sums(h, p->collective, result.values, result.rows * slot_bytes(s))
                    : share_rows(h, p->collective, result.values, slot_bytes(s)));
    }
    return reorder(h->ctx, (reorder_task){.from = result,
                                          .to = y,
                                          .order = ON_DEVICE_AT(h->places[out]),
                                          .alpha = p->alpha,
                                          .beta = p->beta});
}

static sheaf_status run_product(sheaf_context *ctx, const view *operands, const void *options)
{
    const product *p = options;
    const view x = operands[0], y = operands[1];
    if (p->trans != SHEAF_NO_TRANS)
        TRY(plan_adjoint(p->h));
    const workspace_mark top = ctx->top;
    slots s = {p->h, NULL, x.cols > 1 ? WIDE_PRODUCT : 1};
    TRY(take_room(&s, p->trans == SHEAF_NO_TRANS ? &p->h->plain : &p->h->adjoint));
    for (int32_t j = 0, left = x.cols; left > 0; j += min32(left, s.width), left -= s.width) {
        s.width = left > 1 ? WIDE_PRODUCT : 1;
        TRY(multiply_columns(p, &s, view_block(x, 0, j, REST, s.width), view_block(y, 0, j, REST, s.width)));
    }
    ctx->top = top;
    return SHEAF_OK;
}

sheaf_status begin_vectors(call *c, collective *m, const char *function, const sheaf_hmatrix *h,
                           const char *name, const sheaf_batch *input, const char *output_name,
                           const sheaf_batch *output, bool transposed)
{
    TRY(call_begin(c, m->ctx, function, name, input, READ));
    if (!h || h->ctx != m->ctx)
        return refuse(c, h ? "h belongs to another context" : "h is NULL");
    if (input->type != h->info.type)
        return refuse(c, "%s.type differs from the H-matrix's", name);
    TRY(call_add_placed(c, output_name, output, UPDATED, IN_PLACE));
    for (int k = 0; k < 2; k++) {
        const view *v = &c->operands[k];
        const int32_t rows = k != transposed ? h->info.rows : h->info.cols;
        if (v->count != 1 || view_is_ragged(v))
            return refuse(c, "%s must be a batch of one matrix, and not ragged", c->names[k]);
        if (v->rows != rows)
            return refuse(c, "%s has %d rows, but the H-matrix has %d %s", c->names[k], v->rows, rows,
                          k != transposed ? "rows" : "columns");
    }
    TRY(check_equal(c, 1, COLS, 0, COLS));
    return require_same(m, function, (uint32_t)c->operands[0].cols, "their numbers of vectors");
}

static sheaf_status multiply(const char *function, const product *p, const sheaf_batch *x,
                             const sheaf_batch *y)
{
    call c;
    TRY(begin_vectors(&c, p->collective, function, p->h, "x", x, "y", y, p->trans != SHEAF_NO_TRANS));
    TRY(check_flag(&c, "trans", p->trans, SHEAF_NO_TRANS, SHEAF_CONJ_TRANS));
    TRY(check_scalar(&c, "alpha", p->alpha));
    TRY(check_scalar(&c, "beta", p->beta));
    TRY(require_same(p->collective, function, 2 * p->trans + (p->alpha.re != 0 || p->alpha.im != 0),
                     "trans or alpha"));
    c.usages[1] = p->beta.re != 0 || p->beta.im != 0 ? UPDATED : WRITTEN;
    return call_run(&c, run_product, p);
}

sheaf_status sheaf_hmatrix_multiply(sheaf_context *ctx, sheaf_transpose trans, sheaf_scalar alpha,
                                    sheaf_hmatrix *h, const sheaf_batch *x, sheaf_scalar beta,
                                    const sheaf_batch *y)
{
    HOLD_CONTEXT(ctx);
    collective m = {ctx, h ? team_of(h) : NULL, false};
    return team_end(&m, multiply(__func__, &(product){h, &m, trans, alpha, beta}, x, y));
}
