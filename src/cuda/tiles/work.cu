/* A counting sort of a ragged batch by size, largest first. The order within a bin varies from run to run,
 * which no result depends on. */
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int BINS = 96, THREADS = 256, LONE_THREADS = 1024, LONE_TURNS = 4;

/* Steps of 8 up to 512, then powers of 2. */
__host__ __device__ int bin_of(int64_t side)
{
    if (side <= 512)
        return int(side + 7) / 8;
    int bin = 64;
    for (int64_t edge = 512; edge < side; edge *= 2)
        bin++;
    return bin;
}

DEVICE int bin_of(const view &key, int64_t i)
{
    const member m = view_shape(&key, &key.sizes, i);
    return m.skipped ? 0 : bin_of(max(m.rows, m.cols));
}

DEVICE int members_above(const int32_t *sizes, int bin)
{
    int above = 0;
#pragma unroll
    for (int other = 0; other < BINS; other++)
        above += other > bin ? sizes[other] : 0;
    return above;
}

struct tallies {
    int32_t sizes[BINS], filled[BINS];
    int32_t starts[BINS + 1]; /* entry b: the members in bins b and above */
};

/* The first pass adds up the bins' sizes. The second reserves this block's part of each bin, and fills it. */
__global__ __launch_bounds__(THREADS) void sort_pass(const __grid_constant__ view key, work all,
                                                     tallies *totals, int32_t *list)
{
    __shared__ int32_t here[BINS], sizes[BINS];
    if (threadIdx.x < BINS) {
        here[threadIdx.x] = 0;
        sizes[threadIdx.x] = list ? totals->sizes[threadIdx.x] : 0;
    }
    __syncthreads();
    const int place = blockIdx.x * THREADS + threadIdx.x;
    int bin = 0, rank = 0;
    if (place < all.count) {
        bin = bin_of(key, all.first + place);
        rank = atomicAdd(&here[bin], 1);
    }
    __syncthreads();
    if (threadIdx.x < BINS) {
        const int b = threadIdx.x;
        const int before = here[b] ? atomicAdd(list ? &totals->filled[b] : &totals->sizes[b], here[b]) : 0;
        const int above = list ? members_above(sizes, b) : 0;
        here[b] = above + before;
        if (list && blockIdx.x == 0)
            totals->starts[b] = above + sizes[b];
    }
    __syncthreads();
    if (list && place < all.count)
        list[here[bin] + rank] = place;
}

/* Both passes in one block, for a short batch. */
__global__ __launch_bounds__(LONE_THREADS) void sort_alone(const __grid_constant__ view key, work all,
                                                           tallies *totals, int32_t *list)
{
    __shared__ int32_t sizes[BINS], starts[BINS];
    if (threadIdx.x < BINS)
        sizes[threadIdx.x] = 0;
    int bins[LONE_TURNS], ranks[LONE_TURNS];
#pragma unroll
    for (int turn = 0; turn < LONE_TURNS; turn++)
        bins[turn] = bin_of(key, all.first + min64(turn * LONE_THREADS + threadIdx.x, all.count - 1));
    __syncthreads();
#pragma unroll
    for (int turn = 0; turn < LONE_TURNS; turn++)
        if (turn * LONE_THREADS + threadIdx.x < all.count)
            ranks[turn] = atomicAdd(&sizes[bins[turn]], 1);
    __syncthreads();
    if (threadIdx.x < BINS) {
        starts[threadIdx.x] = members_above(sizes, threadIdx.x);
        totals->starts[threadIdx.x] = starts[threadIdx.x] + sizes[threadIdx.x];
    }
    __syncthreads();
#pragma unroll
    for (int turn = 0; turn < LONE_TURNS; turn++)
        if (turn * LONE_THREADS + threadIdx.x < all.count)
            list[starts[bins[turn]] + ranks[turn]] = turn * LONE_THREADS + threadIdx.x;
}

} // namespace

work sorted_members::between(int64_t above, int64_t up_to) const
{
    work members = all;
    members.begin = starts + bin_of(up_to) + 1;
    members.end = starts + (above < 0 ? 0 : bin_of(above) + 1);
    return members;
}

sheaf_status sort_members(sheaf_context *ctx, const view &key, int64_t first, int64_t count,
                          sorted_members *sorted)
{
    void *memory = nullptr;
    TRY(workspace_take(ctx, sizeof(tallies) + count * sizeof(int32_t), &memory));
    tallies *totals = static_cast<tallies *>(memory);
    int32_t *list = reinterpret_cast<int32_t *>(totals + 1);
    *sorted = {{.first = first, .count = count, .list = list, .blind = true}, totals->starts};

    if (count <= LONE_THREADS * LONE_TURNS)
        return launch(ctx, sort_alone, {1, LONE_THREADS}, key, sorted->all, totals, list);
    const launch_shape shape = {divide_up(count, THREADS), THREADS};
    TRY(ctx->backend->zero_bytes(ctx, totals, sizeof *totals));
    TRY(launch(ctx, sort_pass, shape, key, sorted->all, totals, nullptr));
    return launch(ctx, sort_pass, shape, key, sorted->all, totals, list);
}
