/* The .npz files of scipy.sparse.save_npz. */
#ifndef SHEAF_CLI_NPZ_SPARSE_H
#define SHEAF_CLI_NPZ_SPARSE_H

#include "io/npy.h"
#include "io/sparse.h"
#include "npz.h"

/* Reads CSR, CSC, COO, BSR or DIA into a matrix of io_sparse_allocate, and gives SciPy's name of the format.
 * `whole` is as in an io_array. */
bool npz_read_sparse(const npz_file *file, sheaf_sparse *a, bool *whole, char format[NPY_WORD_MAX],
                     io_error *error);

/* Writes a 0-based CSR matrix. */
bool npz_write_sparse(FILE *file, const char *path, const sheaf_sparse *a, io_error *error);

#endif
