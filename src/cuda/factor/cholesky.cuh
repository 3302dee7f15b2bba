/* Cholesky factorization, by a group of lanes and by a block. */
#pragma once

#include "cuda/tiles/product.cuh"
#include "cuda/tiles/small.cuh"
#include "cuda/tiles/substitute.cuh"

struct cholesky_failure {
    int index;   /* from 1; 0 for none */
    bool finite; /* whether that pivot is */

    DEVICE int for_solve() const { return index && !finite ? SHEAF_INFO_NOT_FINITE : index; }
};

/* Lane i holds row i, from register `first` on; lanes past the last column hold rows below the triangle. A
 * failed pivot stays on the diagonal. Each column, conjugated and with its diagonal element inverted, passes
 * through `lines`: all of them stay there if KEEP, else two lines are used in turn. */
template <int W, bool KEEP, int N, typename T>
DEVICE cholesky_failure cholesky_across_lanes(T (&a)[N], int first, T *lines)
{
    using R = real_of<T>;
    const int own = lane_in_group<W>() + first;
    const unsigned warp_steps = warp_or(bit_range(first, N));
    R own_pivot = 1;
#pragma unroll
    for (int k = 0; k < N; k++) {
        if (!(warp_steps >> k & 1))
            continue;
        const R pivot = shuffle<W>(real_part(a[k]), k - first), inverse = inverse_root(pivot);
        T *line = lines + (KEEP ? k : k % 2) * LINE_PITCH<T, N>;
        own_pivot = own == k ? pivot : own_pivot;
        a[k] = a[k] * inverse;
        if (own < N)
            line[own] = KEEP && own == k ? from_real<T>(inverse) : conjugate(a[k]);
        __syncwarp();
        if (W == WARP_SIZE || k >= first) /* what this makes of the upper triangle is never used */
            read_line<N>(line, k + 1, N, [&](int j, T l) { a[j] = add_product(a[j], -a[k], l); });
    }
    const bool finite = is_finite(own_pivot), good = finite && own_pivot > 0;
    const T diagonal = from_real<T>(good ? sqrt(own_pivot) : own_pivot);
#pragma unroll
    for (int k = 0; k < N; k++)
        a[k] = own == k ? diagonal : a[k];
    const unsigned failed = group_ballot<W>(!good), overflowed = group_ballot<W>(!finite);
    return {__ffs(failed), __ffs(failed) != __ffs(overflowed)};
}

/* Left-looking, by panels of NB columns; the narrow one comes first, where it has the most rows to save work
 * on. A warp takes 32 rows of the panel at a time: it subtracts the product of the finished columns, then
 * turns to a row per lane. The first warp factors the diagonal block, and the others substitute with it. So
 * each element is written once, and any size works with any number of warps. */
template <typename T>
struct blocked_cholesky {
    static constexpr int NB = WIDE_PANEL<T>, PITCH = LINE_PITCH<T, NB>, WARP_TILE = NB * ODD_PITCH<32>;

    static int warps_for(int side)
    {
        return min32(CHOLESKY_WARPS, int(divide_up(side, CHOLESKY_ROWS_PER_WARP)));
    }
    static __host__ DEVICE size_t shared_bytes(int warps)
    {
        return (NB * PITCH + warps * WARP_TILE) * sizeof(T) + 16;
    }

    /* row = the lane's row of A(top.., left..) - L(top.., ..left)·L(left.., ..left)ᴴ, where add(product)
     * forms that product. */
    template <int DEPTH, typename F>
    static DEVICE void load_updated(T (&row)[NB], const matrix<T> &a, bool conjugated, int top, int left,
                                    int cols, T *tile, F add)
    {
        const matrix<T> source = a.block(top, left, WARP_SIZE, cols),
                        staged = tile_like<WARP_SIZE>(tile, source);
        start_tile<WARP_SIZE>(tile, ODD_PITCH<WARP_SIZE>, source, top == left);
        if (left) {
            product_tile<T, WARP_SIZE, NB, DEPTH> product;
            add(product);
            await_tiles();
            product.subtract_from([&](int i) { return tile + i; }, ODD_PITCH<WARP_SIZE>);
        }
        await_tiles();
        read_row<ODD_PITCH<WARP_SIZE>>(row, staged, lane_in_group(), NB - cols, top == left);
        __syncwarp();
#pragma unroll
        for (int k = 0; k < NB; k++)
            row[k] = conjugate(row[k], conjugated);
    }

    /* `diagonal` has the lines that cholesky_across_lanes keeps. */
    static DEVICE void substitute(T (&row)[NB], const T *diagonal, int first)
    {
        substitute_in_thread<PITCH, true>(row, diagonal, first, NB,
                                          [&](int j, T x) { return x * real_part(diagonal[j * PITCH + j]); });
    }

    /* Writes the factor of A (conjugated, if so marked) to l, which may be A, with `warps` of the block's
     * warps. It stops at the first failure, which every thread learns. */
    static DEVICE cholesky_failure factor(const matrix<T> &a, bool conjugated, const matrix<T> &l, int warps,
                                          char *memory)
    {
        const int warp = threadIdx.x / WARP_SIZE, n = a.rows;
        cholesky_failure *verdict = reinterpret_cast<cholesky_failure *>(memory);
        T *diagonal = reinterpret_cast<T *>(memory + 16), *tile = diagonal + NB * PITCH + warp * WARP_TILE;
        for (int left = 0, cols = (n - 1) % NB + 1; left < n; left += cols, cols = NB) {
            const int first = NB - cols;
            int top = warp < warps ? left + WARP_SIZE * warp : n;
            for (bool opening = true; opening || top < n; opening = false, top += WARP_SIZE * warps) {
                T row[NB];
                if (top < n)
                    load_updated<8>(row, a, conjugated, top, left, cols, tile, [&](auto &product) {
                        product.add(l.block(top, 0, WARP_SIZE, left), conjugated,
                                    l.block(left, 0, NB, left).transposed(), !conjugated);
                    });
                if (top == left) {
                    const cholesky_failure failure =
                        cholesky_across_lanes<WARP_SIZE, true>(row, first, diagonal);
                    if (threadIdx.x == 0)
                        *verdict = failure;
                }
                if (opening)
                    __syncthreads();
                if (top >= n)
                    break;
                if (top != left)
                    substitute(row, diagonal, first);
                store_rows<WARP_SIZE>(row, l.block(top, left, WARP_SIZE, cols), lane_in_group(), first,
                                      top == left, l.has_contiguous_columns() ? nullptr : tile);
            }
            const cholesky_failure failure = *verdict;
            __syncthreads();
            if (failure.index)
                return {left + failure.index, failure.finite};
        }
        return {};
    }
};
