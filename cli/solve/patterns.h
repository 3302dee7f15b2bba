/* An operand's matrices as the sparse solver takes them. Neighbours with the same indices share a descriptor,
 * and so an analysis. A dense array's pattern is where any of its matrices is not zero. */
#ifndef SHEAF_CLI_PATTERNS_H
#define SHEAF_CLI_PATTERNS_H

#include "files/operand.h"
#include "job/commands.h"

typedef struct patterns {
    sheaf_context *host; /* on the CPU; the descriptors belong to it */
    sheaf_sparse *at;
    int64_t count;
} patterns;

/* They may borrow from `a`, which has its batch. Free them even if this fails. */
bool patterns_collect(job *work, const operand *a, patterns *all);

/* Turns one into sorted CSR. */
bool patterns_sort(job *work, patterns *all, int64_t index);

void patterns_free(patterns *all);

#endif
