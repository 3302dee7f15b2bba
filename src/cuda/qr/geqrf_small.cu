/* QR of up to 32 rows and columns, in a group of lanes. See qr_column.cuh. */
#include "cuda/qr/kernels.cuh"
#include "cuda/qr/qr_column.cuh"
#include "cuda/tiles/small.cuh"

namespace
{

/* The tile, and after it the line. The total moves the groups of a warp onto different banks. */
template <typename T, int N>
constexpr int TILE = (LANES<N> * ODD_PITCH<LANES<N>> + PACK<T> - 1) / PACK<T> *PACK<T>;
template <typename T, int N>
constexpr int MEMORY = TILE<T, N> + LANES<N> + (N < 16 ? PACK<T> : 0);

/* Takes the steps from N - LIVE on. As rows leave for the tile, it goes on with shorter loops. */
template <int LIVE, typename T, int N>
DEVICE void take_steps(qr_column<T, N> &column, T *own, T *line, int own_steps, int steps)
{
    constexpr int W = LANES<N>, RUN = LIVE > 16 ? 8 : 4;
    const int lane = lane_in_group<W>();
#pragma unroll 1
    for (int k = N - LIVE; k < min(steps, N - LIVE + RUN); k++) {
        if (lane == k)
            write_line(line, reinterpret_cast<const T(&)[LIVE]>(column.rows), 0);
        __syncwarp();
        const T alpha = line[0], product = column.template product<1, LIVE>(line);
        const real_of<T> tail = shuffle<W>(real_part(product), k);
        if (k < own_steps)
            column.check_reflector(alpha, tail, line, LIVE);
        const T factor = column.settle(column.rows[0], product, reflector<T>(alpha, tail), lane, k);
        own[k] = column.rows[0];
        read_line<N>(line, 1, LIVE,
                     [&](int i, T x) { column.rows[i - 1] = add_product(column.rows[i], x, factor); });
        column.rows[LIVE - 1] = T{};
        __syncwarp();
    }
    if constexpr (LIVE > RUN)
        take_steps<LIVE - RUN>(column, own, line, own_steps, steps);
}

template <typename T, int N>
__global__ __launch_bounds__(
    SMALL_THREADS<N>,
    small_blocks<T, N>(N * sizeof(T) > 256
                           ? 0
                           : N * int(sizeof(T)) / 4 -
                                 8)) void geqrf_small_kernel(const __grid_constant__ geqrf_task task,
                                                             const work members)
{
    constexpr int W = LANES<N>, PITCH = ODD_PITCH<W>;
    for_each_by_group<W>(members, [&](int64_t i, bool present) {
        T *tile = group_memory<W, T>(MEMORY<T, N>);
        const qr_operands<T> o(task, i, present);
        const int lane = lane_in_group<W>(), steps = warp_max(o.steps());
        T *own = tile + lane * PITCH;

        qr_column<T, N> column;
        start_tile<W>(tile, PITCH, o.a, false);
        await_tiles();
        read_row<1>(column.rows, tile_like<W>(tile, o.a).transposed(), lane, 0, false);
        column.check_range();
        take_steps<N>(column, own, tile + TILE<T, N>, o.steps(), steps);
        if (steps < o.a.rows)
#pragma unroll
            for (int row = 0; row < N - 1; row++)
                if (steps + row < o.a.rows)
                    own[steps + row] = column.finished(row);

        const bool done = !group_ballot<W>(column.needs_scaling);
        __syncwarp();
        pair_with_tile<W>(tile, PITCH, o.a.block(0, 0, done ? W : 0, W), false,
                          [](const T *in_tile, T *element) { *element = *in_tile; });
        if (done && lane < o.steps())
            o.tau(lane, 0) = column.tau;
        for (unsigned left = warp_ballot(!done && !lane); left; left &= left - 1) {
            const qr_operands<T> hard(task, shuffle(i, __ffs(left) - 1));
            factor_anywhere<T>({hard.a, hard.tau}, whole_warp());
        }
    });
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::geqrf_small(sheaf_context *ctx, const geqrf_task &task, const work &members,
                                        int side)
{
    return with_factor_class(side, [&](auto size) {
        constexpr int N = size.value;
        return launch(ctx, geqrf_small_kernel<T, N>,
                      small_shape<T, LANES<N>>(ctx, members, members.count, MEMORY<T, N>), task, members);
    });
}

template struct qr_kernels<compiled_type>;
