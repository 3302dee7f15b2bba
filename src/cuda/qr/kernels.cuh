/* The GPU's kernels for backend/qr.h. */
#pragma once

#include "backend/qr.h"
#include "cuda/kernels.cuh"

template <typename T>
struct qr_kernels {
    QR_KERNELS(DECLARE_KERNEL)
    static sheaf_status spread_panel(sheaf_context *ctx, const panel_task &task);
    static sheaf_status overlaps(sheaf_context *ctx, const overlaps_task &task);
    static sheaf_status redo_lstsq(sheaf_context *ctx, const lstsq_task &task);
    static int clustered_rows(const gpu &device);
    static bool suits_rows(const sheaf_context *ctx, const lstsq_task &task);

    /* Their parts, by size class. */
    static sheaf_status reflect_tall(sheaf_context *ctx, const reflect_task &task, const work &members,
                                     int side);
    static sheaf_status lstsq_tiny(sheaf_context *ctx, const lstsq_task &task);
    static sheaf_status lstsq_rows(sheaf_context *ctx, const lstsq_task &task, const work &members, int side);
};
