/* Judges the factors of a solve that a driver carries out in steps. A block takes one member. */
#include "cuda/factor/outcome.cuh"
#include "cuda/factor/probe.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int THREADS = 512;

/* Whether U passes the probe, in all threads. It goes up by NB columns at a time: the warp that has those
 * rows finds their z, for which there is room up to the next multiple of NB. */
template <typename T>
DEVICE bool passes_probe(const matrix<T> &u, bool positive, T *z)
{
    constexpr int NB = WIDE_PANEL<T>;
    const int n = u.rows;
    bool passed = true;
#pragma unroll 1
    for (int top = (n - 1) / THREADS * THREADS; top >= 0; top -= THREADS) {
        const int row = top + threadIdx.x, first = warp_min(row);
        const T pivot = row < n ? u(row, row) : from_real<T>(1);
        row_probe<T> probe = probe_for(pivot, make_divisor(pivot));
#pragma unroll 1
        for (int corner = (n - 1) / NB * NB; corner >= top; corner -= NB) {
            T line[NB];
            read_row(line, u.block(0, corner, min(corner + NB, n), NB), row, 0, false);
            if (unsigned(corner - first) < WARP_SIZE) {
#pragma unroll
                for (int j = NB - 1; j >= 0; j--) {
                    const T known = shuffle(probe.unknown(), corner - first + j);
                    if (row < corner + j)
                        probe.subtract(line[j], known);
                }
                if (unsigned(row - corner) < NB)
                    z[row] = probe.unknown();
            }
            __syncthreads();
#pragma unroll
            for (int j = NB - 1; j >= 0; j--)
                if (first + WARP_SIZE <= corner)
                    probe.subtract(line[j], z[corner + j]);
        }
        passed &= probe.passes(n, positive);
    }
    return __syncthreads_and(passed);
}

/* Each thread follows its positions back through the swaps. */
DEVICE void trace_origins(int32_t *origins, int n, const int32_t *pivots)
{
    for (int position = threadIdx.x; position < n; position += THREADS) {
        int row = position;
#pragma unroll 8
        for (int j = pivots ? position : -1; j >= 0; j--) {
            const int other = pivots[j] - 1;
            row = row == j ? other : row == other ? j : row;
        }
        origins[position] = row;
    }
}

template <typename T>
DEVICE bool rows_pass(const solve_task &task, int64_t i, const matrix<T> &factors, const int32_t *pivots,
                      void *room)
{
    const member a = view_member(&task.a, i);
    const factored_system s = system_of<kept::LU>(task, a, factors, room, THREADS);
    const pivot_survey survey = survey_pivots(&s);
    if (!__syncthreads_or(has_suspect_row(&s, &a, survey)))
        return true;
    trace_origins(s.rows, s.order, pivots);
    return !__syncthreads_or(has_outstanding_row(&s, &a, survey));
}

/* Returns the failure, a doubt or UNCLEARED, given the factorization's failure. */
template <typename T>
DEVICE int judge(const solve_task &task, int64_t i, const matrix<T> &factors, const int32_t *pivots,
                 int failure, void *room)
{
    const int n = factors.rows;
    if (task.positive && failure > 0 && !is_finite(real_part(factors(failure - 1, failure - 1))))
        failure = SHEAF_INFO_NOT_FINITE;
    if (failure)
        return doubt_after(failure, n, task.positive, IS_DOUBLE);
    if (!task.positive && __syncthreads_or(has_growth(task, i, factors)))
        return doubt_about(n);
    return passes_probe(task.positive ? factors.transposed() : factors, task.positive,
                        static_cast<T *>(room)) &&
                   (task.positive || rows_pass(task, i, factors, pivots, room))
               ? 0
               : UNCLEARED;
}

template <typename T>
__global__ __launch_bounds__(THREADS) void examine_kernel(const __grid_constant__ examine_task step,
                                                          const work members, const bool in_shared)
{
    const solve_task &task = step.task;
    for_each_by_block(members, [&](int64_t i) {
        const solve_operands<T> o(task, i);
        int failure = 0;
        if (o.a.rows) {
            const matrix<T> factors = matrix_of<T>(view_member(&step.factors, i));
            int32_t *pivots = task.positive ? nullptr : matrix_of<int32_t>(view_member(&step.pivots, i)).data;
            void *room = in_shared ? shared_memory<char>() : view_member(&step.room, i).data;
            failure = step.what == OWN_FACTORS ? task.report.info[i] : *step.verdict;
            failure -= step.what == OWN_FACTORS && failure > 0 ? task.report.base : 0;
            if (step.what != SHARED_FACTORS_FOR_EACH)
                failure = judge(task, i, factors, pivots, failure, room);
            if (failure == UNCLEARED && step.what != SHARED_FACTORS) {
                trace_origins(origins_in(room, factors.rows), factors.rows, pivots);
                failure = task.positive ? examine_closely<kept::CHOLESKY>(task, i, factors, room, THREADS)
                                        : examine_closely<kept::LU>(task, i, factors, room, THREADS);
            }
            __syncthreads();
            if (is_doubt(failure) && step.what == OWN_FACTORS)
                for_each_element(factors, threadIdx.x, THREADS, [&](int row, int col) {
                    factors(row, col) = from_real<T>(row == col);
                    if (pivots && row == col)
                        pivots[row] = row + 1;
                });
            if (threadIdx.x == 0 && step.what == SHARED_FACTORS)
                *step.verdict = failure;
            else if (threadIdx.x == 0)
                task.report.info[i] = failure > 0 ? task.report.base + failure : failure;
        }
        if (threadIdx.x == 0 && step.trusted)
            step.trusted[i] = !is_doubt(failure);
    });
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::examine(sheaf_context *ctx, const examine_task &task)
{
    work members = all_members(task.task.a);
    members.blind |= task.what == SHARED_FACTORS_FOR_EACH; /* as a rule, none has work */
    const int64_t bytes = examining_bytes(task.factors.rows, IS_COMPLEX);
    const bool in_shared = bytes <= gpu_of(ctx).shared_limit;
    return launch(ctx, examine_kernel<T>,
                  shape_for(ctx, members, members.count, THREADS, in_shared ? bytes : 0), task, members,
                  in_shared);
}

template struct factor_kernels<compiled_type>;
