/* Solves that cannot succeed. */
#include "krylov/systems.h"
#include "support/guarded.h"
#include "support/ledger.h"

#include <string.h>

static void limits(const test *self)
{
    random_state rng = random_state_for(self);
    for (sheaf_method method = SHEAF_GMRES; method <= SHEAF_CG; method++) {
        name_case("%s %s", self->name, method_names[method]);
        linear_system s = diagonal_system(self, &rng, method, 200, 1000);
        s.options.most_iterations = 7;
        s.options.restart = 3;
        expect_unsolved(self, &s, "after 7 iterations: that is the limit");
        expect(s.result.iterations == 7 && s.result.residual < 1, "it reached %g after %d iterations",
               s.result.residual, s.result.iterations);

        s = sample_system(self, &rng, method, 60, 1);
        s.options.tolerance = 1e-30;
        expect_unsolved(self, &s, "stagnates");
        expect(s.result.residual < RATIO_LIMIT * unit_roundoff(self->type) && s.result.iterations < 500,
               "it reached %g after %d iterations", s.result.residual, s.result.iterations);
    }
}

static void unsuitable_matrices(const test *self)
{
    random_state rng = random_state_for(self);
    linear_system s = diagonal_system(self, &rng, SHEAF_CG, 30, 5);
    *at(s.a.entries, 4, 0) = -3;
    expect_unsolved(self, &s, "the matrix is not positive definite");
    *at(s.a.entries, 4, 0) = 3;
    s.preconditioner.entries = filled(30, 1, -1);
    expect_unsolved(self, &s, "the preconditioner is not positive definite");

    s = sample_system(self, &rng, SHEAF_BICGSTAB, 2, 1);
    s.a.entries = difference(filled(2, 2, 1), identity(2));
    s.b = unit_columns(2, 1);
    expect_unsolved(self, &s, "broke down");
    s.options.method = SHEAF_GMRES;
    expect_solved(self, &s);
    s.a.entries = zeros(2, 2);
    expect_unsolved(self, &s, "singular");

    for (sheaf_method method = SHEAF_GMRES; method <= SHEAF_CG; method++) {
        name_case("%s %s, b outside the range", self->name, method_names[method]);
        s = diagonal_system(self, &rng, method, 12, 3);
        s.b = filled(12, 1, 1);
        s.options.most_iterations = 100;
        *at(s.a.entries, 0, 0) = 0;
        expect_unsolved(self, &s, "did not converge");
    }
}

/* Of rank 1 but for rounding, so a huge x may meet b by luck. */
static void lucky_residuals(const test *self)
{
    random_state rng = random_state_for(self);
    const int cases = settings.device == ON_CPU ? 1500 : 60; /* a GPU waits at each sum */
    for (int k = 0; k < cases * settings.rounds && !enough_complaints(); k++) {
        scratch_block *mark = scratch_mark();
        name_case("%s %s, case %d", self->name, method_names[k % METHODS], k);
        linear_system s = sample_system(self, &rng, k % METHODS, 2, 1);
        const double u[] = {(1 + draw_below(&rng, 9)) / 10.0, (1 + draw_below(&rng, 9)) / 10.0};
        for (int e = 0; e < 4; e++)
            s.a.entries.values[e] = u[e / 2] * u[e % 2];
        round_to(self->type, s.a.entries);
        s.b = scaled(unit_columns(2, 1), 1 + draw_below(&rng, 8));
        s.options.most_iterations = 50;
        expect_error(self->ctx, solve_system(self, &s), SHEAF_NO_CONVERGENCE, "did not converge");
        scratch_release(mark);
    }
}

