/* Eigenvalues and the SVD on matrices whose answers are known. */
#include "support/literal.h"
#include "support/spectra.h"

static sheaf_batch reals(const test *self, int rows, int64_t count)
{
    return literal(self, real_type(self->type), rows, 1, count, NULL);
}

static void second_difference(const test *self)
{
    const double edge = is_single(self->type) ? 1e36 : 1e300, scales[] = {1, edge, 1 / edge};
    const sheaf_batch values = reals(self, 3, 2), info = literal_array(self, SHEAF_I32, 2);
    for (int i = 0; i < LENGTH(scales); i++) {
        const double s = scales[i], low = (2 - sqrt(2)) * s, high = (2 + sqrt(2)) * s;
        name_case("%s, times %g", self->name, s);
        const sheaf_batch a =
            literal(self, self->type, 3, 3, 2, NUMBERS(2 * s, -s, 0, -s, 2 * s, -s, 0, -s, 2 * s));
        expect_ok(self->ctx, sheaf_eigh(self->ctx, SHEAF_LOWER, &a, &values, NULL, info.values));
        expect_entries(self, "eigenvalues", &values, NUMBERS(low, 2 * s, high), RATIO_LIMIT);
        expect_ok(self->ctx, sheaf_svd(self->ctx, SHEAF_THIN, &a, &values, NULL, NULL, info.values));
        expect_entries(self, "singular values", &values, NUMBERS(high, 2 * s, low), RATIO_LIMIT);
        expect_entries(self, "info", &info, NUMBERS(0), 0);
    }
}

/* Of the matrix with 0, 1, 2, ... on its diagonal and ones beside it, times `scale`. */
static matrix ladder_vectors(const test *self, int n, double scale)
{
    const matrix given = zeros(n, n), found = zeros(n, n);
    for (int i = 0; i < n; i++) {
        *at(given, i, i) = i * scale;
        if (i)
            *at(given, i, i - 1) = *at(given, i - 1, i) = scale;
    }
    const sheaf_batch a = literal(self, self->type, n, n, 1, given.values);
    const sheaf_batch values = reals(self, n, 1), info = literal_array(self, SHEAF_I32, 1);
    expect_ok(self->ctx, sheaf_eigh(self->ctx, SHEAF_LOWER, &a, &values, &a, info.values));
    expect_entries(self, "info", &info, NUMBERS(0), 0);
    const void *stored = from_device(self->ctx, a.values, element_count(found) * sheaf_type_size(self->type));
    load_numbers(self->type, found.values, stored, 1, element_count(found));
    return found;
}

/* The values round to a few bits, so that a residual would pass almost any vectors. */
static void vectors_at_the_least_scale(const test *self)
{
    const double least = is_single(self->type) ? 0x1p-149 : 0x1p-1074;
    for (int n = 10; n <= 70; n += 30) {
        name_case("%s, order %d", self->name, n);
        const double error = norm(difference(ladder_vectors(self, n, least), ladder_vectors(self, n, 1)));
        expect(ratio_of(self->type, error, n) < RATIO_LIMIT, "the vectors change by %g", error);
    }
}

/* [2 i; -i 2], or [2 1; 1 2] in a real type. Both entries of each vector tie, so the first sets the sign. */
static void solve_copies(const test *self, int64_t count)
{
    const number unit = is_complex(self->type) ? I : 1;
    const double half = sqrt(0.5);
    const sheaf_batch a = literal(self, self->type, 2, 2, count, NUMBERS(2, unit, conj(unit), 2));
    const sheaf_batch values = reals(self, 2, count), info = literal_array(self, SHEAF_I32, count);
    expect_ok(self->ctx, sheaf_svd(self->ctx, SHEAF_THIN, &a, &values, NULL, NULL, info.values));
    expect_entries(self, "singular values", &values, NUMBERS(3, 1), 16);
    expect_ok(self->ctx, sheaf_eigh(self->ctx, SHEAF_UPPER, &a, &values, &a, info.values));
    expect_entries(self, "eigenvalues", &values, NUMBERS(1, 3), 16);
    expect_entries(self, "vectors", &a, NUMBERS(half, half, -conj(unit) * half, conj(unit) * half), 16);
    expect_entries(self, "info", &info, NUMBERS(0), 0);
}

