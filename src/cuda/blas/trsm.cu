/* Triangular solves: the choice of kernel, and those in which a group of lanes works alone. With a few
 * right-hand sides its lanes take a row each, in blocks of N rows. With more, and a small triangle, they take
 * a column each. */
#include "cuda/blas/kernels.cuh"
#include "cuda/blas/trsm.cuh"
#include "cuda/tiles/small.cuh"
#include "cuda/tiles/substitute.cuh"

namespace
{

/* With more members than this for each multiprocessor, a warp for each keeps the card as busy. */
constexpr int CREWS_EACH = 6;

/* Solves for a strip of as many columns as the group has lanes. */
template <typename T, int N>
DEVICE void solve_strip(const trsm_task &task, T alpha, const matrix<T> &a, const matrix<T> &strip, T *memory)
{
    constexpr int W = LANES<N>, PITCH = LINE_PITCH<T, N>;
    const int lane = lane_in_group<W>();
    T *triangle = memory, *tile = memory + TILE_SIZE<T, N>;
    const matrix<T> block = strip.transposed();
    start_tile<W>(triangle, PITCH, a, true);
    T x[N];
    load_rows<W>(x, block, 0, false, tile);

    /* conj(A)·X = B is A·conj(X) = conj(B). */
    const tile_diagonal<N, PITCH, T> divide = {triangle};
    divide.set(lane, make_divisor(task.unit ? from_real<T>(1) : triangle[lane * (PITCH + 1)]));
    __syncwarp();
#pragma unroll
    for (int k = 0; k < N; k++)
        x[k] = conjugate(times_factor(alpha, x[k]), task.a.conjugated);
    substitute_in_thread<PITCH, true>(x, triangle, 0, warp_max(block.cols), divide);
#pragma unroll
    for (int k = 0; k < N; k++)
        x[k] = conjugate(x[k], task.a.conjugated);
    store_rows<W>(x, block, lane, 0, false, task.b.row_major ? nullptr : tile);
    __syncwarp();
}

template <typename T, int N>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>(N == 32 ? 48 : 16)) void trsm_small_kernel(
    const __grid_constant__ trsm_task task, const work members, const T alpha, const int strips)
{
    constexpr int W = LANES<N>;
    for_each_shared<W>(members, strips, [&](int64_t i, bool present, int share, int shares) {
        const trsm_operands<T> o(task, i, present, trsm_shape::SMALL, 0, 0);
#pragma unroll 1
        for (int64_t left = int64_t(share) * W; any_lane(left < o.b.cols); left += int64_t(shares) * W)
            solve_strip<T, N>(task, alpha, o.a, o.b.block(0, min64(left, o.b.cols), N, W),
                              group_memory<W, T>(2 * TILE_SIZE<T, N>));
    });
}

template <typename T, int N>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>(8)) void trsm_few_kernel(
    const __grid_constant__ trsm_task task, const work members, const T alpha)
{
    constexpr int W = LANES<N>;
    for_each_by_group<W>(members, [&](int64_t i, bool present) {
        const int lane = lane_in_group<W>();
        const trsm_operands<T> o(task, i, present, trsm_shape::FEW_COLUMNS, lane, W);
        T *tile = needs_transposing<T, N>(task.a) ? group_memory<W, T>(TILE_SIZE<T, N>) : nullptr;
        const int cols = warp_max(o.b.cols);
        /* Only a whole warp has more than one block. */
        for (int top = 0; top < (W == WARP_SIZE ? o.a.rows : 1); top += N)
            for (int left = 0; left <= top; left += N) {
                const matrix<T> block = o.a.block(top, left, N, N);
                const bool diagonal = left == top, own_row = lane < block.rows;
                const T pivot = diagonal && own_row && !task.unit ? block(lane, lane) : from_real<T>(1);
                T row[N];
                load_rows<W>(row, block, 0, diagonal, tile);
                const divisor<T> by = make_divisor(conjugate(pivot, task.a.conjugated));
                const auto entry = [&](int j) { return conjugate(row[j], task.a.conjugated); };
#pragma unroll 1
                for (int c = 0; c < cols; c++) {
                    const bool inside = own_row && c < o.b.cols;
                    T x[1] = {inside ? o.b(top + lane, c) : T{}};
                    if (!left)
                        x[0] = times_factor(alpha, x[0]);
                    if (diagonal)
                        substitute_across_lanes<N, W, true>(x, block.rows, entry, by);
                    else {
                        const T known = o.b(left + lane, c);
#pragma unroll
                        for (int j = 0; j < N; j++)
                            x[0] = add_product(x[0], -entry(j), shuffle<W>(known, j));
                    }
                    if (inside)
                        o.b(top + lane, c) = x[0];
                }
            }
    });
}

/* The same with a warp for each block of rows, which ends a member sooner. Its diagonal block waits in the
 * registers, and each of the others comes to its tile while the rows that it multiplies are solved. */
