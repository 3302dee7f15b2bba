/* Forward errors on matrices that are built from their answers: A = U·Σ·Vᴴ, where U and V are Hadamard's
 * matrices with drawn phases and Σ holds small integers, so that every type stores A exactly. */
#include "support/placed.h"

typedef struct construction {
    matrix a, u, v;
    matrix values; /* n down to 1 */
} construction;

/* Orthonormal columns, for a power of 4 as `rows`. */
static matrix hadamard_columns(sheaf_type type, random_state *rng, int rows, int cols)
{
    const number phases[] = {1, -1, I, -I};
    const matrix q = zeros(rows, cols);
    const int shuffle = draw_below(rng, rows);
    for (int i = 0; i < rows; i++) {
        const number phase = phases[draw_below(rng, is_complex(type) ? 4 : 2)] / sqrt(rows);
        for (int j = 0; j < cols; j++)
            *at(q, i, j) = __builtin_parity(i & (j ^ shuffle)) ? -phase : phase;
    }
    return q;
}

/* U·diag(values^power)·Vᴴ */
static matrix composed(matrix u, matrix values, int power, matrix v)
{
    const matrix weighted = copy_of(u);
    for (int j = 0; j < u.cols; j++)
        for (int i = 0; i < u.rows; i++)
            *at(weighted, i, j) *= pow(creal(values.values[j]), power);
    return product(weighted, transformed(v, SHEAF_CONJ_TRANS));
}

static construction construct(const test *self, random_state *rng, int rows, int cols, int rank,
                              bool hermitian)
{
    name_case("%s, %dx%d of rank %d", self->name, rows, cols, rank);
    construction c = {.u = hadamard_columns(self->type, rng, rows, rank), .values = zeros(rank, 1)};
    c.v = hermitian ? c.u : hadamard_columns(self->type, rng, cols, rank);
    for (int j = 0; j < rank; j++)
        c.values.values[j] = rank - j;
    c.a = composed(c.u, c.values, 1, c.v);
    return c;
}

/* The values are 1 apart, so a vector moves by the roundoff times the largest. Phases are left out. */
static void expect_vectors(const test *self, matrix got, matrix due)
{
    const matrix cosines = exact_inner_products(due, got);
    for (int j = 0; j < due.cols; j++)
        *at(cosines, j, j) = cabs(*at(cosines, j, j));
    expect_near(self, "the vectors", cosines, identity(due.cols), RATIO_LIMIT * due.cols);
}

static const int shapes[][3] = {{4, 4, 4},    {16, 4, 4},    {4, 16, 2},     {16, 16, 9},  {64, 16, 16},
                                {64, 64, 64}, {16, 256, 16}, {1024, 64, 40}, {16384, 4, 3}};

static int shape_count(void)
{
    return settings.small ? 5 : LENGTH(shapes);
}

static void singular_triples(const test *self)
{
    random_state rng = random_state_for(self);
    for (int i = 0; i < shape_count(); i++, literals_free(self->ctx)) {
        const int m = shapes[i][0], n = shapes[i][1], rank = shapes[i][2], k = min32(m, n);
        const construction c = construct(self, &rng, m, n, rank, false);
        const sheaf_batch a = placed(self, self->type, c.a, SHEAF_ROW_MAJOR),
                          u = literal(self, self->type, m, k, 1, NULL),
                          vh = literal(self, self->type, k, n, 1, NULL),
                          values = literal(self, real_type(self->type), k, 1, 1, NULL),
                          ranks = literal_array(self, SHEAF_I32, 1), info = literal_array(self, SHEAF_I32, 1);
        expect_ok(self->ctx,
                  sheaf_svd_truncated(self->ctx, &a, 0, -1, &values, &u, &vh, ranks.values, info.values));
        expect_entries(self, "ranks", &ranks, NUMBERS(rank), 0);
        expect_near(self, "the values", block_of(read_back(self, &values), 0, 0, rank, 1), c.values,
                    RATIO_LIMIT);
        expect_vectors(self, block_of(read_back(self, &u), 0, 0, m, rank), c.u);
        expect_vectors(self, transformed(block_of(read_back(self, &vh), 0, 0, rank, n), SHEAF_CONJ_TRANS),
                       c.v);
    }
}

static void pseudo_inverses(const test *self)
{
    random_state rng = random_state_for(self);
    for (int i = 0; i < shape_count(); i++, literals_free(self->ctx)) {
        const int m = shapes[i][0], n = shapes[i][1], rank = shapes[i][2];
        const construction c = construct(self, &rng, m, n, rank, false);
        const sheaf_batch a = placed(self, self->type, c.a, SHEAF_COLUMN_MAJOR),
                          inverse = literal(self, self->type, n, m, 1, NULL),
                          ranks = literal_array(self, SHEAF_I32, 1), info = literal_array(self, SHEAF_I32, 1);
        expect_ok(self->ctx, sheaf_pinv(self->ctx, &a, 0, -1, &inverse, ranks.values, info.values));
        expect_near(self, "the pseudo-inverse", read_back(self, &inverse), composed(c.v, c.values, -1, c.u),
                    RATIO_LIMIT * rank);
    }
}

