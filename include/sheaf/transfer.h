/* Moving data and ordering work on a GPU, for programs that do not link CUDA themselves.
 * Each call also works on a CPU context, whose work has always ended. */
#ifndef SHEAF_TRANSFER_H
#define SHEAF_TRANSFER_H

#include <sheaf/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Host memory that a GPU copies to and from while the host goes on. 0 bytes give NULL. sheaf_free_pinned
 * waits for queued work. */
SHEAF_API sheaf_status sheaf_malloc_pinned(sheaf_context *ctx, void **memory, size_t bytes);
SHEAF_API sheaf_status sheaf_free_pinned(sheaf_context *ctx, void *memory);

/* Queues a copy of `count` lines of `bytes` each, whose starts lie `from_step` and `to_step` bytes apart.
 * Either side may be host or device memory, but they must not overlap. */
SHEAF_API sheaf_status sheaf_copy_lines(sheaf_context *ctx, void *to, size_t to_step, const void *from,
                                        size_t from_step, size_t bytes, size_t count);

/* These queue the filling of an array in device memory, counting in bytes: pointers[i] = first + i·step,
 * and pointers[i] = from[i] + shift. `from` lies there too, and may be `pointers` itself. */
SHEAF_API sheaf_status sheaf_fill_pointers(sheaf_context *ctx, void **pointers, const void *first,
                                           int64_t step, int64_t count);
SHEAF_API sheaf_status sheaf_shift_pointers(sheaf_context *ctx, void **pointers, void *const *from,
                                            int64_t shift, int64_t count);

/* Queues indices[i] += shift in device memory, as between pivots that count from 1 and from 0. A sum past
 * 32 bits wraps round. */
SHEAF_API sheaf_status sheaf_shift_indices(sheaf_context *ctx, int32_t *indices, int32_t shift,
                                           int64_t count);

/* Waits for the queued work, and sets *found to 1 if an entry of `info` in device memory is not 0, or else to
 * 0. Only that flag comes to the host. */
SHEAF_API sheaf_status sheaf_find_failure(sheaf_context *ctx, const int32_t *info, int64_t count, int *found);

/* An event marks a point in a context's work. On a GPU it is a cudaEvent_t, and on the CPU NULL. */
SHEAF_API sheaf_status sheaf_event_create(sheaf_context *ctx, void **event);
SHEAF_API sheaf_status sheaf_event_destroy(sheaf_context *ctx, void *event);

/* Moves the event to the end of the work that ctx has queued. It must be of the same device. */
SHEAF_API sheaf_status sheaf_event_record(sheaf_context *ctx, void *event);

/* The later work of ctx waits for that point, which may be any context's; or the host does. */
SHEAF_API sheaf_status sheaf_event_wait(sheaf_context *ctx, void *event);
SHEAF_API sheaf_status sheaf_event_synchronize(sheaf_context *ctx, void *event);

/* Replaces the context's own stream by one that keeps order with CUDA's default stream, as those of
 * cudaStreamCreate do, and queues later calls there. It waits. */
SHEAF_API sheaf_status sheaf_use_blocking_stream(sheaf_context *ctx);

/* The calling thread's current GPU, as cudaGetDevice gives it, or -1 if there is none. */
SHEAF_API int sheaf_current_gpu(void);

/* Makes that the context's GPU. No other call changes it. */
SHEAF_API sheaf_status sheaf_make_current(sheaf_context *ctx);

#ifdef __cplusplus
}
#endif
#endif
