/* The end of a solve that a driver carried out in steps. A block takes one member, or a few lanes a small
 * one. */
#include "cuda/factor/kernels.cuh"
#include "cuda/factor/outcome.cuh"
#include "cuda/tiles/work.cuh"
#include "steps/doubt.h"

namespace
{

constexpr int THREADS = 1024, ENTRIES_PER_WARP = 512;
constexpr int GROUP = 8, GROUPED_THREADS = 128, GROUPED_ENTRIES = 64;

template <typename T>
DEVICE bool is_all_finite(matrix<T> x)
{
    if (!x.has_contiguous_columns())
        x = x.transposed();
    bool finite = true;
    for (int64_t j = threadIdx.x / WARP_SIZE; j < x.cols; j += blockDim.x / WARP_SIZE)
#pragma unroll 4
        for (int64_t i = lane_in_group(); i < x.rows; i += WARP_SIZE)
            finite &= is_finite(x(i, j));
    return __syncthreads_and(finite);
}

/* The column, from 1, of the first zero on the diagonal, or 0. Each group of W lanes finds it by itself. */
template <int W, typename T>
DEVICE int first_zero_pivot(const matrix<T> &factors, int n)
{
    int later = 0; /* the columns from it on */
    for (int j = lane_in_group<W>(); j < n; j += W)
        if (is_zero(factors(j, j)))
            later = max(later, n - j);
    later = group_max<W>(later);
    return later ? n - later + 1 : 0;
}

/* The failure so far. */
template <int W, typename T>
DEVICE int failure_before(const conclude_task &end, int64_t i, const solve_operands<T> &o)
{
    const report &to = end.task.report;
    const int zero =
        end.finds_zero_pivots ? first_zero_pivot<W>(matrix_of<T>(view_member(&end.factors, i)), o.a.rows) : 0;
    return o.failure ? o.failure : zero ? to.base + zero : end.starts_report ? 0 : to.info[i];
}

/* For small solutions. */
template <typename T>
__global__
__launch_bounds__(GROUPED_THREADS) void conclude_groups_kernel(const __grid_constant__ conclude_task end,
                                                               const work members)
{
    for_each_by_group<GROUP>(members, [&](int64_t i, bool present) {
        const solve_operands<T> o(end.task, i, present);
        const int lane = lane_in_group<GROUP>();
        const matrix<T> x = o.x.has_contiguous_columns() ? o.x : o.x.transposed();
        bool finite = true;
#pragma unroll 4
        for (unsigned e = lane; e < unsigned(x.rows * x.cols); e += GROUP)
            finite &= is_finite(x(e % x.rows, e / x.rows));
        int failure = failure_before<GROUP>(end, i, o);
        if (group_ballot<GROUP>(!finite) && !failure)
            failure = SHEAF_INFO_NOT_FINITE;
        if (failure && !is_doubt(failure))
            fill_with_nan(o.x, lane, GROUP);
        if (o.owned && !lane)
            end.task.report.info[i] = failure;
    });
}

template <typename T>
__global__ __launch_bounds__(THREADS) void conclude_kernel(const __grid_constant__ conclude_task end,
                                                           const work members)
{
    const solve_task &task = end.task;
    for_each_by_block(members, [&](int64_t i) {
        const solve_operands<T> o(task, i);
        if (!o.owned)
            return;
        const matrix<T> factors = matrix_of<T>(view_member(&end.factors, i));
        int failure = failure_before<WARP_SIZE>(end, i, o);
        if (task.goal != GOAL_DETERMINANT) {
            if (!is_all_finite(o.x) && !failure)
                failure = SHEAF_INFO_NOT_FINITE;
            if (failure && !is_doubt(failure))
                fill_with_nan(o.x, threadIdx.x, blockDim.x);
        } else
            failure = determinant_doubt(failure > 0 ? failure - task.report.base : failure, o.a.rows,
                                        is_uneven(factors.block(0, 0, o.a.rows, o.a.rows)));
        if (task.goal == GOAL_DETERMINANT && threadIdx.x < WARP_SIZE) {
            const matrix<int32_t> pivots = matrix_of<int32_t>(view_member(&end.pivots, i));
            determinant<T> product;
            for (int j = threadIdx.x; j < o.a.rows; j += WARP_SIZE)
                product.multiply(factors(j, j), pivots(j, 0) != j + 1);
            product.template store<WARP_SIZE>(task, i, failure, true);
        }
        __syncthreads();
        if (threadIdx.x == 0)
            task.report.info[i] = failure;
    });
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::conclude(sheaf_context *ctx, const conclude_task &task)
{
    const work members = all_members(task.task.a);
    const int64_t entries = int64_t(task.task.a.rows) *
                            (task.task.goal == GOAL_DETERMINANT ? task.task.a.cols : task.task.x.cols);
    if (task.task.goal != GOAL_DETERMINANT && max64(entries, task.task.a.rows) <= GROUPED_ENTRIES &&
        int64_t(task.task.x.rows) * task.task.x.cols <= GROUPED_ENTRIES)
        return launch(
            ctx, conclude_groups_kernel<T>,
            shape_for(ctx, members, divide_up(members.count * GROUP, GROUPED_THREADS), GROUPED_THREADS, 0),
            task, members);
    const int threads = int(min64(THREADS, (entries / ENTRIES_PER_WARP + 1) * WARP_SIZE));
    return launch(ctx, conclude_kernel<T>, shape_for(ctx, members, members.count, threads, 0), task, members);
}

template struct factor_kernels<compiled_type>;
