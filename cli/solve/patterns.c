#include "patterns.h"

#include <stdlib.h>
#include <string.h>

static bool check(job *work, const patterns *all, sheaf_status status)
{
    job on_host = {.ctx = all->host};
    if (job_check(&on_host, status))
        return true;
    work->error = on_host.error;
    return false;
}

bool patterns_sort(job *work, patterns *all, int64_t index)
{
    sheaf_sparse sorted, *a = &all->at[index];
    if (!check(work, all, sheaf_sparse_convert(all->host, a, NULL, &sorted)))
        return false;
    (void)sheaf_sparse_free(all->host, a);
    *a = sorted;
    return true;
}

static size_t index_bytes(const sheaf_sparse *a)
{
    return (size_t)a->entries * sizeof(int32_t);
}

static bool have_same_indices(const sheaf_sparse *a, const sheaf_sparse *b)
{
    return a->values && b->values && a->rows == b->rows && a->entries == b->entries &&
           memcmp(a->row_indices, b->row_indices, index_bytes(a)) == 0 &&
           memcmp(a->col_indices, b->col_indices, index_bytes(a)) == 0;
}

/* `joined` starts as the first part's matrix. */
static bool join_parts(job *work, const patterns *all, const part *parts, int64_t count, sheaf_sparse *joined)
{
    joined->count = count;
    if (!check(work, all, sheaf_sparse_allocate(all->host, joined)))
        return false;
    const int64_t size = element_size(joined->type);
    memcpy(joined->row_indices, parts->sparse.row_indices, index_bytes(joined));
    memcpy(joined->col_indices, parts->sparse.col_indices, index_bytes(joined));
    for (int64_t k = 0; k < count; k++)
        memcpy((char *)joined->values + k * joined->stride * size, parts[k].sparse.values,
               (size_t)(joined->entries * size));
    return true;
}

static sheaf_sparse as_dense(const io_array *array)
{
    sheaf_sparse a = sheaf_sparse_csr(array->type, array->rows, array->cols, array->rows * array->cols, NULL,
                                      NULL, array->values);
    a.format = SHEAF_DENSE;
    a.order = array->order;
    a.count = array->count;
    a.stride = a.entries;
    return a;
}

bool patterns_collect(job *work, const operand *a, patterns *all)
{
    const sheaf_status created = sheaf_create(&all->host, "cpu");
    if (!check(work, all, created) ||
        !check(work, all, sheaf_set_threads(all->host, sheaf_threads(work->ctx))))
        return false;
    all->at = io_allocate(a->part_count, sizeof *all->at, "the list of patterns", &work->error);
    const part *end = a->parts + a->part_count;
    for (const part *first = a->parts, *next = first; all->at && first < end; first = next) {
        do
            next++;
        while (next < end && first->sparse.entries && have_same_indices(&first->sparse, &next->sparse));
        if (!first->array.count)
            continue;
        sheaf_sparse *added = &all->at[all->count++];
        *added = first->sparse.values ? first->sparse : as_dense(&first->array);
        if (added->format == SHEAF_DENSE && !patterns_sort(work, all, all->count - 1))
            return false;
        if (next - first > 1 && !join_parts(work, all, first, next - first, added))
            return false;
    }
    return all->at != NULL;
}

void patterns_free(patterns *all)
{
    for (int64_t p = 0; p < all->count; p++)
        (void)sheaf_sparse_free(all->host, &all->at[p]);
    free(all->at);
    sheaf_destroy(all->host);
}