static void past_a_grid(const test *self)
{
    solve_copies(self, 65537);
}

static void two_million(const test *self)
{
    solve_copies(self, 2100000);
}

static void used_workspace(const test *self)
{
    test fresh = *self, other = *self;
    other.operation = &svd_operation;
    random_state rng = random_state_for(self);
    trial dirtying = trial_draw(&other, &rng, PACKED, 1, 600);
    set_shapes(&dirtying, (shape){41, 40, 0});
    set_flavours(&dirtying, WITH_NAN);
    trial_finish(&dirtying);

    assert_int_equal(open_context(&fresh.ctx), SHEAF_OK);
    trial first = trial_draw(&fresh, &rng, PACKED, 40, 512);
    first.options.omitted = 0;
    trial again = trial_like(&first, first.count);
    again.ctx = self->ctx;
    again.remark = " on a used workspace";
    for (int i = 0; i < again.count; i++)
        again.problems[i] = first.problems[i];
    bool same = trial_run(&first) && trial_place(&again) && trial_upload(&again) &&
                expect_ok(again.ctx, trial_call(&again)) && trial_fetch(&again);
    for (int i = 0; same && i < again.count; i++)
        same = expect_same_bits(&again, i, &first.problems[i]);
    trial_end(&again);
    trial_end(&first);
    sheaf_destroy(fresh.ctx);
}

/* Among ordinary ones: ones with an Inf, zeros, and a matrix of rank 2. */
static void deficient_and_infinite(const test *self)
{
    random_state rng = random_state_for(self);
    for (trial_style style = PACKED; style <= RAGGED; style++) {
        trial t = trial_draw(self, &rng, style, 3, 7);
        unshare(&t);
        set_shapes(&t, (shape){3, 3, 0});
        t.options.omitted = 0;
        t.problems[1].given = filled(3, 3, 1);
        *at(t.problems[1].given, 1, 2) = INFINITY;
        t.problems[3].given = zeros(3, 3);
        t.problems[5].given = (matrix){3, 3, (number[]){1, 2, 3, 4, 5, 6, 7, 8, 9}};
        trial_finish(&t);
    }
}

/* Every entry is finite, but the largest value is not. */
static void value_overflows(const test *self)
{
    const double large = 3 / smallest_normal(self->type);
    const sheaf_batch a = literal(self, self->type, 2, 2, 1, NUMBERS(large, large, large, large));
    const sheaf_batch info = literal_array(self, SHEAF_I32, 1);
    for (int hermitian = 0; hermitian <= 1; hermitian++) {
        name_case("%s, %s", self->name, hermitian ? "eigh" : "svd");
        const sheaf_batch values = reals(self, 2, 1), vectors = literal(self, self->type, 2, 2, 1, NULL);
        expect_ok(self->ctx,
                  hermitian ? sheaf_eigh(self->ctx, SHEAF_LOWER, &a, &values, &vectors, info.values)
                            : sheaf_svd(self->ctx, SHEAF_THIN, &a, &values, &vectors, NULL, info.values));
        expect_entries(self, "info", &info, NUMBERS(SHEAF_INFO_NOT_FINITE), 0);
        expect_entries(self, "values", &values, NUMBERS(NAN, NAN), 0);
        expect_entries(self, "vectors", &vectors, NUMBERS(NAN, NAN, NAN, NAN), 0);
    }
}

