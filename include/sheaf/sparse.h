/* Sparse matrices: conversions, products and sums, for the formats of sparse_types.h.
 *
 * Work is done where the matrices lie, so a GPU context wants them in device memory: see
 * sheaf_sparse_transfer. Results repeat bit for bit. Outputs must not overlap inputs, and are refused where
 * the host sees that they do. After a failure, a result's descriptor is as it was. */
#ifndef SHEAF_SPARSE_H
#define SHEAF_SPARSE_H

#include <sheaf/dense.h>
#include <sheaf/krylov.h>
#include <sheaf/sparse_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* These wrap the caller's arrays: one matrix in host memory, with 32-bit indices from 0. */
SHEAF_API sheaf_sparse sheaf_sparse_csr(sheaf_type type, int64_t rows, int64_t cols, int64_t entries,
                                        const void *starts, const void *col_indices, const void *values);
SHEAF_API sheaf_sparse sheaf_sparse_csc(sheaf_type type, int64_t rows, int64_t cols, int64_t entries,
                                        const void *starts, const void *row_indices, const void *values);
SHEAF_API sheaf_sparse sheaf_sparse_coo(sheaf_type type, int64_t rows, int64_t cols, int64_t entries,
                                        const void *row_indices, const void *col_indices, const void *values);

/* Names the first bad start or index in a SHEAF_BAD_ARGUMENT, or else sets a->known. It waits. */
SHEAF_API sheaf_status sheaf_sparse_check(sheaf_context *ctx, sheaf_sparse *a);

/* Gives `a` the arrays that its other fields call for, in a->memory, without values. A matrix that exceeds
 * its indices' range is SHEAF_BAD_ARGUMENT, and one that exceeds the memory SHEAF_NO_MEMORY. */
SHEAF_API sheaf_status sheaf_sparse_allocate(sheaf_context *ctx, sheaf_sparse *a);

/* Releases a matrix that a call on ctx has made, and clears the descriptor. A caller's own arrays are left
 * alone. */
SHEAF_API sheaf_status sheaf_sparse_free(sheaf_context *ctx, sheaf_sparse *a);

/* *copy becomes a new matrix in `memory`, array for array. It waits unless both lie on the device. */
SHEAF_API sheaf_status sheaf_sparse_transfer(sheaf_context *ctx, const sheaf_sparse *a, sheaf_memory memory,
                                             sheaf_sparse *copy);

/* What a conversion makes. A field that is 0 takes its default, and one that the format does not use is
 * ignored. */
typedef struct sheaf_conversion {
    size_t size; /* sizeof(sheaf_conversion) */
    sheaf_format format;
    sheaf_transpose trans; /* SHEAF_NO_TRANS */
    sheaf_part part;       /* of op(A) */
    sheaf_order order;
    int32_t index_bits; /* A's */
    int32_t base;
    int32_t block;            /* up to 1,024: for SELL 32, for BCSR 4 */
    int32_t alignment;        /* up to 1,024: ELL's and SELL's widths are multiples of it */
    int32_t diagonal_first;   /* CSR, ELL, SELL: a stored diagonal entry leads its row */
    int32_t with_row_indices; /* CSR: also gets COO's row_indices, which no call reads */
    int32_t with_lengths;     /* ELL */
    /* A larger result is refused with SHEAF_NO_MEMORY. For ELL, SELL and BCSR the default is 32 times the
     * size of the same matrix in CSR, or 256 MB if that is more; otherwise only the memory limits it. */
    int64_t most_bytes;
} sheaf_conversion;

/* *result becomes a new matrix: that part of op(A), in that format, sorted, and with repeated entries added
 * up. NULL options give CSR. Batches convert as a whole. It waits. */
SHEAF_API sheaf_status sheaf_sparse_convert(sheaf_context *ctx, const sheaf_sparse *a,
                                            const sheaf_conversion *options, sheaf_sparse *result);

/* Writes the min(rows, cols) entries of each matrix's diagonal, one matrix after another, where A lies. */
SHEAF_API sheaf_status sheaf_sparse_diagonal(sheaf_context *ctx, const sheaf_sparse *a, void *diagonal);

/* Y = alpha·op(A)·X + beta·Y, for dense X and Y with a column for each vector. They have one size, and a
 * member for each of A's matrices, or any number if A is one. With beta = 0, Y is not read; with alpha = 0,
 * A's values and X are not.
 *
 * A warm call on a checked matrix only queues its work. A GPU goes by the rows of op(A). Where the format
 * does not have those together, each call sorts the entries first, so for repeated products convert the
 * matrix, or use sheaf_sparse_plan_multiply. */
SHEAF_API sheaf_status sheaf_sparse_multiply(sheaf_context *ctx, sheaf_transpose trans, sheaf_scalar alpha,
                                             const sheaf_sparse *a, const sheaf_batch *x, sheaf_scalar beta,
                                             const sheaf_batch *y);

/* One square matrix as an operator for sheaf_krylov_solve. *a must outlast it, have b's type and rows, and
 * should be checked. */
SHEAF_API sheaf_operator sheaf_sparse_operator(const sheaf_sparse *a);

