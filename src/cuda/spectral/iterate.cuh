/* The QR iteration. One thread chases the bulges, and logs the turns of a few sweeps. The group then applies
 * them all in one pass, a thread per row: each sweep follows one column behind the last, so a row passes
 * through the registers once. In a block, one warp writes the next log while the others apply this one. */
#pragma once

#include "cuda/kernels.cuh"
#include "cuda/tiles/group_launch.cuh"
#include "cuda/tiles/roots.cuh"

using real = real_of<compiled_type>;

static DEVICE real inverse_root_of_normal(real x)
{
    return plain_inverse_root(x);
}

#define SWEEP_INLINE static DEVICE
#include "steps/sweeps.h"

SWEEP_INLINE real rough_reciprocal(real x)
{
    if constexpr (sizeof(real) == 4)
        return __fdividef(1, x);
    return approximate_reciprocal(double(x));
}

SWEEP_INLINE rotation make_rotation(real f, real g)
{
    const real sum = fma(f, f, g * g), inverse = quick_inverse_root(sum);
    if (__builtin_expect(high_bits(sum) >= high_bits(squares<real>::least), true))
        return {f * inverse, g * inverse, sum * inverse};
    f *= squares<real>::lift;
    g *= squares<real>::lift;
    const real lifted = fma(f, f, g * g), again = quick_inverse_root(lifted);
    return lifted > 0 ? rotation{f * again, g * again, lifted * again * (1 / squares<real>::lift)}
                      : rotation{1, 0, 0};
}

/* sum + x·y, for a real y. */
template <typename T>
DEVICE T add_multiple(T sum, T x, real y)
{
    if constexpr (traits<T>::is_complex)
        return {fma(x.re, y, sum.re), fma(x.im, y, sum.im)};
    else
        return fma(x, y, sum);
}

/* A block of this size idles every fourth warp, which leaves the chase its quarter of the multiprocessor. */
constexpr int SPARING_THREADS = 640;

/* The columns that a log's sweeps have turned: none unless low < high. */
struct span {
    int low, high;
};

/* A log has a line for each time: the turn of each sweep, for each side. Sweep s reaches column i at time i +
 * s. */
template <bool BIDIAGONAL, int SWEEPS>
struct rotation_log {
    static constexpr int RUN = SWEEPS < 4 ? 2 : 4, LINE = (BIDIAGONAL ? 2 : 1) * SWEEPS;

    turn *turns;

    __host__ DEVICE static int64_t length(int64_t n) { return (n + SWEEPS + RUN) * LINE; }

    /* For `lanes` neighbouring lanes, of which the first has the chase. All lanes of the warp call it
     * together. */
    DEVICE span write(chase &c, int lanes) const
    {
        const int lane = threadIdx.x & (lanes - 1), leader = lane_in_group() - lane,
                  high = shuffle(c.high, leader);
#pragma unroll 4
        for (int i = lane; high > 0 && i < (high + SWEEPS + RUN) * LINE; i += lanes)
            turns[i] = {1, 0};
        __syncwarp();
        span turned = {INT32_MAX, 0};
#pragma unroll 1
        for (int s = 0; !lane && s < SWEEPS && find_block(&c, BIDIAGONAL); s++) {
            turned = {min(turned.low, c.low), max(turned.high, c.high)};
            turn *own = turns + s * (LINE + 1);
            if (BIDIAGONAL)
                bidiagonal_sweep(&c, own, own + SWEEPS, LINE);
            else
                tridiagonal_sweep(&c, own, LINE);
        }
        __syncwarp();
        return {shuffle(turned.low, leader), shuffle(turned.high, leader)};
    }

