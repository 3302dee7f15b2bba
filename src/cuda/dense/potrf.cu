/* Cholesky factorization in place: a group of lanes per small matrix, a block per larger one. */
#include "cuda/dense/cholesky.cuh"
#include "cuda/kernels.cuh"

namespace
{

template <typename T, int N>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>()) void potrf_small_kernel(
    const __grid_constant__ potrf_task task, const work members)
{
    constexpr int W = LANES<N>;
    for_each_by_group<W>(members, [&](int64_t i, bool present) {
        T *memory = group_memory<W, T>(factor_memory<T, N>(task.a));
        T *tile = needs_transposing<T, N>(task.a) ? memory : nullptr;
        const member m = view_member(&task.a, i);
        const matrix<T> a = matrix_of<T>(m, present && is_square(&m) && !m.skipped);
        const int lane = lane_in_group<W>(), first = N - a.cols;

        T row[N];
        load_rows<W>(row, a, first, true, tile);
        const cholesky_failure failure = cholesky_across_lanes<W, false>(row, first, memory);
        store_rows<W>(row, a, lane, first, true, tile);
        if (present && lane == 0)
            report_failure(&task.report, i, is_square(&m) ? failure.index : SHEAF_INFO_BAD_SHAPE);
    });
}

template <typename T>
__global__ __maxnreg__(168) void potrf_blocked_kernel(const __grid_constant__ potrf_task task,
                                                      const work members)
{
    for_each_by_block(members, [&](int64_t i) {
        const member m = view_member(&task.a, i);
        const matrix<T> a = matrix_of<T>(m, is_square(&m) && !m.skipped);
        const cholesky_failure failure =
            blocked_cholesky<T>::factor(a, false, a, blockDim.x / 32, shared_memory<char>());
        if (threadIdx.x == 0)
            report_failure(&task.report, i, is_square(&m) ? failure.index : SHEAF_INFO_BAD_SHAPE);
    });
}

template <typename T>
sheaf_status potrf_small(sheaf_context *ctx, const potrf_task &task, const work &members, int side)
{
    return with_factor_class(side, [&](auto size) {
        constexpr int N = size.value;
        return launch(ctx, potrf_small_kernel<T, N>,
                      small_shape<T, LANES<N>>(ctx, members, members.count, factor_memory<T, N>(task.a)),
                      task, members);
    });
}

template <typename T>
sheaf_status potrf_blocked(sheaf_context *ctx, const potrf_task &task, const work &members, int side)
{
    const int warps = min32(CHOLESKY_WARPS, int(divide_up(side, CHOLESKY_ROWS_PER_WARP)));
    return launch(
        ctx, potrf_blocked_kernel<T>,
        shape_for(ctx, members, members.count, 32 * warps, blocked_cholesky<T>::shared_bytes(warps)), task,
        members);
}

} // namespace

template <typename T>
sheaf_status kernels<T>::potrf(sheaf_context *ctx, const potrf_task &task)
{
    return for_each_class(
        ctx, task.a, unsorted_factor_side(task.a), FACTOR_CLASSES, [&](const work &members, int side) {
            return (side <= SMALL_SIDE ? potrf_small<T> : potrf_blocked<T>)(ctx, task, members, side);
        });
}

template struct kernels<compiled_type>;
