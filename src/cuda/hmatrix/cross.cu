/* Cross approximation and the comparison with entries. A block of threads takes a block of the matrix, and
 * each thread makes all the decisions for itself. */
#include "cuda/hmatrix/kernels.cuh"

namespace
{

constexpr int MOST_THREADS = 512;

template <typename T>
DEVICE double largest_part(T x)
{
    if (!is_finite(x))
        return INFINITY;
    if constexpr (traits<T>::is_complex)
        return fmax(fabs(x.re), fabs(x.im));
    else
        return fabs(x);
}

/* Sets values[i] = make(i), and measures them. The place is not `skipped`, unless that element is not finite.
 */
template <typename T, typename F>
DEVICE measure make_and_measure(const thread_group<false> &all, T *values, int length, int skipped, F make)
{
    using wide = widened<T>;
    double own = -1, sum = 0;
    int place = 0;
    all.share(0, length, [&](int i) {
        const T x = values[i] = make(i);
        sum = add_square(sum, converted<wide>(x));
        if (const double size = largest_part(x); size > own && (i != skipped || size == INFINITY)) {
            own = size;
            place = i;
        }
    });
    const double largest = all.largest(own);
    place = INT32_MAX - all.largest(own == largest ? INT32_MAX - place : 0);
    squares<double> total = {all.sum(sum), 1};
    if (!squares<double>::is_safe(total.sum)) {
        total.scale = squares<double>::scale_for(total.sum);
        sum = 0;
        all.share(0, length, [&](int i) { sum = add_square(sum, converted<wide>(values[i]) * total.scale); });
        total.sum = all.sum(sum);
    }
    return {total.root(), place};
}

/* Takes row `pivot` of `across` times the earlier columns of `along` off its next column. */
template <typename T>
DEVICE measure residual_line(const thread_group<false> &all, T *along, int length, const T *across,
                             int other_length, int pivot, int rank, int skipped)
{
    T *line = along + int64_t(rank) * length;
    return make_and_measure(all, line, length, skipped, [&](int i) {
        T x = line[i];
#pragma unroll 8
        for (int64_t l = 0; l < rank; l++)
            x = add_product(x, -across[pivot + l * other_length], along[i + l * length]);
        return x;
    });
}

template <typename T>
DEVICE void take_step(const thread_group<false> &all, cross_step step, cross &c)
{
    const picks rows = c.sample.rows, cols = c.sample.cols;
    T *u = reinterpret_cast<T *>(c.u), *v = reinterpret_cast<T *>(c.v),
      *sample = reinterpret_cast<T *>(c.sample.values);
    T *column = u + int64_t(c.rank) * rows.size, *row = v + int64_t(c.rank) * cols.size;
    if (step == SAMPLE_STEP)
        note_sample(&c, make_and_measure(all, sample, request_length(&c.sample), -1,
                                         [&](int e) { return sample[e]; }));
    else if (step == ROW_STEP) {
        if (!after_row(&c, residual_line(all, v, cols.size, u, rows.size, c.pivot_row, c.rank, -1)))
            return;
        const divisor<T> by_pivot = make_divisor(row[c.pivot_col]);
        all.sync();
        all.share(0, cols.size, [&](int j) { row[j] = by_pivot(row[j]); });
    } else if (c.pivot_col >= 0) {
        const measure size = residual_line(all, u, rows.size, v, cols.size, c.pivot_col, c.rank, c.pivot_row);
        const measure rest = make_and_measure(all, sample, request_length(&c.sample), -1, [&](int e) {
            const int j = e / rows.count;
            return add_product(sample[e], -column[picked(&rows, e - j * rows.count) - rows.first],
                               row[picked(&cols, j) - cols.first]);
        });
        after_column(&c, size, modulus(column[c.pivot_row]), rest);
    }
}

template <typename T>
__global__ __launch_bounds__(MOST_THREADS) void cross_kernel(const cross_task task)
{
    const thread_group<false> all = {int(threadIdx.x), int(blockDim.x)};
    for (int64_t i = blockIdx.x; i < task.count; i += gridDim.x) {
        if (task.blocks[i].state != CROSSING)
            continue;
        cross c = task.blocks[i];
        take_step<T>(all, task.step, c);
        all.sync();
        if (all.rank)
            continue;
        task.blocks[i] = c;
        task.requests[i] = next_request(&c, task.step == ROW_STEP, sizeof(T));
        if (c.state == CROSSING)
            *task.active = 1;
    }
}

template <typename T>
__global__ __launch_bounds__(MOST_THREADS) void compare_kernel(const compare_task task)
{
    const thread_group<false> all = {int(threadIdx.x), int(blockDim.x)};
    const auto rounded = [](T x) { return converted<T>(converted<narrowed<T>>(x)); };
    for (int64_t i = blockIdx.x; i < task.count; i += gridDim.x) {
        const comparison c = task.comparisons[i];
        T *values = reinterpret_cast<T *>(c.entries.values);
        const measure result = make_and_measure(all, values, request_length(&c.entries), -1, [&](int e) {
            const int j = e / c.entries.rows.count;
            const T *u = reinterpret_cast<const T *>(c.u) +
                         (picked(&c.entries.rows, e - j * c.entries.rows.count) - c.row),
                    *v = reinterpret_cast<const T *>(c.v) + (picked(&c.entries.cols, j) - c.col);
            T x = values[e];
#pragma unroll 4
            for (int l = 0; l < c.rank; l++, u += c.rows, v += c.cols)
                x = l < c.wide ? add_product(x, -*u, *v) : add_product(x, -rounded(*u), rounded(*v));
            return x;
        });
        if (!all.rank)
            task.results[i] = result;
    }
}

/* A thread per four elements, which keeps the reductions a small part. */
launch_shape shape_of(int64_t count, int64_t longest)
{
    return {count, int(min64(MOST_THREADS, divide_up(longest, 128) * WARP_SIZE)), PARTIAL_BYTES};
}

} // namespace

template <typename T>
sheaf_status hmatrix_kernels<T>::step_crosses(sheaf_context *ctx, const cross_task &task)
{
    return launch(ctx, cross_kernel<T>, shape_of(task.count, task.longest), task);
}

template <typename T>
sheaf_status hmatrix_kernels<T>::compare(sheaf_context *ctx, const compare_task &task)
{
    return launch(ctx, compare_kernel<T>, shape_of(task.count, task.largest), task);
}

template struct hmatrix_kernels<compiled_type>;
