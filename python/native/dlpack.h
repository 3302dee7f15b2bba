/* The parts of DLPack's interface that Sheaf reads. */
#ifndef SHEAF_PYTHON_DLPACK_H
#define SHEAF_PYTHON_DLPACK_H

#include <stdint.h>

enum { DLPACK_CPU = 1, DLPACK_CUDA_HOST = 3 };
enum { DLPACK_INT = 0, DLPACK_FLOAT = 2, DLPACK_COMPLEX = 5 };

/* What a capsule named "dltensor" begins with. */
typedef struct dlpack_tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t ndim;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in elements; NULL for C order */
    uint64_t byte_offset;
} dlpack_tensor;

/* What a capsule named "dlpack_exchange_api" holds, in major version 1. */
typedef struct dlpack_exchange {
    uint32_t major, minor;
    const void *previous;
    void (*unused[3])(void);
    int (*describe)(void *object, dlpack_tensor *tensor); /* may be NULL; 0, or -1 with an exception set */
} dlpack_exchange;

#endif
