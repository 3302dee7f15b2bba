/* The bidiagonal reduction of a few matrices, each by a team of blocks. A block owns every so many columns,
 * and keeps them in shared memory if they fit. Each has its own copy of the next column, and so of the left
 * reflector. The right one needs a sum over all columns, of each times its entry in the top row. The blocks
 * publish their parts of that, and each adds up some of its rows: two meetings a step. */
#include "cuda/spectral/kernels.cuh"
#include "cuda/spectral/reduce.cuh"

namespace
{

constexpr int THREADS = GROUP_THREADS, COUNT_PITCH = 32;

struct team {
    int *arrivals;
    int rank, size, expected = 0;

    DEVICE void arrive()
    {
        __syncthreads();
        expected += size;
        if (size > 1 && !threadIdx.x)
            add_and_release(arrivals, 1);
    }
    DEVICE void await() const
    {
        while (size > 1 && !threadIdx.x && acquire(arrivals) < expected)
            continue;
        __syncthreads();
    }
};

/* For one of the block's columns. Step k makes it a + u·w + factor·v, where the first term is the last
 * step's. */
template <typename T>
struct column_state {
    T u, factor, weight; /* the last is its lifted entry in row k, if it lies past column k + 1 */
};

template <typename T>
struct spread_reduction {
    using R = real_of<T>;
    /* Row k is held times this, so that few of its squares underflow. */
    static constexpr R LIFT = exponents<T>::wide ? 0x1p400 : 0x1p40;

    int n, most_cols;
    T *v, *w;
    column_state<T> *states;
    matrix<T> own; /* the block's columns */

    __host__ DEVICE spread_reduction(room<T> &space, int order, int blocks)
        : n(order), most_cols((order + blocks - 1) / blocks), v(space.take(n)), w(space.take(n)),
          states(space.template take<column_state<T>>(3 * most_cols))
    {
    }

    /* The team's memory has each block's parts, their sums, and the next column twice. */
    static __host__ DEVICE int64_t exchange_elements(int order, int blocks)
    {
        return int64_t(blocks + 3) * order;
    }

    DEVICE void find_factors(int k, int first, T tau) const
    {
#pragma unroll 1
        for (int c = first + threadIdx.x / WARP_SIZE; c < own.cols; c += THREADS / WARP_SIZE) {
            const T u = states[c].u;
            T sum = {};
            walk<8>(own.address(0, c), 1, k + lane_in_group(), n, WARP_SIZE, [&](int i, auto &x) {
#pragma unroll
                for (int e = 0; e < int(sizeof x / sizeof *x); e++)
                    sum = add_product(sum, conjugate(v[i + e * WARP_SIZE]),
                                      add_product(x[e], w[i + e * WARP_SIZE], u));
                return false;
            });
            const T factor = -(conjugate(tau) * lane_sum(sum, WARP_SIZE));
            if (!lane_in_group()) {
                states[c].factor = factor;
                states[c].weight = (add_product(own(k, c), w[k], u) + factor) * LIFT;
            }
        }
        __syncthreads();
    }

    /* `next` is NULL unless the first of these columns is column k + 1. In row k the parts are squares. */
    DEVICE void update_columns(int k, int first, T *parts, T *next) const
    {
#pragma unroll 1
        for (int i = k + threadIdx.x; i < n; i += THREADS) {
            const T from_right = w[i], from_left = v[i];
            const auto updated = [&](T x, const column_state<T> &s) {
                return i == k ? s.weight : add_product(add_product(x, from_right, s.u), from_left, s.factor);
            };
            if (next)
                next[i] = updated(own(i, first), states[first]);
            T sum = {};
            walk<8>(own.address(i, 0), own.col_step, first + (next != nullptr), own.cols, 1,
                    [&](int c, auto &x) {
#pragma unroll
                        for (int e = 0; e < int(sizeof x / sizeof *x); e++) {
                            const column_state<T> s = states[c + e];
                            x[e] = updated(x[e], s);
                            sum = add_product(sum, conjugate(s.weight), x[e]);
                        }
                        return i != k;
                    });
            parts[i] = sum;
        }
    }

    /* Eight lanes share a row. */
    DEVICE void add_up_parts(const team &all, int k, const T *parts, T *sums) const
    {
        constexpr int LANES = 8;
        const int share = (n - k + all.size - 1) / all.size, top = k + all.rank * share,
                  end = min(n, top + share);
#pragma unroll 1
        for (int i = top + threadIdx.x / LANES; i - lane_in_group() / LANES < end; i += THREADS / LANES) {
            T sum = {};
#pragma unroll 4
            for (int block = lane_in_group<LANES>(); i < end && block < all.size; block += LANES)
                sum = sum + parts[int64_t(block) * n + i];
            sum = lane_sum(sum, LANES);
            if (i < end && !lane_in_group<LANES>())
                sums[i] = sum;
        }
    }

    /* Finds the right reflector, and from it w, each u, and in v the next column. */
    DEVICE reflector<T> reflect_row(int k, int first, const T *sums, const T *next) const
    {
        const int own_row = min(k + 1 + int(threadIdx.x), n - 1);
        T entry = next[own_row], sum = sums[own_row];
        const bool vanishes = add_square(real_part(sums[k]), next[k]) < squares<R>::least;
        const reflector<T> h(vanishes ? T{} : next[k], vanishes ? 0 : real_part(sums[k]));
#pragma unroll 1
        for (int i = k + 1 + threadIdx.x; i < n; i += THREADS) {
            w[i] = -(conjugate(h.tau) * add_product(entry, conjugate(h.scale), sum));
            v[i] = entry + w[i];
            if (i + THREADS < n)
                entry = next[i + THREADS], sum = sums[i + THREADS];
        }
        for (int c = first + threadIdx.x; c < own.cols; c += THREADS)
            states[c].u = states[c].weight * h.scale;
        return h;
    }

