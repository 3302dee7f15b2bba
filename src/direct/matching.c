/* The matching tries the diagonal, then shortest paths, and if those prove long, an auction before them. */
#include "direct/matching.h"
#include "direct/matching/assignment.h"

/* Costs are multiples of this, so that their sums are exact and ties stay ties. */
#define TICK 0x1p-32

enum { MOST_EXPONENT = (1 << 30) - 1 };

/* Once the searches have passed over the matrix this often, an auction is likely to be quicker. */
enum { SEARCH_PASSES = 16 };

/* The diagonal gets a discount that outweighs the rounding, and so wins ties. */
static void set_costs(assignment *s, const double *moduli)
{
    for (int32_t i = 0; i < s->n; i++)
        for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++) {
            const bool present = moduli[k] > 0 && isfinite(moduli[k]);
            const int discount = s->indices[k] == i ? 2 : 0;
            s->costs[k] = present ? (floor(-log2(moduli[k]) / TICK) - discount) * TICK : INFINITY;
        }
}

/* Whether the diagonal is proved best by giving the rows this share of its costs, and the columns the rest.
 */
static bool diagonal_is_best(assignment *s, double share)
{
    for (int32_t i = 0; i < s->n; i++) {
        int64_t k = s->starts[i];
        while (k < s->starts[i + 1] && s->indices[k] != i)
            k++;
        if (k == s->starts[i + 1] || s->costs[k] == INFINITY)
            return false;
        s->row_duals[i] = share * s->costs[k];
        s->columns[i].dual = (1 - share) * s->costs[k];
    }
    for (int32_t i = 0; i < s->n; i++)
        for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++)
            if (slack(s, i, k) < 0)
                return false;
    return true;
}

/* Gives each unmatched row the largest dual that it can have, or 0 if it is empty. */
static void raise_free_rows(assignment *s)
{
    for (int32_t i = 0; i < s->n; i++) {
        if (s->column_of_row[i] != NONE)
            continue;
        double least = INFINITY;
        for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++)
            least = lesser(least, s->costs[k] - s->columns[s->indices[k]].dual);
        s->row_duals[i] = least < INFINITY ? least : 0;
    }
}

static void forget_distances(assignment *s)
{
    for (int32_t j = 0; j < s->n; j++)
        s->columns[j].distance = INFINITY;
}

static void raise_free_columns(assignment *s)
{
    forget_distances(s);
    for (int32_t i = 0; i < s->n; i++)
        note_slacks(s, i);
    for (column *c = s->columns; c < s->columns + s->n; c++)
        if (c->row == NONE && c->distance < INFINITY)
            c->dual += c->distance;
    forget_distances(s);
}

/* Scales and pairs the rows and columns that a singular matrix leaves over. */
static void complete(assignment *s)
{
    raise_free_rows(s);
    raise_free_columns(s);
    for (int32_t i = 0; i < s->n; i++)
        if (s->column_of_row[i] == NONE && s->columns[i].row == NONE)
            pair(s, i, i);
    for (int32_t i = 0, j = 0; i < s->n; i++)
        if (s->column_of_row[i] == NONE) {
            while (s->columns[j].row != NONE)
                j++;
            pair(s, i, j);
        }
}

/* Matches all rows anew, from the columns' duals. Returns the rank, or NONE if the allowance runs out. */
static int32_t match_rows(assignment *s, int64_t allowance)
{
    s->allowance = allowance;
    for (int32_t i = 0; i < s->n; i++)
        s->column_of_row[i] = s->columns[i].row = NONE;
    raise_free_rows(s);
    raise_free_columns(s);
    sheaf_match_ties(s);
    return sheaf_match_by_paths(s);
}

/* Leaves a submatrix that can be matched in full, without which an auction would not settle. */
static void hide_surplus(assignment *s)
{
    sheaf_match_pattern(s);
    for (int32_t i = 0; i < s->n; i++)
        for (int64_t k = s->starts[i]; k < s->starts[i + 1]; k++)
            if (s->column_of_row[i] == NONE || s->columns[s->indices[k]].row == NONE)
                s->costs[k] = INFINITY;
}

/* An auction's duals keep the searches short, but spread further than a scaling should, so that is undone. */
static int32_t match_after_auction(pool *work, assignment *s, const double *moduli)
{
    double *before = TAKE(work, s->n, double);
    if (!before)
        return NONE;
    for (int32_t j = 0; j < s->n; j++)
        before[j] = s->columns[j].dual;
    hide_surplus(s);
    sheaf_auction(s);
    const int32_t rank = match_rows(s, INT64_MAX);
    sheaf_raise_matched_columns(s, before);
    if (rank < s->n)
        set_costs(s, moduli);
    return rank;
}

/* Returns the rank, or NONE for lack of memory. */
static int32_t assign(pool *work, assignment *s, const double *moduli)
{
    set_costs(s, moduli);
    /* These shares suit definite matrices, those dominant by rows, and those dominant by columns. */
    if (diagonal_is_best(s, 0.5) || diagonal_is_best(s, 1) || diagonal_is_best(s, 0)) {
        for (int32_t i = 0; i < s->n; i++)
            s->column_of_row[i] = i;
        return s->n;
    }
    for (int32_t j = 0; j < s->n; j++)
        s->columns[j].dual = 0;
    int32_t rank = match_rows(s, SEARCH_PASSES * s->starts[s->n]);
    if (rank == NONE)
        rank = match_after_auction(work, s, moduli);
    if (rank != NONE && rank < s->n)
        complete(s);
    return rank;
}

static int32_t exponent_of(double dual)
{
    return (int32_t)floor(lesser(dual > -MOST_EXPONENT ? dual : -MOST_EXPONENT, MOST_EXPONENT) + 0.5);
}

bool sheaf_match(pool *work, const moduli_matrix *a, matching *result)
{
    result->rank = 0;
    if (!a->n)
        return true;
    const pool earlier = *work;
    assignment s = {
        .n = a->n,
        .starts = a->starts,
        .indices = a->columns,
        .costs = TAKE(work, a->starts[a->n] + 1, double),
        .row_duals = TAKE(work, a->n, double),
        .column_of_row = result->column_of_row,
        .columns = TAKE(work, a->n, column),
        .heap = TAKE(work, a->n, candidate),
        .settled = TAKE(work, a->n, int32_t),
    };
    if (!work->failed) {
        result->rank = assign(work, &s, a->moduli);
        for (int32_t i = 0; i < s.n; i++) {
            result->row_exponents[i] = exponent_of(s.row_duals[i]);
            result->column_exponents[i] = exponent_of(s.columns[i].dual);
        }
    }
    pool_return_to(work, earlier);
    return !work->failed;
}
