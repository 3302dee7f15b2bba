#include "trial.h"

#include "../harness/reference.h"

enum { SAMPLED_ROWS = 300, ROW_STREAM = 3 };

/* Relative to the sum of the terms' moduli. */
static const double TOLERANCE = 1e-12;

static bool agrees(double actual, inner_product expected)
{
    return fabs(actual - expected.value) <= TOLERANCE * expected.absolute;
}

void invalidate_result(const sparse_problem *t)
{
    if (t->op == SPMV) {
        fill_with_nan(t->ctx, t->y.values, t->y.rows * sizeof(double));
    } else {
        fill_with_nan(t->ctx, t->c.starts, (t->c.rows + 1) * sizeof(int32_t));
        fill_with_nan(t->ctx, t->c.col_indices, t->c.entries * sizeof(int32_t));
        fill_with_nan(t->ctx, t->c.values, t->c.entries * sizeof(double));
    }
    require(t->ctx, sheaf_synchronize(t->ctx));
}

/* Returns the first wrong row, or -1. */
static int64_t check_vector(const sparse_problem *t)
{
    const int64_t n = t->y.rows;
    const double *y = arena_fetch(t->host, t->ctx, t->y.values, n * sizeof *y);
    inner_product *expected = arena_take(t->host, n * sizeof *expected);
    reference_product(&t->host_a, 0, t->host_x, expected);
    for (int64_t i = 0; i < n; i++)
        if (!agrees(y[i], expected[i]))
            return i;
    return -1;
}

/* Adds weight·A(i, :) to a row. Returns the number of its columns that were empty, since no term is zero. */
static int32_t add_row(inner_product *row, double weight, const sheaf_sparse *a, int32_t i)
{
    const int32_t *starts = a->starts, *cols = a->col_indices;
    int32_t added = 0;
    for (int32_t s = starts[i]; s < starts[i + 1]; s++) {
        added += row[cols[s]].absolute == 0;
        add_term(&row[cols[s]], weight, ((const double *)a->values)[s]);
    }
    return added;
}

/* `expected` has a place for every column. If the row is right, it is left as it was: empty. */
static bool is_row_right(const sparse_problem *t, int32_t i, inner_product *expected)
{
    const sheaf_sparse *a = &t->host_a, *c = &t->c;
    int32_t length = 0;
    if (t->op == SPADD)
        length = add_row(expected, 1, a, i) + add_row(expected, 1, &t->host_b, i);
    else
        for (int32_t s = ((int32_t *)a->starts)[i]; s < ((int32_t *)a->starts)[i + 1]; s++)
            length += add_row(expected, ((double *)a->values)[s], &t->host_b, ((int32_t *)a->col_indices)[s]);

    const int32_t *ends = arena_fetch(t->host, t->ctx, (int32_t *)c->starts + i, 2 * sizeof *ends);
    if (ends[0] < 0 || ends[1] > c->entries || ends[1] != (int64_t)ends[0] + length)
        return false;
    const int32_t *cols =
        arena_fetch(t->host, t->ctx, (int32_t *)c->col_indices + ends[0], length * sizeof *cols);
    const double *values =
        arena_fetch(t->host, t->ctx, (double *)c->values + ends[0], length * sizeof *values);
    for (int32_t k = 0; k < length; k++) {
        if (cols[k] <= (k ? cols[k - 1] : -1) || cols[k] >= c->cols || expected[cols[k]].absolute == 0 ||
            !agrees(values[k], expected[cols[k]]))
            return false;
        expected[cols[k]] = (inner_product){0};
    }
    return true;
}

/* Returns a wrong row or -1. Tries the rows 2^k − 1, which have all lengths in a graph, the last, and others.
 */
static int64_t check_matrix(const sparse_problem *t)
{
    const int32_t n = (int32_t)t->c.rows;
    inner_product *expected = arena_repeat(t->host, &(inner_product){0}, sizeof *expected, n);
    for (int32_t i = 0; i < n; i = 2 * i + 1)
        if (!is_row_right(t, i, expected))
            return i;
    for (int k = 0; k <= SAMPLED_ROWS; k++) {
        const int32_t i = k ? (int32_t)(random_bits(ROW_STREAM, k) % n) : n - 1;
        if (!is_row_right(t, i, expected))
            return i;
    }
    return -1;
}

void check_sparse(contender *self)
{
    const sparse_problem *t = self->problem;
    const arena earlier = *t->host;
    const int64_t row = t->op == SPMV ? check_vector(t) : check_matrix(t);
    arena_rewind(t->host, &earlier);
    if (row >= 0)
        append(self->fault, "wrong result in row %lld", (long long)row);
}
