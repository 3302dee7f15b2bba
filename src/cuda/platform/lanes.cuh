/* Groups of W neighbouring lanes, each with a matrix of its own. All lanes must call these together. */
#pragma once

#include "cuda/tiles/scalar.cuh"

template <int W = WARP_SIZE>
DEVICE int lane_in_group()
{
    return threadIdx.x % W;
}

template <int W = WARP_SIZE, typename T>
DEVICE T shuffle(T x, int lane, unsigned lanes = ALL_LANES)
{
    if constexpr (traits<T>::is_complex)
        return {shuffle<W>(x.re, lane, lanes), shuffle<W>(x.im, lane, lanes)};
    else
        return __shfl_sync(lanes, x, lane, W);
}

/* Bit i tells whether `condition` holds in the group's lane i. */
template <int W>
DEVICE unsigned group_ballot(bool condition)
{
    const unsigned votes = warp_ballot(condition);
    if constexpr (W == WARP_SIZE)
        return votes;
    else
        return votes >> (threadIdx.x & (WARP_SIZE - W)) & ((1u << W) - 1);
}

template <int W>
DEVICE unsigned group_max(unsigned x)
{
    if constexpr (W == WARP_SIZE)
        x = __reduce_max_sync(ALL_LANES, x);
    else {
#pragma unroll
        for (int distance = 1; distance < W; distance *= 2)
            x = max(x, shuffle_across(x, distance));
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
