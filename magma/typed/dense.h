/* The dense routines for one type T. Each only describes its operands. */

void SHEAF_MAGMA(magma_, gemm_batched)(magma_trans_t transA, magma_trans_t transB, magma_int_t m,
                                       magma_int_t n, magma_int_t k, T alpha, const T *const *a,
                                       magma_int_t lda, const T *const *b, magma_int_t ldb, T beta, T **c,
                                       magma_int_t ldc, magma_int_t count, magma_queue_t queue)
{
    run_gemm(CALL(count), transA, transB, fixed(m), fixed(n), fixed(k), SCALAR(alpha), batched(a, lda),
             batched(b, ldb), SCALAR(beta), batched(c, ldc));
}

void SHEAF_MAGMA(magmablas_, gemm_batched)(magma_trans_t transA, magma_trans_t transB, magma_int_t m,
                                           magma_int_t n, magma_int_t k, T alpha, const T *const *a,
                                           magma_int_t lda, const T *const *b, magma_int_t ldb, T beta, T **c,
                                           magma_int_t ldc, magma_int_t count, magma_queue_t queue)
{
    run_gemm(CALL(count), transA, transB, fixed(m), fixed(n), fixed(k), SCALAR(alpha), batched(a, lda),
             batched(b, ldb), SCALAR(beta), batched(c, ldc));
}

void SHEAF_MAGMA(magmablas_, gemm_batched_strided)(magma_trans_t transA, magma_trans_t transB, magma_int_t m,
                                                   magma_int_t n, magma_int_t k, T alpha, const T *a,
                                                   magma_int_t lda, magma_int_t strideA, const T *b,
                                                   magma_int_t ldb, magma_int_t strideB, T beta, T *c,
                                                   magma_int_t ldc, magma_int_t strideC, magma_int_t count,
                                                   magma_queue_t queue)
{
    run_gemm(CALL(count), transA, transB, fixed(m), fixed(n), fixed(k), SCALAR(alpha),
             strided(a, lda, strideA), strided(b, ldb, strideB), SCALAR(beta), strided(c, ldc, strideC));
}

void SHEAF_MAGMA(magmablas_, gemm_vbatched)(magma_trans_t transA, magma_trans_t transB, magma_int_t *m,
                                            magma_int_t *n, magma_int_t *k, T alpha, const T *const *a,
                                            magma_int_t *lda, const T *const *b, magma_int_t *ldb, T beta,
                                            T **c, magma_int_t *ldc, magma_int_t count, magma_queue_t queue)
{
    run_gemm(CALL(count), transA, transB, varying(m), varying(n), varying(k), SCALAR(alpha), ragged(a, lda),
             ragged(b, ldb), SCALAR(beta), ragged(c, ldc));
}

void SHEAF_MAGMA(magmablas_, gemm_vbatched_nocheck)(magma_trans_t transA, magma_trans_t transB,
                                                    magma_int_t *m, magma_int_t *n, magma_int_t *k, T alpha,
                                                    const T *const *a, magma_int_t *lda, const T *const *b,
                                                    magma_int_t *ldb, T beta, T **c, magma_int_t *ldc,
                                                    magma_int_t count, magma_queue_t queue)
{
    run_gemm(CALL(count), transA, transB, varying(m), varying(n), varying(k), SCALAR(alpha), ragged(a, lda),
             ragged(b, ldb), SCALAR(beta), ragged(c, ldc));
}

void SHEAF_MAGMA(magmablas_, gemm_vbatched_max)(magma_trans_t transA, magma_trans_t transB, magma_int_t *m,
                                                magma_int_t *n, magma_int_t *k, T alpha, const T *const *a,
                                                magma_int_t *lda, const T *const *b, magma_int_t *ldb, T beta,
                                                T **c, magma_int_t *ldc, magma_int_t max_m, magma_int_t max_n,
                                                magma_int_t max_k, magma_int_t count, magma_queue_t queue)
{
    (void)max_m, (void)max_n, (void)max_k;
    run_gemm(CALL(count), transA, transB, varying(m), varying(n), varying(k), SCALAR(alpha), ragged(a, lda),
             ragged(b, ldb), SCALAR(beta), ragged(c, ldc));
}

