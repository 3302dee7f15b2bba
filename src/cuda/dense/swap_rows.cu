/* Row swaps, in parallel. A warp takes a strip of columns and 32 pivots at a time. Each lane traces its two
 * rows back through those swaps, so all of them move at once. */
#include "cuda/kernels.cuh"
#include "cuda/matrix.cuh"
#include "cuda/work.cuh"

namespace
{

constexpr int THREADS = 128, STRIP = 8;

/* Applies swaps start .. start + count - 1, and returns whether their pivots are rows of the strip. */
template <typename T>
DEVICE bool swap_some(const matrix<T> &strip, const matrix<int32_t> &pivots, int start, int count,
                      bool reverse)
{
    const int lane = lane_in_group();
    const int targets[] = {start + lane, lane < count ? int(pivots(start + lane, 0) - 1u) : 0};
    if (__any_sync(ALL_LANES, unsigned(targets[1]) >= unsigned(strip.rows)))
        return false;
    int sources[] = {targets[0], targets[1]};
    for (int step = 0; step < count; step++) {
        const int k = reverse ? step : count - 1 - step, row = start + k, other = shuffle(targets[1], k);
        for (int &source : sources)
            source = source == row ? other : source == other ? row : source;
    }

    /* A row in both lists moves by the first, and one named by several pivots moves by the first of those. */
    const unsigned same = __match_any_sync(ALL_LANES, lane < count ? targets[1] : -1);
    const bool moves[] = {lane < count, lane < count && unsigned(targets[1] - start) >= unsigned(count) &&
                                            __ffs(same) - 1 == lane};
    T rows[2][STRIP];
#pragma unroll
    for (int e = 0; e < 2; e++)
        read_row(rows[e], strip, moves[e] && sources[e] != targets[e] ? sources[e] : strip.rows, 0, false);
    __syncwarp();
#pragma unroll
    for (int e = 0; e < 2; e++)
        write_row(rows[e], strip, moves[e] && sources[e] != targets[e] ? targets[e] : strip.rows, 0, false);
    __syncwarp();
    return true;
}

template <typename T>
__global__ __launch_bounds__(THREADS) void swap_rows_kernel(const __grid_constant__ swap_task task,
                                                            const work members, const int strips)
{
    for_each_shared<32>(members, strips, [&](int64_t i, bool, int share, int shares) {
        const member a = view_shape(&task.a, &task.a.sizes, i), pivots = view_member(&task.pivots, i);
        const matrix<T> b = matrix_of<T>(view_member(&task.b, i));
        const int last = min(task.last, min(a.rows, a.cols)), rounds = (last - task.first + 31) / 32;
        const bool matches = pivots_match(&a, &pivots) && last <= b.rows;
        if (!b.rows || (matches && a.skipped))
            return;
        for (int64_t left = int64_t(share) * STRIP; left < b.cols; left += int64_t(shares) * STRIP) {
            const matrix<T> strip = b.block(0, left, b.rows, STRIP);
            bool valid = matches;
            for (int round = 0; valid && round < rounds; round++) {
                const int start = task.first + 32 * (task.reverse ? rounds - 1 - round : round);
                valid =
                    swap_some(strip, matrix_of<int32_t>(pivots), start, min(32, last - start), task.reverse);
            }
            if (!valid)
                fill_with_nan(strip, lane_in_group(), 32);
        }
    });
}

} // namespace

sheaf_status cuda_swap_rows(sheaf_context *ctx, const swap_task *task)
{
    return for_each_class(ctx, task->b, UNSORTED_SIDE, SHARED_CLASSES, [&](const work &members, int side) {
        const int strips = max32(1, int(divide_up(min32(side, task->b.cols), STRIP)));
        return with_type(task->b.type, [&](auto scalar) {
            return launch(
                ctx, swap_rows_kernel<decltype(scalar)>,
                shape_for(ctx, members, divide_up(members.count * strips, THREADS / 32), THREADS, 0), *task,
                members, strips);
        });
    });
}
