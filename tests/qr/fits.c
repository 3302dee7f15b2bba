/* The default rank of least squares, on fits whose solutions are known. */
#include "support/lapack.h"
#include "support/placed.h"

/* On both sides of the height from which a driver reduces A. */
static const int heights[] = {6, 31, 64, 128, 129, 1000, 5000, 100000};

/* What a column holds, as a function of its row's number t. */
typedef enum regressor {
    NONE,
    ONE,
    TIME,
    SQUARED_TIME,
    YEAR,
    YEARS_SINCE,
    TENTH,
    FIRST_GROUP,
    SECOND_GROUP,
    MICRO,
    MEGA
} regressor;

static double regressor_at(regressor kind, int t, int rows)
{
    const double values[] = {[ONE] = 1,
                             [TIME] = t,
                             [SQUARED_TIME] = (double)t * t,
                             [YEAR] = 1990 + t % 31,
                             [YEARS_SINCE] = t % 31,
                             [TENTH] = 0.1,
                             [FIRST_GROUP] = t < rows / 3,
                             [SECOND_GROUP] = t >= rows / 3,
                             [MICRO] = 0x1p-15 * (t % 3 - 1),
                             [MEGA] = 0x1p15 * (t % 5 - 2)};
    return values[kind];
}

typedef struct model {
    const char *name;
    regressor columns[4];
    double x[4]; /* orthogonal to A's null space, and so the shortest solution */
    int rank, most_rows;
    double condition; /* how much the solution's terms may magnify rounding errors */
} model;

static const model models[] = {
    {"a line", {ONE, TIME}, {3, 2}, 2, INT32_MAX, 4},
    {"a parabola", {ONE, TIME, SQUARED_TIME}, {3, 2, 1}, 3, 5000, 20},
    {"a trend over years", {ONE, YEAR}, {3, 2}, 2, INT32_MAX, 2500},
    {"mixed units", {MICRO, ONE, MEGA}, {0x1p15, 1, 0x1p-15}, 3, INT32_MAX, 2},
    {"a repeated column", {ONE, TIME, TIME}, {3, 1, 1}, 2, 5000, 4},
    {"a repeated column in large units", {MICRO, MEGA, MEGA}, {1, 0x1p-15, 0x1p-15}, 2, INT32_MAX, 2},
    {"constants", {TENTH, TENTH, TENTH}, {1, 1, 1}, 1, INT32_MAX, 1},
    {"all groups and an intercept", {ONE, FIRST_GROUP, SECOND_GROUP}, {3, 1, 2}, 2, INT32_MAX, 2},
    {"years counted twice", {ONE, YEAR, YEARS_SINCE}, {0, 1, 1}, 2, INT32_MAX, 2500}};

/* Each entry of x is judged by its term's share of b, so a column's unit does not matter. */
static void check_model(const test *self, const model *m, int rows, sheaf_order order)
{
    int cols = 0;
    while (m->columns[cols] != NONE)
        cols++;
    const matrix a = zeros(rows, cols), x = zeros(cols, 1);
    for (int j = 0; j < cols; j++) {
        const number unit = is_complex(self->type) && j % 2 ? I : 1;
        x.values[j] = m->x[j] * conj(unit);
        for (int t = 0; t < rows; t++)
            *at(a, t, j) = regressor_at(m->columns[j], t, rows) * unit;
    }
    round_to(self->type, a);
    const matrix b = product(a, x);
    round_to(self->type, b);
    name_case("%s, %s, %d rows", self->name, m->name, rows);
    const fit found = fit_by_default(self, a, b, order);
    expect(found.rank == m->rank, "the rank is %d, not %d", found.rank, m->rank);
    /* In its own precision, a repeated column's rounding errors turn the null space towards the other
     * columns. */
    const double turn = m->rank < cols ? frobenius_norm(x) * frobenius_norm(a) / column_norm(b, 0) : 0;
    for (int j = 0; j < cols; j++) {
        const double error = cabs(found.x.values[j] - x.values[j]),
                     size = column_norm(b, 0) *
                            (m->condition / column_norm(a, j) + turn / column_norm(a, 0) * (j > 0));
        expect(ratio_of(self->type, error, size) < RATIO_LIMIT, "x[%d] is off by %g", j, error);
    }
}

