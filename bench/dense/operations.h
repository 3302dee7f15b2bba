/* All that the benchmark knows of each operation, but for its peers. */
#ifndef BENCH_OPERATIONS_H
#define BENCH_OPERATIONS_H

#include <sheaf/sheaf.h>
#include <stdbool.h>

typedef enum operation {
    GEMM,
    GEMV,
    GEMV_T,
    TRSM,
    TRMM,
    SYRK,
    GETRF,
    GETRS,
    SOLVE,
    INVERSE,
    LOGDET,
    POTRF,
    POTRS,
    POSV,
    GEQRF,
    GEQP3,
    ORGQR,
    ORMQR,
    LSTSQ,
    EIGH,
    EIGVALSH,
    SVD,
    SVDVALS,
    OPERATIONS
} operation;

/* A case names up to three dimensions. Those that it leaves out equal M. The others serve as operands' sides.
 */
typedef enum dimension {
    M,
    N,
    K,
    SHORTER, /* of M and N */
    MAX_M,   /* the upper bound of M in a ragged batch */
    ONE,
    SIDES,
    DIMENSIONS = SHORTER
} dimension;

/* A and B are inputs, which a result may overwrite, and C is a result: the eigenvectors, or an SVD's U. Up to
 * PIVOTS, operands are batches. */
typedef enum role { A, B, C, TAU, VH, VALUES, PIVOTS, INFO, RANKS, SIGN, LOG_ABS, ROLES } role;

/* What a call does with an operand. */
typedef enum use { UNUSED, READ, WRITTEN, UPDATED, FOR_PEERS } use;

typedef struct operand_plan {
    use use;
    dimension rows, cols;
    enum { FULL, TRIANGLE } extent; /* a triangle is the lower one */
} operand_plan;

/* The coefficients of a count of real flops, in the shorter side s and the longer side l of m and n. */
typedef struct flop_count {
    double mn, mnk, msk, ssk, ssl, ssm, sss;
} flop_count;

typedef struct sample sample;

/* A member's error, which a stable method keeps to a few rounding errors. */
typedef double error_measure(const sample *s);

typedef struct operation_plan {
    const char *name;
    int dimensions; /* how many a case may name */
    bool is_square_if_ragged;
    error_measure *error;
    error_measure *peer_error; /* if peers leave another result */
    operand_plan operands[ROLES];
    flop_count flops;
    const struct operation_plan *prepared_by; /* the factorization whose result is the input */
} operation_plan;

extern const operation_plan operations[OPERATIONS];

/* Sheaf's call. It takes the left side, the lower triangle, no transposition, alpha = 1 and beta = 0. */
sheaf_status operation_call(sheaf_context *ctx, operation op, const sheaf_batch x[ROLES]);

static inline bool is_gemv(operation op)
{
    return op == GEMV || op == GEMV_T;
}

static inline bool is_lu(operation op)
{
    return op >= GETRF && op <= LOGDET;
}

static inline bool is_cholesky(operation op)
{
    return op >= POTRF && op <= POSV;
}

static inline bool is_qr(operation op)
{
    return op >= GEQRF && op <= LSTSQ;
}

static inline bool is_spectral(operation op)
{
    return op >= EIGH && op <= SVDVALS;
}

static inline bool is_eigenproblem(operation op)
{
    return op == EIGH || op == EIGVALSH;
}

static inline bool has_vectors(operation op)
{
    return op == EIGH || op == SVD;
}

#endif
