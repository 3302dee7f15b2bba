/* Cholesky factorization: a group of lanes per small matrix, a block per larger one. */
#include "cuda/factor/cholesky.cuh"
#include "cuda/factor/kernels.cuh"

namespace
{

/* potrf is the task without a source. */
struct either_task : cholesky_task {
    bool in_place;

    template <typename T, int N>
    __host__ DEVICE int memory() const
    {
        return max32(factor_memory<T, N>(task.a), factor_memory<T, N>(source));
    }
};

template <typename T>
struct potrf_operands {
    matrix<T> a, l;
    bool valid;

    DEVICE potrf_operands(const either_task &job, int64_t i, bool present = true)
    {
        const member m = view_member(&job.task.a, i), source = job.in_place ? m : view_member(&job.source, i);
        valid = is_square(&m) && source.rows == m.rows && source.cols == m.cols;
        a = matrix_of<T>(source, present && valid && !m.skipped);
        l = matrix_of<T>(m, present && valid && !m.skipped);
    }
};

template <typename T, int N>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>()) void potrf_small_kernel(
    const __grid_constant__ either_task job, const work members)
{
    constexpr int W = LANES<N>;
    for_each_by_group<W>(members, [&](int64_t i, bool present) {
        T *memory = group_memory<W, T>(job.memory<T, N>());
        const potrf_operands<T> o(job, i, present);
        const int lane = lane_in_group<W>(), first = N - o.a.cols;

        T row[N];
        load_rows<W>(row, o.a, first, true, needs_transposing<T, N>(job.source) ? memory : nullptr);
        const cholesky_failure failure = cholesky_across_lanes<W, false>(row, first, memory);
        if (!job.in_place)
#pragma unroll
            for (int k = 0; k < N; k++)
                row[k] = failure.index ? not_a_number<T>() : k > first + lane ? T{} : row[k];
        store_rows<W>(row, o.l, lane, first, job.in_place,
                      needs_transposing<T, N>(job.task.a) ? memory : nullptr);
        if (present && lane == 0)
            report_failure(&job.task.report, i, o.valid ? failure.index : SHEAF_INFO_BAD_SHAPE);
    });
}

template <typename T>
DEVICE void clear_upper(const matrix<T> &l)
{
    const bool down = l.has_contiguous_columns();
    const matrix<T> lines = down ? l : l.transposed();
    for (int j = threadIdx.x / WARP_SIZE; j < l.cols; j += blockDim.x / WARP_SIZE)
#pragma unroll 1
        for (int i = (down ? 0 : j + 1) + lane_in_group(); i < (down ? j : l.rows); i += WARP_SIZE)
            lines(i, j) = T{};
}

template <typename T>
__global__ __maxnreg__(168) void potrf_blocked_kernel(const __grid_constant__ either_task job,
                                                      const work members)
{
    for_each_by_block(members, [&](int64_t i) {
        const potrf_operands<T> o(job, i);
        const cholesky_failure failure =
            blocked_cholesky<T>::factor(o.a, false, o.l, blockDim.x / WARP_SIZE, shared_memory<char>());
        if (!job.in_place)
            failure.index ? fill_with_nan(o.l, threadIdx.x, blockDim.x) : clear_upper(o.l);
        if (threadIdx.x == 0)
            report_failure(&job.task.report, i, o.valid ? failure.index : SHEAF_INFO_BAD_SHAPE);
    });
}

template <typename T>
sheaf_status potrf_small(sheaf_context *ctx, const either_task &job, const work &members, int side)
{
    return with_factor_class(side, [&](auto size) {
        constexpr int N = size.value;
        return launch(ctx, potrf_small_kernel<T, N>,
                      small_shape<T, LANES<N>>(ctx, members, members.count, job.memory<T, N>()), job,
                      members);
    });
}

template <typename T>
sheaf_status potrf_blocked(sheaf_context *ctx, const either_task &job, const work &members, int side)
{
    const int warps = blocked_cholesky<T>::warps_for(side);
    return launch(
        ctx, potrf_blocked_kernel<T>,
        shape_for(ctx, members, members.count, WARP_SIZE * warps, blocked_cholesky<T>::shared_bytes(warps)),
        job, members);
}

template <typename T>
sheaf_status factor_all(sheaf_context *ctx, const either_task &job)
{
    const view &a = job.task.a;
    return for_each_class(
        ctx, a, unsorted_factor_side(a), FACTOR_CLASSES, [&](const work &members, int side) {
            return (side <= SMALL_SIDE ? potrf_small<T> : potrf_blocked<T>)(ctx, job, members, side);
        });
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::potrf(sheaf_context *ctx, const potrf_task &task)
{
    return factor_all<T>(ctx, {{task, task.a}, true});
}

template <typename T>
sheaf_status factor_kernels<T>::cholesky(sheaf_context *ctx, const cholesky_task &task)
{
    return factor_all<T>(ctx, {task, false});
}

template struct factor_kernels<compiled_type>;
