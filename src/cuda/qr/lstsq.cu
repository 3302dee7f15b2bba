/* Least squares, as in LAPACK's gelsy. A block takes a member, and works on copies of A and B. */
#include "cuda/qr/householder.cuh"
#include "cuda/qr/kernels.cuh"
#include "cuda/qr/lstsq.cuh"
#include "cuda/tiles/scratch.cuh"
#include "steps/balance.h"

namespace
{

struct general_task : lstsq_task {
    bool unsolved_only;
};

template <typename T>
struct problem {
    householder<T> qr;
    matrix<T> y;           /* X, in the order of the pivots */
    T *largest, *smallest; /* the condition estimate's vectors */
    int *rank;
    unsigned *sizes; /* of A and B */

    __host__ DEVICE problem(room<T> &space, int rows, int cols, int columns_of_b)
    {
        const int steps = min32(rows, cols);
        qr.a = space.take_matrix(rows, cols);
        qr.b = space.take_matrix(rows, columns_of_b);
        y = space.take_matrix(cols, columns_of_b);
        qr.tau = {space.take(steps), steps, 1, 1, 0};
        qr.norms = space.template take<real_of<T>>(cols + 1);
        qr.spent = space.template take<real_of<T>>(cols);
        qr.order = space.template take<int>(cols);
        largest = qr.tau.data; /* Q has been applied by then */
        smallest = space.take(steps);
        rank = space.template take<int>(1);
        sizes = space.template take<unsigned>(2);
    }
};

/* Extends the estimate (x, size) to column k of R, in the given unit, and returns the new size. For one warp.
 */
template <typename T>
DEVICE double extend(T *x, double size, const matrix<T> &r, int k, double unit, bool largest)
{
    T alpha = {};
#pragma unroll 1
    for (int i = lane_in_group(); i < k; i += WARP_SIZE)
        alpha = add_product(alpha, conjugate(x[i]), r(i, k));
    alpha = lane_sum(alpha, WARP_SIZE);
    const real_of<T> gamma = real_part(r(k, k));
    const estimate next = extend_estimate(size, modulus(alpha) / unit, fabs(gamma) / unit, largest);
    const T keep =
        (is_zero(alpha) ? from_real<T>(1) : sign_of(gamma < 0 ? -alpha : alpha)) * real_of<T>(next.keep);
#pragma unroll 1
    for (int i = lane_in_group(); i <= k; i += WARP_SIZE)
        x[i] = i < k ? x[i] * keep : from_real<T>(next.add);
    return next.size;
}

template <typename T>
__device__ __noinline__ int estimate_rank(const matrix<T> r, T *largest, T *smallest, const rank_rule rule)
{
    double most = rule.unit_columns ? 1 : modulus(r(0, 0)), least = most;
    if (!lane_in_group())
        largest[0] = smallest[0] = from_real<T>(1);
    int rank = 1;
#pragma unroll 1
    for (; rank < r.rows; rank++) {
        const double unit = rule.unit_columns ? column_norm(r.block(0, rank, rank + 1, 1), 0, 5) : 1;
        most = extend(largest, most, r, rank, unit, true);
        least = extend(smallest, least, r, rank, unit, false);
        if (!(least > 0 && least / most >= rule.rcond) || modulus(r(rank, rank)) < rule.least_rest * unit)
            break;
    }
    return rank;
}

/* Pivoting bounds the condition of the leading k×k by 2^k·√k·R(1, 1)/R(k, k), which often settles it. Columns
 * of unit length make it at most √k times as large. */
template <typename T>
DEVICE int find_rank(const problem<T> &p, int steps, const rank_rule &rule)
{
    int &rank = *p.rank;
    const matrix<T> r = p.qr.a.block(0, 0, steps, steps);
    const double margin = rule.unit_columns ? 64 : 8;
    if (steps <= 1 || (steps < 60 && magnitude(r(steps - 1, steps - 1)) >
                                         rule.rcond * margin * double(1ll << steps) * magnitude(r(0, 0))))
        return steps;
    if (threadIdx.x < WARP_SIZE)
        if (const int found = estimate_rank(r, p.largest, p.smallest, rule); !threadIdx.x)
            rank = found;
    __syncthreads();
    return rank;
}

/* Y = U⁻¹·Y, for the upper triangle of u, whose diagonal is real. A warp takes a column. */
template <typename T>
DEVICE void substitute(const matrix<T> &u, const matrix<T> &y)
{
#pragma unroll 1
    for (int j = threadIdx.x / WARP_SIZE; j < y.cols; j += blockDim.x / WARP_SIZE)
#pragma unroll 1
        for (int k = u.rows - 1; k >= 0; k--) {
            const divisor<real_of<T>> by = make_divisor(real_part(u(k, k)));
            const T x = y(k, j) * by.scale * by.inverse;
            __syncwarp();
#pragma unroll 1
            for (int i = lane_in_group(); i <= k; i += WARP_SIZE)
                y(i, j) = i < k ? add_product(y(i, j), u(i, k), -x) : x;
            __syncwarp();
        }
    __syncthreads();
}

/* Makes Y the conjugate of the shortest solution of M·X = Y, for M = [R11 R12]. With Mᵀ = Q·S, that is
 * Q·conj(S⁻ᵀ·Y). */
template <typename T>
__device__ __noinline__ void solve_shortest(const matrix<T> m, const matrix<T> tau, const matrix<T> y)
{
    const auto all = whole_block();
    const int rank = m.rows;
    for_each_element(m.block(0, 0, rank, rank), all.rank, all.size, [&](int i, int j) {
        if (i > j)
            m(i, j) = T{};
    });
    __syncthreads();
    householder<T>{m.transposed(), tau}.factor(all);
    substitute(m.block(0, 0, rank, rank).reversed(), y.block(0, 0, rank, y.cols).upside_down());
    for_each_element(y, all.rank, all.size,
                     [&](int i, int j) { y(i, j) = i < rank ? conjugate(y(i, j)) : T{}; });
    __syncthreads();
    for_each_column(all, y.rows, 0, y.cols, [&](int j, int bits) {
#pragma unroll 1
        for (int k = rank - 1; k >= 0; k--) {
            reflect_column(y.block(0, min(j, y.cols), j < y.cols ? y.rows : 0, 1),
                           m.transposed().block(0, k, y.rows, 1), k, tau(k, 0), bits);
            __syncwarp();
        }
    });
    __syncthreads();
}

/* Takes R22·X from the rows of Qᴴ·B below `rank`, given conj(X). R22 is triangular up to column `steps`. */
template <typename T>
__device__ __noinline__ void subtract_rest(const matrix<T> b, const matrix<T> r, const matrix<T> y, int rank,
                                           int steps)
{
    const matrix<T> rest = b.block(rank, 0, b.rows, b.cols);
    for_each_element(rest, threadIdx.x, blockDim.x, [&](int i, int j) {
        T sum = rest(i, j);
#pragma unroll 1
        for (int l = max(0, min(rank + i, steps)); l < r.cols; l++)
            sum = add_product(sum, r(rank + i, l), -conjugate(y(l, j)));
        rest(i, j) = sum;
    });
    __syncthreads();
}

/* Brings a matrix of extreme scale near 1, and returns the power of 2 that did so. */
template <typename T>
DEVICE int balance(const matrix<T> &m, unsigned *largest)
{
    using field = exponents<T>;
    unsigned own = 0;
    const int bits = min(5, bits_for(m.rows));
#pragma unroll 1
    for (int j = threadIdx.x >> bits; j < m.cols; j += blockDim.x >> bits)
#pragma unroll 1
        for (int i = threadIdx.x & ((1 << bits) - 1); i < m.rows; i += WARP_SIZE)
            own = max(own, high_bits(m(i, j)));
    if (own = group_max<WARP_SIZE>(own); !lane_in_group())
        atomicMax(largest, own);
    __syncthreads();
    const int power = field::bias - int(*largest >> field::shift);
    if (abs(power) < field::bias / 2 || *largest >= field::infinite)
        return 0;
    for_each_element(m, threadIdx.x, blockDim.x,
                     [&](int i, int j) { m(i, j) = two_power<T>(power)(m(i, j)); });
    __syncthreads();
    return power;
}

/* Writes the norms of the rows of Qᴴ·B from `rank` on, with those of B past A. Returns whether B was finite.
 */
template <typename T>
DEVICE bool measure_residuals(const matrix<real_of<T>> &residuals, const matrix<T> &y, const matrix<T> &b,
                              int rank, int power)
{
    using R = real_of<T>;
    bool finite = true;
#pragma unroll 1
    for (int j = threadIdx.x / WARP_SIZE; j < y.cols; j += blockDim.x / WARP_SIZE) {
        const squares<R> rest = scaled_squares<R>([&](R scale) {
            return column_squares(y.block(0, j, y.rows, 1), rank, 5, scale) +
                   (b.rows > y.rows ? column_squares(b.block(0, j, b.rows, 1), y.rows, 5, scale) : 0);
        });
        finite &= is_finite(rest.sum);
        if (j < column_length(residuals) && !lane_in_group())
            residuals(j, 0) = two_power<R>(-power)(rest.root());
    }
    return finite;
}

template <typename T, bool SHARED>
__global__ __launch_bounds__(HOUSEHOLDER_THREADS) void lstsq_kernel(const __grid_constant__ general_task task,
                                                                    const work members,
                                                                    const scratch<T> memory)
{
    using R = real_of<T>;
    for_each_by_block(members, [&](int64_t i) {
        if (task.unsolved_only && task.ranks[i] != UNSOLVED)
            return;
        const auto [a, b, x, residuals, wanted] = lstsq_operands<T>(task, i);
        if (!wanted)
            return;
        const auto all = whole_block();
        room<T> space = {memory.template start<SHARED>()};
        problem<T> p(space, a.rows, a.cols, b.cols);
        const rank_rule rule = rank_rule_for(task.rcond, !exponents<T>::wide, b.rows, a.cols);
        /* The estimate would refuse a pivot under rcond anyway, in the columns' own units. */
        p.qr.tolerance = R(rule.unit_columns ? rule.least_pivot : fmin(rule.rcond, 1.0) / 2);
        p.qr.spent_share = R(rule.spent);

        copy_matrix(p.qr.a, a, SHARED);
        copy_matrix(p.qr.b, b.block(0, 0, a.rows, b.cols), SHARED);
        if (all.rank < 2)
            p.sizes[all.rank] = 0;
        await_copies();
        __syncthreads();
        const matrix<T> y = p.y, rhs = p.qr.b;
        /* What a driver has reduced, it has balanced. */
        const int a_power =
            task.a_sizes ? member_power(task.a_sizes, task.a.type, i) : balance(p.qr.a, p.sizes);
        const int b_power =
            task.b_sizes ? member_power(task.b_sizes, task.a.type, i) : balance(rhs, p.sizes + 1);

        const int steps = p.qr.factor(all), rank = find_rank(p, max(steps, 0), rule);
        copy_matrix(y, rhs.block(0, 0, rank, b.cols), false);
        __syncthreads();
        if (rank == a.cols)
            substitute(p.qr.a.block(0, 0, rank, rank), y);
        else {
            solve_shortest(p.qr.a.block(0, 0, rank, a.cols), p.qr.tau, y);
            subtract_rest(rhs, p.qr.a, y, rank, steps);
        }
        bool finite = measure_residuals(residuals, rhs, b, rank, b_power) && steps >= 0;
#pragma unroll 1
        for (int j = all.rank / WARP_SIZE; j < y.cols; j += all.size / WARP_SIZE)
#pragma unroll 1
            for (int row = lane_in_group(); row < y.rows; row += WARP_SIZE) {
                const T value =
                    a_power == b_power ? y(row, j) : times_power_of_two(y(row, j), a_power - b_power);
                finite &= is_finite(value);
                x(p.qr.order[row], j) = conjugate(value, rank < a.cols);
            }

        finite = __syncthreads_and(finite);
        if (!finite) {
            fill_with_nan(x, all.rank, all.size);
            fill_with_nan(residuals, all.rank, all.size);
        }
        if (!all.rank) {
            task.ranks[i] = finite ? rank : 0;
            task.info[i] = finite ? 0 : SHEAF_INFO_NOT_FINITE;
        }
    });
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::lstsq(sheaf_context *ctx, const lstsq_task &task)
{
    return for_each_class(ctx, task.a, SMALL_SIDE, FACTOR_CLASSES, [&](work members, int side) {
        const bool tried =
            side <= SAME_BITS_SIDE && !task.a_sizes &&
            (view_is_ragged(&task.a) || view_is_ragged(&task.b) || int64_t(task.a.cols) + task.b.cols <= 33);
        if (tried)
            TRY(lstsq_panel(ctx, task, members, side));
        members.overlapping = false;
        const int threads = householder_threads(min32(side, task.a.rows),
                                                int64_t(min32(side, task.a.cols)) + task.b.cols - 1);
        return launch_with_room(ctx, lstsq_kernel<T, true>, lstsq_kernel<T, false>, general_task{task, tried},
                                task.a, members, side, threads, [&](int rows, int cols, bool) {
                                    room<T> space = {};
                                    (void)problem<T>(space, rows, cols, task.b.cols);
                                    return space.used;
                                });
    });
}

template struct qr_kernels<compiled_type>;
