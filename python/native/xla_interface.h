/* The parts of XLA's foreign function interface that Sheaf uses, so that building needs no JAX. Later minor
 * versions only add to the ends of these structures. */
#ifndef SHEAF_PYTHON_XLA_INTERFACE_H
#define SHEAF_PYTHON_XLA_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

enum { XLA_MAJOR = 0, XLA_MINOR = 1 };
enum { XLA_METADATA_EXTENSION = 1 };
enum { XLA_INVALID_ARGUMENT = 3, XLA_RESOURCE_EXHAUSTED = 8, XLA_INTERNAL = 13 };
enum { XLA_S32 = 4, XLA_F32 = 11, XLA_F64 = 12, XLA_C64 = 15, XLA_C128 = 18 };
enum { XLA_ARRAY_ATTRIBUTE = 1, XLA_STRING_ATTRIBUTE = 4 };

typedef struct xla_error xla_error;

/* Most structures begin with their own size, and a list of extensions. */
typedef struct xla_head {
    size_t size;
    struct xla_extension *extensions;
} xla_head;

typedef struct xla_version {
    xla_head head;
    int major, minor;
} xla_version;

typedef struct xla_metadata {
    size_t size;
    xla_version version;
    uint32_t traits;
} xla_metadata;

typedef struct xla_extension {
    size_t size;
    int kind;
    struct xla_extension *next;
    xla_metadata *metadata; /* of that kind alone */
} xla_extension;

typedef struct xla_buffer {
    xla_head head;
    int type;
    void *data;
    int64_t axes;
    const int64_t *shape;
} xla_buffer;

typedef struct xla_buffers {
    xla_head head;
    int64_t count;
    const int *kinds;
    const xla_buffer *const *items;
} xla_buffers;

typedef struct xla_text {
    const char *letters;
    size_t length;
} xla_text;

typedef struct xla_array {
    int type;
    size_t length;
    const void *data;
} xla_array;

typedef struct xla_attributes {
    xla_head head;
    int64_t count;
    const int *kinds;
    const xla_text *const *names;
    const void *const *items;
} xla_attributes;

typedef struct xla_error_request {
    xla_head head;
    const char *message;
    int code;
} xla_error_request;

typedef struct xla_stream_request {
    xla_head head;
    void *execution, *stream;
} xla_stream_request;

typedef struct xla_device_request {
    xla_head head;
    void *execution;
    int32_t number;
} xla_device_request;

typedef struct xla_functions {
    xla_head head;
    xla_version version;
    const void *internal;
    xla_error *(*create_error)(xla_error_request *request);
    void (*before_stream[3])(void);
    xla_error *(*get_stream)(xla_stream_request *request);
    void (*before_device[12])(void);
    xla_error *(*get_device)(xla_device_request *request);
} xla_functions;

typedef struct xla_frame {
    xla_head head;
    const xla_functions *functions;
    void *execution;
    int stage;
    xla_buffers inputs, results;
    xla_attributes attributes;
} xla_frame;

#endif
