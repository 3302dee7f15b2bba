/* What the kernels of matrix products share. C is column-major. */
#pragma once

#include "cuda/blas/kernels.cuh"
#include "cuda/tiles/factors.cuh"
#include "cuda/tiles/staged_product.cuh"
#include "cuda/tiles/work.cuh"

template <typename T>
constexpr int by_type(int s, int d, int c, int z)
{
    return traits<T>::is_complex ? (exponents<T>::wide ? z : c) : exponents<T>::wide ? d : s;
}

/* Member i, with an empty C if this call has no product to form for it. */
template <typename T>
struct gemm_operands {
    matrix<T> a, b, c;
    bool matches;

    /* Members of `volume_limit` multiply-adds or more are left to cuBLAS, unless it is 0. */
    DEVICE gemm_operands(const gemm_task &task, int64_t i, bool reads_inputs, int64_t volume_limit)
    {
        const members_at<3> at(i, task.a, task.b, task.c);
        const member &left = at.of[0], &right = at.of[1], &result = at.of[2];
        const bool vendors = volume_limit && int64_t(result.rows) * result.cols * left.cols >= volume_limit;
        matches = gemm_matches(&left, &right, &result, task.partial);
        a = matrix_of<T>(left);
        b = matrix_of<T>(right);
        c = matrix_of<T>(result,
                         !is_empty(&result) && !(matches && (left.skipped || right.skipped || vendors)));
        a.cols = reads_inputs ? a.cols : 0;
        c.row_step = 1;
    }

    /* Takes over the member that `lane` holds. */
    DEVICE gemm_operands from_lane(int lane) const
    {
        const auto address = [&](T *data) {
            T *moved = reinterpret_cast<T *>(shuffle(reinterpret_cast<uint64_t>(data), lane));
            __builtin_assume(__isGlobal(moved));
            return moved;
        };
        gemm_operands o = *this;
        o.c = {address(c.data), shuffle(c.rows, lane), shuffle(c.cols, lane), 1, shuffle(c.col_step, lane)};
        o.a = {address(a.data), o.c.rows, shuffle(a.cols, lane), shuffle(a.row_step, lane),
               shuffle(a.col_step, lane)};
        o.b = {address(b.data), o.a.cols, o.c.cols, shuffle(b.row_step, lane), shuffle(b.col_step, lane)};
        o.matches = shuffle(int(matches), lane);
        return o;
    }

    /* Writes a warp's tile, which starts at (top, left) of C. */
    template <typename Tile>
    DEVICE void finish(const Tile &tile, int top, int left, part written,
                       const product_factors<T> &combine) const
    {
        constexpr int ROWS = 8 * Tile::M, COLS = 8 * Tile::N;
        if (top < c.rows && left < c.cols)
            tile.update(c.block(top, left, ROWS, COLS), combine.reads_c,
                        written == PART_LOWER ? left - top : -COLS, written == PART_UPPER ? left - top : ROWS,
                        combine);
    }
};

template <typename T>
using block_tiles = staged_product<T, 64, by_type<T>(64, 64, 64, 32)>;

/* Whether any of this block of C is. */
DEVICE bool is_written(part written, int top, int left, int rows, int cols)
{
    return !((written == PART_LOWER && top + rows <= left) || (written == PART_UPPER && left + cols <= top));
}