static void ordinary_models(const test *self)
{
    random_state rng = random_state_for(self);
    for (int i = 0; i < LENGTH(models); i++) {
        for (int k = 0; k < LENGTH(heights) - settings.small && heights[k] <= models[i].most_rows; k++) {
            scratch_block *mark = scratch_mark();
            check_model(self, &models[i], heights[k],
                        draw_below(&rng, 2) ? SHEAF_ROW_MAJOR : SHEAF_COLUMN_MAJOR);
            scratch_release(mark);
        }
    }
}

/* Its intercept is a two-thousandth of a typical b, and is still found to the last digits. */
static void line_through_many_points(const test *self)
{
    const matrix a = filled(5000, 2, 1), x = {2, 1, (number[]){3, 2}};
    for (int t = 0; t < a.rows; t++)
        *at(a, t, 1) = t;
    expect_near(self, "x", fit_by_default(self, a, product(a, x), SHEAF_ROW_MAJOR).x, x,
                is_single(self->type) ? 1000 : 1e5);
}

/* Products that are rounded to the type, and constants, whose rounding errors are all alike. */
static void dependent_columns(const test *self)
{
    static const int shapes[][3] = {{12, 8, 3},      {100, 40, 39},  {40, 100, 12}, {128, 40, 1},
                                    {200, 190, 100}, {1000, 40, 1},  {3, 20000, 1}, {5000, 50, 7},
                                    {400, 400, 1},   {600, 300, 150}};
    random_state rng = random_state_for(self);
    for (int i = 0; i < (settings.small ? 4 : LENGTH(shapes)) * settings.rounds; i++) {
        const int rows = shapes[i % LENGTH(shapes)][0], cols = shapes[i % LENGTH(shapes)][1],
                  rank = shapes[i % LENGTH(shapes)][2];
        name_case("%s, %dx%d of rank %d", self->name, rows, cols, rank);
        const matrix left = positive_entries(self->type, &rng, rows, rank),
                     right = positive_entries(self->type, &rng, rank, cols);
        const matrix a = rank == 1 ? filled(rows, cols, *left.values)
                                   : product(difference(left, filled(rows, rank, 0.5)),
                                             difference(right, filled(rank, cols, 0.5)));
        round_to(self->type, a);
        const matrix x = exact_inner_products(a, filled(rows, 1, 1)),
                     b = exact_inner_products(transformed(a, SHEAF_CONJ_TRANS),
                                              x); /* x is in A's row space */
        round_to(self->type, b);
        const fit found = fit_by_default(self, a, b, SHEAF_COLUMN_MAJOR);
        expect(found.rank == rank, "the rank is %d", found.rank);
        expect_near(self, "x", found.x, x, RATIO_LIMIT * rank * rank);
    }
}

/* A day of readings against the seconds since 1970. NumPy drops the intercept, and SciPy keeps it. */
static void line_over_unix_time(const test *self)
{
    if (is_single(self->type))
        skip_because("floats cannot hold such times");
    for (int rows = 96; rows <= 1440; rows *= 15) {
        name_case("%s, %d rows", self->name, rows);
        const matrix a = filled(rows, 2, 1), x = {2, 1, (number[]){-103000, 0x1p-14}};
        for (int t = 0; t < rows; t++)
            *at(a, t, 1) = 1700000000 + t * (86400.0 / rows);
        const fit found = fit_by_default(self, a, product(a, x), SHEAF_ROW_MAJOR);
        expect(found.rank == 2, "the rank is %d", found.rank);
        expect_near(self, "x", found.x, x, 1e5);
    }
}

