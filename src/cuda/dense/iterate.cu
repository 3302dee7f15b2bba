/* The QR iteration. One thread chases the bulges, and logs the turns of a few sweeps. The crew then applies
 * them all in one pass, a thread per row: each sweep follows one column behind the last, so a row passes
 * through the registers once. In a block, one warp writes the next log while the others apply this one. */
#include "cuda/dense/crew.cuh"
#include "cuda/kernels.cuh"

using real = real_of<compiled_type>;

static DEVICE real inverse_root_of_normal(real x)
{
    if constexpr (sizeof(real) == 4)
        return inverse_root(x);
    double guess;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(double(x)));
    const double error = fma(-(x * guess), guess, 1.0);
    return fma(guess * error, fma(error, 0.375, 0.5), guess);
}

#define SWEEP_INLINE static DEVICE
#include "core/sweeps.h"

SWEEP_INLINE real rough_reciprocal(real x)
{
    if constexpr (sizeof(real) == 4)
        return __fdividef(1, x);
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(double(x)));
    return guess;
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

namespace
{

/* sum + x·y, for a real y. */
template <typename T>
DEVICE T add_multiple(T sum, T x, real y)
{
    if constexpr (traits<T>::is_complex)
        return {fma(x.re, y, sum.re), fma(x.im, y, sum.im)};
    else
        return fma(x, y, sum);
}

/* The block's barrier, which its warps may reach at different places. */
DEVICE void meet()
{
    asm volatile("barrier.sync 0;" ::: "memory");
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
struct turn_log {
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

template <typename T, bool BIDIAGONAL, int SWEEPS, place WHERE>
__global__ __maxnreg__(96) void iterate_kernel(const __grid_constant__ iterate_task task, const work members,
                                               const crew_plan<T> plan)
{
    using log = turn_log<BIDIAGONAL, SWEEPS>;
    constexpr bool SMALL = WHERE == place::WARP;
    for_each_by_crew<WHERE>(
        members, plan, [&](int64_t member, bool present, const crew<SMALL> &all, room<T> space) {
            const members_at<4> at(member, task.d, task.e, task.right, task.left);
            const matrix<real> d = matrix_of<real>(at.of[0]), e = matrix_of<real>(at.of[1]);
            const int n = present && d.rows && !task.info[member] ? d.rows : 0;
            const iteration<T, log, SMALL> own(space, n);
            all.share(0, n, [&](int i) {
                own.d[i] = d.data[i];
                own.e[i] = i + 1 < n ? e.data[i] : 0;
            });
            all.sync();
            const auto apply = [&](const log &from, span turned, int first, int threads) {
#pragma unroll 1
                for (int side = 0; side <= BIDIAGONAL && turned.low < turned.high; side++) {
                    const matrix<T> z = matrix_of<T>(side ? at.of[3] : at.of[2]);
#pragma unroll 1
                    for (int i = first; i < z.rows; i += threads)
                        from.apply(z.data + i, z.col_step, turned, side);
                }
            };

            const bool spares = all.size == SPARING_THREADS;
            if (SMALL || threadIdx.x < 32) {
                chase c = start_chase(own.d, own.e, own.starts, all.rank ? 0 : n, BIDIAGONAL);
                for (int round = 0;; round ^= !SMALL) {
                    const log next = {own.turns + round * log::length(n)};
                    const span turned = next.write(c, SMALL ? all.size : 32);
                    if (SMALL)
                        apply(next, turned, all.rank, all.size);
                    else if (!all.rank)
                        own.spans[round] = turned;
                    SMALL ? __syncwarp() : meet();
                    if (__all_sync(ALL_LANES, turned.low >= turned.high))
                        break;
                }
                if (c.steps_left < 0)
                    task.info[member] = SHEAF_INFO_NO_CONVERGENCE;
            } else
                for (int round = 0; meet(), own.spans[round].low < own.spans[round].high; round ^= 1)
                    if (!spares || all.rank / 32 % 4)
                        apply({own.turns + round * log::length(n)}, own.spans[round],
                              all.rank - 32 - (spares ? all.rank / 128 * 32 : 0),
                              spares ? all.size / 4 * 3 : all.size - 32);
            all.share(0, n, [&](int i) { d.data[i] = own.d[i]; });
        });
}

template <typename T, bool BIDIAGONAL, int SWEEPS>
sheaf_status iterate_in_warps(sheaf_context *ctx, const iterate_task &task, const work &members, int side,
                              int rows_per_lane)
{
    room<T> space = {};
    (void)iteration<T, turn_log<BIDIAGONAL, SWEEPS>, true>(space, side);
    return launch_in_warps(ctx, iterate_kernel<T, BIDIAGONAL, SWEEPS, place::WARP>, task, members, space.used,
                           crew_width(side / rows_per_lane));
}

/* The chase keeps a whole warp's arithmetic busy, so the narrower the crews, the more members share that. A
 * log of more sweeps saves passes over the vectors, but has more padding and leaves room for fewer members. A
 * block ends a member sooner, so it takes those that are large, or too few to fill the card. All give the
 * same bits. */
template <typename T, bool BIDIAGONAL>
sheaf_status launch_iteration(sheaf_context *ctx, const iterate_task &task)
{
    constexpr int SWEEPS = BIDIAGONAL ? 4 : 8;
    return for_each_class(ctx, task.d, CREW_CLASSES[0], CREW_CLASSES, [&](const work &members, int side) {
        if (side <= 8)
            return iterate_in_warps<T, BIDIAGONAL, 2>(ctx, task, members, side, 2);
        if (side <= 16)
            return iterate_in_warps<T, BIDIAGONAL, 4>(ctx, task, members, side, 2);
        if (side <= SMALL_SIDE || (side <= 64 && members.count >= 16 * gpu_of(ctx).multiprocessors))
            return iterate_in_warps<T, BIDIAGONAL, SWEEPS>(ctx, task, members, side, BIDIAGONAL ? 2 : 4);
        room<T> space = {};
        (void)iteration<T, turn_log<BIDIAGONAL, SWEEPS>, false>(space, side);
        return launch_in_blocks(ctx, iterate_kernel<T, BIDIAGONAL, SWEEPS, place::SHARED>,
                                iterate_kernel<T, BIDIAGONAL, SWEEPS, place::ANY>, task, task.d, members,
                                {space.used, 0,
                                 !task.right.rows ? 32
                                 : side > 256     ? SPARING_THREADS
                                                  : 32 + row_threads(side)});
    });
}

} // namespace

template <typename T>
sheaf_status spectral<T>::iterate(sheaf_context *ctx, const iterate_task &task)
{
    return task.bidiagonal ? launch_iteration<T, true>(ctx, task) : launch_iteration<T, false>(ctx, task);
}

template struct spectral<compiled_type>;