/* A = [2 1; 1 2], times `scale` as B is. */
static void pencils(const test *self)
{
    const double edge = is_single(self->type) ? 0x1p120 : 0x1p1000;
    const struct {
        double scale, diagonal, corner;
        int info;
        double low, high;
    } known[] = {{1, 4, 0, 0, 0.25, 0.75},        {1, 2, -1, 0, 1. / 3, 3}, {edge, 2, -1, 0, 1. / 3, 3},
                 {1 / edge, 2, -1, 0, 1. / 3, 3}, {1, 1, 2, 2, NAN, NAN},   {1, 1, 1, 2, NAN, NAN},
                 {1, 0, 0, 1, NAN, NAN},          {1, -2, 1, 1, NAN, NAN},  {1, 2, NAN, 2, NAN, NAN}};
    const sheaf_batch values = reals(self, 2, 3), info = literal_array(self, SHEAF_I32, 3);
    for (int i = 0; i < LENGTH(known); i++) {
        const double s = known[i].scale, diagonal = known[i].diagonal * s, corner = known[i].corner * s;
        name_case("%s, B = [%g %g; %g %g]", self->name, diagonal, corner, corner, diagonal);
        const sheaf_batch a = literal(self, self->type, 2, 2, 3, NUMBERS(2 * s, s, s, 2 * s));
        const sheaf_batch b = literal(self, self->type, 2, 2, 3, NUMBERS(diagonal, corner, corner, diagonal));
        expect_ok(self->ctx,
                  sheaf_eigh_generalized(self->ctx, SHEAF_UPPER + i % 2, &a, &b, &values, NULL, info.values));
        expect_entries(self, "info", &info, NUMBERS(known[i].info), 0);
        expect_entries(self, "values", &values, NUMBERS(known[i].low, known[i].high), RATIO_LIMIT);
    }
}

/* Every other B is indefinite. Its pivot counts in the whole of B, whatever view A has. */
static void indefinite_in_a_view(const test *self)
{
    static const int sizes[] = {3, 20, 45, 135};
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(sizes); i++) {
        trial t = trial_draw(self, &rng, (i + self->type) % 2 ? RAGGED : UNIFORM, sizes[i], 3);
        unshare(&t);
        layout *b = &t.operands[find_slot(t.operation, VALUES)].layout;
        b->viewed = true;
        b->view_col = 4 + i;
        t.problems[0].flavour = t.problems[2].flavour = SINGULAR;
        trial_finish(&t);
    }
}

/* The values are exact, so one that equals the tolerance shows that it is dropped. */
static void ranks_by_tolerance(const test *self)
{
    const double ulp = 2 * unit_roundoff(self->type), spectrum[] = {4, 0.5, 24 * ulp, 20 * ulp};
    static const struct {
        double absolute, relative;
        int rank;
    } cuts[] = {{0, 0, 4},      {0, -1, 3},     {0, 0.1, 2},  {0, 0.125, 1}, {0.49, 0, 2}, {0.5, 0, 1},
                {0.5, 0.01, 1}, {0.01, 0.5, 1}, {0.1, -1, 2}, {4, 0, 0},     {0, 1, 0},    {1e300, 1e300, 0}};
    const matrix entries = zeros(4, 5); /* by rows it is 5×4, so the default tolerance is 4·5 ulps */
    for (int j = 0; j < 4; j++)
        *at(entries, (j + 1) % 4, (j + 1) % 4) = j % 2 ? -spectrum[j] : spectrum[j];
    const sheaf_batch a = literal(self, self->type, 5, 4, 2, entries.values), values = reals(self, 4, 2);
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, 2), info = literal_array(self, SHEAF_I32, 2);
    for (int i = 0; i < LENGTH(cuts); i++) {
        name_case("%s, absolute %g, relative %g", self->name, cuts[i].absolute, cuts[i].relative);
        number due[4] = {0};
        for (int j = 0; j < cuts[i].rank; j++)
            due[j] = spectrum[j];
        expect_ok(self->ctx, sheaf_svd_truncated(self->ctx, &a, cuts[i].absolute, cuts[i].relative, &values,
                                                 NULL, NULL, ranks.values, info.values));
        expect_entries(self, "ranks", &ranks, NUMBERS(cuts[i].rank), 0);
        expect_entries(self, "values", &values, due, 0);
    }
}

