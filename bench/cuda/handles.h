#ifndef BENCH_CUDA_HANDLES_H
#define BENCH_CUDA_HANDLES_H

#include "../gpu.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

struct gpu {
    cudaStream_t stream;
    cudaEvent_t start, stop;
    cublasHandle_t cublas;
    cusolverDnHandle_t cusolver;
};

/* Each is made on first use, which takes a noticeable time. */
cublasHandle_t gpu_cublas(gpu *g);
cusolverDnHandle_t gpu_cusolver(gpu *g);

#endif
