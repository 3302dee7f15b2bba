/* Clusters: blocks that run together, and reach each other's shared memory. Before sm_90 there are none, and
 * what is here must not run. */
#pragma once

#include "cuda/platform/device.cuh"

inline bool has_clusters(const gpu &device)
{
    return device.overlaps_launches; /* the two came together */
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define CLUSTER_OF(blocks) __cluster_dims__(blocks, 1, 1)
#else
#define CLUSTER_OF(blocks)
#endif

/* Afterwards the others see what each block has written to its own shared memory. A barrier that orders all
 * memory takes several times as long. */
DEVICE void sync_cluster()
{
#if __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12080
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;"
                 "barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;" ::
                     : "memory");
#elif __CUDA_ARCH__ >= 900
    asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::: "memory");
#endif
}

/* The same place in another block's shared memory. */
template <typename T>
DEVICE T *in_block([[maybe_unused]] int rank, T *place)
{
#if __CUDA_ARCH__ >= 900
    return static_cast<T *>(__cluster_map_shared_rank(place, rank));
#else
    return place;
#endif
}
