/* Fetches the next job's operands into the cache while this job computes. A core can wait for only a dozen
 * cache lines at once, so the requests are spread over the steps of the inner loops. */
#ifndef SHEAF_CPU_SIMD_LOOKAHEAD_H
#define SHEAF_CPU_SIMD_LOOKAHEAD_H

#include "cpu/simd/matrix.h"

enum { CACHE_LINE = 64, MOST_SPANS = 48 };

/* Addresses are integers here, for they may run past an operand's end. */
typedef struct span {
    uintptr_t next, end;
} span;

typedef struct lookahead {
    span current;
    size_t pace; /* bytes for each step */
    size_t bytes;
    int taken, count;
    span spans[MOST_SPANS];
} lookahead;

INLINE void prefetch(uintptr_t place)
{
    __builtin_prefetch((const void *)place, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
}

/* The same into the first-level cache, for what is read very soon. */
INLINE void prefetch_nearest(uintptr_t place)
{
    __builtin_prefetch((const void *)place, 0, 3); /* NOLINT(performance-no-int-to-ptr) */
}

/* Requests the cache lines of a pack that lies `ahead` bytes on. */
INLINE void fetch_entries(const real *entries, size_t ahead)
{
    UNROLLED
    for (int byte = 0; byte < PARTS * VECTOR_BYTES; byte += CACHE_LINE)
        prefetch_nearest((uintptr_t)entries + ahead + byte);
}

INLINE void fetch_span(uintptr_t start, uintptr_t end)
{
    for (uintptr_t next = start & -(uintptr_t)CACHE_LINE; next < end; next += CACHE_LINE)
        prefetch(next);
}

INLINE void fetch_span_nearest(uintptr_t start, uintptr_t end)
{
    for (uintptr_t next = start & -(uintptr_t)CACHE_LINE; next < end; next += CACHE_LINE)
        prefetch_nearest(next);
}

INLINE void clear_lookahead(lookahead *ahead)
{
    ahead->current = (span){(uintptr_t)ahead, UINTPTR_MAX};
    ahead->pace = ahead->bytes = 0;
    ahead->taken = ahead->count = 0;
}

/* From m's first entry to its last, or 0 if that is too much for the cache or mostly padding. */
INLINE size_t bytes_to_fetch(const member *m, int32_t element_size)
{
    const int64_t extent = (int64_t)(m->rows - 1) * m->row_step + (int64_t)(m->cols - 1) * m->col_step + 1;
    const bool worthwhile = !is_empty(m) && extent <= 2 * (int64_t)m->rows * m->cols &&
                            extent <= LOOKAHEAD_BYTES && extent * element_size <= LOOKAHEAD_BYTES;
    return worthwhile ? (size_t)(extent * element_size) : 0;
}

INLINE void expect(lookahead *ahead, const void *data, size_t bytes)
{
    if (!bytes)
        return;
    ahead->spans[ahead->count++] = (span){(uintptr_t)data, (uintptr_t)data + bytes};
    ahead->bytes += bytes;
}

/* Spreads what is expected over about this many steps. */
INLINE void set_pace(lookahead *ahead, float steps)
{
    if (ahead->taken == ahead->count)
        return;
    ahead->current = ahead->spans[ahead->taken++];
    ahead->pace = (size_t)(int64_t)((float)(int64_t)ahead->bytes / (steps + 1)) + 1;
}

/* What one loop fetches, a line or less in each step. */
typedef struct trickle {
    uintptr_t next;
    size_t stride;
} trickle;

/* Requests `bytes` at once, from as many spans as that takes. */
INLINE void fetch_across_spans(lookahead *ahead, size_t bytes)
{
    for (;;) {
        const uintptr_t start = ahead->current.next, end = ahead->current.end;
        const uintptr_t stop = start + bytes < end ? start + bytes : end;
        fetch_span(start, stop);
        ahead->current.next = stop;
        if (stop < end)
            return;
        if (ahead->taken == ahead->count)
            break;
        bytes -= stop - start;
        ahead->current = ahead->spans[ahead->taken++];
    }
    clear_lookahead(ahead);
}

/* The part for a loop of `steps`. What the loop cannot cover is requested at once. */
INLINE trickle claim(lookahead *ahead, size_t steps)
{
    uintptr_t next = ahead->current.next;
    const size_t pace = ahead->pace;
    if (RARELY(next + steps * pace >= ahead->current.end)) {
        fetch_across_spans(ahead, steps * pace);
        return (trickle){next, 0};
    }
    ahead->current.next = next + steps * pace;
    if (pace <= CACHE_LINE)
        return (trickle){next, pace};
    for (const uintptr_t end = next + steps * (pace - CACHE_LINE); next < end; next += CACHE_LINE)
        prefetch(next);
    return (trickle){next, CACHE_LINE};
}

/* Requests the part for `steps` at once. */
INLINE void fetch_now(lookahead *ahead, size_t steps)
{
    fetch_across_spans(ahead, steps * ahead->pace);
}

INLINE void drip(trickle *t)
{
    prefetch(t->next);
    t->next += t->stride;
}

#endif
