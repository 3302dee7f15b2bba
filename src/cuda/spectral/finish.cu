/* The last step of eigenvalues and the SVD as a kernel of its own. */
#include "cuda/kernels.cuh"
#include "cuda/spectral/finish.cuh"
#include "cuda/spectral/kernels.cuh"

namespace
{

template <typename T, place WHERE>
__global__ __launch_bounds__(GROUP_THREADS) void finish_kernel(const __grid_constant__ finish_task job,
                                                               const work members, const group_plan<T> plan)
{
    constexpr bool SMALL = WHERE == place::WARP;
    const spectrum_task &task = job.task;
    for_each_by_thread_group<WHERE>(
        members, plan, [&](int64_t i, bool present, const thread_group<SMALL> &all, room<T> space) {
            const members_at<3> at(i, task.a, job.d, job.short_vectors);
            const bool wanted = present && !at.of[0].skipped;
            finish_member(
                all, space, task, i, at.of[0], wanted, matrix_of<real_of<T>>(at.of[1], wanted),
                matrix_of<T>(at.of[2]), [&] { return matrix_of<T>(view_member(&job.long_vectors, i)); },
                job.powers[i], wanted ? failure_before_finish(&job, i) : 0);
        });
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::finish(sheaf_context *ctx, const finish_task &task)
{
    const view &a = task.task.a;
    return launch_groups(ctx, finish_kernel<T, place::WARP>, finish_kernel<T, place::ANY>,
                         finish_kernel<T, place::ANY>, task, a, [&](int side) {
                             room<T> space = {};
                             real_of<T> *keys = nullptr;
                             lay_out(space, min32(side, min32(a.rows, a.cols)), &keys);
                             return group_needs{space.used, 0, row_threads(side)};
                         });
}

template struct spectral_kernels<compiled_type>;
