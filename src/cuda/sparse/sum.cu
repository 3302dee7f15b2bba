/* The numeric step of a sum. */
#include "cuda/sparse/sum.cuh"

namespace
{

template <typename T>
__global__ __launch_bounds__(ROW_THREADS) void sum_kernel(const __grid_constant__ pair_task task,
                                                          const int lanes)
{
    const T alpha = make_scalar<T>(task.alpha.re, task.alpha.im),
            beta = make_scalar<T>(task.beta.re, task.beta.im);
    for_each_row(task.a.rows, lanes, [&](int64_t row, bool present) {
        const stretch a = row_of(task.a, row, present);
        stretch b = row_of(task.b, row, present);
        const result_row<T> result(task, row, present);
        const T *a_values = values_of<T>(task.a) + a.first, *b_values = values_of<T>(task.b) + b.first;
        const int lane = lane_in_group() & (lanes - 1);
        const bool within_a = result.room.length == a.length;

        side_walk left, right;
        for (unsigned i = lane, end = warp_max(a.length); i - lane < end; i += lanes) {
            const T own = i < unsigned(a.length) ? a_values[i] : T{},
                    opposite = i < unsigned(b.length) ? b_values[i] : T{};
            left.step(task.a, a, task.b, b, int(min(i, INT32_MAX)), lanes);
            T value = times_factor(alpha, own);
            if (left.shared)
                value = value + times_factor(beta, left.other_place == int(i) ? opposite
                                                                              : b_values[left.other_place]);
            if (left.present)
                result.put(within_a ? int(i) : left.place, left.col, value);
        }
        b.length = within_a ? 0 : b.length;
        for (unsigned i = lane, end = warp_max(b.length); i - lane < end; i += lanes) {
            right.step(task.b, b, task.a, a, int(min(i, INT32_MAX)), lanes);
            if (right.present && !right.shared)
                result.put(right.place, right.col, times_factor(beta, b_values[i]));
        }
        result.close(a.length + (b.length - right.shared_so_far), lane, lanes);
    });
}

} // namespace

template <typename T>
sheaf_status sparse_kernels<T>::sum(sheaf_context *ctx, const pair_task &task)
{
    const int lanes = row_lanes(max64(task.a.entries, task.b.entries), task.a.rows);
    return launch(ctx, sum_kernel<T>, row_shape(task.a.rows, lanes), task, lanes);
}

template struct sparse_kernels<compiled_type>;
