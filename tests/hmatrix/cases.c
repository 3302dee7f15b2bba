/* Matrices and points on which cross approximation, or a cluster tree, is known to go wrong. */
#include "hmatrix/model.h"

/* Two rows of evenly spaced points, so far apart that all of the matrix is one admissible block. */
static model far_block(const test *self, int side)
{
    double *x = scratch(2 * sizeof *x * side);
    for (int i = 0; i < side; i++) {
        x[i] = (double)i / side;
        x[side + i] = 10 + x[i];
    }
    return tabulated(self, points_at(x, side, 1), points_at(x + side, side, 1));
}

/* [0 B; B 0]. Partial pivoting never leaves the half in which it starts. */
static void two_halves(const test *self)
{
    for (int half = 20; half <= 180; half *= 3) {
        name_case("%s, B of order %d", self->name, half);
        model m = far_block(self, 2 * half);
        m.a = zeros(2 * half, 2 * half);
        for (int j = 0; j < half; j++)
            for (int i = 0; i < half; i++)
                *at(m.a, i, half + j) = *at(m.a, half + i, j) = 1.0 / (2 * half + i + j);
        round_to(m.type, m.a);
        m.options.tolerance = 1e-6;
        if (expect_compressed(&m).values)
            expect(!m.info.dense_leaves && m.info.largest_rank <= 12, "it has %lld dense leaves, and rank %d",
                   (long long)m.info.dense_leaves, m.info.largest_rank);
        model_end(&m);
    }
}

static void zero_block(const test *self)
{
    model m = far_block(self, 70);
    m.a = zeros(70, 70);
    if (expect_compressed(&m).values)
        expect(m.info.low_rank_leaves == 1 && !m.info.dense_leaves && !m.info.largest_rank,
               "its rank is not 0");
    expect(!frobenius_norm(applied(&m, SHEAF_CONJ_TRANS, filled(70, 2, 1))), "the adjoint is not zero");
    model_end(&m);
}

static void exact_ranks(const test *self)
{
    random_state rng = random_state_for(self);
    model m = far_block(self, 150);
    for (int rank = 1; rank <= 40; rank = 3 * rank + 1) {
        name_case("%s, rank %d", self->name, rank);
        const matrix u = draw_matrix(&rng, m.type, 150, rank);
        m.a = product(u, draw_matrix(&rng, m.type, rank, 150));
        round_to(m.type, m.a);
        if (expect_compressed(&m).values && m.info.leaf_count == 1 && !m.info.dense_leaves)
            expect(m.info.largest_rank == rank, "it has rank %d", m.info.largest_rank);
        expect(rank > 13 || !m.info.dense_leaves, "it is stored dense");
    }
    model_end(&m);
}

/* The double layer's entries vanish between points on one face of a cube. */
static model double_layer(const test *self, random_state *rng, int count)
{
    double(*x)[3] = scratch(count * sizeof *x);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            x[i][k] = k == i % 3 ? i % 2 : draw_unit(rng);
    model m = tabulated(self, points_at(x[0], count, 3), SAME_POINTS);
    for (int j = 0; j < count; j++)
        for (int i = 0; i < count; i++) {
            const double r = 0.02 + distance(point_of(&m.rows, i), point_of(&m.rows, j));
            *at(m.a, i, j) = fabs(x[i][j % 3] - x[j][j % 3]) / (r * r * r);
        }
    return m;
}

/* Far blocks have parts of few rows and columns, to which no pivot leads. */
static void hidden_parts(const test *self)
{
    enum { COUNT = 600, DOUBLE_LAYER = 0, THREE_FIELDS, SPARSE_ROWS, HEAVY_ROWS, KINDS };
    random_state rng = random_state_for(self);
    for (int kind = 0; kind < KINDS; kind++) {
        name_case("%s, kind %d", self->name, kind);
        scratch_block *mark = scratch_mark();
        model m = kind == DOUBLE_LAYER ? double_layer(self, &rng, COUNT)
                                       : tabulated(self, cloud(&rng, COUNT, 2, 0), SAME_POINTS);
        for (int j = 0; j < COUNT; j++)
            for (int i = 0; i < COUNT; i++) {
                const double factors[KINDS] = {1, i % 3 == j % 3, i % 20 == 0, i % 200 ? 1 : 1e7};
                *at(m.a, i, j) *= factors[kind];
            }
        m.options.tolerance = kind == HEAVY_ROWS ? 1e-3 : 1e-8;
        m.options.leaf_size = 24;
        m.options.admissibility = kind == DOUBLE_LAYER ? 6 : 0;
        expect_compressed(&m);
        model_end(&m);
        scratch_release(mark);
    }
}

/* All that counts of a far block lies where its clusters are nearest. The callback has Wendland's function.
 */
