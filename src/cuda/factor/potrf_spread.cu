/* Cholesky factorization of a few matrices by the whole card. The tiles are blocked_cholesky's: 32 rows of a
 * panel. Warps draw them in order, so that all a tile needs is done or under way, and a count of the member's
 * finished tiles tells how many panels it can subtract so far. Nothing else holds the warps together, so
 * those of later panels keep the card busy while one factors a diagonal block. */
#include "cuda/factor/cholesky.cuh"
#include "cuda/factor/kernels.cuh"

namespace
{

constexpr int WARPS = 4, BLOCKS_EACH = 2;
/* With fewer members, a second block would only wait, and slow the first. */
constexpr int CROWD = 32;
/* The counts lie in lines of their own. */
constexpr int COUNT_PITCH = 32;

template <typename T>
struct spread_cholesky {
    using whole = blocked_cholesky<T>;
    static constexpr int NB = whole::NB, PITCH = whole::PITCH;
    static constexpr int WARP_MEMORY = (NB * PITCH > whole::WARP_TILE ? NB * PITCH : whole::WARP_TILE);

    matrix<T> a;
    int *finished;
    T *tile = group_memory<WARP_SIZE, T>(WARP_MEMORY);

    static __host__ DEVICE int tiles_from(int left, int order)
    {
        return (order - left + WARP_SIZE - 1) / WARP_SIZE;
    }

    /* Returns the count, once it is at least `wanted`. A warp that has more panels to go is in no hurry. */
    DEVICE int await(int wanted, int panels_left) const
    {
        int seen = 0;
        while ((seen = acquire(finished)) < wanted)
            if (panels_left > 1)
                __nanosleep(min(panels_left, 8) * 256);
        return warp_min(seen);
    }

    /* Returns the tiles of the earlier panels. */
    template <typename Product>
    DEVICE int add_panels(Product &product, int top, int left) const
    {
        int tiles = 0;
#pragma unroll 1
        for (int first = 0, end = 0; first < left; first = end) {
            const int seen = await(tiles + tiles_from(first, a.rows), (left - first) / NB);
            for (; end < left && tiles + tiles_from(end, a.rows) <= seen; end += NB)
                tiles += tiles_from(end, a.rows);
            product.add(a.block(top, first, WARP_SIZE, end - first), false,
                        a.block(left, first, NB, end - first).transposed(), true);
        }
        return tiles;
    }

    /* Puts the diagonal block in the tile, as cholesky_across_lanes keeps it. */
    DEVICE void stage_diagonal(int left) const
    {
        const int lane = lane_in_group();
        const matrix<T> block = a.block(left, left, NB, NB);
        T row[NB];
        const real_of<T> own = lane < NB ? real_part(block(lane, lane)) : 1;
        read_row(row, block, lane, 0, true);
        if (lane < NB) {
#pragma unroll
            for (int k = 0; k < NB; k++)
                tile[k * PITCH + lane] = conjugate(row[k]);
            tile[lane * (PITCH + 1)] = from_real<T>(reciprocal(own));
        }
        __syncwarp();
    }

    DEVICE void factor_tile(const report &to, int64_t i, int top, int left) const
    {
        const int cols = min(NB, a.cols - left), first = NB - cols;
        T row[NB];
        int earlier = 0;
        whole::template load_updated<16>(row, a, false, top, left, cols, tile,
                                         [&](auto &product) { earlier = add_panels(product, top, left); });
        if (top == left) {
            const cholesky_failure failure = cholesky_across_lanes<WARP_SIZE, false>(row, first, tile);
            if (!lane_in_group())
                report_failure(&to, i, failure.index ? left + failure.index : 0);
        } else {
            (void)await(earlier + 1, 0);
            stage_diagonal(left);
            whole::substitute(row, tile, 0);
        }
        store_rows<WARP_SIZE>(row, a.block(top, left, WARP_SIZE, cols), lane_in_group(), first, top == left,
                              a.has_contiguous_columns() ? nullptr : tile);
        __syncwarp();
        if (!lane_in_group())
            add_and_release(finished, 1);
    }
};

/* counts[0] deals out the tiles, by panel, member and row. */
template <typename T>
__global__ __launch_bounds__(WARPS *WARP_SIZE,
                             BLOCKS_EACH) void potrf_spread_kernel(const __grid_constant__ potrf_task task,
                                                                   int *const counts)
{
    using tiles = spread_cholesky<T>;
    const int order = task.a.rows, count = int(task.a.count);
#pragma unroll 1
    for (int left = 0, before = 0;;) {
        const int drawn = shuffle(lane_in_group() ? 0 : atomicAdd(counts, 1), 0);
        for (; left < order && drawn - before >= count * tiles::tiles_from(left, order); left += tiles::NB)
            before += count * tiles::tiles_from(left, order);
        if (left >= order)
            return;
        const int height = tiles::tiles_from(left, order), i = (drawn - before) / height;
        const tiles own = {matrix_of<T>(view_member(&task.a, i)), counts + (i + 1) * COUNT_PITCH};
        own.factor_tile(task.report, i, left + (drawn - before - i * height) * WARP_SIZE, left);
    }
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::potrf_spread(sheaf_context *ctx, const potrf_task &task)
{
    using tiles = spread_cholesky<T>;
    const size_t bytes = (task.a.count + 1) * COUNT_PITCH * sizeof(int);
    const workspace_scope scope(ctx);
    void *counts = nullptr;
    TRY(workspace_take(ctx, bytes, &counts));
    TRY(fill_bytes(ctx, counts, 0, bytes));
    const int64_t height = tiles::tiles_from(0, task.a.rows),
                  all = task.a.count * height * (task.a.rows / tiles::NB + 2) / 2;
    return launch(
        ctx, potrf_spread_kernel<T>,
        {min64(divide_up(all, WARPS), gpu_of(ctx).multiprocessors * (task.a.count < CROWD ? 1 : BLOCKS_EACH)),
         WARPS * WARP_SIZE, WARPS * tiles::WARP_MEMORY * sizeof(T)},
        task, static_cast<int *>(counts));
}

template struct factor_kernels<compiled_type>;
