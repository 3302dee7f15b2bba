/* The context: a device, with its stream, threads, workspace and last error. */
#ifndef SHEAF_CONTEXT_H
#define SHEAF_CONTEXT_H

#include <sheaf/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHEAF_API __attribute__((visibility("default")))

#define SHEAF_VERSION "0.1.0"

/* The version of the library that is loaded. */
SHEAF_API const char *sheaf_version(void);

/* The number of GPUs that this installation can use. */
SHEAF_API int sheaf_gpu_count(void);

/* Opens `device`: "cpu", "cuda", "cuda:N", or "auto" (also NULL) for the first GPU if there is one and
 * else the CPU. After a failure *ctx still carries the message, unless it is NULL for lack of memory,
 * so destroy it either way. */
SHEAF_API sheaf_status sheaf_create(sheaf_context **ctx, const char *device);

/* Waits for the context's work and frees it. NULL is allowed. */
SHEAF_API void sheaf_destroy(sheaf_context *ctx);

/* What the last failed call on ctx objected to. The text lasts until the next failure. */
SHEAF_API const char *sheaf_last_error(const sheaf_context *ctx);

/* For a layer over Sheaf: makes `message` the last error of ctx, unless that is NULL, and returns `status`.
 */
SHEAF_API sheaf_status sheaf_fail(sheaf_context *ctx, sheaf_status status, const char *message);

/* The device in use, as sheaf_create spells it: "cpu" or "cuda:N". */
SHEAF_API const char *sheaf_device_name(const sheaf_context *ctx);

/* The device for people: the card's name, or the CPU's instruction set. */
SHEAF_API const char *sheaf_device_description(const sheaf_context *ctx);

/* Sets the number of host threads, up to 1024. 0, the default, takes OpenMP's number, within the
 * affinity and a cgroup's quota. Under `ulimit -v` it is lowered until their stacks fit. */
SHEAF_API sheaf_status sheaf_set_threads(sheaf_context *ctx, int threads);
SHEAF_API int sheaf_threads(const sheaf_context *ctx);

/* While *flag is not 0, long work on the CPU ends early, and its call returns SHEAF_STOPPED with outputs that
 * mean nothing. Any thread, or a signal handler, may set it. It stays the caller's; NULL takes it away. */
SHEAF_API sheaf_status sheaf_set_stop_flag(sheaf_context *ctx, const int *flag);

/* Queues later calls on `stream`, a cudaStream_t that stays the caller's; NULL is CUDA's default stream.
 * The previous stream must still exist: an event on it orders the reuse of the workspace.
 * A new context has a non-blocking stream of its own. The CPU has none, and ignores this call. */
SHEAF_API sheaf_status sheaf_set_stream(sheaf_context *ctx, void *stream);
SHEAF_API void *sheaf_stream(const sheaf_context *ctx);

/* Waits until all work queued by ctx has ended. */
SHEAF_API sheaf_status sheaf_synchronize(sheaf_context *ctx);

/* Takes the workspace and sheaf_malloc's memory from `allocator`, or from the device again if it is NULL.
 * Call it while the context holds no memory. */
SHEAF_API sheaf_status sheaf_set_allocator(sheaf_context *ctx, const sheaf_allocator *allocator);

/* Grows the workspace ahead of time, so that calls that need at most `bytes` allocate nothing. */
SHEAF_API sheaf_status sheaf_reserve(sheaf_context *ctx, size_t bytes);

/* The bytes of workspace that ctx holds. After a trial call, that is enough for sheaf_reserve. */
SHEAF_API size_t sheaf_workspace_size(const sheaf_context *ctx);

/* Device memory; on the CPU that is the host's. 0 bytes give NULL. sheaf_free waits for queued work. */
SHEAF_API sheaf_status sheaf_malloc(sheaf_context *ctx, void **memory, size_t bytes);
SHEAF_API sheaf_status sheaf_free(sheaf_context *ctx, void *memory);

/* Copies, in order with the context's other work. The first two return when the copy is complete. The third
 * only queues it, and can be captured; it may also read host memory that stays as it is until then. */
SHEAF_API sheaf_status sheaf_copy_to_device(sheaf_context *ctx, void *to, const void *from, size_t bytes);
SHEAF_API sheaf_status sheaf_copy_to_host(sheaf_context *ctx, void *to, const void *from, size_t bytes);
SHEAF_API sheaf_status sheaf_copy_on_device(sheaf_context *ctx, void *to, const void *from, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
