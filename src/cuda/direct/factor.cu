/* A block adds up a front in shared memory and factors it there, for as many of a group's systems as fit. Its
 * workers form a grid over the front. A pivot updates only the later pivots' rows and columns, and its column
 * is divided by it at the end. The rest of the front then takes all its terms at once, on its way out. */
#include "cuda/direct/fronts.cuh"

namespace
{

constexpr int TILE_COLUMNS = 4;
/* More systems are taken only while several blocks still fit a multiprocessor. */
constexpr size_t ROOMY_BYTES = 48 << 10;

/* Powers of 2. */
struct block_plan {
    int lanes, down, across;
};

template <typename T>
struct resident_front : front_in<T> {
    using front_in<T>::w, front_in<T>::tables, front_in<T>::own, front_in<T>::pivots, front_in<T>::side;

    const int lanes, down, across, worker, workers, top, left;
    T *const numbers;
    int32_t *const origins; /* where each of the pivots' rows was at first; then the row to swap with */

    DEVICE resident_front(const wave &all, const front_job &job, int first_lane, block_plan plan)
        : front_in<T>(all, job, first_lane + threadIdx.x % plan.lanes), lanes(plan.lanes), down(plan.down),
          across(plan.across), worker(threadIdx.x / lanes), workers(down * across), top(worker % down),
          left(worker / down), numbers(shared_memory<T>() + threadIdx.x % lanes),
          origins(reinterpret_cast<int32_t *>(shared_memory<T>() + side * side * lanes) + threadIdx.x % lanes)
    {
    }

    DEVICE T &operator()(int i, int j) const { return numbers[(i + j * side) * lanes]; }
    DEVICE int32_t &origin(int i) const { return origins[i * lanes]; }

    /* U's entry (k, j), or the conjugate of L's (j, k). */
    DEVICE T in_pivot_row(int k, int j) const
    {
        return w.positive ? conjugate((*this)(j, k)) : (*this)(k, j);
    }

    DEVICE void assemble(void *all_updates) const
    {
        for (int e = worker; e < side * side; e += workers)
            (*this)(e, 0) = T{};
        for (int i = worker; i < pivots; i += workers)
            origin(i) = i;
        __syncthreads();
        const lane_array<T> values = this->entries();
        for (int e = worker; e < own.entries; e += workers) {
            const entry_place at = tables.places[own.first_entry + e];
            (*this)(at.row, at.col) = values[e];
        }
        __syncthreads();
        FOR_EACH_CHILD (c, tables.fronts, this->number) {
            const front child = tables.fronts[c];
            const int32_t *places = tables.parent_places + child.start;
            const lane_array<T> terms = this->update_of(child, all_updates);
            for (int j = left; j < child.updates; j += across)
                for (int i = (w.positive ? j : 0) + top; i < child.updates; i += down) {
                    T &sum = (*this)(places[i], places[j]);
                    sum = sum + terms[i + j * child.updates];
                }
            __syncthreads();
        }
    }

    DEVICE bool outdoes(int i, int k) const
    {
        return magnitude((*this)(i, k)) > 2 * magnitude((*this)(k, k));
    }

    /* The rare part, for all the block's systems. */
    DEVICE void change_pivot(int k) const
    {
        if (!worker) {
            int best = k;
            for (int i = k + 1; i < pivots; i++)
                best = magnitude((*this)(i, k)) > magnitude((*this)(best, k)) ? i : best;
            origin(pivots) = best = outdoes(best, k) ? best : k;
            const int32_t first = origin(k);
            origin(k) = origin(best);
            origin(best) = first;
            bound_pivot(*this, (*this)(best, k));
        }
        __syncthreads();
        for (int j = worker, best = origin(pivots); j < side; j += workers) {
            const T x = (*this)(k, j);
            (*this)(k, j) = (*this)(best, j);
            (*this)(best, j) = x;
        }
        __syncthreads();
    }

    /* Both return the pivot's inverse. */
    DEVICE T take_pivot(int k) const
    {
        bool doubtful = magnitude((*this)(k, k)) < small_pivot<T>();
        for (int i = k + 1 + worker; i < pivots; i += workers)
            doubtful |= outdoes(i, k);
        if (__syncthreads_or(doubtful))
            change_pivot(k);
        return reciprocal((*this)(k, k));
    }