/* NumPy drops such a column too. */
static void negligible_column(const test *self)
{
    for (int k = 0; k < LENGTH(heights) - 2; k++) {
        name_case("%s, %d rows", self->name, heights[k]);
        const matrix a = unit_columns(heights[k], 2);
        *at(a, 1, 1) = 0x1p-60;
        const fit found = fit_by_default(self, a, filled(a.rows, 1, 1), SHEAF_COLUMN_MAJOR);
        expect(found.rank == 1, "the rank is %d", found.rank);
        expect_near(self, "x", found.x, unit_columns(2, 1), 4);
    }
}

/* Single precision must give what double does with the same numbers. */
static void expect_fit_of_doubles(const test *self, matrix a, matrix b, random_state *rng)
{
    round_to(self->type, a);
    round_to(self->type, b);
    const least_squares due = lapack_gelsy(a, b, 1e-15);
    const fit found = fit_by_default(self, a, b, draw_below(rng, 2) ? SHEAF_ROW_MAJOR : SHEAF_COLUMN_MAJOR);
    expect(found.rank == min32(a.rows, a.cols), "the rank is %d", found.rank);
    expect_near(self, "x", found.x, due.x,
                RATIO_LIMIT * fmax(1, due.condition * 0x1p-53 / unit_roundoff(self->type)));
}

static matrix signed_entries(const test *self, random_state *rng, int rows, int cols)
{
    return difference(positive_entries(self->type, rng, rows, cols), filled(rows, cols, 0.5));
}

/* The shortest x with given moments: A is [1; t; t²]. */
static void moments(const test *self)
{
    static const int grids[][2] = {{5000, 1}, {51, 1000}, {51, 10}, {6, 3000}, {129, 7}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < LENGTH(grids); k++) {
        name_case("%s, %d points %d apart", self->name, grids[k][0], grids[k][1]);
        const matrix a = zeros(3, grids[k][0]);
        for (int t = 0; t < a.cols; t++)
            for (int i = 0; i < a.rows; i++)
                *at(a, i, t) = pow(t * grids[k][1], i) * (is_complex(self->type) && i == 1 ? I : 1);
        expect_fit_of_doubles(self, a, product(a, signed_entries(self, &rng, a.cols, 2)), &rng);
    }
}

static void weigh_row(matrix a, int row, double weight)
{
    for (int j = 0; j < a.cols; j++)
        *at(a, row, j) *= weight;
}

/* Two equations weigh far more than the rest. */
static void check_constraints(const test *self, int rows, int cols, double weight, random_state *rng)
{
    name_case("%s, %dx%d, weight %g", self->name, rows, cols, weight);
    const matrix a = signed_entries(self, rng, rows, cols), b = signed_entries(self, rng, rows, 2);
    for (int i = rows - 2; i < rows; i++) {
        weigh_row(a, i, weight);
        weigh_row(b, i, weight);
    }
    expect_fit_of_doubles(self, a, b, rng);
}

/* A has half its full rank and B is not in its range, so the weight decides what X is. */
static void check_weighted_deficient(const test *self, int rows, int cols, double weight, random_state *rng)
{
    name_case("%s, %dx%d of half the rank, weight %g", self->name, rows, cols, weight);
    const int rank = min32(rows, cols) / 2;
    const matrix left = signed_entries(self, rng, rows, rank), right = signed_entries(self, rng, rank, cols),
                 b = signed_entries(self, rng, rows, 2);
    weigh_row(left, rows - 1, weight);
    weigh_row(b, rows - 1, weight);
    const matrix a = product(left, right);
    round_to(self->type, a);
    round_to(self->type, b);
    const least_squares inner = lapack_gelsy(left, b, 1e-15), due = lapack_gelsy(right, inner.x, 1e-15);
    const fit found = fit_by_default(self, a, b, SHEAF_COLUMN_MAJOR);
    expect(found.rank == rank, "the rank is %d, not %d", found.rank, rank);
    expect_near(self, "x", found.x, due.x,
                RATIO_LIMIT * due.condition * (is_single(self->type) ? 1 : inner.condition));
}

