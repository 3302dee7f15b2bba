/* LU of up to 32 rows and columns: a lane holds a row, and stores it where the pivots have sent it. */
#include "cuda/factor/eliminate.cuh"
#include "cuda/factor/kernels.cuh"
#include "cuda/tiles/small.cuh"

template <typename T, int N>
static __global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>()) void getrf_small_kernel(
    const __grid_constant__ getrf_task task, const work members)
{
    constexpr int W = LANES<N>;
    for_each_by_group<W>(members, [&](int64_t i, bool present) {
        T *memory = group_memory<W, T>(factor_memory<T, N>(task.a));
        T *tile = needs_transposing<T, N>(task.a) ? memory : nullptr;
        getrf_operands<T> o(task, i, present);
        const int lane = lane_in_group<W>(), first = N - o.a.cols, steps = min(o.a.rows, o.a.cols);

        T row[N];
        load_rows<W>(row, o.a, first, false, tile);
        const row_place place = eliminate(row, small_pivoting<W, N>(memory), lane, o.a.rows, first, steps,
                                          pivot_rule<T>(task), o.record, 0);
        store_rows<W>(row, o.a, place.position, first, false, tile);
        if (task.pivoting && lane < steps)
            o.pivots(lane, 0) = task.pivot_base + place.swapped_with + 1;
        if (present && lane == 0)
            report_pivots(task, i, o.record);
    });
}

template <typename T>
sheaf_status factor_kernels<T>::getrf_small(sheaf_context *ctx, const getrf_task &task, const work &members,
                                            int side)
{
    return with_factor_class(side, [&](auto size) {
        constexpr int N = size.value;
        return launch(ctx, getrf_small_kernel<T, N>,
                      small_shape<T, LANES<N>>(ctx, members, members.count, factor_memory<T, N>(task.a)),
                      task, members);
    });
}

template struct factor_kernels<compiled_type>;
