/* The part of the back-end table for sparse matrices. All arrays lie in device memory, matrices have been
 * checked, and counts are above 0. Operands may differ in their indices' width and base. */
#ifndef SHEAF_BACKEND_SPARSE_H
#define SHEAF_BACKEND_SPARSE_H

#include "backend/table.h"
#include "steps/sparse_steps.h"

/* A stable sort of the slots by their keys, which are not negative and have `bits` bits. The arrays may trade
 * places with the spare ones: then the pointers are swapped. */
typedef struct sort_task {
    int64_t *keys, *slots, *spare_keys, *spare_slots;
    int64_t count;
    int32_t bits;
    int32_t ordered_bits; /* keys that are equal above these low bits are in order already */
} sort_task;

/* Y = alpha·op(A)·X + beta·Y for each member of x and y, which are not ragged. Y has rows and columns, A has
 * entries, and alpha is not 0. A's stride is 0 if its one matrix serves all members. With beta = 0, Y is not
 * read.
 *
 * Unless the table `scatters`, A is CSR, ELL, SELL or BCSR, and not transposed. Otherwise it is anything but
 * dense. */
typedef struct sparse_multiply_task {
    sheaf_sparse a;
    bool transposed, conjugated;
    /* Only for CSR, and never if the table scatters: entry s has values[slots[s]], and a.entries is just a
     * bound. */
    const int64_t *slots;
    view x, y;
    sheaf_scalar alpha, beta;
} sparse_multiply_task;

/* A sum or a product of sorted CSR matrices, with a.rows above 0; either may have no entries.
 *
 * The symbolic step sets starts[i] to the length of C's row i. The driver turns them into the rows' starts.
 * The numeric step then writes c.col_indices and c.values, sorted. If the patterns have changed since, its
 * results mean nothing, but it ends, stays within its arrays, and leaves valid column indices. */
typedef struct pair_task {
    sheaf_sparse a, b, c;
    sheaf_scalar alpha, beta; /* of a sum */
    int64_t *starts;
} pair_task;

#define SPARSE_KERNELS(X)                                                                                    \
    X(multiply, sparse_multiply_task, a.type)                                                                \
    X(count_sum, pair_task, a.type)                                                                          \
    X(sum, pair_task, a.type)                                                                                \
    X(count_product, pair_task, a.type)                                                                      \
    X(product, pair_task, a.type)

typedef struct sparse_table {
    /* Calls the step for 0 to count - 1, in any order. If `least` is given, in host memory, it waits for the
     * least result. */
    sheaf_status (*for_each)(sheaf_context *ctx, sparse_step step, const sparse_job *job, int64_t count,
                             int64_t *least);
    /* Replaces each value by the sum of those before it. */
    sheaf_status (*scan)(sheaf_context *ctx, int64_t *values, int64_t count);
    sheaf_status (*sort)(sheaf_context *ctx, sort_task *task);

    /* A faster way from CSR, CSC or COO to one of those, without diagonal_first. The first sets the job's
     * line_starts and `distinct`, and leaves what it has taken of the workspace. The second writes the result
     * but for its starts. Both may be NULL. */
    sheaf_status (*count_lines)(sheaf_context *ctx, sparse_job *job);
    sheaf_status (*deal_entries)(sheaf_context *ctx, const sparse_job *job);

    bool scatters;
    SPARSE_KERNELS(KERNEL_POINTER)
} sparse_table;

#endif
