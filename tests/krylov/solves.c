/* Solves that succeed, and what they cost. */
#include "krylov/systems.h"
#include "support/ledger.h"
#include "support/samples.h"

static layout draw_single_layout(random_state *rng)
{
    layout l = draw_layout(rng, !draw_below(rng, 4), false);
    l.host_sizes = l.ragged;
    return l;
}

static void drawn_systems(const test *self)
{
    static const int sizes[] = {0, 1, 2, 3, 17, 64, 127, 128, 129}, restarts[] = {0, 1, 4, INT32_MAX};
    random_state rng = random_state_for(self);
    for (int k = 0; k < METHODS * LENGTH(sizes) * settings.rounds && !enough_complaints(); k++) {
        scratch_block *mark = scratch_mark();
        const int n = sizes[k / METHODS % LENGTH(sizes)], columns = k % 7 ? 1 + draw_below(&rng, 2) : 0;
        linear_system s = sample_system(self, &rng, k % METHODS, n, columns);
        s.memory = draw_below(&rng, 2) ? SHEAF_HOST : SHEAF_DEVICE;
        s.b_layout = draw_single_layout(&rng);
        s.x_layout = draw_single_layout(&rng);
        s.options.restart = DRAW_FROM(&rng, restarts);
        s.options.has_guess = draw_below(&rng, 2);
        if (s.options.has_guess)
            s.x = sample_entries((recipe){self->type, ORDINARY, draw(&rng)}, n, columns, 3);
        if (draw_below(&rng, 2))
            s.preconditioner.entries = jacobi(self->type, s.a.entries);
        name_case("%s %s, case %d, %dx%d", self->name, method_names[k % METHODS], k, n, columns);
        expect_solved(self, &s);
        scratch_release(mark);
    }
}

/* Small whole numbers make b = A·x exact. A is within 1/2 of its diagonal, so its condition is at most 3. */
static void forward_errors(const test *self)
{
    random_state rng = random_state_for(self);
    const double tolerance = is_single(self->type) ? 1e-5 : 1e-8;
    for (int k = 0; k < 12 * METHODS * settings.rounds && !enough_complaints(); k++) {
        scratch_block *mark = scratch_mark();
        const int n = 1 + draw_below(&rng, 60);
        name_case("%s %s, case %d, %d rows", self->name, method_names[k % METHODS], k, n);
        linear_system s = sample_system(self, &rng, k % METHODS, n, 1);
        const matrix x = zeros(n, 1);
        for (int j = 0; j < n; j++) {
            x.values[j] = j ? draw_below(&rng, 19) - 9 : 1;
            for (int i = 0; i < j; i++) {
                *at(s.a.entries, i, j) = draw_below(&rng, 2) ? 1 : is_complex(self->type) ? I : -1;
                *at(s.a.entries, j, i) =
                    k % METHODS == SHEAF_CG ? conj(*at(s.a.entries, i, j)) : draw_below(&rng, 2);
            }
            *at(s.a.entries, j, j) = 2 * n;
        }
        s.a.entries = scaled(s.a.entries, ldexp(1, draw_below(&rng, 61) - 30));
        s.b = product(s.a.entries, x);
        if (draw_below(&rng, 2))
            s.preconditioner.entries = jacobi(self->type, s.a.entries);
        expect_solved(self, &s);
        const double error = frobenius_norm(difference(s.x, x)) / frobenius_norm(x);
        expect(error <= 3 * tolerance, "x is off by %g", error);
        scratch_release(mark);
    }
}

static void long_vectors(const test *self)
{
    static const int sizes[] = {4096, 4097, 70001};
    random_state rng = random_state_for(self);
    for (int k = 0; k < METHODS * LENGTH(sizes); k++) {
        scratch_block *mark = scratch_mark();
        name_case("%s %s, %d rows", self->name, method_names[k % METHODS], sizes[k / METHODS]);
        linear_system s = diagonal_system(self, &rng, k % METHODS, sizes[k / METHODS], 2), again = s;
        expect_ok(self->ctx, sheaf_set_threads(self->ctx, 1));
        expect_solved(self, &s);
        expect_ok(self->ctx, sheaf_set_threads(self->ctx, 3));
        expect_ok(self->ctx, solve_system(self, &again));
        expect(same_bits(s.x, again.x), "a second solve gives other bits");
        scratch_release(mark);
    }
}

