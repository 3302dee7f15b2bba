/* The table of backend/spectral.h. */
#include "cuda/platform/tables.cuh"
#include "cuda/spectral/kernels.cuh"
#include "cuda/tiles/group_launch.cuh"

template <typename T>
using family = spectral_kernels<T>;

/* Up to SMALL_SIDE, several members share a warp in the iteration. Isolation holds both diagonals in shared
 * memory. */
static side_range isolated_sides(const sheaf_context *ctx)
{
    return {SMALL_SIDE, gpu_of(ctx).shared_limit / int(2 * sizeof(double))};
}

const spectral_table gpu_spectral = {
    /* On a batch of one size the separate steps are faster, since each has its own shape of group. */
    .whole_side =
        [](const spectrum_task *task) {
            return task->hermitian && view_is_ragged(&task->a) ? RESIDENT_EIGH_SIDE : 0;
        },
    SPECTRAL_KERNELS(KERNEL_BY_TYPE).divided_sides = divided_sides,
    .tree_bytes = tree_bytes,
    .divide = divide_members,
    .isolated_sides = isolated_sides,
    .isolate = BY_TYPE(family, isolate, task->left.type),
    .line_bytes = 128,
    .jacobi_side = JACOBI_SIDE,
    .jacobi = BY_TYPE(family, jacobi, task->a.type),
    .redo_side = REDONE_PINV_SIDE,
    .redo_pinv = BY_TYPE(family, redo_pinv, task->a.type),
};