static void check_weights(const test *self, const int (*shapes)[2], int count)
{
    random_state rng = random_state_for(self);
    for (int k = 0; k < count; k++) {
        check_constraints(self, shapes[k][0], shapes[k][1], 1e6, &rng);
        check_constraints(self, shapes[k][0], shapes[k][1], 1e8, &rng);
        check_weighted_deficient(self, shapes[k][0], shapes[k][1], 1e8, &rng);
    }
}

static void weighted_wide(const test *self)
{
    static const int shapes[][2] = {{4, 5}, {5, 20}, {16, 64}, {10, 300}, {130, 140}};
    check_weights(self, shapes, LENGTH(shapes) - settings.small);
}

static void weighted_tall(const test *self)
{
    static const int shapes[][2] = {{8, 8}, {12, 4}, {60, 10}, {128, 6}, {300, 10}, {150, 140}, {7000, 10}};
    check_weights(self, shapes, LENGTH(shapes) - settings.small);
}

/* Small integers, times powers of 2, make b exact. Half as many rows as columns are heavy. They lie anywhere,
 * and with `hollow` have zeros in the first column, so that sorting the rows would not do. */
static void check_heavy_rows(const test *self, int rows, int cols, int power, bool hollow, random_state *rng)
{
    name_case("%s, %dx%d, weight 2^%d%s", self->name, rows, cols, power, hollow ? ", hollow" : "");
    const matrix a = zeros(rows, cols), x = zeros(cols, 1);
    for (int j = 0; j < cols; j++) {
        x.values[j] = 1 + draw_below(rng, 7);
        for (int i = 0; i < rows; i++)
            *at(a, i, j) = (draw_below(rng, 7) - 3.0 + (i == j ? 4 * cols : 0)) *
                           (is_complex(self->type) && draw_below(rng, 2) ? I : 1);
    }
    for (int i = 1; i < cols; i += 2) {
        *at(a, i, 0) *= !hollow;
        weigh_row(a, i, ldexp(1, power));
    }
    for (int i = 1; i < rows; i++)
        for (int j = 0, other = draw_below(rng, i + 1); j < cols; j++) {
            const number moved = *at(a, i, j);
            *at(a, i, j) = *at(a, other, j);
            *at(a, other, j) = moved;
        }
    const fit found =
        fit_by_default(self, a, product(a, x), draw_below(rng, 2) ? SHEAF_ROW_MAJOR : SHEAF_COLUMN_MAJOR);
    expect(found.rank == cols, "the rank is %d", found.rank);
    expect_near(self, "x", found.x, x, RATIO_LIMIT);
}

static void heavy_rows(const test *self)
{
    static const int shapes[][2] = {{3, 3},   {10, 4},   {48, 7},   {17, 17},   {64, 16},
                                    {40, 40}, {128, 70}, {300, 10}, {150, 140}, {7000, 20}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < LENGTH(shapes) - 2 * settings.small; k++)
        for (int hollow = 0; hollow < 2; hollow++) {
            check_heavy_rows(self, shapes[k][0], shapes[k][1], is_single(self->type) ? 11 : 24, hollow, &rng);
            check_heavy_rows(self, shapes[k][0], shapes[k][1], 34, hollow, &rng);
            /* Beside these, the light rows are under max(m, n)·ε. */
            check_heavy_rows(self, shapes[k][0], shapes[k][1], 46, hollow, &rng);
        }
}

