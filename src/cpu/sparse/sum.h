/* C = alpha·A + beta·B, by merging their rows. */
#ifndef SHEAF_CPU_SPARSE_SUM_H
#define SHEAF_CPU_SPARSE_SUM_H

#include "cpu/sparse/value.h"

/* Which row comes next is a toss-up, so it is chosen without a branch: adding -0 changes nothing. A `plain`
 * sum has 32-bit indices from 0. */
SPECIALIZED void merge_rows(const pair_task task, bool plain, int64_t first, int64_t end)
{
    const sheaf_sparse *a = &task.a, *b = &task.b, *c = &task.c;
    const factor alpha = factor_of(task.alpha), beta = factor_of(task.beta);
    const value *a_values = a->values, *b_values = b->values, nothing = -(value){0};
    value *c_values = c->values;
    for (int64_t i = first; i < end; i++) {
        range left = slots_of(a, i), right = slots_of(b, i), out = {task.starts[i], task.starts[i + 1]};
        if (out.end - out.first == left.end - left.first && are_twins(a, left, b, right))
            for (; out.first < out.end; out.first++, left.first++, right.first++) {
                c_values[out.first] =
                    scaled(alpha, a_values[left.first]) + scaled(beta, b_values[right.first]);
                set_col(c, plain, out.first, col_at(a, plain, left.first));
            }
        for (; out.first < out.end && left.first < left.end && right.first < right.end; out.first++) {
            const int64_t from_a = col_at(a, plain, left.first), from_b = col_at(b, plain, right.first);
            const value terms[][2] = {{nothing, scaled(alpha, a_values[left.first])},
                                      {nothing, scaled(beta, b_values[right.first])}};
            c_values[out.first] = terms[0][from_a <= from_b] + terms[1][from_b <= from_a];
            set_col(c, plain, out.first, min64(from_a, from_b));
            left.first += from_a <= from_b;
            right.first += from_b <= from_a;
        }
        for (; out.first < out.end && left.first < left.end; out.first++, left.first++) {
            c_values[out.first] = scaled(alpha, a_values[left.first]);
            set_col(c, plain, out.first, col_at(a, plain, left.first));
        }
        for (; out.first < out.end && right.first < right.end; out.first++, right.first++) {
            c_values[out.first] = scaled(beta, b_values[right.first]);
            set_col(c, plain, out.first, col_at(b, plain, right.first));
        }
        fill_unused(c, out);
    }
}

static void sum_rows(const pair_task *task, const accumulator *own, int64_t first, int64_t end)
{
    (void)own;
    if (is_plain(&task->a) && is_plain(&task->b) && is_plain(&task->c))
        merge_rows(*task, true, first, end);
    else
        merge_rows(*task, false, first, end);
}

#endif
