#include "io/sparse.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

bool io_sparse_allocate(sheaf_sparse *a, const io_array *like, int64_t most, const char *name,
                        io_error *error)
{
    *a = (sheaf_sparse){.type = like->type,
                        .format = SHEAF_COO,
                        .index_bits = 32,
                        .rows = like->rows,
                        .cols = like->cols,
                        .count = 1};
    a->values = io_allocate(most, element_size(a->type), name, error);
    a->row_indices = a->values ? io_allocate(most, sizeof(int32_t), name, error) : NULL;
    a->col_indices = a->row_indices ? io_allocate(most, sizeof(int32_t), name, error) : NULL;
    return a->col_indices != NULL;
}

void io_sparse_free(sheaf_sparse *a)
{
    free(a->values);
    free(a->row_indices);
    free(a->col_indices);
    *a = (sheaf_sparse){0};
}

bool io_sparse_convert(sheaf_sparse *a, sheaf_type type, const char *name, io_error *error)
{
    io_array values = {.type = a->type, .count = a->entries, .rows = 1, .cols = 1, .values = a->values};
    const bool done = io_array_convert(&values, type, values.order, name, error);
    a->type = values.type;
    a->values = values.values;
    return done;
}

void io_sparse_append(void *matrix, int64_t row, int64_t col, sheaf_scalar value)
{
    sheaf_sparse *a = matrix;
    ((int32_t *)a->row_indices)[a->entries] = (int32_t)row;
    ((int32_t *)a->col_indices)[a->entries] = (int32_t)col;
    element_store(a->type, a->values, a->entries, value);
    a->stride = ++a->entries;
}

typedef struct term {
    int64_t row, col;
    double size;
} term;

static int compare_positions(const void *first, const void *second)
{
    const term *a = first, *b = second;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row) : (a->col > b->col) - (a->col < b->col);
}

bool io_sparse_check_repeats(const sheaf_sparse *a, const char *name, io_error *error)
{
    const double *values = a->values;
    double total = 0;
    for (int64_t k = 0; k < a->entries; k++)
        total += fabs(values[k]);
    if (total < IO_WHOLE_LIMIT)
        return true;

    term *terms = io_allocate(a->entries, sizeof *terms, name, error);
    if (!terms)
        return false;
    for (int64_t k = 0; k < a->entries; k++)
        terms[k] = (term){io_sparse_index(a, a->row_indices, k), io_sparse_index(a, a->col_indices, k),
                          fabs(values[k])};
    qsort(terms, (size_t)a->entries, sizeof *terms, compare_positions);
    bool exact = true;
    for (term *t = terms + 1; exact && t < terms + a->entries; t++) {
        if (compare_positions(t - 1, t) != 0)
            continue;
        t->size += t[-1].size;
        exact =
            t->size < IO_WHOLE_LIMIT ||
            IO_REFUSE(error,
                      "%s: double precision may round the sum of the integers at (%" PRId64 ", %" PRId64 ")",
                      name, t->row + 1, t->col + 1);
    }
    free(terms);
    return exact;
}

void io_array_add(void *array, int64_t row, int64_t col, sheaf_scalar value)
{
    const io_array *a = array;
    const int64_t index = io_array_index(a, row, col);
    const sheaf_scalar sum = element_load(a->type, a->values, index);
    element_store(a->type, a->values, index, (sheaf_scalar){sum.re + value.re, sum.im + value.im});
}

void io_sparse_visit(const sheaf_sparse *a, io_visitor *visit, void *user)
{
    for (int64_t slot = 0, row = 0; slot < a->entries; slot++) {
        if (a->format == SHEAF_COO)
            row = io_sparse_index(a, a->row_indices, slot);
        else
            while (io_sparse_index(a, a->starts, row + 1) <= slot)
                row++;
        visit(user, row, io_sparse_index(a, a->col_indices, slot), element_load(a->type, a->values, slot));
    }
}

bool io_array_allocate_for_sparse(io_array *array, const char *place, io_error *error)
{
    if (io_array_length(array) > IO_DENSE_MAX)
        return IO_REFUSE(error,
                         "%s: a sparse matrix of %" PRId64 " x %" PRId64
                         " is too large to treat as dense: the limit is %d elements (16384 x 16384)",
                         place, array->rows, array->cols, IO_DENSE_MAX);
    return io_array_allocate(array, place, error);
}
