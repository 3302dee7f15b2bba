#include "support/samples.h"

#include "support/lapack.h"

const char *const flavour_names[] = {
    "ordinary",       "tied",           "singular",   "with NaN",     "with Inf",
    "huge",           "tiny",           "subnormal",  "graded",       "rank-deficient",
    "near overflow",  "near underflow", "triangular", "zero columns", "zero",
    "scaled columns", "scaled rows",    "clustered",  "repeated",     "Wilkinson",
    "glued",          "hollow",         "holed",      "ones",         "dust"};

static bool is_exact(recipe r)
{
    return r.flavour == TIED || r.flavour == SUBNORMAL;
}

double flavour_scale(recipe r)
{
    const int edge = is_single(r.type) ? 119 : 996, subnormal = is_single(r.type) ? -140 : -1060;
    const double small = smallest_normal(r.type) / unit_roundoff(r.type) / 8;
    if (r.flavour == NEAR_OVERFLOW || r.flavour == NEAR_UNDERFLOW)
        return r.flavour == NEAR_OVERFLOW ? 1 / small : small;
    return ldexp(1, r.flavour == ENORMOUS    ? edge
                    : r.flavour == MINUTE    ? -edge
                    : r.flavour == SUBNORMAL ? subnormal
                                             : 0);
}

/* Uniform in ±0.5, or one of -1, 0 and 1. */
static double draw_part(recipe *r)
{
    return is_exact(*r) ? draw_below(&r->seed, 3) - 1 : (double)(draw(&r->seed) >> 11) * 0x1p-53 - 0.5;
}

static number draw_unit(recipe *r)
{
    const number units[] = {1, -1, I, -I};
    return units[draw_below(&r->seed, is_complex(r->type) ? 4 : 2)];
}

matrix sample_entries(recipe r, int rows, int cols, double scale)
{
    const matrix a = zeros(rows, cols);
    const bool both_parts = is_complex(r.type);
    for (size_t i = 0; i < element_count(a); i++) {
        const double re = draw_part(&r) * scale;
        a.values[i] = make_number(re, both_parts ? draw_part(&r) * scale : 0);
    }
    round_to(r.type, a);
    return a;
}

static void shuffle_rows(recipe *r, matrix a)
{
    for (int i = 1; i < a.rows; i++)
        swap_rows(a, i, draw_below(&r->seed, i + 1));
}

/* Each column is one run of ones. Such a matrix is totally unimodular, so every entry of every Schur
 * complement is 0 or ±1, and stays a unit when rows are scaled by units. If column j ends at row j, the
 * matrix is regular. */
static matrix sample_unimodular(recipe r, int rows, int cols)
{
    const bool regular = r.flavour == SUBNORMAL || draw_below(&r.seed, 3);
    const matrix runs = zeros(rows, cols);
    for (int j = 0; j < cols && rows; j++) {
        const int last = regular && j < rows ? j : draw_below(&r.seed, rows);
        for (int i = draw_below(&r.seed, last + 1); i <= last; i++)
            *at(runs, i, j) = flavour_scale(r);
    }
    const matrix turned = transformed(runs, SHEAF_TRANS);
    shuffle_rows(&r, turned);
    const matrix a = transformed(turned, SHEAF_TRANS);
    shuffle_rows(&r, a);
    for (int i = 0; i < rows; i++) {
        const number unit = draw_unit(&r);
        for (int j = 0; j < cols; j++)
            *at(a, i, j) *= unit;
    }
    return a;
}

matrix sample_general(recipe r, int rows, int cols, bool tame)
{
    if (is_exact(r))
        return sample_unimodular(r, rows, cols);
    if (!tame && flavour_scale(r) == 1)
        return sample_entries(r, rows, cols, 1);
    const matrix a = sample_dominant(r, rows, cols, flavour_scale(r));
    shuffle_rows(&r, a);
    return a;
}

