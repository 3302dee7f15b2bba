/* The dense operations. Each is defined as NAME_operation beside its family's tests, and gets all the tests
 * that are written in terms of trials. */
#ifndef SHEAF_TESTS_OPERATIONS_H
#define SHEAF_TESTS_OPERATIONS_H

/* clang-format off */
#define OPERATIONS(X) \
    X(gemm) X(gemv) X(trsm) X(trmm) X(syrk) X(herk) \
    X(copy) X(copy_hermitian) X(set) X(laswp) X(norm) \
    X(getrf) X(nopivot) X(getrs) X(potrf) X(cholesky) X(cholesky_in_place) X(potrs) \
    X(solve) X(positive) X(solve_triangular) X(inverse) X(in_place) X(logdet) X(det) \
    X(qr) X(pivoted_qr) X(geqrf) X(geqrt) X(geqp3) X(ormqr) X(orgqr) X(orgqr_in_place) \
    X(larft) X(larfb) X(lstsq) \
    X(eigh) X(eigh_in_place) X(generalized) X(svd) X(truncated) X(pinv)
/* clang-format on */

#endif
