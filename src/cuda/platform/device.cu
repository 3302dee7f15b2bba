/* The CUDA back end's table: the device, its memory and its streams. */
#include "cuda/blas/kernels.cuh"
#include "cuda/platform/tables.cuh"
#include "cuda/platform/vendor_calls.cuh"
#include "cuda/tuning.cuh"
#include "runtime/module.h"

#include <cstdio>
#include <cstdlib>
#include <cudaTypedefs.h>

sheaf_status checked(sheaf_context *ctx, cudaError_t error)
{
    if (error == cudaSuccess)
        return SHEAF_OK;
    (void)cudaGetLastError();
    return fail(ctx, error == cudaErrorMemoryAllocation ? SHEAF_NO_MEMORY : SHEAF_DEVICE_ERROR, "%s: %s",
                ctx->name, cudaGetErrorString(error));
}

sheaf_status launch_untyped(sheaf_context *ctx, const void *kernel, launch_shape shape, void **arguments)
{
    const gpu &device = gpu_of(ctx);
    if (shape.shared_bytes > size_t(device.shared_limit))
        return fail(ctx, SHEAF_DEVICE_ERROR, "%s: a kernel needs %zu bytes of shared memory, but has %d",
                    ctx->name, shape.shared_bytes, device.shared_limit);
    if (shape.shared_bytes > 48 << 10) {
        /* The attribute is the process's, so every context sets the same value. */
        int most = 0;
        TRY(checked(ctx,
                    cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, device.ordinal)));
        TRY(checked(ctx, cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most)));
    }
    cudaLaunchAttribute attribute = {};
    if (shape.together) {
        attribute.id = cudaLaunchAttributeCooperative;
        attribute.val.cooperative = 1;
    } else {
        attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attribute.val.programmaticStreamSerializationAllowed = 1;
    }
    cudaLaunchConfig_t config = {};
    config.gridDim = unsigned(max64(1, min64(shape.blocks, MOST_BLOCKS)));
    config.blockDim = shape.threads;
    config.dynamicSmemBytes = shape.shared_bytes;
    config.stream = stream_of(ctx);
    config.attrs = &attribute;
    config.numAttrs = shape.together || (shape.overlapping && device.overlaps_launches);
    return checked(ctx, cudaLaunchKernelExC(&config, kernel, arguments));
}

namespace
{

/* cudaSetDevice opens a CUDA context, so it cannot put back a thread that had none. The driver can. */
struct driver_calls {
    PFN_cuCtxGetCurrent_v4000 get_context = nullptr;
    PFN_cuCtxSetCurrent_v4000 set_context = nullptr;
    cudaError_t error;

    driver_calls() : error(find("cuCtxGetCurrent", &get_context))
    {
        if (error == cudaSuccess)
            error = find("cuCtxSetCurrent", &set_context);
    }

    template <typename F>
    static cudaError_t find(const char *name, F *function)
    {
        return cudaGetDriverEntryPointByVersion(name, reinterpret_cast<void **>(function), 4000,
                                                cudaEnableDefault);
    }
};

const driver_calls &driver()
{
    static const driver_calls calls;
    return calls;
}

/* A thread without a CUDA context is on GPU 0. */
cudaError_t find_current(CUcontext *context, int *ordinal)
{
    *context = nullptr;
    *ordinal = 0;
    if (driver().error != cudaSuccess)
        return driver().error;
    return driver().get_context(context) == CUDA_SUCCESS && *context ? cudaGetDevice(ordinal) : cudaSuccess;
}

__global__ void probe() {}

int count_gpus(const char **reason)
{
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    *reason = cudaGetErrorString(error == cudaSuccess ? cudaErrorNoDevice : error);
    return error == cudaSuccess ? count : 0;
}

sheaf_status enter(sheaf_context *ctx)
{
    gpu &device = gpu_of(ctx);
    int ordinal = 0;
    TRY(checked(ctx, find_current(&device.callers_context, &ordinal)));
    device.displaces_caller = ordinal != device.ordinal;
    const bool ready = device.callers_context && !device.displaces_caller;
    return ready ? SHEAF_OK : checked(ctx, cudaSetDevice(device.ordinal));
}

void leave(sheaf_context *ctx)
{
    const gpu &device = gpu_of(ctx);
    if (device.displaces_caller)
        (void)driver().set_context(device.callers_context);
}

sheaf_status describe(sheaf_context *ctx)
{
    gpu &device = gpu_of(ctx);
    cudaDeviceProp properties;
    TRY(checked(ctx, cudaGetDeviceProperties(&properties, device.ordinal)));
    snprintf(ctx->description, sizeof ctx->description, "%.100s", properties.name);
    cudaFuncAttributes attributes;
    const cudaError_t error = cudaFuncGetAttributes(&attributes, probe);
    if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction)
        return fail(ctx, SHEAF_NO_DEVICE, "this build has no kernels for %s (sm_%d%d)", ctx->description,
                    properties.major, properties.minor);
    TRY(checked(ctx, error));

