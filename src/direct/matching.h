/* The maximum-product matching of a square sparse matrix, and the scaling that comes with it. */
#ifndef SHEAF_DIRECT_MATCHING_H
#define SHEAF_DIRECT_MATCHING_H

#include "direct/pool.h"

/* An n×n matrix by rows, in host memory. A row's columns rise strictly, from 0. */
typedef struct {
    int32_t n;
    const int64_t *starts; /* n + 1, from 0 */
    const int32_t *columns;
    const double *moduli; /* |a(i, j)|; zeros, infinities and NaNs count as absent */
} moduli_matrix;

/* The caller supplies the three arrays, of n elements each. */
typedef struct {
    int32_t *column_of_row;    /* a permutation */
    int32_t *row_exponents;    /* a(i, j) is scaled by 2^(row_exponents[i] + column_exponents[j]): */
    int32_t *column_exponents; /* add them and call ldexp, since either power alone may overflow */
    int32_t rank;              /* how many rows are matched to an entry: the structural rank */
} matching;

/*
 * Finds the permutation with the largest product of |a(i, column_of_row[i])|, to a part in 10⁹ for each row.
 * The identity wins a tie, and takes linear time if the diagonal is largest in every row, or in every column,
 * or the matrix is definite. After scaling, the matched moduli lie in [1/2, 2] and no modulus exceeds 2, to
 * the same accuracy, unless that needs exponents past ±2³⁰, where they are cut off.
 *
 * If rank < n, the rows left over take the columns left over. The scaled moduli keep their bounds, but
 * another matching of the same size may have a larger product.
 *
 * It leaves `work` as it was. Returns false for lack of memory.
 */
bool sheaf_match(pool *work, const moduli_matrix *a, matching *result);

#endif
