/* The pseudo-inverse of a small matrix that has values near epsilon, in double precision: see
 * spectral/pinv_redo.c. A block takes a member, and finds both SVDs by one-sided Jacobi rotations, with a few
 * lanes for each pair of columns. The bits do not depend on the size of the block. */
#include "cuda/spectral/kernels.cuh"
#include "cuda/tiles/row_sizes.cuh"
#include "cuda/tiles/second_pass.cuh"
#include "cuda/tiles/squares.cuh"
#include "cuda/tiles/thread_group.cuh"
#include "steps/condition.h"

namespace
{

constexpr int MOST_THREADS = 256, MOST_SWEEPS = 60;
/* A column of this squared length, beside the longest, counts as zero. It is far under any that can count. */
constexpr double NEGLIGIBLE = 0x1p-120;

__host__ DEVICE int lanes_per_column(int rows)
{
    return rows <= 16 ? 2 : rows <= 128 ? 8 : WARP_SIZE;
}

/* Calls act(item, present, lane, lanes) for `count` items. Warps stay together. */
template <typename F>
DEVICE void for_each_by_lanes(int count, int rows, F act)
{
    const int lanes = lanes_per_column(rows);
#pragma unroll 1
    for (int item = threadIdx.x / lanes; item - lane_in_group() / lanes < count; item += blockDim.x / lanes)
        act(item, item < count, int(threadIdx.x) % lanes, lanes);
    __syncthreads();
}

/* (x, y) = (c·x - conj(s)·y, s·x + c·y), for columns j and k. */
template <typename D>
DEVICE void rotate(const matrix<D> &m, int j, int k, double c, D s, int lane, int lanes)
{
#pragma unroll 2
    for (int i = lane; i < m.rows; i += lanes) {
        const D x = m(i, j), y = m(i, k);
        m(i, j) = add_product(x * c, -conjugate(s), y);
        m(i, k) = add_product(y * c, s, x);
    }
}

/* Rotates the columns of M, and those of `follower` alike, until M's are orthogonal. Its largest entry is
 * near
 * 1. Returns whether that came to an end. */
template <typename D>
__device__ __noinline__ bool orthogonalize(const matrix<D> m, const matrix<D> follower)
{
    const int places = m.cols + m.cols % 2, rounds = places - 1;
    const double tolerance = 0x1p-104 * (4 + m.rows);
#pragma unroll 1
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool rotated = false;
#pragma unroll 1
        for (int round = 0; round < rounds; round++) /* of a tournament, in which the last place stays */
            for_each_by_lanes(places / 2, m.rows, [&](int pair, bool present, int lane, int lanes) {
                const int j = (round + pair) % rounds, k = pair ? (round + rounds - pair) % rounds : rounds;
                double xx = 0, yy = 0;
                D xy = {};
#pragma unroll 2
                for (int i = lane; present && k < m.cols && i < m.rows; i += lanes) {
                    const D x = m(i, j), y = m(i, k);
                    xx = add_square(xx, x);
                    yy = add_square(yy, y);
                    xy = add_product(xy, conjugate(x), y);
                }
                xx = lane_sum(xx, lanes), yy = lane_sum(yy, lanes), xy = lane_sum(xy, lanes);
                const double coupling = add_square(0.0, xy), half_gap = (yy - xx) / 2;
                if (fmin(xx, yy) <= NEGLIGIBLE || coupling <= tolerance * xx * yy)
                    return;
                /* The tangent is xy·t, the smaller root of the 2×2 eigenproblem. */
                const double t =
                    reciprocal(half_gap + copysign(sqrt(fma(half_gap, half_gap, coupling)), half_gap));
                const double c = inverse_root(fma(t * t, coupling, 1.0));
                rotate(m, j, k, c, xy * (t * c), lane, lanes);
                rotate(follower, j, k, c, xy * (t * c), lane, lanes);
                rotated = true;
            });
        if (!__syncthreads_or(rotated))
            return true;
    }
    return false;
}

/* F is A, or Aᴴ if A is wide, times 2^power. */
template <typename T>
struct inversion {
    using D = widened<T>;