/* A penalty pins x₀ to 1 in a chain, and its row makes up nearly all of ‖b‖. The solution is all ones. */
static void penalized_rows(const test *self)
{
    enum { N = 12 };
    random_state rng = random_state_for(self);
    int solved = 0;
    for (int k = 0; k < 8 * METHODS; k++) {
        const int decades = (is_single(self->type) ? 2 : 4) * (1 + k / METHODS);
        const double penalty = pow(10, decades);
        name_case("%s %s, penalty %g", self->name, method_names[k % METHODS], penalty);
        linear_system s = sample_system(self, &rng, k % METHODS, N, 1);
        s.a.entries = zeros(N, N);
        for (int i = 1; i < N; i++) {
            *at(s.a.entries, i, i) = 3;
            *at(s.a.entries, i, i - 1) = *at(s.a.entries, i - 1, i) = -1;
        }
        *at(s.a.entries, 0, 0) = penalty;
        s.b = product(s.a.entries, filled(N, 1, 1));
        s.preconditioner.entries = jacobi(self->type, s.a.entries);
        const sheaf_status status = solve_system(self, &s);
        solved += status == SHEAF_OK;
        if (status != SHEAF_OK)
            expect_error(self->ctx, status, SHEAF_NO_CONVERGENCE, "still far off");
        for (int i = 0; i < N && status == SHEAF_OK; i++)
            expect(cabs(s.x.values[i] - 1) < 1e-2, "x[%d] is %g", i, creal(s.x.values[i]));
    }
    expect(solved >= 4 * METHODS, "only %d are solved", solved);
}

/* The shadow e₁ sees nothing of the residual after one iteration. */
static void cured_breakdown(const test *self)
{
    random_state rng = random_state_for(self);
    linear_system s = sample_system(self, &rng, SHEAF_BICGSTAB, 3, 1);
    s.a.entries = (matrix){3, 3, (number[]){1, 1, 1, 0, 2, 1, 0, 0, 5}};
    s.b = unit_columns(3, 1);
    expect_solved(self, &s);
}

static void unrepresentable_solutions(const test *self)
{
    const double large = is_single(self->type) ? 0x1p90 : 0x1p800;
    random_state rng = random_state_for(self);
    for (int k = 0; k < 2 * METHODS; k++) {
        name_case("%s %s, x too %s", self->name, method_names[k % METHODS], k % 2 ? "small" : "large");
        linear_system s = sample_system(self, &rng, k % METHODS, 10, 1);
        s.a.entries = scaled(s.a.entries, k % 2 ? large : 1 / large);
        s.b = scaled(s.b, k % 2 ? 1 / large : large);
        expect_unsolved(self, &s, k % 2 ? "stagnates" : "not finite");
    }
}

/* Whichever product is spoiled, the next column gets the bits that it gets without that. */
static void spoiled_operators(const test *self)
{
    enum { N = 9 };
    random_state rng = random_state_for(self);
    for (int k = 0; k < 4 * METHODS; k++) {
        name_case("%s %s, case %d", self->name, method_names[k % METHODS], k);
        linear_system s = sample_system(self, &rng, k % METHODS, N, 2);
        s.preconditioner.entries = jacobi(self->type, s.a.entries);
        expect_solved(self, &s);
        const matrix second = block_of(s.x, 0, 1, N, 1);
        map *spoiled = k / METHODS % 2 ? &s.preconditioner : &s.a;
        spoiled->faulty_call = 1 + draw_below(&rng, 3);
        spoiled->excess = k < 2 * METHODS ? NAN : INFINITY;
        expect_unsolved(self, &s, "not finite");
        expect(strstr(sheaf_last_error(self->ctx), "in column 0"), "the message names no column");
        expect(all_finite(s.x) && same_bits(block_of(s.x, 0, 1, N, 1), second), "the fault spread");
    }
}

