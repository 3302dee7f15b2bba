/* Substitution with a triangle of at most N rows, in two layouts that give the same bits. */
#pragma once

#include "cuda/tiles/matrix.cuh"

struct nothing_more {
    template <typename T>
    DEVICE void operator()(int, T, bool) const
    {
    }
};

/* Lane i of a group holds row i of COLS right-hand sides. entry(j) is the triangle's element (i, j), and
 * divide(x) is x over its diagonal element. also(j, entry(j), reached) joins each step. Unless SKIPS, all N -
 * 1 steps run, which spares a branch in each, and long ones stay a loop, which spares the instruction cache.
 */
template <int N, int W, bool LOWER, bool SKIPS = true, int COLS, typename T, typename Entry, typename Divide,
          typename Also = nothing_more>
DEVICE void substitute_across_lanes(T (&x)[COLS], int order, Entry entry, Divide divide, Also also = {})
{
    const int lane = lane_in_group<W>(), warp_order = SKIPS ? warp_max(order) : N;
#pragma unroll(SKIPS || N <= 16 ? N : 4)
    for (int step = 0; step < N - 1; step++) {
        const int j = LOWER ? step : N - 1 - step;
        if (j + LOWER >= warp_order)
            continue;
        const bool reached = LOWER ? lane > j : lane < j && j < order;
        const T factor = entry(j);
#pragma unroll
        for (int c = 0; c < COLS; c++) {
            const T known = shuffle<W>(divide(x[c]), j);
            if (reached)
                x[c] = add_product(x[c], -factor, known);
        }
        also(j, factor, reached);
    }
#pragma unroll
    for (int c = 0; c < COLS; c++)
        x[c] = divide(x[c]);
}

/* A thread holds one whole right-hand side. The triangle is a column-major tile in shared memory, and
 * divide(j, x) is x over diagonal element j. Only columns `first` to `order` - 1 of it are applied, and
 * entries of x from `order` on become meaningless. */
template <int PITCH, bool LOWER, int N, typename T, typename Divide>
DEVICE void substitute_in_thread(T (&x)[N], const T *tile, int first, int order, Divide divide)
{
#pragma unroll
    for (int step = 0; step < N; step++) {
        const int j = LOWER ? step : N - 1 - step;
        if (j < first || j >= order)
            continue;
        x[j] = divide(j, x[j]);
        read_line<N>(tile + j * PITCH, LOWER ? j + 1 : 0, LOWER ? N : j,
                     [&](int i, T factor) { x[i] = add_product(x[i], -factor, x[j]); });
    }
}

/* A tile's diagonal as divisors: the inverse in its place, the scale in the free pack after its column. */
template <int N, int PITCH, typename T>
struct tile_diagonal {
    T *tile;

    DEVICE void set(int j, divisor<T> by) const
    {
        tile[j * PITCH + j] = by.inverse;
        tile[j * PITCH + N] = from_real<T>(by.scale);
    }
    DEVICE T operator()(int j, T x) const
    {
        return divisor<T>{tile[j * PITCH + j], real_part(tile[j * PITCH + N])}(x);
    }
};
