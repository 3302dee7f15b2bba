/* Step 3 of steps/doubt.h. Each block looks through a range of members, mostly to find nothing, and takes
 * those in doubt one after another. */
#include "cuda/factor/redo.cuh"
#include "cuda/tiles/scratch.cuh"

namespace
{

constexpr int MOST_THREADS = 512;
/* With more shared memory, the launch would wait for the kernel ahead to give up its own. */
constexpr int64_t MOST_SHARED_BYTES = 48 << 10;

DEVICE bool any_doubt(const int32_t *info, int64_t first, int64_t end)
{
    constexpr int RUN = 16;
    int32_t least = 0;
#pragma unroll 1
    for (int64_t i = first + threadIdx.x; i < end; i += RUN * blockDim.x)
#pragma unroll
        for (int k = 0; k < RUN; k++)
            least = min(least, info[min64(i + k * blockDim.x, end - 1)]);
    return __syncthreads_or(is_doubt(least));
}

template <typename T>
__global__ __launch_bounds__(MOST_THREADS) void redo_kernel(const __grid_constant__ solve_task task,
                                                            const scratch<char> memory, const int64_t length)
{
    follow_last_step();
    int32_t *info = task.report.info;
    const int64_t first = blockIdx.x * length, end = min64(first + length, task.a.count);
    if (!any_doubt(info, first, end))
        return;
    char *room = memory.slots ? memory.start<false>() : memory.start<true>();
#pragma unroll 1
    for (int64_t start = first; start < end; start += WARP_SIZE) {
        const int32_t own = start + lane_in_group() < end ? info[start + lane_in_group()] : 0;
        __syncthreads();
#pragma unroll 1
        for (unsigned open = warp_ballot(is_doubt(own)); open; open &= open - 1) {
            const int lane = __ffs(open) - 1;
            settle_doubt(task, start + lane, shuffle(own, lane), room, blockDim.x);
        }
    }
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::redo(sheaf_context *ctx, const redo_task &step)
{
    const solve_task &task = step.task;
    const int order = min32(min32(task.a.rows, task.a.cols), step.room ? REST : view_bound(&task.a));
    if (view_bound(&task.a) <= SMALL_SIDE) /* their kernel has done it */
        return SHEAF_OK;
    const int threads = min32(MOST_THREADS, WARP_SIZE * int(divide_up(max32(order, 1), WARP_SIZE)));
    scratch<char> memory = {step.room, redo_bytes(task.a.type, task.goal, order, task.x.cols)};
    const bool in_shared = !step.room && memory.elements <= MOST_SHARED_BYTES;
    const workspace_scope scope(ctx);
    int64_t blocks = task.a.count;
    if (in_shared) /* one wave */
        blocks = min64(blocks, gpu_of(ctx).multiprocessors *
                                   min64(MOST_THREADS / threads, gpu_of(ctx).shared_limit / memory.elements));
    else if (!step.room)
        TRY(take_slots(ctx, task.a, all_members(task.a), &memory, &blocks));
    const int64_t length = divide_up(task.a.count, blocks);
    return launch(ctx, redo_kernel<T>,
                  {divide_up(task.a.count, length), threads, size_t(in_shared ? memory.elements : 0), true},
                  task, memory, length);
}

template struct factor_kernels<compiled_type>;