void SHEAF_MAGMA(magmablas_,
                 gemm_vbatched_max_nocheck)(magma_trans_t transA, magma_trans_t transB, magma_int_t *m,
                                            magma_int_t *n, magma_int_t *k, T alpha, const T *const *a,
                                            magma_int_t *lda, const T *const *b, magma_int_t *ldb, T beta,
                                            T **c, magma_int_t *ldc, magma_int_t max_m, magma_int_t max_n,
                                            magma_int_t max_k, magma_int_t count, magma_queue_t queue)
{
    run_gemm(CALL(count), transA, transB, bounded(m, max_m), bounded(n, max_n), bounded(k, max_k),
             SCALAR(alpha), ragged(a, lda), ragged(b, ldb), SCALAR(beta), ragged(c, ldc));
}

void SHEAF_MAGMA(magmablas_, gemv_batched)(magma_trans_t trans, magma_int_t m, magma_int_t n, T alpha,
                                           const T *const *a, magma_int_t lda, const T *const *x,
                                           magma_int_t incx, T beta, T **y, magma_int_t incy,
                                           magma_int_t count, magma_queue_t queue)
{
    run_gemv(CALL(count), trans, fixed(m), fixed(n), SCALAR(alpha), batched(a, lda), batched(x, incx),
             SCALAR(beta), batched(y, incy));
}

void SHEAF_MAGMA(magmablas_, gemv_vbatched)(magma_trans_t trans, magma_int_t *m, magma_int_t *n, T alpha,
                                            T **a, magma_int_t *lda, T **x, magma_int_t *incx, T beta, T **y,
                                            magma_int_t *incy, magma_int_t count, magma_queue_t queue)
{
    run_gemv(CALL(count), trans, varying(m), varying(n), SCALAR(alpha), ragged(a, lda), ragged(x, incx),
             SCALAR(beta), ragged(y, incy));
}

void SHEAF_MAGMA(magmablas_, gemv_vbatched_nocheck)(magma_trans_t trans, magma_int_t *m, magma_int_t *n,
                                                    T alpha, T **a, magma_int_t *lda, T **x,
                                                    magma_int_t *incx, T beta, T **y, magma_int_t *incy,
                                                    magma_int_t count, magma_queue_t queue)
{
    run_gemv(CALL(count), trans, varying(m), varying(n), SCALAR(alpha), ragged(a, lda), ragged(x, incx),
             SCALAR(beta), ragged(y, incy));
}

void SHEAF_MAGMA(magmablas_, gemv_vbatched_max)(magma_trans_t trans, magma_int_t *m, magma_int_t *n, T alpha,
                                                T **a, magma_int_t *lda, T **x, magma_int_t *incx, T beta,
                                                T **y, magma_int_t *incy, magma_int_t count,
                                                magma_int_t max_m, magma_int_t max_n, magma_queue_t queue)
{
    (void)max_m, (void)max_n;
    run_gemv(CALL(count), trans, varying(m), varying(n), SCALAR(alpha), ragged(a, lda), ragged(x, incx),
             SCALAR(beta), ragged(y, incy));
}

void SHEAF_MAGMA(magmablas_, gemv_vbatched_max_nocheck)(magma_trans_t trans, magma_int_t *m, magma_int_t *n,
                                                        T alpha, T **a, magma_int_t *lda, T **x,
                                                        magma_int_t *incx, T beta, T **y, magma_int_t *incy,
                                                        magma_int_t count, magma_int_t max_m,
                                                        magma_int_t max_n, magma_queue_t queue)
{
    run_gemv(CALL(count), trans, bounded(m, max_m), bounded(n, max_n), SCALAR(alpha), ragged(a, lda),
             ragged(x, incx), SCALAR(beta), ragged(y, incy));
}

