/* The QR iteration as a kernel of its own. */
#include "cuda/spectral/iterate.cuh"
#include "cuda/spectral/kernels.cuh"

namespace
{

template <typename T, bool BIDIAGONAL, int SWEEPS, place WHERE>
__global__ __maxnreg__(96) void iterate_kernel(const __grid_constant__ iterate_task task, const work members,
                                               const group_plan<T> plan)
{
    using log = rotation_log<BIDIAGONAL, SWEEPS>;
    constexpr bool SMALL = WHERE == place::WARP;
    for_each_by_thread_group<WHERE>(
        members, plan, [&](int64_t member, bool present, const thread_group<SMALL> &all, room<T> space) {
            const members_at<4> at(member, task.d, task.e, task.right, task.left);
            const matrix<real> d = matrix_of<real>(at.of[0]), e = matrix_of<real>(at.of[1]);
            const int n = present && d.rows && !task.info[member] ? d.rows : 0;
            const iteration<T, log, SMALL> own(space, n);
            all.share(0, n, [&](int i) {
                own.d[i] = d.data[i];
                own.e[i] = i + 1 < n ? e.data[i] : 0;
            });
            all.sync();
            if (!iterate_member(all, own, n,
                                [&](int side) { return matrix_of<T>(side ? at.of[3] : at.of[2]); }))
                task.info[member] = SHEAF_INFO_NO_CONVERGENCE;
            all.share(0, n, [&](int i) { d.data[i] = own.d[i]; });
        });
}

template <typename T, bool BIDIAGONAL, int SWEEPS>
sheaf_status iterate_in_warps(sheaf_context *ctx, const iterate_task &task, const work &members, int side,
                              int rows_per_lane)
{
    room<T> space = {};
    (void)iteration<T, rotation_log<BIDIAGONAL, SWEEPS>, true>(space, side);
    return launch_in_warps(ctx, iterate_kernel<T, BIDIAGONAL, SWEEPS, place::WARP>, task, members, space.used,
                           group_width(side / rows_per_lane));
}

/* The chase keeps a whole warp's arithmetic busy, so the narrower the groups, the more members share that. A
 * log of more sweeps saves passes over the vectors, but has more padding and leaves room for fewer members. A
 * block ends a member sooner, so it takes those that are large, or too few to fill the card. All give the
 * same bits. */
template <typename T, bool BIDIAGONAL>
sheaf_status launch_iteration(sheaf_context *ctx, const iterate_task &task)
{
    constexpr int SWEEPS = BIDIAGONAL ? 4 : 8;
    return for_each_class(ctx, task.d, GROUP_CLASSES[0], GROUP_CLASSES, [&](const work &members, int side) {
        const bool many = members.count >= (side <= SMALL_SIDE ? 4 : 16) * gpu_of(ctx).multiprocessors;
        if (side <= 8)
            return iterate_in_warps<T, BIDIAGONAL, 2>(ctx, task, members, side, 2);
        if (side <= 16 && many)
            return iterate_in_warps<T, BIDIAGONAL, 4>(ctx, task, members, side, 2);
        if (side <= 64 && many)
            return iterate_in_warps<T, BIDIAGONAL, SWEEPS>(ctx, task, members, side, BIDIAGONAL ? 2 : 4);
        room<T> space = {};
        (void)iteration<T, rotation_log<BIDIAGONAL, SWEEPS>, false>(space, side);
        return launch_in_blocks(ctx, iterate_kernel<T, BIDIAGONAL, SWEEPS, place::SHARED>,
                                iterate_kernel<T, BIDIAGONAL, SWEEPS, place::ANY>, task, task.d, members,
                                {space.used, 0,
                                 !task.right.rows ? WARP_SIZE
                                 : side > 256     ? SPARING_THREADS
                                                  : WARP_SIZE + row_threads(side)});
    });
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::iterate(sheaf_context *ctx, const iterate_task &task)
{
    return task.bidiagonal ? launch_iteration<T, true>(ctx, task) : launch_iteration<T, false>(ctx, task);
}

template struct spectral_kernels<compiled_type>;
