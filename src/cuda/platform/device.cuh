/* A context's GPU, and how kernels get onto it. */
#pragma once

#include "backend/table.h"
#include "cuda/tiles/scalar.cuh"
#include "runtime/context.h"

struct CUctx_st;
struct cublasContext;
struct cusolverDnContext;
struct cusolverDnParams;

struct gpu {
    int ordinal;
    bool displaces_caller; /* the call under way has made this GPU current in place of another */
    CUctx_st *callers_context;
    int multiprocessors, shared_limit; /* the bytes of shared memory that one block may have */
    bool overlaps_launches, reads_host_memory, has_fast_doubles;
    cudaStream_t own_stream, upload_stream, download_stream;
    cudaEvent_t handover, slot_done[STAGING_SLOTS];
    /* Pointers lately found to be this GPU's, so that a loop of calls does not ask the driver each time. */
    const void *known[16];
    unsigned next_known;
    /* The vendor's libraries start on first use. */
    cublasContext *blas;
    cusolverDnContext *solver;
    cusolverDnParams *solver_options;
    void *solver_room; /* on the host */
    size_t solver_bytes;
};

inline gpu &gpu_of(const sheaf_context *ctx)
{
    return *static_cast<gpu *>(ctx->state);
}

inline cudaStream_t stream_of(const sheaf_context *ctx)
{
    return static_cast<cudaStream_t>(ctx->stream);
}

sheaf_status checked(sheaf_context *ctx, cudaError_t error);

inline sheaf_status fill_bytes(sheaf_context *ctx, void *memory, int byte, size_t count)
{
    return checked(ctx, cudaMemsetAsync(memory, byte, count, stream_of(ctx)));
}

/* The thread's current GPU, or -1 after an error. */
int current_gpu();

struct launch_shape {
    int64_t blocks;
    int threads;
    size_t shared_bytes = 0;
    bool overlapping = false; /* may start before the kernel ahead of it ends; see `work` */
    bool together = false;    /* all blocks run at once, so they may wait for each other */
};

sheaf_status launch_untyped(sheaf_context *ctx, const void *kernel, launch_shape shape, void **arguments);

template <typename T>
struct exactly {
    using type = T;
};

template <typename... Arguments>
sheaf_status launch(sheaf_context *ctx, void (*kernel)(Arguments...), launch_shape shape,
                    const typename exactly<Arguments>::type &...arguments)
{
    void *addresses[] = {const_cast<void *>(static_cast<const void *>(&arguments))...};
    return launch_untyped(ctx, reinterpret_cast<const void *>(kernel), shape, addresses);
}

/* Calls action(T{}) for the C++ type of `type`, which the front end has found to be in this build. */
template <typename F>
auto with_type(sheaf_type type, F action)
{
#if SHEAF_WITH_S
    if (type == SHEAF_F32)
        return action(float{});
#endif
#if SHEAF_WITH_D
    if (type == SHEAF_F64)
        return action(double{});
#endif
#if SHEAF_WITH_C
    if (type == SHEAF_C64)
        return action(complex<float>{});
#endif
#if SHEAF_WITH_Z
    if (type == SHEAF_C128)
        return action(complex<double>{});
#endif
    __builtin_unreachable();
}

template <int N>
struct constant {
    static constexpr int value = N;
};

/* Calls action(constant<N>{}) for the first size class N that holds `side`, or else for the last. */
template <int N, int... Larger, typename F>
auto with_class(int side, F action)
{
    if constexpr (sizeof...(Larger) > 0)
        if (side > N)
            return with_class<Larger...>(side, action);
    return action(constant<N>{});
}

/* Gives back the workspace taken during its life. */
class workspace_scope
{
public:
    explicit workspace_scope(sheaf_context *context) : ctx(context), top(context->top) {}
    workspace_scope(const workspace_scope &) = delete;
    ~workspace_scope() { ctx->top = top; }

private:
    sheaf_context *ctx;
    workspace_mark top;
};