void SHEAF_MAGMA(magmablas_, trsm_batched)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                           magma_diag_t diag, magma_int_t m, magma_int_t n, T alpha, T **a,
                                           magma_int_t lda, T **b, magma_int_t ldb, magma_int_t count,
                                           magma_queue_t queue)
{
    run_trsm(CALL(count), side, uplo, trans, diag, fixed(m), fixed(n), SCALAR(alpha), batched(a, lda),
             batched(b, ldb));
}

void SHEAF_MAGMA(magmablas_, trsm_vbatched)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                            magma_diag_t diag, magma_int_t *m, magma_int_t *n, T alpha, T **a,
                                            magma_int_t *lda, T **b, magma_int_t *ldb, magma_int_t count,
                                            magma_queue_t queue)
{
    run_trsm(CALL(count), side, uplo, trans, diag, varying(m), varying(n), SCALAR(alpha), ragged(a, lda),
             ragged(b, ldb));
}

void SHEAF_MAGMA(magmablas_, trsm_vbatched_nocheck)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                                    magma_diag_t diag, magma_int_t *m, magma_int_t *n,
                                                    T alpha, T **a, magma_int_t *lda, T **b, magma_int_t *ldb,
                                                    magma_int_t count, magma_queue_t queue)
{
    run_trsm(CALL(count), side, uplo, trans, diag, varying(m), varying(n), SCALAR(alpha), ragged(a, lda),
             ragged(b, ldb));
}

void SHEAF_MAGMA(magmablas_, trsm_vbatched_max)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                                magma_diag_t diag, magma_int_t max_m, magma_int_t max_n,
                                                magma_int_t *m, magma_int_t *n, T alpha, T **a,
                                                magma_int_t *lda, T **b, magma_int_t *ldb, magma_int_t count,
                                                magma_queue_t queue)
{
    (void)max_m, (void)max_n;
    run_trsm(CALL(count), side, uplo, trans, diag, varying(m), varying(n), SCALAR(alpha), ragged(a, lda),
             ragged(b, ldb));
}

void SHEAF_MAGMA(magmablas_,
                 trsm_vbatched_max_nocheck)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                            magma_diag_t diag, magma_int_t max_m, magma_int_t max_n,
                                            magma_int_t *m, magma_int_t *n, T alpha, T **a, magma_int_t *lda,
                                            T **b, magma_int_t *ldb, magma_int_t count, magma_queue_t queue)
{
    run_trsm(CALL(count), side, uplo, trans, diag, bounded(m, max_m), bounded(n, max_n), SCALAR(alpha),
             ragged(a, lda), ragged(b, ldb));
}

void SHEAF_MAGMA(magmablas_, laset_batched)(magma_uplo_t uplo, magma_int_t m, magma_int_t n, T rest,
                                            T diagonal, T **a, magma_int_t lda, magma_int_t count,
                                            magma_queue_t queue)
{
    run_laset(CALL(count), uplo, m, n, SCALAR(rest), SCALAR(diagonal), batched(a, lda));
}

void SHEAF_MAGMA(magmablas_, laset)(magma_uplo_t uplo, magma_int_t m, magma_int_t n, T rest, T diagonal, T *a,
                                    magma_int_t lda, magma_queue_t queue)
{
    run_laset(CALL(1), uplo, m, n, SCALAR(rest), SCALAR(diagonal), strided(a, lda, 0));
}

void SHEAF_MAGMA(magmablas_, lacpy_batched)(magma_uplo_t uplo, magma_int_t m, magma_int_t n,
                                            const T *const *a, magma_int_t lda, T **b, magma_int_t ldb,
                                            magma_int_t count, magma_queue_t queue)
{
    run_lacpy(CALL(count), uplo, m, n, batched(a, lda), batched(b, ldb));
}

