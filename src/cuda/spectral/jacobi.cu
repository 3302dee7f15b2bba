/* All steps of the smallest eigenproblems and SVDs in one kernel. A thread takes a member, as a group of one,
 * and works in shared memory. An SVD that Jacobi's method cannot settle takes the usual steps there. */
#include "cuda/spectral/finish.cuh"
#include "cuda/spectral/jacobi.cuh"
#include "cuda/spectral/kernels.cuh"
#include "cuda/spectral/prepare.cuh"
#include "cuda/spectral/reduce.cuh"

namespace
{

/* F ends as the vectors: the only ones if HERMITIAN, and else the left ones. */
template <typename T, int N, bool HERMITIAN>
struct tiny_problem {
    using chase = iteration<T, rotation_log<true, 1>, true>;

    matrix<T> f, right;
    matrix<real> d;

    __host__ DEVICE tiny_problem(room<T> &space, int n)
        : f{space.take(N * N), n, n, 1, N}, right{HERMITIAN ? f.data : space.take(N * N), n, n, 1, N},
          d{space.template take<real>(N), n, 1, 1, N}
    {
    }

    static int64_t elements()
    {
        room<T> iterating = {};
        (void)tiny_problem(iterating, N);
        room<T> finishing = iterating;
        real *keys = nullptr;
        lay_out(finishing, N, &keys);
        (void)chase(iterating, N);
        return HERMITIAN ? finishing.used : max64(finishing.used, iterating.used + 1 + 3 * N);
    }

    /* Returns false, and leaves F as it is, if the method has failed. */
    DEVICE bool solve_in_registers() const
    {
        jacobi_matrix<T, N> own;
#pragma unroll
        for (int j = 0; j < N; j++) {
            read_row<1>(own.a[j], f.transposed(), j, 0, false);
#pragma unroll
            for (int row = 0; row < N; row++)
                own.v[j][row] = from_real<T>(row == j);
        }
        if (!(HERMITIAN ? own.find_eigenvalues() : own.find_singular_values(f.rows)))
            return false;
#pragma unroll
        for (int j = 0; j < N; j++) {
            d(j, 0) = own.d[j];
#pragma unroll
            for (int i = 0; i < N; i++) {
                right(i, j) = own.v[j][i];
                if (!HERMITIAN)
                    f(i, j) = own.a[j][i];
            }
        }
        return true;
    }

    /* For a whole warp, in which n is 0 for the members that are done. Returns whether it has converged. */
    DEVICE bool solve_by_steps(const thread_group<true> &one, room<T> space, int n, bool has_vectors) const
    {
        space.take(reinterpret_cast<uintptr_t>(space.take(0)) / sizeof(T) % 2); /* turns are aligned */
        const chase own(space, N);
        const int side = has_vectors ? n : 0;
        const reduction<T> o = {f.block(0, 0, n, n),         right.block(0, 0, side, side),
                                {space.take(N), n, 1, 1, N}, {space.take(N), n, 1, 1, N},
                                {own.d, n, 1, 1, N},         {own.e, n, 1, 1, N}};
        const matrix<T> left = f.block(0, 0, side, side);
        bidiagonalize_member<place::WARP>(one, o, space.take(N));
        if (n)
            own.e[n - 1] = 0;
        form_product<place::WARP>(one, left, o.left_tau.data, 0);
        form_product<place::WARP>(one, o.right, o.right_tau.data, 1);
        const bool converged = iterate_member(one, own, n, [&](int which) { return which ? left : o.right; });
        one.share(0, n, [&](int j) { d(j, 0) = own.d[j]; });
        return converged;
    }
};

template <typename T, int N, bool HERMITIAN>
__global__ __launch_bounds__(SMALL_GROUP_BLOCK) void jacobi_kernel(const __grid_constant__ spectrum_task task,
                                                                   const work members,
                                                                   const group_plan<T> plan)
{
    const group_plan<T> alone = {plan.memory, 1};
    for_each_by_thread_group<place::WARP>(
        members, alone, [&](int64_t i, bool present, const thread_group<true> &one, room<T> space) {
            const member a = view_member(&task.a, i);
            const bool wanted = present && !a.skipped, has_vectors = task.left.rows || task.right.rows;
            const tiny_problem<T, N, HERMITIAN> own(space, wanted ? a.rows : 0);
            const balanced_copy<T> copy =
                prepare_member(one, a, present, HERMITIAN, task.a.conjugated, own.f);
            bool done = copy.failure || own.solve_in_registers();
            if constexpr (!HERMITIAN)
                if (any_lane(!done))
                    done = own.solve_by_steps(one, space, done ? 0 : a.rows, has_vectors);
            finish_member(
                one, space, task, i, a, wanted, own.d, has_vectors ? own.right : own.right.block(0, 0, 0, 0),
                [&] { return own.f; }, copy.power, done ? copy.failure : SHEAF_INFO_NO_CONVERGENCE);
        });
}

template <typename T, bool HERMITIAN>
sheaf_status launch_jacobi(sheaf_context *ctx, const spectrum_task &task)
{
    return for_each_class(ctx, task.a, GROUP_CLASSES[0], GROUP_CLASSES, [&](const work &members, int) {
        return with_class<3, JACOBI_SIDE>(task.a.rows, [&](auto size) {
            return launch_in_warps(ctx, jacobi_kernel<T, size.value, HERMITIAN>, task, members,
                                   tiny_problem<T, size.value, HERMITIAN>::elements(), 1);
        });
    });
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::jacobi(sheaf_context *ctx, const spectrum_task &task)
{
    return task.hermitian ? launch_jacobi<T, true>(ctx, task) : launch_jacobi<T, false>(ctx, task);
}

template struct spectral_kernels<compiled_type>;
