/* The warp: its width, and what its lanes do together. They all call these at once, or those of a mask. */
#pragma once

#include <cstdint>
#include <cuda_runtime.h>

#define DEVICE __device__ __forceinline__

constexpr int WARP_SIZE = 32;
constexpr unsigned ALL_LANES = ~0u;

/* The mask of this thread's `width` neighbouring lanes, a power of 2. */
DEVICE unsigned neighbouring_lanes(int width)
{
    return ALL_LANES >> (WARP_SIZE - width) << (threadIdx.x & (WARP_SIZE - width));
}

DEVICE bool any_lane(bool condition, unsigned lanes = ALL_LANES)
{
    return __any_sync(lanes, condition);
}

DEVICE bool all_lanes(bool condition)
{
    return __all_sync(ALL_LANES, condition);
}

/* Bit i tells whether `condition` holds in lane i. */
DEVICE unsigned warp_ballot(bool condition)
{
    return __ballot_sync(ALL_LANES, condition);
}

DEVICE int warp_max(int x)
{
    return __reduce_max_sync(ALL_LANES, x);
}

DEVICE int warp_min(int x)
{
    return __reduce_min_sync(ALL_LANES, x);
}

DEVICE int warp_sum(int x)
{
    return __reduce_add_sync(ALL_LANES, x);
}

DEVICE unsigned warp_or(unsigned x)
{
    return __reduce_or_sync(ALL_LANES, x);
}

/* x from the lane that is `distance` lower. The first lanes keep their own. */
template <typename T>
DEVICE T shuffle_up(T x, int distance)
{
    return __shfl_up_sync(ALL_LANES, x, distance);
}

/* x from the lane whose number differs in these bits. */
template <typename T>
DEVICE T shuffle_across(T x, int bits)
{
    return __shfl_xor_sync(ALL_LANES, x, bits);
}
