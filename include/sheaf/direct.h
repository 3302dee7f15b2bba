/* The sparse direct solver, for one large system or many small ones.
 *
 * Analyse the patterns once, factor as often as the values change, and solve as often as needed. The systems
 * are numbered through: all those of the first pattern, then those of the second, and so on. Operands may lie
 * in host or device memory. */
#ifndef SHEAF_DIRECT_H
#define SHEAF_DIRECT_H

#include <sheaf/sparse.h>
#include <sheaf/spectral.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The analyses of some patterns, and their systems' factors. It belongs to its context. */
typedef struct sheaf_direct sheaf_direct;

typedef enum sheaf_ordering {
    SHEAF_ORDERING_AUTO = 0,    /* AMD; for a large pattern that fills in much, the better of AMD and METIS */
    SHEAF_ORDERING_METIS = 1,   /* nested dissection */
    SHEAF_ORDERING_AMD = 2,     /* approximate minimum degree */
    SHEAF_ORDERING_NATURAL = 3, /* the columns as they come */
    SHEAF_ORDERING_GIVEN = 4
} sheaf_ordering;

/* For a Hermitian positive definite matrix, and Cholesky's method. */
enum {
    SHEAF_POSITIVE_LOWER = 1, /* only the lower triangle is read */
    /* Every entry counts. A pattern that lies in one triangle stands for the whole matrix. Any other must
     * have Hermitian values, but for rounding. */
    SHEAF_POSITIVE_AS_STORED = 2
};

/* A field that is 0 takes its default. */
typedef struct sheaf_direct_options {
    size_t size;      /* sizeof(sheaf_direct_options) */
    int32_t positive; /* one of the above, or 0 for LU */
    sheaf_ordering ordering;
    /* For SHEAF_ORDERING_GIVEN, in host memory: orders[p] lists the columns of pattern p, counted from 0, in
     * the order of their elimination. Sheaf may go on to another order that has the same fill. */
    const int32_t *const *orders;
    double tolerance;  /* that a solution's backward errors must be under: 1e-13, or 5e-5 in single */
    int32_t unrefined; /* 1: one pass through the factors, which is measured and judged, but not improved */
} sheaf_direct_options;

/* Analyses `count` square patterns of one type, of any sizes, and in any formats but SHEAF_DENSE. Each
 * descriptor is one pattern, of up to 2^31 - 1 entries, with its own `count` sets of values. The descriptors
 * and their arrays are not kept.
 *
 * A structurally singular pattern is no failure: see `rank` below. After a failure *direct is NULL. The work
 * is done on the host, with the same result for any number of threads. It waits. While it runs, no other
 * thread should call rand or random, whose generator METIS borrows. */
SHEAF_API sheaf_status sheaf_direct_analyse(sheaf_context *ctx, const sheaf_sparse *systems, int64_t count,
                                            const sheaf_direct_options *options, sheaf_direct **direct);

typedef struct sheaf_direct_summary {
    size_t size; /* set it to sizeof(sheaf_direct_summary) */
    int64_t rows, systems;
    /* The most entries of which no two share a row or column; stored zeros count. If it is less than `rows`,
     * the pattern is singular whatever its values, and the fields below are 0. */
    int64_t rank;
    sheaf_ordering ordering; /* the one that was used */
    /* Pivot k is A(row_order[k], col_order[k]), counted from 0. These host arrays last as long as `direct`.
     */
    const int32_t *row_order, *col_order;
    /* Of one system's L + U, or of L if positive: without and with the zeros that relaxed supernodes store.
     */
    int64_t entries, stored_entries;
    double flops; /* to factor one system, those zeros included; a complex operation counts as one */
    int64_t supernodes, levels;
    int64_t largest_front; /* its rows */
    int64_t factor_bytes;  /* the factors' values, for all the pattern's systems; it stops at INT64_MAX */
} sheaf_direct_summary;

/* Describes the analysis of systems[pattern]. */
SHEAF_API sheaf_status sheaf_direct_describe(sheaf_context *ctx, const sheaf_direct *direct, int64_t pattern,
                                             sheaf_direct_summary *summary);

/* The device memory for all systems, known from the analysis on: what `direct` holds once it is factored, and
 * about the workspace that factoring, or solving for one column, takes. Refinement takes a vector more, and
 * GMRES up to 80. On a CPU, the workspace is that of all the context's threads. Those that take whole systems
 * keep theirs in `direct`, where sheaf_workspace_size does not count it. */
