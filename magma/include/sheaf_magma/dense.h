/* For each type. Arrays of pointers lie on the device, and so do `info` and the sizes of _vbatched calls. */

void SHEAF_MAGMA(magma_, gemm_batched)(magma_trans_t transA, magma_trans_t transB, magma_int_t m,
                                       magma_int_t n, magma_int_t k, SHEAF_MAGMA_T alpha,
                                       const SHEAF_MAGMA_T *const *a, magma_int_t lda,
                                       const SHEAF_MAGMA_T *const *b, magma_int_t ldb, SHEAF_MAGMA_T beta,
                                       SHEAF_MAGMA_T **c, magma_int_t ldc, magma_int_t count,
                                       magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, gemm_batched)(magma_trans_t transA, magma_trans_t transB, magma_int_t m,
                                           magma_int_t n, magma_int_t k, SHEAF_MAGMA_T alpha,
                                           const SHEAF_MAGMA_T *const *a, magma_int_t lda,
                                           const SHEAF_MAGMA_T *const *b, magma_int_t ldb, SHEAF_MAGMA_T beta,
                                           SHEAF_MAGMA_T **c, magma_int_t ldc, magma_int_t count,
                                           magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, gemm_batched_strided)(magma_trans_t transA, magma_trans_t transB, magma_int_t m,
                                                   magma_int_t n, magma_int_t k, SHEAF_MAGMA_T alpha,
                                                   const SHEAF_MAGMA_T *a, magma_int_t lda,
                                                   magma_int_t strideA, const SHEAF_MAGMA_T *b,
                                                   magma_int_t ldb, magma_int_t strideB, SHEAF_MAGMA_T beta,
                                                   SHEAF_MAGMA_T *c, magma_int_t ldc, magma_int_t strideC,
                                                   magma_int_t count, magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, gemm_vbatched)(magma_trans_t transA, magma_trans_t transB, magma_int_t *m,
                                            magma_int_t *n, magma_int_t *k, SHEAF_MAGMA_T alpha,
                                            const SHEAF_MAGMA_T *const *a, magma_int_t *lda,
                                            const SHEAF_MAGMA_T *const *b, magma_int_t *ldb,
                                            SHEAF_MAGMA_T beta, SHEAF_MAGMA_T **c, magma_int_t *ldc,
                                            magma_int_t count, magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, gemm_vbatched_nocheck)(magma_trans_t transA, magma_trans_t transB,
                                                    magma_int_t *m, magma_int_t *n, magma_int_t *k,
                                                    SHEAF_MAGMA_T alpha, const SHEAF_MAGMA_T *const *a,
                                                    magma_int_t *lda, const SHEAF_MAGMA_T *const *b,
                                                    magma_int_t *ldb, SHEAF_MAGMA_T beta, SHEAF_MAGMA_T **c,
                                                    magma_int_t *ldc, magma_int_t count, magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, gemm_vbatched_max)(magma_trans_t transA, magma_trans_t transB, magma_int_t *m,
                                                magma_int_t *n, magma_int_t *k, SHEAF_MAGMA_T alpha,
                                                const SHEAF_MAGMA_T *const *a, magma_int_t *lda,
                                                const SHEAF_MAGMA_T *const *b, magma_int_t *ldb,
                                                SHEAF_MAGMA_T beta, SHEAF_MAGMA_T **c, magma_int_t *ldc,
                                                magma_int_t max_m, magma_int_t max_n, magma_int_t max_k,
                                                magma_int_t count, magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, gemm_vbatched_max_nocheck)(
    magma_trans_t transA, magma_trans_t transB, magma_int_t *m, magma_int_t *n, magma_int_t *k,
    SHEAF_MAGMA_T alpha, const SHEAF_MAGMA_T *const *a, magma_int_t *lda, const SHEAF_MAGMA_T *const *b,
    magma_int_t *ldb, SHEAF_MAGMA_T beta, SHEAF_MAGMA_T **c, magma_int_t *ldc, magma_int_t max_m,
    magma_int_t max_n, magma_int_t max_k, magma_int_t count, magma_queue_t queue);

