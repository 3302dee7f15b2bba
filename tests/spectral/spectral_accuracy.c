/* Accuracy beyond the test ratios: small singular values, and eigenvalues that others have published. */
#include "support/lapack.h"
#include "support/published.h"
#include "support/spectra.h"

/* Solves and judges a batch of copies of `a`. Returns whether it went well, and its values. */
static bool find_values(const test *self, random_state *rng, matrix a, bool with_vectors, matrix values)
{
    trial t = trial_draw(self, rng, draw_below(rng, 3), 1, a.cols > 40 ? 1 : 2);
    set_shapes(&t, (shape){a.rows, a.cols, 0});
    t.options.omitted = with_vectors ? 0 : ~0U;
    for (int i = 0; i < t.count; i++)
        t.problems[i].given = a;
    const bool good = trial_run(&t);
    for (int j = 0; good && j < values.rows; j++)
        values.values[j] = t.problems[t.count - 1].after[SPECTRUM].values[j];
    trial_end(&t);
    return good;
}

static double relative_error(matrix values, matrix due)
{
    double worst = 0;
    for (int j = 0; j < due.rows; j++)
        worst = worse(worst, magnitude(values.values[j] - due.values[j]) / magnitude(due.values[j]));
    return worst;
}

/* Each value must have LAPACK's ratio against itself, not against the largest. */
static void expect_relative_accuracy(const test *self, random_state *rng, matrix a, const char *kind)
{
    round_to(self->type, a);
    const matrix due = lapack_singular_values(SHEAF_C128, a), values = zeros(due.rows, 1);
    for (int with_vectors = 0; with_vectors <= 1; with_vectors++)
        if (find_values(self, rng, a, with_vectors, values))
            expect_ulps(self->type, relative_error(values, due), max32(a.rows, a.cols), kind);
}

/* The power of two for line j of `count`: they fall, rise, sag or bulge, as far as no value underflows. */
static double grade(sheaf_type type, int pattern, int j, int count)
{
    const double place = (double)j / (count - 1), middle = fabs(2 * place - 1);
    const double depths[] = {place, 1 - place, 1 - middle, middle};
    return ldexp(1, -(int)(depths[pattern] * (is_single(type) ? 50 : 200)));
}

static const int orders[] = {2, 3, 7, 16, 30, 45, 140};

/* Their entries determine all singular values to high relative accuracy, and gesvd finds them so. */
static void graded_bidiagonals(const test *self)
{
    static const char *const kinds[] = {"a falling bidiagonal's values", "a rising bidiagonal's values",
                                        "a sagging bidiagonal's values", "a bulging bidiagonal's values"};
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(orders) * settings.rounds; i++)
        for (int pattern = 0; pattern < LENGTH(kinds); pattern++) {
            const int n = orders[i % LENGTH(orders)];
            if (n > 100 && pattern != (int)self->type % LENGTH(kinds))
                continue;
            const matrix entries = sample_entries((recipe){self->type, ORDINARY, draw(&rng)}, n, 2, 1);
            const matrix a = zeros(n, n);
            for (int j = 0; j < n; j++) {
                *at(a, j, j) = (1 + *at(entries, j, 0)) * grade(self->type, pattern, j, n);
                if (j)
                    *at(a, j - 1, j) = (1 + *at(entries, j, 1)) * grade(self->type, pattern, j, n);
            }
            expect_relative_accuracy(self, &rng, a, kinds[pattern]);
        }
}

/* A well-conditioned matrix times a falling diagonal. gesvd keeps the small values of these, though not of
 * those whose columns rise. */
static void graded_columns(const test *self)
{
    random_state rng = random_state_for(self);
    for (int i = 0; i < 2 * LENGTH(orders) * settings.rounds; i++) {
        const int n = orders[i / 2 % LENGTH(orders)], m = i % 2 ? 2 * n : n;
        const matrix scales = zeros(n, 1);
        for (int j = 0; j < n; j++)
            scales.values[j] = grade(self->type, 0, j, n);
        const matrix a = sample_general((recipe){self->type, ORDINARY, draw(&rng)}, m, n, true);
        expect_relative_accuracy(self, &rng, times_diagonal(a, scales), "a column-graded matrix's values");
    }
}

