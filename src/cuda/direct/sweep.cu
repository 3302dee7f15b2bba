/* A block takes one front of a group, and one column. Substitution goes by a few pivots at a time: each
 * thread solves their small triangle by itself, and then updates its own rows, so they cost one barrier
 * together. */
#include "cuda/direct/fronts.cuh"

namespace
{

template <typename T>
constexpr int STRIDE = sizeof(T) == 16 ? 4 : 8;

template <typename T>
struct swept_front : front_in<T> {
    using front_in<T>::w, front_in<T>::tables, front_in<T>::own, front_in<T>::pivots, front_in<T>::side;

    const sweep_task &task;
    const int column, worker, workers;
    const bool whole, by_upper;
    const lane_array<T> work; /* the group's */
    /* The front's numbers, the solved ones among them, and a sum for each worker. */
    const lane_array<T> y, solved, sums;

    DEVICE swept_front(const sweep_task &all, const front_job &job, int own_column)
        : front_in<T>(all.wave, job, threadIdx.x % all.wave.width), task(all), column(own_column),
          worker(threadIdx.x / w.width), workers(blockDim.x / w.width), whole(all.part == SWEEP_WHOLE),
          by_upper(!w.positive && all.backward != all.transposed),
          work(this->template cells<T>(all.work, column * w.front_rows + this->owner.front_row)),
          y(whole ? this->template cells<T>(shared_memory<T>(), 0) : work + front_row(&own)),
          solved(whole ? y + side : y), sums(solved + pivots)
    {
    }

    /* What joins row or column i with the pivot k, for i >= k. */
    DEVICE T link(int i, int k) const
    {
        return by_upper ? this->factor(k, i) : conjugate(this->factor(i, k), w.positive && task.backward);
    }

    DEVICE int swapped(int i, bool wanted) const
    {
        return wanted && i < pivots ? this->destinations()[i] : i;
    }

    DEVICE void gather() const
    {
        const bool swaps = !w.positive && !task.transposed;
        const lane_array<T> b = this->template rows<T>(task.b, column) + own.first;
        for (int i = worker; i < side; i += workers)
            y[swapped(i, swaps)] = i < pivots ? b[i] : T{};
        __syncthreads();
        FOR_EACH_CHILD (c, tables.fronts, this->number) {
            const front child = tables.fronts[c];
            const lane_array<T> terms = work + front_row(&child) + child.pivots;
            for (int i = worker; i < child.updates; i += workers) {
                T &sum = y[swapped(tables.parent_places[child.start + i], swaps)];
                sum = sum + terms[i];
            }
            __syncthreads();
        }
    }

    /* Backward: takes the later steps' terms from the pivots' rows. Spare workers share a row. */
    DEVICE void subtract_updates() const
    {
        const int down = min(workers, 1 << bits_for(pivots)), across = workers / down;
        for (int first = 0; first < pivots && pivots < side; first += down) {
            const int k = first + worker % down;
            T sum{};
            for (int i = pivots + worker / down; i < side && k < pivots; i += across)
                sum = add_product(sum, link(i, k), y[i]);
            sums[worker] = sum;
            __syncthreads();
            for (int part = 0; part < across && worker < down && k < pivots; part++)
                y[k] = y[k] - sums[worker + part * down];
            __syncthreads();
        }
    }

    /* The row that is solved t-th, and its coefficient for the s-th. */
    DEVICE int row_at(int t) const { return task.backward ? pivots - 1 - t : t; }
    DEVICE T coefficient(int t, int s) const
    {
        return task.backward ? link(row_at(s), row_at(t)) : link(t, s);
    }

    DEVICE void substitute() const
    {
        for (int first = 0; first < pivots; first += STRIDE<T>) {
            const int count = min(STRIDE<T>, pivots - first);
            T known[STRIDE<T>];
#pragma unroll
            for (int s = 0; s < STRIDE<T>; s++)
                if (s < count) {
                    T x = y[row_at(first + s)];
#pragma unroll
                    for (int r = 0; r < s; r++)
                        x = add_product(x, -coefficient(first + s, first + r), known[r]);
                    known[s] = by_upper || w.positive ? x * reciprocal(coefficient(first + s, first + s)) : x;
                    if (!worker)
                        solved[row_at(first + s)] = known[s];
                }
            for (int t = first + count + worker; t < (task.backward ? pivots : side); t += workers) {
                T x = y[row_at(t)];
#pragma unroll
                for (int s = 0; s < STRIDE<T>; s++)
                    if (s < count)
                        x = add_product(x, -coefficient(t, first + s), known[s]);
                y[row_at(t)] = x;
            }
            __syncthreads();
        }
    }

    DEVICE void forward() const
    {
        gather();
        if (!whole)
            return;
        substitute();
        for (int i = worker; i < side; i += workers)
            work[front_row(&own) + i] = i < pivots ? solved[i] : y[i];
    }

    DEVICE void backward() const
    {
        const lane_array<T> x = this->template rows<T>(task.x, column);
        for (int i = (whole ? 0 : pivots) + worker; i < side && task.part != SWEEP_AFTER; i += workers)
            y[i] = i < pivots ? work[front_row(&own) + i] : x[tables.update_steps[own.start + i - pivots]];
        if (whole) {
            __syncthreads();
            subtract_updates();
            substitute();
        }
        for (int i = worker; i < pivots && task.part != SWEEP_BEFORE; i += workers)
            x[own.first + i] = solved[swapped(i, task.transposed)];
    }
};

template <typename T>
__global__ __launch_bounds__(DIRECT_THREADS) void sweep_kernel(const __grid_constant__ sweep_task task)
{
    for (int64_t item = blockIdx.x; item < task.stage.count * task.columns; item += gridDim.x) {
        const front_job job = task.stage.jobs[item / task.columns];
        if (task.active && !task.active[job.group])
            continue;
        const swept_front<T> f(task, job, int(item % task.columns));
        if (task.backward)
            f.backward();
        else
            f.forward();
        __syncthreads();
    }
}

} // namespace

template <typename T>
sheaf_status direct_kernels<T>::sweep(sheaf_context *ctx, const sweep_task &task)
{
    const int64_t numbers = int64_t(task.stage.side) * task.wave.width;
    const int threads = threads_for(numbers);
    const size_t bytes = task.part == SWEEP_WHOLE ? (2 * numbers + threads) * sizeof(T) : 0;
    return launch(ctx, sweep_kernel<T>, {task.stage.count * task.columns, threads, bytes}, task);
}

template struct direct_kernels<compiled_type>;
