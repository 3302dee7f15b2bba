/* The matching and its scaling, against brute force, a plain search for the rank, and the bounds promised. */
#include "direct/matching.h"
#include "support/harness.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The logarithms are rounded to 2⁻³², and the diagonal is favoured by twice that. */
#define ROUNDING 1e-9

typedef enum { EQUAL, FEW_VALUES, MODERATE, EXTREME, SPREADS } spread;

static double draw_modulus(random_state *rng, spread kind)
{
    static const double few[] = {0, 1, 2, 3, 6};
    const double fraction = 1 + draw_below(rng, 1 << 30) * 0x1p-30;
    if (kind <= FEW_VALUES)
        return kind == EQUAL ? 1 : DRAW_FROM(rng, few);
    return ldexp(fraction, kind == MODERATE ? draw_below(rng, 8) : draw_below(rng, 2098) - 1074);
}

/* Rows hold about `mean` entries. If `regular`, a shifted diagonal ensures full rank. */
static moduli_matrix draw_matrix(random_state *rng, int n, int mean, spread kind, bool regular)
{
    int64_t *starts = scratch((n + 1) * sizeof *starts), count = 0;
    int32_t *columns = scratch(sizeof *columns * n * n);
    double *moduli = scratch(sizeof *moduli * n * n);
    const int shift = draw_below(rng, n);
    for (int i = 0; i < n; starts[++i] = count)
        for (int j = 0; j < n; j++) {
            const bool needed = regular && j == (i + shift) % n;
            if (!needed && draw_below(rng, n) >= mean)
                continue;
            const double modulus = draw_modulus(rng, kind);
            columns[count] = j;
            moduli[count++] = needed && modulus == 0 ? 1 : modulus;
        }
    return (moduli_matrix){n, starts, columns, moduli};
}

static moduli_matrix from_dense(int n, const double *moduli)
{
    int64_t *starts = scratch((n + 1) * sizeof *starts);
    int32_t *columns = scratch(sizeof *columns * n * n);
    for (int k = 0; k < n * n; k++) {
        columns[k] = k % n;
        starts[k / n + 1] = k + 1;
    }
    return (moduli_matrix){n, starts, columns, moduli};
}

static bool is_present(double modulus)
{
    return modulus > 0 && isfinite(modulus);
}

/* Matches `a`, and checks all that needs no second opinion. */
static matching checked_matching(const moduli_matrix *a)
{
    const size_t bytes = a->n * sizeof(int32_t);
    matching m = {scratch(bytes), scratch(bytes), scratch(bytes), -1};
    assert_true(sheaf_match(&(pool){0}, a, &m));
    bool *taken = scratch(a->n);
    int matched = 0;
    for (int i = 0; i < a->n; i++) {
        const int partner = m.column_of_row[i];
        assert_true(partner >= 0 && partner < a->n && !taken[partner]);
        taken[partner] = true;
        double largest = -1;
        for (int64_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            if (!is_present(a->moduli[k]))
                continue;
            const double scaled = ldexp(a->moduli[k], m.row_exponents[i] + m.column_exponents[a->columns[k]]);
            largest = fmax(largest, scaled);
            if (a->columns[k] == partner) {
                matched++;
                expect(scaled >= 0.5 - ROUNDING, "row %d is matched to %g", i, scaled);
            }
        }
        expect(largest < 0 || (largest >= 0.5 - ROUNDING && largest <= 2 + ROUNDING),
               "the largest in row %d is %g", i, largest);
    }
    expect(matched == m.rank, "the rank is %d, but %d rows are matched", m.rank, matched);
    return m;
}

static double matched_logarithm(const moduli_matrix *a, const matching *m, int i)
{
    for (int64_t k = a->starts[i]; k < a->starts[i + 1]; k++)
        if (a->columns[k] == m->column_of_row[i])
            return log2(a->moduli[k]);
    return -INFINITY;
}

/* The logarithm of the best product over rows i and later, without the columns in `taken`. */
static double best_logarithm(const moduli_matrix *a, int i, unsigned taken)
{
    if (i == a->n)
        return 0;
    double best = -INFINITY;
    for (int64_t k = a->starts[i]; k < a->starts[i + 1]; k++)
        if (!(taken >> a->columns[k] & 1))
            best = fmax(best, log2(a->moduli[k]) + best_logarithm(a, i + 1, taken | 1U << a->columns[k]));
    return best;
}

