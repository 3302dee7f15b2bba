/* The table of backend/sparse.h, and its kernels that read no values or move them as they are. */
#include "cuda/platform/tables.cuh"
#include "cuda/sparse/product.cuh"
#include "cuda/sparse/sum.cuh"

namespace
{

template <int64_t (*STEP)(const sparse_job *, int64_t)>
__global__ __launch_bounds__(ROW_THREADS) void step_kernel(const __grid_constant__ sparse_job job,
                                                           const int64_t count, long long *least)
{
    long long own = NOTHING_FOUND;
    for (int64_t i = int64_t(blockIdx.x) * ROW_THREADS + threadIdx.x; i < count;
         i += int64_t(gridDim.x) * ROW_THREADS)
        own = min64(own, STEP(&job, i));
    if (!least)
        return;
    own = join_lanes(own, 1, WARP_SIZE, [](long long a, long long b) { return min(a, b); });
    if (!lane_in_group() && own != NOTHING_FOUND && own < *static_cast<volatile long long *>(least))
        atomicMin(least, own);
}

__global__ void start_search(long long *least)
{
    *least = NOTHING_FOUND;
}

sheaf_status for_each(sheaf_context *ctx, sparse_step step, const sparse_job *job, int64_t count,
                      int64_t *least)
{
#define STEP_KERNEL(name) step_kernel<name>,
    static constexpr void (*kernels[])(sparse_job, int64_t, long long *) = {SPARSE_STEPS(STEP_KERNEL)};
    if (!least)
        return launch(ctx, kernels[step], row_shape(count, 1), *job, count, nullptr);
    const workspace_scope scope(ctx);
    long long *found = nullptr;
    TRY(workspace_take(ctx, sizeof *found, reinterpret_cast<void **>(&found)));
    TRY(launch(ctx, start_search, {1, 1}, found));
    /* Fewer threads mean fewer atomics, but only a full card hides their longer loops. */
    const int64_t threads =
        max64(divide_up(count, 8), min64(count, gpu_of(ctx).multiprocessors * 16 * ROW_THREADS));
    TRY(launch(ctx, kernels[step], row_shape(threads, 1), *job, count, found));
    return ctx->backend->copy_bytes(ctx, least, found, sizeof *least, TO_HOST);
}

__global__ __launch_bounds__(ROW_THREADS) void count_sum_kernel(const __grid_constant__ pair_task task,
                                                                const int lanes)
{
    for_each_row(task.a.rows, lanes, [&](int64_t row, bool present) {
        const stretch a = row_of(task.a, row, present), b = row_of(task.b, row, present);
        const int lane = lane_in_group() & (lanes - 1);
        side_walk left;
        for (unsigned i = lane, end = warp_max(a.length); i - lane < end; i += lanes)
            left.step(task.a, a, task.b, b, int(min(i, INT32_MAX)), lanes);
        if (present && !lane)
            task.starts[row] = int64_t(a.length) + b.length - left.shared_so_far;
    });
}

sheaf_status count_sum(sheaf_context *ctx, const pair_task *task)
{
    /* Without values to fetch, a row is too little work for a lane to each entry. */
    const int lanes = row_lanes(task->a.entries / 2, task->a.rows);
    return launch(ctx, count_sum_kernel, row_shape(task->a.rows, lanes), *task, lanes);
}

__global__ __launch_bounds__(ROW_THREADS) void bounds_kernel(const __grid_constant__ pair_task task,
                                                             int32_t *bounds)
{
    for_each_row(task.a.rows, 1,
                 [&](int64_t row, bool present) { count_merged_row(task, row, present, bounds); });
}

sheaf_status count_product(sheaf_context *ctx, const pair_task *task)
{
    const workspace_scope scope(ctx);
    int32_t *bounds = nullptr;
    TRY(take_bounds(ctx, task->a.rows, &bounds));
    TRY(launch(ctx, bounds_kernel, row_shape(task->a.rows, 1), *task, bounds));
    return launch_row_classes<float, false>(ctx, *task, bounds);
}

constexpr auto multiply = BY_TYPE(sparse_kernels, multiply, task->a.type);
constexpr auto sum = BY_TYPE(sparse_kernels, sum, task->a.type);
constexpr auto product = BY_TYPE(sparse_kernels, product, task->a.type);

} // namespace

const sparse_table gpu_sparse = {
    .for_each = for_each, .scan = scan_integers, .sort = sort_by_keys, SPARSE_KERNELS(KERNEL_BY_NAME)};
