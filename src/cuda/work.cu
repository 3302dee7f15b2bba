/* A counting sort of a ragged batch by size, largest first. The order within a bin varies from run to run,
 * which no result depends on. */
#include "cuda/work.cuh"

namespace
{

constexpr int BINS = 96, THREADS = 256;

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
        const member m = view_shape(&key, &key.sizes, all.first + place);
        bin = m.skipped ? 0 : bin_of(max(m.rows, m.cols));
        rank = atomicAdd(&here[bin], 1);
    }
    __syncthreads();
    if (threadIdx.x < BINS) {
        const int b = threadIdx.x;
        const int before = here[b] ? atomicAdd(list ? &totals->filled[b] : &totals->sizes[b], here[b]) : 0;
        int above = 0;
        for (int larger = b + 1; list && larger < BINS; larger++)
            above += sizes[larger];
        here[b] = above + before;
        if (list && blockIdx.x == 0)
            totals->starts[b] = above + sizes[b];
    }
    __syncthreads();
    if (list && place < all.count)
        list[here[bin] + rank] = place;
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

    const launch_shape shape = {divide_up(count, THREADS), THREADS};
    TRY(ctx->backend->zero_bytes(ctx, totals, sizeof *totals));
    TRY(launch(ctx, sort_pass, shape, key, sorted->all, totals, nullptr));
    return launch(ctx, sort_pass, shape, key, sorted->all, totals, list);
}
