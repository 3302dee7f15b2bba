/* Arrays that grow. They start as all zeros. */
#ifndef SHEAF_HMATRIX_LIST_H
#define SHEAF_HMATRIX_LIST_H

#include "runtime/context.h"

/* Device memory. It is not the workspace, which a callback's own calls of Sheaf would overwrite. */
typedef struct buffer {
    char *memory;
    int64_t size;
} buffer;

/* Growing loses the contents. */
sheaf_status buffer_reserve(sheaf_context *ctx, buffer *b, int64_t bytes);
void buffer_release(sheaf_context *ctx, buffer *b);

typedef struct list_state {
    int64_t room;
    buffer copy;
} list_state;

/* An array in host memory, with a copy on the device once it has been sent. */
#define LIST(type)                                                                                           \
    struct {                                                                                                 \
        type *at;                                                                                            \
        int64_t count;                                                                                       \
        list_state state;                                                                                    \
    }

#define LIST_BYTES(list) ((list).count * (int64_t)sizeof *(list).at)
#define ON_DEVICE_AT(list) ((void *)(list).state.copy.memory)
/* New elements have no value yet. */
#define RESIZE(ctx, list, length)                                                                            \
    resize_list(ctx, &(list).at, &(list).count, &(list).state, length, sizeof *(list).at)
#define APPEND(ctx, list, ...)                                                                               \
    (RESIZE(ctx, list, (list).count + 1) == SHEAF_OK                                                         \
         ? ((list).at[(list).count - 1] = (__VA_ARGS__), SHEAF_OK)                                           \
         : SHEAF_NO_MEMORY)
#define SEND(ctx, list) send_list(ctx, (list).at, LIST_BYTES(list), &(list).state)
#define FETCH(ctx, list) fetch_bytes(ctx, (list).at, ON_DEVICE_AT(list), LIST_BYTES(list))
/* Makes room on both sides, for a list that a kernel writes. */
#define AWAIT(ctx, list, length)                                                                             \
    (RESIZE(ctx, list, length) == SHEAF_OK ? buffer_reserve(ctx, &(list).state.copy, LIST_BYTES(list))       \
                                           : SHEAF_NO_MEMORY)
#define RELEASE(ctx, list) release_list(ctx, &(list).at, &(list).count, &(list).state)

/* `at` is the address of the list's pointer. */
sheaf_status resize_list(sheaf_context *ctx, void *at, int64_t *count, list_state *state, int64_t length,
                         size_t size);
sheaf_status send_list(sheaf_context *ctx, const void *items, int64_t bytes, list_state *state);
void release_list(sheaf_context *ctx, void *at, int64_t *count, list_state *state);

typedef LIST(int32_t) int32_list;
typedef LIST(int64_t) int64_list;
typedef LIST(double) double_list;
typedef LIST(char) byte_list;
typedef LIST(void *) pointer_list;

#endif