void SHEAF_MAGMA(magmablas_, lacpy)(magma_uplo_t uplo, magma_int_t m, magma_int_t n, const T *a,
                                    magma_int_t lda, T *b, magma_int_t ldb, magma_queue_t queue)
{
    run_lacpy(CALL(1), uplo, m, n, strided(a, lda, 0), strided(b, ldb, 0));
}

magma_int_t SHEAF_MAGMA(magma_, getrf_batched)(magma_int_t m, magma_int_t n, T **a, magma_int_t lda,
                                               magma_int_t **ipiv, magma_int_t *info, magma_int_t count,
                                               magma_queue_t queue)
{
    return run_getrf(CALL(count), fixed(m), fixed(n), batched(a, lda), ipiv, info);
}

magma_int_t SHEAF_MAGMA(magma_, getrf_vbatched)(magma_int_t *m, magma_int_t *n, T **a, magma_int_t *lda,
                                                magma_int_t **ipiv, magma_int_t *info, magma_int_t count,
                                                magma_queue_t queue)
{
    return run_getrf(CALL(count), varying(m), varying(n), ragged(a, lda), ipiv, info);
}

magma_int_t SHEAF_MAGMA(magma_, getrf_nopiv_batched)(magma_int_t m, magma_int_t n, T **a, magma_int_t lda,
                                                     magma_int_t *info, magma_int_t count,
                                                     magma_queue_t queue)
{
    return run_getrf_nopiv(CALL(count), fixed(m), fixed(n), batched(a, lda), info);
}

magma_int_t SHEAF_MAGMA(magma_, getrf_nopiv_vbatched)(magma_int_t *m, magma_int_t *n, T **a, magma_int_t *lda,
                                                      magma_int_t *info, magma_int_t count,
                                                      magma_queue_t queue)
{
    return run_getrf_nopiv(CALL(count), varying(m), varying(n), ragged(a, lda), info);
}

magma_int_t SHEAF_MAGMA(magma_, getrs_batched)(magma_trans_t trans, magma_int_t n, magma_int_t nrhs, T **a,
                                               magma_int_t lda, magma_int_t **ipiv, T **b, magma_int_t ldb,
                                               magma_int_t count, magma_queue_t queue)
{
    return run_getrs(CALL(count), trans, n, nrhs, batched(a, lda), ipiv, batched(b, ldb));
}

magma_int_t SHEAF_MAGMA(magma_, gesv_batched)(magma_int_t n, magma_int_t nrhs, T **a, magma_int_t lda,
                                              magma_int_t **ipiv, T **b, magma_int_t ldb, magma_int_t *info,
                                              magma_int_t count, magma_queue_t queue)
{
    return run_gesv(CALL(count), n, nrhs, batched(a, lda), ipiv, batched(b, ldb), info);
}

magma_int_t SHEAF_MAGMA(magma_, getri_outofplace_batched)(magma_int_t n, T **a, magma_int_t lda,
                                                          magma_int_t **ipiv, T **inverse, magma_int_t ldia,
                                                          magma_int_t *info, magma_int_t count,
                                                          magma_queue_t queue)
{
    (void)info; /* MAGMA leaves that of getrf in it */
    return run_getri(CALL(count), n, batched(a, lda), ipiv, batched(inverse, ldia));
}

magma_int_t SHEAF_MAGMA(magma_, potrf_batched)(magma_uplo_t uplo, magma_int_t n, T **a, magma_int_t lda,
                                               magma_int_t *info, magma_int_t count, magma_queue_t queue)
{
    return run_potrf(CALL(count), uplo, fixed(n), batched(a, lda), info);
}

magma_int_t SHEAF_MAGMA(magma_, potrf_vbatched)(magma_uplo_t uplo, magma_int_t *n, T **a, magma_int_t *lda,
                                                magma_int_t *info, magma_int_t count, magma_queue_t queue)
{
    return run_potrf(CALL(count), uplo, varying(n), ragged(a, lda), info);
}

