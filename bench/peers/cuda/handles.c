/* The events that time a stream, and the vendor's handles. */
#include "handles.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require_cuda(cudaError_t error)
{
    if (error != cudaSuccess)
        quit(EXIT_RESOURCES, "CUDA: %s", cudaGetErrorString(error));
}

gpu *gpu_open(const sheaf_context *ctx)
{
    gpu *g = calloc(1, sizeof *g);
    if (!g)
        quit(EXIT_RESOURCES, "out of memory");
    require_cuda(cudaSetDevice((int)strtol(sheaf_device_name(ctx) + strlen("cuda:"), NULL, 10)));
    require_cuda(cudaEventCreate(&g->start));
    require_cuda(cudaEventCreate(&g->stop));
    g->stream = sheaf_stream(ctx);
    return g;
}

void gpu_close(gpu *g)
{
    if (g->cusolver) {
        cusolverDnDestroyGesvdjInfo(g->gesvdj);
        cusolverDnDestroySyevjInfo(g->syevj);
        cusolverDnDestroyParams(g->parameters);
        cusolverDnDestroy(g->cusolver);
    }
    if (g->cublas)
        cublasDestroy(g->cublas);
    cudaEventDestroy(g->start);
    cudaEventDestroy(g->stop);
    free(g);
}

cublasHandle_t gpu_cublas(gpu *g)
{
    if (!g->cublas && (cublasCreate(&g->cublas) || cublasSetStream(g->cublas, g->stream)))
        quit(EXIT_RESOURCES, "cannot start cuBLAS");
    return g->cublas;
}

cusolverDnHandle_t gpu_cusolver(gpu *g)
{
    if (!g->cusolver && (cusolverDnCreate(&g->cusolver) || cusolverDnSetStream(g->cusolver, g->stream) ||
                         cusolverDnCreateParams(&g->parameters) || cusolverDnCreateSyevjInfo(&g->syevj) ||
                         cusolverDnCreateGesvdjInfo(&g->gesvdj)))
        quit(EXIT_RESOURCES, "cannot start cuSOLVER");
    return g->cusolver;
}

bool gpu_reserve_workspace(gpu *g, size_t bytes)
{
    if (bytes <= g->workspace_bytes)
        return true;
    void *larger = NULL;
    if (cudaMalloc(&larger, bytes) != cudaSuccess) {
        cudaGetLastError(); /* lest a later call report it */
        return false;
    }
    gpu_free_workspace(g);
    g->workspace = larger;
    g->workspace_bytes = bytes;
    return true;
}

void gpu_free_workspace(gpu *g)
{
    require_cuda(cudaFree(g->workspace));
    g->workspace = NULL;
    g->workspace_bytes = 0;
}

void gpu_start_clock(gpu *g, void *stream)
{
    require_cuda(cudaEventRecord(g->start, stream));
}

double gpu_stop_clock(gpu *g, void *stream)
{
    float milliseconds = 0;
    if (cudaEventRecord(g->stop, stream) || cudaEventSynchronize(g->stop) ||
        cudaEventElapsedTime(&milliseconds, g->start, g->stop))
        return NAN;
    return 1e-3 * milliseconds;
}

/* The dot product of the two halves. A result on the host would make the call wait. */
void gpu_read(gpu *g, const void *memory, size_t bytes, void *result)
{
    cublasHandle_t cublas = gpu_cublas(g);
    const double *values = memory;
    const int half = (int)(bytes / sizeof *values / 2);
    if (cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_DEVICE) ||
        cublasDdot(cublas, half, values, 1, values + half, 1, result) ||
        cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_HOST))
        quit(EXIT_RESOURCES, "cuBLAS failed to read the memory");
}