    device.multiprocessors = properties.multiProcessorCount;
    device.shared_limit = int(properties.sharedMemPerBlockOptin);
    device.overlaps_launches = attributes.ptxVersion >= 90;
    device.reads_host_memory = properties.pageableMemoryAccess;
    int slowness = 0;
    TRY(checked(
        ctx, cudaDeviceGetAttribute(&slowness, cudaDevAttrSingleToDoublePrecisionPerfRatio, device.ordinal)));
    device.has_fast_doubles = slowness <= 4;
    if (const char *cap = getenv("SHEAF_CUDA_SHARED_KB")) {
        const long kilobytes = strtol(cap, nullptr, 10);
        if (kilobytes < LEAST_SHARED_KB || kilobytes > 1 << 20)
            return fail(ctx, SHEAF_BAD_ARGUMENT, "SHEAF_CUDA_SHARED_KB is \"%.20s\", but must be %d or more",
                        cap, LEAST_SHARED_KB);
        device.shared_limit = min32(device.shared_limit, int(kilobytes << 10));
    }
    return SHEAF_OK;
}

sheaf_status create_streams(sheaf_context *ctx)
{
    gpu &device = gpu_of(ctx);
    cudaStream_t *const streams[] = {&device.own_stream, &device.upload_stream, &device.download_stream};
    for (cudaStream_t *stream : streams)
        TRY(checked(ctx, cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking)));
    TRY(checked(ctx, cudaEventCreateWithFlags(&device.handover, cudaEventDisableTiming)));
    for (cudaEvent_t &event : device.slot_done)
        TRY(checked(ctx, cudaEventCreateWithFlags(&event, cudaEventDisableTiming)));
    ctx->stream = device.own_stream;
    return SHEAF_OK;
}

sheaf_status open_gpu(sheaf_context *ctx, int ordinal)
{
    snprintf(ctx->name, sizeof ctx->name, "cuda:%d", ordinal);
    ctx->state = calloc(1, sizeof(gpu));
    if (!ctx->state)
        return fail(ctx, SHEAF_NO_MEMORY, "out of host memory");
    gpu_of(ctx).ordinal = ordinal;
    TRY(enter(ctx));
    sheaf_status status = describe(ctx);
    if (status == SHEAF_OK)
        status = create_streams(ctx);
    leave(ctx);
    return status;
}

void close_gpu(sheaf_context *ctx)
{
    if (!ctx->state)
        return;
    gpu &device = gpu_of(ctx);
    close_vendor(device);
    close_vendor_solver(device);
    const cudaStream_t streams[] = {device.own_stream, device.upload_stream, device.download_stream};
    for (cudaStream_t stream : streams)
        if (stream)
            (void)cudaStreamDestroy(stream);
    if (device.handover)
        (void)cudaEventDestroy(device.handover);
    for (cudaEvent_t event : device.slot_done)
        if (event)
            (void)cudaEventDestroy(event);
    free(ctx->state);
    ctx->state = nullptr;
}

void *allocate(sheaf_context *ctx, size_t bytes)
{
    void *memory = nullptr;
    return checked(ctx, cudaMalloc(&memory, bytes)) == SHEAF_OK ? memory : nullptr;
}

sheaf_status free_bytes(sheaf_context *ctx, int64_t *bytes)
{
    size_t available = 0, total = 0;
    TRY(checked(ctx, cudaMemGetInfo(&available, &total)));
    *bytes = int64_t(available);
    return SHEAF_OK;
}

void *allocate_pinned(sheaf_context *ctx, size_t bytes)
{
    void *memory = nullptr;
    return checked(ctx, cudaMallocHost(&memory, bytes)) == SHEAF_OK ? memory : nullptr;
}

