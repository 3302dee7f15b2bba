/* Matrix times vector. A warp works on a tile of rows: each lane holds four sums, and reads four terms of
 * each at once. How its lanes divide into rows and terms follows from the member's shape and order, so that
 * loads are contiguous and few lanes idle. Small members get a warp each. Blocks share a large one, and where
 * its rows are long, their warps share a tile. In a short batch a lane holds fewer sums, and reads more terms
 * at once, which gives the same bits. */
#include "cuda/blas/kernels.cuh"
#include "cuda/tiles/factors.cuh"
#include "cuda/tiles/long_sum.cuh"
#include "cuda/tiles/matrix.cuh"
#include "cuda/tiles/work.cuh"

namespace
{

constexpr int THREADS = 128, MOST_WARPS = 8, MOST_SUMS = 4;
/* The warps of the block kernel that a multiprocessor runs at once. */
constexpr int RUNNING_WARPS = 16;
template <typename T>
constexpr int TERMS = sizeof(T) == 16  ? 2
                      : sizeof(T) == 8 ? 4
                                       : 8;

template <typename T>
struct gemv_operands {
    matrix<T> a, x, y;
    bool matches;

    DEVICE gemv_operands(const gemv_task &task, int64_t i, bool present, bool reads_inputs)
    {
        const members_at<3> at(i, task.a, task.x, task.y);
        matches = gemv_matches(&at.of[0], &at.of[1], &at.of[2]);
        a = matrix_of<T>(at.of[0], matches && reads_inputs);
        x = matrix_of<T>(at.of[1]);
        y = matrix_of<T>(at.of[2], present && !(matches && at.of[0].skipped));
        a.rows = column_length(y);
        if (task.x_backward)
            x = x.upside_down();
        if (task.y_backward)
            y = y.upside_down();
    }

    DEVICE void finish(int row, T sum, const product_factors<T> &combine) const
    {
        if (row < a.rows)
            y(row, 0) = matches ? combine(combine.reads_c ? y(row, 0) : T{}, sum + T{}) : not_a_number<T>();
    }
};

/* For one size of up to N: a lane per row. */
template <typename T, int N>
__global__ __launch_bounds__(THREADS) void gemv_tiny_kernel(const __grid_constant__ gemv_task task,
                                                            const work members,
                                                            const product_factors<T> combine)
{
    for_each_by_group<N>(members, [&](int64_t i, bool present) {
        const gemv_operands<T> o(task, i, present, combine.reads_inputs);
        const int lane = lane_in_group<N>();
        const T x = lane < o.a.cols ? o.x(lane, 0) : T{};
        T row[N], sum = {};
        read_row(row, o.a, lane, 0, false);
#pragma unroll
        for (int k = 0; k < N; k++)
            sum = add_product(sum, conjugate(row[k], task.a.conjugated), shuffle<N>(x, k));
        o.finish(lane, sum, combine);
    });
}

/* A warp's lanes as 2^row_bits rows by 2^term_bits terms. The contiguous side has the neighbouring lanes. If
 * LONG, each forms long sums. */
template <typename T, int SUMS = MOST_SUMS, bool LONG = false>
struct lane_grid {
    int row_bits, term_bits, row, term, first_distance;

    DEVICE lane_grid(const matrix<T> &a, bool row_major)
    {
        const int bits = min(5, bits_for(row_major ? (a.cols + TERMS<T> - 1u) / TERMS<T>
                                                   : (a.rows + MOST_SUMS - 1u) / MOST_SUMS));
        const int near = lane_in_group() & ((1 << bits) - 1), far = lane_in_group() >> bits;
        row_bits = row_major ? 5 - bits : bits;
        term_bits = 5 - row_bits;
        row = row_major ? far : near;
        term = row_major ? near : far;
        first_distance = row_major ? 1 : 1 << bits;
    }
    DEVICE int tile_rows() const { return SUMS << row_bits; }
    DEVICE int round_terms() const { return TERMS<T> << term_bits; }

