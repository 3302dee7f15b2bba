#include "result.h"

#include <stdlib.h>

static const char name[] = "the result";

static bool allocate_equal(result *made, int64_t cols, io_error *error)
{
    const sheaf_batch *a = &made->a->batch;
    io_array stack = {.type = a->type, .count = a->count, .rows = a->rows, .cols = cols};
    made->values = io_allocate(io_array_length(&stack), element_size(a->type), name, error);
    made->batch = sheaf_batch_strided(a->type, made->values, a->rows, cols, a->count);
    return made->values != NULL;
}

static bool allocate_ragged(result *made, io_error *error)
{
    const sheaf_batch *a = &made->a->batch;
    const member_list *list = &made->list;
    if (!member_list_allocate(&made->list, a->count, name, error))
        return false;

    int64_t length = 0;
    for (int64_t i = 0; i < a->count; i++) {
        list->rows[i] = (int32_t)batch_member(a, i).rows;
        list->cols[i] = made->b->part_count > 0 ? (int32_t)batch_member(&made->b->batch, i).cols : 1;
        if (__builtin_add_overflow(length, (int64_t)list->rows[i] * list->cols[i], &length))
            length = INT64_MAX;
    }
    char *next = made->values = io_allocate(length, element_size(a->type), name, error);
    if (!next)
        return false;
    for (int64_t i = 0; i < a->count; i++) {
        list->pointers[i] = next;
        next += element_size(a->type) * list->rows[i] * list->cols[i];
    }
    made->batch = member_list_batch(list, a->type, a->count);
    return true;
}

bool result_allocate(result *made, const operand *a, const operand *b, io_error *error)
{
    *made = (result){.a = a, .b = b};
    const bool done = a->batch.row_counts || b->batch.col_counts
                          ? allocate_ragged(made, error)
                          : allocate_equal(made, b->part_count > 0 ? b->batch.cols : 1, error);
    batch_set_order(&made->batch, SHEAF_ROW_MAJOR);
    return done;
}

void result_free(result *made)
{
    member_list_free(&made->list);
    free(made->values);
}

static bool is_vector(const result *made, int64_t index)
{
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
