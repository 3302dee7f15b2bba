/* Nested dissection, by METIS 5, which needs three precautions.
 *
 * - It seeds and draws from rand. So calls take turns, on a state of their own, and the caller's is put back.
 * - METIS_NodeND takes over the process's SIGTERM and SIGABRT while it runs, and its handler jumps into a
 * stack that only the calling thread has. METIS_NodeNDP, for one processor, dissects without doing so.
 * - It prints and aborts if malloc fails. So it is called only if there is ample room. */
#define _XOPEN_SOURCE 700
#include "direct/analysis.h"
#include "runtime/context.h"
#include "runtime/dependency.h"
#include "runtime/process.h"

#include <metis.h>
#include <stdlib.h>

/* The bound on METIS's integers that cholmod_core.h reports from trials, doubled. */
enum { ROOM_PER_END = 20, ROOM_PER_VERTEX = 100 };

/* METIS_NodeNDP numbers its parts as in a heap, which overflows at a depth of 30. Its parts have up to 0.6 of
 * their parents' vertices and end at 120, so this many reach a depth of 26. */
enum { MOST_VERTICES = 1 << 26 };

static dependency metis = {.folder = METIS_FOLDER, .name = METIS_NAME};

static bool dissect(idx_t n, idx_t *starts, idx_t *neighbours, idx_t *order, idx_t *inverse)
{
    if (!host_has_room(((double)ROOM_PER_END * starts[n] + (double)ROOM_PER_VERTEX * n) * sizeof(idx_t)))
        return false;
    idx_t options[METIS_NOPTIONS], sizes[1];
    OWN(&metis, METIS_SetDefaultOptions)(options);
    int32_t state[32] = {0};
    char *callers_state = initstate(1, (char *)state, sizeof state);
    const int outcome =
        OWN(&metis, METIS_NodeNDP)(n, starts, neighbours, NULL, 1, options, order, inverse, sizes);
    setstate(callers_state);
    return outcome == METIS_OK;
}

sheaf_status order_by_metis(pool *work, const graph *g, int32_t *order)
{
    const int32_t n = g->n;
    const int64_t ends = g->starts[n];
    if (IDXTYPEWIDTH == 32 && (n > MOST_VERTICES || ends > INT32_MAX / 2))
        return SHEAF_UNSUPPORTED;
    idx_t *starts = TAKE(work, (int64_t)n + 1, idx_t), *neighbours = TAKE(work, ends, idx_t);
    idx_t *found = TAKE(work, n, idx_t), *inverse = TAKE(work, n, idx_t);
    if (work->failed || !dependency_open(&metis))
        return SHEAF_NO_MEMORY;
    for (int32_t v = 0; v < n; v++)
        starts[v + 1] = (idx_t)g->starts[v + 1];
    for (int64_t s = 0; s < ends; s++)
        neighbours[s] = g->neighbours[s];
    lock_process(LOCK_METIS);
    const bool done = dissect(n, starts, neighbours, found, inverse);
    unlock_process(LOCK_METIS);
    for (int32_t k = 0; k < n; k++)
        order[k] = (int32_t)found[k];
    return done ? SHEAF_OK : SHEAF_NO_MEMORY;
}
