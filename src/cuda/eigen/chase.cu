/* Bulge chasing. A block takes a sweep, two steps behind the one before, whose count of steps it watches. In
 * a step a lane holds a row of the bulge B and of the diagonal block D, and a warp a few columns of both.
 * Each warp finds the reflector by itself. */
#include "cuda/eigen/kernels.cuh"

namespace
{

constexpr int WARPS = 8, COLUMNS = BAND / WARPS;

template <typename T>
struct chase_memory {
    T of_bulge[WARPS][BAND], of_square[WARPS][BAND], first_column[BAND];
    int sweep;
};

/* Other blocks write the band, so the multiprocessor's own cache must not serve it. */
template <typename T>
DEVICE T from_shared_cache(const T *from)
{
    if constexpr (traits<T>::is_complex)
        return {__ldcg(&from->re), __ldcg(&from->im)};
    else
        return __ldcg(from);
}

/* The last reflector: its entries for this lane's row, and for this warp's columns. */
template <typename T>
struct held_reflector {
    T tau, own, across[COLUMNS];
};

/* The first step has no bulge. It takes the last column of that block instead. */
template <typename T>
DEVICE void take_step(chase_memory<T> &shared, T *square, bool first, held_reflector<T> &h)
{
    const int i = lane_in_group(), warp = threadIdx.x / WARP_SIZE, left = warp * COLUMNS;
    T *const bulge = square - BAND * BAND_STEP + i, *const cleared =
                                                        bulge + (first ? BAND - 1 : 0) * BAND_STEP;
    T b[COLUMNS], d[COLUMNS], y = {};
#pragma unroll
    for (int k = 0, j = left; k < COLUMNS; k++, j++) {
        b[k] = first && j ? T{} : from_shared_cache(j ? bulge + j * BAND_STEP : cleared);
        d[k] = conjugate(from_shared_cache(square + max(i, j) + min(i, j) * BAND_STEP), i < j);
        d[k] = i == j ? from_real<T>(real_part(d[k])) : d[k];
    }
#pragma unroll
    for (int k = 0; k < COLUMNS; k++)
        y = add_product(y, b[k], h.across[k]);
    shared.of_bulge[warp][i] = y;
    if (!warp)
        shared.first_column[i] = b[0];
    __syncthreads();

    y = -(h.tau * sum_of_warps(shared.of_bulge));
    const T x = shared.first_column[i] + y;
    const reflector<T> next =
        balanced_reflector(shuffle(x, 0), lane_sum(i ? add_square(real_of<T>(0), x) : 0, WARP_SIZE));
    h.tau = next.tau;
    h.own = i ? x * next.scale : from_real<T>(1);
    T p = {}, dots[COLUMNS];
#pragma unroll
    for (int k = 0; k < COLUMNS; k++) {
        b[k] = add_product(b[k], y, conjugate(h.across[k]));
        dots[k] = conjugate(h.own) * b[k];
        h.across[k] = shuffle(h.own, left + k);
        p = add_product(p, d[k], h.across[k]);
    }
    shared.of_square[warp][i] = p;
    __syncthreads();

    p = h.tau * sum_of_warps(shared.of_square);
    T overlap = conjugate(h.own) * p;
#pragma unroll
    for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
        overlap = overlap + shuffle(overlap, i ^ distance);
#pragma unroll
        for (T &dot : dots)
            dot = dot + shuffle(dot, i ^ distance);
    }
    const T w = p - h.own * (real_part(conjugate(h.tau) * overlap) / 2);
#pragma unroll
    for (int k = 0, j = left; k < COLUMNS; k++, j++) {
        const T w_across = shuffle(w, j);
        if (!j)
            *cleared = from_real<T>(i ? 0 : next.beta);
        else if (!first)
            bulge[j * BAND_STEP] = add_product(b[k], -h.own, conjugate(h.tau) * dots[k]);
        if (i >= j)
            square[i + j * BAND_STEP] =
                add_product(add_product(d[k], -h.own, conjugate(w_across)), -w, conjugate(h.across[k]));
    }
}

/* counts[0] deals out the sweeps, so the one that a block waits for is always under way. counts[s + 1] is the
 * steps of sweep s. */
template <typename T>
__global__ __launch_bounds__(WARPS *WARP_SIZE) void chase_kernel(const __grid_constant__ chase_task task,
                                                                 int *const counts)
{
    chase_memory<T> &shared = *shared_memory<chase_memory<T>>();
    for (;;) {
        if (!threadIdx.x)
            shared.sweep = atomicAdd(counts, 1);
        __syncthreads();
        const int sweep = shared.sweep;
        if (sweep >= task.n - 1)
            return;
        held_reflector<T> h = {};
        int ahead = sweep ? 0 : REST;
#pragma unroll 1
        for (int step = 0, row = sweep + 1; row < task.n; step++, row += BAND) {
            while (threadIdx.x == WARP_SIZE && ahead < step + 2)
                ahead = acquire(counts + sweep);
            __syncthreads();
            take_step(shared, static_cast<T *>(task.band) + int64_t(row) * (BAND_STEP + 1), !step, h);
            __syncthreads();
            if (threadIdx.x == 64)
                release(counts + sweep + 1, row + BAND < task.n ? step + 1 : REST);
            if (task.reflectors && threadIdx.x < WARP_SIZE)
                static_cast<T *>(task.reflectors)[reflector_place(task.n, sweep, step) + threadIdx.x] =
                    threadIdx.x ? h.own : h.tau;
        }
    }
}

} // namespace

template <typename T>
sheaf_status eigen_kernels<T>::chase(sheaf_context *ctx, const chase_task &task)
{
    const workspace_scope scope(ctx);
    void *counts = nullptr;
    TRY(workspace_take(ctx, task.n * sizeof(int), &counts));
    TRY(fill_bytes(ctx, counts, 0, task.n * sizeof(int)));
    return launch(ctx, chase_kernel<T>, {task.n / (2 * BAND) + 2, WARPS * WARP_SIZE, sizeof(chase_memory<T>)},
                  task, static_cast<int *>(counts));
}

template struct eigen_kernels<compiled_type>;