magma_int_t SHEAF_MAGMA(magma_, potrs_batched)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, T **a,
                                               magma_int_t lda, T **b, magma_int_t ldb, magma_int_t count,
                                               magma_queue_t queue)
{
    return run_potrs(CALL(count), uplo, n, nrhs, batched(a, lda), batched(b, ldb));
}

magma_int_t SHEAF_MAGMA(magma_, posv_batched)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs, T **a,
                                              magma_int_t lda, T **b, magma_int_t ldb, magma_int_t *info,
                                              magma_int_t count, magma_queue_t queue)
{
    return run_posv(CALL(count), uplo, n, nrhs, batched(a, lda), batched(b, ldb), info);
}

magma_int_t SHEAF_MAGMA(magma_, geqrf_batched)(magma_int_t m, magma_int_t n, T **a, magma_int_t lda, T **tau,
                                               magma_int_t *info, magma_int_t count, magma_queue_t queue)
{
    return run_geqrf(CALL(count), m, n, batched(a, lda), tau, info);
}

magma_int_t SHEAF_MAGMA(magma_, geqrf_expert_batched)(magma_int_t m, magma_int_t n, magma_int_t nb, T **a,
                                                      magma_int_t lda, T **r, magma_int_t ldr, T **t,
                                                      magma_int_t ldt, T **tau, magma_int_t provide_RT,
                                                      T **work, magma_int_t *info, magma_int_t count,
                                                      magma_queue_t queue)
{
    (void)work;
    return run_geqrf_expert(CALL(count), m, n, nb, batched(a, lda), batched(r, ldr), batched(t, ldt), tau,
                            provide_RT, info);
}

magma_int_t SHEAF_MAGMA(magma_, larft_batched)(magma_int_t n, magma_int_t k, magma_int_t stair_T, T **v,
                                               magma_int_t ldv, T **tau, T **t, magma_int_t ldt, T **work,
                                               magma_int_t lwork, magma_int_t count, magma_queue_t queue)
{
    (void)work;
    return run_larft(CALL(count), n, k, stair_T, batched(v, ldv), tau, batched(t, ldt), lwork);
}

magma_int_t SHEAF_MAGMA(magma_, larfb_gemm_batched)(magma_side_t side, magma_trans_t trans,
                                                    magma_direct_t direct, magma_storev_t storev,
                                                    magma_int_t m, magma_int_t n, magma_int_t k, const T **v,
                                                    magma_int_t ldv, const T **t, magma_int_t ldt, T **c,
                                                    magma_int_t ldc, T **work, magma_int_t ldwork, T **workvt,
                                                    magma_int_t ldworkvt, magma_int_t count,
                                                    magma_queue_t queue)
{
    (void)work, (void)ldwork, (void)workvt, (void)ldworkvt;
    return run_larfb(CALL(count), side, trans, direct, storev, m, n, k, batched(v, ldv), batched(t, ldt),
                     batched(c, ldc));
}

magma_int_t SHEAF_MAGMA(magma_, larfb_gpu_gemm)(magma_side_t side, magma_trans_t trans, magma_direct_t direct,
                                                magma_storev_t storev, magma_int_t m, magma_int_t n,
                                                magma_int_t k, const T *v, magma_int_t ldv, const T *t,
                                                magma_int_t ldt, T *c, magma_int_t ldc, T *work,
                                                magma_int_t ldwork, T *workvt, magma_int_t ldworkvt,
                                                magma_queue_t queue)
{
    (void)work, (void)ldwork, (void)workvt, (void)ldworkvt;
    return run_larfb(CALL(1), side, trans, direct, storev, m, n, k, strided(v, ldv, 0), strided(t, ldt, 0),
                     strided(c, ldc, 0));
}
