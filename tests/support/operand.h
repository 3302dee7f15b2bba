/* One argument of a call: matrices laid out as some kind of batch, in one allocation whose every other byte
 * is NaN and must stay so. */
#ifndef SHEAF_TESTS_OPERAND_H
#define SHEAF_TESTS_OPERAND_H

#include "support/matrix.h"

typedef enum addressing { STRIDED, SHARED, POINTERS, OFFSETS } addressing;

/* All zero is a packed column-major batch that fills its allocation. */
typedef struct layout {
    addressing addressing;
    sheaf_order order;
    int padding; /* added to the leading dimension */
    int gap;     /* elements between matrices */
    int guard;   /* elements before the first and after the last */
    bool skewed; /* on the host, complex numbers are aligned like their parts only */
    bool viewed;
    int view_row, view_col;
    bool ragged;
    bool host_sizes; /* the rest is for ragged batches */
    bool own_lds;    /* each matrix has its own leading dimension */
    bool terse;      /* an array of sizes that all equal their bound is left out */
    int slack;       /* by how much the bounds exceed the largest matrix */
} layout;

typedef struct operand {
    const char *name;
    bool is_column; /* so the bound on its columns has no slack */
    sheaf_batch batch;
    layout layout;
    size_t bytes, data_start;
    char *image; /* the allocation as it is before the call: tables, then data */
    char *live;  /* the allocation that the call sees */
    int64_t *offsets;
    int32_t *row_counts, *col_counts, *lds; /* in the image, for every kind of batch */
    void **pointers;
} operand;

layout draw_layout(random_state *rng, bool ragged, bool may_share);
void describe_layout(char *text, size_t size, layout l);

/* Fills in `x`, whose name and layout are set, but does not upload it. */
bool operand_build(operand *x, sheaf_context *ctx, sheaf_type type, sheaf_memory memory,
                   const matrix *members, int count);
bool operand_upload(const operand *x, sheaf_context *ctx);

/* Reads the matrices back into `results`, which have their shapes. Complains if anything else changed, or
 * anything at all if `results` is NULL. */
bool operand_fetch(const operand *x, sheaf_context *ctx, const matrix *results);
void operand_free(operand *x, sheaf_context *ctx);

#endif
