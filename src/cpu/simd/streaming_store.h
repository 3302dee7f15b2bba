/* A way to memory past the caches, for a long contiguous result. It is formed in a small buffer and leaves in
 * whole lines, which need not be read before they are written. */
#ifndef SHEAF_CPU_SIMD_STREAMING_STORE_H
#define SHEAF_CPU_SIMD_STREAMING_STORE_H

#include "cpu/simd/lookahead.h"

enum { LINE_REALS = CACHE_LINE / REAL_BYTES };

/* The reals from `first` to `end` wait to go to `to`, and have its place within a line. */
typedef struct streaming_store {
    real *buffer, *first, *end, *to;
} streaming_store;

/* The buffer is aligned to a line, and two lines longer than any portion. */
INLINE streaming_store begin_streaming(real *buffer, real *to)
{
    real *first = buffer + (uintptr_t)to % CACHE_LINE / REAL_BYTES;
    return (streaming_store){buffer, first, first, to};
}

INLINE void store_plainly(streaming_store *o, ptrdiff_t count)
{
    memcpy(o->to, o->first, (size_t)count * REAL_BYTES);
    o->first += count;
    o->to += count;
}

/* Takes the `count` reals that have been written from o->end on. */
INLINE void stream_out(streaming_store *o, ptrdiff_t count)
{
    o->end += count;
    if (o->end - o->buffer < LINE_REALS)
        return;
    if (RARELY(o->first != o->buffer))
        store_plainly(o, o->buffer + LINE_REALS - o->first);
    for (; o->end - o->first >= LINE_REALS; o->first += LINE_REALS, o->to += LINE_REALS) {
        UNROLLED
        for (int i = 0; i < LINE_REALS; i += LANES)
            store_past_caches(o->to + i, load(o->first + i));
    }
    memcpy(o->buffer, o->first, CACHE_LINE);
    o->end = o->buffer + (o->end - o->first);
    o->first = o->buffer;
}

INLINE void end_streaming(streaming_store *o)
{
    store_plainly(o, o->end - o->first);
    finish_stores();
}

#endif
