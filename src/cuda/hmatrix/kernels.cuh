/* The kernels of backend/hmatrix.h that are compiled once per type. */
#pragma once

#include "backend/hmatrix.h"
#include "cuda/kernels.cuh"
#include "cuda/tiles/group_launch.cuh"

#include <type_traits>

template <typename T>
struct hmatrix_kernels {
    HMATRIX_KERNELS(DECLARE_KERNEL)
};

sheaf_status fill_entries(sheaf_context *ctx, const fill_task *task);

/* For arrays of which several blocks share each, where `largest` bounds their lengths. */
struct sharing {
    int threads, shares;

    explicit sharing(int64_t largest)
        : threads(largest <= 256 ? 64 : 128),
          shares(int(max64(1, min64(divide_up(largest, 8 * threads), 256))))
    {
    }

    /* Calls act(i, first, step) for this thread's part of each array. */
    template <typename F>
    DEVICE void for_each(int64_t count, F act) const
    {
        for (int64_t item = blockIdx.x; item < count * shares; item += gridDim.x)
            act(item / shares, int(item % shares) * threads + int(threadIdx.x), shares * threads);
    }
};
