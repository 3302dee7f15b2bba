/* A batch of one goes to syevBatched, which is as fast as syevd and, unlike it, does not wait. */
#include "cuda/platform/solver.cuh"
#include "cuda/platform/vendor_calls.cuh"

#include "steps/eigen_steps.h"

namespace
{

constexpr int THREADS = 256;
/* Up to this order cuSOLVER finds all vectors sooner than two stages do, and only queues its work. At 1,024
 * it waits for the device and cannot be captured, for a gain of under a tenth. */
constexpr int VENDOR_ORDER = 512;

__global__ void keep_results(const __grid_constant__ whole_task task, const char *found, const int *unsolved)
{
    for (int i = threadIdx.x; i < task.a.rows; i += THREADS)
        task.values[i] = real_entry(task.a.type, found, i);
    if (!threadIdx.x && *unsolved && !*task.info)
        *task.info = SHEAF_INFO_NO_CONVERGENCE;
}

} // namespace

int vendor_eigen_order()
{
    return has_vendor_solver() ? VENDOR_ORDER : 0;
}

sheaf_status eigh_by_vendor(sheaf_context *ctx, const whole_task *task)
{
    TRY(prepare_solver(ctx));
    const gpu &device = gpu_of(ctx);
    const view &a = task->a;
    const cudaDataType type = data_type(a.type), real = data_type(real_type(a.type));
    const workspace_scope scope(ctx);
    void *found = nullptr, *unsolved = nullptr, *work = nullptr;
    size_t bytes = 0, host_bytes = 0;
    TRY(workspace_take(ctx, a.rows * sizeof(double), &found));
    TRY(workspace_take(ctx, sizeof(int), &unsolved));
    TRY(checked(ctx, cusolver().syev_sizes(device.solver, device.solver_options, CUSOLVER_EIG_MODE_VECTOR,
                                           CUBLAS_FILL_MODE_LOWER, a.rows, type, a.values, a.ld, real, found,
                                           type, &bytes, &host_bytes, 1)));
    TRY(take_solver_rooms(ctx, bytes, host_bytes, &work));
    TRY(checked(ctx,
                cusolver().syev(device.solver, device.solver_options, CUSOLVER_EIG_MODE_VECTOR,
                                CUBLAS_FILL_MODE_LOWER, a.rows, type, a.values, a.ld, real, found, type, work,
                                bytes, device.solver_room, host_bytes, static_cast<int *>(unsolved), 1)));
    return launch(ctx, keep_results, {1, THREADS}, *task, static_cast<const char *>(found),
                  static_cast<const int *>(unsolved));
}
