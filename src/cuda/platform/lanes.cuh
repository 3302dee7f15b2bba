/* Groups of W neighbouring lanes, each with a matrix of its own. All 32 lanes must call these together. */
#pragma once

#include "cuda/tiles/scalar.cuh"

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

/* Joins the values of the lanes whose numbers differ in the bits from `first` up to `end`, both powers of 2.
 */
template <typename T, typename F>
DEVICE T join_lanes(T x, int first, int end, F join)
{
    for (int distance = first; distance < end; distance *= 2)
        x = join(x, shuffle(x, lane_in_group() ^ distance));
    return x;
}

/* The sum over each `lanes` neighbours, a power of 2. */
template <typename T>
DEVICE T lane_sum(T x, int lanes)
{
    return join_lanes(x, 1, lanes, [](T a, T b) { return a + b; });
}

/* The least b with 2^b >= n. */
DEVICE int bits_for(int n)
{
    return n > 1 ? 32 - __clz(n - 1) : 0;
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
