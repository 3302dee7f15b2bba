/* Groups of W neighbouring lanes, each with a matrix of its own. All 32 lanes must call these together. */
#pragma once

#include "cuda/scalar.cuh"

template <int W = 32>
DEVICE int lane_in_group()
{
    return threadIdx.x % W;
}

/* `length` bits from bit `first` on, as far as they fit. */
DEVICE unsigned bit_range(int first, int length)
{
    unsigned mask;
    asm("bmsk.clamp.b32 %0, %1, %2;" : "=r"(mask) : "r"(first), "r"(length));
    return mask;
}

template <int W = 32, typename T>
DEVICE T shuffle(T x, int lane)
{
    if constexpr (traits<T>::is_complex)
        return {shuffle<W>(x.re, lane), shuffle<W>(x.im, lane)};
    else
        return __shfl_sync(ALL_LANES, x, lane, W);
}

/* Bit i tells whether `condition` holds in the group's lane i. */
template <int W>
DEVICE unsigned group_ballot(bool condition)
{
    const unsigned votes = __ballot_sync(ALL_LANES, condition);
    if constexpr (W == 32)
        return votes;
    else
        return votes >> (threadIdx.x & (32 - W)) & ((1u << W) - 1);
}

template <int W>
DEVICE unsigned group_max(unsigned x)
{
    if constexpr (W == 32)
        x = __reduce_max_sync(ALL_LANES, x);
    else {
#pragma unroll
        for (int distance = 1; distance < W; distance *= 2)
            x = max(x, __shfl_xor_sync(ALL_LANES, x, distance));
    }
    return x;
}

/* The extremes of a value that is equal within each group, for loops that the whole warp must run. */
DEVICE int warp_max(int x)
{
    return __reduce_max_sync(ALL_LANES, x);
}

DEVICE int warp_min(int x)
{
    return __reduce_min_sync(ALL_LANES, x);
}
