/* The linear systems that a command line names: A and B, read, paired and of one type. */
#ifndef SHEAF_CLI_SYSTEMS_H
#define SHEAF_CLI_SYSTEMS_H

#include "process/options.h"
#include "result.h"

typedef struct systems {
    operand a, given_b;
    result row_sums;      /* A·1, where no right-hand sides are given */
    const sheaf_batch *b; /* the batch of one of those two; row-major, like a result */
    bool is_sparse;       /* for the sparse solver: then a's batch may have only the sizes */
} systems;

/* Reads the MATRIX arguments alone, checks their shapes, and converts nothing. */
bool matrices_read(operand *a, const options *given, io_error *error);

/* Free the systems even if this fails. */
bool systems_read(systems *all, const options *given, int threads, io_error *error);
void systems_free(systems *all);

#endif
