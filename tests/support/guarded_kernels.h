/* The guarded back end's kernels: the CPU's, under a GPU's limits. */
#ifndef SHEAF_TESTS_GUARDED_KERNELS_H
#define SHEAF_TESTS_GUARDED_KERNELS_H

#include "runtime/context.h"

void guarded_add_kernels(backend *table);

/* The context's memory is accessible between these. The second returns the status that it is given. */
void guarded_unlock(sheaf_context *ctx);
sheaf_status guarded_lock(sheaf_context *ctx, sheaf_status status);

#endif
