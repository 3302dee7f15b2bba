/* Solves with an H-matrix, and its preconditioner. The solvers themselves have tests of their own. */
#include "hmatrix/model.h"

static const char *const method_names[] = {"GMRES", "BiCGStab", "CG"};

solve_call usual_solve(sheaf_type type, sheaf_method method)
{
    solve_call call = {.memory = SHEAF_DEVICE, .result.size = sizeof call.result};
    call.options =
        (sheaf_krylov_options){sizeof call.options, method, .tolerance = is_single(type) ? 1e-4 : 1e-9};
    return call;
}

sheaf_status try_solve(const model *m, solve_call *call, matrix b)
{
    call->x = call->options.has_guess ? call->x : filled(m->a.cols, b.cols, NAN);
    operand bs = {.name = "b", .layout = call->b_layout}, xs = {.name = "x", .layout = call->x_layout};
    sheaf_status status = SHEAF_NO_MEMORY;
    if (operand_build(&bs, m->ctx, m->type, call->memory, &b, 1) && operand_upload(&bs, m->ctx) &&
        operand_build(&xs, m->ctx, m->type, call->memory, &call->x, 1) && operand_upload(&xs, m->ctx)) {
        status = sheaf_hmatrix_solve(m->ctx, m->h, call->preconditioner, &bs.batch, &xs.batch, &call->options,
                                     &call->result);
        operand_fetch(&bs, m->ctx, NULL);
        operand_fetch(&xs, m->ctx, status == SHEAF_BAD_ARGUMENT ? NULL : &call->x);
    }
    operand_free(&bs, m->ctx);
    operand_free(&xs, m->ctx);
    return status;
}

/* The reported residual must be that of x, but for the rounding of one product. */
static bool expect_true_residual(const model *m, matrix dense, const solve_call *call, matrix b)
{
    const matrix residual = difference(b, product(dense, call->x));
    const matrix terms = product(magnitudes(dense), magnitudes(call->x));
    double worst = 0, noise = 0;
    for (int j = 0; j < b.cols; j++) {
        const double size = column_norm(b, j) ? column_norm(b, j) : 1;
        worst = worse(worst, column_norm(residual, j) / size);
        noise = worse(noise, 4 * unit_roundoff(m->type) * column_norm(terms, j) / size);
    }
    return expect(fabs(call->result.residual - worst) <= noise + 1e-3 * worst,
                  "it reports a residual of %.3g for %.3g", call->result.residual, worst);
}

bool expect_solution(const model *m, matrix dense, solve_call *call, matrix b)
{
    return expect_ok(m->ctx, try_solve(m, call, b)) && expect_true_residual(m, dense, call, b) &&
           expect(call->result.residual <= call->options.tolerance, "the residual is %.3g",
                  call->result.residual);
}

static model covariance(const test *self, random_state *rng, int count)
{
    const sheaf_kernel kernel = {
        .kind = SHEAF_KERNEL_MATERN, .length = 0.05, .smoothness = 1.5, .shift = 0.5};
    return built_in(self, cloud(rng, count, 2, 0), SAME_POINTS, kernel);
}

static model unsymmetric(const test *self, random_state *rng, int count)
{
    model m = tabulated(self, cloud(rng, count, 2, 0), SAME_POINTS);
    for (int i = 0; i < count; i++)
        *at(m.a, i, i) += 8;
    round_to(m.type, m.a);
    return m;
}

static void solves(const test *self)
{
    random_state rng = random_state_for(self);
    for (int definite = 1; definite >= settings.small; definite--) {
        model m = (definite ? covariance : unsymmetric)(self, &rng, sized(180, 40));
        const matrix h = expect_compressed(&m);
        for (int i = 0; h.values && i < (settings.tiny ? 1 : 4 + 2 * definite); i++) {
            name_case("%s, %s, definite %d, preconditioner %d", self->name, method_names[i / 2], definite,
                      i % 2);
            solve_call call = usual_solve(m.type, i / 2);
            call.preconditioner = i % 2;
            call.memory = draw_below(&rng, 2);
            call.b_layout = draw_plain_layout(&rng);
            call.x_layout = draw_plain_layout(&rng);
            const matrix b = draw_matrix(&rng, m.type, h.rows, 1 + draw_below(&rng, sized(3, 1)));
            if (!expect_solution(&m, h, &call, b))
                continue;
            call.options.has_guess = true;
            if (expect_solution(&m, h, &call, b))
                expect(!call.result.iterations, "it took %d iterations from the solution",
                       call.result.iterations);
        }
        model_end(&m);
    }
}

