/* Fused solves, inverses and determinants: the choice of kernel, and the one for matrices that do not fit on
 * chip. A block keeps the factors in its slot of the workspace, and passes the right-hand sides through a
 * panel. */
#include "cuda/factor/cholesky.cuh"
#include "cuda/factor/lu_blocked.cuh"
#include "cuda/factor/lu_resident.cuh"
#include "cuda/factor/outcome.cuh"
#include "cuda/factor/probe.cuh"

namespace
{

/* Up to this many right-hand sides of a positive solve have a warp each. More are better off in panels. */
constexpr int POSITIVE_COLUMNS = 8;

template <typename T>
struct factor_slots {
    T *workspace;
    int ld, elements;
};

/* The warps that share a Cholesky factorization. Their tiles take the place of the panel. */
__host__ DEVICE int cholesky_warps(int side)
{
    return min32(8, int(divide_up(side, WARP_SIZE)));
}

template <typename T>
size_t working_bytes(int side, bool positive)
{
    return max64(blocked_lu<T>::shared_bytes(side),
                 positive ? blocked_cholesky<T>::shared_bytes(cholesky_warps(side)) : 0);
}

/* Whether this thread's row passes, once column `col` of the panel is z. With Cholesky's factor it sums a row
 * of L instead, which lies better and is as large if A is singular. */
template <bool POSITIVE, typename T>
DEVICE bool row_passes(const blocked_lu<T> &lu, const matrix<T> &factors, int col)
{
    using R = real_of<T>;
    const int n = factors.rows, row = min(int(threadIdx.x), n - 1),
              first = threadIdx.x / WARP_SIZE * WARP_SIZE;
    R *bounds = reinterpret_cast<R *>(lu.columns.solved);
    row_probe<T> probe = probe_for(factors(row, row), make_divisor(factors(row, row)));
    const R bound = probe.take(lu.columns.at(lu.order[row], col), POSITIVE);
    if (!POSITIVE && int(threadIdx.x) < n)
        bounds[row] = bound;
    __syncthreads();
    constexpr int RUN = 128 / sizeof(T) < 16 ? 8 : 16;
    const int end = POSITIVE ? min(first + WARP_SIZE, n) : n;
#pragma unroll 1
    for (int start = POSITIVE ? 0 : first; start < end; start += RUN) {
        T line[RUN];
        const T *entries = factors.address(row, start);
#pragma unroll
        for (int j = 0, step = computed_now(factors.col_step); j < RUN; j++, entries += step)
            line[j] = start + j < end && (POSITIVE ? start + j < row : start + j > row) ? *entries : T{};
#pragma unroll
        for (int j = 0; j < RUN; j++)
            probe.add_term(line[j], POSITIVE ? bound : bounds[min(start + j, n - 1)]);
    }
    return probe.passes(n, POSITIVE);
}

/* X = A⁻¹·X or A⁻¹, a panel at a time. The short panel comes first, and has room for the probe. Returns the
 * failure, or STANDS_OUT, in all threads. */
template <bool POSITIVE, pass PASS, typename T>
DEVICE int solve_panels(const blocked_lu<T> &lu, const matrix<T> &factors, const matrix<T> &x, bool inverse)
{
    constexpr int NB = blocked_lu<T>::NB;
    const int n = factors.rows, thread = threadIdx.x, blocks = (n + NB - 1) / NB;
    const row_map order = {lu.order};
    const matrix<T> upper = (POSITIVE ? factors.transposed() : factors).reversed();
    bool finite = true, passed = true;
#pragma unroll 1
    for (int panel = 0; passed && panel <= x.cols / NB; panel++) {
        const int end = x.cols % NB + panel * NB;
        const bool probing = PASS == pass::HASTY && end < NB;
        const int start = max(end - NB, 0);
        const matrix<T> strip = x.block(0, start, n, end - start);
        for (int c = 0; inverse && thread < n && c < NB; c++)
            lu.columns.at(thread, c) = from_real<T>(thread == start + c);
        lu.columns.load(strip.block(0, 0, inverse ? 0 : n, NB), same_slot{});
#pragma unroll 1
        for (int step = strip.cols ? 0 : blocks; step < 2 * blocks; step++) {
            const bool back = step >= blocks;
            const int left = (back ? step - blocks : step) * NB;
            if (probing && step == blocks) {
                if (thread < n)
                    lu.columns.at(thread, end) = from_real<T>(probe_entry(thread));
                __syncthreads();
            }
            const row_map map = back       ? order.reversed(n).from(left)
                                : POSITIVE ? order.from(left)
                                           : row_map{lu.order_at(left)};
            lu.columns.substitute((back ? upper : factors).block(left, left, n, NB), !POSITIVE && !back,
                                  POSITIVE && back, map, strip.cols + (probing && back));
        }
        if (probing)
            passed = __syncthreads_and(row_passes<POSITIVE>(lu, factors, end));
        for (int c = 0; thread < n && c < strip.cols; c++)
            finite &= is_finite(lu.columns.at(thread, c));
        lu.columns.store(strip.block(0, 0, passed ? n : 0, NB), order);
    }
    return __syncthreads_and(finite || !passed) ? (passed ? 0 : STANDS_OUT) : SHEAF_INFO_NOT_FINITE;
}

/* As has_outstanding_row, for this thread's. */
template <typename T>
DEVICE bool row_stands_out(const solve_task &task, int64_t i, const blocked_lu<T> &lu,
                           const matrix<T> &factors)
{
    const int k = threadIdx.x;
    const bool rising = is_below_later_pivot<WARP_SIZE, T>(k, lu.rows, [&](int j) { return factors(j, j); });
    if (k >= lu.rows)
        return false;
    const float eliminated = widen(lu.eliminated[lu.order[k]], factors(k, k));
    return (rising && lu.swaps) || has_sunk(factors(k, k), eliminated) ||
           row_has_grown(task, i, lu.order[k], eliminated);
}

/* Returns 0 or a doubt, in all threads. The panel's memory is free. */
template <bool POSITIVE, typename T>
DEVICE int examine_blocked(const solve_task &task, int64_t i, const blocked_lu<T> &lu,
                           const matrix<T> &factors)
{
    if (!POSITIVE)
        lu.settle_order(factors);
    if (int(threadIdx.x) < factors.rows)
        origins_in(lu.columns.solved, factors.rows)[threadIdx.x] = lu.order[threadIdx.x];
    return examine_closely < POSITIVE ? kept::CHOLESKY
                                      : kept::LU > (task, i, factors, lu.columns.solved, blockDim.x);
}

template <typename T, bool POSITIVE, pass PASS>
DEVICE void solve_member(const solve_task &task, int64_t i, const factor_slots<T> &slots)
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
        lu.template factor<PASS == pass::HASTY>(o.a, factors, pivot_rule<T>(true), [](int, int) {});
        failure |= lu.record.failure;
    }

    if (!POSITIVE && PASS == pass::HASTY && task.goal == GOAL_DETERMINANT) {
        __syncthreads();
        failure = determinant_doubt(failure, n, is_uneven(factors));
        if (threadIdx.x < WARP_SIZE) {
            determinant<T> product;
            for (int j = threadIdx.x; j < n; j += WARP_SIZE)
                product.multiply(factors(j, j), j == 0 && lu.swaps % 2);
            product.template store<WARP_SIZE>(task, i, failure, o.owned);
        }
    } else {
        bool failed = __syncthreads_or(failure || (!POSITIVE && has_growth(task, i, factors)));
        if (failed) /* the other warps need only know its kind */
            failure = o.failure ? o.failure : doubt_after(failure ? failure : n, n, POSITIVE, IS_DOUBLE);
        else if constexpr (PASS == pass::CAREFUL)
            failed = __syncthreads_or(failure = examine_blocked<POSITIVE>(task, i, lu, factors));
        else if constexpr (!POSITIVE) {
            failed = __syncthreads_or(row_stands_out(task, i, lu, factors));
            failure = failed ? STANDS_OUT : 0;
        }
        if (!failed && n)
            failure = solve_panels<POSITIVE, PASS>(lu, factors, o.x, task.goal == GOAL_INVERSE);
        if (failure && !is_doubt(failure))
            fill_with_nan(o.x, threadIdx.x, blockDim.x);
    }
    if (threadIdx.x == 0)
        report_failure(&task.report, i, failure);
}

