/* The steps of LAPACK's gelsy, for a block that works on copies of A and B. */
#pragma once

#include "cuda/qr/householder.cuh"
#include "cuda/qr/lstsq.cuh"
#include "cuda/tiles/scratch.cuh"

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
        const double before = least;
        most = extend(largest, most, r, rank, unit, true);
        least = extend(smallest, least, r, rank, unit, false);
        if (!keeps_column(&rule, before, least, most, modulus(r(rank, rank)) / unit, unit / modulus(r(0, 0))))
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
    if (steps <= 1 ||
        (steps < 60 && magnitude(r(steps - 1, steps - 1)) > fmax(rule.rcond, rule.doubtful_rcond) * margin *
                                                                double(1ll << steps) * magnitude(r(0, 0))))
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

/* C = Q·C or Qᴴ·C, for the Q of all of V's columns. It synchronizes at the end. */
template <typename T>
DEVICE void apply_reflectors(const matrix<T> &v, const matrix<T> &tau, bool adjoint, const matrix<T> &c)
{
    for_each_column(whole_block(), c.rows, 0, c.cols, [&](int j, int bits) {
#pragma unroll 1
        for (int step = 0; step < v.cols; step++) {
            const int k = adjoint ? step : v.cols - 1 - step;
            reflect_column(c.block(0, min(j, c.cols), j < c.cols ? c.rows : 0, 1), v.block(0, k, c.rows, 1),
                           k, conjugate(tau(k, 0), adjoint), bits);
            __syncwarp();
        }
    });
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
    apply_reflectors(m.transposed(), tau, false, y);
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

struct pivoted_steps {
    int steps, rank; /* `steps` is -1 if A is not finite */
};

/* With the rows of both swapped alike, A·P = Q·R, and B becomes Qᴴ·B. */
template <typename T>
DEVICE pivoted_steps factor_to_rank(problem<T> &p, const rank_rule &rule)
{
    /* The estimate would refuse a pivot under rcond anyway, in the columns' own units. */
    p.qr.tolerance = real_of<T>(rule.unit_columns ? rule.least_pivot : fmin(rule.rcond, 1.0) / 2);
    p.qr.pivots_rows = true;
    p.qr.spent_share = real_of<T>(rule.spent);
    const int steps = p.qr.factor(whole_block());
    return {steps, find_rank(p, max(steps, 0), rule)};
}

/* The same after load(), which fills and synchronizes. If the rank is not full and may_level(), a copy with
 * level rows may raise it. */
template <typename T, typename Load, typename Test>
DEVICE pivoted_steps load_and_factor(problem<T> &p, rank_rule rule, Load load, Test may_level)
{
    enum { PLAIN, LEVELLED, LAST };
    int most = 0;
#pragma unroll 1
    for (int pass = PLAIN;; pass++) {
        load();
        if constexpr (exponents<T>::wide)
            if (pass == LEVELLED) {
                if (const double_matrix m = doubles_of(p.qr.a); threadIdx.x < WARP_SIZE)
                    level_rows(&m);
                __syncthreads();
            }
        const pivoted_steps found = factor_to_rank(p, rule);
        if (pass == LAST)
            return {found.steps, min(found.rank, most)};
        if (!exponents<T>::wide ||
            (pass == PLAIN &&
             (found.steps < 0 || found.rank == min(p.qr.a.rows, p.qr.a.cols) || !may_level())))
            return found;
        if (pass == LEVELLED && found.rank > most)
            rule = least_pivot_alone(rule);
        most = max(most, found.rank);
        __syncthreads();
    }
}

/* Y becomes Pᵀ·X, or its conjugate if the rank is under A's columns. */
template <typename T>
DEVICE void solve_factored(const problem<T> &p, int steps, int rank)
{
    copy_matrix(p.y, p.qr.b.block(0, 0, rank, p.y.cols), false);
    __syncthreads();
    if (rank == p.qr.a.cols)
        return substitute(p.qr.a.block(0, 0, rank, rank), p.y);
    solve_shortest(p.qr.a.block(0, 0, rank, p.qr.a.cols), p.qr.tau, p.y);
    subtract_rest(p.qr.b, p.qr.a, p.y, rank, steps);
}

/* Writes the norms of the rows of Qᴴ·B from `rank` on, with those of B past A. Returns whether B was finite.
 */
template <typename T, typename Stored>
DEVICE bool measure_residuals(const matrix<Stored> &residuals, const matrix<T> &y, const matrix<T> &b,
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
            residuals(j, 0) = Stored(two_power<R>(-power)(rest.root()));
    }
    return finite;
}

/* Ends member i, given whether this thread's part of its results is finite. */
template <typename T>
DEVICE void report_fit(const lstsq_task &task, int64_t i, const matrix<T> &x,
                       const matrix<real_of<T>> &residuals, bool finite, int rank)
{
    finite = __syncthreads_and(finite);
    if (!finite) {
        fill_with_nan(x, threadIdx.x, blockDim.x);
        fill_with_nan(residuals, threadIdx.x, blockDim.x);
    }
    if (!threadIdx.x) {
        task.ranks[i] = finite ? rank : 0;
        task.info[i] = finite ? 0 : SHEAF_INFO_NOT_FINITE;
    }
}