    matrix<D> q, g; /* F with its columns scaled, and then a basis of its range; Fᴴ·Q */
    double *sizes;  /* of the columns */
    matrix<T> tall;
    bool wide;
    int power;

    __host__ DEVICE inversion(room<D> &space, int longer, int shorter)
        : q(space.take_matrix(longer, shorter)), g(space.take_matrix(shorter, shorter)),
          sizes(space.template take<double>(shorter))
    {
    }

    DEVICE D entry(int i, int j) const
    {
        return two_power<D>(power)(conjugate(converted<D>(tall(i, j)), wide));
    }

    DEVICE double largest_size() const
    {
        double largest = 0;
        for (int j = 0; j < q.cols; j++)
            largest = fmax(largest, sizes[j]);
        return largest;
    }

    /* No column is scaled as if it were under `least`. */
    DEVICE void scale_columns(double least)
    {
        for_each_by_lanes(q.cols, q.rows, [&](int j, bool present, int lane, int lanes) {
            unsigned bits = 0;
            for (int i = lane; present && i < q.rows; i += lanes)
                bits = max(bits, high_bits(converted<D>(tall(i, j))));
            bits = join_lanes(bits, 1, lanes, [](unsigned a, unsigned b) { return max(a, b); });
            if (present && !lane)
                sizes[j] = __hiloint2double(bits, 0);
        });
        power = balancing_power(largest_size());
        for_each_element(q, threadIdx.x, blockDim.x, [&](int i, int j) {
            const double size = fmax(two_power<double>(power)(sizes[j]), least);
            q(i, j) = entry(i, j) * power_of_two<double>(balancing_power(size));
        });
        __syncthreads();
    }

    DEVICE void measure_columns(const matrix<D> &m) const
    {
        for_each_by_lanes(m.cols, m.rows, [&](int j, bool present, int lane, int lanes) {
            double sum = 0;
            for (int i = lane; present && i < m.rows; i += lanes)
                sum = add_square(sum, m(i, j));
            if (sum = lane_sum(sum, lanes); present && !lane)
                sizes[j] = sqrt(sum);
        });
    }

    DEVICE int sizes_over(double threshold) const
    {
        int count = 0;
        for (int j = 0; j < q.cols; j++)
            count += sizes[j] > threshold;
        return count;
    }

    /* The rank that level rows show. */
    DEVICE int levelled_rank(double least, double relative) const
    {
        for_each_element(q, threadIdx.x, blockDim.x, [&](int i, int j) { q(i, j) = entry(i, j); });
        __syncthreads();
        if (const double_matrix m = doubles_of(q); threadIdx.x < WARP_SIZE)
            level_rows_and_columns(&m, least);
        __syncthreads();
        const bool converged = orthogonalize(q, matrix<D>{});
        measure_columns(q);
        const int rank = converged ? sizes_over(relative * largest_size()) : 0;
        __syncthreads();
        return rank;
    }

    /* Divides the orthogonal columns of M by their lengths, or by the squares of those. Columns that are not
     * over the tolerances become zero, though the longest `least_rank` need only be over the absolute one. It
     * returns the number of the others. */
    DEVICE int normalize(const matrix<D> &m, double relative, double absolute, int least_rank,
                         bool squared) const
    {
        measure_columns(m);
        double threshold = relative * largest_size();
        if (sizes_over(threshold) < least_rank) {
            threshold = 0;
            for (int j = 0; j < m.cols; j++)
                threshold = sizes_over(sizes[j]) >= least_rank ? fmax(threshold, sizes[j]) : threshold;
        }
        threshold = fmax(threshold, absolute);
        for_each_element(m, threadIdx.x, blockDim.x, [&](int i, int j) {
            m(i, j) =
                sizes[j] > threshold ? m(i, j) * reciprocal(squared ? sizes[j] * sizes[j] : sizes[j]) : D{};
        });
        const int rank = sizes_over(threshold);
        __syncthreads();
        return rank;
    }

