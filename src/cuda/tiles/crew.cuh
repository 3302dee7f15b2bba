/* The threads that share a member in the steps of backend/spectral.h, a thread per row: part of a warp for a
 * SMALL member, and else a block. The crews of a warp stay together, so a loop that synchronizes runs to the
 * longest of their lengths. */
#pragma once

#include "backend/spectral.h"
#include "cuda/tiles/scratch.cuh"
#include "cuda/tiles/squares.cuh"

/* A thread has the registers for a matrix of this side, and its vectors. */
constexpr int JACOBI_SIDE = 4;
/* More threads would have too few registers to keep enough loads in flight. */
constexpr int CREW_THREADS = 512, SMALL_CREW_BLOCK = 64;
constexpr int CREW_CLASSES[] = {8, 16, 32, 48, 64, 96, 128, 192, 256, 384, 512};
/* Shared memory bounds how many eigenproblems are at work, so their classes are narrow. The last fits 99 kB.
 */
constexpr int RESIDENT_EIGH_SIDE = 64,
              RESIDENT_EIGH_CLASSES[] = {8, 16, 24, 32, 40, 48, 56, RESIDENT_EIGH_SIDE};
/* A block's shared memory starts with a sum per warp. */
constexpr int PARTIAL_BYTES = 32 * 16;

template <typename T>
struct crew_plan {
    scratch<T> memory;
    int width; /* of a small crew */
};

/* A kernel is for small crews, for a block whose room is shared memory and holds the matrix too, or for any
 * block. */
enum class place { WARP, SHARED, ANY };

template <bool SMALL>
struct crew {
    int rank, size;

    DEVICE void sync() const { SMALL ? __syncwarp() : __syncthreads(); }
    DEVICE int longest(int length) const { return SMALL ? warp_max(length) : length; }

    /* Joins all threads' values, for which 0 must be neutral. It synchronizes. */
    template <typename T, typename F>
    DEVICE T join(T x, F both) const
    {
        x = join_lanes(x, 1, SMALL ? size : 32, both);
        sync();
        if constexpr (!SMALL) {
            T *partial = shared_memory<T>();
            if (!lane_in_group())
                partial[rank / 32] = x;
            sync();
            x = partial[0];
#pragma unroll 4
            for (int warp = 1; warp < size / 32; warp++)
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

/* Calls act(i, present, crew, room) with one member per crew. One past the end must leave its member alone.
 */
template <place WHERE, typename T, typename F>
DEVICE void for_each_by_crew(const work &members, const crew_plan<T> &plan, F act)
{
    constexpr bool SMALL = WHERE == place::WARP;
    const class_overlap overlap(members);
    if (!members.list)
        follow_last_step();
    const int size = SMALL ? plan.width : blockDim.x, own = threadIdx.x / size, crews = blockDim.x / size;
    const crew<SMALL> all = {int(threadIdx.x) - own * size, size};
    T *const start = SMALL ? shared_memory<T>() + own * plan.memory.elements
                     : WHERE == place::ANY && plan.memory.slots
                         ? plan.memory.template start<false>()
                         : shared_memory<T>() + PARTIAL_BYTES / sizeof(T);
    const int64_t length = members.length();
    for (int64_t item = int64_t(blockIdx.x) * crews + own; item - lane_in_group() / size < length;
         item += int64_t(gridDim.x) * crews) {
        act(members[min64(item, length - 1)], item < length, all, room<T>{start});
        all.sync();
    }
}

/* What a kernel asks for members of up to some side. */
struct crew_needs {
    int64_t elements;    /* of room, without the matrix */
    int64_t with_matrix; /* if it is in shared memory; 0 if it never is */
    int threads;         /* of a block */
};

inline int row_threads(int side)
{
    return min32(CREW_THREADS, int(divide_up(side, 32)) * 32);
}

inline int crew_width(int rows)
{
    return rows <= 4 ? 4 : rows <= 8 ? 8 : rows <= 16 ? 16 : 32;
}

template <typename T, typename Task>
using crew_kernel = void (*)(Task, work, crew_plan<T>);

template <typename T, typename Task>
sheaf_status launch_in_warps(sheaf_context *ctx, crew_kernel<T, Task> kernel, const Task &task,
                             const work &members, int64_t elements, int width)
{
    const int crews = SMALL_CREW_BLOCK / width;
    elements = divide_up(elements, 16) * 16 + width % 16; /* which spreads a warp's crews over the banks */
    launch_shape shape = shape_for(ctx, members, divide_up(members.count, crews), SMALL_CREW_BLOCK,
                                   crews * elements * sizeof(T));
    shape.overlapping |= !members.list;
    return launch(ctx, kernel, shape, task, members, {{nullptr, elements}, width});
}

template <typename T, typename Task>
sheaf_status launch_in_blocks(sheaf_context *ctx, crew_kernel<T, Task> in_shared,
                              crew_kernel<T, Task> anywhere, const Task &task, const view &key,
                              const work &members, crew_needs needs)
{
    const int64_t most = (gpu_of(ctx).shared_limit - PARTIAL_BYTES) / sizeof(T),
                  whole = needs.with_matrix ? needs.with_matrix : needs.elements;
    if (const int64_t elements = whole <= most ? whole : needs.elements; elements <= most)
        return launch(
            ctx, whole <= most ? in_shared : anywhere,
            shape_for(ctx, members, members.count, needs.threads, PARTIAL_BYTES + elements * sizeof(T)), task,
            members, {});
    const workspace_scope scope(ctx);
    scratch<T> memory = {nullptr, divide_up(needs.elements, 16) * 16};
    int64_t blocks = 0;
    TRY(take_slots(ctx, key, members, &memory, &blocks));
    return launch(ctx, anywhere, {blocks, needs.threads, PARTIAL_BYTES}, task, members, {memory});
}

/* A thread per row, with the kernel for each place. */
template <typename T, typename Task, typename Needs>
sheaf_status launch_crews(sheaf_context *ctx, crew_kernel<T, Task> in_warps, crew_kernel<T, Task> in_shared,
                          crew_kernel<T, Task> anywhere, const Task &task, const view &key, Needs needs_for)
{
    return for_each_class(ctx, key, CREW_CLASSES[0], CREW_CLASSES, [&](const work &members, int side) {
        const crew_needs needs = needs_for(side);
        if (side <= SMALL_SIDE)
            return launch_in_warps(ctx, in_warps, task, members,
                                   needs.with_matrix ? needs.with_matrix : needs.elements, crew_width(side));
        return launch_in_blocks(ctx, in_shared, anywhere, task, key, members, needs);
    });
}
