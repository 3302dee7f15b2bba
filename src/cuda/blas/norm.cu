/* Norms. A block takes a member, and a group of its lanes a column. */
#include "cuda/blas/kernels.cuh"
#include "cuda/tiles/long_sum.cuh"
#include "cuda/tiles/squares.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int MOST_THREADS = 1024;

/* It gathers numbers as long_sum does. NaN beats every number. */
template <typename R>
struct largest {
    R total = 0;

    DEVICE void add(R x) { total = x > total || x != x ? x : total; }
};

/* Gathers the numbers of the lanes whose own differ in the bits from `first` up to `end`. */
template <typename Gatherer, typename R>
DEVICE R gather_lanes(R x, int first, int end)
{
    return join_lanes(x, first, end, [](R own, R other) {
        Gatherer both = {own};
        both.add(other);
        return both.total;
    });
}

template <typename T>
DEVICE real_of<T> modulus_or_nan(T x)
{
    return magnitude(x) != magnitude(x) ? magnitude(x) : modulus(x);
}

/* Gathers size(element) down each column by `Within`, and the columns' results by `Between`. */
template <typename Within, typename Between, typename T, typename Size>
DEVICE real_of<T> gather(const matrix<T> &a, bool row_major, Size size)
{
    using R = real_of<T>;
    __shared__ R by_warp[MOST_THREADS / WARP_SIZE];
    const int bits = row_major ? 0 : min(5, bits_for((a.rows + 3u) / 4)), lanes = 1 << bits;
    Between columns;
    for (int64_t first = 0; first < a.cols; first += blockDim.x >> bits) {
        const int64_t j = first + (threadIdx.x >> bits);
        Within column;
#pragma unroll 4
        for (unsigned i = threadIdx.x & (lanes - 1); i < unsigned(j < a.cols ? a.rows : 0); i += lanes)
            column.add(size(a(i, int(j))));
        columns.add(gather_lanes<Within>(column.total, 1, lanes));
    }
    const R total = gather_lanes<Between>(columns.total, lanes, WARP_SIZE);
    __syncthreads();
    if (!lane_in_group())
        by_warp[threadIdx.x / WARP_SIZE] = total;
    __syncthreads();
    return gather_lanes<Between>(lane_in_group() < blockDim.x / WARP_SIZE ? by_warp[lane_in_group()] : R(0),
                                 1, WARP_SIZE);
}

template <typename T>
__global__ __launch_bounds__(MOST_THREADS) void norm_kernel(const __grid_constant__ norm_task task,
                                                            const work members)
{
    using R = real_of<T>;
    const auto size = [](T x) { return modulus_or_nan(x); };
    for_each_by_block(members, [&](int64_t i) {
        const member m = view_member(&task.a, i);
        if (m.skipped)
            return;
        const matrix<T> a = matrix_of<T>(m), lines = task.a.row_major ? a.transposed() : a;
        R norm = 0;
        if (task.kind == SHEAF_NORM_ONE)
            norm = gather<long_sum<R>, largest<R>>(a, task.a.row_major, size);
        else if (task.kind == SHEAF_NORM_MAX)
            norm = gather<largest<R>, largest<R>>(lines, false, size);
        else
            norm = scaled_squares<R>([&](R scale) {
                       return gather<long_sum<R>, long_sum<R>>(
                           lines, false, [&](T x) { return add_square(R(0), x * scale); });
                   }).root();
        if (!threadIdx.x)
            static_cast<R *>(task.norms)[i] = norm;
    });
}

} // namespace

template <typename T>
sheaf_status blas_kernels<T>::norm(sheaf_context *ctx, const norm_task &task)
{
    constexpr int CLASSES[] = {64, 256};
    return for_each_class(ctx, task.a, CLASSES[0], CLASSES, [&](const work &members, int side) {
        const int threads = side <= CLASSES[0] ? WARP_SIZE : side <= CLASSES[1] ? 256 : MOST_THREADS;
        return launch(ctx, norm_kernel<T>, shape_for(ctx, members, members.count, threads, 0), task, members);
    });
}

template struct blas_kernels<compiled_type>;
