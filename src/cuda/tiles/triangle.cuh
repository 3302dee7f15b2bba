/* A lane's way into a triangular or trapezoidal operand of a product_tile, with its ones and zeros made up.
 */
#pragma once

#include "cuda/tiles/product.cuh"

enum class region { WHOLE, LOWER, UNIT_LOWER, UPPER };

/* Reads m around the element (row, col), which differs by lane. Past m's edges it reads zeros. */
template <typename T>
struct cursor {
    T *corner;
    int rows, cols, depth, row_step, col_step; /* depth: how far below the diagonal the corner lies */

    DEVICE cursor(const matrix<T> &m, int row, int col)
        : corner(m.address(row, col)), rows(m.rows - row), cols(m.cols - col), depth(row - col),
          row_step(m.row_step), col_step(m.col_step)
    {
    }
    /* i and j are small constants. */
    DEVICE bool has(int i, int j) const { return i < rows && j < cols; }
    DEVICE T &at(int i, int j) const { return *stepped(stepped(corner, row_step, i), col_step, j); }
    DEVICE T operator()(int i, int j, region shape = region::WHOLE, bool conjugated = false) const
    {
        const bool stored = shape == region::WHOLE   ? true
                            : shape == region::LOWER ? depth >= j - i
                            : shape == region::UPPER ? depth <= j - i
                                                     : depth > j - i;
        const T value = has(i, j) && stored
                            ? at(i, j)
                            : from_real<T>(shape == region::UNIT_LOWER && has(i, j) && depth == j - i);
        return conjugate(value, conjugated);
    }
};

/* tile += Aᵀ·B over DEPTH of their rows. a(i, j) and b(i, j) read from a lane's corner: row q, column g. */
template <typename T, int ROWS, int COLS, int DEPTH, typename A, typename B>
DEVICE void add_rows(product_tile<T, ROWS, COLS, DEPTH> &tile, A a, B b)
{
    T x[DEPTH / 4][ROWS / 8], y[DEPTH / 4][COLS / 8];
#pragma unroll
    for (int k = 0; k < DEPTH / 4; k++) {
#pragma unroll
        for (int i = 0; i < ROWS / 8; i++)
            x[k][i] = a(4 * k, 8 * i);
#pragma unroll
        for (int j = 0; j < COLS / 8; j++)
            y[k][j] = b(4 * k, 8 * j);
    }
#pragma unroll
    for (int k = 0; k < DEPTH / 4; k++)
        tile.add_step(x[k], y[k]);
}

/* Calls use(i, j, sum) for a lane's sums, counted from its corner: row g, column 2q. */
template <typename T, int ROWS, int COLS, int DEPTH, typename F>
DEVICE void for_each_sum(product_tile<T, ROWS, COLS, DEPTH> &tile, F use)
{
#pragma unroll
    for (int j = 0; j < COLS / 4; j++)
#pragma unroll
        for (int i = 0; i < ROWS / 8; i++)
            use(8 * i, j / 2 * 8 + j % 2, tile.sum[i][j / 2][j % 2]);
}

/* The steps of k that a product over such operands loads at once. */
template <typename T>
constexpr int CURSOR_DEPTH = sizeof(T) == 16 ? 8 : 16;
