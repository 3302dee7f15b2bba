/* Jacobi's methods for the smallest matrices, each in one thread's registers. */
#include "cuda/dense/crew.cuh"
#include "cuda/kernels.cuh"

namespace
{

constexpr int THREADS = 64, MOST_SWEEPS = 30;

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
    static constexpr R ROUNDOFF = exponents<T>::wide ? 0x1p-53 : 0x1p-24, SQUARE = ROUNDOFF * ROUNDOFF;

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

template <typename T, int N, bool HERMITIAN>
__global__ __launch_bounds__(THREADS) void jacobi_kernel(const __grid_constant__ jacobi_task task)
{
    follow_last_step();
    for (int64_t i = int64_t(blockIdx.x) * THREADS + threadIdx.x; i < task.f.count;
         i += int64_t(gridDim.x) * THREADS) {
        const matrix<T> f = matrix_of<T>(view_member(&task.f, i), !task.info[i]).transposed();
        jacobi_matrix<T, N> own;
#pragma unroll
        for (int j = 0; j < N; j++) {
            read_row<1>(own.a[j], f, j, 0, false);
#pragma unroll
            for (int row = 0; row < N; row++)
                own.v[j][row] = from_real<T>(row == j);
        }
        const bool done = HERMITIAN ? own.find_eigenvalues() : own.find_singular_values(f.rows);
        if (!HERMITIAN)
            task.left_over[i] = done ? 0 : f.rows;
        else if (!done)
            task.info[i] = SHEAF_INFO_NO_CONVERGENCE;
        const matrix<T> right = matrix_of<T>(view_member(&task.right, i), done).transposed();
#pragma unroll
        for (int j = 0; j < N; j++) {
            write_row<1>(own.v[j], right, j, 0, false);
            if (!HERMITIAN && right.rows)
                write_row<1>(own.a[j], f, j, 0, false);
        }
        write_row<1>(own.d, matrix_of<real_of<T>>(view_member(&task.d, i), done).transposed(), 0, 0, false);
    }
}

} // namespace

template <typename T>
sheaf_status spectral<T>::jacobi(sheaf_context *ctx, const jacobi_task &task)
{
    return with_class<3, JACOBI_SIDE>(task.f.rows, [&](auto size) {
        return launch(
            ctx, task.left_over ? jacobi_kernel<T, size.value, false> : jacobi_kernel<T, size.value, true>,
            {divide_up(task.f.count, THREADS), THREADS, 0, true}, task);
    });
}

template struct spectral<compiled_type>;
