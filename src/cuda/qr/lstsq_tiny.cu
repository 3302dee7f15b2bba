/* Least squares for a few columns and rows, with a thread for each member. R and Qᴴ·B stay in registers, and
 * the rows of [A B] are reflected into them a few at a time, as in LAPACK's tpqrt. As in lstsq_rows.cu,
 * ‖R‖·‖R⁻¹‖ then proves full rank, and any other or weighted member is left to the general kernel. */
#include "cuda/qr/kernels.cuh"
#include "cuda/qr/lstsq.cuh"
#include "cuda/tiles/squares.cuh"

namespace
{

constexpr int THREADS = 64;

/* [A B] has up to W columns, of which A has n. Sums of squares are formed unscaled. */
template <typename T, int W>
struct tiny_fit {
    using R = real_of<T>;
    static constexpr int HEIGHT = TINY_FIT_ENTRIES<T> / W;

    int n;
    T top[W - 1][W] = {};
    R rests[W] = {};      /* the squares that each column of B leaves */
    unsigned nonzero = 0; /* a bit for each column that has an entry, and W bits on, that leaves one */
    bool needs_scaling = false;

    /* H = I + u·uᴴ/(beta·u₀), for u = (top[k][k] - beta, column k of the rows). */
    DEVICE void reflect(T (&rows)[HEIGHT][W], int k)
    {
        const R alpha = real_part(top[k][k]);
        R sum = alpha * alpha;
#pragma unroll
        for (int i = 0; i < HEIGHT; i++)
            sum = add_square(sum, rows[i][k]);
        needs_scaling |= sum != 0 && !squares<R>::is_safe(sum);
        const R beta = -copysign(sqrt(sum), alpha), head = alpha - beta,
                factor = sum != 0 ? reciprocal(beta * head) : 0;
        top[k][k] = from_real<T>(beta);
#pragma unroll
        for (int j = 0; j < W; j++) {
            if (j <= k)
                continue;
            T dot = top[k][j] * head;
#pragma unroll
            for (int i = 0; i < HEIGHT; i++)
                dot = add_product(dot, conjugate(rows[i][k]), rows[i][j]);
            dot = dot * factor;
            top[k][j] = top[k][j] + dot * head;
#pragma unroll
            for (int i = 0; i < HEIGHT; i++)
                rows[i][j] = add_product(rows[i][j], rows[i][k], dot);
        }
    }

    DEVICE void add_rows(const matrix<T> &a, const matrix<T> &b, int first)
    {
        T rows[HEIGHT][W];
#pragma unroll
        for (int j = 0; j < W; j++) {
            const T *column = j < n ? a.address(first, j) : b.address(first, j - n);
            const int64_t step = j < n ? a.row_step : b.row_step;
#pragma unroll
            for (int i = 0; i < HEIGHT; i++)
                rows[i][j] = first + i < a.rows && j < n + b.cols ? column[i * step] : T{};
        }
#pragma unroll
        for (int j = 0; j < W; j++)
#pragma unroll
            for (int i = 0; i < HEIGHT; i++)
                nonzero |= unsigned(!is_zero(rows[i][j])) << j;
#pragma unroll
        for (int k = 0; k < W - 1; k++)
            if (k < n)
                reflect(rows, k);
#pragma unroll
        for (int j = 1; j < W; j++)
#pragma unroll
            for (int i = 0; i < HEIGHT; i++) {
                rests[j] = add_square(rests[j], rows[i][j]);
                nonzero |= unsigned(!is_zero(rows[i][j])) << (W + j);
            }
    }

    /* ‖R‖², after a look at the scale of each column. */
    DEVICE R measure()
    {
        R size = 0;
#pragma unroll
        for (int j = 0; j < W; j++) {
            R sum = j < n ? 0 : rests[j];
            needs_scaling |= j >= n && (nonzero >> (W + j) & 1) && sum < squares<R>::least;
#pragma unroll
            for (int i = 0; i < W - 1; i++)
                sum = i <= j ? add_square(sum, top[i][j]) : sum;
            needs_scaling |= (nonzero >> j & 1) && !squares<R>::is_safe(sum);
            size += j < n ? sum : 0;
        }
        return size;
    }

    /* Puts X in the place of Qᴴ·B, and returns ‖R⁻¹‖². */
    DEVICE R substitute()
    {
        R inverses[W - 1], size = 0;
#pragma unroll
        for (int i = 0; i < W - 1; i++)
            inverses[i] = i < n ? reciprocal(real_part(top[i][i])) : 0;
#pragma unroll
        for (int j = W - 1; j >= 0; j--) {
            T z[W - 1] = {};
#pragma unroll
            for (int i = W - 2; i >= 0; i--) {
                if (i > j)
                    continue;
                T sum = j < n ? from_real<T>(i == j) : top[i][j];
#pragma unroll
                for (int k = 0; k < W - 1; k++)
                    if (k > i && k <= j)
                        sum = add_product(sum, -top[i][k], z[k]);
                z[i] = i < n ? sum * inverses[i] : T{};
                size = j < n ? add_square(size, z[i]) : size;
            }
#pragma unroll
            for (int i = 0; i < W - 1; i++)
                top[i][j] = j < n ? top[i][j] : z[i];
        }
        return size;
    }
};

template <typename T, int W>
DEVICE bool solve(const lstsq_operands<T> &o, double rcond)
{
    tiny_fit<T, W> fit = {.n = o.a.cols};
#pragma unroll 1
    for (int first = 0; first < o.a.rows; first += fit.HEIGHT)
        fit.add_rows(o.a, o.b, first);
    const double size = fit.measure(), inverse_size = fit.substitute();
    bool stands = !fit.needs_scaling && proves_full_rank<T>(o, size, inverse_size, rcond);
#pragma unroll
    for (int j = 1; j < W; j++) {
        if (j < fit.n || j >= fit.n + o.b.cols)
            continue;
#pragma unroll
        for (int i = 0; i < W - 1; i++)
            if (i < fit.n)
                stands &= is_finite(o.x(i, j - fit.n) = fit.top[i][j]);
        if (j - fit.n < column_length(o.residuals))
            o.residuals(j - fit.n, 0) = sqrt(fit.rests[j]);
    }
    const int bits = weighted_bits(!exponents<T>::wide);
    return stands && !(is_steep(size, inverse_size, bits) && row_sizes<T>(o.a, 0, 1).are_uneven(bits));
}

template <typename T, int W>
__global__ __launch_bounds__(THREADS) void lstsq_tiny_kernel(const __grid_constant__ lstsq_task task)
{
#pragma unroll 1
    for (int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x; i < task.a.count;
         i += int64_t(gridDim.x) * THREADS) {
        const lstsq_operands<T> o(task, i);
        if (!o.wanted)
            continue;
        task.ranks[i] = solve<T, W>(o, task.rcond) ? o.a.cols : UNSOLVED;
        task.info[i] = 0;
    }
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::lstsq_tiny(sheaf_context *ctx, const lstsq_task &task)
{
    return with_class<4, TINY_FIT_COLS<T>>(task.a.cols + task.b.cols, [&](auto width) {
        return launch(ctx, lstsq_tiny_kernel<T, width.value>, {divide_up(task.a.count, THREADS), THREADS},
                      task);
    });
}

template struct qr_kernels<compiled_type>;
