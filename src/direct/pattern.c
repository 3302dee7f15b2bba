/* The analysis of one pattern, step by step. */
#include "direct/analysis.h"

static sheaf_status allocated(bool succeeded)
{
    return succeeded ? SHEAF_OK : SHEAF_NO_MEMORY;
}

static bool record_orders(const elimination *e, const int32_t *col_of_row, analysis *result)
{
    sheaf_direct_summary *summary = &result->summary;
    const int64_t n = summary->rows;
    int32_t *rows = TAKE(&result->memory, n, int32_t), *cols = TAKE(&result->memory, n, int32_t);
    if (result->memory.failed)
        return false;
    for (int32_t i = 0; i < n; i++) {
        rows[e->step_of[col_of_row[i]]] = i;
        cols[e->step_of[i]] = i;
    }
    summary->row_order = rows;
    summary->col_order = cols;
    summary->ordering = e->ordering;
    summary->entries = result->positive ? e->entries : 2 * e->entries - n;
    return true;
}

static sheaf_status take_steps(pool *work, const sheaf_sparse *a, sheaf_ordering ordering,
                               const int32_t *given, analysis *result)
{
    const int32_t n = (int32_t)a->rows;
    graph g;
    elimination e;
    int32_t *col_of_row = TAKE(work, n, int32_t);
    TRY(allocated(!work->failed));
    for (int32_t i = 0; i < n; i++)
        col_of_row[i] = i;
    if (!result->positive)
        TRY(allocated(match_rows(work, a, col_of_row, result)));
    TRY(allocated(build_graph(work, a, col_of_row, &g)));
    if (result->positive)
        TRY(allocated(find_symmetric_rank(work, a, &g, result)));
    if (result->summary.rank < n)
        return SHEAF_OK;

    TRY(choose_elimination(work, &g, ordering, given, &e));
    return allocated(find_supernodes(work, n, &e, result) && record_orders(&e, col_of_row, result) &&
                     lay_out_fronts(work, a, col_of_row, &g, &e, result) && schedule_fronts(work, result));
}

sheaf_status analyse_pattern(const sheaf_sparse *a, bool positive, sheaf_ordering ordering,
                             const int32_t *given, analysis *result)
{
    result->summary = (sheaf_direct_summary){.rows = a->rows, .systems = a->count};
    result->type = a->type;
    result->positive = positive;
    pool work = {0};
    const sheaf_status status = take_steps(&work, a, ordering, given, result);
    pool_drain(&work);
    return status;
}
