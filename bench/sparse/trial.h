/* One case of sparse matrices, in double and sorted CSR with 32-bit indices. Sheaf and its peers take turns
 * on the same operands, and fill the same result. */
#ifndef BENCH_SPARSE_TRIAL_H
#define BENCH_SPARSE_TRIAL_H

#include "../contest.h"
#include "../csv.h"

typedef enum sparse_operation { SPMV, SPADD, SPGEMM, SPARSE_OPERATIONS } sparse_operation;
typedef enum family { STENCIL7, STENCIL27, RMAT, FAMILIES } family;

typedef struct sparse_case {
    char name[CASE_NAME_SIZE];
    sparse_operation op;
    family family;
    int size; /* a grid's side, or the logarithm of a graph's nodes */
} sparse_case;

/* y = A·x, C = A + B or C = A·B. */
typedef struct trial {
    sparse_operation op;
    sheaf_context *ctx;
    sheaf_sparse a, b, c, host_a, host_b;
    double *x, *y, *host_x;
} trial;

/* matrices.c: a new matrix in host memory. */
sheaf_sparse make_matrix(sheaf_context *host, family kind, int size);

/* verify.c */
void spoil_result(const trial *t);
/* Compares some of the result's rows with the host's own sums. */
bool is_right(const trial *t, arena *host);

/* trial.c: prints the case's lines, and writes its row if Sheaf's result is right, which it returns. */
bool run_trial(testbed *bed, const sparse_case *wanted, bool with_peers, const csv *results);

/* cuda/sparse.c */
typedef struct peer_time {
    const char *algorithm;  /* NULL if the operation has no more */
    double seconds;         /* the best */
    size_t bytes;           /* of its buffers */
    char fault[FAULT_SIZE]; /* empty, unless it failed */
} peer_time;

/* Times one of cuSPARSE's algorithms, after a run that allocates its buffers. */
peer_time gpu_time_sparse(gpu *g, const trial *t, int algorithm, int runs);

#endif