static void short_range(const test *self)
{
    enum { COUNT = 800 };
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 4; turn++) {
        name_case("%s, turn %d", self->name, turn);
        scratch_block *mark = scratch_mark();
        const int dimensions = 2 + turn / 2;
        double *x = scratch(dimensions * sizeof *x * COUNT);
        for (int k = 0; k < dimensions * COUNT; k++)
            x[k] = draw_unit(&rng);
        const sheaf_points points = points_at(x, COUNT, dimensions);
        const sheaf_kernel kernel = {.kind = SHEAF_KERNEL_GAUSSIAN,
                                     .length = dimensions == 2 ? 0.025 : 0.045};
        model m =
            turn % 2 ? tabulated(self, points, SAME_POINTS) : built_in(self, points, SAME_POINTS, kernel);
        for (int j = 0; turn % 2 && j < COUNT; j++)
            for (int i = 0; i < COUNT; i++) {
                const double r =
                    fmin(1, distance(point_of(&points, i), point_of(&points, j)) / (8 * kernel.length));
                *at(m.a, i, j) = (1 - r) * (1 - r) * (1 - r) * (1 - r) * (4 * r + 1);
            }
        m.options.tolerance = 1e-12;
        m.options.leaf_size = 20;
        expect_compressed(&m);
        model_end(&m);
        scratch_release(mark);
    }
}

/* No sample is likely to meet the entry. */
static void hidden_entry(const test *self)
{
    random_state rng = random_state_for(self);
    for (int turn = 0; turn < 4; turn++) {
        name_case("%s, turn %d", self->name, turn);
        model m = far_block(self, 240);
        const int row = draw_below(&rng, 240), col = draw_below(&rng, 240);
        const double spike = (turn % 2 ? 2e-4 : 1) * frobenius_norm(m.a);
        m.a = turn == 2 ? zeros(240, 240) : m.a;
        *at(m.a, row, col) += spike;
        round_to(m.type, m.a);
        expect_compressed(&m);
        model_end(&m);
    }
}

static void incompressible(const test *self)
{
    random_state rng = random_state_for(self);
    model m = tabulated(self, cloud(&rng, 200, 1, 0), SAME_POINTS);
    m.a = draw_matrix(&rng, m.type, 200, 200);
    if (expect_compressed(&m).values)
        expect(!m.info.low_rank_leaves && m.info.bytes < 1.2 * sheaf_type_size(m.type) * element_count(m.a),
               "it has %lld leaves of low rank, and %lld bytes", (long long)m.info.low_rank_leaves,
               (long long)m.info.bytes);
    model_end(&m);
}

static void degenerate_points(const test *self)
{
    enum { COUNT = 100, KINDS = 5 };
    static const char *const names[KINDS] = {"identical", "on a line", "in two heaps", "halving",
                                             "one unit apart"};
    const sheaf_kernel kernel = {.kind = SHEAF_KERNEL_EXPONENTIAL, .length = 0.5, .shift = 1};
    for (int kind = 0; kind < KINDS; kind++) {
        name_case("%s, %s", self->name, names[kind]);
        double *x = scratch(3 * sizeof *x * COUNT);
        for (int i = 0; i < 3 * COUNT; i++) {
            const int p = i / 3;
            const double places[KINDS] = {0.3, 0.01 * p * (1 + i % 3), p % 2, ldexp(1, -3 * p),
                                          1 + 0x1p-52 * (p % 2)};
            x[i] = places[kind];
        }
        model m = built_in(self, points_at(x, COUNT, 3), SAME_POINTS, kernel);
        expect_compressed(&m);
        model_end(&m);
    }
}

static void few_points(const test *self)
{
    static const int shapes[][2] = {{1, -1},  {2, -1}, {13, -1}, {1, 300},
                                    {300, 1}, {0, -1}, {0, 30},  {30, 0}};
    const sheaf_kernel kernel = {.kind = SHEAF_KERNEL_GAUSSIAN, .length = 1};
    random_state rng = random_state_for(self);
    for (int i = 0; i < 2 * LENGTH(shapes); i++) {
        const int *sides = shapes[i / 2];
        const sheaf_points rows = cloud(&rng, sides[0], 2, 0);
        const sheaf_points cols = sides[1] < 0 ? SAME_POINTS : cloud(&rng, sides[1], 2, 0.5);
        model m = i % 2 ? tabulated(self, rows, cols) : built_in(self, rows, cols, kernel);
        name_case("%s, %dx%d, %s", self->name, m.a.rows, m.a.cols, i % 2 ? "callback" : "built in");
        const matrix h = expect_compressed(&m);
        for (int trans = SHEAF_NO_TRANS; h.values && trans <= SHEAF_CONJ_TRANS; trans++)
            expect_product(&m, h, &rng, trans, 2);
        model_end(&m);
    }
}

