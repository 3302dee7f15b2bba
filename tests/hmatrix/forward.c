/* Solves with covariances under the default options: the forward error, and the choice of preconditioner. */
#include "hmatrix/model.h"
#include "support/guarded.h"

enum { COUNT = 300 };

static model covariance(const test *self, random_state *rng, sheaf_kernel_kind kind, double length,
                        double shift)
{
    const sheaf_kernel kernel = {.kind = kind, .length = length, .shift = shift};
    const sheaf_points points = cloud(rng, COUNT, 1 + draw_below(rng, 3), 0);
    model m = unchecked(self, points, kernel);
    m.options.leaf_size = 20;
    m.a = kernel_matrix(SHEAF_C128, &points, &points, &kernel);
    return m;
}

static solve_call default_solve(void)
{
    return (solve_call){.options.size = sizeof(sheaf_krylov_options),
                        .result.size = sizeof(sheaf_krylov_result)};
}

/* By Gauss's elimination in double precision, which a positive definite matrix needs no pivots for. */
static matrix dense_solution(matrix a, matrix b)
{
    const matrix lu = copy_of(a), x = copy_of(b);
    for (int k = 0; k < a.rows; k++) {
        for (int j = k + 1; j < a.rows; j++)
            for (int i = j; i < a.rows; i++)
                *at(lu, i, j) -= creal(*at(lu, i, k)) * (creal(*at(lu, j, k)) / creal(*at(lu, k, k)));
        for (int i = k + 1; i < a.rows; i++)
            *at(x, i, 0) -= *at(x, k, 0) * (creal(*at(lu, i, k)) / creal(*at(lu, k, k)));
    }
    for (int k = a.rows - 1; k >= 0; k--) {
        for (int i = k + 1; i < a.rows; i++)
            *at(x, k, 0) -= creal(*at(lu, i, k)) * *at(x, i, 0);
        *at(x, k, 0) /= creal(*at(lu, k, k));
    }
    return x;
}

/* A success must be right. The right-hand side is noise, or lies in the large eigenvalues' space. */
static sheaf_status solve_and_compare(const model *m, random_state *rng, bool smooth)
{
    const matrix noise = draw_matrix(rng, m->type, COUNT, 1), b = smooth ? product(m->a, noise) : noise;
    round_to(m->type, b);
    solve_call call = default_solve();
    const sheaf_status status = try_solve(m, &call, b);
    const double error = relative_error(call.x, dense_solution(m->a, b));
    expect(status == SHEAF_NO_CONVERGENCE || (status == SHEAF_OK && error <= 1e-3),
           "the status is %d, and x is off by %.3g", status, error);
    return status;
}

static void forward_error(const test *self)
{
    static const double shifts[] = {3, 1e-2, 1e-4, 1e-6, 1e-10, 0};
    random_state rng = random_state_for(self);
    guarded_suspend(self->ctx, true); /* out_of_reach takes the same steps with it on */
    for (int turn = 0; turn < 2 * LENGTH(shifts) * settings.rounds; turn++) {
        scratch_block *mark = scratch_mark();
        const double shift = shifts[turn / 2 % LENGTH(shifts)], length = 0.1 * pow(5, draw_unit(&rng));
        const bool gaussian = turn % 2 && shift >= 1e-6;
        name_case("%s, turn %d, shift %g, length %.3g", self->name, turn, shift, length);
        model m = covariance(self, &rng, gaussian ? SHEAF_KERNEL_GAUSSIAN : SHEAF_KERNEL_EXPONENTIAL, length,
                             shift);
        if (build(&m)) {
            const sheaf_status status = solve_and_compare(&m, &rng, draw_below(&rng, 2));
            if (shift >= (is_single(m.type) ? 1 : 1e-10))
                expect_ok(m.ctx, status);
        }
        model_end(&m);
        scratch_release(mark);
    }
    guarded_suspend(self->ctx, false);
}

/* The library knows nothing of a callback's shift, so it can only estimate the error. */
static void callback_error(const test *self)
{
    static const double shifts[] = {30, 1, 1e-2, 1e-4};
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < LENGTH(shifts); turn++) {
        name_case("%s, shift %g", self->name, shifts[turn]);
        model m = covariance(self, &rng, SHEAF_KERNEL_GAUSSIAN, 0.2, shifts[turn]);
        m.kernel = tabulated(self, m.rows, SAME_POINTS).kernel;
        if (build(&m)) {
            const sheaf_status status = solve_and_compare(&m, &rng, false);
            if (!turn)
                expect_ok(m.ctx, status);
            if (turn == 3 && !is_single(m.type))
                expect_error(m.ctx, status, SHEAF_NO_CONVERGENCE,
                             "too ill-conditioned for the default tolerance");
        }
        model_end(&m);
    }
}

/* Products still work in each case. */
static void out_of_reach(const test *self)
{
    static const char *const causes[] = {"precision", "memory", "without a shift"};
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < LENGTH(causes); turn += 1 + is_single(self->type)) {
        name_case("%s, %s", self->name, causes[turn]);
        const double shifts[] = {is_single(self->type) ? 1e-4 : 1e-13, 1e-4, 0};
        model m = covariance(self, &rng, SHEAF_KERNEL_GAUSSIAN, 0.2, shifts[turn]);
        if (turn == 1 && build(&m))
            m.options.memory_limit = m.info.bytes * 6 / 10;
        solve_call call = default_solve();
        call.options.tolerance = turn && !is_single(m.type) ? 1e-3 : 0;
        if (expect_compressed(&m).values)
            expect_error(m.ctx, try_solve(&m, &call, product(m.a, filled(COUNT, 1, 1))), SHEAF_NO_CONVERGENCE,
                         causes[turn]);
        model_end(&m);
    }
}

/* The same matrices come from a callback too, of which the library knows nothing. */
static void preconditioner_choice(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 8; turn++) {
        scratch_block *mark = scratch_mark();
        const double shift = is_single(self->type) ? 0.3 : pow(100, -draw_below(&rng, 3));
        name_case("%s, turn %d, shift %g", self->name, turn, shift);
        model m = covariance(self, &rng, turn % 4 ? SHEAF_KERNEL_GAUSSIAN : SHEAF_KERNEL_EXPONENTIAL,
                             0.03 * pow(20, draw_unit(&rng)), shift);
        if (turn >= 4)
            m.kernel = tabulated(self, m.rows, SAME_POINTS).kernel;
        m.options.tolerance = is_single(m.type) ? 1e-6 : 1e-10;
        const matrix b = draw_matrix(&rng, m.type, COUNT, 1);
        solve_call with = usual_solve(m.type, SHEAF_GMRES), without = with;
        without.preconditioner = SHEAF_NO_PRECONDITIONER;
        if (build(&m) && expect_ok(m.ctx, try_solve(&m, &with, b)) &&
            expect_ok(m.ctx, try_solve(&m, &without, b)))
            expect(with.result.iterations <= 2.5 * without.result.iterations, "it takes %d iterations for %d",
                   with.result.iterations, without.result.iterations);
        model_end(&m);
        scratch_release(mark);
    }
}

void add_hmatrix_forward_tests(void)
{
    add_slow_test("forward-error", forward_error);
    add_slow_test("callback-error", callback_error);
    add_slow_test("out-of-reach", out_of_reach);
    add_slow_test("preconditioner-choice", preconditioner_choice);
}
