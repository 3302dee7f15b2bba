/* The analysis of one pattern, step by step. */
#include "direct/analysis.h"
#include "runtime/context.h"
#include "runtime/stop.h"

/* In powers of 2. */
enum { HARMLESS_DRIFT = 4 };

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
    summary->row_order = result->tables.row_order = rows;
    summary->col_order = result->tables.col_order = cols;
    summary->ordering = e->ordering;
    summary->entries = result->positive ? e->entries : 2 * e->entries - n;
    return true;
}

/* Whether the pivots are the same, and the columns' scales nearly so. */
static bool agrees(const analysis *earlier, const int32_t *col_of_row, const analysis *result)
{
    const sheaf_direct_summary *s = &earlier->summary;
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (int32_t k = 0; k < s->rows; k++) {
        if (col_of_row[s->row_order[k]] != s->col_order[k])
            return false;
        const int64_t drift = (int64_t)result->col_exponents[k] - earlier->col_exponents[k];
        least = min64(least, drift);
        most = max64(most, drift);
    }
    return most <= least + HARMLESS_DRIFT;
}

static sheaf_status take_steps(pool *work, const analysis_task *task, analysis *result)
{
    const sheaf_sparse *a = &task->sorted;
    const int32_t n = (int32_t)a->rows;
    graph g;
    elimination e;
    int32_t *col_of_row = TAKE(work, n, int32_t), *front_of = TAKE(work, n, int32_t);
    TRY(allocated(!work->failed));
    for (int32_t i = 0; i < n; i++)
        col_of_row[i] = i;
    if (!result->positive)
        TRY(allocated(match_rows(work, a, col_of_row, result)));
    if (task->earlier && agrees(task->earlier, col_of_row, result)) {
        result->summary.systems = 0;
        return SHEAF_OK;
    }
    TRY(allocated(build_graph(work, a, col_of_row, &g)));
    if (result->positive)
        TRY(allocated(find_symmetric_rank(work, a, &g, result)));
    if (result->summary.rank < n)
        return SHEAF_OK;

    TRY(choose_elimination(work, &g, task->ordering, task->given, &e));
    return allocated(find_supernodes(work, n, &e, result) && record_orders(&e, col_of_row, result) &&
                     lay_out_fronts(work, &g, &e, front_of, result) &&
                     list_entries(work, task, front_of, result) &&
                     schedule_fronts(work, &task->limits, result));
}

typedef struct progress {
    const analysis_task *task;
    analysis *result;
    pool work;
    sheaf_status status;
} progress;

static void run_steps(void *state)
{
    progress *p = state;
    p->status = take_steps(&p->work, p->task, p->result);
}

sheaf_status analyse_pattern(const analysis_task *task, const int *stop_flag, analysis *result)
{
    const sheaf_sparse *a = &task->original;
    result->summary = (sheaf_direct_summary){.rows = a->rows, .systems = a->count};
    result->tables = (pattern_tables){.rows = (int32_t)a->rows, .slot_count = (int32_t)a->entries};
    result->type = a->type;
    result->positive = task->positive;
    progress p = {task, result, .status = SHEAF_STOPPED};
    (void)run_stoppable(stop_flag, run_steps, &p);
    pool_drain(&p.work);
    return p.status;
}