static void spoiled_operands(const test *self)
{
    enum { N = 9 };
    random_state rng = random_state_for(self);
    for (int k = 0; k < 4; k++) {
        const bool guess = k >= 2;
        linear_system s = sample_system(self, &rng, SHEAF_GMRES, N, 2);
        s.options.has_guess = guess;
        s.x = zeros(N, 2);
        *at(guess ? s.x : s.b, 3, 0) = k % 2 ? NAN : INFINITY;
        expect_error(self->ctx, solve_system(self, &s), SHEAF_NO_CONVERGENCE,
                     guess ? "the guess is not finite" : "b is not finite");
        expect(isnan(s.result.residual) && !all_finite(s.x), "the result hides it");
        s.b = block_of(s.b, 0, 1, N, 1);
        s.x = block_of(s.x, 0, 1, N, 1);
        expect(true_residual(&s) < 2e-5, "the other column is not solved");
    }
}

static void failing_callbacks(const test *self)
{
    random_state rng = random_state_for(self);
    for (sheaf_method method = SHEAF_GMRES; method <= SHEAF_CG; method++) {
        linear_system s = sample_system(self, &rng, method, 20, 1);
        s.preconditioner = (map){jacobi(self->type, s.a.entries), 2, .fault = SHEAF_UNSUPPORTED};
        expect_error(self->ctx, solve_system(self, &s), SHEAF_UNSUPPORTED, "the preconditioner failed");
        s.a = (map){s.a.entries, 1, .fault = SHEAF_CALLBACK_FAILED};
        expect_error(self->ctx, solve_system(self, &s), SHEAF_CALLBACK_FAILED, "the operator failed");
        s.a.faulty_call = s.preconditioner.faulty_call = 0;
        s.options.progress = stop_at_two;
        expect_error(self->ctx, solve_system(self, &s), SHEAF_CALLBACK_FAILED, "after iteration 2");
    }
}

static sheaf_status copy_vector(void *user, sheaf_context *ctx, const void *x, void *y)
{
    return sheaf_copy_on_device(ctx, y, x, *(const size_t *)user);
}

/* Each allocation fails in turn, and one iteration takes few vectors. b and x are the same memory. */
static void memory_use(const test *self)
{
    enum { N = 50000 };
    size_t bytes = N * sheaf_type_size(self->type);
    const sheaf_operator unit = {sizeof unit, copy_vector, &bytes};
    const sheaf_batch b = sheaf_batch_strided(self->type, scratch(bytes), N, 1, 1);
    store_numbers(self->type, b.values, 1, filled(N, 1, 1).values, N);
    sheaf_status status = SHEAF_NO_MEMORY;
    for (int failing = 1; status == SHEAF_NO_MEMORY && failing < 20; failing++) {
        ledger book;
        sheaf_context *ctx = with_ledger(self, &book).ctx;
        book.failing = failing;
        status = sheaf_krylov_solve(ctx, &unit, NULL, &b, &b, NULL, NULL, NULL);
        if (book.requests >= failing)
            expect_error(ctx, status, SHEAF_NO_MEMORY, "out of memory");
        expect(book.bytes < 16 * bytes, "it took the memory of %zu vectors", book.bytes / bytes);
        close_ledger(&book);
    }
    const matrix x = zeros(N, 1);
    load_numbers(self->type, x.values, b.values, 1, N);
    expect(status == SHEAF_OK && norm(difference(x, filled(N, 1, 1))) < 1e-5 * N, "it never succeeded");
}

typedef struct arguments {
    sheaf_operator a, preconditioner;
    sheaf_batch b, x;
    sheaf_krylov_options options;
    sheaf_krylov_result result;
} arguments;

static void expect_refused(sheaf_context *ctx, arguments *given, const arguments *good, const char *words)
{
    expect_error(ctx,
                 sheaf_krylov_solve(ctx, &given->a, &given->preconditioner, &given->b, &given->x, NULL,
                                    &given->options, &given->result),
                 SHEAF_BAD_ARGUMENT, words);
    *given = *good;
}