/* Groups and an intercept, with a constraint on two of the groups that hides the other rows' rank. */
static void heavy_and_deficient(const test *self)
{
    const matrix x = {4, 1, (number[]){6, 1, 2, 3}};
    for (int rows = 100; rows <= 10000; rows *= 10) {
        name_case("%s, %d rows", self->name, rows);
        const matrix a = zeros(rows, x.rows);
        for (int i = 0; i < rows; i++)
            *at(a, i, 0) = *at(a, i, 1 + i % 3) = i != rows / 2;
        *at(a, rows / 2, 1) = 0x1p48;
        *at(a, rows / 2, 2) = -0x1p48;
        const fit found = fit_by_default(self, a, product(a, x), SHEAF_ROW_MAJOR);
        expect(found.rank == 3, "the rank is %d", found.rank);
        expect_near(self, "x", found.x, x, RATIO_LIMIT);
    }
}

/* The last columns are in large units, and have zeros in the first row. With `repeats` the very last is the
 * one before it. */
static void check_idle_row(const test *self, int rows, int cols, bool repeats, random_state *rng)
{
    name_case("%s, %dx%d, %s", self->name, rows, cols, repeats ? "a column twice" : "full rank");
    const int small = 3;
    const matrix a = signed_entries(self, rng, rows, cols), b = signed_entries(self, rng, rows, 1);
    for (int j = small; j < cols; j++)
        for (int i = 0; i < rows; i++)
            *at(a, i, j) = repeats && j == cols - 1 ? *at(a, i, j - 1) : i ? *at(a, i, j) * 0x1p30 : 0;
    round_to(self->type, a);
    round_to(self->type, b);
    const least_squares due = lapack_gelsy(a, b, 1e-13);
    const fit found = fit_by_default(self, a, b, SHEAF_COLUMN_MAJOR);
    expect(found.rank == cols - repeats, "the rank is %d", found.rank);
    expect_near(self, "x", found.x, due.x,
                RATIO_LIMIT * fmax(1, due.condition * 0x1p-53 / unit_roundoff(self->type)));
}

static void idle_row(const test *self)
{
    static const int shapes[][2] = {{6, 6}, {20, 5}, {100, 30}, {300, 10}, {7000, 10}};
    random_state rng = random_state_for(self);
    for (int k = 0; k < 2 * (LENGTH(shapes) - settings.small); k++)
        check_idle_row(self, shapes[k / 2][0], shapes[k / 2][1], k % 2, &rng);
}

/* A clamped beam's stiffness, whose condition is near 1/ε of floats. Its singular values fall without a gap.
 */
static void cantilever(const test *self)
{
    static const double element[4][4] = {{12, 6, -12, 6}, {6, 4, -6, 2}, {-12, -6, 12, -6}, {6, 2, -6, 4}};
    random_state rng = random_state_for(self);
    for (int n = 48; n <= 64; n += 8) {
        name_case("%s, order %d", self->name, n);
        const matrix a = zeros(n, n);
        for (int first = -2; first < n - 2; first += 2)
            for (int i = first < 0 ? 2 : 0; i < 4; i++)
                for (int j = first < 0 ? 2 : 0; j < 4; j++)
                    *at(a, first + i, first + j) += element[i][j];
        expect_fit_of_doubles(self, a, filled(n, 1, 1), &rng);
    }
}

void add_fit_tests(void)
{
    add_for_types("fits", "ordinary-models", ordinary_models);
    add_for_types("fits", "line-through-many-points", line_through_many_points);
    add_for_types("fits", "line-over-unix-time", line_over_unix_time);
    add_for_types("fits", "dependent-columns", dependent_columns);
    add_for_types("fits", "negligible-column", negligible_column);
    add_for_types("fits", "idle-row", idle_row);
    add_for_types("fits", "cantilever", cantilever);
    add_for_types("fits", "heavy-rows", heavy_rows);
    add_for_types("fits", "heavy-and-deficient", heavy_and_deficient);
    add_for_types("fits", "moments", moments);
    add_for_types("fits", "weighted-wide", weighted_wide);
    add_for_types("fits", "weighted-tall", weighted_tall);
}
