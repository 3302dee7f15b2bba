/* Fused solves, inverses and determinants of up to 32 rows. A group of lanes factors in registers and puts
 * the factors into a tile in shared memory. A few right-hand sides are then solved with a row per lane, and
 * more with a column per lane. */
#include "cuda/factor/cholesky.cuh"
#include "cuda/factor/eliminate.cuh"
#include "cuda/factor/outcome.cuh"
#include "cuda/factor/probe.cuh"
#include "cuda/factor/redo.cuh"

namespace
{

/* Both triangles of a factorization in one column-major tile, as lane i of the group sees them. */
template <typename T, int N, bool POSITIVE>
struct small_factors {
    static constexpr int W = LANES<N>, PITCH = LINE_PITCH<T, N>;
    T *tile;
    int order;
    int origin = lane_in_group<W>(); /* the row of A that came to position i */
    bool swapped = false;
    bool stands_out = false; /* see has_outstanding_row */

    /* Returns the failure, which is `earlier` for an empty matrix. */
    DEVICE int factor(const matrix<T> &a, const view &batch, int earlier)
    {
        const int lane = lane_in_group<W>(), first = N - order;
        const matrix<T> factors = {tile, order, order, 1, PITCH};
        T row[N];
        load_rows<W>(row, a, first, POSITIVE, needs_transposing<T, N>(batch) ? tile : nullptr);
        if constexpr (POSITIVE) {
#pragma unroll
            for (int k = 0; k < N; k++)
                row[k] = conjugate(row[k], batch.conjugated);
            const int failure = cholesky_across_lanes<W, false>(row, first, tile).for_solve();
            __syncwarp();
            write_row<PITCH>(row, factors, lane, first, true);
#pragma unroll
            for (int k = 0; k < N; k++)
                row[k] = conjugate(row[k]);
            write_row<1>(row, factors.transposed(), lane, first, true);
            __syncwarp();
            return failure | earlier;
        } else {
            float largest = 0;
#pragma unroll
            for (int k = 0; k < N; k++)
                largest = widen(largest, row[k]);
            largest = computed_now(largest); /* or the row as it was would stay in registers */
            pivot_record record = {computed_now(earlier)};
            const row_place place = eliminate<true>(row, small_pivoting<W, N>(tile), lane, order, first,
                                                    order, pivot_rule<T>(true), record, 0);
            int *origins = reinterpret_cast<int *>(tile + N * PITCH);
            __syncwarp();
            write_row<PITCH>(row, factors, place.position, first, false);
            origins[lane < order ? place.position : lane] = lane;
            __syncwarp();
            origin = origins[lane];
            swapped = place.swapped_with != lane;
            const auto pivot_at = [&](int k) { return tile[k * (PITCH + 1)]; };
            const bool rising = is_below_later_pivot<W, T>(lane, order, pivot_at);
            const T own_pivot = pivot_at(max(place.position, 0));
            stands_out = (group_ballot<W>(lane < order && swapped) && rising) |
                         has_outgrown<T>(widen(place.eliminated, own_pivot), largest) |
                         has_sunk(own_pivot, place.eliminated);
            return record.failure;
        }
    }

    DEVICE T pivot() const
    {
        return tile[min(lane_in_group<W>(), N - 1) * (PITCH + 1)];
    }

    static DEVICE void probe_step(row_probe<T> &probe, int j, T entry, bool reached)
    {
        const T known = shuffle_roughly<W>(probe.unknown(), j);
        if (reached)
            probe.subtract(entry, known);
    }

    DEVICE row_probe<T> probe_alone() const
    {
        const int lane = lane_in_group<W>();
        row_probe<T> probe = probe_for(pivot(), make_divisor(pivot()));
#pragma unroll(N <= 16 ? N : 4)
        for (int j = N - 1; j > 0; j--)
            probe_step(probe, j, tile[j * PITCH + lane], lane < j && j < order);
        return probe;
    }

    /* Turns the factorization's failure, or 0, into the solve's failure or doubt, by the pivots alone. */
    DEVICE int judge_pivots(const solve_task &task, int64_t i, int failure) const
    {
        if constexpr (!POSITIVE && N > FIRST_GROWING_PIVOT) {
            const int lane = lane_in_group<W>();
            const T *column = tile + min(lane, N - 1) * PITCH;
            const bool open = lane < order && may_have_grown(lane, order, pivot(), column[0], column[1]);
            if (group_ballot<W>(__builtin_expect(open, false) && has_grown(task, i, lane, pivot())) &&
                !failure)
                failure = order;
        }
        return order ? doubt_after(failure, order, POSITIVE, IS_DOUBLE) : failure;
    }

