/* Block reflectors. A warp takes a strip of C's columns and works on its transpose: Wᵀ = Cᵀ·conj(V), then
 * Yᵀ = -Wᵀ·Tᵀ, then Cᵀ += Yᵀ·Vᵀ. With the steps of k in a suitable order, each product's sums are the next
 * one's left operand as they lie, so W and Y never leave the registers, and no warp waits for another. */
#include "cuda/qr/kernels.cuh"
#include "cuda/tiles/long_sum.cuh"
#include "cuda/tiles/triangle.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

/* Strips of 32 need all registers, which makes them up to four times slower. */
constexpr int THREADS = 128, STRIP = 16;

/* to += from·Bᵀ. b(i, j) reads from a lane's corner: the row for its g, column 2q. */
template <typename T, int ROWS, int COLS, int K, int DEPTH, typename B>
DEVICE void add_chained(product_tile<T, ROWS, COLS, DEPTH> &to, const product_tile<T, ROWS, K, DEPTH> &from,
                        B b)
{
#pragma unroll
    for (int k = 0; k < K / 4; k++) {
        T x[ROWS / 8], y[COLS / 8];
#pragma unroll
        for (int i = 0; i < ROWS / 8; i++)
            x[i] = from.sum[i][k / 2][k % 2];
#pragma unroll
        for (int j = 0; j < COLS / 8; j++)
            y[j] = b(8 * j, k / 2 * 8 + k % 2);
        to.add_step(x, y);
    }
}

template <typename T, int K, bool LONG>
DEVICE void reflect_strip(const matrix<T> &v, const matrix<T> &t, const matrix<T> &c, const larfb_task &task)
{
    constexpr int DEPTH = CURSOR_DEPTH<T>;
    const int g = lane_in_group() / 4, q = lane_in_group<4>();
    const auto for_each_band = [&](auto act) {
        int top = 0;
#pragma unroll 1
        for (; top < min(K, v.rows); top += DEPTH)
            act(top, region::UNIT_LOWER);
#pragma unroll 1
        for (; top < v.rows; top += DEPTH)
            act(top, region::WHOLE);
    };

    product_tile<T, STRIP, K, DEPTH> w, y;
    long_tile<T, decltype(w)> totals;
    for_each_band([&](int top, region shape) {
        const cursor<T> reflectors(v, top + q, g);
        add_rows(w, cursor<T>(c, top + q, g),
                 [&](int i, int j) { return reflectors(i, j, shape, !task.v.conjugated); });
        if (LONG && ends_reflector_part<T>(top + DEPTH, v.rows))
            totals.take(w, top + DEPTH >= v.rows);
    });
    const cursor<T> factor(t, g, 2 * q);
    add_chained(y, w, [&](int i, int j) {
        return -factor(i, j, task.lower ? region::LOWER : region::UPPER, task.t.conjugated);
    });
    for_each_band([&](int top, region shape) {
        /* Sums 2q and 2q + 1 stand for rows q and q + 4, so that each access covers whole sectors. */
        const cursor<T> reflectors(v, top + g / 2 + g % 2 * 4, 2 * q), band(c, top + q, g);
        product_tile<T, STRIP, DEPTH, DEPTH> sums;
        for_each_sum(sums, [&](int j, int i, T &sum) { sum = band(i + i % 2 * 3, j); });
        add_chained(sums, y, [&](int i, int j) { return reflectors(i, j, shape, task.v.conjugated); });
        for_each_sum(sums, [&](int j, int i, T sum) {
            if (band.has(i + i % 2 * 3, j))
                band.at(i + i % 2 * 3, j) = sum + T{}; /* a zero's sign would depend on K */
        });
    });
}

template <typename T, int K, bool LONG>
__global__ __launch_bounds__(THREADS, (sizeof(T) == 16 || (LONG && sizeof(T) == 8)
                                           ? 2
                                           : 4)) void larfb_kernel(const __grid_constant__ larfb_task task,
                                                                   const work members, const int strips)
{
    for_each_shared<WARP_SIZE>(members, strips, [&](int64_t i, bool, int share, int shares) {
        const members_at<3> at(i, task.v, task.t, task.c);
        matrix<T> v = matrix_of<T>(at.of[0], !at.of[0].skipped), t = matrix_of<T>(at.of[1]),
                  c = matrix_of<T>(at.of[2]);
        v.rows = c.rows = min(v.rows, c.rows);
        v.cols = t.rows = t.cols = min(min(v.rows, v.cols), min(K, min(t.rows, t.cols)));
        for (int64_t left = int64_t(share) * STRIP; v.cols && left < c.cols; left += int64_t(shares) * STRIP)
            reflect_strip<T, K, LONG>(v, t, c.block(0, int(left), c.rows, STRIP), task);
    });
}

template <typename T, int K>
sheaf_status launch_strips(sheaf_context *ctx, const larfb_task &task)
{
    const int strips = int(divide_up(task.c.cols, STRIP));
    const work members = all_members(view_is_ragged(&task.v) ? task.v : task.c);
    return launch(
        ctx, task.v.rows > PLAIN_REFLECTOR_ROWS<T> ? larfb_kernel<T, K, true> : larfb_kernel<T, K, false>,
        shape_for(ctx, members, divide_up(members.count * strips, THREADS / WARP_SIZE), THREADS, 0), task,
        members, strips);
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::larfb(sheaf_context *ctx, const larfb_task &task)
{
    if (!task.c.rows || !task.c.cols)
        return SHEAF_OK;
    if (min32(task.v.rows, task.v.cols) <= 16)
        return launch_strips<T, 16>(ctx, task);
    return launch_strips<T, SHEAF_QR_BLOCK>(ctx, task);
}

template struct qr_kernels<compiled_type>;
