/* A sparse matrix times vectors.
 *
 * If the rows of CSR are known to be even, a few lanes take each. Otherwise it is cut into tiles of equal
 * work, counting rows and entries alike. A block streams a tile's products into shared memory, and then sums
 * them by rows. What it has of a row that goes on in the next tile is added afterwards, in the tiles' order.
 * In the padded formats a thread takes a row. */
#include "cuda/sparse/vectors.cuh"

namespace
{

template <typename T>
DEVICE T load_once(const T *from)
{
    if constexpr (traits<T>::is_complex) {
        const auto x =
            __ldcs(reinterpret_cast<const std::conditional_t<sizeof(T) == 8, float2, double2> *>(from));
        return {x.x, x.y};
    } else
        return __ldcs(from);
}

template <typename T>
struct tiling {
    int64_t count;
    int32_t *rows; /* those that end before each tile, and before the end */
    T *carries;    /* for each tile and vector */
};

constexpr int TILE_THREADS = 256, TILE_ITEMS = 8 * TILE_THREADS, SEARCH_LANES = 8;

/* The last row r with r + starts[r] at most the tile's start. */
template <typename T>
__global__ __launch_bounds__(ROW_THREADS) void cut_kernel(const __grid_constant__ sheaf_sparse a,
                                                          const tiling<T> tiles)
{
    follow_last_step();
    for_each_row(tiles.count + 1, SEARCH_LANES, [&](int64_t tile, bool present) {
        const int64_t goal = tile * TILE_ITEMS;
        int64_t low = 0, high = min64(a.rows, goal);
        while (any_lane(low < high)) {
            const int64_t step = (high - low) / (SEARCH_LANES + 1) + 1,
                          probe = low + (lane_in_group<SEARCH_LANES>() + 1) * step;
            low += step *
                   __popc(group_ballot<SEARCH_LANES>(probe <= high && probe + start_of(&a, probe) <= goal));
            high = min64(high, low + step - 1);
        }
        if (present && !lane_in_group<SEARCH_LANES>())
            tiles.rows[tile] = int32_t(low);
    });
}

/* Calls done(k, sum) for the products from edges[k] up to edges[k + 1]. A row that is far over the mean gets
 * its whole warp. */
template <int THREADS, typename T, typename F>
DEVICE void sum_rows(const T *products, const int *edges, int count, F done)
{
    constexpr int LONGEST_SHARE = 24;
    const int bits = max(0, min(5, bits_for(THREADS) - bits_for(count))), lanes = 1 << bits,
              lane = threadIdx.x & (lanes - 1);
    const auto add_up = [&](int first, int end, int step) {
        T sum = {};
#pragma unroll 4
        for (int i = first; i < end; i += step)
            sum = sum + products[i];
        return lane_sum(sum, step);
    };
#pragma unroll 1
    for (int k = threadIdx.x >> bits; k - (lane_in_group() >> bits) < count; k += THREADS >> bits) {
        const int first = k < count ? edges[k] : 0, end = k < count ? edges[k + 1] : 0;
        const bool is_long = end - first > LONGEST_SHARE << bits;
        T sum = add_up(first + lane, is_long ? 0 : end, lanes);
        for (unsigned left = warp_ballot(is_long && !lane); left; left &= left - 1) {
            const int owner = __ffs(left) - 1;
            const T whole = add_up(shuffle(first, owner) + lane_in_group(), shuffle(end, owner), WARP_SIZE);
            sum = lane_in_group() == owner ? whole : sum;
        }
        if (k < count && !lane)
            done(k, sum);
    }
}

template <typename T, bool INDIRECT>
__global__ __launch_bounds__(TILE_THREADS, sizeof(T) < 16 ? 4 : 2) void tile_kernel(
    const __grid_constant__ operands<T> task, const tiling<T> tiles, const int64_t first_item)
{
    constexpr int THREADS = TILE_THREADS, RUN = TILE_ITEMS / THREADS;
    const sheaf_sparse &a = task.a;
    const block_share own(first_item, task.count);
    const int64_t tile = own.place;
    follow_last_step();
    const int top = tiles.rows[tile], bottom = tiles.rows[tile + 1], rows = bottom - top;
    const int64_t first = tile * (THREADS * RUN) - top;
    const int length = bottom < a.rows ? THREADS * RUN - rows : int(max64(0, start_of(&a, a.rows) - first));
    const vector_product<T> p(task, own.vector);
    T *products = shared_memory<T>();
    int *edges = reinterpret_cast<int *>(products + length);

    int cols[RUN];
    T values[RUN];
#pragma unroll
    for (int k = 0; k < RUN; k++) {
        const int i = k * THREADS + threadIdx.x;
        cols[k] = i < length ? __ldcs(column_address(a, first + i)) : 0;
        values[k] = i < length ? load_once(p.values + (INDIRECT ? task.slots[first + i] : first + i)) : T{};
    }
#pragma unroll 2
    for (int k = threadIdx.x; k <= rows + 1; k += THREADS)
        edges[k] = k > rows ? length : k ? int(start_of(&a, int64_t(top) + k) - first) : 0;
#pragma unroll
    for (int k = 0; k < RUN; k++)
        values[k] = conjugate(values[k], task.conjugated) *
                    (k * THREADS + threadIdx.x < length ? p.x(cols[k] - a.base) : T{});
#pragma unroll
    for (int k = 0; k < RUN; k++)
        if (k * THREADS + threadIdx.x < length)
            products[k * THREADS + threadIdx.x] = values[k];
    __syncthreads();
    sum_rows<THREADS>(products, edges, rows + 1, [&](int k, T sum) {
        if (k < rows)
            p.finish(top + k, sum);
        else
            tiles.carries[own.item] = sum;
    });
}

/* The first tile that leaves a row unfinished adds all such parts of it. */
template <typename T>
__global__ __launch_bounds__(ROW_THREADS) void carry_kernel(const __grid_constant__ operands<T> task,
                                                            const tiling<T> tiles)
{
    follow_last_step();
    for_each_row(tiles.count * task.count, 1, [&](int64_t item, bool present) {
        int64_t tile = item / task.count;
        const int row = tiles.rows[tile + 1];
        if (!present || row == task.a.rows || (tile && tiles.rows[tile] == row))
            return;
        const vector_product<T> p(task, item - tile * task.count);
        T sum = tiles.carries[item];
        while (tiles.rows[++tile + 1] == row)
            sum = sum + tiles.carries[item += task.count];
        p.y(row) = p.y(row) + times_factor(task.alpha, sum);
    });
}

template <typename T>
sheaf_status multiply_by_tiles(sheaf_context *ctx, const operands<T> &task)
{
    const workspace_scope scope(ctx);
    tiling<T> tiles = {divide_up(task.a.rows + task.a.entries, TILE_ITEMS)};
    const int64_t items = tiles.count * task.count;
    TRY(workspace_take(ctx, (tiles.count + 1) * sizeof *tiles.rows, reinterpret_cast<void **>(&tiles.rows)));
    TRY(workspace_take(ctx, items * sizeof(T), reinterpret_cast<void **>(&tiles.carries)));
    launch_shape cutting = row_shape(tiles.count + 1, SEARCH_LANES), carrying = row_shape(items, 1);
    cutting.overlapping = carrying.overlapping = true;
    TRY(launch(ctx, cut_kernel<T>, cutting, task.a, tiles));
    TRY(launch_items(ctx, task.slots ? tile_kernel<T, true> : tile_kernel<T, false>,
                     {items, TILE_THREADS, TILE_ITEMS * sizeof(T) + 2 * sizeof(int), true}, task, tiles));
    return launch(ctx, carry_kernel<T>, carrying, task, tiles);
}

/* A few lanes take a row of CSR, and each has a run of its entries in flight. */
template <typename T>
__global__ __launch_bounds__(ROW_THREADS) void even_rows_kernel(const __grid_constant__ operands<T> task,
                                                                const int bits, const int64_t first_item)
{
    constexpr int RUN = 4;
    const sheaf_sparse &a = task.a;
    const block_share own(first_item, task.count);
    const int64_t row = (own.place * ROW_THREADS + threadIdx.x) >> bits;
    const int lanes = 1 << bits, lane = threadIdx.x & (lanes - 1);
    const stretch s = row_of(a, min64(row, a.rows - 1), row < a.rows);
    const vector_product<T> p(task, own.vector);
    const int32_t *cols = column_address(a, s.first + lane);
    const T *values = p.values + s.first + lane;
    const int index_step = lanes << (a.index_bits >> 6);
    T sum = {};
#pragma unroll 1
    for (int left = s.length - lane; left > 0;
         left -= RUN * lanes, cols += RUN * index_step, values += RUN * lanes) {
        int col[RUN];
        T value[RUN], x[RUN];
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            col[k] = k * lanes < left ? __ldg(stepped(cols, index_step, k)) : 0;
            value[k] = k * lanes < left ? *stepped(values, lanes, k) : T{};
        }
#pragma unroll
        for (int k = 0; k < RUN; k++)
            x[k] = k * lanes < left ? p.x(col[k] - a.base) : T{};
#pragma unroll
        for (int k = 0; k < RUN; k++)
            sum = add_product(sum, conjugate(value[k], task.conjugated), x[k]);
    }
    sum = lane_sum(sum, lanes);
    if (row < a.rows && !lane)
        p.finish(int(row), sum);
}

