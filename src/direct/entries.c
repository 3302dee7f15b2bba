/* The entries of Â: where each comes from, where it goes in its front, and its row and column. */
#include "direct/analysis.h"
#include "steps/formats.h"

#include <float.h>
#include <string.h>

typedef struct item {
    int32_t row, col, slot;
} item;

typedef struct items {
    item *at, *spare;
    int32_t count, n;
} items;

static bool has_both_triangles(const sheaf_sparse *sorted)
{
    const int64_t *starts = sorted->starts, *columns = sorted->col_indices;
    bool below = false, above = false;
    for (int64_t i = 0; i < sorted->rows; i++)
        if (starts[i] < starts[i + 1]) {
            below |= columns[starts[i]] < i;
            above |= columns[starts[i + 1] - 1] > i;
        }
    return below && above;
}

/* The caller's slots by their steps, from the last to the first. In a positive matrix each entry has a
 * mirror: its conjugate if one triangle is given, or else a zero until the caller has an entry there. */
static bool list_items(pool *work, const analysis_task *task, const analysis *result, items *list)
{
    const sheaf_sparse *a = &task->original;
    const bool is_whole = has_both_triangles(&task->sorted);
    const int64_t room = result->positive ? 2 * a->entries : a->entries;
    *list = (items){TAKE(work, room, item), TAKE(work, room, item), 0, (int32_t)a->rows};
    int32_t *row_steps = TAKE(work, list->n, int32_t), *col_steps = TAKE(work, list->n, int32_t);
    if (work->failed)
        return false;
    for (int32_t k = 0; k < list->n; k++)
        row_steps[result->tables.row_order[k]] = col_steps[result->tables.col_order[k]] = k;
    for (int32_t slot = (int32_t)a->entries - 1; slot >= 0; slot--) {
        const position at = position_of(a, slot);
        if (at.col < 0 || (task->positive == SHEAF_POSITIVE_LOWER && at.col > at.row))
            continue;
        list->at[list->count++] = (item){row_steps[at.row], col_steps[at.col], slot};
        if (result->positive && at.col != at.row)
            list->at[list->count++] =
                (item){col_steps[at.col], row_steps[at.row], is_whole ? NO_SLOT : ~slot};
    }
    return true;
}

/* Stable. It leaves the start of each line in `starts`. */
static void sort_items(items *list, bool by_rows, int32_t *starts)
{
    memset(starts, 0, ((size_t)list->n + 1) * sizeof *starts);
    for (const item *it = list->at; it < list->at + list->count; it++)
        starts[by_rows ? it->row : it->col]++;
    for (int32_t i = 0; i < list->n; i++)
        starts[i + 1] += starts[i];
    item *sorted = list->spare;
    for (int32_t t = list->count - 1; t >= 0; t--)
        sorted[--starts[by_rows ? list->at[t].row : list->at[t].col]] = list->at[t];
    list->spare = list->at;
    list->at = sorted;
}

static int32_t plain_slot(int32_t slot)
{
    return slot < 0 ? ~slot : slot;
}

/* Leaves one item for each position, with the first of its slots. */
static bool chain_repeats(items *list, analysis *result)
{
    pattern_tables *tables = &result->tables;
    int32_t count = 0;
    for (const item *it = list->at; it < list->at + list->count; it++) {
        const bool repeats =
            count && it->row == list->at[count - 1].row && it->col == list->at[count - 1].col;
        if (repeats && it->slot == NO_SLOT)
            continue;
        if (repeats && list->at[count - 1].slot == NO_SLOT)
            count--;
        else if (repeats) {
            if (!tables->next_slots && !(tables->next_slots = take_unset(&result->draft, tables->slot_count)))
                return false;
            tables->next_slots[plain_slot(it->slot)] = plain_slot(list->at[--count].slot);
        }
        list->at[count++] = *it;
    }
    result->entry_count = list->count = count;
    return true;
}

static bool take_lines(pool *p, const items *list, line_list *taken)
{
    taken->others = TAKE(p, list->count, int32_t);
    taken->entries = TAKE(p, list->count, int32_t);
    return !p->failed;
}

/* The items are sorted by columns. Each one's slot gives way to its place in by_cols. */
static void number_entries(items *list, const int32_t *front_of, int32_t *slots, analysis *result)
{
    pattern_tables *tables = &result->tables;
    for (const item *it = list->at; it < list->at + list->count; it++)
        tables->fronts[front_of[min32(it->row, it->col)]].entries++;
    for (int32_t f = 0, end = 0; f < result->summary.supernodes; f++)
        tables->fronts[f].first_entry = end += tables->fronts[f].entries;
    for (int32_t t = list->count - 1; t >= 0; t--) {
        item *it = &list->at[t];
        const int32_t f = front_of[min32(it->row, it->col)], entry = --tables->fronts[f].first_entry;
        tables->places[entry] = (entry_place){place_in(tables, f, it->row), place_in(tables, f, it->col)};
        tables->by_cols.others[t] = it->row;
        tables->by_cols.entries[t] = entry;
        slots[t] = it->slot;
        it->slot = t;
    }
}

/* Only the ratios of the columns' scales matter, so they are centred on 1. */
static void centre_scales(analysis *result)
{
    const pattern_tables *tables = &result->tables;
    const int64_t bound = (real_type(result->type) == SHEAF_F32 ? FLT_MAX_EXP : DBL_MAX_EXP) - 2;
    int64_t least = INT32_MAX, most = INT32_MIN;
    for (int32_t j = 0; j < tables->rows; j++) {
        least = min64(least, result->col_exponents[j]);
        most = max64(most, result->col_exponents[j]);
    }
    for (int32_t k = 0; k < tables->rows; k++) {
        const int64_t power = result->col_exponents[tables->col_order[k]] - (least + most) / 2;
        tables->col_powers[k] = (int16_t)max64(-bound, min64(power, bound));
    }
}

bool list_entries(pool *work, const analysis_task *task, const int32_t *front_of, analysis *result)
{
    pattern_tables *tables = &result->tables;
    pool *draft = &result->draft;
    items list;
    tables->by_rows.starts = TAKE(draft, task->original.rows + 1, int32_t);
    tables->by_cols.starts = TAKE(draft, task->original.rows + 1, int32_t);
    if (draft->failed || !list_items(work, task, result, &list))
        return false;
    sort_items(&list, false, tables->by_cols.starts);
    sort_items(&list, true, tables->by_rows.starts);
    if (!chain_repeats(&list, result))
        return false;

    int32_t *slots_by_cols = TAKE(work, list.count, int32_t);
    tables->places = TAKE(draft, list.count, entry_place);
    tables->slots = TAKE(draft, list.count, int32_t);
    tables->col_powers = TAKE(draft, list.n, int16_t);
    if (work->failed || !take_lines(draft, &list, &tables->by_rows) ||
        !take_lines(draft, &list, &tables->by_cols))
        return false;
    sort_items(&list, false, tables->by_cols.starts);
    number_entries(&list, front_of, slots_by_cols, result);
    sort_items(&list, true, tables->by_rows.starts);
    for (int32_t t = 0; t < list.count; t++) {
        tables->by_rows.others[t] = list.at[t].col;
        tables->by_rows.entries[t] = tables->by_cols.entries[list.at[t].slot];
        tables->slots[t] = slots_by_cols[list.at[t].slot];
    }
    if (!result->positive)
        centre_scales(result);
    return true;
}
