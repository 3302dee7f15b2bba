/* The check of a result, against sums that the host forms term by term. */
#include "trial.h"

#include <math.h>

enum { SAMPLED_ROWS = 300 };

/* Of the sum of the terms' sizes. */
static const double TOLERANCE = 1e-12;

typedef struct sum {
    double value, size;
} sum;

static void add(sum *to, double term)
{
    to->value += term;
    to->size += fabs(term);
}

static bool agrees(double actual, sum expected)
{
    return fabs(actual - expected.value) <= TOLERANCE * expected.size;
}

/* All bits set are NaN, and no index. */
static void spoil(sheaf_context *ctx, void *memory, int64_t bytes)
{
    if (bytes)
        require(ctx, sheaf_copy_to_device(ctx, memory, "\xff", 1));
    replicate(ctx, memory, 1, bytes);
}

void spoil_result(const trial *t)
{
    if (t->op == SPMV)
        spoil(t->ctx, t->y, 8 * t->a.rows);
    else {
        spoil(t->ctx, t->c.starts, 4 * (t->c.rows + 1));
        spoil(t->ctx, t->c.col_indices, 4 * t->c.entries);
        spoil(t->ctx, t->c.values, 8 * t->c.entries);
    }
    require(t->ctx, sheaf_synchronize(t->ctx));
}

static bool is_vector_right(const trial *t, arena *host)
{
    const int32_t *starts = t->host_a.starts, *cols = t->host_a.col_indices;
    const double *values = t->host_a.values;
    double *y = arena_take(host, t->a.rows * sizeof *y);
    require(t->ctx, sheaf_copy_to_host(t->ctx, y, t->y, t->a.rows * sizeof *y));
    bool right = true;
#pragma omp parallel for reduction(&& : right)
    for (int64_t i = 0; i < t->a.rows; i++) {
        sum expected = {0};
        for (int32_t s = starts[i]; s < starts[i + 1]; s++)
            add(&expected, values[s] * t->host_x[cols[s]]);
        right = right && agrees(y[i], expected);
    }
    return right;
}

/* Returns the number of columns that were empty. No term is zero. */
static int32_t add_row(sum *row, double weight, const sheaf_sparse *a, int32_t i)
{
    const int32_t *starts = a->starts, *cols = a->col_indices;
    int32_t added = 0;
    for (int32_t s = starts[i]; s < starts[i + 1]; s++) {
        added += row[cols[s]].size == 0;
        add(&row[cols[s]], weight * ((const double *)a->values)[s]);
    }
    return added;
}

/* Each array has a place for every column. If the row is right, `expected` is left as it was: empty. */
static bool is_row_right(const trial *t, int32_t i, sum *expected, int32_t *cols, double *values)
{
    const sheaf_sparse *a = &t->host_a;
    int32_t length = 0, ends[2];
    if (t->op == SPADD)
        length = add_row(expected, 1, a, i) + add_row(expected, 1, &t->host_b, i);
    else
        for (int32_t s = ((int32_t *)a->starts)[i]; s < ((int32_t *)a->starts)[i + 1]; s++)
            length += add_row(expected, ((double *)a->values)[s], &t->host_b, ((int32_t *)a->col_indices)[s]);

    require(t->ctx, sheaf_copy_to_host(t->ctx, ends, (int32_t *)t->c.starts + i, sizeof ends));
    if (ends[0] < 0 || ends[1] > t->c.entries || ends[1] != (int64_t)ends[0] + length)
        return false;
    require(t->ctx,
            sheaf_copy_to_host(t->ctx, cols, (int32_t *)t->c.col_indices + ends[0], length * sizeof *cols));
    require(t->ctx,
            sheaf_copy_to_host(t->ctx, values, (double *)t->c.values + ends[0], length * sizeof *values));
    for (int32_t k = 0; k < length; k++) {
        if (cols[k] <= (k ? cols[k - 1] : -1) || cols[k] >= t->c.cols || expected[cols[k]].size == 0 ||
            !agrees(values[k], expected[cols[k]]))
            return false;
        expected[cols[k]] = (sum){0};
    }
    return true;
}

/* The first and last rows are taken, and those of the form 2^k - 1, which have all lengths in a graph. */
static bool is_matrix_right(const trial *t, arena *host)
{
    const int64_t n = t->c.rows;
    sum *expected = arena_repeat(host, &(sum){0}, sizeof *expected, n);
    int32_t *cols = arena_take(host, n * sizeof *cols);
    double *values = arena_take(host, n * sizeof *values);
    bool right = is_row_right(t, (int32_t)(n - 1), expected, cols, values);
    for (int32_t i = 0; right && i < n; i = 2 * i + 1)
        right = is_row_right(t, i, expected, cols, values);
    for (int k = 0; right && k < SAMPLED_ROWS; k++)
        right = is_row_right(t, (int32_t)(random_bits(SAMPLE_STREAM, k) % n), expected, cols, values);
    return right;
}

bool is_right(const trial *t, arena *host)
{
    const arena earlier = *host;
    const bool right = t->op == SPMV ? is_vector_right(t, host) : is_matrix_right(t, host);
    arena_rewind(host, &earlier);
    return right;
}
