/* The table of backend/eigen.h, and its kernels that serve all types: the shared steps, and bisection. */
#include "cuda/eigen/slide.cuh"
#include "cuda/platform/tables.cuh"
#include "cuda/platform/vendor_calls.cuh"

#include "steps/eigen_steps.h"

namespace
{

constexpr int THREADS = 128;
/* Below this order the batched kernels end one matrix sooner. */
constexpr int LEAST_ORDER = 256;
/* Each strip adds two products to every panel. Three keep the workspace under n². */
constexpr int MOST_STRIPS = 3;
/* Fewer columns leave most of the card idle unless the blocks of a wave run side by side. */
constexpr int SLID_COLUMNS = 2560;
/* The lanes of a value cut its interval into one more part than they are. More lanes take fewer passes, which
 * are serial, but more work in all. */
constexpr int CUTS = 8;

__global__ __launch_bounds__(THREADS) void step_kernel(const eigen_step step,
                                                       const __grid_constant__ eigen_job job, const int count,
                                                       const int lanes)
{
    const int64_t thread = int64_t(blockIdx.x) * THREADS + threadIdx.x;
    if (thread / lanes < count && (step >= LOAD_BAND || thread % lanes == 0))
        take_eigen_step(step, &job, int(thread / lanes));
}

sheaf_status for_each(sheaf_context *ctx, int step, const eigen_job *job, int32_t count)
{
    /* Nodes that shared a warp would wait for each other's branches. */
    const int lanes = step >= LOAD_BAND || step == DEFLATE_NODE ? WARP_SIZE : 1;
    return launch(ctx, step_kernel, {divide_up(int64_t(count) * lanes, THREADS), THREADS}, eigen_step(step),
                  *job, count, lanes);
}

/* Sturm's count of the values under x. */
DEVICE int count_below(const values_task &task, double x)
{
    constexpr double LEAST_PIVOT = 0x1p-900;
    int count = 0;
    double term = 0;
#pragma unroll 8
    for (int i = 0; i < task.n; i++) {
        const double link = __ldg(task.e + i);
        double pivot = __ldg(task.d + i) - x - term;
        pivot = high_bits(pivot) < high_bits(LEAST_PIVOT) ? LEAST_PIVOT : pivot;
        count += __double2hiint(pivot) < 0;
        term = link * link * reciprocal(pivot);
    }
    return count;
}

/* All values see the same cuts until they part, so they ascend even where rounding makes a count fall. */
__global__ __launch_bounds__(THREADS) void bisect_kernel(const __grid_constant__ values_task task,
                                                         double *found)
{
    double bound = 0;
    for (int i = lane_in_group(); i < task.n; i += WARP_SIZE)
        bound = fmax(bound, fabs(task.d[i]) + fabs(task.e[i]) + (i ? fabs(task.e[i - 1]) : 0));
    bound = lanes_max(bound) * (1 + 0x1p-20);
    const int place = int((int64_t(blockIdx.x) * THREADS + threadIdx.x) / CUTS), lane = lane_in_group<CUTS>();
    double low = -bound, high = bound;
    for (double share = 2; share > (real_type(task.type) == SHEAF_F32 ? 0x1p-28 : 0x1p-57);
         share /= CUTS + 1) {
        const double x = low + (high - low) * (double(lane + 1) / (CUTS + 1));
        const unsigned past = group_ballot<CUTS>(count_below(task, x) > task.first + place);
        const int part = past ? __ffs(past) - 1 : CUTS;
        const double before = shuffle<CUTS>(x, max(part - 1, 0)),
                     after = shuffle<CUTS>(x, min(part, CUTS - 1));
        low = part ? before : low;
        high = past ? after : high;
    }
    if (!lane && place < task.end - task.first)
        found[place] = low <= 0 && high >= 0 ? 0 : low;
}

sheaf_status bisect(sheaf_context *ctx, const values_task *task)
{
    const int64_t count = task->end - task->first;
    const workspace_scope scope(ctx);
    void *found = nullptr;
    TRY(workspace_take(ctx, count * sizeof(double), &found));
    TRY(launch(ctx, bisect_kernel, {divide_up(count * CUTS, THREADS), THREADS}, *task,
               static_cast<double *>(found)));
    return ctx->backend->copy_bytes(ctx, task->d + task->first, found, count * sizeof(double), ON_DEVICE);
}

eigen_limits limits(const sheaf_context *, sheaf_type type)
{
    return {.least_order = LEAST_ORDER,
            .most_strips = MOST_STRIPS,
            .narrowest_strip = BAND,
            .slid_columns = type == SHEAF_F64 ? SLID_COLUMNS : 0};
}

} // namespace

const eigen_table gpu_eigen = {
    .limits = limits,
    .chase = BY_TYPE(eigen_kernels, chase, task->type),
    .slide = slide,
    .values = bisect,
    .for_each = for_each,
    .whole = eigh_by_vendor,
    .whole_order = vendor_eigen_order(),
};
