/* The kernels of backend/eigen.h that are compiled once per type. */
#pragma once

#include "backend/eigen.h"
#include "cuda/kernels.cuh"
#include "cuda/qr/householder.cuh"

template <typename T>
struct eigen_kernels {
    static sheaf_status panel(sheaf_context *ctx, const panel_task &task);
    static sheaf_status chase(sheaf_context *ctx, const chase_task &task);
};

/* All blocks of a panel run at once, and two fit a multiprocessor. */
constexpr int PANEL_WARPS = 8, PANEL_BLOCKS_EACH = 2;
template <typename T>
constexpr int PANEL_WARP_ROWS = sizeof(T) == 16 ? 16 : 32;

/* This lane's entry of a vector, of which each warp has left a part. */
template <typename T, int WARPS>
DEVICE T sum_of_warps(const T (&parts)[WARPS][BAND])
{
    T sums[] = {parts[0][lane_in_group()], parts[1][lane_in_group()]};
#pragma unroll
    for (int w = 2; w < WARPS; w++)
        sums[w % 2] = sums[w % 2] + parts[w][lane_in_group()];
    return sums[0] + sums[1];
}

/* Beside a matrix near 1, a column's tail counts as zero if it is so small that its squares are not safe. */
template <typename T>
DEVICE reflector<T> balanced_reflector(T alpha, real_of<T> tail)
{
    const real_of<T> least = exponents<T>::wide ? 0x1p-918 : 0x1p-80;
    const T re = from_real<T>(real_part(alpha));
    const bool negligible = add_square(tail, alpha - re) < least;
    return reflector<T>(negligible ? re : alpha, negligible ? 0 : tail);
}
