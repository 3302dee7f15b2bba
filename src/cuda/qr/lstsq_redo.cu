/* Least squares for floats whose rows may differ in scale, in double precision: see qr/lstsq_redo.c. A block
 * finds the rank of S, which is A with its rows scaled alike. If that is not full, the leading rows of S's R
 * span A's row space without its rounding errors, or those of A's own R if that shows a higher rank. With a
 * basis Z of them, X = Z·(A·Z)⁺·B. */
#include "cuda/qr/kernels.cuh"
#include "cuda/qr/lstsq_steps.cuh"
#include "cuda/tiles/second_pass.cuh"
#include "steps/balance.h"

namespace
{

/* The forms of A that are factored. The second is left out if the first has full rank. */
enum { SCALED, UNSCALED, PROJECTED };

template <typename T>
struct weighted_fit {
    using D = widened<T>;

    problem<D> p;
    matrix<D> basis, tau; /* the reflectors of conj(Z) */
    matrix<D> solution;   /* conj(X) */

    __host__ DEVICE weighted_fit(room<D> &space, int rows, int cols, int columns_of_b)
        : p(space, rows, cols, columns_of_b),
          basis(space.take_matrix(cols, min32(rows, cols))), tau{space.take(basis.cols), basis.cols, 1, 1, 0},
          solution(space.take_matrix(cols, columns_of_b))
    {
    }

    static DEVICE void load(const matrix<D> &to, const matrix<T> &from)
    {
        for_each_element(from, threadIdx.x, blockDim.x,
                         [&](int i, int j) { to(i, j) = converted<D>(from(i, j)); });
        __syncthreads();
    }

    DEVICE void scale_rows() const
    {
        const matrix<D> a = p.qr.a;
        whole_block().share(0, a.rows, [&](int i) {
            double largest = 0;
            for (int j = 0; j < a.cols; j++)
                largest = fmax(largest, modulus(a(i, j)));
            const double scale = power_of_two<double>(balancing_power(largest));
            for (int j = 0; j < a.cols; j++)
                a(i, j) = a(i, j) * scale;
        });
        __syncthreads();
    }

    /* Factors (R·Pᵀ)ᵀ, for the first `rank` rows of R. A full rank needs no basis. */
    DEVICE void find_basis(int rank)
    {
        basis.cols = rank < min(p.qr.a.rows, p.qr.a.cols) ? rank : 0;
        for_each_element(basis, threadIdx.x, blockDim.x,
                         [&](int j, int i) { basis(p.qr.order[j], i) = j >= i ? p.qr.a(i, j) : D{}; });
        __syncthreads();
        factor_anywhere<D>({basis, tau}, whole_block());
    }

    /* (A·Z)ᵀ = conj(Z)ᴴ·Aᵀ */
    DEVICE void project()
    {
        apply_reflectors(basis, tau, true, p.qr.a.transposed());
        p.qr.a.cols = p.y.rows = basis.cols ? basis.cols : p.qr.a.cols;
    }

    /* conj(X) = conj(Z)·conj(P·Y). Returns whether this thread's part of X is finite. */
    DEVICE bool store(const matrix<T> &x, int rank) const
    {
        for_each_element(solution, threadIdx.x, blockDim.x, [&](int i, int j) {
            const bool solved = i < p.y.rows;
            solution(solved ? p.qr.order[i] : i, j) = solved ? conjugate(p.y(i, j), rank == p.y.rows) : D{};
        });
        __syncthreads();
        apply_reflectors(basis, tau, false, solution);
        bool finite = true;
        for_each_element(x, threadIdx.x, blockDim.x, [&](int i, int j) {
            finite &= is_finite(x(i, j) = converted<T>(conjugate(solution(i, j))));
        });
        return finite;
    }
};

template <typename T>
__global__
__launch_bounds__(HOUSEHOLDER_THREADS) void redo_lstsq_kernel(const __grid_constant__ lstsq_task task,
                                                              const second_pass<widened<T>> pass)
{
    const auto solve = [&](int64_t i, room<widened<T>> space) {
        const lstsq_operands<T> o(task, i);
        if (!o.wanted)
            return;
        weighted_fit<T> fit(space, o.a.rows, o.a.cols, o.b.cols);
        auto &p = fit.p;
        pivoted_steps found = {};
        int rank = 0;
#pragma unroll 1
        for (int step = SCALED; step <= PROJECTED; step += step == SCALED && !fit.basis.cols ? 2 : 1) {
            const bool solves = step == PROJECTED;
            p.qr.b.cols = solves ? o.b.cols : 0;
            __syncthreads();
            const auto load = [&] {
                p.qr.a.cols = o.a.cols;
                fit.load(p.qr.a, o.a);
                fit.load(p.qr.b, o.b.block(0, 0, o.a.rows, p.qr.b.cols));
                if (step != UNSCALED)
                    solves ? fit.project() : fit.scale_rows();
            };
            found = load_and_factor(
                p, rank_rule_for(solves ? DEFAULT_RCOND : DEFAULT_RCOND_OF_FLOATS, false, o.a.rows, o.a.cols),
                load, [&] { return solves && warp_finds_uneven(o.a, weighted_bits(false)); });
            if (step == SCALED || (step == UNSCALED && found.rank > rank))
                fit.find_basis(rank = found.rank);
        }
        solve_factored(p, found.steps, found.rank);
        const bool finite = measure_residuals(o.residuals, p.qr.b, p.qr.b, found.rank, 0) && found.steps >= 0;
        report_fit(task, i, o.x, o.residuals, fit.store(o.x, found.rank) && finite, found.rank);
    };
    pass.for_each_open([&](int64_t i) { return is_deficient(task.a, task.ranks, i); }, solve);
}

} // namespace

template <typename T>
sheaf_status qr_kernels<T>::redo_lstsq(sheaf_context *ctx, const lstsq_task &task)
{
    if constexpr (exponents<T>::wide)
        return SHEAF_OK;
    else {
        room<widened<T>> space = {};
        (void)weighted_fit<T>(space, task.a.rows, task.a.cols, task.b.cols);
        return launch_second_pass(ctx, redo_lstsq_kernel<T>, task,
                                  householder_threads(task.a.rows, task.a.cols), space.used);
    }
}

template struct qr_kernels<compiled_type>;
