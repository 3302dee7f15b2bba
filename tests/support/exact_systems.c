#include "support/exact_systems.h"

/* From -most to most, in each part. */
static number draw_integer(random_state *rng, int most, bool complex_type)
{
    const int re = draw_below(rng, 2 * most + 1) - most;
    return make_number(re, complex_type ? draw_below(rng, 2 * most + 1) - most : 0);
}

static matrix integers(random_state *rng, int rows, int cols, int most, bool complex_type)
{
    const matrix a = zeros(rows, cols);
    for (size_t i = 0; i < element_count(a); i++)
        a.values[i] = draw_integer(rng, most, complex_type);
    return a;
}

/* One row is the sum of up to three others, so the left null vector is sparse. */
static matrix dependent_row(random_state *rng, int n, bool complex_type)
{
    const matrix a = integers(rng, n, n, 999, complex_type);
    const int row = draw_below(rng, n), terms = 1 + draw_below(rng, min32(3, n - 1));
    for (int j = 0; j < n; j++) {
        *at(a, row, j) = 0;
        for (int k = 1; k <= terms; k++)
            *at(a, row, j) += *at(a, (row + k) % n, j);
    }
    return a;
}

static matrix dependent_column(random_state *rng, int n, bool complex_type)
{
    return transformed(dependent_row(rng, n, complex_type), SHEAF_TRANS);
}

static int draw_rank(random_state *rng, int n)
{
    return draw_below(rng, 2) ? n - 1 : 1 + draw_below(rng, n - 1);
}

static matrix low_rank(random_state *rng, int n, bool complex_type)
{
    const int rank = draw_rank(rng, n);
    const matrix left = integers(rng, n, rank, 9, complex_type);
    return product(left, integers(rng, rank, n, 9, complex_type));
}

static matrix gram_of_few(random_state *rng, int n, bool complex_type)
{
    const matrix half = integers(rng, n, draw_rank(rng, n), 9, complex_type);
    return product(half, transformed(half, SHEAF_CONJ_TRANS));
}

/* Two rows of the factor are large and nearly equal. The pivot that should be zero then inherits its noise
 * from an earlier one, and need not be the last. */
static matrix gram_of_twins(random_state *rng, int n, bool complex_type)
{
    const matrix half = integers(rng, n, n - 1, 9, complex_type);
    for (int j = 0; j < n - 1; j++) {
        *at(half, 0, j) = draw_integer(rng, 60, complex_type);
        *at(half, 1, j) = *at(half, 0, j) + draw_integer(rng, 1, false);
    }
    return product(half, transformed(half, SHEAF_CONJ_TRANS));
}

/* Moves from state i to state j at this rate. Each row sums to zero. */
static void add_rate(matrix a, int i, int j, int rate)
{
    *at(a, i, j) -= rate;
    *at(a, i, i) += rate;
}

/* A queue that drifts one way. Its stationary distribution falls off too steeply for any pivot to be small.
 */
static matrix drifting_chain(random_state *rng, int n, bool complex_type)
{
    (void)complex_type;
    const matrix a = zeros(n, n);
    const bool forward = draw_below(rng, 2);
    for (int i = 1; i < n; i++) {
        add_rate(a, i - 1, i, (forward ? 3000 : 500) + draw_below(rng, 500));
        add_rate(a, i, i - 1, (forward ? 500 : 3000) + draw_below(rng, 500));
    }
    return draw_below(rng, 2) ? a : transformed(a, SHEAF_TRANS);
}

/* Of a path, or of a grid. */
static matrix laplacian(random_state *rng, int n, bool complex_type)
{
    (void)complex_type;
    const matrix a = zeros(n, n);
    const int width = draw_below(rng, 2) ? n : (int)sqrt(n);
    for (int i = 1; i < n; i++)
        for (int j = i - 1; j >= 0; j = j == i - 1 && width > 1 ? i - width : -1) {
            const int weight = 1 + draw_below(rng, 999);
            add_rate(a, i, j, weight);
            add_rate(a, j, i, weight);
        }
    return a;
}

/* Wilkinson's: the last column doubles in each step. */
static matrix doubling(random_state *rng, int n, bool complex_type)
{
    const matrix a = zeros(n, n);
    for (int j = 0; j < n; j++) {
        *at(a, j, j) = 64;
        for (int i = j + 1; i < n; i++)
            *at(a, i, j) = draw_below(rng, 4) - 63;
        *at(a, j, n - 1) = 61 + draw_integer(rng, 9, complex_type);
    }
    return a;
}

