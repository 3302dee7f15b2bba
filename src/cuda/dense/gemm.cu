/* Matrix products. Tiny ones of one size get a few lanes each, with a row per lane. Otherwise warps share a
 * member by tiles of C. Large ones go to cuBLAS. */
#include "cuda/dense/small.cuh"
#include "cuda/kernels.cuh"
#include "cuda/staged_product.cuh"

namespace
{

constexpr int THREADS = PRODUCT_THREADS;

template <typename T>
struct gemm_factors {
    T alpha, beta;
    bool reads_c, reads_inputs;

    explicit gemm_factors(const gemm_task &task)
        : alpha(make_scalar<T>(task.alpha.re, task.alpha.im)),
          beta(make_scalar<T>(task.beta.re, task.beta.im)), reads_c(task.beta.re != 0 || task.beta.im != 0),
          reads_inputs(task.alpha.re != 0 || task.alpha.im != 0)
    {
    }
    DEVICE T operator()(T old, T sum) const
    {
        const T scaled = times_factor(alpha, sum);
        return reads_c ? scaled + times_factor(beta, old) : scaled;
    }
};

/* Three rows, and what goes with them. */
template <typename T, int N>
constexpr int TINY_REGISTERS = 3 * N *int(sizeof(T)) / 4 + 40;

/* Only for operands of one size, whose shapes the front end has checked. */
template <typename T, int N>
__global__ __maxnreg__((TINY_REGISTERS<T, N>)) void gemm_tiny_kernel(const __grid_constant__ gemm_task task,
                                                                     const work members,
                                                                     const gemm_factors<T> combine)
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

/* The ways to cut C: for a warp, or if STAGED for a block. The registers are the fewest at which none spills
 * much. */
template <int ROWS_, int COLS_, bool STAGED_, int REGISTERS_, contiguous A_ = contiguous::EITHER,
          contiguous B_ = contiguous::EITHER>
struct tiling {
    static constexpr int ROWS = ROWS_, COLS = COLS_, REGISTERS = REGISTERS_;
    static constexpr bool STAGED = STAGED_;
    template <typename T>
    using staged = staged_product<T, ROWS, COLS, A_, B_>;
};

template <typename T>
constexpr int by_type(int s, int d, int c, int z)
{
    return traits<T>::is_complex ? (exponents<T>::wide ? z : c) : exponents<T>::wide ? d : s;
}

template <typename T>
using narrow_tiles = tiling<16, 16, false, by_type<T>(96, 96, 128, 128)>;
template <typename T>
using warp_tiles = tiling<32, by_type<T>(32, 32, 32, 16), false, by_type<T>(128, 168, 168, 168)>;
template <typename T>
using block_tiles = tiling<64, by_type<T>(64, 64, 64, 32), true, by_type<T>(128, 128, 168, 168)>;
template <contiguous A, contiguous B>
using wide_tiles = tiling<64, 128, true, 255, A, B>;

/* Members of `volume_limit` multiply-adds or more are left to cuBLAS. */
template <typename T, typename Tiling>
__global__
__maxnreg__(Tiling::REGISTERS) void gemm_tile_kernel(const __grid_constant__ gemm_task task,
                                                     const work members, const gemm_factors<T> combine,
                                                     const int most_tiles, const int64_t volume_limit)
{
    constexpr int ROWS = Tiling::ROWS, COLS = Tiling::COLS, W = Tiling::STAGED ? THREADS : 32;
    for_each_shared<W>(members, most_tiles, [&](int64_t i, bool, int share, int shares) {
        const members_at<3> at(i, task.a, task.b, task.c);
        const member &left = at.of[0], &right = at.of[1], &result = at.of[2];
        const matrix<T> a = matrix_of<T>(left), b = matrix_of<T>(right);
        matrix<T> c = matrix_of<T>(result);
        c.row_step = 1;
        if (!gemm_matches(&left, &right, &result, task.partial))
            return fill_with_nan(c, int64_t(share) * W + lane_in_group<W>(), int64_t(shares) * W);
        if (left.skipped || right.skipped || is_empty(&result) ||
            (volume_limit && int64_t(c.rows) * c.cols * a.cols >= volume_limit))
            return;

        const unsigned down = (c.rows - 1u) / ROWS + 1, across = (c.cols - 1u) / COLS + 1;
#pragma unroll 1
        for (unsigned tile = share; tile < down * across; tile += shares) {
            const unsigned column = down == 1 ? tile : tile / down;
            const int top = (tile - column * down) * ROWS, col = column * COLS;
            if ((task.written == PART_LOWER && top + ROWS <= col) ||
                (task.written == PART_UPPER && col + COLS <= top))
                continue;
            const matrix<T> rows = a.block(top, 0, ROWS, combine.reads_inputs ? a.cols : 0),
                            cols = b.block(0, col, b.rows, COLS);
            const auto finish = [&](const auto &product, int r, int s) {
                if (r < c.rows && s < c.cols)
                    product.update(c.block(r, s, ROWS, COLS), combine.reads_c,
                                   task.written == PART_LOWER ? s - r : -COLS,
                                   task.written == PART_UPPER ? s - r : ROWS, combine);
            };
            if constexpr (Tiling::STAGED) {
                typename Tiling::template staged<T> product;
                product.add(rows, task.a.conjugated, cols, task.b.conjugated);
                finish(product.tile, top + product.top(), col + product.left());
            } else {
                product_tile<T, ROWS, COLS, ROWS * sizeof(T) <= 128 ? 16 : 8> product;
                product.add(rows, task.a.conjugated, cols, task.b.conjugated);
                finish(product, top, col);
            }
        }
    });
}

template <typename T, typename Tiling>
sheaf_status launch_tiles(sheaf_context *ctx, const gemm_task &task, const work &members, int side,
                          int64_t volume_limit)
{
    const int64_t tiles =
        divide_up(min32(side, task.c.rows), Tiling::ROWS) * divide_up(min32(side, task.c.cols), Tiling::COLS);
    const int most_tiles = int(min64(tiles, MOST_BLOCKS));
    const int64_t blocks = divide_up(members.count * most_tiles, Tiling::STAGED ? 1 : THREADS / 32);
    const size_t shared_bytes = Tiling::STAGED ? Tiling::template staged<T>::SHARED_BYTES : 0;
    return launch(ctx, gemm_tile_kernel<T, Tiling>, shape_for(ctx, members, blocks, THREADS, shared_bytes),
                  task, members, gemm_factors<T>(task), most_tiles, volume_limit);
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
                          all_members(task.c), gemm_factors<T>(task));
        });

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
        const auto run = side <= 16           ? launch_tiles<T, narrow_tiles<T>>
                         : side <= SMALL_SIDE ? launch_tiles<T, warp_tiles<T>>
                                              : launch_tiles<T, block_tiles<T>>;
        return run(ctx, task, members, side, volume_limit);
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
sheaf_status kernels<T>::gemm(sheaf_context *ctx, const gemm_task &task)
{
    if (!task.c.rows || !task.c.cols)
        return SHEAF_OK;
    return multiply<T>(ctx, with_column_major_c(task));
}

template struct kernels<compiled_type>;
