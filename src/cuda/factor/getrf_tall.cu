/* LU of a panel of a few columns and any number of rows, the leaf of the recursive driver. A block takes one
 * panel, in shared memory if it fits. One pass over the rows applies a step and looks for the next pivot. */
#include "cuda/factor/eliminate.cuh"
#include "cuda/factor/kernels.cuh"
#include "cuda/tiles/scratch.cuh"

namespace
{

constexpr int THREADS = 1024, NO_ROW = INT32_MAX;

struct candidate {
    unsigned high = 0, low = 0;
    int row = NO_ROW;

    template <typename T>
    DEVICE void consider(T x, int i)
    {
        const real_of<T> size = magnitude(x);
        if (row == NO_ROW || high_bits(size) > high || (high_bits(size) == high && low_bits(size) > low))
            *this = {high_bits(size), low_bits(size), i};
    }

    DEVICE candidate best_of_warp() const
    {
        const unsigned top = group_max<WARP_SIZE>(high), rest = group_max<WARP_SIZE>(high == top ? low : 0);
        return {top, rest, warp_min(high == top && low == rest ? row : NO_ROW)};
    }
};

/* The panel follows it. */
template <typename T>
struct alignas(16) step_memory {
    T pivot_row[TALL_PANEL];
    unsigned offers[THREADS / WARP_SIZE][3];
};

template <typename T>
__global__ __launch_bounds__(THREADS) void getrf_tall_kernel(const __grid_constant__ getrf_task task,
                                                             const work members, const bool in_shared)
{
    T *const pivot_row = shared_memory<step_memory<T>>()->pivot_row;
    const auto offers = shared_memory<step_memory<T>>()->offers;
    for_each_by_block(members, [&](int64_t member_index) {
        getrf_operands<T> o(task, member_index);
        const matrix<T> a = in_shared ? matrix<T>{reinterpret_cast<T *>(shared_memory<step_memory<T>>() + 1),
                                                  o.a.rows, o.a.cols, 1, o.a.rows | 1}
                                      : o.a;
        if (in_shared) {
            copy_matrix(a, o.a, true);
            await_copies();
            __syncthreads();
        }
        const pivot_rule<T> rule(task);
        const int thread = threadIdx.x, lane = lane_in_group();
        candidate best;
        for (int64_t i = thread; i < a.rows; i += THREADS)
            best.consider(a(i, 0), i);

        for (int j = 0; j < min(a.rows, a.cols); j++) {
            best = best.best_of_warp();
            if (lane == 0)
                offers[thread / WARP_SIZE][0] = best.high, offers[thread / WARP_SIZE][1] = best.low,
                                offers[thread / WARP_SIZE][2] = best.row;
            __syncthreads();
            best = candidate{offers[lane][0], offers[lane][1], int(offers[lane][2])}.best_of_warp();
            const int chosen = rule.pivoting ? best.row : j;
            if (thread < a.cols) {
                const T displaced = a(j, thread), raised = a(chosen, thread);
                a(chosen, thread) = displaced;
                pivot_row[thread] = a(j, thread) = raised;
            }
            __syncthreads();

            const mended_pivot<T> pivot = mend_pivot(pivot_row[j], rule.threshold, o.record, j + 1);
            o.record = pivot.record;
            if (thread == j) {
                a(j, j) = pivot.value;
                if (rule.pivoting)
                    o.pivots(j, 0) = task.pivot_base + chosen + 1;
            }
            best = {};
            for (int64_t i = j + 1 + thread; i < a.rows; i += THREADS) {
                constexpr int AT_ONCE = 64 / sizeof(T);
                const T multiplier = pivot.divide(a(i, j));
                for (int start = j + 1; start < a.cols; start += AT_ONCE) {
                    T row[AT_ONCE];
                    read_row(row, a.block(0, start, a.rows, AT_ONCE), i, 0, false);
#pragma unroll
                    for (int k = 0; k < AT_ONCE; k++)
                        row[k] = add_product(row[k], -multiplier, pivot_row[min(start + k, a.cols - 1)]);
                    write_row(row, a.block(0, start, a.rows, AT_ONCE), i, 0, false);
                    if (start == j + 1)
                        best.consider(row[0], i);
                }
                a(i, j) = multiplier;
            }
        }
        __syncthreads();
        if (in_shared)
            copy_matrix(o.a, a, false);
        if (thread == 0)
            report_pivots(task, member_index, o.record);
    });
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::getrf_tall(sheaf_context *ctx, const getrf_task &task)
{
    /* Sorting sets the empty and the skipped members apart, where they cost a few lanes and not a block. */
    constexpr int CLASSES[] = {0, 1 << 30};
    return for_each_class(ctx, task.a, 0, CLASSES, [&](const work &members, int side) {
        if (!side)
            return getrf_small(ctx, task, members, side);
        const size_t bytes = size_t(task.a.rows | 1) * task.a.cols * sizeof(T);
        const bool in_shared = sizeof(step_memory<T>) + bytes <= size_t(gpu_of(ctx).shared_limit);
        return launch(
            ctx, getrf_tall_kernel<T>,
            shape_for(ctx, members, members.count, THREADS, sizeof(step_memory<T>) + (in_shared ? bytes : 0)),
            task, members, in_shared);
    });
}

template struct factor_kernels<compiled_type>;
