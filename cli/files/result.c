#include "result.h"

#include <stdlib.h>

static const char name[] = "the result";

/* The type and shape of the result for an m×n matrix and r columns. */
static io_array shape_for(const result *made, int64_t m, int64_t n, int64_t r)
{
    const int64_t shorter = m < n ? m : n, end = made->range.end < shorter ? made->range.end : shorter;
    const int64_t k = end > made->range.first ? end - made->range.first : 0;
    const int64_t sides[][2] = {
        [RESULT_PRODUCT] = {m, r}, [RESULT_SOLUTION] = {n, r}, [RESULT_NORMS] = {r, 1},
        [RESULT_VALUES] = {k, 1},  [RESULT_U] = {m, k},        [RESULT_V] = {n, k},
        [RESULT_VH] = {k, n},      [RESULT_FULL_U] = {m, m},   [RESULT_FULL_VH] = {n, n}};
    const sheaf_type type = made->a->batch.type;
    const bool is_real = made->kind == RESULT_NORMS || made->kind == RESULT_VALUES;
    return (io_array){.type = is_real ? type_with(false, type_is_single(type)) : type,
                      .rows = sides[made->kind][0],
                      .cols = sides[made->kind][1]};
}

static bool allocate_equal(result *made, io_array stack, io_error *error)
{
    stack.count = made->a->batch.count;
    made->values = io_allocate(io_array_length(&stack), element_size(stack.type), name, error);
    made->batch = sheaf_batch_strided(stack.type, made->values, stack.rows, stack.cols, stack.count);
    return made->values != NULL;
}

static bool allocate_ragged(result *made, sheaf_type type, io_error *error)
{
    const sheaf_batch *a = &made->a->batch;
    const member_list *list = &made->list;
    if (!member_list_allocate(&made->list, a->count, name, error))
        return false;

    int64_t length = 0;
    for (int64_t i = 0; i < a->count; i++) {
        const matrix left = batch_member(a, i);
        const io_array shape = shape_for(made, left.rows, left.cols,
                                         made->b->part_count > 0 ? batch_member(&made->b->batch, i).cols : 1);
        list->rows[i] = (int32_t)shape.rows;
        list->cols[i] = (int32_t)shape.cols;
        if (__builtin_add_overflow(length, (int64_t)list->rows[i] * list->cols[i], &length))
            length = INT64_MAX;
    }
    char *next = made->values = io_allocate(length, element_size(type), name, error);
    if (!next)
        return false;
    for (int64_t i = 0; i < a->count; i++) {
        list->pointers[i] = next;
        next += element_size(type) * list->rows[i] * list->cols[i];
    }
    made->batch = member_list_batch(list, type, a->count);
    return true;
}

static bool allocate(result *made, io_error *error)
{
    const operand *a = made->a, *b = made->b;
    const io_array largest =
        shape_for(made, a->batch.rows, a->batch.cols, b->part_count > 0 ? b->batch.cols : 1);
    const bool done = a->batch.row_counts || b->batch.col_counts ? allocate_ragged(made, largest.type, error)
                                                                 : allocate_equal(made, largest, error);
    batch_set_order(&made->batch, SHEAF_ROW_MAJOR);
    return done;
}

bool result_allocate(result *made, result_kind kind, const operand *a, const operand *b, io_error *error)
{
    *made = (result){.kind = kind, .a = a, .b = b};
    return allocate(made, error);
}

bool result_allocate_range(result *made, result_kind kind, const operand *a, index_range range,
                           io_error *error)
{
    static const operand none;
    *made = (result){.kind = kind, .a = a, .b = &none, .range = range};
    return allocate(made, error);
}

void result_free(result *made)
{
    member_list_free(&made->list);
    free(made->values);
}

static bool is_vector(const result *made, int64_t index)
{
    if (made->kind >= RESULT_VALUES)
        return made->kind == RESULT_VALUES;
    return made->b->part_count == 0 || operand_part(made->b, index)->array.vector;
}

bool result_array(const result *made, int64_t first, int64_t end, io_array *array)
{
    const sheaf_batch *batch = &made->batch;
    *array = (io_array){.type = batch->type,
                        .order = SHEAF_ROW_MAJOR,
                        .count = end - first,
                        .rows = batch->rows,
                        .cols = batch->cols,
                        .stacked = end - first != 1,
                        .vector = batch->cols == 1 && is_vector(made, first),
                        .values = made->values};
    if (first == end)
        return true;

    const matrix leader = batch_member(batch, first);
    array->rows = leader.rows;
    array->cols = leader.cols;
    array->values = leader.values;
    array->vector = true;
    for (int64_t i = first; i < end; i++) {
        const matrix member = batch_member(batch, i);
        if (member.rows != leader.rows || member.cols != leader.cols)
            return false;
        array->vector = array->vector && is_vector(made, i);
    }
    return true;
}
