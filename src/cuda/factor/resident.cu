/* LU and fused solves of matrices that fit into shared memory, with a block per matrix. */
#include "cuda/factor/lu_resident.cuh"
#include "cuda/factor/outcome.cuh"
#include "cuda/factor/probe.cuh"

namespace
{

constexpr int NB = RESIDENT_PANEL;

template <typename T>
__global__ __maxnreg__(128) void getrf_resident_kernel(const __grid_constant__ getrf_task task,
                                                       const work members, const resident_shape<T> shape)
{
    for_each_by_block(members, [&](int64_t i) {
        const getrf_operands<T> o(task, i);
        const int steps = min(o.a.rows, o.a.cols), width = shape.padded(o.a.cols);
        resident_lu<T> lu(shape, o.a.rows);
        lu.record = o.record;
        lu.start_load(o.a, 0, width, false);
        lu.await_loads();
#pragma unroll 1
        for (int corner = 0; corner < steps; corner += NB) {
            lu.template eliminate_panel<false>(
                corner, min(NB, steps - corner), pivot_rule<T>(task),
                [&](int j, int pivot) {
                    if (task.pivoting)
                        o.pivots(j, 0) = task.pivot_base + pivot + 1;
                },
                [](T *, float) {});
            lu.apply_panel(corner, corner + NB, width);
        }
        lu.store(o.a, 0);
        if (threadIdx.x == 0)
            report_pivots(task, i, lu.record);
    });
}

/* Fills in the upper triangle. Elimination without pivoting then gives L·D·Lᴴ, which is Cholesky without its
 * roots. */
template <typename T>
DEVICE void complete_hermitian(const resident_lu<T> &lu, bool conjugated)
{
    for (int i = threadIdx.x / WARP_SIZE; i < lu.rows; i += blockDim.x / WARP_SIZE)
        for (int j = lane_in_group(); j <= i; j += WARP_SIZE) {
            const T value = conjugate(lu.at(i, j), conjugated);
            lu.at(i, j) = value;
            lu.at(j, i) = i == j ? from_real<T>(real_part(value)) : conjugate(value);
        }
    __syncthreads();
}

/* The first pivot that is not positive and finite, as a solve reports it. Each warp finds it. */
template <typename T>
DEVICE int first_not_positive(const resident_lu<T> &lu)
{
    int first = lu.rows;
    for (int j = lane_in_group(); j < first; j += WARP_SIZE)
        if (!is_finite(lu.at(j, j)) || real_part(lu.at(j, j)) <= 0)
            first = j;
    first = warp_min(first);
    return first == lu.rows ? 0 : is_finite(lu.at(first, first)) ? first + 1 : SHEAF_INFO_NOT_FINITE;
}

/* What tells whether a row has grown: see has_outgrown. It lies in the pack that pads the row. */
struct row_sizes {
    float seen, eliminated;
};

template <typename T>
DEVICE row_sizes &sizes_of(const resident_lu<T> &lu, T *line)
{
    return *reinterpret_cast<row_sizes *>(line + lu.pitch - PACK<T>);
}

/* The first panel gives each row to the same thread as here. */
template <typename T>
DEVICE void start_sizes(const resident_lu<T> &lu)
{
    const int k = threadIdx.x;
    T *line = lu.values + k * lu.pitch;
    if (k < lu.rows)
        sizes_of(lu, line) = {
            widen(widen(widen(0, line[k]), line[k ? k - 1 : lu.rows - 1]), line[k + 1 < lu.rows ? k + 1 : 0]),
            0};
}

/* As has_outstanding_row, for this thread's. */
template <typename T>
DEVICE bool row_stands_out(const solve_task &task, int64_t i, const resident_lu<T> &lu)
{
    const int k = threadIdx.x;
    const bool rising = is_below_later_pivot<WARP_SIZE, T>(k, lu.rows, [&](int j) { return lu.at(j, j); });
    if (task.positive || k >= lu.rows)
        return false;
    row_sizes sizes = sizes_of(lu, &lu.at(k, 0));
    sizes.eliminated = widen(sizes.eliminated, lu.at(k, k));
    return (rising && lu.swaps) || has_sunk(lu.at(k, k), sizes.eliminated) ||
           (__builtin_expect(has_outgrown<T>(sizes.eliminated, sizes.seen), false) &&
            row_has_grown(task, i, lu.order[k] / lu.pitch, sizes.eliminated));
}

/* Cholesky's rows are those of L·D·Lᴴ over the roots of their pivots. */
template <typename T>
DEVICE real_of<T> push_for(T pivot, bool positive)
{
    return positive ? real_part(pivot) * inverse_root(real_part(pivot)) : 1;
}

/* Sets the divisors, and makes column `probe_col` g. Returns whether this thread's pivot has grown. */
template <typename T>
DEVICE bool prepare_upper(const solve_task &task, int64_t i, const resident_lu<T> &lu, int probe_col)
{
    const int n = lu.rows, k = threadIdx.x;
    const T pivot = k < n ? lu.at(k, k) : from_real<T>(1);
    if (k < lu.padded_rows())
        lu.divisors[k] = make_divisor(pivot);
    if (k >= n)
        return false;
    lu.at(k, probe_col) = from_real<T>(push_for(pivot, task.positive) * probe_entry(k));
    return !task.positive && may_have_grown(k, n, pivot, lu.at(0, k), lu.at(1, k)) &&
           has_grown(task, i, k, pivot);
}

/* Whether this thread's row passes, once that column is z. */
template <typename T>
DEVICE bool row_passes(const resident_lu<T> &lu, int probe_col, bool positive)
{
    using R = real_of<T>;
    const int n = lu.rows, padded = lu.padded_rows(), row = min(int(threadIdx.x), padded - 1);
    const T *line = &lu.at(row, 0);
    R *bounds = static_cast<R *>(lu.offers);
    row_probe<T> probe = probe_for(line[row], lu.divisors[row]);
    probe.push = row < n ? push_for(probe.pivot, positive) : 0;
    const R bound = probe.take(line[probe_col], positive);
    if (int(threadIdx.x) < padded)
        bounds[row] = bound;
    __syncthreads();
#pragma unroll 1
    for (int corner = threadIdx.x / WARP_SIZE * WARP_SIZE; corner < padded; corner += NB) {
        R known[NB];
        read_line<NB>(bounds + corner, 0, NB, [&](int j, R x) { known[j] = x; });
        read_line<NB>(line + corner, 0, NB, [&](int j, T entry) {
            if (j > row - corner)
                probe.add_term(entry, known[j]);
        });
    }
    return int(threadIdx.x) >= n || probe.passes(n, positive);
}

template <typename T>
DEVICE int examine_resident(const solve_task &task, int64_t i, const resident_lu<T> &lu)
{
    const int n = lu.rows;
    if (int(threadIdx.x) < n)
        origins_in(lu.offers, n)[threadIdx.x] = lu.order[threadIdx.x] / lu.pitch;
    return examine_closely<kept::UNMOVED_LU>(task, i, matrix<T>{lu.values, n, n, lu.pitch, 1}, lu.offers,
                                             blockDim.x);
}

/* The right-hand sides pass through the columns after the matrix, in strips. The first strip takes part in
 * the factorization, and leaves a column for the probe. Returns the failure or doubt, whose index is known in
 * the first warp. */
template <pass PASS, typename T>
DEVICE int factor_and_solve(const solve_task &task, int64_t i, const solve_operands<T> &o, resident_lu<T> &lu,
                            int strip_width)
{
    const int n = lu.rows, left = lu.padded_rows(), thread = threadIdx.x;
    const bool inverse = task.goal == GOAL_INVERSE;
    bool finite = true, passed = true;
    lu.start_load(o.a, 0, left, task.positive);
#pragma unroll 1
    for (int64_t start = 0; start == 0 || start < o.x.cols; start += strip_width - !start) {
        const bool probing = !start && task.goal != GOAL_DETERMINANT;
        const matrix<T> strip = o.x.block(0, start, n, strip_width - probing);
        const int right = left + (strip.cols + 7) / 8 * 8, end = left + (strip.cols + probing + 7) / 8 * 8;
        lu.start_load(strip.block(0, 0, n, inverse ? 0 : strip.cols), left, end - left, false);
        if (inverse && thread >= start && thread < start + strip.cols)
            lu.values[thread * lu.pitch + left + thread - start] = from_real<T>(1);
        lu.await_loads();
        if (!start && task.positive)
            complete_hermitian(lu, task.a.conjugated);
        if (!start)
            start_sizes(lu);
#pragma unroll 1
        for (int corner = 0; corner < n; corner += NB) {
            if (!start)
                lu.template eliminate_panel<true>(
                    corner, min(NB, n - corner), pivot_rule<T>(!task.positive), [](int, int) {},
                    [&](T *line, float size) {
                        float &eliminated = sizes_of(lu, line).eliminated;
                        eliminated = fmaxf(eliminated, size);
                    });
            lu.apply_panel(corner, start ? left : corner + NB, right);
        }
        if (!start) {
            const int failure = task.positive ? first_not_positive(lu) : lu.record.failure;
            if (!probing)
                return failure;
            if (__syncthreads_or(prepare_upper(task, i, lu, left + strip.cols) || failure))
                return doubt_after(failure ? failure : n, n, task.positive, IS_DOUBLE);
            if constexpr (PASS == pass::CAREFUL)
                if (const int doubt = examine_resident(task, i, lu); __syncthreads_or(doubt))
                    return doubt;
        }
        lu.apply_upper(left, end);
        /* A return here would cost the compiler its knowledge that the warps stay whole. */
        if (PASS == pass::HASTY && !start)
            passed = __syncthreads_and(row_passes(lu, left + strip.cols, task.positive) &
                                       !row_stands_out(task, i, lu));
        if (passed)
            finite &= lu.store(strip, left);
        __syncthreads();
    }
    return !__syncthreads_and(finite) ? SHEAF_INFO_NOT_FINITE : passed ? 0 : STANDS_OUT;
}

/* Returns whether the member stands out. */
template <pass PASS, typename T>
DEVICE bool solve_member(const solve_task &task, int64_t i, const resident_shape<T> &shape, int strip_width)
{
    const solve_operands<T> o(task, i);
    resident_lu<T> lu(shape, o.a.rows);
    int failure = o.a.rows ? factor_and_solve<PASS>(task, i, o, lu, strip_width) : o.failure;
    if (PASS == pass::HASTY && task.goal == GOAL_DETERMINANT) {
        __syncthreads();
        failure = determinant_doubt(
            failure, lu.rows, has_uneven_rows<T>(lu.rows, [&](int row, int col) { return lu.at(row, col); }));
        if (threadIdx.x < WARP_SIZE) {
            determinant<T> product;
            for (int j = threadIdx.x; j < lu.rows; j += WARP_SIZE)
                product.multiply(lu.at(j, j), j == 0 && lu.swaps % 2);
            product.template store<WARP_SIZE>(task, i, failure, o.owned);
        }
    } else if (failure && !is_doubt(failure))
        fill_with_nan(o.x, threadIdx.x, blockDim.x);
    if (threadIdx.x == 0)
        report_failure(&task.report, i, failure);
    return failure == STANDS_OUT;
}

template <typename T>
DEVICE void solve_with_care(const solve_task &task, const work &members, const resident_shape<T> &shape,
                            int strip_width)
{
    for_each_by_block(members, [&](int64_t i) {
        if (__syncthreads_or(task.report.info[i] == STANDS_OUT))
            solve_member<pass::CAREFUL>(task, i, shape, strip_width);
    });
}

template <typename T>
__global__ __maxnreg__(128) void solve_resident_kernel(const __grid_constant__ solve_task task,
                                                       const __grid_constant__ work members,
                                                       const __grid_constant__ resident_shape<T> shape,
                                                       const int strip_width)
{
    bool open = false;
    for_each_by_block(members,
                      [&](int64_t i) { open |= solve_member<pass::HASTY>(task, i, shape, strip_width); });
    if (__syncthreads_or(open))
        solve_with_care(task, members, shape, strip_width);
}

} // namespace

