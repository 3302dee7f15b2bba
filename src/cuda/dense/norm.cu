/* Norms. A block takes a member, and a group of its lanes a column. */
#include "cuda/kernels.cuh"
#include "cuda/squares.cuh"
#include "cuda/work.cuh"

namespace
{

constexpr int MOST_THREADS = 1024;

/* NaN beats every number. */
template <typename R>
DEVICE R larger(R x, R y)
{
    return y > x || y != y ? y : x;
}

template <typename T>
DEVICE real_of<T> modulus_or_nan(T x)
{
    return magnitude(x) != magnitude(x) ? magnitude(x) : modulus(x);
}

/* Joins size(element) down each column by `within`, and the columns' results by `between`. */
template <typename T, typename Size, typename Within, typename Between>
DEVICE real_of<T> gather(const matrix<T> &a, bool row_major, Size size, Within within, Between between)
{
    using R = real_of<T>;
    __shared__ R by_warp[MOST_THREADS / 32];
    const int bits = row_major ? 0 : min(5, bits_for((a.rows + 3u) / 4)), lanes = 1 << bits;
    R total = 0;
    for (int64_t first = 0; first < a.cols; first += blockDim.x >> bits) {
        const int64_t j = first + (threadIdx.x >> bits);
        R column = 0;
#pragma unroll 4
        for (unsigned i = threadIdx.x & (lanes - 1); i < unsigned(j < a.cols ? a.rows : 0); i += lanes)
            column = within(column, size(a(i, int(j))));
        total = between(total, join_lanes(column, 1, lanes, within));
    }
    total = join_lanes(total, lanes, 32, between);
    __syncthreads();
    if (!lane_in_group())
        by_warp[threadIdx.x / 32] = total;
    __syncthreads();
    return join_lanes(lane_in_group() < blockDim.x / 32 ? by_warp[lane_in_group()] : 0, 1, 32, between);
}

template <typename T>
__global__ __launch_bounds__(MOST_THREADS) void norm_kernel(const __grid_constant__ norm_task task,
                                                            const work members)
{
    using R = real_of<T>;
    const auto add = [](R x, R y) { return x + y; };
    const auto most = [](R x, R y) { return larger(x, y); };
    const auto size = [](T x) { return modulus_or_nan(x); };
    for_each_by_block(members, [&](int64_t i) {
        const member m = view_member(&task.a, i);
        if (m.skipped)
            return;
        const matrix<T> a = matrix_of<T>(m), lines = task.a.row_major ? a.transposed() : a;
        R norm = 0;
        if (task.kind == SHEAF_NORM_ONE)
            norm = gather(a, task.a.row_major, size, add, most);
        else if (task.kind == SHEAF_NORM_MAX)
            norm = gather(lines, false, size, most, most);
        else
            norm = scaled_squares<R>([&](R scale) {
                       return gather(
                           lines, false, [&](T x) { return add_square(R(0), x * scale); }, add, add);
                   }).root();
        if (!threadIdx.x)
            static_cast<R *>(task.norms)[i] = norm;
    });
}

} // namespace

template <typename T>
sheaf_status kernels<T>::norm(sheaf_context *ctx, const norm_task &task)
{
    constexpr int CLASSES[] = {64, 256};
    return for_each_class(ctx, task.a, CLASSES[0], CLASSES, [&](const work &members, int side) {
        const int threads = side <= CLASSES[0] ? 32 : side <= CLASSES[1] ? 256 : MOST_THREADS;
        return launch(ctx, norm_kernel<T>, shape_for(ctx, members, members.count, threads, 0), task, members);
    });
}

template struct kernels<compiled_type>;