    /* Returns the rank, or a failure. With Fᴴ·Q·W = V·Σ, F⁺ = (V·Σ⁻¹)·(Q·W)ᴴ. */
    DEVICE int invert(const matrix<T> &x)
    {
        constexpr double EPSILON = 0x1p-52;
        constexpr bool SINGLE = !exponents<T>::wide;
        const double noise = SINGLE ? LEAST_EPSILONS * 0x1p-23 : NOISE_EPSILONS * EPSILON;
        const double least = LEAST_EPSILONS * EPSILON / noise / 4;
        scale_columns(least);
        int least_rank = 0;
        if (warp_finds_uneven(tall, weighted_bits(SINGLE))) {
            least_rank = levelled_rank(least, LEVELLED_MARGIN * noise);
            scale_columns(least);
        }
        bool converged = orthogonalize(q, matrix<D>{});
        normalize(q, SINGLE ? noise : fmin(noise, q.rows * EPSILON), 2 * LEAST_EPSILONS * EPSILON, least_rank,
                  false);
        for_each_element(g, threadIdx.x, blockDim.x, [&](int j, int k) {
            D sum = {};
            for (int i = 0; i < q.rows; i++)
                sum = add_product(sum, conjugate(entry(i, j)), q(i, k));
            g(j, k) = sum;
        });
        __syncthreads();
        converged &= orthogonalize(g, q);
        const int rank = normalize(g, LEAST_EPSILONS * EPSILON, 0, 0, true);

        bool finite = true;
        const matrix<T> flat = wide ? x.transposed() : x;
        for_each_element(flat, threadIdx.x, blockDim.x, [&](int j, int i) {
            D sum = {};
            for (int k = 0; k < g.cols; k++)
                sum = add_product(sum, g(j, k), conjugate(q(i, k)));
            finite &= is_finite(flat(j, i) = converted<T>(conjugate(two_power<D>(power)(sum), wide)));
        });
        return !__syncthreads_and(finite) ? SHEAF_INFO_NOT_FINITE
               : converged                ? rank
                                          : SHEAF_INFO_NO_CONVERGENCE;
    }
};

template <typename T>
__global__ __launch_bounds__(MOST_THREADS) void redo_pinv_kernel(const __grid_constant__ spectrum_task task,
                                                                 const second_pass<widened<T>> pass)
{
    const auto invert = [&](int64_t i, room<widened<T>> space) {
        const members_at<2> at(i, task.a, task.values);
        const matrix<T> a = matrix_of<T>(at.of[0]), x = matrix_of<T>(at.of[1]);
        if (x.rows != a.cols || x.cols != a.rows)
            return;
        inversion<T> own(space, max(a.rows, a.cols), min(a.rows, a.cols));
        own.wide = a.rows < a.cols;
        own.tall = own.wide ? a.transposed() : a;
        const int outcome = own.invert(x);
        if (outcome < 0)
            fill_with_nan(x, threadIdx.x, blockDim.x);
        if (!threadIdx.x) {
            task.ranks[i] = max(outcome, 0);
            task.info[i] = min(outcome, 0);
        }
    };
    pass.for_each_open([&](int64_t i) { return !task.info[i] && is_deficient(task.a, task.ranks, i); },
                       invert);
}

__global__ void level_kernel(const __grid_constant__ level_task task, const work members)
{
    for_each_by_group<WARP_SIZE>(members, [&](int64_t i, bool present) {
        if (present)
            level_member(&task, i);
    });
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::level(sheaf_context *ctx, const level_task &task)
{
    constexpr int WARPS = 4;
    const work members = all_members(task.f);
    return launch(ctx, level_kernel,
                  shape_for(ctx, members, divide_up(members.count, WARPS), WARPS * WARP_SIZE, 0), task,
                  members);
}

template <typename T>
sheaf_status spectral_kernels<T>::redo_pinv(sheaf_context *ctx, const spectrum_task &task)
{
    const int longer = max32(task.a.rows, task.a.cols), shorter = min32(task.a.rows, task.a.cols);
    room<widened<T>> space = {};
    (void)inversion<T>(space, longer, shorter);
    const int warps = int(divide_up(divide_up(shorter, 2) * lanes_per_column(longer), WARP_SIZE));
    return launch_second_pass(ctx, redo_pinv_kernel<T>, task,
                              min32(MOST_THREADS, max32(1, warps) * WARP_SIZE), space.used);
}

template struct spectral_kernels<compiled_type>;
