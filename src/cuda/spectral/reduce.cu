/* The choice of a reduction's kernel, and those for any size. */
#include "cuda/kernels.cuh"
#include "cuda/spectral/kernels.cuh"
#include "cuda/spectral/reduce.cuh"

namespace
{

/* A smaller team gains less over stream_columns than its meetings cost. */
constexpr int LEAST_TEAM = 4;

template <typename T, place WHERE>
__global__
__launch_bounds__(GROUP_THREADS) void tridiagonalize_kernel(const __grid_constant__ reduce_task task,
                                                            const work members, const group_plan<T> plan)
{
    for_each_by_thread_group<WHERE>(
        members, plan, [&](int64_t member, bool present, const thread_group<false> &all, room<T> space) {
            const reduction<T> o = reduction_of<T>(task, member, present);
            const update_and_product<T, WHERE> s(space, o.f.rows);
            tridiagonalize_member(all, o, o.working_matrix(all, space, WHERE != place::ANY), s);
        });
}

template <typename T>
__global__
__launch_bounds__(GROUP_THREADS) void bidiagonalize_kernel(const __grid_constant__ reduce_task task,
                                                           const work members, const group_plan<T> plan)
{
    for_each_by_thread_group<place::ANY>(
        members, plan, [&](int64_t member, bool present, const thread_group<false> &all, room<T> space) {
            const reduction<T> o = reduction_of<T>(task, member, present);
            bidiagonalize_member<place::ANY>(all, o, space.take(o.f.rows));
        });
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::tridiagonalize(sheaf_context *ctx, const reduce_task &task)
{
    return for_each_class(ctx, task.f, GROUP_CLASSES[0], GROUP_CLASSES, [&](const work &members, int side) {
        if (side <= TILED_SIDE<T>)
            return reduce_tiles(ctx, task, true, members, side);
        room<T> near = {}, far = {};
        const int splits = update_and_product<T, place::SHARED>(near, side).splits;
        (void)update_and_product<T, place::ANY>(far, side);
        /* A full block has all the registers. Two of half the size take turns with the memory instead. */
        const int threads =
            min32(side <= 256 ? GROUP_THREADS / 2 : GROUP_THREADS, splits * row_threads(side));
        return launch_in_blocks(ctx, tridiagonalize_kernel<T, place::SHARED>,
                                tridiagonalize_kernel<T, place::ANY>, task, task.f, members,
                                {far.used, near.used + int64_t(side) * (side | 1), threads});
    });
}

template <typename T>
sheaf_status spectral_kernels<T>::bidiagonalize(sheaf_context *ctx, const reduce_task &task)
{
    const int order = view_is_ragged(&task.f) ? 0 : task.f.rows;
    if (order > SAME_BITS_SIDE &&
        reducing_team(gpu_of(ctx), task.f) >= (order > STREAMED_SIDE<T> ? 1 : LEAST_TEAM))
        return reduce_spread(ctx, task);
    return for_each_class(ctx, task.f, GROUP_CLASSES[0], GROUP_CLASSES, [&](const work &members, int side) {
        if (side <= TILED_SIDE<T>)
            return reduce_tiles(ctx, task, false, members, side);
        if (side <= STREAMED_SIDE<T>)
            return stream_columns(ctx, task, members, side);
        return launch_in_blocks(ctx, bidiagonalize_kernel<T>, bidiagonalize_kernel<T>, task, task.f, members,
                                {side, 0, row_threads(side)});
    });
}

template struct spectral_kernels<compiled_type>;
