/* The SVD of bidiagonals, each value by itself, in double precision for every type. A few lanes find a value
 * by bisection. A thread then finds its two vectors from a twisted factorization of the tridiagonal that has
 * a zero diagonal, and d₀, e₀, d₁, … beside it (Fernando; Dhillon and Parlett). Both recurrences are exact
 * for entries that are off by a few epsilons each, so small values keep their relative accuracy, and a vector
 * is off by about n·ε over its value's relative distance from the next. */
#include "cuda/spectral/kernels.cuh"
#include "cuda/tiles/matrix.cuh"

namespace
{

using real = real_of<compiled_type>;

constexpr int THREADS = 128;
/* The squares of smaller values would come near underflow. Closer ones would get vectors that the driver
 * cannot make orthogonal. */
constexpr double LEAST_VALUE = 0x1p-400, LEAST_GAP = 0x1p-30;

struct band_row {
    double d, e;
};

/* Brings a member's entries, or their squares, to shared memory. The last e is 0. */
DEVICE const band_row *stage_rows(const isolate_task &task, int64_t i, bool squared)
{
    const real *d = matrix_of<real>(view_member(&task.d, i)).data,
               *e = matrix_of<real>(view_member(&task.e, i)).data;
    band_row *rows = shared_memory<band_row>();
    for (int row = threadIdx.x; row < task.d.rows; row += THREADS) {
        const band_row own = {d[row], row + 1 < task.d.rows ? e[row] : 0};
        rows[row] = squared ? band_row{own.d * own.d, own.e * own.e} : own;
    }
    __syncthreads();
    return rows;
}

/* A pivot that is 0 becomes far smaller than the rounding of a term of this size. */
DEVICE double never_zero(double pivot, double term)
{
    return high_bits(pivot) ? pivot : fma(fabs(term), 0x1p-106, 0x1p-1000);
}

/* The values whose squares are under x, by the differential qd transform. */
DEVICE int count_below(const band_row *squares, int n, double x)
{
    int count = 0;
    double term = -x;
#pragma unroll 4
    for (int row = 0; row < n; row++) {
        const band_row own = squares[row];
        const double pivot = never_zero(own.d + term, term);
        count += __double2hiint(pivot) < 0;
        term = fma(term * reciprocal(pivot), own.e, -x);
    }
    return count;
}

/* 2^bits lanes cut the range of a square's bits into one more part than they are. Values under the least end
 * there. F's entries are under 2, so none is over 2^64. */
__global__ __launch_bounds__(THREADS) void bisect_kernel(const __grid_constant__ isolate_task task,
                                                         const int bits, const int64_t resolution,
                                                         double *const found)
{
    const int n = task.d.rows, lanes = 1 << bits, lane = threadIdx.x & (lanes - 1),
              first = lane_in_group() - lane;
    const int place =
        int((blockIdx.x % divide_up(int64_t(n) << bits, THREADS) * THREADS + threadIdx.x) >> bits);
    const int64_t i = blockIdx.x / divide_up(int64_t(n) << bits, THREADS);
    const band_row *squares = stage_rows(task, i, true);
    int64_t low = __double_as_longlong(LEAST_VALUE * LEAST_VALUE);
    for (int64_t step = __double_as_longlong(0x1p128) - low; step > resolution;) {
        step = (step + lanes) / (lanes + 1);
        const int count = count_below(squares, n, __longlong_as_double(low + step * (lane + 1)));
        const unsigned past = warp_ballot(count > place) >> first & bit_range(0, lanes);
        low += step * (past ? __ffs(past) - 1 : lanes);
    }
    if (!lane && place < n)
        found[i * n + place] = sqrt(__longlong_as_double(low));
}

/* In all threads of the block. */
DEVICE bool are_isolated(const isolate_task &task, int64_t i, const double *values)
{
    bool apart = !task.info[i] && values[0] > LEAST_VALUE;
    for (int j = threadIdx.x + 1; task.left.rows && j < task.d.rows; j += THREADS)
        apart &= values[j] - values[j - 1] > LEAST_GAP * values[j];
    return __syncthreads_and(apart);
}

/* The vector of the tridiagonal is v₀, u₀, v₁, … Until an entry of each is known, their places hold a pivot.
 */
template <typename T>
struct twisted {
    const band_row *rows;
    int n;
    double value;
    T *u, *v;

    DEVICE void keep(int row, double pivot) const
    {
        if constexpr (exponents<T>::wide)
            u[row] = from_real<T>(pivot);
        else {
            u[row] = from_real<T>(__int_as_float(__double2hiint(pivot)));
            v[row] = from_real<T>(__int_as_float(__double2loint(pivot)));
        }
    }
    DEVICE double kept(int row) const
    {
        if constexpr (exponents<T>::wide)
            return real_part(u[row]);
        else
            return __hiloint2double(__float_as_int(real_part(u[row])), __float_as_int(real_part(v[row])));
    }
    DEVICE double after(double pivot, double bond) const
    {
        return never_zero(fma(-(bond * bond), reciprocal(pivot), -value), value);
    }

