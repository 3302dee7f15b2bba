/* For steps that C and CUDA share, in which a group of threads works on one matrix. On a CPU it is one
 * thread. On a GPU it is 4, 8, 16 or 32 neighbouring lanes, which may leave the rest of their warp behind, or
 * else the whole block. The steps give the same bits for any number of threads.
 *
 * The includer defines `real`, IS_DOUBLE and IS_COMPLEX. */
#ifndef SHEAF_STEPS_THREADS_H
#define SHEAF_STEPS_THREADS_H

#include "runtime/view.h"

#ifdef __CUDACC__

#include "cuda/platform/warp.cuh"

#define STEP static __device__ __forceinline__
#define ROLLED _Pragma("unroll 1")
#define UNROLLED_PANEL _Pragma("unroll")
#define INDEPENDENT ROLLED
#define STEP_STRIDE(threads) (threads)

STEP int32_t thread_rank(int32_t threads)
{
    return threads > WARP_SIZE ? threadIdx.x : threadIdx.x & (threads - 1);
}

STEP void barrier(int32_t threads)
{
    if (threads > WARP_SIZE)
        __syncthreads();
    else
        __syncwarp(neighbouring_lanes(threads));
}

#else

#include "runtime/stop.h"

#define STEP static inline
#define ROLLED
#define UNROLLED_PANEL _Pragma("GCC unroll 16")
#define INDEPENDENT _Pragma("omp simd")
#define STEP_STRIDE(threads) 1

STEP int32_t thread_rank(int32_t threads)
{
    (void)threads;
    return 0;
}

STEP void barrier(int32_t threads)
{
    (void)threads;
    stop_point();
}

#endif

/* This thread's share of first <= i < end. */
#define SHARE_OF(i, first, end, threads)                                                                     \
    for (int32_t i = (first) + thread_rank(threads); (i) < (end); (i) += STEP_STRIDE(threads))
#define FOR_THREADS(i, first, end, threads)                                                                  \
    ROLLED                                                                                                   \
    SHARE_OF(i, first, end, threads)
/* The same where no turn reads what another writes. */
#define FOR_INDEPENDENT(i, first, end, threads) INDEPENDENT SHARE_OF(i, first, end, threads)

#endif
