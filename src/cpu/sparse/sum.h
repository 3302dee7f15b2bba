/* C = alpha·A + beta·B, by merging their rows. */
#ifndef SHEAF_CPU_SPARSE_SUM_H
#define SHEAF_CPU_SPARSE_SUM_H

#include "cpu/sparse/value.h"

static void sum_rows(const pair_task *task, const accumulator *own, int64_t first, int64_t end)
{
    (void)own;
    const sheaf_sparse a = task->a, b = task->b, c = task->c;
    const factor alpha = factor_of(task->alpha), beta = factor_of(task->beta);
    const value *a_values = a.values, *b_values = b.values;
    value *c_values = c.values;
    for (int64_t i = first; i < end; i++) {
        range left = slots_of(&a, i), right = slots_of(&b, i), out = {task->starts[i], task->starts[i + 1]};
        if (out.end - out.first == left.end - left.first && are_twins(&a, left, &b, right))
            for (; out.first < out.end; out.first++, left.first++, right.first++) {
                c_values[out.first] =
                    scaled(alpha, a_values[left.first]) + scaled(beta, b_values[right.first]);
                store_index(&c, c.col_indices, out.first, col_of(&a, left.first) + c.base);
            }
        for (; out.first < out.end; out.first++) {
            const int64_t from_a = next_col(&a, left), from_b = next_col(&b, right);
            if (from_a < from_b)
                c_values[out.first] = scaled(alpha, a_values[left.first++]);
            else if (from_b < from_a)
                c_values[out.first] = scaled(beta, b_values[right.first++]);
            else if (left.first < left.end)
                c_values[out.first] =
                    scaled(alpha, a_values[left.first++]) + scaled(beta, b_values[right.first++]);
            else
                break;
            store_index(&c, c.col_indices, out.first, min64(from_a, from_b) + c.base);
        }
        fill_unused(&c, out);
    }
}

#endif
