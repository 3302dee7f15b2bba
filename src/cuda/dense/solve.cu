/* Fused solves, inverses and determinants: the choice of kernel, and the one with a block per matrix. Its
 * factors stay in shared memory if they fit, and else in the block's slot of the workspace. Right-hand sides
 * then pass through the panel that the LU used. */
#include "cuda/dense/cholesky.cuh"
#include "cuda/dense/lu_blocked.cuh"
#include "cuda/dense/outcome.cuh"
#include "cuda/kernels.cuh"

namespace
{

/* Where a block keeps its factors: in its slot of `workspace`, or else at the start of shared memory. */
template <typename T>
struct factor_store {
    T *workspace;
    int ld, elements;
};

/* The warps that share a Cholesky factorization. Their tiles take the place of the panel. */
__host__ DEVICE int cholesky_warps(int side)
{
    return min32(8, int(divide_up(side, 32)));
}

template <typename T, int NB>
size_t working_bytes(int side, bool positive)
{
    return max64(blocked_lu<T, NB>::shared_bytes(side),
                 positive ? blocked_cholesky<T>::shared_bytes(cholesky_warps(side)) : 0);
}

/* X = A⁻¹·X or A⁻¹, a panel at a time. Returns whether this thread's part of it is finite. */
template <bool POSITIVE, typename T, int NB>
DEVICE bool solve_panels(const blocked_lu<T, NB> &lu, const matrix<T> &factors, const matrix<T> &x,
                         bool inverse)
{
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

template <typename T, int NB, bool POSITIVE>
__global__ __launch_bounds__(LU_LIMIT) void solve_blocked_kernel(const __grid_constant__ solve_task task,
                                                                 const work members,
                                                                 const factor_store<T> store)
{
    for_each_by_block(members, [&](int64_t i) {
        const solve_operands<T> o(task, i);
        const int n = o.a.rows;
        const matrix<T> factors = {store.workspace ? store.workspace + int64_t(blockIdx.x) * store.elements
                                                   : shared_memory<T>(),
                                   n, n, 1, store.ld};
        char *memory = shared_memory<char>() + (store.workspace ? 0 : store.elements * sizeof(T));
        blocked_lu<T, NB> lu(memory, n);
        int failure = o.failure; /* complete in the first warp */
        if constexpr (POSITIVE) {
            failure |= blocked_cholesky<T>::factor(o.a, task.a.conjugated, factors, cholesky_warps(n), memory)
                           .for_solve();
            lu.start_order();
        } else {
            lu.factor(o.a, factors, pivot_rule<T>(), [](int, int) {});
            failure |= lu.record.failure;
        }

        if (!POSITIVE && task.goal == GOAL_DETERMINANT) {
            if (threadIdx.x < 32) {
                determinant<T> product;
                for (int j = threadIdx.x; j < n; j += 32)
                    product.multiply(factors(j, j), j == 0 && lu.swaps % 2);
                product.template store<32>(task, i, failure, o.owned);
            }
        } else {
            bool failed = __syncthreads_or(failure);
            if (!failed && n) {
                failed =
                    __syncthreads_or(!solve_panels<POSITIVE>(lu, factors, o.x, task.goal == GOAL_INVERSE));
                failure = failed ? SHEAF_INFO_NOT_FINITE : 0;
            }
            if (failed)
                fill_with_nan(o.x, threadIdx.x, blockDim.x);
        }
        if (threadIdx.x == 0)
            report_failure(&task.report, i, failure);
    });
}

template <typename T, int NB>
sheaf_status launch_blocked(sheaf_context *ctx, const solve_task &task, const work &members, int side)
{
    /* This leading dimension spreads a product's loads over all banks, and keeps columns on whole sectors. */
    const int ld = int(divide_up(side, 8)) * 8 + 4;
    factor_store<T> store = {nullptr, ld, ld * side};
    const size_t factor_bytes = store.elements * sizeof(T),
                 working = working_bytes<T, NB>(side, task.positive);
    const int threads = min32(LU_LIMIT, 32 * int(divide_up(side * knob("K_SOLVE_THREADS", 1), 32)));
    launch_shape shape = shape_for(ctx, members, members.count, threads, factor_bytes + working);

    const workspace_scope scope(ctx);
    if (shape.shared_bytes > size_t(gpu_of(ctx).shared_limit) || side > knob("K_ONCHIP", 512)) {
        const int64_t resident = int64_t(gpu_of(ctx).multiprocessors) * (LU_LIMIT / threads);
        const int64_t slots = max64(1, min64(resident, workspace_budget(ctx, &task.a) / factor_bytes));
        /* Equal shares for all blocks. Classes reuse the slots, so they cannot overlap. */
        shape = {divide_up(members.count, divide_up(members.count, slots)), threads, working};
        void *memory = nullptr;
        TRY(workspace_take(ctx, shape.blocks * factor_bytes, &memory));
        store.workspace = static_cast<T *>(memory);
    }
    return launch(ctx, task.positive ? solve_blocked_kernel<T, NB, true> : solve_blocked_kernel<T, NB, false>,
                  shape, task, members, store);
}

sheaf_status solve_blocked(sheaf_context *ctx, const solve_task &task, const work &members, int side)
{
    return with_panel_class(task.a.type, side, [&](auto scalar, auto width) {
        return launch_blocked<decltype(scalar), width.value>(ctx, task, members, side);
    });
}

} // namespace

int solve_limit(const gpu &device, sheaf_type type)
{
    return with_type(type, [&](auto scalar) {
        using T = decltype(scalar);
        return largest_side(device, [](int side) { return working_bytes<T, WIDE_PANEL<T>>(side, true); });
    });
}

sheaf_status cuda_solve(sheaf_context *ctx, const solve_task *task)
{
    return for_each_class(ctx, task->a, SMALL_SIDE, FACTOR_CLASSES, [&](const work &members, int side) {
        return (side <= SMALL_SIDE ? solve_small : solve_blocked)(ctx, *task, members, side);
    });
}
