/* The table of backend/transfer.h. */
#include "backend/transfer.h"
#include "cuda/platform/tables.cuh"

namespace
{

constexpr int THREADS = 256;

sheaf_status copy_lines(sheaf_context *ctx, const lines_task *t)
{
    /* CUDA takes no longer step, and then there can be only few lines. */
    if (t->to_step <= INT32_MAX && t->from_step <= INT32_MAX)
        return checked(ctx, cudaMemcpy2DAsync(t->to, t->to_step, t->from, t->from_step, t->bytes, t->count,
                                              cudaMemcpyDefault, stream_of(ctx)));
    for (size_t i = 0; i < t->count; i++)
        TRY(checked(ctx, cudaMemcpyAsync(t->to + i * t->to_step, t->from + i * t->from_step, t->bytes,
                                         cudaMemcpyDefault, stream_of(ctx))));
    return SHEAF_OK;
}

__global__ __launch_bounds__(THREADS) void pointers_kernel(const pointers_task task)
{
    const int64_t step = int64_t(gridDim.x) * THREADS;
    for (int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x; i < task.count; i += step)
        set_pointer(&task, i);
}

sheaf_status set_pointers(sheaf_context *ctx, const pointers_task *task)
{
    return launch(ctx, pointers_kernel, {divide_up(task->count, THREADS), THREADS}, *task);
}

__global__ __launch_bounds__(THREADS) void indices_kernel(const indices_task task)
{
    const int64_t step = int64_t(gridDim.x) * THREADS;
    for (int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x; i < task.count; i += step)
        task.indices[i] += task.shift;
}

sheaf_status shift_indices(sheaf_context *ctx, const indices_task *task)
{
    return launch(ctx, indices_kernel, {divide_up(task->count, THREADS), THREADS}, *task);
}

__global__ __launch_bounds__(THREADS) void failures_kernel(const failures_task task)
{
    int32_t any = 0;
    const int64_t step = int64_t(gridDim.x) * THREADS;
    for (int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x; i < task.count; i += step)
        any |= task.info[i];
    if (__syncthreads_or(any) && !threadIdx.x)
        *task.found = 1;
}

sheaf_status find_failure(sheaf_context *ctx, const failures_task *task)
{
    const int64_t blocks = min64(divide_up(task->count, THREADS), 4 * gpu_of(ctx).multiprocessors);
    return launch(ctx, failures_kernel, {blocks, THREADS}, *task);
}

/* A member has `shares` blocks, whose warps take turns at pieces of its columns. */
constexpr int CONVERTED_ROWS = 256, WARPS = THREADS / WARP_SIZE;

__global__ __launch_bounds__(THREADS) void convert_kernel(const __grid_constant__ convert_task task,
                                                          const int64_t shares)
{
    for (int64_t item = blockIdx.x; item < task.to.count * shares; item += gridDim.x) {
        const conversion c = conversion_of(&task, item / shares);
        const int64_t pieces = divide_up(c.rows, CONVERTED_ROWS) * c.cols;
        for (int64_t piece = item % shares * WARPS + threadIdx.x / WARP_SIZE; piece < pieces;
             piece += shares * WARPS) {
            const int64_t top = piece / c.cols * CONVERTED_ROWS;
            convert_rows(&task, item / shares, &c, piece % c.cols, top + threadIdx.x % WARP_SIZE,
                         min64(top + CONVERTED_ROWS, c.rows), WARP_SIZE);
        }
    }
}

sheaf_status convert(sheaf_context *ctx, const convert_task *task)
{
    const int64_t blocks = 16 * int64_t(gpu_of(ctx).multiprocessors), count = task->to.count;
    const int64_t pieces = divide_up(task->to.rows, CONVERTED_ROWS) * task->to.cols;
    const int64_t shares = max64(1, min64(blocks / count, divide_up(pieces, WARPS)));
    return launch(ctx, convert_kernel, {min64(blocks, count * shares), THREADS}, *task, shares);
}

sheaf_status create_event(sheaf_context *ctx, void **event)
{
    cudaEvent_t made = nullptr;
    TRY(checked(ctx, cudaEventCreate(&made)));
    *event = made;
    return SHEAF_OK;
}

sheaf_status use_event(sheaf_context *ctx, void *handle, event_action action)
{
    const cudaEvent_t event = static_cast<cudaEvent_t>(handle);
    if (action == EVENT_RECORD)
        return checked(ctx, cudaEventRecord(event, stream_of(ctx)));
    if (action == EVENT_WAIT)
        return checked(ctx, cudaStreamWaitEvent(stream_of(ctx), event));
    return checked(ctx, action == EVENT_SYNCHRONIZE ? cudaEventSynchronize(event) : cudaEventDestroy(event));
}

sheaf_status use_blocking_stream(sheaf_context *ctx)
{
    TRY(ctx->backend->wait(ctx));
    cudaStream_t made = nullptr;
    TRY(checked(ctx, cudaStreamCreate(&made)));
    gpu &device = gpu_of(ctx);
    (void)cudaStreamDestroy(device.own_stream);
    ctx->stream = device.own_stream = made;
    return SHEAF_OK;
}

/* Leaving the call then has nothing to restore. */
sheaf_status make_current(sheaf_context *ctx)
{
    gpu &device = gpu_of(ctx);
    device.displaces_caller = false;
    return checked(ctx, cudaSetDevice(device.ordinal));
}

} // namespace

const transfer_table gpu_transfer = {
    TRANSFER_KERNELS(KERNEL_BY_NAME).create_event = create_event,
    .use_event = use_event,
    .use_blocking_stream = use_blocking_stream,
    .make_current = make_current,
    .current_gpu = current_gpu,
};
