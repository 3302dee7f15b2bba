/* The last step of eigenvalues and the SVD as a kernel of its own. */
#include "cuda/kernels.cuh"
#include "cuda/spectral/finish.cuh"
#include "cuda/spectral/kernels.cuh"

namespace
{

template <typename T, bool SMALL>
DEVICE void finish_share(const finish_task &job, int64_t i, bool present, const thread_group<SMALL> &all,
                         room<T> space, int share, int shares)
{
    const members_at<3> at(i, job.task.a, job.d, job.short_vectors);
    const bool wanted = present && !at.of[0].skipped;
    finish_member(
        all, space, job.task, i, at.of[0], wanted, matrix_of<real_of<T>>(at.of[1], wanted),
        matrix_of<T>(at.of[2]), [&] { return matrix_of<T>(view_member(&job.long_vectors, i)); },
        job.powers[i], wanted ? failure_before_finish(&job, i) : 0, share, shares);
}

template <typename T, place WHERE>
__global__ __launch_bounds__(GROUP_THREADS) void finish_kernel(const __grid_constant__ finish_task job,
                                                               const work members, const group_plan<T> plan)
{
    for_each_by_thread_group<WHERE>(members, plan,
                                    [&](int64_t i, bool present,
                                        const thread_group<WHERE == place::WARP> &all,
                                        room<T> space) { finish_share(job, i, present, all, space, 0, 1); });
}

/* Each block finds the order, the signs and any failure for itself. */
template <typename T>
__global__ __launch_bounds__(GROUP_THREADS) void finish_shares_kernel(const __grid_constant__ finish_task job,
                                                                      const int shares)
{
    finish_share(job, blockIdx.x / shares, true, whole_block(),
                 room<T>{shared_memory<T>() + PARTIAL_BYTES / sizeof(T)}, blockIdx.x % shares, shares);
}

template <typename T>
int64_t room_for(int order)
{
    room<T> space = {};
    real_of<T> *keys = nullptr;
    lay_out(space, order, &keys);
    return space.used;
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::finish(sheaf_context *ctx, const finish_task &task)
{
    const gpu &device = gpu_of(ctx);
    const view &a = task.task.a;
    const size_t bytes = PARTIAL_BYTES + room_for<T>(min32(a.rows, a.cols)) * sizeof(T);
    if (task.long_vectors.rows && are_few_and_large(device, a) && bytes <= size_t(device.shared_limit)) {
        const int shares = int(device.multiprocessors / a.count);
        return launch(ctx, finish_shares_kernel<T>, {a.count * shares, GROUP_THREADS, bytes}, task, shares);
    }
    return launch_groups(
        ctx, finish_kernel<T, place::WARP>, finish_kernel<T, place::ANY>, finish_kernel<T, place::ANY>, task,
        a, [&](int side) {
            return group_needs{room_for<T>(min32(side, min32(a.rows, a.cols))), 0, row_threads(side)};
        });
}

template struct spectral_kernels<compiled_type>;