/* A Krylov space has as many dimensions as the preconditioned matrix has distinct eigenvalues. */
static void few_eigenvalues(const test *self)
{
    enum { N = 90, DISTINCT = 4 };
    random_state rng = random_state_for(self);
    for (sheaf_method method = SHEAF_GMRES; method <= SHEAF_CG; method++) {
        name_case("%s %s", self->name, method_names[method]);
        linear_system s = diagonal_system(self, &rng, method, N, 1000);
        s.preconditioner.entries = zeros(N, 1);
        for (int i = 0; i < N; i++) {
            const number turn = method != SHEAF_CG && is_complex(self->type) ? I * (i % DISTINCT == 1) : 0;
            *at(s.preconditioner.entries, i, 0) = (1 + i % DISTINCT + turn) / *at(s.a.entries, i, 0);
        }
        expect_solved(self, &s);
        expect(s.result.iterations == DISTINCT, "%d iterations", s.result.iterations);
        const int products = method == SHEAF_BICGSTAB ? 2 * DISTINCT : DISTINCT + 1;
        expect(s.a.calls == products, "%d products, not %d", s.a.calls, products);
    }
}

/* GMRES makes no progress on a cyclic shift until its last step. */
static void cyclic_shift(const test *self)
{
    enum { N = 45 };
    random_state rng = random_state_for(self);
    linear_system s = sample_system(self, &rng, SHEAF_GMRES, N, 1);
    s.a.entries = zeros(N, N);
    s.b = unit_columns(N, 1);
    for (int j = 0; j < N; j++)
        *at(s.a.entries, (j + 1) % N, j) = 1;
    expect_solved(self, &s);
    expect(s.result.iterations == N, "%d iterations", s.result.iterations);
    s.options.restart = N - 1;
    expect_unsolved(self, &s, "stagnates");
    expect(s.result.iterations == N - 1, "it took %d iterations to see that", s.result.iterations);
}

/* One pass of Gram-Schmidt would lose the basis's orthogonality here, and need more steps than rows. */
static void graded_matrix(const test *self)
{
    enum { N = 60 };
    random_state rng = random_state_for(self);
    linear_system s = diagonal_system(self, &rng, SHEAF_GMRES, N, 1);
    for (int i = 0; i < N; i++)
        *at(s.a.entries, i, 0) = pow(is_single(self->type) ? 1e3 : 1e9, (double)i / (N - 1));
    round_to(self->type, s.a.entries);
    s.options.tolerance = is_single(self->type) ? 1e-3 : 1e-6;
    expect_solved(self, &s);
    expect(s.result.iterations <= N, "%d iterations", s.result.iterations);
}

static void nothing_to_do(const test *self)
{
    random_state rng = random_state_for(self);
    for (sheaf_method method = SHEAF_GMRES; method <= SHEAF_CG; method++) {
        name_case("%s %s", self->name, method_names[method]);
        linear_system s = sample_system(self, &rng, method, 20, 2);
        expect_solved(self, &s);
        const matrix solution = s.x;
        s.options.has_guess = 1;
        expect_solved(self, &s);
        expect(!s.result.iterations && same_bits(s.x, solution), "a solution as the guess did not stay");
        s.b = zeros(20, 2);
        expect_solved(self, &s);
        expect(!s.a.calls && s.result.residual == 0 && norm(s.x) == 0, "b = 0 does not give x = 0 at once");
    }
}

