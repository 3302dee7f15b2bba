/* Copies, transposes and constants. Groups of lanes share a member by tiles, with a lane per row of the
 * column-major B. A whole warp turns a row-major A round in shared memory. */
#include "cuda/blas/kernels.cuh"
#include "cuda/tiles/squares.cuh"
#include "cuda/tiles/work.cuh"
#include "steps/balance.h"

namespace
{

constexpr int THREADS = 128, TILE_COLS = 32, TILE = TILE_COLS * ODD_PITCH<WARP_SIZE>;

/* Sets one row of a tile of B, whose diagonal crosses it in column `diagonal`. */
template <int RUN, typename T>
DEVICE void assign_row(const assign_task &task, const matrix<T> &from, const matrix<T> &to, int row,
                       int64_t diagonal, int power)
{
    const int place = int(max64(-1, min64(diagonal, TILE_COLS)));
    const unsigned before = bit_range(0, max(place, 0)), after = ~bit_range(0, place + 1);
    const auto columns = [&](filling way) {
        return (task.below == way ? before : 0) | (task.above == way ? after : 0) |
               (task.diagonal == way ? ~(before | after) : 0);
    };
    const unsigned real = columns(MADE_REAL), kept = columns(KEPT) | (traits<T>::is_complex ? 0 : real);
    const unsigned written = row_mask(to, row, 0, false) & ~kept,
                   copied = written & row_mask(from, row, 0, false) & columns(COPIED),
                   constant = columns(CONSTANT);
    const T on = make_scalar<T>(task.on_diagonal.re, task.on_diagonal.im),
            off = make_scalar<T>(task.off_diagonal.re, task.off_diagonal.im);
#pragma unroll 1
    for (int first = 0; first < TILE_COLS && written >> first; first += RUN) {
        const T *source = from.address(row, first);
        T *target = to.address(row, first), values[RUN] = {};
#pragma unroll
        for (int k = 0; k < RUN; k++)
            if (copied >> first >> k & 1)
                values[k] = *stepped(source, from.col_step, k);
        if (power)
#pragma unroll
            for (T &x : values)
                x = two_power<T>(power)(x);
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            T *element = stepped(target, to.col_step, k);
            if (traits<T>::is_complex && (written & real) >> first >> k & 1)
                *element = from_real<T>(real_part(*element));
            else if (written >> first >> k & 1)
                *element = constant >> first >> k & 1 ? (first + k == place ? on : off)
                                                      : conjugate(values[k], task.a.conjugated);
        }
    }
}

__host__ DEVICE bool turns_round(const assign_task &task)
{
    return task.a.row_major && (task.below == COPIED || task.above == COPIED);
}

template <typename T, int W>
__global__ __launch_bounds__(THREADS) void assign_kernel(const __grid_constant__ assign_task task,
                                                         const work members, const int most_tiles)
{
    for_each_shared<W>(members, most_tiles, [&](int64_t i, bool present, int share, int shares) {
        if (!present || (task.only && !task.only[i]))
            return;
        const members_at<2> at(i, task.a, task.b);
        const matrix<T> a = matrix_of<T>(at.of[0]), b = matrix_of<T>(at.of[1], !at.of[0].skipped);
        const unsigned down = (b.rows + (W - 1u)) / W, across = (b.cols + (TILE_COLS - 1u)) / TILE_COLS;
        const int power = member_power(task.sizes, task.a.type, i);
        const int shift = task.backward ? b.cols - b.rows : 0, lane = lane_in_group<W>();
        for (unsigned place = share; place < down * across; place += shares) {
            const unsigned column = down == 1 ? place : place / down;
            const int top = (place - column * down) * W, left = column * TILE_COLS;
            matrix<T> from = a.block(top, left, W, TILE_COLS);
            if (from.rows <= 0 || from.cols <= 0)
                from.rows = from.cols = 0;
            if (W == WARP_SIZE && turns_round(task)) {
                T *tile = shared_memory<T>() + threadIdx.x / WARP_SIZE * TILE;
                __syncwarp();
                start_tile<WARP_SIZE>(tile, ODD_PITCH<WARP_SIZE>, from, false);
                await_tiles();
                from = tile_like<WARP_SIZE>(tile, from);
            }
            assign_row<(W == 4                      ? 4
                        : sizeof(T) == 16 || W == 8 ? 8
                                                    : 16)>(task, from, b.block(top, left, W, TILE_COLS), lane,
                                                           int64_t(top) + lane + shift - left, power);
        }
    });
}

assign_task with_column_major_b(assign_task task)
{
    if (!task.b.row_major)
        return task;
    const filling below = task.below;
    task.a = view_transposed(task.a);
    task.b = view_transposed(task.b);
    task.below = task.above;
    task.above = below;
    return task;
}

} // namespace

template <typename T>
sheaf_status blas_kernels<T>::assign(sheaf_context *ctx, const assign_task &given)
{
    const assign_task task = with_column_major_b(given);
    const view &b = task.b;
    if (!b.rows || !b.cols)
        return SHEAF_OK;
    return for_each_class(ctx, b, UNSORTED_SIDE, SHARED_CLASSES, [&](const work &members, int side) {
        /* `only` marks rare failures, so it is not worth many threads. */
        return with_class<4, 8, 16, 32>(
            task.only && side <= SMALL_SIDE ? 4 : min32(side, b.rows), [&](auto width) {
                constexpr int W = width.value;
                const int64_t tiles =
                    divide_up(min32(side, b.rows), WARP_SIZE) * divide_up(min32(side, b.cols), TILE_COLS);
                const int most_tiles = int(max64(1, min64(task.only ? tiles / 64 : tiles, MOST_BLOCKS)));
                const size_t bytes =
                    W == WARP_SIZE && turns_round(task) ? THREADS / WARP_SIZE * TILE * sizeof(T) : 0;
                return launch(ctx, assign_kernel<T, W>,
                              shape_for(ctx, members, divide_up(members.count * most_tiles, THREADS / W),
                                        THREADS, bytes),
                              task, members, most_tiles);
            });
    });
}

template struct blas_kernels<compiled_type>;