static bool has_chosen_spectrum(recipe r)
{
    return (r.flavour >= GRADED && r.flavour <= NEAR_UNDERFLOW) || r.flavour == CLUSTERED ||
           r.flavour == REPEATED;
}

static matrix sample_spectrum(recipe r, int rows, int cols, bool hermitian)
{
    const int steps = min32(rows, cols), rank = r.flavour == DEFICIENT ? (steps + 1) / 2 : steps;
    const double roundoff = unit_roundoff(r.type), smallest = r.flavour == GRADED ? 20 * roundoff : 0.5;
    double *values = scratch(sizeof *values * steps);
    for (int j = 0; j < rank; j++) {
        values[j] = r.flavour == CLUSTERED  ? (j ? 1 + 4 * j * roundoff : 1e-3)
                    : r.flavour == REPEATED ? 1 + j % 3
                                            : pow(smallest, (double)j / max32(1, rank - 1));
        if (hermitian && j % 3 == 1)
            values[j] = -values[j];
    }
    const matrix a = scaled(lapack_latms(r.type, rows, cols, hermitian, values, r.seed), flavour_scale(r));
    round_to(r.type, a);
    return a;
}

static matrix sample_band(recipe r, int rows, int cols)
{
    const matrix a = zeros(rows, cols);
    const int steps = min32(rows, cols), period = r.flavour == GLUED ? 21 : steps;
    for (int j = 0; j < steps; j++) {
        const number off = draw_unit(&r) * ((j + 1) % period ? 1 : sqrt(unit_roundoff(r.type)));
        *at(a, j, j) = r.flavour == HOLLOW  ? 0
                       : r.flavour == HOLED ? draw_below(&r.seed, 3)
                                            : fabs(j % period - (period - 1) / 2.0);
        if (j + 1 < steps) {
            *at(a, j, j + 1) = r.flavour != HOLED || draw_below(&r.seed, 8) ? off : 0;
            *at(a, j + 1, j) = r.flavour != HOLED ? conj(off) : 0;
        }
    }
    round_to(r.type, a);
    return a;
}

static matrix sample_scaled_lines(recipe r, int rows, int cols)
{
    const matrix a = sample_entries(r, rows, cols, 1);
    const int reach = is_single(r.type) ? 100 : 900;
    for (int j = 0; j < cols; j++) {
        const double scale = r.flavour == ZERO_COLUMNS ? draw_below(&r.seed, 2)
                                                       : ldexp(1, draw_below(&r.seed, 2 * reach) - reach);
        for (int i = 0; i < rows; i++)
            *at(a, i, j) *= scale;
    }
    round_to(r.type, a);
    return a;
}

matrix sample_rectangle(recipe r, int rows, int cols)
{
    if (has_chosen_spectrum(r))
        return sample_spectrum(r, rows, cols, false);
    if (r.flavour >= WILKINSON && r.flavour <= HOLED)
        return sample_band(r, rows, cols);
    if (r.flavour == ONES)
        return filled(rows, cols, 1);
    if (r.flavour == DUST)
        return sample_entries(r, rows, cols, smallest_normal(r.type) / 1024);
    if (r.flavour == TRIANGULAR)
        return triangle_of(sample_dominant(r, rows, cols, 1), rows, cols, SHEAF_UPPER, SHEAF_NON_UNIT);
    if (r.flavour == ALL_ZERO)
        return zeros(rows, cols);
    if (r.flavour == ZERO_COLUMNS || r.flavour == SCALED_COLUMNS)
        return sample_scaled_lines(r, rows, cols);
    if (r.flavour == SCALED_ROWS)
        return transformed(sample_scaled_lines(r, cols, rows), SHEAF_TRANS);
    const matrix a = sample_general(r, rows, cols, false);
    spoil(r, a);
    return a;
}

