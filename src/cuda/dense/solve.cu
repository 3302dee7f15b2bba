/* Fused solves, inverses and determinants: the choice of kernel, and the one for matrices that do not fit on
 * chip. A block keeps the factors in its slot of the workspace, and passes the right-hand sides through a
 * panel. */
#include "cuda/dense/cholesky.cuh"
#include "cuda/dense/lu_blocked.cuh"
#include "cuda/dense/lu_resident.cuh"
#include "cuda/dense/outcome.cuh"
#include "cuda/dense/probe.cuh"

namespace
{

template <typename T>
struct factor_slots {
    T *workspace;
    int ld, elements;
};

/* The warps that share a Cholesky factorization. Their tiles take the place of the panel. */
__host__ DEVICE int cholesky_warps(int side)
{
    return min32(8, int(divide_up(side, 32)));
}

template <typename T>
size_t working_bytes(int side, bool positive)
{
    return max64(blocked_lu<T>::shared_bytes(side),
                 positive ? blocked_cholesky<T>::shared_bytes(cholesky_warps(side)) : 0);
}

/* X = A⁻¹·X or A⁻¹, a panel at a time. Returns whether this thread's part of it is finite. */
template <bool POSITIVE, typename T>
DEVICE bool solve_panels(const blocked_lu<T> &lu, const matrix<T> &factors, const matrix<T> &x, bool inverse)
{
    constexpr int NB = blocked_lu<T>::NB;
    const int n = factors.rows, thread = threadIdx.x, blocks = (n + NB - 1) / NB;
    const row_map order = {lu.order};
    const matrix<T> upper = (POSITIVE ? factors.transposed() : factors).reversed();
    bool finite = true;
#pragma unroll 1
    for (int64_t start = 0; start < x.cols; start += NB) {
        const matrix<T> strip = x.block(0, start, n, NB);
        for (int c = 0; inverse && thread < n && c < NB; c++)
            lu.columns.at(thread, c) = from_real<T>(thread == start + c);
        lu.columns.load(strip.block(0, 0, inverse ? 0 : n, NB), same_slot{});
#pragma unroll 1
        for (int step = 0; step < 2 * blocks; step++) {
            const bool back = step >= blocks;
            const int left = (back ? step - blocks : step) * NB;
            const row_map map = back       ? order.reversed(n).from(left)
                                : POSITIVE ? order.from(left)
                                           : row_map{lu.order_at(left)};
            lu.columns.substitute((back ? upper : factors).block(left, left, n, NB), !POSITIVE && !back,
                                  POSITIVE && back, map, strip.cols);
        }
        for (int c = 0; thread < n && c < strip.cols; c++)
            finite &= is_finite(lu.columns.at(thread, c));
        lu.columns.store(strip, order);
    }
    return finite;
}

/* Returns 0 or a doubt, in all threads. The panel's memory is free. */
template <bool POSITIVE, pass PASS, typename T>
DEVICE int judge(const solve_task &task, int64_t i, const blocked_lu<T> &lu, const matrix<T> &factors)
{
    const int n = factors.rows;
    T *room = lu.columns.solved;
    if constexpr (PASS == pass::HASTY) {
        return probe_factors(task, i, factors, room);
    } else {
        if (!POSITIVE)
            lu.settle_order(factors);
        if (int(threadIdx.x) < n)
            origins_in(room, n)[threadIdx.x] = lu.order[threadIdx.x];
        return examine_closely < POSITIVE ? kept::CHOLESKY : kept::LU > (task, i, factors, room, blockDim.x);
    }
}

/* Returns whether the member stands out. */
template <typename T, bool POSITIVE, pass PASS>
DEVICE bool solve_member(const solve_task &task, int64_t i, const factor_slots<T> &slots)
{
    const solve_operands<T> o(task, i);
    const int n = o.a.rows;
    const matrix<T> factors = {slots.workspace + int64_t(blockIdx.x) * slots.elements, n, n, 1, slots.ld};
    char *memory = shared_memory<char>();
    blocked_lu<T> lu(memory, n);
    int failure = o.failure; /* complete in the first warp */
    if constexpr (POSITIVE) {
        failure |= blocked_cholesky<T>::factor(o.a, task.a.conjugated, factors, cholesky_warps(n), memory)
                       .for_solve();
        lu.start_order();
    } else {
        lu.factor(o.a, factors, pivot_rule<T>(true), [](int, int) {});
        failure |= lu.record.failure;
    }

    if (!POSITIVE && PASS == pass::HASTY && task.goal == GOAL_DETERMINANT) {
        if (threadIdx.x < 32) {
            determinant<T> product;
            for (int j = threadIdx.x; j < n; j += 32)
                product.multiply(factors(j, j), j == 0 && lu.swaps % 2);
            product.template store<32>(task, i, failure, o.owned);
        }
    } else {
        bool failed = __syncthreads_or(failure);
        if (failed) /* the other warps need only know its kind */
            failure = o.failure ? o.failure : doubt_after(failure ? failure : n, n, POSITIVE, IS_DOUBLE);
        else if (n)
            failed = __syncthreads_or(failure = judge<POSITIVE, PASS>(task, i, lu, factors));
        if (!failed && n &&
            __syncthreads_or(!solve_panels<POSITIVE>(lu, factors, o.x, task.goal == GOAL_INVERSE)))
            failure = SHEAF_INFO_NOT_FINITE;
        if (failure && !is_doubt(failure))
            fill_with_nan(o.x, threadIdx.x, blockDim.x);
    }
    if (threadIdx.x == 0)
        report_failure(&task.report, i, failure);
    return failure == STANDS_OUT;
}

template <typename T, bool POSITIVE>
DEVICE void solve_with_care(const solve_task &task, const work &members, const factor_slots<T> &slots)
{
    for_each_by_block(members, [&](int64_t i) {
        if (__syncthreads_or(task.report.info[i] == STANDS_OUT))
            solve_member<T, POSITIVE, pass::CAREFUL>(task, i, slots);
    });
}

template <typename T, bool POSITIVE>
__global__
__launch_bounds__(LU_LIMIT) void solve_blocked_kernel(const __grid_constant__ solve_task task,
                                                      const __grid_constant__ work members,
                                                      const __grid_constant__ factor_slots<T> slots)
{
    bool open = false;
    for_each_by_block(members,
                      [&](int64_t i) { open |= solve_member<T, POSITIVE, pass::HASTY>(task, i, slots); });
    if (__syncthreads_or(open))
        solve_with_care<T, POSITIVE>(task, members, slots);
}

template <typename T>
sheaf_status solve_blocked(sheaf_context *ctx, const solve_task &task, const work &members, int side)
{
    const int threads = 32 * int(divide_up(side, 32));
    factor_slots<T> slots = {nullptr, threads, threads * side};
    const int64_t slot_bytes = slots.elements * sizeof(T);
    const int64_t running = int64_t(gpu_of(ctx).multiprocessors) * (LU_LIMIT / threads);
    const int64_t most = max64(1, min64(running, workspace_budget(ctx, &task.a) / slot_bytes));
    /* Equal shares for all blocks. Classes reuse the slots, so they cannot overlap. */
    const launch_shape shape = {divide_up(members.count, divide_up(members.count, most)), threads,
                                working_bytes<T>(side, task.positive)};
    const workspace_scope scope(ctx);
    void *memory = nullptr;
    TRY(workspace_take(ctx, shape.blocks * slot_bytes, &memory));
    slots.workspace = static_cast<T *>(memory);
    return launch(ctx, task.positive ? solve_blocked_kernel<T, true> : solve_blocked_kernel<T, false>, shape,
                  task, members, slots);
}

/* A matrix that is alone in a multiprocessor's shared memory leaves it idle in every pivot search. With few
 * right-hand sides, several in the workspace are then faster, but for floats. A ragged batch's bounds must
 * not choose its kernel. */
template <typename T>
bool is_lonely(const gpu &device, const solve_task &task, int side)
{
    return sizeof(T) > 4 && task.x.cols <= WIDE_PANEL<T> && !view_is_ragged(&task.a) &&
           !view_is_ragged(&task.x) &&
           resident_shape<T>(side, side, NARROWEST_STRIP).shared_bytes() > size_t(device.shared_limit / 2);
}

} // namespace

template <typename T>
int kernels<T>::solve_limit(const gpu &device)
{
    return largest_side(device, [](int side) { return working_bytes<T>(side, true); });
}

template <typename T>
sheaf_status kernels<T>::solve(sheaf_context *ctx, const solve_task &task)
{
    return for_each_class(ctx, task.a, unsorted_factor_side(task.a), FACTOR_CLASSES,
                          [&](const work &members, int side) {
                              if (side <= SMALL_SIDE)
                                  return solve_small(ctx, task, members, side);
                              if (is_resident(gpu_of(ctx), side) && !is_lonely<T>(gpu_of(ctx), task, side))
                                  return solve_resident(ctx, task, members, side);
                              return solve_blocked<T>(ctx, task, members, side);
                          });
}

template struct kernels<compiled_type>;
