/* The descriptor of a sparse matrix, for the calls of sparse.h and direct.h. */
#ifndef SHEAF_SPARSE_TYPES_H
#define SHEAF_SPARSE_TYPES_H

#include <sheaf/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Entries may come in any order. Those that share a position add up, and stored zeros count as entries.
 * Below, starts and indices count from 0; `base` is added to them all. */
typedef enum sheaf_format {
    /* Row i has values[s] in column col_indices[s], for starts[i] <= s < starts[i + 1]. */
    SHEAF_CSR = 0,
    /* The same by columns, with row_indices. */
    SHEAF_CSC = 1,
    /* values[s] lies at (row_indices[s], col_indices[s]). */
    SHEAF_COO = 2,
    /* values and col_indices are rows × width arrays, in `order`. An index of -1 is padding, and so is all
     * from lengths[i] on in row i, if there are lengths. */
    SHEAF_ELL = 3,
    /* SELL-P: each slice of `block` rows, the last too, is a column-major ELL matrix of its own width, from
     * starts[slice] on. */
    SHEAF_SELL = 4,
    /* CSR of block × block squares, each in `order`. Starts and indices count squares. What the last squares
     * have beyond the matrix is ignored. */
    SHEAF_BCSR = 5,
    /* rows × cols values in `order`. Its zeros are not entries. */
    SHEAF_DENSE = 6
} sheaf_format;

/* What is known of a matrix's indices. */
enum {
    SHEAF_CHECKED = 1, /* all starts and indices are valid */
    SHEAF_SORTED = 2,  /* CSR, CSC and COO (by rows): positions ascend, and none repeats */
    SHEAF_EVEN = 4     /* CSR and CSC: no line is far longer than the mean. It only chooses a GPU's kernel. */
};

/* Start from a constructor of sparse.h, then set any field. A matrix has at most 2^31 - 1 rows or columns. */
typedef struct sheaf_sparse {
    sheaf_type type;
    sheaf_format format;
    sheaf_memory memory;
    sheaf_order order;
    int32_t index_bits; /* 32 or 64: of starts, indices and lengths */
    int32_t base;       /* 0 or 1 */
    int32_t block;
    /* Set by sheaf_sparse_check, and in results. A call checks a matrix that is not SHEAF_CHECKED, and waits
     * for that. Set it to 0 after changing the indices. */
    int32_t known;
    int64_t rows, cols;
    int64_t entries; /* the length of `values`, with any padding */
    int64_t width;
    /* A batch of `count` matrices shares the pattern. Matrix k has its values from k·stride on. */
    int64_t count, stride;
    void *values, *starts, *row_indices, *col_indices, *lengths;
    void *storage;       /* what sheaf_sparse_free releases; NULL if the arrays are the caller's */
    int64_t reserved[8]; /* zero */
} sheaf_sparse;

typedef enum sheaf_part {
    SHEAF_PART_ALL = 0,
    SHEAF_PART_LOWER = 1, /* with the diagonal */
    SHEAF_PART_UPPER = 2,
    SHEAF_PART_DIAGONAL = 3,
    SHEAF_PART_BELOW = 4, /* without it */
    SHEAF_PART_ABOVE = 5
} sheaf_part;

#ifdef __cplusplus
}
#endif
#endif
