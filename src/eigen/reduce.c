/* From the caller's matrix to a balanced tridiagonal one, and from its numbers back to the caller's scale. */
#include "eigen/eigen.h"

sheaf_reflectors reflectors_for(sheaf_context *ctx, const hermitian *a)
{
    const bool narrow = a->banded && a->a.rows <= BAND + 1;
    return (sheaf_reflectors){ctx, a->a.type, a->n, .width = narrow ? 0 : delay_width(a->n)};
}

/* All but e lie side by side, from `size` on. */
tridiagonal carve_tridiagonal(carver *from, int32_t n)
{
    tridiagonal t;
    t.size = CARVE(from, 1, double);
    t.info = CARVE(from, 1, int32_t);
    t.d = CARVE(from, n, double);
    t.e = CARVE(from, n, double);
    return t;
}

int64_t balancing_bytes(int64_t cells)
{
    carver room = {0};
    CARVE(&room, cells / BALANCED_CELLS, double);
    return room.used;
}

sheaf_status balance_numbers(sheaf_context *ctx, sheaf_type type, void *numbers, int64_t cells, tridiagonal t,
                             carver room)
{
    enum { SIDE = 64 };
    const backend *table = ctx->backend;
    const int32_t count = (int32_t)(cells / BALANCED_CELLS);
    const view all = view_packed(type, numbers, BALANCED_CELLS, count, 1);
    const view sizes = carve_matrix(&room, real_type(type), count, 1, count);
    TRY(table->blas->norm(ctx,
                          &(norm_task){.a = view_packed(type, numbers, SIDE, BALANCED_CELLS / SIDE, count),
                                       .kind = SHEAF_NORM_MAX,
                                       .norms = sizes.values}));
    TRY(table->blas->norm(ctx, &(norm_task){.a = sizes, .kind = SHEAF_NORM_MAX, .norms = t.size}));
    TRY(take_steps(ctx, JUDGE_SIZE, &(eigen_job){.type = type, .size = t.size, .info = t.info}, 1));
    TRY(table->blas->assign(
        ctx,
        &(assign_task){
            .a = all, .b = all, .below = CONSTANT, .diagonal = CONSTANT, .above = CONSTANT, .only = t.info}));
    return table->blas->assign(
        ctx, &(assign_task){
                 .a = all, .b = all, .below = COPIED, .diagonal = COPIED, .above = COPIED, .sizes = t.size});
}

static int64_t band_cells(int32_t n)
{
    return divide_up((int64_t)(padded_order(n) + 2 * BAND) * (BAND_STEP + 1), BALANCED_CELLS) *
           BALANCED_CELLS;
}

static strips carve_strips(sheaf_context *ctx, carver *room, const sheaf_reflectors *q)
{
    const eigen_limits limits = ctx->backend->eigen->limits(ctx, q->type);
    const int32_t order = padded_order(q->n);
    const int64_t least = max64(limits.narrowest_strip, divide_up(order, limits.most_strips));
    strips s = {q->type, order, .width = (int32_t)divide_up(least, q->width) * q->width};
    s.memory = carve(room, strip_cells(&s), element_size(q->type));
    return s;
}

int64_t reduction_bytes(sheaf_context *ctx, const sheaf_reflectors *q)
{
    const int64_t cells = band_cells(q->n), band = cells * element_size(q->type);
    if (!q->width)
        return band + balancing_bytes(cells);
    carver room = {0};
    const strips s = carve_strips(ctx, &room, q);
    return room.used + max64(max64(band, first_stage_bytes(q)), balancing_bytes(strip_cells(&s)));
}

static sheaf_status make_band(sheaf_context *ctx, const hermitian *a, const sheaf_reflectors *q,
                              tridiagonal t, carver room, void **band)
{
    const int64_t size = element_size(q->type), cells = band_cells(a->n);
    strips s = {0};
    if (q->width) {
        s = carve_strips(ctx, &room, q);
        TRY(ctx->backend->zero_bytes(ctx, s.memory, (size_t)(strip_cells(&s) * size)));
        TRY(load_strips(ctx, a, &s));
        TRY(balance_numbers(ctx, q->type, s.memory, strip_cells(&s), t, room));
        TRY(reduce_to_band(ctx, &s, q, room));
    }
    *band = carve(&room, cells, size);
    TRY(ctx->backend->zero_bytes(ctx, *band, (size_t)(cells * size)));
    if (q->width)
        return extract_band(ctx, &s, *band);
    TRY(take_steps(ctx, LOAD_BAND,
                   &(eigen_job){.type = q->type, a->n, 0, BAND_STEP, *band, .band = a->a, a->upper}, a->n));
    return balance_numbers(ctx, q->type, *band, cells, t, room);
}

sheaf_status reduce_to_tridiagonal(sheaf_context *ctx, const hermitian *a, const sheaf_reflectors *q,
                                   tridiagonal t, carver room)
{
    void *band = NULL;
    if (q->memory)
        TRY(ctx->backend->zero_bytes(ctx, q->memory, (size_t)reflector_bytes(q)));
    TRY(make_band(ctx, a, q, t, room, &band));
    if (a->n > 1)
        TRY(ctx->backend->eigen->chase(
            ctx, &(chase_task){.type = q->type, .n = a->n, .band = band, .reflectors = q->memory}));
    return take_steps(ctx, TAKE_DIAGONALS,
                      &(eigen_job){.type = q->type, .ld = BAND_STEP, band, .d = t.d, t.e}, a->n);
}

sheaf_status write_values(sheaf_context *ctx, tridiagonal t, double *numbers, int32_t first, int32_t count,
                          view to, carver room)
{
    const view own = carve_matrix(&room, real_type(to.type), count, 1, count);
    const eigen_job job = {
        .type = own.type, .first = first, .matrix = own.values, .size = t.size, .d = numbers, .info = t.info};
    TRY(take_steps(ctx, WRITE_VALUE, &job, count));
    return to.rows ? copy_whole(ctx, own, to) : SHEAF_OK;
}
