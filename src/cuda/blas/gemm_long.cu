/* Matrix products whose sums are long. A block takes a tile of C. Where there are few, several blocks take a
 * segment of its terms each, and leave their sums in the workspace for a second kernel to add. A sum of a
 * single part has the bits that the other kernels give. */
#include "cuda/blas/gemm.cuh"
#include "cuda/tiles/long_sum.cuh"

namespace
{

template <typename T>
struct segments {
    int count, part_terms;
    int64_t terms; /* of each: whole parts */
    T *sums;       /* if there are several, a matrix of C's bounds for each, member by member */

    DEVICE T *sums_of(const gemm_task &task, int64_t i, int segment) const
    {
        return sums + (i * count + segment) * task.c.rows * task.c.cols;
    }
};

template <typename T>
__global__
__launch_bounds__(PRODUCT_THREADS) void gemm_long_kernel(const __grid_constant__ gemm_task task,
                                                         const work members, const product_factors<T> combine,
                                                         const segments<T> cut, const int most_shares)
{
    using Product = block_tiles<T>;
    constexpr int ROWS = Product::ROWS, COLS = Product::COLS;
    for_each_shared<PRODUCT_THREADS>(members, most_shares, [&](int64_t i, bool, int share, int shares) {
        gemm_operands<T> o(task, i, combine.reads_inputs, 0);
        if (!o.matches)
            return fill_with_nan(o.c, int64_t(share) * PRODUCT_THREADS + threadIdx.x,
                                 int64_t(shares) * PRODUCT_THREADS);
        const int64_t down = divide_up(o.c.rows, ROWS), tiles = down * divide_up(o.c.cols, COLS);
        product_factors<T> factors = combine;
#pragma unroll 1
        for (int64_t item = share; item < tiles * cut.count; item += shares) {
            const int segment = int(item / tiles), top = int(item % down) * ROWS,
                      left = int(item % tiles / down) * COLS;
            if (!is_written(task.written, top, left, ROWS, COLS))
                continue;
            Product product;
            long_tile<T, decltype(product.tile)> totals;
            const int64_t end = min64((segment + 1) * cut.terms, o.a.cols);
#pragma unroll 1
            for (int64_t k = segment * cut.terms; k < end; k += cut.part_terms) {
                product.add(o.a.block(top, int(k), ROWS, cut.part_terms), task.a.conjugated,
                            o.b.block(int(k), left, cut.part_terms, COLS), task.b.conjugated);
                totals.take(product.tile, k + cut.part_terms >= end);
            }
            if (cut.count > 1) {
                o.c.data = cut.sums_of(task, i, segment);
                o.c.col_step = task.c.rows;
                factors.alpha = from_real<T>(1);
                factors.reads_c = false;
            }
            o.finish(product.tile, top + product.top(), left + product.left(), task.written, factors);
        }
    });
}

/* A thread for each entry of C. */
template <typename T>
__global__ __launch_bounds__(PRODUCT_THREADS) void add_segments_kernel(const __grid_constant__ gemm_task task,
                                                                       const work members,
                                                                       const product_factors<T> combine,
                                                                       const segments<T> cut,
                                                                       const int most_shares)
{
    for_each_shared<PRODUCT_THREADS>(members, most_shares, [&](int64_t i, bool, int share, int shares) {
        const gemm_operands<T> o(task, i, combine.reads_inputs, 0);
        const int entries = o.matches ? o.c.rows * o.c.cols : 0;
        for (int e = share * PRODUCT_THREADS + threadIdx.x; e < entries; e += shares * PRODUCT_THREADS) {
            const int row = e % o.c.rows, col = e / o.c.rows;
            if (!is_written(task.written, row, col, 1, 1))
                continue;
            long_sum<T> sum;
#pragma unroll 8
            for (int segment = 0; segment < cut.count; segment++)
                sum.add(cut.sums_of(task, i, segment)[row + col * task.c.rows]);
            o.c(row, col) = combine(combine.reads_c ? o.c(row, col) : T{}, sum.total);
        }
    });
}

} // namespace

template <typename T>
sheaf_status blas_kernels<T>::gemm_long(sheaf_context *ctx, const gemm_task &task, int part_terms)
{
    using Product = block_tiles<T>;
    const work members = all_members(task.c);
    const product_factors<T> combine(task);
    const int64_t entries = int64_t(task.c.rows) * task.c.cols,
                  parts = divide_up(task.a.cols, GEMM_PART_TERMS);
    const int64_t tiles =
        min64(divide_up(task.c.rows, Product::ROWS) * divide_up(task.c.cols, Product::COLS), MOST_BLOCKS);
    const int64_t parts_each = divide_up(parts, max64(1, LONG_GEMM_BLOCKS / tiles / members.count));
    segments<T> cut = {.count = int(divide_up(parts, parts_each)),
                       .part_terms = part_terms,
                       .terms = parts_each * GEMM_PART_TERMS};

    const workspace_scope scope(ctx);
    if (cut.count > 1)
        TRY(workspace_take(ctx, members.count * cut.count * entries * sizeof(T),
                           reinterpret_cast<void **>(&cut.sums)));
    const auto run = [&](auto kernel, int64_t shares, size_t shared_bytes) {
        return launch(ctx, kernel,
                      shape_for(ctx, members, members.count * shares, PRODUCT_THREADS, shared_bytes), task,
                      members, combine, cut, int(shares));
    };
    TRY(run(gemm_long_kernel<T>, tiles * cut.count, Product::SHARED_BYTES));
    return cut.count > 1 ? run(add_segments_kernel<T>, divide_up(entries, PRODUCT_THREADS), 0) : SHEAF_OK;
}

template struct blas_kernels<compiled_type>;