static void against_brute_force(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 2000 * settings.rounds && !enough_complaints(); turn++) {
        scratch_block *mark = scratch_mark();
        name_case("matrix %d", turn);
        const int n = 1 + draw_below(&rng, 7);
        const moduli_matrix a = draw_matrix(&rng, n, 1 + draw_below(&rng, n), turn % SPREADS, turn % 3);
        const matching m = checked_matching(&a);
        const double best = best_logarithm(&a, 0, 0);
        double found = 0;
        for (int i = 0; i < n; i++)
            found += matched_logarithm(&a, &m, i);
        expect(found >= best - n * ROUNDING, "the product is 2^%.12g, not 2^%.12g", found, best);
        scratch_release(mark);
    }
}

/* Bellman and Ford's relaxation comes to rest unless some cycle of exchanges raises the product. */
static bool can_be_improved(const moduli_matrix *a, const matching *m)
{
    double *gains = scratch(a->n * sizeof *gains);
    bool changed = true;
    for (int pass = 0; pass <= a->n && changed; pass++) {
        changed = false;
        for (int i = 0; i < a->n; i++) {
            const double without = gains[m->column_of_row[i]] - matched_logarithm(a, m, i) - ROUNDING;
            for (int64_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
                const double gain = without + log2(a->moduli[k]);
                changed |= gain > gains[a->columns[k]];
                gains[a->columns[k]] = fmax(gains[a->columns[k]], gain);
            }
        }
    }
    return changed;
}

static void larger_matrices(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 40 * settings.rounds && !enough_complaints(); turn++) {
        scratch_block *mark = scratch_mark();
        name_case("matrix %d", turn);
        const int n = 20 + draw_below(&rng, 500);
        const moduli_matrix a = draw_matrix(&rng, n, 1 + draw_below(&rng, 12), turn % SPREADS, true);
        const matching m = checked_matching(&a);
        if (expect(m.rank == n, "the rank is %d, not %d", m.rank, n))
            expect(!can_be_improved(&a, &m), "a larger product exists");
        scratch_release(mark);
    }
}

/* Depth first. `owners` counts rows from 1. */
static bool find_path(const moduli_matrix *a, int i, int *owners, bool *seen)
{
    for (int64_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
        const int j = a->columns[k];
        if (seen[j] || !is_present(a->moduli[k]))
            continue;
        seen[j] = true;
        if (!owners[j] || find_path(a, owners[j] - 1, owners, seen)) {
            owners[j] = i + 1;
            return true;
        }
    }
    return false;
}

static void ranks(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 400 * settings.rounds && !enough_complaints(); turn++) {
        scratch_block *mark = scratch_mark();
        name_case("matrix %d", turn);
        const int n = 1 + draw_below(&rng, 200);
        const moduli_matrix a = draw_matrix(&rng, n, draw_below(&rng, 5), turn % SPREADS, false);
        int *owners = scratch(n * sizeof *owners), rank = 0;
        bool *seen = scratch(n);
        for (int i = 0; i < n; i++)
            rank += find_path(&a, i, owners, memset(seen, 0, n));
        const matching m = checked_matching(&a);
        expect(m.rank == rank, "the rank is %d, not %d", m.rank, rank);
        scratch_release(mark);
    }
}

