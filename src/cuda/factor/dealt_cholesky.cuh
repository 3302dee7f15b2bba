/* Cholesky's method for a lower triangle in a group's registers: see tiles/dealt.cuh. Each finished column
 * reaches the other threads through shared memory, and stays there. */
#pragma once

#include "cuda/factor/cholesky.cuh"
#include "cuda/tiles/dealt.cuh"
#include "cuda/tiles/roots.cuh"

template <typename T, layout L>
struct dealt_cholesky {
    using group = dealt<T, L>;
    using real = real_of<T>;
    static constexpr int P = L.P, Q = L.Q, N = L.rows();
    /* L's columns, each from its inverted diagonal entry on, and then the pivots. */
    static constexpr int TRIANGLE = N * (N + 1) / 2, ELEMENTS = TRIANGLE + N;
    static_assert(L.cols() == N && P % Q == 0 && P * Q >= WARP_SIZE);
    /* Only the entries on and under the diagonal take registers. */
    static constexpr int BLOCKS = group::blocks(24, L.C *(L.R + 1) / 2);

    T *memory;

    DEVICE T *column(int j) const { return memory + (j * N - j * (j + 1) / 2); }
    /* L(i, j + k) and L(i - k, j), for a constant k. */
    DEVICE T across(int i, int j, int k) const { return column(j)[i + k * (N - j) - k * (k + 1) / 2]; }
    DEVICE T upward(int i, int j, int k) const { return column(j)[i - k]; }
    DEVICE real inverse_diagonal(int j) const { return real_part(column(j)[j]); }
    DEVICE real &pivot(int j) const { return reinterpret_cast<real *>(memory + TRIANGLE)[j]; }

    /* Steps after a failure are taken all the same. Every thread learns of the first. A subnormal pivot
     * leaves what follows it not finite. */
    DEVICE cholesky_failure factor(const matrix<T> &a, bool conjugated) const
    {
        const int p = group::p(), q = group::q();
        group g;
        g.load_lower(a, conjugated);
#pragma unroll
        for (int c = 0; c < L.C; c++) {
            const int top = c * Q / P;
#pragma unroll 1
            for (int k = c * Q; k < min(a.rows, c * Q + Q); k++) {
                T *const line = column(k);
                if (any_lane(q == k % Q)) {
                    const real own = shuffle<P>(real_part(g.at[c][top]), k % P),
                               inverse = plain_inverse_root(own);
#pragma unroll
                    for (int r = top; r < L.R; r++)
                        if (q == k % Q && (r > top || p >= k % P))
                            line[r * P + p] =
                                r == top && p == k % P ? from_real<T>(inverse) : g.at[c][r] * inverse;
                    if (q == k % Q && !p)
                        pivot(k) = own;
                }
                group::sync();
                /* What lies before the column's start only reaches entries that are finished. */
                T v[L.R];
#pragma unroll
                for (int r = top; r < L.R; r++)
                    v[r] = line[r * P + p];
#pragma unroll
                for (int j = c; j < L.C; j++) {
                    const T factor = -conjugate(line[j * Q + q]);
#pragma unroll
                    for (int r = j * Q / P; r < L.R; r++)
                        g.at[j][r] = add_product(g.at[j][r], v[r], factor);
                }
            }
        }
        int first = a.rows;
        for (int j = lane_in_group(); j < first; j += WARP_SIZE)
            first = is_finite(pivot(j)) && pivot(j) > 0 ? first : j;
        first = warp_min(first);
        return first == a.rows ? cholesky_failure{} : cholesky_failure{first + 1, is_finite(pivot(first))};
    }
};
