/* The errors of eigenvalues and SVDs, scaled as in LAPACK's tests. With vectors, each is the larger of the
 * residual and the loss of orthogonality, or infinite if the values are out of order. */
#ifndef BENCH_SPECTRA_H
#define BENCH_SPECTRA_H

#include "operations.h"

error_measure eigenvector_error;          /* the vectors are in C */
error_measure in_place_eigenvector_error; /* they replace A */
error_measure svd_error;                  /* U is in C, and Vᴴ in VH */
error_measure svd_with_v_error;           /* U is in C, and V in B; either may have more columns */

/* Values alone have no residual. These are their distances from LAPACK's, and cost O(n³). */
error_measure eigenvalue_error, singular_value_error;

#endif
