/* The members of the batches that this program builds: in host memory, without padding, and either strided
 * or given by pointers. */
#ifndef SHEAF_CLI_MEMBERS_H
#define SHEAF_CLI_MEMBERS_H

#include "io/array.h"

typedef struct matrix {
    sheaf_type type;
    int64_t rows, cols;
    int64_t row_step, col_step; /* in elements */
    void *values;
} matrix;

static inline matrix batch_member(const sheaf_batch *batch, int64_t index)
{
    matrix member = {.type = batch->type,
                     .rows = batch->row_counts ? batch->row_counts[index] : batch->rows,
                     .cols = batch->col_counts ? batch->col_counts[index] : batch->cols};
    member.row_step = batch->order == SHEAF_ROW_MAJOR ? member.cols : 1;
    member.col_step = batch->order == SHEAF_ROW_MAJOR ? 1 : member.rows;
    member.values = batch->pointers
                        ? batch->pointers[index]
                        : (char *)batch->values + index * batch->stride * element_size(batch->type);
    return member;
}

static inline int64_t matrix_bytes(matrix a)
{
    return io_product(a.rows * a.cols, element_size(a.type));
}

static inline sheaf_scalar matrix_entry(matrix a, int64_t row, int64_t col)
{
    return element_load(a.type, a.values, row * a.row_step + col * a.col_step);
}

static inline void matrix_set(matrix a, int64_t row, int64_t col, sheaf_scalar value)
{
    element_store(a.type, a.values, row * a.row_step + col * a.col_step, value);
}

void matrix_fill_nan(matrix a);

/* The members from `first` up to, but not including, `end`. */
sheaf_batch batch_slice(const sheaf_batch *batch, int64_t first, int64_t end);

/* The arrays behind a batch of separate matrices. */
typedef struct member_list {
    void **pointers;
    int32_t *rows, *cols;
} member_list;

bool member_list_allocate(member_list *list, int64_t count, const char *name, io_error *error);
void member_list_free(member_list *list);

/* The batch of the listed matrices, which has arrays of sizes only if their sizes differ. */
sheaf_batch member_list_batch(const member_list *list, sheaf_type type, int64_t count);

/* Sets a batch's order. A batch of columns has both, and is called column-major. */
void batch_set_order(sheaf_batch *batch, sheaf_order order);

#endif