    DEVICE bool has_uneven_upper() const
    {
        const int lane = lane_in_group<W>();
        unsigned largest = 0;
#pragma unroll(N <= 16 ? N : 4)
        for (int j = 0; j < N; j++)
            if (lane <= j && j < order)
                largest = max(largest, high_bits(tile[j * PITCH + lane]));
        largest = group_max<W>(largest);
        return group_ballot<W>(lane < order && is_uneven<T>(largest, high_bits(pivot())));
    }

    DEVICE bool passes(const row_probe<T> &probe) const
    {
        return !group_ballot<W>(lane_in_group<W>() < order && (stands_out || !probe.passes(N, POSITIVE)));
    }

    /* The rooms follow the block's tiles. */
    DEVICE int examine(const solve_task &task, int64_t i) const
    {
        char *room = reinterpret_cast<char *>(shared_memory<T>() + SMALL_THREADS<W> / W * TILE_SIZE<T, N>) +
                     threadIdx.x / W * examining_bytes(N, IS_COMPLEX);
        if (lane_in_group<W>() < order)
            origins_in(room, order)[lane_in_group<W>()] = origin;
        const int doubt = order ? examine_closely < POSITIVE
                                      ? kept::CHOLESKY
                                      : kept::LU > (task, i, matrix<T>{tile, order, order, 1, PITCH}, room, W)
                                : 0;
        __syncwarp();
        return doubt;
    }

    /* Each returns whether this lane's part of X is finite. `head` is the lane's row of the first column. The
     * probe goes with that column, and nothing is stored unless trusts(probe). */
    template <typename F>
    DEVICE bool solve_few(matrix<T> x, T head, F trusts) const
    {
        const int lane = lane_in_group<W>();
        const divisor<T> by = make_divisor(pivot());
        const auto entry = [&](int j) { return tile[j * PITCH + lane]; };
        bool finite = true;
#pragma unroll 1
        for (int c = 0, cols = max(warp_max(x.cols), 1); c < cols; c++) {
            T column[1] = {shuffle<W>(c && lane < order && c < x.cols ? x(lane, c) : head, origin)};
            row_probe<T> probe = probe_for(pivot(), by);
            substitute_across_lanes<N, W, true, false>(column, order, entry,
                                                       [&](T v) { return POSITIVE ? by(v) : v; });
            substitute_across_lanes<N, W, false, false>(
                column, order, entry, by,
                [&](int j, T factor, bool reached) { probe_step(probe, j, factor, reached); });
            if (!c && !trusts(probe))
                x.cols = 0;
            if (lane < order && c < x.cols) {
                x(lane, c) = column[0];
                finite &= is_finite(column[0]);
            }
        }
        return finite;
    }

