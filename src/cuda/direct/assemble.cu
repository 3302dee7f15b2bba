/* Adds up large fronts, with a warp for each column. */
#include "cuda/direct/fronts.cuh"

namespace
{

constexpr int WARPS = DIRECT_THREADS / WARP_SIZE;
/* Loads cannot pass the stores, so they are bundled. */
constexpr int RUN = 4;

template <typename T>
DEVICE void assemble_column(const front_in<T> &f, void *all_updates, int j)
{
    const int lane = lane_in_group(), top = f.w.positive && j >= f.pivots ? j : 0;
    const lane_array<T> update = f.update_of(f.own, all_updates);
    const auto in_row = [&](int i) -> T & {
        return min(i, j) < f.pivots ? f.factor(i, j)
                                    : update[i - f.pivots + int64_t(j - f.pivots) * f.updates];
    };
    for (int i = top + lane; i < f.side; i += WARP_SIZE)
        in_row(i) = T{};
    __syncwarp();
    const entry_place *places = f.tables.places + f.own.first_entry;
    for (int e = first_from(&places->col, 2, f.own.entries, j) + lane;
         e < f.own.entries && places[e].col == j; e += WARP_SIZE)
        if (places[e].row >= top)
            in_row(places[e].row) = f.entries()[e];
    FOR_EACH_CHILD (c, f.tables.fronts, f.number) {
        const front child = f.tables.fronts[c];
        const int32_t *rows = f.tables.parent_places + child.start;
        const int k = first_from(rows, 1, child.updates, j);
        if (k == child.updates || rows[k] != j)
            continue;
        const lane_array<T> terms = f.update_of(child, all_updates) + int64_t(k) * child.updates;
        __syncwarp();
        for (int first = (f.w.positive ? k : 0) + lane; first < child.updates; first += WARP_SIZE * RUN) {
            T *places_of[RUN], sums[RUN];
#pragma unroll
            for (int r = 0; r < RUN; r++) {
                const int i = first + WARP_SIZE * r < child.updates ? first + WARP_SIZE * r : first;
                places_of[r] = &in_row(rows[i]);
                sums[r] = *places_of[r] + terms[i];
            }
#pragma unroll
            for (int r = 0; r < RUN; r++)
                if (first + WARP_SIZE * r < child.updates)
                    *places_of[r] = sums[r];
        }
    }
}

template <typename T>
__global__ __launch_bounds__(DIRECT_THREADS) void assemble_kernel(const __grid_constant__ fronts_task task,
                                                                  const int shares)
{
    for (int64_t item = blockIdx.x; item < task.stage.count * shares; item += gridDim.x) {
        const front_in<T> f(task.wave, task.stage.jobs[item / shares], 0);
        const int j = int(item % shares) * WARPS + int(threadIdx.x / WARP_SIZE);
        if (j < f.side)
            assemble_column(f, task.updates, j);
    }
}

} // namespace

template <typename T>
sheaf_status direct_kernels<T>::assemble(sheaf_context *ctx, const fronts_task &task)
{
    const int shares = int(divide_up(task.stage.side, WARPS));
    return launch(ctx, assemble_kernel<T>, {task.stage.count * shares, DIRECT_THREADS}, task, shares);
}

template struct direct_kernels<compiled_type>;