    /* The sums of the tile at `top`, over part `split` of 2^split_bits parts of the terms. */
    template <int DEPTH>
    DEVICE void add_up(T (&sums)[SUMS], const gemv_operands<T> &o, bool conjugated, int top, int split,
                       int split_bits) const
    {
        const T *rows[SUMS];
        const int length = ((max(o.a.cols - 1, 0) / round_terms() >> split_bits) + 1) * round_terms(),
                  first = split * length + term;
#pragma unroll
        for (int s = 0; s < SUMS; s++) {
            rows[s] = o.a.address(top + row + (s << row_bits), first);
            sums[s] = T{};
        }
        const T *x = o.x.address(first, 0);
        const int64_t a_step = int64_t(o.a.col_step) << term_bits, x_step = int64_t(o.x.row_step)
                                                                            << term_bits;
        const int rows_left = o.a.rows - top - row;
        [[maybe_unused]] long_sum<T> totals[SUMS];
        [[maybe_unused]] int taken = 0;
#pragma unroll 1
        for (int left = min(length - term, o.a.cols - first); left > 0; left -= DEPTH << term_bits) {
            T factors[DEPTH], entries[DEPTH][SUMS];
#pragma unroll
            for (int k = 0; k < DEPTH; k++) {
                const bool inside = k << term_bits < left;
                factors[k] = inside ? *x : T{};
                x += x_step;
#pragma unroll
                for (int s = 0; s < SUMS; s++) {
                    entries[k][s] = inside && s << row_bits < rows_left ? *rows[s] : T{};
                    rows[s] += a_step;
                }
            }
#pragma unroll
            for (int e = 0; e < DEPTH * SUMS; e++)
                sums[e % SUMS] = add_product(
                    sums[e % SUMS], conjugate(entries[e / SUMS][e % SUMS], conjugated), factors[e / SUMS]);
            if constexpr (LONG) {
                const bool last = left <= DEPTH << term_bits;
                if ((taken += DEPTH) % GEMV_PART_TERMS == 0 || last)
#pragma unroll
                    for (int s = 0; s < SUMS; s++) {
                        totals[s].add(sums[s]);
                        sums[s] = last ? totals[s].total : T{};
                    }
            }
        }
#pragma unroll 1
        for (int distance = first_distance; distance < first_distance << term_bits; distance *= 2)
#pragma unroll
            for (T &sum : sums)
                sum = sum + shuffle(sum, lane_in_group() ^ distance);
    }

    /* Calls use(row of the tile, sum) once for each row. */
    template <typename F>
    DEVICE void hand_out(const T (&sums)[SUMS], F use) const
    {
#pragma unroll
        for (int s = 0; s < SUMS; s++)
            if (!term)
                use(row + (s << row_bits), sums[s]);
    }
};

template <int DEPTH, typename T, int SUMS, bool LONG>
DEVICE void multiply_tiles(const gemv_operands<T> &o, const lane_grid<T, SUMS, LONG> &lanes, bool conjugated,
                           const product_factors<T> &combine, unsigned first, unsigned step)
{
#pragma unroll 1
    for (int64_t top = int64_t(first) * lanes.tile_rows(); top < o.a.rows;
         top += int64_t(step) * lanes.tile_rows()) {
        T sums[SUMS];
        lanes.template add_up<DEPTH>(sums, o, conjugated, int(top), 0, 0);
        lanes.hand_out(sums, [&](int row, T sum) { o.finish(int(top) + row, sum, combine); });
    }
}

/* The members of a ragged batch of SMALL ones leave most of a round's loads unused. There it pays to have
 * more warps with fewer loads each, and to prefetch the later rounds. */
template <typename T, bool SMALL>
__global__ __launch_bounds__(THREADS, SMALL && sizeof(T) < 16 ? 8 : 4) void gemv_warp_kernel(
    const __grid_constant__ gemv_task task, const work members, const product_factors<T> combine)
{
    for_each_by_group<WARP_SIZE>(members, [&](int64_t i, bool) {
        const gemv_operands<T> o(task, i, true, combine.reads_inputs);
        if (SMALL)
            prefetch_matrix(o.a);
        multiply_tiles<SMALL ? TERMS<T> / 2 : TERMS<T>>(o, lane_grid<T>(o.a, task.a.row_major),
                                                        task.a.conjugated, combine, 0, 1);
    });
}

/* The warps that a member of this side keeps busy. */
__host__ DEVICE int warps_for(int side)
{
    return side <= UNSORTED_SIDE ? MOST_WARPS / 2 : MOST_WARPS;
}

/* The warps that share a tile, as a power of 2: each gets two rounds or more. Members that the warp kernel
 * could take get none, which keeps their bits, and nor do those with tiles for all. */
template <typename T, int SUMS, bool LONG>
DEVICE int split_bits(const matrix<T> &a, const lane_grid<T, SUMS, LONG> &lanes)
{
    const int rounds = a.cols / lanes.round_terms(), warps = warps_for(max(a.rows, a.cols));
    if (max(a.rows, a.cols) <= GEMV_WARP_SIDE ||
        (a.rows >= warps * MOST_SUMS << lanes.row_bits && rounds < GEMV_LONG_ROUNDS))
        return 0;
    return min(bits_for(warps), max(0, bits_for(rounds + 1) - 2));
}

template <typename T, int SUMS, bool LONG>
__global__ __launch_bounds__(WARP_SIZE *MOST_WARPS, RUNNING_WARPS / MOST_WARPS) void gemv_block_kernel(
    const __grid_constant__ gemv_task task, const work members, const product_factors<T> combine,
    const int most_shares)
{
    constexpr int DEPTH = TERMS<T> * MOST_SUMS / SUMS;
    T(*parts)[WARP_SIZE * SUMS] = shared_memory<T[WARP_SIZE * SUMS]>();
    for_each_shared<BLOCK>(members, most_shares, [&](int64_t i, bool, int share, int shares) {
        const gemv_operands<T> o(task, i, true, combine.reads_inputs);
        const lane_grid<T, SUMS, LONG> lanes(o.a, task.a.row_major);
        const int warp = threadIdx.x / WARP_SIZE, warps = blockDim.x / WARP_SIZE,
                  bits = split_bits(o.a, lanes);
        if (!bits)
            return multiply_tiles<DEPTH>(o, lanes, task.a.conjugated, combine, share * warps + warp,
                                         shares * warps);
        const int block_rows = lanes.tile_rows() * (warps >> bits);
        for (int64_t top = int64_t(share) * block_rows; top < o.a.rows; top += int64_t(shares) * block_rows) {
            T sums[SUMS];
            lanes.template add_up<DEPTH>(sums, o, task.a.conjugated,
                                         int(top) + (warp >> bits) * lanes.tile_rows(),
                                         warp & ((1 << bits) - 1), bits);
            lanes.hand_out(sums, [&](int row, T sum) { parts[warp][row] = sum; });
            __syncthreads();
            for (int row = threadIdx.x; row < block_rows; row += blockDim.x) {
                T sum = {};
                for (int split = 0; split < 1 << bits; split++)
                    sum = sum + parts[(row / lanes.tile_rows() << bits) + split][row % lanes.tile_rows()];
                o.finish(int(top) + row, sum, combine);
            }
            __syncthreads();
        }
    });
}

} // namespace

