/* Triangular products. A warp takes a strip of B's columns. An upper triangle is a lower one read backward,
 * and with a lower one a tile of the result needs no row below it, so the tiles are replaced from the bottom
 * up. */
#include "cuda/blas/kernels.cuh"
#include "cuda/tiles/triangle.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int THREADS = 128, STRIP = 16;

template <typename T, int ROWS>
DEVICE void multiply_strip(const matrix<T> &a, const matrix<T> &b, const trsm_task &task)
{
    constexpr int DEPTH = CURSOR_DEPTH<T>;
    const int g = lane_in_group() / 4, q = lane_in_group<4>();
    const T alpha = make_scalar<T>(task.alpha.re, task.alpha.im);
    const region shape = task.unit ? region::UNIT_LOWER : region::LOWER;
#pragma unroll 1
    for (int top = (b.rows - 1) / ROWS * ROWS; top >= 0; top -= ROWS) {
        product_tile<T, ROWS, STRIP, DEPTH> tile;
#pragma unroll 1
        for (int k = 0; k < min(b.rows, top + ROWS); k += DEPTH) {
            const cursor<T> left(a, top + g, k + q), right(b, k + q, g);
            add_rows(
                tile, [&](int i, int j) { return left(j, i, shape, task.a.conjugated); }, right);
        }
        __syncwarp();
        const cursor<T> result(b, top + g, 2 * q);
        for_each_sum(tile, [&](int i, int j, T sum) {
            if (result.has(i, j))
                result.at(i, j) = times_factor(alpha, sum + T{}); /* a zero's sign would depend on ROWS */
        });
    }
}

template <typename T, int ROWS>
__global__ __launch_bounds__(THREADS) void trmm_kernel(const __grid_constant__ trsm_task task,
                                                       const work members, const int strips)
{
    for_each_shared<WARP_SIZE>(members, strips, [&](int64_t i, bool, int share, int shares) {
        const members_at<2> at(i, task.a, task.b);
        if (at.of[0].skipped || is_empty(&at.of[1]) || !trsm_matches(&at.of[0], &at.of[1], task.partial))
            return;
        matrix<T> b = matrix_of<T>(at.of[1]), a = matrix_of<T>(at.of[0]).block(0, 0, b.rows, b.rows);
        if (!task.lower) {
            a = a.reversed();
            b = b.upside_down();
        }
        for (int64_t left = int64_t(share) * STRIP; left < b.cols; left += int64_t(shares) * STRIP)
            multiply_strip<T, ROWS>(a, b.block(0, int(left), b.rows, STRIP), task);
    });
}

} // namespace

template <typename T>
sheaf_status blas_kernels<T>::trmm(sheaf_context *ctx, const trsm_task &task)
{
    const int strips = int(divide_up(task.b.cols, STRIP));
    if (!strips || !task.b.rows)
        return SHEAF_OK;
    const work members = all_members(view_is_ragged(&task.a) ? task.a : task.b);
    return launch(ctx, task.b.rows <= 16 ? trmm_kernel<T, 16> : trmm_kernel<T, 32>,
                  shape_for(ctx, members, divide_up(members.count * strips, THREADS / WARP_SIZE), THREADS, 0),
                  task, members, strips);
}

template struct blas_kernels<compiled_type>;
