/* The passes of an H-matrix product. A warp takes a tile, with its input in shared memory. A lane holds four
 * rows, and the warp as many neighbouring columns as it has lanes for, so each load is one contiguous
 * stretch. Each kernel starts in the tail of the one before, and reads the matrix before it waits for the
 * vector. */
#include "cuda/hmatrix/kernels.cuh"

namespace
{

constexpr int THREADS = 64;

template <typename S>
struct alignas(16) quad {
    S at[TILE_ALIGNMENT];
};

/* The matrix is read once, and should not push the vectors out of the cache. */
template <typename S>
DEVICE quad<S> stream_in(const quad<S> *from)
{
    quad<S> q;
#pragma unroll
    for (int k = 0; k < TILE_ALIGNMENT; k += PACK<S>) {
        const auto bits = __ldcs(reinterpret_cast<const uint4 *>(from->at + k));
        const pack<S> values = __builtin_bit_cast(pack<S>, bits);
#pragma unroll
        for (int e = 0; e < PACK<S>; e++)
            q.at[k + e] = values.at[e];
    }
    return q;
}

template <typename T, typename S, int WIDTH>
DEVICE void multiply_tile(const panel_tile &t, T *z, T *near)
{
    constexpr int RUN = (WIDTH == 1 ? 128 : 64) / sizeof(quad<S>);
    const int lane = lane_in_group(), quads = aligned_rows(t.rows) / TILE_ALIGNMENT,
              groups = WARP_SIZE / quads;
    const int step = groups * quads, end = lane < step ? t.cols : 0;
    const quad<S> *next = reinterpret_cast<const quad<S> *>(t.values) + lane;
    quad<S> held[RUN];
    const auto fetch = [&](int j) {
#pragma unroll
        for (int k = 0; k < RUN; k++, next += step)
            held[k] = j + k * groups < end ? stream_in(next) : quad<S>{};
    };
    int slots[TILE_COLS / WARP_SIZE];
#pragma unroll
    for (int k = 0; k < TILE_COLS / WARP_SIZE; k++)
        slots[k] = WARP_SIZE * k + lane >= t.cols ? -1
                   : t.inputs                     ? __ldcs(t.inputs + WARP_SIZE * k + lane)
                                                  : t.input + WARP_SIZE * k + lane;
    fetch(lane / quads);

    follow_last_step();
#pragma unroll
    for (int k = 0; k < TILE_COLS / WARP_SIZE; k++)
#pragma unroll
        for (int w = 0; w < WIDTH; w++)
            if (slots[k] >= 0)
                start_copy(near + (WARP_SIZE * k + lane) * WIDTH + w, z + int64_t(slots[k]) * WIDTH + w);
    await_copies();
    __syncwarp();

    T sums[TILE_ALIGNMENT][WIDTH] = {};
#pragma unroll 1
    for (int j = lane / quads; j < end; fetch(j += RUN * groups))
#pragma unroll
        for (int k = 0; k < RUN; k++)
            if (j + k * groups < end)
#pragma unroll
                for (int w = 0; w < WIDTH; w++) {
                    const T x = near[(j + k * groups) * WIDTH + w];
#pragma unroll
                    for (int e = 0; e < TILE_ALIGNMENT; e++)
                        sums[e][w] = add_product(sums[e][w], converted<T>(held[k].at[e]), x);
                }

    __syncwarp();
#pragma unroll
    for (int e = 0; e < TILE_ALIGNMENT * WIDTH; e++)
        near[lane * TILE_ALIGNMENT * WIDTH + e] = sums[e / WIDTH][e % WIDTH];
    __syncwarp();
    for (int e = lane; e < t.rows * WIDTH; e += WARP_SIZE) {
        T sum = near[e];
        for (int group = 1; group < groups; group++)
            sum = sum + near[group * quads * TILE_ALIGNMENT * WIDTH + e];
        z[t.output * WIDTH + e] = sum;
    }
}

/* A lane takes a column. */
template <typename T, typename S, int WIDTH>
DEVICE void multiply_adjoint(const panel_tile &t, T *z, T *near)
{
    const int lane = lane_in_group(), quads = aligned_rows(t.rows) / TILE_ALIGNMENT;
    follow_last_step();
    for (int e = lane; e < quads * TILE_ALIGNMENT * WIDTH; e += WARP_SIZE)
        near[e] = e < t.rows * WIDTH ? z[int64_t(t.input) * WIDTH + e] : T{};
    __syncwarp();
#pragma unroll 1
    for (int j = lane; j < t.cols; j += WARP_SIZE) {
        const quad<S> *column = reinterpret_cast<const quad<S> *>(t.values) + j * quads;
        T sums[WIDTH] = {};
#pragma unroll 4
        for (int q = 0; q < quads; q++) {
            const quad<S> a = column[q];
#pragma unroll
            for (int e = 0; e < TILE_ALIGNMENT * WIDTH; e++)
                sums[e % WIDTH] = add_product(sums[e % WIDTH], conjugate(converted<T>(a.at[e / WIDTH])),
                                              near[q * TILE_ALIGNMENT * WIDTH + e]);
        }
#pragma unroll
        for (int w = 0; w < WIDTH; w++)
            z[(t.output + j) * WIDTH + w] = sums[w];
    }
}

template <typename T, int WIDTH, bool ADJOINT>
__global__ __launch_bounds__(THREADS,
                             WIDTH == 1 && sizeof(T) < 16 ? 10 : 1) void tiles_kernel(const tiles_task task)
{
    const int64_t i = int64_t(blockIdx.x) * (THREADS / WARP_SIZE) + threadIdx.x / WARP_SIZE;
    if (i >= task.count)
        return;
    const panel_tile t = task.tiles[i];
    __builtin_assume(__isGlobal(t.values));
    T *z = reinterpret_cast<T *>(task.z),
      *near = shared_memory<T>() + threadIdx.x / WARP_SIZE * (ADJOINT ? TILE_ROWS : TILE_COLS) * WIDTH;
    const auto multiply = [&](auto stored) {
        if constexpr (ADJOINT)
            multiply_adjoint<T, decltype(stored), WIDTH>(t, z, near);
        else
            multiply_tile<T, decltype(stored), WIDTH>(t, z, near);
    };
    if (sizeof(real_of<T>) == 8 && t.narrow)
        multiply(narrowed<T>{});
    else
        multiply(T{});
}

/* A warp takes a sum, and a lane two of its elements at a time. */
template <typename T>
__global__ __launch_bounds__(THREADS) void sums_kernel(const sums_task task)
{
    constexpr int RUN = 8;
    const int64_t i = int64_t(blockIdx.x) * (THREADS / WARP_SIZE) + threadIdx.x / WARP_SIZE;
    if (i >= task.count)
        return;
    const slot_sum s = task.sums[i];
    const int lane = lane_in_group(), length = s.length * task.width;
    const auto source_of = [&](int k) { return k < s.count ? task.sources[s.first + k] * task.width : 0; };
    const int64_t early = source_of(lane);
    T *z = reinterpret_cast<T *>(task.z);
    follow_last_step();
    for (int e = lane; e - lane < length; e += 64) {
        T sums[2] = {};
        int64_t sources = early;
#pragma unroll 1
        for (int first = 0; first < s.count; first += RUN) {
            if (first && first % WARP_SIZE == 0)
                sources = source_of(first + lane);
            T terms[RUN][2];
#pragma unroll
            for (int k = 0; k < RUN; k++) {
                const T *from = z + shuffle(sources, first % WARP_SIZE + k) + e;
                terms[k][0] = first + k < s.count && e < length ? from[0] : T{};
                terms[k][1] = first + k < s.count && e + WARP_SIZE < length ? from[WARP_SIZE] : T{};
            }
#pragma unroll
            for (int k = 0; k < 2 * RUN; k++)
                sums[k % 2] = sums[k % 2] + terms[k / 2][k % 2];
        }
#pragma unroll
        for (int k = 0; k < 2; k++)
            if (e + WARP_SIZE * k < length)
                z[int64_t(s.output) * task.width + e + WARP_SIZE * k] = sums[k];
    }
}

/* The slots' limit of 2^31 would allow a longer grid than a launch has. */
template <typename Task, typename Item>
sheaf_status launch_by_warps(sheaf_context *ctx, void (*kernel)(Task), Task task, const Item *Task::*items,
                             size_t bytes)
{
    constexpr int64_t SLICE = MOST_BLOCKS * (THREADS / WARP_SIZE);
    for (int64_t left = task.count; left > 0; left -= task.count, task.*items += task.count) {
        task.count = min64(left, SLICE);
        TRY(launch(ctx, kernel, {divide_up(task.count, THREADS / WARP_SIZE), THREADS, bytes, true}, task));
    }
    return SHEAF_OK;
}

} // namespace

template <typename T>
sheaf_status hmatrix_kernels<T>::tiles(sheaf_context *ctx, const tiles_task &task)
{
    return with_class<1, WIDE_PRODUCT>(task.width, [&](auto width) {
        constexpr int WIDTH = width.value;
        return launch_by_warps(
            ctx, task.adjoint ? tiles_kernel<T, WIDTH, true> : tiles_kernel<T, WIDTH, false>, task,
            &tiles_task::tiles,
            THREADS / WARP_SIZE * (task.adjoint ? TILE_ROWS : TILE_COLS) * WIDTH * sizeof(T));
    });
}

template <typename T>
sheaf_status hmatrix_kernels<T>::sums(sheaf_context *ctx, const sums_task &task)
{
    return launch_by_warps(ctx, sums_kernel<T>, task, &sums_task::sums, 0);
}

template struct hmatrix_kernels<compiled_type>;
