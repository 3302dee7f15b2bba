/* From MAGMA's arguments to batches. One description serves the _batched and the _vbatched routines. */
#ifndef SHEAF_MAGMA_OPERAND_H
#define SHEAF_MAGMA_OPERAND_H

#include "call.h"

/* A size, a leading dimension or an increment: one for all members, or a device array of them. */
typedef struct extent {
    magma_int_t least, most; /* of an array, once it is read; or as the caller bounds it */
    bool varies, trusted;
    const magma_int_t *device, *host; /* the second once it is read */
} extent;

typedef struct operand {
    const void *data; /* the array of pointers, or else the first matrix */
    extent ld;
    bool is_strided;
    magma_int_t stride;
} operand;

static inline extent fixed(magma_int_t value)
{
    return (extent){.least = value, .most = value};
}

static inline extent varying(const magma_int_t *values)
{
    return (extent){.varies = true, .device = values};
}

/* A call with such a size reads none of its arrays, so it need not wait. */
static inline extent bounded(const magma_int_t *values, magma_int_t bound)
{
    return (extent){smaller(bound, 0), bound, .varies = true, .trusted = true, .device = values};
}

static inline operand batched(const void *pointers, magma_int_t ld)
{
    return (operand){pointers, .ld = fixed(ld)};
}

static inline operand ragged(const void *pointers, const magma_int_t *lds)
{
    return (operand){pointers, .ld = varying(lds)};
}

static inline operand strided(const void *first, magma_int_t ld, magma_int_t stride)
{
    return (operand){first, fixed(ld), true, stride};
}

/* Brings a call's arrays to the host, with one wait. The list starts with a size, and ends with NULL. */
void read_extents(call *c, extent *const *list);
#define READ_EXTENTS(c, ...) read_extents(c, (extent *const[]){__VA_ARGS__, NULL})

void need_size(call *c, extent size, int position);
void need_flag(call *c, int flag, int first, int last, int position);

/* Checks the data at `position`, and the leading dimension after it against the rows and `least_ld`. */
sheaf_batch need_matrix(call *c, operand a, extent rows, extent cols, magma_int_t least_ld, int position);

/* Without checks. */
sheaf_batch batch_of(const call *c, operand a, extent rows, extent cols);

/* Pivots or tau: device pointers to columns without padding. */
sheaf_batch need_columns(call *c, sheaf_type type, const void *pointers, extent rows, int position);

void need_info(call *c, const magma_int_t *info, int position);
void clear_info(call *c, magma_int_t *info);

#endif
