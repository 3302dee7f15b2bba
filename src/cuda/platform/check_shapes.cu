/* The check of sizes that the host cannot see. A thread takes a member, since failures are rare. */
#include "backend/shapes.h"
#include "cuda/platform/tables.cuh"
#include "cuda/tuning.cuh"

static constexpr int THREADS = 128;

static __global__
__launch_bounds__(THREADS) void check_shapes_kernel(const __grid_constant__ shapes_task task)
{
    for (int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x; i < task.operands[0].count;
         i += int64_t(gridDim.x) * THREADS)
        check_member_shapes(&task, i);
}

sheaf_status check_shapes(sheaf_context *ctx, const shapes_task *task)
{
    return launch(ctx, check_shapes_kernel, {divide_up(task->operands[0].count, THREADS), THREADS}, *task);
}
