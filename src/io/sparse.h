/* Sparse matrices in host memory, as files are read into them and written from them. */
#ifndef SHEAF_IO_SPARSE_H
#define SHEAF_IO_SPARSE_H

#include "io/array.h"

/* Takes one entry, whose row and column count from 0. */
typedef void io_visitor(void *user, int64_t row, int64_t col, sheaf_scalar value);

/* An empty COO matrix with 32-bit indices, of the shape and type of `like`, and with room for `most` entries.
 * Free it even after a failure. */
bool io_sparse_allocate(sheaf_sparse *a, const io_array *like, int64_t most, const char *name,
                        io_error *error);
void io_sparse_free(sheaf_sparse *a);

/* Changes the type of such a matrix. */
bool io_sparse_convert(sheaf_sparse *a, sheaf_type type, const char *name, io_error *error);

/* A visitor that appends to such a matrix. */
void io_sparse_append(void *matrix, int64_t row, int64_t col, sheaf_scalar value);

/* Refuses such a matrix of integers if adding up the entries at one position might round. */
bool io_sparse_check_repeats(const sheaf_sparse *a, const char *name, io_error *error);

/* A visitor that adds to the one matrix of an io_array. */
void io_array_add(void *array, int64_t row, int64_t col, sheaf_scalar value);

/* Element i of one of a's arrays of starts or indices. */
static inline int64_t io_sparse_index(const sheaf_sparse *a, const void *indices, int64_t i)
{
    return a->index_bits == 64 ? ((const int64_t *)indices)[i] : ((const int32_t *)indices)[i];
}

/* Visits the entries of a 0-based CSR or COO matrix as they are stored. */
void io_sparse_visit(const sheaf_sparse *a, io_visitor *visit, void *user);

/* The most elements of a sparse file that is read as dense: 16384 × 16384. */
enum { IO_DENSE_MAX = 1 << 28 };

/* Gives zeroed values to the array for such a file. `place` begins a message. */
bool io_array_allocate_for_sparse(io_array *array, const char *place, io_error *error);

#endif