static void known_inverses(const test *self)
{
    const double sixth = 1. / 6, tiny = smallest_normal(self->type) / 16;
    const struct {
        int rows, cols, rank, info;
        const number *a, *inverse;
    } known[] = {{3, 2, 1, 0, NUMBERS(1, 1, 1, 1, 1, 1), NUMBERS(sixth, sixth, sixth, sixth, sixth, sixth)},
                 {1, 2, 1, 0, NUMBERS(3, 4), NUMBERS(0.12, 0.16)},
                 {2, 2, 2, 0, NUMBERS(2, 1, -1, 2), NUMBERS(0.4, -0.2, 0.2, 0.4)},
                 {2, 2, 0, 0, NUMBERS(0, 0, 0, 0), NUMBERS(0, 0, 0, 0)},
                 {2, 2, 1, 0, NUMBERS(0, 2, tiny, 0), NUMBERS(0, 0, 0.5, 0)},
                 {1, 2, 0, SHEAF_INFO_NOT_FINITE, NUMBERS(tiny, 0), NUMBERS(NAN, NAN)}};
    const sheaf_batch ranks = literal_array(self, SHEAF_I32, 3), info = literal_array(self, SHEAF_I32, 3);
    for (int i = 0; i < LENGTH(known); i++) {
        name_case("%s, matrix %d", self->name, i);
        const int rows = known[i].rows, cols = known[i].cols;
        const sheaf_batch a = literal(self, self->type, rows, cols, 3, known[i].a);
        const sheaf_batch inverse = literal(self, self->type, cols, rows, 3, filled(cols, rows, 7).values);
        expect_ok(self->ctx, sheaf_pinv(self->ctx, &a, 0, -1, &inverse, ranks.values, info.values));
        expect_entries(self, "inverse", &inverse, known[i].inverse, RATIO_LIMIT);
        expect_entries(self, "ranks", &ranks, NUMBERS(known[i].rank), 0);
        expect_entries(self, "info", &info, NUMBERS(known[i].info), 0);
    }
}

/* A has 64 MB, and a tall SVD's steps need four times that if all members go at once. */
static void workspace_bound(const test *self)
{
    enum { COLS = 12, COUNT = 52000 };
    const sheaf_batch a =
        literal(self, self->type, COLS + 1, COLS, COUNT, unit_columns(COLS, COLS + 1).values);
    const sheaf_batch u = literal(self, self->type, COLS + 1, COLS, COUNT, NULL);
    const sheaf_batch square = sheaf_batch_view(a, 0, 0, COLS, COLS),
                      vectors = sheaf_batch_view(u, 0, 0, COLS, COLS);
    const sheaf_batch values = reals(self, COLS, COUNT), info = literal_array(self, SHEAF_I32, COUNT);
    const size_t row = sheaf_type_size(self->type) * COLS * COUNT;
    expect_ok(self->ctx, sheaf_eigh(self->ctx, SHEAF_LOWER, &square, &values, &vectors, info.values));
    expect_spectral_workspace(self->ctx, row * COLS);
    expect_entries(self, "eigenvalues", &values, filled(COLS, 1, 1).values, 0);
    expect_ok(self->ctx, sheaf_svd(self->ctx, SHEAF_THIN, &a, &values, &u, NULL, info.values));
    expect_spectral_workspace(self->ctx, row * (COLS + 1));
    expect_entries(self, "singular values", &values, filled(COLS, 1, 1).values, 0);
}

void add_spectral_case_tests(void)
{
    add_for_types("spectral-cases", "second-difference", second_difference);
    add_for_types("spectral-cases", "least-scale", vectors_at_the_least_scale);
    add_for_types("spectral-cases", "past-a-grid", past_a_grid);
    add_for_types("spectral-cases", "value-overflows", value_overflows);
    add_for_types("spectral-cases", "pencils", pencils);
    add_for_types("spectral-cases", "ranks-by-tolerance", ranks_by_tolerance);
    add_for_types("spectral-cases", "known-inverses", known_inverses);
    add_for_operation(&generalized_operation, "indefinite-in-a-view", indefinite_in_a_view);
    add_for_operation(&svd_operation, "deficient-and-infinite", deficient_and_infinite);
    add_typed(&eigh_operation, "spectral-cases", "used-workspace", SHEAF_C128, used_workspace);
    add_typed(NULL, "huge", "two-million-spectra", SHEAF_C64, two_million);
    add_test("resources", "spectral-workspace-bound", SHEAF_F64, workspace_bound);
}
