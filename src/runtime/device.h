/* A back end: its device, memory and streams, and by name the tables of its kernels, which are in backend/.
 */
#ifndef SHEAF_RUNTIME_DEVICE_H
#define SHEAF_RUNTIME_DEVICE_H

#include "runtime/view.h"

struct shapes_task;

typedef enum copy_direction { TO_DEVICE, TO_HOST, ON_DEVICE } copy_direction;

/* Host operands pass through this many pairs of buffers: one is filled while the other is worked on. */
enum { STAGING_SLOTS = 2 };

typedef struct backend {
    /* Sets ctx->state, name and description. After a failure, close is still called. */
    sheaf_status (*open)(sheaf_context *ctx, int ordinal);
    void (*close)(sheaf_context *ctx);
    /* Bracket every call that uses the members below, to select the device. May be NULL. */
    sheaf_status (*enter)(sheaf_context *ctx);
    void (*leave)(sheaf_context *ctx);

    void *(*allocate)(sheaf_context *ctx,
                      size_t bytes); /* aligned to 64 bytes or more; NULL if there is none */
    void (*release)(sheaf_context *ctx, void *memory);
    sheaf_status (*free_bytes)(sheaf_context *ctx, int64_t *bytes); /* NULL: the host's */
    sheaf_status (*copy_bytes)(sheaf_context *ctx, void *to, const void *from, size_t bytes,
                               copy_direction direction); /* waits, unless ON_DEVICE */
    sheaf_status (*zero_bytes)(sheaf_context *ctx, void *memory, size_t bytes);

    /* Whether `memory` can be used as `claimed`. May be NULL if the back end cannot tell. */
    bool (*lies_in)(sheaf_context *ctx, const void *memory, sheaf_memory claimed);

    /* Streams. Each may be NULL, on a device that ends its work before it returns. */
    sheaf_status (*wait)(sheaf_context *ctx);
    sheaf_status (*set_stream)(sheaf_context *ctx, void *stream); /* also sets ctx->stream */
    bool (*capturing)(sheaf_context *ctx);

    /* Staging. All NULL if kernels can work on host memory. */
    void *(*allocate_pinned)(sheaf_context *ctx, size_t bytes);
    void (*release_pinned)(sheaf_context *ctx, void *memory);
    /* Queues a copy that later kernels wait for. It need not wait for earlier kernels. */
    sheaf_status (*upload)(sheaf_context *ctx, void *to, const void *from, size_t bytes);
    /* Queues a copy after the earlier kernels; await_slot waits for it. Later kernels need not wait. */
    sheaf_status (*download)(sheaf_context *ctx, int slot, void *to, const void *from, size_t bytes);
    sheaf_status (*await_slot)(sheaf_context *ctx, int slot);

    sheaf_status (*check_shapes)(sheaf_context *ctx,
                                 const struct shapes_task *task); /* see backend/shapes.h */
    const struct blas_table *blas;
    const struct factor_table *factor;
    const struct qr_table *qr;
    const struct spectral_table *spectral;
    const struct hmatrix_table *hmatrix;
    const struct sparse_table *sparse;
    const struct direct_table *direct;
    const struct eigen_table *eigen;
    const struct transfer_table *transfer;
} backend;

#ifndef __cplusplus
extern const backend cpu_backend;
#endif

#endif