/* The largest side of the class that holds `side`. */
static int class_edge(int side)
{
    for (const int edge : FACTOR_CLASSES)
        if (side <= edge)
            return edge;
    return side;
}

template <typename T>
bool factor_kernels<T>::is_resident(const gpu &device, int side)
{
    const int edge = side <= SAME_BITS_SIDE ? class_edge(side) : side;
    return resident_shape<T>(edge, edge, NARROWEST_STRIP).shared_bytes() <= size_t(device.shared_limit);
}

template <typename T>
sheaf_status factor_kernels<T>::getrf_resident(sheaf_context *ctx, const getrf_task &task,
                                               const work &members, int side)
{
    const resident_shape<T> shape(min32(side, task.a.rows), min32(side, task.a.cols), 0);
    return launch(ctx, getrf_resident_kernel<T>,
                  shape_for(ctx, members, members.count, shape.threads(), shape.shared_bytes()), task,
                  members, shape);
}

template <typename T>
sheaf_status factor_kernels<T>::solve_resident(sheaf_context *ctx, const solve_task &task,
                                               const work &members, int side)
{
    const int cols =
        min32(task.goal == GOAL_INVERSE ? side : task.x.cols, WIDEST_STRIP) + (task.goal != GOAL_DETERMINANT);
    int strip_width = int(divide_up(cols, NARROWEST_STRIP)) * NARROWEST_STRIP;
    while (resident_shape<T>(side, side, strip_width).shared_bytes() > size_t(gpu_of(ctx).shared_limit))
        strip_width -= NARROWEST_STRIP;
    const resident_shape<T> shape(side, side, strip_width);
    return launch(ctx, solve_resident_kernel<T>,
                  shape_for(ctx, members, members.count, shape.threads(), shape.shared_bytes()), task,
                  members, shape, strip_width);
}

template struct factor_kernels<compiled_type>;
