/* Q of up to 32 rows, applied one reflector at a time. A lane holds a column of C, so nothing is reduced
 * across lanes, and the group reads each reflector from shared memory. */
#include "cuda/qr/kernels.cuh"
#include "cuda/tiles/small.cuh"

namespace
{

/* Puts V in the tile with its ones and zeros, and each tau after its column. */
template <int N, typename T>
DEVICE void stage_reflectors(T *tile, const matrix<T> &v, const matrix<T> &tau, bool conjugated)
{
    const int lane = lane_in_group<N>();
    const T own_tau = lane < v.cols ? conjugate(tau(lane, 0), conjugated) : T{};
    start_tile<N>(tile, LINE_PITCH<T, N>, v, true);
    await_tiles();
    for (int j = 0; j < v.cols; j++) {
        T &element = tile[j * LINE_PITCH<T, N> + lane];
        if (lane <= j || lane >= v.rows)
            element = from_real<T>(lane == j);
        else if (traits<T>::is_complex)
            element = conjugate(element, conjugated);
    }
    tile[lane * LINE_PITCH<T, N> + N] = own_tau;
    __syncwarp();
}

/* Applies reflector j. Its leading zeros are skipped eight at a time. */
template <int N, typename T>
DEVICE void reflect_column(T (&column)[N], const T *line, int j, bool adjoint)
{
    constexpr int RUN = N < 8 ? N : 8;
    T sums[2] = {};
#pragma unroll
    for (int first = 0; first < N; first += RUN)
        if (first + RUN > j)
            read_line<N>(line, first, first + RUN, [&](int i, T x) {
                sums[i % 2] = add_product(sums[i % 2], conjugate(x), column[i]);
            });
    const T factor = -(conjugate(line[N], adjoint) * (sums[0] + sums[1]));
#pragma unroll
    for (int first = 0; first < N; first += RUN)
        if (first + RUN > j)
            read_line<N>(line, first, first + RUN,
                         [&](int i, T x) { column[i] = add_product(column[i], x, factor); });
}

template <typename T, int N>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>(16)) void reflect_kernel(
    const __grid_constant__ reflect_task task, const work members, const int strips)
{
    for_each_shared<N>(members, strips, [&](int64_t i, bool present, int share, int shares) {
        T *tile = group_memory<N, T>(TILE_SIZE<T, N>);
        const members_at<3> at(i, task.v, task.tau, task.c);
        const bool wanted = present && !at.of[0].skipped, adjoint = task.goal == APPLY_Q_ADJOINT;
        matrix<T> v = matrix_of<T>(at.of[0], wanted), c = matrix_of<T>(at.of[2], wanted).transposed();
        const matrix<T> tau = matrix_of<T>(at.of[1]);
        v.rows = c.cols = min(v.rows, c.cols);
        v.cols = min(min(v.rows, v.cols), column_length(tau));
        const int count = warp_max(v.cols), lane = lane_in_group<N>();
        T *turn = N * sizeof(T) > 32 && !task.c.row_major ? tile : nullptr;

        for (int64_t left = int64_t(share) * N; any_lane(left < c.rows); left += int64_t(shares) * N) {
            const matrix<T> strip = c.block(int(min64(left, c.rows)), 0, N, N);
            T column[N];
            if (task.goal != FORM_Q)
                load_rows<N>(column, strip, 0, false, turn);
            else
#pragma unroll
                for (int row = 0; row < N; row++)
                    column[row] = from_real<T>(row == left + lane);
            stage_reflectors<N>(tile, v, tau, task.v.conjugated);
#pragma unroll 1
            for (int step = 0; step < count; step++) {
                const int j = adjoint ? step : count - 1 - step;
                if (j < v.cols)
                    reflect_column(column, tile + j * LINE_PITCH<T, N>, j, adjoint);
            }
#pragma unroll
            for (T &x : column)
                x = x + T{}; /* a zero's sign would depend on N */
            __syncwarp();
            store_rows<N>(column, strip, lane, 0, false, turn);
        }
    });
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::reflect(sheaf_context *ctx, const reflect_task &task)
{
    if (!task.c.rows || !task.c.cols)
        return SHEAF_OK;
    return for_each_class(
        ctx, task.v, unsorted_factor_side(task.v), FACTOR_CLASSES, [&](const work &members, int side) {
            if (side > SMALL_SIDE)
                return reflect_tall(ctx, task, members, side);
            return with_small_class(side, [&](auto size) {
                constexpr int N = size.value;
                const int strips = int(divide_up(task.goal == FORM_Q ? 1 : task.c.cols, N));
                return launch(ctx, reflect_kernel<T, N>,
                              small_shape<T, N>(ctx, members, members.count * strips, TILE_SIZE<T, N>), task,
                              members, strips);
            });
        });
}

template struct qr_kernels<compiled_type>;
