/* MAGMA's batched routines, on Sheaf. Its docs/migration.md tells what is provided, and where it differs. */
#ifndef SHEAF_MAGMA_V2_H
#define SHEAF_MAGMA_V2_H

#include "sheaf_magma/types.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

magma_int_t magma_init(void);
magma_int_t magma_finalize(void);
void magma_print_environment(void);
const char *magma_strerror(magma_int_t error);

/* Without a GPU, device 0 is the CPU. */
void magma_getdevice(magma_device_t *device);
void magma_setdevice(magma_device_t device);

/* A queue that is NULL stands for the current device's default stream. */
void magma_queue_create(magma_device_t device, magma_queue_t *queue);
void magma_queue_create_from_cuda(magma_device_t device, cudaStream_t stream, cublasHandle_t cublas,
                                  cusparseHandle_t cusparse, magma_queue_t *queue);
void magma_queue_destroy(magma_queue_t queue);
void magma_queue_sync(magma_queue_t queue);
cudaStream_t magma_queue_get_cuda_stream(magma_queue_t queue);

/* Seconds, from some time in the past. */
real_Double_t magma_wtime(void);
real_Double_t magma_sync_wtime(magma_queue_t queue);

void magma_event_create(magma_event_t *event);
void magma_event_destroy(magma_event_t event);
void magma_event_record(magma_event_t event, magma_queue_t queue);
void magma_event_sync(magma_event_t event);
void magma_queue_wait_event(magma_queue_t queue, magma_event_t event);

magma_int_t magma_malloc(magma_ptr *memory, size_t bytes);
magma_int_t magma_malloc_cpu(void **memory, size_t bytes);
magma_int_t magma_malloc_pinned(void **memory, size_t bytes);
magma_int_t magma_free(magma_ptr memory);
magma_int_t magma_free_cpu(void *memory);
magma_int_t magma_free_pinned(void *memory);

/* Copies to, from and on the device. Those without _async wait for the queue. */
#define SHEAF_MAGMA_COPIES(vector, matrix)                                                                   \
    void vector(magma_int_t n, magma_int_t element_size, const void *from, magma_int_t from_inc, void *to,   \
                magma_int_t to_inc, magma_queue_t queue);                                                    \
    void matrix(magma_int_t m, magma_int_t n, magma_int_t element_size, const void *from,                    \
                magma_int_t from_ld, void *to, magma_int_t to_ld, magma_queue_t queue)
SHEAF_MAGMA_COPIES(magma_setvector, magma_setmatrix);
SHEAF_MAGMA_COPIES(magma_getvector, magma_getmatrix);
SHEAF_MAGMA_COPIES(magma_copyvector, magma_copymatrix);
SHEAF_MAGMA_COPIES(magma_setvector_async, magma_setmatrix_async);
SHEAF_MAGMA_COPIES(magma_getvector_async, magma_getmatrix_async);
SHEAF_MAGMA_COPIES(magma_copyvector_async, magma_copymatrix_async);
#undef SHEAF_MAGMA_COPIES

#define SHEAF_MAGMA_TEMPLATE "memory.h"
#define SHEAF_MAGMA_WITH_INTEGERS
#include "sheaf_magma/each_type.h"

#define SHEAF_MAGMA_TEMPLATE "dense.h"
#include "sheaf_magma/each_type.h" /* NOLINT(readability-duplicate-include) */

#pragma GCC visibility pop

#ifdef __CUDACC__
#define SHEAF_MAGMA_INLINE static inline __host__ __device__
#else
#define SHEAF_MAGMA_INLINE static inline
#endif

SHEAF_MAGMA_INLINE magma_int_t magma_ceildiv(magma_int_t value, magma_int_t unit)
{
    return value / unit + (value % unit > 0);
}

SHEAF_MAGMA_INLINE magma_int_t magma_roundup(magma_int_t value, magma_int_t unit)
{
    return unit * magma_ceildiv(value, unit);
}

#ifdef __cplusplus
}
#endif
#endif