/* Squares overflow or underflow, and doubles lie outside the range of narrow storage. */
static void extreme_entries(const test *self)
{
    static const double scales[] = {1e30, 1e-30, 1e300, 1e-300, 3e38, 1e-41};
    random_state rng = random_state_for(self);
    model m = tabulated(self, cloud(&rng, 120, 2, 0), SAME_POINTS);
    const matrix plain = m.a;
    const int64_t low_rank_leaves = build(&m) ? m.info.low_rank_leaves : 0;
    for (int i = 0; i < (is_single(m.type) ? 2 : LENGTH(scales)); i++) {
        name_case("%s, near %g", self->name, scales[i]);
        m.a = scaled(plain, scales[i]);
        round_to(m.type, m.a);
        const matrix h = expect_compressed(&m);
        if (h.values && expect(m.info.low_rank_leaves >= low_rank_leaves / 2, "little is compressed"))
            expect_product(&m, h, &rng, SHEAF_CONJ_TRANS, 1);
    }

    name_case("%s, rows of all scales", self->name);
    m.a = copy_of(plain);
    for (size_t i = 0; i < element_count(plain); i++)
        m.a.values[i] *=
            pow(is_single(m.type) ? 1e30 : 1e300, 2 * m.rows.coordinates[i % plain.rows * 2] - 1);
    round_to(m.type, m.a);
    expect_compressed(&m);
    model_end(&m);
}

static void extreme_coordinates(const test *self)
{
    static const double scales[] = {1e59, 1e-59, 1};
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(scales); i++) {
        name_case("%s, scale %g", self->name, scales[i]);
        double *x = scratch(2 * sizeof *x * 90);
        for (int k = 0; k < 2 * 90; k++)
            x[k] = scales[i] == 1 ? 1e9 + draw_unit(&rng) : scales[i] * draw_unit(&rng);
        const sheaf_kernel kernel = {.kind = SHEAF_KERNEL_MATERN, .length = scales[i], .smoothness = 1.5};
        model m = built_in(self, points_at(x, 90, 2), SAME_POINTS, kernel);
        m.options.tolerance = tightest(m.type);
        expect_compressed(&m);
        model_end(&m);
    }
}

/* A triangle without area has a column of zeros. Meshes come in nanometres and in kilometres. */
static void odd_meshes(const test *self)
{
    static const double scales[] = {1e-9, 1e5};
    for (int i = 0; i < LENGTH(scales); i++) {
        name_case("%s, scale %g", self->name, scales[i]);
        sheaf_points mesh = tube(48);
        double *corners = scratch(9 * sizeof *corners * mesh.count);
        for (int k = 0; k < 9 * mesh.count; k++)
            corners[k] = scales[i] * mesh.triangles[k / 9 == 7    ? 63 + k % 3
                                                    : k / 9 == 20 ? 180 + k % 9 % 6
                                                                  : k];
        mesh.triangles = corners;
        model m = built_in(self, mesh, SAME_POINTS, (sheaf_kernel){.kind = SHEAF_KERNEL_LAPLACE});
        expect_compressed(&m);
        model_end(&m);
    }
}

static void entries_not_finite(const test *self)
{
    enum { NEAR, FAR_ROW, FAR_COLUMN, FAR_ENTRY, PLACES };
    random_state rng = random_state_for(self);
    for (int i = 0; i < 2 * PLACES; i++) {
        name_case("%s, place %d, %s", self->name, i / 2, i % 2 ? "infinite" : "NaN");
        const int place = i / 2;
        model m = place == NEAR ? tabulated(self, cloud(&rng, 90, 1, 0), SAME_POINTS) : far_block(self, 90);
        const number bad = i % 2 ? -INFINITY : is_complex(m.type) ? make_number(1, NAN) : NAN;
        for (int k = 0; k < 90; k++)
            *at(m.a, place == FAR_COLUMN ? k : 37, place == FAR_ROW ? k : 37) = bad;
        if (expect_error(m.ctx, try_build(&m), SHEAF_BAD_ARGUMENT, "finite"))
            expect_error(m.ctx, SHEAF_BAD_ARGUMENT, SHEAF_BAD_ARGUMENT, "37");
        model_end(&m);
    }
}

void add_hmatrix_case_tests(void)
{
    add_for_types("hmatrix-cases", "two-halves", two_halves);
    add_for_types("hmatrix-cases", "zero-block", zero_block);
    add_for_types("hmatrix-cases", "exact-ranks", exact_ranks);
    add_typed(NULL, "hmatrix-cases", "hidden-parts", SHEAF_F64, hidden_parts);
    add_typed(NULL, "hmatrix-cases", "short-range", SHEAF_F64, short_range);
    add_for_types("hmatrix-cases", "hidden-entry", hidden_entry);
    add_for_types("hmatrix-cases", "incompressible", incompressible);
    add_for_types("hmatrix-cases", "degenerate-points", degenerate_points);
    add_for_types("hmatrix-cases", "few-points", few_points);
    add_for_types("hmatrix-cases", "extreme-entries", extreme_entries);
    add_for_types("hmatrix-cases", "extreme-coordinates", extreme_coordinates);
    add_for_types("hmatrix-cases", "odd-meshes", odd_meshes);
    add_for_types("hmatrix-cases", "entries-not-finite", entries_not_finite);
}
