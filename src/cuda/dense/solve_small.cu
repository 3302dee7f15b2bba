/* Fused solves, inverses and determinants of up to 32 rows. A group of lanes factors in registers and puts
 * the factors into a tile in shared memory. A few right-hand sides are then solved with a row per lane, and
 * more with a column per lane. */
#include "cuda/dense/cholesky.cuh"
#include "cuda/dense/eliminate.cuh"
#include "cuda/dense/outcome.cuh"
#include "cuda/dense/probe.cuh"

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

    /* Returns the failure. */
    DEVICE int factor(const matrix<T> &a, const view &batch)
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
            return failure;
        } else {
            pivot_record record;
            const row_place place = eliminate(row, small_team<W, N>(tile), lane, order, first, order,
                                              pivot_rule<T>(true), record, 0);
            int *origins = reinterpret_cast<int *>(tile + N * PITCH);
            __syncwarp();
            write_row<PITCH>(row, factors, place.position, first, false);
            origins[lane < order ? place.position : lane] = lane;
            __syncwarp();
            origin = origins[lane];
            swapped = place.swapped_with != lane;
            return record.failure;
        }
    }

    DEVICE T pivot() const
    {
        return tile[min(lane_in_group<W>(), N - 1) * (PITCH + 1)];
    }

    static DEVICE void probe_step(row_probe<T> &probe, int j, T entry, bool reached)
    {
        const T known = shuffle<W>(probe.unknown(), j);
        if (reached)
            probe.subtract(entry, known);
    }

    DEVICE row_probe<T> probe_alone() const
    {
        const int lane = lane_in_group<W>();
        row_probe<T> probe = probe_for(pivot(), make_divisor(pivot()));
#pragma unroll
        for (int j = N - 1; j > 0; j--)
            probe_step(probe, j, tile[j * PITCH + lane], lane < j && j < order);
        return probe;
    }

    /* Turns the factorization's failure, or 0, into the solve's failure or doubt. For the whole warp. */
    DEVICE int judge(const solve_task &task, int64_t i, int failure, const row_probe<T> &probe) const
    {
        const int lane = lane_in_group<W>();
        const bool judged = lane < order && !failure, passes = probe.passes(min(order, N), POSITIVE);
        const T *column = tile + min(lane, N - 1) * PITCH;
        const real_of<T> least = POSITIVE || N <= FIRST_GROWING_PIVOT
                                     ? 0
                                     : least_entry(lane, order, probe.pivot, column[0], column[1]);
        if (__builtin_expect(!__any_sync(ALL_LANES, failure || (judged && (!passes || least > 0))), true))
            return 0;

        const bool grown = group_ballot<W>(judged && least > 0 && has_grown(task.a, i, lane, least));
        const bool stands_out = group_ballot<W>(judged && !passes);
        failure = grown ? doubt_about(order) : doubt_after(failure, order, POSITIVE, IS_DOUBLE);
        if (stands_out && !failure) {
            char *room =
                reinterpret_cast<char *>(shared_memory<T>() + SMALL_THREADS<W> / W * TILE_SIZE<T, N>) +
                threadIdx.x / W * examining_bytes(N, IS_COMPLEX);
            if (lane < order)
                origins_in(room, order)[lane] = origin;
            failure = examine_closely < POSITIVE
                          ? kept::CHOLESKY
                          : kept::LU > (task, i, matrix<T>{tile, order, order, 1, PITCH}, room, W);
        }
        __syncwarp();
        return failure;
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
            substitute_across_lanes<N, W, true>(column, order, entry,
                                                [&](T v) { return POSITIVE ? by(v) : v; });
            substitute_across_lanes<N, W, false>(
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

template <typename T, int N, bool POSITIVE, bool MANY>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>(MANY ? 16 : 0)) void solve_small_kernel(
    const __grid_constant__ solve_task task, const work members)
{
    constexpr int W = LANES<N>;
    for_each_by_group<W>(members, [&](int64_t i, bool present) {
        const solve_operands<T> o(task, i, present);
        const int lane = lane_in_group<W>();
        const T head = !MANY && lane < o.a.rows && o.x.cols ? o.x(lane, 0) : T{};
        small_factors<T, N, POSITIVE> factors = {group_memory<W, T>(TILE_SIZE<T, N>), o.a.rows};
        const int singular = factors.factor(o.a, task.a);
        int failure = o.failure ? o.failure : singular;

        if (MANY && !POSITIVE && task.goal == GOAL_DETERMINANT) {
            determinant<T> product;
            if (lane < o.a.rows)
                product.multiply(factors.pivot(), factors.swapped);
            product.template store<W>(task, i, failure, o.owned);
        } else {
            const auto trusts = [&](const row_probe<T> &probe) {
                failure = factors.judge(task, i, singular, probe) | o.failure;
                return !failure;
            };
            matrix<T> x = o.x;
            x.cols = (MANY && !trusts(factors.probe_alone())) || failure || !x.rows ? 0 : x.cols;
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
    });
}

} // namespace

template <typename T>
sheaf_status kernels<T>::solve_small(sheaf_context *ctx, const solve_task &task, const work &members,
                                     int side)
{
    const auto run = [&](auto size, auto many) {
        constexpr int N = size.value;
        const int elements = TILE_SIZE<T, N> + int(examining_bytes(N, IS_COMPLEX) / sizeof(T));
        return launch(ctx,
                      task.positive ? solve_small_kernel<T, N, true, many.value>
                                    : solve_small_kernel<T, N, false, many.value>,
                      small_shape<T, LANES<N>>(ctx, members, members.count, elements), task, members);
    };
    if (task.goal == GOAL_SOLUTION && task.x.cols <= FEW_COLUMNS)
        return with_factor_class(side, [&](auto size) { return run(size, constant<false>{}); });
    return with_small_class(side, [&](auto size) { return run(size, constant<true>{}); });
}

template struct kernels<compiled_type>;
