/* A batch of one goes to syevBatched, which is as fast as syevd and, unlike it, does not wait. */
#include "cuda/platform/vendor_eigen.cuh"

#include "steps/eigen_steps.h"
#include <cstdio>
#include <cstdlib>
#include <cusolverDn.h>
#include <dlfcn.h>

namespace
{

constexpr int THREADS = 256;
/* Up to this order cuSOLVER finds all vectors sooner than two stages do, and only queues its work. At 1,024
 * it waits for the device and cannot be captured, for a gain of under a tenth. */
constexpr int VENDOR_ORDER = 512;

void *open_cusolver()
{
    char name[32];
    snprintf(name, sizeof name, "libcusolver.so.%d", CUSOLVER_VER_MAJOR);
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

/* cuSOLVER is not linked, since the program may have loaded one from before syevBatched, or have none. */
struct cusolver_calls {
    void *const library = open_cusolver();
    bool is_complete = library != nullptr;

    void *find(const char *name)
    {
        void *function = library ? dlsym(library, name) : nullptr;
        is_complete &= function != nullptr;
        return function;
    }

#define CALL(name, symbol) decltype(&symbol) name = reinterpret_cast<decltype(&symbol)>(find(#symbol))
    CALL(create, cusolverDnCreate);
    CALL(create_options, cusolverDnCreateParams);
    CALL(set_stream, cusolverDnSetStream);
    CALL(syev_sizes, cusolverDnXsyevBatched_bufferSize);
    CALL(syev, cusolverDnXsyevBatched);
    CALL(destroy_options, cusolverDnDestroyParams);
    CALL(destroy, cusolverDnDestroy);
#undef CALL
};

const cusolver_calls &cusolver()
{
    static const cusolver_calls calls;
    return calls;
}

sheaf_status checked(sheaf_context *ctx, cusolverStatus_t status)
{
    if (status == CUSOLVER_STATUS_SUCCESS)
        return SHEAF_OK;
    return fail(ctx, status == CUSOLVER_STATUS_ALLOC_FAILED ? SHEAF_NO_MEMORY : SHEAF_DEVICE_ERROR,
                "%s: cuSOLVER failed with status %d", ctx->name, int(status));
}

sheaf_status prepare(sheaf_context *ctx)
{
    gpu &device = gpu_of(ctx);
    if (!device.solver_options && device_is_capturing(ctx))
        return fail(ctx, SHEAF_BAD_ARGUMENT,
                    "cuSOLVER cannot start during a graph capture: make the call once beforehand");
    if (!device.solver)
        TRY(checked(ctx, cusolver().create(&device.solver)));
    if (!device.solver_options)
        TRY(checked(ctx, cusolver().create_options(&device.solver_options)));
    return checked(ctx, cusolver().set_stream(device.solver, stream_of(ctx)));
}

/* It outlives the call, since queued work may use it. */
sheaf_status keep_host_room(sheaf_context *ctx, size_t bytes)
{
    gpu &device = gpu_of(ctx);
    if (bytes <= device.solver_bytes)
        return SHEAF_OK;
    TRY(ctx->backend->wait(ctx));
    void *room = realloc(device.solver_room, bytes);
    if (!room)
        return fail(ctx, SHEAF_NO_MEMORY, "out of host memory");
    device.solver_room = room;
    device.solver_bytes = bytes;
    return SHEAF_OK;
}

cudaDataType data_type(sheaf_type type)
{
    return type == SHEAF_F32   ? CUDA_R_32F
           : type == SHEAF_F64 ? CUDA_R_64F
           : type == SHEAF_C64 ? CUDA_C_32F
                               : CUDA_C_64F;
}

__global__ void keep_results(const __grid_constant__ whole_task task, const char *found, const int *unsolved)
{
    for (int i = threadIdx.x; i < task.a.rows; i += THREADS)
        task.values[i] = real_entry(task.a.type, found, i);
    if (!threadIdx.x && *unsolved && !*task.info)
        *task.info = SHEAF_INFO_NO_CONVERGENCE;
}

} // namespace

int vendor_eigen_order()
{
    return cusolver().is_complete ? VENDOR_ORDER : 0;
}

sheaf_status eigh_by_vendor(sheaf_context *ctx, const whole_task *task)
{
    TRY(prepare(ctx));
    const gpu &device = gpu_of(ctx);
    const view &a = task->a;
    const cudaDataType type = data_type(a.type), real = data_type(real_type(a.type));
    const workspace_scope scope(ctx);
    void *found = nullptr, *unsolved = nullptr, *work = nullptr;
    size_t bytes = 0, host_bytes = 0;
    TRY(workspace_take(ctx, a.rows * sizeof(double), &found));
    TRY(workspace_take(ctx, sizeof(int), &unsolved));
    TRY(checked(ctx, cusolver().syev_sizes(device.solver, device.solver_options, CUSOLVER_EIG_MODE_VECTOR,
                                           CUBLAS_FILL_MODE_LOWER, a.rows, type, a.values, a.ld, real, found,
                                           type, &bytes, &host_bytes, 1)));
    TRY(keep_host_room(ctx, host_bytes));
    TRY(workspace_take(ctx, bytes, &work));
    TRY(checked(ctx,
                cusolver().syev(device.solver, device.solver_options, CUSOLVER_EIG_MODE_VECTOR,
                                CUBLAS_FILL_MODE_LOWER, a.rows, type, a.values, a.ld, real, found, type, work,
                                bytes, device.solver_room, host_bytes, static_cast<int *>(unsolved), 1)));
    return launch(ctx, keep_results, {1, THREADS}, *task, static_cast<const char *>(found),
                  static_cast<const int *>(unsolved));
}

void close_vendor_eigen(gpu &device)
{
    if (device.solver_options)
        (void)cusolver().destroy_options(device.solver_options);
    if (device.solver)
        (void)cusolver().destroy(device.solver);
    free(device.solver_room);
}
