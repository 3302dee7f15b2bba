/* The kernels for sparse matrices: see kernels.h and backend/sparse.h. */
#ifndef SHEAF_CPU_SPARSE_KERNELS_H
#define SHEAF_CPU_SPARSE_KERNELS_H

#include "backend/sparse.h"
#include "cpu/instruction_sets.h"
#include "cpu/sparse/pattern.h"
#include "runtime/context.h"

/* Does one step of a sum or a product for rows `first` up to `end`. */
typedef void row_kernel(const pair_task *task, const accumulator *own, int64_t first, int64_t end);

/* Takes a step from `first` up to `end`, and returns the least result. */
typedef int64_t step_loop(const sparse_job *job, int64_t first, int64_t end);

typedef struct sparse_kernels {
    kernel gather;  /* its items are the rows of all members of Y */
    kernel scatter; /* and here their columns */
    row_kernel *sum, *product;
    step_loop *find_flaws, *find_longest, *write_diagonals;
    /* Whether the pairs of valid indices ascend strictly, from the one before the range on. */
    bool (*pairs_ascend)(const sheaf_sparse *a, const void *major, const void *minor, range own);
} sparse_kernels;

static inline const sparse_kernels *kernels_for(const sheaf_context *ctx, const sheaf_sparse *a)
{
    return instructions_of(ctx)->sparse[a->type];
}

extern const sparse_table cpu_sparse;

enum {
    /* A row of a product is summed in an array if it spans at most this many columns. Each thread has one. */
    ACCUMULATOR_COLUMNS = 1 << 18,
    /* A wider row's columns are marked this many at a time, in a bit each. */
    WINDOW_COLUMNS = 1 << 25,
    /* A thread remembers this many shifted rows of B, which the next rows of A meet again. */
    REMEMBERED_ROWS = 1 << 12,
    /* Threads draw this many rows of a sum or a product at a time. */
    DRAWN_ROWS = 128,
    /* This many rows of A stay in the cache while they meet all of X's columns. */
    GATHERED_ROWS = 128,
    /* A product with a vector asks for the entries this far on, if there are too many for the caches. */
    ENTRIES_AHEAD = 256,
    CACHED_ENTRIES = 1 << 22,
    /* One with several asks for the row of X that the entry this far on needs. */
    X_ROWS_AHEAD = 16,
    /* A pass of the sort deals into at most 2^DIGIT_BITS places, whose ends stay in the second-level cache.
     */
    DIGIT_BITS = 11,
    /* A step through an index costs about as much as this many multiply-adds. */
    INDEX_WORK = 16
};

/* The threads that `steps` such steps repay. */
static inline int threads_for(const sheaf_context *ctx, double steps)
{
    const double repaid = steps * INDEX_WORK / THREAD_WORK;
    return repaid < ctx->threads ? max32(1, (int)repaid) : ctx->threads;
}

sheaf_status sort_by_digits(sheaf_context *ctx, sort_task *task);
sheaf_status count_lines(sheaf_context *ctx, sparse_job *job);
sheaf_status deal_entries(sheaf_context *ctx, const sparse_job *job);

#endif
