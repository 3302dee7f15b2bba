/* The inside of a context, and the services that drivers and back ends share. */
#ifndef SHEAF_RUNTIME_CONTEXT_H
#define SHEAF_RUNTIME_CONTEXT_H

#include "runtime/device.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Returns from the calling function unless `call` gives SHEAF_OK. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const sheaf_status tried = (call);                                                                   \
        if (tried != SHEAF_OK)                                                                               \
            return tried;                                                                                    \
    } while (0)

typedef struct workspace_block workspace_block;

/* A position in the workspace, which is a stack spread over a list of blocks. */
typedef struct workspace_mark {
    workspace_block *block; /* NULL: nothing is taken */
    size_t used;
} workspace_mark;

struct sheaf_context {
    const backend *backend; /* NULL if the device did not open */
    void *state;            /* the back end's own */
    void *stream;
    int threads; /* at least 1 */
    const int *stop_flag;

    const void *user; /* stands for the thread that holds the context, or is NULL */
    int holds;

    sheaf_allocator allocator; /* all zero: the back end's */
    int64_t allocations;       /* those not yet released */
    workspace_block *blocks;
    workspace_block *retired; /* outgrown, but a captured graph may still use them */
    workspace_mark top;

    size_t staging_bytes; /* the size of a chunk of host operands */
    void *pinned;
    size_t pinned_bytes;

    char name[16], description[128], message[256];
};

/* A context without a device, or NULL; the opening of its device; and the two in one. */
sheaf_context *context_allocate(void);
sheaf_status context_open(sheaf_context *ctx, const backend *table, int ordinal);
sheaf_status context_create(sheaf_context **ctx, const backend *table, int ordinal);

/* Keeps other threads from the context, or fails if one has it. Holds may nest. */
sheaf_status context_hold(sheaf_context *ctx);
void context_release(sheaf_context *const *ctx);

/* For a public call that enters several times, or not at all: holds the context until the function ends. */
#define HOLD_CONTEXT(ctx)                                                                                    \
    TRY(context_hold(ctx));                                                                                  \
    __attribute__((cleanup(context_release), unused)) sheaf_context *const held_context = (ctx)

/* Bracket a public call. context_leave gives back the workspace that the call took, and returns `status`. */
sheaf_status context_enter(sheaf_context *ctx);
sheaf_status context_leave(sheaf_context *ctx, sheaf_status status);

/* The same bracket for releasing memory, which must go on even if the context cannot be entered. It ends with
 * the block. */
#define ENTER_TO_RELEASE(ctx)                                                                                \
    __attribute__((cleanup(leave_if_entered), unused)) sheaf_context *const entered_context =                \
        context_enter(ctx) == SHEAF_OK ? (ctx) : NULL
void leave_if_entered(sheaf_context *const *ctx);

/* Records the message and returns `status`. */
__attribute__((format(printf, 3, 4))) sheaf_status fail(sheaf_context *ctx, sheaf_status status,
                                                        const char *format, ...);

/* Fails with SHEAF_STOPPED. */
sheaf_status report_stop(sheaf_context *ctx);
/* The same if the caller's flag is raised. */
sheaf_status check_stop(sheaf_context *ctx);

/* Device memory from the caller's allocator or the back end's. device_release waits for queued work. */
sheaf_status device_allocate(sheaf_context *ctx, size_t bytes, void **memory);
void device_release(sheaf_context *ctx, void *memory);
/* What a large allocation may count on. Linux would grant more, and end the process when it is used. */
int64_t host_free_bytes(void);
/* False where the host would promise this much, but could not provide it. A GPU refuses by itself. */
bool host_has_room(double bytes);
bool device_has_room(const sheaf_context *ctx, double bytes);
sheaf_status device_free_bytes(sheaf_context *ctx, int64_t *bytes);
sheaf_status device_wait(sheaf_context *ctx);
bool device_is_capturing(sheaf_context *ctx);

/* These two wait. */
sheaf_status send_bytes(sheaf_context *ctx, void *to, const void *from, int64_t bytes);
sheaf_status fetch_bytes(sheaf_context *ctx, void *to, const void *from, int64_t bytes);

/* Takes device memory, aligned to 64 bytes, from the top of the workspace. To give it back, restore the
 * earlier ctx->top; work that is already queued may still use it. Not for use inside a parallel region. */
sheaf_status workspace_take(sheaf_context *ctx, size_t bytes, void **memory);
sheaf_status workspace_reserve(sheaf_context *ctx, size_t bytes);
size_t workspace_size(const sheaf_context *ctx);
void workspace_free(sheaf_context *ctx);

/* The workspace that one step of a call may take for copies of the members of `a`. */
int64_t workspace_budget(const sheaf_context *ctx, const view *a);

#ifdef __cplusplus
}
#endif
#endif