matrix sample_hermitian(recipe r, int order)
{
    const matrix a =
        has_chosen_spectrum(r) ? sample_spectrum(r, order, order, true) : sample_rectangle(r, order, order);
    for (int j = 0; j < order; j++) {
        *at(a, j, j) = creal(*at(a, j, j));
        for (int i = 0; i < j; i++) {
            if (!isfinite(creal(*at(a, j, i))))
                *at(a, i, j) = *at(a, j, i);
            *at(a, j, i) = conj(*at(a, i, j));
        }
    }
    round_to(r.type, a); /* a real type has no -0i */
    return a;
}

/* L·Lᴴ, for a bidiagonal L of units. */
static matrix sample_tridiagonal(recipe r, int rows, int cols, double scale)
{
    const matrix a = zeros(rows, cols);
    for (int j = 0; j < min32(rows, cols); j++) {
        const number unit = draw_unit(&r);
        *at(a, j, j) = (j ? 2 : 1) * scale;
        if (j + 1 < rows)
            *at(a, j + 1, j) = unit * scale;
        if (j + 1 < cols)
            *at(a, j, j + 1) = conj(unit) * scale;
    }
    return a;
}

matrix sample_dominant(recipe r, int rows, int cols, double scale)
{
    if (is_exact(r))
        return sample_tridiagonal(r, rows, cols, scale);
    const matrix a = sample_entries(r, rows, cols, scale / sqrt(max32(1, min32(rows, cols))));
    for (int j = 0; j < min32(rows, cols); j++) {
        const double size = 2 + draw_part(&r);
        *at(a, j, j) += size * scale * draw_unit(&r);
    }
    round_to(r.type, a);
    return a;
}

matrix sample_definite(recipe r, int order, int *failure)
{
    const matrix a = sample_dominant(r, order, order, flavour_scale(r));
    for (int j = 0; j < order; j++) {
        *at(a, j, j) = magnitude(*at(a, j, j));
        for (int i = 0; i < j; i++)
            *at(a, i, j) = conj(*at(a, j, i));
    }
    round_to(r.type, a);
    const bool spoiled = order && r.flavour >= SINGULAR && r.flavour <= WITH_INF;
    *failure = spoiled ? 1 + draw_below(&r.seed, order) : 0;
    if (spoiled)
        *at(a, *failure - 1, *failure - 1) = r.flavour == SINGULAR   ? -1
                                             : r.flavour == WITH_NAN ? NAN
                                                                     : INFINITY;
    return a;
}

int spoil(recipe r, matrix a)
{
    const int steps = min32(a.rows, a.cols);
    if (!steps || r.flavour < SINGULAR || r.flavour > WITH_INF)
        return 0;
    const int col = draw_below(&r.seed, steps);
    if (r.flavour == SINGULAR)
        for (int i = 0; i < a.rows; i++)
            *at(a, i, col) = 0;
    else
        *at(a, draw_below(&r.seed, steps), col) = r.flavour == WITH_NAN ? NAN : INFINITY;
    return col + 1;
}

matrix with_junk(recipe r, matrix a, sheaf_triangle triangle, sheaf_diagonal diagonal)
{
    /* NaN shows a stray read; only a finite value shows a stray update. */
    const double junk = r.seed % 3 ? NAN : 777;
    const matrix result = copy_of(a);
    for (int j = 0; j < a.cols; j++)
        for (int i = 0; i < a.rows; i++)
            if (i == j ? diagonal == SHEAF_UNIT : (i < j) == (triangle == SHEAF_LOWER))
                *at(result, i, j) = make_number(junk, is_complex(r.type) ? junk : 0);
    return result;
}

matrix hermitian_with_junk(recipe r, matrix a, sheaf_triangle triangle)
{
    const matrix result = with_junk(r, a, triangle, SHEAF_NON_UNIT);
    for (int j = 0; j < a.rows && is_complex(r.type); j++)
        *at(result, j, j) = make_number(creal(*at(a, j, j)), r.seed % 2 ? NAN : 3);
    return result;
}
