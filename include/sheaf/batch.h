/* The batch descriptor: where a set of matrices lies, and what shape each has. It owns nothing. */
#ifndef SHEAF_BATCH_H
#define SHEAF_BATCH_H

#include <sheaf/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Start from one of the constructors below, then set any field. They give column-major matrices without
 * padding, in host memory. Strides, offsets and leading dimensions count elements. One matrix has at most
 * 2^31 - 1 rows or columns, and the same holds for its leading dimension. */
typedef struct sheaf_batch {
    sheaf_type type;
    sheaf_order order;
    sheaf_memory memory; /* where the values lie, and with them every array not named host_* */
    int32_t has_view;    /* set by sheaf_batch_view */
    int64_t count;

    /* The size of every matrix, or an upper bound where row_counts or col_counts is given. */
    int64_t rows, cols;
    /* The distance between columns (between rows, if row-major). 0 means that each matrix has no padding. */
    int64_t ld;

    /* Matrix i starts at pointers[i] if that array is given, else at values + offsets[i] if that one is,
     * else at values + i * stride. An input may have stride 0, which shares one matrix. */
    void *values;
    int64_t stride;
    void *const *pointers;
    const int64_t *offsets;

    /* A ragged batch has one or more of these, which replace rows, cols and ld matrix by matrix. */
    const int32_t *row_counts, *col_counts, *lds;
    /* Optional host copies of them, for a batch on the device. They let Sheaf check the shapes before it
     * starts, and hand large members to cuBLAS. Give one for each array above, or none. */
    const int32_t *host_row_counts, *host_col_counts, *host_lds;

    int64_t view_row, view_col, view_rows, view_cols;
    int64_t reserved[10]; /* zero */
} sheaf_batch;

/* The bytes of one element, or 0 if `type` is none of the above. */
SHEAF_API size_t sheaf_type_size(sheaf_type type);

/* `count` matrices of one size, each directly after the last. */
SHEAF_API sheaf_batch sheaf_batch_strided(sheaf_type type, const void *values, int64_t rows, int64_t cols,
                                          int64_t count);

/* `count` matrices of one size, matrix i at pointers[i]. */
SHEAF_API sheaf_batch sheaf_batch_pointers(sheaf_type type, void *const *pointers, int64_t rows, int64_t cols,
                                           int64_t count);

/* Matrix i is row_counts[i] × col_counts[i], at most max_rows × max_cols, and lies at pointers[i].
 * Where an array of counts is NULL, every matrix has the maximum. */
SHEAF_API sheaf_batch sheaf_batch_ragged(sheaf_type type, void *const *pointers, const int32_t *row_counts,
                                         const int32_t *col_counts, int64_t max_rows, int64_t max_cols,
                                         int64_t count);

/* The rows × cols block that starts at (row, col), counted from 0, of each matrix, clipped to that matrix.
 * A view of a view is relative to it. */
SHEAF_API sheaf_batch sheaf_batch_view(sheaf_batch batch, int64_t row, int64_t col, int64_t rows,
                                       int64_t cols);

#ifdef __cplusplus
}
#endif
#endif
