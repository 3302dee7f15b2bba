/* The part of the back-end table for moving data: what sheaf/transfer.h needs, and a change of precision. */
#ifndef SHEAF_BACKEND_TRANSFER_H
#define SHEAF_BACKEND_TRANSFER_H

#include "backend/table.h"
#include "steps/convert.h"

/* At least two lines, of at least one byte and at most a step. */
typedef struct lines_task {
    char *to;
    const char *from;
    size_t to_step, from_step, bytes, count;
} lines_task;

/* to[i] = from[i] + offset + i·step, where a `from` that is NULL counts as zeros. */
typedef struct pointers_task {
    uintptr_t *to;
    const uintptr_t *from;
    uintptr_t offset, step;
    int64_t count;
} pointers_task;

SHARED_INLINE void set_pointer(const pointers_task *task, int64_t i)
{
    task->to[i] = (task->from ? task->from[i] : 0) + task->offset + (uintptr_t)i * task->step;
}

/* indices[i] += shift, modulo 2³². */
typedef struct indices_task {
    uint32_t *indices;
    uint32_t shift;
    int64_t count;
} indices_task;

/* Sets *found to 1 if an entry of `info` is not 0, and else leaves it. It lies in pinned memory. */
typedef struct failures_task {
    const int32_t *info;
    int64_t count;
    int *found;
} failures_task;

typedef enum event_action { EVENT_DESTROY, EVENT_RECORD, EVENT_WAIT, EVENT_SYNCHRONIZE } event_action;

/* Each kernel serves all types. */
#define TRANSFER_KERNELS(X)                                                                                  \
    X(copy_lines, lines_task, )                                                                              \
    X(set_pointers, pointers_task, )                                                                         \
    X(shift_indices, indices_task, )                                                                         \
    X(find_failure, failures_task, )                                                                         \
    X(convert, convert_task, )

typedef struct transfer_table {
    TRANSFER_KERNELS(KERNEL_POINTER)

    /* All NULL on a device without streams. */
    sheaf_status (*create_event)(sheaf_context *ctx, void **event);
    sheaf_status (*use_event)(sheaf_context *ctx, void *event, event_action action);
    sheaf_status (*use_blocking_stream)(sheaf_context *ctx);
    sheaf_status (*make_current)(sheaf_context *ctx);
    int (*current_gpu)(void);
} transfer_table;

#endif
