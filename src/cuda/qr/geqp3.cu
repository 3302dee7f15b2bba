/* QR with column pivoting. A block takes a member, in shared memory if it fits. */
#include "cuda/qr/householder.cuh"
#include "cuda/qr/kernels.cuh"
#include "cuda/tiles/scratch.cuh"

namespace
{

template <typename T>
__host__ DEVICE householder<T> lay_out(room<T> &space, const matrix<T> &a, bool copied)
{
    householder<T> job = {copied ? space.take_matrix(a.rows, a.cols) : a};
    job.norms = space.template take<real_of<T>>(a.cols + 1);
    job.order = space.template take<int>(a.cols);
    return job;
}

template <typename T, bool SHARED>
__global__ __launch_bounds__(HOUSEHOLDER_THREADS) void geqp3_kernel(const __grid_constant__ geqp3_task task,
                                                                    const work members,
                                                                    const scratch<T> memory)
{
    for_each_by_block(members, [&](int64_t i) {
        const members_at<3> at(i, task.a, task.tau, task.permutation);
        const matrix<T> a = matrix_of<T>(at.of[0]), tau = matrix_of<T>(at.of[1]);
        const matrix<int32_t> permutation = matrix_of<int32_t>(at.of[2]);
        const int steps = min(a.rows, a.cols);
        if (at.of[0].skipped || column_length(tau) < steps || column_length(permutation) < a.cols)
            return;
        room<T> space = {memory.template start<SHARED>()};
        householder<T> job = lay_out(space, a, SHARED);
        job.tau = tau;
        job.tolerance = task.tolerance;
        if (SHARED) {
            copy_matrix(job.a, a, true);
            await_copies();
            __syncthreads();
        }
        const int rank = job.factor(whole_block());
        if (SHARED)
            copy_matrix(a, job.a, false);
#pragma unroll 1
        for (int j = threadIdx.x; j < a.cols; j += blockDim.x) {
            permutation(j, 0) = job.order[j] + 1;
            if (j >= rank && j < steps)
                tau(j, 0) = T{};
        }
        if (!threadIdx.x) {
            task.ranks[i] = max(rank, 0);
            task.info[i] = rank < 0 ? SHEAF_INFO_NOT_FINITE : 0;
        }
    });
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::geqp3(sheaf_context *ctx, const geqp3_task &task)
{
    return for_each_class(ctx, task.a, SMALL_SIDE, FACTOR_CLASSES, [&](const work &members, int side) {
        const int threads = householder_threads(min32(side, task.a.rows), min32(side, task.a.cols));
        return launch_with_room(ctx, geqp3_kernel<T, true>, geqp3_kernel<T, false>, task, task.a, members,
                                side, threads, [](int rows, int cols, bool shared) {
                                    room<T> space = {};
                                    lay_out(space, {nullptr, rows, cols}, shared);
                                    return space.used;
                                });
    });
}

template struct qr_kernels<compiled_type>;
