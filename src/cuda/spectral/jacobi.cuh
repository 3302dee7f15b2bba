/* Jacobi's methods for the smallest matrices, each in one thread's registers. */
#pragma once

#include "cuda/spectral/iterate.cuh"

/* The turn of two columns that makes the Hermitian [p b; conj(b) q] diagonal. It moves `gain` from p to q. */
template <typename T>
struct jacobi_turn {
    using R = real_of<T>;

    T s;
    R c, gain;

    /* `b` must not be so small that its square underflows. */
    DEVICE jacobi_turn(R p, T b, R q)
    {
        const R gap = (q - p) / 2, square = add_square(R(0), b), sum = fma(gap, gap, square);
        const R inverse = reciprocal(copysign(fma(sum, inverse_root(sum), fabs(gap)), gap));
        const T t = b * inverse;
        c = inverse_root(add_square(R(1), t));
        s = t * c;
        gain = square * inverse;
    }

    DEVICE void apply(T &x, T &y) const
    {
        const T turned = add_product(x * c, -conjugate(s), y);
        y = add_product(y * c, s, x);
        x = turned;
    }
    template <int N>
    DEVICE void apply(T (&x)[N], T (&y)[N]) const
    {
#pragma unroll
        for (int i = 0; i < N; i++)
            apply(x[i], y[i]);
    }
};

/* Calls turn(p, q) for all p < q, until that has been false for a whole sweep. Returns whether it has. */
template <int N, typename F>
DEVICE bool sweep_pairs(F turn)
{
    constexpr int MOST_SWEEPS = 30;
#pragma unroll 1
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool turned = false;
#pragma unroll
        for (int pair = 0; pair < N * N; pair++)
            if (pair / N < pair % N)
                turned |= turn(pair / N, pair % N);
        if (!turned)
            return true;
    }
    return false;
}

template <typename T, int N>
struct jacobi_matrix {
    using R = real_of<T>;
    static constexpr R SQUARE = ROUNDOFF * ROUNDOFF;

    T a[N][N], v[N][N]; /* by columns */
    R d[N];

    /* Only the upper triangle of `a` is kept up. */
    DEVICE bool find_eigenvalues()
    {
#pragma unroll
        for (int j = 0; j < N; j++)
            d[j] = real_part(a[j][j]);
        return sweep_pairs<N>([&](int p, int q) {
            if (add_square(R(0), a[q][p]) <= SQUARE * (fabs(d[p] * d[q]) + SQUARE))
                return false;
            const jacobi_turn<T> turn(d[p], a[q][p], d[q]);
            d[p] -= turn.gain;
            d[q] += turn.gain;
            a[q][p] = T{};
#pragma unroll
            for (int i = 0; i < N; i++)
                if (i != p && i != q) {
                    T &at_p = a[max(i, p)][min(i, p)], &at_q = a[max(i, q)][min(i, q)];
                    T x = conjugate(at_p, i > p), y = conjugate(at_q, i > q);
                    turn.apply(x, y);
                    at_p = conjugate(x, i > p);
                    at_q = conjugate(y, i > q);
                }
            turn.apply(v[p], v[q]);
            return true;
        });
    }

    DEVICE R squares_of(int j) const
    {
        R sum = 0;
#pragma unroll
        for (int i = 0; i < N; i++)
            sum = add_square(sum, a[j][i]);
        return sum;
    }

    /* Makes the first n columns of `a` orthogonal, then scales them to U's. That fails where a value is
     * small: U would not be orthonormal, or the value less accurate than the QR iteration's. */
    DEVICE bool find_singular_values(int n)
    {
        const bool converged = sweep_pairs<N>([&](int p, int q) {
            T overlap = {};
#pragma unroll
            for (int i = 0; i < N; i++)
                overlap = add_product(overlap, conjugate(a[p][i]), a[q][i]);
            const R left = squares_of(p), right = squares_of(q);
            if (add_square(R(0), overlap) <= 16 * SQUARE * left * right || min(left, right) < SQUARE)
                return false;
            const jacobi_turn<T> turn(left, overlap, right);
            turn.apply(a[p], a[q]);
            turn.apply(v[p], v[q]);
            return true;
        });
        bool large = true;
#pragma unroll
        for (int j = 0; j < N; j++) {
            const R sum = squares_of(j);
            large &= j >= n || sum >= ROUNDOFF;
            d[j] = sqrt(sum);
            const R inverse = 1 / d[j];
#pragma unroll
            for (T &x : a[j])
                x = x * inverse;
        }
        return converged && large;
    }
};
