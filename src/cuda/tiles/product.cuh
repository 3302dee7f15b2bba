/* A warp's tile of a matrix product, in the layout of the tensor cores, with operands read straight from
 * where they lie. Of each 8×8 block, lane 4g + q holds row g, columns 2q and 2q + 1. For four steps of k it
 * loads A(g, q) and B(q, g), so every load covers whole sectors in either order, and no barrier is needed.
 * Doubles go to the FP64 tensor cores. Floats trade operands by shuffles, since TF32 would lose bits. */
#pragma once

#include "cuda/tiles/matrix.cuh"

DEVICE void tensor_product(double (&top)[2], double (&bottom)[2], double a_top, double a_bottom, double b)
{
    tensor_product(top[0], top[1], bottom[0], bottom[1], a_top, a_bottom, b);
}

DEVICE void tensor_product(complex<double> (&top)[2], complex<double> (&bottom)[2], complex<double> a_top,
                           complex<double> a_bottom, complex<double> b)
{
    tensor_product(top[0].re, top[1].re, bottom[0].re, bottom[1].re, a_top.re, a_bottom.re, b.re);
    tensor_product(top[0].im, top[1].im, bottom[0].im, bottom[1].im, a_top.re, a_bottom.re, b.im);
    tensor_product(top[0].re, top[1].re, bottom[0].re, bottom[1].re, a_top.im, a_bottom.im, -b.im);
    tensor_product(top[0].im, top[1].im, bottom[0].im, bottom[1].im, a_top.im, a_bottom.im, b.re);
}

/* ROWS is a multiple of 16 and COLS of 8. DEPTH steps of k are loaded at once, to hide their latency. */
template <typename T, int ROWS, int COLS, int DEPTH>
struct product_tile {
    static constexpr int M = ROWS / 8, N = COLS / 8, K = DEPTH / 4;
    T sum[M][N][2] = {};

    /* One step of k, from this lane's rows of A and its columns of B, which row(j) gives. */
    template <typename F>
    DEVICE void add_outer(const T (&column)[M], F row)
    {
#pragma unroll
        for (int j = 0; j < 2 * N; j++) {
            const T factor = row(j);
#pragma unroll
            for (int i = 0; i < M; i++)
                sum[i][j / 2][j % 2] = add_product(sum[i][j / 2][j % 2], column[i], factor);
        }
    }

    /* Four steps of k, from the operands in the tensor cores' layout. */
    DEVICE void add_step(const T (&a)[M], const T (&b)[N])
    {
        if constexpr (sizeof(real_of<T>) == 8) {
#pragma unroll
            for (int i = 0; i < M; i += 2)
#pragma unroll
                for (int j = 0; j < N; j++)
                    tensor_product(sum[i][j], sum[i + 1][j], a[i], a[i + 1], b[j]);
        } else {
#pragma unroll(traits <T>::is_complex ? 1 : 4)
            for (int k = 0; k < 4; k++) {
                T column[M];
#pragma unroll
                for (int i = 0; i < M; i++)
                    column[i] = shuffle<4>(a[i], k);
                add_outer(column,
                          [&](int j) { return shuffle(b[j / 2], 8 * lane_in_group<4>() + 4 * (j % 2) + k); });
            }
        }
    }

    /* sum += A·B, for an A of 1 to ROWS rows and a B of 1 to COLS columns. Past their edges the last row or
     * column is read again, into sums that nobody uses. */
    DEVICE void add(const matrix<T> &a, bool conjugate_a, const matrix<T> &b, bool conjugate_b)
    {
        const int g = lane_in_group() / 4, q = lane_in_group<4>();
        const T *from_a[M], *from_b[N];
#pragma unroll
        for (int i = 0; i < M; i++)
            from_a[i] = a.address(min(8 * i + g, a.rows - 1), q);
#pragma unroll
        for (int j = 0; j < N; j++)
            from_b[j] = b.address(q, min(8 * j + g, b.cols - 1));

#pragma unroll 1
        for (int left = a.cols; left > 0; left -= DEPTH) {
            T x[K][M], y[K][N];
#pragma unroll
            for (int k = 0; k < K; k++) {
                const bool inside = 4 * k + q < left;
#pragma unroll
                for (int i = 0; i < M; i++) {
                    x[k][i] = inside ? conjugate(*from_a[i], conjugate_a) : T{};
                    from_a[i] = stepped(from_a[i], a.col_step, 4);
                }
#pragma unroll
                for (int j = 0; j < N; j++) {
                    y[k][j] = inside ? conjugate(*from_b[j], conjugate_b) : T{};
                    from_b[j] = stepped(from_b[j], b.row_step, 4);
                }
            }
#pragma unroll
            for (int k = 0; k < K; k++)
                if (k == 0 || 4 * k < left)
                    add_step(x[k], y[k]);
        }
    }

    /* Subtracts the sums from rows in shared memory. row(i) is the start of row i, whose elements are `step`
     * apart, or NULL to leave it out. */
    template <typename F>
    DEVICE void subtract_from(F row, int step = 1) const
    {
        const int g = lane_in_group() / 4, q = lane_in_group<4>();
#pragma unroll
        for (int i = 0; i < M; i++)
            if (T *start = row(8 * i + g)) {
                start += 2 * q * step;
#pragma unroll
                for (int j = 0; j < 2 * N; j++) {
                    T &element = start[(8 * (j / 2) + j % 2) * step];
                    element = element - sum[i][j / 2][j % 2];
                }
            }
    }

    /* m(i, j) = value(old m(i, j), sum) on the diagonals `least` <= i - j <= `most`. m is column-major, and
     * not read unless `reads`. */
    template <typename Value>
    DEVICE void update(const matrix<T> &m, bool reads, int least, int most, Value value) const
    {
        /* A load cannot pass an earlier store, so a lane reads as many columns as it has registers for, then
         * writes them. */
        constexpr int RUN = COLS > 32 ? 8 : 2;
        const int g = lane_in_group() / 4, q = lane_in_group<4>();
        T *corner = m.address(g, 2 * q);
#pragma unroll
        for (int first = 0; first < 2 * N; first += RUN) {
            T old[RUN][M] = {}, *start[RUN];
            unsigned mask[RUN]; /* bit r: row g + r is wanted */
#pragma unroll
            for (int j = 0; j < RUN; j++) {
                const int offset = (first + j) / 2 * 8 + j % 2, col = offset + 2 * q;
                const unsigned rows =
                    bit_range(0, min(m.rows, max(0, col + most + 1))) & ~bit_range(0, max(0, col + least));
                start[j] = stepped(corner, m.col_step, offset);
                mask[j] = col < m.cols ? rows >> g : 0;
            }
            if (reads) {
#pragma unroll
                for (int e = 0; e < RUN * M; e++)
                    if (mask[e / M] >> e % M * 8 & 1)
                        old[e / M][e % M] = start[e / M][e % M * 8];
            }
#pragma unroll
            for (int e = 0; e < RUN * M; e++)
                if (mask[e / M] >> e % M * 8 & 1)
                    start[e / M][e % M * 8] =
                        value(old[e / M][e % M], sum[e % M][(first + e / M) / 2][e / M % 2]);
        }
    }
};
