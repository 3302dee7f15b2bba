/* A sparse matrix times vectors.
 *
 * CSR is cut into tiles of equal work, counting rows and entries alike, whatever the rows' lengths. A block
 * streams a tile's products into shared memory, and then sums them by rows. What it has of a row that goes on
 * in the next tile is added afterwards, in the tiles' order. In the padded formats a thread takes a row. */
#include "cuda/sparse/kernels.cuh"

#include <cstdlib>

namespace
{

/* One of the batch's matrices, with one column of its X and Y. */
template <typename T>
struct vector_product {
    const T *values;
    matrix<T> x, y;
    T alpha, beta;

    DEVICE vector_product(const sparse_multiply_task &task, int64_t vector)
        : alpha(make_scalar<T>(task.alpha.re, task.alpha.im)),
          beta(make_scalar<T>(task.beta.re, task.beta.im))
    {
        const int64_t member = task.y.cols > 1 ? vector / task.y.cols : vector;
        const int col = int(vector - member * task.y.cols);
        const members_at<2> at(member, task.x, task.y);
        values = values_of<T>(task.a) + member * task.a.stride;
        x = matrix_of<T>(at.of[0]).block(0, col, REST, 1);
        y = matrix_of<T>(at.of[1]).block(0, col, REST, 1);
    }

    DEVICE void finish(int row, T sum) const
    {
        sum = times_factor(alpha, sum);
        y(row, 0) = is_zero(beta) ? sum : sum + times_factor(beta, y(row, 0));
    }
};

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
    int64_t count, vectors;
    int items;
    int32_t *rows; /* those that end before each tile, and before the end */
    T *carries;    /* for each tile and vector */
};

constexpr int SEARCH_LANES = 8;

