/* The numeric step of a product. */
#include "cuda/sparse/product.cuh"

namespace
{

__global__ __launch_bounds__(ROW_THREADS) void lengths_kernel(const int64_t *starts, const int64_t rows,
                                                              int32_t *lengths)
{
    for_each_row(rows, 1, [&](int64_t row, bool present) {
        if (present)
            lengths[row] = int32_t(starts[row + 1] - starts[row]);
    });
}

} // namespace

template <typename T>
sheaf_status sparse_kernels<T>::product(sheaf_context *ctx, const pair_task &task)
{
    const workspace_scope scope(ctx);
    int32_t *lengths = nullptr;
    TRY(take_bounds(ctx, task.a.rows, &lengths));
    TRY(launch(ctx, lengths_kernel, row_shape(task.a.rows, 1), task.starts, task.a.rows, lengths));
    return launch_row_classes<T, true>(ctx, task, lengths);
}

template struct sparse_kernels<compiled_type>;