/* Each unknown has a unit of its own, which the diagonal blocks take out. */
static void block_jacobi_helps(const test *self)
{
    random_state rng = random_state_for(self);
    model m = unsymmetric(self, &rng, 150);
    for (int j = 0; j < m.a.cols; j++) {
        const double unit = pow(100, draw_unit(&rng));
        for (int i = 0; i < m.a.rows; i++)
            *at(m.a, i, j) *= unit;
    }
    round_to(m.type, m.a);
    const matrix h = expect_compressed(&m), b = draw_matrix(&rng, m.type, 150, 1);
    solve_call with = usual_solve(m.type, SHEAF_GMRES), without = with;
    without.preconditioner = SHEAF_NO_PRECONDITIONER;
    if (h.values && expect_solution(&m, h, &with, b) && expect_solution(&m, h, &without, b))
        expect(2 * with.result.iterations < without.result.iterations, "it takes %d iterations for %d",
               with.result.iterations, without.result.iterations);
    model_end(&m);
}

/* Two far unknowns appear only in each other's equations, which leaves two blocks with a row of zeros. */
static void singular_blocks(const test *self)
{
    random_state rng = random_state_for(self);
    model m = unsymmetric(self, &rng, 100);
    if (!build(&m))
        return;
    const int first = m.info.row_order[0], last = m.info.row_order[99];
    for (int j = 0; j < 100; j++) {
        *at(m.a, first, j) = j == last ? 8 : 0;
        *at(m.a, last, j) = j == first ? 8 : 0;
    }
    m.options.checks_all = true;
    const matrix h = expect_compressed(&m);
    solve_call call = usual_solve(m.type, SHEAF_GMRES);
    if (h.values)
        expect_solution(&m, h, &call, draw_matrix(&rng, m.type, 100, 2));
    model_end(&m);
}

/* The rows' and the columns' orders differ, so b and x are permuted differently. */
static void two_sets(const test *self)
{
    enum { COUNT = 110 };
    random_state rng = random_state_for(self);
    const sheaf_points rows = cloud(&rng, COUNT, 1, 0);
    double *moved = scratch(COUNT * sizeof *moved);
    for (int i = 0; i < COUNT; i++)
        moved[i] = rows.coordinates[i] + 0.02 * draw_unit(&rng);
    model m = tabulated(self, rows, points_at(moved, COUNT, 1));
    for (int i = 0; i < COUNT; i++)
        *at(m.a, i, i) += 8;
    round_to(m.type, m.a);
    m.options.checks_all = true;
    m.options.leaf_size = 8;
    const matrix h = expect_compressed(&m);
    for (int i = 0; h.values && i < 2; i++) {
        solve_call call = usual_solve(m.type, i ? SHEAF_BICGSTAB : SHEAF_GMRES);
        call.preconditioner = i;
        expect_solution(&m, h, &call, draw_matrix(&rng, m.type, COUNT, 1));
    }
    model_end(&m);
}

static void no_convergence(const test *self)
{
    random_state rng = random_state_for(self);
    model m = covariance(self, &rng, 120);
    const matrix h = expect_compressed(&m), b = draw_matrix(&rng, m.type, 120, 2);
    for (int method = SHEAF_GMRES; h.values && method <= SHEAF_CG; method++) {
        name_case("%s, %s", self->name, method_names[method]);
        solve_call call = usual_solve(m.type, method);
        call.options.most_iterations = 2;
        if (expect_error(m.ctx, try_solve(&m, &call, b), SHEAF_NO_CONVERGENCE, "iteration") &&
            expect_true_residual(&m, h, &call, b))
            expect(call.result.iterations == 2, "it took %d iterations", call.result.iterations);
    }
    model_end(&m);

    name_case("%s, a matrix of zeros", self->name);
    m = tabulated(self, m.rows, SAME_POINTS);
    m.a = zeros(120, 120);
    solve_call call = usual_solve(m.type, SHEAF_GMRES);
    if (build(&m) && expect_error(m.ctx, try_solve(&m, &call, b), SHEAF_NO_CONVERGENCE, ""))
        expect_solution(&m, m.a, &call, zeros(120, 1));
    model_end(&m);
}

static void smallest_solves(const test *self)
{
    random_state rng = random_state_for(self);
    for (int i = 0; i < 4; i++) {
        name_case("%s, order %d, %d columns", self->name, i / 2, i % 2);
        model m = unsymmetric(self, &rng, i / 2);
        solve_call call = usual_solve(m.type, SHEAF_GMRES);
        const matrix h = expect_compressed(&m);
        if (h.values)
            expect_solution(&m, h, &call, filled(i / 2, i % 2, 3));
        model_end(&m);
    }
}

void add_hmatrix_solve_tests(void)
{
    add_slow_test("solves", solves);
    if (settings.small)
        return;
    add_slow_test("block-jacobi-helps", block_jacobi_helps);
    add_slow_test("singular-blocks", singular_blocks);
    add_for_types("hmatrix", "solve-two-sets", two_sets);
    add_for_types("hmatrix", "no-convergence", no_convergence);
    add_for_types("hmatrix", "smallest-solves", smallest_solves);
}
