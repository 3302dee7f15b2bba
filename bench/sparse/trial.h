/* One case of sparse matrices, in double and sorted CSR with 32-bit indices. Sheaf and its peers work on the
 * same operands, and fill the same result. */
#ifndef BENCH_SPARSE_TRIAL_H
#define BENCH_SPARSE_TRIAL_H

#include "../harness/contest.h"

typedef enum sparse_operation { SPMV, SPADD, SPGEMM, SPARSE_OPERATIONS } sparse_operation;
typedef enum pattern { STENCIL7, STENCIL27, RMAT } pattern;

/* y = A·x, C = A + B or C = A·B. */
typedef struct sparse_problem {
    sparse_operation op;
    sheaf_context *ctx;
    arena *host;
    sheaf_sparse a, b, c, host_a, host_b;
    sheaf_batch x, y;
    const double *host_x;
} sparse_problem;

/* matrices.c: a new matrix in host memory. `size` is a grid's side, or log₂ of a graph's nodes. */
sheaf_sparse make_matrix(sheaf_context *host, pattern kind, int size);

/* check.c: overwrites the result, so that no contender inherits one. */
void invalidate_result(const sparse_problem *t);
/* Compares y, or some rows of C, with the host's own sums. */
contender_check check_sparse;

#endif
