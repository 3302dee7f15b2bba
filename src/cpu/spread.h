/* Runs a kernel over a batch, on as many threads as the work repays. */
#ifndef SHEAF_CPU_SPREAD_H
#define SHEAF_CPU_SPREAD_H

#include "cpu/kernels.h"
#include "runtime/context.h"

static inline double area(const view *v)
{
    return (double)v->rows * v->cols;
}

static inline double shorter_side(const view *v)
{
    return min32(v->rows, v->cols);
}

/* `a` gives the count and the size of the scratch. A member's work is about `entries` loads and stores, with
 * `depth` multiply-adds for each. */
sheaf_status spread(sheaf_context *ctx, const kernel *operation, const void *task, const view *a,
                    double entries, double depth);

#endif
