/* The part of the back-end table for H-matrices. Arrays lie in device memory, and counts are above 0.
 *
 * Rows and columns are positions in the clusters' order. A `narrow` element of a double-precision matrix is
 * stored in single precision; all arithmetic is in the matrix's type. Shared by C and CUDA. */
#ifndef SHEAF_BACKEND_HMATRIX_H
#define SHEAF_BACKEND_HMATRIX_H

#include "backend/table.h"
#include "steps/cross.h"
#include "steps/entries.h"

/* Answers the requests, of which some may be empty, from a built-in kernel. */
typedef struct fill_task {
    sheaf_type type;
    const formula *formula; /* in host memory; its arrays are the device's */
    const request *requests;
    int64_t count, largest; /* a bound on a request's entries */
} fill_task;

/* One step of steps/cross.h for each block that is CROSSING. requests[i] has been answered, and is replaced
 * by the next, or by an empty one. If any block goes on, *active becomes 1. */
typedef struct cross_task {
    sheaf_type type;
    cross_step step;
    cross *blocks;
    request *requests;
    int64_t count;
    int32_t longest; /* a bound on the blocks' sides */
    int32_t *active;
} cross_task;

/* Answered entries, beside the factors of the block that they lie in: u has a row for each of the block's
 * rows, from `row` on, and v for each of its columns. The factors' columns from `wide` on count as narrow. */
typedef struct comparison {
    request entries;
    const char *u, *v;
    int32_t row, col, rows, cols, rank, wide;
} comparison;

/* results[i] measures the entries minus u·vᵀ, which may replace them. */
typedef struct compare_task {
    sheaf_type type;
    const comparison *comparisons;
    measure *results;
    int64_t count, largest;
} compare_task;

/* A matrix that is stored for the product: in strips of `height` rows, a multiple of 4. Each strip is
 * column-major, and follows the last. The last one has the remaining rows, rounded up to a multiple of 4. */
typedef struct panel {
    char *values; /* aligned to 64 bytes */
    int32_t rows, cols, height;
    bool narrow;
} panel;

enum { TILE_ROWS = 64, TILE_COLS = 256, TILE_ALIGNMENT = 4 };

SHARED_INLINE int32_t aligned_rows(int32_t rows)
{
    return (rows + TILE_ALIGNMENT - 1) / TILE_ALIGNMENT * TILE_ALIGNMENT;
}

/* The elements before (i, j). */
SHARED_INLINE int64_t panel_offset(const panel *p, int32_t i, int32_t j)
{
    const int32_t top = i / p->height * p->height;
    return (int64_t)top * p->cols + (int64_t)j * aligned_rows(min32(p->height, p->rows - top)) + (i - top);
}

/* A rows × cols matrix of the task's type, and the block at (row, col) of a panel. */
typedef struct move {
    char *values;
    int32_t rows, cols, row_step, col_step;
    panel panel;
    int32_t row, col;
} move;

/* Copies the matrices into their panels or, if `back`, out of them. */
typedef struct move_task {
    sheaf_type type;
    const move *moves;
    int64_t count, largest;
    bool back;
} move_task;

/* The product works on z, a long column of slots. Each holds one element of each of `width` vectors, side by
 * side. The width is 1 or WIDE_PRODUCT. */
enum { WIDE_PRODUCT = 4 };

/* Some columns of a strip. The rows that align it are zero. Element j of its input is slot inputs[j], or
 * without that list slot `input` + j. Its outputs are the slots from `output` on. */
typedef struct panel_tile {
    const char *values; /* aligned to 4 elements */
    const int32_t *inputs;
    int64_t output;
    int32_t input;
    int16_t cols;
    int8_t rows;
    bool narrow;
} panel_tile;

/* output = tile·input for each tile or, if `adjoint`, tileᴴ·input, where there is no list. No slot is written
 * twice, or both read and written. A vector's bits do not depend on the width. */
typedef struct tiles_task {
    sheaf_type type;
    const panel_tile *tiles;
    int64_t count, bytes; /* of their values */
    bool adjoint;
    char *z;
    int32_t width;
} tiles_task;

/* Slot output + e = the sum, in order, of slots sources[first + s] + e over s < count, for e < length. It is
 * 0 without sources. The length is at most TILE_ROWS. */
typedef struct slot_sum {
    int64_t first;
    int32_t count, length, output;
} slot_sum;

typedef struct sums_task {
    sheaf_type type;
    const slot_sum *sums;
    const int64_t *sources;
    int64_t count;
    char *z;
    int32_t width;
} sums_task;

/* to(i, j) = alpha·from(order[i], j) + beta·to(i, j), for views of one member each. `order` may be NULL.
 * from.conjugated is honoured, and `from` is 0 in the columns that it lacks. A factor of 0 keeps its operand
 * from being read. */
typedef struct reorder_task {
    view from, to;
    const int32_t *order;
    sheaf_scalar alpha, beta;
} reorder_task;

#define HMATRIX_KERNELS(X)                                                                                   \
    X(step_crosses, cross_task, type)                                                                        \
    X(compare, compare_task, type)                                                                           \
    X(move_blocks, move_task, type)                                                                          \
    X(tiles, tiles_task, type)                                                                               \
    X(sums, sums_task, type)                                                                                 \
    X(reorder, reorder_task, to.type)

typedef struct hmatrix_table {
    /* A build works on blocks of this many bytes at once, for each row of the matrix, within these bounds. */
    int64_t batch_bytes_per_row, least_batch_bytes, most_batch_bytes;

    sheaf_status (*fill)(sheaf_context *ctx, const fill_task *task);
    HMATRIX_KERNELS(KERNEL_POINTER)
} hmatrix_table;

#endif
