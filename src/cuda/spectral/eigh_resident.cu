/* All steps of a Hermitian eigenproblem in one kernel, with the matrix in shared memory throughout. It needs
 * no workspace, so a ragged batch of unknown sizes does not have to go in many short runs. */
#include "cuda/spectral/finish.cuh"
#include "cuda/spectral/iterate.cuh"
#include "cuda/spectral/kernels.cuh"
#include "cuda/spectral/prepare.cuh"
#include "cuda/spectral/reduce.cuh"

namespace
{

/* What outlasts a step. Each step takes its own room from what is left. */
template <typename T, place WHERE>
struct resident {
    static constexpr bool SMALL = WHERE == place::WARP;

    iteration<T, rotation_log<false, SMALL ? 4 : 8>, SMALL> chase;
    T *tau;
    matrix<T> f;

    __host__ DEVICE resident(room<T> &space, int n) : chase(space, n)
    {
        tau = space.take(n);
        f = {space.take(int64_t(n) * (n | 1)), n, n, 1, n | 1};
        space.take(space.used % 2); /* pairs are aligned */
    }

    static int64_t elements(int n)
    {
        room<T> reducing = {};
        (void)resident(reducing, n);
        room<T> finishing = reducing;
        real_of<T> *keys = nullptr;
        (void)update_and_product<T, WHERE>(reducing, n);
        lay_out(finishing, n, &keys);
        return max64(reducing.used, finishing.used);
    }
};

template <typename T, place WHERE>
__global__ __maxnreg__(sizeof(T) < 16 ? 96 : 128) void eigh_kernel(const __grid_constant__ spectrum_task task,
                                                                   const work members,
                                                                   const group_plan<T> plan)
{
    constexpr bool SMALL = WHERE == place::WARP;
    for_each_by_thread_group<WHERE>(
        members, plan, [&](int64_t i, bool present, const thread_group<SMALL> &all, room<T> space) {
            const member a = view_member(&task.a, i);
            const bool wanted = present && !a.skipped;
            const int n = wanted && is_square(&a) ? a.rows : 0;
            const resident<T, WHERE> own(space, n);
            const balanced_copy<T> copy = prepare_member(all, a, present, true, task.a.conjugated, own.f);

            const matrix<T> none = own.f.block(0, 0, 0, 0), tau = {own.tau, n, 1, 1, n},
                            vectors = task.right.rows ? own.f : none;
            const matrix<real> d = {own.chase.d, n, 1, 1, n}, e = {own.chase.e, n, 1, 1, n};
            room<T> reducing = space;
            tridiagonalize_member(all, reduction<T>{own.f, vectors, none, tau, d, e}, own.f,
                                  update_and_product<T, WHERE>(reducing, n));
            if (!all.rank && n)
                e(n - 1, 0) = 0;
            all.sync();
            form_product<WHERE>(all, vectors, own.tau, 1);

            const bool converged =
                iterate_member(all, own.chase, copy.failure ? 0 : n, [&](int) { return vectors; });
            const int failure = all.largest(int(!converged)) ? SHEAF_INFO_NO_CONVERGENCE : copy.failure;
            finish_member(
                all, space, task, i, a, wanted, d, vectors, [&] { return none; }, copy.power, failure);
        });
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::whole(sheaf_context *ctx, const spectrum_task &task)
{
    return for_each_class(
        ctx, task.a, GROUP_CLASSES[0], RESIDENT_EIGH_CLASSES, [&](const work &members, int side) {
            if (side <= SMALL_SIDE)
                return launch_in_warps(ctx, eigh_kernel<T, place::WARP>, task, members,
                                       resident<T, place::WARP>::elements(side), group_width(side));
            const size_t bytes = PARTIAL_BYTES + resident<T, place::SHARED>::elements(side) * sizeof(T);
            return launch(ctx, eigh_kernel<T, place::SHARED>,
                          shape_for(ctx, members, members.count, WARP_SIZE + row_threads(side), bytes), task,
                          members, {});
        });
}

template struct spectral_kernels<compiled_type>;