    DEVICE bool solve_many(const matrix<T> &x, bool inverse, bool by_columns) const
    {
        const int lane = lane_in_group<W>(), cols = warp_max(x.cols);
        const tile_diagonal<N, PITCH, T> divide = {tile};
        divide.set(lane, make_divisor(pivot()));
        __syncwarp();
        bool finite = true;
#pragma unroll 1
        for (int64_t start = 0; start < cols; start += W) {
            const matrix<T> strip = x.block(0, min64(start, x.cols), order, W);
            T column[N];
#pragma unroll
            for (int k = 0; k < N; k++) {
                const int from = shuffle<W>(origin, k);
                column[k] = inverse                          ? from_real<T>(from == lane)
                            : k < order && lane < strip.cols ? strip(from, lane)
                                                             : T{};
            }
            substitute_in_thread<PITCH, true>(column, tile, 0, order,
                                              [&](int j, T v) { return POSITIVE ? divide(j, v) : v; });
            substitute_in_thread<PITCH, false>(column, tile, 0, order, divide);
#pragma unroll
            for (int k = 0; k < N; k++)
                finite &= k >= order || lane >= strip.cols || is_finite(column[k]);
            /* After the last strip the tile is free to transpose through. */
            store_rows<W>(column, strip.transposed(), lane, 0, false,
                          by_columns && start + W >= cols ? tile : nullptr);
        }
        return finite;
    }
};

/* Returns whether the member is left in doubt. */
template <typename T, int N, bool POSITIVE, bool MANY, pass PASS>
DEVICE bool solve_member(const solve_task &task, int64_t i, bool present, const solve_operands<T> &o)
{
    constexpr int W = LANES<N>;
    const int lane = lane_in_group<W>();
    const T head = !MANY && lane < o.a.rows && o.x.cols ? o.x(lane, 0) : T{};
    small_factors<T, N, POSITIVE> factors = {group_memory<W, T>(TILE_SIZE<T, N>), o.a.rows};
    int failure = factors.factor(o.a, task.a, o.failure);

    if (MANY && !POSITIVE && PASS == pass::HASTY && task.goal == GOAL_DETERMINANT) {
        failure = determinant_doubt(failure, o.a.rows, factors.has_uneven_upper());
        determinant<T> product;
        if (lane < o.a.rows)
            product.multiply(factors.pivot(), factors.swapped);
        product.template store<W>(task, i, failure, o.owned);
    } else {
        failure = PASS == pass::HASTY ? factors.judge_pivots(task, i, failure) : factors.examine(task, i);
        const auto trusts = [&](const row_probe<T> &probe) {
            if (PASS == pass::HASTY && !factors.passes(probe) && !failure)
                failure = STANDS_OUT;
            return !failure;
        };
        if (MANY && PASS == pass::HASTY)
            trusts(factors.probe_alone());
        matrix<T> x = o.x;
        x.cols = failure || !x.rows ? 0 : x.cols;
        const bool finite = MANY ? factors.solve_many(x, task.goal == GOAL_INVERSE, !task.x.row_major)
                                 : factors.solve_few(x, head, trusts);
        if (group_ballot<W>(!finite))
            failure = SHEAF_INFO_NOT_FINITE;
        __syncwarp();
        if (failure && !is_doubt(failure))
            fill_with_nan(o.x, lane, W);
    }
    if (present && lane == 0)
        report_failure(&task.report, i, failure);
    return is_doubt(failure);
}

/* The block's doubts are settled here, since a second kernel would add half to a small call's time. The warps
 * that get `room` bytes of the block's shared memory take them in turn. */
struct redo_plan {
    int warps, room;
};

__device__ __noinline__ void redo_members(const solve_task &task, const work &members, int per_block,
                                          redo_plan plan)
{
    const int warp = threadIdx.x / WARP_SIZE, lane = lane_in_group();
    const int64_t length = warp < plan.warps ? members.length() : 0;
#pragma unroll 1
    for (int64_t first = int64_t(blockIdx.x) * per_block; first < length;
         first += int64_t(gridDim.x) * per_block) {
        const bool own = lane < per_block && first + lane < length && lane % plan.warps == warp;
        const int info = own ? task.report.info[members[first + lane]] : 0;
#pragma unroll 1
        for (unsigned open = warp_ballot(is_doubt(info)); open; open &= open - 1)
            settle_doubt(task, members[first + __ffs(open) - 1], shuffle(info, __ffs(open) - 1),
                         shared_memory<char>() + warp * plan.room, WARP_SIZE);
    }
}

template <typename T, int N, bool POSITIVE, bool MANY>
DEVICE void solve_with_care(const solve_task &task, const work &members, redo_plan plan)
{
    for_each_by_group<LANES<N>>(members, [&](int64_t i, bool present) {
        present = present && task.report.info[i] == STANDS_OUT;
        if (any_lane(present))
            solve_member<T, N, POSITIVE, MANY, pass::CAREFUL>(task, i, present, {task, i, present});
    });
    __syncthreads();
    redo_members(task, members, blockDim.x / LANES<N>, plan);
}

template <typename T, int N, bool POSITIVE, bool MANY>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>(MANY ? 16 : 0)) void solve_small_kernel(
    const __grid_constant__ solve_task task, const __grid_constant__ work members, const even_operands even,
    const redo_plan plan)
{
    bool open = false;
    for_each_by_group<LANES<N>>(members, [&](int64_t i, bool present) {
        open |= solve_member<T, N, POSITIVE, MANY, pass::HASTY>(task, i, present, {task, even, i, present});
    });
    if (__syncthreads_or(open))
        solve_with_care<T, N, POSITIVE, MANY>(task, members, plan);
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::solve_small(sheaf_context *ctx, const solve_task &task, const work &members,
                                            int side)
{
    const auto run = [&](auto size, auto many) {
        constexpr int N = size.value;
        const int elements = TILE_SIZE<T, N> + int(examining_bytes(N, IS_COMPLEX) / sizeof(T));
        launch_shape shape = small_shape<T, LANES<N>>(ctx, members, members.count, elements);
        const int room = int(redo_bytes(task.a.type, task.goal, side, task.x.cols));
        shape.shared_bytes = max64(shape.shared_bytes, room);
        const redo_plan plan = {min32(shape.threads / WARP_SIZE, int(shape.shared_bytes / room)), room};
        return launch(ctx,
                      task.positive ? solve_small_kernel<T, N, true, many.value>
                                    : solve_small_kernel<T, N, false, many.value>,
                      shape, task, members, even_operands(task), plan);
    };
    if (task.goal == GOAL_SOLUTION && task.x.cols <= FEW_COLUMNS)
        return with_factor_class(side, [&](auto size) { return run(size, constant<false>{}); });
    return with_small_class(side, [&](auto size) { return run(size, constant<true>{}); });
}

template struct factor_kernels<compiled_type>;
