/* For each type. A matrix starts as {Magma_CSR}. A routine that makes one releases what was in its place. */
typedef struct SHEAF_MAGMA(magma_, _matrix) {
    magma_storage_t storage_type;
    magma_location_t memory_location;
    magma_uplo_t fill_mode;
    magma_int_t num_rows, num_cols;
    magma_int_t nnz, true_nnz; /* in SELLP, the first counts the padding too */
    magma_int_t max_nnz_row;
    magma_bool_t ownership; /* magma_?mfree releases the arrays */
    union {
        SHEAF_MAGMA_T *val, *dval;
    };
    union {
        magma_index_t *row, *drow;
    };
    union {
        magma_index_t *rowidx, *drowidx;
    };
    union {
        magma_index_t *col, *dcol;
    };
    magma_int_t blocksize, numblocks, alignment;
    magma_order_t major; /* of a dense matrix */
    magma_int_t ld;
    magma_int_t sheaf_known; /* spares a product the check of the indices */
} SHEAF_MAGMA(magma_, _matrix);

/* These wrap the caller's arrays. */
magma_int_t SHEAF_MAGMA(magma_, csrset)(magma_int_t m, magma_int_t n, magma_index_t *row, magma_index_t *col,
                                        SHEAF_MAGMA_T *val, SHEAF_MAGMA(magma_, _matrix) * a,
                                        magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, csrset_gpu)(magma_int_t m, magma_int_t n, magma_index_t *row,
                                            magma_index_t *col, SHEAF_MAGMA_T *val,
                                            SHEAF_MAGMA(magma_, _matrix) * a, magma_queue_t queue);

/* These give A's own arrays if it is CSR and lies there, and else new ones, for the caller to free. */
magma_int_t SHEAF_MAGMA(magma_, csrget)(SHEAF_MAGMA(magma_, _matrix) a, magma_int_t *m, magma_int_t *n,
                                        magma_index_t **row, magma_index_t **col, SHEAF_MAGMA_T **val,
                                        magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, csrget_gpu)(SHEAF_MAGMA(magma_, _matrix) a, magma_int_t *m, magma_int_t *n,
                                            magma_index_t **row, magma_index_t **col, SHEAF_MAGMA_T **val,
                                            magma_queue_t queue);

magma_int_t SHEAF_MAGMA(magma_, mtransfer)(SHEAF_MAGMA(magma_, _matrix) a, SHEAF_MAGMA(magma_, _matrix) * b,
                                           magma_location_t from, magma_location_t to, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, mfree)(SHEAF_MAGMA(magma_, _matrix) * a, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, vinit)(SHEAF_MAGMA(magma_, _matrix) * x, magma_location_t location,
                                       magma_int_t rows, magma_int_t cols, SHEAF_MAGMA_T value,
                                       magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, _csr_mtx)(SHEAF_MAGMA(magma_, _matrix) * a, const char *path,
                                          magma_queue_t queue);

/* For SELLP, ELLRT and BCSR, first set the blocksize and alignment of *b. */
magma_int_t SHEAF_MAGMA(magma_, mconvert)(SHEAF_MAGMA(magma_, _matrix) a, SHEAF_MAGMA(magma_, _matrix) * b,
                                          magma_storage_t old_format, magma_storage_t new_format,
                                          magma_queue_t queue);

/* y = alpha·A·x + beta·y, C = A·B and C = alpha·A + beta·B. */
magma_int_t SHEAF_MAGMA(magma_, _spmv)(SHEAF_MAGMA_T alpha, SHEAF_MAGMA(magma_, _matrix) a,
                                       SHEAF_MAGMA(magma_, _matrix) x, SHEAF_MAGMA_T beta,
                                       SHEAF_MAGMA(magma_, _matrix) y, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, cuspmm)(SHEAF_MAGMA(magma_, _matrix) a, SHEAF_MAGMA(magma_, _matrix) b,
                                        SHEAF_MAGMA(magma_, _matrix) * c, magma_queue_t queue);
magma_int_t SHEAF_MAGMA(magma_, cuspaxpy)(SHEAF_MAGMA_T *alpha, SHEAF_MAGMA(magma_, _matrix) a,
                                          SHEAF_MAGMA_T *beta, SHEAF_MAGMA(magma_, _matrix) b,
                                          SHEAF_MAGMA(magma_, _matrix) * c, magma_queue_t queue);
