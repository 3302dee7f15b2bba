/* getrs and potrs of up to 32 rows with a few right-hand sides, in one pass over the factors. A lane holds a
 * row of both triangles. The bits are those of the separate steps. */
#include "cuda/factor/kernels.cuh"
#include "cuda/tiles/small.cuh"
#include "cuda/tiles/substitute.cuh"

namespace
{

/* The first members, and the elements from each to the next. */
template <typename T>
struct strided {
    member first;
    int64_t stride;

    explicit strided(const view &v) : first(view_member(&v, 0)), stride(v.stride) {}
    DEVICE matrix<T> operator[](int64_t i) const
    {
        matrix<T> m = matrix_of<T>(first);
        m.data += i * stride;
        return m;
    }
};

/* The row that the swaps bring to this lane's position, given the lane's own pivot from 0. */
template <int N>
DEVICE int trace_origin(int pivot)
{
    int row = lane_in_group<N>();
#pragma unroll
    for (int j = N - 1; j >= 0; j--) {
        const int other = shuffle<N>(pivot, j);
        row = row == j ? other : row == other ? j : row;
    }
    return row;
}

/* Cholesky's L goes through the tile, whose columns are then the rows of its adjoint. */
template <bool POSITIVE, int N, typename T>
DEVICE T load_factors(T (&row)[N], const matrix<T> &a, bool conjugated, T *tile)
{
    const int lane = lane_in_group<N>();
    const T diagonal = lane < a.rows ? conjugate(a(lane, lane), conjugated) : from_real<T>(1);
    if constexpr (POSITIVE) {
        __syncwarp();
        start_tile<N>(tile, ODD_PITCH<N>, a, true);
        await_tiles();
#pragma unroll
        for (int k = 0; k < N; k++)
            row[k] = conjugate(tile[k < lane ? k * ODD_PITCH<N> + lane : lane * ODD_PITCH<N> + k], k > lane);
    } else
        load_rows<N>(row, a, 0, false, tile);
#pragma unroll
    for (int k = 0; k < N; k++)
        row[k] = conjugate(row[k], conjugated);
    return diagonal;
}

template <typename T, int N, bool POSITIVE>
__global__ __launch_bounds__(SMALL_THREADS<N>, small_blocks<T, N>()) void substitute_kernel(
    const strided<T> factors, const strided<int32_t> swaps, const strided<T> sides, const work members,
    const bool transposed, const bool conjugated, const bool through_tile)
{
    for_each_by_group<N>(members, [&](int64_t i, bool present) {
        const int lane = lane_in_group<N>();
        const matrix<T> a = factors[i], b = sides[i];
        const matrix<int32_t> pivots = swaps[i];
        const bool inside = lane < a.rows;
        const int pivot = inside && pivots.rows ? int(pivots(lane, 0) - 1u) : lane;
        T head = inside ? b(lane, 0) : T{}, row[N];
        const T diagonal = load_factors<POSITIVE>(
            row, a, conjugated, through_tile ? group_memory<N, T>(TILE_SIZE<T, N>) : nullptr);
        const bool valid = !group_ballot<N>(inside && unsigned(pivot) >= unsigned(a.rows));
        const int origin = POSITIVE ? lane : trace_origin<N>(valid ? pivot : lane);
        const T one = from_real<T>(1);
        const divisor<T> down = make_divisor(POSITIVE || transposed ? diagonal : one),
                         up = make_divisor(POSITIVE     ? conjugate(diagonal)
                                           : transposed ? one
                                                        : diagonal);
        const auto entry = [&](int j) { return row[j]; };
#pragma unroll 1
        for (int c = 0; c < b.cols; c++) {
            T x[1] = {shuffle<N>(head, transposed ? lane : origin)};
            head = inside && c + 1 < b.cols ? b(lane, c + 1) : T{};
            substitute_across_lanes<N, N, true>(x, a.rows, entry, down);
            substitute_across_lanes<N, N, false>(x, a.rows, entry, up);
            if (present && inside)
                b(transposed ? origin : lane, c) = valid ? x[0] : not_a_number<T>();
        }
    });
}

} // namespace

template <typename T>
sheaf_status factor_kernels<T>::substitute(sheaf_context *ctx, const substitute_task &task)
{
    return with_small_class(task.a.rows, [&](auto size) {
        constexpr int N = size.value;
        const work members = all_members(task.b);
        const bool through_tile = task.positive || needs_transposing<T, N>(task.a);
        return launch(ctx, task.positive ? substitute_kernel<T, N, true> : substitute_kernel<T, N, false>,
                      small_shape<T, N>(ctx, members, members.count, through_tile ? TILE_SIZE<T, N> : 0),
                      strided<T>(task.a), strided<int32_t>(task.pivots), strided<T>(task.b), members,
                      task.transposed, task.a.conjugated, through_tile);
    });
}

template struct factor_kernels<compiled_type>;
