/* The table of backend/qr.h. */
#include "cuda/platform/tables.cuh"
#include "cuda/qr/kernels.cuh"
#include "cuda/tiles/work.cuh"
#include "cuda/tuning.cuh"

template <typename T>
using family = qr_kernels<T>;

static qr_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    const int multiprocessors = gpu_of(ctx).multiprocessors;
    return with_type(type, [&](auto scalar) {
        using T = decltype(scalar);
        const int spread_rows = multiprocessors * PANEL_BLOCKS_EACH * PANEL_WARPS * PANEL_WARP_ROWS<T>;
        return qr_limits{.qr = sizeof(T) == 16 ? SMALL_SIDE : SAME_BITS_SIDE,
                         .qr_tall_cols = 64,
                         .qr_panel = QR_PANEL_ELEMENTS<T>,
                         .qr_wide_panel_rows = family<T>::clustered_rows(gpu_of(ctx)),
                         .reflect = REFLECT_LIMIT<T>,
                         .spread_rows = spread_rows,
                         .enough_members = multiprocessors / 2,
                         .enough_strips = 8 * multiprocessors,
                         .unsplit_rows = spread_rows,
                         .leaf_rows = QR_PANEL_ELEMENTS<T> / SHEAF_QR_BLOCK,
                         .reduced_cols = SMALL_SIDE + 1};
    });
}

static bool takes_fit(const sheaf_context *ctx, const lstsq_task *task, sheaf_type type)
{
    return with_type(type, [&](auto scalar) { return family<decltype(scalar)>::suits_rows(ctx, *task); });
}

static sheaf_status widened_lstsq(sheaf_context *ctx, const lstsq_task *task, sheaf_type type)
{
    return with_type(type, [&](auto scalar) {
        return family<decltype(scalar)>::lstsq_rows(ctx, *task, all_members(task->a), INT32_MAX);
    });
}

const qr_table gpu_qr = {.limits = limits,
                         QR_KERNELS(KERNEL_BY_TYPE).spread_panel =
                             BY_TYPE(family, spread_panel, task->a.type),
                         .overlaps = BY_TYPE(family, overlaps, task->v.type),
                         .redo_lstsq = BY_TYPE(family, redo_lstsq, task->a.type),
                         .takes_fit = takes_fit,
                         .widened_lstsq = widened_lstsq};
