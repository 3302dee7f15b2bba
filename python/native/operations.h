/* The library's operations by name. */
#ifndef SHEAF_PYTHON_OPERATIONS_H
#define SHEAF_PYTHON_OPERATIONS_H

#include <sheaf/sheaf.h>

enum { MOST_OPTIONS = 3 };

/* `options` are the flags and numbers of sheaf_NAME, and `x` its operands, each in their order there. Plain
 * arrays come as stacks of 1×1 matrices. */
sheaf_status operation_run(sheaf_context *ctx, const char *name, const double *options, const sheaf_batch *x);

#endif
