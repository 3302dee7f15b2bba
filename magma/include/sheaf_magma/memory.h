/* For each type, and for integers and indices. The counts are of elements. */
magma_int_t SHEAF_MAGMA(magma_, malloc)(SHEAF_MAGMA_T **memory, size_t count);
magma_int_t SHEAF_MAGMA(magma_, malloc_cpu)(SHEAF_MAGMA_T **memory, size_t count);
magma_int_t SHEAF_MAGMA(magma_, malloc_pinned)(SHEAF_MAGMA_T **memory, size_t count);

/* Those without _async wait for the queue. */
void SHEAF_MAGMA(magma_, setvector)(magma_int_t n, const SHEAF_MAGMA_T *from, magma_int_t from_inc,
                                    SHEAF_MAGMA_T *to, magma_int_t to_inc, magma_queue_t queue);
void SHEAF_MAGMA(magma_, setmatrix)(magma_int_t m, magma_int_t n, const SHEAF_MAGMA_T *from,
                                    magma_int_t from_ld, SHEAF_MAGMA_T *to, magma_int_t to_ld,
                                    magma_queue_t queue);
void SHEAF_MAGMA(magma_, getvector)(magma_int_t n, const SHEAF_MAGMA_T *from, magma_int_t from_inc,
                                    SHEAF_MAGMA_T *to, magma_int_t to_inc, magma_queue_t queue);
void SHEAF_MAGMA(magma_, getmatrix)(magma_int_t m, magma_int_t n, const SHEAF_MAGMA_T *from,
                                    magma_int_t from_ld, SHEAF_MAGMA_T *to, magma_int_t to_ld,
                                    magma_queue_t queue);
void SHEAF_MAGMA(magma_, copyvector)(magma_int_t n, const SHEAF_MAGMA_T *from, magma_int_t from_inc,
                                     SHEAF_MAGMA_T *to, magma_int_t to_inc, magma_queue_t queue);
void SHEAF_MAGMA(magma_, copymatrix)(magma_int_t m, magma_int_t n, const SHEAF_MAGMA_T *from,
                                     magma_int_t from_ld, SHEAF_MAGMA_T *to, magma_int_t to_ld,
                                     magma_queue_t queue);
void SHEAF_MAGMA(magma_, setvector_async)(magma_int_t n, const SHEAF_MAGMA_T *from, magma_int_t from_inc,
                                          SHEAF_MAGMA_T *to, magma_int_t to_inc, magma_queue_t queue);
void SHEAF_MAGMA(magma_, setmatrix_async)(magma_int_t m, magma_int_t n, const SHEAF_MAGMA_T *from,
                                          magma_int_t from_ld, SHEAF_MAGMA_T *to, magma_int_t to_ld,
                                          magma_queue_t queue);
void SHEAF_MAGMA(magma_, getvector_async)(magma_int_t n, const SHEAF_MAGMA_T *from, magma_int_t from_inc,
                                          SHEAF_MAGMA_T *to, magma_int_t to_inc, magma_queue_t queue);
void SHEAF_MAGMA(magma_, getmatrix_async)(magma_int_t m, magma_int_t n, const SHEAF_MAGMA_T *from,
                                          magma_int_t from_ld, SHEAF_MAGMA_T *to, magma_int_t to_ld,
                                          magma_queue_t queue);
void SHEAF_MAGMA(magma_, copyvector_async)(magma_int_t n, const SHEAF_MAGMA_T *from, magma_int_t from_inc,
                                           SHEAF_MAGMA_T *to, magma_int_t to_inc, magma_queue_t queue);
void SHEAF_MAGMA(magma_, copymatrix_async)(magma_int_t m, magma_int_t n, const SHEAF_MAGMA_T *from,
                                           magma_int_t from_ld, SHEAF_MAGMA_T *to, magma_int_t to_ld,
                                           magma_queue_t queue);

#ifndef SHEAF_MAGMA_INDICES
/* out[i] is the address of (row, column) in the matrix at base + i·stride, or at in[i]. */
void SHEAF_MAGMA(magma_, set_pointer)(SHEAF_MAGMA_T **out, SHEAF_MAGMA_T *base, magma_int_t lda,
                                      magma_int_t row, magma_int_t column, magma_int_t stride,
                                      magma_int_t count, magma_queue_t queue);
void SHEAF_MAGMA(magma_, displace_pointers)(SHEAF_MAGMA_T **out, SHEAF_MAGMA_T **in, magma_int_t lda,
                                            magma_int_t row, magma_int_t column, magma_int_t count,
                                            magma_queue_t queue);
#endif
