/* A matrix in the registers of a group, dealt round like cards: thread (p, q) of P×Q holds every P-th row of
 * every Q-th column. So all threads stay at work as a factorization shrinks, a sum down a column stays among
 * P neighbours, and a column reaches the other threads through a line of shared memory. */
#pragma once

#include "cuda/platform/cluster.cuh"
#include "cuda/tiles/matrix.cuh"
#include "cuda/tiles/work.cuh"

/* Each of P×Q threads holds R×C entries. P and Q are powers of 2. In a cluster, each block has a warp of
 * every column. */
struct layout {
    int P, Q, R, C, blocks = 1;

    __host__ __device__ constexpr int rows() const { return P * R; }
    __host__ __device__ constexpr int cols() const { return Q * C; }
};

/* Calls action(constant<i>) for the first of these layouts that fits, or else the last. */
template <const auto &LAYOUTS, int I = 0, typename Test, typename F>
sheaf_status with_layout(Test fits, F action)
{
    if constexpr (I + 1 < sizeof LAYOUTS / sizeof(layout))
        if (!fits(LAYOUTS[I]))
            return with_layout<LAYOUTS, I + 1>(fits, action);
    return action(constant<I>{});
}

/* The registers that a thread needs beside its entries, a line and its sums. */
template <typename T>
constexpr int DEALT_SPARE_REGISTERS = sizeof(T) == 4 ? 28 : 40;

template <typename T, layout L>
struct dealt {
    static constexpr int P = L.P, Q = L.Q, R = L.R, C = L.C;
    static constexpr int OWN_P = P / L.blocks, THREADS = OWN_P * Q; /* in this block */
    static constexpr bool IN_WARP = THREADS < WARP_SIZE; /* beside other groups; else it is a block */
    static constexpr int BLOCK_THREADS = IN_WARP ? 2 * WARP_SIZE : THREADS;
    /* An odd number of packs puts the parts of a line on different banks. */
    static constexpr int PITCH = ((R + PACK<T> - 1) / PACK<T> | 1) * PACK<T>;
    /* Two lines take turns, so that a step needs one barrier. Then come the warps' parts of two sums. */
    static constexpr int LINES = Q > 1 ? 2 * OWN_P *PITCH : 0, WARPS_DOWN = P / WARP_SIZE,
                         MEMORY = LINES + (WARPS_DOWN > 1 ? 2 * C * Q * WARPS_DOWN : 0);

    T at[C][R];

    DEVICE static int p() { return blockIdx.x % L.blocks * OWN_P + threadIdx.x % OWN_P; }
    DEVICE static int q() { return threadIdx.x / OWN_P % Q; }
    DEVICE static void sync() { THREADS <= WARP_SIZE ? __syncwarp() : __syncthreads(); }
    DEVICE static int longest(int length) { return IN_WARP ? warp_max(length) : length; }
    DEVICE static bool any(bool condition)
    {
        if constexpr (IN_WARP)
            return group_ballot<THREADS>(condition);
        else if constexpr (L.blocks == 1)
            return __syncthreads_or(condition);
        else {
            T votes[] = {from_real<T>(__syncthreads_or(condition) != 0)};
            sum_down(votes, 0, shared_memory<T>(), 0);
            return !is_zero(votes[0]);
        }
    }

    /* The blocks that fit a multiprocessor if a thread needs so many registers beside its entries and a line.
     */
    __host__ __device__ static constexpr int blocks(int spare, int entries = R * C)
    {
        const int registers = (entries + R + C) * int(sizeof(T)) / 4 + spare;
        return (registers > 256       ? 2
                : 512 / registers > 6 ? 6
                                      : 512 / registers) *
               4 * WARP_SIZE / BLOCK_THREADS;
    }

    /* Each group gets `elements` of shared memory, whole packs. */
    static launch_shape shape(const sheaf_context *ctx, const work &members, int64_t elements)
    {
        constexpr int GROUPS = BLOCK_THREADS / THREADS;
        return shape_for(ctx, members, divide_up(members.count, GROUPS) * L.blocks, BLOCK_THREADS,
                         GROUPS * elements * sizeof(T));
    }

    /* Calls act(i, present), as for_each_by_group does. */
    template <typename F>
    DEVICE static void for_each(const work &members, F act)
    {
        if constexpr (IN_WARP)
            for_each_by_group<THREADS>(members, act);
        else if constexpr (L.blocks == 1)
            for_each_by_block(members, [&](int64_t i) { act(i, true); });
        else
            for (int64_t place = blockIdx.x / L.blocks; place < members.count;
                 place += gridDim.x / L.blocks) {
                act(members[place], true);
                sync_cluster(); /* no block ends while its sums are read */
            }
    }

