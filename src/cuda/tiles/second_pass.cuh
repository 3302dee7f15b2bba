/* For kernels that take up the members which a first pass has left. Those are few as a rule, so there is only
 * one wave of blocks. Each looks through a range of members, and takes the open ones in turn. */
#pragma once

#include "cuda/tiles/scratch.cuh"

template <typename T>
struct second_pass {
    scratch<T> memory;
    int64_t count, length; /* of the batch, and of a block's range */

    /* Calls act(i, room) where is_open(i), which `act` may change. */
    template <typename Test, typename F>
    DEVICE void for_each_open(Test is_open, F act) const
    {
        const int64_t first = blockIdx.x * length, end = min64(first + length, count);
        T *start = memory.slots ? memory.template start<false>() : memory.template start<true>();
#pragma unroll 1
        for (int64_t some = first; some < end; some += WARP_SIZE) {
            unsigned open = warp_ballot(some + lane_in_group() < end && is_open(some + lane_in_group()));
#pragma unroll 1
            for (; open; open &= open - 1) {
                __syncthreads();
                act(some + __ffs(open) - 1, room<T>{start});
            }
        }
    }
};

/* Each block gets room for `elements`, in shared memory if two blocks then fit a multiprocessor. */
template <typename T, typename Task>
sheaf_status launch_second_pass(sheaf_context *ctx, void (*kernel)(Task, second_pass<T>), const Task &task,
                                int threads, int64_t elements)
{
    constexpr int RUNNING_THREADS = 512; /* on a multiprocessor, for the registers */
    const gpu &device = gpu_of(ctx);
    const int64_t fitting = device.shared_limit / int64_t(sizeof(T)) / max64(1, elements);
    second_pass<T> pass = {.memory = {nullptr, elements}, .count = task.a.count};
    int64_t blocks = min64(pass.count, device.multiprocessors * min64(RUNNING_THREADS / threads, fitting));
    const workspace_scope scope(ctx);
    if (fitting < 2)
        TRY(take_slots(ctx, task.a, all_members(task.a), &pass.memory, &blocks));
    pass.length = divide_up(pass.count, blocks);
    return launch(ctx, kernel,
                  {divide_up(pass.count, pass.length), threads, fitting < 2 ? 0 : elements * sizeof(T)}, task,
                  pass);
}

/* Whether member i of A has a rank under its shorter side. */
DEVICE bool is_deficient(const view &a, const int32_t *ranks, int64_t i)
{
    const member shape = view_shape(&a, &a.sizes, i);
    return !shape.skipped && ranks[i] < min(shape.rows, shape.cols);
}
