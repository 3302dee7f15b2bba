/* Checks of systems and their solutions, in double precision on the host and without the library's help. */
#ifndef SHEAF_CLI_ACCURACY_H
#define SHEAF_CLI_ACCURACY_H

#include "files/members.h"

#include <float.h>

/* Failures that this program finds itself, beside the library's values of info. */
enum { A_NOT_FINITE = INT32_MIN, B_NOT_FINITE, NOT_HERMITIAN, INACCURATE };

enum { REASON_BYTES = 160 };

/* The reason for A_NOT_FINITE, or for one of the library's negative values. */
const char *explain_failure(int32_t info);

static inline double epsilon_of(sheaf_type type)
{
    return type_is_single(type) ? FLT_EPSILON : DBL_EPSILON;
}

bool matrix_is_finite(matrix a);

/* Whether an entry differs from its mirror's conjugate by more than the rounding of a positive definite
 * matrix. */
bool is_asymmetric(sheaf_type type, sheaf_scalar entry, sheaf_scalar mirror, double a_ii, double a_jj);

/* Finds such an entry, below or on the diagonal. */
bool find_asymmetry(matrix a, int64_t *row, int64_t *col);

/* Finds the one that differs most, if A is finite and that is more than the rounding of its largest entry. */
bool find_worst_asymmetry(matrix a, int64_t *row, int64_t *col);

typedef struct worst_error {
    double value;
    int64_t index; /* -1 if no system was measured */
} worst_error;

/* For r = b − A·x, in the infinity norm. A stable method keeps its measure to a few rounding errors. */
typedef enum error_measure {
    BACKWARD_ERROR, /* of a linear system: ‖r‖ / (‖A‖·‖x‖ + ‖b‖) */
    OPTIMALITY      /* of least squares: the same with ‖Aᴴ·r‖ / ‖Aᴴ‖ for ‖r‖ */
} error_measure;

/* Each system's largest error over its columns, or -1 if it has none or its info is not 0. The others must be
 * finite. The caller frees the list, which is NULL after a failure. */
double *measure_errors(error_measure measure, const sheaf_batch *a, const sheaf_batch *x,
                       const sheaf_batch *b, int threads, const int32_t *info, io_error *error);

/* The error past which a result for A is bad. It is far over what a stable method leaves. */
double error_limit(matrix a);

/* How many times coarser than usual A's entries are rounded, which is over 1 if they are all subnormal. */
double coarseness(matrix a);

/* The reason for INACCURATE. `measure` names the error, and `x` is the result. */
const char *explain_inaccuracy(const char *measure, double error, double limit, matrix x,
                               char reason[REASON_BYTES]);

#endif
