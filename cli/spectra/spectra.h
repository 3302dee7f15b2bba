/* The decompositions of eig and svd, and the checks before and after them. */
#ifndef SHEAF_CLI_SPECTRA_H
#define SHEAF_CLI_SPECTRA_H

#include "files/result.h"
#include "job/commands.h"

/* A = U·diag(values)·Vᴴ. Eigenvectors are in `u` alone. */
typedef struct spectra {
    operand a;
    result values, u, vh;
    index_range range; /* of the values that the results hold */
    int32_t *info;
    bool is_hermitian, has_vectors;
    int threads;
} spectra;

/* Refuses the first finite matrix that is not symmetric or Hermitian, to the precision of its own file. */
bool spectra_check_symmetry(const operand *a, io_error *error);

/* Finds the failed matrices, makes their results NaN, and reports them and the others' worst residual. */
bool spectra_check(job *work, const spectra *all);

#endif
