/* The table of backend/qr.h. */
#include "cuda/platform/tables.cuh"
#include "cuda/qr/kernels.cuh"
#include "cuda/tuning.cuh"

template <typename T>
using family = qr_kernels<T>;

static qr_limits limits(const sheaf_context *, sheaf_type type)
{
    return with_type(type, [](auto scalar) {
        return qr_limits{.qr = SMALL_SIDE,
                         .qr_panel = QR_PANEL_ELEMENTS<decltype(scalar)>,
                         .reflect = REFLECT_LIMIT<decltype(scalar)>};
    });
}

const qr_table gpu_qr = {.limits = limits,
                         QR_KERNELS(KERNEL_BY_TYPE).redo_lstsq = BY_TYPE(family, redo_lstsq, task->a.type)};