/* The shift has to pass the weak bonds at the top, in a bulge that is as small as their product. */
static void weak_bonds(const test *self)
{
    enum { N = 48, WEAK = 6 };
    random_state rng = random_state_for(self);
    const int digits = is_single(self->type) ? 24 : 53;
    for (int depth = digits / 2; depth < 2 * digits; depth += digits / 6) {
        const matrix entries = sample_entries((recipe){self->type, ORDINARY, draw(&rng)}, N, 2, 1);
        const matrix a = zeros(N, N);
        for (int j = 0; j < N; j++) {
            const double scale = j < WEAK ? ldexp(1, -depth) : 1;
            *at(a, j, j) = creal(*at(entries, j, 0)) * scale;
            if (j + 1 < N)
                *at(a, j, j + 1) = *at(a, j + 1, j) = (1 + creal(*at(entries, j, 1))) * scale;
        }
        round_to(self->type, a);
        expect(find_values(self, &rng, a, true, zeros(N, 1)), "the bonds were 2^-%d", depth);
    }
}

/* A tridiagonal matrix that is graded, or split in a few places, or diagonal. */
static matrix uneven_tridiagonal(const test *self, random_state *rng, int n)
{
    const int kind = draw_below(rng, 6);
    const matrix entries = sample_entries((recipe){self->type, ORDINARY, draw(rng)}, n, 2, 1),
                 a = zeros(n, n);
    for (int j = 0; j < n; j++) {
        const double scale = kind < 4 ? grade(self->type, kind, j, n) : 1;
        *at(a, j, j) = creal(*at(entries, j, 0)) * scale;
        if (j && kind < 5 && draw_below(rng, 20))
            *at(a, j, j - 1) = *at(a, j - 1, j) = creal(*at(entries, j, 1)) * scale;
    }
    round_to(self->type, a);
    return a;
}

/* On a CPU these members share their sweeps, though each needs others. */
static void uneven_company(const test *self)
{
    static const int sides[] = {41, 58, 130};
    random_state rng = random_state_for(self);
    for (int k = 0; k < 2 * LENGTH(sides); k++) {
        const int n = sides[k / 2], count = n > 128 ? 64 : 11;
        if (n > 128 && (k % 2 || self->type != SHEAF_F64 || settings.small))
            continue;
        trial t = trial_draw(self, &rng, PACKED, 1, count);
        set_shapes(&t, (shape){n, n, 0});
        t.options.omitted = k % 2 ? 0 : ~0U;
        for (int i = 0; i < count; i++)
            if (i % 3)
                t.problems[i].given = uneven_tridiagonal(self, &rng, n);
        t.problems[3].flavour = WITH_NAN;
        bool same = trial_run(&t);
        for (int i = 0; same && n <= 128 && i < count; i += 2) {
            trial alone = trial_like(&t, 1);
            alone.problems[0] = t.problems[i];
            same = trial_run(&alone) && expect_same_bits(&alone, 0, &t.problems[i]);
            trial_end(&alone);
        }
        trial_end(&t);
    }
}

static void published(const test *self)
{
    random_state rng = random_state_for(self);
    for (int i = 0; i < SMALL_PUBLISHED; i++) {
        const published_matrix p = read_published(i);
        const int n = p.a.rows;
        const matrix values = zeros(n, 1);
        round_to(self->type, p.a);
        const bool affordable = n <= 200 || self->type == SHEAF_F64;
        for (int with_vectors = 0; n && affordable && with_vectors <= 1; with_vectors++)
            if (find_values(self, &rng, p.a, with_vectors, values))
                expect_ulps(self->type, norm(transformed(difference(values, p.values), SHEAF_TRANS)),
                            norm(p.a) * n, p.name);
    }
}

void add_spectral_accuracy_tests(void)
{
    add_for_operation(&svd_operation, "graded-bidiagonals", graded_bidiagonals);
    add_for_operation(&svd_operation, "graded-columns", graded_columns);
    add_for_operation(&eigh_operation, "weak-bonds", weak_bonds);
    add_for_operation(&eigh_operation, "uneven-company", uneven_company);
    add_for_operation(&svd_operation, "uneven-company", uneven_company);
    add_for_operation(&eigh_operation, "published", published);
}
