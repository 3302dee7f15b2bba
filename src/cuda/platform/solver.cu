#include "cuda/platform/solver.cuh"
#include "cuda/platform/vendor_calls.cuh"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

void *cusolver_calls::open()
{
    char name[32];
    snprintf(name, sizeof name, "libcusolver.so.%d", CUSOLVER_VER_MAJOR);
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

void *cusolver_calls::find(const char *name)
{
    void *function = library ? dlsym(library, name) : nullptr;
    is_complete &= function != nullptr;
    return function;
}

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

sheaf_status prepare_solver(sheaf_context *ctx)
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

static sheaf_status keep_host_room(sheaf_context *ctx, size_t bytes)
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

sheaf_status take_solver_rooms(sheaf_context *ctx, size_t bytes, size_t host_bytes, void **work)
{
    TRY(keep_host_room(ctx, host_bytes));
    return workspace_take(ctx, bytes, work);
}

bool has_vendor_solver()
{
    return cusolver().is_complete;
}

void close_vendor_solver(gpu &device)
{
    if (device.solver_options)
        (void)cusolver().destroy_options(device.solver_options);
    if (device.solver)
        (void)cusolver().destroy(device.solver);
    free(device.solver_room);
}