/* Each pass is a launch of its own, since the hasty one has no register to spare. */
template <typename T, bool POSITIVE, pass PASS>
__global__ __launch_bounds__(LU_LIMIT) void solve_blocked_kernel(const __grid_constant__ solve_task task,
                                                                 const work members,
                                                                 const factor_slots<T> slots)
{
    for_each_by_block(members, [&](int64_t i) {
        if (PASS == pass::HASTY || __syncthreads_or(task.report.info[i] == STANDS_OUT))
            solve_member<T, POSITIVE, PASS>(task, i, slots);
    });
}

template <typename T>
sheaf_status solve_blocked(sheaf_context *ctx, const solve_task &task, const work &members, int side,
                           pass first)
{
    const int threads = WARP_SIZE * int(divide_up(side, WARP_SIZE));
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
    if (first == pass::HASTY)
        TRY(launch(ctx,
                   task.positive ? solve_blocked_kernel<T, true, pass::HASTY>
                                 : solve_blocked_kernel<T, false, pass::HASTY>,
                   shape, task, members, slots));
    if (task.goal == GOAL_DETERMINANT)
        return SHEAF_OK;
    return launch(ctx,
                  task.positive ? solve_blocked_kernel<T, true, pass::CAREFUL>
                                : solve_blocked_kernel<T, false, pass::CAREFUL>,
                  shape, task, members, slots);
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
int factor_kernels<T>::solve_limit(const gpu &device)
{
    return largest_side(device, [](int side) { return working_bytes<T>(side, true); });
}

template <typename T>
sheaf_status factor_kernels<T>::solve(sheaf_context *ctx, const solve_task &task)
{
    if (task.positive && task.a.rows > SMALL_SIDE && task.x.cols <= POSITIVE_COLUMNS &&
        !view_is_ragged(&task.a) && !view_is_ragged(&task.x) && !task.a.selective) {
        TRY(solve_positive(ctx, task, all_members(task.a)));
        return solve_blocked<T>(ctx, task, all_members(task.a), task.a.rows, pass::CAREFUL);
    }
    return for_each_class(ctx, task.a, unsorted_factor_side(task.a), FACTOR_CLASSES,
                          [&](const work &members, int side) {
                              if (side <= SMALL_SIDE)
                                  return solve_small(ctx, task, members, side);
                              if (is_resident(gpu_of(ctx), side) && !is_lonely<T>(gpu_of(ctx), task, side))
                                  return solve_resident(ctx, task, members, side);
                              return solve_blocked<T>(ctx, task, members, side, pass::HASTY);
                          });
}

template struct factor_kernels<compiled_type>;
