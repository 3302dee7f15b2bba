/* The table of backend/factor.h. */
#include "cuda/factor/kernels.cuh"
#include "cuda/platform/tables.cuh"
#include "cuda/platform/vendor_calls.cuh"
#include "cuda/tuning.cuh"
#include <initializer_list>

template <typename T>
using family = factor_kernels<T>;

/* From this side on, cuSOLVER ends one LU sooner. */
constexpr int VENDOR_LU_SIDE = 600;
/* At the first side, a block for each Cholesky factorization is as fast as sharing them once there is one for
 * each multiprocessor. Above the second, cuBLAS's products repay a cut. */
constexpr int EVEN_CHOLESKY_SIDE = 256, SPREAD_CHOLESKY_SIDE = 4096;

static factor_limits limits(const sheaf_context *ctx, sheaf_type type)
{
    return with_type(type, [&](auto scalar) {
        using typed = family<decltype(scalar)>;
        return factor_limits{.lu = typed::getrf_limit(gpu_of(ctx)),
                             .lu_panel = TALL_PANEL,
                             .cholesky = CHOLESKY_LIMIT,
                             .solve = typed::solve_limit(gpu_of(ctx)),
                             .vendor_lu = has_vendor_solver() ? VENDOR_LU_SIDE : 0,
                             .few_solves = gpu_of(ctx).multiprocessors / 2,
                             .least_shared_order = SHARED_ORDER,
                             .shared_work = SHARED_WORK};
    });
}

static bool takes_substitution(const sheaf_context *, const substitute_task *task)
{
    for (const view *v : {&task->a, &task->pivots, &task->b})
        if (v->pointers || v->offsets)
            return false;
    return task->b.rows && task->b.rows <= SMALL_SIDE && task->b.cols && task->b.cols <= FEW_COLUMNS;
}

static int32_t spread_cholesky_side(const sheaf_context *ctx, const view *a)
{
    const double tall = double(a->rows) / EVEN_CHOLESKY_SIDE;
    return a->count <= gpu_of(ctx).multiprocessors * tall * tall ? SPREAD_CHOLESKY_SIDE : 0;
}

const factor_table gpu_factor = {.limits = limits,
                                 FACTOR_KERNELS(KERNEL_BY_TYPE).takes_substitution = takes_substitution,
                                 .substitute = BY_TYPE(family, substitute, task->a.type),
                                 .spread_cholesky_side = spread_cholesky_side,
                                 .potrf_spread = BY_TYPE(family, potrf_spread, task->a.type),
                                 .getrf_one = getrf_by_vendor};
