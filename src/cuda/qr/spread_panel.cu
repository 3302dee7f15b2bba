/* Householder QR of tall panels, each by as many blocks as it fills. A lane holds its column's part of the
 * warp's rows. Each block also has a copy of the top square, so a column takes one exchange: of its products
 * with all columns, under the square. Those give its norm, the update and T. A block's sums announce
 * themselves, by no longer being all ones.
 *
 * Unless the panel is plain, one more exchange finds each column's largest entry, by which it is scaled
 * meanwhile. */
#include "cuda/blas/kernels.cuh"
#include "cuda/qr/householder.cuh"
#include "cuda/qr/kernels.cuh"
#include "steps/balance.h"

namespace
{

constexpr int BAND = SHEAF_QR_BLOCK, WARPS = PANEL_WARPS, TOP_ROWS = BAND / WARPS;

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

/* Joins this warp's share of the blocks' sums. */
template <typename T, typename F>
DEVICE T collect(T sum, const T *sums, unsigned blocks, F join)
{
    constexpr int RUN = 32 / sizeof(T);
#pragma unroll 1
    for (unsigned first = threadIdx.x / WARP_SIZE; first < blocks; first += RUN * WARPS) {
        T parts[RUN];
        for (bool missing = true; missing;) {
            missing = false;
#pragma unroll
            for (int k = 0; k < RUN; k++) {
                const unsigned block = first + k * WARPS;
                parts[k] = block < blocks ? read_now(sums + block * BAND + lane_in_group()) : T{};
            }
#pragma unroll
            for (int k = 0; k < RUN; k++)
                missing |= is_missing(parts[k]);
        }
#pragma unroll
        for (int k = 0; k < RUN; k++)
            sum = join(sum, parts[k]);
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

/* The power of 2 that brings this lane's column as high as its squares allow, so that few of them underflow.
 */
template <typename T>
DEVICE int scaling_power(panel_memory<T> &shared, real_of<T> own, T *exchange, unsigned block,
                         unsigned blocks)
{
    const int col = lane_in_group(), warp = threadIdx.x / WARP_SIZE;
    const auto larger = [](T x, T y) { return from_real<T>(fmax(real_part(x), real_part(y))); };
    const auto of_all_warps = [&](T(*parts)[BAND], T part) {
        parts[warp][col] = part;
        __syncthreads();
        for (int w = 0; w < WARPS; w++)
            part = larger(part, parts[w][col]);
        return part;
    };
    const T of_block = of_all_warps(shared.own_sums, from_real<T>(own));
    if (!warp)
        write_now(exchange + block * BAND + col, of_block);
    const real_of<T> largest =
        real_part(of_all_warps(shared.all_sums, collect(T{}, exchange, blocks, larger)));
    return balancing_power(largest) + (exponents<T>::wide ? 400 : 40);
}

template <typename T>
DEVICE real_of<T> larger_part(real_of<T> so_far, T x)
{
    if constexpr (traits<T>::is_complex)
        return fmax(so_far, fmax(fabs(x.re), fabs(x.im)));
    else
        return fmax(so_far, fabs(x));
}

/* This is block number `block` of the member's. */
template <typename T, bool PLAIN>
DEVICE void factor_panel(const panel_task &task, int64_t member, T *exchange, unsigned block, unsigned blocks)
{
    constexpr int ROWS = PANEL_WARP_ROWS<T>;
    panel_memory<T> &shared = *shared_memory<panel_memory<T>>();
    const matrix<T> panel = matrix_of<T>(view_member(&task.a, member));
    const int col = lane_in_group(), warp = threadIdx.x / WARP_SIZE,
              first_row = BAND + (block * WARPS + warp) * ROWS;
    const int steps = PLAIN ? BAND : min(panel.rows, panel.cols),
              height = PLAIN || col < panel.cols ? panel.rows : 0;
    const bool keeps_t = !block && warp == WARPS - 1;
    T a[ROWS] = {}, top[TOP_ROWS], own_scale = {}, own_tau = {}; /* a reflector is scaled only at the end */
    if (PLAIN && first_row < height)
        read_line<ROWS>(panel.address(first_row, col), 0, ROWS, [&](int i, T x) { a[i] = x; });
#pragma unroll
    for (int i = 0; i < ROWS && !PLAIN; i++)
        a[i] = first_row + i < height ? panel(first_row + i, col) : T{};
#pragma unroll
    for (int r = 0; r < TOP_ROWS; r++)
        top[r] = PLAIN || warp + r * WARPS < height ? panel(warp + r * WARPS, col) : T{};
    int power = 0;
    if constexpr (!PLAIN) {
        real_of<T> largest = 0;
#pragma unroll
        for (int i = 0; i < ROWS + TOP_ROWS; i++)
            largest = larger_part(largest, i < ROWS ? a[i] : top[i - ROWS]);
        power = scaling_power(shared, largest, exchange + steps * blocks * BAND, block, blocks);
        const two_power<T> scaled(power);
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            a[i] = scaled(a[i]);
#pragma unroll
        for (int r = 0; r < TOP_ROWS; r++)
            top[r] = scaled(top[r]);
    }

#pragma unroll 1
    for (int j = 0; j < steps; j++) {
        __syncwarp();
        if (col == j)
            write_line(shared.columns[warp], a, 0);
        __syncwarp();
        T halves[2] = {}, pivots[TOP_ROWS], top_sum = {};
        read_line<ROWS>(shared.columns[warp], 0, ROWS,
                        [&](int i, T x) { halves[i % 2] = add_product(halves[i % 2], conjugate(x), a[i]); });
        shared.own_sums[warp][col] = halves[0] + halves[1];
        __syncthreads();
        T *const sums = exchange + j * blocks * BAND;
        if (!warp)
            write_now(sums + block * BAND + col, sum_of_warps(shared.own_sums));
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
        shared.all_sums[warp][col] = collect(top_sum, sums, blocks, [](T x, T y) { return x + y; });
        __syncthreads();

        const T sum = sum_of_warps(shared.all_sums);
        const reflector<T> h = balanced_reflector(shared.heads[j % 2][j], real_part(shuffle(sum, j)));
        const T dot = add_product(shared.heads[j % 2][col], conjugate(h.scale), sum);
        const T from_head = col > j ? -(conjugate(h.tau) * dot) : T{}, factor = from_head * h.scale;
        own_scale = col == j ? h.scale : own_scale;
        own_tau = col == j ? h.tau : own_tau;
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
    const matrix<T> v = matrix_of<T>(view_member(&task.v, member));
    if (PLAIN && first_row < height)
        write_line(v.address(first_row, col), a, 0);
#pragma unroll
    for (int i = 0; i < ROWS && !PLAIN; i++)
        if (first_row + i < height)
            v(first_row + i, col) = panel(first_row + i, col) = a[i];
#pragma unroll
    for (int r = 0; r < TOP_ROWS && !block; r++) {
        const int row = warp + r * WARPS;
        if (row < height && col < steps)
            v(row, col) = row > col ? top[r] * own_scale : from_real<T>(row == col);
        if (row < height)
            panel(row, col) = PLAIN ? top[r] : row > col ? top[r] * own_scale : two_power<T>(-power)(top[r]);
    }
    if (!keeps_t)
        return;
    __syncwarp();
    extend_t(shared, steps - 1);
    const matrix<T> t = matrix_of<T>(view_member(&task.t, member));
    for (int j = 0; j < steps && col < steps; j++)
        t(col, j) = shared.t[j][col];
    if (!PLAIN && col < steps)
        matrix_of<T>(view_member(&task.tau, member))(col, 0) = own_tau;
}

/* Each member has an exchange for each column, and one more. */
template <typename T, bool PLAIN>
__global__ __launch_bounds__(WARPS *WARP_SIZE,
                             PANEL_BLOCKS_EACH) void panel_kernel(const __grid_constant__ panel_task task,
                                                                  T *const exchange, const unsigned blocks)
{
#pragma unroll 1
    for (int64_t member = blockIdx.x / blocks; member < task.a.count; member += gridDim.x / blocks) {
        factor_panel<T, PLAIN>(task, member, exchange + member * (task.a.cols + 1) * blocks * BAND,
                               blockIdx.x % blocks, blocks);
        __syncthreads();
    }
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::spread_panel(sheaf_context *ctx, const panel_task &task)
{
    const int64_t blocks = max64(1, divide_up(task.a.rows - BAND, WARPS * PANEL_WARP_ROWS<T>));
    const int64_t at_once = min64(task.a.count, gpu_of(ctx).multiprocessors * PANEL_BLOCKS_EACH / blocks);
    const size_t bytes = task.a.count * (task.a.cols + 1) * blocks * BAND * sizeof(T);
    const workspace_scope scope(ctx);
    void *exchange = nullptr;
    TRY(workspace_take(ctx, bytes, &exchange));
    TRY(fill_bytes(ctx, exchange, -1, bytes));
    return launch(ctx, task.tau.rows ? panel_kernel<T, false> : panel_kernel<T, true>,
                  {.blocks = at_once * blocks,
                   .threads = WARPS * WARP_SIZE,
                   .shared_bytes = sizeof(panel_memory<T>),
                   .together = true},
                  task, static_cast<T *>(exchange), unsigned(blocks));
}

template <typename T>
sheaf_status qr_kernels<T>::overlaps(sheaf_context *ctx, const overlaps_task &task)
{
    return blas_kernels<T>::gemm_long(
        ctx, {.a = view_adjoint(task.v), .b = task.c, .c = task.sums, .alpha = {1, 0}}, REFLECTOR_PART_ROWS);
}

template struct qr_kernels<compiled_type>;
