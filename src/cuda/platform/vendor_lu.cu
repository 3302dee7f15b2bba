/* LU of one large matrix through cuSOLVER, whose panels take the whole card. */
#include "cuda/platform/solver.cuh"
#include "cuda/platform/vendor_calls.cuh"
#include "cuda/tiles/matrix.cuh"

namespace
{

constexpr int THREADS = 1024;

/* cuSOLVER can lose a NaN, and report success. So A is searched before and after. */
template <typename T>
__global__ __launch_bounds__(THREADS) void find_not_finite(const __grid_constant__ view given, int *found)
{
    const matrix<T> a = matrix_of<T>(view_member(&given, 0));
    bool finite = true;
    for (int j = blockIdx.x; j < a.cols; j += gridDim.x)
        for (int i = threadIdx.x; i < a.rows; i += THREADS)
            finite &= is_finite(a(i, j));
    if (!finite)
        *found = 1;
}

struct verdicts {
    int zero_pivot, not_finite;
};

/* The last pivot of a matrix that is not finite becomes NaN, as it would in any other kernel. */
template <typename T>
__global__ __launch_bounds__(THREADS) void keep_pivots(const __grid_constant__ getrf_task task,
                                                       const int64_t *found, const verdicts *seen)
{
    const matrix<T> a = matrix_of<T>(view_member(&task.a, 0));
    const matrix<int32_t> pivots = matrix_of<int32_t>(view_member(&task.pivots, 0));
    for (int j = threadIdx.x; j < a.rows; j += THREADS)
        pivots(j, 0) = task.pivot_base + (found[j] > j && found[j] <= a.rows ? int(found[j]) : j + 1);
    if (!threadIdx.x && seen->not_finite)
        a(a.rows - 1, a.rows - 1) = not_a_number<T>();
    if (!threadIdx.x)
        report_failure(&task.report, 0, seen->not_finite ? SHEAF_INFO_NOT_FINITE : seen->zero_pivot);
}

template <typename T>
sheaf_status factor(sheaf_context *ctx, const getrf_task &task)
{
    const gpu &device = gpu_of(ctx);
    const member a = view_member(&task.a, 0);
    const cudaDataType type = data_type(task.a.type);
    const workspace_scope scope(ctx);
    int64_t *found = nullptr;
    verdicts *seen = nullptr;
    void *work = nullptr;
    size_t bytes = 0, host_bytes = 0;
    TRY(workspace_take(ctx, a.rows * sizeof *found, reinterpret_cast<void **>(&found)));
    TRY(workspace_take(ctx, sizeof *seen, reinterpret_cast<void **>(&seen)));
    TRY(checked(ctx, cusolver().getrf_sizes(device.solver, device.solver_options, a.rows, a.cols, type,
                                            a.data, a.col_step, type, &bytes, &host_bytes)));
    TRY(take_solver_rooms(ctx, bytes, host_bytes, &work));
    const auto search = [&] {
        return launch(ctx, find_not_finite<T>, {2 * device.multiprocessors, THREADS}, task.a,
                      &seen->not_finite);
    };
    TRY(fill_bytes(ctx, seen, 0, sizeof *seen));
    TRY(search());
    TRY(checked(ctx, cusolver().getrf(device.solver, device.solver_options, a.rows, a.cols, type, a.data,
                                      a.col_step, found, type, work, bytes, device.solver_room, host_bytes,
                                      &seen->zero_pivot)));
    TRY(search());
    return launch(ctx, keep_pivots<T>, {1, THREADS}, task, found, seen);
}

} // namespace

sheaf_status getrf_by_vendor(sheaf_context *ctx, const getrf_task *task)
{
    TRY(prepare_solver(ctx));
    return with_type(task->a.type, [&](auto scalar) { return factor<decltype(scalar)>(ctx, *task); });
}
