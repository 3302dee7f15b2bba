/* The sparse routines for one type T. */

magma_int_t SHEAF_MAGMA(magma_, csrset)(magma_int_t m, magma_int_t n, magma_index_t *row, magma_index_t *col,
                                        T *val, MATRIX *a, magma_queue_t queue)
{
    return run_csrset(CALL(1), Magma_CPU, m, n, row, col, val, a);
}

magma_int_t SHEAF_MAGMA(magma_, csrset_gpu)(magma_int_t m, magma_int_t n, magma_index_t *row,
                                            magma_index_t *col, T *val, MATRIX *a, magma_queue_t queue)
{
    return run_csrset(CALL(1), Magma_DEV, m, n, row, col, val, a);
}

magma_int_t SHEAF_MAGMA(magma_, csrget)(MATRIX a, magma_int_t *m, magma_int_t *n, magma_index_t **row,
                                        magma_index_t **col, T **val, magma_queue_t queue)
{
    return run_csrget(CALL(1), Magma_CPU, untyped(&a), m, n, row, col, val);
}

magma_int_t SHEAF_MAGMA(magma_, csrget_gpu)(MATRIX a, magma_int_t *m, magma_int_t *n, magma_index_t **row,
                                            magma_index_t **col, T **val, magma_queue_t queue)
{
    return run_csrget(CALL(1), Magma_DEV, untyped(&a), m, n, row, col, val);
}

magma_int_t SHEAF_MAGMA(magma_, mtransfer)(MATRIX a, MATRIX *b, magma_location_t from, magma_location_t to,
                                           magma_queue_t queue)
{
    return run_mtransfer(CALL(1), untyped(&a), b, from, to);
}

magma_int_t SHEAF_MAGMA(magma_, mfree)(MATRIX *a, magma_queue_t queue)
{
    return run_mfree(CALL(1), a);
}

magma_int_t SHEAF_MAGMA(magma_, vinit)(MATRIX *x, magma_location_t location, magma_int_t rows,
                                       magma_int_t cols, T value, magma_queue_t queue)
{
    return run_vinit(CALL(1), x, location, rows, cols, SCALAR(value));
}

magma_int_t SHEAF_MAGMA(magma_, _csr_mtx)(MATRIX *a, const char *path, magma_queue_t queue)
{
    return run_csr_mtx(CALL(1), a, path);
}

magma_int_t SHEAF_MAGMA(magma_, mconvert)(MATRIX a, MATRIX *b, magma_storage_t old_format,
                                          magma_storage_t new_format, magma_queue_t queue)
{
    return run_mconvert(CALL(1), untyped(&a), b, old_format, new_format);
}

magma_int_t SHEAF_MAGMA(magma_, _spmv)(T alpha, MATRIX a, MATRIX x, T beta, MATRIX y, magma_queue_t queue)
{
    return run_spmv(CALL(1), SCALAR(alpha), untyped(&a), untyped(&x), SCALAR(beta), untyped(&y));
}

magma_int_t SHEAF_MAGMA(magma_, cuspmm)(MATRIX a, MATRIX b, MATRIX *c, magma_queue_t queue)
{
    return run_cuspmm(CALL(1), untyped(&a), untyped(&b), c);
}

magma_int_t SHEAF_MAGMA(magma_, cuspaxpy)(T *alpha, MATRIX a, T *beta, MATRIX b, MATRIX *c,
                                          magma_queue_t queue)
{
    return run_cuspaxpy(CALL(1), alpha, untyped(&a), beta, untyped(&b), c);
}
