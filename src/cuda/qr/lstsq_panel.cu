/* Least squares for the usual small problem: full column rank, ordinary scale and few columns. Its solution
 * is unique, so plain QR of [A B] in registers finds it. ‖R‖·‖R⁻¹‖ then proves that pivoting would have kept
 * every column. Any other member, or a weighted one, is left to the general kernel.
 *
 * Nothing changes A's first column, so it needs no lane: lane j holds column j + 1. */
#include "cuda/qr/kernels.cuh"
#include "cuda/qr/lstsq.cuh"
#include "cuda/qr/qr_panel.cuh"

namespace
{

/* Takes all steps, and returns R(0, 0). */
template <typename T, int W>
DEVICE real_of<T> reduce(qr_panel<T, W> &panel, const matrix<T> &a, const matrix<T> &b)
{
    const int j = lane_in_group<W>() + 1;
    prefetch(a.address(min(int(threadIdx.x) * 4, a.rows - 1), 0));
    panel.load(j < a.cols ? a.block(0, j, a.rows, 1) : b.block(0, j - a.cols, b.rows, 1),
               a.has_contiguous_columns());
    for (int place = lane_in_group<W>(); place < panel.HEIGHT; place += W) {
        const int row = threadIdx.x / W * panel.HEIGHT + place;
        panel.line()[place] = row && row < a.rows ? a(row, 0) : T{};
    }
    const T alpha = a(0, 0);
    const real_of<T> tail = column_squares(a, 1, 5, real_of<T>(1));
    panel.column.needs_scaling |= !squares<real_of<T>>::is_safe(add_square(tail, alpha));
#pragma unroll 1
    for (int k = 0; k < a.cols; k++)
        panel.take_step(k, k - 1, alpha, tail);
    return reflector<T>(alpha, tail).beta;
}

/* The squares of the rows that are left of this lane's column. */
template <typename T, int W>
DEVICE real_of<T> remainder(qr_panel<T, W> &panel, int steps)
{
    real_of<T> sum = 0;
    bool any = false;
#pragma unroll
    for (const T &x : panel.column.rows) {
        sum = add_square(sum, x);
        any |= !is_zero(x);
    }
    panel.column.needs_scaling |= any && sum < squares<real_of<T>>::least;
    return real_part(panel.add_groups(from_real<T>(sum), steps));
}

/* z = R⁻¹·z for the R of order n, where top[i][j] is R(i, j + 1). */
template <typename T, int W>
DEVICE void substitute(T (&z)[W], const T (&top)[W][W], real_of<T> corner, int n)
{
#pragma unroll
    for (int i = W - 1; i >= 0; i--)
        if (i < n) {
            T sums[2] = {z[i], T{}};
            read_line<W>(top[i], i, W - 1,
                         [&](int j, T x) { sums[j % 2] = add_product(sums[j % 2], -x, z[j + 1]); });
            z[i] = (sums[0] + sums[1]) * reciprocal(i ? real_part(top[i][max(i - 1, 0)]) : corner);
        }
}

/* For the first warp. Lanes with a column of A find that of R⁻¹, and the others their solution. Returns
 * whether the results stand. */
template <typename T, int W>
DEVICE bool finish(const lstsq_operands<T> &o, double rcond, real_of<T> corner, real_of<T> rest)
{
    using R = real_of<T>;
    const auto &top = qr_panel<T, W>::shared().top;
    const int n = o.a.cols, lane = lane_in_group<W>(), j = lane + 1 - n;
    T z[W];
    R size = 0, inverse_size = 0;
#pragma unroll
    for (int i = 0; i < W; i++) {
        const T entry = i < n && i <= lane + 1 ? top[i][lane] : T{};
        size = add_square(size, entry);
        z[i] = j < 0 ? from_real<T>(i == lane + 1) : entry;
    }
    substitute(z, top, corner, n);
    bool finite = true;
#pragma unroll
    for (T &x : z) {
        x = x + T{}; /* a zero's sign would depend on W */
        inverse_size = add_square(inverse_size, x);
        finite &= is_finite(x);
    }
    size = add_square(lane_sum(j < 0 ? size : 0, W), corner);
    inverse_size = add_square(lane_sum(j < 0 ? inverse_size : 0, W), reciprocal(corner));
    if (!all_lanes(finite && proves_full_rank(o, size, inverse_size, rcond)))
        return false;
    if (is_steep<T>(size, inverse_size) &&
        row_sizes<T>(o.a, lane_in_group(), WARP_SIZE).join_warp().are_uneven())
        return false;
    const int col = threadIdx.x < W ? j : -1;
    write_row(z, o.x.transposed(), col, 0, false);
    if (col >= 0 && col < column_length(o.residuals))
        o.residuals(col, 0) = sqrt(rest);
    return true;
}

template <typename T, int W>
__global__ __launch_bounds__(WARP_SIZE *qr_panel<T, W>::MOST_WARPS) void lstsq_panel_kernel(
    const __grid_constant__ lstsq_task task, const work members)
{
    for_each_by_block(members, [&](int64_t i) {
        const lstsq_operands<T> o(task, i);
        bool solved = o.wanted && o.a.cols && o.b.cols && o.a.rows >= o.a.cols && o.a.rows == o.b.rows &&
                      o.b.cols <= W + 1 - o.a.cols;
        if (solved) {
            qr_panel<T, W> panel;
            const real_of<T> corner = reduce(panel, o.a, o.b), rest = remainder(panel, o.a.cols);
            solved = !__syncthreads_or(panel.column.needs_scaling) && threadIdx.x < WARP_SIZE &&
                     finish<T, W>(o, task.rcond, corner, rest);
        }
        if (o.wanted && !threadIdx.x) {
            task.ranks[i] = solved ? o.a.cols : UNSOLVED;
            task.info[i] = 0;
        }
    });
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::lstsq_panel(sheaf_context *ctx, const lstsq_task &task, const work &members,
                                        int side)
{
    const int64_t lanes = int64_t(min32(side, task.a.cols)) - 1 + task.b.cols;
    return with_class<4, 8, 16, 32>(int(min64(lanes, 32)), [&](auto width) {
        return launch(ctx, lstsq_panel_kernel<T, width.value>,
                      qr_panel<T, width.value>::shape(ctx, members, min32(side, task.a.rows)), task, members);
    });
}

template struct qr_kernels<compiled_type>;
