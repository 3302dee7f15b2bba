/* Matrix products. Tiny ones of one size get a few lanes each, with a row per lane; small ones a warp; the
 * rest a block for each tile of C. Large ones go to cuBLAS, unless their sums are long. */
#include "cuda/blas/gemm.cuh"

namespace
{

constexpr int THREADS = PRODUCT_THREADS;

/* Three rows, and what goes with them. */
template <typename T, int N>
constexpr int TINY_REGISTERS = 3 * N *int(sizeof(T)) / 4 + 40;

/* Only for operands of one size, whose shapes the front end has checked. */
template <typename T, int N>
__global__ __maxnreg__((TINY_REGISTERS<T, N>)) void gemm_tiny_kernel(const __grid_constant__ gemm_task task,
                                                                     const work members,
                                                                     const product_factors<T> combine)
{
    for_each_by_group<N>(members, [&](int64_t i, bool present) {
        const int lane = lane_in_group<N>();
        const matrix<T> c = matrix_of<T>(view_member(&task.c, i), present);
        T a[N], b[N], row[N] = {};
        read_row(a, matrix_of<T>(view_member(&task.a, i), combine.reads_inputs), lane, 0, false);
        read_row(b, matrix_of<T>(view_member(&task.b, i), combine.reads_inputs), lane, 0, false);
        if (combine.reads_c)
            read_row(row, c, lane, 0, false);
#pragma unroll
        for (int j = 0; j < N; j++) {
            T sum = {};
#pragma unroll
            for (int k = 0; k < N; k++)
                sum = add_product(sum, conjugate(a[k], task.a.conjugated),
                                  shuffle<N>(conjugate(b[j], task.b.conjugated), k));
            row[j] = combine(row[j], sum);
        }
        write_row(row, c, lane, 0, false);
    });
}

/* For a C of up to SIDE rows and columns, a warp per member. Up to 16, finding a member costs as much as its
 * product, so a warp finds `run` of them at once, one per lane. Here and below, the registers are the fewest
 * that spill next to nothing. */
template <typename T, int SIDE>
__global__ __maxnreg__(SIDE == 16
                           ? by_type<T>(96, 128, 128, 168)
                           : by_type<T>(128, 168, 168,
                                        255)) void gemm_warp_kernel(const __grid_constant__ gemm_task task,
                                                                    const work members,
                                                                    const product_factors<T> combine,
                                                                    const int run, const int64_t volume_limit)
{
    const class_overlap overlap(members);
    const int64_t length = members.length(), warps = gridDim.x * (THREADS / WARP_SIZE);
    for (int64_t first = (blockIdx.x * (THREADS / WARP_SIZE) + threadIdx.x / WARP_SIZE) * int64_t(run);
         first < length; first += warps * run) {
        const int count = SIDE > 16 ? 1 : int(min64(run, length - first));
        const gemm_operands<T> own(task, members[first + min(lane_in_group(), count - 1)],
                                   combine.reads_inputs, volume_limit);
#pragma unroll 1
        for (int lane = 0; lane < count; lane++) {
            const gemm_operands<T> o = SIDE > 16 ? own : own.from_lane(lane);
            if (!o.matches)
                fill_with_nan(o.c, lane_in_group(), WARP_SIZE);
            constexpr int COLS = sizeof(T) == 16 ? 16 : SIDE;
#pragma unroll 1
            for (int left = 0; o.matches && left < (COLS < SIDE ? o.c.cols : min(o.c.cols, 1));
                 left += COLS) {
                product_tile<T, SIDE, COLS, SIDE * sizeof(T) <= 128 ? 16 : 8> product;
                product.add(o.a, task.a.conjugated, o.b.block(0, left, o.b.rows, COLS), task.b.conjugated);
                o.finish(product, 0, left, task.written, combine);
            }
        }
    }
}

template <typename T, int SIDE>
sheaf_status launch_warps(sheaf_context *ctx, const gemm_task &task, const work &members,
                          int64_t volume_limit)
{
    /* Runs only where they leave the card enough warps. */
    const int run = int(max64(
        1, min64(SIDE > 16 ? 1 : GEMM_RUN, members.count / (gpu_of(ctx).multiprocessors * GEMM_RUN_WARPS))));
    const int64_t blocks = divide_up(members.count, run * (THREADS / WARP_SIZE));
    return launch(ctx, gemm_warp_kernel<T, SIDE>, shape_for(ctx, members, blocks, THREADS, 0), task, members,
                  product_factors<T>(task), run, volume_limit);
}

template <contiguous A, contiguous B>
using wide_tiles = staged_product<double, 64, 128, A, B>;

/* Blocks share a member by tiles of C. */
template <typename T, typename Product>
__global__ __maxnreg__(Product::INTERLEAVED ? 255 : by_type<T>(128, 128, 168, 168)) void gemm_block_kernel(
    const __grid_constant__ gemm_task task, const work members, const product_factors<T> combine,
    const int most_tiles, const int64_t volume_limit)
{
    constexpr int ROWS = Product::ROWS, COLS = Product::COLS;
    for_each_shared<THREADS>(members, most_tiles, [&](int64_t i, bool, int share, int shares) {
        const gemm_operands<T> o(task, i, combine.reads_inputs, volume_limit);
        if (!o.matches)
            return fill_with_nan(o.c, int64_t(share) * THREADS + threadIdx.x, int64_t(shares) * THREADS);
        const unsigned down = (o.c.rows + (ROWS - 1u)) / ROWS, across = (o.c.cols + (COLS - 1u)) / COLS;
#pragma unroll 1
        for (unsigned tile = share; tile < down * across; tile += shares) {
            const unsigned column = down == 1 ? tile : tile / down;
            const int top = (tile - column * down) * ROWS, left = column * COLS;
            if (!is_written(task.written, top, left, ROWS, COLS))
                continue;
            Product product;
            product.add(o.a.block(top, 0, ROWS, o.a.cols), task.a.conjugated,
                        o.b.block(0, left, o.b.rows, COLS), task.b.conjugated);
            o.finish(product.tile, top + product.top(), left + product.left(), task.written, combine);
        }
    });
}

template <typename T, typename Product>
sheaf_status launch_tiles(sheaf_context *ctx, const gemm_task &task, const work &members, int side,
                          int64_t volume_limit)
{
    const int64_t tiles = divide_up(min32(side, task.c.rows), Product::ROWS) *
                          divide_up(min32(side, task.c.cols), Product::COLS);
    const int most_tiles = int(min64(tiles, MOST_BLOCKS));
    return launch(ctx, gemm_block_kernel<T, Product>,
                  shape_for(ctx, members, members.count * most_tiles, THREADS, Product::SHARED_BYTES), task,
                  members, product_factors<T>(task), most_tiles, volume_limit);
}

[[maybe_unused]] bool has_aligned_lines(const view &v)
{
    const member m = view_host_shape(&v, 0);
    const int64_t corner = int64_t(v.row) * m.row_step + int64_t(v.col) * m.col_step,
                  ld = v.row_major ? m.row_step : m.col_step;
    const uintptr_t bits = (corner | v.stride | ld) * v.element_size | uintptr_t(v.values);
    return bits % 16 == 0;
}

/* cuBLAS loses a third of its speed on doubles whose lines are not aligned to 16 bytes. It keeps the products
 * that have too few tiles to fill the card, since it can also split k. */
[[maybe_unused]] bool beats_vendor(const sheaf_context *ctx, const gemm_task &task)
{
    const double tiles = double(task.c.count) * double(task.c.rows / 64) * double(task.c.cols / 64);
    return tiles >= gpu_of(ctx).multiprocessors && !(has_aligned_lines(task.a) && has_aligned_lines(task.b));
}

template <typename T>
sheaf_status multiply_unaligned(sheaf_context *ctx, const gemm_task &task)
{
    using enum contiguous;
    /* Wide tiles are about a seventh faster, unless that much more of them lies past the edge. */
    const bool wide = task.a.cols >= WIDE_TILE_DEPTH &&
                      7 * 2 * divide_up(task.c.cols, 128) <= 8 * divide_up(task.c.cols, 64);
    const decltype(&launch_tiles<T, block_tiles<T>>) by_orders[2][2] = {
        {launch_tiles<T, wide_tiles<DOWN, ACROSS>>, launch_tiles<T, wide_tiles<DOWN, DOWN>>},
        {launch_tiles<T, wide_tiles<ACROSS, ACROSS>>, launch_tiles<T, wide_tiles<ACROSS, DOWN>>}};
    const auto run = wide ? by_orders[task.a.row_major][task.b.row_major] : launch_tiles<T, block_tiles<T>>;
    return run(ctx, task, all_members(task.c), REST, 0);
}

bool has_long_sums(const gemm_task &task)
{
    const int64_t by_shape = int64_t(PLAIN_TERMS_PER_LINE) * min32(task.c.rows, task.c.cols);
    return !task.partial && task.a.cols > max64(LEAST_PLAIN_TERMS, min64(by_shape, MOST_PLAIN_TERMS));
}

template <typename T>
sheaf_status multiply(sheaf_context *ctx, const gemm_task &task)
{
    const bool ragged = view_is_ragged(&task.a) || view_is_ragged(&task.b) || view_is_ragged(&task.c);
    const int longest = max32(task.a.cols, max32(task.c.rows, task.c.cols));
    const bool plain = !task.a.selective && !task.b.selective && task.written == PART_ALL;
    if (!ragged && plain && longest <= 8)
        return with_class<4, 8>(longest, [&](auto size) {
            constexpr int N = size.value;
            return launch(ctx, gemm_tiny_kernel<T, N>, {divide_up(task.c.count, THREADS / N), THREADS}, task,
                          all_members(task.c), product_factors<T>(task));
        });

    if (has_long_sums(task))
        return blas_kernels<T>::gemm_long(ctx, task, GEMM_PART_TERMS);

    if constexpr (sizeof(T) == 8 && !traits<T>::is_complex)
        if (!ragged && longest > OWN_GEMM_SIDE && beats_vendor(ctx, task))
            return multiply_unaligned<T>(ctx, task);

    bool by_vendor = false;
    if (longest > OWN_GEMM_SIDE && task.written == PART_ALL && (ragged || plain))
        TRY(gemm_by_vendor(ctx, task, &by_vendor));
    if (by_vendor && !ragged)
        return SHEAF_OK;
    const int64_t volume_limit = by_vendor ? VENDOR_VOLUME : 0;
    return for_each_class(ctx, task.c, UNSORTED_SIDE, SHARED_CLASSES, [&](const work &members, int side) {
        if (side > SMALL_SIDE)
            return launch_tiles<T, block_tiles<T>>(ctx, task, members, side, volume_limit);
        return (side <= 16 ? launch_warps<T, 16> : launch_warps<T, SMALL_SIDE>)(ctx, task, members,
                                                                                volume_limit);
    });
}

/* Cᵀ = Bᵀ·Aᵀ. B then selects the members in A's stead. */
gemm_task with_column_major_c(gemm_task task)
{
    if (!task.c.row_major)
        return task;
    const view a = task.a;
    task.a = view_transposed(task.b);
    task.b = view_transposed(a);
    task.c = view_transposed(task.c);
    task.written = task.written == PART_ALL ? PART_ALL : task.written == PART_LOWER ? PART_UPPER : PART_LOWER;
    return task;
}

} // namespace

template <typename T>
sheaf_status blas_kernels<T>::gemm(sheaf_context *ctx, const gemm_task &task)
{
    if (!task.c.rows || !task.c.cols)
        return SHEAF_OK;
    return multiply<T>(ctx, with_column_major_c(task));
}

template struct blas_kernels<compiled_type>;