SHEAF_API sheaf_status sheaf_direct_memory(sheaf_context *ctx, const sheaf_direct *direct,
                                           int64_t *held_bytes, int64_t *workspace_bytes);

/* Factors the systems. `systems` are as in the analysis, but for their values, stride and memory: the indices
 * are not read again. `direct` keeps a copy of the values. The first call allocates the factors. It waits.
 *
 * A system that cannot be factored is no failure of the call: see the outcomes below. After a failure other
 * than SHEAF_BAD_ARGUMENT, there are no factors. */
SHEAF_API sheaf_status sheaf_direct_factor(sheaf_context *ctx, sheaf_direct *direct,
                                           const sheaf_sparse *systems);

/* The same from the values alone. Member i of `values` is one column: system i's `entries` values, in the
 * order of the descriptor that was analysed. On device memory, a warm call only queues its work, and can be
 * captured in a graph. */
SHEAF_API sheaf_status sheaf_direct_refactor(sheaf_context *ctx, sheaf_direct *direct,
                                             const sheaf_batch *values);

enum {
    SHEAF_INFO_STRUCTURALLY_SINGULAR = -4, /* the pattern's rank is less than its rows */
    /* With its rows and columns scaled, the matrix takes some vector to zero, but for rounding. */
    SHEAF_INFO_SINGULAR = -5,
    SHEAF_INFO_NOT_POSITIVE = -6, /* options.positive is set, and a pivot is not positive */
    SHEAF_INFO_NOT_HERMITIAN = -7 /* see SHEAF_POSITIVE_AS_STORED */
};

/* What became of one system. */
typedef struct sheaf_direct_outcome {
    /* 0, or one of the above; SHEAF_INFO_NOT_FINITE for A, B or X; SHEAF_INFO_NO_CONVERGENCE if the tolerance
     * was not reached; SHEAF_INFO_BAD_SHAPE. */
    int32_t info;
    int32_t rank;     /* the pattern's */
    int32_t replaced; /* pivots that were too small */
    /* 1: the analysis did not suit these values, so the system got one of its own, until the next
     * factorization. That is slow: if it keeps happening, analyse anew. */
    int32_t reanalysed;
    /* The rest are the largest over the columns: the steps of refinement, and then of GMRES. */
    int32_t refinements, iterations;
    /* ‖b − op(A)·x‖∞ / (‖op(A)‖∞·‖x‖∞ + ‖b‖∞); for complex types a bound, up to 3 times that. After
     * SHEAF_INFO_NO_CONVERGENCE it is the error below. Both are NaN after any other failure. */
    double backward_error;
    /* The largest |b − op(A)·x| / (|op(A)|·|x| + |b|) of a row, likewise. Where the divisor is tiny beside
     * ‖row‖₁·‖x‖∞, that is added to it. This is the error that must be under the tolerance. */
    double componentwise_error;
    int64_t reserved[1];
} sheaf_direct_outcome;

/* Tells what the factors show without a right-hand side. `outcomes` lies in host memory, and has an entry for
 * each system. It waits. A solve does this by itself. */
SHEAF_API sheaf_status sheaf_direct_check(sheaf_context *ctx, sheaf_direct *direct,
                                          sheaf_direct_outcome *outcomes);

/* Solves op(A)·X = B for each system, and refines X until its backward errors are far under the tolerance. B
 * and X have a member for each system, with its rows and any number of columns. They must not overlap. A
 * failed system's X is NaN. It waits. */
SHEAF_API sheaf_status sheaf_direct_solve(sheaf_context *ctx, sheaf_direct *direct, sheaf_transpose trans,
                                          const sheaf_batch *b, const sheaf_batch *x,
                                          sheaf_direct_outcome *outcomes);

/* Analyses, factors and solves A·X = B in one call. */
SHEAF_API sheaf_status sheaf_sparse_solve(sheaf_context *ctx, const sheaf_sparse *systems, int64_t count,
                                          const sheaf_direct_options *options, const sheaf_batch *b,
                                          const sheaf_batch *x, sheaf_direct_outcome *outcomes);

/* Call it before the context is destroyed. NULL is allowed. */
SHEAF_API void sheaf_direct_destroy(sheaf_direct *direct);

#ifdef __cplusplus
}
#endif
#endif
