/* The kernels for H-matrices: see kernels.h and backend/hmatrix.h. Entries are found in double precision, so
 * their family is compiled only once for each instruction set. */
#ifndef SHEAF_CPU_HMATRIX_KERNELS_H
#define SHEAF_CPU_HMATRIX_KERNELS_H

#include "backend/hmatrix.h"
#include "cpu/kernels.h"

typedef struct hmatrix_kernels {
    kernel cross, compare, move, tiles, sums, reorder;
} hmatrix_kernels;

extern const hmatrix_table cpu_hmatrix;

enum {
    /* A batch of blocks should stay in the third-level cache from step to step: one of 64 MB takes a third
       longer. It grows with the matrix so that it still holds large blocks for several threads. */
    BATCH_BYTES_PER_ROW = 128,
    LEAST_BATCH_BYTES = 8 << 20,
    MOST_BATCH_BYTES = 256 << 20,
    /* An entry of a built-in kernel takes as long as this many multiply-adds. */
    FORMULA_WORK = 100,
    /* A typical rank, for estimates of work. */
    USUAL_RANK = 8,
    /* The product fetches a window of this size in this many streams, which is a quarter faster than in one.
     */
    TILE_STREAMS = 4,
    TILE_WINDOW_BYTES = 64 << 10
};

/* Pick i, which follows the one at `position`. Past the last it means nothing. */
static inline int32_t next_pick(const picks *p, int32_t i, int32_t position)
{
    if (p->list)
        return p->list[min32(i, p->count - 1)];
    const int64_t next = (int64_t)position - p->first + p->step;
    return p->first + (int32_t)(next < p->size ? next : next % p->size);
}

#endif