/* What repeated calls need to know of their patterns. Destroy it before its context. That of a sum or a
 * product holds the length of each row of the result, and serves its own context only. */
typedef struct sheaf_sparse_plan sheaf_sparse_plan;

/* These make a plan, and describe the result in *c, without arrays: CSR, with A's base and the wider of the
 * operands' indices. Change those two if you like, then call sheaf_sparse_allocate or set arrays of your own.
 * They wait. */
SHEAF_API sheaf_status sheaf_sparse_plan_sum(sheaf_context *ctx, const sheaf_sparse *a, const sheaf_sparse *b,
                                             sheaf_sparse *c, sheaf_sparse_plan **plan);
SHEAF_API sheaf_status sheaf_sparse_plan_product(sheaf_context *ctx, const sheaf_sparse *a,
                                                 const sheaf_sparse *b, sheaf_sparse *c,
                                                 sheaf_sparse_plan **plan);
SHEAF_API void sheaf_sparse_plan_destroy(sheaf_sparse_plan *plan);

/* C = alpha·A + beta·B, and C = A·B, of single matrices. C is sorted, and keeps entries that cancel.
 *
 * With a plan this is the numeric step, which fills C's arrays. It can be repeated for new values in the same
 * patterns, and only queues its work if A and B are SHEAF_SORTED CSR; other operands are converted in each
 * call. A dense operand's pattern is where it is not zero. If a pattern has changed, C means nothing. With a
 * NULL plan it takes both steps, and *c becomes a new matrix. */
SHEAF_API sheaf_status sheaf_sparse_sum(sheaf_context *ctx, const sheaf_sparse_plan *plan, sheaf_scalar alpha,
                                        const sheaf_sparse *a, sheaf_scalar beta, const sheaf_sparse *b,
                                        sheaf_sparse *c);
SHEAF_API sheaf_status sheaf_sparse_product(sheaf_context *ctx, const sheaf_sparse_plan *plan,
                                            const sheaf_sparse *a, const sheaf_sparse *b, sheaf_sparse *c);

/* Gives a result the caller's own arrays, once its size is known. `provide` sets those that the format and
 * the options call for, in result->memory, on the thread that made the call. It may use the context. Any
 * status but SHEAF_OK ends the call with that status. */
typedef struct sheaf_sparse_provider {
    size_t size; /* sizeof(sheaf_sparse_provider) */
    sheaf_status (*provide)(void *user, sheaf_sparse *result);
    void *user;
} sheaf_sparse_provider;

/* The conversion, and the sum and the product without a plan, into such arrays. The indices are 64-bit if 32
 * bits cannot count the entries. These calls wait for the result's size, but only queue its entries. */
SHEAF_API sheaf_status sheaf_sparse_convert_into(sheaf_context *ctx, const sheaf_sparse *a,
                                                 const sheaf_conversion *options,
                                                 const sheaf_sparse_provider *provider, sheaf_sparse *result);
SHEAF_API sheaf_status sheaf_sparse_sum_into(sheaf_context *ctx, sheaf_scalar alpha, const sheaf_sparse *a,
                                             sheaf_scalar beta, const sheaf_sparse *b,
                                             const sheaf_sparse_provider *provider, sheaf_sparse *c);
SHEAF_API sheaf_status sheaf_sparse_product_into(sheaf_context *ctx, const sheaf_sparse *a,
                                                 const sheaf_sparse *b, const sheaf_sparse_provider *provider,
                                                 sheaf_sparse *c);

/* A plan for products of op(A) with vectors. It copies A's pattern, sorted by the rows of op(A) if the device
 * needs that, and reads no value. It waits. Then any context on the same device may use it, several at once.
 *
 * With a NULL `storage` the plan allocates. Otherwise it lies in that device memory of the caller's, which
 * has the size that sheaf_sparse_plan_bytes gives, and is aligned to 8 bytes. Such a plan may outlast its
 * context, and destroying it does not wait. */
SHEAF_API sheaf_status sheaf_sparse_plan_multiply(sheaf_context *ctx, sheaf_transpose trans,
                                                  const sheaf_sparse *a, void *storage,
                                                  sheaf_sparse_plan **plan);
SHEAF_API sheaf_status sheaf_sparse_plan_bytes(sheaf_context *ctx, sheaf_transpose trans,
                                               const sheaf_sparse *a, int64_t *bytes);

/* sheaf_sparse_multiply, with the same bits, on the plan's pattern and the values that `a` has now. `a` has
 * the format, size and entries that were planned, and any type, count and stride; its starts and indices are
 * not read. One plan serves both SHEAF_TRANS and SHEAF_CONJ_TRANS. A warm call only queues its work, and can
 * be captured in a graph. */
SHEAF_API sheaf_status sheaf_sparse_multiply_planned(sheaf_context *ctx, const sheaf_sparse_plan *plan,
                                                     sheaf_transpose trans, sheaf_scalar alpha,
                                                     const sheaf_sparse *a, const sheaf_batch *x,
                                                     sheaf_scalar beta, const sheaf_batch *y);

#ifdef __cplusplus
}
#endif
#endif
