/* The T of a block reflector. A warp takes a member, and forms G = Vᴴ·V by tiles. Then each lane has a row of
 * T, which depends on no other: T(i, j) = -tau(j)·Σ T(i, l)·G(l, j) over l < j. */
#include "cuda/qr/kernels.cuh"
#include "cuda/tiles/long_sum.cuh"
#include "cuda/tiles/triangle.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int THREADS = 64;
/* A tile of G has each column's tau in its last place. */
template <typename T, int N>
constexpr int PITCH = N + PACK<T>;

/* Writes the tile of G at (top, left), which is not below the diagonal, to `to`. */
template <int N, bool LONG, typename T>
DEVICE void form_gram(const matrix<T> &to, const matrix<T> &v, bool conjugated, int top, int left)
{
    constexpr int DEPTH = CURSOR_DEPTH<T>;
    const int g = lane_in_group() / 4, q = lane_in_group<4>();
    product_tile<T, N, N, DEPTH> tile;
    long_tile<T, decltype(tile)> totals;
    const auto add_from = [&](int row, region shape, int first_col) {
        const cursor<T> a(v, row + q, first_col + g), b(v, row + q, left + g);
        add_rows(
            tile, [&](int i, int j) { return a(i, j, shape, !conjugated); },
            [&](int i, int j) { return b(i, j, shape, conjugated); });
        if (LONG && ends_reflector_part<T>(row + DEPTH, v.rows))
            totals.take(tile, row + DEPTH >= v.rows);
    };
    int row = left;
#pragma unroll 1
    for (; row < v.rows && (top < left || row < left + N); row += DEPTH)
        add_from(row, region::UNIT_LOWER, top);
#pragma unroll 1
    for (; row < v.rows; row += DEPTH) /* the usual case, with half the loads */
        add_from(row, region::WHOLE, left);
    const cursor<T> result(to, g, 2 * q);
    for_each_sum(tile, [&](int i, int j, T sum) {
        if (result.has(i, j))
            result.at(i, j) = sum;
    });
}

/* Replaces G by T in the tile at (top, left). The tiles left of it hold T, and those below it G. */
template <int N, typename T>
DEVICE void finish_tile(const matrix<T> &t, const T *gram, int top, int left)
{
    const int lane = lane_in_group(), i = top + lane, cols = min(N, t.cols - left);
    const bool inside = lane < N && i < t.rows;
    T row[N];
#pragma unroll
    for (int j = 0; j < N; j++)
        row[j] = from_real<T>(i == left + j ? -1 : 0);
#pragma unroll 1
    for (int l = top; l < left; l++) {
        const T factor = t(i, l);
        const cursor<T> line(t, l, left);
#pragma unroll
        for (int j = 0; j < N; j++)
            row[j] = add_product(row[j], factor, line(0, j));
    }
#pragma unroll
    for (int j = 0; j < N; j++) {
        const T *column = gram + j * PITCH<T, N>;
        T sums[2] = {row[j], T{}};
        read_line<N>(column, 0, j, [&](int l, T x) { sums[l % 2] = add_product(sums[l % 2], row[l], x); });
        row[j] = i > left + j ? T{} : T{} - column[N] * (sums[0] + sums[1]);
    }
    __syncwarp();
    write_row(row, t.block(top, left, N, cols), inside ? lane : -1, 0, false);
    __syncwarp();
}

template <typename T, int N, bool LONG>
__global__ __launch_bounds__(THREADS) void larft_kernel(const __grid_constant__ larft_task task,
                                                        const work members)
{
    T *gram = shared_memory<T>() + threadIdx.x / WARP_SIZE * N * PITCH<T, N>;
    for_each_by_group<WARP_SIZE>(members, [&](int64_t member, bool) {
        const members_at<3> at(member, task.v, task.tau, task.t);
        matrix<T> v = matrix_of<T>(at.of[0], !at.of[0].skipped), tau = matrix_of<T>(at.of[1]),
                  t = matrix_of<T>(at.of[2]);
        const int k = min(min(min(v.rows, v.cols), column_length(tau)), min(t.rows, t.cols)),
                  lane = lane_in_group();
        v.cols = tau.rows = t.rows = t.cols = k;
        if (task.backward) {
            v = v.reversed();
            tau = tau.upside_down();
            t = t.reversed();
        }
#pragma unroll 1
        for (int left = 0; left < k; left += N) {
            if (lane < N)
                gram[lane * PITCH<T, N> + N] = left + lane < k ? tau(left + lane, 0) : T{};
#pragma unroll 1
            for (int top = 0; top <= left; top += N)
                form_gram<N, LONG>(top < left ? t.block(top, left, N, N)
                                              : matrix<T>{gram, N, N, 1, PITCH<T, N>},
                                   v, task.v.conjugated, top, left);
            __syncwarp();
#pragma unroll 1
            for (int top = 0; top < k; top += N)
                finish_tile<N>(t, gram, top, left);
        }
    });
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::larft(sheaf_context *ctx, const larft_task &task)
{
    const work members = all_members(task.v);
    return with_class<16, 32>(min32(task.v.rows, task.v.cols), [&](auto size) {
        constexpr int N = size.value, WARPS = THREADS / WARP_SIZE;
        return launch(
            ctx, task.v.rows > PLAIN_REFLECTOR_ROWS<T> ? larft_kernel<T, N, true> : larft_kernel<T, N, false>,
            shape_for(ctx, members, divide_up(members.count, WARPS), THREADS,
                      WARPS * N * PITCH<T, N> * sizeof(T)),
            task, members);
    });
}

template struct qr_kernels<compiled_type>;