static void bad_arguments(const test *self)
{
    sheaf_context *ctx = self->ctx;
    double b[4] = {1, 2, 3, 4}, x[4] = {0};
    size_t bytes = sizeof b;
    const sheaf_operator unit = {sizeof unit, copy_vector, &bytes};
    const arguments good = {unit,
                            unit,
                            sheaf_batch_strided(SHEAF_F64, b, 4, 1, 1),
                            sheaf_batch_strided(SHEAF_F64, x, 4, 1, 1),
                            {.size = sizeof good.options},
                            {.size = sizeof good.result}};
    arguments g = good;
#define REFUSED(change, words) ((change), expect_refused(ctx, &g, &good, words))
    REFUSED(g.a.apply = NULL, "a needs its size and apply");
    REFUSED(g.preconditioner.size = 0, "preconditioner needs its size");
    REFUSED(g.b.count = 2, "b.count is 2");
    REFUSED(g.b.values = NULL, "b has no data");
    REFUSED(g.x.type = SHEAF_F32, "x.type is SHEAF_F32");
    REFUSED(g.x.rows = 3, "has 3 rows");
    REFUSED(g.x.cols = 0, "has 0 columns");
    REFUSED(g.b.rows = g.x.rows = INT32_MAX, "at most");
    sheaf_sparse sparse = sheaf_sparse_coo(SHEAF_F64, 3, 3, 0, NULL, NULL, NULL);
    REFUSED(g.a = sheaf_sparse_operator(&sparse), "b has 4 rows, but the sparse matrix of a has 3");
    sparse = sheaf_sparse_coo(SHEAF_F32, 4, 4, 0, NULL, NULL, NULL);
    REFUSED(g.preconditioner = sheaf_sparse_operator(&sparse), "preconditioner differs from b in its type");
    REFUSED(g.options.size = 8, "options.size is 8");
    REFUSED(g.options.method = 3, "options.method is 3");
    REFUSED(g.options.tolerance = NAN, "options.tolerance");
    REFUSED(g.options.tolerance = -1, "options.tolerance");
    REFUSED(g.options.most_iterations = -1, "options.most_iterations");
    REFUSED(g.options.restart = -1, "options.restart");
    REFUSED(g.result.size = 0, "result.size is 0");
    expect_error(ctx, sheaf_krylov_solve(ctx, NULL, NULL, &g.b, &g.x, NULL, NULL, NULL), SHEAF_BAD_ARGUMENT,
                 "a is NULL");
    expect_error(ctx, sheaf_krylov_solve(ctx, &unit, NULL, &g.b, &g.x, &(sheaf_team){0}, NULL, NULL),
                 SHEAF_BAD_ARGUMENT, "the team lacks");
    expect(sheaf_krylov_solve(NULL, &unit, NULL, &g.b, &g.x, NULL, NULL, NULL) == SHEAF_BAD_ARGUMENT,
           "it works without a context");
    if (settings.device == ON_GUARDED) {
        REFUSED(guarded_controls_of(ctx)->capturing = true, "cannot be captured");
        guarded_controls_of(ctx)->capturing = false;
    }
    expect(x[0] == 0, "a refused call changed x");
}

void add_krylov_failure_tests(void)
{
    add_for_types("krylov", "limits", limits);
    add_for_types("krylov", "unsuitable-matrices", unsuitable_matrices);
    add_for_types("krylov", "lucky-residuals", lucky_residuals);
    add_for_types("krylov", "penalized-rows", penalized_rows);
    add_for_types("krylov", "cured-breakdown", cured_breakdown);
    add_for_types("krylov", "unrepresentable-solutions", unrepresentable_solutions);
    add_for_types("krylov", "spoiled-operators", spoiled_operators);
    add_for_types("krylov", "spoiled-operands", spoiled_operands);
    add_for_types("krylov", "failing-callbacks", failing_callbacks);
    add_for_types("krylov", "memory-use", memory_use);
    add_typed(NULL, "krylov", "bad-arguments", SHEAF_F64, bad_arguments);
}
