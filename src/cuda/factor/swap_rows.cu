/* Row swaps, in parallel. A group of W lanes takes a strip of columns and W pivots at a time. Each lane
 * traces its two rows back through those swaps, so all of them move at once. The groups of a warp go their
 * own ways. */
#include "cuda/factor/kernels.cuh"
#include "cuda/tiles/matrix.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int THREADS = 128, STRIP = 8;

/* Applies swaps start .. start + count - 1, and returns whether their pivots are rows of the strip. */
template <int W, typename T>
DEVICE bool swap_some(const matrix<T> &strip, const matrix<int32_t> &pivots, int start, int count,
                      bool reverse)
{
    const int lane = lane_in_group<W>();
    const unsigned group = bit_range(lane_in_group() - lane, W);
    const int targets[] = {start + lane, lane < count ? int(pivots(start + lane, 0) - 1u) : 0};
    if (any_lane(unsigned(targets[1]) >= unsigned(strip.rows), group))
        return false;
    int sources[] = {targets[0], targets[1]};
    bool repeated = unsigned(targets[1] - start) < unsigned(count); /* then another lane moves that row */
    for (int step = 0; step < count; step++) {
        const int k = reverse ? step : count - 1 - step, row = start + k,
                  other = shuffle<W>(targets[1], k, group);
        repeated |= k < lane && other == targets[1];
        for (int &source : sources)
            source = source == row ? other : source == other ? row : source;
    }

    const bool moves[] = {lane < count && sources[0] != targets[0], lane < count && !repeated};
    T rows[2][STRIP];
#pragma unroll
    for (int e = 0; e < 2; e++)
        read_row(rows[e], strip, moves[e] ? sources[e] : -1, 0, false);
    __syncwarp(group);
#pragma unroll
    for (int e = 0; e < 2; e++)
        write_row(rows[e], strip, moves[e] ? targets[e] : -1, 0, false);
    __syncwarp(group);
    return true;
}

template <typename T, int W>
__global__ __launch_bounds__(THREADS) void swap_rows_kernel(const __grid_constant__ swap_task task,
                                                            const work members, const int strips)
{
    for_each_shared<W>(members, strips, [&](int64_t i, bool present, int share, int shares) {
        const members_at<3> at(i, task.a, task.pivots, task.b);
        const member &a = at.of[0], &pivots = at.of[1];
        const matrix<T> b = matrix_of<T>(at.of[2], present);
        const int last = min(task.last, min(a.rows, a.cols)), rounds = (last - task.first + W - 1) / W;
        const bool matches = pivots_match(&a, &pivots) && last <= max(b.rows, task.first);
        if (!b.rows || (matches && a.skipped))
            return;
        for (int64_t left = int64_t(share) * STRIP; left < b.cols; left += int64_t(shares) * STRIP) {
            const matrix<T> strip = b.block(0, left, b.rows, STRIP);
            bool valid = matches;
            for (int round = 0; valid && round < rounds; round++) {
                const int start = task.first + W * (task.reverse ? rounds - 1 - round : round);
                valid = swap_some<W>(strip, matrix_of<int32_t>(pivots), start, min(W, last - start),
                                     task.reverse);
            }
            if (!valid)
                fill_with_nan(strip, lane_in_group<W>(), W);
        }
    });
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::swap_rows(sheaf_context *ctx, const swap_task &task)
{
    return for_each_class(ctx, task.b, UNSORTED_SIDE, SHARED_CLASSES, [&](const work &members, int side) {
        const int strips = max32(1, int(divide_up(min32(side, task.b.cols), STRIP)));
        return with_class<4, 8, 16, 32>(min32(side, task.b.rows), [&](auto width) {
            const int64_t blocks = divide_up(members.count * strips, THREADS / width.value);
            return launch(ctx, swap_rows_kernel<T, width.value>, shape_for(ctx, members, blocks, THREADS, 0),
                          task, members, strips);
        });
    });
}

template struct factor_kernels<compiled_type>;