    /* The shuffle makes the compiler keep the address, which it would else work out again in every step. */
    DEVICE static T *memory(int elements)
    {
        const T *start = shared_memory<T>() + (IN_WARP ? threadIdx.x / THREADS * elements : 0);
        return static_cast<T *>(
            __cvta_shared_to_generic(shuffle(unsigned(__cvta_generic_to_shared(start)), lane_in_group())));
    }

    /* Calls visit(register, element of m, whether that exists) for each of this thread's entries. Only the
     * lower triangle exists if LOWER. */
    template <bool LOWER = false, typename F>
    DEVICE void pair_with(const matrix<T> &m, F visit)
    {
        T *const first = m.address(p(), q());
#pragma unroll
        for (int c = 0; c < C; c++) {
            T *const column = stepped(first, m.col_step, c * Q);
            const int rows = c * Q + q() < m.cols ? m.rows - p() : 0;
#pragma unroll
            for (int r = LOWER ? c * Q / P : 0; r < R; r++)
                visit(at[c][r], stepped(column, m.row_step, r * P),
                      r * P < rows && (!LOWER || r * P >= (c + 1) * Q || r * P + p() >= c * Q + q()));
        }
    }

    /* The rest becomes zero. */
    DEVICE void load(const matrix<T> &m)
    {
        pair_with(m, [](T &x, const T *element, bool exists) { x = exists ? *element : T{}; });
    }

    DEVICE void load_lower(const matrix<T> &m, bool conjugated)
    {
        pair_with<true>(m, [&](T &x, const T *element, bool exists) {
            x = conjugate(exists ? *element : T{}, conjugated);
        });
    }

    DEVICE static T *line(T *memory, int k, int holder = threadIdx.x % OWN_P)
    {
        return memory + (k % 2 * OWN_P + holder) * PITCH;
    }

    /* Gives each thread its rows of column k, from register `from` on. That and c = k/Q must be constants. */
    DEVICE void share_column(T (&v)[R], T *memory, int c, int k, int from) const
    {
        if constexpr (Q == 1) {
#pragma unroll
            for (int r = from; r < R; r++)
                v[r] = at[c][r];
        } else {
            constexpr int LENGTH = (R + PACK<T> - 1) / PACK<T> * PACK<T>;
            T padded[LENGTH] = {};
#pragma unroll
            for (int r = from; r < R; r++)
                padded[r] = at[c][r];
            if (q() == k % Q)
                write_line(line(memory, k), padded, from);
            sync();
            read_line<R>(line(memory, k), from, R, [&](int r, T x) { v[r] = x; });
        }
    }

    /* Adds up each of the sums from the constant `from` on, over the threads of a column. Calls in a row must
     * differ in `turn`. */
    template <int N>
    DEVICE static void sum_down(T (&sums)[N], int from, T *memory, int turn)
    {
#pragma unroll
        for (int distance = 1; distance < min(P, WARP_SIZE); distance *= 2)
#pragma unroll
            for (int c = from; c < N; c++)
                sums[c] = sums[c] + shuffle(sums[c], lane_in_group() ^ distance);
        [[maybe_unused]] T *const parts = memory + LINES + (turn * Q + q()) * C * WARPS_DOWN;
        if constexpr (L.blocks > 1) {
            /* A lane fetches one block's part of one sum. */
            static_assert(N * L.blocks <= WARP_SIZE);
#pragma unroll
            for (int c = from; c < N; c++)
                if (!lane_in_group())
                    parts[c] = sums[c];
            sync_cluster();
            const int fetched = max(from, min(N - 1, lane_in_group() / L.blocks));
            const T total = lane_sum(in_block(lane_in_group<L.blocks>(), parts)[fetched], L.blocks);
#pragma unroll
            for (int c = from; c < N; c++)
                sums[c] = shuffle(total, c * L.blocks);
        } else if constexpr (WARPS_DOWN > 1) {
#pragma unroll
            for (int c = from; c < N; c++)
                if (!lane_in_group())
                    parts[c * WARPS_DOWN + p() / WARP_SIZE] = sums[c];
            __syncthreads();
#pragma unroll
            for (int c = from; c < N; c++) {
                sums[c] = parts[c * WARPS_DOWN];
#pragma unroll
                for (int warp = 1; warp < WARPS_DOWN; warp++)
                    sums[c] = sums[c] + parts[c * WARPS_DOWN + warp];
            }
        }
    }
};
