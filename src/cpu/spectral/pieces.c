/* The iteration for fewer members than threads. Rotations act on each row of the vectors by itself, and take
 * most of the time. So a member becomes several, each with a band of those rows and its own copy of the
 * diagonals. They all make the same rotations, and need not wait for each other. */
#include "cpu/spectral/kernels.h"
#include "runtime/context.h"
#include "runtime/process.h"

#include <string.h>

/* A band is whole strips of rotated vectors, mostly. A lower one would take less time than its own sweeps. */
enum { BAND_GRAIN = ROTATED_VECTORS * 8, LOWEST_BAND = 128 };

static int32_t band_height(const iterate_task *t, int threads)
{
    return max32(LOWEST_BAND,
                 (int32_t)divide_up(t->right.rows, threads / t->d.count * BAND_GRAIN) * BAND_GRAIN);
}

bool suits_pieces(const sheaf_context *ctx, const iterate_task *t)
{
    return t->d.count && 2 * t->d.count <= usable_threads(ctx->threads) && t->right.rows > WHOLE_ORDER &&
           !view_is_ragged(&t->d) && !t->d.selective && (!t->left.rows || t->left.rows == t->right.rows);
}

/* `offsets` has room for each band. */
static view bands_of(view whole, int32_t height, int64_t pieces, const int32_t *heights, int64_t *offsets)
{
    view bands = whole;
    bands.count *= pieces;
    if (!whole.rows)
        return bands;
    for (int64_t k = 0; k < bands.count; k++)
        offsets[k] = k / pieces * whole.stride + k % pieces * height;
    bands.ld = view_member(&whole, 0).col_step;
    bands.offsets = offsets;
    bands.sizes.rows = heights;
    return bands;
}

sheaf_status iterate_in_pieces(sheaf_context *ctx, const iterate_task *t,
                               sheaf_status (*iterate)(sheaf_context *, const iterate_task *))
{
    const int32_t rows = t->right.rows, height = band_height(t, ctx->threads);
    const int64_t pieces = divide_up(rows, height), count = t->d.count * pieces;
    const size_t bytes = (size_t)t->d.rows * t->d.element_size;
    const workspace_mark top = ctx->top;
    void *lists = NULL, *diagonals = NULL;
    TRY(workspace_take(ctx, count * 2 * (sizeof(int64_t) + sizeof(int32_t)), &lists));
    TRY(workspace_take(ctx, count * 2 * bytes, &diagonals));
    int64_t *offsets = lists;
    int32_t *heights = (int32_t *)(offsets + 2 * count);
    const iterate_task all = {
        .d = view_packed(t->d.type, diagonals, t->d.rows, 1, count),
        .e = view_packed(t->d.type, (char *)diagonals + count * bytes, t->d.rows, 1, count),
        .left = bands_of(t->left, height, pieces, heights, offsets),
        .right = bands_of(t->right, height, pieces, heights, offsets + count),
        .bidiagonal = t->bidiagonal,
        .info = heights + count};
    for (int64_t k = 0; k < count; k++) {
        memcpy(view_member(&all.d, k).data, view_member(&t->d, k / pieces).data, bytes);
        memcpy(view_member(&all.e, k).data, view_member(&t->e, k / pieces).data, bytes);
        heights[k] = min32(height, rows - (int32_t)(k % pieces) * height);
        all.info[k] = t->info[k / pieces];
    }
    TRY(iterate(ctx, &all));
    for (int64_t i = 0; i < t->d.count; i++) {
        memcpy(view_member(&t->d, i).data, view_member(&all.d, i * pieces).data, bytes);
        t->info[i] = all.info[i * pieces];
    }
    ctx->top = top;
    return SHEAF_OK;
}