template <typename T>
sheaf_status multiply_even_rows(sheaf_context *ctx, const operands<T> &task)
{
    constexpr int PER_LANE = 8; /* with fewer, a lane's start and end cost more than its loads */
    int bits = 0;
    while (bits < 5 && (task.a.rows * PER_LANE << bits) < task.a.entries)
        bits++;
    return launch_items(ctx, even_rows_kernel<T>,
                        {divide_up(task.a.rows << bits, ROW_THREADS) * task.count, ROW_THREADS}, task, bits);
}

template <typename T>
__global__ __launch_bounds__(ROW_THREADS) void padded_kernel(const __grid_constant__ operands<T> task,
                                                             const int64_t first_item)
{
    const sheaf_sparse &a = task.a;
    const block_share own(first_item, task.count);
    const int64_t row = own.place * ROW_THREADS + threadIdx.x;
    if (row >= a.rows)
        return;
    const vector_product<T> p(task, own.vector);
    const row_span span = span_of(&a, row);
    T sum = {};
    if (a.format == SHEAF_BCSR)
        for (int64_t k = span.first; k < span.first + span.count; k++) {
            const int left = column_of(a, k) * a.block, within = int(row) % a.block;
            for (int j = 0; j < min64(a.block, a.cols - left); j++)
                sum = add_product(sum,
                                  p.values[k * index_area(&a) + array_slot(&a, within, j, a.block, a.block)],
                                  p.x(left + j));
        }
    else
#pragma unroll 4
        for (int64_t k = 0; k < span.count; k++) {
            const int col = column_of(a, span.first + k * span.step);
            const T value = p.values[span.first + k * span.step];
            sum = col < 0 ? sum : add_product(sum, value, p.x(col));
        }
    p.finish(int(row), sum);
}

} // namespace

template <typename T>
sheaf_status sparse_kernels<T>::multiply(sheaf_context *ctx, const sparse_multiply_task &given)
{
    constexpr int64_t LONGEST_MEAN = 1024; /* above it, a warp to each row may be too few */
    const operands<T> task(given);
    const sheaf_sparse &a = task.a;
    if (a.format != SHEAF_CSR)
        return launch_items(ctx, padded_kernel<T>, {divide_up(a.rows, ROW_THREADS) * task.count, ROW_THREADS},
                            task);
    if (!(a.known & SHEAF_EVEN) || a.entries > LONGEST_MEAN * a.rows)
        return multiply_by_tiles(ctx, task);
    return multiply_even_rows(ctx, task);
}

template struct sparse_kernels<compiled_type>;
