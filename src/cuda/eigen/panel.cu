/* Householder QR of one tall panel, by the whole card. A lane holds its column's part of the warp's rows.
 * Each block also has a copy of the top square, so a column takes one exchange: of its products with all
 * columns, under the square. Those give its norm, the update and T. A block's sums announce themselves, by no
 * longer being all ones. */
#include "cuda/eigen/kernels.cuh"

namespace
{

constexpr int WARPS = PANEL_WARPS, TOP_ROWS = BAND / WARPS;

template <typename T>
struct panel_memory {
    T columns[WARPS][PANEL_WARP_ROWS<T>];
    T own_sums[WARPS][BAND], all_sums[WARPS][BAND], heads[2][BAND];
    T t[BAND][BAND], overlaps[2][BAND]; /* by columns */
};

template <typename T>
DEVICE bool is_missing(T x)
{
    return high_bits(x) == 0x7fffffffu;
}

template <typename T>
DEVICE T read_now(const T *from)
{
    if constexpr (traits<T>::is_complex)
        return {read_now(&from->re), read_now(&from->im)};
    else
        return *static_cast<const volatile T *>(from);
}

template <typename T>
DEVICE void write_now(T *to, T x)
{
    if constexpr (traits<T>::is_complex) {
        write_now(&to->re, x.re);
        write_now(&to->im, x.im);
    } else
        *static_cast<volatile T *>(to) = is_missing(x) ? not_a_number<T>() : x;
}

/* Adds this warp's share of the blocks' sums. */
template <typename T>
DEVICE T collect(T sum, const T *sums)
{
    constexpr int RUN = 32 / sizeof(T);
#pragma unroll 1
    for (unsigned first = threadIdx.x / WARP_SIZE; first < gridDim.x; first += RUN * WARPS) {
        T parts[RUN];
        for (bool missing = true; missing;) {
            missing = false;
#pragma unroll
            for (int k = 0; k < RUN; k++) {
                const unsigned block = first + k * WARPS;
                parts[k] = block < gridDim.x ? read_now(sums + block * BAND + lane_in_group()) : T{};
            }
#pragma unroll
            for (int k = 0; k < RUN; k++)
                missing |= is_missing(parts[k]);
        }
#pragma unroll
        for (int k = 0; k < RUN; k++)
            sum = sum + parts[k];
    }
    return sum;
}

/* Column j of T, from the products of the earlier reflectors with reflector j, which has its tau among them.
 */
template <typename T>
DEVICE void extend_t(panel_memory<T> &shared, int j)
{
    const int i = lane_in_group();
    const T *overlaps = shared.overlaps[j % 2];
    T sum = {};
#pragma unroll 4
    for (int k = 0; k < j; k++)
        sum = add_product(sum, shared.t[k][i], overlaps[k]);
    shared.t[j][i] = i < j ? -(sum * overlaps[j]) : i == j ? overlaps[j] : T{};
}

template <typename T>
__global__ __launch_bounds__(WARPS *WARP_SIZE,
                             PANEL_BLOCKS_EACH) void panel_kernel(const __grid_constant__ panel_task task,
                                                                  T *const exchange)
{
    constexpr int ROWS = PANEL_WARP_ROWS<T>;
    panel_memory<T> &shared = *shared_memory<panel_memory<T>>();
    const matrix<T> panel = matrix_of<T>(view_member(&task.a, 0)), v = matrix_of<T>(view_member(&task.v, 0));
    const int col = lane_in_group(), warp = threadIdx.x / WARP_SIZE,
              first_row = BAND + (blockIdx.x * WARPS + warp) * ROWS;
    const bool present = first_row < panel.rows, keeps_t = !blockIdx.x && warp == WARPS - 1;
    T a[ROWS] = {}, top[TOP_ROWS], own_scale = {}; /* a column is scaled only at the end */
    if (present)
        read_line<ROWS>(panel.address(first_row, col), 0, ROWS, [&](int i, T x) { a[i] = x; });
#pragma unroll
    for (int r = 0; r < TOP_ROWS; r++)
        top[r] = panel(warp + r * WARPS, col);

#pragma unroll 1
    for (int j = 0; j < BAND; j++) {
        __syncwarp();
        if (col == j)
            write_line(shared.columns[warp], a, 0);
        __syncwarp();
        T halves[2] = {}, pivots[TOP_ROWS], top_sum = {};
        read_line<ROWS>(shared.columns[warp], 0, ROWS,
                        [&](int i, T x) { halves[i % 2] = add_product(halves[i % 2], conjugate(x), a[i]); });
        shared.own_sums[warp][col] = halves[0] + halves[1];
        __syncthreads();
        T *const sums = exchange + j * gridDim.x * BAND;
        if (!warp)
            write_now(sums + blockIdx.x * BAND + col, sum_of_warps(shared.own_sums));
#pragma unroll
        for (int r = 0; r < TOP_ROWS; r++) {
            const T x = shuffle(top[r], j);
            pivots[r] = warp + r * WARPS > j ? x : T{};
            top_sum = add_product(top_sum, conjugate(pivots[r]), top[r]);
            if (warp + r * WARPS == j)
                shared.heads[j % 2][col] = top[r];
        }
        if (keeps_t && j)
            extend_t(shared, j - 1);
        shared.all_sums[warp][col] = collect(top_sum, sums);
        __syncthreads();

        const T sum = sum_of_warps(shared.all_sums);
        const reflector<T> h = balanced_reflector(shared.heads[j % 2][j], real_part(shuffle(sum, j)));
        const T dot = add_product(shared.heads[j % 2][col], conjugate(h.scale), sum);
        const T from_head = col > j ? -(conjugate(h.tau) * dot) : T{}, factor = from_head * h.scale;
        own_scale = col == j ? h.scale : own_scale;
        if (keeps_t)
            shared.overlaps[j % 2][col] = col == j ? h.tau : conjugate(own_scale * dot);
        read_line<ROWS>(shared.columns[warp], 0, ROWS,
                        [&](int i, T x) { a[i] = add_product(a[i], x, factor); });
#pragma unroll
        for (int r = 0; r < TOP_ROWS; r++)
            top[r] = warp + r * WARPS != j ? add_product(top[r], pivots[r], factor)
                     : col == j            ? from_real<T>(h.beta)
                                           : top[r] + from_head;
    }

#pragma unroll
    for (int i = 0; i < ROWS; i++)
        a[i] = a[i] * own_scale;
    if (present)
        write_line(v.address(first_row, col), a, 0);
#pragma unroll
    for (int r = 0; r < TOP_ROWS && !blockIdx.x; r++) {
        const int row = warp + r * WARPS;
        v(row, col) = row > col ? top[r] * own_scale : from_real<T>(row == col);
        panel(row, col) = top[r];
    }
    if (!keeps_t)
        return;
    __syncwarp();
    extend_t(shared, BAND - 1);
    const matrix<T> t = matrix_of<T>(view_member(&task.t, 0));
    for (int j = 0; j < BAND; j++)
        t(col, j) = shared.t[j][col];
}

} // namespace

template <typename T>
sheaf_status eigen_kernels<T>::panel(sheaf_context *ctx, const panel_task &task)
{
    const int64_t blocks = max64(1, divide_up(task.a.rows - BAND, WARPS * PANEL_WARP_ROWS<T>));
    const size_t bytes = BAND * blocks * BAND * sizeof(T);
    const workspace_scope scope(ctx);
    void *exchange = nullptr;
    TRY(workspace_take(ctx, bytes, &exchange));
    TRY(fill_bytes(ctx, exchange, -1, bytes));
    return launch(ctx, panel_kernel<T>,
                  {.blocks = blocks,
                   .threads = WARPS * WARP_SIZE,
                   .shared_bytes = sizeof(panel_memory<T>),
                   .together = true},
                  task, static_cast<T *>(exchange));
}

template struct eigen_kernels<compiled_type>;
