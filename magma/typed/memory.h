/* Allocations, copies and arrays of pointers for one type T. */

magma_int_t SHEAF_MAGMA(magma_, malloc)(T **memory, size_t count)
{
    return magma_malloc((void **)memory, bytes_of(count, sizeof(T)));
}

magma_int_t SHEAF_MAGMA(magma_, malloc_cpu)(T **memory, size_t count)
{
    return magma_malloc_cpu((void **)memory, bytes_of(count, sizeof(T)));
}

magma_int_t SHEAF_MAGMA(magma_, malloc_pinned)(T **memory, size_t count)
{
    return magma_malloc_pinned((void **)memory, bytes_of(count, sizeof(T)));
}

void SHEAF_MAGMA(magma_, setvector)(magma_int_t n, const T *from, magma_int_t from_inc, T *to,
                                    magma_int_t to_inc, magma_queue_t queue)
{
    copy_vector(__func__, (copy){1, n, sizeof(T), from, from_inc, to, to_inc, .waits = true}, queue);
}

void SHEAF_MAGMA(magma_, setmatrix)(magma_int_t m, magma_int_t n, const T *from, magma_int_t from_ld, T *to,
                                    magma_int_t to_ld, magma_queue_t queue)
{
    copy_matrix(__func__, (copy){m, n, sizeof(T), from, from_ld, to, to_ld, .waits = true}, queue);
}

void SHEAF_MAGMA(magma_, getvector)(magma_int_t n, const T *from, magma_int_t from_inc, T *to,
                                    magma_int_t to_inc, magma_queue_t queue)
{
    copy_vector(__func__, (copy){1, n, sizeof(T), from, from_inc, to, to_inc, .waits = true}, queue);
}

void SHEAF_MAGMA(magma_, getmatrix)(magma_int_t m, magma_int_t n, const T *from, magma_int_t from_ld, T *to,
                                    magma_int_t to_ld, magma_queue_t queue)
{
    copy_matrix(__func__, (copy){m, n, sizeof(T), from, from_ld, to, to_ld, .waits = true}, queue);
}

void SHEAF_MAGMA(magma_, copyvector)(magma_int_t n, const T *from, magma_int_t from_inc, T *to,
                                     magma_int_t to_inc, magma_queue_t queue)
{
    copy_vector(__func__, (copy){1, n, sizeof(T), from, from_inc, to, to_inc, .waits = true}, queue);
}

void SHEAF_MAGMA(magma_, copymatrix)(magma_int_t m, magma_int_t n, const T *from, magma_int_t from_ld, T *to,
                                     magma_int_t to_ld, magma_queue_t queue)
{
    copy_matrix(__func__, (copy){m, n, sizeof(T), from, from_ld, to, to_ld, .waits = true}, queue);
}

void SHEAF_MAGMA(magma_, setvector_async)(magma_int_t n, const T *from, magma_int_t from_inc, T *to,
                                          magma_int_t to_inc, magma_queue_t queue)
{
    copy_vector(__func__, (copy){1, n, sizeof(T), from, from_inc, to, to_inc, .waits = false}, queue);
}

void SHEAF_MAGMA(magma_, setmatrix_async)(magma_int_t m, magma_int_t n, const T *from, magma_int_t from_ld,
                                          T *to, magma_int_t to_ld, magma_queue_t queue)
{
    copy_matrix(__func__, (copy){m, n, sizeof(T), from, from_ld, to, to_ld, .waits = false}, queue);
}

void SHEAF_MAGMA(magma_, getvector_async)(magma_int_t n, const T *from, magma_int_t from_inc, T *to,
                                          magma_int_t to_inc, magma_queue_t queue)
{
    copy_vector(__func__, (copy){1, n, sizeof(T), from, from_inc, to, to_inc, .waits = false}, queue);
}

void SHEAF_MAGMA(magma_, getmatrix_async)(magma_int_t m, magma_int_t n, const T *from, magma_int_t from_ld,
                                          T *to, magma_int_t to_ld, magma_queue_t queue)
{
    copy_matrix(__func__, (copy){m, n, sizeof(T), from, from_ld, to, to_ld, .waits = false}, queue);
}

void SHEAF_MAGMA(magma_, copyvector_async)(magma_int_t n, const T *from, magma_int_t from_inc, T *to,
                                           magma_int_t to_inc, magma_queue_t queue)
{
    copy_vector(__func__, (copy){1, n, sizeof(T), from, from_inc, to, to_inc, .waits = false}, queue);
}

void SHEAF_MAGMA(magma_, copymatrix_async)(magma_int_t m, magma_int_t n, const T *from, magma_int_t from_ld,
                                           T *to, magma_int_t to_ld, magma_queue_t queue)
{
    copy_matrix(__func__, (copy){m, n, sizeof(T), from, from_ld, to, to_ld, .waits = false}, queue);
}

#ifndef SHEAF_MAGMA_INDICES
void SHEAF_MAGMA(magma_, set_pointer)(T **out, T *base, magma_int_t lda, magma_int_t row, magma_int_t column,
                                      magma_int_t stride, magma_int_t count, magma_queue_t queue)
{
    set_pointers(__func__, (void **)out, base, offset_of(row, column, lda, sizeof(T)),
                 offset_of(stride, 0, 0, sizeof(T)), count, queue);
}

void SHEAF_MAGMA(magma_, displace_pointers)(T **out, T **in, magma_int_t lda, magma_int_t row,
                                            magma_int_t column, magma_int_t count, magma_queue_t queue)
{
    displace_pointers(__func__, (void **)out, (void **)in, offset_of(row, column, lda, sizeof(T)), count,
                      queue);
}

#endif