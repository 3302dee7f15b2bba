/* QR of a very tall panel, as a batch of blocks of its rows (TSQR).
 *
 * The leaves under its first rows are factored as Qᵢ·Rᵢ. That only turns rows which hold no diagonal entry,
 * so M = [first rows; R₁; R₂; ...] has the very R and tau of the panel. Where M's reflectors have Xᵢ in the
 * place of Rᵢ, the panel's have Qᵢ·[Xᵢ; 0]. */
#include "call/runs.h"
#include "qr/qr.h"

static sheaf_status factor_member(sheaf_context *ctx, view a, view tau, int32_t height)
{
    const int32_t n = a.cols, count = (a.rows - n) / height, top = a.rows - count * height;
    run room = {0};
    TRY(workspace_take(ctx, (size_t)(a.rows + (int64_t)count * (n + 1)) * n * a.element_size,
                       (void **)&room.memory));
    const view leaves = take_slots(&room, view_packed(a.type, NULL, height, n, count));
    const view taus = take_slots(&room, view_packed(a.type, NULL, n, 1, count));
    const view stacked = take_slots(&room, view_packed(a.type, NULL, top + count * n, n, 1));
    const view given = row_blocks(a, top, height, count), triangles = row_blocks(stacked, top, n, count);
    TRY(copy_whole(ctx, given, leaves));
    TRY(blocked_geqrf(ctx, leaves, taus, NULL));
    TRY(copy_whole(ctx, a, view_block(stacked, 0, 0, top, REST)));
    TRY(copy_triangle(ctx, SHEAF_UPPER, leaves, triangles));
    TRY(blocked_geqrf(ctx, stacked, tau, NULL));
    TRY(copy_whole(ctx, stacked, view_block(a, 0, 0, top, REST)));
    TRY(copy_whole(ctx, triangles, given));
    return blocked_reflect(ctx, (reflect_task){.v = leaves, .tau = taus, .c = given, .goal = APPLY_Q}, NULL);
}

sheaf_status factor_tall(sheaf_context *ctx, view a, view tau)
{
    const qr_table *table = ctx->backend->qr;
    const qr_limits limits = table->limits(ctx, a.type);
    if (!goes_by_leaves(limits, &a) || view_is_ragged(&tau))
        return table->geqrf(ctx, &(geqrf_task){.a = a, .tau = tau});
    const workspace_mark top = ctx->top;
    for (int64_t i = 0; i < a.count; i++) {
        TRY(factor_member(ctx, view_slice(a, i, 1), view_slice(tau, i, 1), limits.leaf_rows));
        ctx->top = top;
    }
    return SHEAF_OK;
}
