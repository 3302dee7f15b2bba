/* Finds the weighted members among those that a driver reduces: see steps/condition.h. A block takes a
 * member, and its threads share the rows. */
#include "cuda/qr/kernels.cuh"
#include "cuda/qr/lstsq.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int MOST_THREADS = 1024;

template <typename T>
DEVICE bool has_uneven_rows(const matrix<T> &a, int bits)
{
    __shared__ int most;
    if (!threadIdx.x)
        most = 0;
    __syncthreads();
    row_sizes<T> sizes(a, threadIdx.x, blockDim.x);
    if (sizes.join(WARP_SIZE); !lane_in_group())
        atomicMax(&most, sizes.most);
    __syncthreads();
    sizes.most = most;
    return __syncthreads_or(sizes.are_uneven(bits));
}

template <typename T>
__global__ __launch_bounds__(MOST_THREADS) void weights_kernel(const __grid_constant__ weights_task task,
                                                               const work members)
{
    for_each_by_block(members, [&](int64_t i) {
        const member a = view_member(&task.a, i);
        if (a.skipped || !may_be_weighted(&task, i))
            return;
        const bool weighted = !a.cols || has_uneven_rows(matrix_of<T>(a), task.bits);
        const int64_t end = task.proof.is_shared ? task.proof.count : i + 1;
        for (int64_t served = i + threadIdx.x; served < end && (weighted || !task.proof.sizes);
             served += blockDim.x)
            task.ranks[served] = weighted ? task.mark : UNSOLVED;
    });
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::find_weighted(sheaf_context *ctx, const weights_task &task)
{
    const int threads = task.a.count > 2 * gpu_of(ctx).multiprocessors ? MOST_THREADS / 8 : MOST_THREADS;
    return launch(ctx, weights_kernel<T>, {task.a.count, threads}, task, all_members(task.a));
}

template struct qr_kernels<compiled_type>;
