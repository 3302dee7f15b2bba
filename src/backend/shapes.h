/* Rules between the sizes of a call's operands. The host checks them where it can see the sizes, and the
 * `check_shapes` kernel does where it cannot. */
#ifndef SHEAF_BACKEND_SHAPES_H
#define SHEAF_BACKEND_SHAPES_H

#include "runtime/view.h"

enum { MOST_OPERANDS = 6, MOST_RULES = 8 };

typedef enum axis { ROWS, COLS, SHORTER } axis;

/* The operand's side equals, or is at least, the other's side. That counts up to `cap`, unless it is 0. */
typedef struct shape_rule {
    int32_t operand;
    axis side;
    int32_t other;
    axis other_side;
    bool at_least;
    int32_t cap;
} shape_rule;

SHARED_INLINE int32_t side_of(const member *m, axis side)
{
    return side == ROWS ? m->rows : side == COLS ? m->cols : min32(m->rows, m->cols);
}

SHARED_INLINE int32_t rule_demand(const shape_rule *rule, const member *other)
{
    const int32_t size = side_of(other, rule->other_side);
    return rule->cap ? min32(size, rule->cap) : size;
}

SHARED_INLINE bool rule_holds(const shape_rule *rule, const member *own, const member *other)
{
    const int32_t size = side_of(own, rule->side), demand = rule_demand(rule, other);
    return rule->at_least ? size >= demand : size == demand;
}

/* Fails the members that break a rule, or are invalid or skipped in any operand. Their outputs become NaN (0
 * for integers), and `info`, unless NULL, SHEAF_INFO_BAD_SHAPE. */
typedef struct shapes_task {
    view operands[MOST_OPERANDS];
    bool outputs[MOST_OPERANDS];
    shape_rule rules[MOST_RULES];
    int32_t operand_count, rule_count;
    int32_t *info;
} shapes_task;

SHARED_INLINE void check_member_shapes(const shapes_task *task, int64_t i)
{
    bool valid = true;
    for (int k = 0; valid && k < task->operand_count; k++) {
        const member m = view_shape(&task->operands[k], &task->operands[k].sizes, i);
        valid = !m.invalid && !m.skipped;
    }
    for (int k = 0; valid && k < task->rule_count; k++) {
        const shape_rule *rule = &task->rules[k];
        const view *a = &task->operands[rule->operand], *b = &task->operands[rule->other];
        const member own = view_shape(a, &a->sizes, i), other = view_shape(b, &b->sizes, i);
        valid = rule_holds(rule, &own, &other);
    }
    for (int k = 0; !valid && k < task->operand_count; k++) {
        const view *v = &task->operands[k];
        const member m = view_member(v, i);
        for (int64_t j = 0; task->outputs[k] && j < m.cols; j++)
            for (int64_t row = 0; row < m.rows; row++)
                for (int byte = 0; byte < v->element_size; byte++) /* all ones are NaN in every type */
                    m.data[(row * m.row_step + j * m.col_step) * v->element_size + byte] =
                        v->type == SHEAF_I32 ? 0 : (char)-1;
    }
    if (!valid && task->info)
        task->info[i] = SHEAF_INFO_BAD_SHAPE;
}

#endif