static void known_answers(const test *self)
{
    static const struct {
        const char *name;
        int n, rank;
        double moduli[9];
        int32_t columns[3];
    } cases[] = {
        {"no rows", 0, 0, {0}, {0}},
        {"all zeros", 2, 0, {0}, {0, 1}},
        {"a gap in the diagonal", 3, 2, {1, 0, 0, 0, 0, 0, 0, 0, 1}, {0, 1, 2}},
        {"a tiny pivot", 2, 2, {1e-20, 1, 1, 1}, {1, 0}},
        {"all equal", 3, 3, {5, 5, 5, 5, 5, 5, 5, 5, 5}, {0, 1, 2}},
        {"a tie without dominance", 3, 3, {1, 70, 0, 0, 21, 3, 0.1, 0, 1}, {0, 1, 2}},
        {"nearly that tie", 3, 3, {1, 70.00001, 0, 0, 21, 3, 0.1, 0, 1}, {1, 2, 0}},
        {"both ends of the range", 2, 2, {DBL_TRUE_MIN, DBL_MAX, 0, DBL_TRUE_MIN}, {0, 1}},
        {"products that overflow", 2, 2, {1e308, 1.1e308, 1e308, 1e308}, {1, 0}},
        {"products that underflow", 2, 2, {1e-320, 2e-320, 1e-320, 1e-320}, {1, 0}},
        {"not finite", 2, 2, {NAN, 1, 1, INFINITY}, {1, 0}},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        name_case("%s: %s", self->name, cases[k].name);
        const moduli_matrix a = from_dense(cases[k].n, cases[k].moduli);
        const matching m = checked_matching(&a);
        expect(m.rank == cases[k].rank, "the rank is %d, not %d", m.rank, cases[k].rank);
        expect(!memcmp(m.column_of_row, cases[k].columns, a.n * sizeof(int32_t)), "the columns differ");
    }
}

/* A tridiagonal matrix of `width` rows with these moduli. The rows below it repeat its first. */
static moduli_matrix chain(int n, int width, const double band[3])
{
    int64_t *starts = scratch((n + 1) * sizeof *starts), count = 0;
    int32_t *columns = scratch(3 * sizeof *columns * n);
    double *moduli = scratch(3 * sizeof *moduli * n);
    for (int i = 0; i < n; starts[++i] = count)
        for (int k = 0; k < 3; k++) {
            columns[count] = (i < width ? i : 0) + k - 1;
            moduli[count] = band[k];
            count += columns[count] >= 0 && columns[count] < width;
        }
    return (moduli_matrix){n, starts, columns, moduli};
}

/* Quadratic work would take minutes here. */
static void long_chains(const test *self)
{
    enum { N = 200000 };
    static const struct {
        int width;
        double band[3];
    } cases[] = {{N, {1, 2, 1}}, {N, {1, 1, 1}}, {N, {0, 1, 1e300}}, {N, {3, 1, 0}}, {N / 2, {1, 2, 1}}};
    for (int k = 0; k < LENGTH(cases); k++) {
        scratch_block *mark = scratch_mark();
        name_case("%s: %d", self->name, k);
        const moduli_matrix a = chain(N, cases[k].width, cases[k].band);
        const matching m = checked_matching(&a);
        int kept = 0;
        for (int i = 0; i < N; i++)
            kept += m.column_of_row[i] == i;
        expect(m.rank == cases[k].width && kept == N, "the rank is %d, and %d rows stay", m.rank, kept);
        scratch_release(mark);
    }
}

/* Each column is larger than the last in nearly every row, so all rows want the same ones, and the searches
 * grow long enough to call for an auction. Odd turns are singular. */
static void contested_columns(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 16 * settings.rounds && !enough_complaints(); turn++) {
        scratch_block *mark = scratch_mark();
        name_case("matrix %d", turn);
        const int n = 120 + draw_below(&rng, 40), lost = turn % 2 * (1 + draw_below(&rng, 5));
        const double steepness = ldexp(1, turn / 2 % 8 - 12), noise = turn % 3 * 0x1p-24;
        double *moduli = scratch(sizeof *moduli * n * n);
        for (int i = 0; i < n; i++)
            for (int j = 0; j < (i < n - 2 * lost ? n : lost); j++)
                moduli[i * n + j] = exp2(steepness * i * j + noise * draw_below(&rng, 1 << 16));
        const moduli_matrix a = from_dense(n, moduli);
        const matching m = checked_matching(&a);
        if (expect(m.rank == n - lost, "the rank is %d, not %d", m.rank, n - lost) && !lost)
            expect(!can_be_improved(&a, &m), "a larger product exists");
        scratch_release(mark);
    }
}

void add_matching_tests(void)
{
    add_test("matching", "brute_force", SHEAF_F64, against_brute_force);
    add_test("matching", "larger", SHEAF_F64, larger_matrices);
    add_test("matching", "ranks", SHEAF_F64, ranks);
    add_test("matching", "contested", SHEAF_F64, contested_columns);
    add_test("matching", "known", SHEAF_F64, known_answers);
    add_test("matching", "chains", SHEAF_F64, long_chains);
}
