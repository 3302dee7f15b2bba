/* The hasty pass of positive solves with a few right-hand sides. Once L lies in shared memory, or else in a
 * slot of the workspace, a warp takes a column through both substitutions, and another the probe. */
#include "cuda/factor/dealt_cholesky.cuh"
#include "cuda/factor/kernels.cuh"
#include "cuda/factor/outcome.cuh"
#include "cuda/factor/probe.cuh"
#include "cuda/tiles/scratch.cuh"

namespace
{

constexpr layout LAYOUTS[] = {{8, 4, 6, 12}, {8, 8, 8, 8}, {16, 8, 6, 12}, {16, 8, 8, 16}};
/* The entries of the last are too many in double complex. */
template <typename T>
constexpr bool has_registers(layout l)
{
    return sizeof(T) < 16 || l.C <= 12;
}

template <typename T>
struct row_solver {
    T rest;
    real_of<T> inverse;

    DEVICE T unknown() const { return rest * inverse; }
    DEVICE void subtract(T entry, T x) { rest = add_product(rest, -entry, x); }
};

/* A warp solves the lower triangle of order n whose entry (i, j + k) is at(i, j, k), 32 rows at a time.
 * start(i) gives a row's solver, known(i) the place of its unknown, and end(solver) sees it last. */
template <typename T, typename At, typename Known, typename Start, typename End>
DEVICE void go_down(int n, At at, Known known, Start start, End end)
{
    constexpr int RUN = sizeof(T) == 16 ? 16 : 32;
#pragma unroll 1
    for (int top = 0; top < n; top += WARP_SIZE) {
        const int row = min(top + lane_in_group(), n - 1);
        auto solver = start(row);
        T line[RUN];
#pragma unroll 1
        for (int left = 0; left < top; left += RUN) {
#pragma unroll
            for (int k = 0; k < RUN; k++)
                line[k] = at(row, left, k);
#pragma unroll
            for (int k = 0; k < RUN; k++)
                solver.subtract(line[k], known(left + k));
        }
#pragma unroll 1
        for (int left = top; left < min(top + WARP_SIZE, n); left += RUN) {
#pragma unroll
            for (int k = 0; k < RUN; k++)
                line[k] = k < row - left ? at(row, left, k) : T{};
#pragma unroll
            for (int k = 0; k < RUN; k++)
                solver.subtract(line[k], shuffle(solver.unknown(), RUN < WARP_SIZE ? left - top + k : k));
        }
        __syncwarp();
        if (top + lane_in_group() < n)
            known(row) = solver.unknown();
        __syncwarp();
        end(solver);
    }
}

/* `threads` take the columns and the probe through `lines`. Returns the failure, or STANDS_OUT. */
template <typename T, typename Factor, typename Any>
DEVICE int substitute(const Factor &l, const matrix<T> &x, T *lines, int threads, Any any)
{
    const int n = x.rows, last = n - 1, warp = threadIdx.x % threads / WARP_SIZE, warps = threads / WARP_SIZE;
    const auto adjoint = [&](int i, int j, int k) { return conjugate(l.upward(last - j, last - i, k)); };
    bool passed = true, finite = true;
#pragma unroll 1
    for (int c = warp; c <= x.cols; c += warps) {
        T *const line = lines + c * n;
        const auto backward = [&](int i) -> T & { return line[last - i]; };
        if (c == x.cols) {
            go_down<T>(
                n, adjoint, backward,
                [&](int i) {
                    return row_probe<T>{{}, from_real<T>(l.inverse_diagonal(last - i))};
                },
                [&](const row_probe<T> &probe) { passed &= probe.passes(n, true); });
            continue;
        }
        go_down<T>(
            n, [&](int i, int j, int k) { return l.across(i, j, k); }, [&](int i) -> T & { return line[i]; },
            [&](int i) {
                return row_solver<T>{x(i, c), l.inverse_diagonal(i)};
            },
            [](const row_solver<T> &) {});
        go_down<T>(
            n, adjoint, backward,
            [&](int i) {
                return row_solver<T>{backward(i), l.inverse_diagonal(last - i)};
            },
            [&](const row_solver<T> &row) { finite &= is_finite(row.unknown()); });
    }
    if (any(!passed))
        return STANDS_OUT;
    for (int c = warp; c < x.cols; c += warps)
        for (int i = lane_in_group(); i < n; i += WARP_SIZE)
            x(i, c) = lines[c * n + i];
    return any(!finite) ? SHEAF_INFO_NOT_FINITE : 0;
}

template <typename T, typename Factor, typename Any>
DEVICE void end_member(const solve_task &task, int64_t i, const solve_operands<T> &o,
                       cholesky_failure outcome, const Factor &l, T *lines, int threads, Any any)
{
    /* A pivot that is not finite may come from a subnormal one, which the careful pass can take. */
    int failure = o.failure                          ? o.failure
                  : outcome.index && !outcome.finite ? STANDS_OUT
                                                     : doubt_after(outcome.index, o.a.rows, true, IS_DOUBLE);
    if (!failure && o.a.rows)
        failure = substitute(l, o.x, lines, threads, any);
    if (failure && !is_doubt(failure))
        fill_with_nan(o.x, threadIdx.x % threads, threads);
    if (o.owned && threadIdx.x % threads == 0)
        report_failure(&task.report, i, failure);
}

template <typename T, layout L>
__global__
__launch_bounds__(dealt<T, L>::BLOCK_THREADS, dealt_cholesky<T, L>::BLOCKS) void positive_dealt_kernel(
    const __grid_constant__ solve_task task, const work members, const int elements)
{
    using group = dealt<T, L>;
    group::for_each(members, [&](int64_t i, bool present) {
        const solve_operands<T> o(task, i, present);
        const dealt_cholesky<T, L> l = {group::memory(elements)};
        end_member(task, i, o, l.factor(o.a, task.a.conjugated), l, l.memory + l.ELEMENTS, group::THREADS,
                   [](bool condition) { return group::any(condition); });
    });
}

template <typename T>
struct stored_factor {
    matrix<T> l;

