/* What the matching is given, and the structural rank. */
#include "direct/analysis.h"
#include "direct/matching.h"

#include <float.h>
#include <math.h>

/* 0 for a value that is not finite. */
static double modulus_at(const sheaf_sparse *a, int64_t s)
{
    const float *singles = a->values;
    const double *doubles = a->values;
    const double modulus = a->type == SHEAF_F32   ? fabsf(singles[s])
                           : a->type == SHEAF_F64 ? fabs(doubles[s])
                           : a->type == SHEAF_C128
                               ? hypot(doubles[2 * s], doubles[2 * s + 1])
                               : hypot((double)singles[2 * s], (double)singles[2 * s + 1]);
    return isfinite(modulus) ? modulus : 0;
}

/* Makes zeros count as entries, but as ones to avoid. */
static void raise_zeros(double *moduli, int64_t count)
{
    double least = 1;
    for (int64_t s = 0; s < count; s++)
        if (moduli[s] > 0 && moduli[s] < least)
            least = moduli[s];
    const double raised = fmax(least * DBL_EPSILON, DBL_MIN);
    for (int64_t s = 0; s < count; s++)
        if (moduli[s] == 0)
            moduli[s] = raised;
}

/* Each entry's largest modulus stands for the batch, so a system of zeros or NaNs has no say. */
bool match_rows(pool *work, const sheaf_sparse *a, int32_t *col_of_row, analysis *result)
{
    const int32_t n = (int32_t)a->rows;
    const int64_t *wide_columns = a->col_indices;
    int32_t *columns = TAKE(work, a->entries, int32_t);
    double *moduli = TAKE(work, a->entries, double);
    result->row_exponents = TAKE(&result->memory, n, int32_t);
    result->col_exponents = TAKE(&result->memory, n, int32_t);
    if (work->failed || result->memory.failed)
        return false;
    for (int64_t s = 0; s < a->entries; s++)
        columns[s] = (int32_t)wide_columns[s];
    for (int64_t k = 0; k < a->count && a->entries; k++)
        for (int64_t s = 0; s < a->entries; s++) {
            const double modulus = modulus_at(a, k * a->stride + s);
            moduli[s] = modulus > moduli[s] ? modulus : moduli[s];
        }

    const moduli_matrix representative = {n, a->starts, columns, moduli};
    matching found = {col_of_row, result->row_exponents, result->col_exponents, 0};
    if (!sheaf_match(work, &representative, &found))
        return false;
    if (found.rank < n) {
        raise_zeros(moduli, a->entries);
        if (!sheaf_match(work, &representative, &found))
            return false;
    }
    result->summary.rank = found.rank;
    return true;
}

static bool has_diagonal(const sheaf_sparse *a, int32_t i)
{
    const int64_t *starts = a->starts, *columns = a->col_indices;
    int64_t s = starts[i];
    while (s < starts[i + 1] && columns[s] < i)
        s++;
    return s < starts[i + 1] && columns[s] == i;
}

bool find_symmetric_rank(pool *work, const sheaf_sparse *a, const graph *g, analysis *result)
{
    const int32_t n = g->n;
    result->summary.rank = 0;
    for (int32_t i = 0; i < n; i++)
        result->summary.rank += has_diagonal(a, i);
    if (result->summary.rank == n)
        return true;

    int64_t *starts = TAKE(work, (int64_t)n + 1, int64_t), end = 0;
    int32_t *columns = TAKE(work, g->starts[n] + n, int32_t);
    double *ones = TAKE(work, g->starts[n] + n, double);
    matching found = {TAKE(work, n, int32_t), TAKE(work, n, int32_t), TAKE(work, n, int32_t), 0};
    if (work->failed)
        return false;
    for (int32_t i = 0; i < n; i++) {
        int64_t s = g->starts[i];
        while (s < g->starts[i + 1] && g->neighbours[s] < i)
            columns[end++] = g->neighbours[s++];
        if (has_diagonal(a, i))
            columns[end++] = i;
        while (s < g->starts[i + 1])
            columns[end++] = g->neighbours[s++];
        starts[i + 1] = end;
    }
    for (int64_t s = 0; s < end; s++)
        ones[s] = 1;
    if (!sheaf_match(work, &(moduli_matrix){n, starts, columns, ones}, &found))
        return false;
    result->summary.rank = found.rank;
    return true;
}
