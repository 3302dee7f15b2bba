/* H-matrices: a dense matrix over points, stored as dense blocks between near points and as products of low
 * rank between far ones. Rows and columns count from 0, in the order of the caller's points. */
#ifndef SHEAF_HMATRIX_H
#define SHEAF_HMATRIX_H

#include <sheaf/dense.h>
#include <sheaf/krylov.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It lies in its context's device memory, works with that context alone, and must be destroyed first. */
typedef struct sheaf_hmatrix sheaf_hmatrix;

/* Where the rows or the columns lie. The arrays are in host memory, point after point, and needed only during
 * the build. Coordinates must be finite and within ±1e60. */
typedef struct sheaf_points {
    size_t size; /* sizeof(sheaf_points) */
    int32_t count;
    int32_t dimensions;        /* 1 to 3 */
    const double *coordinates; /* with `triangles` it may be NULL, for their centroids */
    const double *boxes; /* may be NULL: the lower, then the upper corner of what each point stands for */
    const double
        *triangles; /* may be NULL: x, y and z of three corners each. They take the place of boxes. */
} sheaf_points;

/* A request for values[i + j·row_count] = A(rows[i], cols[j]). It is never empty. */
typedef struct sheaf_entry_block {
    const int32_t *rows, *cols;
    void *values;
    int32_t row_count, col_count;
} sheaf_entry_block;

/* Fields that a kind does not use are ignored. */
typedef struct sheaf_kernel {
    size_t size; /* sizeof(sheaf_kernel) */
    sheaf_kernel_kind kind;
    /* Where `fill` finds the array of blocks and all that they point to. For SHEAF_DEVICE it queues its work
     * on sheaf_stream(ctx). */
    sheaf_memory memory;
    /* Answers many requests, on the thread that called the build. The same entry must always get the same
     * value. Anything but 0 stops the build with SHEAF_CALLBACK_FAILED. */
    int (*fill)(void *user, const sheaf_entry_block *blocks, int64_t count);
    void *user;
    double length;     /* 1e-60 to 1e60 */
    double smoothness; /* 0.01 to 100, or INFINITY; 0.5, 1.5 and 2.5 are the fast ones */
    double wavenumber; /* 0 or more; times a triangle's radius, at most 100 */
    double shift;      /* a built-in kernel adds it to the diagonal; needs one set of points */
} sheaf_kernel;

/* A field that is 0 takes its default. */
typedef struct sheaf_hmatrix_options {
    size_t size; /* sizeof(sheaf_hmatrix_options) */
    /* ‖A − H‖ ≤ tolerance·‖A‖ in Frobenius's norm. Under 1, and at least 1e-12, or 1e-6 in single precision.
     * Rows and columns of small scale are held to about this share of their own norms. The default is 1e-4,
     * or for a built-in covariance with a positive shift as much less as its solves need. */
    double tolerance;
    /* A block may be of low rank if its smaller diameter is at most this many times its distance. 3. */
    double admissibility;
    int32_t leaf_size; /* the most points in a cluster that is not halved: 8 to 1,024. 40. */
    /* Compare each block with all its entries, rather than with a sample. That takes rows × cols of them, and
     * proves the tolerance whatever the kernel. A callback of up to 2^26 entries always gets this. */
    int32_t checks_all;
    uint64_t seed; /* of the samples */
    /* A matrix that needs more bytes on this rank is refused. The default is the device's free memory. */
    int64_t memory_limit;
    /* The ranks among which the rows are divided. Each passes all the points. The struct is copied; what it
     * points to must last as long as the matrix. */
    const sheaf_team *team;
    /* Called now and then with the share of the work that is done. Anything but 0 stops the build with
     * SHEAF_CALLBACK_FAILED. */
    int (*progress)(void *user, double done);
    void *user;
} sheaf_hmatrix_options;

/* Compresses the matrix of `kernel`. `cols` may be NULL, for the points of the rows; so may `options`. An
 * entry that is not finite is SHEAF_BAD_ARGUMENT. After a failure *h is NULL. */
SHEAF_API sheaf_status sheaf_hmatrix_build(sheaf_context *ctx, sheaf_type type, const sheaf_points *rows,
                                           const sheaf_points *cols, const sheaf_kernel *kernel,
                                           const sheaf_hmatrix_options *options, sheaf_hmatrix **h);

