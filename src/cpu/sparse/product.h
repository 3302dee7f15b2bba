/* C = A·B, row by row (Gustavson). A row that fits the accumulator is summed there. A wider one gets its
 * columns first, and each term then searches for its own. Either way, terms are added in the order of A's
 * row. */
#ifndef SHEAF_CPU_SPARSE_PRODUCT_H
#define SHEAF_CPU_SPARSE_PRODUCT_H

#include "cpu/sparse/value.h"

/* If it `finds` the columns, it returns their number. No branch depends on whether one is new. */
SPECIALIZED int64_t accumulate_row(const sheaf_sparse *a, const sheaf_sparse *b, bool wide, bool finds,
                                   const accumulator *own, int32_t i, int64_t first_col)
{
    const value *a_values = a->values, *b_values = b->values;
    const int64_t origin = first_col + b->base;
    const void *cols = b->col_indices;
    value *sums = own->sums;
    int32_t *visitors = own->visitors, *found = own->found;
    int64_t count = 0;
    for (range row = slots_of(a, i); row.first < row.end; row.first++) {
        const value weight = a_values[row.first];
        const range met = slots_of(b, col_of(a, row.first));
        BY_FOURS
        for (int64_t s = met.first; s < met.end; s++) {
            const int64_t col = index_at(cols, wide, s) - origin;
            sums[col] += times(weight, b_values[s]);
            if (finds) {
                found[count] = (int32_t)col;
                count += visitors[col] != i;
                visitors[col] = i;
            }
        }
    }
    return count;
}

/* Empties the accumulator into C's slots. */
static inline void store_row(const sheaf_sparse *c, const accumulator *own, int64_t count, int64_t first_col,
                             range slots)
{
    value *sums = own->sums, *c_values = c->values;
    const int32_t *found = own->found;
    const int64_t stored = min64(count, slots.end - slots.first);
    BY_FOURS
    for (int64_t k = 0; k < stored; k++) {
        const int32_t col = found[k];
        store_index(c, c->col_indices, slots.first + k, first_col + col + c->base);
        c_values[slots.first + k] = sums[col];
        sums[col] = (value){0};
    }
    for (int64_t k = stored; k < count; k++)
        sums[found[k]] = (value){0};
}

/* C's slots have their columns. */
static void sum_wide_row(const pair_task *task, int64_t i, range slots)
{
    const sheaf_sparse a = task->a, b = task->b, c = task->c;
    const value *a_values = a.values, *b_values = b.values;
    value *c_values = c.values;
    for (int64_t slot = slots.first; slot < slots.end; slot++)
        c_values[slot] = (value){0};
    for (range row = slots_of(&a, i); row.first < row.end; row.first++) {
        range left = slots;
        for (range met = slots_of(&b, col_of(&a, row.first)); met.first < met.end; met.first++) {
            const int64_t col = col_of(&b, met.first);
            if (next_col(&c, left) != col)
                left.first = first_slot_from(&c, left, col);
            if (left.first < left.end)
                c_values[left.first++] += times(a_values[row.first], b_values[met.first]);
        }
    }
}

/* Returns the number of columns, which it leaves sorted in own->found. */
__attribute__((noinline)) static int64_t sum_new_row(const pair_task *task, const accumulator *own, int32_t i,
                                                     range span)
{
    const sheaf_sparse *a = &task->a, *b = &task->b;
    const int64_t count = b->index_bits == 64 ? accumulate_row(a, b, true, true, own, i, span.first)
                                              : accumulate_row(a, b, false, true, own, i, span.first);
    sort_found(own, count, span.end - span.first);
    return count;
}

__attribute__((noinline)) static void sum_shifted_row(const pair_task *task, const accumulator *own,
                                                      int32_t i, range span)
{
    if (task->b.index_bits == 64)
        accumulate_row(&task->a, &task->b, true, false, own, i, span.first);
    else
        accumulate_row(&task->a, &task->b, false, false, own, i, span.first);
}

/* A shifted row keeps the columns that were found for the row above, since they count from its span's first.
 */
static void product_rows(const pair_task *task, const accumulator *own, int64_t first, int64_t end)
{
    const sheaf_sparse c = task->c;
    range span = {0};
    int64_t count = 0;
    for (int64_t i = first; i < end; i++) {
        const range slots = {task->starts[i], task->starts[i + 1]};
        const bool shifted = i > first && is_shifted_product(task, own, i);
        span = shifted ? (range){span.first + 1, span.end + 1} : product_span(&task->a, &task->b, i);
        if (span.end - span.first > own->width) {
            count = list_wide_row(task, own, i, span, slots);
            sum_wide_row(task, i, (range){slots.first, min64(slots.end, slots.first + count)});
        } else {
            if (shifted)
                sum_shifted_row(task, own, (int32_t)i, span);
            else
                count = sum_new_row(task, own, (int32_t)i, span);
            store_row(&c, own, count, span.first, slots);
        }
        fill_unused(&c, (range){slots.first + count, slots.end});
    }
}

#endif