bool lies_in(sheaf_context *ctx, const void *memory, sheaf_memory claimed)
{
    gpu &device = gpu_of(ctx);
    for (const void *known : device.known)
        if (claimed == SHEAF_DEVICE && memory == known)
            return true;
    cudaPointerAttributes attributes;
    if (cudaPointerGetAttributes(&attributes, memory) != cudaSuccess)
        return true; /* the call itself will report what is wrong with the device */
    if (claimed == SHEAF_HOST)
        return attributes.type != cudaMemoryTypeDevice;
    if (attributes.type != cudaMemoryTypeDevice)
        return attributes.type != cudaMemoryTypeUnregistered || device.reads_host_memory;
    if (attributes.device != device.ordinal)
        return false;
    device.known[device.next_known++ % (sizeof device.known / sizeof *device.known)] = memory;
    return true;
}

bool is_capturing(cudaStream_t stream)
{
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return cudaStreamIsCapturing(stream, &status) == cudaSuccess && status != cudaStreamCaptureStatusNone;
}

sheaf_status wait_for_stream(sheaf_context *ctx)
{
    if (is_capturing(stream_of(ctx)))
        return fail(ctx, SHEAF_BAD_ARGUMENT, "cannot wait for %s during a graph capture", ctx->name);
    return checked(ctx, cudaStreamSynchronize(stream_of(ctx)));
}

sheaf_status copy_bytes(sheaf_context *ctx, void *to, const void *from, size_t bytes,
                        copy_direction direction)
{
    TRY(checked(ctx, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(ctx))));
    return direction == ON_DEVICE ? SHEAF_OK : wait_for_stream(ctx);
}

/* Later work on `second` waits for the earlier work on `first`. */
sheaf_status order(sheaf_context *ctx, cudaStream_t first, cudaStream_t second)
{
    TRY(checked(ctx, cudaEventRecord(gpu_of(ctx).handover, first)));
    return checked(ctx, cudaStreamWaitEvent(second, gpu_of(ctx).handover));
}

sheaf_status set_stream(sheaf_context *ctx, void *stream)
{
    /* No event may cross the edge of a capture. Ordering a graph's launches is the caller's task. */
    const cudaStream_t next = static_cast<cudaStream_t>(stream);
    if (next != stream_of(ctx) && !is_capturing(next) && !is_capturing(stream_of(ctx)))
        TRY(order(ctx, stream_of(ctx), next));
    ctx->stream = stream;
    return SHEAF_OK;
}

sheaf_status upload(sheaf_context *ctx, void *to, const void *from, size_t bytes)
{
    const cudaStream_t stream = gpu_of(ctx).upload_stream;
    TRY(checked(ctx, cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream)));
    return order(ctx, stream, stream_of(ctx));
}

sheaf_status download(sheaf_context *ctx, int slot, void *to, const void *from, size_t bytes)
{
    const cudaStream_t stream = gpu_of(ctx).download_stream;
    TRY(order(ctx, stream_of(ctx), stream));
    TRY(checked(ctx, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream)));
    return checked(ctx, cudaEventRecord(gpu_of(ctx).slot_done[slot], stream));
}

const backend table = {
    .open = open_gpu,
    .close = close_gpu,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = [](sheaf_context *, void *memory) { (void)cudaFree(memory); },
    .free_bytes = free_bytes,
    .copy_bytes = copy_bytes,
    .zero_bytes =
        [](sheaf_context *ctx, void *memory, size_t bytes) {
            return checked(ctx, cudaMemsetAsync(memory, 0, bytes, stream_of(ctx)));
        },
    .lies_in = lies_in,
    .wait = wait_for_stream,
    .set_stream = set_stream,
    .capturing = [](sheaf_context *ctx) { return is_capturing(stream_of(ctx)); },
    .allocate_pinned = allocate_pinned,
    .release_pinned = [](sheaf_context *, void *memory) { (void)cudaFreeHost(memory); },
    .upload = upload,
    .download = download,
    .await_slot = [](sheaf_context *ctx,
                     int slot) { return checked(ctx, cudaEventSynchronize(gpu_of(ctx).slot_done[slot])); },
    .check_shapes = check_shapes,
    .blas = &gpu_blas,
    .factor = &gpu_factor,
    .qr = &gpu_qr,
    .spectral = &gpu_spectral,
    .hmatrix = &gpu_hmatrix,
    .sparse = &gpu_sparse,
    .direct = &gpu_direct,
    .eigen = &gpu_eigen,
    .transfer = &gpu_transfer,
};

} // namespace

int current_gpu()
{
    CUcontext context;
    int ordinal;
    return find_current(&context, &ordinal) == cudaSuccess ? ordinal : -1;
}

extern "C" SHEAF_API const gpu_module sheaf_cuda_module = {SHEAF_VERSION, MODULE_LAYOUT, count_gpus, &table};
