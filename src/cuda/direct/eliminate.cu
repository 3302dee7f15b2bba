/* The pivots' rows and columns of large fronts, right-looking, for all fronts of a level in step. A panel
 * takes three launches: its rows of the diagonal block, the rest of its rows and columns, and the update of
 * the block's later ones. The pivots after the block take all its terms at once. */
#include "cuda/direct/fronts.cuh"
#include "cuda/tiles/staged_product.cuh"
#include "cuda/tuning.cuh"

namespace
{

template <typename T>
constexpr int PANEL = WIDE_PANEL<T>;
constexpr int EDGE_THREADS = 64;

/* The pivots from `first` to `end` - 1, as far as a front has them. */
struct span {
    int first, end;
};

/* The largest fronts come last in a stage, and should start first. */
template <typename T>
DEVICE front_in<T> front_of_block(const fronts_task &task, int shares)
{
    const front_in<T> f(task.wave, task.stage.jobs[task.stage.count - 1 - blockIdx.x / shares], 0);
    follow_last_step();
    return f;
}

/* Where the rows end that the first kernel takes. */
template <typename T>
DEVICE int window_end(const front_in<T> &f, int first, int block_end)
{
    return min(f.pivots, f.w.positive ? first + PANEL<T> : block_end);
}

template <typename T>
struct panel_memory {
    T rows[PANEL<T>][PANEL<T> + PACK<T>]; /* of U, each from its diagonal on */
    real_of<T> sizes[WHOLE_PIVOTS];
    int partners[PANEL<T>];
};

/* The rare part. Returns this thread's place after step k's swap, if any. */
template <typename T>
__device__ __noinline__ int change_pivot(panel_memory<T> &shared, int k, int place, real_of<T> size)
{
    shared.sizes[place] = size;
    __syncthreads();
    int best = k;
    for (int i = k + 1 + lane_in_group(); i < int(blockDim.x); i += WARP_SIZE)
        best = shared.sizes[i] > shared.sizes[best] ? i : best;
    best = join_lanes(best, 1, WARP_SIZE, [&](int a, int b) {
        return shared.sizes[max(a, b)] > shared.sizes[min(a, b)] ? max(a, b) : min(a, b);
    });
    best = shared.sizes[best] > 2 * shared.sizes[k] ? best : k;
    if (!threadIdx.x)
        shared.partners[k] = best;
    return place == best ? k : place == k ? best : place;
}

template <typename T>
DEVICE void swap_rows(const front_in<T> &f, const panel_memory<T> &shared, int first, int width)
{
    for (int j = threadIdx.x; j < f.side; j += blockDim.x)
        for (int k = 0; k < width; k++)
            if (shared.partners[k] != k) {
                T &a = f.factor(first + k, j), &b = f.factor(first + shared.partners[k], j);
                const T x = a;
                a = b;
                b = x;
            }
    __syncthreads();
}

/* L·U of a Hermitian block is L·D·Lᴴ, so there the rows of U give Cholesky's factor. */
template <typename T>
DEVICE void store_pivot_rows(const front_in<T> &f, const panel_memory<T> &shared, int first, int width)
{
    const int k = lane_in_group();
    for (int j = threadIdx.x / WARP_SIZE; j < width; j += blockDim.x / WARP_SIZE) {
        if (k > j)
            continue;
        const T x = shared.rows[k][j - k];
        if (!f.w.positive)
            f.factor(first + k, first + j) = x;
        else {
            const real_of<T> root = sqrt(real_part(shared.rows[k][0]));
            f.factor(first + j, first + k) = j == k ? from_real<T>(root) : conjugate(x) * (1 / root);
        }
    }
}

template <typename T>
DEVICE T positive_pivot(const front_in<T> &f, real_of<T> square)
{
    if (!(square > 0))
        f.report(FAULT_NOT_POSITIVE);
    else if (square < small_pivot<T>())
        f.count(&tally::small);
    return from_real<T>(square > 0 ? square : 1);
}

/* A thread holds a row, and keeps it: only its place changes. Each step shifts the row by one, which keeps
 * the loop rolled. `pivots` tells where each row was at first. */
template <typename T>
__global__ __launch_bounds__(WHOLE_PIVOTS) void panel_kernel(const __grid_constant__ fronts_task task,
                                                             const span block, const int first)
{
    constexpr int N = PANEL<T>;
    panel_memory<T> &shared = *shared_memory<panel_memory<T>>();
    const front_in<T> f = front_of_block<T>(task, 1);
    const int i = threadIdx.x, height = window_end(f, first, block.end) - first, width = min(N, height);
    const bool positive = task.wave.positive, present = i < height;
    if (height <= 0)
        return;
    int32_t *origins = task.pivots + f.owner.row + f.own.first + first;
    const int origin = first > block.first && present && !positive ? origins[i] : first + i;
    T *const corner = &f.factor(first, first);
    T a[N];
#pragma unroll
    for (int k = 0; k < N; k++) {
        const bool mirrored = positive && k > i;
        const T *from = mirrored ? stepped(corner + k, f.side, i) : stepped(corner + i, f.side, k);
        a[k] = present && k < width ? conjugate(*from, mirrored) : T{};
    }
    if (i < N)
        shared.partners[i] = i;

    int place = i;
#pragma unroll 1
    for (int k = 0; k < width; k++) {
        if (place == k) {
            a[0] = positive ? positive_pivot(f, real_part(a[0])) : a[0];
            write_line(shared.rows[k], a, 0);
        }
        __syncthreads();
        const real_of<T> size = magnitude(shared.rows[k][0]);
        if (!positive &&
            __syncthreads_or(size < small_pivot<T>() || (place > k && magnitude(a[0]) > 2 * size))) {
            place = change_pivot(shared, k, place, present ? magnitude(a[0]) : 0);
            if (place == k) {
                bound_pivot(f, a[0]);
                write_line(shared.rows[k], a, 0);
            }
            __syncthreads();
        }
        const T factor = a[0] * reciprocal(shared.rows[k][0]);
        if (place > k && present && !positive)
            *stepped(corner + i, f.side, k) = factor;
        read_line<N>(shared.rows[k], 1, N, [&](int j, T u) { a[j - 1] = add_product(a[j], -factor, u); });
        a[N - 1] = T{};
    }
    if (__syncthreads_or(place != i))
        swap_rows(f, shared, first, width);
    store_pivot_rows(f, shared, first, width);
    if (present && !positive) {
        origins[place] = origin;
        f.destinations()[origin] = first + place;
    }
}

/* A thread solves for a row of L under the window or, in the later half of the shares, for a column of U. */
template <typename T>
__global__ __launch_bounds__(EDGE_THREADS) void edges_kernel(const __grid_constant__ fronts_task task,
                                                             const int first, const int block_end,
                                                             const int shares)
{
    constexpr int N = PANEL<T>, PITCH = N + PACK<T>;
    const bool positive = task.wave.positive;
    const int all_shares = positive ? shares : 2 * shares, share = blockIdx.x % all_shares;
    const bool of_upper = share >= shares;
    const front_in<T> f = front_of_block<T>(task, all_shares);
    const int width = min(N, f.pivots - first);
    const int start =
        (of_upper ? first + width : window_end(f, first, block_end)) + share % shares * EDGE_THREADS;
    if (width <= 0 || start >= f.side)
        return;

    /* Line k has the terms of unknown k, and on the diagonal its divisor's inverse. */
    T *const lines = shared_memory<T>();
    const T *const corner = &f.factor(first, first);
#pragma unroll
    for (int e = 0; e < N * N; e += EDGE_THREADS) {
        const int i = (e + threadIdx.x) % N, j = (e + threadIdx.x) / N;
        const T x =
            max(i, j) < width ? conjugate(*stepped(corner + i, f.side, j), positive) : from_real<T>(i == j);
        lines[of_upper || positive ? j * PITCH + i : i * PITCH + j] = x;
    }
    __syncthreads();
    if (threadIdx.x < N) {
        T &diagonal = lines[threadIdx.x * (PITCH + 1)];
        diagonal = of_upper ? from_real<T>(1) : reciprocal(diagonal);
    }
    __syncthreads();

    const int step = of_upper ? 1 : f.side;
#pragma unroll 1
    for (int own = start + threadIdx.x; own < f.side; own += shares * EDGE_THREADS) {
        T *const numbers = of_upper ? &f.factor(first, own) : &f.factor(own, first);
        T x[N];
#pragma unroll
        for (int k = 0; k < N; k++)
            x[k] = k < width ? *stepped(numbers, step, k) : T{};
#pragma unroll
        for (int k = 0; k < N; k++) {
            if (k >= width)
                break;
            read_line<N>(lines + k * PITCH, k, N, [&](int j, T term) {
                x[j] = j == k ? x[k] * term : add_product(x[j], -x[k], term);
            });
            *stepped(numbers, step, k) = x[k];
        }
    }
}

template <typename T>
using update_product = staged_product<T, 64, sizeof(T) == 16 ? 32 : 64>;

/* Subtracts the terms of the pivots in `terms` from the later pivots' rows and columns, up to `end`. Those
 * are three rectangles: the columns, the rest of the rows in `lower`, and the rows in `upper`. */
template <typename T>
__global__
__maxnreg__(traits<T>::is_complex ? 168 : 128) void update_kernel(const __grid_constant__ fronts_task task,
                                                                  const span terms, int end, const int shares)
{
    using Product = update_product<T>;
    constexpr int ROWS = Product::ROWS, COLS = Product::COLS;
    const front_in<T> f = front_of_block<T>(task, shares);
    const bool positive = task.wave.positive;
    const int top = terms.end, depth = terms.end - terms.first;
    end = min(end, f.pivots);
    int tile = blockIdx.x % shares;
#pragma unroll 1
    for (int part = 0; part < (positive ? 1 : 3) && top < end; part++) {
        const int bottom = part ? end : f.side,
                  left = part == 0   ? top
                         : part == 1 ? end
                                     : f.pivots,
                  right = part == 0   ? end
                          : part == 1 ? f.pivots
                                      : f.side;
        const int down = (bottom - top + ROWS - 1) / ROWS, tiles = down * ((right - left + COLS - 1) / COLS);
#pragma unroll 1
        for (; tile < tiles; tile += shares) {
            const int i = top + tile % down * ROWS, j = left + tile / down * COLS;
            if (positive && i + ROWS <= j)
                continue;
            const int rows = min(ROWS, bottom - i), cols = min(COLS, right - j),
                      ld = part == 2 ? f.pivots : f.side;
            const matrix<T> a = {&f.factor(i, terms.first), rows, depth, 1, f.side};
            const matrix<T> b = positive ? matrix<T>{&f.factor(j, terms.first), depth, cols, f.side, 1}
                                         : matrix<T>{&f.factor(terms.first, j), depth, cols, 1, ld};
            const matrix<T> c = {&f.factor(i, j), rows, cols, 1, ld};
            Product product;
            product.add(a, false, b, positive);
            if (product.top() < rows && product.left() < cols)
                product.tile.update(c.block(product.top(), product.left(), ROWS / 2, COLS / 2), true, -COLS,
                                    ROWS, [](T old, T sum) { return old - sum; });
        }
        tile -= tiles;
    }
}

/* The blocks for each front, of which the largest could use `wanted`. */
int shares_for(const stage &fronts, int64_t wanted)
{
    return int(max64(1, min64(wanted, PANEL_BLOCKS / fronts.count)));
}

template <typename T>
sheaf_status update(sheaf_context *ctx, const fronts_task &task, span terms, int end)
{
    using Product = update_product<T>;
    const int64_t across = min32(end, task.stage.pivots) - terms.end, down = task.stage.side - terms.end;
    if (across <= 0)
        return SHEAF_OK;
    const int64_t tiles = divide_up(across, Product::COLS) * divide_up(down, Product::ROWS) +
                          (task.wave.positive ? 0
                                              : divide_up(across, Product::ROWS) *
                                                    (divide_up(down - across, Product::COLS) + 1));
    const int shares = shares_for(task.stage, tiles);
    return launch(ctx, update_kernel<T>,
                  {task.stage.count * shares, PRODUCT_THREADS, Product::SHARED_BYTES, true}, task, terms, end,
                  shares);
}

template <typename T>
sheaf_status factor_panel(sheaf_context *ctx, const fronts_task &task, span block, int first)
{
    constexpr int N = PANEL<T>;
    const int height = task.wave.positive ? N : min32(block.end, task.stage.pivots) - first;
    TRY(launch(
        ctx, panel_kernel<T>,
        {task.stage.count, int(divide_up(height, WARP_SIZE)) * WARP_SIZE, sizeof(panel_memory<T>), true},
        task, block, first));
    const int shares = shares_for(task.stage, divide_up(task.stage.side - first, EDGE_THREADS));
    TRY(launch(ctx, edges_kernel<T>,
               {task.stage.count * shares * (task.wave.positive ? 1 : 2), EDGE_THREADS,
                N * (N + PACK<T>)*sizeof(T), true},
               task, first, block.end, shares));
    return update<T>(ctx, task, {first, first + N}, block.end);
}

} // namespace

template <typename T>
sheaf_status direct_kernels<T>::eliminate(sheaf_context *ctx, const fronts_task &whole)
{
    /* These kernels do not loop over fronts, so the grid's limit bounds a run. */
    for (int64_t done = 0; done < whole.stage.count; done += MOST_BLOCKS / 2) {
        fronts_task task = whole;
        task.stage.jobs += done;
        task.stage.count = min64(MOST_BLOCKS / 2, whole.stage.count - done);
        const int side = task.stage.pivots <= WHOLE_PIVOTS ? WHOLE_PIVOTS : PIVOT_BLOCK;
        for (span block = {0, side}; block.first < task.stage.pivots; block = {block.end, block.end + side}) {
            for (int first = block.first; first < min32(block.end, task.stage.pivots); first += PANEL<T>)
                TRY(factor_panel<T>(ctx, task, block, first));
            TRY(update<T>(ctx, task, block, REST));
        }
    }
    return SHEAF_OK;
}

template struct direct_kernels<compiled_type>;
