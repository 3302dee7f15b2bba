/* Triangular solves. An upper triangle is walked backward, as a lower one.
 *
 * With many right-hand sides, a group of lanes takes a strip of as many columns, one per lane, and goes down
 * it in blocks of N rows. With a few, its lanes take a row each. Either way no group needs another. */
#include "cuda/dense/small.cuh"
#include "cuda/dense/substitute.cuh"
#include "cuda/kernels.cuh"
#include "cuda/product.cuh"

namespace
{

/* Member i, or empty matrices unless its number of columns is the calling kernel's. */
template <typename T>
struct trsm_operands {
    matrix<T> a, b;

    DEVICE trsm_operands(const trsm_task &task, int64_t i, bool present, bool few, int64_t thread,
                         int64_t threads)
    {
        const members_at<2> at(i, task.a, task.b);
        const member &triangle = at.of[0], &right = at.of[1];
        const bool mine = present && !is_empty(&right) && (right.cols <= FEW_COLUMNS) == few;
        const bool matches = trsm_matches(&triangle, &right, task.partial);
        if (mine && !matches)
            fill_with_nan(matrix_of<T>(right), thread, threads);
        b = matrix_of<T>(right, mine && matches && !triangle.skipped);
        a = matrix_of<T>(triangle);
        a.rows = a.cols = b.rows;
        if (!task.lower) {
            a = a.reversed();
            b = b.upside_down();
        }
    }
};

/* One diagonal block of a strip: B = A⁻¹·(alpha·B - `known`·X), with the rows of X just above B's. */
template <typename T, int N, bool BLOCKED>
DEVICE void solve_strip_block(const trsm_task &task, T alpha, const matrix<T> &a, const matrix<T> &strip,
                              int top, T *memory)
{
    constexpr int W = LANES<N>, PITCH = LINE_PITCH<T, N>;
    const int lane = lane_in_group<W>();
    T *triangle = memory, *tile = memory + TILE_SIZE<T, N>;
    const matrix<T> block = strip.block(top, 0, N, W).transposed(), staged = tile_like<W>(tile, block);
    start_tile<W>(triangle, PITCH, a.block(top, top, N, N), true);
    start_tile<W>(tile, ODD_PITCH<W>, block, false);

    T x[N];
    if constexpr (BLOCKED) {
        product_tile<T, W, N, 8> product;
        if (top)
            product.add(strip.block(0, 0, top, W).transposed(), false, a.block(top, 0, N, top).transposed(),
                        task.a.conjugated);
        await_tiles();
        if (top)
            product.update({tile, W, N, 1, ODD_PITCH<W>}, true, -N, W,
                           [&](T old, T sum) { return times_factor(alpha, old) - sum; });
    }
    await_tiles();
    read_row<ODD_PITCH<W>>(x, staged, lane, 0, false);
    if (!top) {
#pragma unroll
        for (int k = 0; k < N; k++)
            x[k] = times_factor(alpha, x[k]);
    }

    /* conj(A)·X = B is A·conj(X) = conj(B). */
    const tile_diagonal<N, PITCH, T> divide = {triangle};
    if (lane < N)
        divide.set(lane, make_divisor(task.unit ? from_real<T>(1) : triangle[lane * (PITCH + 1)]));
    __syncwarp();
#pragma unroll
    for (int k = 0; k < N; k++)
        x[k] = conjugate(x[k], task.a.conjugated);
    substitute_in_thread<PITCH, true>(x, triangle, warp_max(block.cols), divide);
#pragma unroll
    for (int k = 0; k < N; k++)
        x[k] = conjugate(x[k], task.a.conjugated);
    store_rows<W>(x, block, lane, 0, false, task.b.row_major ? nullptr : tile);
    __syncwarp();
}

template <typename T, int N, bool BLOCKED>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>(N == 32 ? 48 : 16)) void trsm_many_kernel(
    const __grid_constant__ trsm_task task, const work members, const T alpha, const int strips)
{
    constexpr int W = LANES<N>;
    for_each_shared<W>(members, strips, [&](int64_t i, bool present, int share, int shares) {
        const trsm_operands<T> o(task, i, present, false, int64_t(share) * W + lane_in_group<W>(),
                                 int64_t(shares) * W);
#pragma unroll 1
        for (int64_t left = int64_t(share) * W; __any_sync(ALL_LANES, left < o.b.cols);
             left += int64_t(shares) * W) {
            const matrix<T> strip = o.b.block(0, min64(left, o.b.cols), o.b.rows, W);
#pragma unroll 1
            for (int top = 0; top < (BLOCKED ? strip.rows : 1); top += N)
                solve_strip_block<T, N, BLOCKED>(task, alpha, o.a, strip, top,
                                                 group_memory<W, T>(2 * TILE_SIZE<T, N>));
        }
    });
}

template <typename T, int N>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>(8)) void trsm_few_kernel(
    const __grid_constant__ trsm_task task, const work members, const T alpha)
{
    constexpr int W = LANES<N>;
    for_each_by_group<W>(members, [&](int64_t i, bool present) {
        const int lane = lane_in_group<W>();
        const trsm_operands<T> o(task, i, present, true, lane, W);
        T *tile = needs_transposing<T, N>(task.a) ? group_memory<W, T>(TILE_SIZE<T, N>) : nullptr;
        const int cols = warp_max(o.b.cols);
        /* Only a whole warp has more than one block. */
        for (int top = 0; top < (W == 32 ? o.a.rows : 1); top += N)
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

template <typename T, int N, bool BLOCKED>
sheaf_status launch_many(sheaf_context *ctx, const trsm_task &task, const work &members, int side)
{
    const int strips = int(divide_up(min32(side, task.b.cols), LANES<N>));
    return launch(ctx, trsm_many_kernel<T, N, BLOCKED>,
                  small_shape<T, LANES<N>>(ctx, members, members.count * strips, 2 * TILE_SIZE<T, N>), task,
                  members, make_scalar<T>(task.alpha.re, task.alpha.im), strips);
}

} // namespace

template <typename T>
sheaf_status kernels<T>::trsm(sheaf_context *ctx, const trsm_task &task)
{
    const int order = view_bound(&task.a);
    if (task.b.cols <= FEW_COLUMNS || view_is_ragged(&task.b))
        TRY(with_small_class(order, [&](auto size) {
            constexpr int N = size.value;
            const work members = all_members(task.b);
            const int memory = needs_transposing<T, N>(task.a) ? TILE_SIZE<T, N> : 0;
            return launch(ctx, trsm_few_kernel<T, N>,
                          small_shape<T, LANES<N>>(ctx, members, members.count, memory), task, members,
                          make_scalar<T>(task.alpha.re, task.alpha.im));
        }));
    if (task.b.cols <= FEW_COLUMNS)
        return SHEAF_OK;

    return for_each_class(ctx, task.b, UNSORTED_SIDE, SHARED_CLASSES, [&](const work &members, int side) {
        if (min32(order, side) > SMALL_SIDE)
            return launch_many<T, SMALL_SIDE, true>(ctx, task, members, side);
        return with_small_class(min32(order, side), [&](auto size) {
            return launch_many<T, size.value, false>(ctx, task, members, side);
        });
    });
}

template struct kernels<compiled_type>;
