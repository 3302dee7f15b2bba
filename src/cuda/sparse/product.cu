/* The numeric step of a product. */
#include "cuda/sparse/product.cuh"

namespace
{

template <typename T>
__global__ __launch_bounds__(ROW_THREADS) void merged_rows_kernel(const __grid_constant__ pair_task task,
                                                                  int32_t *bounds)
{
    merged_output<T> &near = shared_memory<merged_output<T>>()[threadIdx.x / WARP_SIZE];
    for_each_row(task.a.rows, 1,
                 [&](int64_t row, bool present) { write_merged_row(task, row, present, bounds, near); });
}

} // namespace

template <typename T>
sheaf_status sparse_kernels<T>::product(sheaf_context *ctx, const pair_task &task)
{
    const workspace_scope scope(ctx);
    int32_t *lengths = nullptr;
    TRY(take_bounds(ctx, task.a.rows, &lengths));
    launch_shape shape = row_shape(task.a.rows, 1);
    shape.shared_bytes = ROW_THREADS / WARP_SIZE * sizeof(merged_output<T>);
    TRY(launch(ctx, merged_rows_kernel<T>, shape, task, lengths));
    return launch_row_classes<T, true>(ctx, task, lengths);
}

template struct sparse_kernels<compiled_type>;
