/* The sparse direct solver's analysis: pivot order, fill and memory. It does not yet factor. */
#ifndef SHEAF_DIRECT_H
#define SHEAF_DIRECT_H

#include <sheaf/sparse.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The analyses of some patterns. It belongs to its context. */
typedef struct sheaf_direct sheaf_direct;

typedef enum sheaf_ordering {
    SHEAF_ORDERING_AUTO = 0,    /* AMD; for a large pattern that fills in much, the better of AMD and METIS */
    SHEAF_ORDERING_METIS = 1,   /* nested dissection */
    SHEAF_ORDERING_AMD = 2,     /* approximate minimum degree */
    SHEAF_ORDERING_NATURAL = 3, /* the columns as they come */
    SHEAF_ORDERING_GIVEN = 4
} sheaf_ordering;

/* A field that is 0 takes its default. */
typedef struct sheaf_direct_options {
    size_t size;      /* sizeof(sheaf_direct_options) */
    int32_t positive; /* 1: Hermitian positive definite, for Cholesky. Only the lower triangle is used. */
    sheaf_ordering ordering;
    /* For SHEAF_ORDERING_GIVEN, in host memory: orders[p] lists the columns of pattern p, counted from 0, in
     * the order of their elimination. Sheaf may go on to another order that has the same fill. */
    const int32_t *const *orders;
} sheaf_direct_options;

/* Analyses `count` square patterns, of any formats, types and sizes, in host or device memory. Each
 * descriptor is one pattern with its own `count` sets of values. The descriptors and their arrays are not
 * kept.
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
    /* For all the pattern's systems: the factors' values, and the most update matrices that are alive at
     * once. They stop at INT64_MAX. */
    int64_t factor_bytes, update_bytes;
} sheaf_direct_summary;

/* Describes the analysis of systems[pattern]. */
SHEAF_API sheaf_status sheaf_direct_describe(sheaf_context *ctx, const sheaf_direct *direct, int64_t pattern,
                                             sheaf_direct_summary *summary);

/* Call it before the context is destroyed. NULL is allowed. */
SHEAF_API void sheaf_direct_destroy(sheaf_direct *direct);

#ifdef __cplusplus
}
#endif
#endif
