#include "members.h"

#include <math.h>
#include <stdlib.h>

void matrix_fill_nan(matrix a)
{
    for (int64_t k = 0; k < a.rows * a.cols; k++)
        element_store(a.type, a.values, k, (sheaf_scalar){NAN, NAN});
}

sheaf_batch batch_slice(const sheaf_batch *batch, int64_t first, int64_t end)
{
    sheaf_batch slice = *batch;
    slice.count = end - first;
    if (batch->pointers)
        slice.pointers += first;
    else
        slice.values = batch_member(batch, first).values;
    if (batch->row_counts)
        slice.row_counts += first;
    if (batch->col_counts)
        slice.col_counts += first;
    return slice;
}

bool member_list_allocate(member_list *list, int64_t count, const char *name, io_error *error)
{
    list->pointers = io_allocate(count, sizeof(void *), name, error);
    list->rows = io_allocate(count, sizeof(int32_t), name, error);
    list->cols = io_allocate(count, sizeof(int32_t), name, error);
    return list->pointers && list->rows && list->cols;
}

void member_list_free(member_list *list)
{
    free(list->pointers);
    free(list->rows);
    free(list->cols);
}

sheaf_batch member_list_batch(const member_list *list, sheaf_type type, int64_t count)
{
    int32_t rows = 0, cols = 0;
    bool equal = true;
    for (int64_t i = 0; i < count; i++) {
        rows = list->rows[i] > rows ? list->rows[i] : rows;
        cols = list->cols[i] > cols ? list->cols[i] : cols;
        equal = equal && list->rows[i] == list->rows[0] && list->cols[i] == list->cols[0];
    }
    return equal ? sheaf_batch_pointers(type, list->pointers, rows, cols, count)
                 : sheaf_batch_ragged(type, list->pointers, list->rows, list->cols, rows, cols, count);
}

void batch_set_order(sheaf_batch *batch, sheaf_order order)
{
    batch->order = batch->cols > 1 ? order : SHEAF_COLUMN_MAJOR;
}
