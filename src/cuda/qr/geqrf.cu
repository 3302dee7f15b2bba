/* QR of a panel of over 32 rows, in a block's registers. One that is too tall for them is factored where it
 * lies. */
#include "cuda/qr/kernels.cuh"
#include "cuda/qr/qr_panel.cuh"

namespace
{

template <typename T, int W>
__global__ __launch_bounds__(WARP_SIZE *qr_panel<T, W>::MOST_WARPS) void geqrf_panel_kernel(
    const __grid_constant__ geqrf_task task, const work members)
{
    for_each_by_block(members, [&](int64_t i) {
        const qr_operands<T> o(task, i);
        if (!o.steps())
            return;
        qr_panel<T, W> panel;
        panel.load(o.a.block(0, lane_in_group<W>(), o.a.rows, 1), o.a.has_contiguous_columns());
#pragma unroll 1
        for (int k = 0; k < o.a.cols; k++)
            panel.take_step(k, k);
        if (__syncthreads_or(panel.column.needs_scaling))
            return void(factor_anywhere<T>({o.a, o.tau}, whole_block()));
        panel.store(o.a);
        if (threadIdx.x < o.a.cols)
            o.tau(threadIdx.x, 0) = panel.column.tau;
    });
}

template <typename T>
__global__ __launch_bounds__(1024) void geqrf_tall_kernel(const __grid_constant__ geqrf_task task,
                                                          const work members)
{
    for_each_by_block(members, [&](int64_t i) {
        const qr_operands<T> o(task, i);
        householder<T>{o.a, o.tau}.factor(whole_block());
    });
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::geqrf(sheaf_context *ctx, const geqrf_task &task)
{
    if (!task.a.rows || !task.a.cols)
        return SHEAF_OK;
    return for_each_class(
        ctx, task.a, unsorted_factor_side(task.a), FACTOR_CLASSES, [&](const work &members, int side) {
            if (side <= SMALL_SIDE)
                return geqrf_small(ctx, task, members, side);
            return with_class<4, 8, 16, 32>(task.a.cols, [&](auto width) {
                constexpr int W = width.value;
                if (qr_panel<T, W>::warps_for(side) > qr_panel<T, W>::MOST_WARPS)
                    return launch(ctx, geqrf_tall_kernel<T>,
                                  shape_for(ctx, members, members.count, WARP_SIZE * W, 0), task, members);
                return launch(ctx, geqrf_panel_kernel<T, W>, qr_panel<T, W>::shape(ctx, members, side), task,
                              members);
            });
        });
}

template struct qr_kernels<compiled_type>;