template <typename T, int COLS>
__global__ __launch_bounds__(TRIANGULAR_LIMIT) void trsm_crew_kernel(const __grid_constant__ trsm_task task,
                                                                     const work members, const T alpha)
{
    constexpr int N = WARP_SIZE, PITCH = ODD_PITCH<N>;
    const int lane = lane_in_group(), top = threadIdx.x - lane;
    T *const known = shared_memory<T>(), *const tile = known + FEW_COLUMNS * blockDim.x + top * PITCH;
    const auto flip = [&](T entry) { return conjugate(entry, task.a.conjugated); };
    for_each_by_block(members, [&](int64_t i) {
        const trsm_operands<T> o(task, i, true, trsm_shape::FEW_COLUMNS, threadIdx.x, blockDim.x);
        const int first = min(top, o.a.rows);
        const matrix<T> band = o.a.block(first, 0, N, top + N), own = o.b.block(first, 0, N, COLS);
        T x[COLS], row[N];
        read_row(x, own, lane, 0, false);
        const T pivot = lane < band.rows && !task.unit ? band(lane, top + lane) : from_real<T>(1);
        load_rows<N>(row, band.block(0, first, N, N), 0, true, tile);
        const divisor<T> by = make_divisor(flip(pivot));
#pragma unroll
        for (T &entry : x)
            entry = times_factor(alpha, entry);
#pragma unroll 1
        for (int left = 0; left < o.a.rows; left += N) {
            if (left < top)
                start_tile<N>(tile, PITCH, band.block(0, left, N, N), false);
            if (left == top) {
                substitute_across_lanes<N, N, true>(
                    x, band.rows, [&](int j) { return flip(row[j]); }, by);
#pragma unroll
                for (int c = 0; c < COLS; c++)
                    known[c * blockDim.x + threadIdx.x] = x[c];
            }
            await_copies();
            __syncthreads();
#pragma unroll 4
            for (int j = 0; left < top && j < N; j++) {
                const T factor = -flip(tile[j * PITCH + lane]);
#pragma unroll
                for (int c = 0; c < COLS; c++)
                    x[c] = add_product(x[c], factor, known[c * blockDim.x + left + j]);
            }
            __syncwarp();
        }
        write_row(x, own, lane, 0, false);
    });
}

template <typename T>
sheaf_status trsm_few(sheaf_context *ctx, const trsm_task &task)
{
    const int threads = int(divide_up(task.a.rows, WARP_SIZE)) * WARP_SIZE;
    const size_t bytes = threads * (FEW_COLUMNS + ODD_PITCH<WARP_SIZE>)*sizeof(T);
    if (threads > WARP_SIZE && threads <= TRIANGULAR_LIMIT && !view_is_ragged(&task.a) &&
        !view_is_ragged(&task.b) && !task.a.selective && bytes <= size_t(gpu_of(ctx).shared_limit) &&
        task.b.count <= gpu_of(ctx).multiprocessors * CREWS_EACH)
        return launch(ctx, task.b.cols > 1 ? trsm_crew_kernel<T, FEW_COLUMNS> : trsm_crew_kernel<T, 1>,
                      {task.b.count, threads, bytes}, task, all_members(task.b),
                      make_scalar<T>(task.alpha.re, task.alpha.im));
    return with_small_class(view_bound(&task.a), [&](auto size) {
        constexpr int N = size.value;
        const work members = all_members(task.b);
        const int memory = needs_transposing<T, N>(task.a) ? TILE_SIZE<T, N> : 0;
        return launch(ctx, trsm_few_kernel<T, N>,
                      small_shape<T, LANES<N>>(ctx, members, members.count, memory), task, members,
                      make_scalar<T>(task.alpha.re, task.alpha.im));
    });
}

template <typename T>
sheaf_status trsm_small(sheaf_context *ctx, const trsm_task &task, const work &members, int side)
{
    return with_small_class(min32(view_bound(&task.a), side), [&](auto size) {
        constexpr int N = size.value;
        const int strips = int(divide_up(min32(side, task.b.cols), LANES<N>));
        return launch(ctx, trsm_small_kernel<T, N>,
                      small_shape<T, LANES<N>>(ctx, members, members.count * strips, 2 * TILE_SIZE<T, N>),
                      task, members, make_scalar<T>(task.alpha.re, task.alpha.im), strips);
    });
}

} // namespace

template <typename T>
sheaf_status blas_kernels<T>::trsm(sheaf_context *ctx, const trsm_task &task)
{
    /* A ragged batch may hold every shape up to that of its bounds. */
    const bool ragged = view_is_ragged(&task.a) || view_is_ragged(&task.b);
    if (ragged || task.b.cols <= FEW_COLUMNS)
        TRY(trsm_few<T>(ctx, task));
    if (task.b.cols <= FEW_COLUMNS)
        return SHEAF_OK;
    return for_each_class(ctx, task.b, UNSORTED_SIDE, SHARED_CLASSES, [&](const work &members, int side) {
        const bool blocked = min32(task.b.rows, side) > SMALL_SIDE;
        if (blocked)
            TRY(trsm_blocked(ctx, task, members, side));
        return ragged || !blocked ? trsm_small<T>(ctx, task, members, side) : SHEAF_OK;
    });
}

template struct blas_kernels<compiled_type>;