void SHEAF_MAGMA(magmablas_, gemv_batched)(magma_trans_t trans, magma_int_t m, magma_int_t n,
                                           SHEAF_MAGMA_T alpha, const SHEAF_MAGMA_T *const *a,
                                           magma_int_t lda, const SHEAF_MAGMA_T *const *x, magma_int_t incx,
                                           SHEAF_MAGMA_T beta, SHEAF_MAGMA_T **y, magma_int_t incy,
                                           magma_int_t count, magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, gemv_vbatched)(magma_trans_t trans, magma_int_t *m, magma_int_t *n,
                                            SHEAF_MAGMA_T alpha, SHEAF_MAGMA_T **a, magma_int_t *lda,
                                            SHEAF_MAGMA_T **x, magma_int_t *incx, SHEAF_MAGMA_T beta,
                                            SHEAF_MAGMA_T **y, magma_int_t *incy, magma_int_t count,
                                            magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, gemv_vbatched_nocheck)(magma_trans_t trans, magma_int_t *m, magma_int_t *n,
                                                    SHEAF_MAGMA_T alpha, SHEAF_MAGMA_T **a, magma_int_t *lda,
                                                    SHEAF_MAGMA_T **x, magma_int_t *incx, SHEAF_MAGMA_T beta,
                                                    SHEAF_MAGMA_T **y, magma_int_t *incy, magma_int_t count,
                                                    magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, gemv_vbatched_max)(magma_trans_t trans, magma_int_t *m, magma_int_t *n,
                                                SHEAF_MAGMA_T alpha, SHEAF_MAGMA_T **a, magma_int_t *lda,
                                                SHEAF_MAGMA_T **x, magma_int_t *incx, SHEAF_MAGMA_T beta,
                                                SHEAF_MAGMA_T **y, magma_int_t *incy, magma_int_t count,
                                                magma_int_t max_m, magma_int_t max_n, magma_queue_t queue);
void SHEAF_MAGMA(magmablas_,
                 gemv_vbatched_max_nocheck)(magma_trans_t trans, magma_int_t *m, magma_int_t *n,
                                            SHEAF_MAGMA_T alpha, SHEAF_MAGMA_T **a, magma_int_t *lda,
                                            SHEAF_MAGMA_T **x, magma_int_t *incx, SHEAF_MAGMA_T beta,
                                            SHEAF_MAGMA_T **y, magma_int_t *incy, magma_int_t count,
                                            magma_int_t max_m, magma_int_t max_n, magma_queue_t queue);

void SHEAF_MAGMA(magmablas_, trsm_batched)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                           magma_diag_t diag, magma_int_t m, magma_int_t n,
                                           SHEAF_MAGMA_T alpha, SHEAF_MAGMA_T **a, magma_int_t lda,
                                           SHEAF_MAGMA_T **b, magma_int_t ldb, magma_int_t count,
                                           magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, trsm_vbatched)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                            magma_diag_t diag, magma_int_t *m, magma_int_t *n,
                                            SHEAF_MAGMA_T alpha, SHEAF_MAGMA_T **a, magma_int_t *lda,
                                            SHEAF_MAGMA_T **b, magma_int_t *ldb, magma_int_t count,
                                            magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, trsm_vbatched_nocheck)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                                    magma_diag_t diag, magma_int_t *m, magma_int_t *n,
                                                    SHEAF_MAGMA_T alpha, SHEAF_MAGMA_T **a, magma_int_t *lda,
                                                    SHEAF_MAGMA_T **b, magma_int_t *ldb, magma_int_t count,
                                                    magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, trsm_vbatched_max)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                                magma_diag_t diag, magma_int_t max_m, magma_int_t max_n,
                                                magma_int_t *m, magma_int_t *n, SHEAF_MAGMA_T alpha,
                                                SHEAF_MAGMA_T **a, magma_int_t *lda, SHEAF_MAGMA_T **b,
                                                magma_int_t *ldb, magma_int_t count, magma_queue_t queue);
void SHEAF_MAGMA(magmablas_,
                 trsm_vbatched_max_nocheck)(magma_side_t side, magma_uplo_t uplo, magma_trans_t trans,
                                            magma_diag_t diag, magma_int_t max_m, magma_int_t max_n,
                                            magma_int_t *m, magma_int_t *n, SHEAF_MAGMA_T alpha,
                                            SHEAF_MAGMA_T **a, magma_int_t *lda, SHEAF_MAGMA_T **b,
                                            magma_int_t *ldb, magma_int_t count, magma_queue_t queue);

void SHEAF_MAGMA(magmablas_, laset_batched)(magma_uplo_t uplo, magma_int_t m, magma_int_t n,
                                            SHEAF_MAGMA_T rest, SHEAF_MAGMA_T diagonal, SHEAF_MAGMA_T **a,
                                            magma_int_t lda, magma_int_t count, magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, laset)(magma_uplo_t uplo, magma_int_t m, magma_int_t n, SHEAF_MAGMA_T rest,
                                    SHEAF_MAGMA_T diagonal, SHEAF_MAGMA_T *a, magma_int_t lda,
                                    magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, lacpy_batched)(magma_uplo_t uplo, magma_int_t m, magma_int_t n,
                                            const SHEAF_MAGMA_T *const *a, magma_int_t lda, SHEAF_MAGMA_T **b,
                                            magma_int_t ldb, magma_int_t count, magma_queue_t queue);
void SHEAF_MAGMA(magmablas_, lacpy)(magma_uplo_t uplo, magma_int_t m, magma_int_t n, const SHEAF_MAGMA_T *a,
                                    magma_int_t lda, SHEAF_MAGMA_T *b, magma_int_t ldb, magma_queue_t queue);

