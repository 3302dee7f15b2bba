/* Copies and identities. Warps share a member by tiles, which they transpose in shared memory where needed.
 */
#include "cuda/kernels.cuh"
#include "cuda/matrix.cuh"
#include "cuda/work.cuh"

namespace
{

constexpr int THREADS = 64, TILE = 32 * ODD_PITCH<32>;

template <typename T>
__global__ __launch_bounds__(THREADS) void copy_kernel(const __grid_constant__ view from,
                                                       const __grid_constant__ view to, const work members,
                                                       const int most_tiles, const bool identity)
{
    T *tile = shared_memory<T>() + threadIdx.x / 32 * TILE;
    for_each_shared<32>(members, most_tiles, [&](int64_t i, bool, int share, int shares) {
        const member source = view_member(&from, i), target = view_member(&to, i);
        if (source.skipped || source.rows != target.rows || source.cols != target.cols || is_empty(&source))
            return;
        const unsigned down = (source.rows - 1) / 32 + 1, across = (source.cols - 1) / 32 + 1;
        for (unsigned place = share; place < down * across; place += shares) {
            const int top = place % down * 32, left = place / down * 32, lane = lane_in_group();
            if (identity)
                for (int j = 0; j < 32; j++)
                    tile[j * ODD_PITCH<32> + lane] = from_real<T>(top + lane == left + j);
            else
                start_tile<32>(tile, ODD_PITCH<32>, matrix_of<T>(source).block(top, left, 32, 32), false);
            await_tiles();
            pair_with_tile<32>(
                tile, ODD_PITCH<32>, matrix_of<T>(target).block(top, left, 32, 32), false,
                [&](const T *in_tile, T *element) { *element = conjugate(*in_tile, from.conjugated); });
            __syncwarp();
        }
    });
}

} // namespace

template <typename T>
sheaf_status kernels<T>::copy(sheaf_context *ctx, const view &a, const view &b, bool identity)
{
    return for_each_class(ctx, a, UNSORTED_SIDE, SHARED_CLASSES, [&](const work &members, int side) {
        const int64_t tiles = divide_up(min32(side, a.rows), 32) * divide_up(min32(side, a.cols), 32);
        const int most_tiles = int(min64(tiles, MOST_BLOCKS));
        return launch(ctx, copy_kernel<T>,
                      shape_for(ctx, members, divide_up(members.count * most_tiles, THREADS / 32), THREADS,
                                THREADS / 32 * TILE * sizeof(T)),
                      a, b, members, most_tiles, identity);
    });
}

template struct kernels<compiled_type>;