    /* Keeps the pivots of v's rows from the top down. Returns the row where those from the bottom up meet
     * them best, which has one of v's largest entries. */
    DEVICE int find_twist() const
    {
        double pivot = -value, least = INFINITY;
#pragma unroll 2
        for (int row = 0; row < n; row++) {
            keep(row, pivot);
            pivot = after(after(pivot, rows[row].d), rows[row].e);
        }
        int twist = 0;
#pragma unroll 4
        for (int row = n - 1; row >= 0; row--) {
            pivot = after(after(pivot, rows[row].e), rows[row].d);
            const double defect = fabs(kept(row) + (pivot + value));
            twist = defect < least ? row : twist;
            least = fmin(defect, least);
        }
        return twist;
    }

    /* Returns the factor that gives each of them a length of 1. */
    DEVICE real find_vectors() const
    {
        const int twist = find_twist();
        double pivot = 1, squares = 0;
#pragma unroll 2
        for (int row = n - 1; row >= twist; row--) {
            keep(row, pivot = after(pivot, rows[row].e));
            pivot = after(pivot, rows[row].d);
        }
        const auto put = [&](int row, double of_u, double of_v) {
            u[row] = from_real<T>(of_u), v[row] = from_real<T>(of_v);
            squares = fma(of_u, of_u, fma(of_v, of_v, squares));
        };
        double known = 1, next = kept(max(twist - 1, 0));
        for (int row = twist - 1; row >= 0; row--) {
            pivot = next, next = kept(max(row - 1, 0));
            const double of_u = -rows[row].e * reciprocal(after(pivot, rows[row].d)) * known;
            put(row, of_u, known = -rows[row].d * reciprocal(pivot) * of_u);
        }
        next = kept(twist);
        for (int row = twist; row < n; row++) {
            pivot = next, next = kept(min(row + 1, n - 1));
            const double of_v =
                row == twist ? 1 : -rows[row - 1].e * reciprocal(after(pivot, rows[row].d)) * known;
            put(row, known = -rows[row].d * reciprocal(pivot) * of_v, of_v);
        }
        return real(sqrt(2 / squares));
    }
};

template <typename T>
__global__ __launch_bounds__(THREADS) void twist_kernel(const __grid_constant__ isolate_task task,
                                                        const double *const found)
{
    const int n = task.d.rows, j = int(blockIdx.x % divide_up(n, THREADS)) * THREADS + threadIdx.x;
    const int64_t i = blockIdx.x / divide_up(n, THREADS);
    const matrix<T> left = matrix_of<T>(view_member(&task.left, i)),
                    right = matrix_of<T>(view_member(&task.right, i));
    const band_row *rows = stage_rows(task, i, false);
    const bool isolated = are_isolated(task, i, found + i * n);
    real scale = 0;
    if (isolated && j < n)
        scale = twisted<T>{rows, n, found[i * n + j], left.address(0, j), right.address(0, j)}.find_vectors();
    __syncwarp();
#pragma unroll 1
    for (int lane = 0, col = j - lane_in_group(); lane < WARP_SIZE && col < n; lane++, col++) {
        const real factor = shuffle(scale, lane);
#pragma unroll 4
        for (int row = lane_in_group(); row < n; row += WARP_SIZE) {
            const T u = isolated ? left(row, col) * factor : from_real<T>(row == col);
            const T v = isolated ? right(row, col) * factor : u;
            left(row, col) = u, right(row, col) = v;
        }
    }
}

__global__ __launch_bounds__(THREADS) void keep_values(const __grid_constant__ isolate_task task,
                                                       const double *const found)
{
    const int64_t i = blockIdx.x, n = task.d.rows;
    const matrix<real> d = matrix_of<real>(view_member(&task.d, i)),
                       e = matrix_of<real>(view_member(&task.e, i));
    if (are_isolated(task, i, found + i * n))
        for (int row = threadIdx.x; row < n; row += THREADS)
            d(row, 0) = real(found[i * n + row]), e(row, 0) = 0;
}

} // namespace

template <typename T>
sheaf_status spectral_kernels<T>::isolate(sheaf_context *ctx, const isolate_task &task)
{
    const int64_t n = task.d.rows, count = task.d.count;
    const workspace_scope scope(ctx);
    double *found = nullptr;
    TRY(workspace_take(ctx, count * n * sizeof *found, reinterpret_cast<void **>(&found)));
    int bits = 0; /* more lanes take fewer passes, which are serial, but more work in all */
    while (1 << bits < WARP_SIZE && (count * n << bits) < gpu_of(ctx).multiprocessors * 2 * THREADS)
        bits++;
    const int64_t resolution = exponents<T>::wide || task.left.rows ? 1 : 1 << 26;
    TRY(launch(ctx, bisect_kernel, {count * divide_up(n << bits, THREADS), THREADS, n * sizeof(band_row)},
               task, bits, resolution, found));
    if (task.left.rows)
        TRY(launch(ctx, twist_kernel<T>, {count * divide_up(n, THREADS), THREADS, n * sizeof(band_row)}, task,
                   found));
    return launch(ctx, keep_values, {count, THREADS}, task, found);
}

template struct spectral_kernels<compiled_type>;