magma_int_t SHEAF_MAGMA(magma_, getrf_batched)(magma_int_t m, magma_int_t n, SHEAF_MAGMA_T **a,
                                               magma_int_t lda, magma_int_t **ipiv, magma_int_t *info,
                                               magma_int_t count, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, getrf_vbatched)(magma_int_t *m, magma_int_t *n, SHEAF_MAGMA_T **a,
                                                magma_int_t *lda, magma_int_t **ipiv, magma_int_t *info,
                                                magma_int_t count, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, getrf_nopiv_batched)(magma_int_t m, magma_int_t n, SHEAF_MAGMA_T **a,
                                                     magma_int_t lda, magma_int_t *info, magma_int_t count,
                                                     magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, getrf_nopiv_vbatched)(magma_int_t *m, magma_int_t *n, SHEAF_MAGMA_T **a,
                                                      magma_int_t *lda, magma_int_t *info, magma_int_t count,
                                                      magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, getrs_batched)(magma_trans_t trans, magma_int_t n, magma_int_t nrhs,
                                               SHEAF_MAGMA_T **a, magma_int_t lda, magma_int_t **ipiv,
                                               SHEAF_MAGMA_T **b, magma_int_t ldb, magma_int_t count,
                                               magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, gesv_batched)(magma_int_t n, magma_int_t nrhs, SHEAF_MAGMA_T **a,
                                              magma_int_t lda, magma_int_t **ipiv, SHEAF_MAGMA_T **b,
                                              magma_int_t ldb, magma_int_t *info, magma_int_t count,
                                              magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, getri_outofplace_batched)(magma_int_t n, SHEAF_MAGMA_T **a, magma_int_t lda,
                                                          magma_int_t **ipiv, SHEAF_MAGMA_T **inverse,
                                                          magma_int_t ldia, magma_int_t *info,
                                                          magma_int_t count, magma_queue_t queue);

magma_int_t SHEAF_MAGMA(magma_, potrf_batched)(magma_uplo_t uplo, magma_int_t n, SHEAF_MAGMA_T **a,
                                               magma_int_t lda, magma_int_t *info, magma_int_t count,
                                               magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, potrf_vbatched)(magma_uplo_t uplo, magma_int_t *n, SHEAF_MAGMA_T **a,
                                                magma_int_t *lda, magma_int_t *info, magma_int_t count,
                                                magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, potrs_batched)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs,
                                               SHEAF_MAGMA_T **a, magma_int_t lda, SHEAF_MAGMA_T **b,
                                               magma_int_t ldb, magma_int_t count, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, posv_batched)(magma_uplo_t uplo, magma_int_t n, magma_int_t nrhs,
                                              SHEAF_MAGMA_T **a, magma_int_t lda, SHEAF_MAGMA_T **b,
                                              magma_int_t ldb, magma_int_t *info, magma_int_t count,
                                              magma_queue_t queue);

/* The arrays called work are not used. */
magma_int_t SHEAF_MAGMA(magma_, geqrf_batched)(magma_int_t m, magma_int_t n, SHEAF_MAGMA_T **a,
                                               magma_int_t lda, SHEAF_MAGMA_T **tau, magma_int_t *info,
                                               magma_int_t count, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, geqrf_expert_batched)(magma_int_t m, magma_int_t n, magma_int_t nb,
                                                      SHEAF_MAGMA_T **a, magma_int_t lda, SHEAF_MAGMA_T **r,
                                                      magma_int_t ldr, SHEAF_MAGMA_T **t, magma_int_t ldt,
                                                      SHEAF_MAGMA_T **tau, magma_int_t provide_RT,
                                                      SHEAF_MAGMA_T **work, magma_int_t *info,
                                                      magma_int_t count, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, larft_batched)(magma_int_t n, magma_int_t k, magma_int_t stair_T,
                                               SHEAF_MAGMA_T **v, magma_int_t ldv, SHEAF_MAGMA_T **tau,
                                               SHEAF_MAGMA_T **t, magma_int_t ldt, SHEAF_MAGMA_T **work,
                                               magma_int_t lwork, magma_int_t count, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, larfb_gemm_batched)(
    magma_side_t side, magma_trans_t trans, magma_direct_t direct, magma_storev_t storev, magma_int_t m,
    magma_int_t n, magma_int_t k, const SHEAF_MAGMA_T **v, magma_int_t ldv, const SHEAF_MAGMA_T **t,
    magma_int_t ldt, SHEAF_MAGMA_T **c, magma_int_t ldc, SHEAF_MAGMA_T **work, magma_int_t ldwork,
    SHEAF_MAGMA_T **workvt, magma_int_t ldworkvt, magma_int_t count, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, larfb_gpu_gemm)(magma_side_t side, magma_trans_t trans, magma_direct_t direct,
                                                magma_storev_t storev, magma_int_t m, magma_int_t n,
                                                magma_int_t k, const SHEAF_MAGMA_T *v, magma_int_t ldv,
                                                const SHEAF_MAGMA_T *t, magma_int_t ldt, SHEAF_MAGMA_T *c,
                                                magma_int_t ldc, SHEAF_MAGMA_T *work, magma_int_t ldwork,
                                                SHEAF_MAGMA_T *workvt, magma_int_t ldworkvt,
                                                magma_queue_t queue);
