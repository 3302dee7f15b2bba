/* Least squares, as in LAPACK's gelsy. A block takes a member, and works on copies of A and B. */
#include "cuda/qr/kernels.cuh"
#include "cuda/qr/lstsq_steps.cuh"
#include "cuda/tiles/second_pass.cuh"
#include "steps/balance.h"

namespace
{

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

/* Ends the members that have a proof, and leaves the others UNSOLVED. */
template <typename T>
__global__
__launch_bounds__(HOUSEHOLDER_THREADS) void scale_back_kernel(const __grid_constant__ lstsq_task task,
                                                              const work members)
{
    for_each_by_block(members, [&](int64_t i) {
        const lstsq_operands<T> o(task, i);
        const bool proved = o.wanted && task.ranks[i];
        __syncthreads();
        if (!proved && !threadIdx.x)
            task.ranks[i] = UNSOLVED;
        if (!proved)
            return;
        const int b_power = member_power(task.b_sizes, task.a.type, i),
                  power = member_power(task.a_sizes, task.a.type, i) - b_power;
        bool finite = measure_residuals(o.residuals, o.b, o.b, o.a.cols, b_power);
        const matrix<T> x = o.x.has_contiguous_columns() ? o.x : o.x.transposed();
        for (int j = threadIdx.x / WARP_SIZE; j < x.cols; j += blockDim.x / WARP_SIZE)
#pragma unroll 4
            for (int row = lane_in_group(); row < x.rows; row += WARP_SIZE)
                finite &= is_finite(power ? x(row, j) = times_power_of_two(x(row, j), power) : x(row, j));
        report_fit(task, i, o.x, o.residuals, finite, o.a.cols);
    });
}

__global__ void prove_kernel(const proof_task task)
{
    for (int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; i < task.count;
         i += int64_t(gridDim.x) * blockDim.x)
        prove_member(&task, i);
}

template <typename T, bool SHARED>
DEVICE void solve_member(const lstsq_task &task, int64_t i, room<T> space)
{
    const lstsq_operands<T> o(task, i);
    if (!o.wanted)
        return;
    const matrix<T> &a = o.a, &b = o.b, &x = o.x;
    const auto all = whole_block();
    problem<T> p(space, a.rows, a.cols, b.cols);
    const matrix<T> y = p.y, rhs = p.qr.b;
    int a_power = 0, b_power = 0;
    const auto load = [&] {
        copy_matrix(p.qr.a, a, SHARED);
        copy_matrix(rhs, b.block(0, 0, a.rows, b.cols), SHARED);
        if (all.rank < 2)
            p.sizes[all.rank] = 0;
        await_copies();
        __syncthreads();
        /* What a driver has reduced, it has balanced. */
        a_power = task.a_sizes ? member_power(task.a_sizes, task.a.type, i) : balance(p.qr.a, p.sizes);
        b_power = task.b_sizes ? member_power(task.b_sizes, task.a.type, i) : balance(rhs, p.sizes + 1);
    };
    const auto [steps, rank] =
        load_and_factor(p, rank_rule_for(task.rcond, !exponents<T>::wide, b.rows, a.cols), load, [&] {
            return task.rcond == DEFAULT_RCOND && has_whole_rows(&task) &&
                   warp_finds_uneven(a, weighted_bits(false));
        });
    solve_factored(p, steps, rank);
    bool finite = measure_residuals(o.residuals, rhs, b, rank, b_power) && steps >= 0;
#pragma unroll 1
    for (int j = all.rank / WARP_SIZE; j < y.cols; j += all.size / WARP_SIZE)
#pragma unroll 1
        for (int row = lane_in_group(); row < y.rows; row += WARP_SIZE) {
            const T value = a_power == b_power ? y(row, j) : times_power_of_two(y(row, j), a_power - b_power);
            finite &= is_finite(value);
            x(p.qr.order[row], j) = conjugate(value, rank < a.cols);
        }

    report_fit(task, i, x, o.residuals, finite, rank);
}

template <typename T, bool SHARED>
__global__ __launch_bounds__(HOUSEHOLDER_THREADS) void lstsq_kernel(const __grid_constant__ lstsq_task task,
                                                                    const work members,
                                                                    const scratch<T> memory)
{
    for_each_by_block(members, [&](int64_t i) {
        if (task.choice == ALL_FITS || is_open_fit(task.choice, task.ranks[i]))
            solve_member<T, SHARED>(task, i, {memory.template start<SHARED>()});
    });
}

/* A block for each small member would take longer to find that it is solved than solving it took. */
template <typename T>
__global__
__launch_bounds__(HOUSEHOLDER_THREADS) void unsolved_kernel(const __grid_constant__ lstsq_task task,
                                                            const second_pass<T> pass)
{
    pass.for_each_open([&](int64_t i) { return task.ranks[i] == UNSOLVED; },
                       [&](int64_t i, room<T> space) { solve_member<T, false>(task, i, space); });
}

template <typename T>
int64_t room_for(int rows, int cols, int sides)
{
    room<T> space = {};
    (void)problem<T>(space, rows, cols, sides);
    return space.used;
}

template <typename T>
bool is_tiny(const lstsq_task &task)
{
    return task.a.rows <= TINY_FIT_ROWS && task.a.cols + task.b.cols <= TINY_FIT_COLS<T>;
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::prove(sheaf_context *ctx, const proof_task &task)
{
    return launch(ctx, prove_kernel, {divide_up(task.count, 128), 128}, task);
}

template <typename T>
sheaf_status qr_kernels<T>::lstsq(sheaf_context *ctx, const lstsq_task &task)
{
    if (task.choice == PROVED_FITS)
        return launch(
            ctx, scale_back_kernel<T>,
            {task.a.count, WARP_SIZE * max32(1, min32(task.b.cols, HOUSEHOLDER_THREADS / WARP_SIZE))}, task,
            all_members(task.a));
    if (suits_rows(ctx, task)) {
        TRY(is_tiny<T>(task) ? lstsq_tiny(ctx, task)
                             : lstsq_rows(ctx, task, all_members(task.a), task.a.rows));
        return launch_second_pass(ctx, unsolved_kernel<T>, task,
                                  householder_threads(task.a.rows, task.a.cols + task.b.cols - 1),
                                  room_for<T>(task.a.rows, task.a.cols, task.b.cols));
    }
    return for_each_class(ctx, task.a, SMALL_SIDE, FACTOR_CLASSES, [&](work members, int side) {
        const bool tried = side <= SAME_BITS_SIDE && !task.a_sizes && task.choice == ALL_FITS &&
                           (view_is_ragged(&task.a) || view_is_ragged(&task.b));
        if (tried)
            TRY(lstsq_rows(ctx, task, members, side));
        lstsq_task rest = task;
        rest.choice = tried ? UNSOLVED_FITS : task.choice;
        members.overlapping = false;
        const int threads = householder_threads(min32(side, task.a.rows),
                                                int64_t(min32(side, task.a.cols)) + task.b.cols - 1);
        return launch_with_room(
            ctx, lstsq_kernel<T, true>, lstsq_kernel<T, false>, rest, task.a, members, side, threads,
            [&](int rows, int cols, bool) { return room_for<T>(rows, cols, task.b.cols); });
    });
}

template struct qr_kernels<compiled_type>;
