/* LU in place: the choice of kernel, and the one with a block per matrix. */
#include "cuda/factor/kernels.cuh"
#include "cuda/factor/lu_blocked.cuh"

template <typename T>
static __global__
__launch_bounds__(LU_LIMIT) void getrf_blocked_kernel(const __grid_constant__ getrf_task task,
                                                      const work members)
{
    for_each_by_block(members, [&](int64_t i) {
        const getrf_operands<T> o(task, i);
        blocked_lu<T> lu(shared_memory<char>(), o.a.rows);
        lu.record = o.record;
        lu.factor(o.a, o.a, pivot_rule<T>(task), [&](int j, int pivot) {
            if (task.pivoting)
                o.pivots(j, 0) = task.pivot_base + pivot + 1;
        });
        if (threadIdx.x == 0)
            report_pivots(task, i, lu.record);
        lu.put_in_order(o.a);
    });
}

template <typename T>
static sheaf_status getrf_blocked(sheaf_context *ctx, const getrf_task &task, const work &members, int side)
{
    const int rows = max32(1, min32(side, task.a.rows)),
              threads = WARP_SIZE * int(divide_up(rows, WARP_SIZE));
    return launch(ctx, getrf_blocked_kernel<T>,
                  shape_for(ctx, members, members.count, threads, blocked_lu<T>::shared_bytes(rows)), task,
                  members);
}

template <typename T>
int factor_kernels<T>::getrf_limit(const gpu &device)
{
    return largest_side(device, blocked_lu<T>::shared_bytes);
}

template <typename T>
sheaf_status factor_kernels<T>::getrf(sheaf_context *ctx, const getrf_task &task)
{
    if (view_bound(&task.a) > getrf_limit(gpu_of(ctx)))
        return getrf_tall(ctx, task);
    return for_each_class(
        ctx, task.a, unsorted_factor_side(task.a), FACTOR_CLASSES, [&](const work &members, int side) {
            if (side <= SMALL_SIDE)
                return getrf_small(ctx, task, members, side);
            const bool resident = side <= RESIDENT_LU_SIDE && is_resident(gpu_of(ctx), side);
            return (resident ? getrf_resident : getrf_blocked<T>)(ctx, task, members, side);
        });
}

template struct factor_kernels<compiled_type>;
