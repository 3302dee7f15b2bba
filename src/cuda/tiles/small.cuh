/* What the kernels for matrices of up to SMALL_SIDE rows have in common. */
#pragma once

#include "cuda/tiles/matrix.cuh"
#include "cuda/tiles/work.cuh"

/* A matrix of class N has a group of this many lanes. */
template <int N>
constexpr int LANES = N <= 4    ? 4
                      : N <= 8  ? 8
                      : N <= 16 ? 16
                                : WARP_SIZE;

/* The pitch of a tile whose columns are read by read_line. The pack after each column is free. */
template <typename T, int N>
constexpr int LINE_PITCH = N + PACK<T>;

/* The elements of a group's tile. They serve either pitch, with N more for the caller, which also moves the
 * tiles of a warp's groups onto different banks. */
template <typename T, int N>
constexpr int TILE_SIZE = N *LINE_PITCH<T, LANES<N>> + N;

/* The blocks per multiprocessor that leave a thread its row, its spare registers and `more`. */
template <typename T, int N>
constexpr int small_blocks(int more = 0)
{
    const int registers = N * int(sizeof(T)) / 4 + SPARE_REGISTERS + (traits<T>::is_complex ? 16 : 0) + more;
    return (registers > 256 ? 2 : 512 / registers) * 4 * WARP_SIZE /
           SMALL_THREADS<N>; /* each quarter of a multiprocessor has 512 a lane */
}

template <int W, typename T>
DEVICE T *group_memory(int elements)
{
    return shared_memory<T>() + threadIdx.x / W * elements;
}

/* A group of W lanes for each of `groups`, with `elements` of shared memory. */
template <typename T, int W>
launch_shape small_shape(const sheaf_context *ctx, const work &members, int64_t groups, int elements)
{
    constexpr int PER_BLOCK = SMALL_THREADS<W> / W;
    return shape_for(ctx, members, divide_up(groups, PER_BLOCK), SMALL_THREADS<W>,
                     PER_BLOCK * elements * sizeof(T));
}

/* Rows of up to 32 bytes are one sector, which lanes read as well directly. */
template <typename T, int N>
__host__ DEVICE bool needs_transposing(const view &v)
{
    return N * sizeof(T) > 32 && v.row_major;
}

/* The shared memory of a factorization that only passes two lines round, each with 32 bytes to spare, unless
 * it has to transpose. */
template <typename T, int N>
__host__ DEVICE int factor_memory(const view &v)
{
    return needs_transposing<T, N>(v) ? TILE_SIZE<T, N> : 2 * (N + 2 * PACK<T>);
}

/* Factorizations wait on their pivots, so they gain from a class at 24, whose fewer registers admit more
 * warps. */
template <typename F>
sheaf_status with_factor_class(int side, F action)
{
    return with_class<4, 8, 16, 24, SMALL_SIDE>(side, action);
}

template <typename F>
sheaf_status with_small_class(int side, F action)
{
    return with_class<4, 8, 16, SMALL_SIDE>(side, action);
}
