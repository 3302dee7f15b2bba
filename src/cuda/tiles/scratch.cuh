/* For kernels in which a block takes a member and needs room for it: shared memory where that is enough, and
 * else a slot of the workspace for each block. */
#pragma once

#include "cuda/tiles/matrix.cuh"
#include "cuda/tiles/work.cuh"

template <typename T>
struct scratch {
    T *slots; /* NULL: shared memory */
    int64_t elements;

    template <bool SHARED>
    DEVICE T *start() const
    {
        return SHARED ? shared_memory<T>() : slots + blockIdx.x * elements;
    }
};

/* Hands out consecutive parts of a block's room, or counts them on the host. Any narrower type fits a T. */
template <typename T>
struct room {
    T *start;
    int64_t used = 0;

    template <typename Part = T>
    __host__ DEVICE Part *take(int64_t count)
    {
        used += count;
        return reinterpret_cast<Part *>(start + (used - count));
    }

    /* Four more than a multiple of eight spreads the groups of four lanes, a column each, over the banks. */
    __host__ DEVICE matrix<T> take_matrix(int rows, int cols)
    {
        const int pitch = rows > INT32_MAX - 8 ? rows : (rows + 3) / 8 * 8 + 4;
        return {take(int64_t(pitch) * cols), rows, cols, 1, pitch};
    }
};

template <typename T>
DEVICE void copy_matrix(const matrix<T> &to, const matrix<T> &from, bool into_shared)
{
    const bool down = (into_shared ? from : to).has_contiguous_columns();
    const matrix<T> source = down ? from : from.transposed(), target = down ? to : to.transposed();
    const int bits = min(5, bits_for(source.rows));
#pragma unroll 1
    for (int j = threadIdx.x >> bits; j < source.cols; j += blockDim.x >> bits)
#pragma unroll 1
        for (int i = threadIdx.x & ((1 << bits) - 1); i < source.rows; i += WARP_SIZE)
            if (into_shared)
                start_copy(target.address(i, j), source.address(i, j));
            else
                target(i, j) = source(i, j);
}

/* Takes slots for as many blocks as the budget allows. The class ahead may have had the same memory, so their
 * launch must not overlap it. */
template <typename T>
sheaf_status take_slots(sheaf_context *ctx, const view &key, const work &members, scratch<T> *memory,
                        int64_t *blocks)
{
    if (memory->elements > int64_t(1) << 56)
        return fail(ctx, SHEAF_NO_MEMORY, "out of memory: a has up to %d rows and %d columns", key.rows,
                    key.cols);
    const int64_t bytes = max64(1, memory->elements) * sizeof(T);
    *blocks = max64(
        1, min64(min64(members.count, 2 * gpu_of(ctx).multiprocessors), workspace_budget(ctx, &key) / bytes));
    return workspace_take(ctx, *blocks * bytes, reinterpret_cast<void **>(&memory->slots));
}

/* Launches one of two kernels on a class of `key`. need(rows, cols, shared) gives a member's elements. */
template <typename T, typename Task, typename Need>
sheaf_status launch_with_room(sheaf_context *ctx, void (*in_shared)(Task, work, scratch<T>),
                              void (*in_slots)(Task, work, scratch<T>), const Task &task, const view &key,
                              work members, int side, int threads, Need need)
{
    const int rows = min32(side, key.rows), cols = min32(side, key.cols);
    if (const int64_t elements = need(rows, cols, true);
        elements <= int64_t(gpu_of(ctx).shared_limit / sizeof(T)))
        return launch(ctx, in_shared, shape_for(ctx, members, members.count, threads, elements * sizeof(T)),
                      task, members, {});

    int64_t elements = need(rows, cols, false);
    if (view_is_ragged(&key) && view_has_host_shapes(&key)) { /* the bounds may come from different members */
        elements = 1;
        for (int64_t i = 0; i < members.count; i++)
            if (const member m = view_host_shape(&key, members.first + i); max32(m.rows, m.cols) <= side)
                elements = max64(elements, m.skipped ? 0 : need(m.rows, m.cols, false));
    }
    const workspace_scope scope(ctx);
    scratch<T> memory = {nullptr, elements};
    int64_t blocks = 0;
    TRY(take_slots(ctx, key, members, &memory, &blocks));
    return launch(ctx, in_slots, {blocks, threads}, task, members, memory);
}
