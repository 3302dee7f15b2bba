/* The numeric step of a product. */
#include "cuda/sparse/product.cuh"

namespace
{

template <typename T, int RUN>
__global__ __launch_bounds__(ROW_THREADS) void merged_rows_kernel(const __grid_constant__ pair_task task,
                                                                  int32_t *bounds)
{
    merged_output<T, RUN> &near = shared_memory<merged_output<T, RUN>>()[threadIdx.x / 32];
    for_each_row(task.a.rows, 1,
                 [&](int64_t row, bool present) { write_merged_row(task, row, present, bounds, near); });
}

template <typename T, int RUN>
sheaf_status merge_rows(sheaf_context *ctx, const pair_task &task, int32_t *bounds)
{
    launch_shape shape = row_shape(task.a.rows, 1);
    shape.shared_bytes = ROW_THREADS / 32 * sizeof(merged_output<T, RUN>);
    if (getenv("KNOB_PAD"))
        shape.shared_bytes += atoi(getenv("KNOB_PAD")); // KNOB
    return launch(ctx, merged_rows_kernel<T, RUN>, shape, task, bounds);
}

} // namespace

template <typename T>
sheaf_status sparse_kernels<T>::product(sheaf_context *ctx, const pair_task &task)
{
    const workspace_scope scope(ctx);
    int32_t *lengths = nullptr;
    TRY(take_bounds(ctx, task.a.rows, &lengths));
    const char *knob = getenv("KNOB"); // KNOB
    TRY((knob && *knob == '2'   ? merge_rows<T, 16>
         : knob && *knob == '8' ? merge_rows<T, 32>
                                : merge_rows<T, 8>)(ctx, task, lengths));
    return launch_row_classes<T, true>(ctx, task, lengths);
}

template struct sparse_kernels<compiled_type>;
