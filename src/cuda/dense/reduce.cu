/* The reductions as kernels of their own. The matrix lies in shared memory if it fits. */
#include "cuda/dense/reduce.cuh"
#include "cuda/kernels.cuh"

namespace
{

template <typename T>
DEVICE reduction<T> reduction_of(const reduce_task &task, int64_t i, bool present)
{
    reduction<T> o = {
        matrix_of<T>(view_member(&task.f, i), present), matrix_of<T>(view_member(&task.right, i), present),
        matrix_of<T>(view_member(&task.left_tau, i)),   matrix_of<T>(view_member(&task.right_tau, i)),
        matrix_of<real_of<T>>(view_member(&task.d, i)), matrix_of<real_of<T>>(view_member(&task.e, i))};
    o.f.row_step = o.right.row_step = 1;
    return o;
}

template <typename T, place WHERE>
__global__ __launch_bounds__(CREW_THREADS,
                             WHERE == place::WARP && sizeof(T) < 16
                                 ? 2
                                 : 1) void tridiagonalize_kernel(const __grid_constant__ reduce_task task,
                                                                 const work members, const crew_plan<T> plan)
{
    constexpr bool SMALL = WHERE == place::WARP;
    for_each_by_crew<WHERE>(
        members, plan, [&](int64_t member, bool present, const crew<SMALL> &all, room<T> space) {
            const reduction<T> o = reduction_of<T>(task, member, present);
            const update_and_product<T, WHERE> s(space, o.f.rows);
            tridiagonalize_member(all, o, o.working_matrix(all, space, WHERE != place::ANY), s);
        });
}

template <typename T, place WHERE>
__global__ __launch_bounds__(CREW_THREADS,
                             WHERE == place::WARP && sizeof(T) < 16
                                 ? 2
                                 : 1) void bidiagonalize_kernel(const __grid_constant__ reduce_task task,
                                                                const work members, const crew_plan<T> plan)
{
    constexpr bool SMALL = WHERE == place::WARP;
    for_each_by_crew<WHERE>(
        members, plan, [&](int64_t member, bool present, const crew<SMALL> &all, room<T> space) {
            const reduction<T> o = reduction_of<T>(task, member, present);
            const int n = o.f.rows, steps = all.longest(n);
            T *u = space.take(n);
            const matrix<T> a = o.working_matrix(all, space, WHERE != place::ANY);
            all.share(0, n, [&](int i) { o.keep_right(i, 0, T{}); });

#pragma unroll 1
            for (int k = 0; k < steps; k++) {
                all.share(k, n, [&](int i) { u[i] = a(i, k); });
                const reflector<T> down = make_reflector(all, u, k, n);
                all.share(k, n, [&](int i) { o.f(i, k) = u[i]; });
                reflect_columns<WHERE>(all, a, k, k + 1, u, down.tau,
                                       n > SAME_BITS_SIDE && WHERE == place::ANY);

                /* The transpose's reflector, which acts on A as its conjugate. */
                all.share(k + 1, n, [&](int j) { u[j] = a(k, j); });
                const reflector<T> across = make_reflector(all, u, k + 1, n);
                all.share(0, k + 1 < n ? n : 0,
                          [&](int j) { o.keep_right(j, k + 1, j > k ? conjugate(u[j]) : T{}); });
                reflect_columns<WHERE>(all, a.transposed(), k + 1, k + 1, u, across.tau, false);
                if (!all.rank && k < n) {
                    o.d(k, 0) = down.beta;
                    o.e(k, 0) = across.beta;
                    o.left_tau(k, 0) = down.tau;
                    o.right_tau(k, 0) = conjugate(across.tau);
                }
            }
        });
}

} // namespace

template <typename T>
sheaf_status spectral<T>::tridiagonalize(sheaf_context *ctx, const reduce_task &task)
{
    return launch_crews(ctx, tridiagonalize_kernel<T, place::WARP>, tridiagonalize_kernel<T, place::SHARED>,
                        tridiagonalize_kernel<T, place::ANY>, task, task.f, [](int side) {
                            room<T> near = {}, far = {};
                            const int splits = update_and_product<T, place::SHARED>(near, side).splits;
                            (void)update_and_product<T, place::ANY>(far, side);
                            /* A full block has all the registers. Two of half the size take turns with the
                             * memory instead. */
                            const crew_needs needs = {far.used, near.used + int64_t(side) * (side | 1),
                                                      min32(side <= 256 ? CREW_THREADS / 2 : CREW_THREADS,
                                                            splits * row_threads(side))};
                            return needs;
                        });
}

template <typename T>
sheaf_status spectral<T>::bidiagonalize(sheaf_context *ctx, const reduce_task &task)
{
    return launch_crews(ctx, bidiagonalize_kernel<T, place::WARP>, bidiagonalize_kernel<T, place::SHARED>,
                        bidiagonalize_kernel<T, place::ANY>, task, task.f, [](int side) {
                            return crew_needs{side, side + int64_t(side) * (side | 1), row_threads(side)};
                        });
}

template struct spectral<compiled_type>;
