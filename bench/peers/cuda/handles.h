#ifndef BENCH_CUDA_HANDLES_H
#define BENCH_CUDA_HANDLES_H

#include "../gpu.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

/* Calls prefix + the type's letter + name. Operands are passed as void pointers, which suit every type. */
#define TYPED(type, prefix, name, ...)                                                                       \
    (int)((type) == SHEAF_F32   ? prefix##S##name(__VA_ARGS__)                                               \
          : (type) == SHEAF_F64 ? prefix##D##name(__VA_ARGS__)                                               \
          : (type) == SHEAF_C64 ? prefix##C##name(__VA_ARGS__)                                               \
                                : prefix##Z##name(__VA_ARGS__))

struct gpu {
    cudaStream_t stream;
    cudaEvent_t start, stop;
    cublasHandle_t cublas;
    cusolverDnHandle_t cusolver;
    cusolverDnParams_t parameters; /* these three come with `cusolver`, and keep their defaults */
    syevjInfo_t syevj;
    gesvdjInfo_t gesvdj;
    void *workspace;
    size_t workspace_bytes;
};

/* Each is made on first use, which takes a noticeable time. */
cublasHandle_t gpu_cublas(gpu *g);
cusolverDnHandle_t gpu_cusolver(gpu *g);

/* Grows the workspace, which may move it. Returns false if the device has too little memory. */
bool gpu_reserve_workspace(gpu *g, size_t bytes);

#endif