/* B is not in A's range, so the condition number counts twice. */
static void shortest_solutions(const test *self)
{
    random_state rng = random_state_for(self);
    for (int i = 0; i < shape_count(); i++) {
        const int m = shapes[i][0], rank = shapes[i][2];
        const construction c = construct(self, &rng, m, shapes[i][1], rank, false);
        const matrix b = difference(positive_entries(self->type, &rng, m, 2),
                                    scaled(block_of(c.u, 0, rank - 2, m, 2), sqrt(m)));
        round_to(self->type, b);
        const matrix due = exact_inner_products(composed(c.u, c.values, -1, c.v), b);
        const fit found = fit_by_default(self, c.a, b, SHEAF_ROW_MAJOR);
        expect(found.rank == rank, "the rank is %d", found.rank);
        expect_near(self, "x", found.x, due, RATIO_LIMIT * rank);
    }
}

/* Also of D·A·D beside B = D², which has the same values, for a diagonal D that spans most of the range. */
static void eigenpairs(const test *self)
{
    random_state rng = random_state_for(self);
    for (int n = 4; n <= (settings.small ? 64 : 256); n *= 4, literals_free(self->ctx)) {
        const construction c = construct(self, &rng, n, n, n, true);
        const sheaf_batch a = placed(self, self->type, scaled(c.a, -1), SHEAF_ROW_MAJOR),
                          vectors = literal(self, self->type, n, n, 1, NULL),
                          values = literal(self, real_type(self->type), n, 1, 1, NULL),
                          info = literal_array(self, SHEAF_I32, 1);
        expect_ok(self->ctx, sheaf_eigh(self->ctx, SHEAF_LOWER, &a, &values, &vectors, info.values));
        expect_near(self, "the values", read_back(self, &values), scaled(c.values, -1), RATIO_LIMIT);
        expect_vectors(self, read_back(self, &vectors), c.u);

        const matrix d = zeros(n, n);
        for (int j = 0; j < n; j++)
            *at(d, j, j) = ldexp(1, draw_below(&rng, 41) - 20);
        const sheaf_batch graded = placed(self, self->type, scaled(product(d, product(c.a, d)), -1),
                                          SHEAF_ROW_MAJOR),
                          b = placed(self, self->type, product(d, d), SHEAF_ROW_MAJOR);
        expect_ok(self->ctx, sheaf_eigh_generalized(self->ctx, SHEAF_UPPER, &graded, &b, &values, &vectors,
                                                    info.values));
        expect_near(self, "the pencil's values", read_back(self, &values), scaled(c.values, -1), RATIO_LIMIT);
        expect_vectors(self, product(d, read_back(self, &vectors)), c.u);
    }
}

/* A chain of springs whose every other mass is nearly 0. Its low values are then those of half as many masses
 * on springs half as stiff, but rounding in the high ones can bury them. */
static void light_masses(const test *self)
{
    enum { HEAVY = 6, N = 2 * HEAVY + 1 };
    const sheaf_batch values = literal(self, real_type(self->type), N, 1, 1, NULL),
                      info = literal_array(self, SHEAF_I32, 1);
    for (int buried = 0; buried < 2; buried++) {
        const double light = buried ? 64 * unit_roundoff(self->type) : sqrt(unit_roundoff(self->type)) * 4;
        const matrix springs = scaled(identity(N), 2), masses = identity(N);
        for (int i = 0; i < N; i++) {
            *at(masses, i, i) = i % 2 ? 1 : light;
            if (i)
                *at(springs, i, i - 1) = -1;
        }
        const sheaf_batch a = placed(self, self->type, springs, SHEAF_ROW_MAJOR),
                          b = placed(self, self->type, masses, SHEAF_ROW_MAJOR);
        expect_ok(self->ctx,
                  sheaf_eigh_generalized(self->ctx, SHEAF_LOWER, &a, &b, &values, NULL, info.values));
        expect_entries(self, "info", &info, NUMBERS(buried ? SHEAF_INFO_ILL_CONDITIONED : 0), 0);
        const double lowest = creal(read_back(self, &values).values[0]),
                     due = 1 - cos(acos(-1) / (HEAVY + 1));
        expect(buried ? isnan(lowest) : fabs(lowest - due) < 4 * light, "the lowest value is %.9g", lowest);
    }
}

void add_known_spectrum_tests(void)
{
    add_for_types("known-spectra", "light-masses", light_masses);
    add_for_types("known-spectra", "singular-triples", singular_triples);
    add_for_types("known-spectra", "pseudo-inverses", pseudo_inverses);
    add_for_types("known-spectra", "shortest-solutions", shortest_solutions);
    add_for_types("known-spectra", "eigenpairs", eigenpairs);
}
