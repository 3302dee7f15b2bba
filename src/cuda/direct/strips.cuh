/* For the kernels in which a block takes one strip and one column, and a worker a row. */
#pragma once

#include "cuda/direct/kernels.cuh"

struct strip_in : system_in {
    const int64_t item; /* counts the strips, column after column */
    const int column, group_number;
    const int64_t first, end, step; /* this thread's rows */

    DEVICE strip_in(const wave &all, int64_t own_item, strip own)
        : system_in(all, own.group, threadIdx.x % all.width), item(own_item),
          column(int(item / all.strip_count)), group_number(own.group),
          first(own.first + int64_t(threadIdx.x / all.width)), end(own.end), step(blockDim.x / all.width)
    {
    }

    /* The caller's column of the system that `first_member` + lane is, or one without rows if it lacks that.
     */
    template <typename T>
    DEVICE matrix<T> outer_column(const view &v, int64_t first_member, int j, int length) const
    {
        const member m = view_member(&v, first_member + min(lane, owner.systems - 1));
        const bool present = j < m.cols && m.rows == length;
        return matrix_of<T>(m, present).block(0, present ? j : 0, length, 1);
    }

    /* Joins the values of a system's threads in a fixed order, for its first one. Needs `join_bytes`. */
    template <typename V, typename F>
    DEVICE V joined(V x, F join) const
    {
        V *parts = shared_memory<V>();
        x = join_lanes(x, w.width, WARP_SIZE, join);
        __syncthreads();
        if (lane_in_group() < w.width)
            parts[threadIdx.x / WARP_SIZE * w.width + lane] = x;
        __syncthreads();
        for (unsigned warp = 1; warp < blockDim.x / WARP_SIZE && is_first(); warp++)
            x = join(x, parts[warp * w.width + lane]);
        return x;
    }

    /* Among the lanes of all columns and groups. */
    DEVICE int64_t number() const
    {
        return (int64_t(column) * w.group_count + group_number) * w.width + lane;
    }

    DEVICE bool is_first() const { return int(threadIdx.x) < w.width; }
};

template <typename V>
constexpr size_t join_bytes = DIRECT_THREADS / WARP_SIZE *INTERLEAVED_SYSTEMS * sizeof(V);

template <typename F>
DEVICE void for_each_strip(const wave &w, int columns, const bool *active, F act)
{
    for (int64_t item = blockIdx.x; item < w.strip_count * columns; item += gridDim.x) {
        const strip own = w.strips[item % w.strip_count];
        if (!active || active[own.group])
            act(strip_in(w, item, own));
    }
}

inline launch_shape strip_shape(const wave &w, int columns, size_t shared_bytes = 0)
{
    return {w.strip_count * columns, threads_for(w.rows * w.width / w.strip_count), shared_bytes};
}

/* Keeps a NaN. */
template <typename R>
DEVICE R larger(R a, R b)
{
    return a >= b || a != a ? a : b;
}

template <typename T>
DEVICE real_of<T> larger_part(T x)
{
    if constexpr (traits<T>::is_complex)
        return larger(fabs(x.re), fabs(x.im));
    else
        return fabs(x);
}

template <typename R>
DEVICE int exponent_of(R x)
{
    return int(high_bits(x) >> exponents<R>::shift) - exponents<R>::bias;
}
