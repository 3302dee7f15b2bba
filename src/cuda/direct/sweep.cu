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

    static constexpr int N = STRIDE<T>;

    const sweep_task &task;
    const int column, worker, workers;
    const bool whole, by_upper;
    const lane_array<T> work; /* the group's */
    /* The front's numbers, the solved ones among them, a sum for each worker, and two small triangles. */
    const lane_array<T> y, solved, sums, triangles;

    DEVICE swept_front(const sweep_task &all, const front_job &job, int own_column)
        : front_in<T>(all.wave, job, threadIdx.x % all.wave.width), task(all), column(own_column),
          worker(threadIdx.x / w.width), workers(blockDim.x / w.width), whole(all.part == SWEEP_WHOLE),
          by_upper(!w.positive && all.backward != all.transposed),
          work(this->template cells<T>(all.work, column * w.front_rows + this->owner.front_row)),
          y(whole ? this->template cells<T>(shared_memory<T>(), 0) : work + front_row(&own)),
          solved(whole ? y + side : y), sums(solved + pivots), triangles(sums + workers)
    {
    }

    /* What joins row or column i with the pivot k, for i >= k. */
    DEVICE const T *link(int i, int k) const { return by_upper ? &this->factor(k, i) : &this->factor(i, k); }
    DEVICE T read(const T *entry) const { return conjugate(*entry, w.positive && task.backward); }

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
            const int start = pivots + worker / down,
                      count = k < pivots ? (side - start + across - 1) / across : 0;
            const T *entries = link(start, k);
            const int64_t step = int64_t(by_upper ? pivots : 1) * across * w.width;
            T sum{};
#pragma unroll 8
            for (int t = 0; t < count; t++)
                sum = add_product(sum, read(entries + t * step), y[start + t * across]);
            sums[worker] = sum;
            __syncthreads();
            for (int part = 0; part < across && worker < down && k < pivots; part++)
                y[k] = y[k] - sums[worker + part * down];
            __syncthreads();
        }
    }

    /* The row that is solved t-th, and its coefficient for the s-th. */
    DEVICE int row_at(int t) const
    {
        return task.backward ? pivots - 1 - t : t;
    }
    DEVICE const T *coefficient(int t, int s) const
    {
        return task.backward ? link(row_at(s), row_at(t)) : link(t, s);
    }

    DEVICE lane_array<T> triangle(int first) const
    {
        return triangles + first / N % 2 * N * N;
    }

    /* By rows, with the inverse on the diagonal. */
    DEVICE void fetch_triangle(int first) const
    {
        for (int e = worker; e < min(N, pivots - first) * N; e += workers)
            if (const int t = e / N, s = e % N; s <= t) {
                const T x = read(coefficient(first + t, first + s));
                triangle(first)[e] = s < t ? x : by_upper || w.positive ? reciprocal(x) : from_real<T>(1);
            }
    }

    /* Row t's coefficients for `count` unknowns from `first` on. */
    DEVICE void fetch_row(T (&row)[N], int t, int first, int count) const
    {
        const int step = (by_upper == task.backward ? side : 1) * (task.backward ? -w.width : w.width);
        const T *start = coefficient(t, first);
#pragma unroll
        for (int s = 0; s < N; s++)
            row[s] = s < count ? read(stepped(start, step, s)) : T{};
    }

    /* Each step asks for all that it needs of the factors at once. */
    DEVICE void substitute() const
    {
        const int end = task.backward ? pivots : side;
        for (int first = 0; first < pivots; first += N) {
            const int count = min(N, pivots - first), own_row = first + count + worker;
            T known[N] = {}, row[N];
            fetch_row(row, own_row, first, own_row < end ? count : 0);
            fetch_triangle(first + N);
            const lane_array<T> terms = triangle(first);
#pragma unroll
            for (int s = 0; s < N; s++)
                if (s < count) {
                    T x = y[row_at(first + s)];
#pragma unroll
                    for (int r = 0; r < s; r++)
                        x = add_product(x, -terms[s * N + r], known[r]);
                    known[s] = x * terms[s * N + s];
                    if (!worker)
                        solved[row_at(first + s)] = known[s];
                }
            for (int t = own_row; t < end; t += workers) {
                if (t > own_row)
                    fetch_row(row, t, first, count);
                T x = y[row_at(t)];
#pragma unroll
                for (int s = 0; s < N; s++)
                    x = add_product(x, -row[s], known[s]);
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
        const swept_front<T> f(task, job, int(item % task.columns));
        follow_last_step();
        if (task.active && !task.active[job.group])
            continue;
        if (f.whole)
            f.fetch_triangle(0);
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
    const int pivots = task.stage.pivots, triangle_rows = pivots > STRIDE<T> ? 2 * STRIDE<T> : pivots;
    const int64_t room = 2 * numbers + threads + triangle_rows * STRIDE<T> * task.wave.width;
    const size_t bytes = task.part == SWEEP_WHOLE ? room * sizeof(T) : 0;
    return launch(ctx, sweep_kernel<T>, {task.stage.count * task.columns, threads, bytes, true}, task);
}

template struct direct_kernels<compiled_type>;