    /* Turns one row, whose elements lie `step` apart. */
    template <typename T>
    DEVICE void apply(T *row, int step, span turned, int side) const
    {

        const int end = turned.high + SWEEPS;
        const turn *line = turns + turned.low * LINE + side * SWEEPS;
        row += int64_t(turned.low) * step;
        T held[SWEEPS] = {*row}, ahead[RUN];
#pragma unroll
        for (int e = 0; e < RUN; e++)
            ahead[e] = turned.low + e < turned.high ? *stepped(row, step, e + 1) : T{};
#pragma unroll 1
        for (int time = turned.low; time < end;
             time += RUN, line += RUN * LINE, row = stepped(row, step, RUN)) {
            T incoming[RUN];
#pragma unroll
            for (int e = 0; e < RUN; e++) {
                incoming[e] = ahead[e];
                ahead[e] = time + RUN + e < turned.high ? *stepped(row, step, RUN + e + 1) : T{};
            }
#pragma unroll
            for (int e = 0; e < RUN; e++) {

                T x = incoming[e];
#pragma unroll
                for (int s = 0; s < SWEEPS; s++) {
                    const turn by = line[e * LINE + s];
                    const T passed = add_multiple(held[s] * by.c, x, by.s);
                    held[s] = add_multiple(held[s] * -by.s, x, by.c);
                    x = passed;
                }
                if (time + e - (SWEEPS - 1) >= turned.low && time + e < end)
                    *stepped(row, step, e - (SWEEPS - 1)) = x;
            }
        }
    }
};

template <typename T, typename log, bool SMALL>
struct iteration {

    turn *turns; /* two logs in a block */
    real *d, *e;
    int32_t *starts;
    span *spans;

    __host__ DEVICE iteration(room<T> &space, int64_t n)
    {
        constexpr int REALS = sizeof(T) / sizeof(real);
        turns = space.template take<turn>((SMALL ? 1 : 2) * log::length(n) * 2 / REALS);
        spans = space.template take<span>(4);
        d = space.template take<real>(n / REALS + 1);
        e = space.template take<real>(n / REALS + 1);
        starts = space.template take<int32_t>(n * 4 / sizeof(T) + 1);
    }
};

/* Diagonalizes own.d and own.e, of n rows, and turns vectors(0) and, if BIDIAGONAL, vectors(1). The group
 * must have synchronized. Its first thread learns whether the iteration converged. */
template <typename T, bool BIDIAGONAL, int SWEEPS, bool SMALL, typename F>
DEVICE bool iterate_member(const thread_group<SMALL> &all,
                           const iteration<T, rotation_log<BIDIAGONAL, SWEEPS>, SMALL> &own, int n, F vectors)
{
    using log = rotation_log<BIDIAGONAL, SWEEPS>;
    const auto apply = [&](const log &from, span turned, int first, int threads) {
#pragma unroll 1
        for (int side = 0; side <= BIDIAGONAL && turned.low < turned.high; side++) {
            const matrix<T> z = vectors(side);
#pragma unroll 1
            for (int i = first; i < z.rows; i += threads)
                from.apply(z.data + i, z.col_step, turned, side);
        }
    };

    bool converged = true;
    const bool spares = all.size == SPARING_THREADS;
    if (SMALL || threadIdx.x < WARP_SIZE) {
        chase c = start_chase(own.d, own.e, own.starts, all.rank ? 0 : n, BIDIAGONAL);
        for (int round = 0;; round ^= !SMALL) {
            const log next = {own.turns + round * log::length(n)};
            const span turned = next.write(c, SMALL ? all.size : WARP_SIZE);
            if (SMALL)
                apply(next, turned, all.rank, all.size);
            else if (!all.rank)
                own.spans[round] = turned;
            SMALL ? __syncwarp() : divergent_barrier();
            if (all_lanes(turned.low >= turned.high))
                break;
        }
        converged = c.steps_left >= 0;
    } else
        for (int round = 0; divergent_barrier(), own.spans[round].low < own.spans[round].high; round ^= 1)
            if (!spares || all.rank / WARP_SIZE % 4)
                apply({own.turns + round * log::length(n)}, own.spans[round],
                      all.rank - WARP_SIZE - (spares ? all.rank / 128 * WARP_SIZE : 0),
                      spares ? all.size / 4 * 3 : all.size - WARP_SIZE);
    return converged;
}
