/* The checks of accuracy.h for one matrix in sorted CSR. */
#ifndef SHEAF_CLI_SPARSE_CHECKS_H
#define SHEAF_CLI_SPARSE_CHECKS_H

#include "files/members.h"

bool sparse_is_finite(const sheaf_sparse *a);
bool sparse_find_asymmetry(const sheaf_sparse *a, int64_t *row, int64_t *col);

/* As in sheaf_direct_outcome. */
typedef struct sparse_errors {
    double normwise, componentwise;
} sparse_errors;

/* The largest over the columns. All operands must be finite. */
sparse_errors sparse_backward_errors(const sheaf_sparse *a, matrix x, matrix b);
/* The solver's tolerance, and what the rounding of its own residual may add to that. */
double sparse_error_limit(const sheaf_sparse *a);

#endif
