/* The second stage's reflectors on many columns of doubles. A warp holds 16 columns of a block's rows,
 * transposed, in the tensor cores' layout. It follows one group of sweeps through a run of waves, so half of
 * those rows stay for the next block. As in larfb.cu, each product's sums are the next one's left operand as
 * they lie. Tiles of V and T that are zero are left out. The other types have no registers to spare, or no
 * tensor cores. */
#pragma once

#include "cuda/eigen/kernels.cuh"
#include "cuda/tiles/product.cuh"

namespace
{

/* Four warps each have a tensor core, and share the loading of V and T. */
constexpr int FEWEST_WARPS = 4, MOST_WARPS = 8, STRIP = 16, TILES = BAND / 8;

/* V starts one row down, which aligns the rows of C. */
struct block_memory {
    double v[BAND][2 * BAND + 4], t[BAND][BAND + 4];
};

/* Which of a tile's 8 lines a lane's sum or operand stands for. With the pitches above, this order spreads
 * each load over all banks. */
DEVICE int line_of(int place)
{
    return place ^ place >> 2;
}

/* Sums for columns g and g + 8 of the strip. */
struct mma_tile {
    double of[2][2];

    /* Eight steps of k. b(k) is the other factor's entry for this lane's line. */
    template <typename B>
    DEVICE void add(const mma_tile &from, B b)
    {
#pragma unroll
        for (int e = 0; e < 2; e++)
            tensor_product(of[0], of[1], from.of[0][e], from.of[1][e],
                           b(line_of(2 * lane_in_group<4>() + e)));
    }
};

/* The warp's columns of C. */
struct strip {
    double *columns[2]; /* at this lane's rows; NULL past the edge */

    DEVICE void load(mma_tile (&to)[TILES], int block_row) const
    {
        const bool swapped = lane_in_group<4>() >= 2;
#pragma unroll
        for (int k = 0; k < 2 * TILES; k++) {
            const double2 x = columns[k % 2] ? pair(k, block_row) : double2{};
            to[k / 2].of[k % 2][0] = swapped ? x.y : x.x;
            to[k / 2].of[k % 2][1] = swapped ? x.x : x.y;
        }
    }

    DEVICE void store(const mma_tile (&from)[TILES], int block_row) const
    {
        const bool swapped = lane_in_group<4>() >= 2;
#pragma unroll
        for (int k = 0; k < 2 * TILES; k++)
            if (const double(&x)[2] = from[k / 2].of[k % 2]; columns[k % 2])
                pair(k, block_row) = swapped ? double2{x[1], x[0]} : double2{x[0], x[1]};
    }

    DEVICE double2 &pair(int k, int block_row) const
    {
        return *reinterpret_cast<double2 *>(columns[k % 2] + block_row * BAND + k / 2 * 8);
    }
};

/* Goes through a run's blocks, group by group. The adjoint goes the other way in both. */
template <bool ADJOINT>
struct block_cursor {
    int low, high, rows; /* the run's least and greatest step - group; block_rows_of */
    int group, step;

    DEVICE explicit block_cursor(const slide_task &task) : rows(block_rows_of(task.n))
    {
        low = task.first - (rows - 1);
        high = task.end - rows;
        enter(ADJOINT ? max(0, -high) : min(rows - 1, (rows - 1 - low) / 2));
    }

    DEVICE int first_step() const { return max(0, low + group); }
    DEVICE int last_step() const { return min(rows - 1 - group, high + group); }
    DEVICE bool is_valid() const { return group >= 0 && first_step() <= last_step(); }
    DEVICE bool ends_group() const { return step == (ADJOINT ? first_step() : last_step()); }

    DEVICE void enter(int next)
    {
        group = next;
        step = ADJOINT ? last_step() : first_step();
    }