/* One of HACApK's leaves, under its names, with positions from 1 and column-major arrays in host memory. */
typedef struct sheaf_hacapk_leaf {
    int32_t ltmtx; /* 1: a2·a1ᵀ, with a2 ndl × kt and a1 ndt × kt. 2: a1ᵀ, with a1 ndt × ndl. */
    int32_t kt;
    int32_t nstrtl, ndl, nstrtt, ndt; /* the first row and the rows; the first column and the columns */
    const void *a1, *a2;
} sheaf_hacapk_leaf;

/* Copies a HACApK matrix of order n, bit for bit. lod[p] is the caller's index, from 1, at position p + 1;
 * NULL is the identity. What no leaf covers is zero, so a process may import just its own leaves. */
SHEAF_API sheaf_status sheaf_hmatrix_import(sheaf_context *ctx, sheaf_type type, int32_t n,
                                            const int32_t *lod, const sheaf_hacapk_leaf *leaves,
                                            int64_t count, sheaf_hmatrix **h);

/* NULL is allowed. With a team, each rank may do this alone. */
SHEAF_API void sheaf_hmatrix_destroy(sheaf_hmatrix *h);

/* Y = alpha·op(H)·X + beta·Y. X and Y are batches of one matrix, of H's type, with a column for each vector.
 * With beta = 0, Y is not read. With a team, each rank passes the same whole X and Y, and gets the whole
 * result.
 *
 * The first transposed product makes its plan, and waits. Otherwise, on device memory and without a team, a
 * warm call only queues its work. */
SHEAF_API sheaf_status sheaf_hmatrix_multiply(sheaf_context *ctx, sheaf_transpose trans, sheaf_scalar alpha,
                                              sheaf_hmatrix *h, const sheaf_batch *x, sheaf_scalar beta,
                                              const sheaf_batch *y);

typedef enum sheaf_preconditioner {
    /* The inverses of the dense blocks on the diagonal, but for those that are singular. Where their
     * spectra, or slow progress, show that they harm, the solve does without. A matrix over two sets of
     * points has none. */
    SHEAF_BLOCK_JACOBI = 0,
    SHEAF_NO_PRECONDITIONER = 1
} sheaf_preconditioner;

/* sheaf_krylov_solve with a square H. With a team, b and x are whole on each rank. By default `restart` is
 * 100 to 1,000, by the size of H, and the 1,000 iterations count anew after a change of preconditioner.
 *
 * If H is a built-in covariance that was given no tolerance, x is within 1e-3·‖x‖ of the exact matrix's
 * solution, or the status is SHEAF_NO_CONVERGENCE. That takes the place of the default tolerance on the
 * residual. One that is given in `options` is kept, and adds its own error. Other kernels that were given
 * none fail where an estimate of x's error is over 1e-3. */
SHEAF_API sheaf_status sheaf_hmatrix_solve(sheaf_context *ctx, sheaf_hmatrix *h,
                                           sheaf_preconditioner preconditioner, const sheaf_batch *b,
                                           const sheaf_batch *x, const sheaf_krylov_options *options,
                                           sheaf_krylov_result *result);

/* A block, placed by the positions of sheaf_hmatrix_info's orders. */
typedef struct sheaf_leaf {
    int32_t row, col, rows, cols;
    int32_t rank; /* -1 if it is dense */
} sheaf_leaf;

typedef struct sheaf_hmatrix_info {
    size_t size; /* sizeof(sheaf_hmatrix_info), set by the caller */
    sheaf_type type;
    int32_t rows, cols;
    /* These cover the whole team. */
    int32_t largest_rank;
    double mean_rank; /* of the leaves that are not dense */
    int64_t dense_leaves, low_rank_leaves;
    int64_t bytes;   /* all that a plain product reads of H: values, padding and plan */
    int64_t padding; /* the bytes among them that only align */
    double norm;     /* ‖H‖; NaN after an import */
    double error;    /* ‖A − H‖ / ‖H‖: see error_is_estimate; 0 after an import */
    /* These are this rank's. The arrays are in host memory, and last as long as the matrix. */
    int64_t own_bytes;
    int32_t first_row, own_rows;          /* as positions */
    const int32_t *row_order, *col_order; /* the caller's index at each position */
    const sheaf_leaf *leaves;
    int64_t leaf_count;
    /* These cover the whole team, and are 0 after an import. */
    double tolerance;          /* the one given, or the default that was chosen */
    int32_t error_is_estimate; /* some entries were not compared, so only samples vouch for `error` */
} sheaf_hmatrix_info;

SHEAF_API sheaf_status sheaf_hmatrix_describe(const sheaf_hmatrix *h, sheaf_hmatrix_info *info);

#ifdef __cplusplus
}
#endif
#endif
