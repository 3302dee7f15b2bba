/* Kernels in which a thread_group takes a member, with a thread per row, as in the steps of
 * backend/spectral.h. */
#pragma once

#include "backend/spectral.h"
#include "cuda/tiles/scratch.cuh"
#include "cuda/tiles/squares.cuh"
#include "cuda/tiles/thread_group.cuh"

/* A thread has the registers for a matrix of this side, and its vectors. */
constexpr int JACOBI_SIDE = 4;
/* More threads would have too few registers to keep enough loads in flight. */
constexpr int GROUP_THREADS = 512, SMALL_GROUP_BLOCK = 64;
constexpr int GROUP_CLASSES[] = {8, 16, 32, 48, 64, 96, 128, 192, 256, 384, 512};
/* Shared memory bounds how many eigenproblems are at work, so their classes are narrow. The last fits 99 kB.
 */
constexpr int RESIDENT_EIGH_SIDE = 64,
              RESIDENT_EIGH_CLASSES[] = {8, 16, 24, 32, 40, 48, 56, RESIDENT_EIGH_SIDE};

template <typename T>
struct group_plan {
    scratch<T> memory;
    int width; /* of a small group */
};

/* A kernel is for small groups, for a block whose room is shared memory and holds the matrix too, or for any
 * block. */
enum class place { WARP, SHARED, ANY };

/* Calls act(i, present, group, room) with one member per group. One past the end must leave its member alone.
 */
template <place WHERE, typename T, typename F>
DEVICE void for_each_by_thread_group(const work &members, const group_plan<T> &plan, F act)
{
    constexpr bool SMALL = WHERE == place::WARP;
    const class_overlap overlap(members);
    if (!members.list)
        follow_last_step();
    const int size = SMALL ? plan.width : blockDim.x, own = threadIdx.x / size, groups = blockDim.x / size;
    const thread_group<SMALL> all = {int(threadIdx.x) - own * size, size};
    T *const start = SMALL ? shared_memory<T>() + own * plan.memory.elements
                     : WHERE == place::ANY && plan.memory.slots
                         ? plan.memory.template start<false>()
                         : shared_memory<T>() + PARTIAL_BYTES / sizeof(T);
    const int64_t length = members.length();
    for (int64_t item = int64_t(blockIdx.x) * groups + own; item - lane_in_group() / size < length;
         item += int64_t(gridDim.x) * groups) {
        act(members[min64(item, length - 1)], item < length, all, room<T>{start});
        all.sync();
    }
}

/* What a kernel asks for members of up to some side. */
struct group_needs {
    int64_t elements;    /* of room, without the matrix */
    int64_t with_matrix; /* if it is in shared memory; 0 if it never is */
    int threads;         /* of a block */
};

inline int row_threads(int side)
{
    return min32(GROUP_THREADS, int(divide_up(side, WARP_SIZE)) * WARP_SIZE);
}

inline int group_width(int rows)
{
    return rows <= 4 ? 4 : rows <= 8 ? 8 : rows <= 16 ? 16 : 32;
}

template <typename T, typename Task>
using group_kernel = void (*)(Task, work, group_plan<T>);

template <typename T, typename Task>
sheaf_status launch_in_warps(sheaf_context *ctx, group_kernel<T, Task> kernel, const Task &task,
                             const work &members, int64_t elements, int width)
{
    const int groups = SMALL_GROUP_BLOCK / width;
    elements = divide_up(elements, 16) * 16 + width % 16; /* which spreads a warp's groups over the banks */
    launch_shape shape = shape_for(ctx, members, divide_up(members.count, groups), SMALL_GROUP_BLOCK,
                                   groups * elements * sizeof(T));
    shape.overlapping |= !members.list;
    return launch(ctx, kernel, shape, task, members, {{nullptr, elements}, width});
}

template <typename T, typename Task>
sheaf_status launch_in_blocks(sheaf_context *ctx, group_kernel<T, Task> in_shared,
                              group_kernel<T, Task> anywhere, const Task &task, const view &key,
                              const work &members, group_needs needs)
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
sheaf_status launch_groups(sheaf_context *ctx, group_kernel<T, Task> in_warps,
                           group_kernel<T, Task> in_shared, group_kernel<T, Task> anywhere, const Task &task,
                           const view &key, Needs needs_for)
{
    return for_each_class(ctx, key, GROUP_CLASSES[0], GROUP_CLASSES, [&](const work &members, int side) {
        const group_needs needs = needs_for(side);
        if (side <= SMALL_SIDE)
            return launch_in_warps(ctx, in_warps, task, members,
                                   needs.with_matrix ? needs.with_matrix : needs.elements, group_width(side));
        return launch_in_blocks(ctx, in_shared, anywhere, task, key, members, needs);
    });
}
