/* The checks of accuracy.h for one matrix in sorted CSR. */
#ifndef SHEAF_CLI_SPARSE_CHECKS_H
#define SHEAF_CLI_SPARSE_CHECKS_H

#include "members.h"

bool sparse_is_finite(const sheaf_sparse *a);
bool sparse_find_asymmetry(const sheaf_sparse *a, int64_t *row, int64_t *col);

/* The largest over the columns. All operands must be finite. */
double sparse_backward_error(const sheaf_sparse *a, matrix x, matrix b);

#endif
