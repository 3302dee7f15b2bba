/* Constructors of the batch descriptor. They check nothing: each operation checks its operands. */
#include "runtime/view.h"
#include <sheaf/batch.h>

_Static_assert(sizeof(void *) != 8 || sizeof(sheaf_batch) == 240, "the descriptor's size is fixed");

size_t sheaf_type_size(sheaf_type type)
{
    return (size_t)element_size(type);
}

sheaf_batch sheaf_batch_strided(sheaf_type type, const void *values, int64_t rows, int64_t cols,
                                int64_t count)
{
    return (sheaf_batch){.type = type,
                         .count = count,
                         .rows = rows,
                         .cols = cols,
                         .values = (void *)values,
                         .stride = (int64_t)((uint64_t)rows * (uint64_t)cols)};
}

sheaf_batch sheaf_batch_pointers(sheaf_type type, void *const *pointers, int64_t rows, int64_t cols,
                                 int64_t count)
{
    return (sheaf_batch){.type = type, .count = count, .rows = rows, .cols = cols, .pointers = pointers};
}

sheaf_batch sheaf_batch_ragged(sheaf_type type, void *const *pointers, const int32_t *row_counts,
                               const int32_t *col_counts, int64_t max_rows, int64_t max_cols, int64_t count)
{
    sheaf_batch batch = sheaf_batch_pointers(type, pointers, max_rows, max_cols, count);
    batch.row_counts = row_counts;
    batch.col_counts = col_counts;
    return batch;
}

/* Narrows one side of a view. A negative number is kept, for the operation to refuse. */
static void narrow(int64_t *start, int64_t *length, int64_t offset, int64_t wanted)
{
    if (*start < 0 || *length < 0)
        return;
    if (offset < 0 || wanted < 0) {
        *start = offset;
        *length = wanted;
        return;
    }
    offset = min64(min64(offset, *length), INT64_MAX - *start);
    *start += offset;
    *length = min64(wanted, *length - offset);
}

sheaf_batch sheaf_batch_view(sheaf_batch batch, int64_t row, int64_t col, int64_t rows, int64_t cols)
{
    if (!batch.has_view) {
        batch.has_view = 1;
        batch.view_row = batch.view_col = 0;
        batch.view_rows = batch.view_cols = INT64_MAX;
    }
    narrow(&batch.view_row, &batch.view_rows, row, rows);
    narrow(&batch.view_col, &batch.view_cols, col, cols);
    return batch;
}
