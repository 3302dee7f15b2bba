/* The first step of eigenvalues and the SVD as a kernel of its own. */
#include "cuda/kernels.cuh"
#include "cuda/spectral/kernels.cuh"
#include "cuda/spectral/prepare.cuh"

namespace
{

template <typename T, place WHERE>
__global__ __launch_bounds__(GROUP_THREADS) void prepare_kernel(const __grid_constant__ prepare_task task,
                                                                const work members, const group_plan<T> plan)
{
    constexpr bool SMALL = WHERE == place::WARP;
    for_each_by_thread_group<WHERE>(
        members, plan, [&](int64_t i, bool present, const thread_group<SMALL> &all, room<T>) {
            const members_at<2> at(i, task.a, task.f);
            const balanced_copy<T> copy = prepare_member(all, at.of[0], present, task.hermitian,
                                                         task.a.conjugated, matrix_of<T>(at.of[1]));
            if (!present || all.rank)
                return;
            task.powers[i] = copy.power;
            if (task.longer) {
                task.longer[i] = copy.f.rows;
                task.shorter[i] = copy.f.cols;
            }
            if (!at.of[0].skipped)
                task.info[i] = copy.failure;
        });
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::prepare(sheaf_context *ctx, const prepare_task &task)
{
    return launch_groups(ctx, prepare_kernel<T, place::WARP>, prepare_kernel<T, place::ANY>,
                         prepare_kernel<T, place::ANY>, task, task.a, [](int side) {
                             return group_needs{0, 0, row_threads(side)};
                         });
}

template struct spectral_kernels<compiled_type>;