/* The last row r with r + starts[r] at most the tile's start. */
template <typename T>
__global__ __launch_bounds__(ROW_THREADS) void cut_kernel(const __grid_constant__ sheaf_sparse a,
                                                          const tiling<T> tiles)
{
    follow_last_step();
    for_each_row(tiles.count + 1, SEARCH_LANES, [&](int64_t tile, bool present) {
        const int64_t goal = tile * tiles.items;
        int64_t low = 0, high = min64(a.rows, goal);
        while (__any_sync(ALL_LANES, low < high)) {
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
        for (unsigned left = __ballot_sync(ALL_LANES, is_long && !lane); left; left &= left - 1) {
            const int owner = __ffs(left) - 1;
            const T whole = add_up(shuffle(first, owner) + lane_in_group(), shuffle(end, owner), 32);
            sum = lane_in_group() == owner ? whole : sum;
        }
        if (k < count && !lane)
            done(k, sum);
    }
}

template <typename T, int THREADS, int RUN, bool INDIRECT>
__global__ __launch_bounds__(THREADS,
                             (sizeof(T) < 16 && RUN <= 8 ? RUN <= 6 ? 1280 : 1024 : 512) /
                                 THREADS) void tile_kernel(const __grid_constant__ sparse_multiply_task task,
                                                           const tiling<T> tiles, const int64_t first_item)
{
    const sheaf_sparse &a = task.a;
    const int64_t item = first_item + blockIdx.x, tile = tiles.vectors > 1 ? item / tiles.vectors : item;
    follow_last_step();
    const int top = tiles.rows[tile], bottom = tiles.rows[tile + 1], rows = bottom - top;
    const int64_t first = tile * (THREADS * RUN) - top;
    const int length = bottom < a.rows ? THREADS * RUN - rows : int(max64(0, start_of(&a, a.rows) - first));
    const vector_product<T> p(task, item - tile * tiles.vectors);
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
    const T *x = p.x.data - int64_t(a.base) * p.x.row_step;
#pragma unroll
    for (int k = 0; k < RUN; k++)
        values[k] = conjugate(values[k], task.conjugated) *
                    (k * THREADS + threadIdx.x < length ? x[int64_t(cols[k]) * p.x.row_step] : T{});
#pragma unroll
    for (int k = 0; k < RUN; k++)
        if (k * THREADS + threadIdx.x < length)
            products[k * THREADS + threadIdx.x] = values[k];
    __syncthreads();
    sum_rows<THREADS>(products, edges, rows + 1, [&](int k, T sum) {
        if (k < rows)
            p.finish(top + k, sum);
        else
            tiles.carries[item] = sum;
    });
}

/* The first tile that leaves a row unfinished adds all such parts of it. */
template <typename T>
__global__ __launch_bounds__(ROW_THREADS) void carry_kernel(const __grid_constant__ sparse_multiply_task task,
                                                            const tiling<T> tiles)
{
    follow_last_step();
    for_each_row(tiles.count * tiles.vectors, 1, [&](int64_t item, bool present) {
        int64_t tile = item / tiles.vectors;
        const int row = tiles.rows[tile + 1];
        if (!present || row == task.a.rows || (tile && tiles.rows[tile] == row))
            return;
        const vector_product<T> p(task, item - tile * tiles.vectors);
        T sum = tiles.carries[item];
        while (tiles.rows[++tile + 1] == row)
            sum = sum + tiles.carries[item += tiles.vectors];
        p.y(row, 0) = p.y(row, 0) + times_factor(p.alpha, sum);
    });
}

template <typename T, int THREADS, int RUN>
sheaf_status multiply_by_tiles(sheaf_context *ctx, const sparse_multiply_task &task)
{
    const workspace_scope scope(ctx);
    tiling<T> tiles = {divide_up(task.a.rows + task.a.entries, THREADS * RUN), task.y.count * task.y.cols,
                       THREADS * RUN};
    const int64_t items = tiles.count * tiles.vectors;
    TRY(workspace_take(ctx, (tiles.count + 1) * sizeof *tiles.rows, reinterpret_cast<void **>(&tiles.rows)));
    TRY(workspace_take(ctx, items * sizeof(T), reinterpret_cast<void **>(&tiles.carries)));
    launch_shape cutting = row_shape(tiles.count + 1, SEARCH_LANES), carrying = row_shape(items, 1);
    cutting.overlapping = carrying.overlapping = true;
    TRY(launch(ctx, cut_kernel<T>, cutting, task.a, tiles));
    for (int64_t first = 0; first < items; first += MOST_BLOCKS)
        TRY(launch(
            ctx, task.slots ? tile_kernel<T, THREADS, RUN, true> : tile_kernel<T, THREADS, RUN, false>,
            {min64(items - first, MOST_BLOCKS), THREADS, THREADS * RUN * sizeof(T) + 2 * sizeof(int), true},
            task, tiles, first));
    return launch(ctx, carry_kernel<T>, carrying, task, tiles);
}

template <typename T>
__global__
__launch_bounds__(ROW_THREADS) void padded_kernel(const __grid_constant__ sparse_multiply_task task,
                                                  const int64_t items)
{
    const sheaf_sparse &a = task.a;
    for_each_row(items, 1, [&](int64_t item, bool present) {
        if (!present)
            return;
        const int64_t vector = item / a.rows;
        const int row = int(item - vector * a.rows);
        const vector_product<T> p(task, vector);
        const row_span span = span_of(&a, row);
        T sum = {};
        if (a.format == SHEAF_BCSR)
            for (int64_t k = span.first; k < span.first + span.count; k++) {
                const int left = column_of(a, k) * a.block, within = row % a.block;
                for (int j = 0; j < min64(a.block, a.cols - left); j++)
                    sum = add_product(
                        sum, p.values[k * index_area(&a) + array_slot(&a, within, j, a.block, a.block)],
                        p.x(left + j, 0));
            }
        else
#pragma unroll 4
            for (int64_t k = 0; k < span.count; k++) {
                const int col = column_of(a, span.first + k * span.step);
                const T value = p.values[span.first + k * span.step];
                sum = col < 0 ? sum : add_product(sum, value, p.x(col, 0));
            }
        p.finish(row, sum);
    });
}

} // namespace

template <typename T>
sheaf_status sparse_kernels<T>::multiply(sheaf_context *ctx, const sparse_multiply_task &task)
{
    if constexpr (std::is_same_v<T, double>)
        if (const char *knob = getenv("KNOB"); knob && task.a.format == SHEAF_CSR)
            return *knob == '1'   ? multiply_by_tiles<T, 256, 8>(ctx, task)
                   : *knob == '2' ? multiply_by_tiles<T, 128, 6>(ctx, task)
                   : *knob == '3' ? multiply_by_tiles<T, 64, 12>(ctx, task)
                   : *knob == '4' ? multiply_by_tiles<T, 128, 16>(ctx, task)
                                  : multiply_by_tiles<T, 64, 8>(ctx, task);
    if (task.a.format == SHEAF_CSR)
        return multiply_by_tiles<T, 128, 8>(ctx, task);
    const int64_t items = task.y.count * task.y.cols * task.a.rows;
    return launch(ctx, padded_kernel<T>, row_shape(items, 1), task, items);
}

template struct sparse_kernels<compiled_type>;