/* Wright's, from multiple shooting. An odd order ends with a row of the identity. */
static matrix shooting(random_state *rng, int n, bool complex_type)
{
    (void)rng;
    (void)complex_type;
    const matrix a = scaled(identity(n), 12);
    const int even = n / 2 * 2;
    for (int i = 0; i < 2; i++)
        *at(a, i, even - 2 + i) = 12;
    for (int i = 2; i < even; i++) {
        *at(a, i, i - 2) = -12;
        *at(a, i, (i - 2) ^ 1) = -3;
    }
    return a;
}

static matrix dominant_band(random_state *rng, int n, bool complex_type)
{
    const matrix a = scaled(identity(n), 499);
    for (int i = 1; i < n; i++) {
        *at(a, i, i - 1) = draw_integer(rng, 99, complex_type);
        *at(a, i - 1, i) = draw_integer(rng, 99, complex_type);
    }
    return a;
}

static matrix dense(random_state *rng, int n, bool complex_type)
{
    const matrix a = integers(rng, n, n, 99, complex_type);
    for (int i = 0; i < n; i++)
        *at(a, i, (i + 1) % n) += 200 * (1 + (int)sqrt(n));
    return a;
}

static matrix definite(random_state *rng, int n, bool complex_type)
{
    const matrix half = dominant_band(rng, n, complex_type);
    return product(half, transformed(half, SHEAF_CONJ_TRANS));
}

const exact_family exact_families[] = {{"dependent-row", dependent_row, true, false, 2},
                                       {"dependent-column", dependent_column, true, false, 2},
                                       {"low-rank", low_rank, true, false, 2},
                                       {"drifting-chain", drifting_chain, true, false, 2},
                                       {"gram-of-few", gram_of_few, true, true, 2},
                                       {"gram-of-twins", gram_of_twins, true, true, 2},
                                       {"laplacian", laplacian, true, true, 2},
                                       {"doubling", doubling, false, false, 2},
                                       {"shooting", shooting, false, false, 4},
                                       {"dominant-band", dominant_band, false, false, 1},
                                       {"dense", dense, false, false, 1},
                                       {"definite", definite, false, true, 1}};
const int exact_family_count = LENGTH(exact_families);

/* One row is small, or the rows rise from it on by a factor of 8 each, for a while. */
static void grade_rows(const exact_system *s, random_state *rng, sheaf_type type, scaling scaled)
{
    const bool rising = scaled != BY_ONE_ROW;
    const int order = s->a.rows, first = draw_below(rng, 1 + order / 2);
    const int depth = 4 + draw_below(rng, is_single(type) ? 24 : 60);
    for (int k = 0; k < order; k++) {
        const int power = rising ? min32(3 * max32(k - first, 0) - depth, 0) : k == first ? -depth : 0;
        for (int j = 0; j < order; j++)
            *at(s->a, k, j) *= ldexp(1, power);
        for (int j = 0; j < s->b.cols; j++)
            *at(s->b, k, j) *= ldexp(1, power);
    }
    for (int k = 0; scaled == BY_RISING_ROWS_AND_A_COLUMN && k < order; k++)
        *at(s->a, k, first) *= ldexp(1, depth);
    for (int j = 0; scaled == BY_RISING_ROWS_AND_A_COLUMN && j < s->x.cols; j++)
        *at(s->x, first, j) /= ldexp(1, depth);
}

exact_system sample_exact_system(const exact_family *family, random_state seed, sheaf_type type, int order,
                                 int cols, scaling scaled)
{
    exact_system s = {family->make(&seed, order, is_complex(type)), zeros(order, cols), zeros(0, 0)};
    for (size_t i = 0; i < element_count(s.x); i++)
        s.x.values[i] = (draw_below(&seed, 2) ? 1 : -1) * (2 + draw_below(&seed, 2));
    s.b = product(s.a, s.x);
    if (scaled > BY_BOTH) {
        grade_rows(&s, &seed, type, scaled);
        return s;
    }
    const int most = is_single(type) ? 40 : 166;
    for (int k = 0; scaled && k < order; k++) {
        const double first = ldexp(1, draw_below(&seed, 2 * most + 1) - most);
        const double second = ldexp(1, draw_below(&seed, 2 * most + 1) - most);
        const double of_row = family->hermitian || scaled & BY_ROWS ? first : 1;
        const double of_col = family->hermitian ? first : scaled & BY_COLUMNS ? second : 1;
        for (int j = 0; j < order; j++) {
            *at(s.a, k, j) *= of_row;
            *at(s.a, j, k) *= of_col;
        }
        for (int j = 0; j < cols; j++) {
            *at(s.b, k, j) *= of_row;
            *at(s.x, k, j) /= of_col;
        }
    }
    return s;
}