    DEVICE real_of<T> positive_pivot(int k) const
    {
        const real_of<T> square = real_part((*this)(k, k));
        return square > 0 ? square : 1;
    }

    DEVICE T take_positive_pivot(int k) const
    {
        if (!worker && !(real_part((*this)(k, k)) > 0))
            this->report(FAULT_NOT_POSITIVE);
        if (!worker && positive_pivot(k) < small_pivot<T>())
            this->count(&tally::small);
        return from_real<T>(1 / positive_pivot(k));
    }

    DEVICE void eliminate() const
    {
        for (int k = 0; k < pivots; k++) {
            const T inverse = w.positive ? take_positive_pivot(k) : take_pivot(k);
            for (int j = k + 1 + left; j < (w.positive ? pivots : side); j += across) {
                const T factor = -(in_pivot_row(k, j) * inverse);
                for (int i = (w.positive ? j : k + 1) + top; i < (j < pivots ? side : pivots); i += down)
                    (*this)(i, j) = add_product((*this)(i, j), (*this)(i, k), factor);
            }
            __syncthreads();
        }
    }

    /* The diagonal in shared memory stays as it is. */
    DEVICE void store_factors() const
    {
        for (int j = left; j < pivots; j += across) {
            const T pivot = w.positive ? from_real<T>(sqrt(positive_pivot(j))) : (*this)(j, j),
                    inverse = reciprocal(pivot);
            for (int i = top; i < side; i += down) {
                if (i > j)
                    (*this)(i, j) = (*this)(i, j) * inverse;
                this->factor(i, j) = i == j ? pivot : (*this)(i, j);
            }
        }
        for (int j = pivots + left; j < side && !w.positive; j += across)
            for (int i = top; i < pivots; i += down)
                this->factor(i, j) = (*this)(i, j);
        for (int i = worker; i < pivots && !w.positive; i += workers)
            this->destinations()[origin(i)] = i;
        __syncthreads();
    }

    DEVICE void store_update(void *all_updates) const
    {
        const lane_array<T> update = this->update_of(own, all_updates);
        for (int j = pivots + left * TILE_COLUMNS; j < side; j += across * TILE_COLUMNS)
            for (int i = (w.positive ? j : pivots) + top; i < side; i += down) {
                T sums[TILE_COLUMNS];
#pragma unroll
                for (int c = 0; c < TILE_COLUMNS; c++)
                    sums[c] = (*this)(i, min(j + c, side - 1));
                for (int k = 0; k < pivots; k++) {
                    const T factor = -(*this)(i, k);
#pragma unroll
                    for (int c = 0; c < TILE_COLUMNS; c++)
                        sums[c] = add_product(sums[c], factor, in_pivot_row(k, min(j + c, side - 1)));
                }
#pragma unroll
                for (int c = 0; c < TILE_COLUMNS; c++)
                    if (j + c < side)
                        update[i - pivots + (j + c - pivots) * this->updates] = sums[c];
            }
        __syncthreads();
    }
};

template <typename T>
__global__ __launch_bounds__(DIRECT_THREADS) void factor_kernel(const __grid_constant__ fronts_task task,
                                                                const block_plan plan)
{
    const int shares = task.wave.width / plan.lanes;
    for (int64_t item = blockIdx.x; item < task.stage.count * shares; item += gridDim.x) {
        const resident_front<T> f(task.wave, task.stage.jobs[item / shares], int(item % shares) * plan.lanes,
                                  plan);
        follow_last_step();
        f.assemble(task.updates);
        f.eliminate();
        f.store_factors();
        f.store_update(task.updates);
    }
}

} // namespace

template <typename T>
sheaf_status direct_kernels<T>::factor(sheaf_context *ctx, const fronts_task &task)
{
    const int side = task.stage.side;
    const size_t lane_bytes = side * side * sizeof(T) + (side + 1) * sizeof(int32_t);
    int lanes = task.wave.width;
    while (lanes > 1 && lanes * lane_bytes > ROOMY_BYTES)
        lanes /= 2;
    const int threads = threads_for(side * side * lanes / 8), workers = threads / lanes;
    const int down = min32(workers, side <= 8 ? 4 : side <= 32 ? 8 : 16);
    return launch(ctx, factor_kernel<T>,
                  {task.stage.count * (task.wave.width / lanes), threads, lanes * lane_bytes, true}, task,
                  block_plan{lanes, down, workers / down});
}

template struct direct_kernels<compiled_type>;