    DEVICE T across(int i, int j, int k) const { return *stepped(l.address(i, j), l.col_step, k); }
    DEVICE T upward(int i, int j, int k) const { return *stepped(l.address(i, j), -l.row_step, k); }
    DEVICE real_of<T> inverse_diagonal(int j) const { return reciprocal(real_part(l(j, j))); }
};

template <typename T>
__global__ __maxnreg__(168) void positive_blocked_kernel(const __grid_constant__ solve_task task,
                                                         const work members, const scratch<T> slots)
{
    for_each_by_block(members, [&](int64_t i) {
        const solve_operands<T> o(task, i);
        const int n = o.a.rows;
        /* Two blocks share a square, where the second has its triangle in the other corner. */
        const int second = blockIdx.x % 2, ld = (n + WARP_SIZE - 1) & -WARP_SIZE;
        const matrix<T> square = {slots.slots + blockIdx.x / 2 * slots.elements + second * ld, n, n, 1, ld},
                        l = second ? square.reversed() : square;
        const cholesky_failure outcome = blocked_cholesky<T>::factor(
            o.a, task.a.conjugated, l, blockDim.x / WARP_SIZE, shared_memory<char>());
        end_member(task, i, o, outcome, stored_factor<T>{l}, shared_memory<T>(), blockDim.x,
                   [](bool condition) { return __syncthreads_or(condition); });
    });
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::solve_positive(sheaf_context *ctx, const solve_task &task,
                                               const work &members)
{
    const int n = task.a.rows, lines = (task.x.cols + 1) * n;
    bool is_dealt = false;
    TRY(with_layout<LAYOUTS>([&](layout l) { return n <= l.rows(); },
                             [&](auto place) {
                                 constexpr layout L = LAYOUTS[place.value];
                                 if constexpr (has_registers<T>(L)) {
                                     const int elements = dealt_cholesky<T, L>::ELEMENTS + lines;
                                     is_dealt = n <= L.rows() &&
                                                elements * sizeof(T) <= size_t(gpu_of(ctx).shared_limit);
                                     if (is_dealt)
                                         return launch(ctx, positive_dealt_kernel<T, L>,
                                                       dealt<T, L>::shape(ctx, members, elements), task,
                                                       members, elements);
                                 }
                                 return SHEAF_OK;
                             }));
    if (is_dealt)
        return SHEAF_OK;

    const int warps = blocked_cholesky<T>::warps_for(n);
    scratch<T> slots = {nullptr, divide_up(n, WARP_SIZE) * WARP_SIZE * (n + 1)};
    const int64_t slot_bytes = slots.elements * sizeof(T);
    const int64_t running = int64_t(gpu_of(ctx).multiprocessors) * (2 * CHOLESKY_WARPS / warps);
    const int64_t most = max64(1, min64(running, workspace_budget(ctx, &task.a) / slot_bytes * 2));
    const launch_shape shape = {divide_up(members.count, divide_up(members.count, most)), WARP_SIZE * warps,
                                size_t(max64(blocked_cholesky<T>::shared_bytes(warps), lines * sizeof(T)))};
    const workspace_scope scope(ctx);
    TRY(workspace_take(ctx, divide_up(shape.blocks, 2) * slot_bytes,
                       reinterpret_cast<void **>(&slots.slots)));
    return launch(ctx, positive_blocked_kernel<T>, shape, task, members, slots);
}

template struct factor_kernels<compiled_type>;
