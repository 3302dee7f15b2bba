/* The threads that share a matrix: neighbouring lanes of a warp if SMALL, and else the block. The groups of a
 * warp stay together, so a loop that synchronizes runs to the longest of their lengths. */
#pragma once

#include "cuda/tiles/matrix.cuh"

/* A block's shared memory starts with a sum per warp. */
constexpr int PARTIAL_BYTES = WARP_SIZE * 16;

template <bool SMALL>
struct thread_group {
    int rank, size;

    DEVICE void sync() const { SMALL ? __syncwarp() : __syncthreads(); }
    DEVICE int longest(int length) const { return SMALL ? warp_max(length) : length; }

    /* Joins all threads' values, for which 0 must be neutral. It synchronizes. */
    template <typename T, typename F>
    DEVICE T join(T x, F both) const
    {
        x = join_lanes(x, 1, SMALL ? size : WARP_SIZE, both);
        sync();
        if constexpr (!SMALL) {
            T *partial = shared_memory<T>();
            if (!lane_in_group())
                partial[rank / WARP_SIZE] = x;
            sync();
            x = partial[0];
#pragma unroll 4
            for (int warp = 1; warp < size / WARP_SIZE; warp++)
                x = both(x, partial[warp]);
        }
        return x;
    }
    template <typename T>
    DEVICE T sum(T x) const
    {
        return join(x, [](T a, T b) { return a + b; });
    }
    template <typename T>
    DEVICE T largest(T x) const
    {
        return join(x, [](T a, T b) { return max(a, b); });
    }

    /* Calls act(i) for this thread's share of first <= i < end. A row stays with its thread. */
    template <typename F>
    DEVICE void share(int first, int end, F act) const
    {
#pragma unroll 1
        for (int i = rank; i < end; i += size)
            if (i >= first)
                act(i);
    }

    /* Calls act(i, j) for every element, with the threads along the contiguous side. */
    template <typename T, typename F>
    DEVICE void cover(const matrix<T> &m, F act) const
    {
        const bool down = m.has_contiguous_columns();
        share(0, down ? m.rows : m.cols, [&](int place) {
#pragma unroll 4
            for (int line = 0; line < (down ? m.cols : m.rows); line++)
                act(down ? place : line, down ? line : place);
        });
    }
};

DEVICE thread_group<false> whole_block()
{
    return {int(threadIdx.x), int(blockDim.x)};
}

DEVICE thread_group<true> whole_warp()
{
    return {lane_in_group(), WARP_SIZE};
}
