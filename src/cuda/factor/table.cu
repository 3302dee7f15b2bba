/* The table of backend/factor.h. */
#include "cuda/factor/kernels.cuh"
#include "cuda/platform/tables.cuh"
#include "cuda/tuning.cuh"

template <typename T>
using family = factor_kernels<T>;

static factor_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    return with_type(type, [&](auto scalar) {
        using typed = family<decltype(scalar)>;
        return factor_limits{.lu = typed::getrf_limit(gpu_of(ctx)),
                             .lu_panel = TALL_PANEL,
                             .cholesky = CHOLESKY_LIMIT,
                             .solve = typed::solve_limit(gpu_of(ctx)),
                             .few_solves = gpu_of(ctx).multiprocessors / 2,
                             .least_shared_order = SHARED_ORDER,
                             .shared_work = SHARED_WORK};
    });
}

const factor_table gpu_factor = {.limits = limits, FACTOR_KERNELS(KERNEL_BY_TYPE)};