    DEVICE void advance()
    {
        if (ends_group())
            enter(group + (ADJOINT ? 1 : -1));
        else
            step += ADJOINT ? -1 : 1;
    }
};

DEVICE void start_block(block_memory &to, const slide_task &task, int group, int step)
{
    const int64_t start =
        reflector_place(task.n, group * BAND, step) - blocks_before(task.n, task.first) * BAND * BAND;
    const int i = lane_in_group();
#pragma unroll 4
    for (int j = threadIdx.x / WARP_SIZE; j < BAND; j += blockDim.x / WARP_SIZE) {
        if (i)
            start_copy(&to.v[j][1 + j + i],
                       static_cast<const double *>(task.reflectors) + start + j * BAND + i);
        start_copy(&to.t[j][i], static_cast<const double *>(task.t) + start + j * BAND + i);
    }
}

template <bool ADJOINT>
DEVICE void reflect(const block_memory &h, mma_tile (&top)[TILES], mma_tile (&bottom)[TILES])
{
    const int own = line_of(lane_in_group() / 4);
    const auto rows = [&](int a) -> mma_tile & { return a < TILES ? top[a] : bottom[a - TILES]; };
    mma_tile w[TILES] = {}, y[TILES] = {};
#pragma unroll
    for (int down = 0; down <= TILES; down++)
#pragma unroll
        for (int b = 0; b < TILES; b++)
            w[b].add(rows(b + down), [&](int k) { return h.v[8 * b + own][8 * (b + down) + k]; });
#pragma unroll
    for (int b = 0; b < TILES; b++)
#pragma unroll
        for (int a = ADJOINT ? b : 0; a < (ADJOINT ? TILES : b + 1); a++)
            y[a].add(w[b], [&](int k) {
                return -(ADJOINT ? h.t[8 * a + own][8 * b + k] : h.t[8 * b + k][8 * a + own]);
            });
#pragma unroll
    for (int b = 0; b < TILES; b++)
#pragma unroll
        for (int a = b; a <= b + TILES; a++)
            rows(a).add(y[b], [&](int k) { return h.v[8 * b + k][8 * a + own]; });
}

template <bool ADJOINT>
__global__ __launch_bounds__(MOST_WARPS *WARP_SIZE) void slide_kernel(const __grid_constant__ slide_task task)
{
    block_memory *const blocks = shared_memory<block_memory>();
    for (int e = threadIdx.x; e < 2 * BAND * 2 * BAND; e += blockDim.x) {
        const int i = e % (2 * BAND), j = e / (2 * BAND) % BAND;
        blocks[e / (2 * BAND * BAND)].v[j][i] = i == j + 1;
    }
    __syncthreads();
    const matrix<double> c = matrix_of<double>(view_member(&task.c, 0));
    const int64_t col =
        (int64_t(blockIdx.x) * blockDim.x + threadIdx.x) / WARP_SIZE * STRIP + lane_in_group() / 4;
    strip own;
    for (int k = 0; k < 2; k++)
        own.columns[k] = col + 8 * k < c.cols ? c.address(2 * lane_in_group<4>(), int(col) + 8 * k) : nullptr;

    /* `leaving` is the half that the next block does not share. */
    mma_tile leaving[TILES], staying[TILES], coming[TILES];
    block_cursor<ADJOINT> next(task);
    start_block(blocks[0], task, next.group, next.step);
    bool fresh = true;
    for (int turn = 0; next.is_valid(); turn ^= 1) {
        const int leaves = next.group + next.step + ADJOINT, onward = ADJOINT ? -1 : 1;
        if (fresh) {
            own.load(leaving, leaves);
            own.load(staying, leaves + onward);
        }
        fresh = next.ends_group();
        next.advance();
        await_copies();
        __syncthreads();
        if (next.is_valid())
            start_block(blocks[turn ^ 1], task, next.group, next.step);
        if (!fresh)
            own.load(coming, leaves + 2 * onward);
        reflect<ADJOINT>(blocks[turn], ADJOINT ? staying : leaving, ADJOINT ? leaving : staying);
        own.store(leaving, leaves);
        if (fresh)
            own.store(staying, leaves + onward);
#pragma unroll
        for (int k = 0; k < TILES; k++) {
            leaving[k] = staying[k];
            staying[k] = coming[k];
        }
    }
}

sheaf_status slide(sheaf_context *ctx, const slide_task *task)
{
    const int64_t strips = divide_up(task->c.cols, STRIP);
    const int warps =
        int(max64(FEWEST_WARPS, min64(MOST_WARPS, divide_up(strips, gpu_of(ctx).multiprocessors))));
    return launch(ctx, task->adjoint ? slide_kernel<true> : slide_kernel<false>,
                  {divide_up(strips, warps), WARP_SIZE * warps, 2 * sizeof(block_memory)}, *task);
}

} // namespace
