/* The error of each operation's result. Each identity is tested on a random vector, so that it costs only
 * O(n²), and scaled as in LAPACK's tests. */
#ifndef BENCH_RESIDUALS_H
#define BENCH_RESIDUALS_H

#include "operations.h"

error_measure product_error;            /* C = A·B */
error_measure transposed_product_error; /* C = Aᵀ·B */
error_measure triangular_product_error; /* B becomes A·B */
error_measure gram_error;               /* C = A·Aᵀ */
error_measure solution_error;           /* B becomes A⁻¹·B */
error_measure inverse_error;            /* C = A⁻¹ */
error_measure determinant_error;
error_measure lu_error, cholesky_error, qr_error, pivoted_qr_error; /* A becomes its factors */
error_measure formed_q_error;                                       /* C = Q */
error_measure applied_q_error;                                      /* B becomes Q·B */
error_measure least_squares_error;                                  /* C minimizes ‖A·C − B‖ */
error_measure gels_error;                                           /* the same, left in gels_operand */

/* spectra.c: the larger of the residual and the loss of orthogonality; infinite if the values are unsorted.
 */
error_measure eigenvector_error;          /* the vectors are in C */
error_measure in_place_eigenvector_error; /* they replace A */
error_measure svd_error;                  /* U is in C, and Vᴴ in VH */
error_measure svd_with_v_error;           /* U is in C, and V in B; either may have more columns */
/* Values alone have no residual. These are their distances from LAPACK's, and cost O(n³). */
error_measure eigenvalue_error, singular_value_error;

#endif