    DEVICE void reduce(team &all, const reduction<T> &o, T *exchange) const
    {
        const thread_group<false> block = whole_block();
        const auto keep_right = [&](int k) {
            for (int c = threadIdx.x; c < own.cols; c += THREADS) {
                const int j = c * all.size + all.rank;
                o.keep_right(j, k, j > k ? conjugate(states[c].u) : from_real<T>(j == k));
            }
        };
        T *const sums = exchange + int64_t(all.size) * n;
        block.share(0, n, [&](int i) { v[i] = o.f(i, 0), w[i] = T{}; });
        block.share(0, own.cols, [&](int c) { states[c].u = T{}; });
#pragma unroll 1
        for (int k = 0; k < n; k++) {
            const reflector<T> down = make_reflector(block, v, k, n);
            const int first = (k - all.rank + all.size) / all.size;
            T *const next = sums + (1 + k % 2) * n;
            find_factors(k, first, down.tau);
            update_columns(k, first, exchange + int64_t(all.rank) * n,
                           first < own.cols && (k + 1) % all.size == all.rank ? next : nullptr);
            all.arrive();
            keep_right(k);
            all.await();
            add_up_parts(all, k, exchange, sums);
            all.arrive();
            const bool keeps = k % all.size == all.rank;
            block.share(k, keeps ? n : 0, [&](int i) { o.f(i, k) = v[i]; });
            all.await();
            const reflector<T> across = k + 1 < n ? reflect_row(k, first, sums, next) : reflector<T>(T{}, 0);
            if (keeps && !threadIdx.x) {
                o.d(k, 0) = down.beta;
                o.e(k, 0) = across.beta * (1 / LIFT);
                o.left_tau(k, 0) = down.tau;
                o.right_tau(k, 0) = conjugate(across.tau);
            }
        }
    }
};

template <typename T, bool RESIDENT>
__global__ __launch_bounds__(THREADS) void reduce_spread_kernel(const __grid_constant__ reduce_task task,
                                                                const int blocks, int *const counts,
                                                                T *const exchanges)
{
    const int n = task.f.rows, number = blockIdx.x / blocks;
    team all = {counts + number * COUNT_PITCH, int(blockIdx.x) % blocks, blocks};
    room<T> space = {shared_memory<T>() + PARTIAL_BYTES / sizeof(T)};
    spread_reduction<T> s(space, n, blocks);
#pragma unroll 1
    for (int64_t i = number; i < task.f.count; i += gridDim.x / blocks) {
        const reduction<T> o = reduction_of<T>(task, i, true);
        const matrix<T> columns = {o.f.address(0, all.rank), n, (n - all.rank + blocks - 1) / blocks, 1,
                                   o.f.col_step * blocks};
        s.own = columns;
        if (RESIDENT) {
            s.own = {space.take(0), n, columns.cols, 1, n};
            whole_block().cover(
                columns, [&](int row, int c) { start_copy(s.own.address(row, c), columns.address(row, c)); });
            await_copies();
        }
        s.reduce(all, o, exchanges + number * s.exchange_elements(n, blocks));
        __syncthreads();
    }
}

template <typename T>
int64_t shared_bytes(int order, int blocks, bool resident)
{
    room<T> space = {};
    const spread_reduction<T> s(space, order, blocks);
    return PARTIAL_BYTES + (space.used + resident * int64_t(order) * s.most_cols) * sizeof(T);
}

} // namespace

/* A block has a column for each warp at least. */
template <typename T>
int spectral_kernels<T>::reducing_team(const gpu &device, const view &f)
{
    const int blocks =
        int(max64(1, min64(device.multiprocessors / f.count, divide_up(f.rows, THREADS / WARP_SIZE))));
    return shared_bytes<T>(f.rows, blocks, false) <= device.shared_limit ? blocks : 0;
}

template <typename T>
sheaf_status spectral_kernels<T>::reduce_spread(sheaf_context *ctx, const reduce_task &task)
{
    const gpu &device = gpu_of(ctx);
    const int n = task.f.rows, blocks = reducing_team(device, task.f);
    const int64_t teams = min64(task.f.count, device.multiprocessors / blocks);
    const bool resident = shared_bytes<T>(n, blocks, true) <= device.shared_limit;
    const workspace_scope scope(ctx);
    void *counts = nullptr, *exchanges = nullptr;
    TRY(workspace_take(ctx, teams * COUNT_PITCH * sizeof(int), &counts));
    TRY(workspace_take(ctx, teams * spread_reduction<T>::exchange_elements(n, blocks) * sizeof(T),
                       &exchanges));
    TRY(fill_bytes(ctx, counts, 0, teams * COUNT_PITCH * sizeof(int)));
    return launch(ctx, resident ? reduce_spread_kernel<T, true> : reduce_spread_kernel<T, false>,
                  {.blocks = teams * blocks,
                   .threads = THREADS,
                   .shared_bytes = size_t(shared_bytes<T>(n, blocks, resident)),
                   .together = true},
                  task, blocks, static_cast<int *>(counts), static_cast<T *>(exchanges));
}

template struct spectral_kernels<compiled_type>;