template <typename T>
sheaf_status blas_kernels<T>::gemv(sheaf_context *ctx, const gemv_task &task)
{
    const view &a = task.a;
    const product_factors<T> combine(task);
    if (!task.y.rows)
        return SHEAF_OK;
    if (!view_is_ragged(&a) && task.y.rows <= 16 && view_bound(&a) <= 16)
        return with_class<4, 8, 16>(view_bound(&a), [&](auto size) {
            return launch(ctx, gemv_tiny_kernel<T, size.value>,
                          {divide_up(a.count, THREADS / size.value), THREADS}, task, all_members(a), combine);
        });
    /* One launch for all larger members, longest first, leaves the shortest tail. */
    constexpr int CLASSES[] = {GEMV_WARP_SIDE, 16384};
    return for_each_class(ctx, a, UNSORTED_SIDE, CLASSES, [&](const work &members, int side) {
        const int warps = warps_for(side);
        /* The blocks that each member can have, with all running at once. */
        const int64_t idle_shares = RUNNING_WARPS * gpu_of(ctx).multiprocessors / (members.count * warps);
        if (side <= (idle_shares ? SMALL_SIDE : GEMV_WARP_SIDE))
            return launch(ctx,
                          view_is_ragged(&a) && side <= SMALL_SIDE ? gemv_warp_kernel<T, true>
                                                                   : gemv_warp_kernel<T, false>,
                          shape_for(ctx, members, divide_up(members.count, THREADS / WARP_SIZE), THREADS, 0),
                          task, members, combine);
        const int64_t rows = min32(side, a.rows), bytes = rows * min32(side, a.cols) * sizeof(T);
        const auto tiles = [&](int sums) { return divide_up(rows, a.row_major ? sums : WARP_SIZE * sums); };
        int sums = MOST_SUMS;
        while (sums > 1 && !a.row_major && tiles(sums / 2) <= idle_shares)
            sums /= 2;
        const int64_t wanted = max64(bytes / (warps * GEMV_WARP_BYTES),
                                     min64(idle_shares, bytes / (warps * GEMV_WARP_BYTES / 8)));
        const int most_shares = int(max64(1, min64(wanted, tiles(sums))));
        return with_class<1, 2, MOST_SUMS>(sums, [&](auto size) {
            return launch(ctx,
                          min32(side, a.cols) > PLAIN_GEMV_TERMS<T> ? gemv_block_kernel<T, size.value, true>
                                                                    : gemv_block_kernel<T, size.value, false>,
                          shape_for(ctx, members, members.count * most_shares, WARP_SIZE * warps,
                                    warps * WARP_SIZE * sums * sizeof(T)),
                          task, members, combine, most_shares);
        });
    });
}

template struct blas_kernels<compiled_type>;
