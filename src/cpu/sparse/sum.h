/* C = alpha·A + beta·B, by merging their rows. Each step of a merge waits for the last, so many short rows
 * are merged as one list, from both ends at once. A `plain` sum has 32-bit indices from 0. */
#ifndef SHEAF_CPU_SPARSE_SUM_H
#define SHEAF_CPU_SPARSE_SUM_H

#include "cpu/sparse/lines.h"
#include "cpu/sparse/value.h"

/* Which operand comes next is a toss-up, so both are added, without a branch. This changes no number. */
#define NOTHING (-(value){0})

/* The next value of a row, or any if there is none. */
SPECIALIZED value next_value(const sheaf_sparse *a, factor f, range left)
{
    return left.first < left.end ? scaled(f, ((const value *)a->values)[left.first]) : NOTHING;
}

SPECIALIZED void merge_long_row(const pair_task *task, bool plain, int64_t i)
{
    const sheaf_sparse *a = &task->a, *b = &task->b, *c = &task->c;
    const factor alpha = factor_of(task->alpha), beta = factor_of(task->beta);
    range left = slots_of(a, i), right = slots_of(b, i), out = {task->starts[i], task->starts[i + 1]};
    for (; out.first < out.end && (left.first < left.end || right.first < right.end); out.first++) {
        const int64_t from_a = next_col(a, left), from_b = next_col(b, right);
        const value terms[][2] = {{NOTHING, next_value(a, alpha, left)},
                                  {NOTHING, next_value(b, beta, right)}};
        ((value *)c->values)[out.first] = terms[0][from_a <= from_b] + terms[1][from_b <= from_a];
        set_col(c, plain, out.first, min64(from_a, from_b));
        left.first += from_a <= from_b;
        right.first += from_b <= from_a;
    }
    fill_unused(c, out);
}

/* Some rows of an operand, scaled. A key has the row above the column. The lists begin and end with an entry
 * that no merge passes. */
typedef struct keyed_rows {
    int64_t keys[STRETCH_SLOTS + 2], count;
    value values[STRETCH_SLOTS + 2];
} keyed_rows;

SPECIALIZED void list_rows(keyed_rows *list, const sheaf_sparse *a, bool plain, sheaf_scalar by, range rows)
{
    const range slots = {start_of(a, rows.first), start_of(a, rows.end)};
    const factor f = factor_of(by);
    const int64_t count = list->count = slots.end - slots.first;
    int32_t marks[STRETCH_SLOTS], row = 0;
    mark_lines(a, plain, rows.first, slots, marks);
    for (int64_t k = 0; k < count; k++) {
        row = max32(row, marks[k]);
        list->keys[k + 1] = (int64_t)row << 32 | col_at(a, plain, slots.first + k);
        list->values[k + 1] = scaled(f, ((const value *)a->values)[slots.first + k]);
    }
    list->keys[0] = -1;
    list->values[0] = NOTHING;
    list->keys[count + 1] = INT64_MAX;
}

/* Where a merge stands in both lists. */
typedef struct merge_end {
    int64_t left, right;
} merge_end;

SPECIALIZED void merge_step(const sheaf_sparse *c, bool plain, int64_t slot, const keyed_rows lists[2],
                            merge_end *at, bool rises)
{
    const int64_t one = lists[0].keys[at->left], other = lists[1].keys[at->right];
    const bool takes_left = rises ? one <= other : one >= other,
               takes_right = rises ? other <= one : other >= one;
    ((value *)c->values)[slot] =
        lists[0].values[at->left & -(int64_t)takes_left] + lists[1].values[at->right & -(int64_t)takes_right];
    set_col(c, plain, slot, (uint32_t)(rises ? min64(one, other) : max64(one, other)));
    at->left += rises ? takes_left : -takes_left;
    at->right += rises ? takes_right : -takes_right;
}

SPECIALIZED void merge_short_rows(const pair_task *task, bool plain, range rows)
{
    const sheaf_sparse *c = &task->c;
    range out = {task->starts[rows.first], task->starts[rows.end]};
    keyed_rows lists[2];
    list_rows(&lists[0], &task->a, plain, task->alpha, rows);
    list_rows(&lists[1], &task->b, plain, task->beta, rows);
    const int64_t count = out.end - out.first;
    if (count == lists[0].count && count == lists[1].count) { /* so the patterns are the same */
#pragma omp simd
        for (int64_t k = 0; k < count; k++) {
            ((value *)c->values)[out.first + k] = lists[0].values[k + 1] + lists[1].values[k + 1];
            set_col(c, plain, out.first + k, (uint32_t)lists[0].keys[k + 1]);
        }
        return;
    }
    /* Neither end runs out of entries then, even if a pattern has changed since the plan. */
    if (count > 2 * max64(lists[0].count, lists[1].count)) {
        fill_unused(c, out);
        return;
    }
    merge_end front = {1, 1}, back = {lists[0].count, lists[1].count};
    for (; out.end - out.first > 1; out.first++) {
        merge_step(c, plain, out.first, lists, &front, true);
        merge_step(c, plain, --out.end, lists, &back, false);
    }
    if (out.first < out.end)
        merge_step(c, plain, out.first, lists, &front, true);
}

SPECIALIZED void merge_rows(const pair_task task, bool plain, range rows)
{
    while (rows.first < rows.end) {
        const range of_a = {rows.first, lines_within(&task.a, rows, STRETCH_SLOTS)};
        const int64_t end = lines_within(&task.b, of_a, STRETCH_SLOTS);
        if (end > rows.first)
            merge_short_rows(&task, plain, (range){rows.first, end});
        else
            merge_long_row(&task, plain, rows.first);
        rows.first = max64(end, rows.first + 1);
    }
}

static void sum_rows(const pair_task *task, const accumulator *own, int64_t first, int64_t end)
{
    (void)own;
    if (is_plain(&task->a) && is_plain(&task->b) && is_plain(&task->c))
        merge_rows(*task, true, (range){first, end});
    else
        merge_rows(*task, false, (range){first, end});
}

#endif
