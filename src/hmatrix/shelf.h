/* Finished leaves wait on a shelf, in device memory. When it is full they are packed into panels, so a build
 * never holds the matrix twice. */
#ifndef SHEAF_HMATRIX_SHELF_H
#define SHEAF_HMATRIX_SHELF_H

#include "hmatrix/matrix.h"

/* The columns of a leaf's factors that have one precision, or a dense leaf, which is a `u` without a `v`.
 * Both are column-major without padding. */
typedef struct piece {
    char *u, *v;
    int32_t row, rows, col, cols, rank;
    int32_t slot;            /* of its first input in the second pass */
    bool narrow, transposed; /* the latter: u is row-major */
} piece;

typedef struct shelf {
    sheaf_hmatrix *matrix;
    int64_t capacity; /* the bytes that it takes, unless more are needed at once */
    bool dry;         /* leaves are only weighed */
    int64_t weight;   /* the bytes of all leaves so far */
    buffer room;
    int64_t used;
    LIST(piece) pieces;
    LIST(move) moves;
    int32_list inputs;
} shelf;

/* Room for leaves that will be put next. What was put before may have left the shelf. */
sheaf_status shelf_take(shelf *s, int64_t bytes, char **memory);

/* A leaf whose factors' columns from `wide` on are to be narrow. */
sheaf_status shelf_put_factors(shelf *s, sheaf_leaf leaf, char *u, char *v, int32_t wide);
sheaf_status shelf_put_dense(shelf *s, sheaf_leaf leaf, char *values, bool narrow, bool transposed);

sheaf_status shelf_pack(shelf *s);
void shelf_release(sheaf_context *ctx, shelf *s);

#endif