static void extreme_scales(const test *self)
{
    /* The powers of 2 of A and of b. The norm of the largest b overflows, and the smallest is subnormal. */
    static const int in_single[][2] = {{0, 120}, {0, -120}, {80, 0}, {-80, 0}, {80, 127}, {-80, -135}},
                     in_double[][2] = {{0, 1000}, {0, -1000},  {900, 0},
                                       {-900, 0}, {900, 1023}, {-900, -1060}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < 2 * METHODS * LENGTH(in_single); k++) {
        const int *powers = (is_single(self->type) ? in_single : in_double)[k / METHODS / 2];
        name_case("%s %s, A 2^%d, b 2^%d", self->name, method_names[k % METHODS], powers[0], powers[1]);
        linear_system s = sample_system(self, &rng, k % METHODS, 40, 1);
        s.a.entries = scaled(s.a.entries, ldexp(1, powers[0]));
        s.b = scaled(s.b, ldexp(1, powers[1]));
        round_to(self->type, s.b);
        if (k % 2)
            s.preconditioner.entries = jacobi(self->type, s.a.entries);
        expect_solved(self, &s);
    }
}

/* The guess overflows at the scale of b. */
static void distant_guess(const test *self)
{
    random_state rng = random_state_for(self);
    linear_system s = sample_system(self, &rng, SHEAF_GMRES, 10, 1);
    const double scale = is_single(self->type) ? 0x1p100 : 0x1p1000;
    s.b = unscaled(s.b, scale);
    s.x = filled(10, 1, scale);
    s.options.has_guess = 1;
    expect_solved(self, &s);
}

/* One wrong product makes the recurrence converge to something else. */
static void drifting_recurrence(const test *self)
{
    random_state rng = random_state_for(self);
    for (sheaf_method method = SHEAF_GMRES; method <= SHEAF_CG; method++) {
        name_case("%s %s", self->name, method_names[method]);
        linear_system s = sample_system(self, &rng, method, 50, 1);
        expect_solved(self, &s);
        const int usual = s.result.iterations;
        s.a.faulty_call = 1;
        s.a.excess = 0.1;
        expect_solved(self, &s);
        expect(s.result.iterations > usual, "the fault cost no iteration");
    }
}

typedef struct record {
    int calls;
    double last;
} record;

static int note(void *user, int32_t iteration, double residual)
{
    record *r = user;
    r->calls++;
    expect(iteration == r->calls, "call %d is for iteration %d", r->calls, iteration);
    r->last = residual;
    return 0;
}

static void progress_and_waits(const test *self)
{
    static const int waits_per_iteration[METHODS] = {4, 4, 2};
    random_state rng = random_state_for(self);
    for (sheaf_method method = SHEAF_GMRES; method <= SHEAF_CG; method++) {
        name_case("%s %s", self->name, method_names[method]);
        linear_system s = diagonal_system(self, &rng, method, 500, 200);
        record seen = {0};
        s.options.progress = note;
        s.options.user = &seen;
        s.options.restart = 30;
        s.options.tolerance = 1e-4;
        const int64_t earlier = waits(self->ctx);
        expect_solved(self, &s);
        expect(seen.calls == s.result.iterations && fabs(seen.last / s.result.residual - 1) < 0.1,
               "progress saw %g after %d iterations", seen.last, seen.calls);
        const int waited = (int)(waits(self->ctx) - earlier);
        expect(waited <= waits_per_iteration[method] * s.result.iterations + 30, "%d waits for %d iterations",
               waited, s.result.iterations);
    }
}

void add_krylov_solve_tests(void)
{
    add_for_types("krylov", "drawn-systems", drawn_systems);
    add_for_types("krylov", "forward-errors", forward_errors);
    add_for_types("krylov", "long-vectors", long_vectors);
    add_for_types("krylov", "few-eigenvalues", few_eigenvalues);
    add_for_types("krylov", "cyclic-shift", cyclic_shift);
    add_for_types("krylov", "graded-matrix", graded_matrix);
    add_for_types("krylov", "nothing-to-do", nothing_to_do);
    add_for_types("krylov", "extreme-scales", extreme_scales);
    add_for_types("krylov", "distant-guess", distant_guess);
    add_for_types("krylov", "drifting-recurrence", drifting_recurrence);
    add_for_types("krylov", "progress-and-waits", progress_and_waits);
}
