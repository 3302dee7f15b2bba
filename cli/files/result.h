/* The batch that a command computes from A and B.
 * The members are row-major, and each lies directly after the last, as NumPy stacks them. */
#ifndef SHEAF_CLI_RESULT_H
#define SHEAF_CLI_RESULT_H

#include "operand.h"
#include "process/options.h"

/* For an m×n member of A and a member of B with r columns, and with k = min(m, n), the result's is: */
typedef enum result_kind {
    RESULT_PRODUCT,  /* m×r */
    RESULT_SOLUTION, /* n×r */
    RESULT_NORMS,    /* r×1, and real */
    RESULT_VALUES,   /* a real vector of k */
    RESULT_U,        /* m×k */
    RESULT_V,        /* n×k */
    RESULT_VH,       /* k×n */
    RESULT_FULL_U,   /* m×m */
    RESULT_FULL_VH   /* n×n */
} result_kind;

typedef struct result {
    result_kind kind;
    const operand *a, *b; /* a `b` without parts stands for one vector per member */
    index_range range;    /* the part of k that is kept */
    sheaf_batch batch;
    member_list list;
    void *values;
} result;

/* `a` and `b` must have their batches, and outlive the result. */
bool result_allocate(result *made, result_kind kind, const operand *a, const operand *b, io_error *error);
/* The same for the kinds that need no B. The range is clipped to each member's k. */
bool result_allocate_range(result *made, result_kind kind, const operand *a, index_range range,
                           io_error *error);
void result_free(result *made);

/* The members from `first` up to `end` as one array, if they have one shape. It borrows their values. */
bool result_array(const result *made, int64_t first, int64_t end, io_array *array);

#endif
